//! Terrain from a recipe. [`generate`] makes it, the atlas plans it like any other, and [`assess`]
//! then measures what the author asked for.

pub mod document;

mod crust;
mod divides;
mod erosion;
mod ground;
mod inspect;
mod intents;
mod layout;
mod level;
mod line;
mod rain;
mod resample;
mod satisfaction;
mod scars;
mod terrain;

pub use inspect::{Field, Fields, Shape, shapes};
pub use satisfaction::{Land, assess};
use seasonc_runtime::atlas::Grid;
pub use terrain::{Order, Sketch, Terrain};

use self::crust::Crust;
use self::document::{ConflictRule, CountKind};
use self::intents::Clay;
use self::layout::Layout;
use self::level::Level;
use self::line::ease;
use self::resample::{enlarged, even_out_poles};
use self::terrain::Landform;
use crate::Stopwatch;

/// Smooth fields are made on a level with at most this many cells.
const FIRST_LEVEL_CELLS: usize = 256 * 192;

/// The stages before erosion, all on the first level.
struct Draft {
    /// From the first to the grid's own, each with twice the columns and rows of the last.
    levels: Vec<Level>,
    landforms: Vec<Landform>,
    crust: Crust,
    divides: Vec<f32>,
    rain_shares: Vec<f32>,
}

impl Draft {
    fn new(order: &Order, grid: &Grid) -> Self {
        let halved =
            |level: &Level| (level.grid.cells() > FIRST_LEVEL_CELLS).then(|| level.halved());
        let mut levels: Vec<Level> =
            std::iter::successors(Some(Level::new(grid.clone())), halved).collect();
        levels.reverse();
        let first = &levels[0];

        let layout = Layout::roll(order, first);
        let mut crust = Crust::new(order, &layout, first);
        let divides = divides::trace(first, &crust);
        crust
            .summits_m
            .iter_mut()
            .zip(&divides)
            .for_each(|(summit, divide)| *summit *= 1.0 + 0.12 * divide);
        let rain_shares = rain::shares(order, first, &crust);
        Self { landforms: Landform::all(&layout), levels, crust, divides, rain_shares }
    }
}

/// Rolls a terrain. It has the same bits on any machine and any number of threads.
pub fn generate(order: &Order, grid: &Grid, stopwatch: &Stopwatch) -> Terrain {
    let Draft { levels, landforms, crust, rain_shares, .. } =
        stopwatch.time("crust", || Draft::new(order, grid));
    let last = &levels[levels.len() - 1];

    let (mut heights, terranes) = stopwatch.time("erosion", || {
        let rain = rain::on_summits(order, &levels[0], &crust, &rain_shares);
        let closed =
            landforms.iter().filter(|landform| landform.role == CountKind::EndorheicBasins);
        let (mut heights, terranes) = erosion::erode(
            order,
            &levels,
            &crust,
            &rain,
            &Vec::from_iter(closed.map(Landform::middle)),
        );
        scars::add(order, last, &mut heights);
        even_out_poles(last, &mut heights);
        (heights, terranes)
    });

    let mut rain_shares = enlarged(&rain_shares, &levels);
    let rule = order.recipe.conflict_rule;
    let sites = stopwatch.time("intents", || {
        let firm = |(&uplift_m, &basin): (&f32, &f32)| {
            ease(200.0, 500.0, uplift_m).max(ease(0.1, 0.3, basin))
        };
        let firmness = (rule == ConflictRule::RecipeOverridesSoftIntents).then(|| {
            enlarged(&Vec::from_iter(crust.uplift_m.iter().zip(&crust.basin).map(firm)), &levels)
        });
        let clay = Clay {
            heights: &mut heights,
            rain_shares: &mut rain_shares,
            lake_rain_share: rain::lake_share(order, last),
            firmness: firmness.as_deref(),
            seed: order.seed.named("intent"),
        };
        intents::shape(
            &order.intents,
            rule,
            last,
            order.sea_level_m.unwrap_or(f32::NEG_INFINITY),
            clay,
        )
    });
    Terrain {
        heights,
        rain_shares,
        terranes,
        sketch: Sketch { terrane_kinds: crust.terrane_kinds, landforms, sites },
    }
}
