//! What every picture is drawn with: a canvas, colours, pens and text.

mod canvas;
mod colour;
mod distance;
mod text;

pub use canvas::{Canvas, Pen, Point};
pub use colour::{Colour, FAINT, INK, PAPER};
pub use distance::spread;
pub use text::{Font, Glyph, TextStyle};
