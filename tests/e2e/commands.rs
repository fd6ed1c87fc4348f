//! `init`, `rules`, `sql`, and what all commands share.

use crate::harness::{Project, Run, SEASON_FILE};

#[test]
fn the_sample_checks_with_gaps_but_no_error() {
    let project = Project::sample();
    project.ok("check");
    assert!(project.codes("check").contains(&"missing-founding-age".to_owned()));
    assert!(!project.path("content/rules").exists());
    assert!(project.read(".gitignore").contains("systems.db"));
}

#[test]
fn init_overwrites_nothing() {
    let project = Project::sample();
    project.write("content/bodies/Harrow.md", "mine");
    project.write(".gitignore", "mine\n");
    let before = project.files(".");
    assert!(project.ok("init").contains("/systems.db*"));
    assert!(project.files(".") == before);
}

#[test]
fn init_does_not_mix_the_sample_into_other_content() {
    let project = Project::small();
    let before = project.files(".");
    assert!(project.fails("init").contains("--from"));
    assert!(project.files(".") == before);
}

#[test]
fn init_from_wraps_a_vault_and_leaves_it_untouched() {
    let project = Project::blank();
    project.write("../my \"vault\"/Planets/Jove.md", "---\nclass: gas\nradius: 70000\n---\n");
    let before = project.files("../my \"vault\"");
    let run = Run::of(project.command().args(["init", "game", "--from", "../my \"vault\""]));
    assert_eq!(run.status, Some(0), "{run:?}");
    assert!(
        project
            .ok("-C game/seasons check")
            .starts_with("Read ../../my \"vault\"/: 0 systems, 1 body")
    );
    assert!(project.files("../my \"vault\"") == before);
}

#[test]
fn a_vault_can_be_its_own_project() {
    let project = Project::blank();
    project.write("Planets/Jove.md", "---\nclass: gas\nradius: 70000\n---\n");
    project.ok("init --from .");
    assert_eq!(project.query("SELECT path FROM files"), ["Planets/Jove.md"]);
}

#[test]
fn an_ejected_rule_table_replaces_the_default_and_is_never_overwritten() {
    let project = Project::small();
    project.edit("content/bodies/Mars.md", "founding_age_years: 200", "settlement_wave: 5");
    project.ok("rules settlement_waves --eject");
    let path = "content/rules/settlement_waves.csv";
    assert_eq!(project.read(path), project.ok("rules settlement_waves.csv"));
    project.edit(path, "5,5,34", "5,77,77");
    project.fails("rules settlement_waves --eject");
    assert_eq!(
        project.query("SELECT founding_age_years FROM season_bodies WHERE body_id = 'mars'"),
        ["77"]
    );
}

#[test]
fn rules_need_no_project_and_suggest_a_name() {
    let nowhere = Project::blank();
    assert!(nowhere.ok("rules").contains("site_scores.csv"));
    assert!(nowhere.run("rules site_score").stderr.contains("did you mean `site_scores`?"));
}

#[test]
fn sql_prints_each_format_and_keeps_text_as_text() {
    let project = Project::small();
    let query = "SELECT '=1+1' AS sum, -2 AS n, NULL AS gap, 'a' || char(27) || '[2J' AS text";
    let print = |format| Run::of(project.command().args(["sql", query, "--format", format])).stdout;
    assert_eq!(print("csv"), "sum,n,gap,text\n'=1+1,-2,,a\u{1b}[2J\n");
    assert_eq!(
        print("json"),
        "[\n  {\"sum\":\"=1+1\",\"n\":-2,\"gap\":null,\"text\":\"a\\u001b[2J\"}\n]\n"
    );
    assert_eq!(
        print("table"),
        "sum    n  gap  text\n────  ──  ───  ─────\n=1+1  -2       a�[2J\n1 row\n"
    );
}

#[test]
fn sql_only_reads() {
    let project = Project::small();
    for query in [
        "DELETE FROM cities",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "PRAGMA user_version = 9",
        "SELECT 1; DELETE FROM cities",
    ] {
        assert_eq!(Run::of(project.command().args(["sql", query])).status, Some(1), "{query}");
    }
    assert!(!project.path("other.db").exists());
    assert_eq!(project.query("SELECT count(*) FROM cities"), ["5"]);
}

#[test]
fn wrong_usage_exits_with_2_and_still_prints_json() {
    let project = Project::empty();
    assert_eq!(project.run("check --frobnicate").status, Some(2));
    assert_eq!(project.run("check --frobnicate --json").status, Some(2));
    assert_eq!(project.codes("check --frobnicate"), ["usage"]);
}

#[test]
fn a_season_denies_the_codes_that_it_lists() {
    let project = Project::small();
    project.edit("content/bodies/Mars.md", "founding_age_years: 200", "settlement_wave: 2");
    project.ok("check");
    project.fails("check --deny-warnings");
    project.write(
        SEASON_FILE,
        project.read(SEASON_FILE) + "[checks]\ndeny = [\"missing-founding-age\"]\n",
    );
    assert!(project.fails("check").contains("error[missing-founding-age]"));
}

#[test]
fn completions_name_the_commands() {
    assert!(Project::blank().ok("completions bash").contains("--deny-warnings"));
}

#[test]
fn a_watched_build_survives_an_error_and_plans_only_what_was_saved() {
    use std::io::BufRead;

    let project = Project::small();
    let mut command = project.command();
    command.args(["build", "season-7", "--watch", "--json"]).stdout(std::process::Stdio::piped());
    let mut watcher = command.spawn().unwrap();
    let lines = std::io::BufReader::new(watcher.stdout.take().unwrap()).lines();
    let (sender, reports) = std::sync::mpsc::channel::<serde_json::Value>();
    std::thread::spawn(move || {
        lines
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
    });
    let next = |is_ok: bool| {
        let patience = std::time::Duration::from_secs(60);
        std::iter::from_fn(|| reports.recv_timeout(patience).ok())
            .find(|report| report["ok"] == is_ok)
    };
    let first = next(true);
    project.edit("content/bodies/Mars.md", "3000", "wide");
    let broken = next(false);
    project.edit("content/bodies/Mars.md", "wide", "3100");
    let mended = next(true);
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert!(first.is_some() && broken.is_some());
    assert_eq!(mended.unwrap()["planned"], serde_json::json!(["body/mars"]));
}
