//! Approving a season, and what edits then may and may not change.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use seasonc_runtime::{Season, Seed};

use crate::harness::{Project, Run, SEASON_FILE, globe};

const CITIES: &str = "content/cities.csv";
const LOCK: &str = "seasons/season-7/season.lock";

/// Two imported globes and a rolled one, with cities, generated settlements and two strates.
fn approved() -> Project {
    let project = Project::small();
    project.edit("content/bodies/Terra.md", "heightmap:", "extra_settlements: 4\nheightmap:");
    let rolled = "system: Sol\nplanet_class: temperate\nradius_km: 3000\nsize: 128x64\neconomic_role: mining\nsettlement_wave: 3";
    project.page("bodies/Nova", rolled);
    let rows = ["Alder,Nova,5000,,", "Birch,Nova,70000,transit,", "Cedar,Nova,900,research,"];
    let cities = project.read(CITIES) + &rows.join("\n");
    let with_aliases = cities
        .lines()
        .enumerate()
        .map(|(at, row)| format!("{row},{}\n", if at == 0 { "aliases" } else { "" }));
    project.write(CITIES, String::from_iter(with_aliases));
    project.write(
        SEASON_FILE,
        project.read(SEASON_FILE)
            + "\n[strates]\ncount = 2\nplayer = \"unreal\"\nrecipes = [\"maze\", \"flat-plain\"]\n",
    );
    project.ok("approve season-7");
    project
}

fn hash(project: &Project, options: &str) -> String {
    project.json(&format!("build season-7 {options}"))["hash"].as_str().unwrap().to_owned()
}

/// All that a saved game relies on: where each city is, its name and streets, each generated name,
/// and each terrain and strate.
fn standing(project: &Project, file: &str) -> BTreeMap<String, String> {
    let season = Season::open(project.path(&format!("seasons/season-7/{file}")), None).unwrap();
    let mut things = BTreeMap::new();
    for (id, entry) in &season.manifest().plans {
        let Some(body) = id.strip_prefix("body/") else {
            things.extend(id.starts_with("strate/").then(|| (id.clone(), entry.hash.to_string())));
            continue;
        };
        let atlas = season.atlas(body).unwrap();
        let plan = atlas.plan();
        let provinces = Vec::from_iter(plan.provinces.iter().map(|province| &province.name));
        things
            .insert(id.clone(), format!("{} {:?} {provinces:?}", plan.tiles[0].blake3, plan.names));
        for city in &plan.settlements {
            let streets = season.city(&city.settlement_id).unwrap().geometry_hash();
            things.insert(
                format!("city/{}", city.settlement_id),
                format!("{} {:?} {} {streets}", city.name, city.degrees(), city.bearing_deg),
            );
        }
    }
    things
}

/// Each change's id and grade, and whether it was edited.
fn changes(project: &Project) -> Vec<(String, String, bool)> {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let report = project.json("diff season-7");
    let all = report["changes"].as_array().unwrap().iter();
    all.map(|change| (text(&change["id"]), text(&change["grade"]), change["cause"] == "edited"))
        .collect()
}

/// Makes one random edit, and gives the ids that it may touch, the one that `diff` must name first.
fn edit(project: &Project, seed: Seed, step: usize) -> Vec<String> {
    let mut rows: Vec<Vec<String>> = project
        .read(CITIES)
        .lines()
        .map(|row| row.split(',').map(String::from).collect())
        .collect();
    let id =
        |row: &[String]| format!("city/{}/{}", row[1], row[0]).to_lowercase().replace(' ', "-");
    let at = 1 + seed.named("row").below(rows.len() as u32 - 1) as usize;
    let people = 10_u32.pow(2 + seed.named("size").below(5)) + step as u32;
    let touched = match seed.below(6) {
        0 | 1 => {
            let body = seed.named("body").pick(&["Terra", "Mars", "Nova"]).unwrap();
            rows.push(
                format!("Camp {step},{body},{people},,,").split(',').map(String::from).collect(),
            );
            vec![id(&rows[rows.len() - 1])]
        }
        2 if rows[at][0] != "Oxide"
            && rows.iter().filter(|row| row[1] == rows[at][1]).count() > 1 =>
        {
            vec![id(&rows.remove(at))]
        }
        3 if rows[at][0] != "Oxide" => {
            let before = id(&rows[at]);
            rows[at][5] = std::mem::replace(&mut rows[at][0], format!("Renamed {step}"));
            vec![id(&rows[at]), before]
        }
        4 => {
            project.page(
                &format!("bodies/Moon {step}"),
                "system: Sol\nplanet_class: barren\nradius_km: 900\nsize: 64x32",
            );
            let recipe = project.ok("rules maze").replacen('{', "{ ", 1);
            project.write(&format!("content/rules/strates/maze-{step}.json"), recipe);
            project.edit(SEASON_FILE, "recipes = [", &format!("recipes = [\"maze-{step}\", "));
            vec![format!("body/moon-{step}")]
        }
        _ => {
            rows[at][2] = people.to_string();
            vec![id(&rows[at])]
        }
    };
    project.write(CITIES, String::from_iter(rows.iter().map(|row| row.join(",") + "\n")));
    touched
}

fn edit_at_random(seeds: std::ops::Range<u64>, steps: usize) {
    for seed in seeds {
        let project = approved();
        for step in 0..steps {
            let touched = edit(&project, Seed::new(seed).nth(step), step);
            let built = hash(&project, "");
            let (before, after) =
                (standing(&project, "approved.db"), standing(&project, "plans.db"));
            let differing =
                before.keys().chain(after.keys()).filter(|id| before.get(*id) != after.get(*id));
            let context = format!("seed {seed}, step {step}, {touched:?}");
            assert_eq!(
                Vec::from_iter(differing.filter(|id| !touched.contains(id))),
                [""; 0],
                "{context}"
            );

            let changes = changes(&project);
            let named =
                changes.iter().filter(|(_, grade, is_edited)| *is_edited || grade == "breaking");
            assert_eq!(
                BTreeSet::from_iter(named.map(|change| &change.0)),
                BTreeSet::from([&touched[0]]),
                "{context}: {changes:?}"
            );
            project.ok("approve season-7");
            assert_eq!(hash(&project, "--locked --no-cache"), built, "{context}");
        }
    }
}

#[test]
fn an_edit_changes_nothing_else_that_was_approved_and_diff_names_it() {
    edit_at_random(0..1, 10);
}

#[test]
#[ignore = "makes 200 edits"]
fn two_hundred_edits_change_nothing_else() {
    edit_at_random(1..11, 20);
}

#[test]
fn editing_a_recipe_rolls_no_approved_strate_anew() {
    let project = approved();
    let approved = hash(&project, "--locked");
    for name in ["maze", "flat-plain"] {
        let mut recipe: serde_json::Value =
            serde_json::from_str(&project.ok(&format!("rules {name}"))).unwrap();
        for param in recipe["params"].as_object_mut().unwrap().values_mut() {
            if let Some(range) = param.get_mut("uniform").and_then(|range| range.as_array_mut()) {
                range[1] = (range[1].as_f64().unwrap() * 1.1).into();
            }
        }
        project.write(&format!("content/rules/strates/{name}.json"), recipe.to_string());
    }
    assert_eq!(hash(&project, ""), approved);
    project.ok("unlock season-7 --all");
    assert_ne!(hash(&project, ""), approved);
}

fn git(project: &Project, line: &str) -> Run {
    let identity = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ];
    Run::of(Command::new("git").current_dir(project.path("")).args(identity).args(line.split(' ')))
}

fn commit(project: &Project) {
    git(project, "add content seasons/season-7/season.toml seasons/season-7/season.lock");
    assert_eq!(git(project, "commit -m edit").status, Some(0));
}

#[test]
fn a_fresh_clone_builds_the_approved_hash_and_gets_its_file_back() {
    let (project, clone) = (approved(), Project::blank());
    git(&project, "init");
    commit(&project);
    Run::of(Command::new("git").arg("clone").arg(project.path("")).arg(clone.path("")));
    assert_eq!(hash(&clone, "--locked"), hash(&project, ""));
    assert!(clone.fails("diff season-7").contains("[not-approved]"));
    clone.ok("approve season-7");
    assert_eq!((changes(&clone), clone.read(LOCK)), (Vec::new(), project.read(LOCK)));
}

#[test]
fn branches_that_add_cities_to_different_bodies_conflict_only_in_the_header() {
    let project = approved();
    git(&project, "init -b base");
    commit(&project);
    let mut places = Vec::new();
    for body in ["mars", "nova"] {
        git(&project, &format!("checkout -b {body} base"));
        project.page(&format!("{body}/Newtown"), "population: 500");
        project.ok("approve season-7");
        places.push(standing(&project, "approved.db")[&format!("city/{body}/newtown")].clone());
        commit(&project);
    }
    git(&project, "merge mars");
    let merged = project.read(LOCK);
    let conflicts = merged
        .split("<<<<<<<")
        .skip(1)
        .flat_map(|rest| rest.split(">>>>>>>").next().unwrap().lines().skip(1));
    assert!(
        conflicts.clone().count() > 0
            && conflicts.clone().all(|line| line == "=======" || line.starts_with("approval ")),
        "{merged}"
    );
    let line = merged.lines().position(|line| line.starts_with("<<<<<<<")).unwrap() + 1;
    assert!(project.fails("build season-7").contains(&format!("season.lock:{line}:")));

    let ours = |part: &str| match part.split_once("=======\n") {
        Some((ours, rest)) => ours.to_owned() + rest.split_once(">>>>>>> mars\n").unwrap().1,
        None => part.to_owned(),
    };
    project.write(LOCK, String::from_iter(merged.split("<<<<<<< HEAD\n").map(ours)));
    project.ok("approve season-7");
    let now = standing(&project, "approved.db");
    assert_eq!(places, ["city/mars/newtown", "city/nova/newtown"].map(|id| now[id].clone()));
}

#[test]
fn a_site_that_the_sea_has_covered_stops_the_build_until_it_is_unlocked() {
    let project = approved();
    project.write("content/bodies/Terra.f32", globe(7, 128));
    let report = project.json("build season-7 --all");
    let errors =
        report["diagnostics"].as_array().unwrap().iter().filter(|one| one["severity"] == "error");
    let drowned: Vec<&str> =
        errors.map(|error| error["hint"].as_str().unwrap().split('`').nth(1).unwrap()).collect();
    assert!(!drowned.is_empty(), "{report}");
    for command in drowned {
        project.ok(&command.replace("seasonc ", "").replace("SEASON", "season-7"));
    }
    project.ok("build season-7");
    assert!(project.fails("build season-7 --locked").contains("[not-approved]"));
    assert!(
        project.fails("diff season-7 --deny breaking").contains("The terrain of Terra changed")
    );
}

#[test]
fn a_pin_beats_the_lock_and_is_breaking_unless_allowed() {
    let project = approved();
    let place = &project
        .plans("SELECT lat_udeg / 1e6, lon_udeg / 1e6 FROM plans.settlements WHERE name = 'Oxide'")
        [0];
    project.write(
        "content/overlays/pins.csv",
        format!("name,lat,lon\nPort Ares,{}\n", place.replace('|', ",")),
    );
    project.ok("build season-7");
    assert!(project.fails("diff season-7 --deny breaking").contains("Port Ares moved"));
    project.ok("diff season-7 --deny breaking --allow mars/port-ares");
    insta::assert_snapshot!(
        Vec::from_iter(
            project
                .ok("diff season-7 --format markdown")
                .lines()
                .filter(|line| line.contains("moved"))
        )
        .join("\n")
    );
}

#[test]
fn the_next_season_keeps_the_world_and_rolls_new_strates() {
    let project = approved();
    let next =
        project.read(SEASON_FILE).replace("\nseed = 7", "\nseed = 8\ncontinues = \"season-7\"");
    project.write("seasons/season-8/season.toml", next);
    project.page(
        "Terra/Giant",
        "population: 9 million\neconomic_role: transit\nfrom_season: season-8",
    );
    project.ok("build season-7 --locked");
    project.ok("build season-8");
    let report = project.json("diff season-7 season-8");
    let breaking =
        report["changes"].as_array().unwrap().iter().filter(|change| change["grade"] == "breaking");
    assert_eq!(
        BTreeSet::from_iter(breaking.map(|change| change["id"].as_str().unwrap())),
        ["strate/0", "strate/1"].into()
    );
}

#[test]
fn the_page_has_maps_and_keeps_names_as_text() {
    let project = approved();
    project.write(CITIES, project.read(CITIES) + "<script>alert(1)</script>,Mars,800,,,\n");
    project.ok("build season-7");
    project.ok("diff season-7 --format html --out diff.html");
    let page = project.read("diff.html");
    assert_eq!(
        (page.matches("data:image/png;base64,").count(), page.matches("<circle").count()),
        (2, 1)
    );
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("://"));
    assert!(!project.ok("diff season-7 --format markdown").contains("<script"));
}

#[test]
fn a_lock_from_a_later_version_is_refused_at_its_line() {
    let project = approved();
    let line = project.read(LOCK).lines().position(|line| line == "approval format 1").unwrap() + 1;
    project.edit(LOCK, "approval format 1", "approval format 2");
    assert!(project.fails("build season-7").contains(&format!("season.lock:{line}:")));
}
