//! `city.png`: the whole city, a corner of it cut open, and its facts.

use std::collections::{BTreeMap, BTreeSet};

use seasonc_runtime::city::{Bounds, City, DISTRICT_TILES, Fortunes, Ground, TILE_MM, Zoning};

use super::palette;
use super::scene::{View, draw};
use super::site::Site;
use crate::export::draw::{Canvas, Colour, FAINT, Font, INK, PAPER, Pen, Point, TextStyle};

const BODY: TextStyle = TextStyle::new(Font::Sans, 17.0, INK);

const GAP: f32 = 32.0;
const HEADER: f32 = 112.0;
const WIDEST_MAP: usize = 2400;
const CLOSE_UP_TILES: i32 = 104;
const LEGEND_HEIGHT: u32 = 340;

pub fn sheet(city: &City, fortunes: &Fortunes) -> Canvas {
    let bounds = city.bounds();
    let tiles_a_pixel = bounds.columns.len().max(bounds.rows.len()).div_ceil(WIDEST_MAP) as u32;
    let mut map = draw(city, fortunes, bounds, View::Roofs { tiles_a_pixel });
    let corner = liveliest_corner(city);
    let zoom = (map.height().saturating_sub(LEGEND_HEIGHT) / CLOSE_UP_TILES as u32).clamp(6, 11);
    let close_up = draw(city, fortunes, &corner, View::Floors { pixels_a_tile: zoom });
    let pixels = |tiles: i32| tiles as f32 / tiles_a_pixel as f32;
    let at = [
        pixels(corner.columns.start - bounds.columns.start),
        pixels(corner.rows.start - bounds.rows.start),
    ];
    map.frame(at, [pixels(CLOSE_UP_TILES); 2], Pen::new(Colour::WHITE, 2.0));

    let (map_width, side) = (map.width() as f32, close_up.width() as f32);
    let height = HEADER + (map.height() as f32).max(side + LEGEND_HEIGHT as f32) + 2.0 * GAP;
    let mut sheet = Canvas::new((map_width + side + 3.0 * GAP) as u32, height as u32, PAPER);
    title(&mut sheet, city, fortunes);
    for (left, picture, pixels_a_tile) in
        [(GAP, &map, pixels(1)), (map_width + 2.0 * GAP, &close_up, zoom as f32)]
    {
        sheet.paste([left as i32, HEADER as i32], picture);
        sheet.frame(
            [left, HEADER],
            [picture.width() as f32, picture.height() as f32],
            Pen::new(INK, 1.5),
        );
        scale_bar(&mut sheet, [left, HEADER + picture.height() as f32 + 26.0], pixels_a_tile);
    }
    legend(&mut sheet, [map_width + 2.0 * GAP, HEADER + side + 76.0], city, fortunes);
    if city.settlement().degrees().is_some() {
        north_arrow(&mut sheet, [GAP + map_width - 30.0, 58.0], city.settlement().bearing_deg);
    }
    sheet
}

/// Of some squares in the first districts, the one with the most buildings and kinds of ground.
fn liveliest_corner(city: &City) -> Bounds {
    let squares = city.districts().iter().take(4).flat_map(|district| {
        let offsets = || (0..DISTRICT_TILES - CLOSE_UP_TILES).step_by(CLOSE_UP_TILES as usize);
        let first = district.first_tile;
        offsets().flat_map(move |y| offsets().map(move |x| (first.x + x, first.y + y)))
    });
    let squares = squares
        .map(|(x, y)| Bounds { columns: x..x + CLOSE_UP_TILES, rows: y..y + CLOSE_UP_TILES });
    let variety = |square: &Bounds| {
        let (site, mut lots, mut kinds) =
            (Site::new(city, square.clone()), BTreeSet::new(), BTreeSet::new());
        for spot in site.sampled(3, |spot| spot) {
            lots.extend((spot.ground == Ground::Floor).then_some(spot.plot.variant));
            kinds.insert((spot.ground, spot.plot.zoning));
        }
        lots.len() * kinds.len()
    };
    squares.max_by_key(variety).expect("a city has a district")
}

fn title(sheet: &mut Canvas, city: &City, fortunes: &Fortunes) {
    let row = city.settlement();
    sheet.text([GAP, 60.0], &row.name, TextStyle::new(Font::Serif, 42.0, INK));
    let facts = [
        row.archetype.replace('_', " "),
        row.economic_role.replace('_', " "),
        format!("{} people", crate::text::grouped(row.population)),
        format!("founded {} years ago", row.founding_age_years),
        format!("faces the {}", row.facing),
    ];
    let ghost = (!fortunes.is_alive).then(|| "abandoned".to_owned());
    let line = facts.into_iter().chain(ghost).collect::<Vec<_>>().join("  ·  ");
    sheet.text([GAP, 92.0], &line, TextStyle { colour: FAINT, size: 19.0, ..BODY });
}

fn scale_bar(sheet: &mut Canvas, [x, y]: Point, pixels_a_tile: f32) {
    let length = |metres: u16| f32::from(metres) * 1000.0 / TILE_MM as f32 * pixels_a_tile;
    let metres =
        [10, 100, 200, 500].into_iter().find(|&metres| length(metres) >= 110.0).unwrap_or(1000);
    let right = x + length(metres);
    sheet.line(&[[x, y - 8.0], [x, y], [right, y], [right, y - 8.0]], Pen::new(INK, 1.5));
    sheet.text([right + 10.0, y + 1.0], &format!("{metres} m"), BODY);
}

/// The top of the picture is the city's bearing, so north is turned the other way.
fn north_arrow(sheet: &mut Canvas, [x, y]: Point, bearing_deg: u16) {
    let (sin, cos) = libm::sincosf(f32::from(bearing_deg).to_radians());
    let point =
        |ahead: f32, aside: f32| [x - ahead * sin + aside * cos, y - ahead * cos - aside * sin];
    sheet.polygon(
        &[point(22.0, 0.0), point(-18.0, 9.0), point(-10.0, 0.0), point(-18.0, -9.0)],
        INK,
    );
    sheet.text_centred(point(34.0, 0.0), "N", BODY);
}

fn legend(sheet: &mut Canvas, [x, y]: Point, city: &City, fortunes: &Fortunes) {
    const LINE: f32 = 28.0;
    let heading = TextStyle::new(Font::SansBold, 14.0, FAINT).tracked(1.5);
    sheet.text([x, y], "FLOORS", heading);
    for (line, &zoning) in (1_u8..).zip(Zoning::ALL) {
        let baseline = y + f32::from(line) * LINE;
        let plot = seasonc_runtime::city::Plot { zoning: Some(zoning), ..Default::default() };
        sheet.rect([x, baseline - 15.0], [26.0, 18.0], palette::ground(Ground::Floor, plot, ""));
        sheet.frame([x, baseline - 15.0], [26.0, 18.0], Pen::new(FAINT, 1.0));
        sheet.text([x + 38.0, baseline], zoning.as_str(), BODY);
    }

    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for (index, district) in (0..).zip(city.districts()) {
        let plot = seasonc_runtime::city::Plot { district: Some(index), ..Default::default() };
        kinds.entry(district.kind).or_default().push(fortunes.condition(plot));
    }
    let x = x + 230.0;
    sheet.text([x, y], "DISTRICTS", heading);
    for (line, (kind, conditions)) in (1_u8..).zip(kinds) {
        let baseline = y + f32::from(line) * LINE;
        let range = BTreeSet::from_iter(conditions.iter().copied());
        let ends: BTreeSet<_> = range.first().into_iter().chain(range.last()).collect();
        let state =
            ends.iter().map(|condition| condition.as_str()).collect::<Vec<_>>().join(" to ");
        sheet.text([x, baseline], &format!("{} {kind}", conditions.len()), BODY);
        sheet.text([x + 190.0, baseline], &state, TextStyle { colour: FAINT, ..BODY });
    }
}
