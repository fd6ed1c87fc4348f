//! The rock as seen from one brick, which may reach into several strates.

use glam::{DVec3, Vec3};

use super::BrickId;
use crate::strate::field::{BATCH, Batch, NUDGED, Tape};
use crate::strate::rock::Layer;
use crate::strate::{Bounds, Class, Facing, Finish};

/// What a piece of surface is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Paint {
    pub depth: u16,
    finish: Finish,
}

impl Paint {
    #[inline]
    pub fn material(self, normal: Vec3) -> u16 {
        self.finish.facing(Facing::of(normal)).into()
    }
}

/// Answers in metres from the brick's origin.
pub(super) struct Site<'a> {
    /// From the bottom up.
    parts: Vec<Part<'a>>,
}

/// Points near the surface, and what [`Site::probe`] has found at each.
#[derive(Clone)]
pub(super) struct Probes {
    points: [[f32; NUDGED]; 3],
    /// The density, the unit normal's three parts, the field's steepness, and the feature or −1.
    found: [[f32; NUDGED]; 6],
}

impl Probes {
    pub const BLANK: Self = Self { points: [[0.0; _]; _], found: [[0.0; _]; _] };

    #[inline]
    pub fn put(&mut self, at: usize, point: Vec3) {
        let [xs, ys, zs] = &mut self.points;
        [xs[at], ys[at], zs[at]] = point.to_array();
    }

    #[inline]
    pub fn density(&self, at: usize) -> f32 {
        self.found[0][at]
    }

    #[inline]
    pub fn normal(&self, at: usize) -> Vec3 {
        Vec3::new(self.found[1][at], self.found[2][at], self.found[3][at])
    }

    /// How much the field grows in a metre along its normal.
    #[inline]
    pub fn steepness(&self, at: usize) -> f32 {
        self.found[4][at]
    }

    /// The same along an axis.
    #[inline]
    pub fn slope(&self, at: usize, axis: u8) -> f32 {
        self.found[1 + usize::from(axis)][at] * self.steepness(at)
    }
}

struct Part<'a> {
    layer: Layer<'a>,
    /// From the site's frame to the layer's.
    shift: Vec3,
    batch: Batch<'a>,
}

/// The tapes of a box, each with the position of its part. They are exact only at the surface.
pub(super) struct Crop(Vec<(usize, Tape)>);

impl Crop {
    /// Whether the box is proved to hold no surface.
    pub fn is_uniform(&self) -> bool {
        let all = |class| self.0.iter().all(|(_, tape)| Class::of(tape.range) == class);
        all(Class::Air) || all(Class::Rock)
    }
}

impl<'a> Part<'a> {
    fn place(&self, area: Bounds) -> Option<Bounds> {
        let area = Bounds { min: area.min + self.shift, max: area.max + self.shift };
        self.layer.meets(area).then_some(area)
    }

    fn probe(&mut self, tape: &Tape, probes: &mut Probes, count: usize, nudge: f32) {
        for (axis, (own, given)) in self.batch.axes().into_iter().zip(&probes.points).enumerate() {
            let shift = self.shift[axis];
            own[..count].iter_mut().zip(given).for_each(|(own, given)| *own = given + shift);
        }
        let [densities, xs, ys, zs, steepnesses, features] = &mut probes.found;
        let typical = self.layer.field.typical_feature(tape);
        features[..count].fill(typical.map_or(-1.0, f32::from));
        let [here, east, north, up] =
            self.batch.run_nudged(tape, count, nudge, typical.is_none().then_some(features));
        let ([here, east, north, up], count) =
            ([&here[..count], &east[..count], &north[..count], &up[..count]], count.min(NUDGED));
        for at in 0..count {
            // Vector levels differ in which zero they choose, and the sum makes them all positive.
            let rise = Vec3::new(east[at], north[at], up[at]) - here[at] + 0.0;
            let length = rise.length();
            [xs[at], ys[at], zs[at]] = (rise * (1.0 / length)).to_array();
            (densities[at], steepnesses[at]) = (here[at], length * (1.0 / nudge));
        }
    }

    /// It answers from this height up, unless a later part does.
    fn floor(&self) -> f32 {
        self.layer.owned[0] - self.shift.z
    }
}

impl<'a> Site<'a> {
    pub fn new(layers: &[Layer<'a>], id: BrickId) -> Self {
        let part = |layer: &Layer<'a>| Part {
            layer: *layer,
            shift: layer.local(DVec3::from(id.origin())),
            batch: Batch::new(layer.field),
        };
        Self { parts: layers.iter().rev().map(part).collect() }
    }

    pub fn crop(&self, area: Bounds) -> Crop {
        let tape = |(at, part): (usize, &Part)| {
            let (field, area) = (part.layer.field, part.place(area)?);
            Some((at, field.narrow_to_sign(field.tape_round(area), area)))
        };
        Crop(self.parts.iter().enumerate().filter_map(tape).collect())
    }

    pub fn narrow(&self, crop: &Crop, area: Bounds) -> Crop {
        let tape = |(at, tape): &(usize, Tape)| {
            let part = &self.parts[*at];
            Some((*at, part.layer.field.narrow_to_sign(tape, part.place(area)?)))
        };
        Crop(crop.0.iter().filter_map(tape).collect())
    }

    /// Whether a feature with sharp edges may show in the box.
    pub fn is_sharp(&self, crop: &Crop) -> bool {
        crop.0.iter().any(|(at, tape)| self.parts[*at].layer.field.has_sharp(tape))
    }

    /// The field where these coordinates along x, y and z cross. x runs fastest.
    pub fn sample<const N: usize>(
        &mut self,
        crop: &Crop,
        steps: [[f32; N]; 3],
        densities: &mut [f32; BATCH],
    ) {
        for (order, (at, tape)) in crop.0.iter().enumerate() {
            let part = &mut self.parts[*at];
            let below = steps[2].iter().take_while(|z| order > 0 && **z < part.floor()).count();
            let steps = [0, 1, 2].map(|axis| steps[axis].map(|at| at + part.shift[axis]));
            let own = below * N * N..N * N * N;
            densities[own.clone()].copy_from_slice(&part.batch.run_grid(tape, steps)[own]);
        }
    }

    /// Evaluates the first `count` points, with finite differences over `nudge`.
    pub fn probe(&mut self, crop: &Crop, probes: &mut Probes, count: usize, nudge: f32) {
        let Some(((lowest, tape), others)) = crop.0.split_first() else { return };
        self.parts[*lowest].probe(tape, probes, count, nudge);
        for (at, tape) in others {
            let (part, mut own) = (&mut self.parts[*at], probes.clone());
            part.probe(tape, &mut own, count, nudge);
            for at in (0..count).filter(|at| own.points[2][*at] >= part.floor()) {
                probes.found.iter_mut().zip(&own.found).for_each(|(row, own)| row[at] = own[at]);
            }
        }
    }

    /// The paint at a point that was probed.
    #[inline]
    pub fn paint(&self, crop: &Crop, probes: &Probes, at: usize) -> Paint {
        let ([xs, ys, zs], feature) = (&probes.points, probes.found[5][at]);
        let parts = &crop.0[1..];
        let owner = parts.iter().rfind(|(part, _)| zs[at] >= self.parts[*part].floor());
        let Part { layer, shift, .. } = &self.parts[owner.unwrap_or(&crop.0[0]).0];
        let point = Vec3::new(xs[at], ys[at], zs[at]) + shift;
        let finish = layer.field.finish((feature >= 0.0).then_some(feature as u16), point);
        Paint { depth: layer.depth as u16, finish }
    }

    /// The field at one point, which need not lie in any crop.
    pub fn density(&self, point: Vec3) -> f32 {
        let owner = self.parts.iter().rposition(|part| point.z >= part.floor());
        let part = &self.parts[owner.unwrap_or(0)];
        part.layer.field.density(point + part.shift)
    }

    /// The step of finite differences. A longer one is less noisy, but blurs a sharp edge.
    pub fn nudge(&self, cell: f32, is_sharp: bool) -> f32 {
        let farthest = self.parts.iter().map(|part| part.shift.truncate().abs().max_element());
        // Sixteen times what coordinates this far out are rounded to.
        let least =
            (farthest.fold(0.0, f32::max) as u32 / 256 + 1).next_power_of_two() as f32 / 4096.0;
        (cell / if is_sharp { 1024.0 } else { 128.0 }).max(least)
    }
}
