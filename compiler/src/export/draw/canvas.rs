//! An opaque picture, and the shapes that can be drawn on it.

use rayon::prelude::*;
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, StrokeDash,
    Transform,
};

use super::Colour;

/// Pixels from the top left corner.
pub type Point = [f32; 2];

/// How a line is drawn. Its ends and joins are round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// Its colour.
    pub colour: Colour,
    /// Its width in pixels.
    pub width: f32,
    /// The lengths of each dash and each gap.
    pub dash: Option<[f32; 2]>,
}

impl Pen {
    /// A solid line.
    pub const fn new(colour: Colour, width: f32) -> Self {
        Self { colour, width, dash: None }
    }

    /// The same line in dashes. A dash of almost no length is a dot.
    pub const fn dashed(self, dash: f32, gap: f32) -> Self {
        Self { dash: Some([dash, gap]), ..self }
    }
}

/// An opaque picture. Everything drawn on it is antialiased.
#[derive(Clone, Debug)]
pub struct Canvas(Pixmap);

fn paint(colour: Colour) -> Paint<'static> {
    let ([red, green, blue, opacity], mut paint) = (colour.bytes(), Paint::default());
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}

fn path_through<Line: AsRef<[Point]>>(lines: impl IntoIterator<Item = Line>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for line in lines {
        if let [[x, y], rest @ ..] = line.as_ref() {
            path.move_to(*x, *y);
            rest.iter().for_each(|&[x, y]| path.line_to(x, y));
        }
    }
    path.finish()
}

impl Canvas {
    /// A picture of one colour, at least one pixel wide and high.
    pub fn new(width: u32, height: u32, background: Colour) -> Self {
        Self::from_fn(width, height, |_, _| background)
    }

    /// A picture in which each pixel's colour comes from its column and row, on all threads.
    pub fn from_fn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> Colour + Sync) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut pixmap = Pixmap::new(width, height).expect("a picture's size fits in memory");
        pixmap.data_mut().par_chunks_mut(width as usize * 4).enumerate().for_each(|(y, row)| {
            for (x, bytes) in row.chunks_exact_mut(4).enumerate() {
                bytes.copy_from_slice(&pixel(x as u32, y as u32).alpha(1.0).bytes());
            }
        });
        Self(pixmap)
    }

    /// Its columns.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// Its rows.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Draws one line through the points.
    pub fn line(&mut self, points: &[Point], pen: Pen) {
        self.lines([points], pen);
    }

    /// Draws lines as one shape, so that a translucent pen does not darken where they meet.
    pub fn lines<Line: AsRef<[Point]>>(&mut self, lines: impl IntoIterator<Item = Line>, pen: Pen) {
        if let Some(path) = path_through(lines) {
            self.stroke(&path, pen);
        }
    }

    /// Fills the inside of a ring.
    pub fn polygon(&mut self, ring: &[Point], colour: Colour) {
        if let Some(path) = path_through([ring]) {
            self.fill(&path, colour);
        }
    }

    /// Fills a rectangle.
    pub fn rect(&mut self, [x, y]: Point, [width, height]: [f32; 2], colour: Colour) {
        self.polygon(&[[x, y], [x + width, y], [x + width, y + height], [x, y + height]], colour);
    }

    /// Draws a rectangle's edge.
    pub fn frame(&mut self, [x, y]: Point, [width, height]: [f32; 2], pen: Pen) {
        let (right, bottom) = (x + width, y + height);
        self.line(&[[x, y], [right, y], [right, bottom], [x, bottom], [x, y]], pen);
    }

    /// Fills a circle.
    pub fn disc(&mut self, [x, y]: Point, radius: f32, colour: Colour) {
        if let Some(path) = PathBuilder::from_circle(x, y, radius) {
            self.fill(&path, colour);
        }
    }

    /// Copies another picture, with its top left corner at that pixel.
    pub fn paste(&mut self, [x, y]: [i32; 2], picture: &Self) {
        let paint = PixmapPaint::default();
        self.0.draw_pixmap(x, y, picture.0.as_ref(), &paint, Transform::identity(), None);
    }

    pub(super) fn fill(&mut self, path: &Path, colour: Colour) {
        self.0.fill_path(path, &paint(colour), FillRule::Winding, Transform::identity(), None);
    }

    pub(super) fn stroke(&mut self, path: &Path, pen: Pen) {
        let stroke = Stroke {
            width: pen.width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            dash: pen.dash.and_then(|lengths| StrokeDash::new(lengths.to_vec(), 0.0)),
            ..Stroke::default()
        };
        self.0.stroke_path(path, &paint(pen.colour), &stroke, Transform::identity(), None);
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Vec<u8> {
        self.encode(png::DeflateCompression::Level(2), png::Filter::Adaptive)
    }

    /// A larger PNG in a part of the time, for a browser on the same machine.
    pub fn quick_png(&self) -> Vec<u8> {
        self.encode(png::DeflateCompression::FdeflateUltraFast, png::Filter::Up)
    }

    fn encode(&self, compression: png::DeflateCompression, filter: png::Filter) -> Vec<u8> {
        let (pixels, _) = self.0.data().as_chunks::<4>();
        let rgb: Vec<_> = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width(), self.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(compression);
        encoder.set_filter(filter);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(rgb.as_flattened())?;
            writer.finish()
        });
        written.expect("a canvas is a valid image, and memory takes any write");
        file
    }
}
