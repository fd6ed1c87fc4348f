//! The audit: it hunts for a point that a bound excludes, or that culling changes.

use glam::Vec3;

use super::{Bounds, Class, Field};
use crate::Seed;

/// Samples in each box: its corners, and the rest at random.
const SAMPLES: usize = 32;

/// What an audit saw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Audit {
    /// Boxes tried.
    pub boxes: u64,
    /// Those whose sign intervals left unknown.
    pub unknown: u64,
    /// Those in which samples found both rock and air.
    pub mixed: u64,
}

/// A point at which the evaluator contradicts itself.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the field is {density} at {point}, but {claim} (in {area:?})")]
pub struct FalseBound {
    /// The box that was being tried.
    pub area: Bounds,
    /// Where it fails.
    pub point: Vec3,
    /// The value there.
    pub density: f32,
    /// What disagrees with it.
    pub claim: &'static str,
}

impl Field {
    /// For tests: tries boxes from 1 cm to 16 m in `region`: at random, on features, and on the index's edges.
    #[doc(hidden)]
    pub fn audit(&self, region: Bounds, seed: Seed, boxes: u32) -> Result<Audit, FalseBound> {
        let features: Vec<Bounds> =
            self.influences().filter(|area| area.size().is_finite()).collect();
        let mut audit = Audit::default();
        for seed in (0..boxes).map(|index| seed.at(index)) {
            let near =
                seed.named("feature").pick(&features).filter(|_| seed.named("near").chance(50));
            let area = trial_box(*near.unwrap_or(&region), seed);
            let signs = self.audit_box(area, seed)?;
            audit.boxes += 1;
            audit.unknown += u64::from(self.class(area) == Class::Unknown);
            audit.mixed += u64::from(signs == [true; 2]);
        }
        Ok(audit)
    }

    /// Whether the samples found air, and whether they found rock.
    fn audit_box(&self, area: Bounds, seed: Seed) -> Result<[bool; 2], FalseBound> {
        let points: [Vec3; SAMPLES] = std::array::from_fn(|at| match at {
            0..8 => Vec3::from([0, 1, 2].map(|axis| [area.min, area.max][at >> axis & 1][axis])),
            _ => inside(area, seed.nth(at)),
        });
        let mut densities = [0.0; SAMPLES];
        self.densities(&points, &mut densities);
        let (range, mut signs) = (self.range(area), [false; 2]);
        for (at, (point, density)) in points.into_iter().zip(densities).enumerate() {
            let fault = |claim| Err(FalseBound { area, point, density, claim });
            if !range.contains(density) {
                return fault("the box's interval excludes that");
            }
            // Every step of a strate costs as much as all the other samples together.
            if at == SAMPLES - 1 && self.density_unculled(point).to_bits() != density.to_bits() {
                return fault("it is another value without culling");
            }
            signs[usize::from(density < 0.0)] = true;
        }
        Ok(signs)
    }
}

fn trial_box(region: Bounds, seed: Seed) -> Bounds {
    let mut corner = inside(region, seed.named("corner"));
    if seed.named("on an edge").chance(25) {
        corner = (corner / 4.0).round() * 4.0;
    }
    let longest = 16.0 / (1 << seed.named("scale").below(11)) as f32;
    let sides = inside(Bounds::around(Vec3::ZERO, Vec3::splat(longest)), seed.named("sides"));
    Bounds::spanning(corner, corner + sides)
}

fn inside(area: Bounds, seed: Seed) -> Vec3 {
    let shares = Vec3::from([0, 1, 2].map(|axis| seed.at(axis).unit() as f32));
    (area.min + area.size() * shares).min(area.max)
}
