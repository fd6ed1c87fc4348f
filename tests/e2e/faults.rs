//! A kill, a full disk or an I/O error at each write, sync and rename.

use std::path::Path;
use std::process::Command;

use refinery::Migration;
use seasonc::store::migrations;

use crate::builds::hash;
use crate::harness::{Project, Run};
use crate::reingest::state;

const FAULTS: [&str; 3] = ["signal=KILL", "error=ENOSPC", "error=EIO"];
const CALLS: [&str; 4] = ["write", "pwrite64", "fsync,fdatasync", "/^rename"];

/// Runs a command on copies of a project, each time with one more call before the one that fails,
/// and checks what each run leaves.
fn with_each_fault(start: &Project, line: &str, check: impl Fn(&Project, &str)) {
    inject(start, env!("CARGO_BIN_EXE_seasonc").as_ref(), line, &CALLS, check);
}

fn inject(
    start: &Project,
    program: &Path,
    line: &str,
    calls: &[&str],
    check: impl Fn(&Project, &str),
) {
    let (files, mut injected) = (start.files(""), 0);
    for (fault, calls) in
        FAULTS.into_iter().flat_map(|fault| calls.iter().map(move |calls| (fault, calls)))
    {
        for nth in 1.. {
            let project = Project::blank();
            files.iter().for_each(|(path, bytes)| project.write(path, bytes));
            let mut traced = Command::new("strace");
            traced.current_dir(project.path(".")).env("RAYON_NUM_THREADS", "1");
            traced.args(["-f", "-o", "../trace", "-e", &format!("trace={calls}"), "-e"]);
            traced.arg(format!("inject={calls}:{fault}:when={nth}"));
            Run::of(traced.arg(program).args(line.split(' ')));
            let trace = project.read("../trace");
            if !trace.contains("INJECTED") && !trace.contains("SIGKILL") {
                assert!(nth > 1, "{calls} was never called");
                break;
            }
            check(&project, &format!("{fault} at {calls} {nth}"));
            injected += 1;
        }
    }
    println!("`{line}` met {injected} faults");
}

/// An approved season, and then an edit. Gives the hashes before and after it.
fn edited() -> (Project, [String; 2]) {
    let [project, clean] = [(); 2].map(|()| Project::small());
    project.ok("approve season-7");
    clean.ok("approve season-7");
    let old = hash(&project, "");
    [&project, &clean]
        .into_iter()
        .for_each(|project| project.edit("content/cities.csv", "120000", "125000"));
    (project, [old, hash(&clean, "")])
}

fn verified(project: &Project, file: &str) -> String {
    let report = project.json(&format!("verify seasons/season-7/{file}"));
    assert_eq!(report["diagnostics"], serde_json::json!([]), "{file}");
    report["hash"].as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs strace"]
fn fix_leaves_each_file_old_or_new() {
    let [gappy, mended] = [(); 2].map(|()| Project::small());
    for (project, body) in
        [&gappy, &mended].into_iter().flat_map(|project| [(project, "Mars"), (project, "Terra")])
    {
        project.edit(
            &format!("content/bodies/{body}.md"),
            "founding_age_years: 200",
            "settlement_wave: 2",
        );
    }
    gappy.ok("check");
    mended.ok("fix --accept");
    let (old, new, expected) = (gappy.files("content"), mended.files("content"), state(&mended));
    with_each_fault(&gappy, "fix --accept", |project, fault| {
        let now = project.files("content");
        assert!(
            old.iter().all(|(path, bytes)| now[path] == *bytes || now[path] == new[path]),
            "{fault}"
        );
        project.ok("fix --accept");
        assert_eq!(state(project), expected, "{fault}");
    });
}

#[test]
#[ignore = "needs strace"]
fn build_leaves_the_old_season_or_the_new_one() {
    let (project, hashes) = edited();
    with_each_fault(&project, "build season-7", |project, fault| {
        assert!(hashes.contains(&verified(project, "plans.db")), "{fault}");
        assert_eq!(hash(project, ""), hashes[1], "{fault}");
        assert!(project.read("seasons/season-7/manifest.json").contains(&hashes[1]), "{fault}");
    });
}

#[test]
#[ignore = "needs strace"]
fn approve_leaves_the_earlier_approval_or_the_new_one() {
    let (project, hashes) = edited();
    with_each_fault(&project, "approve season-7", |project, fault| {
        let approved = project.json("diff season-7")["old"]
            .as_str()
            .unwrap_or_else(|| panic!("{fault}"))
            .to_owned();
        assert!(
            hashes.contains(&approved)
                && project.read("seasons/season-7/season.lock").contains(&approved),
            "{fault}"
        );
        project.ok("approve season-7");
        assert_eq!(verified(project, "approved.db"), hashes[1], "{fault}");
    });
}

#[test]
#[ignore = "needs strace"]
fn migrate_sets_a_newer_database_aside_whole() {
    let project = Project::small();
    let expected = state(&project);
    let newer = rusqlite::Connection::open(project.path("systems.db")).unwrap();
    newer.pragma_update(None, "user_version", 999).unwrap();
    drop(newer);
    let newer = std::fs::read(project.path("systems.db")).unwrap();
    with_each_fault(&project, "migrate", |project, fault| {
        project.ok("migrate --status");
        project.ok("migrate");
        assert!(std::fs::read(project.path("systems.db.old")).unwrap() == newer, "{fault}");
        assert_eq!(state(project), expected, "{fault}");
    });
}

#[test]
#[ignore = "needs strace"]
fn migrate_looks_at_a_database_that_a_killed_run_left_half_written() {
    let project = Project::small();
    project.ok("check");
    project.edit("content/cities.csv", "120000", "125000");
    let program = env!("CARGO_BIN_EXE_seasonc").as_ref();
    inject(&project, program, "check", &["fsync,fdatasync"], |project, fault| {
        assert_eq!(project.json("migrate --status")["pending"], serde_json::json!([]), "{fault}");
        project.ok("migrate --dry-run");
    });
}

/// Does to `systems.db` what a release with one more migration would.
fn upgrade(database: &Path) -> anyhow::Result<()> {
    let mut all = migrations::all();
    let change = "ALTER TABLE cities ADD COLUMN motto TEXT; UPDATE cities SET motto = name";
    all.push(Migration::unapplied(&format!("V{}__mottos", all.len() + 1), change)?);
    migrations::bring_to(database, &all).map(|note| assert_eq!(note, None))
}

/// No release has that migration, so the program under strace is this test itself.
#[test]
#[ignore = "needs strace"]
fn a_migration_is_applied_wholly_or_not_at_all() {
    const AGAIN: &str = "--ignored --exact faults::a_migration_is_applied_wholly_or_not_at_all";
    if Path::new("to-upgrade").exists() {
        return upgrade(Path::new("systems.db")).unwrap();
    }
    let project = Project::small();
    project.ok("check");
    project.write("to-upgrade", "");
    let bytes = |project: &Project| std::fs::read(project.path("systems.db")).unwrap();
    let mottos = |project: &Project| -> u32 {
        let database = rusqlite::Connection::open(project.path("systems.db")).unwrap();
        let query =
            "SELECT count(motto) FROM cities, pragma_integrity_check WHERE integrity_check = 'ok'";
        database.query_one(query, [], |row| row.get(0)).unwrap()
    };
    let (old, calls) = (bytes(&project), ["copy_file_range", CALLS[1], CALLS[2], CALLS[3]]);
    inject(&project, &std::env::current_exe().unwrap(), AGAIN, &calls, |project, fault| {
        assert!(bytes(project) == old || mottos(project) == 5, "{fault}");
        upgrade(&project.path("systems.db")).unwrap();
        assert_eq!(mottos(project), 5, "{fault}");
    });
}
