//! Parallels and meridians, and what they are called.

use seasonc_runtime::atlas::{Grid, wrap_longitude};

use super::View;
use crate::export::draw::{Canvas, Colour, Pen};

/// Lines keep at least so many pixels apart.
const SPACING: f64 = 260.0;
const DEGREES: [f64; 15] =
    [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0];

/// Each line is a row or a column, in cells, with its name.
pub struct Graticule {
    pub rows: Vec<(f64, String)>,
    pub columns: Vec<(f64, String)>,
}

/// Whether a map's longitudes mean anything. A region that was given none lies at the date line.
pub fn has_longitudes(grid: &Grid) -> bool {
    let bounds = grid.bounds();
    bounds.west != -180.0 || bounds.east > 0.0
}

impl Graticule {
    /// A map without longitudes is ruled in kilometres from its west edge.
    pub fn new(grid: &Grid, view: &View) -> Self {
        let ([columns, rows], bounds) = (view.cells(), grid.bounds());
        let (north, west) = grid.degrees([columns.start, rows.start]);
        let (south, east) = grid.degrees([columns.end, rows.end]);
        let parallel = |lat| (grid.point(lat, 0.0)[1], name(lat, ["S", "N"]));
        let meridian = |lon: f64| {
            let share = (lon - bounds.west) / (bounds.east - bounds.west);
            (share * grid.width() as f64, name(wrap_longitude(lon), ["W", "E"]))
        };
        let cell_km = f64::from(grid.steps_m(0)[0]) / 1e3;
        let easting = |km: f64| (km / cell_km, format!("{} km", rounded(km)));
        let lengths = (-2..5)
            .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * libm::exp10(power.into())));
        let lengths_shown = [columns.start * cell_km, columns.end * cell_km];
        Self {
            rows: multiples(DEGREES, [south, north], view.size[1]).map(parallel).collect(),
            columns: match has_longitudes(grid) {
                true => multiples(DEGREES, [west, east], view.size[0]).map(meridian).collect(),
                false => multiples(lengths, lengths_shown, view.size[0]).map(easting).collect(),
            },
        }
    }

    pub fn draw(&self, grid: &Grid, view: &View, canvas: &mut Canvas) {
        let parallels = self.rows.iter().map(|&(row, _)| {
            let y = view.pixel([0.0, row])[1];
            view.edges(y).map(|x| [x, y]).to_vec()
        });
        let meridians = self.columns.iter().map(|&(column, _)| {
            let point = |step: u8| [column, f64::from(step) / 90.0 * grid.height() as f64];
            (0..=90).map(|step| view.pixel(point(step))).collect()
        });
        canvas.lines(parallels.chain(meridians), Pen::new(Colour::hex(0x28445c).alpha(0.2), 0.8));
    }
}

/// Those of the finest step that leaves room, between two values that are so many pixels apart.
fn multiples(
    steps: impl IntoIterator<Item = f64>,
    [low, high]: [f64; 2],
    pixels: u32,
) -> impl Iterator<Item = f64> {
    let is_roomy = |step: f64| step / (high - low) * f64::from(pixels) >= SPACING;
    let step = steps.into_iter().reduce(|step, next| if is_roomy(step) { step } else { next });
    let step = step.unwrap_or(1.0);
    let inside = (low / step + 0.02).ceil() as i64..=(high / step - 0.02).floor() as i64;
    inside.map(move |line| line as f64 * step)
}

fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}

fn name(degrees: f64, [negative, positive]: [&str; 2]) -> String {
    let side = match rounded(degrees) {
        degrees if degrees % 180.0 == 0.0 => "",
        ..0.0 => negative,
        _ => positive,
    };
    format!("{}°{side}", rounded(degrees).abs())
}

#[cfg(test)]
mod tests {
    use seasonc_runtime::atlas::Bounds;

    use super::*;

    #[test]
    fn a_region_without_a_longitude_is_ruled_in_kilometres() {
        let names = |west: f64| {
            let bounds = Bounds { west, south: 0.0, east: west + 3.0, north: 1.0 };
            let grid = Grid::flat(300, 100, [1000.0; 2], bounds);
            let columns = Graticule::new(&grid, &View::whole(&grid, 900)).columns;
            Vec::from_iter(columns.into_iter().map(|(column, name)| format!("{column:.0} {name}")))
        };
        assert_eq!(names(-180.0), ["100 100 km", "200 200 km"]);
        assert_eq!(names(-1.0), ["100 0°", "200 1°E"]);
    }
}
