//! Culling: the steps that matter in a box, which give the same bits there as all of them.

use glam::Vec3;

use super::channel::Channels;
use super::domain::Mover;
use super::solid::Distance;
use super::step::{Effect, Step};
use super::{Field, REACH};
use crate::real::Interval;
use crate::strate::Bounds;

/// The field within some box.
#[derive(Clone, Debug)]
pub(in crate::strate) struct Tape {
    /// Bounds the field there.
    pub range: Interval,
    pub(super) start: f32,
    pub(super) steps: Vec<u16>,
}

impl Tape {
    /// These steps on solid rock, with nothing yet known of the result.
    pub(super) fn of(steps: Vec<u16>) -> Self {
        Self { range: Interval::new(-REACH, REACH), start: -REACH, steps }
    }
}

impl Field {
    /// Shortens a tape for a box that lies within the tape's own.
    pub(in crate::strate) fn narrow(&self, tape: &Tape, area: Bounds) -> Tape {
        let mut narrow =
            Tape { range: Interval::exactly(tape.start), start: tape.start, steps: vec![] };
        let mut channels = Channels::new(self, area.intervals());
        for &id in &tape.steps {
            let step = &self.steps[usize::from(id)];
            if !step.influence.meets(area) {
                continue;
            }
            match self.effect(step, narrow.range, area, &mut channels) {
                Effect::Nothing => continue,
                Effect::Changes(range) => narrow.range = range,
                Effect::Replaces { start, range } => {
                    (narrow.start, narrow.range) = (start, range);
                    narrow.steps.clear();
                }
            }
            if narrow.range.low == narrow.range.high {
                narrow.start = narrow.range.low;
                narrow.steps.clear();
            } else {
                narrow.steps.push(id);
            }
        }
        narrow
    }

    #[inline(always)]
    fn effect(
        &self,
        step: &Step,
        field: Interval,
        area: Bounds,
        channels: &mut Channels<Interval>,
    ) -> Effect {
        let inputs = channels.read_all(step.inputs);
        let distance = self
            .distance_by_cell(step, area, inputs)
            .unwrap_or_else(|| step.solid.distance(channels.read_all(step.position), inputs));
        let effect = |noise| step.effect(field, step.roughen(distance, inputs, noise), inputs[0]);
        // Bounding noise costs more than all the rest, and far from a surface it cannot matter.
        if !channels.knows(step.noise) {
            match effect(Interval::new(-1.0, 1.0)) {
                Effect::Nothing => return Effect::Nothing,
                whole @ Effect::Replaces { range, .. } if range.low == range.high => return whole,
                _ => {}
            }
        }
        effect(channels.read(step.noise))
    }

    /// One interval over two cells' copies would hold everything between them.
    #[inline(always)]
    fn distance_by_cell(
        &self,
        step: &Step,
        area: Bounds,
        inputs: [Interval; 2],
    ) -> Option<Distance<Interval>> {
        let Mover::Lattice(cells) = &self.movers[usize::from(step.lattice?)] else { return None };
        let distances = cells.locals(area.intervals())?.map(|at| step.solid.distance(at, inputs));
        distances
            .reduce(|a, b| Distance { walls: a.walls.hull(b.walls), flats: a.flats.hull(b.flats) })
    }

    /// The field at a point in the tape's box.
    #[inline]
    pub(super) fn run(&self, tape: &Tape, point: Vec3) -> f32 {
        let mut density = tape.start;
        if !tape.steps.is_empty() {
            let mut channels = Channels::new(self, point.to_array());
            for &id in &tape.steps {
                let step = &self.steps[usize::from(id)];
                let (point, inputs) =
                    (channels.read_all(step.position), channels.read_all(step.inputs));
                density = step.apply(density, point, inputs, channels.read(step.noise));
            }
        }
        // Vector levels differ in which zero they choose, and this makes them all positive.
        density + 0.0
    }
}
