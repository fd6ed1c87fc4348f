//! Matches cities to sites, by the Hungarian method.

use std::cmp::Reverse;

use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;
use rstar::RTree;
use seasonc_runtime::atlas::{Attractor, Placement};

use super::roster::Settler;
use super::sites::{Site, Sites};
use super::{bearing, centre_udeg};
use crate::atlas::body::Brief;
use crate::atlas::cells::chord_m2;
use crate::atlas::geography::Geography;
use crate::atlas::rules::Tier;
use crate::atlas::{Choice, Report, Spot};
use crate::{Finding, Severity};

/// Each weight outweighs the sum of all lesser ones, for up to 2,000 cities.
const SEATED: i64 = 100_000_000_000_000;
const SCORE: i64 = 1_000_000_000;
const LARGEST_CITY: u128 = 1000;
/// Sites are thinned until each has this share of a city's part of the land.
const ROOM_SHARE: f64 = 1.0 / 9.0;
const RUNNERS_UP: usize = 3;

pub(super) fn seat(
    brief: &Brief,
    land: &Geography,
    sites: &Sites,
    settlers: &mut [Settler],
    findings: &mut Vec<Finding>,
) -> Report {
    let waiting = (0..settlers.len()).filter(|&at| settlers[at].spot.is_none());
    let waiting: Vec<_> = waiting.take(brief.limits.matched_cities as usize).collect();
    let mut report = Report::default();
    if waiting.is_empty() {
        return report;
    }
    let sites = thin(land, sites, settlers, &waiting);
    let score = |settler: &Settler, site: &Site| {
        let score = settler.role.score(site.kind);
        let is_fit = score > 0 && f64::from(score) / 10.0 >= brief.limits.unfit_site_score;
        settler.city.site.map_or(is_fit, |wanted| wanted == site.kind).then_some(score)
    };
    let largest = u128::from(settlers[waiting[0]].city.population.max(1));
    let weight = |settler: &Settler, site: &Site| {
        let people = 1 + (u128::from(settler.city.population) * LARGEST_CITY / largest) as i64;
        Some(SEATED + SCORE * i64::from(score(settler, site)?) + people * i64::from(site.quality))
    };

    let mut holders = vec![None; sites.len()];
    for is_first_round in [true, false] {
        let plays = |&at: &usize| (settlers[at].role.tier == Tier::A) == is_first_round;
        let cities: Vec<_> = waiting.iter().copied().filter(plays).collect();
        let free: Vec<_> = (0..sites.len()).filter(|&site| holders[site].is_none()).collect();
        let weight = |city: usize, site: usize| weight(&settlers[cities[city]], &sites[free[site]]);
        for (city, site) in assign(cities.len(), free.len(), weight) {
            holders[free[site]] = Some(cities[city]);
        }
    }

    sites.iter().for_each(|site| *report.sites.entry(site.kind).or_default() += 1);
    let is_any_left = holders.contains(&None);
    for at in waiting {
        let settler = &settlers[at];
        let own = holders.iter().position(|&holder| holder == Some(at));
        let mut ranked: Vec<_> =
            (0..sites.len()).filter(|&site| score(settler, &sites[site]).is_some()).collect();
        ranked.sort_by_cached_key(|&site| {
            (Some(site) != own, Reverse(weight(settler, &sites[site])))
        });
        let choice = |&site: &usize| Choice {
            site: sites[site].kind,
            udeg: centre_udeg(land.grid(), sites[site].cell),
            score: settler.role.score(sites[site].kind),
            quality: sites[site].quality,
            taken_by: holders[site].map(|holder| settlers[holder].city.id.clone()),
        };
        report.choices.insert(
            settler.city.id.clone(),
            ranked.iter().take(1 + RUNNERS_UP).map(choice).collect(),
        );

        let own = own.map(|site| sites[site]);
        findings.extend(complaint(brief, settler, own, is_any_left));
        settlers[at].only_unfit_sites = own.is_none() && is_any_left;
        settlers[at].spot = own.map(|site| Spot {
            placement: Placement::Matched,
            udeg: Some(centre_udeg(land.grid(), site.cell)),
            site: Some(site.kind),
            reason: None,
            bearing_deg: bearing::of_site(land, site.kind, site.cell),
        });
    }
    report
}

/// The pairs of a row and a column with the greatest total weight. Weights are above zero, and a
/// pair without one is never made.
pub(in crate::atlas) fn assign(
    rows: usize,
    columns: usize,
    weight: impl Fn(usize, usize) -> Option<i64>,
) -> Vec<(usize, usize)> {
    if rows == 0 {
        return Vec::new();
    }
    // The solver needs a column for every row.
    let weight =
        |(row, column)| if column < columns { weight(row, column).unwrap_or(0) } else { 0 };
    let weights = Matrix::from_fn(rows, columns.max(rows), weight);
    kuhn_munkres(&weights).1.into_iter().enumerate().filter(|&pair| weights[pair] > 0).collect()
}

/// Sites that keep their distance from each other and from the cities already seated. The kinds
/// take turns, and those in demand take more.
fn thin(land: &Geography, sites: &Sites, settlers: &[Settler], waiting: &[usize]) -> Vec<Site> {
    let mut demand = [waiting.len(); Attractor::ALL.len()];
    let mut is_asked_for = [false; Attractor::ALL.len()];
    for settler in waiting.iter().map(|&at| &settlers[at]) {
        let best = Attractor::ALL.iter().copied().max_by_key(|&kind| settler.role.score(kind));
        settler.city.site.or(best).into_iter().for_each(|kind| demand[kind as usize] += 14);
        settler.city.site.into_iter().for_each(|kind| is_asked_for[kind as usize] = true);
    }
    let mut sites: Vec<_> = sites.all().collect();
    if sites.iter().filter(|site| site.quality > 0).count() >= 8 * waiting.len() {
        sites.retain(|site| site.quality > 0);
    }
    sites.sort_unstable_by_key(|site| (site.kind, Reverse(site.rank())));
    let turn = |(place, site): (usize, &Site)| {
        let kind = site.kind as usize;
        ((place << 20) / demand[kind], !is_asked_for[kind], *site)
    };
    let kinds = sites.chunk_by(|a, b| a.kind == b.kind);
    let mut turns: Vec<_> = kinds.flat_map(|kind| kind.iter().enumerate().map(turn)).collect();
    turns.sort_unstable_by_key(|&(turn, is_unasked, site)| (turn, is_unasked, site.kind));

    let grid = land.grid();
    let room_m2 = land.ground.land_m2 * ROOM_SHARE / settlers.len().max(4) as f64;
    let room_m2 =
        room_m2.max(2.2 * f64::from(longest_step_m(land)) * f64::from(longest_step_m(land)));
    let seated = settlers.iter().filter_map(|settler| settler.cell(grid));
    let seated = RTree::bulk_load(seated.map(|cell| grid.position(cell)).collect());
    let (mut kept, mut positions) = (Vec::new(), Vec::new());
    for (.., site) in turns {
        let position = grid.position(site.cell);
        let is_crowded = positions.iter().any(|&other| chord_m2(position, other) < room_m2)
            || seated.locate_within_distance(position, room_m2).next().is_some();
        if !is_crowded {
            kept.push(site);
            positions.push(position);
        }
    }
    kept
}

/// The longer side of the largest cell.
fn longest_step_m(land: &Geography) -> f32 {
    let steps = land.grid().steps_m(land.grid().height() / 2);
    steps[0].max(steps[2])
}

/// What an author should know of a city's site, or of its lack of one.
fn complaint(
    brief: &Brief,
    settler: &Settler,
    site: Option<Site>,
    is_any_left: bool,
) -> Option<Finding> {
    let (name, role) = (&settler.city.name, &settler.role.role);
    let is_poor = |kind| f64::from(settler.role.score(kind)) / 10.0 < brief.limits.poor_site_score;
    let (code, field, message) = match (site, settler.city.site) {
        _ if settler.generated.is_some() => return None,
        (Some(Site { kind, .. }), None) if is_poor(kind) => (
            "poor-site",
            "economic_role",
            format!("{name} stands on a {kind} site, which suits {role} poorly"),
        ),
        (None, Some(kind)) => ("no-site", "site", format!("no {kind} site is free for {name}")),
        (None, None) if is_any_left => (
            "no-site",
            "economic_role",
            format!("only sites unfit for {role} were left for {name}"),
        ),
        _ => return None,
    };
    let finding = settler.finding(brief, Severity::Warning, code, message).field(field);
    Some(finding.hint("pin it with `lat` and `lon`, or change its `site` or `economic_role`"))
}
