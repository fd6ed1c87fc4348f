use seasonc_runtime::atlas::{Placement, Run, Water};
use seasonc_runtime::rules::RuleTable;

use super::terrain::grids;
use super::*;

#[test]
fn every_shape_of_terrain_in_every_class_passes_the_check() {
    let classes = ["temperate", "arid", "barren", "ice", "ocean"];
    for (number, (grid, shape)) in
        grids().iter().flat_map(|grid| Shape::ALL.map(|shape| (grid, shape))).enumerate()
    {
        for (seed, class) in classes.into_iter().enumerate() {
            let mut world =
                World::new(grid, shape.heights(grid, seed as u64)).with_cities(1 + 7 * seed);
            world.input.planet_class = class.into();
            world.input.sea_level_m = ((number + seed) % 3 > 0).then_some(0.0);
            world.input.extra_settlements = 2;
            world.set("river_min_cells", 4.0);
            let atlas = world.atlas();
            assert_eq!(atlas.plan().settlements.len(), 3 + 7 * seed);
            let bits =
                |heights: &[f32]| Vec::from_iter(heights.iter().map(|height| height.to_bits()));
            assert!(bits(&atlas.heights().unwrap()) == bits(&world.heights));
        }
    }
}

#[test]
fn the_cities_of_a_body_without_land_are_in_orbit() {
    let grid = Grid::globe(8, 4, 1e6, 0.0);
    let sunken = World::new(&grid, vec![-5.0; 32]).with_cities(3);
    let gas = World { input: Input { surface: None, ..sunken.input.clone() }, heights: Vec::new() };
    for atlas in [sunken.atlas(), gas.atlas()] {
        assert!(atlas.plan().provinces.is_empty());
        let placements = atlas.plan().settlements.iter().map(|row| (row.placement, &*row.setting));
        assert!(placements.eq([(Placement::Orbital, "station"); 3]));
    }
}

#[test]
fn turning_a_globe_turns_its_filled_surface() {
    const WIDTH: usize = 48;
    let grid = Grid::globe(WIDTH, WIDTH / 2, 3e6, -180.0);
    let filled = |world: &World| {
        let atlas = world.atlas();
        drainage_of(atlas.grid().unwrap(), &world.heights, &atlas.plan().waters).1
    };
    for (shape, sea_level_m) in
        Shape::ALL.into_iter().flat_map(|shape| [(shape, Some(0.0)), (shape, None)])
    {
        let mut world = World::new(&grid, shape.heights(&grid, 3));
        world.input.sea_level_m = sea_level_m;
        let original = filled(&world);
        for columns in 1..WIDTH {
            let turn = |cells: &[f32]| {
                Vec::from_iter(
                    cells.chunks(WIDTH).flat_map(|row| [&row[columns..], &row[..columns]].concat()),
                )
            };
            let turned = World { heights: turn(&world.heights), ..world.clone() };
            assert!(filled(&turned) == turn(&original), "{shape:?} {sea_level_m:?} {columns}");
        }
    }
}

#[test]
fn neighbours_are_mutual_and_an_outline_holds_its_provinces_cells() {
    let atlas = World::settled(0).atlas();
    let ids = atlas.province_ids().unwrap();
    for province in &atlas.plan().provinces {
        let id = province.province_id;
        for other in atlas.neighbours(id).unwrap() {
            assert!(atlas.neighbours(other.province_id).unwrap().contains(&province));
        }
        let location = &province.detail.locations[0];
        for (theirs, other) in atlas.location_neighbours(id, location.location_id).unwrap() {
            let back = atlas.location_neighbours(theirs.province_id, other.location_id).unwrap();
            assert!(back.contains(&(province, location)));
        }
        let outline = atlas.outline(id).unwrap();
        let rings = outline.iter().flat_map(|piece| piece.holes.iter().chain([&piece.exterior]));
        let swept = |edge: &[[u32; 2]]| {
            (i64::from(edge[1][0]) - i64::from(edge[0][0])) * i64::from(edge[0][1])
        };
        let cells: i64 = rings.flat_map(|ring| ring.windows(2)).map(swept).sum();
        assert_eq!(cells as usize, ids.iter().filter(|&&own| own == id).count());
    }
}

#[test]
fn the_order_of_the_cities_changes_nothing() {
    let mut world = World::settled(30);
    let before = world.try_plan().unwrap().plan;
    world.input.cities.reverse();
    assert!(world.try_plan().unwrap().plan == before);
}

#[test]
fn an_edit_far_away_renumbers_no_province() {
    let mut world = World::settled(0);
    let before = world.atlas().province_ids().unwrap();
    let summit = (0..192 * 20).max_by_key(|&cell| world.heights[cell] as i32).unwrap();
    world.heights[summit] = 1.0;
    let after = world.atlas().province_ids().unwrap();
    assert!(
        before[192 * 60..].iter().any(|&id| id != 0) && before[192 * 60..] == after[192 * 60..]
    );
}

#[test]
fn a_new_biome_needs_only_rows() {
    let mut tables = TABLES.clone();
    let mut add = |table: &str, line: &str| {
        let RuleTable { rows, .. } = tables.0.get_mut(table).unwrap();
        rows.insert(2, line.split(',').map(str::to_owned).collect());
    };
    add(
        "biomes",
        "glass-forest,Glass forest,forest,#88ccdd,ground,any,5,70,80,spires shards,Silica",
    );
    add("biome_rules", "glass-forest,,,,,10,20,,");
    let world = World::settled(0);
    let rasters = Rasters { heights: &world.heights, ..Rasters::default() };
    let planned = plan(&world.input, rasters, &Rules::new(&tables).unwrap(), &Stopwatch::default());
    let atlas = Atlas::new(planned.unwrap().plan).unwrap();
    let is_glass = |lat: f64| {
        let places = (-180..180).map(|lon| atlas.at(lat, lon.into()).unwrap().unwrap());
        places.filter(|place| place.biome.biome_id == "glass-forest").count()
    };
    assert!(is_glass(15.0) > 50 && is_glass(45.0) == 0);
}

#[test]
fn an_override_is_stretched_over_the_map_and_leaves_the_biomes_alone() {
    let mut world = World::flat(8, 4, |x, _| 1.0 + x);
    let plain = world.atlas().biomes().unwrap();
    let mask = |token: &str, start, length| Override {
        token: token.into(),
        width: 4,
        height: 2,
        runs: vec![Run { start, length }],
    };
    world.input.overrides = vec![mask("blighted", 0, 3), mask("irradiated", 2, 2)];
    let atlas = world.atlas();
    let (north, south) = ([1, 1, 1, 1, 2, 2, 2, 2], [0; 8]);
    assert_eq!(atlas.overrides().unwrap(), [north, north, south, south].concat());
    assert_eq!(atlas.biomes().unwrap(), plain);
    let place = atlas.at(45.9, 0.01).unwrap().unwrap();
    assert_eq!((place.water, &*place.influence.unwrap().override_id), (Water::Land, "blighted"));
}

/// A change here moves players' worlds, so it must be meant.
#[test]
fn each_stage_has_its_golden_hash() {
    let Planned { plan, decisions, .. } = World::settled(20).try_plan().unwrap();
    let rasters = Vec::from_iter(plan.tiles.iter().map(|tile| tile.blake3));
    let stages = serde_json::json!([rasters, plan.waters, plan.provinces, decisions, plan.roads]);
    let hash = |stage: &serde_json::Value| {
        blake3::hash(stage.to_string().as_bytes()).to_hex()[..8].to_owned()
    };
    let hashes = Vec::from_iter(stages.as_array().unwrap().iter().map(hash));
    assert_eq!(hashes.join(" "), "bc4b0153 282a034a 7deb7980 116ff99b 837a38bf");
}
