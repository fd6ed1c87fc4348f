//! The strates of a season's descent.

mod descent;

pub use descent::{Descent, Fixed, Player, PlayerMeasures, Preset, Setting};
