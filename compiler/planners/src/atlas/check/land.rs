//! Areas add up, and water crosses borders only at pour points.

use super::{Checked, Map, agrees, require};
use crate::atlas::drainage::Directions;

pub(super) fn areas(map: &Map) -> Checked {
    let (grid, provinces) = (map.grid, &map.plan.provinces);
    require!(
        provinces.is_sorted_by(|a, b| a.province_id < b.province_id),
        "its provinces are out of order"
    );
    let mut measured = vec![0.0; 1 << u16::BITS];
    for (y, row) in map.atlas.locations()?.chunks_exact(grid.width()).enumerate() {
        row.iter().for_each(|&number| measured[usize::from(number)] += grid.cell_area_m2(y));
    }
    let mut measured = measured.into_iter().skip(1);
    let total = |areas: &mut dyn Iterator<Item = u64>| areas.map(u128::from).sum::<u128>();
    for province in provinces {
        let (id, locations) = (province.province_id, &province.detail.locations);
        let is_true = locations.iter().all(|location| {
            measured
                .next()
                .is_some_and(|area_m2| area_m2 > 0.0 && agrees(location.area_m2, area_m2))
        });
        let sum = total(&mut locations.iter().map(|location| location.area_m2));
        require!(
            is_true && sum == province.area_m2.into(),
            "the areas of province {id} do not add up"
        );
        let mut cells =
            locations.iter().map(|location| location.centre).chain([province.detail.centre]);
        let is_within = cells.all(|cell| map.provinces.get(cell as usize) == Some(&id));
        require!(is_within && !locations.is_empty(), "a centre of province {id} is outside it");
        let is_realm = |id: &String| map.plan.realms.iter().any(|realm| realm.realm_id == *id);
        require!(
            province.realm_id.as_ref().is_none_or(is_realm),
            "province {id} is in an unknown realm"
        );
    }
    let sum = total(&mut provinces.iter().map(|province| province.area_m2));
    require!(sum == map.plan.body.land_area_m2.into(), "its provinces do not add up to its land");
    for realm in &map.plan.realms {
        let held =
            provinces.iter().filter(|province| province.realm_id.as_ref() == Some(&realm.realm_id));
        let sum = total(&mut held.map(|province| province.area_m2));
        require!(
            sum == realm.area_m2.into(),
            "the provinces of `{}` do not add up",
            realm.realm_id
        );
    }
    Ok(())
}

pub(super) fn pour_points(map: &Map, directions: &Directions) -> Checked {
    let mut found = Vec::new();
    for (cell, &province) in map.provinces.iter().enumerate() {
        let below = map.provinces[directions.receiver(cell)];
        if below != province && below != 0 {
            found.push((province, cell as u32));
        }
    }
    found.sort_unstable();
    let listed = map.plan.provinces.iter().flat_map(|province| {
        province.detail.pour_points.iter().map(|&cell| (province.province_id, cell))
    });
    require!(listed.eq(found), "water crosses its borders elsewhere than at its pour points");
    Ok(())
}
