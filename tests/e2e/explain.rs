//! `explain`.

use serde_json::{Value, json};

use crate::harness::{Project, SEASON_FILE};

fn explanation(project: &Project, id: &str) -> Value {
    project.json(&format!("explain season-7 {id}"))["explanation"].take()
}

#[test]
fn a_thing_is_found_by_its_id_its_name_or_an_alias() {
    let project = Project::small();
    project.write("content/overlays/more.csv", "name,aliases\nOxide,Rust\n");
    for typed in ["city/mars/oxide", "Mars/Oxide", "OXIDE", "rust"] {
        assert_eq!(explanation(&project, typed)["id"], "city/mars/oxide", "{typed}");
    }
    assert!(project.fails("explain season-7 Oxdie").contains("did you mean `city/mars/oxide`?"));
    project.page("Terra/Oxide", "pop: 5");
    assert!(
        project.fails("explain season-7 Oxide").contains("city/mars/oxide and city/terra/oxide")
    );
}

#[test]
fn each_value_has_its_line_or_its_reason_even_when_others_have_errors() {
    let project = Project::small();
    project.edit("content/cities.csv", "80000", "80k");
    project.edit("content/cities.csv", "4000", "few");
    let oxide = explanation(&project, "Oxide");
    let people = &oxide["written"][2];
    assert_eq!(
        [&people["typed"], &people["value"], &people["file"], &people["line"]],
        [&json!("80k"), &json!("80000"), &json!("content/cities.csv"), &json!(6)]
    );
    assert_eq!(
        oxide["assumed"][0],
        json!({ "field": "economic_role", "value": "mining", "why": "as Mars" })
    );
    assert_eq!(project.codes("explain season-7 Oxide"), ["partial-content"]);
}

#[test]
fn a_strate_shows_what_was_fixed_and_its_candidates() {
    let project = Project::empty();
    let strates = "[strates]\ncount = 1\nplayer = \"unreal\"\n[[strates.fixed]]\ndepth = 0\nrecipe = \"maze\"\n";
    project.write(SEASON_FILE, project.read(SEASON_FILE) + strates);
    let strate = explanation(&project, "strate/0");
    let written = strate["written"].as_array().unwrap().iter();
    let written: Vec<_> = written.map(|one| format!("{} {}", one["field"], one["line"])).collect();
    assert_eq!(written, ["\"count\" 5", "\"player\" 6", "\"depth\" 8", "\"recipe\" 9"]);
    assert_eq!(strate["outcome"][0]["text"], "maze, as written");
    assert!(strate["candidates"].as_array().unwrap().iter().any(|one| one["fate"] == "chosen"));
    assert!(project.fails("explain season-7 1").contains("it has 1 strate"));
}

#[test]
fn a_city_shows_the_site_that_the_build_gives_it_and_the_runners_up() {
    let project = Project::small();
    let haven = explanation(&project, "Haven");
    assert!(!project.path("seasons/season-7/plans.db").exists());
    project.ok("build season-7");
    let season =
        seasonc_runtime::Season::open(project.path("seasons/season-7/plans.db"), None).unwrap();
    let terra = season.atlas("terra").unwrap();
    let built = terra.settlement("terra/haven").unwrap();
    let [own, others @ ..] = &haven["sites"].as_array().unwrap()[..] else { panic!("{haven}") };
    assert_eq!(own["taken_by"], "city/terra/haven");
    assert_eq!(own["kind"], built.site.unwrap().as_str());
    assert_eq!(own["lat"].as_f64().zip(own["lon"].as_f64()), built.degrees());
    assert!(
        !others.is_empty() && others.iter().all(|site| site["distance_km"].as_f64() > Some(0.0))
    );
}

#[test]
fn a_generated_settlement_is_found_by_its_id_and_by_its_name() {
    let project = Project::small();
    project.edit("content/bodies/Mars.md", "heightmap:", "extra_settlements: 1\nheightmap:");
    let name = explanation(&project, "mars/~1")["name"].as_str().unwrap().replace(' ', "-");
    assert_eq!(explanation(&project, &format!("Mars/{name}"))["id"], "city/mars/~1");
    project.ok("build season-7");
    assert_eq!(explanation(&project, &name)["id"], "city/mars/~1");
}
