//! Cities, from their districts down to their tiles.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use seasonc_runtime::atlas::{Body, Economy};
use seasonc_runtime::city::{Bounds, City, DISTRICT_TILES, Fortunes, Plot, TILE_MM, TilePos};
use serde::Deserialize;
use serde_json::json;

use super::server::Reply;
use super::{Lab, Source, plan_key};
use crate::export::city::{View, draw};

const MOST_PIXELS: usize = 5000 * 4000;

#[derive(Deserialize)]
pub(super) struct CityId {
    city: String,
    /// In thousandths, in place of each district's own.
    prosperity: Option<u16>,
}

#[derive(Deserialize)]
pub(super) struct Window {
    #[serde(flatten)]
    id: CityId,
    /// The first column and row, and how many of each.
    window: [i32; 4],
    /// Above 1, the pixels of a tile, with roofs off. Otherwise minus the tiles of a pixel.
    zoom: i32,
}

#[derive(Deserialize)]
pub(super) struct Spot {
    #[serde(flatten)]
    id: CityId,
    at: TilePos,
}

impl Lab {
    fn laid_out(&self, id: &CityId) -> Result<(Arc<City>, Fortunes)> {
        let (season, body_id) =
            (self.open(&Source::Current)?, id.city.split('/').next().unwrap_or_default());
        let atlas_key = plan_key(&season, &Body::plan_id(body_id))?;
        let atlas = self.atlases.get(atlas_key.clone(), || Ok(season.atlas(body_id)?))?;
        let settlement = atlas
            .settlement(&id.city)
            .with_context(|| format!("the season has no city `{}`", id.city))?;
        let key = [atlas_key, plan_key(&season, "world")?, id.city.clone()].join(" ");
        let city = self.cities.get(key, || Ok(City::new(settlement, &season.city_rules()?)?))?;
        let mut fortunes = Fortunes::new(&city);
        match id.prosperity {
            Some(prosperity) => fortunes.reset(prosperity.min(1000)),
            None => {
                fortunes.is_alive =
                    atlas.is_alive(settlement, &Economy::as_planned(&season.world()?))
            }
        }
        Ok((city, fortunes))
    }

    pub(super) fn city(&self, id: CityId) -> Result<Reply> {
        let (city, fortunes) = self.laid_out(&id)?;
        let Bounds { columns, rows } = city.bounds();
        let districts = (0..).zip(city.districts()).zip(fortunes.districts()).map(
            |((at, district), prosperity)| {
                json!({
                    "kind": district.kind,
                    "character": district.character,
                    "layout": district.layout,
                    "first": [district.first_tile.x, district.first_tile.y],
                    "prosperity": prosperity.current,
                    "condition": fortunes.condition(Plot { district: Some(at), ..Plot::default() }),
                })
            },
        );
        Reply::json(json!({
            "settlement": city.settlement(),
            "isAlive": fortunes.is_alive,
            "window": [columns.start, rows.start, columns.len(), rows.len()],
            "tileMetres": f64::from(TILE_MM) / 1e3,
            "districtTiles": DISTRICT_TILES,
            "districts": Vec::from_iter(districts),
        }))
    }

    pub(super) fn streets(
        &self,
        Window { id, window: [x, y, columns, rows], zoom }: Window,
    ) -> Result<Reply> {
        let (city, fortunes) = self.laid_out(&id)?;
        let within = |start: i32, count: i32, all: &std::ops::Range<i32>| {
            start.max(all.start)..start.saturating_add(count).min(all.end)
        };
        let window = Bounds {
            columns: within(x, columns, &city.bounds().columns),
            rows: within(y, rows, &city.bounds().rows),
        };
        let (view, tiles) = match zoom.clamp(-16, 24) {
            zoom @ 2.. => {
                (View::Floors { pixels_a_tile: zoom as u32 }, MOST_PIXELS / (zoom * zoom) as usize)
            }
            zoom => (
                View::Roofs { tiles_a_pixel: zoom.unsigned_abs().max(1) },
                MOST_PIXELS * (zoom * zoom).max(1) as usize,
            ),
        };
        ensure!(
            (1..=tiles).contains(&(window.columns.len() * window.rows.len())),
            "that window is outside the city, or too large"
        );
        Reply::picture(&draw(&city, &fortunes, &window, view))
    }

    pub(super) fn tile(&self, Spot { id, at }: Spot) -> Result<Reply> {
        let (city, fortunes) = self.laid_out(&id)?;
        let chunk = city.chunk(at.chunk())?;
        let (tile, plot) = (chunk.tile(at), chunk.plot(at));
        Reply::json(json!({
            "ground": tile.ground,
            "fixture": tile.fixture,
            "isWalkable": tile.is_walkable(),
            "district": plot.district,
            "zoning": plot.zoning,
            "storeys": plot.storeys,
            "condition": fortunes.condition(plot),
        }))
    }
}
