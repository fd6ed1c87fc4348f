//! The largest input that each limit allows is read, and built.

use std::io::Write;

use super::*;
use crate::harness::globe;

#[track_caller]
fn assert_works(project: &Project, line: &str, mebibytes: u64) {
    let Run { status, stderr, .. } = capped(project, line, mebibytes, 600);
    assert_eq!(status, Some(0), "{stderr:.2000}");
}

fn padded(text: String, bytes: u64) -> String {
    let padding = "\n".repeat(bytes as usize - text.len());
    text + &padding
}

#[test]
#[ignore = "takes gigabytes"]
fn each_format_of_heightmap() {
    const CELLS: u64 = 1 << 27;
    for name in ["a.f32", "a.r16", "N44W072.hgt", "a.png", "a.tif", "a.asc"] {
        let project = Project::small();
        let has_codes = matches!(name, "a.r16" | "a.png");
        let path = &remap(&project, name, if has_codes { "height_range_m: [5, 900]" } else { "" });
        let mut size = "16384|8192";
        match name {
            "a.f32" => sparse(&project, path, b"", CELLS * 4),
            "a.r16" => sparse(&project, path, b"", CELLS * 2),
            "a.tif" => sparse(&project, path, &tiff_header(16_384, 8192), CELLS * 4 + 128),
            "a.png" => png_writer(File::create(project.path(path)).unwrap(), 16_384, 8192)
                .write_image_data(&vec![0; CELLS as usize * 2])
                .unwrap(),
            "a.asc" => {
                let header =
                    "ncols 16384 nrows 8192 xllcorner 0 yllcorner -90 cellsize 0.02197265625";
                project.write(path, header.to_owned() + &" 25".repeat(CELLS as usize));
            }
            _ => {
                sparse(&project, path, b"", 11_585 * 11_585 * 2);
                size = "11585|11585";
            }
        }
        assert_works(&project, "check", 3000);
        let query = "SELECT width, height FROM atlas_body_heightmaps WHERE body_id = 'mars'";
        assert_eq!(project.query(query), [size], "{name}");
    }
}

#[test]
#[ignore = "takes gigabytes"]
fn a_body_of_2_to_the_27_cells() {
    let project = Project::small();
    project.write("content/bodies/Mars.f32", globe(2, 16_384));
    assert_works(&project, "build season-7", 40 * 128 + 200);
}

#[test]
#[ignore = "takes a gigabyte"]
fn a_page_and_a_recipe() {
    let project = Project::small();
    let aliases = String::from_iter((0..400_000).map(|number| format!("Åsh {number}, ")));
    let notes =
        String::from_iter((0..400_000).map(|number| format!("note {number}: some words\n")));
    let page = format!("---\npop: 5\naliases: [{aliases}]\n{notes}---\n");
    project.write("content/Mars/Ash.md", padded(page, 16 * MIB));
    project.write("content/rules/strates/maze.json", padded(project.ok("rules maze"), 16 * MIB));
    assert_works(&project, "check", 1500);
    assert_eq!(project.query("SELECT count(*) FROM authored WHERE id = 'mars/ash'"), ["800001"]);
}

/// As many rows as a spreadsheet has.
#[test]
#[ignore = "takes gigabytes"]
fn a_sheet() {
    let project = Project::small();
    for body in 0..32 {
        let fields = "planet_class: gas\nrole: energy\nfounding_age: 5";
        project.page(&format!("bodies/Jove {body:02}"), fields);
    }
    let file = File::create(project.path("content/towns.csv")).unwrap();
    let mut sheet = std::io::BufWriter::new(file);
    writeln!(sheet, "{:255}", "name,body,pop,notes").unwrap();
    for row in 1..1 << 20 {
        writeln!(sheet, "{:.<255}", format!("Camp {row},Jove {:02},9,A camp", row % 32)).unwrap();
    }
    assert_eq!(sheet.into_inner().unwrap().metadata().unwrap().len(), 256 * MIB);
    assert_works(&project, "check", 4000);
    assert_eq!(project.query("SELECT count(*) FROM cities WHERE population = 9"), ["1048575"]);
}

#[test]
#[ignore = "takes gigabytes"]
fn a_sheet_of_2_to_the_24_cells() {
    let project = Project::small();
    project.write("content/heights.csv", format!("{}0\n", "0,".repeat(4095)).repeat(4096));
    assert_works(&project, "check", 3000);
}

#[test]
#[ignore = "takes long"]
fn a_body_with_50_000_cities() {
    let project = Project::small();
    project.write("content/bodies/Mars.f32", globe(2, 2048));
    project.write("content/Mars/camps.csv", camps(49_998));
    assert_works(&project, "build season-7", 2000);
    let query = "SELECT count(*) FROM plans.settlements WHERE body_id = 'mars'";
    assert_eq!(project.plans(query), ["50000"]);
}

#[test]
#[ignore = "takes minutes"]
fn a_descent_of_1000_strates() {
    let project = Project::small();
    descend(&project, 1000);
    assert_works(&project, "build season-7", 2000);
    assert_eq!(project.plans("SELECT count(*) FROM plans.strates"), ["1000"]);
}
