//! Warps and lattices: the blocks that move a point before a shape sees it.

use super::channel::{Channel, Slot};
use crate::real::{Bits, Exact, Interval, Real};
use crate::strate::{Domain, Lattice};

/// An empty cell's copy is lifted out of everything's reach.
const ABSENT: f32 = 1e5;

/// A box over more cells than this is not bounded cell by cell.
const MOST_CELLS: f32 = 16.0;

#[derive(Clone, Debug)]
pub(super) enum Mover {
    Warp { noises: [Slot; 2], reach: f32 },
    Lattice(Cells),
}

#[derive(Clone, Debug)]
pub(super) struct Cells {
    seed: u32,
    pitch: f32,
    jitter: f32,
    lift: f32,
    shrink: f32,
    presence: f32,
    hole: f32,
}

/// Where a cell's copy stands, and by how much distances from it are stretched sideways.
struct Placing<R> {
    origin: [R; 3],
    stretch: R,
}

impl Mover {
    pub fn new(domain: &Domain) -> Self {
        match *domain {
            Domain::Warp { noises, reach } => Self::Warp {
                noises: noises.map(|noise| Channel::Noise(noise).slot()),
                reach: reach.get(),
            },
            Domain::Lattice(lattice) => Self::Lattice(Cells::new(&lattice)),
        }
    }
}

#[inline(always)]
pub(super) fn warp<R: Real>([x, y, z]: [R; 3], push: [R; 2], reach: f32) -> [R; 3] {
    [x + push[0] * reach, y + push[1] * reach, z]
}

impl Cells {
    fn new(lattice: &Lattice) -> Self {
        Self {
            seed: lattice.seed.bits() as u32,
            pitch: lattice.pitch.get().max(1.0),
            jitter: lattice.jitter.get().abs(),
            lift: lattice.lift.get().abs(),
            shrink: lattice.shrink.get().clamp(0.0, 0.9),
            presence: lattice.presence.get(),
            hole: lattice.hole.get(),
        }
    }

    /// The point as its own cell's copy sees it.
    #[inline(always)]
    pub fn local<R: Exact>(&self, [x, y, z]: [R; 3]) -> [R; 3] {
        let Placing { origin, stretch } = self.placing(self.cell(x), self.cell(y));
        [(x - origin[0]) * stretch, (y - origin[1]) * stretch, z - origin[2]]
    }

    /// Bounds [`Cells::local`] over a box without looking at any cell.
    pub fn any_local(&self, [x, y, z]: [Interval; 3]) -> [Interval; 3] {
        let side = (self.pitch + self.jitter) * (1.0 + self.most_stretch());
        let in_hole = |axis: Interval| self.middle(self.cell(axis)).abs().high < self.hole - 0.01;
        let least = if in_hole(x) && in_hole(y) { ABSENT * 0.5 } else { -self.lift };
        let lift = Interval::new(least, ABSENT * 3.0);
        [Interval::new(-side, side), Interval::new(-side, side), z - lift]
    }

    /// Bounds [`Cells::local`] for each cell that a box meets, unless they are many.
    pub fn locals(&self, [x, y, z]: [Interval; 3]) -> Option<impl Iterator<Item = [Interval; 3]>> {
        let (columns, rows) = (self.cell(x), self.cell(y));
        let count = (columns.high - columns.low + 1.0) * (rows.high - rows.low + 1.0);
        let each = |cells: Interval| (cells.low as i32..=cells.high as i32).map(|cell| cell as f32);
        let clip = move |axis: Interval, cell: f32| {
            axis.within(cell * self.pitch - 0.01, (cell + 1.0) * self.pitch + 0.01)
        };
        let local = move |column, row| {
            let Placing { origin, stretch } = self.placing(column, row);
            let (x, y) = (clip(x, column) - origin[0], clip(y, row) - origin[1]);
            [x * stretch, y * stretch, z - origin[2]]
        };
        let all = each(rows).flat_map(move |row| each(columns).map(move |at| local(at, row)));
        (count <= MOST_CELLS).then_some(all)
    }

    #[inline(always)]
    fn cell<R: Real>(&self, axis: R) -> R {
        (axis * (1.0 / self.pitch)).floor()
    }

    #[inline(always)]
    fn middle<R: Real>(&self, cell: R) -> R {
        (cell + 0.5) * self.pitch
    }

    #[inline(always)]
    fn most_stretch(&self) -> f32 {
        self.shrink / (1.0 - self.shrink)
    }

    #[inline(always)]
    fn placing<R: Exact>(&self, column: R, row: R) -> Placing<R> {
        let key = column.whole_bits().times(0x1dde_90c9).plus(self.seed);
        let mut hash = key.xor(row.whole_bits().times(0x43c4_2e4d));
        let mut rolls = [column; 5];
        for roll in &mut rolls {
            hash = hash.xor(hash.right(15)).times(0x9e37_79b1);
            *roll = R::from_signed(hash) * (1.0 / 2_147_483_648.0);
        }
        let (x, y) = (self.middle(column), self.middle(row));
        // Each is 1 when the cell is empty for that reason, and 0 when it is not.
        let unlucky = (rolls[4] * 0.499 + (1.5 - self.presence)).floor().within(0.0, 1.0);
        let planned = (-x.abs().greater(y.abs()) + (self.hole + 1.0)).floor().within(0.0, 1.0);
        let lift = rolls[2] * self.lift + (unlucky + planned) * ABSENT;
        Placing {
            origin: [x + rolls[0] * self.jitter, y + rolls[1] * self.jitter, lift],
            stretch: rolls[3].abs() * self.most_stretch() + 1.0,
        }
    }
}
