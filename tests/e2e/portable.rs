//! A project means the same wherever it lies, and on whatever system it was saved.

use crate::builds::hash;
use crate::harness::{Project, Run, SEASON_FILE, globe};

const LOCK: &str = "seasons/season-7/season.lock";

#[test]
fn no_result_depends_on_the_place_or_on_the_order_of_files_and_rows() {
    let sample = Project::sample();
    sample.edit(SEASON_FILE, "count = 12", "count = 1");
    sample.write("content/overlays/more.csv", "name,aliases\nTwine,String; Cord\nHarrow,Old Home");
    let elsewhere = Project::blank_in("İ é #1 100%25 'b'");
    let run = |line: &str| {
        let settings = [
            ("TZ", "Pacific/Chatham"),
            ("LC_ALL", "tr_TR.UTF-8"),
            ("SEASONC_REVERSE_SELECTS", "1"),
        ];
        Run::of(elsewhere.command().envs(settings).args(line.split(' ')))
    };
    for (count, (path, bytes)) in sample.files("").iter().rev().enumerate() {
        elsewhere.write(path, bytes);
        if count % 8 == 7 {
            run("check");
        }
    }
    if cfg!(debug_assertions) {
        const ROWS: &str = "sql --format csv SELECT(wave)FROM(settlement_waves)";
        assert_ne!(run(ROWS).stdout, sample.ok(ROWS));
    }
    // A new rule makes it read and resolve everything under the last of these conditions, too.
    for rule in ["", "alias,field\nfolk,population"] {
        for project in [&sample, &elsewhere].into_iter().filter(|_| !rule.is_empty()) {
            project.write("content/rules/field_aliases.csv", rule);
        }
        for line in ["check --json", "fix --accept --dry-run", "explain season-7 Harrow"] {
            assert_eq!(run(line).stdout, sample.ok(line), "{line}");
        }
        sample.ok("approve season-7");
        run("approve season-7");
        assert_eq!(elsewhere.read(LOCK), sample.read(LOCK));
    }
}

#[test]
fn names_of_files_ignore_case_composition_and_the_kind_of_slash() {
    let (plain, project) = (Project::small(), Project::small());
    let waves = "wave,youngest_years,oldest_years\n1,70,70";
    plain.write("content/rules/settlement_waves.csv", waves);
    plain.page("Mars/Café", "pop: 5");
    project.write("content/Rules/Settlement_Waves.csv", waves);
    project.page("Mars/Cafe\u{301}", "pop: 5");
    std::fs::remove_file(project.path("content/bodies/Mars.f32")).unwrap();
    project.write("content/Maps/Plane\u{300}te.F32", globe(2, 128));
    project.edit("content/bodies/Mars.md", "Mars.f32", r"..\maps\planète.f32");
    assert_eq!(hash(&project, ""), hash(&plain, ""));
    project.ok(r"check .\seasons\season-7\");
}

#[test]
fn the_projects_own_files_may_have_any_line_ends_and_encoding() {
    let saved: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in saved {
        let project = Project::small();
        project.write(SEASON_FILE, save(&format!("# Ours\n{}", project.read(SEASON_FILE))));
        project.ok("approve season-7");
        project.write(LOCK, save(&project.read(LOCK)));
        project.ok("build season-7 --locked");
        project.write(".seasoncignore", save("# Old\n/attic\ncontent/cellar/\n"));
        project.write("content/Mars/.seasoncignore", save("Ruin é*\n!Ruin é 2.md\n"));
        for page in ["attic/Ash", "cellar/Elm", "Mars/Ruin e\u{301} 1", "Mars/Ruin é 2"] {
            project.page(page, "type: city\nbody: Mars\npop: 5");
        }
        let check =
            "-- Tiny\nSELECT city_id AS id, name AS message FROM cities\nWHERE population = 5";
        project.write("sql/checks/tiny.sql", save(check));
        let found = &project.json("check")["diagnostics"];
        assert_eq!((&found[0]["message"], found.get(1)), (&"Ruin é 2".into(), None));
        project.write("next.sql", save("-- Start over\nDELETE FROM cities;\n"));
        assert!(project.run("migrate --review next.sql").stdout.contains("6 rows deleted"));
    }
}

#[test]
fn an_ignore_file_above_the_project_does_not_count() {
    let project = Project::small();
    project.write("../.seasoncignore", "*.csv");
    assert_eq!(project.query("SELECT count(*) FROM cities"), ["5"]);
}
