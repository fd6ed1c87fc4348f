//! Text, in the DejaVu faces.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId, OutlineCurve};
use tiny_skia::{Path, PathBuilder, Transform};

use super::{Canvas, Colour, Pen, Point};

/// A typeface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Font {
    /// For labels and legends.
    Sans,
    /// For what matters most among them.
    SansBold,
    /// For titles.
    Serif,
    /// For water and landforms.
    SerifItalic,
}

impl Font {
    fn face(self) -> &'static FontRef<'static> {
        static FACES: LazyLock<[FontRef<'static>; 4]> = LazyLock::new(|| {
            use dejavu::{sans_condensed as sans, serif_condensed as serif};
            [sans::regular(), sans::bold(), serif::regular(), serif::italic()]
                .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded fonts are valid"))
        });
        &FACES[self as usize]
    }
}

/// How text is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// Its typeface.
    pub font: Font,
    /// The height of an em, in pixels.
    pub size: f32,
    /// Its colour.
    pub colour: Colour,
    /// Pixels added between letters.
    pub tracking: f32,
    /// A margin round each letter, which lifts it off a busy picture.
    pub halo: Option<Colour>,
}

/// A letter and its place in a line of text.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    id: GlyphId,
    /// Pixels from the start of the line to its left edge.
    pub offset: f32,
    /// Its width in pixels.
    pub advance: f32,
}

impl TextStyle {
    /// Plain text.
    pub const fn new(font: Font, size: f32, colour: Colour) -> Self {
        Self { font, size, colour, tracking: 0.0, halo: None }
    }

    /// With so many pixels added between letters.
    pub const fn tracked(self, tracking: f32) -> Self {
        Self { tracking, ..self }
    }

    /// With a halo.
    pub const fn haloed(self, halo: Colour) -> Self {
        Self { halo: Some(halo), ..self }
    }

    /// The height of a capital letter, in pixels.
    pub fn cap_height(&self) -> f32 {
        0.73 * self.size
    }

    /// The width of a line of text, in pixels.
    pub fn width(&self, text: &str) -> f32 {
        self.glyphs(text).last().map_or(0.0, |glyph| glyph.offset + glyph.advance)
    }

    /// The letters of a line of text.
    pub fn glyphs(&self, text: &str) -> Vec<Glyph> {
        let (face, scale) = (self.font.face(), self.scale());
        let mut glyphs: Vec<Glyph> = Vec::new();
        for id in text.chars().map(|letter| face.glyph_id(letter)) {
            let offset = glyphs.last().map_or(0.0, |last| {
                last.offset + last.advance + face.kern_unscaled(last.id, id) * scale + self.tracking
            });
            glyphs.push(Glyph { id, offset, advance: face.h_advance_unscaled(id) * scale });
        }
        glyphs
    }

    fn scale(&self) -> f32 {
        self.size / self.font.face().units_per_em().unwrap_or(2048.0)
    }

    /// A letter's outline, with its baseline starting at a point and running along a unit vector.
    fn outline(&self, glyph: Glyph, [x, y]: Point, along: [f32; 2]) -> Option<Path> {
        let (mut path, mut pen) = (PathBuilder::new(), None);
        for curve in self.font.face().outline(glyph.id)?.curves {
            let (OutlineCurve::Line(from, to)
            | OutlineCurve::Quad(from, _, to)
            | OutlineCurve::Cubic(from, _, _, to)) = curve;
            if pen.replace(to) != Some(from) {
                path.move_to(from.x, from.y);
            }
            match curve {
                OutlineCurve::Line(..) => path.line_to(to.x, to.y),
                OutlineCurve::Quad(_, a, _) => path.quad_to(a.x, a.y, to.x, to.y),
                OutlineCurve::Cubic(_, a, b, _) => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            }
        }
        let [cos, sin] = along.map(|part| part * self.scale());
        path.finish()?.transform(Transform::from_row(cos, sin, sin, -cos, x, y))
    }
}

impl Canvas {
    /// Draws a line of text whose baseline starts at a point.
    pub fn text(&mut self, [x, y]: Point, text: &str, style: TextStyle) {
        let level = |glyph: Glyph| (glyph, [x + glyph.offset, y], [1.0, 0.0]);
        self.glyphs(style.glyphs(text).into_iter().map(level), style);
    }

    /// Draws a line of text with its middle at a point.
    pub fn text_centred(&mut self, [x, y]: Point, text: &str, style: TextStyle) {
        self.text([x - style.width(text) / 2.0, y + style.cap_height() / 2.0], text, style);
    }

    /// Draws letters, each with the start of its baseline and the unit vector along it.
    pub fn glyphs(
        &mut self,
        glyphs: impl IntoIterator<Item = (Glyph, Point, [f32; 2])>,
        style: TextStyle,
    ) {
        let mut path = PathBuilder::new();
        for (glyph, at, along) in glyphs {
            style.outline(glyph, at, along).iter().for_each(|outline| path.push_path(outline));
        }
        let Some(path) = path.finish() else { return };
        if let Some(halo) = style.halo {
            self.stroke(&path, Pen::new(halo, 1.6 + 0.12 * style.size));
        }
        self.fill(&path, style.colour);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_inks_the_box_that_it_measures() {
        let style = TextStyle::new(Font::Sans, 40.0, Colour::BLACK);
        let mut canvas = Canvas::new(200, 60, Colour::WHITE);
        canvas.text([10.0, 50.0], "HÈЖH", style);

        let file = std::io::Cursor::new(canvas.png());
        let mut rgb = vec![0; 200 * 60 * 3];
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut rgb).unwrap();
        let inked = || (0..200 * 60).filter(|pixel| rgb[pixel * 3] < 128);
        let right = inked().map(|pixel| pixel % 200).max().unwrap() as f32;
        assert!((5.0..10.0).contains(&(right - style.width("HÈЖH"))), "{right}");
        assert_eq!(inked().map(|pixel| pixel / 200).max(), Some(49));
    }
}
