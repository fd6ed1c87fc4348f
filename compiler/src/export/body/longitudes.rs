//! Lays a map's columns out from −180° to 180°, as a GIS expects them.

use std::borrow::Cow;
use std::ops::Range;

use seasonc_runtime::atlas::Grid;

/// Columns that lie side by side between the two date lines. A globe's are counted on past its seam.
pub struct Strip {
    pub columns: Range<i64>,
    /// Added to the grid's own longitudes.
    pub turn: f64,
}

/// A globe has one strip. So has a flat map, unless it lies across the date line. A column that
/// the date line runs through is at both ends.
pub fn strips(grid: &Grid) -> Vec<Strip> {
    const SLACK: f64 = 1e-6;
    let (bounds, width) = (grid.bounds(), grid.width() as f64);
    let column = |lon: f64| (lon - bounds.west) / (bounds.east - bounds.west) * width;
    let between = |turn: f64| {
        (column(-180.0 - turn) + SLACK).floor() as i64..(column(180.0 - turn) - SLACK).ceil() as i64
    };
    if grid.wraps() {
        return vec![Strip { columns: between(0.0), turn: 0.0 }];
    }
    let strip = |turn: f64| {
        let columns = between(turn);
        Strip { columns: columns.start.max(0)..columns.end.min(width as i64), turn }
    };
    [0.0, -360.0, 360.0].into_iter().map(strip).filter(|strip| !strip.columns.is_empty()).collect()
}

impl Strip {
    /// Its part of a raster, row by row.
    pub fn cut<'a, T: Copy>(&self, grid: &Grid, cells: &'a [T]) -> Cow<'a, [T]> {
        let first = self.columns.start.rem_euclid(grid.width() as i64) as usize;
        if (first, self.width()) == (0, grid.width()) {
            return cells.into();
        }
        let mut part = Vec::with_capacity(self.width() * grid.height());
        for row in cells.chunks_exact(grid.width()) {
            let east = &row[first..row.len().min(first + self.width())];
            part.extend_from_slice(east);
            part.extend_from_slice(&row[..self.width() - east.len()]);
        }
        part.into()
    }

    pub fn width(&self) -> usize {
        (self.columns.end - self.columns.start) as usize
    }

    /// The longitude and latitude of a point given in cells from its north-west corner.
    pub fn position(&self, grid: &Grid, [x, y]: [f64; 2]) -> [f64; 2] {
        let (lat, lon) = grid.degrees([x + self.columns.start as f64, y]);
        [lon + self.turn, lat]
    }
}

/// Cuts a line of longitudes and latitudes wherever it crosses a date line.
pub fn cut_at_date_line(line: &[[f64; 2]]) -> Vec<Vec<[f64; 2]>> {
    let turns = |lon: f64| ((lon + 180.0) / 360.0).floor();
    let mut parts: Vec<Vec<[f64; 2]>> = vec![Vec::new()];
    let mut before: Option<[f64; 2]> = None;
    for &[lon, lat] in line {
        if let Some([from_lon, from_lat]) = before.filter(|from| turns(from[0]) != turns(lon)) {
            let edge = 360.0 * turns(from_lon).max(turns(lon)) - 180.0;
            let lat = from_lat + (lat - from_lat) * (edge - from_lon) / (lon - from_lon);
            let side = 180_f64.copysign(lon - from_lon);
            parts.last_mut().into_iter().for_each(|part| part.push([side, lat]));
            parts.push(vec![[-side, lat]]);
        }
        parts.last_mut().into_iter().for_each(|part| part.push([lon - 360.0 * turns(lon), lat]));
        before = Some([lon, lat]);
    }
    parts.iter_mut().for_each(Vec::dedup);
    parts.retain(|part| part.len() > 1);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_where_it_crosses_the_date_line() {
        let parts = cut_at_date_line(&[[179.0, 0.0], [183.0, 4.0], [180.0, 7.0]]);
        assert_eq!(
            parts,
            [vec![[179.0, 0.0], [180.0, 1.0]], vec![[-180.0, 1.0], [-177.0, 4.0], [-180.0, 7.0]]]
        );
    }

    #[test]
    fn a_globe_is_turned_to_start_at_the_date_line() {
        let cut = |west| {
            let grid = Grid::globe(4, 1, 1.0, west);
            strips(&grid)[0].cut(&grid, b"abcd").into_owned()
        };
        assert_eq!([cut(-180.0), cut(0.0), cut(45.0)], [&b"abcd"[..], b"cdab", b"bcdab"]);
    }
}
