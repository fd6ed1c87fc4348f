//! What settlements and roads make of the provinces: their realms and their status.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use seasonc_runtime::atlas::{Economy, Realm, Road, RoadClass, Settlement};

use super::body::Brief;
use super::cells::chord_m2;
use super::geography::Geography;

/// Crossing the roughest province costs this much more than a level one, and a sea this much.
const ROUGH: f64 = 1.5;
const VOYAGE: f64 = 1.5;

/// Marks the locations that roads run through, and gives each province its status.
pub(super) fn govern(
    brief: &Brief,
    land: &mut Geography,
    settlements: &[Settlement],
    roads: &[Road],
) {
    let (grid, provinces) = (&land.ground.grid, &mut land.provinces);
    let owned =
        settlements.iter().filter_map(|one| Some((&one.settlement_id, one.owner.as_ref()?)));
    let owners: BTreeMap<_, _> = owned.collect();
    for road in roads.iter().filter(|road| road.class != RoadClass::SeaLane) {
        let mut ends = [&road.from_id, &road.to_id].into_iter();
        let owner = ends.find_map(|id| owners.get(id).copied());
        let mut crossed = Vec::new();
        for cell in road.path.cells(grid) {
            provinces.location_mut(cell).on_road = true;
            crossed.extend(owner.map(|_| provinces.place(cell).0));
        }
        crossed.sort_unstable();
        crossed.dedup();
        crossed
            .into_iter()
            .for_each(|at| provinces.list[at].detail.road_owners.extend(owner.cloned()));
    }

    let mut residents = vec![Vec::new(); provinces.list.len()];
    for (cell, settlement) in settlements.iter().filter_map(|one| Some((one.cell(grid)?, one))) {
        residents[provinces.place(cell).0].push(settlement);
    }
    let economy = Economy { corporations: brief.input.corporations.clone(), ..Economy::default() };
    for (province, residents) in provinces.list.iter_mut().zip(residents) {
        province.status = economy.status(&province.detail, &residents);
    }
}

/// Gives each province to the faction that has a city the least travel away. Of several in one
/// province a capital comes first, and then the largest. Land that no way leads to stays free.
pub(super) fn realms(
    brief: &Brief,
    land: &mut Geography,
    settlements: &[Settlement],
    roads: &[Road],
) -> Vec<Realm> {
    let mut factions = BTreeMap::<&String, Vec<(&Settlement, usize)>>::new();
    for city in settlements {
        if let Some((faction, cell)) = city.faction.as_ref().zip(city.cell(land.grid())) {
            factions.entry(faction).or_default().push((city, land.provinces.place(cell).0));
        }
    }
    if factions.is_empty() {
        return Vec::new();
    }
    let ways = ways(land, roads);
    let (mut realms, mut open) = (Vec::new(), BinaryHeap::new());
    for (faction, mut cities) in factions {
        cities.sort_by_key(|(city, _)| Reverse(city.population));
        open.extend(cities.iter().map(|&(city, province)| {
            Reverse((0, Reverse((city.capital, city.population)), realms.len(), province))
        }));
        let (body_id, seat) = (brief.input.body_id.clone(), cities[0].0.settlement_id.clone());
        realms.push(Realm { body_id, realm_id: faction.clone(), seat, area_m2: 0 });
    }
    while let Some(Reverse((cost, size, realm, at))) = open.pop() {
        let province = &mut land.provinces.list[at];
        if province.realm_id.is_none() {
            province.realm_id = Some(realms[realm].realm_id.clone());
            realms[realm].area_m2 += province.area_m2;
            open.extend(
                ways[at].iter().map(|&(next, step)| Reverse((cost + step, size, realm, next))),
            );
        }
    }
    realms.retain(|realm| realm.area_m2 > 0);
    realms
}

/// From each province, its neighbours and the far ends of its sea lanes, each with a cost.
fn ways(land: &Geography, roads: &[Road]) -> Vec<Vec<(usize, u64)>> {
    let (grid, list) = (land.grid(), &land.provinces.list);
    let going = |at: usize| {
        let locations = &list[at].detail.locations;
        let roughness: f64 = locations.iter().map(|location| f64::from(location.roughness)).sum();
        1.0 + ROUGH * roughness / 100.0 / locations.len() as f64
    };
    let centre = |at: usize| grid.position(list[at].detail.centre as usize);
    let overland = land.provinces.neighbours.iter().map(|pair| {
        let [a, b] = pair.map(|at| at as usize);
        (a, b, chord_m2(centre(a), centre(b)).sqrt() * (going(a) + going(b)) / 2.0)
    });
    let lanes = roads.iter().filter(|road| road.class == RoadClass::SeaLane).filter_map(|lane| {
        let ports = [lane.path.start as usize, lane.path.cells(grid).last()?];
        let [a, b] = ports.map(|port| land.provinces.place(port).0);
        Some((a, b, VOYAGE * lane.length_m as f64))
    });
    let mut ways = vec![Vec::new(); list.len()];
    for (a, b, cost) in overland.chain(lanes) {
        ways[a].push((b, cost as u64 + 1));
        ways[b].push((a, cost as u64 + 1));
    }
    ways
}
