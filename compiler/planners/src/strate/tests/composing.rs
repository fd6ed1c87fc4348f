use std::collections::BTreeSet;

use seasonc_runtime::strate::{Boundary, Passage};

use super::*;

fn twelve() -> Value {
    json!({"count": 12, "player": "unreal"})
}

static TWELVE: LazyLock<Vec<PlannedStrate>> = LazyLock::new(|| descend(twelve(), 7).unwrap());

#[test]
fn twelve_strates_show_everything_and_are_one_walk() {
    let rows = || TWELVE.iter().map(|one| &one.plan.strate);
    assert_eq!(BTreeSet::from_iter(rows().map(|row| &row.recipe)).len(), RECIPES.len());
    assert!(Passage::ALL.iter().all(|kind| rows().any(|row| row.passage == Some(*kind))));
    assert!(Boundary::ALL.iter().all(|kind| rows().any(|row| row.boundary == *kind)));
    assert_eq!(Vec::from_iter(rows().filter(|row| row.boss).map(|row| row.depth)), [4, 9]);
    assert!(TWELVE.windows(2).all(|pair| joins(&pair[0].plan, &pair[1].plan)));
    assert!(TWELVE.iter().all(|one| !one.plan.anchors.is_empty()));
}

#[test]
fn a_veto_moves_only_its_own_strate() {
    let mut table = twelve();
    table["veto"] = json!([TWELVE[3].decisions.candidate]);
    let after = descend(table, 7).unwrap();
    let moved = (0..12).filter(|&depth| after[depth].plan != TWELVE[depth].plan);
    assert_eq!(Vec::from_iter(moved), [3]);
}

#[test]
fn a_lock_holds_against_other_recipes() {
    let lock = (0..).zip(TWELVE.iter().map(|one| one.decisions.clone())).collect();
    let mut table = twelve();
    table["recipes"] = json!(["maze"]);
    for (input, before) in compose(table, 7, &lock).unwrap().iter().zip(&*TWELVE) {
        assert!(plan(input, &Stopwatch::default()).unwrap().plan == before.plan);
    }
}

#[test]
fn tags_select_recipes() {
    let built = descend(json!({"count": 2, "player": "godot", "tags": ["built"]}), 1).unwrap();
    let recipes = BTreeSet::from_iter(built.iter().map(|one| one.decisions.recipe.as_str()));
    assert_eq!(Vec::from_iter(recipes), ["liminal", "maze"]);
}

#[test]
fn every_fault_of_a_table_is_found_at_once() {
    let table = json!({"count": 2, "player": "unity", "veto": ["5.0"], "fixed": [
        {"depth": 0, "recipe": "mase"},
        {"depth": 1, "recipe": "maze", "height_m": 9, "params": {"pitch": 99}},
    ]});
    let found = compose(table, 1, &BTreeMap::new()).unwrap_err();
    let places = found.iter().map(|one| format!("{} {}", one.thing, one.field.as_ref().unwrap()));
    assert_eq!(
        Vec::from_iter(places),
        ["strates veto", "strate/0 recipe", "strate/1 height_m", "strate/1 params.pitch"]
    );
}

#[test]
fn a_giant_is_too_large_for_a_maze() {
    let giant = json!({"radius_m": 3, "height_m": 9, "step_m": 1, "slope_deg": 45});
    let found = descend(json!({"count": 1, "player": giant, "recipes": ["maze"]}), 1).unwrap_err();
    assert_eq!(found[0].code, "player-too-large");
}

#[test]
fn the_check_refuses_a_route_that_was_moved() {
    let mut plan = TWELVE[1].plan.clone();
    let middle = plan.route.len() / 2;
    plan.route[middle].z_mm += 400;
    assert!(matches!(check(&plan), Err(Refusal::Unproved(_))));
}
