//! Pages and sheets as people type them.

use crate::harness::{Project, SEASON_FILE};
use crate::workbook::{ods, xlsx};

const CITIES: &str = "SELECT city_id, name, population FROM cities ORDER BY 1";

/// The gas body `jove`, which needs no terrain, and no city.
fn jove() -> Project {
    let project = Project::empty();
    project.page(
        "bodies/Jove",
        "planet_class: gas\nradius_km: 70000\neconomic_role: energy\nfounding_age_years: 90\naliases: [Big Red]\n\
         world_tier: passage\neconomic_tier: 2\ndistribution_index: moderate",
    );
    project
}

#[track_caller]
fn assert_clean(project: &Project) {
    assert_eq!(project.run("check").stderr, "");
}

#[test]
fn a_kind_comes_from_a_type_a_tag_or_a_folder() {
    let project = jove();
    project.page("misc/Typed", "Type: \"[[Towns]]\"\nbody: Jove\npop: 1");
    project.page("misc/Tagged", "tags: [lore, place/village]\nbody: Jove\npop: 2");
    project.page("10 Settlements/north/Filed", "body: Jove\npop: 3");
    project.page("Jove/Beside", "pop: 4");
    project.page("cities/Index", "cssclass: wide");
    project.page("cities/Mayor", "type: person\npopulation: 1");
    assert_clean(&project);
    assert_eq!(
        project.query(CITIES),
        [
            "jove/beside|Beside|4",
            "jove/filed|Filed|3",
            "jove/tagged|Tagged|2",
            "jove/typed|Typed|1"
        ]
    );
    assert_eq!(project.json("check")["content"]["prose_pages"], 2);
}

#[test]
fn a_reference_is_an_id_a_name_an_alias_or_a_link() {
    let project = jove();
    let forms = [
        "jove",
        "JOVE",
        "Big Red",
        "[[Jove]]",
        "\"[[bodies/Jove|the giant]]\"",
        "\"[[Jove#Rings]]\"",
        "[the giant](../bodies/Jove.md)",
        "\n  - \"[[Big Red]]\"",
    ];
    for (index, form) in forms.iter().enumerate() {
        project.page(&format!("cities/City {index}"), &format!("body: {form}\npopulation: 5"));
    }
    assert_clean(&project);
    assert_eq!(project.query("SELECT body_id, count(*) FROM cities GROUP BY 1"), ["jove|8"]);
}

#[test]
fn names_stay_as_typed() {
    let project = jove();
    project.page("Jove/a", "name: 007\npop: 70k");
    project.page("Jove/b", "name: no\npop: ~180,000 (and falling)");
    project.page("Jove/Новый Орлеан", "pop: 1.2 million");
    assert_eq!(
        project.query(CITIES),
        ["jove/007|007|70000", "jove/no|no|180000", "jove/новый-орлеан|Новый Орлеан|1200000"]
    );
}

#[test]
fn every_form_of_a_sheet_gives_the_same_cities() {
    let table = "name,body,population\nÅsgard,Jove,35000\nDeep Six,Jove,1200";
    let utf16: Vec<u8> = format!("\u{feff}{}", table.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms: [(&str, Vec<u8>); 8] = [
        ("cities.csv", "\u{feff}Name ,Planet, Pop\r\n\r\n Åsgard ,Jove,\"35,000\"\r\nDeep Six,jove,1 200\r\n,,\r\n".into()),
        ("towns.csv", "sep=;\nCity;Body;Population\nÅsgard;Jove;35.000,0\nDeep Six;Jove;1,2k".into()),
        ("Jove/census.csv", "Census of the year 90\n\nname,pop\nÅsgard,35k\nDeep Six,1200".into()),
        ("cities.tsv", utf16),
        ("cities.xlsx", xlsx(&[("Sheet1", table), ("Notes", "Ask Kim about the docks")])),
        ("world.xlsx", xlsx(&[("Cities", &format!("{table}\nXFD1048576= "))])),
        ("world.ods", ods(&[("Budget", "item,cost\nrope,3"), ("Towns", table)])),
        ("places.csv", "type,name,body,pop\ncity,Åsgard,Jove,35000\nship,Wren,Jove,4\ntown,Deep Six,Jove,1200".into()),
    ];
    for (file, bytes) in forms {
        let project = jove();
        project.write(&format!("content/{file}"), bytes);
        assert_clean(&project);
        assert_eq!(
            project.query(CITIES),
            ["jove/deep-six|Deep Six|1200", "jove/åsgard|Åsgard|35000"],
            "{file}"
        );
    }
}

#[test]
fn an_overlay_adds_fields_and_unknown_fields_are_kept_for_sql() {
    let project = jove();
    project.page("Jove/Åsgard", "population: TBD\nMotto: Hold fast");
    project.write("content/overlays/more.csv", "name,population\nÅsgard,12");
    assert_clean(&project);
    assert_eq!(
        project.query("SELECT field, value, path FROM authored WHERE kind = 'city' AND field <> 'name' ORDER BY 1"),
        ["motto|Hold fast|content/Jove/Åsgard.md", "population|12|content/overlays/more.csv"]
    );
}

#[test]
fn drafts_and_things_of_other_seasons_are_left_out() {
    let project = jove();
    project.write("seasons/season-10/season.toml", project.read(SEASON_FILE));
    project.page("Jove/Rough", "draft: true\npop: lots");
    project.page("Jove/Old", "until_season: season-9\npop: 1");
    project.page("Jove/New", "from_season: Season 9\npop: 2");
    assert_clean(&project);
    for (season, city) in [("season-7", "Old"), ("season-10", "New")] {
        let query = ["sql", "SELECT name FROM cities", "--format", "csv", "--season", season];
        let run = crate::harness::Run::of(project.command().args(query));
        assert_eq!(run.stdout, format!("name\n{city}\n"));
    }
}

#[test]
fn templates_hidden_files_and_ignored_paths_are_skipped() {
    let project = jove();
    project.write("content/.obsidian/templates.json", r#"{ "folder": "Forms" }"#);
    project.write(".seasoncignore", "attic/\n");
    for page in ["Forms/City", ".trash/City", "attic/City"] {
        project.page(page, "type: city\npopulation: \"{{people}}\"");
    }
    project.write("content/~$cities.xlsx", "locked");
    project.write("content/cities/gaps.csv", "id,name,field,value\nbody/jove,Jove,seed,1\n");
    assert_clean(&project);
    assert_eq!(project.query(CITIES), [""; 0]);
}

#[test]
fn a_check_of_the_projects_own_is_reported_at_the_field() {
    let project = Project::small();
    project.write(
        "sql/checks/hamlet.sql",
        "SELECT city_id AS id, 'population' AS field, 'warning' AS severity, name || ' is tiny' AS message
         FROM cities WHERE population < 5000",
    );
    assert_eq!(
        project.ok("check --format github").lines().next(),
        Some("::warning file=content/cities.csv,line=4,col=19,title=hamlet::Quiet Ridge is tiny")
    );
    project.write(SEASON_FILE, project.read(SEASON_FILE) + "[checks]\ndeny = [\"hamlet\"]\n");
    project.fails("check");
}

#[test]
fn a_row_of_totals_is_no_city_but_a_city_may_be_called_total() {
    let project = jove();
    for (people, count) in [(12, "2"), (13, "3")] {
        project.write("content/Jove/census.csv", format!("name,pop\nAsh,5\nElm,7\nTotal,{people}"));
        assert_eq!(project.query("SELECT count(*) FROM cities"), [count]);
    }
}

#[test]
fn a_sheet_that_cannot_be_read_is_never_passed_over_in_silence() {
    let project = jove();
    project.write("content/cities.xlsx", xlsx(&[("Sheet1", "body,population\nJove,5")]));
    project.write("content/planet facts.csv", ";Earth;Moon\nMass;5.97;0.073\nGravity;9.8;1.6");
    project.write("content/moons.csv", ",moon,class,radius\n0,Io,gas,1821");
    assert_eq!(project.codes("check"), ["bad-sheet", "transposed-sheet"]);
}

#[test]
fn numbers_and_ids_survive_a_spreadsheets_saving() {
    let project = jove();
    project.edit("content/bodies/Jove.md", "founding_age_years: 90", "settlement_wave: 1");
    project.write(
        "content/rules/settlement_waves.csv",
        "wave,youngest_years,oldest_years\n1,300.0,3E+02",
    );
    project.page("Jove/Åsgard", "pop: TBD");
    project.write("gaps.csv", "id,field,value\ncity/jove/a\u{30a}sgard,population,12");
    project.ok("fix --from gaps.csv");
    assert_eq!(
        project.query("SELECT population, founding_age_years FROM season_cities"),
        ["12|300"]
    );
}

#[test]
fn ids_that_differ_only_in_case_are_one_id_and_an_overlay_tells_namesakes_apart() {
    let project = jove();
    project.write("content/Jove/towns.csv", "id,name,pop\nAsh,Ash,1\nash,Ash,2\n");
    assert_eq!(project.codes("check"), ["duplicate-id"]);
    project.write("content/Jove/towns.csv", "name,pop\nAsh,1\nAsh,2\n");
    project.write("content/overlays/ids.csv", "id,name,pop\nupper-ash,Ash,2\n");
    assert_clean(&project);
    assert_eq!(project.query(CITIES), ["jove/ash|Ash|1", "jove/upper-ash|Ash|2"]);
}
