//! Bodies: their maps, what is at a place, their channels, and why things are as they are.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use seasonc_planners::genesis;
use seasonc_runtime::atlas::{Atlas, Body};
use serde::Deserialize;
use serde_json::json;

use super::server::Reply;
use super::{Lab, Source, plan_key};
use crate::build::Origin;
use crate::explain::explain;
use crate::export::body::map::{Layer, Map, Rasters, View, has_longitudes};
use crate::export::terrain::channels::{CHANNELS, Cells, Channels, Needs};

const MOST_PIXELS: u32 = 4096;

#[derive(Deserialize)]
pub(super) struct BodyId {
    #[serde(default)]
    source: Source,
    body: String,
}

#[derive(Deserialize)]
pub(super) struct Window {
    #[serde(flatten)]
    id: BodyId,
    /// The first column and row, and how many of each.
    window: [f64; 4],
    pixels: u32,
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Spot {
    #[serde(flatten)]
    id: BodyId,
    /// In cells from the north-west corner.
    at: [f64; 2],
}

#[derive(Deserialize)]
pub(super) struct ChannelId {
    body: String,
    channel: String,
}

#[derive(Deserialize)]
pub(super) struct ThingId {
    id: String,
}

impl Lab {
    pub(super) fn explain(&self, ThingId { id }: ThingId) -> Result<Reply> {
        let explanation = explain(&self.project, &self.season, &id)?;
        let mut reply = json!(explanation);
        reply["findings"] = json!(explanation.findings);
        Reply::json(reply)
    }

    pub(super) fn body(&self, id: BodyId) -> Result<Reply> {
        let atlas = self.atlas(&id.source, &id.body)?;
        let (plan, grid) = (atlas.plan(), atlas.grid());
        let point = |lat: Option<i32>, lon: Option<i32>| {
            Some(grid?.point(f64::from(lat?) / 1e6, f64::from(lon?) / 1e6))
        };
        let cities = plan.settlements.iter().map(|city| {
            json!({ "id": city.settlement_id, "name": city.name, "population": city.population, "placement": city.placement, "at": point(city.lat_udeg, city.lon_udeg) })
        });
        let requests = plan.requests.iter().map(|request| {
            let mut row = json!(request);
            row["at"] = json!(point(request.lat_udeg, request.lon_udeg));
            row
        });
        let features = plan.names.iter().map(|name| json!({ "name": name.name, "kind": name.kind, "at": [name.cell_x, name.cell_y] }));
        Reply::json(json!({
            "id": plan.body.body_id,
            "name": plan.body.name,
            "grid": grid.map(|grid| {
                let [across_m, down_m] = [0, 2].map(|way| grid.steps_m(grid.height() / 2)[way]);
                json!({ "size": [grid.width(), grid.height()], "cell": [across_m, down_m], "wraps": grid.wraps(), "hasLongitudes": has_longitudes(grid), "bounds": grid.bounds() })
            }),
            "biomes": plan.body.biomes,
            "cities": Vec::from_iter(cities),
            "requests": Vec::from_iter(requests),
            "features": Vec::from_iter(features),
            "channels": CHANNELS,
        }))
    }

    pub(super) fn map(
        &self,
        Window { id, window: [x, y, columns, rows], pixels, layers }: Window,
    ) -> Result<Reply> {
        let (key, atlas) = self.keyed_atlas(&id.source, &id.body)?;
        let grid = atlas.grid().context("it has no surface")?;
        let [width, height] = [grid.width(), grid.height()].map(|cells| cells as f64);
        let is_on_map = (0.5..=width).contains(&columns)
            && (0.5..=height).contains(&rows)
            && x.abs() <= width
            && (0.0..height).contains(&y);
        ensure!(
            is_on_map && (1..=MOST_PIXELS).contains(&pixels),
            "that window is off the map, or too large"
        );
        let rasters = self.rasters.get(key, || Rasters::new(&atlas))?;
        let view = View::window(grid, [x, y], [columns, rows], pixels);
        Reply::picture(&Map::over(&atlas, rasters, view)?.draw(&layers))
    }

    pub(super) fn place(&self, Spot { id, at }: Spot) -> Result<Reply> {
        let atlas = self.atlas(&id.source, &id.body)?;
        let (lat, lon) = atlas.grid().context("it has no surface")?.degrees(at);
        let place = atlas.at(lat, lon)?.context("that is off the map")?;
        let named =
            atlas.plan().names.iter().find(|name| Some(name.feature_id) == place.water_body_id);
        let cities = place
            .province
            .map(|province| atlas.settlements_in(province.province_id))
            .unwrap_or_default();
        Reply::json(json!({
            "height": place.height_m,
            "water": format!("{:?}", place.water).to_lowercase(),
            "waterName": named.map(|name| &name.name),
            "biome": place.biome.name,
            "variant": place.variant,
            "influence": place.influence.map(|influence| &influence.name),
            "province": place.province.map(|province| json!({
                "name": province.name,
                "status": province.status,
                "realm": province.realm_id,
                "area": province.area_m2 as f64 / 1e6,
                "cities": Vec::from_iter(cities.iter().map(|city| json!({ "id": city.settlement_id, "name": city.name }))),
            })),
            "location": place.location,
        }))
    }

    fn origin(&self, atlas: &Atlas) -> Result<Arc<Origin>> {
        let (season, body_id) = (self.open(&Source::Current)?, &atlas.plan().body.body_id);
        let key = plan_key(&season, &Body::plan_id(body_id))?;
        self.origins
            .get(key, || Origin::of(&self.project, &self.season, season.manifest(), body_id))
    }

    /// A word that is 1 if the cells are floats and 0 if they are whole, and then the cells.
    pub(super) fn channel(&self, ChannelId { body, channel }: ChannelId) -> Result<Reply> {
        let channel = CHANNELS
            .iter()
            .find(|known| known.name == channel)
            .context("there is no such channel")?;
        let atlas = self.atlas(&Source::Current, &body)?;
        let origin = (channel.needs > Needs::Plan).then(|| self.origin(&atlas)).transpose()?;
        Reply::words(&match Channels::new(&atlas, origin.as_deref())?.read(channel)? {
            Cells::Real(raster) => [&[1], bytemuck::cast_slice::<f32, u32>(&raster.cells)].concat(),
            Cells::Whole(raster) => [&[0], &raster.cells[..]].concat(),
        })
    }

    pub(super) fn landforms(&self, id: BodyId) -> Result<Reply> {
        let atlas = self.atlas(&Source::Current, &id.body)?;
        let (origin, grid) = (self.origin(&atlas)?, atlas.grid().context("it has no surface")?);
        let shapes = genesis::shapes(&origin.terrain()?.1, atlas.plan()).into_iter().map(|shape| {
            let passes = shape.passes.iter().map(|pass| grid.centre(pass.cell as usize));
            json!({ "role": shape.role, "axis": shape.axis, "passes": Vec::from_iter(passes) })
        });
        Reply::json(Vec::from_iter(shapes))
    }
}
