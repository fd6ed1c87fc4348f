//! Roads, railways and sea lanes, and where they cross water.

mod guide;
mod links;
mod search;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use seasonc_runtime::atlas::{
    CellPath, Crossing, CrossingKind, RiverSegment, Road, RoadClass, Settlement, Water,
};
use seasonc_runtime::season::Packed;

use self::links::Town;
use self::search::{Surveyor, river_met, strait_met};
use super::body::Brief;
use super::cells::{RunMap, patches, runs};
use super::geography::Geography;

/// Links the settlements, the busiest links first so that lesser ones can share their stretches.
pub(super) fn lay(brief: &Brief, land: &Geography, settlements: &[Settlement]) -> Vec<Road> {
    let (towns, names) = towns(land, settlements);
    if towns.len() < 2 {
        return Vec::new();
    }
    let (mut surveyor, mut roads) = (Surveyor::new(brief, land), Vec::new());
    for link in links::choose(&towns) {
        let [from, to] = link.towns.map(|town| &towns[town]);
        let cells = surveyor.way(from.cell, to.cell, from.landmass != to.landmass);
        let cells = cells.expect("towns are linked only within reach of each other");
        surveyor.build(&cells);
        for (is_sea, cells) in legs(land, &cells) {
            let path = CellPath::through(land.grid(), cells);
            roads.push(Road {
                body_id: brief.input.body_id.clone(),
                from_id: names[link.towns[0]].to_owned(),
                to_id: names[link.towns[1]].to_owned(),
                class: if is_sea { RoadClass::SeaLane } else { class(brief, link.people) },
                people: link.people,
                length_m: path.length_m(land.grid()).round() as u64,
                crossings: Packed(if is_sea {
                    Vec::new()
                } else {
                    crossings(brief, land, cells, &path)
                }),
                path: Packed(path),
            });
        }
    }
    roads.sort_by(|a, b| (&a.from_id, &a.to_id).cmp(&(&b.from_id, &b.to_id)));
    roads
}

/// The settled cells, the most peopled first, and the id of the largest settlement of each.
fn towns<'a>(land: &Geography, settlements: &'a [Settlement]) -> (Vec<Town>, Vec<&'a str>) {
    let grid = land.grid();
    let mut by_cell = BTreeMap::<usize, (u64, &Settlement)>::new();
    for (cell, settlement) in settlements.iter().filter_map(|one| Some((one.cell(grid)?, one))) {
        let (people, largest) = by_cell.entry(cell).or_insert((0, settlement));
        *people = people.saturating_add(settlement.population);
        *largest = if settlement.population > largest.population { settlement } else { largest };
    }
    let mut cells: Vec<_> = by_cell.into_iter().collect();
    cells.sort_by_key(|(_, (people, _))| Reverse(*people));
    let on_map = runs(grid, &land.water.codes, |code| code != Water::Outside as u8);
    let reaches = RunMap::numbering(&patches(grid, &on_map));
    let town = |(cell, (people, largest)): (usize, (u64, &'a Settlement))| {
        let (landmass, reach) = (land.landmasses.of(cell), reaches.get(cell).unwrap_or(0));
        (
            Town { cell, position: grid.position(cell), people, landmass, reach },
            &*largest.settlement_id,
        )
    };
    cells.into_iter().map(town).unzip()
}

/// Cuts a way at each shore, and says which pieces are at sea. Those begin and end ashore.
fn legs<'a>(land: &Geography, cells: &'a [u32]) -> Vec<(bool, &'a [u32])> {
    let is_sea = |&cell: &u32| land.water.codes[cell as usize] == Water::Sea as u8;
    let (mut legs, mut start) = (Vec::new(), 0);
    for piece in cells.chunk_by(|a, b| is_sea(a) == is_sea(b)) {
        if is_sea(&piece[0]) {
            legs.push((true, &cells[start - 1..=start + piece.len()]));
        } else if piece.len() > 1 {
            legs.push((false, piece));
        }
        start += piece.len();
    }
    legs
}

fn class(brief: &Brief, people: u64) -> RoadClass {
    match people as f64 {
        people if people >= brief.limits.rail_people => RoadClass::Rail,
        people if people >= brief.limits.highway_people => RoadClass::Highway,
        people if people >= brief.limits.road_people => RoadClass::Road,
        _ => RoadClass::Track,
    }
}

/// A road that keeps to one water for several cells crosses it once. One that ends on a river does
/// not cross it.
fn crossings(brief: &Brief, land: &Geography, cells: &[u32], path: &CellPath) -> Vec<Crossing> {
    let (mut crossings, mut within) = (Vec::new(), None);
    let end = cells[cells.len() - 1] as usize;
    for (pair, &direction) in cells.windows(2).zip(&path.steps) {
        let (from, to) = (pair[0] as usize, pair[1] as usize);
        if let Some(cell) = strait_met(land, from, to, direction.into()) {
            let bridge = |water_body_id| Crossing {
                cell: cell as u32,
                kind: CrossingKind::Bridge,
                water_body_id,
            };
            crossings.extend(land.water.ids.get(cell).map(bridge));
        }
        let is_lake = land.water.codes[to] == Water::Lake as u8;
        let met = match land.water.ids.get(to).filter(|_| is_lake) {
            Some(lake) => Some((to, CrossingKind::Ferry, lake)),
            None => river_met(land, from, to, direction.into())
                .map(|(cell, river)| (cell, crossing_kind(brief, river), river.water_body_id)),
        };
        if let Some((cell, kind, water_body_id)) = met
            && cell != end
            && (cell != to || within != Some(water_body_id))
        {
            crossings.push(Crossing { cell: cell as u32, kind, water_body_id });
        }
        within = met.filter(|&(cell, ..)| cell == to).map(|(.., id)| id);
    }
    crossings
}

fn crossing_kind(brief: &Brief, river: &RiverSegment) -> CrossingKind {
    let (limits, order, flow) =
        (&brief.limits, f64::from(river.order), f64::from(river.flow_percent) / 100.0);
    if order >= limits.ferry_order || flow >= limits.ferry_flow {
        CrossingKind::Ferry
    } else if order >= limits.bridge_order || flow >= limits.bridge_flow {
        CrossingKind::Bridge
    } else {
        CrossingKind::Ford
    }
}
