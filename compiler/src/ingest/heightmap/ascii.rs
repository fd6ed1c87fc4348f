//! Esri ASCII grids: `key value` pairs, then numbers. Line breaks mean nothing.

use std::collections::BTreeMap;
use std::io::Read;
use std::iter::Peekable;
use std::str::SplitAsciiWhitespace;

use super::placement::{Georeference, Unit};
use super::samples::{FOOT_M, Linear};
use super::{HeightmapError, Result, Samples};

/// No survey in metres has cells this fine.
const DEGREES_BELOW: f64 = 0.05;

pub fn size(file: impl Read) -> Option<(u64, u64)> {
    const LONGEST_HEADER: u64 = 4096;
    let mut start = Vec::new();
    file.take(LONGEST_HEADER).read_to_end(&mut start).ok()?;
    let (text, ..) = encoding_rs::UTF_8.decode(&start);
    let header = header(&mut text.split_ascii_whitespace().peekable()).ok()?;
    Some((*header.get("ncols")? as u64, *header.get("nrows")? as u64))
}

fn header(words: &mut Peekable<SplitAsciiWhitespace>) -> Result<BTreeMap<String, f64>> {
    let mut header = BTreeMap::new();
    while let Some(key) = words.next_if(|word| number(word).is_err()) {
        header.insert(key.to_lowercase(), number(words.next().unwrap_or_default())?);
    }
    Ok(header)
}

pub fn read(bytes: &[u8], projection: Option<&str>) -> Result<Samples> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut words = text.split_ascii_whitespace().peekable();
    let header = header(&mut words)?;
    let key = |name: &str| {
        let missing = || HeightmapError::damaged(format_args!("its header has no `{name}`"));
        header.get(name).copied().ok_or_else(missing)
    };

    let mut samples = Samples::sized(key("ncols")? as u64, key("nrows")? as u64)?;
    let no_data = key("nodata_value").or(key("nodata")).map_or(f32::NAN, |value| value as f32);
    let cells = samples.width * samples.height;
    for word in words.by_ref().take(cells) {
        let value = number(word)? as f32;
        samples.values.push(if value == no_data { f32::NAN } else { value });
    }
    let found = samples.values.len() + words.count();
    if found != cells {
        return Err(HeightmapError::damaged(format!("it has {found} values for {cells} cells")));
    }

    let step = [key("dx").or(key("cellsize"))?, key("dy").or(key("cellsize"))?];
    let edge = |axis: &str, step: f64| {
        let centre = key(&format!("{axis}llcenter")).map(|centre| centre - step / 2.0);
        centre.or(key(&format!("{axis}llcorner")))
    };
    let (west, south) = (edge("x", step[0])?, edge("y", step[1])?);
    let (east, north) =
        (west + step[0] * samples.width as f64, south + step[1] * samples.height as f64);

    let fits_globe = west >= -180.0 - step[0]
        && east <= 360.0 + step[0]
        && south >= -90.0 - step[1]
        && north <= 90.0 + step[1];
    let is_whole_globe =
        east - west > 360.0 - step[0] / 2.0 && north - south > 180.0 - step[1] / 2.0;
    let projection = projection.map(str::to_uppercase);
    let unit = match &projection {
        Some(projection) => unit_of(projection),
        None if fits_globe && (step[0] < DEGREES_BELOW || is_whole_globe) => {
            let size = step[0];
            samples.assumed =
                Some(format!("it has no .prj, so its cell size of {size} is read as degrees"));
            Unit::Degrees
        }
        None => Unit::Length(1.0),
    };
    if let Some(scale) = projection.as_deref().and_then(height_unit_m) {
        samples.to_metres = Some(Linear { scale, offset: 0.0 });
    }
    let radius_m = projection.as_deref().and_then(|text| {
        figure_after(text.split_once("SPHEROID[").or(text.split_once("ELLIPSOID["))?.1)
    });
    let georeference =
        Georeference { corner: [west, north], step: [step[0], -step[1]], unit, radius_m };
    Ok(Samples { georeference: Some(georeference), ..samples })
}

/// Some locales write a decimal comma. No grid has thousands separators.
fn number(word: &str) -> Result<f64> {
    let parsed = word.parse().or_else(|_| word.replace(',', ".").parse());
    parsed.map_err(|_| HeightmapError::damaged(format_args!("`{word:.40}` is not a number")))
}

/// Of well-known text, or of the older `key value` form.
fn unit_of(projection: &str) -> Unit {
    let horizontal = split_vertical(projection).0;
    if ["PROJCS[", "PROJCRS[", "LOCAL_CS["].iter().any(|word| horizontal.contains(word)) {
        last_unit_m(horizontal).map_or(Unit::Unknown, Unit::Length)
    } else if horizontal.contains("GEOG") {
        Unit::Degrees
    } else {
        keyed_unit_m(projection, "UNITS").map_or(Unit::Unknown, Unit::Length)
    }
}

fn height_unit_m(projection: &str) -> Option<f64> {
    last_unit_m(split_vertical(projection).1).or(keyed_unit_m(projection, "ZUNITS"))
}

fn split_vertical(projection: &str) -> (&str, &str) {
    let start = ["VERT_CS[", "VERTCS[", "VERTCRS["].iter().find_map(|word| projection.find(word));
    projection.split_at(start.unwrap_or(projection.len()))
}

fn last_unit_m(text: &str) -> Option<f64> {
    figure_after(text.rsplit_once("UNIT[")?.1)
}

fn keyed_unit_m(text: &str, key: &str) -> Option<f64> {
    match text.split_whitespace().skip_while(|word| *word != key).nth(1)? {
        "METERS" => Some(1.0),
        "FEET" => Some(FOOT_M),
        _ => None,
    }
}

/// The number in `"NAME",NUMBER…`.
fn figure_after(arguments: &str) -> Option<f64> {
    arguments.split_once("\",")?.1.split([',', ']']).next()?.trim().parse().ok()
}
