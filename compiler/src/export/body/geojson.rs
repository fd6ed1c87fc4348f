//! A body's provinces, waters, settlements and roads as GeoJSON.

use std::collections::BTreeMap;

use anyhow::Result;
use geo::{Area, Simplify, Validation};
use rayon::prelude::*;
use seasonc_runtime::atlas::{
    self, Atlas, Corner, FeatureKind, Grid, Run, WaterKind, outline, wrap_longitude,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::Stems;
use super::longitudes::{cut_at_date_line, strips};
use crate::export::Folder;

/// Lakes are simplified by the first of these tolerances, in cells, that leaves them sound.
const LAKE_TOLERANCES: [f64; 2] = [1.5, 0.75];

type Position = [f64; 2];
type Rings = Vec<Vec<Position>>;

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
pub(super) enum Geometry {
    Point(Position),
    MultiLineString(Vec<Vec<Position>>),
    MultiPolygon(Vec<Rings>),
}

#[derive(Serialize)]
#[serde(tag = "type")]
pub(super) struct Feature {
    pub properties: Value,
    pub geometry: Option<Geometry>,
}

#[derive(Serialize)]
#[serde(tag = "type")]
struct FeatureCollection {
    features: Vec<Feature>,
}

type Layer = fn(&Atlas, &Grid) -> Result<Vec<Feature>>;

pub fn write(atlas: &Atlas, folder: &Folder) -> Result<()> {
    let layers: [(&str, Layer); 6] = [
        ("provinces", provinces),
        ("locations", locations),
        ("lakes", lakes),
        ("rivers", rivers),
        ("roads", roads),
        ("crossings", crossings),
    ];
    for (name, layer) in layers {
        write_layer(folder, name, atlas.grid().map_or(Ok(Vec::new()), |grid| layer(atlas, grid))?)?;
    }
    write_layer(folder, "settlements", settlements(atlas))
}

pub(super) fn write_layer(folder: &Folder, name: &str, features: Vec<Feature>) -> Result<()> {
    folder.write_json(&format!("{name}.geojson"), &FeatureCollection { features })
}

fn km2(area_m2: u64) -> f64 {
    area_m2 as f64 / 1e6
}

fn provinces(atlas: &Atlas, grid: &Grid) -> Result<Vec<Feature>> {
    let mut shapes = shapes(grid, &atlas.province_ids()?, exact);
    let features = atlas.plan().provinces.iter().map(|province| Feature {
        properties: json!({
            "province_id": province.province_id,
            "name": province.name,
            "area_km2": km2(province.area_m2),
            "status": province.status,
            "realm_id": province.realm_id,
        }),
        geometry: shapes.remove(&province.province_id).map(Geometry::MultiPolygon),
    });
    Ok(features.collect())
}

fn locations(atlas: &Atlas, grid: &Grid) -> Result<Vec<Feature>> {
    let feature = |(number, shape): (u16, Vec<Rings>)| {
        let (province, location) = atlas.location(number)?;
        let biome = atlas.plan().body.biome(location.biome)?;
        let properties = json!({
            "location_id": location.location_id,
            "province_id": province.province_id,
            "area_km2": km2(location.area_m2),
            "biome": biome.biome_id,
            "variant": atlas.variant(biome, Some(location)),
            "fertility": location.fertility,
            "minerals": location.minerals,
            "roughness": location.roughness,
            "floodplain_percent": location.floodplain,
            "wetland_percent": location.wetland,
            "fresh_water": location.fresh_water,
            "major_river": location.major_river,
            "navigable_river": location.navigable_river,
            "on_road": location.on_road,
            "basin": location.basin,
            "valley": location.valley,
            "passes": location.passes.len(),
        });
        Some(Feature { properties, geometry: Some(Geometry::MultiPolygon(shape)) })
    };
    Ok(shapes(grid, &atlas.locations()?, exact).into_iter().filter_map(feature).collect())
}

fn lakes(atlas: &Atlas, grid: &Grid) -> Result<Vec<Feature>> {
    let plan = atlas.plan();
    let lakes = || plan.waters.bodies.iter().filter(|body| body.kind != WaterKind::Sea);
    let mut ids = vec![0; grid.cells()];
    for lake in lakes() {
        lake.cells.iter().for_each(|run| ids[run.cells()].fill(lake.water_body_id));
    }
    let mut shapes = shapes(grid, &ids, simplified);
    let features = lakes().filter_map(|lake| {
        let is_own = |name: &&atlas::FeatureName| {
            name.kind == FeatureKind::Lake && name.feature_id == lake.water_body_id
        };
        let properties = json!({
            "water_body_id": lake.water_body_id,
            "name": plan.names.iter().find(is_own).map(|feature| &feature.name),
            "kind": lake.kind,
            "level_m": lake.level_mm as f64 / 1e3,
            "area_km2": km2(lake.area_m2),
        });
        Some(Feature {
            properties,
            geometry: Some(Geometry::MultiPolygon(shapes.remove(&lake.water_body_id)?)),
        })
    });
    Ok(features.collect())
}

fn rivers(atlas: &Atlas, grid: &Grid) -> Result<Vec<Feature>> {
    let (plan, stems) = (atlas.plan(), Stems::new(atlas));
    let mut names = BTreeMap::new();
    for river in plan
        .names
        .iter()
        .filter(|name| matches!(name.kind, FeatureKind::River | FeatureKind::Valley))
    {
        let stem = plan
            .waters
            .segment(river.feature_id)
            .into_iter()
            .flat_map(|mouth| stems.upstream(mouth));
        names.extend(stem.map(|segment| (segment.water_body_id, &river.name)));
    }
    let features = plan.waters.segments.iter().map(|segment| Feature {
        properties: json!({
            "water_body_id": segment.water_body_id,
            "name": names.get(&segment.water_body_id),
            "course": segment.course,
            "flows_into": match segment.outflow {
                atlas::Outflow::Segment(id) | atlas::Outflow::WaterBody(id) => Some(id),
                atlas::Outflow::Border => None,
            },
            "order": segment.order,
            "magnitude": segment.magnitude,
            "drainage_area_km2": km2(segment.area_m2),
            "width_m": f64::from(segment.width_dm) / 10.0,
            "navigable": segment.navigable,
        }),
        geometry: Some(line(grid, &segment.path.centre_line(grid))),
    });
    Ok(features.collect())
}

fn roads(atlas: &Atlas, grid: &Grid) -> Result<Vec<Feature>> {
    let features = atlas.plan().roads.iter().map(|road| Feature {
        properties: json!({
            "from_id": road.from_id,
            "to_id": road.to_id,
            "class": road.class,
            "people": road.people,
            "length_km": road.length_m as f64 / 1e3,
            "crossings": road.crossings.len(),
        }),
        geometry: Some(line(grid, &road.path.points(grid))),
    });
    Ok(features.collect())
}

fn crossings(atlas: &Atlas, grid: &Grid) -> Result<Vec<Feature>> {
    let all = atlas.plan().roads.iter().flat_map(|road| road.crossings.iter());
    let by_cell: BTreeMap<_, _> = all.map(|crossing| (crossing.cell, crossing)).collect();
    let features = by_cell.into_values().map(|crossing| {
        let (lat, lon) = grid.degrees(grid.centre(crossing.cell as usize));
        Feature {
            properties: json!({ "kind": crossing.kind, "water_body_id": crossing.water_body_id }),
            geometry: Some(Geometry::Point(rounded([wrap_longitude(lon), lat]))),
        }
    });
    Ok(features.collect())
}

/// Those in orbit have no geometry.
fn settlements(atlas: &Atlas) -> Vec<Feature> {
    let features = atlas.plan().settlements.iter().map(|settlement| Feature {
        properties: json!(settlement),
        geometry: settlement.degrees().map(|(lat, lon)| Geometry::Point([lon, lat])),
    });
    features.collect()
}

/// To about a millimetre on Earth, and within the date lines.
fn rounded([lon, lat]: Position) -> Position {
    [lon.clamp(-180.0, 180.0), lat].map(|degrees| (degrees * 1e8).round() / 1e8)
}

pub(super) fn line(grid: &Grid, points: &[[f64; 2]]) -> Geometry {
    let degrees = points.iter().map(|&point| grid.degrees(point)).map(|(lat, lon)| [lon, lat]);
    let parts = cut_at_date_line(&Vec::from_iter(degrees));
    Geometry::MultiLineString(
        parts.into_iter().map(|part| part.into_iter().map(rounded).collect()).collect(),
    )
}

/// The polygons of each value of a raster but zero. `trace` turns an outline into rings of points.
pub(super) fn shapes<Label: Copy + Default + Ord + Send + Sync>(
    grid: &Grid,
    labels: &[Label],
    trace: fn(Vec<atlas::Polygon>) -> Vec<Rings>,
) -> BTreeMap<Label, Vec<Rings>> {
    let mut shapes = BTreeMap::<Label, Vec<Rings>>::new();
    for strip in strips(grid) {
        let (mut runs, mut start) = (BTreeMap::<Label, Vec<Run>>::new(), 0);
        let cells = strip.cut(grid, labels);
        for run in cells.chunks_exact(strip.width()).flat_map(|row| row.chunk_by(|a, b| a == b)) {
            if run[0] != Label::default() {
                runs.entry(run[0]).or_default().push(Run { start, length: run.len() as u32 });
            }
            start += run.len() as u32;
        }

        let plane = Grid::flat(strip.width(), grid.height(), [1.0; 2], grid.bounds());
        let traced = runs.into_par_iter().map(|(label, runs)| {
            let mut polygons = trace(outline(&plane, &runs));
            polygons
                .iter_mut()
                .flatten()
                .flatten()
                .for_each(|point| *point = rounded(strip.position(grid, *point)));
            (label, polygons)
        });
        for (label, polygons) in traced.collect::<Vec<_>>() {
            shapes.entry(label).or_default().extend(polygons);
        }
    }
    shapes
}

pub(super) fn exact(outline: Vec<atlas::Polygon>) -> Vec<Rings> {
    let ring =
        |corners: Vec<Corner>| corners.into_iter().map(|corner| corner.map(f64::from)).collect();
    let rings = |polygon: atlas::Polygon| {
        std::iter::once(polygon.exterior).chain(polygon.holes).map(ring).collect()
    };
    outline.into_iter().map(rings).collect()
}

/// Douglas–Peucker, as far as it keeps the shape valid and each piece about its size.
fn simplified(outline: Vec<atlas::Polygon>) -> Vec<Rings> {
    let exact = exact(outline);
    let polygon = |rings: &Rings| {
        let holes = rings[1..].iter().cloned().map(Into::into).collect();
        geo::Polygon::new(rings[0].clone().into(), holes)
    };
    let whole: geo::MultiPolygon = exact.iter().map(polygon).collect();
    let piece = |piece: &geo::Polygon, tolerance: f64| {
        let simple = piece.simplify(tolerance);
        let keeps_size = (0.8..1.25).contains(&(simple.signed_area() / piece.signed_area()));
        if keeps_size { simple } else { piece.clone() }
    };
    let within =
        |tolerance| whole.iter().map(|one| piece(one, tolerance)).collect::<geo::MultiPolygon>();
    let Some(simple) = LAKE_TOLERANCES.into_iter().map(within).find(Validation::is_valid) else {
        return exact;
    };
    let ring = |ring: &geo::LineString| ring.coords().map(|point| [point.x, point.y]).collect();
    let rings = |piece: &geo::Polygon| {
        std::iter::once(piece.exterior()).chain(piece.interiors()).map(ring).collect()
    };
    simple.iter().map(rings).collect()
}
