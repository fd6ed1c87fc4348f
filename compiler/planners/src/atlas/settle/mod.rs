//! Where each settlement stands, and what kind of place it is.

mod bearing;
mod matching;
mod pins;
mod roster;
mod sites;
mod synthetic;

use std::collections::BTreeMap;

#[cfg(test)]
pub(super) use matching::assign;
pub(super) use roster::city_of;
use seasonc_runtime::atlas::{
    Attractor, Grid, Holding, Placement, SyntheticReason, is_contested, wrap_longitude,
};

use self::roster::Settler;
use self::sites::Sites;
use super::body::Brief;
use super::geography::Geography;
use super::names::Namer;
use super::{Report, Seat, Spot};
use crate::{Finding, Severity};

const ORBIT: Spot =
    Spot { placement: Placement::Orbital, udeg: None, site: None, reason: None, bearing_deg: 0 };

/// Seats every settlement: the locked and the pinned, then those that are matched to sites, then
/// the rest. Without `land` they are all in orbit.
pub(super) fn settle(
    brief: &Brief,
    land: Option<&Geography>,
    namer: &mut Namer,
    findings: &mut Vec<Finding>,
) -> (BTreeMap<String, Seat>, Report) {
    let mut settlers = roster::gather(brief, findings);
    for settler in &mut settlers {
        settler.spot = kept_spot(brief, land, settler, findings);
    }
    let mut report = Report::default();
    if let Some(land) = land.filter(|_| settlers.iter().any(|settler| settler.spot.is_none())) {
        let sites = Sites::find(brief, land);
        pins::seat(brief, land, &sites, &mut settlers, findings);
        report = matching::seat(brief, land, &sites, &mut settlers, findings);
        synthetic::seat(brief, land, &mut settlers);
    }

    let archetypes = archetypes(land, &settlers);
    let seat = |(settler, archetype): (Settler, String)| {
        let mut generated = settler.generated.clone();
        if let Some(generated) = generated.as_mut().filter(|generated| generated.name.is_empty()) {
            let group = land.and_then(|land| Some(land.biome(brief, settler.cell(land.grid())?)));
            let group = group.map_or("airless", |biome| &biome.group);
            generated.name = namer.roll("settlement", group, settler.seed.named("name"));
        }
        let (input, locked) = (brief.input, settler.locked);
        let seat = Seat {
            seed: settler.seed,
            spot: settler.spot.unwrap_or(ORBIT),
            archetype,
            world_tier: locked.map_or(&input.world_tier, |seat| &seat.world_tier).clone(),
            economic_tier: locked.map_or(input.economic_tier, |seat| seat.economic_tier),
            basis: settler.basis,
            generated,
        };
        (settler.city.id.clone(), seat)
    };
    (settlers.into_iter().zip(archetypes).map(seat).collect(), report)
}

/// The place of a settlement that needs no site: the lock's, or orbit.
fn kept_spot(
    brief: &Brief,
    land: Option<&Geography>,
    settler: &Settler,
    findings: &mut Vec<Finding>,
) -> Option<Spot> {
    let city = &settler.city;
    if let Some(seat) = settler.locked.filter(|seat| seat.basis[0] == settler.basis[0]) {
        let stands = |land: &Geography| {
            cell_of(land.grid(), &seat.spot).is_some_and(|cell| land.is_ground(cell))
        };
        if seat.spot.udeg.is_none() || land.is_some_and(stands) {
            return Some(seat.spot);
        }
        let message = format!("the approved site of {} is no longer dry land", city.name);
        let id = brief.settlement_id(&city.id);
        let hint = format!("restore the terrain, or move it with `seasonc unlock SEASON {id}`");
        findings.push(settler.finding(brief, Severity::Error, "site-lost", message).hint(hint));
        return Some(ORBIT);
    }
    if land.is_none() && city.pin.is_some() {
        let message = format!("{} is in orbit, because its body has no land", city.name);
        findings.push(settler.finding(brief, Severity::Note, "pin-moved", message).field("lat"));
    }
    (land.is_none() || settler.is_station()).then_some(ORBIT)
}

/// The archetype of each settler. They are in order of size.
fn archetypes(land: Option<&Geography>, settlers: &[Settler]) -> Vec<String> {
    let province = |settler: &Settler| {
        land.and_then(|land| Some(land.provinces.place(settler.cell(land.grid())?).0))
    };
    let mut holdings = BTreeMap::<usize, Vec<Holding>>::new();
    for (settler, province) in settlers.iter().filter_map(|one| Some((one, province(one)?))) {
        let holder = settler.city.corporation.as_deref().or(settler.city.faction.as_deref());
        let holding = Holding { holder, population: settler.city.population };
        holdings.entry(province).or_default().push(holding);
    }
    holdings.retain(|_, holdings| is_contested(holdings.iter().copied()));

    let archetype = |(rank, settler): (usize, &Settler)| {
        let (city, spot) = (&settler.city, settler.spot.unwrap_or(ORBIT));
        let locked = settler.locked.filter(|seat| seat.basis[1] == settler.basis[1]);
        let given = city.archetype.as_ref().or(locked.map(|seat| &seat.archetype));
        let is_seat = city.capital
            || rank == 0 && settlers.len() >= 3
            || spot.reason == Some(SyntheticReason::PoliticalDecision);
        let token = match given {
            Some(token) => token,
            None if city.corporation.is_some() => "company_town",
            None if is_seat => "admin_capital",
            None if settler.role.is_trade() && spot.site == Some(Attractor::Harbor) => "free_port",
            None if province(settler).is_some_and(|at| holdings.contains_key(&at)) => "contested",
            None if settler.role.is_extractive() => "company_town",
            None => "organic_growth",
        };
        token.to_owned()
    };
    settlers.iter().enumerate().map(archetype).collect()
}

/// The cell of a place, unless it is in orbit or off the map.
pub(super) fn cell_of(grid: &Grid, spot: &Spot) -> Option<usize> {
    let [lat, lon] = spot.udeg?.map(|udeg| f64::from(udeg) / 1e6);
    grid.cell_at(lat, lon)
}

fn microdegrees((lat, lon): (f64, f64)) -> [i32; 2] {
    [lat, wrap_longitude(lon)].map(|degrees| (degrees * 1e6).round() as i32)
}

fn centre_udeg(grid: &Grid, cell: usize) -> [i32; 2] {
    microdegrees(grid.degrees(grid.centre(cell)))
}
