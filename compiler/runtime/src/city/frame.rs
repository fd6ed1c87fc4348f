//! A city's local frame: tiles on a plane that touches its body at the city.

use super::TILE_MM;
use crate::atlas::{Grid, Settlement, wrap_longitude};

const TILE_M: f64 = TILE_MM as f64 / 1000.0;

/// Converts between a city's tiles and its body's latitude and longitude.
///
/// The corner of tile (0, 0) lies at the settlement's place, and −y points along its bearing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalFrame {
    lat: f64,
    lon: f64,
    /// The sine and cosine of the bearing.
    bearing: (f64, f64),
    surface: Surface,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Surface {
    Sphere {
        radius_m: f64,
    },
    /// A flat map is laid evenly over its bounds: metres to a degree east, and north.
    Plane([f64; 2]),
}

impl LocalFrame {
    /// The frame of a settlement on that grid, unless it is in orbit.
    pub fn new(settlement: &Settlement, grid: &Grid) -> Option<Self> {
        let (lat, lon) = settlement.degrees()?;
        let (bounds, steps) = (grid.bounds(), grid.steps_m(0));
        let plane = Surface::Plane([
            f64::from(steps[0]) * grid.width() as f64 / (bounds.east - bounds.west),
            f64::from(steps[2]) * grid.height() as f64 / (bounds.north - bounds.south),
        ]);
        let surface = grid.radius_m().map_or(plane, |radius_m| Surface::Sphere { radius_m });
        Some(Self {
            lat,
            lon,
            bearing: libm::sincos(f64::from(settlement.bearing_deg).to_radians()),
            surface,
        })
    }

    /// The latitude and longitude of a point given in tiles.
    pub fn to_degrees(&self, [x, y]: [f64; 2]) -> (f64, f64) {
        let [east, north] = self.turn([x * TILE_M, y * TILE_M]);
        let (lat, turned) = match self.surface {
            Surface::Plane([across, up]) => (self.lat + north / up, east / across),
            Surface::Sphere { radius_m } => {
                let (sin, cos) = libm::sincos(self.lat.to_radians());
                let (outward, upward) =
                    (radius_m * cos - north * sin, radius_m * sin + north * cos);
                (
                    libm::atan2(upward, libm::hypot(outward, east)).to_degrees(),
                    libm::atan2(east, outward).to_degrees(),
                )
            }
        };
        (lat, wrap_longitude(self.lon + turned))
    }

    /// The point in tiles at a latitude and longitude, unless that is on the far side of a globe.
    pub fn to_tiles(&self, lat: f64, lon: f64) -> Option<[f64; 2]> {
        let turned = wrap_longitude(lon - self.lon);
        let metres = match self.surface {
            Surface::Plane([across, up]) => [turned * across, (lat - self.lat) * up],
            Surface::Sphere { radius_m } => {
                let (sin, cos) = libm::sincos(self.lat.to_radians());
                let (upward, level) = libm::sincos(lat.to_radians());
                let (east, outward) = libm::sincos(turned.to_radians());
                let facing =
                    Some(level * outward * cos + upward * sin).filter(|&facing| facing > 0.0)?;
                [level * east, upward * cos - level * outward * sin]
                    .map(|part| part * radius_m / facing)
            }
        };
        Some(self.turn(metres).map(|metres| metres / TILE_M))
    }

    /// From right and down to east and north. It is a reflection, and so its own inverse.
    fn turn(&self, [a, b]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = self.bearing;
        [a * cos - b * sin, -a * sin - b * cos]
    }
}
