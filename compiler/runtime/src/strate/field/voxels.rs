//! The field on regular grids: a brick's occupancy, and samples for meshers and pictures.

use glam::Vec3;

use super::batch::Batch;
use super::tape::Tape;
use super::{BRICK, BRICK_METRES, Class, Field, VOXEL};
use crate::real::negatives;
use crate::strate::Bounds;

/// Voxels along the smallest box that is culled: below it, vectors outrun intervals.
const LEAF: usize = 8;
const LEAF_VOXELS: usize = LEAF * LEAF * LEAF;

/// Which of a brick's voxels have rock at their middle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Occupancy {
    /// All of them.
    Rock,
    /// None of them.
    Air,
    /// Bit x of row `z × 32 + y`. Intervals could not settle it, but it may still be all one.
    Mixed(Box<[u32; BRICK * BRICK]>),
}

/// How much work culling left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Boxes that intervals were asked about.
    pub boxes: u64,
    /// Boxes of 8³ voxels whose sign they left unknown.
    pub unknown: u64,
    /// Those of them that truly hold both rock and air.
    pub mixed: u64,
    /// Points at which the field was evaluated.
    pub field_calls: u64,
}

impl Occupancy {
    /// Whether that voxel of the brick is rock.
    pub fn is_rock(&self, [x, y, z]: [usize; 3]) -> bool {
        match self {
            Self::Mixed(rows) => rows[z * BRICK + y] >> x & 1 == 1,
            whole => *whole == Self::Rock,
        }
    }
}

/// Evaluates grids, and keeps its memory from one to the next. Each thread needs its own.
pub struct Sampler<'a> {
    field: &'a Field,
    batch: Batch<'a>,
    /// What [`Sampler::occupancy`] has cost so far, for benchmarks.
    #[doc(hidden)]
    pub counters: Counters,
}

impl Field {
    /// Something to evaluate grids with.
    pub fn sampler(&self) -> Sampler<'_> {
        Sampler { field: self, batch: Batch::new(self), counters: Counters::default() }
    }
}

impl Sampler<'_> {
    /// The voxels of the brick whose least corner is 8 m times `brick`.
    pub fn occupancy(&mut self, brick: [i32; 3]) -> Occupancy {
        let origin = Vec3::from(brick.map(|at| at as f32)) * BRICK_METRES;
        let area = voxel_middles(origin, [0; 3], BRICK);
        let tape = self.field.narrow_to_sign(self.field.tape_round(area), area);
        self.counters.boxes += 1;
        match Class::of(tape.range) {
            Class::Rock => Occupancy::Rock,
            Class::Air => Occupancy::Air,
            Class::Unknown => {
                let mut rows = Box::new([0; BRICK * BRICK]);
                self.split(&tape, origin, [0; 3], BRICK / 2, &mut rows);
                Occupancy::Mixed(rows)
            }
        }
    }

    /// The field at `N`³ points, `spacing` apart from `origin`, with x running fastest. N is at most 9.
    pub fn grid<const N: usize>(
        &mut self,
        origin: Vec3,
        spacing: f32,
    ) -> impl Iterator<Item = f32> {
        let area = Bounds { min: origin, max: origin + (N - 1) as f32 * spacing };
        let tape = self.field.tape_of(area);
        self.run_grid::<N>(&tape, origin, spacing).iter().map(|density| density + 0.0)
    }

    fn run_grid<const N: usize>(&mut self, tape: &Tape, origin: Vec3, spacing: f32) -> &[f32] {
        let steps = |start: f32| std::array::from_fn::<_, N, _>(|at| start + at as f32 * spacing);
        self.batch.run_grid(tape, [steps(origin.x), steps(origin.y), steps(origin.z)])
    }

    /// Fills the eight boxes of `side` voxels that start at `corner`.
    fn split(
        &mut self,
        tape: &Tape,
        origin: Vec3,
        corner: [usize; 3],
        side: usize,
        rows: &mut [u32; BRICK * BRICK],
    ) {
        for octant in 0..8 {
            let corner = [0, 1, 2].map(|axis| corner[axis] + side * (octant >> axis & 1));
            let area = voxel_middles(origin, corner, side);
            let tape = self.field.narrow_to_sign(tape, area);
            self.counters.boxes += 1;
            match Class::of(tape.range) {
                Class::Air => {}
                Class::Rock => {
                    for z in corner[2]..corner[2] + side {
                        let rows = &mut rows[z * BRICK + corner[1]..][..side];
                        rows.iter_mut().for_each(|row| *row |= ((1 << side) - 1) << corner[0]);
                    }
                }
                Class::Unknown if side > LEAF => self.split(&tape, origin, corner, side / 2, rows),
                Class::Unknown => {
                    let layers: [u64; LEAF] =
                        negatives(self.run_grid::<LEAF>(&tape, area.min, VOXEL));
                    for (z, layer) in layers.iter().enumerate() {
                        let rows = &mut rows[(corner[2] + z) * BRICK + corner[1]..][..LEAF];
                        for (row, bits) in rows.iter_mut().zip(layer.to_le_bytes()) {
                            *row |= u32::from(bits) << corner[0];
                        }
                    }
                    self.counters.unknown += 1;
                    self.counters.mixed += u64::from(
                        layers.iter().any(|layer| *layer != 0)
                            && layers.iter().any(|layer| *layer != !0),
                    );
                    self.counters.field_calls += LEAF_VOXELS as u64;
                }
            }
        }
    }
}

fn voxel_middles(origin: Vec3, corner: [usize; 3], side: usize) -> Bounds {
    let min = origin + (Vec3::from(corner.map(|at| at as f32)) + 0.5) * VOXEL;
    Bounds { min, max: min + (side - 1) as f32 * VOXEL }
}
