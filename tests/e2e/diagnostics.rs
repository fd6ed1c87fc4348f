//! Every diagnostic, as an author sees it.

use seasonc::diagnostics::codes;

use crate::harness::{Project, Run, SEASON_FILE, globe};

const MARS: &str = "content/bodies/Mars.md";
const CITIES: &str = "content/cities.csv";

/// A code, the command that shows it, and what is done to the small project first.
type Case = (&'static str, &'static str, fn(&Project));

fn append(project: &Project, path: &str, text: &str) {
    project.write(path, project.read(path) + text);
}

fn add_to_mars(project: &Project, lines: &str) {
    project.edit(MARS, "heightmap:", &format!("{lines}\nheightmap:"));
}

fn ask_for_a_sea(project: &Project, priority: &str) {
    add_to_mars(
        project,
        &format!("intents:\n  - {{id: port, kind: coastal-plain, priority: {priority}}}"),
    );
}

fn leave_out_age(project: &Project) {
    project.edit(MARS, "founding_age_years: 200", "settlement_wave: 2");
}

#[rustfmt::skip]
const PROJECT: &[Case] = &[
    ("usage", "fix --field founding_age_yaers", |_| {}),
    ("failed", "rules site_score", |_| {}),
    ("no-project", "check", |p| p.write("seasonc.toml", "content = \"../vualt\"\n")),
    ("unknown-season", "check saeson-7", |_| {}),
    ("unknown-season", "check", |p| add_to_mars(p, "from_season: sesaon-8")),
    ("bad-settings", "check", |p| p.edit(SEASON_FILE, "world_seed", "wolrd_seed")),
    ("bad-settings", "check", |p| append(p, SEASON_FILE, "[checks]\ndeny = [\"missing-economi\"]\n")),
    ("bad-settings", "check", |p| p.edit(SEASON_FILE, "= 7", "= \"seven\"")),
    ("bad-settings", "check", |p| p.write(".seasoncignore", "attic/\n[z-a].md\n")),
    ("bad-rule", "check", |p| p.write("content/rules/settlement_waves.csv", "wave,youngest_years,oldest_years\n1,long ago,400\n")),
    ("bad-check", "check", |p| p.write("sql/checks/big.sql", "SELECT city_id AS id, 'big' AS message\nFROM cities WHERE people > 1e9")),
    ("bad-check", "check", |p| p.write("sql/checks/purge.sql", "DELETE FROM cities")),
    ("partial-content", "fix", |p| p.edit(CITIES, "4000", "few")),
    ("database-rebuilt", "check", |p| p.write("systems.db", "This is not a database, whatever its name says.")),
];

#[rustfmt::skip]
const CONTENT: &[Case] = &[
    ("too-large", "check", |p| p.write("content/Novel.md", vec![b'a'; (16 << 20) + 1])),
    ("outside-project", "check", |p| { p.write("../Mars.f32", globe(2, 128)); p.edit(MARS, "Mars.f32", "../../../Mars.f32") }),
    ("bad-front-matter", "check", |p| add_to_mars(p, "motto: Red: and proud")),
    ("bad-sheet", "check", |p| p.edit(CITIES, "900000,transit,", "900,000,transit,")),
    ("bad-sheet", "check", |p| p.edit(CITIES, "Oxide,Mars,80000,,", "Oxide,Mars,80000,,\"")),
    ("transposed-sheet", "check", |p| p.write("content/moons.csv", "name,Io,Europa\nradius,1821,1560\nclass,volcanic,ice\n")),
    ("unread-sheet", "check", |p| p.write("content/list.csv", "name,body,population,capital\nAsh,Mars,5,\n")),
    ("unknown-type", "check", |p| p.page("Ash", "type: ctiy\nbody: Mars\npopulation: 5")),
    ("unknown-field", "check", |p| add_to_mars(p, "sea_levle_m: -400")),
    ("duplicate-field", "check", |p| add_to_mars(p, "Radius: 3390")),
    ("bad-value", "check", |p| p.edit(CITIES, "4000", "Hundreds")),
    ("bad-value", "check", |p| p.edit(CITIES, "4000", "3000-4000")),
    ("bad-value", "check", |p| p.write("content/towns.xlsx", crate::workbook::xlsx(&[("Towns", "name,body,pop\nAsh,Mars,-5")]))),
    ("unknown-value", "check", |p| p.edit(CITIES, "research", "reserch")),
    ("missing-field", "check", |p| p.edit(MARS, "planet_class: arid\n", "")),
    ("conflicting-fields", "check", |p| add_to_mars(p, "recipe: arid")),
    ("duplicate-id", "check", |p| p.page("Terra/Barley", "population: 5")),
    ("duplicate-capital", "check", |p| p.write("content/overlays/seats.csv", "name,capital\nHaven,yes\nBarley,yes\n")),
    ("unknown-reference", "check", |p| p.edit(MARS, "[[Sol]]", "[[Soll]]")),
    ("ambiguous-reference", "check", |p| append(p, CITIES, "Oxide,Terra,70,,\n")),
    ("overlay-conflict", "check", |p| p.write("content/overlays/census.csv", "name,population\nHaven,1 million\n")),
    ("left-out", "check", |p| p.edit("content/bodies/Terra.md", "heightmap:", "draft: true\nheightmap:")),
    ("bad-heightmap", "check", |p| p.write("content/bodies/Mars.f32", &globe(2, 128)[..30_000])),
    ("bad-heightmap", "check", |p| p.edit(MARS, "Mars.f32", "Mras.f32")),
    ("heightmap-assumption", "check", |p| p.write("content/bodies/Mars.f32", [&f32::NAN.to_le_bytes(), &globe(2, 128)[4..]].concat())),
    ("missing-founding-age", "check", leave_out_age),
    ("missing-economy", "check", |p| p.edit("content/systems/Sol.md", "economic_tier: 3\n", "")),
    ("missing-radius", "check", |p| p.edit(MARS, "3000", "TBD")),
    ("loose-spelling", "check", |p| p.edit(CITIES, "agricultural", "Agriculture")),
    ("generated-terrain", "check", |p| p.edit(MARS, "heightmap: Mars.f32\n", "")),
];

const BUILD: &str = "build season-7";
const LOCK: &str = "seasons/season-7/season.lock";

/// Gives the season one strate, of that recipe.
fn descend(project: &Project, recipe: &str) {
    let strates = format!("[strates]\ncount = 1\nplayer = \"unreal\"\nrecipes = [\"{recipe}\"]\n");
    append(project, SEASON_FILE, &strates);
}

/// Makes Mars a ramp that rises southwards from a shore at the equator, and pins Oxide on it.
fn pin_on_a_ramp(project: &Project, lat: i32) {
    let heights = (0..128 * 64).flat_map(|cell| ((cell / 128) as f32 - 31.5).to_le_bytes());
    project.write("content/bodies/Mars.f32", Vec::from_iter(heights));
    add_to_mars(project, "sea_level_m: 0");
    project.write("content/overlays/pins.csv", format!("name,lat,lon\nOxide,{lat},0\n"));
}

/// Gives the recipe `maze` more lamps than a plan has room for.
fn clutter_the_maze(project: &Project) {
    let mut maze: serde_json::Value = serde_json::from_str(&project.ok("rules maze")).unwrap();
    let steps = maze["steps"].as_array_mut().unwrap();
    let mut lamps = steps.iter().find(|step| step["scatter"].is_object()).unwrap().clone();
    lamps["scatter"]["count"] = 2000.into();
    for copy in 0..8 {
        lamps["scatter"]["name"] = format!("lamps-{copy}").into();
        steps.push(lamps.clone());
    }
    project.write("content/rules/strates/maze.json", maze.to_string());
}

/// Approves, and keeps no generated name but a first one, `Red Pan`, so the lock is short.
fn approve_one_name(project: &Project) {
    approve(project);
    let lock = project.read(LOCK);
    let first = lock.lines().find(|line| line.starts_with("body/mars name/")).unwrap();
    let renamed = format!("{} \"Red Pan\"", first.split(" \"").next().unwrap());
    let kept = lock.lines().filter(|line| *line == first || !line.contains(" name/"));
    let kept = kept.map(|line| format!("{}\n", if line == first { &renamed } else { line }));
    project.write(LOCK, String::from_iter(kept));
}

fn approve(project: &Project) {
    project.ok("approve season-7");
}

#[rustfmt::skip]
const PLANNING: &[Case] = &[
    ("bad-descent", "check", |p| { descend(p, "maze"); append(p, SEASON_FILE, "[[strates.fixed]]\ndepth = 4\n") }),
    ("unknown-recipe", "check", |p| descend(p, "mase")),
    ("unknown-recipe", "check", |p| p.page("bodies/Nova", "planet_class: ice\nradius_km: 900\nrecipe: europe-lkie")),
    ("player-too-large", "check", |p| { descend(p, "maze"); p.edit(SEASON_FILE, "\"unreal\"", "{ radius_m = 3, height_m = 9, step_m = 1, slope_deg = 45 }") }),
    ("unfit-strate", BUILD, |p| { descend(p, "maze"); clutter_the_maze(p) }),
    ("unproved-route", BUILD, |p| { descend(p, "maze"); p.edit(SEASON_FILE, "\"unreal\"", "{ radius_m = 1.9, height_m = 5.9, step_m = 0, slope_deg = 89 }"); append(p, SEASON_FILE, "[[strates.fixed]]\ndepth = 0\nseed = 1\n") }),
    ("lock-cannot-hold", BUILD, |p| { descend(p, "maze"); approve(p); clutter_the_maze(p) }),
    ("bad-recipe", "check", |p| add_to_mars(p, "intents:\n  - id: gate\n    kind: pas")),
    ("unmet-request", BUILD, |p| ask_for_a_sea(p, "hard")),
    ("unmet-wish", BUILD, |p| ask_for_a_sea(p, "soft")),
    ("unmet-suggestion", BUILD, |p| ask_for_a_sea(p, "suggest")),
    ("pin-off-map", BUILD, |p| { add_to_mars(p, "cell_size_m: 500\nlatitude_band: [10, 11]"); p.write("content/overlays/pins.csv", "name,lat,lon\nOxide,50,0\n") }),
    ("pin-at-sea", BUILD, |p| pin_on_a_ramp(p, 45)),
    ("pin-moved", BUILD, |p| pin_on_a_ramp(p, 2)),
    ("poor-site", BUILD, |p| { add_to_mars(p, "poor_site_score: 1"); p.edit(CITIES, "commercial", "research") }),
    ("no-site", BUILD, |p| { pin_on_a_ramp(p, -45); p.page("Mars/Col", "pop: 50\nsite: pass") }),
    ("name-taken", BUILD, |p| { approve_one_name(p); append(p, CITIES, "Red Pan,Mars,50,,\n") }),
    ("site-lost", BUILD, |p| { pin_on_a_ramp(p, -45); p.edit(CITIES, "Port Ares,Mars", "Port Ares,Terra"); p.write("content/overlays/pins.csv", ""); approve(p); p.edit(MARS, "sea_level_m: 0", "sea_level_m: 99") }),
];

#[rustfmt::skip]
const REVIEW: &[Case] = &[
    ("not-built", "verify season-7", |_| {}),
    ("unknown-id", "explain season-7 Oxdie", |_| {}),
    ("bad-point", "probe season-7 <<< 1 2 deep", |p| { descend(p, "maze"); p.ok(BUILD); }),
    ("bad-plans", "verify old.db", |p| p.write("old.db", "This is not a database, whatever its name says.")),
    ("bad-lock", BUILD, |p| { approve(p); p.write(LOCK, format!("<<<<<<< HEAD\n{}", p.read(LOCK))) }),
    ("seed-changed", BUILD, |p| { approve_one_name(p); p.edit(SEASON_FILE, "world_seed = 1", "world_seed = 2") }),
    ("not-locked", "unlock season-7 body/mras", approve),
    ("not-approved", "build season-7 --locked", |_| {}),
    ("denied-change", "diff season-7 --deny additive", |p| { approve(p); append(p, CITIES, "Ash,Mars,50,,\n"); p.ok(BUILD); }),
];

#[rustfmt::skip]
const MENDING: &[Case] = &[
    ("bad-worksheet", "fix --from gaps.csv", |p| { leave_out_age(p); p.write("gaps.csv", "id,field,value\nbody/mars,founding_age_years,ancient\n") }),
    ("stale-worksheet", "fix --from gaps.csv", |p| p.write("gaps.csv", "id,field,value\nbody/mars,founding_age_years,150\n")),
    ("bad-migration", "migrate --review next.sql", |p| p.write("next.sql", "UPDATE cities SET name = title(name);\n")),
    ("bad-migration", "migrate --review next.sql", |p| p.write("next.sql", "-- Start\0 over\nDELETE FROM cities;\n")),
    ("unsafe-migration", "migrate --review next.sql", |p| p.write("next.sql", "UPDATE cities SET population = 0;\n")),
];

/// Compares one snapshot for each code.
fn show(cases: &[Case]) {
    let run = |(code, command, prepare): &Case| {
        let project = Project::small();
        prepare(&project);
        let (command, input) = command.split_once(" <<< ").unwrap_or((command, ""));
        project.write("../input", input);
        let input = std::fs::File::open(project.path("../input")).unwrap();
        let shown = Run::of(project.command().args(command.split(' ')).stdin(input)).stderr;
        // What the planners say of other things would tie these snapshots to their every choice.
        let own = shown.split_terminator("\n\n").find(|one| one.contains(&format!("[{code}]")));
        let own = own.unwrap_or_else(|| panic!("{code}:\n{shown}"));
        let shown = if command == "check" { shown.trim_end() } else { own };
        let has_rolled_numbers =
            ["name-taken", "unfit-strate", "unproved-route", "lock-cannot-hold"].contains(code);
        let shown: String =
            shown.chars().filter(|c| !has_rolled_numbers || !c.is_ascii_digit()).collect();
        format!(
            "$ seasonc {command}\n{}\n\n",
            shown.replace(project.path("").to_str().unwrap(), "")
        )
    };
    for of_code in cases.chunk_by(|a, b| a.0 == b.0) {
        let shown: String = of_code.iter().map(run).collect();
        insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(of_code[0].0, shown) });
    }
}

#[test]
fn faults_of_a_project() {
    show(PROJECT);
}

#[test]
fn faults_of_content() {
    show(CONTENT);
}

#[test]
fn faults_in_planning() {
    show(PLANNING);
}

#[test]
fn faults_in_review() {
    show(REVIEW);
}

#[test]
fn every_code_has_a_case() {
    let cases = [PROJECT, CONTENT, PLANNING, REVIEW, MENDING].concat();
    let has_case = |code: &&str| cases.iter().any(|case| case.0 == *code);
    let missing = codes::all().map(|code| code.name).filter(|code| !has_case(code));
    assert_eq!(Vec::from_iter(missing), [""; 0]);
}

#[test]
fn faults_in_mending() {
    show(MENDING);
}

#[test]
fn many_of_one_code_are_a_few_lines() {
    let project = Project::small();
    let rows: String = (0..273).map(|number| format!("Camp {number},9,Farming\n")).collect();
    project.write("content/Mars/camps.csv", format!("name,pop,role\n{rows}"));
    insta::assert_snapshot!(project.run("check").stderr);
    assert_eq!(project.run("check --all").stderr.matches("[loose-spelling]").count(), 273);
}

#[test]
fn one_run_reports_every_error_at_its_line() {
    let project = Project::small();
    project.write("content/bodies/Mars.f32", &globe(2, 128)[..30_000]);
    project.edit(CITIES, "research", "piracy");
    project.edit("content/bodies/Terra.md", "[[Sol]]", "[[Nowhere]]");
    append(&project, CITIES, "Haven,Terra,5,,\n");
    let report = project.json("check");
    let errors =
        report["diagnostics"].as_array().unwrap().iter().filter(|one| one["severity"] == "error");
    let line = |one: &serde_json::Value| {
        assert!(one["hint"].is_string());
        format!("{} {}:{}", one["code"], one["file"], one["line"]).replace('"', "")
    };
    assert_eq!(
        errors.map(line).collect::<Vec<_>>(),
        [
            "bad-heightmap content/bodies/Mars.md:7",
            "unknown-reference content/bodies/Terra.md:2",
            "unknown-value content/cities.csv:4",
            "duplicate-id content/cities.csv:7",
        ]
    );
}
