//! Makes the rows from the survey and the decisions. It does not know which of them were locked.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use seasonc_runtime::atlas::{
    AtlasPlan, Attractor, Channel, Elevation, Facing, FeatureName, RasterTile, Settlement,
    SettlementClass, Waters,
};
use seasonc_runtime::season::Packed;

use super::body::Brief;
use super::cells::{chord_m2, vectorised};
use super::features::Feature;
use super::geography::Geography;
use super::names::province_key;
use super::settle::{cell_of, city_of};
use super::{City, Decisions, Seat, biomes, roads, territory};
use crate::Stopwatch;

pub(super) fn derive(
    brief: &Brief,
    geography: Option<Geography>,
    decisions: &Decisions,
    stopwatch: &Stopwatch,
) -> AtlasPlan {
    let body_id = &brief.input.body_id;
    let mut plan = AtlasPlan {
        body: brief.body.clone(),
        waters: Waters {
            body_id: body_id.clone(),
            bodies: Packed::default(),
            segments: Packed::default(),
            catchments: Packed::default(),
            great_rivers: Packed::default(),
        },
        provinces: Vec::new(),
        realms: Vec::new(),
        settlements: stopwatch
            .time("settlements", || settlements(brief, geography.as_ref(), decisions)),
        roads: Vec::new(),
        names: Vec::new(),
        requests: Vec::new(),
        tiles: Vec::new(),
    };
    let Some(mut land) = geography else { return plan };

    plan.roads = stopwatch.time("roads", || roads::lay(brief, &land, &plan.settlements));
    stopwatch.time("provinces", || {
        territory::govern(brief, &mut land, &plan.settlements, &plan.roads);
        plan.realms = territory::realms(brief, &mut land, &plan.settlements, &plan.roads);
    });
    plan.tiles = stopwatch.time("tiles", || tiles(brief, &land));
    plan.body.biomes = Packed(biomes::legend(brief, &land.biomes));

    let name = |feature: &Feature| {
        let (x, y) = land.grid().xy(feature.cell);
        FeatureName {
            body_id: body_id.clone(),
            kind: feature.kind,
            feature_id: feature.id,
            name: decisions.names[&feature.key()].clone(),
            cell_x: x as u32,
            cell_y: y as u32,
            area_m2: feature.area_m2,
        }
    };
    plan.names = land.features.iter().map(name).collect();
    plan.provinces = land.provinces.list;
    for province in &mut plan.provinces {
        province.name.clone_from(&decisions.names[&province_key(province.province_id)]);
    }
    plan.body.land_area_m2 = plan.provinces.iter().map(|province| province.area_m2).sum();
    plan.waters.bodies = Packed(land.water.bodies);
    plan.waters.segments = Packed(land.rivers.segments);
    plan.waters.catchments = Packed(land.rivers.catchments);
    plan.waters.great_rivers = Packed(land.rivers.great);
    plan
}

fn tiles(brief: &Brief, land: &Geography) -> Vec<RasterTile> {
    let (id, grid, masks) = (&brief.input.body_id, land.grid(), &brief.input.overrides);
    let mut tiles = vectorised!(RasterTile::encode(id, Channel::Height, grid, land.ground.heights));
    tiles.extend(RasterTile::encode(id, Channel::Water, grid, &land.water.codes));
    tiles.extend(RasterTile::encode(id, Channel::Biome, grid, &land.biomes));
    tiles.extend(vectorised!(RasterTile::encode(
        id,
        Channel::Location,
        grid,
        &land.provinces.raster
    )));
    if !masks.is_empty() {
        let influences = biomes::influences(grid, masks, &land.water.codes);
        tiles.extend(RasterTile::encode(id, Channel::Override, grid, &influences));
    }
    tiles
}

/// In the order of their ids.
fn settlements(brief: &Brief, land: Option<&Geography>, decisions: &Decisions) -> Vec<Settlement> {
    let input = brief.input;
    let authored: BTreeMap<_, _> = input.cities.iter().map(|city| (&city.id, city)).collect();
    let row = |(id, seat): (&String, &Seat)| {
        let city = match &seat.generated {
            Some(generated) => Cow::Owned(city_of(input, id, generated)),
            None => Cow::Borrowed(authored[id]),
        };
        settlement(brief, land, &city, seat)
    };
    let mut rows: Vec<_> = decisions.settlements.iter().map(row).collect();

    if !rows.iter().any(|row| row.capital) {
        let is_authored = |row: &Settlement| row.class != SettlementClass::OrganicGrowth;
        let largest = rows.iter_mut().min_by_key(|row| Reverse((is_authored(row), row.population)));
        largest.into_iter().for_each(|row| row.capital = true);
    }
    let position =
        |row: &Settlement| land.and_then(|land| Some(land.grid().position(row.cell(land.grid())?)));
    let capitals = rows.iter().filter(|row| row.capital);
    let capitals: Vec<_> = capitals.map(|row| (position(row), row.settlement_id.clone())).collect();
    for row in rows.iter_mut().filter(|row| row.class == SettlementClass::PopulationBudget) {
        let distance =
            |to| position(row).zip(to).map_or(u64::MAX, |(from, to)| chord_m2(from, to).to_bits());
        row.anchor = capitals.iter().min_by_key(|(to, _)| distance(*to)).map(|(_, id)| id.clone());
    }
    rows
}

fn settlement(brief: &Brief, land: Option<&Geography>, city: &City, seat: &Seat) -> Settlement {
    let (input, spot) = (brief.input, &seat.spot);
    let role = brief.rules.role(&city.economic_role).expect("every role was looked up");
    let place = land.and_then(|land| Some((land, cell_of(land.grid(), spot)?)));
    let xy = place.map(|(land, cell)| land.grid().xy(cell));
    let elevation = |(land, cell): (&Geography, usize)| match land.ground.heights[cell] {
        height if height < land.ground.land_heights.at(20) => Elevation::Lowest,
        height if height > land.ground.land_heights.at(80) => Elevation::Highest,
        _ => Elevation::Middle,
    };
    let usual_setting =
        place.map_or("station", |_| brief.class.setting.as_ref().unwrap_or(&role.setting));
    Settlement {
        settlement_id: brief.settlement_id(&city.id),
        body_id: input.body_id.clone(),
        name: city.name.clone(),
        population: city.population,
        founding_age_years: city.founding_age_years,
        cell_x: xy.map(|(x, _)| x as u32),
        cell_y: xy.map(|(_, y)| y as u32),
        lat_udeg: spot.udeg.map(|[lat, _]| lat),
        lon_udeg: spot.udeg.map(|[_, lon]| lon),
        province_id: place
            .map(|(land, cell)| land.provinces.list[land.provinces.place(cell).0].province_id),
        placement: spot.placement,
        site: spot.site,
        reason: spot.reason,
        facing: spot.site.map_or(Facing::Administration, Attractor::facing),
        bearing_deg: spot.bearing_deg,
        seed: seat.seed,
        economic_role: city.economic_role.clone(),
        extractive: role.is_extractive(),
        archetype: seat.archetype.clone(),
        setting: city.setting.as_deref().unwrap_or(usual_setting).to_owned(),
        settlement_pattern: input.settlement_pattern.clone(),
        capital: city.capital,
        class: match (city.headquarters, &city.corporation, &seat.generated) {
            (true, ..) => SettlementClass::NameLocked,
            (_, Some(_), _) => SettlementClass::EconomicTriggered,
            (.., None) => SettlementClass::PopulationBudget,
            (.., Some(_)) => SettlementClass::OrganicGrowth,
        },
        owner: city.corporation.clone(),
        faction: city.faction.clone(),
        anchor: None,
        world_tier: seat.world_tier.clone(),
        economic_tier: seat.economic_tier,
        distribution_index: input.distribution_index.clone(),
        elevation: place.map_or(Elevation::Middle, elevation),
    }
}
