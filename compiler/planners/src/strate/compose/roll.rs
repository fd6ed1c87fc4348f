//! One candidate: its parameters, its name and what it borrows.

use seasonc_runtime::Seed;
use serde::{Deserialize, Serialize};

use super::Composer;
use crate::strate::recipe::{Param, RecipeFile, Settings};
use crate::strate::site::Slot;
use crate::strate::{Draft, Fixed};

/// What was rolled for a strate. A lock keeps this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rolled {
    /// The depth and the number of the roll, as in `3.1`.
    pub candidate: String,
    /// The name of its recipe.
    pub recipe: String,
    /// What players read.
    pub name: String,
    /// What its features are rolled with.
    pub seed: Seed,
    /// The values of the parameters that are not derived.
    pub params: Settings,
    /// An outlier's optional steps, as in `crystal-chamber/geodes`.
    pub extras: Vec<String>,
}

impl Composer<'_> {
    /// An outlier that borrows from those recipes or, without any, a blend of exemplars.
    pub(super) fn roll(
        &self,
        candidate: String,
        recipe: &str,
        seed: Seed,
        lenders: &[&str],
    ) -> Rolled {
        let file = &self.recipes[recipe].typical;
        let offered = lenders.iter().flat_map(|lender| {
            self.recipes[*lender]
                .typical
                .optional
                .keys()
                .map(move |step| format!("{lender}/{step}"))
        });
        let mut extras: Vec<String> = offered.collect();
        extras.sort_by_key(|extra| seed.named("extra").named(extra));
        extras.truncate(seed.named("extras").between(4, 8) as usize);
        let params = if extras.is_empty() { grounded(file, seed) } else { Settings::new() };
        let words =
            (0..).zip(&file.names).filter_map(|(at, words)| seed.named("name").at(at).pick(words));
        let name = words.map(String::as_str).collect::<Vec<_>>().join(" ");
        let name = if name.is_empty() { recipe.replace('-', " ") } else { name };
        let rolled = Rolled { candidate, recipe: recipe.to_owned(), name, seed, params, extras };
        self.completed(rolled, &Fixed::default())
    }

    /// With what the author fixed, and a value for each parameter that the recipe now has.
    pub(super) fn completed(&self, mut rolled: Rolled, fixed: &Fixed) -> Rolled {
        let Some(recipe) = self.recipes.get(&rolled.recipe) else { return rolled };
        let value = |(name, param): (&String, &Param)| {
            let given = fixed.params.get(name).or(rolled.params.get(name)).cloned();
            let value = given.or_else(|| param.at(rolled.seed.named("param").named(name).unit()));
            Some((name.clone(), value.filter(|_| !param.is_derived())?))
        };
        rolled.params = recipe.typical.params.iter().filter_map(value).collect();
        Rolled { name: fixed.name.clone().unwrap_or(rolled.name), ..rolled }
    }

    pub(super) fn draft(&self, rolled: &Rolled, slot: Slot) -> Result<Draft, String> {
        let gone = |what: &str| format!("there is no longer a recipe or step `{what}`");
        let recipe = self.recipes.get(&rolled.recipe).ok_or_else(|| gone(&rolled.recipe))?;
        let mut design = (recipe.design(&rolled.params))
            .map_err(|fault| format!("at {} of `{}`, {fault}", fault.pointer, rolled.recipe))?;
        for extra in &rolled.extras {
            let lent = extra
                .split_once('/')
                .and_then(|(lender, step)| self.recipes.get(lender)?.lend(step, &mut design));
            lent.ok_or_else(|| gone(extra))?;
        }
        Ok(Draft { slot, design, seed: rolled.seed })
    }
}

/// Two or three exemplars, blended and jittered.
fn grounded(file: &RecipeFile, seed: Seed) -> Settings {
    let weight = |name: &str| seed.named("exemplar").named(name).uniform(0.05, 1.0);
    let mut exemplars: Vec<_> =
        file.exemplars.iter().map(|(name, values)| (values, weight(name))).collect();
    exemplars.sort_by(|one, other| other.1.total_cmp(&one.1));
    exemplars.truncate(seed.named("exemplars").between(2, 3) as usize);
    let value = |(name, param): (&String, &Param)| {
        let given = exemplars
            .iter()
            .filter_map(|(values, weight)| Some((values.get(name)?, weight * weight)));
        Some((name.clone(), param.near(&Vec::from_iter(given), seed.named("param").named(name))?))
    };
    file.params.iter().filter_map(value).collect()
}
