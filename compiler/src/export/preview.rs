//! Pictures of plans that have not been published: one card, or a contact sheet of them.

use anyhow::Result;
use seasonc_runtime::atlas::{Atlas, Priority, Request, Satisfaction};
use seasonc_runtime::strate::Strate;

use super::body::map::{Layer, Map, View};
use super::draw::{Canvas, Colour, Font, INK, PAPER, Pen, TextStyle};

const MARGIN: u32 = 20;
const LINE: f32 = 21.0;

/// A picture with a title and some lines under it.
pub struct Card {
    pub title: String,
    picture: Canvas,
    lines: Vec<(Colour, String)>,
}

fn colour(request: &Request) -> Colour {
    Colour::hex(match (request.state, request.priority) {
        (Satisfaction::Satisfied, _) => 0x2c6e49,
        (_, Priority::Hard) => 0xb3261e,
        (_, Priority::Soft) => 0xa8660b,
        (_, Priority::Suggest) => 0x7a7166,
    })
}

impl Card {
    /// A map with its intents marked. A small one has no names, and lists only what was not met.
    pub fn of_body(title: String, atlas: &Atlas, width: u32) -> Result<Self> {
        let (requests, is_small) = (&atlas.plan().requests, width < 1000);
        let Some(grid) = atlas.grid() else {
            return Ok(Self::of_failure(title, "It has no surface", width));
        };
        let view = View::framed(grid, width);
        let layers = if is_small {
            &[Layer::Biomes, Layer::Rivers, Layer::Settlements]
        } else {
            Layer::USUAL
        };
        let mut picture = Canvas::new(view.size[0], view.size[1], PAPER);
        picture.paste([0, 0], &Map::new(atlas, view)?.draw(layers));
        for request in requests {
            let Some((lat, lon)) = request.lat_udeg.zip(request.lon_udeg) else { continue };
            let [x, y] = view.pixel_at(grid, f64::from(lat) / 1e6, f64::from(lon) / 1e6);
            let size = if is_small { 11.0 } else { 17.0 };
            picture.frame(
                [x - size / 3.0, y - size / 3.0],
                [size / 1.5; 2],
                Pen::new(Colour::WHITE, size / 3.5),
            );
            picture.frame(
                [x - size / 3.0, y - size / 3.0],
                [size / 1.5; 2],
                Pen::new(colour(request), size / 7.0),
            );
            if is_small && request.state == Satisfaction::Satisfied {
                continue;
            }
            picture.text_centred(
                [x, y + 1.1 * size],
                &request.request_id,
                TextStyle::new(Font::SansBold, size, colour(request)).haloed(Colour::WHITE),
            );
        }

        let is_met = |request: &&Request| request.state == Satisfaction::Satisfied;
        let line = |request: &Request| {
            (
                colour(request),
                format!("{} — {}", request.request_id, request.reasons.replace('\n', "; ")),
            )
        };
        let mut lines: Vec<_> =
            requests.iter().filter(|request| !is_met(request)).map(line).collect();
        lines.extend(requests.iter().filter(|request| is_met(request) && !is_small).map(line));
        lines.truncate(if is_small { 2 } else { 40 });
        let met = format!(
            "  ·  {} of {} requests met",
            requests.iter().filter(is_met).count(),
            requests.len()
        );
        Ok(Self { title: title + if requests.is_empty() { "" } else { &met }, picture, lines })
    }

    /// A strate's lit view beside its plan.
    pub fn of_strate(title: String, strate: &Strate, width: u32) -> Self {
        let side = width * 2 / 5;
        let mut picture = Canvas::new(width, side, PAPER);
        picture.paste([0, 0], &super::strate::view(strate, width - side - 4, side));
        picture.paste([(width - side) as i32, 0], &super::strate::plan(strate, side));
        Self { title, picture, lines: Vec::new() }
    }

    /// In place of what could not be planned.
    pub fn of_failure(title: String, why: &str, width: u32) -> Self {
        Self {
            title,
            picture: Canvas::new(width, width * 2 / 5, PAPER.scaled(0.92)),
            lines: vec![(Colour::hex(0xb3261e), why.to_owned())],
        }
    }
}

/// The columns of a contact sheet of so many cards, and the width of each.
pub fn layout(count: usize) -> (usize, u32) {
    let columns = (1..).find(|columns| columns * columns >= count).unwrap_or(1).min(5);
    (columns, (2000 / columns as u32).min(if count == 1 { 2000 } else { 800 }))
}

/// Lays cards out in rows.
pub fn sheet(cards: &[Card]) -> Canvas {
    let columns = layout(cards.len()).0;
    let most = |measure: fn(&Card) -> u32| cards.iter().map(measure).max().unwrap_or(0);
    let (width, pictured) = (most(|card| card.picture.width()), most(|card| card.picture.height()));
    let step = [
        width + MARGIN,
        pictured + ((1.4 + most(|card| card.lines.len() as u32) as f32) * LINE) as u32 + MARGIN / 2,
    ];
    let mut sheet = Canvas::new(
        MARGIN + step[0] * columns as u32,
        MARGIN + step[1] * cards.len().div_ceil(columns) as u32,
        PAPER,
    );
    for (at, card) in cards.iter().enumerate() {
        let [x, y] =
            [MARGIN + step[0] * (at % columns) as u32, MARGIN + step[1] * (at / columns) as u32];
        sheet.paste([x as i32, y as i32], &card.picture);
        let title = (TextStyle::new(Font::Serif, 17.0, INK), &card.title);
        let lines = card
            .lines
            .iter()
            .map(|(colour, text)| (TextStyle::new(Font::Sans, 14.0, *colour), text));
        for (row, (style, text)) in std::iter::once(title).chain(lines).enumerate() {
            sheet.text(
                [x as f32, (y + pictured) as f32 + LINE * (row + 1) as f32],
                &clipped(text, style, width as f32),
                style,
            );
        }
    }
    sheet
}

fn clipped(text: &str, style: TextStyle, width: f32) -> String {
    let fitting = style
        .glyphs(text)
        .iter()
        .take_while(|glyph| glyph.offset + glyph.advance < width - style.size)
        .count();
    if style.width(text) <= width {
        text.to_owned()
    } else {
        text.chars().take(fitting).chain(['…']).collect()
    }
}
