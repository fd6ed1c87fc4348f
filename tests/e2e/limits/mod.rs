//! Each limit from both sides, under a cap on memory and CPU time. Past it, the refusal names it.

mod at_the_edge;

use std::fs::File;
use std::process::Command;

use crate::harness::{Project, Run, SEASON_FILE};
use crate::workbook::{ods_of, xlsx};

const MIB: u64 = 1 << 20;
const MARS: &str = "content/bodies/Mars.md";

/// A run that is killed if it takes more.
fn capped(project: &Project, line: &str, mebibytes: u64, cpu_seconds: u32) -> Run {
    let mut command = Command::new("prlimit");
    command.args([format!("--data={}", mebibytes * MIB), format!("--cpu={cpu_seconds}")]);
    command.arg(env!("CARGO_BIN_EXE_seasonc")).args(line.split(' '));
    Run::of(command.current_dir(project.path(".")).env("RAYON_NUM_THREADS", "2"))
}

#[track_caller]
fn assert_refused(project: &Project, limit: &str) {
    assert_refused_within(project, limit, 200);
}

#[track_caller]
fn assert_refused_within(project: &Project, limit: &str, mebibytes: u64) {
    let Run { status, stderr, .. } = capped(project, "check", mebibytes, 30);
    assert!(status == Some(1) && stderr.contains(limit), "{limit}: {status:?} {stderr:.2000}");
}

/// A file that goes on in zeros, which take no room on disk.
fn sparse(project: &Project, path: &str, start: &[u8], bytes: u64) {
    project.write(path, start);
    File::options().append(true).open(project.path(path)).unwrap().set_len(bytes).unwrap();
}

/// Gives Mars another heightmap, whose path it returns.
fn remap(project: &Project, name: &str, fields: &str) -> String {
    project.edit(MARS, "Mars.f32", &format!("{name}\n{fields}"));
    format!("content/bodies/{name}")
}

/// The start of a TIFF whose one strip of floats follows.
fn tiff_header(width: u32, height: u32) -> Vec<u8> {
    let strip = [(273, 128), (278, height), (279, width * height * 4)];
    let tags = [(256, width), (257, height), (258, 32), (262, 1)].into_iter().chain(strip);
    let entry = |(tag, value): (u32, u32)| [tag | 4 << 16, 1, value].map(u32::to_le_bytes).concat();
    let mut bytes = b"II*\0\x08\0\0\0\x08\0".to_vec();
    bytes.extend(tags.chain([(339, 3)]).flat_map(entry));
    bytes.resize(128, 0);
    bytes
}

fn png_writer<W: std::io::Write>(file: W, width: u32, height: u32) -> png::Writer<W> {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header().unwrap()
}

fn camps(count: u32) -> String {
    format!("name,pop\n{}", String::from_iter((0..count).map(|at| format!("Camp {at},9\n"))))
}

fn descend(project: &Project, count: u32) {
    let strates = format!("[strates]\ncount = {count}\nplayer = \"unreal\"\n");
    project.write(SEASON_FILE, project.read(SEASON_FILE) + &strates);
}

#[test]
fn a_file_past_its_limit_is_not_read() {
    for (path, mebibytes) in [
        ("content/Novel.md", 16),
        ("content/rules/strates/vast.json", 16),
        ("content/rules/thresholds.csv", 16),
        ("content/towns.csv", 256),
        ("content/towns.xlsx", 256),
    ] {
        let project = Project::small();
        sparse(&project, path, b"", mebibytes * MIB + 1);
        assert_refused(&project, &format!("limit of {mebibytes} MiB"));
    }
}

#[test]
fn a_heightmap_of_one_more_column_is_not_read() {
    const CELLS: u64 = 16_385 * 8192;
    let mut png = Vec::new();
    drop(png_writer(&mut png, 16_385, 8192));
    for (name, start, bytes) in [
        ("a.f32", &[][..], CELLS * 4),
        ("a.r16", &[], CELLS * 2),
        ("N44W072.hgt", &[], 11_586 * 11_586 * 2),
        ("a.png", &png, CELLS * 2),
        ("a.tif", &tiff_header(16_385, 8192), CELLS * 4 + 128),
        ("a.asc", b"ncols 16385 nrows 8192 0 ", CELLS * 4),
    ] {
        let project = Project::small();
        sparse(&project, &remap(&project, name, ""), start, bytes);
        assert_refused(&project, "2²⁷");
    }
    let project = Project::small();
    project.page("bodies/Nova", "planet_class: ice\nsize: 16385x8192");
    assert_refused(&project, "2²⁷");
}

#[test]
fn a_workbook_is_measured_by_what_it_unpacks_to() {
    let project = Project::small();
    let mut bomb = xlsx(&[("Towns", &"a".repeat(256 << 20))]);
    project.write("content/towns.xlsx", &bomb);
    assert_refused(&project, "256 MiB");
    let directory = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[directory + 24..][..4].copy_from_slice(&1000_u32.to_le_bytes());
    project.write("content/towns.xlsx", bomb);
    assert_refused(&project, "towns.xlsx");
}

#[test]
fn repeated_cells_count_unless_they_are_empty() {
    let block = |rows: u32, columns: u32, cell: &str| {
        format!(
            r#"<table:table-row table:number-rows-repeated="{rows}">
               <table:table-cell table:number-columns-repeated="{columns}" {cell}/></table:table-row>"#
        )
    };
    let (project, one) = (Project::small(), r#"office:value-type="float" office:value="1""#);
    let write = |rows: String| {
        let table = format!(r#"<table:table table:name="Notes">{rows}</table:table>"#);
        project.write("content/notes.ods", ods_of(&table));
    };
    write(block(2, 2, one) + &block(1_048_574, 16_384, ""));
    project.ok("check");
    write(block(1_048_576, 16_384, one));
    assert_refused(&project, "256 MiB");
    write(block(1, 90, one) + &block(1_000_000, 1, "") + &block(1, 1, one));
    assert_refused(&project, "2²⁴ cells");
}

#[test]
fn a_sheet_of_text_has_at_most_2_to_the_24_cells() {
    let project = Project::small();
    project.write("content/heights.csv", format!("{}0\n", "0,".repeat(4095)).repeat(4096) + "0");
    assert_refused(&project, "2²⁴ cells");
}

#[test]
fn a_stray_cell_far_from_a_table_does_not_make_it_large() {
    let project = Project::small();
    let tabs = [("Towns", "name,body,pop\nAsh,Mars,5"), ("Notes", "todo\nXFD1048576=oops")];
    project.write("content/world.xlsx", xlsx(&tabs));
    project.ok("check");
    assert_eq!(project.query("SELECT population FROM cities WHERE name = 'Ash'"), ["5"]);
}

fn nested(depth: usize, core: &str) -> String {
    format!("{}{core}{}", r#"{"a": "#.repeat(depth), "}".repeat(depth))
}

#[test]
fn nesting_stops_at_64() {
    let project = Project::small();
    let page = |depth: usize| {
        project.page("Mars/Ash", &format!("pop: 5\nnotes: {}", nested(depth - 1, "1")))
    };
    let rule = |depth| project.write("content/rules/notes.json", nested(depth, "1"));
    let recipe = |depth| {
        project.page("bodies/Nova", "planet_class: ice\nrecipe: nova.json");
        project.write("content/bodies/nova.json", nested(depth, "1"));
    };
    for write in [&page as &dyn Fn(usize), &rule, &recipe] {
        for depth in [65, 100_000] {
            write(depth);
            assert_refused(&project, "limit of 64");
        }
        write(64);
        assert!(!project.run("check").stderr.contains("limit of 64"));
    }
}

#[test]
fn yaml_aliases_may_repeat_a_value_but_not_multiply_or_deepen_a_page() {
    let project = Project::small();
    project.page("Mars/Ash", "was: &people 5\npop: *people");
    assert_eq!(project.query("SELECT population FROM cities WHERE name = 'Ash'"), ["5"]);
    let write = |levels: usize, holding: &dyn Fn(String) -> String| {
        let level = |at| format!("\n  l{}: &l{} {}", at + 1, at + 1, holding(format!("*l{at} ")));
        let levels: String = (0..levels).map(level).collect();
        project.page("Mars/Ash", &format!("pop: 5\nnotes:\n  l0: &l0 x{levels}"));
    };
    write(12, &|alias| format!("[{}]", vec![alias; 9].join(",")));
    assert_refused(&project, "aliases multiply");
    write(2, &|alias| nested(40, &alias));
    assert_refused(&project, "limit of 64");
}

#[test]
fn a_body_has_at_most_50_000_cities() {
    let project = Project::small();
    project.write("content/Mars/camps.csv", camps(49_999));
    assert_refused_within(&project, "Mars has 50,001 cities, and the limit is 50,000", 400);
}

#[test]
fn a_season_has_at_most_1000_strates() {
    for count in [1001, u32::MAX] {
        let project = Project::small();
        descend(&project, count);
        assert_refused(&project, "from 1 to 1000 strates");
    }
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
    assert_refused(&project, "limit of 200 million steps");
}
