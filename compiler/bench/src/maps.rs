//! The heightmaps that the atlas is timed on: real Mars, and the mix that `galaxy.py` writes.
//!
//! `SEASONC_SHARED` names the folder of real data, test projects and peers, and `PYTHON` an
//! interpreter that has their packages.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A globe as a raw file of little-endian `f32`, twice as wide as high.
pub struct Map {
    pub path: PathBuf,
    pub width: usize,
    pub planet_class: String,
    pub sea_level_m: Option<f32>,
}

pub fn shared(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("SEASONC_SHARED").expect("SEASONC_SHARED is set")).join(path)
}

/// Runs one of the shared scripts, and gives what it prints.
pub fn python(script: &str, arguments: &[&str]) -> String {
    let mut command = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    let output = command.arg("-B").arg(shared(script)).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The sets of maps that the command line names, each `mars` or `WIDTHxBODIES`, written to a folder
/// unless they are there.
pub fn named(folder: &str) -> Vec<(String, Vec<Map>)> {
    let mut names: Vec<_> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if names.is_empty() {
        names = ["mars", "512x24", "2048x4"].map(String::from).into();
    }
    let set = |name: String| {
        let folder = Path::new(folder).join(&name);
        let maps = match name.split_once('x') {
            Some((width, bodies)) => galaxy(&folder, width, bodies),
            None => vec![mars(&folder)],
        };
        (name, maps)
    };
    names.into_iter().map(set).collect()
}

fn mars(folder: &Path) -> Map {
    let codes = std::fs::read(shared("data/terrain/mars_mola_megt90n000cb.img")).unwrap();
    let metres = codes
        .as_chunks()
        .0
        .iter()
        .flat_map(|&code| f32::from(i16::from_be_bytes(code)).to_le_bytes());
    let path = folder.with_extension("f32");
    std::fs::write(&path, Vec::from_iter(metres)).unwrap();
    Map { path, width: 1440, planet_class: "arid".into(), sea_level_m: Some(-3760.0) }
}

fn galaxy(folder: &Path, width: &str, bodies: &str) -> Vec<Map> {
    if !folder.join("seasons").exists() {
        python(
            "projects/galaxy.py",
            &[folder.to_str().unwrap(), "--width", width, "--bodies", bodies],
        );
    }
    let files = std::fs::read_dir(folder.join("content/bodies"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|end| end == "f32")).collect();
    paths.sort();
    let map = |path: PathBuf| {
        let page = std::fs::read_to_string(path.with_extension("md")).unwrap();
        let field = |name: &str| page.lines().find_map(|line| line.strip_prefix(name));
        Map {
            width: width.parse().unwrap(),
            planet_class: field("planet_class: ").unwrap().to_owned(),
            sea_level_m: field("sea_level_m: ").map(|level| level.parse().unwrap()),
            path,
        }
    };
    paths.into_iter().map(map).collect()
}

impl Map {
    pub fn heights(&self) -> Vec<f32> {
        let bytes = std::fs::read(&self.path).unwrap();
        bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
    }

    pub fn cells(&self) -> usize {
        self.width * self.width / 2
    }

    /// How often to time it: small maps more often.
    pub fn runs(&self) -> u32 {
        (4_000_000 / self.cells()).clamp(2, 7) as u32
    }
}
