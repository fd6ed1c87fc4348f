//! Authors' text stays text, and a project cannot lead the program out of itself.

use std::os::unix::fs::symlink;

use crate::harness::{Project, Run, globe};

const SECRET: &str = "hunter2";

/// Replaces a path of the project by a link to one beside it.
fn link_out(project: &Project, path: &str, target: &str) {
    project.write(&format!("{path}.beside"), "");
    _ = std::fs::remove_file(project.path(path));
    symlink(project.path(&format!("../outside/{target}")), project.path(path)).unwrap();
}

#[test]
fn no_link_makes_it_read_or_write_outside() {
    for (path, target) in [
        ("content/Ash.md", "file"),
        ("content/towns", ""),
        ("content/bodies/Mars.f32", "map"),
        ("content/rules/thresholds.csv", "file"),
        ("content/rules/worlds/ice.json", "file"),
        ("seasonc.toml", "file"),
        (".seasoncignore", "file"),
        ("systems.db", "file"),
        ("systems.db-journal", "absent"),
        (".seasonc", ""),
        (".seasonc/cache", ""),
        (".seasonc/database.lock", "absent"),
        (".seasonc/seasons/season-7/receipt", "file"),
        ("seasons/season-8", ""),
        ("seasons/season-7/season.toml", "file"),
        ("seasons/season-7/season.lock", "file"),
        ("seasons/season-7/manifest.json", "file"),
        ("seasons/season-7/plans.db", "file"),
        ("sql/checks/peek.sql", "file"),
    ] {
        let project = Project::small();
        project.write("../outside/file", SECRET);
        project.write("../outside/map", globe(2, 128));
        link_out(&project, path, target);
        let before = project.files("../outside");
        let said = project.fails("approve season-7");
        assert!(said.contains("[outside-project]") && !said.contains(SECRET), "{path}: {said}");
        assert!(project.files("../outside") == before, "{path}");
    }
}

#[test]
fn no_field_makes_it_read_outside() {
    let project = Project::small();
    project.write("../secret.json", SECRET);
    let absolute = project.path("../secret.json").canonicalize().unwrap();
    for path in ["../../../secret.json", "![[../../secret.json]]", absolute.to_str().unwrap()] {
        for field in [
            "heightmap: 'X'",
            "recipe: 'X'",
            "intents: 'X'",
            "overrides: {mask: 'X', token: blighted}",
        ] {
            project
                .page("bodies/Nova", &format!("planet_class: ice\n{}", field.replace('X', path)));
            let said = project.fails("check");
            assert!(
                said.contains("[outside-project]") && !said.contains(SECRET),
                "{field} {path}: {said}"
            );
        }
    }
}

#[test]
fn a_name_stays_text_in_sql_terminals_and_file_names() {
    const NAME: &str = "../../x'); DROP TABLE cities;-- \u{1b}[2J\u{9b}\u{202e}\n::error::%s";
    let project = Project::small();
    project.ok("approve season-7");
    let typed = serde_json::json!(NAME).to_string().replace('\u{9b}', r"\x9b");
    project.page(
        "Mars/Odd \u{1b}[2J",
        &format!("id: {typed}\nname: {typed}\npop: 9e6\nrole: Farming\nfaction: {typed}"),
    );
    let id = project.query("SELECT city_id FROM cities WHERE population = 9e6").remove(0);
    assert_eq!(id, "mars/x-drop-table-cities-2j-error-s");
    project.write("next.sql", "DELETE FROM fields WHERE field = 'name'; UPDATE cities SET name = '' WHERE population = 9e6");
    for line in [
        "check --format github",
        "fix",
        "fix --accept --dry-run",
        "build season-7",
        &format!("explain season-7 {id}"),
        "diff season-7",
        "diff season-7 --format markdown",
        "migrate --review next.sql",
        "sql SELECT(name)FROM(cities)",
        &format!("export season-7 --city {id} --out out"),
    ] {
        let Run { status, stdout, stderr } = project.run(line);
        let said = stdout + &stderr;
        assert!(status == Some(0) || line.starts_with("migrate"), "{line}: {said}");
        assert!(!said.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{line}: {said}");
        assert!(
            !said.lines().any(|line| line.trim_start().starts_with("::error")),
            "{line}: {said}"
        );
    }
    assert_eq!(project.plans("SELECT name FROM plans.settlements WHERE population = 9e6"), [NAME]);
    assert_eq!(project.path("..").read_dir().unwrap().count(), 1);
}
