//! Where water ends, where it stands and how much of it passes each cell.

mod great_rivers;
mod hollows;
mod lakes;
mod rivers;
mod wet_ground;

use std::ops::AddAssign;

pub(super) use great_rivers::carry_great_rivers;
pub(super) use rivers::Rivers;
use seasonc_runtime::atlas::{Grid, Outflow, Run, WaterBody, WaterKind, Waters};
pub(super) use wet_ground::mark_wet_ground;

use self::hollows::Hollows;
use super::body::{Brief, millimetres};
use super::cells::{RunMap, area_m2};
use super::drainage::{Basins, Directions, Drainage, outlets};
use super::ground::Ground;

pub(super) struct Hydrology {
    pub directions: Directions,
    /// The `water` raster.
    pub codes: Vec<u8>,
    /// In the order of their ids.
    pub bodies: Vec<WaterBody>,
    /// The id of each cell of a sea, a lake or a dry sink's floor.
    pub ids: RunMap,
}

/// What only the early stages need.
pub(super) struct Flow {
    /// Every cell but the terminals, each before its receiver.
    pub order: Vec<u32>,
    pub drained: Vec<Drained>,
    /// The flow that starts a river.
    pub threshold: f32,
    /// The way that water would take if no basin were closed, where that leads to a sea.
    spillways: Option<Directions>,
}

/// What passes through a cell, in cells of mean area.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drained {
    pub area: f32,
    /// The area weighted by its rain over the land's mean.
    pub flow: f32,
}

impl AddAssign for Drained {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = Self { area: self.area + other.area, flow: self.flow + other.flow };
    }
}

impl Hydrology {
    pub fn new(brief: &Brief, ground: &Ground, rain: &[f32]) -> (Self, Flow) {
        let Ground { grid, heights, .. } = ground;
        let basins =
            Basins::find(grid, heights, &outlets(grid, heights, ground.seas.iter().flatten()));
        let open = basins.overflow(&basins.first_ends());
        let hollows = Hollows::measure(brief, ground, rain, &basins, &open);
        let closed = hollows.close(brief, ground, &basins);
        let directions = basins.route(grid, heights, &closed.overflow);
        let may_carry = !brief.is_dry() && !ground.seas.is_empty() && closed.has_sinks();
        let spillways = may_carry.then(|| basins.route(grid, heights, &open));

        let mut codes = ground.sea_codes();
        let site = lakes::Site { brief, ground, rain, basins: &basins, directions: &directions };
        let (mut bodies, floors) = site.lakes(&hollows, &closed, &mut codes);
        drop(basins);
        bodies.extend(ground.seas.iter().map(|cells| sea(ground, cells)));
        bodies.sort_by_key(|body| body.water_body_id);
        let standing =
            bodies.iter().flat_map(|body| body.cells.iter().map(|&run| (run, body.water_body_id)));
        let ids = standing.chain(floors).collect();

        let drainage = Drainage::along(grid, directions);
        let mut drained = runoff(ground, rain);
        drainage.accumulate(&mut drained);
        let share = brief.limits.river_flow_share * ground.land_m2 / ground.cell_m2;
        let threshold = share.max(brief.limits.river_min_cells) as f32;
        let Drainage { directions, order } = drainage;
        (Self { directions, codes, bodies, ids }, Flow { order, drained, threshold, spillways })
    }

    /// What takes the water at a terminal, or at a cell of standing water.
    pub fn outflow(&self, cell: usize) -> Outflow {
        self.ids.get(cell).map_or(Outflow::Border, Outflow::WaterBody)
    }

    pub fn body(&self, id: u32) -> &WaterBody {
        &self.bodies[self.bodies.partition_point(|body| body.water_body_id < id)]
    }
}

fn sea(ground: &Ground, cells: &[Run]) -> WaterBody {
    WaterBody {
        water_body_id: WaterBody::sea_id(cells[0].start as usize),
        kind: WaterKind::Sea,
        level_mm: millimetres(ground.shore_m),
        area_m2: area_m2(&ground.grid, cells).round() as u64,
        cells: cells.to_vec(),
        sink: None,
    }
}

/// What each cell of land sheds. Without rain, flow is plain area.
fn runoff(ground: &Ground, rain: &[f32]) -> Vec<Drained> {
    let fallen = |(y, run): (usize, Run)| {
        ground.grid.cell_area_m2(y) * f64::from(rain[run.cells()].iter().sum::<f32>())
    };
    let mean = (ground.land_rows().map(fallen).sum::<f64>() / ground.land_m2) as f32;
    let (plain, per_rain) = if mean > 0.0 { (0.0, 1.0 / mean) } else { (1.0, 0.0) };
    let mut drained = vec![Drained::default(); rain.len()];
    for (y, run) in ground.land_rows() {
        let area = ground.weight(y);
        for (drained, rain) in drained[run.cells()].iter_mut().zip(&rain[run.cells()]) {
            *drained = Drained { area, flow: area * (plain + rain * per_rain) };
        }
    }
    drained
}

/// The drainage that a plan was made on, and its filled heights. Plans leave both out, because
/// they follow from the heights, the seas and the sinks.
pub fn drainage_of(grid: &Grid, heights: &[f32], waters: &Waters) -> (Drainage, Vec<f32>) {
    let seas = waters.bodies.iter().filter(|body| body.kind == WaterKind::Sea);
    let basins =
        Basins::find(grid, heights, &outlets(grid, heights, seas.flat_map(|sea| &sea.cells)));
    let mut ends = basins.first_ends();
    let pits = waters.bodies.iter().flat_map(|body| &body.sink).flat_map(|sink| &sink.pits);
    pits.for_each(|&pit| ends[basins.of(pit as usize)] = true);
    let overflow = basins.overflow(&ends);
    (Drainage::along(grid, basins.route(grid, heights, &overflow)), basins.fill(heights, &overflow))
}
