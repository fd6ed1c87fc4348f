//! A body's atlas, and its exports.

use std::process::Command;

use seasonc::export::body::map::{Layer, Map, View};
use seasonc_runtime::Season;
use seasonc_runtime::atlas::{Atlas, Water};
use serde_json::Value;

use crate::harness::{Project, Run, globe, shared};

fn atlas(project: &Project, body_id: &str) -> Atlas {
    Season::open(project.path("seasons/season-7/plans.db"), None).unwrap().atlas(body_id).unwrap()
}

/// A picture of 8×4 pixels, whose north-west quarter has the first colour.
fn mask(colour: png::ColorType, [marked, rest]: [&[u8]; 2]) -> Vec<u8> {
    let pixels = (0..32).flat_map(|at| if at < 16 && at % 8 < 4 { marked } else { rest });
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 8, 4);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(&Vec::from_iter(pixels.copied())).unwrap();
    file
}

fn with_overrides(overrides: &str) -> Project {
    let project = Project::small();
    project.edit(
        "content/bodies/Terra.md",
        "radius_km",
        &format!("overrides: {overrides}\nradius_km"),
    );
    project
}

#[test]
fn a_mask_marks_the_same_cells_however_it_was_painted() {
    use png::ColorType::{Grayscale, Rgb, Rgba};
    let project = with_overrides("[{ mask: \"![[blight.png]]\", token: Corrupted Substrate }]");
    project.write("content/art/blight.png", mask(Grayscale, [&[255], &[0]]));
    project.ok("build season-7");
    let terra = atlas(&project, "terra");
    let token = |lat, lon| {
        terra.at(lat, lon).unwrap().unwrap().influence.map(|one| one.override_id.as_str())
    };
    assert_eq!(
        [token(1.0, -1.0), token(1.0, 1.0), token(-1.0, -1.0)],
        [Some("corrupted-substrate"), None, None]
    );

    let planned = |picture| {
        project.write("content/art/blight.png", picture);
        project.json("build season-7")["planned"].to_string()
    };
    assert_eq!(planned(mask(Grayscale, [&[1], &[0]])), "[]");
    assert_eq!(planned(mask(Rgb, [&[200, 0, 0], &[9, 9, 9]])), "[]");
    assert_eq!(planned(mask(Rgba, [&[0, 0, 0, 255], &[255, 255, 255, 0]])), "[]");
    assert_eq!(planned(mask(Grayscale, [&[0], &[255]])), r#"["body/terra"]"#);
}

#[test]
fn each_wrong_override_is_an_error_at_its_line() {
    let project = with_overrides(
        "[{ mask: a.png, token: blihted }, { mask: gone.png, token: blighted }, \
         { mask: Terra.f32, token: blighted }, { mask: a.png, token: blighted }]",
    );
    project.write("content/bodies/a.png", mask(png::ColorType::Grayscale, [&[0], &[0]]));
    let report = project.fails("check --all");
    for expected in [
        "did you mean `blighted`",
        "no file `gone.png`",
        "`Terra.f32` is no mask",
        "nothing is painted",
        "Terra.md:4",
    ] {
        assert!(report.contains(expected), "{expected} in {report}");
    }
    assert_eq!(with_overrides("blighted").codes("check"), ["bad-value"]);
}

#[test]
fn a_body_exports_every_file_and_a_gas_body_what_it_has() {
    let project = Project::small();
    project.page("bodies/Jove", "planet_class: gas\nradius_km: 70000\nsystem: Sol");
    project.ok("build season-7");
    let names = |body: &str| {
        project.ok(&format!("export season-7 --body {body} --out {body}"));
        project.files(body).into_keys().collect::<Vec<_>>().join(" ")
    };
    let expected = "biome.tif crossings.geojson drainage_area.tif filled.tif flow_direction.tif height.tif \
                    lakes.geojson locations.geojson map.png plan.json province.tif provinces.geojson \
                    rivers.geojson roads.geojson settlements.geojson water.tif";
    assert_eq!(names("Terra"), expected);
    assert!(
        names("jove").split(' ').eq(expected.split(' ').filter(|name| !name.ends_with(".tif")))
    );
    let towns: Value = serde_json::from_str(&project.read("Terra/settlements.geojson")).unwrap();
    assert_eq!(towns["features"][1]["properties"]["name"], "Haven");
}

#[test]
fn a_name_stays_text_in_every_export_and_names_no_file() {
    const NAME: &str = r#"../../<b>"}], \ {0} %s"#;
    let project = Project::small();
    project.edit(
        "content/bodies/Terra.md",
        "radius_km",
        &format!("id: terra\nname: '{NAME}'\nradius_km"),
    );
    project.page(
        "cities/Odd",
        &format!("id: odd\nname: '{NAME}'\nbody: terra\npopulation: 9\nfaction: '{NAME}'"),
    );
    project.ok("build season-7");
    let before = project.files("").len();
    project.ok("export season-7 --body terra --mesh --tiles --out a/b/c");
    project.ok("export season-7 --city odd --out a/b/c/city");
    let files = project.files("a/b/c");
    assert_eq!(
        (project.files("").len() - before, files.keys().any(|name| name.contains('<'))),
        (files.len(), false),
    );

    let read = |name: &str| serde_json::from_slice::<Value>(&files[name]).unwrap();
    let has = |layer: &str, key: &str| {
        read(layer)["features"].as_array().unwrap().iter().any(|one| one["properties"][key] == NAME)
    };
    assert!(has("settlements.geojson", "name") && has("provinces.geojson", "realm_id"));
    assert_eq!(read("city/plan.json")["settlement"]["name"], NAME);
    assert_eq!(read("city/city.tmj")["tilesets"][0]["image"], "tiles.png");
}

#[test]
fn a_window_of_a_map_shows_what_the_whole_one_has_there() {
    let project = Project::small();
    project.ok("build season-7");
    let terra = atlas(&project, "terra");
    let grid = terra.grid().unwrap();
    let is_blue = |origin: [f64; 2], cells: f64, pixels: u32| {
        let view = View::window(grid, origin, [cells, cells / 2.0], pixels);
        let file = Map::new(&terra, view).unwrap().draw(&[]).png();
        let mut rgb = vec![0; (pixels * pixels / 2 * 3) as usize];
        png::Decoder::new(std::io::Cursor::new(file))
            .read_info()
            .unwrap()
            .next_frame(&mut rgb)
            .unwrap();
        Vec::from_iter(rgb.chunks(3).map(|pixel| pixel[2] > pixel[0]))
    };
    let width = grid.width() as f64;
    // The window lies across the seam.
    let (whole, part) =
        (is_blue([0.0; 2], width, 512), is_blue([0.75 * width, width / 8.0], width / 2.0, 256));
    let agree = (0..part.len())
        .filter(|at| part[*at] == whole[(at / 256 + 64) * 512 + (at % 256 + 384) % 512]);
    assert!(agree.count() * 100 > part.len() * 98 && part.contains(&true) && part.contains(&false));
}

#[test]
fn the_tiled_map_is_walkable_where_the_runtime_says() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let project = Project::small();
    project.ok("build season-7");
    project.ok("export season-7 --city quiet-ridge --out out");
    let map: Value = serde_json::from_str(&project.read("out/city.tmj")).unwrap();
    let layer = map["layers"].as_array().unwrap().iter().find(|layer| layer["name"] == "walkable");
    let (zlib, mut ids) =
        (BASE64_STANDARD.decode(layer.unwrap()["data"].as_str().unwrap()).unwrap(), Vec::new());
    std::io::copy(&mut flate2::read::ZlibDecoder::new(&zlib[..]), &mut ids).unwrap();

    let season = Season::open(project.path("seasons/season-7/plans.db"), None).unwrap();
    let city = season.city("terra/quiet-ridge").unwrap();
    let (columns, rows) = (&city.bounds().columns, &city.bounds().rows);
    assert_eq!((ids.len(), &map["width"]), (4 * columns.len() * rows.len(), &columns.len().into()));
    for position in city.chunk_positions() {
        let chunk = city.chunk(position).unwrap();
        for at in position.tiles() {
            let index =
                (at.y - rows.start) as usize * columns.len() + (at.x - columns.start) as usize;
            assert_eq!(ids[4 * index] != 0, chunk.tile(at).is_walkable());
        }
    }
}

#[test]
fn each_layer_shows_in_a_window_of_any_size() {
    let project = Project::small();
    project.ok("build season-7");
    let terra = atlas(&project, "terra");
    let grid = terra.grid().unwrap();
    for view in [
        View::framed(grid, 1),
        View::whole(grid, 7),
        View::window(grid, [120.0, 20.0], [16.0, 8.0], 200),
    ] {
        let picture = Map::new(&terra, view).unwrap().draw(Layer::USUAL);
        assert_eq!([picture.width(), picture.height()], view.size);
    }
    let map = Map::new(&terra, View::whole(grid, 400)).unwrap();
    let bare = map.draw(&[]).png();
    use Layer::*;
    for layer in
        [Biomes, Status, Provinces, Locations, Rivers, Roads, Graticule, Settlements, Labels]
    {
        assert!(map.draw(&[layer]).png() != bare, "{layer:?}");
    }
}

fn outside(project: &Project, program: &str, arguments: &[&str]) -> String {
    let run = Run::of(Command::new(program).args(arguments).current_dir(project.path("")));
    assert!(run.status == Some(0) && run.stderr.is_empty(), "{program}: {}", run.stderr);
    run.stdout
}

/// GDAL finds every polygon valid, and each layer over the cells that the rasters give it.
fn assert_gdal_agrees(project: &Project, body: &str) {
    project.ok(&format!("export season-7 --body {body} --out out"));
    let gdal =
        |program: &str, line: &str| outside(project, program, &Vec::from_iter(line.split(' ')));
    for layer in ["provinces", "locations", "lakes", "rivers", "roads", "settlements", "crossings"]
    {
        let query = format!(
            "SELECT count(*) AS bad FROM {layer} WHERE NOT ST_IsValid(geometry) OR ST_MinX(geometry) < -180 OR ST_MaxX(geometry) > 180"
        );
        let file = format!("out/{layer}.geojson");
        let found =
            outside(project, "ogrinfo", &["-q", &file, "-dialect", "sqlite", "-sql", &query]);
        assert!(found.contains("bad (Integer) = 0"), "{body} {layer}: {found}");
    }
    let cells = |name: &str| {
        gdal("gdal_translate", &format!("-q -of ENVI out/{name}.tif cells.raw"));
        std::fs::read(project.path("cells.raw")).unwrap()
    };
    gdal("gdal_create", "-q -if out/province.tif -burn 0 out/burnt.tif");
    gdal("gdal_rasterize", "-q -a province_id out/provinces.geojson out/burnt.tif");
    assert!(cells("burnt") == cells("province"), "{body}");

    let atlas = atlas(project, body);
    for (lat, lon) in atlas.plan().settlements.iter().filter_map(|town| town.degrees()) {
        let value = |name: &str| {
            gdal("gdallocationinfo", &format!("-valonly -wgs84 out/{name}.tif {lon} {lat}"))
        };
        let place = atlas.at(lat, lon).unwrap().unwrap();
        assert_eq!(value("height").trim().parse::<f32>(), Ok(place.height_m));
        assert_eq!(value("biome").trim().parse(), Ok(place.biome.code));
    }
}

#[test]
#[ignore = "needs GDAL"]
fn the_layers_line_up_wherever_the_date_line_falls() {
    let flat = "cell_size_m: 900\nlatitude_band: [50, 51]";
    for placement in ["west_longitude: 0", "west_longitude: 33.3", flat] {
        let project = Project::small();
        project.edit("content/bodies/Terra.md", "radius_km", &format!("{placement}\nradius_km"));
        project.write("content/bodies/Terra.f32", globe(3, 256));
        project.ok("build season-7");
        assert_gdal_agrees(&project, "terra");
    }
}

fn sol(us_cities: u32) -> Project {
    let (project, script) = (Project::blank(), shared("projects/sol.py"));
    let count = us_cities.to_string();
    outside(
        &project,
        "python3",
        &["-B", script.to_str().unwrap(), ".", "--strates", "0", "--us-cities", &count],
    );
    project
}

#[test]
#[ignore = "needs SEASONC_SHARED and GDAL"]
fn earth_has_its_amazon_its_congo_and_its_sahara() {
    let project = sol(8);
    project.ok("build season-7");
    project.ok("verify season-7");
    let earth = atlas(&project, "earth");
    let at = |lat, lon| earth.at(lat, lon).unwrap().unwrap();
    for (lat, lon, known_km2) in [(-3.1, -60.0, 6.0e6), (0.5, 21.0, 3.7e6)] {
        let basin = at(lat, lon).location.unwrap().basin;
        let catchment =
            earth.plan().waters.catchments.iter().find(|one| one.catchment_id == basin).unwrap();
        assert!((catchment.area_m2 as f64 / 1e6 / known_km2 - 1.0).abs() < 0.25, "{catchment:?}");
        assert_ne!(at(lat, lon).water, Water::Lake);
    }
    for (lat, lon) in [(23.0, -5.0), (26.0, 18.0), (24.0, 27.0)] {
        assert_eq!(at(lat, lon).biome.biome_id, "subtropical-desert");
    }
    ["earth", "mars", "big-tujunga"]
        .into_iter()
        .for_each(|body| assert_gdal_agrees(&project, body));
}

#[test]
#[ignore = "needs SEASONC_SHARED"]
fn of_all_us_cities_only_the_one_far_out_at_sea_is_refused() {
    let project = sol(3228);
    let report = project.json("build season-7");
    let errors =
        report["diagnostics"].as_array().unwrap().iter().filter(|one| one["severity"] == "error");
    assert_eq!(
        Vec::from_iter(errors.map(|one| format!("{} {}", one["code"], one["line"]))),
        ["\"pin-at-sea\" 2239"]
    );

    let sheet = project.read("content/cities/earth.csv");
    let rest: String =
        sheet.split_inclusive('\n').filter(|line| !line.starts_with("us-2238,")).collect();
    project.write("content/cities/earth.csv", rest);
    project.ok("build season-7");
    project.ok("verify season-7");
    assert_eq!(atlas(&project, "earth").plan().settlements.len(), 3227);
}
