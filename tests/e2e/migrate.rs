//! `migrate`: what a review catches, and what it lets pass.

use serde_json::{Value, json};

use crate::harness::Project;

fn review(project: &Project, migration: &str) -> (bool, Value) {
    project.write("next.sql", migration);
    let mut report = project.json("migrate --review next.sql");
    assert!(report["review"].is_object(), "{report}");
    (report["ok"] == true, report["review"].take())
}

/// As in `cities.name overwritten 5`.
fn losses(review: &Value) -> Vec<String> {
    let line = |loss: &Value| {
        format!("{} {} {}", loss["target"], loss["cause"], loss["count"]).replace('"', "")
    };
    review["losses"].as_array().unwrap().iter().map(line).collect()
}

/// Rebuilds `corporations` with another type for `health`, as SQLite's manual says to.
fn retype_health(new_type: &str) -> String {
    format!(
        "CREATE TABLE new (corporation_id TEXT PRIMARY KEY, name TEXT NOT NULL, headquarters_city_id TEXT,
             headquarters_body_id TEXT, health {new_type}, thing_id INTEGER NOT NULL) STRICT;
         INSERT INTO new SELECT corporation_id, name, headquarters_city_id, headquarters_body_id,
             CAST(health AS {new_type}), thing_id FROM corporations;
         DROP TABLE corporations; ALTER TABLE new RENAME TO corporations;"
    )
}

#[test]
fn each_kind_of_loss_fails_the_review() {
    let project = Project::small();
    for (migration, lost) in [
        ("ALTER TABLE cities DROP COLUMN economic_role", "cities.economic_role dropped_column 4"),
        (
            "UPDATE cities SET population = min(population, 100000)",
            "cities.population overwritten 3",
        ),
        ("DELETE FROM cities WHERE body_id = 'mars'", "cities deleted 2"),
        ("DROP TABLE system_economy", "system_economy dropped_table 1"),
        (&retype_health("INTEGER"), "corporations.health narrowed 1"),
    ] {
        let (passes, review) = review(&project, migration);
        assert_eq!((passes, losses(&review)), (false, vec![lost.to_owned()]), "{migration}");
    }
    assert!(!project.path("systems.db").exists());
}

#[test]
fn a_cascade_is_followed_to_its_end_and_other_keys_break() {
    let (passes, review) =
        review(&Project::small(), "DELETE FROM files WHERE path LIKE '%Tharsis.md'");
    assert!(!passes);
    assert_eq!(
        losses(&review),
        ["entries cascade 1", "entry_keys cascade 1", "fields cascade 2", "files deleted 1"]
    );
    assert!(
        review["broken_keys"]
            .as_array()
            .unwrap()
            .contains(&json!({ "table": "things", "parent": "entries", "rows": 1 }))
    );
}

#[test]
fn a_rename_loses_nothing_but_breaks_queries_until_they_follow() {
    let project = Project::small();
    project.write(
        "sql/checks/big.sql",
        "SELECT city_id AS id, 'big' AS message FROM cities WHERE population > 1e9",
    );
    let (passes, review) =
        review(&project, "ALTER TABLE cities RENAME COLUMN population TO people");
    assert_eq!((passes, losses(&review).len()), (false, 0));
    assert_eq!(review["schema"][0], "rename column cities.population to people");
    let broken = review["broken_queries"].to_string();
    for file in ["sql/checks/big.sql", "sql/views/season_cities.sql", "sql/resolve/cities.sql"] {
        assert!(broken.contains(file), "{file}");
    }
    project.edit("sql/checks/big.sql", "population", "people");
    project.ok("migrate --review next.sql --sql sql");
}

#[test]
fn a_harmless_migration_passes() {
    let migration = retype_health("TEXT")
        + "ALTER TABLE cities ADD COLUMN motto TEXT; CREATE INDEX cities_by_name ON cities (name);
           UPDATE cities SET faction = 'none' WHERE faction IS NULL; DELETE FROM gates;
           ALTER TABLE files ADD COLUMN note TEXT; ALTER TABLE entry_keys ADD COLUMN note TEXT";
    let (passes, review) = review(&Project::small(), &migration);
    assert!(passes, "{review}");
    assert_eq!(
        review["rows"],
        json!([{ "table": "cities", "added": 0, "changed": 5, "removed": 0 }])
    );
    assert_eq!(review["empty"], json!(["gates"]));
}

#[test]
fn a_loss_is_allowed_only_by_name_and_with_a_reason() {
    let project = Project::small();
    let update = "UPDATE cities SET name = upper(name)";
    assert!(
        review(&project, &format!("-- allow-loss: cities.name signs are in capitals\n{update}")).0
    );
    assert!(
        !review(&project, &format!("-- allow-loss: bodies.name signs are in capitals\n{update}")).0
    );
    project.write("next.sql", format!("-- allow-loss: cities.name\n{update}"));
    assert!(project.fails("migrate --review next.sql").contains("gives no reason"));
}

#[test]
fn the_report_reads_as_text_and_as_markdown() {
    let project = Project::small();
    project.write("next.sql", "-- allow-loss: cities.population rounded on purpose\nUPDATE cities SET population = population / 7000 * 7000;\nALTER TABLE corporations DROP COLUMN health;\nDELETE FROM gates;");
    project.write("sql/ailing.sql", "SELECT name FROM corporations WHERE health < 0.5");
    let print = |format| {
        project.run(&format!("migrate --review next.sql --sql sql --format {format}")).stdout
    };
    insta::assert_snapshot!(print("text") + "\n" + &print("markdown"));
}

#[test]
fn a_review_cannot_reach_another_database() {
    let project = Project::small();
    project.ok("check");
    let before = std::fs::read(project.path("systems.db")).unwrap();
    for migration in [
        "ATTACH 'systems.db' AS real; DELETE FROM real.cities",
        "COMMIT; VACUUM INTO 'copy.db'",
        "SELECT 1;\nSELECT nope",
    ] {
        project.write("next.sql", migration);
        assert_eq!(project.codes("migrate --review next.sql --from systems.db"), ["bad-migration"]);
    }
    assert!(project.fails("migrate --review next.sql").contains("next.sql:2:8"));
    assert!(std::fs::read(project.path("systems.db")).unwrap() == before);
}

#[test]
fn status_and_dry_run_only_look() {
    let project = Project::small();
    assert_eq!(project.json("migrate --status")["applied"], json!([]));
    assert!(project.ok("migrate --dry-run").contains("add table bodies"));
    assert!(!project.path("systems.db").exists());
    project.ok("migrate");
    assert_eq!(project.json("migrate --status")["pending"], json!([]));
    assert!(project.ok("migrate --dry-run").starts_with("No migration is pending"));
}
