//! However `systems.db` came to be, it holds what a clean ingest would give.

use std::collections::BTreeMap;

use seasonc_runtime::Seed;

use crate::harness::{Project, globe};

const EVERYTHING: &str = "
    SELECT json_array(kind, id, name, field, item, value, path, line, col) FROM authored
    UNION ALL SELECT json_array(city_id, population, is_capital, founding_age_years) FROM season_cities
    UNION ALL SELECT json_array(body_id, population, world_tier, hex(heightmap_blake3)) FROM season_bodies
    ORDER BY 1";

/// What `check` says, and what the database then holds.
pub fn state(project: &Project) -> (String, Vec<String>) {
    (project.run("check --json").stdout, project.query(EVERYTHING))
}

fn clean_copy(files: BTreeMap<String, Vec<u8>>) -> Project {
    let copy = Project::empty();
    files.iter().for_each(|(path, bytes)| copy.write(&format!("content/{path}"), bytes));
    copy
}

#[test]
fn after_any_edit_the_database_equals_a_clean_one() {
    let project = Project::small();
    let original = project.files("content");
    for step in 0..24 {
        let roll = |purpose: &str, below| Seed::new(step).named(purpose).below(below);
        let files = project.files("content");
        let (path, bytes) = files.iter().nth(roll("file", files.len() as u32) as usize).unwrap();
        let path = format!("content/{path}");
        let (number, body) = (roll("number", 4), ["Mars", "Terra"][roll("body", 2) as usize]);
        match step % 8 {
            0 => project.page(&format!("{body}/Camp {number}"), &format!("pop: {step}00000")),
            1 => std::fs::remove_file(project.path(&path)).unwrap(),
            2 => std::fs::rename(project.path(&path), project.path(&path.replace('.', " II.")))
                .unwrap(),
            3 => project.write(&format!("content/bodies/{body}.f32"), globe(number + 3, 128)),
            4 => project.write(&path, &bytes[..bytes.len() / 2]),
            5 => project
                .write("content/overlays/more.csv", format!("name,capital\nCamp {number},yes")),
            6 => project
                .write("content/rules/field_aliases.csv", format!("alias,field\nc{number},name")),
            _ => original
                .iter()
                .for_each(|(path, bytes)| project.write(&format!("content/{path}"), bytes)),
        }
        assert_eq!(state(&project), state(&clean_copy(project.files("content"))), "step {step}");
    }
}

#[test]
fn new_bytes_of_the_same_size_and_an_older_time_are_noticed() {
    let project = Project::small();
    let before = state(&project);
    project.edit("content/cities.csv", "900000", "900001");
    project.write("content/bodies/Mars.f32", globe(9, 128));
    for path in ["content/cities.csv", "content/bodies/Mars.f32"] {
        let file = std::fs::File::options().append(true).open(project.path(path)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    assert_ne!(state(&project), before);
    assert_eq!(state(&project), state(&clean_copy(project.files("content"))));
}

#[test]
fn a_damaged_or_newer_database_is_rebuilt() {
    let project = Project::small();
    let before = state(&project);
    let newer = rusqlite::Connection::open(project.path("systems.db")).unwrap();
    newer.pragma_update(None, "user_version", 999).unwrap();
    drop(newer);
    assert_eq!(project.codes("check"), ["database-rebuilt"]);
    let bytes = std::fs::read(project.path("systems.db")).unwrap();
    project.write("systems.db", &bytes[..bytes.len() / 2]);
    assert_eq!(project.codes("check"), ["database-rebuilt"]);
    assert_eq!(state(&project), before);
}
