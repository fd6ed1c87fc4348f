//! What a build plans, what it reuses, and what it leaves behind.

use seasonc_runtime::season::Error;
use seasonc_runtime::{Season, Seed};
use serde_json::json;

use crate::harness::{Project, Run, SEASON_FILE, globe};

const PLANS: &str = "seasons/season-7/plans.db";
const CITIES: &str = "content/cities.csv";

/// The small project with a rolled body and two strates.
pub fn varied() -> Project {
    let project = Project::small();
    project.page("bodies/Nova", "system: Sol\nplanet_class: ocean\nradius_km: 3000\nsize: 128x64");
    project.write(
        SEASON_FILE,
        project.read(SEASON_FILE)
            + "\n[strates]\ncount = 2\nplayer = \"unreal\"\nrecipes = [\"tunnel-network\"]\n",
    );
    project
}

pub fn hash(project: &Project, options: &str) -> String {
    let report = project.json(&format!("build season-7 {options}"));
    report["hash"].as_str().unwrap_or_else(|| panic!("{report}")).to_owned()
}

#[test]
fn the_hash_does_not_depend_on_threads_cache_folder_or_locale() {
    let project = varied();
    let first = hash(&project, "--jobs 1");
    for options in ["", "--jobs 2 --no-cache", "--jobs 16 --no-cache"] {
        assert_eq!(hash(&project, options), first, "{options}");
    }
    let elsewhere = varied();
    let mut rows: Vec<String> = elsewhere.read(CITIES).lines().map(String::from).collect();
    rows[1..].reverse();
    std::fs::remove_file(elsewhere.path(CITIES)).unwrap();
    elsewhere.write("content/a/b/towns.csv", rows.join("\r\n"));
    let abroad = [("TZ", "Pacific/Chatham"), ("LC_ALL", "tr_TR.UTF-8")];
    assert!(
        Run::of(elsewhere.command().envs(abroad).args(["build", "season-7"]))
            .stdout
            .contains(&first)
    );
}

#[test]
fn only_what_an_edit_touches_is_planned() {
    let project = varied();
    let planned = || project.json("build season-7")["planned"].clone();
    assert_eq!(
        planned(),
        json!(["body/mars", "body/nova", "body/terra", "strate/0", "strate/1", "world"])
    );
    assert_eq!(planned(), json!([]));
    project
        .write("content/bodies/Mars.md", project.read("content/bodies/Mars.md") + "It is red.\n");
    assert_eq!(planned(), json!([]));
    project.edit(CITIES, "120000", "125000");
    assert_eq!(planned(), json!(["body/terra"]));

    let heightmap = project.path("content/bodies/Mars.f32");
    std::fs::write(&heightmap, globe(9, 128)).unwrap();
    std::fs::File::options()
        .write(true)
        .open(&heightmap)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    assert_eq!(planned(), json!(["body/mars"]));
}

#[test]
fn after_each_random_edit_the_build_equals_a_clean_one() {
    let project = Project::small();
    let original = project.read(CITIES);
    for step in 0..24 {
        let (seed, cities) = (Seed::new(3).nth(step), project.read(CITIES));
        let moon = format!("content/bodies/Moon {}.md", seed.named("moon").below(2));
        match seed.below(7) {
            0 => project.write(CITIES, format!("{cities}Camp {step},Terra,{},,\n", 100 + step)),
            1 => project.write(CITIES, cities.replace("00,", "07,")),
            2 => project.write(CITIES, cities.replace("Barley", &format!("Barley {step}"))),
            3 => project.write(CITIES, &original),
            4 => project.write("content/bodies/Terra.f32", globe(step as u32, 128)),
            _ if project.path(&moon).exists() => std::fs::remove_file(project.path(&moon)).unwrap(),
            _ => project.write(&moon, "---\nplanet_class: ice\nsize: 64x32\n---\n"),
        }
        let clean = Project::empty();
        project
            .files("content")
            .iter()
            .for_each(|(path, bytes)| clean.write(&format!("content/{path}"), bytes));
        assert_eq!(hash(&project, ""), hash(&clean, "--no-cache"), "step {step}");
        project.ok("verify season-7");
    }
}

#[test]
fn one_altered_row_is_refused_by_verify_and_by_the_runtime() {
    let project = varied();
    let hash = hash(&project, "");
    project.ok(&format!("verify season-7 --hash {hash}"));
    let sound = std::fs::read(project.path(PLANS)).unwrap();
    let edits = [
        "UPDATE settlements SET population = population + 1 WHERE name = 'Oxide'",
        "DELETE FROM provinces WHERE rowid = (SELECT max(rowid) FROM provinces WHERE body_id = 'mars')",
        "UPDATE raster_tiles SET data = (SELECT data FROM raster_tiles WHERE body_id = 'terra') WHERE body_id = 'mars'",
        "UPDATE route_points SET z_mm = z_mm + 1 WHERE depth = 1 AND seq = 3",
        "UPDATE manifest SET json = replace(json, 'season-7', 'season-8')",
    ];
    for edit in edits {
        project.write(PLANS, &sound);
        assert!(
            rusqlite::Connection::open(project.path(PLANS)).unwrap().execute(edit, []).unwrap() > 0
        );
        assert!(project.fails("verify season-7").contains("[bad-plans]"), "{edit}");
        let load = || -> Result<(), Error> {
            let season = Season::open(project.path(PLANS), Some(&hash))?;
            season.atlas("mars")?.heights()?;
            season.strate(1).map(drop)
        };
        assert!(load().is_err(), "{edit}");
        assert_eq!(self::hash(&project, ""), hash);
        project.ok("verify season-7");
    }
}

#[test]
fn a_failed_build_leaves_the_last_good_season() {
    let project = Project::small();
    project.ok("build season-7");
    let published = project.files("seasons");
    project.edit(CITIES, "research", "piracy");
    project.fails("build season-7");
    project.edit(CITIES, "piracy", "research");
    project.page("bodies/Nova", "planet_class: ice\nsize: 64x32\nintents: [{id: sky, kind: pass, priority: hard, terrain: {heightM: {min: 30000}}}]");
    project.edit(CITIES, "120000", "125000");
    project.fails("build season-7");
    assert_eq!(project.files("seasons"), published);
}

#[test]
fn a_damaged_cache_and_a_lost_manifest_are_made_good() {
    let project = varied();
    let (first, manifest) = (hash(&project, ""), project.read("seasons/season-7/manifest.json"));
    for (name, mut bytes) in project.files(".seasonc/cache") {
        *bytes.last_mut().unwrap() ^= 1;
        project.write(&format!(".seasonc/cache/{name}"), bytes);
    }
    for file in [PLANS, "seasons/season-7/manifest.json"] {
        std::fs::remove_file(project.path(file)).unwrap();
    }
    assert_eq!(
        (hash(&project, ""), project.read("seasons/season-7/manifest.json")),
        (first, manifest)
    );
    project.ok("verify season-7");
}

#[test]
fn builds_at_once_agree() {
    let project = varied();
    let hashes = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(|| hash(&project, ""))).map(|build| build.join().unwrap())
    });
    assert_eq!(hashes, [(); 3].map(|()| hash(&project, "--no-cache")));
    project.ok("verify season-7");
}

#[test]
fn shards_fill_a_cache_from_which_a_last_build_plans_nothing() {
    let project = varied();
    let mut shares = Vec::new();
    for shard in [1, 2, 3, 2] {
        shares.push(
            project.json(&format!("build season-7 --shard {shard}/3 --cache ../cache"))["planned"]
                .as_array()
                .unwrap()
                .len(),
        );
    }
    assert_eq!((shares, project.path(PLANS).exists()), (vec![2, 2, 2, 0], false));
    let report = project.json("build season-7 --cache ../cache");
    assert_eq!(
        (&report["planned"], &report["hash"]),
        (&json!([]), &json!(hash(&project, "--no-cache")))
    );
}

#[test]
#[ignore = "needs Python with blake3 and zstandard"]
fn the_manuals_script_verifies_a_season_in_another_language() {
    let project = varied();
    project.page("bodies/𠮷 ｶ", "planet_class: gas");
    let hash = hash(&project, "");
    let verify = || {
        let mut python = std::process::Command::new(
            std::env::var_os("SEASONC_PYTHON").unwrap_or("python3".into()),
        );
        Run::of(
            python
                .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/verify.py"))
                .arg(project.path(PLANS)),
        )
    };
    assert_eq!(verify().stdout.trim(), hash);
    rusqlite::Connection::open(project.path(PLANS))
        .unwrap()
        .execute("UPDATE settlements SET name = 'x'", [])
        .unwrap();
    assert!(verify().stderr.contains("has been altered"));
}
