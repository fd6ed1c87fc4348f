//! `fix`: values go back to their sources, and no other byte moves.

use crate::harness::Project;

const GAS: &str = "planet_class: gas\nradius_km: 9\npopulation: 5\nsettlement_wave: 1\nsystem: Sol";

/// A system without gaps, for bodies that have some.
fn project() -> Project {
    let project = Project::empty();
    project.page(
        "systems/Sol",
        "world_tier: regional\neconomic_tier: 3\ndistribution_index: moderate",
    );
    project
}

fn answer(project: &Project, rows: &str) {
    project.write("gaps.csv", format!("id,field,value\n{rows}\n"));
}

#[test]
fn a_page_changes_in_its_values_alone() {
    for (before, after) in [
        ("founding_age_years:   # soon\n", "founding_age_years: 120   # soon\n"),
        ("founding_age_years:\n", "founding_age_years: 120\n"),
        ("founding_age_years: \n", "founding_age_years: 120\n"),
        ("Founding Age: TBD # ask Zoë\n", "Founding Age: 120 # ask Zoë\n"),
        ("\"founding_age\": \"?\"\n", "\"founding_age\": \"120\"\n"),
        ("founding_age: ''\n", "founding_age: '120'\n"),
        ("founding_age: ~\n", "founding_age: 120\n"),
        ("founding_age: []\n", "founding_age: 120\n"),
        ("notes: |\n  two\n  lines\n", "notes: |\n  two\n  lines\nfounding_age_years: 120\n"),
    ] {
        for (mark, ending) in [("", "\n"), ("\u{feff}\n", "\r\n")] {
            let page = |role, age| {
                format!("{mark}---\n# é\n{GAS}\nrole: '{role}'\n{age}---\nProse\n---\nend")
                    .replace('\n', ending)
            };
            let project = project();
            project.write("content/Jove.md", page("Farming", before));
            answer(
                &project,
                "body/jove,founding_age_years,~120 years\nbody/jove,economic_role,Trade",
            );
            project.ok("fix --from gaps.csv");
            assert_eq!(project.read("content/Jove.md"), page("commercial", after));
        }
    }
}

#[test]
fn a_sheet_changes_in_its_own_dialect() {
    let project = project();
    let head = "\u{feff}Our moons\r\nname;class;system;wave;pop;role;radius;note";
    project.write(
        "content/moons.csv",
        format!("{head}\r\nIo ;gas;Sol;1;5;\"MINING\"; ;\"a;b\"\r\n\r\n# far out\r\nEuropa;gas;Sol;1;5;mining;1,5;\r\nLeda;gas;Sol"),
    );
    answer(
        &project,
        "io,radius_km,1.25\nio,economic_role,mining\neuropa,founding_age_years,40\nleda,radius,2.125",
    );
    project.ok("fix --from gaps.csv");
    assert_eq!(
        project.read("content/moons.csv"),
        format!(
            "{head};founding_age_years\r\nIo ;gas;Sol;1;5;\"mining\"; 1,25;\"a;b\";\r\n\r\n# far out\r\nEuropa;gas;Sol;1;5;mining;1,5;;40\r\nLeda;gas;Sol;;;;2,1250;;"
        )
    );
}

#[test]
fn accepting_marks_estimates_and_changes_no_value() {
    let project = Project::sample();
    project.write("content/moons.csv", "name,class,pop,wave,role\nIo,gas,500,2,Trade\n");
    let values = || {
        ["bodies", "cities", "systems"].map(|kind| {
        let columns = project.query(&format!("SELECT group_concat(name) FROM pragma_table_info('season_{kind}') WHERE name <> 'thing_id'"));
        project.query(&format!("SELECT {} FROM season_{kind} ORDER BY 1", columns[0]))
    })
    };
    let before = values();
    assert!(project.ok("fix --accept").ends_with("0 gaps left.\n"));
    assert_eq!(values(), before);
    assert!(
        project
            .read("content/bodies/Kessarine.md")
            .contains("founding_age_years: 277 # estimate\n")
    );
    assert!(project.read("content/moons.csv").contains(",commercial,moderate (estimate),"));
}

#[test]
fn what_cannot_be_rewritten_is_mended_in_an_overlay() {
    let project = project();
    let latin =
        [b"---\nname: Caf\xe9 du Ch\xe2teau\nid: cafe\nrole: Trade\n", GAS.as_bytes(), b"\n---\n"]
            .concat();
    project.write("content/Latin.md", latin);
    project.page("Flow", &format!("{{role: mining, {}}}", GAS.replace('\n', ", ")));
    project.page(
        "Anchored",
        &format!("{GAS}\nrole: &role Trade\nnaming_register: *role\nfounding_age: 5"),
    );
    let before = project.files("content");
    answer(&project, "cafe,founding_age_years,7");
    project.ok("fix --from gaps.csv");
    assert_eq!(project.read("content/overlays/fixes.csv"), "id,founding_age_years\nbody/cafe,7\n");
    project.ok("fix --accept");
    assert_eq!(project.codes("check"), [""; 0]);
    let mut after = project.files("content");
    after.remove("overlays/fixes.csv");
    assert!(after == before);
}

#[test]
fn a_workbook_is_mended_in_an_overlay() {
    let project = project();
    let rows = "name,class,system,radius,pop,wave,role\nIo,gas,Sol,9,5,1,Trade";
    project.write("content/world.xlsx", crate::workbook::xlsx(&[("Moons", rows)]));
    let before = project.files("content")["world.xlsx"].clone();
    project.write(
        "gaps.ods",
        crate::workbook::ods(&[("Gaps", "id,field,value\nbody/io,founding_age_years,40")]),
    );
    project.ok("fix --from gaps.ods --accept");
    assert_eq!(project.codes("check"), [""; 0]);
    assert_eq!(
        project.query("SELECT founding_age_years, economic_role FROM bodies"),
        ["40|commercial"]
    );
    assert!(project.files("content")["world.xlsx"] == before);
}

#[test]
fn the_worksheet_lists_errors_too_and_keeps_names_as_text() {
    let project = project();
    project.page("Odd", "name: \"=SUM(A1)\"\nplanet_class: gas\npopulation: 5\nrole: mining\nsystem: Sol\nradius: 9");
    project.ok("fix --worksheet content/gaps.csv");
    let sheet = project.read("content/gaps.csv");
    assert!(
        sheet.starts_with(
            "id,name,field,value,suggested,why,file\nbody/sum-a1,'=SUM(A1),founding_age_years,,,"
        ),
        "{sheet}"
    );
    project.edit("content/gaps.csv", "years,,,", "years,\"1,200\",,");
    project.fails("fix --worksheet content/gaps.csv");
    project.ok("fix --from content/gaps.csv");
    assert_eq!(project.codes("check"), [""; 0]);
    assert!(project.ok("fix --from content/gaps.csv").contains("Wrote 0 values"));
    project.ok("fix --worksheet content/gaps.csv");
}

#[test]
fn a_bad_or_stale_worksheet_changes_nothing_and_names_each_cell() {
    let project = project();
    for name in ["Ash", "Birch", "Cedar"] {
        project.page(name, &format!("{GAS}\nrole: Trade"));
    }
    project.edit("content/Birch.md", "role: Trade", "role: Farming\nfounding_age: 9");
    project.write(
        "gaps.csv",
        "id,field,value,suggested\nbody/ash,founding_age_years,10,\nbody/birch,founding_age_years,10,\n\
         body/birch,economic_role,energy,commercial\nbody/cedar,founding_age_years,old,\nbody/ceder,founding_age_years,1,\n\
         body/ash,colour,red,\nbody/ash,economic_role,minning,commercial\nbody/ash,founding_age_years,11,\n",
    );
    let before = project.files("content");
    let report = project.json("fix --from gaps.csv");
    let cells = report["diagnostics"].as_array().unwrap().iter();
    let cells: Vec<_> = cells
        .map(|one| format!("{} {}:{}", one["code"].as_str().unwrap(), one["line"], one["column"]))
        .collect();
    assert_eq!(
        cells,
        [
            "stale-worksheet 3:31",
            "stale-worksheet 4:26",
            "bad-worksheet 5:31",
            "bad-worksheet 6:1",
            "bad-worksheet 7:10",
            "bad-worksheet 8:24",
            "bad-worksheet 9:29"
        ]
    );
    assert!(project.files("content") == before);
}

#[test]
fn an_unquoted_comma_in_a_worksheet_is_not_read_as_a_smaller_number() {
    let project = project();
    project.page("Ash", &format!("{GAS}\nrole: mining"));
    answer(&project, "body/ash,founding_age_years,1,200");
    assert!(project.fails("fix --from gaps.csv").contains("4 cells under 3 headings"));
}

#[test]
fn a_dry_run_shows_the_diff_and_a_read_only_file_stops_everything() {
    let project = project();
    project.page("Ash", &format!("{GAS}\nrole: Trade"));
    project.page("Birch", &format!("{GAS}\nrole: Trade"));
    let before = project.files("content");
    assert!(project.ok("fix --accept --dry-run").contains("-role: Trade\n+role: commercial\n"));
    let mut permissions = project.path("content/Birch.md").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("content/Birch.md"), permissions).unwrap();
    assert!(project.fails("fix --accept").contains("content/Birch.md is read-only"));
    assert!(project.files("content") == before);
}
