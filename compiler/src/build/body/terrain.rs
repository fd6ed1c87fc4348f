//! Where a body's heights come from, and rolling those that come from a recipe.

use anyhow::Result;
use seasonc_planners::genesis::{self, Order, Sketch};
use seasonc_planners::{Stopwatch, atlas};
use seasonc_runtime::Seed;
use seasonc_runtime::atlas::Grid;
use serde::Serialize;

use super::BodyInput;
use crate::build::cache::{self, Cache};
use crate::ingest::recipe::{Rolled, Wish};

/// Where a body's heights come from.
#[derive(Clone, Debug, Serialize)]
pub enum Terrain {
    /// It is a gas body.
    None,
    /// The BLOB with that hash.
    Heightmap([u8; 32]),
    Recipe(Box<Order>),
}

impl BodyInput {
    /// Takes on its recipe and intents. What the body says itself comes before what its recipe says.
    pub(super) fn wish(&mut self, wish: &Wish, rules: &atlas::Rules) {
        self.intents.clone_from(&wish.intents);
        self.atlas
            .reserved_names
            .extend(wish.intents.iter().filter_map(|intent| intent.name.clone()));
        for (_, site) in &mut self.sited {
            *site = wish.intent(site).map(|intent| intent.id.clone()).unwrap_or_default();
        }
        let Some(Rolled { world, surface, outline, seed }) = &wish.rolled else { return };
        let (input, recipe) = (&mut self.atlas, world.recipe.clone());
        input.surface = Some(*surface);
        if input.rainfall.is_none() {
            input.rainfall = Some(recipe.rainfall.pattern.clone());
            input.orographic_strength =
                recipe.rainfall.orographic_strength.map(|strength| strength.0);
        }
        input.wind_deg =
            input.wind_deg.or(recipe.rainfall.wind_azimuth_deg.map(|wind| wind.0.into()));
        input.naming_register = input.naming_register.take().or(recipe.name_style.clone());

        let shaping = wish.intents.iter().filter(|intent| !intent.kind.only_chooses());
        self.terrain = Terrain::Recipe(Box::new(Order {
            recipe,
            intents: shaping
                .map(|intent| genesis::document::Intent { name: None, ..intent.clone() })
                .collect(),
            outline: outline.clone(),
            seed: terrain_seed(input, *seed),
            wind: rules.wind(input),
            sea_level_m: input.sea_level_m.map(|level| level as f32),
        }));
    }

    /// The same body as it would be with that `seed`, and nothing of it approved.
    pub fn with_seed(&self, seed: i64) -> Self {
        let mut body = self.clone();
        if let Terrain::Recipe(order) = &mut body.terrain {
            let seed = terrain_seed(&body.atlas, Some(seed));
            body.atlas.lock.take_if(|_| seed != order.seed);
            order.seed = seed;
        }
        body
    }
}

fn terrain_seed(body: &atlas::Input, authored: Option<i64>) -> Seed {
    body.seed.named("terrain").at(authored.unwrap_or(0))
}

/// Rolls a terrain, unless the cache has it. It is kept apart from the atlas, so that editing a city
/// does not roll it again.
pub(super) fn rolled(
    order: &Order,
    body: &atlas::Input,
    grid: &Grid,
    cache: &Cache,
    stopwatch: &Stopwatch,
) -> Result<genesis::Terrain> {
    let key = cache::key("terrain", &(order, body.surface, grid.radius_m()));
    let kept = stopwatch.time("cache", || {
        let (sketch, bytes) = cache.entry::<Sketch>(key)?;
        let (heights, rest) = bytes.split_at_checked(4 * grid.cells())?;
        let (rain_shares, terranes) = rest.split_at_checked(4 * grid.cells())?;
        let [heights, rain_shares] = [heights, rain_shares].map(bytemuck::pod_collect_to_vec);
        Some(genesis::Terrain { heights, rain_shares, terranes: terranes.to_vec(), sketch })
    });
    if let Some(terrain) = kept {
        return Ok(terrain);
    }
    let terrain = genesis::generate(order, grid, stopwatch);
    let parts = [
        bytemuck::cast_slice(&terrain.heights),
        bytemuck::cast_slice(&terrain.rain_shares),
        &terrain.terranes[..],
    ];
    stopwatch.time("cache", || cache.store(key, &terrain.sketch, &parts))?;
    Ok(terrain)
}
