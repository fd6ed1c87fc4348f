//! The strate recipes in force, and what a season asks of them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use seasonc_planners::Finding;
use seasonc_planners::strate::{Composer, Recipe, Recipes};

use super::{Document, Rules};
use crate::diagnostics::Diagnostic;
use crate::project::SeasonFile;

/// Every recipe that is sound. Each of the others is reported at its line.
pub(super) fn recipes(rules: &Rules, diagnostics: &mut Vec<Diagnostic>) -> Recipes {
    let documents = Vec::from_iter(rules.documents_in("strates")).into_par_iter();
    let read: Vec<_> = documents.map(|(name, document)| (name, recipe(document))).collect();
    let sound = read.into_iter().filter_map(|(name, recipe)| {
        Some((name.to_owned(), recipe.map_err(|fault| diagnostics.push(*fault)).ok()?))
    });
    sound.collect()
}

fn recipe(document: &Document) -> Result<Recipe, Box<Diagnostic>> {
    Recipe::new(document.parse()?).map_err(|fault| {
        Diagnostic::from_serde("bad-rule", &fault.message).at(document.place(&fault.pointer)).into()
    })
}

/// The faults of a season's `[strates]`. A recipe that is unsound would only be missed here.
pub(super) fn check_descent(rules: &Rules, recipes: &Recipes, season: &SeasonFile) -> Vec<Finding> {
    let are_sound = rules.documents_in("strates").count() == recipes.len();
    let Some(descent) = season.settings.strates.as_ref().filter(|_| are_sound) else {
        return Vec::new();
    };
    let composer =
        Composer { descent, seed: season.settings.seed, recipes, lock: &BTreeMap::new() };
    composer.validate().err().unwrap_or_default()
}
