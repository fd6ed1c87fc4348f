//! Culling: the steps that matter in a box, which give the same bits there as all of them.

use glam::Vec3;

use super::channel::{Channel, Channels};
use super::domain::Mover;
use super::solid::Distance;
use super::step::{Effect, Step};
use super::{Class, Field, REACH, in_range};
use crate::real::Interval;
use crate::strate::{Bounds, Side};

/// The field within some box.
#[derive(Clone, Debug)]
pub(in crate::strate) struct Tape {
    /// Bounds the field there.
    pub range: Interval,
    pub(super) start: f32,
    pub(super) steps: Vec<u16>,
    /// For each [`Side`], the tape of the neighbour that a seam fades into.
    pub(super) beyond: [Option<Box<Tape>>; 2],
}

/// What a step does in a box.
struct Note {
    least_distance: f32,
    /// Bounds the field after it.
    field: Interval,
}

impl Tape {
    /// These steps on solid rock, with nothing yet known of the result.
    pub(super) fn of(steps: Vec<u16>) -> Self {
        Self { range: Interval::new(-REACH, REACH), start: -REACH, steps, beyond: [None, None] }
    }
}

impl Field {
    /// Shortens a tape for a box that lies within the tape's own.
    pub(in crate::strate) fn narrow(&self, tape: &Tape, area: Bounds) -> Tape {
        self.narrow_noting(tape, area, |_, _| {})
    }

    /// Shortens it further, to a tape that has only the field's sign right.
    pub(in crate::strate) fn narrow_to_sign(&self, tape: &Tape, area: Bounds) -> Tape {
        let mut notes = Vec::with_capacity(tape.steps.len().min(32));
        let mut tape = self.narrow_noting(tape, area, |at, note| {
            notes.truncate(at);
            notes.push(note);
        });
        if Class::of(tape.range) != Class::Unknown {
            return tape;
        }
        notes.truncate(tape.steps.len());
        let (mut wanted, mut first) = (Interval::exactly(0.0), tape.steps.len());
        for (at, Note { least_distance, field }) in notes.into_iter().enumerate().rev() {
            if field.low > wanted.high || field.high < wanted.low {
                tape.start = REACH.copysign(field.low);
                break;
            }
            let id = tape.steps[at];
            if let Some(wider) = self.steps[usize::from(id)].wanted_before(wanted, least_distance) {
                first -= 1;
                (tape.steps[first], wanted) = (id, wider);
            }
        }
        tape.steps.drain(..first);
        tape
    }

    /// `note` is told of each step that is kept, with its place.
    #[inline(always)]
    fn narrow_noting(&self, tape: &Tape, area: Bounds, mut note: impl FnMut(usize, Note)) -> Tape {
        let (range, start) = (Interval::exactly(tape.start), tape.start);
        let mut narrow = Tape { range, start, ..Tape::of(Vec::new()) };
        let mut channels = Channels::new(self, area.intervals());
        for &id in &tape.steps {
            let step = &self.steps[usize::from(id)];
            if !step.influence.meets(area) {
                continue;
            }
            if let Some(side) = step.inputs[0].side()
                && let Some(beyond) = self.narrow_beyond(tape, side, area)
            {
                channels.write(Channel::Beyond(side), &[beyond.range]);
                narrow.beyond[side as usize] = Some(beyond);
            }
            let (effect, distance) = self.effect(step, narrow.range, area, &mut channels);
            match effect {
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
                note(
                    narrow.steps.len(),
                    Note { least_distance: distance.low, field: narrow.range },
                );
                narrow.steps.push(id);
            }
        }
        narrow
    }

    fn narrow_beyond(&self, tape: &Tape, side: Side, area: Bounds) -> Option<Box<Tape>> {
        let other = self.neighbours[side as usize].as_ref()?;
        let [min, max] = [area.min, area.max].map(|corner| in_range(corner + other.shift));
        let (area, wider) = (Bounds { min, max }, tape.beyond[side as usize].as_deref());
        Some(other.field.narrow(wider.unwrap_or_else(|| other.field.tape_round(area)), area).into())
    }

    /// With the step's rough distance.
    #[inline(always)]
    fn effect(
        &self,
        step: &Step,
        field: Interval,
        area: Bounds,
        channels: &mut Channels<Interval>,
    ) -> (Effect, Interval) {
        let inputs = channels.read_all(step.inputs);
        let distance = match self.distance_by_cell(step, area, inputs) {
            Some(distance) => distance,
            None => step.solid.distance(channels.read_all(step.position), inputs),
        };
        // Bounding noise costs more than all the rest, and far from a surface it cannot matter.
        if !channels.knows(step.noise) {
            let rough = step.roughen(distance, inputs, Interval::new(-1.0, 1.0));
            match step.effect(field, rough, inputs[0]) {
                Effect::Nothing => return (Effect::Nothing, rough),
                whole @ Effect::Replaces { range, .. } if range.low == range.high => {
                    return (whole, rough);
                }
                _ => {}
            }
        }
        let rough = step.roughen(distance, inputs, channels.read(step.noise));
        (step.effect(field, rough, inputs[0]), rough)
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
                let (point, inputs, noise) = channels.read_for(step);
                density = step.apply(density, point, inputs, noise);
            }
        }
        // Vector levels differ in which zero they choose, and this makes them all positive.
        density + 0.0
    }
}
