//! Terrain from recipes.

use seasonc_runtime::Season;

use crate::harness::Project;
use crate::intents::{Built, PAGE, RECIPE, isle};

const PRESETS: [&str; 4] = ["africa-like", "australia-like", "europe-like", "south-america-like"];
const CLASSES: [&str; 6] = ["arid", "barren", "ice", "ocean", "temperate", "volcanic"];

fn presets(seeds: std::ops::Range<u32>, scale: &str) -> Project {
    let project = Project::empty();
    let rows = seeds.flat_map(|seed| {
        PRESETS.map(|recipe| format!("{recipe} {seed},temperate,{recipe},{scale},{seed}\n"))
    });
    project.write(
        "content/bodies.csv",
        String::from("name,planet_class,recipe,scale,seed\n") + &String::from_iter(rows),
    );
    project
}

fn classes() -> Project {
    let project = Project::empty();
    project.write(
        "content/bodies.csv",
        String::from("name,planet_class\n")
            + &CLASSES.map(|class| format!("{class},{class}\n")).concat(),
    );
    project
}

/// Each body's id and a digest of its heights.
fn terrains(project: &Project, options: &str) -> Vec<String> {
    project.ok(&format!("build season-7 --no-cache {options}"));
    project.plans(
        "SELECT body_id || ' ' || group_concat(lower(substr(hex(blake3), 1, 8)), ' ') FROM plans.raster_tiles \
         WHERE channel = 'height' GROUP BY body_id ORDER BY body_id",
    )
}

#[test]
fn recipes_give_the_same_bits_on_any_number_of_threads() {
    let rolled = |jobs: u32| {
        [presets(0..1, "medium"), classes()]
            .map(|project| terrains(&project, &format!("--jobs {jobs}")))
            .concat()
    };
    let on_one = rolled(1);
    assert_eq!(rolled(16), on_one);
    insta::assert_snapshot!(on_one.join("\n"));
}

#[test]
#[ignore = "rolls 320 continents"]
fn every_preset_meets_its_hard_requests_on_twenty_seeds_at_every_scale() {
    for scale in ["small", "medium", "large", "continent"] {
        let project = presets(0..20, scale);
        project.ok("build season-7 --no-cache --all");
        let hard = project.plans("SELECT min(n) FROM (SELECT count(*) AS n FROM plans.requests WHERE priority = 'hard' GROUP BY body_id)");
        assert!(hard[0].parse::<u32>().unwrap() >= 3);
    }
}

#[test]
fn globes_have_no_seam_and_no_star_at_a_pole() {
    let project = classes();
    project.ok("build season-7");
    let season = Season::open(project.path("seasons/season-7/plans.db"), None).unwrap();
    for class in CLASSES {
        let heights = season.atlas(class).unwrap().heights().unwrap();
        let step =
            |x: usize, y: usize| (heights[y * 512 + (x + 1) % 512] - heights[y * 512 + x]).abs();
        let column = |x: usize| (0..256).map(|y| step(x, y)).sum::<f32>();
        let beside = [508, 509, 510, 0, 1, 2].map(column).into_iter().fold(0.0, f32::max);
        assert!(column(511) < 1.25 * beside, "{class} has a seam");
        // Cells at a pole are a hundredth as wide as those at the equator.
        let row = |y: usize| (0..512).map(|x| step(x, y)).sum::<f32>();
        assert!(row(0).max(row(255)) < 0.05 * row(128), "{class} is pinched");
    }
}

#[test]
fn retitling_or_reformatting_a_recipe_plans_nothing() {
    let project = isle("");
    project.ok("build season-7");
    let mut recipe: serde_json::Value = serde_json::from_str(&project.read(RECIPE)).unwrap();
    recipe["displayName"] = "The Isle".into();
    project.write(RECIPE, format!("\u{feff}{recipe:#}").replace('\n', "\r\n"));
    project.ok("rules vocabulary --eject");
    let unused =
        r#""ageBands": [{ "id": "newborn", "name": "Newborn", "definition": "", "age": 0 },"#;
    project.edit("content/rules/vocabulary.json", "\"ageBands\": [", unused);
    let content = project.files("content");
    assert_eq!(project.json("build season-7")["planned"], serde_json::json!([]));
    assert_eq!(project.files("content"), content);

    project.edit(RECIPE, "3000", "3100");
    assert_eq!(project.json("build season-7")["planned"], serde_json::json!(["body/isle"]));
}

#[test]
fn a_seed_rolls_one_body_anew_and_a_city_rolls_none() {
    let project = classes();
    project.ok("build season-7");
    project.page("Ocean/Haven", "type: city\nbody: ocean\npopulation: 900");
    project.write(
        "content/overlays/more.csv",
        "id,type,seed,economic_role,founding_age_years\nocean,body,,mining,90\n",
    );
    assert!(project.json("build season-7")["seconds"].get("erosion").is_none());

    let before = terrains(&project, "");
    project.edit("content/overlays/more.csv", "body,,", "body,5,");
    let changed = terrains(&project, "").into_iter().filter(|terrain| !before.contains(terrain));
    assert_eq!(Vec::from_iter(changed.map(|terrain| terrain[..5].to_owned())), ["ocean"]);
}

#[test]
fn a_recipe_may_lie_beside_its_page_and_bring_its_own_tokens() {
    let project = isle("");
    let plain = Built::of(&project).heights;
    project.write("content/bodies/land.json", project.read(RECIPE));
    project.edit(PAGE, "recipe: isle", "recipe: land.json");
    assert_eq!(Built::of(&project).heights, plain);

    let worn = r#"{ "schemaVersion": 1, "ageBands": [{ "id": "young", "name": "Worn", "definition": "", "age": 1 }] }"#;
    project.write("content/rules/vocabularies/worn.json", worn);
    project.edit(
        "content/bodies/land.json",
        "\"rainfall\"",
        "\"vocabulary\": \"worn\", \"rainfall\"",
    );
    let summit = |heights: &[f32]| heights.iter().copied().fold(0.0, f32::max);
    assert!(summit(&Built::of(&project).heights) < 0.75 * summit(&plain));
}

#[test]
fn an_empty_list_of_intents_replaces_the_recipes_own() {
    let project = Project::empty();
    for (name, intents) in [("Plain", "[]"), ("Usual", "")] {
        let fields = "planet_class: temperate\nrecipe: europe-like\nscale: small";
        project.page(&format!("bodies/{name}"), &format!("{fields}\nintents: {intents}"));
    }
    project.ok("build season-7");
    let with_intents = "SELECT DISTINCT body_id FROM plans.requests WHERE kind <> 'count'";
    assert_eq!(project.plans(with_intents), ["usual"]);
}

#[test]
fn a_count_that_the_land_does_not_have_fails_at_its_line() {
    let project = isle("");
    let counts = "\"counts\": {\n    \"majorRivers\": { \"exactly\": 60, \"priority\": \"hard\" }\n  },\n  \"rainfall\"";
    project.edit(RECIPE, "\"rainfall\"", counts);
    let refusal = project.fails("build season-7");
    assert!(refusal.contains("isle.json:9") && refusal.contains("exactly 60"), "{refusal}");
}

#[test]
fn faults_are_shown_at_their_line() {
    let cases = [
        (RECIPE, "[42, 48]", "[48, 42]", "isle.json:3", "write [42, 48]"),
        (RECIPE, "[42, 48]", "[42, 44]", "isle.json:3", "less than 5°"),
        (RECIPE, "fold-belt", "fold-blet", "isle.json:5", "did you mean `fold-belt`"),
        (RECIPE, "lengthKm", "lenghtKm", "isle.json:6", "did you mean `lengthKm`"),
        (RECIPE, "3000", "-5", "isle.json:6", "-5 is not from 100 to 20000"),
        (RECIPE, "zonal-temperate", "drizzle", "isle.json:8", "rainfall_patterns.csv"),
        (RECIPE, "\"schemaVersion\": 1", "\"schemaVersion\": 2", "isle.json:2", "not 2"),
        (PAGE, "recipe: isle", "recipe: ilse", "Isle.md:3", "did you mean `isle`"),
        (PAGE, "recipe: isle", "recipe: ../../../land.json", "Isle.md:3", "land.json"),
        (PAGE, "recipe: isle", "recipe: barren", "Isle.md:4", "latitude_band"),
        (PAGE, "scale: small", "scale: small\nsize: 99999x99999", "Isle.md:5", "2²⁷"),
        (PAGE, "scale: small\n", "", "Isle.md:4", "is a globe"),
        (PAGE, "kind: ridge", "kind: rigde", "Isle.md:8", "did you mean `ridge`"),
        (PAGE, "near: a", "near: b", "Isle.md:8", "no earlier intent is called `b`"),
        (PAGE, "id: b", "id: a", "Isle.md:8", "an earlier intent has this id"),
    ];
    for (file, old, new, line, words) in cases {
        let project = isle("id: a, kind: lake\nid: b, kind: ridge, placement: {near: a}");
        project.edit(file, old, new);
        let refusal = project.fails("check");
        assert!(refusal.contains(line) && refusal.contains(words), "{new}:\n{refusal}");
    }
}

#[test]
fn odd_sizes_and_extreme_recipes_give_finite_land() {
    for size in ["32x16", "33x131", "301x257"] {
        let project = isle("");
        project.write(PAGE, format!("---\nplanet_class: temperate\nrecipe: isle\nsize: {size}\nintents: africa-like\n---\n"));
        let extreme = r#""conflictRule": "intents-only-suggest", "globe": { "continents": 24, "landShare": 1 },
            "coast": { "stretch": 1, "taper": -1, "peninsulas": 12, "isthmuses": "several", "islands": "arcs" },
            "surface": { "craters": 1, "volcanoes": 200 }, "rainfall""#;
        project.edit(RECIPE, "\"rainfall\"", extreme);
        assert!(Built::of(&project).heights.iter().all(|height| height.abs() < 1e5), "{size}");
        project.edit(PAGE, "size:", "scale: small\nsize:");
        assert!(Built::of(&project).heights.iter().all(|height| height.abs() < 1e5), "{size}");
    }
}
