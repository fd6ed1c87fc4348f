//! What every picture is drawn with: a canvas, colours, pens and text.

mod canvas;
mod colour;
mod text;

pub use canvas::{Canvas, Pen, Point};
pub use colour::Colour;
pub use text::{Font, Glyph, TextStyle};
