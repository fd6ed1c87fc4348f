//! Input past a limit gets a refusal that names the limit.

use crate::harness::Project;
use crate::workbook::xlsx;

/// A file of zeros that takes no room on disk.
fn sparse(project: &Project, path: &str, bytes: u64) {
    project.write(path, "");
    std::fs::File::create(project.path(path)).unwrap().set_len(bytes).unwrap();
}

#[test]
fn a_file_past_its_limit_is_not_read() {
    for (path, bytes, limit) in [
        ("content/Novel.md", (16 << 20) + 1, "16 MiB"),
        ("content/rules/strates/vast.json", (16 << 20) + 1, "16 MiB"),
        ("content/towns.csv", (256 << 20) + 1, "256 MiB"),
        ("content/bodies/Mars.f32", 32_768 * 16_384 * 4, "2²⁷ cells"),
    ] {
        let project = Project::small();
        sparse(&project, path, bytes);
        assert!(project.fails("check").contains(limit), "{path}");
    }
}

#[test]
fn a_workbook_is_measured_unpacked() {
    let project = Project::small();
    let mut workbook = xlsx(&[("Towns", "name")]);
    let directory = workbook.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    workbook[directory + 24..][..4].copy_from_slice(&(257_u32 << 20).to_le_bytes());
    project.write("content/towns.xlsx", workbook);
    assert!(project.fails("check").contains("256 MiB"));
}

#[test]
fn a_stray_cell_far_from_a_table_does_not_make_it_large() {
    let project = Project::small();
    let tabs = [("Towns", "name,body,pop\nAsh,Mars,5"), ("Notes", "todo\nXFD1048576=oops")];
    project.write("content/world.xlsx", xlsx(&tabs));
    project.ok("check");
    assert_eq!(project.query("SELECT population FROM cities WHERE name = 'Ash'"), ["5"]);
}

#[test]
fn nesting_stops_at_64() {
    let nested = |depth| format!("{}1{}", r#"{"a": "#.repeat(depth), "}".repeat(depth));
    let project = Project::small();
    project.page("Mars/Ash", &format!("pop: 5\nnotes: {}", nested(60)));
    project.ok("check");
    for depth in [65, 100_000] {
        project.page("Mars/Ash", &format!("pop: 5\nnotes: {}", nested(depth)));
        assert!(project.fails("check").contains("limit of 64"), "{depth}");
    }
    project.page("Mars/Ash", "pop: 5");
    project.write("content/rules/notes.json", nested(65));
    assert!(project.fails("check").contains("limit of 64"));
}

#[test]
fn yaml_aliases_may_repeat_a_value_but_not_multiply_a_page() {
    let project = Project::small();
    project.page("Mars/Ash", "was: &people 5\npop: *people");
    assert_eq!(project.query("SELECT population FROM cities WHERE name = 'Ash'"), ["5"]);
    let level =
        |at: usize| format!("\n  l{}: &l{} [{}]", at + 1, at + 1, format!("*l{at},").repeat(9));
    let levels: String = (0..12).map(level).collect();
    project.page("Mars/Ash", &format!("pop: 5\nnotes:\n  l0: &l0 x{levels}"));
    assert!(project.fails("check").contains("aliases multiply"));
}

#[test]
fn a_body_has_at_most_50_000_cities() {
    let project = Project::small();
    let rows: String = (2..=50_000).map(|number| format!("Camp {number},9\n")).collect();
    project.write("content/Mars/camps.csv", format!("name,pop\n{rows}"));
    assert!(project.fails("check").contains("Mars has 50,001 cities, and the limit is 50,000"));
}

#[test]
#[ignore = "takes 200 million steps"]
fn an_endless_check_is_stopped() {
    let project = Project::small();
    project.write(
        "sql/checks/endless.sql",
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
         SELECT 'mars' AS id, 'never' AS message FROM n WHERE i < 0",
    );
    assert!(project.fails("check").contains("limit of 200 million steps"));
}
