//! `map.png`: the map on a sheet, with its title, scale and legend.

use anyhow::Result;
use seasonc_runtime::atlas::{Atlas, Body, Grid};
use seasonc_runtime::noise::Fractal;

use super::graticule::Graticule;
use super::legend::Legend;
use super::{FAINT, INK, Layer, Map, PAPER, View};
use crate::export::draw::{Canvas, Colour, Font, Pen, Point, TextStyle};
use crate::text::{counted, grouped};

/// The pixels on the longer side of the map in `map.png`.
pub const SHEET_WIDTH: u32 = 2400;

const MARGIN: f32 = 96.0;
const HEADER: f32 = 190.0;
const NARROWEST: f32 = 1100.0;
const SMALL: TextStyle = TextStyle::new(Font::Sans, 14.0, FAINT);

/// The sheet of a body, whose map has so many pixels on its longer side.
pub fn sheet(atlas: &Atlas, pixels: u32) -> Result<Canvas> {
    let view = atlas.grid().map(|grid| (grid, View::framed(grid, pixels)));
    let map = match view {
        Some((_, view)) => Map::new(atlas, view)?.draw(Layer::USUAL),
        None => gas_giant(&atlas.plan().body, pixels / 3),
    };
    let size = [map.width() as f32, map.height() as f32];
    let inner = size[0].max(NARROWEST);
    let legend = Legend::new(atlas, inner)?;
    let (width, foot) = (inner + 2.0 * MARGIN, HEADER + size[1] + 66.0);
    let height = foot + legend.height() + 60.0;

    let mut sheet = Canvas::new(width as u32, height as u32, PAPER);
    let corner = [((width - size[0]) / 2.0).floor(), HEADER];
    sheet.paste(corner.map(|at| at as i32), &map);
    sheet.frame([22.0, 22.0], [width - 44.0, height - 44.0], Pen::new(INK, 2.0));
    sheet.frame([28.0, 28.0], [width - 56.0, height - 56.0], Pen::new(INK, 0.7));
    title(&mut sheet, atlas);
    if let Some((grid, view)) = view {
        if !grid.wraps() {
            sheet.frame(corner, size, Pen::new(INK, 1.6));
        }
        degrees(&mut sheet, corner, grid, &view);
        scale_bar(&mut sheet, [width - MARGIN, HEADER - 62.0], grid, &view);
    }
    legend.draw(&mut sheet, [MARGIN, foot]);
    Ok(sheet)
}

fn title(sheet: &mut Canvas, atlas: &Atlas) {
    let (plan, body) = (atlas.plan(), &atlas.plan().body);
    let name = body.name.to_uppercase();
    let style = TextStyle::new(Font::Serif, 58.0, INK).tracked(12.0);
    let fit = ((sheet.width() as f32 - 2.0 * MARGIN) / style.width(&name)).min(1.0);
    sheet.text(
        [MARGIN, 108.0],
        &name,
        TextStyle { size: style.size * fit, ..style.tracked(12.0 * fit) },
    );

    let kilometres = |count: u32, cell_mm: Option<u64>| {
        grouped((f64::from(count) * cell_mm.unwrap_or(0) as f64 / 1e6).round() as u64)
    };
    let size = match body.radius_m {
        Some(radius_m) => format!(
            "{} world, {} km in radius",
            body.planet_class,
            grouped((radius_m + 500) / 1000)
        ),
        None => format!(
            "{} region, {} by {} km",
            body.planet_class,
            kilometres(body.width, body.cell_width_mm),
            kilometres(body.height, body.cell_height_mm)
        ),
    };
    let people = plan.settlements.iter().fold(0_u64, |sum, one| sum.saturating_add(one.population));
    let settled = format!(
        "{} people in {}",
        grouped(people),
        counted(plan.settlements.len(), "settlement", "settlements")
    );
    let provinces = counted(plan.provinces.len(), "province", "provinces");
    let facts = [
        Some(size),
        (!plan.provinces.is_empty()).then_some(provinces),
        (people > 0).then_some(settled),
    ];
    let line = Vec::from_iter(facts.into_iter().flatten()).join("   ·   ");
    sheet.text([MARGIN + 2.0, 146.0], &line, TextStyle::new(Font::SerifItalic, 20.0, FAINT));
}

/// Numbers the lines of the graticule, in the margins.
fn degrees(sheet: &mut Canvas, [left, top]: Point, grid: &Grid, view: &View) {
    let Graticule { rows, columns } = Graticule::new(grid, view);
    for (row, name) in rows {
        let y = view.pixel([0.0, row])[1];
        let ([west, east], gap) = (view.edges(y), 10.0 + SMALL.width(&name) / 2.0);
        for x in [west - gap, east + gap] {
            sheet.text_centred([left + x, top + y], &name, SMALL);
        }
    }
    for (column, name) in columns {
        let [x, y] = view.pixel([column, grid.height() as f64]);
        sheet.text_centred([left + x, top + y + 17.0], &name, SMALL);
    }
}

/// It ends at that point, and is true along the meridians.
fn scale_bar(sheet: &mut Canvas, [right, y]: Point, grid: &Grid, view: &View) {
    let pixels_a_metre = view.cell_pixels() / grid.steps_m(0)[2];
    let lengths = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let Some(metres) = lengths.take_while(|&metres| metres as f32 * pixels_a_metre <= 340.0).last()
    else {
        return;
    };
    let length = metres as f32 * pixels_a_metre;
    for part in [0.0, 0.4, 0.8] {
        sheet.rect([right - length * (1.0 - part), y], [length / 5.0, 6.0], INK);
    }
    sheet.frame([right - length, y], [length, 6.0], Pen::new(INK, 1.0));
    let text = if metres < 1000 {
        format!("{metres} m")
    } else {
        format!("{} km", grouped(metres / 1000))
    };
    sheet.text([right - SMALL.width(&text), y - 9.0], &text, SMALL);
    sheet.text([right - length, y - 9.0], "0", SMALL);
    let note = if grid.wraps() { "along the central meridian" } else { "" };
    sheet.text([right - SMALL.width(note), y + 24.0], note, SMALL);
}

/// A body without a surface is shown as its banded disc.
fn gas_giant(body: &Body, pixels: u32) -> Canvas {
    const BANDS: [(f32, Colour); 4] = [
        (-0.5, Colour::hex(0xa9764f)),
        (-0.1, Colour::hex(0xd3ab7c)),
        (0.15, Colour::hex(0xecdcba)),
        (0.5, Colour::hex(0xb9b4a6)),
    ];
    let bands = Fractal::new(body.seed.named("bands"), [0.0, 5.0, 0.0], 4);
    let eddies = Fractal::new(body.seed.named("eddies"), [3.0, 9.0, 3.0], 4);
    let radius = pixels as f32 / 2.0;
    Canvas::from_fn(pixels, pixels, |x, y| {
        let [x, y] = [x, y].map(|at| (at as f32 + 0.5) / radius - 1.0);
        let depth = (1.0 - x * x - y * y).max(0.0).sqrt();
        let cloud =
            Colour::ramp(&BANDS, bands.at([0.3, y + 0.035 * eddies.at([x, y, depth]), 0.6]));
        let light = 0.55 + 0.5 * (0.8 * depth - 0.5 * x - 0.3 * y).clamp(0.0, 0.9);
        PAPER.mix(cloud.scaled(light), (1.0 - libm::hypotf(x, y)) * radius)
    })
}
