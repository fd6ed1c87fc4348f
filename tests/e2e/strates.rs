//! A season's descent: building, verifying, probing and drawing it.

use std::fs::File;

use seasonc_runtime::Season;
use seasonc_runtime::strate::{Boundary, Passage};
use serde_json::{Value, json};

use crate::harness::{Project, Run, SEASON_FILE};

const MAZE: &str = "content/rules/strates/maze.json";

/// A project with no things, and that `[strates]` table.
pub fn descent(table: &str) -> Project {
    let project = Project::empty();
    project.write(SEASON_FILE, format!("{}\n[strates]\n{table}\n", project.read(SEASON_FILE)));
    project
}

pub fn built(project: &Project) -> Season {
    project.ok("build season-7");
    Season::open(project.path("seasons/season-7/plans.db"), None).unwrap()
}

fn probe(project: &Project, input: &str) -> Run {
    project.write("points.txt", input);
    let points = File::open(project.path("points.txt")).unwrap();
    Run::of(project.command().args(["probe", "season-7"]).stdin(points))
}

#[test]
fn the_hash_does_not_depend_on_threads_or_the_cache() {
    let project = descent("count = 10\nplayer = \"unity\"");
    let hash = |options| project.json(&format!("build season-7 {options}"))["hash"].clone();
    let first = hash("--jobs 2");
    assert!(first.is_string());
    for options in ["", "--jobs 1 --no-cache", "--jobs 16 --no-cache"] {
        assert_eq!(hash(options), first, "{options}");
    }
    assert!(project.ok("verify season-7").contains("11 plans"));
}

#[test]
fn fixing_one_seed_plans_one_strate() {
    let project = descent("count = 5\nplayer = \"unreal\"");
    project.ok("build season-7");
    project
        .write(SEASON_FILE, project.read(SEASON_FILE) + "[[strates.fixed]]\ndepth = 2\nseed = 5\n");
    assert_eq!(project.json("build season-7")["planned"], json!(["strate/2"]));
}

#[test]
fn a_new_recipe_rolls_no_approved_strate_anew() {
    let project = descent("count = 4\nplayer = \"godot\"");
    let hash = project.json("build season-7")["hash"].clone();
    project.ok("approve season-7");
    for name in ["annex", "burrow", "cellar"] {
        project.write(&format!("content/rules/strates/{name}.json"), project.ok("rules maze"));
    }
    assert_eq!(project.json("build season-7 --locked")["hash"], hash);
    project.ok("unlock season-7 --all");
    assert_ne!(project.json("build season-7")["hash"], hash);
}

#[test]
fn both_strates_have_the_same_surface_on_their_boundary() {
    // Five passages and three boundaries are dealt in turn, so fifteen portals have every pair.
    let season = built(&descent("count = 16\nplayer = \"unity\""));
    let (strates, mut pairs) = (season.strates(), std::collections::BTreeSet::new());
    for depth in 0..15 {
        let [upper, lower] = [depth, depth + 1].map(|depth| strates.get(depth).unwrap());
        let [x, y, z] = lower.route().next().unwrap();
        for at in 0..200 * 200 {
            let point =
                [x + f64::from(at % 200 - 100) * 0.37, y + f64::from(at / 200 - 100) * 0.37, z];
            let [above, below] =
                [upper, lower].map(|strate| strate.density(point).clamp(-0.5, 0.5));
            assert!(
                (above - below).abs() < 1e-3,
                "{above} and {below} at {point:?} under {:?}",
                upper.plan().strate
            );
        }
        pairs.insert((upper.plan().strate.passage, upper.plan().strate.boundary));
    }
    assert_eq!(pairs.len(), Passage::ALL.len() * Boundary::ALL.len());
}

#[test]
fn each_boundary_gives_other_rock() {
    let air = |boundary: &Boundary| {
        let table = format!(
            "count = 2\nplayer = \"unreal\"\nrecipes = [\"lantern-grotto\"]\n\
             fixed = [{{ depth = 0, seed = 1, boundary = \"{boundary}\" }}, {{ depth = 1, seed = 2 }}]"
        );
        let point =
            |at: i32| [at % 50 * 4 - 100, at / 50 % 50 * 4 - 100, at / 2500 - 76].map(f64::from);
        let points = Vec::from_iter((0..2500 * 24).map(point));
        let densities = built(&descent(&table)).strates().densities(&points).unwrap();
        Vec::from_iter(densities.iter().map(|density| *density >= 0.0))
    };
    let all = Vec::from_iter(Boundary::ALL.iter().map(air));
    for (one, other) in [(0, 1), (0, 2), (1, 2)] {
        let changed = all[one].iter().zip(&all[other]).filter(|(one, other)| one != other).count();
        assert!(changed > 600, "{one} and {other} differ at {changed} points");
    }
}

#[test]
fn probe_answers_as_the_runtime_does() {
    let project = descent("count = 2\nplayer = \"unreal\"\nrecipes = [\"underwater\"]");
    let season = built(&project);
    let strates = season.strates();
    let point =
        |at: i32| [at % 20 * 10 - 100, at / 20 % 20 * 10 - 100, at / 400 * -3].map(f64::from);
    let points = Vec::from_iter((0..400 * 42).map(point));
    let lines: String = points.iter().map(|[x, y, z]| format!("{x} {y}\t{z}\r\n")).collect();
    let answer = |point: &[f64; 3]| {
        let body = strates.water(*point).unwrap().map_or(0, |water| water.body);
        format!("{} {body}\n", strates.density(*point).unwrap())
    };
    let answers = probe(&project, &format!("\u{feff}{lines}\r\n")).stdout;
    assert!(answers == String::from_iter(points.iter().map(answer)));
    assert!(["-3 0\n", "3 0\n", " 1\n", " 65537\n"].iter().all(|kind| answers.contains(kind)));

    assert_eq!(
        probe(&project, "1, 2, -3\r4 5 -6").stdout,
        probe(&project, "1 2 -3\n4 5 -6").stdout
    );
    for line in ["1 2", "1 2 3 4", "1 2 NaN", "1,5 2", "1,5 2,5", "x y z"] {
        let run = probe(&project, &format!("0 0 0\n{line}\n"));
        assert_eq!((run.status, run.stdout.as_str()), (Some(1), ""), "{line}");
        assert!(run.stderr.contains("line 2 is not a point"), "{}", run.stderr);
    }
}

#[test]
fn a_strate_exports_its_picture_and_its_plan() {
    let project = descent("count = 1\nplayer = \"unreal\"\nrecipes = [\"maze\"]");
    let corners = built(&project).strate(0).unwrap().route().count();
    project.ok("export season-7 --strate 0 --out out");
    let plan: Value = serde_json::from_str(&project.read("out/plan.json")).unwrap();
    assert_eq!(plan["route"].as_array().unwrap().len(), corners);

    let file = std::io::BufReader::new(File::open(project.path("out/strate.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgb).unwrap();
    let route = rgb.chunks(3).filter(|pixel| *pixel == [0xff, 0xd2, 0x57]).count();
    let colours = std::collections::BTreeSet::from_iter(rgb.chunks(3)).len();
    assert!(route > 200 && colours > 5000, "{route} {colours}");
    assert!(project.fails("export season-7 --strate 1 --out out").contains("from 0 to 0"));
}

#[test]
fn the_report_has_every_candidate_and_each_pass_rate() {
    let project = descent("count = 3\nplayer = \"unreal\"\nrecipes = [\"maze\"]\nveto = [\"1.0\"]");
    let report = &project.json("explain season-7 strates")["explanation"];
    let fates =
        Vec::from_iter(report["candidates"].as_array().unwrap().iter().map(|one| &one["fate"]));
    let count = |fate: &str| fates.iter().filter(|known| ***known == fate).count();
    assert_eq!([count("chosen"), count("vetoed")], [3, 1]);
    let passed = count("chosen") + count("runner-up");
    assert_eq!(
        report["outcome"][0]["text"],
        format!("{passed} of {} passed, 3 chosen", fates.len() - 1)
    );
}

#[test]
fn a_recipe_is_wrong_at_its_line() {
    let faults = [
        (r#""loops": { "uniform": [0.02, 0.12] }"#, r#""loops": { "sum": ["$loops"] }"#),
        (r#""cover": "flags""#, r#""noise": "flags""#),
        ("[9, 12]", "[12, 9]"),
        (r#""on": "wall""#, r#""on": "walls""#),
    ];
    let show = |(old, new)| {
        let project = descent("count = 1\nplayer = \"unreal\"\nrecipes = [\"maze\"]");
        project.ok("rules maze --eject");
        project.edit(MAZE, old, new);
        project.fails("check season-7")
    };
    insta::assert_snapshot!(faults.map(show).concat());
}

#[test]
fn a_descent_that_cannot_be_built_says_where_and_why() {
    let player = |radius, height, slope| {
        format!(
            "count = 2\nplayer = {{ radius_m = {radius}, height_m = {height}, step_m = 0.4, slope_deg = {slope} }}"
        )
    };
    let tables = [
        "count = 2\nplayer = \"unity\"\n[[strates.fixed]]\ndepth = 2\nrecipe = \"mase\"".to_owned(),
        player(3.0, 9.0, 45) + "\nrecipes = [\"maze\"]",
        player(0.4, 1.8, 2),
    ];
    let show = |table: String| descent(&table).fails("build season-7");
    insta::assert_snapshot!(tables.map(show).concat());
}

#[test]
fn a_strate_that_fails_leaves_the_last_season_in_place() {
    let project = descent("count = 1\nplayer = \"unreal\"\nrecipes = [\"flat-plain\"]");
    project.ok("build season-7");
    let before = project.files("seasons");
    project.write(
        "content/rules/strates/flat-plain.json",
        json!({
            "materials": {"rock": {"colour": "#808080"}, "path": {"colour": "#a0a0a0"}},
            "light": {"ambient": "#808080", "haze": "#808080", "water": "#808080", "lamps": "#808080"},
            "steps": [
                {"open": {"material": "rock", "bottom": 0, "top": 1}},
                {"islands": {"material": "rock", "pitch": 60, "radius": [6, 7], "depth": 0.7, "spread": 0, "bridges": 0}},
            ],
        })
        .to_string(),
    );
    insta::assert_snapshot!(project.fails("build season-7"));
    assert!(project.files("seasons") == before);
}

#[test]
fn the_recipe_in_the_manual_builds() {
    let project = descent("count = 2\nplayer = \"unity\"\nrecipes = [\"cisterns\"]");
    let (_, example) = include_str!("../../docs/strate-recipes.md").split_once("```json").unwrap();
    project.write("content/rules/strates/cisterns.json", example.split_once("```").unwrap().0);
    assert_eq!(built(&project).strate(1).unwrap().plan().strate.recipe, "cisterns");
}
