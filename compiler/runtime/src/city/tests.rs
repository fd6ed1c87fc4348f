use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::*;
use crate::Seed;
use crate::atlas::{Elevation, Facing, Grid, Placement, SettlementClass};
use crate::rules::RuleTables;

static RULES: LazyLock<Arc<CityRules>> = LazyLock::new(|| {
    let tables =
        RuleTables::from_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../../content/rules"));
    Arc::new(CityRules::new(&tables.unwrap()).unwrap())
});

/// Consecutive numbers go through every role and archetype, with the rest rolled.
fn settlement(number: usize) -> Settlement {
    let seed = Seed::new(number as u64);
    let pick = |purpose, words: &[&str]| (*seed.named(purpose).pick(words).unwrap()).to_owned();
    let archetypes = RULES.archetypes.len();
    Settlement {
        settlement_id: format!("test/{number}"),
        body_id: "test".into(),
        name: "Test".into(),
        population: *seed.named("people").pick(&[0, 400, 5_000, 40_000, 180_000, 600_000]).unwrap(),
        founding_age_years: seed.named("age").below(450),
        cell_x: Some(0),
        cell_y: Some(0),
        lat_udeg: Some(seed.named("lat").between(-89_000_000, 89_000_000)),
        lon_udeg: Some(179_999_000),
        province_id: Some(1),
        placement: Placement::Matched,
        site: None,
        reason: None,
        facing: *seed.named("facing").pick(Facing::ALL).unwrap(),
        bearing_deg: seed.named("bearing").below(360) as u16,
        seed,
        economic_role: RULES.roles[number / archetypes % RULES.roles.len()].role.clone(),
        extractive: false,
        archetype: RULES.archetypes[number % archetypes].archetype.clone(),
        setting: pick("setting", &["urban", "agricultural", "station"]),
        settlement_pattern: Some(pick("pattern", &["grid", "organic"])).filter(|_| seed.chance(30)),
        capital: false,
        class: SettlementClass::PopulationBudget,
        owner: None,
        faction: None,
        anchor: None,
        world_tier: pick("tier", &["epicenter", "regional", "backwater", "passage", "waypoint"]),
        economic_tier: seed.named("economy").between(1, 5) as u8,
        distribution_index: pick("spread", &["egalitarian", "moderate", "stratified", "extreme"]),
        elevation: Elevation::Middle,
    }
}

fn city(settlement: &Settlement) -> City {
    City::new(settlement, &RULES).unwrap()
}

fn chunks(city: &City) -> Vec<Chunk> {
    city.chunk_positions().map(|position| city.chunk(position).unwrap()).collect()
}

/// The first walkable tile that a flood fill from another does not reach.
fn first_unreached(city: &City) -> Option<TilePos> {
    let Bounds { columns, rows } = city.bounds().grown(1);
    let width = columns.len();
    let mut open = vec![false; width * rows.len()];
    for (position, chunk) in city.chunk_positions().zip(chunks(city)) {
        for at in position.tiles() {
            let index = (at.y - rows.start) as usize * width + (at.x - columns.start) as usize;
            open[index] = chunk.tile(at).is_walkable();
        }
    }
    let mut waiting = Vec::from_iter(open.iter().position(|&is_open| is_open));
    while let Some(index) = waiting.pop() {
        for next in [index - 1, index + 1, index - width, index + width] {
            if std::mem::take(&mut open[next]) {
                waiting.push(next);
            }
        }
    }
    let index = open.iter().position(|&is_open| is_open)?;
    Some(TilePos {
        x: columns.start + (index % width) as i32,
        y: rows.start + (index / width) as i32,
    })
}

fn assert_sound(numbers: std::ops::Range<usize>) {
    use DistrictKind::*;
    for row in numbers.map(settlement) {
        let city = city(&row);
        let has = |kind| city.districts().iter().any(|district| district.kind == kind);
        let guarantees = [
            (0, has(Residential) && has(if row.population < 1_000 { Mixed } else { Commercial })),
            (10_000, has(Entertainment)),
            (100_000, has(Administrative)),
            (500_000, has(Industrial) || has(Special)),
        ];
        let due: Vec<_> = guarantees.iter().filter(|(from, _)| row.population >= *from).collect();
        assert!(due.iter().all(|(_, holds)| *holds), "{row:?}");

        let caps = [
            ("epicenter", 256),
            ("regional", 8),
            ("backwater", 4),
            ("passage", 2),
            ("waypoint", 1),
        ];
        let count = (row.population / 50_000).min(BTreeMap::from(caps)[&*row.world_tier]);
        assert_eq!(city.districts().len(), (count as usize).max(due.len() + 1), "{row:?}");
        assert_eq!(first_unreached(&city), None, "{row:?}");
    }
}

#[test]
fn every_role_and_archetype_keeps_its_guarantees_and_can_be_walked() {
    assert_sound(0..50);
}

#[test]
#[ignore = "slow"]
fn a_thousand_cities_keep_their_guarantees_and_can_be_walked() {
    assert_sound(50..1050);
}

#[test]
#[ignore = "slow"]
fn the_largest_cities_can_be_walked() {
    for number in 0..5 {
        let row = Settlement {
            population: 20_000_000,
            world_tier: "epicenter".into(),
            ..settlement(number)
        };
        assert_eq!(city(&row).districts().len(), 256);
        assert_eq!(first_unreached(&city(&row)), None, "{row:?}");
    }
}

#[test]
fn a_chunk_is_the_same_alone_in_any_order_and_on_any_thread() {
    for row in (0..5).map(settlement) {
        let (first, second) = (city(&row), city(&row));
        let positions: Vec<_> = first.chunk_positions().collect();
        assert!(positions.iter().any(|position| position.x < 0 && position.y < 0));
        let backwards = || positions.iter().rev().map(|&position| second.chunk(position).unwrap());
        let mut theirs: Vec<_> =
            std::thread::scope(|scope| scope.spawn(|| backwards().collect()).join().unwrap());
        theirs.reverse();
        assert!(chunks(&first) == theirs);
    }
}

/// A change here moves players' walls, so it must be meant.
#[test]
fn each_archetype_has_its_golden_tiles() {
    let hash = |row: Settlement| {
        let mut hasher = blake3::Hasher::new();
        for chunk in chunks(&city(&row)) {
            let layers =
                (&chunk.ground[..], &chunk.fixtures[..], &chunk.plot_indices[..], chunk.plots);
            hasher.update(&postcard::to_stdvec(&layers).unwrap());
        }
        hasher.finalize().to_hex()[..8].to_owned()
    };
    assert_eq!(
        Vec::from_iter((0..5).map(settlement).map(hash)).join(" "),
        "6a5b28a0 b4f505e5 f0c9a3b1 53e8a83c 0ebb2efd"
    );
}

#[test]
fn no_economy_name_or_owner_moves_a_wall() {
    for row in (0..5).map(settlement) {
        let poor =
            Settlement { economic_tier: 1, distribution_index: "extreme".into(), ..row.clone() };
        let rich = Settlement {
            economic_tier: 5,
            distribution_index: "egalitarian".into(),
            elevation: Elevation::Highest,
            name: "Another".into(),
            owner: Some("another".into()),
            ..row
        };
        let (poor, rich) = (city(&poor), city(&rich));
        assert!(poor.districts()[0].prosperity_baseline < rich.districts()[0].prosperity_baseline);
        assert_eq!(poor.geometry_hash(), rich.geometry_hash());
        assert!(chunks(&poor) == chunks(&rich));
    }
}

#[test]
fn the_drawn_districts_follow_the_weights() {
    // Manufacturing, with the company town's modifiers, and none below 3.
    let weights = [23, 8, 40, 3, 23, 5, 8, 5, 3];
    let mut counts = [0; 9];
    for number in 0..200 {
        let row = Settlement {
            population: 20_000_000,
            world_tier: "epicenter".into(),
            economic_role: "manufacturing".into(),
            archetype: "company_town".into(),
            ..settlement(number)
        };
        let mix = Charter::new(&row, &RULES).unwrap().district_mix();
        mix[5..].iter().for_each(|&kind| counts[kind as usize] += 1);
    }
    for (count, weight) in counts.into_iter().zip(weights) {
        let expected = f64::from(200 * 251 * weight) / 118.0;
        assert!((f64::from(count) - expected).abs() < 4.0 * expected.sqrt(), "{counts:?}");
    }
}

#[test]
fn a_value_that_hovers_at_a_threshold_does_not_flicker() {
    let fresh = [229, 230, 430, 431, 630, 631].map(|value| RULES.condition(value, None).as_str());
    assert_eq!(fresh, ["broken", "cracked", "cracked", "worn", "worn", "intact"]);

    let mut fortunes = Fortunes::new(&city(&settlement(0)));
    fortunes.set(0, 900).unwrap();
    let changes =
        [635, 625, 635, 625, 600, 635, 625, 660].map(|value| fortunes.set(0, value).unwrap());
    assert_eq!(changes, [false, false, false, false, true, false, false, true]);
    assert_eq!(fortunes.set(999, 0), Err(CityError::NoDistrict(999)));
}

#[test]
fn a_ghost_town_is_broken_and_dark() {
    let mut fortunes = Fortunes::new(&city(&settlement(0)));
    fortunes.set(0, 900).unwrap();
    let plot = Plot { district: Some(0), ..Plot::default() };
    assert_eq!((fortunes.condition(plot), fortunes.is_lit(plot)), (Condition::Intact, true));
    fortunes.is_alive = false;
    assert_eq!((fortunes.condition(plot), fortunes.is_lit(plot)), (Condition::Broken, false));
}

#[test]
fn a_tile_outside_the_city_is_an_error() {
    let city = city(&settlement(0));
    for at in [i32::MIN, i32::MAX, city.bounds().columns.end].map(|x| TilePos { x, y: 0 }) {
        assert_eq!(city.tile(at), Err(CityError::Outside(at)));
    }
    assert!(city.chunk(ChunkPos { x: i32::MAX, y: i32::MIN }).is_err());
}

#[test]
fn a_save_comes_back_whole_or_is_refused() {
    let (own, other) = (city(&settlement(0)), city(&settlement(1)));
    let (at, tile) =
        (TilePos { x: -3, y: 7 }, Tile { ground: Ground::Water, fixture: Fixture::Tank });
    let mut changes = Changes::new(&own);
    changes.set(at, tile).unwrap();
    let save = changes.encode();

    let mut chunk = own.chunk(at.chunk()).unwrap();
    Changes::decode(&save, &own).unwrap().apply(at.chunk(), &mut chunk);
    assert_eq!(chunk.tile(at), tile);
    assert_eq!(Changes::decode(&save, &other), Err(CityError::OtherGeometry));
    for index in 0..save.len() {
        let mut altered = save.clone();
        altered[index] ^= 1;
        assert_eq!(Changes::decode(&altered, &own), Err(CityError::DamagedSave));
        assert_eq!(Changes::decode(&save[..index], &own), Err(CityError::DamagedSave));
    }
}

#[test]
fn the_frame_faces_its_bearing_and_comes_back_over_the_date_line() {
    let globe = Grid::globe(8, 4, 1_000_000.0, -180.0);
    let eastward =
        Settlement { lat_udeg: Some(0), lon_udeg: Some(0), bearing_deg: 90, ..settlement(0) };
    let (lat, lon) = LocalFrame::new(&eastward, &globe).unwrap().to_degrees([0.0, -2000.0]);
    assert!(lat.abs() < 1e-9 && (lon - 0.001_f64.to_degrees()).abs() < 1e-6, "{lat} {lon}");

    for row in (0..20).map(settlement) {
        let frame = LocalFrame::new(&row, &globe).unwrap();
        let (lat, lon) = frame.to_degrees([3000.5, -1234.25]);
        let [x, y] = frame.to_tiles(lat, lon).unwrap();
        assert!((x - 3000.5).abs() < 1e-4 && (y + 1234.25).abs() < 1e-4, "{x} {y}");
    }
}
