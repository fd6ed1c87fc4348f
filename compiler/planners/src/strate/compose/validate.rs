//! What can be wrong with a `[strates]` table.

use seasonc_runtime::season::PlayerSize;
use seasonc_runtime::strate::{HEIGHTS, StratePlan};

use super::Composer;
use crate::strate::recipe::{among, no_parameter};
use crate::strate::{Descent, Fixed, Player};
use crate::{Finding, Severity};

const MOST_STRATES: u32 = 1000;
const TABLE: &str = "strates";

fn error(code: &str, thing: &str, field: &str, message: String) -> Finding {
    Finding::new(Severity::Error, code, thing, message).field(field)
}

impl Composer<'_> {
    /// The recipes that may be rolled, or every fault of the table.
    pub fn validate(&self) -> Result<Vec<&str>, Vec<Finding>> {
        let Descent { count, recipes, tags, veto, fixed, .. } = self.descent;
        let mut faults = Vec::from_iter(self.player_fault());
        let mut bad = |field, message| faults.push(error("bad-descent", TABLE, field, message));
        if !(1..=MOST_STRATES).contains(count) {
            bad("count", format!("a descent has from 1 to {MOST_STRATES} strates, not {count}"));
        }
        let is_known =
            |tag: &&String| self.recipes.values().any(|one| one.typical.tags.contains(tag));
        tags.iter()
            .filter(|tag| !is_known(tag))
            .for_each(|tag| bad("tags", format!("no recipe has the tag `{tag}`")));
        for id in veto {
            let numbers = id
                .split_once('.')
                .and_then(|(depth, roll)| depth.parse::<u32>().ok().zip(roll.parse::<u32>().ok()));
            if numbers
                .is_none_or(|(depth, roll)| depth >= *count || *id != format!("{depth}.{roll}"))
            {
                bad("veto", format!("`{id}` is not the id of a candidate, such as `0.1`"));
            }
        }
        faults.extend(recipes.iter().filter_map(|name| self.recipe_fault(name, TABLE, "recipes")));
        for (index, one) in fixed.iter().enumerate() {
            self.check_fixed(
                one,
                fixed[..index].iter().any(|other| other.depth == one.depth),
                &mut faults,
            );
        }

        let selected = self.recipes.iter().filter(|(name, recipe)| {
            (recipes.is_empty() || recipes.contains(name))
                && (tags.is_empty() || tags.iter().any(|tag| recipe.typical.tags.contains(tag)))
        });
        let selected: Vec<&str> = selected.map(|(name, _)| name.as_str()).collect();
        let unsuited = |name: &str| self.recipe_fault(name, TABLE, "player");
        let allowed: Vec<&str> =
            selected.iter().copied().filter(|name| unsuited(name).is_none()).collect();
        if allowed.is_empty() && faults.is_empty() {
            let none = || {
                error("bad-descent", TABLE, "tags", "`recipes` and `tags` leave no recipe".into())
            };
            faults.push(selected.first().and_then(|name| unsuited(name)).unwrap_or_else(none));
        }
        if faults.is_empty() { Ok(allowed) } else { Err(faults) }
    }

    fn player_fault(&self) -> Option<Finding> {
        let Player::Measured(own) = self.descent.player else { return None };
        let [widest, tallest] =
            [PlayerSize::WIDEST_MM, PlayerSize::TALLEST_MM].map(|mm| f64::from(mm) / 1000.0);
        let limits = [
            ("radius_m", own.radius_m, 0.05, widest),
            ("height_m", own.height_m, own.radius_m * 2.0, tallest),
            ("step_m", own.step_m, 0.0, own.height_m),
            ("slope_deg", own.slope_deg, 1.0, 89.0),
        ];
        let (name, value, least, most) =
            limits.into_iter().find(|(_, value, least, most)| !(least..=most).contains(&value))?;
        let message = format!("the player's `{name}` must be from {least} to {most}, not {value}");
        Some(error("bad-descent", TABLE, &format!("player.{name}"), message))
    }

    /// Why a recipe that was asked for cannot be used.
    fn recipe_fault(&self, name: &str, thing: &str, field: &str) -> Option<Finding> {
        let Some(recipe) = self.recipes.get(name) else {
            let message = format!("there is no strate recipe `{name}`{}", among(self.recipes));
            return Some(error("unknown-recipe", thing, field, message));
        };
        let (largest, player) = (recipe.typical.largest_player?, self.descent.player.size());
        let [radius, height] =
            [player.radius_mm, player.height_mm].map(|mm| f64::from(mm) / 1000.0);
        (radius > largest.radius_m || height > largest.height_m).then(|| {
            let message = format!(
                "`{name}` suits a player of up to {} m radius and {} m height, and this one has {radius} m and {height} m",
                largest.radius_m, largest.height_m
            );
            error("player-too-large", thing, field, message)
                .hint("choose another recipe, or widen this one and raise its `largest_player`")
        })
    }

    fn check_fixed(&self, fixed: &Fixed, is_repeated: bool, faults: &mut Vec<Finding>) {
        let (id, count) = (StratePlan::id(fixed.depth), self.descent.count);
        faults
            .extend(fixed.recipe.iter().filter_map(|name| self.recipe_fault(name, &id, "recipe")));
        let mut bad = |field: &str, message| faults.push(error("bad-descent", &id, field, message));
        if fixed.depth >= count {
            bad(
                "depth",
                format!(
                    "there is no depth {} among {count} strates, which count from 0",
                    fixed.depth
                ),
            );
        } else if is_repeated {
            bad("depth", format!("depth {} is fixed twice", fixed.depth));
        }
        if let Some(height) = fixed.height_m.filter(|height| !HEIGHTS.contains(&(*height as f32))) {
            let (least, most) = HEIGHTS.into_inner();
            bad("height_m", format!("a strate is from {least} to {most} m tall, not {height}"));
        }
        if fixed.recipe.is_none() && !fixed.params.is_empty() {
            bad("params", "`params` needs a `recipe`, because each has its own".into());
        }
        let Some(recipe) = fixed.recipe.as_ref().and_then(|name| self.recipes.get(name)) else {
            return;
        };
        for (name, value) in &fixed.params {
            let (field, params) = (format!("params.{name}"), &recipe.typical.params);
            match params.get(name).map(|param| param.admits(value)) {
                None => bad(&field, no_parameter(name, params)),
                Some(Err(takes)) => bad(&field, format!("`{name}` {takes}")),
                Some(Ok(())) => {}
            }
        }
    }
}
