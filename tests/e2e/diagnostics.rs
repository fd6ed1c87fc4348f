//! Every diagnostic, as an author sees it.

use seasonc::diagnostics::codes;

use crate::harness::{Project, SEASON_FILE, globe};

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

#[rustfmt::skip]
const MENDING: &[Case] = &[
    ("bad-worksheet", "fix --from gaps.csv", |p| { leave_out_age(p); p.write("gaps.csv", "id,field,value\nbody/mars,founding_age_years,ancient\n") }),
    ("stale-worksheet", "fix --from gaps.csv", |p| p.write("gaps.csv", "id,field,value\nbody/mars,founding_age_years,150\n")),
    ("bad-migration", "migrate --review next.sql", |p| p.write("next.sql", "UPDATE cities SET name = title(name);\n")),
    ("unsafe-migration", "migrate --review next.sql", |p| p.write("next.sql", "UPDATE cities SET population = 0;\n")),
];

/// Compares a snapshot for each code of a group, and fails if one has no case.
fn show_every(group: &[codes::Code], cases: &[Case]) {
    for code in group.iter().map(|code| code.name) {
        let show = |(_, command, prepare): &Case| {
            let project = Project::small();
            prepare(&project);
            let shown = project.run(command).stderr;
            assert!(shown.contains(&format!("[{code}]")), "{code}:\n{shown}");
            let root = project.path("").display().to_string();
            format!("$ seasonc {command}\n{}", shown.replace(&root, ""))
        };
        let shown: String = cases.iter().filter(|case| case.0 == code).map(show).collect();
        assert!(!shown.is_empty(), "{code} has no case");
        insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(code, shown) });
    }
}

#[test]
fn faults_of_a_project() {
    show_every(codes::PROJECT, PROJECT);
}

#[test]
fn faults_of_content() {
    show_every(codes::CONTENT, CONTENT);
}

#[test]
fn faults_in_mending() {
    show_every(codes::MENDING, MENDING);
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
