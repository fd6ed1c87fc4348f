//! Cities whose authors gave their place.

use std::cell::LazyCell;

use seasonc_runtime::atlas::{Grid, Placement, Run, Water};

use super::roster::Settler;
use super::sites::Sites;
use super::{ORBIT, bearing, cell_of, centre_udeg, microdegrees};
use crate::atlas::body::Brief;
use crate::atlas::cells::{chord_m2, nearest, runs};
use crate::atlas::geography::Geography;
use crate::atlas::{Pin, Spot};
use crate::{Finding, Severity};

/// A pin at sea is moved ashore from so many columns and rows away.
const SHORE_REACH: usize = 3;

pub(super) fn seat(
    brief: &Brief,
    land: &Geography,
    sites: &Sites,
    settlers: &mut [Settler],
    findings: &mut Vec<Finding>,
) {
    let ground = LazyCell::new(|| runs(land.grid(), &land.water.codes, Water::is_ground));
    for settler in settlers.iter_mut().filter(|settler| settler.spot.is_none()) {
        let Some(pin) = settler.city.pin else { continue };
        let field = if matches!(pin, Pin::Degrees { .. }) { "lat" } else { "x_km" };
        let mut report = |severity, code: &str, message: String, hint: String| {
            let message = format!("{} {message}", settler.city.name);
            findings.push(settler.finding(brief, severity, code, message).field(field).hint(hint));
        };
        let place = ashore(land, &ground, pin, &mut report);
        settler.spot = Some(place.map_or(ORBIT, |place| facing(land, sites, settler, place)));
    }
}

/// The pin's cell and place, or those of the nearest land.
fn ashore(
    land: &Geography,
    ground: &LazyCell<Vec<Run>, impl FnOnce() -> Vec<Run>>,
    pin: Pin,
    report: &mut impl FnMut(Severity, &str, String, String),
) -> Option<(usize, [i32; 2])> {
    let grid = land.grid();
    let degrees = degrees(grid, pin);
    let cell = degrees.and_then(|(lat, lon)| grid.cell_at(lat, lon));
    let cell = cell.filter(|&cell| land.water.codes[cell] != Water::Outside as u8);
    let Some((cell, (lat, lon))) = cell.zip(degrees) else {
        report(
            Severity::Error,
            "pin-off-map",
            "is pinned outside the map".into(),
            extent(grid, pin),
        );
        return None;
    };
    if land.is_ground(cell) {
        let udeg = microdegrees((lat, lon));
        let rounds_within = cell_of(grid, &Spot { udeg: Some(udeg), ..ORBIT }) == Some(cell);
        return Some((cell, if rounds_within { udeg } else { centre_udeg(grid, cell) }));
    }

    let position = grid.position_at(lat, lon);
    let near = grid.around(cell, SHORE_REACH).filter(|&other| land.is_ground(other));
    let near = near.min_by_key(|&other| chord_m2(position, grid.position(other)).to_bits());
    let shore = near.unwrap_or_else(|| nearest(grid, ground.iter().copied(), position));
    let distance_km = grid.distance_m(position, grid.position(shore)) / 1e3;
    let distance = format!("{distance_km:.*} km", usize::from(distance_km < 10.0));
    let [shore_lat, shore_lon] = centre_udeg(grid, shore).map(|udeg| f64::from(udeg) / 1e6);
    let hint = format!("the nearest land is at lat {shore_lat:.4}, lon {shore_lon:.4}");
    let is_lake = land.water.codes[cell] == Water::Lake as u8;
    if !is_lake && near.is_none() {
        report(
            Severity::Error,
            "pin-at-sea",
            format!("is pinned at sea, {distance} from land"),
            hint,
        );
        return None;
    }
    let water = if is_lake { "in a lake" } else { "at sea" };
    report(
        Severity::Note,
        "pin-moved",
        format!("is pinned {water}, and was moved {distance} ashore"),
        hint,
    );
    Some((shore, centre_udeg(grid, shore)))
}

fn degrees(grid: &Grid, pin: Pin) -> Option<(f64, f64)> {
    match pin {
        Pin::Degrees { lat, lon } => Some((lat, lon)),
        Pin::Kilometres { x_km, y_km } => {
            let [width_km, height_km] = size_km(grid);
            let is_within = (0.0..=width_km).contains(&x_km) && (0.0..=height_km).contains(&y_km);
            // A pin on the very edge must not round off the map.
            let cells =
                |share: f64, count: usize| (share * count as f64).clamp(1e-3, count as f64 - 1e-3);
            let point =
                [cells(x_km / width_km, grid.width()), cells(y_km / height_km, grid.height())];
            (is_within && !grid.wraps()).then(|| grid.degrees(point))
        }
    }
}

fn size_km(grid: &Grid) -> [f64; 2] {
    let steps = grid.steps_m(0).map(f64::from);
    [steps[0] * grid.width() as f64 / 1e3, steps[2] * grid.height() as f64 / 1e3]
}

/// Says where a pin may be.
fn extent(grid: &Grid, pin: Pin) -> String {
    let (bounds, [width_km, height_km]) = (grid.bounds(), size_km(grid));
    match pin {
        Pin::Kilometres { .. } if grid.wraps() => "a globe takes `lat` and `lon`".into(),
        Pin::Kilometres { .. } => {
            format!("the map is {width_km:.1} km wide and {height_km:.1} km high")
        }
        Pin::Degrees { .. } => format!(
            "the map runs from lat {:.4} to {:.4} and from lon {:.4} to {:.4}",
            bounds.south, bounds.north, bounds.west, bounds.east
        ),
    }
}

/// A pinned city faces the attractor of its region that suits it best.
fn facing(
    land: &Geography,
    sites: &Sites,
    settler: &Settler,
    (cell, udeg): (usize, [i32; 2]),
) -> Spot {
    let (grid, wanted) = (land.grid(), settler.city.site);
    let best = sites
        .in_region(land.regions.of(grid, cell))
        .filter(|site| wanted.map_or(settler.role.score(site.kind) > 0, |kind| kind == site.kind))
        .max_by_key(|site| (settler.role.score(site.kind), site.rank()));
    let site = wanted.or(best.map(|site| site.kind));
    let bearing_deg = match (best.filter(|best| best.cell != cell), site) {
        (Some(best), _) => bearing::towards(grid, cell, best.cell),
        (None, Some(kind)) => bearing::of_site(land, kind, cell),
        (None, None) => 0,
    };
    Spot { placement: Placement::Pinned, udeg: Some(udeg), site, reason: None, bearing_deg }
}
