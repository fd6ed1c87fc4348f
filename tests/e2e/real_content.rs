//! Sheets and vaults that other people made, and a wiki with 273 gaps. They need `SEASONC_SHARED`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::{Project, Run, python, shared};

fn bytes(path: &str) -> Vec<u8> {
    std::fs::read(shared(&format!("data/content/{path}"))).unwrap()
}

/// Some columns of a file that has no quotes, split without the reader under test.
fn columns<const N: usize>(path: &str, wanted: [usize; N]) -> Vec<[String; N]> {
    let text = String::from_utf8(bytes(path)).unwrap();
    let row = |line: &str| wanted.map(|at| line.split(',').nth(at).unwrap().trim().to_owned());
    text.lines().skip(1).filter(|line| !line.is_empty()).map(row).collect()
}

fn sorted(rows: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut rows: Vec<String> = rows.into_iter().collect();
    rows.sort();
    rows
}

#[test]
#[ignore = "needs SEASONC_SHARED"]
fn all_3228_us_populations_are_read() {
    const FILE: &str = "plotly/2014_us_cities.csv";
    let project = Project::small();
    project.write("content/2014_us_cities.csv", bytes(FILE));
    // Many share a name, so each gets an id, and is found by its numbers.
    let cities = columns(FILE, [0, 1, 2, 3]);
    let row = |(id, city): (usize, &[String; 4])| format!("us-{id},Terra,{}\n", city.join(","));
    let overlay: String = cities.iter().enumerate().map(row).collect();
    project.write("content/overlays/cities.csv", format!("id,body,name,pop,lat,lon\n{overlay}"));
    project.ok("check");
    assert_eq!(cities.len(), 3228);
    assert_eq!(
        sorted(
            project.query("SELECT name, population FROM cities WHERE city_id GLOB 'terra/us-*'")
        ),
        sorted(cities.iter().map(|[name, people, ..]| format!("{name}|{people}")))
    );
}

#[test]
#[ignore = "needs SEASONC_SHARED"]
fn all_177_moons_have_their_radii() {
    const FILE: &str = "nasa-planets/satellites.csv";
    let project = Project::empty();
    project.write("content/satellites.csv", bytes(FILE));
    let moons = columns(FILE, [1, 3]);
    let overlay: String = moons.iter().map(|[name, _]| format!("{name},barren\n")).collect();
    project.write("content/overlays/classes.csv", format!("name,planet_class\n{overlay}"));
    project.ok("check");
    let expected = |[name, radius]: &[String; 2]| {
        format!("{name}|{:?}", radius.split('±').next().unwrap().parse::<f64>().unwrap())
    };
    let read = sorted(project.query("SELECT name, body_radius_km FROM bodies"));
    assert_eq!((read.len(), read.contains(&"Moon|1737.5".to_owned())), (177, true));
    assert_eq!(read, sorted(moons.iter().map(expected)));
}

#[test]
#[ignore = "needs SEASONC_SHARED"]
fn every_exoplanet_keeps_its_name() {
    const FILE: &str = "oec/open_exoplanet_catalogue.csv";
    let project = Project::empty();
    project.write("content/open_exoplanet_catalogue.csv", bytes(FILE));
    let names = sorted(columns(FILE, [0]).into_iter().map(|[name]| name));
    assert_eq!(names.len(), 5414);
    assert_eq!(sorted(project.query("SELECT name FROM things WHERE kind = 'body'")), names);
}

#[test]
#[ignore = "needs SEASONC_SHARED"]
fn csv_spectrum_gives_the_cells_of_its_json() {
    let files = std::fs::read_dir(shared("data/content/csv-spectrum/csvs")).unwrap();
    let stems = files.map(|file| file.unwrap().file_name().to_str().unwrap().replace(".csv", ""));
    let stems = sorted(stems);
    assert_eq!(stems.len(), 12);
    for stem in stems {
        let text =
            seasonc::text::decode(&bytes(&format!("csv-spectrum/csvs/{stem}.csv"))).into_owned();
        let rows = seasonc::ingest::read::delimited::read(&text, &|_| true).unwrap().grid.rows;
        let object = |row: &Vec<_>| -> Value {
            std::iter::zip(&rows[0], row)
                .map(|(key, cell): (_, &seasonc::ingest::read::grid::Cell)| {
                    (&*key.text, &*cell.text)
                })
                .collect()
        };
        let json = bytes(&format!("csv-spectrum/json/{stem}.json"));
        let mut expected: Value = serde_json::from_slice(&json).unwrap();
        if stem == "location_coordinates" {
            // That JSON is no list, and has another telephone number than its CSV.
            expected["Contact Phone Number"] = "2095257564".into();
            expected = [expected].into();
        }
        assert_eq!(rows[1..].iter().map(object).collect::<Value>(), expected, "{stem}");
    }
}

#[test]
#[ignore = "needs SEASONC_SHARED"]
fn the_transposed_export_is_called_that() {
    let project = Project::empty();
    project.write("content/planets-nasa-export.csv", bytes("nasa-planets/planets-nasa-export.csv"));
    assert_eq!(project.codes("check"), ["transposed-sheet"]);
}

#[test]
#[ignore = "needs SEASONC_SHARED"]
fn real_vaults_give_no_false_finding() {
    for (vault, expected) in [("kepano-vault", &["Kyoto.md"][..]), ("fantasy-world-manager", &[])] {
        let project = Project::blank();
        Run::of(
            project
                .command()
                .args(["init", "--from"])
                .arg(shared(&format!("data/content/{vault}"))),
        );
        let report = project.json("check");
        let page =
            |found: &Value| found["file"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
        let pages: BTreeSet<String> =
            report["diagnostics"].as_array().unwrap().iter().map(page).collect();
        assert_eq!(Vec::from_iter(pages), expected, "{report}");
        assert!(report["content"]["prose_pages"].as_u64().unwrap() >= 5);
    }
}

fn galaxy() -> Project {
    let project = Project::blank();
    let mut script = python();
    script
        .arg("-B")
        .arg(shared("projects/galaxy.py"))
        .arg(project.path("."))
        .args(["--width", "64"]);
    let run = Run::of(&mut script);
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    project
}

#[test]
#[ignore = "needs SEASONC_SHARED, and numpy"]
fn a_worksheet_mends_273_founding_ages_and_no_other_line() {
    let project = galaxy();
    let missing =
        || project.codes("check").iter().filter(|code| *code == "missing-founding-age").count();
    assert_eq!(missing(), 273);
    assert!(project.run("check").stderr.lines().count() < 50);
    let mut expected = project.files("content");

    project.ok("fix --worksheet gaps.csv");
    let blank = project.read("gaps.csv");
    project.write("gaps.csv", blank.replace(",founding_age_years,,", ",founding_age_years,123,"));
    project.ok("fix --from gaps.csv");
    assert_eq!(missing(), 0);
    for (_, page) in expected.iter_mut().filter(|(path, _)| path.ends_with(".md")) {
        let text = str::from_utf8(page).unwrap();
        *page = text.replace("founding_age_years:   #", "founding_age_years: 123   #").into();
    }
    assert!(project.files("content") == expected);
}

#[test]
#[ignore = "needs SEASONC_SHARED, and numpy"]
fn accepting_every_suggestion_leaves_the_hash_as_it_was() {
    let project = galaxy();
    let before = project.json("build season-7")["hash"].clone();
    assert!(before.is_string());
    project.ok("fix --accept");
    assert_eq!(project.json("fix")["gaps"], serde_json::json!([]));
    assert_eq!(project.json("build season-7 --no-cache")["hash"], before);
}
