//! The planner on the default recipes.

mod composing;
mod recipes;
mod walking;
mod water;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::*;

static FILES: LazyLock<BTreeMap<String, Value>> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../content/rules/strates");
    let read = |path: std::path::PathBuf| {
        let json = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), json)
    };
    std::fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
});

static RECIPES: LazyLock<Recipes> = LazyLock::new(|| {
    let checked = |(name, json): (&String, &Value)| {
        (
            name.clone(),
            Recipe::new(json.clone()).unwrap_or_else(|fault| panic!("{name}: {fault:?}")),
        )
    };
    FILES.iter().map(checked).collect()
});

/// Composes a `[strates]` table.
fn compose(
    table: Value,
    seed: u64,
    lock: &BTreeMap<u32, Rolled>,
) -> Result<Vec<StrateInput>, Vec<Finding>> {
    let descent = serde_json::from_value(table).unwrap();
    Composer { descent: &descent, seed, recipes: &RECIPES, lock }.compose(&Draft::survey)
}

/// Composes and plans one.
fn descend(table: Value, seed: u64) -> Result<Vec<PlannedStrate>, Vec<Finding>> {
    let inputs = compose(table, seed, &BTreeMap::new())?;
    inputs.par_iter().map(|input| plan(input, &Stopwatch::default())).collect()
}
