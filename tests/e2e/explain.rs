//! `explain`.

use serde_json::{Value, json};

use crate::harness::Project;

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
