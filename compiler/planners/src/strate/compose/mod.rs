//! The composer: it deals each depth a recipe, rolls candidates, and ranks them for variety.
//!
//! A depth's candidates depend on its neighbours only through their recipes, so fixing one
//! strate's seed or parameters, or vetoing it, moves no other.

mod roll;
mod validate;

use std::collections::BTreeMap;

use rayon::prelude::*;
use seasonc_runtime::Seed;
use seasonc_runtime::strate::StratePlan;

pub use self::roll::Rolled;
use super::site::{Portal, Slot};
use super::{Candidate, Descent, Draft, Fate, Fixed, Measures, Recipes, Refusal, StrateInput};
use crate::{Finding, Severity};

const USUAL_HEIGHT_M: f64 = 64.0;
/// Candidates that are tried only when all the others fail.
const RESERVES: u32 = 3;

/// [`Draft::survey`], or a cache of it.
pub type Survey<'a> = dyn Fn(&Draft) -> Result<Measures, Refusal> + Sync + 'a;

/// All that a season says of its strates.
#[derive(Clone, Copy, Debug)]
pub struct Composer<'a> {
    /// The `[strates]` table.
    pub descent: &'a Descent,
    /// The season's `seed`.
    pub seed: u64,
    /// The recipes in force.
    pub recipes: &'a Recipes,
    /// What was approved, by depth.
    pub lock: &'a BTreeMap<u32, Rolled>,
}

impl Composer<'_> {
    /// Each strate's input, from the top down.
    pub fn compose(&self, survey: &Survey) -> Result<Vec<StrateInput>, Vec<Finding>> {
        let allowed = self.validate()?;
        let dealt = self.deal(&allowed);
        let rolled: Vec<_> = self
            .slots(true)
            .into_par_iter()
            .map(|slot| self.candidates(slot.clone(), dealt[slot.depth as usize], &allowed))
            .collect();
        let faults: Vec<Finding> = rolled
            .iter()
            .filter_map(|input| input.as_ref().err())
            .map(|fault| *fault.clone())
            .collect();
        if !faults.is_empty() {
            return Err(faults);
        }
        let mut inputs: Vec<StrateInput> = rolled.into_iter().flatten().collect();
        inputs.par_iter_mut().flat_map(|input| &mut input.candidates).for_each(
            |(candidate, draft)| {
                if candidate.fate == Fate::RunnerUp {
                    match survey(draft) {
                        Ok(measures) => candidate.measures = Some(measures),
                        Err(refusal) => candidate.fate = Fate::Refused(refusal),
                    }
                }
            },
        );
        let typical = self.typical_measures(&inputs, &dealt, survey);
        for (depth, input) in inputs.iter_mut().enumerate() {
            let neighbours = [depth.wrapping_sub(1), depth + 1]
                .map(|other| typical.get(other).copied().flatten());
            let variety = |candidate: &Candidate| {
                let contrast = |own: Measures| {
                    neighbours.iter().flatten().map(|other| own.contrast(*other)).sum()
                };
                candidate.measures.map_or(-1.0_f32, contrast)
            };
            input
                .candidates
                .sort_by(|(one, _), (other, _)| variety(other).total_cmp(&variety(one)));
        }
        Ok(inputs)
    }

    fn root(&self) -> Seed {
        Seed::new(self.seed).named("strates")
    }

    fn fixed(&self, depth: u32) -> Option<&Fixed> {
        self.descent.fixed.iter().find(|fixed| fixed.depth == depth)
    }

    /// What was approved for a depth, unless its author has since asked for something else.
    fn locked(&self, depth: u32) -> Option<&Rolled> {
        let (rolled, fixed) = (self.lock.get(&depth)?, self.fixed(depth));
        let overruled = fixed.is_some_and(|fixed| {
            fixed.recipe.as_ref().is_some_and(|recipe| *recipe != rolled.recipe)
                || fixed.seed.is_some_and(|seed| Seed::new(seed) != rolled.seed)
        });
        (!overruled && !self.descent.veto.contains(&rolled.candidate)).then_some(rolled)
    }

    /// Each depth's place, with or without what is fixed by hand.
    fn slots(&self, as_fixed: bool) -> Vec<Slot> {
        let Descent { count, player, boss_every, .. } = *self.descent;
        let fixed = |depth: u32| self.fixed(depth).filter(|_| as_fixed);
        let portal = |depth: u32| {
            let (portal, upper) =
                (Portal::over(depth, self.root()), depth.checked_sub(1).and_then(fixed));
            Portal {
                passage: upper.and_then(|upper| upper.passage).unwrap_or(portal.passage),
                boundary: upper.and_then(|upper| upper.boundary).unwrap_or(portal.boundary),
                ..portal
            }
        };
        let mut bottom_mm = 0;
        let slot = |depth: u32| {
            let height_m = fixed(depth).and_then(|fixed| fixed.height_m).unwrap_or(USUAL_HEIGHT_M);
            let top_mm = bottom_mm;
            bottom_mm -= (height_m * 1000.0).round() as i64;
            let is_due = boss_every > 0 && (depth + 1).is_multiple_of(boss_every);
            Slot {
                depth,
                top_mm,
                bottom_mm,
                player: player.size(),
                boss: fixed(depth).and_then(|fixed| fixed.boss).unwrap_or(is_due),
                above: portal(depth),
                below: portal(depth + 1),
                is_last: depth + 1 == count,
            }
        };
        (0..count).map(slot).collect()
    }

    /// Each depth's recipe. All are used before any comes again, and neighbours share few tags.
    fn deal<'a>(&'a self, allowed: &[&'a str]) -> Vec<&'a str> {
        let settled = |depth: u32| {
            let fixed = self.fixed(depth).and_then(|fixed| fixed.recipe.as_deref());
            fixed.or(self.locked(depth).map(|rolled| rolled.recipe.as_str()))
        };
        let tags = |recipe: &str| &self.recipes[recipe].typical.tags;
        let mut uses: BTreeMap<&str, u32> = allowed.iter().map(|&recipe| (recipe, 0)).collect();
        let (mut last, mut dealt) = (None, Vec::new());
        for depth in 0..self.descent.count {
            let mut deck = allowed.to_vec();
            deck.sort_by_cached_key(|&recipe| {
                let shared =
                    |last| tags(last).iter().filter(|tag| tags(recipe).contains(tag)).count();
                (
                    uses[recipe],
                    last == Some(recipe),
                    last.map(shared),
                    self.root().named(recipe).at(depth),
                )
            });
            // The deal goes on as if nothing were settled, so settling one depth moves few others.
            last = deck.first().copied();
            last.and_then(|recipe| uses.get_mut(recipe)).into_iter().for_each(|count| *count += 1);
            let neighbours = [dealt.last().copied(), settled(depth + 1)];
            let unlike = deck.into_iter().find(|&recipe| !neighbours.contains(&Some(recipe)));
            dealt.extend(settled(depth).or(unlike).or(last));
        }
        dealt
    }

    fn candidates(
        &self,
        slot: Slot,
        recipe: &str,
        allowed: &[&str],
    ) -> Result<StrateInput, Box<Finding>> {
        let (depth, unfixed) = (slot.depth, Fixed::default());
        let (fixed, locked) = (self.fixed(depth).unwrap_or(&unfixed), self.locked(depth));
        let rolls = match (locked, fixed.seed) {
            (Some(rolled), _) => vec![(rolled.clone(), Fate::Reserve)],
            (None, Some(seed)) => {
                vec![(self.roll(format!("{depth}.0"), recipe, Seed::new(seed), &[]), Fate::Reserve)]
            }
            (None, None) => {
                self.rolls(depth, recipe, if fixed.recipe.is_some() { &[] } else { allowed })
            }
        };
        let drafted = rolls.into_iter().map(|(rolled, fate)| {
            let rolled = self.completed(rolled, fixed);
            let fate =
                if self.descent.veto.contains(&rolled.candidate) { Fate::Vetoed } else { fate };
            let draft = self.draft(&rolled, slot.clone())?;
            Ok((Candidate { rolled, measures: None, fate }, draft))
        });
        let candidates = drafted.collect::<Result<_, String>>().map_err(|why| {
            let id = StratePlan::id(depth);
            let error = |code| {
                Finding::new(Severity::Error, code, &id, format!("{id} cannot be built: {why}"))
            };
            match locked {
                Some(_) => error("lock-cannot-hold")
                    .hint(format!("`seasonc unlock SEASON {id}` rolls it anew")),
                None => error("bad-descent").field("params"),
            }
        })?;
        Ok(StrateInput { depth, candidates, is_locked: locked.is_some() })
    }

    /// Two or three candidates, one more for each that is vetoed, and the reserves.
    fn rolls(&self, depth: u32, recipe: &str, lenders: &[&str]) -> Vec<(Rolled, Fate)> {
        let wanted = 2 + u32::from(self.root().named("candidates").at(depth).chance(40));
        let (mut rolls, mut standing) = (Vec::new(), 0);
        while standing < wanted + RESERVES {
            let rolled = self.nth_roll(
                depth,
                rolls.len(),
                recipe,
                if standing < wanted { lenders } else { &[] },
            );
            let fate = if standing < wanted { Fate::RunnerUp } else { Fate::Reserve };
            standing += u32::from(!self.descent.veto.contains(&rolled.candidate));
            rolls.push((rolled, fate));
        }
        rolls
    }

    /// The first is always grounded. With the rest, a quarter of all are outliers.
    fn nth_roll(&self, depth: u32, index: usize, recipe: &str, lenders: &[&str]) -> Rolled {
        let seed = self.root().at(depth).nth(index);
        let is_outlier = index > 0 && seed.named("outlier").chance(43);
        self.roll(format!("{depth}.{index}"), recipe, seed, if is_outlier { lenders } else { &[] })
    }

    /// What each depth is like to its neighbours: the measures of its first roll.
    fn typical_measures(
        &self,
        inputs: &[StrateInput],
        dealt: &[&str],
        survey: &Survey,
    ) -> Vec<Option<Measures>> {
        let measure = |slot: Slot| {
            let at = slot.depth as usize;
            let chooses =
                |other: usize| inputs.get(other).is_some_and(|input| input.candidates.len() > 1);
            if !chooses(at.wrapping_sub(1)) && !chooses(at + 1) {
                return None;
            }
            let draft = self.draft(&self.nth_roll(slot.depth, 0, dealt[at], &[]), slot).ok()?;
            let (first, drafted) = &inputs[at].candidates[0];
            first.measures.filter(|_| *drafted == draft).or_else(|| survey(&draft).ok())
        };
        self.slots(false).into_par_iter().map(measure).collect()
    }
}
