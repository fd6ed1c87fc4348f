//! The readers of what authors write.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::Path;

use seasonc::fix::worksheet;
use seasonc::ingest::fields::FIELDS;
use seasonc::ingest::heightmap::{self, Description, MAX_CELLS, Source};
use seasonc::ingest::read::number::DecimalMark;
use seasonc::ingest::read::yaml::Node;
use seasonc::ingest::read::{self, Form, Origin, value};
use seasonc::ingest::vocabulary::Vocabulary;
use seasonc::ingest::{Document, Rules};
use seasonc::project::Project;
use seasonc::text::{Lines, decode};
use seasonc_planners::genesis::document::{self, Fault, Intents};
use seasonc_planners::strate;

use crate::Target;

/// The bytes of the files under a folder that have one of these extensions.
fn files(folder: &Path, extensions: &[&str]) -> Vec<Vec<u8>> {
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path, extensions));
        } else if extensions.iter().any(|wanted| path.extension().is_some_and(|own| own == *wanted))
        {
            found.push(std::fs::read(path).unwrap());
        }
    }
    found
}

/// Reads the same bytes at each of some paths. Every place that it reports must lie in the text.
fn reader_at(paths: &'static [&str]) -> impl Fn(&[u8]) + use<> {
    let vocabulary = Vocabulary::new(&Rules::embedded().tables).unwrap();
    move |bytes| {
        let text = decode(bytes);
        let lines = Lines::new(&text);
        for path in paths {
            let origin = Origin::new(path, path);
            let contents = read::read(Form::of(path).unwrap(), bytes, &origin, &vocabulary);
            for value in contents.entries.iter().flat_map(|entry| &entry.values) {
                assert!(lines.bytes(value.position).is_some(), "{value:?}");
            }
        }
    }
}

pub fn sheets(project: &Project) -> Target {
    let read = reader_at(&["cities.csv", "Moon/list.csv", "overlays/more.csv"]);
    let shortened = |sheet: Vec<u8>| sheet[..sheet.len().min(500)].to_vec();
    let seeds = files(project.root(), &["csv"]).into_iter().map(shortened).collect();
    Target::new(seeds, move |bytes| {
        read(bytes);
        _ = worksheet::read("gaps.csv", bytes, &[]);
    })
}

pub fn pages(project: &Project) -> Target {
    Target::new(files(project.content(), &["md"]), reader_at(&["Moon/Ash.md"]))
}

/// Numbers, pairs, lists and links: one cell, as each shape of field.
pub fn values(project: &Project) -> Target {
    let mut shapes = Vec::new();
    for field in FIELDS {
        if !shapes.contains(&field.shape) {
            shapes.push(field.shape);
        }
    }
    let pages = String::from_utf8(files(project.content(), &["md"]).concat()).unwrap();
    let typed = pages.lines().filter_map(|line| Some(line.split_once(": ")?.1.into()));
    Target::new(BTreeSet::from_iter(typed).into_iter().collect(), move |bytes| {
        let Ok(text) = str::from_utf8(bytes) else { return };
        let node = Node::plain(text, 0..0);
        for mark in
            [DecimalMark::Point, DecimalMark::shown_by(text).unwrap_or(DecimalMark::Unknown)]
        {
            for &shape in &shapes {
                value::items(&node, shape)
                    .iter()
                    .for_each(|item| _ = value::read(item, shape, mark));
            }
        }
    })
}

/// One JSON file, as each kind of document, with every fault put at its line.
pub fn recipes() -> Target {
    let documents = Rules::embedded().documents;
    let vocabulary: document::Vocabulary = documents["vocabulary.json"].parse().unwrap();
    let seeds = documents.into_values().map(|document| document.text.into()).collect();
    Target::new(seeds, move |bytes| {
        let file = Document { path: "a.json".into(), text: decode(bytes).into_owned() };
        let Ok(json) = file.parse() else { return };
        let faults: [Result<Vec<Fault>, _>; 3] = [
            file.parse().map(|mut recipe: document::Recipe| recipe.resolve(&vocabulary)),
            file.parse().map(|intents: Intents| intents.faults()),
            file.parse().map(|words: document::Vocabulary| words.faults()),
        ];
        let pointers = faults.into_iter().flatten().flatten().map(|fault| fault.pointer);
        let of_strate = strate::Recipe::new(json).err().map(|fault| fault.pointer);
        pointers.chain(of_strate).for_each(|pointer| _ = file.place(&pointer));
    })
}

/// One file as a GeoTIFF, an ASCII grid with its `.prj` after a NUL, an SRTM tile and a raw grid.
pub fn grids(project: &Project) -> Target {
    const ENCODINGS: [&str; 8] =
        ["f32le", "f32be", "f64le", "i16le", "i16be", "i32le", "u16le", "u8"];
    let mut seeds = files(project.root(), &["tif", "asc", "f32"]);
    let [grid, projection] = ["asc", "prj"].map(|kind| files(project.root(), &[kind]).remove(0));
    seeds.push([grid, projection].join(&0));
    Target::new(seeds, |bytes| {
        let choice = usize::from(bytes.last().copied().unwrap_or_default());
        let description = Description {
            heightmap_encoding: Some(ENCODINGS[choice % 8].into()),
            height_range_m: (choice & 8 > 0).then_some([-100.0, 900.0]),
            latitude_band: (choice & 16 > 0).then_some([10.0, 11.0]),
            cell_size_m: (choice & 32 > 0).then_some(30.0),
            heightmap_size: (choice & 64 > 0).then(|| decode(bytes).chars().take(12).collect()),
            topology: (choice & 128 > 0).then(|| "globe".into()),
            ..Description::default()
        };
        let mut parts = bytes.splitn(2, |&byte| byte == 0);
        let (grid, projection) = (parts.next().unwrap(), parts.next().map(decode));
        let tiff = if is_vast_tiff(bytes) { &[] } else { bytes };
        for (file_name, bytes) in
            [("a.tif", tiff), ("a.asc", grid), ("n44w072.hgt", bytes), ("a.raw", bytes)]
        {
            let source = Source { file_name, bytes, projection: projection.as_deref() };
            if let Ok(map) = heightmap::read(&source, &description) {
                assert_eq!(map.metres.len() as u32, map.width * map.height);
                assert!(!map.metres.iter().any(|height| height.is_infinite()));
                let place = map.placement;
                let numbers = place.cell_size_m.into_iter().flatten().chain(place.latitude_band);
                assert!(numbers.chain([place.west_longitude]).all(f64::is_finite), "{place:?}");
            }
        }
    })
}

/// A few bytes can hold a sound map of many empty tiles, on which the fuzzer would spend its time.
fn is_vast_tiff(bytes: &[u8]) -> bool {
    let size = tiff::decoder::Decoder::new(Cursor::new(bytes)).and_then(|mut it| it.dimensions());
    size.is_ok_and(|(x, y)| (1 << 16..=MAX_CELLS).contains(&(u64::from(x) * u64::from(y))))
}
