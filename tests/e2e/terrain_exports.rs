//! Previews, and a body's terrain for engines.

use serde_json::{Value, json};

use crate::intents::{Built, isle};

fn size_of_png(bytes: &[u8]) -> [u32; 2] {
    [16, 20].map(|at| u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()))
}

#[test]
fn a_preview_draws_a_body_that_fails_and_publishes_nothing() {
    let project = isle("id: sky, kind: pass, priority: hard, terrain: {heightM: {min: 9000}}");
    assert!(project.fails("preview season-7 Isle --out one.png").contains("[unmet-request]"));
    let report = project.json("preview season-7 isle --out four.png --seeds 4");
    assert_eq!(
        (report["requests"].as_array().unwrap().len(), &report["diagnostics"]),
        (4, &json!([]))
    );
    let files = project.files("");
    assert_eq!(["one.png", "four.png"].map(|name| size_of_png(&files[name])[0]), [2040, 1660]);
    assert_eq!(Vec::from_iter(project.files("seasons").into_keys()), ["season-7/season.toml"]);
}

#[test]
fn a_seed_on_the_contact_sheet_is_the_land_that_the_page_then_gets() {
    let project = isle("id: mere, kind: lake");
    let sheet = project.json("preview season-7 isle --out seeds.png --seeds 3");
    project.edit(crate::intents::PAGE, "scale:", "seed: 2\nscale:");
    assert_eq!(json!(Built::of(&project).request("mere")), sheet["requests"][2][0]);
    assert_ne!(sheet["requests"][1], sheet["requests"][2]);
}

#[test]
fn every_channel_has_its_pyramid() {
    let project = isle("");
    project.edit(crate::intents::PAGE, "scale:", "size: 600x450\nscale:");
    let land = Built::of(&project);
    project.ok("export season-7 --body isle --out out --tiles all");
    let (files, index): (_, Value) = (
        project.files("out"),
        serde_json::from_str(&project.read("out/tiles/tiles.json")).unwrap(),
    );
    let words = |path: String| {
        let planes = zstd::decode_all(&files[&path][..]).unwrap();
        let cells = planes.len() / 4;
        Vec::from_iter(
            (0..cells)
                .map(|at| u32::from_le_bytes([0, 1, 2, 3].map(|plane| planes[plane * cells + at]))),
        )
    };
    let channels = index["channels"].as_array().unwrap();
    assert_eq!(channels.len(), 32);
    for channel in channels {
        let (name, levels) =
            (channel["name"].as_str().unwrap(), channel["levels"].as_array().unwrap());
        assert_eq!(levels.len(), if name == "flow-direction" { 1 } else { 3 }, "{name}");
        let top = words(format!("tiles/{name}/{}/0_0.zst", levels.len() - 1));
        assert!(
            ["override", "basin", "wetland", "material-snow"].contains(&name)
                || top.iter().any(|word| *word != top[0]),
            "{name}"
        );
    }
    let mean = [100 * 600 + 200, 100 * 600 + 201, 101 * 600 + 200, 101 * 600 + 201]
        .map(|cell| land.heights[cell])
        .iter()
        .sum::<f32>()
        / 4.0;
    assert_eq!(f32::from_bits(words("tiles/height/1/0_0.zst".into())[50 * 256 + 100]), mean);
    for layer in ["ranges", "passes", "terranes", "faults"] {
        assert!(project.read(&format!("out/{layer}.geojson")).contains("coordinates"), "{layer}");
    }

    project.edit(crate::intents::RECIPE, "3000", "3100");
    assert!(
        project
            .fails("export season-7 --body isle --out out --tiles rain")
            .contains("has changed since it was built")
    );
    project.ok("export season-7 --body isle --out out --tiles");
}

#[test]
fn the_engine_heightmap_gives_the_heights_back() {
    let project = isle("");
    let land = Built::of(&project);
    project.ok("export season-7 --body isle --out out --heightmap r16 --mesh");
    let (files, about): (_, Value) =
        (project.files("out"), serde_json::from_str(&project.read("out/height.json")).unwrap());
    let [low, high] = [0, 1].map(|end| about["height_range_m"][end].as_f64().unwrap() as f32);
    assert_eq!((files["height.r16"].len(), &about["width"]), (2 * 257 * 257, &json!(257)));
    for (cell, height) in land.heights.iter().enumerate() {
        let code =
            u16::from_le_bytes(files["height.r16"].as_chunks().0[cell / 256 * 257 + cell % 256]);
        assert!((low + (high - low) * f32::from(code) / 65535.0 - height).abs() < 0.1);
    }

    let glb = &files["terrain.glb"];
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let scene: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    assert_eq!(
        Vec::from_iter(scene["nodes"].as_array().unwrap().iter().map(|node| &node["name"])),
        ["terrain", "waters", "rivers"]
    );
    assert_eq!(
        scene["accessors"][0]["max"][1].as_f64().unwrap() as f32,
        land.heights.iter().copied().fold(0.0, f32::max)
    );
}
