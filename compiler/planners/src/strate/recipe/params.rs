//! A recipe's parameters: their ranges, and how values are rolled and derived.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use seasonc_runtime::Seed;
use serde::Deserialize;

use super::Fault;
use super::value::empty_range;
use crate::strate::Setting;

/// Values by the names of their parameters.
pub type Settings = BTreeMap<String, Setting>;

/// A recipe is checked once with each.
const MOST_CHOICES: usize = 256;
/// The share of its range by which a grounded candidate's value may stray from its exemplars.
const JITTER: f64 = 0.15;

/// The values that a parameter may take.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Param {
    /// Any number from the first to the second.
    Uniform([f64; 2]),
    /// A whole number from the first to the second.
    Integer(#[schemars(with = "[i32; 2]")] [f64; 2]),
    /// One of these.
    Choice(Vec<Setting>),
    /// Derived: the sum of numbers and of parameters, written `"$name"`.
    Sum(Vec<Setting>),
    /// Derived: their product.
    Product(Vec<Setting>),
}

impl Param {
    pub fn is_derived(&self) -> bool {
        matches!(self, Self::Sum(_) | Self::Product(_))
    }

    fn range(&self) -> Option<[f64; 2]> {
        match *self {
            Self::Uniform(ends) | Self::Integer(ends) => Some(ends),
            _ => None,
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        match (self, self.range()) {
            (_, Some([least, most])) if least > most => Err(empty_range(least, most)),
            (Self::Integer(ends), _) if ends.iter().any(|end| end.fract() != 0.0) => {
                Err("the ends must be whole numbers".into())
            }
            (Self::Choice(options), _) if options.is_empty() => Err("there is no choice".into()),
            (Self::Choice(options), _) if options.len() > MOST_CHOICES => {
                Err(format!("there are over {MOST_CHOICES} choices"))
            }
            _ => Ok(()),
        }
    }

    /// Says what it takes, unless that is the value.
    pub fn admits(&self, value: &Setting) -> Result<(), String> {
        let number = value.number().unwrap_or(f64::NAN);
        match self {
            Self::Uniform([least, most]) if !(*least..=*most).contains(&number) => {
                Err(format!("takes a number from {least} to {most}, not {value}"))
            }
            Self::Integer([least, most])
                if number.fract() != 0.0 || !(*least..=*most).contains(&number) =>
            {
                Err(format!("takes a whole number from {least} to {most}, not {value}"))
            }
            Self::Choice(options) if !options.contains(value) => {
                let options: Vec<String> = options.iter().map(Setting::to_string).collect();
                Err(format!("takes one of {}, not {value}", options.join(", ")))
            }
            Self::Sum(_) | Self::Product(_) => Err("is derived from other parameters".into()),
            _ => Ok(()),
        }
    }

    /// The value that lies that share of the way through its range.
    pub fn at(&self, share: f64) -> Option<Setting> {
        match (self, self.range()) {
            (_, Some([least, most])) => Some(self.snapped(least + (most - least) * share)),
            (Self::Choice(options), _) => {
                let last = options.len().checked_sub(1)?;
                Some(options[((options.len() as f64 * share) as usize).min(last)].clone())
            }
            _ => None,
        }
    }

    /// A blend of the exemplars' values, jittered. Where they are silent it is rolled freely.
    pub fn near(&self, exemplars: &[(&Setting, f64)], seed: Seed) -> Option<Setting> {
        let Some((first, _)) = exemplars.first() else { return self.at(seed.unit()) };
        let Some([least, most]) = self.range() else { return Some((*first).clone()) };
        let total: f64 = exemplars.iter().map(|(_, weight)| weight).sum();
        let parts =
            exemplars.iter().map(|(value, weight)| value.number().unwrap_or(least) * weight);
        let jitter = seed.uniform(-JITTER, JITTER) * (most - least);
        Some(self.snapped(parts.sum::<f64>() / total + jitter))
    }

    /// In range, and short enough to read in a lock.
    fn snapped(&self, number: f64) -> Setting {
        let steps = if matches!(self, Self::Integer(_)) { 1.0 } else { 1000.0 };
        let [least, most] = self.range().unwrap_or([number; 2]);
        Setting::Number(((number * steps).round() / steps).clamp(least, most))
    }
}

/// Adds the derived parameters to the values of the others.
pub(super) fn derive(params: &BTreeMap<String, Param>, values: &mut Settings) -> Result<(), Fault> {
    params.keys().try_for_each(|name| derive_one(params, name, values, &mut Vec::new()))
}

fn derive_one<'a>(
    params: &'a BTreeMap<String, Param>,
    name: &'a str,
    values: &mut Settings,
    waiting: &mut Vec<&'a str>,
) -> Result<(), Fault> {
    let (kind, terms) = match &params[name] {
        _ if values.contains_key(name) => return Ok(()),
        Param::Sum(terms) => ("sum", terms),
        Param::Product(terms) => ("product", terms),
        _ => return Ok(()),
    };
    waiting.push(name);
    let mut numbers = Vec::new();
    for (index, term) in terms.iter().enumerate() {
        let fault = |message| Fault::at(["params", name, kind, &index.to_string()], message);
        let value = match term {
            Setting::Word(word) => {
                let other = word.strip_prefix('$').filter(|other| params.contains_key(*other));
                let other = other.ok_or_else(|| fault(super::no_parameter(word, params)))?;
                if let Some(start) = waiting.iter().position(|name| *name == other) {
                    let cycle = waiting[start..].join(" → ");
                    return Err(fault(format!("these parameters form a cycle: {cycle} → {other}")));
                }
                derive_one(params, other, values, waiting)?;
                values.get(other)
            }
            number => Some(number),
        };
        let number = value.and_then(Setting::number);
        numbers.push(number.ok_or_else(|| fault(format!("{term} is not a number")))?);
    }
    waiting.pop();
    let result = if kind == "sum" { numbers.iter().sum() } else { numbers.iter().product() };
    values.insert(name.to_owned(), Setting::Number(result));
    Ok(())
}
