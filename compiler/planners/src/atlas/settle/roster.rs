//! Who is to be seated: the authored cities, and the settlements that are generated beside them.

use std::borrow::Cow;
use std::cmp::Reverse;

use seasonc_runtime::Seed;
use seasonc_runtime::atlas::{Body, Grid};

use crate::atlas::body::Brief;
use crate::atlas::rules::Role;
use crate::atlas::{City, Generated, Input, Pin, Seat, Spot};
use crate::{Finding, Severity};

/// A body without cities gets at most this many settlements, unless it asks for more.
const MOST_UNASKED: u32 = 12;
const SMALLEST_VILLAGE: u64 = 40;

pub(super) struct Settler<'a> {
    pub city: Cow<'a, City>,
    pub role: &'a Role,
    pub seed: Seed,
    pub basis: [Seed; 2],
    /// Its name is empty until it has a place.
    pub generated: Option<Generated>,
    pub locked: Option<&'a Seat>,
    pub spot: Option<Spot>,
    /// Whether the matching left sites free, but none that it could use.
    pub only_unfit_sites: bool,
}

impl Settler<'_> {
    pub fn cell(&self, grid: &Grid) -> Option<usize> {
        super::cell_of(grid, self.spot.as_ref()?)
    }

    pub fn is_station(&self) -> bool {
        is_station(&self.city)
    }

    /// A generated settlement has no page, so its body's is pointed at.
    pub fn finding(
        &self,
        brief: &Brief,
        severity: Severity,
        code: &str,
        message: String,
    ) -> Finding {
        let thing = match self.generated {
            Some(_) => Body::plan_id(&brief.input.body_id),
            None => format!("city/{}", brief.settlement_id(&self.city.id)),
        };
        Finding::new(severity, code, thing, message)
    }
}

fn is_station(city: &City) -> bool {
    city.pin.is_none() && city.setting.as_deref() == Some("station")
}

/// What stands in for the page of a generated settlement.
pub(in crate::atlas) fn city_of(input: &Input, id: &str, generated: &Generated) -> City {
    City {
        id: id.to_owned(),
        name: generated.name.clone(),
        population: generated.population,
        economic_role: generated.economic_role.clone(),
        founding_age_years: input.founding_age_years,
        ..City::default()
    }
}

/// Every settlement, the largest first.
pub(super) fn gather<'a>(brief: &Brief<'a>, findings: &mut Vec<Finding>) -> Vec<Settler<'a>> {
    let input = brief.input;
    let settler = |city: Cow<'a, City>, generated: Option<Generated>| {
        let mut ids = std::iter::once(&city.id).chain(&city.former_ids);
        let locked = ids.find_map(|id| input.lock.as_ref()?.settlements.get(id));
        Some(Settler {
            role: brief.rules.role(&city.economic_role)?,
            seed: locked.map_or_else(|| input.seed.named("city").named(&city.id), |seat| seat.seed),
            basis: basis(&city),
            city,
            generated,
            locked,
            spot: None,
            only_unfit_sites: false,
        })
    };
    let authored = input.cities.iter().map(|city| settler(Cow::Borrowed(city), None));
    let generated = generate(brief, findings).into_iter().map(|(id, generated)| {
        settler(Cow::Owned(city_of(input, &id, &generated)), Some(generated))
    });
    let mut settlers: Vec<_> = authored.chain(generated).flatten().collect();
    fn size<'a>(settler: &'a Settler) -> (Reverse<u64>, &'a str) {
        (Reverse(settler.city.population), &settler.city.id)
    }
    settlers.sort_by(|a, b| size(a).cmp(&size(b)));
    settlers
}

/// Hashes of the fields that bear on a city's place, and of those that bear on its archetype.
fn basis(city: &City) -> [Seed; 2] {
    let number = |seed: Seed, number: f64| seed.at((number * 1e6).round() as i64);
    let place = Seed::new(is_station(city).into());
    let place = match city.pin {
        Some(Pin::Degrees { lat, lon }) => [lat, lon].into_iter().fold(place.named("deg"), number),
        Some(Pin::Kilometres { x_km, y_km }) => {
            [x_km, y_km].into_iter().fold(place.named("km"), number)
        }
        None => place,
    };
    let kind = Seed::new(city.capital.into()).at(city.corporation.is_some());
    [
        place.named(city.site.map_or("", |site| site.as_str())),
        kind.named(city.archetype.as_deref().unwrap_or("")).named(&city.economic_role),
    ]
}

/// The settlements `~1`, `~2` and so on, sized by rank. Those that a lock holds stay as they are.
fn generate(brief: &Brief, findings: &mut Vec<Finding>) -> Vec<(String, Generated)> {
    let input = brief.input;
    let seats = input.lock.iter().flat_map(|lock| &lock.settlements);
    let unasked = seats.filter(|(_, seat)| seat.generated.as_ref().is_some_and(|one| !one.extra));
    let kept = unasked.filter_map(|(id, _)| id.strip_prefix('~')?.parse().ok()).max();
    let needed = match input.cities.is_empty() && input.extra_settlements == 0 {
        true => (2 * (input.population / 100).max(1).ilog10()).clamp(1, MOST_UNASKED),
        false => 0,
    };
    let is_inhabited = input.population > 0 || !input.cities.is_empty();
    let unasked = if is_inhabited { needed.max(kept.unwrap_or(0).min(MOST_UNASKED)) } else { 0 };
    let count = unasked + input.extra_settlements;
    if count == 0 {
        return Vec::new();
    }
    let Some(body_role) = brief.role else {
        let message = format!("{} has settlements to generate, but no `economic_role`", input.name);
        let finding =
            Finding::new(Severity::Error, "missing-field", Body::plan_id(&input.body_id), message);
        findings.push(finding.field("extra_settlements").hint("add `economic_role`"));
        return Vec::new();
    };

    let mut sizes: Vec<_> = input.cities.iter().map(|city| city.population).collect();
    sizes.sort_unstable();
    let harmonic: f64 = (1..=count).map(|rank| 1.0 / f64::from(rank)).sum();
    let population = |rank: u32| match sizes.get(sizes.len() / 2) {
        Some(median) => (median / u64::from(rank + 1)).max(SMALLEST_VILLAGE),
        None if input.population == 0 => SMALLEST_VILLAGE,
        None => ((input.population as f64 / harmonic / f64::from(rank)).round() as u64).max(1),
    };
    let generated = |rank: u32| {
        let (id, extra) = (format!("~{rank}"), rank > unasked);
        let seed = input.seed.named("generated").at(rank);
        let other_role = brief.rules.roles.iter().max_by_key(|role| seed.named(&role.role));
        let role = other_role.filter(|_| rank > 1 && seed.chance(60)).unwrap_or(body_role);
        let locked =
            input.lock.as_ref().and_then(|lock| lock.settlements.get(&id)?.generated.clone());
        let mut generated = locked.unwrap_or_else(|| Generated {
            name: String::new(),
            population: population(rank),
            economic_role: role.role.clone(),
            extra,
        });
        if brief.rules.role(&generated.economic_role).is_none() {
            generated.economic_role.clone_from(&role.role);
        }
        (id, Generated { extra, ..generated })
    };
    (1..=count).map(generated).collect()
}
