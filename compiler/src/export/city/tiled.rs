//! A city as a finite map for the Tiled editor.

use std::io::Write;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;
use seasonc_runtime::city::{
    Bounds, CHUNK_TILES, City, DISTRICT_TILES, Fixture, Ground, Plot, Tile, Zoning,
};
use serde_json::{Value, json};

use super::palette;
use super::site::{Site, Spot};
use crate::export::draw::{Canvas, Colour};

pub const TILESET_FILE: &str = "tiles.png";

const TILE_PIXELS: usize = 16;

/// The tileset is one row: the grounds, the fixtures, the zonings, and a mark for `walkable`.
const FIRST_FIXTURE: usize = Ground::ALL.len();
const FIRST_ZONING: usize = FIRST_FIXTURE + Fixture::ALL.len();
const WALKABLE: usize = FIRST_ZONING + Zoning::ALL.len();

/// A layer's name, whether it is shown at first, and its tile at a spot.
type Layer = (&'static str, bool, fn(Spot) -> Option<usize>);

const LAYERS: [Layer; 4] = [
    ("ground", true, |spot| Some(spot.ground as usize)),
    ("fixtures", true, |spot| {
        (spot.fixture != Fixture::None).then_some(FIRST_FIXTURE + spot.fixture as usize)
    }),
    ("zoning", false, |spot| spot.plot.zoning.map(|zoning| FIRST_ZONING + zoning as usize)),
    ("walkable", false, |Spot { ground, fixture, .. }| {
        Tile { ground, fixture }.is_walkable().then_some(WALKABLE)
    }),
];

fn tileset() -> Vec<(&'static str, Colour)> {
    let grounds = Ground::ALL
        .iter()
        .map(|&ground| (ground.as_str(), palette::ground(ground, Plot::default(), "")));
    let fixtures =
        Fixture::ALL.iter().map(|&fixture| (fixture.as_str(), palette::fixture(fixture).0));
    let zonings = Zoning::ALL.iter().map(|&zoning| (zoning.as_str(), palette::zoning(zoning)));
    grounds.chain(fixtures).chain(zonings).chain([("walkable", Colour::hex(0x58c878))]).collect()
}

pub fn tileset_picture() -> Canvas {
    let tiles = tileset();
    Canvas::from_fn((tiles.len() * TILE_PIXELS) as u32, TILE_PIXELS as u32, |x, y| {
        let is_edge = (x as usize + 1).is_multiple_of(TILE_PIXELS) || y as usize + 1 == TILE_PIXELS;
        tiles[x as usize / TILE_PIXELS].1.scaled(if is_edge { 0.92 } else { 1.0 })
    })
}

pub fn map(city: &City) -> Result<Value> {
    let Bounds { columns, rows } = city.bounds();
    let (width, height) = (columns.len(), rows.len());
    let tile_layer = |(id, (&(name, visible, _), zlib)): (u32, (&Layer, Vec<u8>))| {
        json!({
            "id": id, "name": name, "type": "tilelayer", "visible": visible, "opacity": if visible { 1.0 } else { 0.5 },
            "x": 0, "y": 0, "width": width, "height": height,
            "encoding": "base64", "compression": "zlib", "data": BASE64_STANDARD.encode(zlib),
        })
    };
    let mut layers: Vec<Value> =
        (1..).zip(LAYERS.iter().zip(compressed_layers(city)?)).map(tile_layer).collect();

    let pixels = |tiles: i32| tiles * TILE_PIXELS as i32;
    let districts = (1..).zip(city.districts()).map(|(id, district)| {
        json!({
            "id": id, "name": district.kind, "type": "district", "visible": true, "rotation": 0,
            "x": pixels(district.first_tile.x - columns.start), "y": pixels(district.first_tile.y - rows.start),
            "width": pixels(DISTRICT_TILES), "height": pixels(DISTRICT_TILES),
        })
    });
    layers.push(json!({
        "id": LAYERS.len() + 1, "name": "districts", "type": "objectgroup", "visible": true, "opacity": 1,
        "x": 0, "y": 0, "draworder": "index", "objects": districts.collect::<Vec<_>>(),
    }));

    let tiles: Vec<Value> =
        (0..).zip(tileset()).map(|(id, (name, _))| json!({ "id": id, "type": name })).collect();
    Ok(json!({
        "type": "map", "version": "1.10", "orientation": "orthogonal", "renderorder": "right-down", "infinite": false,
        "width": width, "height": height, "tilewidth": TILE_PIXELS, "tileheight": TILE_PIXELS,
        "nextlayerid": layers.len() + 1, "nextobjectid": city.districts().len() + 1,
        "properties": [
            { "name": "first_tile_x", "type": "int", "value": columns.start },
            { "name": "first_tile_y", "type": "int", "value": rows.start },
            { "name": "geometry_hash", "type": "string", "value": city.geometry_hash().to_string() },
        ],
        "tilesets": [{
            "firstgid": 1, "name": "city", "image": TILESET_FILE, "margin": 0, "spacing": 0,
            "imagewidth": tiles.len() * TILE_PIXELS, "imageheight": TILE_PIXELS,
            "tilewidth": TILE_PIXELS, "tileheight": TILE_PIXELS, "tilecount": tiles.len(), "columns": tiles.len(),
            "tiles": tiles,
        }],
        "layers": layers,
    }))
}

/// A row of chunks at a time, because the largest cities have 70 million tiles.
fn compressed_layers(city: &City) -> Result<Vec<Vec<u8>>> {
    let Bounds { columns, rows } = city.bounds();
    let mut encoders = LAYERS.map(|_| ZlibEncoder::new(Vec::new(), Compression::new(2)));
    for top in rows.clone().step_by(CHUNK_TILES as usize) {
        let site =
            Site::new(city, Bounds { columns: columns.clone(), rows: top..top + CHUNK_TILES });
        let spots: Vec<Spot> = site.sampled(1, |spot| spot);
        encoders.par_iter_mut().zip(LAYERS).try_for_each(|(encoder, (_, _, tile_of))| {
            let id = |&spot| tile_of(spot).map_or(0, |tile| tile as u32 + 1).to_le_bytes();
            encoder.write_all(spots.iter().map(id).collect::<Vec<_>>().as_flattened())
        })?;
    }
    Ok(encoders.into_iter().map(ZlibEncoder::finish).collect::<Result<_, _>>()?)
}
