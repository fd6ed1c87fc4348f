use std::collections::BTreeSet;

use seasonc_runtime::atlas::{Attractor, Placement, SettlementClass, Status, SyntheticReason};

use super::*;
use crate::atlas::settle::assign;

/// The oracle: the best total over every set of columns that the rows so far could have taken.
fn best_total(weights: &[Vec<Option<i64>>], columns: usize) -> i64 {
    let mut best = vec![0; 1 << columns];
    for row in weights {
        let take = |set: usize, column: usize| Some(best[set ^ 1 << column] + row[column]?);
        let choices = |set: usize| {
            (0..columns)
                .filter(move |column| set >> column & 1 == 1)
                .filter_map(move |column| take(set, column))
        };
        best = (0..best.len()).map(|set| choices(set).fold(best[set], i64::max)).collect();
    }
    best[best.len() - 1]
}

#[test]
fn the_matching_is_the_optimum_of_an_exhaustive_search() {
    for seed in (0..400).map(Seed::new) {
        let [rows, columns] = [0, 1].map(|axis| seed.at(axis).below(11) as usize);
        let weight = |roll: Seed| {
            roll.chance(60).then(|| {
                100_000_000_000_000
                    + 1_000_000_000 * i64::from(roll.at(0).below(11))
                    + i64::from(roll.at(1).below(100_000))
            })
        };
        let row = |row| {
            (0..columns).map(|column| weight(seed.named("weight").nth(row).nth(column))).collect()
        };
        let weights: Vec<Vec<_>> = (0..rows).map(row).collect();
        let pairs = assign(rows, columns, |row, column| weights[row][column]);
        assert_eq!(BTreeSet::from_iter(pairs.iter().map(|pair| pair.1)).len(), pairs.len());
        assert_eq!(
            pairs.iter().map(|&(row, column)| weights[row][column].unwrap()).sum::<i64>(),
            best_total(&weights, columns)
        );
    }
}

#[test]
fn a_few_cities_get_the_sites_that_suit_them_best_and_keep_apart() {
    let atlas = World::settled(10).atlas();
    let (grid, rows) = (atlas.grid().unwrap(), &atlas.plan().settlements);
    for (at, row) in rows.iter().enumerate() {
        let role = RULES.role(&row.economic_role).unwrap();
        assert!(role.score(row.site.unwrap()) >= 8, "{row:?}");
        let near = Vec::from_iter(grid.around(row.cell(grid).unwrap(), 2));
        assert!(rows[..at].iter().all(|other| !near.contains(&other.cell(grid).unwrap())));
    }
}

#[test]
fn an_authored_site_beats_the_role() {
    let mut world = World::settled(6);
    world.input.cities[3].site = Some(Attractor::Barrier);
    assert_eq!(row(&world.atlas(), "c3").site, Some(Attractor::Barrier));
}

#[test]
fn cities_beyond_the_matching_are_synthetic_and_say_why() {
    let mut world = World::settled(300);
    world.set("matched_cities", 3.0);
    let atlas = world.atlas();
    assert_eq!(row(&atlas, "c2").placement, Placement::Matched);
    assert_eq!(row(&atlas, "c3").reason, Some(SyntheticReason::PopulationOverflow));
    assert_eq!(row(&atlas, "c4").reason, Some(SyntheticReason::CorpExpansion));
    let cells = atlas.plan().settlements.iter().map(|row| (row.cell_x, row.cell_y));
    assert_eq!(BTreeSet::from_iter(cells).len(), 300);
}

#[test]
fn a_pin_is_moved_ashore_from_three_cells_and_no_more() {
    let mut world = World::flat(40, 20, |x, _| 10.0 * (x - 19.5));
    world.pin("dry", [25, 5]);
    world.pin("damp", [17, 10]);
    assert_eq!(world.findings(), ["pin-moved city/terra/damp"]);
    let atlas = world.atlas();
    let cells = ["dry", "damp"].map(|id| row(&atlas, id).cell_x.zip(row(&atlas, id).cell_y));
    assert_eq!(cells, [Some((25, 5)), Some((20, 10))]);

    world.pin("lost", [50, 10]);
    world.pin("wet", [16, 10]);
    assert_eq!(world.findings()[1..], ["pin-off-map city/terra/lost", "pin-at-sea city/terra/wet"]);
    assert_eq!(world.try_plan().unwrap_err()[2].message, "WET is pinned at sea, 4.0 km from land");
}

#[test]
fn a_body_without_cities_shares_its_people_among_generated_ones() {
    let mut world = World::settled(0);
    world.input.population = 120_000;
    let atlas = world.atlas();
    let rows = &atlas.plan().settlements;
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row.population)),
        [48_980, 24_490, 16_327, 12_245, 9_796, 8_163]
    );
    assert!(rows.iter().all(|row| row.class == SettlementClass::OrganicGrowth));
    assert_eq!((rows[0].capital, &*rows[0].archetype), (true, "admin_capital"));
}

#[test]
fn no_generated_name_is_an_authored_one() {
    let mut world = World::settled(0);
    let name = world.atlas().plan().provinces[0].name.clone();
    world.input.reserved_names = vec![name.to_uppercase()];
    assert!(world.atlas().plan().provinces.iter().all(|province| province.name != name));
}

#[test]
fn a_company_town_is_abandoned_when_its_owner_fails() {
    let mut world = World::settled(0);
    world.input.cities =
        vec![City { corporation: Some("mines".into()), ..city("pit", 900, "mining") }];
    let atlas = world.atlas();
    let province = atlas.province(row(&atlas, "pit").province_id.unwrap()).unwrap();
    let mut economy = seasonc_runtime::atlas::Economy::default();
    assert_eq!([province.status, atlas.status(province, &economy)], [Status::Extractive; 2]);
    economy.corporations.insert("mines".into(), 0.4);
    assert_eq!(atlas.status(province, &economy), Status::Abandoned);
}

#[test]
fn each_faction_holds_the_land_round_all_its_cities() {
    let mut world = World::settled(12);
    world.set("province_cells", 30.0);
    let atlas = world.atlas();
    let realms = atlas.plan().realms.iter().map(|realm| (&*realm.realm_id, &*realm.seat));
    assert!(realms.eq([("Faction 0", "terra/c0"), ("Faction 1", "terra/c1")]));
    for seat in ["c0", "c1", "c4", "c5", "c8", "c9"].map(|id| row(&atlas, id)) {
        assert_eq!(atlas.province(seat.province_id.unwrap()).unwrap().realm_id, seat.faction);
    }
}
