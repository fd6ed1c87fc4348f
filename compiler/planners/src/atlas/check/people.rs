//! Settlements stand on land and are joined by roads, and generated names are unique.

use std::collections::{BTreeMap, BTreeSet};

use seasonc_runtime::atlas::{
    AtlasPlan, Placement, Road, RoadClass, Settlement, SettlementClass, Water,
};

use super::{Checked, Map, require};
use crate::atlas::cells::{RunMap, patches, runs};
use crate::atlas::sets::Sets;

/// What holds with or without a surface.
pub(super) fn rows(plan: &AtlasPlan) -> Checked {
    let settlements = &plan.settlements;
    require!(
        settlements.is_sorted_by(|a, b| a.settlement_id < b.settlement_id),
        "its settlements are out of order"
    );
    let capitals = settlements.iter().filter(|settlement| settlement.capital);
    let capitals: BTreeSet<_> = capitals.map(|capital| &capital.settlement_id).collect();
    for Settlement { settlement_id, anchor, .. } in settlements {
        require!(
            anchor.iter().all(|id| capitals.contains(id)),
            "the anchor of `{settlement_id}` is no capital"
        );
    }

    let (generated, authored): (Vec<_>, Vec<_>) = settlements
        .iter()
        .partition(|settlement| settlement.class == SettlementClass::OrganicGrowth);
    let mut names: BTreeSet<_> = authored.iter().map(|city| &city.name).collect();
    let features = plan.names.iter().map(|feature| &feature.name);
    let provinces = plan.provinces.iter().map(|province| &province.name);
    for name in features.chain(provinces).chain(generated.iter().map(|village| &village.name)) {
        require!(
            !name.is_empty() && names.insert(name),
            "the name `{name}` is empty or used twice"
        );
    }
    Ok(())
}

pub(super) fn places(map: &Map) -> Checked {
    for settlement in &map.plan.settlements {
        let (id, cell) = (&settlement.settlement_id, settlement.cell(map.grid));
        let is_orbital = settlement.placement == Placement::Orbital;
        let stands =
            cell.map_or(is_orbital, |cell| !is_orbital && Water::is_ground(map.water[cell]));
        require!(stands, "`{id}` is not on land");
        let by_degrees = settlement.degrees().and_then(|(lat, lon)| map.grid.cell_at(lat, lon));
        require!(by_degrees == cell, "the latitude and longitude of `{id}` are not in its cell");
        require!(
            settlement.province_id == cell.map(|cell| map.provinces[cell]),
            "`{id}` is not in its province"
        );
    }
    Ok(())
}

pub(super) fn roads(map: &Map) -> Checked {
    let grid = map.grid;
    let cells: BTreeSet<_> = map.plan.settlements.iter().filter_map(|one| one.cell(grid)).collect();
    let towns: BTreeMap<_, _> = cells.into_iter().zip(0..).collect();
    let (mut overland, mut anyhow) = (Sets::new(towns.len()), Sets::new(towns.len()));
    for legs in map.plan.roads.chunk_by(|a, b| (&a.from_id, &a.to_id) == (&b.from_id, &b.to_id)) {
        let Road { from_id, to_id, .. } = &legs[0];
        let [from, to] = [from_id, to_id].map(|id| map.atlas.settlement(id)?.cell(grid));
        let mut reached = from;
        for leg in legs {
            require!(
                reached == Some(leg.path.start as usize),
                "the way from `{from_id}` to `{to_id}` has a gap"
            );
            reached = Some(end_of(map, leg)?);
        }
        require!(reached == to, "the way from `{from_id}` does not reach `{to_id}`");
        let [a, b] = [from, to].map(|cell| cell.map_or(0, |cell| towns[&cell]));
        anyhow.join(a, b);
        if legs.iter().all(|leg| leg.class != RoadClass::SeaLane) {
            overland.join(a, b);
        }
    }

    for (mut networks, barred) in [(overland, Water::Sea), (anyhow, Water::Outside)] {
        let open =
            runs(grid, &map.water, |code| code != barred as u8 && code != Water::Outside as u8);
        let (areas, mut firsts) = (RunMap::numbering(&patches(grid, &open)), BTreeMap::new());
        for (&cell, &town) in &towns {
            let first = *firsts.entry(areas.get(cell)).or_insert(town);
            let (x, y) = grid.xy(cell);
            require!(
                networks.find(first) == networks.find(town),
                "the settlement in cell {x},{y} is cut off"
            );
        }
    }
    Ok(())
}

/// The last cell of a leg that keeps to land, or between its ports to the sea.
fn end_of(map: &Map, leg: &Road) -> Checked<usize> {
    let (cells, from) = (Vec::from_iter(leg.path.cells(map.grid)), &leg.from_id);
    require!(
        cells.len() > 1 && cells.len() == leg.path.steps.len() + 1,
        "a road from `{from}` leaves the map"
    );
    let keeps = match leg.class {
        RoadClass::SeaLane => {
            cells[1..cells.len() - 1].iter().all(|&cell| map.water[cell] == Water::Sea as u8)
        }
        _ => cells.iter().all(|&cell| map.provinces[cell] != 0),
    };
    require!(keeps, "a road from `{from}` runs into the sea, or a sea lane over land");
    let is_wet = |&cell: &usize| [Water::River as u8, Water::Lake as u8].contains(&map.water[cell]);
    let first_wet = cells[1..cells.len() - 1].iter().copied().find(is_wet);
    let is_recorded = first_wet
        .is_none_or(|cell| leg.crossings.iter().any(|crossing| crossing.cell as usize == cell));
    require!(is_recorded, "a road from `{from}` crosses water without a ford, a bridge or a ferry");
    Ok(cells[cells.len() - 1])
}
