//! The spatial index: a tape for each 32 m region, 8 m brick and eighth of a brick, culled when first needed.

use std::sync::OnceLock;

use glam::Vec3;

use super::step::Step;
use super::tape::Tape;
use super::{BRICK_METRES, Field};
use crate::real::{Bits, Exact};
use crate::strate::Bounds;

/// Bricks along a region's side.
const SPLIT: u32 = 4;
const BRICKS_IN_REGION: u32 = SPLIT * SPLIT * SPLIT;
const REGION_METRES: f32 = BRICK_METRES * SPLIT as f32;

/// Cells overlap by more than the rounding in finding a point's cell.
const OVERLAP: Vec3 = Vec3::splat(0.01);

pub(super) struct Index {
    area: Bounds,
    counts: [u32; 3],
    regions: Vec<OnceLock<Box<Region>>>,
    /// Every step.
    pub whole: Tape,
    /// The steps whose influence leaves the area.
    outside: Tape,
}

struct Region {
    tape: Tape,
    bricks: [OnceLock<Brick>; BRICKS_IN_REGION as usize],
}

struct Brick {
    tape: Tape,
    /// Only for single points, and only where the tape is long.
    eighths: OnceLock<Box<[OnceLock<Tape>; 8]>>,
}

/// A brick of the index: its region's number, times the bricks in one, plus its own.
pub(super) type Cell = u32;

/// Stands for all that lies outside the index.
const OUTSIDE: Cell = Cell::MAX;

impl Index {
    pub fn new(steps: &[Step], area: Bounds) -> Self {
        let min = (area.min / REGION_METRES).floor() * REGION_METRES;
        let counts = ((area.max - min) / REGION_METRES).ceil().max(Vec3::ONE);
        let area = Bounds { min, max: min + counts * REGION_METRES };
        let counts = counts.to_array().map(|count| count as u32);
        let ids = || (0..steps.len()).map(|id| id as u16);
        let inner = area.grown(-OVERLAP);
        let leaves = |id: &u16| !inner.holds(steps[usize::from(*id)].influence);
        Self {
            area,
            counts,
            regions: (0..counts.iter().product()).map(|_| OnceLock::new()).collect(),
            whole: Tape::of(ids().collect()),
            outside: Tape::of(ids().filter(leaves).collect()),
        }
    }

    /// Takes in a step that comes after all the others.
    pub fn add(&mut self, id: u16, influence: Bounds) {
        self.whole.steps.push(id);
        if !self.area.grown(-OVERLAP).holds(influence) {
            self.outside.steps.push(id);
        }
        self.forget(influence);
    }

    /// Drops the last step.
    pub fn remove(&mut self, id: u16, influence: Bounds) {
        for tape in [&mut self.whole, &mut self.outside] {
            tape.steps.pop_if(|last| *last == id);
        }
        self.forget(influence);
    }

    fn forget(&mut self, area: Bounds) {
        for at in 0..self.regions.len() {
            let meets =
                || self.region_bounds(at as Cell * BRICKS_IN_REGION).grown(OVERLAP).meets(area);
            if self.regions[at].get().is_some() && meets() {
                self.regions[at].take();
            }
        }
    }

    #[inline(always)]
    pub fn cell(&self, point: Vec3) -> Cell {
        let [x, y, z] = self.halves(point);
        let (x, y, z, [columns, rows, layers]) = (x / 2, y / 2, z / 2, self.counts);
        let (column, row, layer) = (x / SPLIT, y / SPLIT, z / SPLIT);
        let is_inside = (column < columns) & (row < rows) & (layer < layers);
        let brick = (z % SPLIT * SPLIT + y % SPLIT) * SPLIT + x % SPLIT;
        let region = layer.times(rows).plus(row).times(columns).plus(column);
        if is_inside { region.times(BRICKS_IN_REGION) + brick } else { OUTSIDE }
    }

    /// Half bricks from its least corner. A point on a border may be given either side, and one
    /// before that corner wraps round.
    #[inline(always)]
    fn halves(&self, point: Vec3) -> [u32; 3] {
        let Vec3 { x, y, z } = (point - self.area.min) * (2.0 / BRICK_METRES) - 0.5;
        let nearest = |axis: f32| axis.whole_bits().wrapping_sub(0.0.whole_bits());
        [nearest(x), nearest(y), nearest(z)]
    }

    fn region_bounds(&self, cell: Cell) -> Bounds {
        let ([columns, rows, _], at) = (self.counts, cell / BRICKS_IN_REGION);
        cube(self.area.min, [at % columns, at / columns % rows, at / columns / rows], REGION_METRES)
    }

    fn brick_bounds(&self, cell: Cell) -> Bounds {
        let place = [cell % SPLIT, cell / SPLIT % SPLIT, cell / SPLIT / SPLIT % SPLIT];
        cube(self.region_bounds(cell).min, place, BRICK_METRES)
    }
}

fn cube(origin: Vec3, place: [u32; 3], side: f32) -> Bounds {
    let min = origin + Vec3::from(place.map(|at| at as f32)) * side;
    Bounds { min, max: min + side }
}

impl Field {
    /// The tape of a cell.
    #[inline]
    pub(super) fn tape(&self, cell: Cell) -> &Tape {
        self.brick(cell).map_or(&self.index.outside, |brick| &brick.tape)
    }

    /// The shortest tape for a point.
    #[inline]
    pub(super) fn tape_at(&self, point: Vec3) -> &Tape {
        let cell = self.index.cell(point);
        let Some(Brick { tape, eighths }) = self.brick(cell) else { return &self.index.outside };
        if tape.steps.len() <= 2 {
            return tape;
        }
        let place = self.index.halves(point).map(|axis| axis % 2);
        let area = || cube(self.index.brick_bounds(cell).min, place, BRICK_METRES / 2.0);
        eighths.get_or_init(Box::default)[(place[0] + place[1] * 2 + place[2] * 4) as usize]
            .get_or_init(|| self.narrow(tape, area().grown(OVERLAP)))
    }

    #[inline]
    fn brick(&self, cell: Cell) -> Option<&Brick> {
        let region = self.region(cell)?;
        Some(region.bricks[(cell % BRICKS_IN_REGION) as usize].get_or_init(|| Brick {
            tape: self.narrow(&region.tape, self.index.brick_bounds(cell).grown(OVERLAP)),
            eighths: OnceLock::new(),
        }))
    }

    /// The tape of a box.
    pub(in crate::strate) fn tape_of(&self, area: Bounds) -> Tape {
        self.narrow(self.tape_round(area), area)
    }

    /// The shortest tape in the index that holds a box.
    pub(in crate::strate) fn tape_round(&self, area: Bounds) -> &Tape {
        let cell = self.index.cell(area.centre());
        match self.region(cell) {
            Some(_) if self.index.brick_bounds(cell).grown(OVERLAP).holds(area) => self.tape(cell),
            Some(region) if self.index.region_bounds(cell).grown(OVERLAP).holds(area) => {
                &region.tape
            }
            None if !self.index.area.grown(-OVERLAP).meets(area) => &self.index.outside,
            _ => &self.index.whole,
        }
    }

    #[inline]
    fn region(&self, cell: Cell) -> Option<&Region> {
        let region = self.index.regions.get((cell / BRICKS_IN_REGION) as usize)?;
        Some(region.get_or_init(|| {
            let area = self.index.region_bounds(cell).grown(OVERLAP);
            let tape = self.narrow(&self.index.whole, area);
            Box::new(Region { tape, bricks: [const { OnceLock::new() }; _] })
        }))
    }
}
