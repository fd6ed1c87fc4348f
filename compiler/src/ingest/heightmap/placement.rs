//! Where a grid lies: from its body's fields first, then from its own georeferencing.

use super::{Description, HeightmapError, Result, Samples};

const EARTH_RADIUS_M: f64 = 6_371_008.8;

/// The place of a grid, as its file states it.
#[derive(Clone, Copy, Debug)]
pub struct Georeference {
    /// The outer corner of the first cell: x, then y.
    pub corner: [f64; 2],
    /// From one column and one row to the next. A north-up grid's y step is negative.
    pub step: [f64; 2],
    pub unit: Unit,
    /// Of the file's ellipsoid.
    pub radius_m: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Degrees,
    /// This many metres.
    Length(f64),
    /// A length that the file does not define.
    Unknown,
}

/// The place of a decoded heightmap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Whether it wraps east to west and reaches both poles.
    pub is_globe: bool,
    /// A flat map's cell: east to west, then north to south.
    pub cell_size_m: Option<[f64; 2]>,
    /// The outer edges: south, then north.
    pub latitude_band: [f64; 2],
    /// The outer edge of the first column.
    pub west_longitude: f64,
}

/// Turns the grid north-up, drops a globe's repeated column and places it.
pub fn settle(samples: &mut Samples, description: &Description) -> Result<Placement> {
    turn_north_up(samples)?;
    let degrees = samples.georeference.filter(|place| place.unit == Unit::Degrees);
    let west_longitude =
        description.west_longitude.or(degrees.map(|place| place.corner[0])).unwrap_or(-180.0);

    if is_globe(samples, description)? {
        drop_repeated_column(samples, degrees);
        let latitude_band = [-90.0, 90.0];
        return Ok(Placement { is_globe: true, cell_size_m: None, latitude_band, west_longitude });
    }
    let cell_size_m = Some(cell_size_m(samples, description)?);
    let latitude_band = latitude_band(samples, description, degrees)?;
    Ok(Placement { is_globe: false, cell_size_m, latitude_band, west_longitude })
}

fn turn_north_up(samples: &mut Samples) -> Result<()> {
    let Some(place) = &mut samples.georeference else { return Ok(()) };
    // Within these bounds, no sum or product below can overflow.
    let is_usable = |number: &f64| number.abs() < 1e15;
    if !place.step.iter().all(|step| step.is_normal() && is_usable(step))
        || !place.corner.iter().all(is_usable)
    {
        return Err(HeightmapError::damaged("its corner or cell size is not a usable number"));
    }
    let backwards = [place.step[0] < 0.0, place.step[1] > 0.0];
    if backwards[1] {
        samples.values.reverse();
    }
    if backwards[0] != backwards[1] {
        samples.values.chunks_exact_mut(samples.width).for_each(<[f32]>::reverse);
    }
    for (axis, cells) in [samples.width, samples.height].into_iter().enumerate() {
        if backwards[axis] {
            place.corner[axis] += place.step[axis] * cells as f64;
            place.step[axis] = -place.step[axis];
        }
    }
    Ok(())
}

/// Whether so many steps cover the angle, to within half a step.
fn spans(cells: usize, step: f64, degrees: f64) -> bool {
    (cells as f64 * step.abs() - degrees).abs() < step.abs() / 2.0
}

fn is_globe(samples: &Samples, description: &Description) -> Result<bool> {
    let (width, height) = (samples.width, samples.height);
    // A grid of points has one more row or column than it has steps.
    let covers =
        |cells, step, degrees| spans(cells, step, degrees) || spans(cells - 1, step, degrees);
    let by_file = samples.georeference.map(|place| {
        place.unit == Unit::Degrees
            && covers(width, place.step[0], 360.0)
            && covers(height, place.step[1], 180.0)
    });
    match (description.topology.as_deref(), by_file) {
        (Some(topology), _) => Ok(topology == "globe"),
        (None, Some(is_globe)) => Ok(is_globe),
        (None, None) if description.cell_size_m.is_some() => Ok(false),
        (None, None) if width == 2 * height => Ok(true),
        (None, None) => Err(HeightmapError::new(
            "topology",
            format!("a {width}×{height} heightmap without georeferencing may be flat or a globe"),
            "give `cell_size_m` and `latitude_band` for a flat map, or write `topology: globe`",
        )),
    }
}

fn drop_repeated_column(samples: &mut Samples, degrees: Option<Georeference>) {
    let width = samples.width;
    let repeats = match degrees {
        Some(place) => spans(width - 1, place.step[0], 360.0),
        None => {
            let closes = |row: &[f32]| row[0].to_bits() == row[width - 1].to_bits();
            width % 2 == 1 && samples.values.chunks_exact(width).all(closes)
        }
    };
    if repeats && width > 4 {
        let mut columns = (0..width).cycle();
        samples.values.retain(|_| columns.next() != Some(width - 1));
        samples.width -= 1;
    }
}

fn cell_size_m(samples: &Samples, description: &Description) -> Result<[f64; 2]> {
    let by_file = samples.georeference.and_then(|place| {
        let [east, south] = place.step.map(f64::abs);
        match place.unit {
            Unit::Length(metres) => Some([east * metres, south * metres]),
            Unit::Degrees => {
                let authored = description.radius_km.map(|km| km * 1000.0);
                let radius_m = authored.or(place.radius_m).unwrap_or(EARTH_RADIUS_M);
                let middle = place.corner[1] - south * samples.height as f64 / 2.0;
                let narrowing = libm::cos(middle.to_radians());
                Some([east.to_radians() * radius_m * narrowing, south.to_radians() * radius_m])
            }
            Unit::Unknown => None,
        }
    });
    let size = description.cell_size_m.map(|size| [size; 2]).or(by_file);
    size.filter(|size| size.iter().all(|side| *side > 0.0 && side.is_finite())).ok_or_else(|| {
        HeightmapError::new(
            "cell_size_m",
            "this flat heightmap does not say how many metres wide its cells are",
            "add their width, as in `cell_size_m: 30`",
        )
    })
}

fn latitude_band(
    samples: &Samples,
    description: &Description,
    degrees: Option<Georeference>,
) -> Result<[f64; 2]> {
    let by_file = degrees.map(|place| {
        let north = place.corner[1];
        [north + place.step[1] * samples.height as f64, north].map(|edge| edge.clamp(-90.0, 90.0))
    });
    let message = match description.latitude_band.or(by_file) {
        Some([south, north]) if -90.0 <= south && south < north && north <= 90.0 => {
            return Ok([south, north]);
        }
        Some([south, north]) => {
            format!("the band from {south}° to {north}° does not run north within ±90°")
        }
        None => "this flat heightmap does not say at which latitudes it lies".to_owned(),
    };
    let hint = "give its southern and northern edge, as in `latitude_band: [34.2, 34.4]`";
    Err(HeightmapError::new("latitude_band", message, hint))
}
