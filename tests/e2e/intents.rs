//! Intents: each kind is found in the finished land, or its author is told why not.

use seasonc_runtime::Season;
use seasonc_runtime::atlas::{Atlas, Grid, Request, Satisfaction, Water};

use crate::harness::Project;

pub const RECIPE: &str = "content/rules/worlds/isle.json";
pub const PAGE: &str = "content/bodies/Isle.md";

/// An island of 300 by 225 km with a range in the west, and a headland beyond a waist in the east.
pub fn isle(intents: &str) -> Project {
    let project = Project::empty();
    project.write(
        RECIPE,
        r#"{
  "schemaVersion": 1,
  "latitudeBand": [42, 48],
  "orogens": [
    { "kind": "fold-belt", "placement": "coast-parallel", "side": "west",
      "lengthKm": 1300, "heightM": 3000, "ageBand": "young" }
  ],
  "rainfall": { "pattern": "zonal-temperate" }
}"#,
    );
    let corners = [
        (15, 15),
        (200, 15),
        (205, 92),
        (235, 92),
        (240, 50),
        (288, 50),
        (288, 175),
        (240, 175),
        (235, 132),
        (205, 132),
        (200, 210),
        (15, 210),
    ];
    let outline = corners.map(|(x, y)| format!("{{xKm: {x}, yKm: {y}}}")).join(", ");
    let intents: String =
        intents.lines().map(|intent| format!("\n  - {{{}}}", intent.trim())).collect();
    project.page("bodies/Isle", &format!("planet_class: temperate\nrecipe: isle\nscale: small\noutline: [{outline}]\nintents:{intents}"));
    project
}

pub struct Built {
    pub atlas: Atlas,
    pub heights: Vec<f32>,
    water: Vec<u8>,
}

impl Built {
    #[track_caller]
    pub fn of(project: &Project) -> Self {
        project.ok("build season-7");
        let season = Season::open(project.path("seasons/season-7/plans.db"), None).unwrap();
        let atlas = season.atlas("isle").unwrap();
        Self { heights: atlas.heights().unwrap(), water: atlas.water().unwrap(), atlas }
    }

    fn grid(&self) -> &Grid {
        self.atlas.grid().unwrap()
    }

    pub fn request(&self, id: &str) -> &Request {
        self.atlas.plan().requests.iter().find(|request| request.request_id == id).unwrap()
    }

    /// Where a request was found, in kilometres.
    fn found(&self, id: &str) -> [f32; 2] {
        let request = self.request(id);
        let [lat, lon] =
            [request.lat_udeg, request.lon_udeg].map(|udeg| udeg.unwrap() as f64 / 1e6);
        self.grid().point(lat, lon).map(|cells| cells as f32 * 300.0 / 256.0)
    }

    fn cell(&self, place: [f32; 2]) -> usize {
        let [x, y] = place.map(|km| (km * 256.0 / 300.0) as i64);
        self.grid().cell(x, y).unwrap()
    }

    /// The lowest and highest ground within so many cells.
    fn span(&self, place: [f32; 2], reach: usize) -> (f32, f32) {
        let heights = self.grid().around(self.cell(place), reach).map(|cell| self.heights[cell]);
        heights
            .fold((f32::MAX, f32::MIN), |(low, high), height| (low.min(height), high.max(height)))
    }

    fn has(&self, water: Water, place: [f32; 2], reach: usize) -> bool {
        self.grid().around(self.cell(place), reach).any(|cell| self.water[cell] == water as u8)
    }
}

/// Builds one hard intent called `it`, then its impossible twin, and gives the first's land.
#[track_caller]
fn meet(kind: &str, possible: &str, impossible: &str, complaint: &str) -> Built {
    let intent = |fields| format!("id: it, kind: {kind}, priority: hard, {fields}");
    let refusal = isle(&intent(impossible)).fails("build season-7");
    assert!(refusal.contains("[unmet-request]") && refusal.contains("Isle.md:7"), "{refusal}");
    assert!(
        refusal
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace("│ ", "")
            .contains(complaint),
        "{refusal}"
    );
    Built::of(&isle(&intent(possible)))
}

const PLAIN: &str = "placement: {near: {xKm: 140, yKm: 110}}";
const AT_SEA: &str = "placement: {near: {xKm: 260, yKm: 15}}";

#[test]
fn a_basin_lies_below_its_rim() {
    let land = meet(
        "basin",
        &format!("{PLAIN}, sizeKm: 40, terrain: {{reliefM: 300}}"),
        AT_SEA,
        "no room",
    );
    let [x, y] = land.found("it");
    let floor = land.span([x, y], 4).1;
    let rims = [[-28.0, 0.0], [28.0, 0.0], [0.0, -28.0], [0.0, 28.0]]
        .map(|[dx, dy]| land.span([x + dx, y + dy], 6).1);
    assert!(rims.iter().all(|rim| *rim > floor + 200.0), "{floor} {rims:?}");
}

#[test]
fn a_valley_guides_a_river() {
    let along =
        "placement: {along: [{xKm: 90, yKm: 60}, {xKm: 130, yKm: 80}, {xKm: 180, yKm: 60}]}";
    let land = meet(
        "valley",
        along,
        &format!("{along}, terrain: {{reliefM: 9000}}"),
        "asked for at least 9000 m, reached",
    );
    for place in [[120.0, 75.0], [130.0, 78.0], [150.0, 72.0], [165.0, 66.0]] {
        assert!(land.has(Water::River, place, 5), "{place:?}");
    }
}

#[test]
fn a_pass_is_cut_to_its_height() {
    let west = "placement: {inside: [{xKm: 15, yKm: 60}, {xKm: 90, yKm: 60}, {xKm: 90, yKm: 160}, {xKm: 15, yKm: 160}]}";
    let coast = "placement: {near: {xKm: 190, yKm: 180}}, terrain: {heightM: {min: 9000}}";
    let land = meet(
        "pass",
        &format!("{west}, terrain: {{heightM: {{min: 700, max: 900}}}}"),
        coast,
        "9000 m",
    );
    let saddle = land.found("it");
    assert!((700.0..=900.0).contains(&land.heights[land.cell(saddle)]));
    assert!(land.span(saddle, 12).1 > 1200.0);
}

#[test]
fn a_ridge_runs_between_its_anchors() {
    let between = "placement: {between: [{xKm: 140, yKm: 70}, {xKm: 150, yKm: 160}]}";
    let crest = |metres: u32| format!("{between}, terrain: {{heightM: {{min: {metres}}}}}");
    let land =
        meet("ridge", &crest(1300), &crest(12000), "crest: asked for at least 12000 m, reached");
    let plain = Built::of(&isle(""));
    for place in [[142.0, 90.0], [145.0, 115.0], [148.0, 140.0]] {
        assert!(land.span(place, 6).1 > 1100.0 && plain.span(place, 6).1 < 800.0, "{place:?}");
    }
}

#[test]
fn a_plateau_is_high_and_level() {
    let top = |metres: u32| format!("{PLAIN}, sizeKm: 40, terrain: {{heightM: {{min: {metres}}}}}");
    let land = meet("plateau", &top(1500), &top(9000), "top: asked for at least 9000 m, reached");
    let cells = land.grid().around(land.cell(land.found("it")), 8);
    assert!(cells.filter(|&cell| (1400.0..1700.0).contains(&land.heights[cell])).count() > 200);
}

#[test]
fn a_lake_holds_water_and_takes_its_name() {
    let land =
        meet("lake", &format!("{PLAIN}, sizeKm: 20, name: Glass Water"), "sizeKm: 250", "no room");
    assert!(land.has(Water::Lake, land.found("it"), 0));
    let named = land.atlas.plan().names.iter().find(|name| name.name == "Glass Water").unwrap();
    assert!((150e6..600e6).contains(&(named.area_m2 as f64)), "{named:?}");
}

#[test]
fn a_river_mouth_is_where_a_river_meets_the_sea() {
    let land = meet(
        "river-mouth",
        "placement: {near: {xKm: 150, yKm: 208}}, withinKm: 5",
        PLAIN,
        "no free coast",
    );
    let [x, y] = land.found("it");
    assert!(
        (x - 150.0).abs() < 9.0
            && land.has(Water::River, [x, y], 0)
            && land.has(Water::Sea, [x, y], 1)
    );
}

#[test]
fn a_dry_sink_is_closed_and_dry() {
    let land = meet("dry-sink", PLAIN, AT_SEA, "no room");
    let id: u32 = land.request("it").features.trim_start_matches("water/").parse().unwrap();
    let basin = land.atlas.plan().waters.body(id).unwrap();
    assert!(basin.area_m2 < basin.sink.as_ref().unwrap().catchment_m2 / 50, "{basin:?}");
}

#[test]
fn an_isthmus_is_narrowed_to_its_width() {
    let waist = "placement: {between: [{xKm: 190, yKm: 112}, {xKm: 250, yKm: 112}]}, sizeKm: 12";
    let land = meet("isthmus", waist, PLAIN, "no two lands");
    let across = (90..135).filter(|&y| land.heights[land.cell([220.0, y as f32])] > 0.0).count();
    assert!((5..=15).contains(&across), "{across}");
}

#[test]
fn a_coastal_plain_is_levelled_even_under_a_range() {
    let land = meet(
        "coastal-plain",
        "placement: {near: {xKm: 17, yKm: 110}}, sizeKm: 40",
        PLAIN,
        "no free coast",
    );
    let place = land.found("it");
    assert!(land.span(place, 8).1 < 150.0 && Built::of(&isle("")).span(place, 8).1 > 400.0);
}

#[test]
fn a_settlement_candidate_has_the_water_that_it_asks_for() {
    let port = "water: {touchesSea: true, touchesRiver: true}";
    let land = meet(
        "settlement-candidate",
        port,
        &format!("{PLAIN}, {port}"),
        "asked for a seashore, and it has none",
    );
    assert!(
        land.has(Water::Sea, land.found("it"), 3) && land.has(Water::River, land.found("it"), 3)
    );
}

#[test]
fn a_starting_zone_is_gentle_and_watered() {
    let land = meet("starting-zone", "placement: derived", AT_SEA, "no free, dry land");
    let (low, high) = land.span(land.found("it"), 4);
    assert!(high - low < 400.0 && land.has(Water::River, land.found("it"), 7));
}

#[test]
fn a_named_feature_takes_the_authors_name() {
    let range = "name: The Wall, feature: range";
    let land =
        meet("named-feature", range, &format!("{range}, {AT_SEA}"), "asked for a range to name");
    let wall = land.atlas.plan().names.iter().find(|name| name.name == "The Wall").unwrap();
    assert!(wall.cell_x < 80 && land.heights[wall.feature_id as usize - 1] > 1500.0);
}

#[test]
fn every_kind_can_be_placed_in_every_way() {
    // Each kind with a point, and two more, where it has a chance.
    let (plain, range, coast, waist) = (
        [(140, 110), (120, 80), (160, 150)],
        [(45, 110), (45, 80), (45, 140)],
        [(130, 208), (100, 205), (160, 205)],
        [(220, 112), (190, 112), (250, 112)],
    );
    let kinds = [
        ("basin", plain),
        ("valley", plain),
        ("pass", range),
        ("ridge", plain),
        ("plateau", plain),
        ("lake", plain),
        ("river-mouth", coast),
        ("dry-sink", plain),
        ("isthmus, sizeKm: 14", waist),
        ("coastal-plain", coast),
        ("settlement-candidate", plain),
        ("starting-zone", plain),
        ("named-feature, feature: river, name: Ouse, withinKm: 40", plain),
    ];
    let place = |(x, y): (i32, i32)| format!("{{xKm: {x}, yKm: {y}}}");
    let mut unmet = Vec::new();
    for (kind, [(x, y), from, to]) in kinds {
        let square = [(x - 25, y - 25), (x + 25, y - 25), (x + 25, y + 15), (x - 25, y + 15)]
            .map(place)
            .join(", ");
        let (near, ends) = (place((x, y)), [from, to].map(place).join(", "));
        for placement in [
            format!("{{near: {near}}}"),
            format!("{{between: [{ends}]}}"),
            format!("{{along: [{ends}]}}"),
            format!("{{inside: [{square}]}}"),
            "derived".into(),
        ] {
            let land = Built::of(&isle(&format!("id: it, kind: {kind}, placement: {placement}")));
            let is_met = land.request("it").state == Satisfaction::Satisfied;
            if !is_met || placement != "derived" && (land.found("it")[0] - x as f32).abs() > 50.0 {
                unmet.push(format!("{kind} {placement}: {}", land.request("it").reasons));
            }
        }
    }
    assert!(unmet.is_empty(), "{unmet:#?}");
}

#[test]
fn an_intent_changes_only_the_land_near_it() {
    let (before, after) = (
        Built::of(&isle("")),
        Built::of(&isle(&format!("id: it, kind: lake, {PLAIN}, sizeKm: 12"))),
    );
    let changed: Vec<usize> = (0..before.heights.len())
        .filter(|&cell| before.heights[cell] != after.heights[cell])
        .collect();
    let is_near = |&cell: &usize| after.grid().span(cell, after.cell([140.0, 110.0]));
    assert!(
        changed.len() > 50 && changed.iter().map(is_near).all(|(x, y)| x.abs().max(y.abs()) < 32)
    );
}

#[test]
fn twelve_lakes_do_not_fit_on_an_islet() {
    let lakes: Vec<String> = (0..12)
        .map(|at| format!("id: lake-{at}, kind: lake, priority: hard, sizeKm: 40"))
        .collect();
    let codes = isle(&lakes.join("\n")).codes("build season-7");
    assert!(
        (4..12).contains(&codes.iter().filter(|code| *code == "unmet-request").count()),
        "{codes:?}"
    );
}

#[test]
fn a_soft_intent_gets_a_score_and_a_suggestion_does_not() {
    let plateau =
        format!("kind: plateau, {PLAIN}, sizeKm: 40, terrain: {{heightM: {{min: 6000}}}}");
    let soft = Built::of(&isle(&format!("id: it, {plateau}")));
    assert_eq!(soft.request("it").state, Satisfaction::Partly);
    assert!((50..90).contains(&soft.request("it").score_percent.unwrap()));

    let suggested = Built::of(&isle(&format!("id: it, priority: suggest, {plateau}")));
    assert_eq!(
        (suggested.request("it").state, suggested.request("it").score_percent),
        (Satisfaction::Unsatisfied, None)
    );
    assert_eq!(suggested.heights, Built::of(&isle("")).heights);
}

#[test]
fn the_conflict_rule_decides_who_gives_way() {
    let summit_under = |rule: &str, priority: &str| {
        let project = isle(&format!(
            "id: it, kind: coastal-plain, priority: {priority}, sizeKm: 90, placement: {{near: {{xKm: 17, yKm: 110}}}}, withinKm: 5"
        ));
        project.edit(
            RECIPE,
            "\"rainfall\"",
            &format!("\"conflictRule\": \"{rule}\", \"rainfall\""),
        );
        (project.run("check").status == Some(0))
            .then(|| Built::of(&project).span([40.0, 110.0], 6).1 > 1500.0)
    };
    assert_eq!(summit_under("intents-override-recipe", "soft"), Some(false));
    assert_eq!(summit_under("recipe-overrides-soft-intents", "soft"), Some(true));
    assert_eq!(summit_under("recipe-overrides-soft-intents", "hard"), Some(false));
    assert_eq!(summit_under("intents-only-suggest", "hard"), Some(true));
    assert_eq!(summit_under("no-intents", "soft"), None);
}

#[test]
fn a_city_stands_on_the_intent_that_its_site_names() {
    let project = isle(&format!(
        "id: mere, kind: lake, {PLAIN}\nid: strand, kind: settlement-candidate, placement: {{near: mere}}"
    ));
    project.edit(PAGE, "scale:", "economic_role: mining\nfounding_age_years: 90\nscale:");
    project.page("Isle/Merewick", "population: 900\nsite: strand");
    let land = Built::of(&project);
    let town = land.atlas.settlement("isle/merewick").unwrap();
    assert_eq!(
        (town.lat_udeg, town.lon_udeg),
        (land.request("strand").lat_udeg, land.request("strand").lon_udeg)
    );

    project.edit("content/Isle/Merewick.md", "strand", "strnad");
    assert!(project.fails("check").contains("did you mean `strand`"));
}

#[test]
fn imported_terrain_is_searched_and_never_changed() {
    let project = Project::small();
    let heights =
        "SELECT hex(blake3) FROM plans.raster_tiles WHERE body_id = 'terra' AND channel = 'height'";
    let tiles = || {
        project.ok("build season-7");
        project.plans(heights)
    };
    let before = tiles();
    let intents = "intents:\n  - {id: deep, kind: named-feature, feature: sea, name: The Deep, priority: hard}\n  \
                   - {id: roof, kind: plateau, terrain: {heightM: {min: 12000}}}\nheightmap:";
    project.edit("content/bodies/Terra.md", "heightmap:", intents);
    assert_eq!(tiles(), before);
    assert_eq!(project.plans("SELECT state FROM plans.requests"), ["satisfied", "unsatisfied"]);
    assert_eq!(
        project.plans("SELECT kind FROM plans.feature_names WHERE name = 'The Deep'"),
        ["sea"]
    );
}
