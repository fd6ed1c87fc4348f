//! A kill, a full disk or an I/O error at each write, sync and rename.

use std::process::Command;

use crate::builds::hash;
use crate::harness::{Project, Run};
use crate::reingest::state;

const FAULTS: [&str; 3] = ["signal=KILL", "error=ENOSPC", "error=EIO"];
const CALLS: [&str; 4] = ["write", "pwrite64", "fsync,fdatasync", "/^rename"];

/// Runs a command on copies of a project, each time with one more call before the one that fails,
/// and checks what each run leaves.
fn with_each_fault(start: &Project, line: &str, check: impl Fn(&Project, &str)) {
    let (files, mut injected) = (start.files(""), 0);
    for (fault, calls) in FAULTS.into_iter().flat_map(|fault| CALLS.map(|calls| (fault, calls))) {
        for nth in 1.. {
            let project = Project::blank();
            files.iter().for_each(|(path, bytes)| project.write(path, bytes));
            let mut traced = Command::new("strace");
            traced.current_dir(project.path(".")).env("RAYON_NUM_THREADS", "1");
            traced.args(["-f", "-o", "../trace", "-e", &format!("trace={calls}"), "-e"]);
            traced.arg(format!("inject={calls}:{fault}:when={nth}"));
            Run::of(traced.arg(env!("CARGO_BIN_EXE_seasonc")).args(line.split(' ')));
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
