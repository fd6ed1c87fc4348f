//! Features that are laid over a field after it is made.

use super::Field;
use super::step::Step;
use crate::strate::{Blocks, Feature, Finish};

/// A feature that was lifted off a field.
pub(in crate::strate) struct Lifted(Step, Finish);

impl Field {
    /// Adds a feature that reads no channel, unless the field is full.
    pub(in crate::strate) fn push(&mut self, feature: &Feature) -> bool {
        let has_room = self.steps.len() < usize::from(u16::MAX);
        if has_room {
            self.restore(Some(Lifted(Step::new(feature, &Blocks::default()), feature.finish)));
        }
        has_room
    }

    /// Lifts the last feature.
    pub(in crate::strate) fn pop(&mut self) -> Option<Lifted> {
        let lifted = Lifted(self.steps.pop()?, self.finishes.pop()?);
        self.index.remove(self.steps.len() as u16, lifted.0.influence);
        Some(lifted)
    }

    /// Undoes [`Field::pop`].
    pub(in crate::strate) fn restore(&mut self, lifted: Option<Lifted>) {
        let Some(Lifted(step, finish)) = lifted else { return };
        self.index.add(self.steps.len() as u16, step.influence);
        self.steps.push(step);
        self.finishes.push(finish);
    }
}
