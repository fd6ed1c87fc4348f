//! The gates that a candidate must pass, and the measures by which it is compared.

use glam::Vec3;
use seasonc_runtime::season::Plan;
use seasonc_runtime::strate::{Field, HALF_SIDE, StratePlan};
use serde::{Deserialize, Serialize};

use super::{Draft, Refusal};

const SPACING: f32 = 4.0;
const SIDE: usize = (HALF_SIDE * 2.0 / SPACING) as usize;
const MOST_PLAN_BYTES: usize = 256 << 10;

/// What a strate is like, from samples 4 m apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    /// The share of its volume that is air.
    pub air: f32,
    /// Its floors' area over that of its square.
    pub walkable: f32,
    /// The mean length of a straight line through its air, in metres.
    pub feature_scale_m: f32,
    /// The mean height of the air over its floors, in metres.
    pub clearance_m: f32,
}

impl Measures {
    /// From 0 for the same measures towards 1.
    pub(super) fn contrast(self, other: Self) -> f32 {
        let parts = |all: Self| [all.air, all.walkable, all.feature_scale_m, all.clearance_m];
        let pairs = parts(self).into_iter().zip(parts(other));
        pairs.map(|(one, other)| (one - other).abs() / (one + other).max(1e-6)).sum::<f32>() / 4.0
    }
}

impl Draft {
    /// Builds it, and measures it if it passes the gates. The route is not proved.
    pub fn survey(&self) -> Result<Measures, Refusal> {
        let (plan, field) = self.build("", "")?;
        measure(&plan, &field)
    }
}

pub(super) fn measure(plan: &StratePlan, field: &Field) -> Result<Measures, Refusal> {
    let bytes = plan.to_rows().canonical.len();
    if bytes > MOST_PLAN_BYTES {
        return Err(Refusal::Unfit(format!(
            "its plan takes {} KiB, and 256 is the most",
            bytes >> 10
        )));
    }
    let samples = sample(field, (plan.height() / SPACING) as usize);
    let air = samples.iter().filter(|density| **density >= 0.0).count() as f32;
    let share = air / samples.len() as f32;
    match share {
        ..0.003 => return Err(Refusal::Unfit("it is all but solid".into())),
        0.97.. => return Err(Refusal::Unfit("it is all but empty".into())),
        _ if (largest_space(&samples) as f32) < air * 0.5 => {
            return Err(Refusal::Unfit("no one space holds half of its air".into()));
        }
        _ => {}
    }
    let [east, north, floors] = [1, SIDE, SIDE * SIDE].map(|stride| {
        let pairs = samples.iter().zip(&samples[stride..]);
        pairs.filter(|(before, after)| **before < 0.0 && **after >= 0.0).count().max(1) as f32
    });
    Ok(Measures {
        air: share,
        walkable: floors / (SIDE * SIDE) as f32,
        feature_scale_m: air * SPACING * 3.0 / (east + north + floors),
        clearance_m: air * SPACING / floors,
    })
}

/// Layer by layer from the bottom, and row by row in each.
fn sample(field: &Field, layers: usize) -> Vec<f32> {
    const CUBE: usize = 4;
    let (mut samples, mut sampler) = (vec![0.0; SIDE * SIDE * layers], field.sampler());
    let across = SIDE / CUBE;
    for cube in 0..across * across * layers.div_ceil(CUBE) {
        let corner =
            [cube % across, cube / across % across, cube / across / across].map(|at| at * CUBE);
        let origin = (Vec3::from(corner.map(|at| at as f32)) + 0.5) * SPACING
            - Vec3::new(HALF_SIDE, HALF_SIDE, 0.0);
        for (at, density) in sampler.grid::<CUBE>(origin, SPACING).enumerate() {
            let [x, y, z] =
                [corner[0] + at % CUBE, corner[1] + at / CUBE % CUBE, corner[2] + at / CUBE / CUBE];
            samples
                .get_mut((z * SIDE + y) * SIDE + x)
                .into_iter()
                .for_each(|sample| *sample = density);
        }
    }
    samples
}

/// The air samples in the largest space. A tunnel may pass between samples, so those that lie
/// within half a spacing of air join spaces too.
fn largest_space(samples: &[f32]) -> usize {
    let mut open: Vec<bool> = samples.iter().map(|density| *density > SPACING * -0.5).collect();
    let mut largest = 0;
    for start in 0..samples.len() {
        let (mut waiting, mut air) = (Vec::from_iter(open[start].then_some(start)), 0);
        open[start] = false;
        while let Some(at) = waiting.pop() {
            air += usize::from(samples[at] >= 0.0);
            for (stride, count) in
                [(1, SIDE), (SIDE, SIDE), (SIDE * SIDE, samples.len() / SIDE / SIDE)]
            {
                let place = at / stride % count;
                let sides =
                    [(place > 0).then(|| at - stride), (place + 1 < count).then(|| at + stride)];
                waiting.extend(
                    sides.into_iter().flatten().filter(|&next| std::mem::take(&mut open[next])),
                );
            }
        }
        largest = largest.max(air);
    }
    largest
}
