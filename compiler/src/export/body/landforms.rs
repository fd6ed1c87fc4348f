//! The ranges, basins, passes, terranes and faults of a recipe's terrain, as GeoJSON.

use anyhow::Result;
use seasonc_planners::genesis::document::CountKind;
use seasonc_planners::genesis::{self, Terrain};
use seasonc_runtime::atlas::{Atlas, Grid, wrap_longitude};
use serde_json::json;

use super::geojson::{Feature, Geometry, exact, line, shapes, write_layer};
use crate::export::Folder;

pub fn write(atlas: &Atlas, terrain: &Terrain, folder: &Folder) -> Result<()> {
    let Some(grid) = atlas.grid() else { return Ok(()) };
    let (mut ranges, mut basins, mut passes) = (Vec::new(), Vec::new(), Vec::new());
    for (number, shape) in (1..).zip(genesis::shapes(terrain, atlas.plan())) {
        let is_range = matches!(
            shape.role,
            CountKind::MountainBelts | CountKind::SecondaryRanges | CountKind::ResidualHighlands
        );
        let properties = json!({ "landform": number, "counts_as": shape.role, "half_width_km": (shape.width_m / 1e3).round() });
        if is_range { &mut ranges } else { &mut basins }
            .push(Feature { properties, geometry: Some(line(grid, &shape.axis)) });
        passes.extend(shape.passes.iter().map(|pass| {
            let (lat, lon) = grid.degrees(grid.centre(pass.cell as usize));
            let properties = json!({ "landform": number, "height_m": terrain.heights[pass.cell as usize].round(), "depth_m": pass.depth_mm / 1000 });
            Feature { properties, geometry: Some(Geometry::Point([wrap_longitude(lon), lat])) }
        }));
    }
    let terranes = shapes(grid, &terrain.terranes, exact).into_iter().map(|(number, shape)| Feature {
        properties: json!({ "terrane": number, "kind": terrain.sketch.terrane_kinds[usize::from(number)] }),
        geometry: Some(Geometry::MultiPolygon(shape)),
    });
    let layers = [
        ("ranges", ranges),
        ("basins", basins),
        ("passes", passes),
        ("terranes", terranes.collect()),
        ("faults", faults(grid, &terrain.terranes)),
    ];
    layers.into_iter().try_for_each(|(name, features)| write_layer(folder, name, features))
}

/// The edges between cells of each two terranes.
fn faults(grid: &Grid, terranes: &[u8]) -> Vec<Feature> {
    let mut edges = std::collections::BTreeMap::<[u8; 2], Vec<_>>::new();
    for (cell, &own) in terranes.iter().enumerate().filter(|(_, own)| **own != 0) {
        let [x, y] = grid.centre(cell).map(|at| at + 0.5);
        for (step, from) in [((1, 0), [x, y - 1.0]), ((0, 1), [x - 1.0, y])] {
            let other = grid.offset(cell, step).map_or(0, |other| terranes[other]);
            if other != 0
                && other != own
                && let Geometry::MultiLineString(parts) = line(grid, &[from, [x, y]])
            {
                edges.entry([own.min(other), own.max(other)]).or_default().extend(parts);
            }
        }
    }
    let fault = |(pair, parts)| Feature {
        properties: json!({ "terranes": pair }),
        geometry: Some(Geometry::MultiLineString(parts)),
    };
    edges.into_iter().map(fault).collect()
}
