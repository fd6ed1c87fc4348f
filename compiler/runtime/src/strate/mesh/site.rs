//! The rock as seen from one brick, which may reach into several strates.

use glam::{DVec3, Vec3};

use super::BrickId;
use crate::strate::field::{BATCH, Batch, Tape};
use crate::strate::rock::Layer;
use crate::strate::{Bounds, Class, Facing, Finish};

/// What a piece of surface is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Paint {
    pub depth: u16,
    finish: Finish,
}

impl Paint {
    pub fn material(self, normal: Vec3) -> u16 {
        self.finish.facing(Facing::of(normal)).into()
    }
}

/// Answers in metres from the brick's origin.
pub(super) struct Site<'a> {
    /// From the bottom up.
    parts: Vec<Part<'a>>,
    /// Where the caller puts the points to evaluate.
    pub axes: Box<[[f32; BATCH]; 3]>,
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

    fn load(&mut self, axes: &[[f32; BATCH]; 3], count: usize) {
        for ((own, given), shift) in
            self.batch.axes().into_iter().zip(axes).zip(self.shift.to_array())
        {
            own[..count].iter_mut().zip(given).for_each(|(own, given)| *own = given + shift);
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
        Self { parts: layers.iter().rev().map(part).collect(), axes: Box::new([[0.0; BATCH]; 3]) }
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

    #[inline]
    pub fn put(&mut self, at: usize, point: Vec3) {
        let [xs, ys, zs] = &mut *self.axes;
        [xs[at], ys[at], zs[at]] = point.to_array();
    }

    /// The field at as many of the points as there is room for.
    pub fn densities(&mut self, crop: &Crop, densities: &mut [f32]) {
        for (order, (at, tape)) in crop.0.iter().enumerate() {
            let part = &mut self.parts[*at];
            part.load(&self.axes, densities.len());
            let (floor, values) = (part.floor(), part.batch.run(tape, densities.len()));
            if order == 0 {
                densities.copy_from_slice(values);
                continue;
            }
            for ((density, value), z) in densities.iter_mut().zip(values).zip(&self.axes[2]) {
                *density = if *z >= floor { *value } else { *density };
            }
        }
    }

    /// The paint at as many of the points as there is room for.
    pub fn paints(&mut self, crop: &Crop, paints: &mut [Paint]) {
        for (order, (at, tape)) in crop.0.iter().enumerate() {
            let part = &mut self.parts[*at];
            let (Layer { field, depth, .. }, floor) = (part.layer, part.floor());
            let (depth, shared) = (depth as u16, field.only_finish(tape));
            let mut features = Vec::new();
            if shared.is_none() {
                part.load(&self.axes, paints.len());
                features = part.batch.features(tape, paints.len());
            }
            for (at, paint) in paints.iter_mut().enumerate() {
                let point = Vec3::from(self.axes.each_ref().map(|axis| axis[at]));
                if order == 0 || point.z >= floor {
                    let own = || field.finish(features[at], point + part.shift);
                    *paint = Paint { depth, finish: shared.unwrap_or_else(own) };
                }
            }
        }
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
