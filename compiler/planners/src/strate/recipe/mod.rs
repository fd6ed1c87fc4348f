//! Strate recipes: JSON in which `"$name"` stands for the value of a parameter.

mod design;
mod params;
mod value;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

pub(super) use self::design::{Design, Grain, Level, Light, Stuff};
pub(super) use self::params::{Param, Settings};
pub(super) use self::value::{Metres, Ratio, Share, Size, Span, Within};
use super::Setting;
use super::steps::Step;

/// Materials that every recipe has: what passages are cut in, and what the route is paved with.
pub(super) const ROCK: &str = "rock";
pub(super) const PATH: &str = "path";

const MOST_PARAMS: usize = 64;
const MOST_MATERIALS: usize = 64;

/// Data from which strates are rolled.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Strate recipe")]
pub struct RecipeFile {
    /// For editors.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// What it makes, in a sentence.
    #[serde(rename = "description")]
    _description: Option<String>,
    /// What a season's `tags` select it by. Neighbours share as few as they can.
    #[serde(default)]
    pub(super) tags: Vec<String>,
    /// A strate's name takes one word from each list.
    #[serde(default)]
    pub(super) names: Vec<Vec<String>>,
    /// The largest capsule that it suits.
    pub(super) largest_player: Option<Largest>,
    /// What is rolled. Elsewhere in the recipe, `"$name"` stands for a parameter's value.
    #[serde(default)]
    pub(super) params: BTreeMap<String, Param>,
    /// Named sets of values that are known to be good. Most candidates are blends of them.
    #[serde(default)]
    pub(super) exemplars: BTreeMap<String, Settings>,
    /// Noise channels by name.
    #[serde(default)]
    noises: BTreeMap<String, Grain>,
    /// Materials by name, with `rock` and `path` among them.
    materials: BTreeMap<String, Stuff>,
    /// The colours of its air and water.
    light: Light,
    /// What is done to solid rock, in order. Exactly one step lays out the route.
    steps: Vec<Step>,
    /// Steps by name that outliers of any recipe may take on.
    #[serde(default)]
    pub(super) optional: BTreeMap<String, Step>,
}

/// A capsule's size.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Largest {
    /// Its radius.
    pub radius_m: f64,
    /// Its whole height.
    pub height_m: f64,
}

/// A recipe that has been checked.
#[derive(Clone, Debug)]
pub struct Recipe {
    json: Value,
    /// With every parameter in the middle of its range.
    pub(super) typical: RecipeFile,
}

/// Recipes by name.
pub type Recipes = BTreeMap<String, Recipe>;

/// What is wrong with a recipe, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    /// A JSON pointer to the value at fault.
    pub pointer: String,
    /// What is wrong.
    pub message: String,
}

impl Fault {
    fn at<S: AsRef<str>>(path: impl IntoIterator<Item = S>, message: impl Into<String>) -> Self {
        let part = |key: S| format!("/{}", key.as_ref().replace('~', "~0").replace('/', "~1"));
        Self { pointer: path.into_iter().map(part).collect(), message: message.into() }
    }
}

impl Recipe {
    /// Checks a recipe's JSON at both ends of every range and with every choice.
    pub fn new(json: Value) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        #[serde(expecting = "a recipe")]
        struct Head {
            #[serde(default)]
            params: BTreeMap<String, Param>,
        }
        let Head { params } = typed(&json)?;
        if params.len() > MOST_PARAMS {
            return Err(Fault::at(["params"], format!("there are over {MOST_PARAMS} parameters")));
        }
        for (name, param) in &params {
            param.check().map_err(|message| Fault::at(["params", name], message))?;
        }
        let filled_at = |share: f64| {
            let value = |(name, param): (&String, &Param)| Some((name.clone(), param.at(share)?));
            fill(&json, &params, params.iter().filter_map(value).collect())
        };
        let typical = filled_at(0.5)?;
        let options = |param: &Param| if let Param::Choice(all) = param { all.len() } else { 2 };
        let last = params.values().map(options).max().unwrap_or(2).max(2) - 1;
        for step in 0..=last {
            filled_at(step as f64 / last as f64)?;
        }
        for (exemplar, values) in &typical.exemplars {
            for (name, value) in values {
                let fault = |message| Fault::at(["exemplars", exemplar, name], message);
                let param = params.get(name).ok_or_else(|| fault(no_parameter(name, &params)))?;
                param.admits(value).map_err(|takes| fault(format!("`{name}` {takes}")))?;
            }
        }
        Ok(Self { json, typical })
    }

    /// The design for those values of its parameters.
    pub(super) fn design(&self, values: &Settings) -> Result<Design, Fault> {
        let RecipeFile { noises, materials, light, steps, .. } =
            fill(&self.json, &self.typical.params, values.clone())?;
        Ok(Design { noises, materials, light, steps })
    }

    /// Adds one of its optional steps to a design, with the materials and noises that it lacks.
    pub(super) fn lend(&self, optional: &str, design: &mut Design) -> Option<()> {
        let RecipeFile { noises, materials, optional: steps, .. } = &self.typical;
        design.steps.push(steps.get(optional)?.clone());
        let mut wanted = Vec::new();
        names_under(&self.json["optional"][optional], &mut wanted);
        while let Some(name) = wanted.pop() {
            let Some(stuff) = materials.get(name) else { continue };
            if !design.materials.contains_key(name) {
                design.materials.insert(name.to_owned(), stuff.clone());
                wanted.extend(stuff.cover.as_deref());
                if let Some(noise) = &stuff.noise {
                    design.noises.entry(noise.clone()).or_insert(noises[noise]);
                }
            }
        }
        Some(())
    }
}

/// Every word in a value.
fn names_under<'a>(json: &'a Value, names: &mut Vec<&'a str>) {
    match json {
        Value::String(name) => names.push(name),
        Value::Array(items) => items.iter().for_each(|item| names_under(item, names)),
        Value::Object(fields) => fields.values().for_each(|field| names_under(field, names)),
        _ => {}
    }
}

fn typed<T: DeserializeOwned>(json: &Value) -> Result<T, Fault> {
    serde_path_to_error::deserialize(json).map_err(|error| {
        let key = |segment: &Segment| match segment {
            Segment::Seq { index } => index.to_string(),
            other => other.to_string(),
        };
        Fault::at(error.path().iter().map(key), error.inner().to_string())
    })
}

/// Puts the values in, and checks what comes of it.
fn fill(
    json: &Value,
    params: &BTreeMap<String, Param>,
    mut values: Settings,
) -> Result<RecipeFile, Fault> {
    params::derive(params, &mut values)?;
    let mut filled = json.clone();
    visit(&mut filled, &mut |_, word| {
        let Some(name) = word.strip_prefix('$') else { return Ok(None) };
        match values.get(name).ok_or_else(|| no_parameter(word, params))? {
            Setting::Number(number) => Ok(Some((*number).into())),
            Setting::Word(word) => Ok(Some(word.as_str().into())),
        }
    })?;
    let file: RecipeFile = typed(&filled)?;
    visit(&mut filled, &mut |key, name| match key {
        "noise" if !file.noises.contains_key(name) => {
            Err(format!("there is no noise channel `{name}`{}", among(&file.noises)))
        }
        "material" | "cover" | "beach" | "snow" | "lamp" | "only_on"
            if !file.materials.contains_key(name) =>
        {
            Err(format!("there is no material `{name}`{}", among(&file.materials)))
        }
        _ => Ok(None),
    })?;
    file.check()?;
    Ok(file)
}

type Replace<'a> = dyn FnMut(&str, &str) -> Result<Option<Value>, String> + 'a;

/// Offers each word of the design, with the key that it stands under, to be replaced.
fn visit(recipe: &mut Value, replace: &mut Replace) -> Result<(), Fault> {
    fn walk(json: &mut Value, key: &str, replace: &mut Replace) -> Result<(), Fault> {
        let under = |key: &str, fault: Fault| Fault {
            pointer: Fault::at([key], "").pointer + &fault.pointer,
            ..fault
        };
        match json {
            Value::String(word) => {
                let fault = |message| Fault { pointer: String::new(), message };
                replace(key, word).map_err(fault)?.into_iter().for_each(|value| *json = value);
                Ok(())
            }
            Value::Array(items) => items.iter_mut().enumerate().try_for_each(|(index, item)| {
                walk(item, key, replace).map_err(|fault| under(&index.to_string(), fault))
            }),
            Value::Object(fields) => fields
                .iter_mut()
                .filter(|(name, _)| !key.is_empty() || DESIGN.contains(&name.as_str()))
                .try_for_each(|(key, field)| {
                    walk(field, key, replace).map_err(|fault| under(key, fault))
                }),
            _ => Ok(()),
        }
    }
    const DESIGN: [&str; 5] = ["noises", "materials", "light", "steps", "optional"];
    walk(recipe, "", replace)
}

impl RecipeFile {
    fn check(&self) -> Result<(), Fault> {
        if let Some(name) = [ROCK, PATH].iter().find(|name| !self.materials.contains_key(**name)) {
            return Err(Fault::at(
                ["materials"],
                format!("every recipe needs the material `{name}`"),
            ));
        }
        if self.materials.len() > MOST_MATERIALS {
            return Err(Fault::at(
                ["materials"],
                format!("there are over {MOST_MATERIALS} materials"),
            ));
        }
        let mut has_route = false;
        for (index, step) in self.steps.iter().enumerate() {
            step.check(has_route).map_err(|why| Fault::at(["steps", &index.to_string()], why))?;
            has_route |= step.lays_route();
        }
        for (name, step) in &self.optional {
            step.check(true).map_err(|why| Fault::at(["optional", name], why))?;
        }
        let none = "no step lays out a route: add caves, shafts, islands, land, maze or rooms";
        if has_route { Ok(()) } else { Err(Fault::at(["steps"], none)) }
    }
}

pub(super) fn no_parameter(name: &str, params: &BTreeMap<String, Param>) -> String {
    format!("there is no parameter `{name}`{}", among(params))
}

pub(super) fn among<T>(known: &BTreeMap<String, T>) -> String {
    let names: Vec<&str> = known.keys().map(String::as_str).collect();
    if names.is_empty() { String::new() } else { format!(", only {}", names.join(", ")) }
}
