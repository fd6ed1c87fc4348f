//! Maps of each changed plan before and after, with the changed cities marked.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use seasonc_runtime::Season;

use super::{Change, Diff, Grade, PlanPair};
use crate::export::body::map::{Layer, Map, View};
use crate::export::draw::{Canvas, Point};
use crate::export::strate;

/// More would make a page that is slow to open, and that nobody reads.
pub const MOST_PAIRS: usize = 12;
const WIDTH: u32 = 1100;

/// One plan in both files.
pub struct Comparison {
    pub plan_id: String,
    /// Missing where that file has no such plan, or it has no surface.
    pub sides: [Option<Picture>; 2],
}

pub struct Picture {
    pub canvas: Canvas,
    pub marks: Vec<Mark>,
}

/// A changed city, with its gravest change's grade.
pub struct Mark {
    pub at: Point,
    pub name: String,
    pub grade: Grade,
}

impl Diff {
    /// The bodies and strates that differ, those with the gravest changes first.
    pub fn pictured_plans(&self) -> Vec<&PlanPair> {
        let gravest = self.gravest_by(Change::plan_id);
        let mut pairs: Vec<&PlanPair> =
            self.plans.iter().filter(|pair| pair.id() != "world").collect();
        pairs.sort_by_key(|pair| std::cmp::Reverse(gravest.get(pair.id())));
        pairs
    }

    fn gravest_by(&self, key: impl Fn(&Change) -> String) -> BTreeMap<String, Grade> {
        let mut gravest = BTreeMap::new();
        for change in &self.changes {
            let grade = gravest.entry(key(change)).or_insert(change.grade);
            *grade = change.grade.max(*grade);
        }
        gravest
    }

    pub fn compare(&self, pair: &PlanPair) -> Result<Comparison> {
        let sides = [(&self.old, &pair.old), (&self.new, &pair.new)];
        let draw = |(season, id): (&Season, &Option<String>)| {
            id.as_ref().map_or(Ok(None), |id| self.picture(season, id))
        };
        let mut drawn: Vec<Option<Picture>> =
            sides.into_par_iter().map(draw).collect::<Result<_>>()?;
        let after = drawn.pop().flatten();
        Ok(Comparison { plan_id: pair.id().to_owned(), sides: [drawn.pop().flatten(), after] })
    }

    fn picture(&self, season: &Season, plan_id: &str) -> Result<Option<Picture>> {
        if let Some(depth) = plan_id.strip_prefix("strate/") {
            let canvas = strate::plan(&season.strate(depth.parse()?)?, WIDTH * 2 / 3);
            return Ok(Some(Picture { canvas, marks: Vec::new() }));
        }
        let atlas = season.atlas(plan_id.trim_start_matches("body/"))?;
        // A file may have come from anywhere, and a map follows its cells and paths.
        seasonc_planners::atlas::check(&atlas)?;
        let Some(grid) = atlas.grid() else { return Ok(None) };
        let view = View::whole(grid, WIDTH);
        let gravest = self.gravest_by(|change| change.id.clone());
        let marks = atlas.plan().settlements.iter().filter_map(|city| {
            let grade = *gravest.get(&format!("city/{}", city.settlement_id))?;
            let (lat, lon) = city.degrees()?;
            Some(Mark { at: view.pixel_at(grid, lat, lon), name: city.name.clone(), grade })
        });
        let layers = [
            Layer::Biomes,
            Layer::Realms,
            Layer::Provinces,
            Layer::Rivers,
            Layer::Roads,
            Layer::Settlements,
        ];
        Ok(Some(Picture { marks: marks.collect(), canvas: Map::new(&atlas, view)?.draw(&layers) }))
    }
}

impl PlanPair {
    /// Its id in the newer file that has it.
    pub fn id(&self) -> &str {
        self.new.as_deref().or(self.old.as_deref()).unwrap_or_default()
    }
}
