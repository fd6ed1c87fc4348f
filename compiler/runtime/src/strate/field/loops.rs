//! The vector loops of a batch.

use fearless_simd::Simd;

use super::domain::{Mover, warp};
use super::solid::Solid;
use super::step::Step;
use crate::real::{Lanes, Pair};

/// Each kind of solid gets its own loop, which then has no jump and loads only what it reads.
/// `densities` is a whole number of pairs of vectors.
#[inline(always)]
pub fn apply<S: Simd>(simd: S, step: &Step, reads: [&[f32]; 6], densities: &mut [f32]) {
    macro_rules! by_kind {
        ($($kind:ident),+) => {
            match step.solid {
                $(solid @ Solid::$kind { .. } => apply_solid(simd, &Step { solid, ..*step }, reads, densities),)+
                _ => apply_solid(simd, step, reads, densities),
            }
        };
    }
    by_kind!(Capsule, Blob, Block, Column, Crystal, Way)
}

#[inline(always)]
fn apply_solid<S: Simd>(simd: S, step: &Step, reads: [&[f32]; 6], densities: &mut [f32]) {
    let (length, width) = (densities.len(), Lanes::<S>::WIDTH);
    let mut reads = reads;
    for channel in &mut reads {
        *channel = &channel[..length];
    }
    let mut at = 0;
    while at + 2 * width <= length {
        let [one, other] =
            [load(simd, reads, densities, at), load(simd, reads, densities, at + width)];
        let point = [Pair(one[0], other[0]), Pair(one[1], other[1]), Pair(one[2], other[2])];
        let inputs = [Pair(one[3], other[3]), Pair(one[4], other[4])];
        let after = step.apply(Pair(one[6], other[6]), point, inputs, Pair(one[5], other[5]));
        after.0.store(densities, at);
        after.1.store(densities, at + width);
        at += 2 * width;
    }
}

/// Like [`apply`], and writes the step's id where it makes the surface.
#[inline(always)]
pub fn claim<S: Simd>(
    simd: S,
    id: u16,
    step: &Step,
    reads: [&[f32]; 6],
    densities: &mut [f32],
    features: &mut [f32],
) {
    for at in (0..densities.len()).step_by(Lanes::<S>::WIDTH) {
        let [x, y, z, first, second, noise, before] = load(simd, reads, densities, at);
        let distance =
            step.roughen(step.solid.distance([x, y, z], [first, second]), [first, second], noise);
        let (own, earlier) = (Lanes::splat(simd, id.into()), Lanes::load(simd, features, at));
        distance.if_at_most(step.claim(before), own, earlier).store(features, at);
        step.merged(before, distance, first).store(densities, at);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, reads: [&[f32]; 6], densities: &[f32], at: usize) -> [Lanes<S>; 7] {
    let mut read = [Lanes::load(simd, densities, at); 7];
    for (lanes, channel) in read.iter_mut().zip(reads) {
        *lanes = Lanes::load(simd, channel, at);
    }
    read
}

#[inline(always)]
pub fn displace<S: Simd>(
    simd: S,
    mover: &Mover,
    axes: [&[f32]; 3],
    push: [&[f32]; 2],
    mut moved: [&mut [f32]; 3],
) {
    for at in (0..axes[0].len()).step_by(Lanes::<S>::WIDTH) {
        let point = Lanes::load_point(simd, axes, at);
        let point = match mover {
            Mover::Warp { reach, .. } => warp(
                point,
                [Lanes::load(simd, push[0], at), Lanes::load(simd, push[1], at)],
                *reach,
            ),
            Mover::Lattice(cells) => cells.local(point),
        };
        for (lanes, channel) in point.into_iter().zip(&mut moved) {
            lanes.store(channel, at);
        }
    }
}
