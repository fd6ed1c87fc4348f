//! One target for each group of readers. `compiler/fuzz/run` builds and runs them.
//!
//! A target may refuse any input. It must not panic, hang or take memory without bound.

mod content;
mod published;

use std::path::Path;

use seasonc::project::Project;

type Reader = dyn Fn(&[u8]) + Send + Sync;

/// Some readers, ready for any bytes.
pub struct Target {
    /// Sound inputs to start from.
    pub seeds: Vec<Vec<u8>>,
    pub read: Box<Reader>,
}

impl Target {
    /// `sample` is a project whose `season-7` is approved.
    pub fn named(name: &str, sample: &Path) -> Self {
        let project = Project::find(sample).unwrap();
        match name {
            "sheets" => content::sheets(&project),
            "values" => content::values(&project),
            "pages" => content::pages(&project),
            "recipes" => content::recipes(),
            "grids" => content::grids(&project),
            "lock" => published::lock(project),
            "rows" => published::rows(&project),
            "saves" => published::saves(&project),
            _ => panic!("there is no target `{name}`"),
        }
    }

    fn new(seeds: Vec<Vec<u8>>, read: impl Fn(&[u8]) + Send + Sync + 'static) -> Self {
        assert!(!seeds.is_empty());
        Self { seeds, read: Box::new(read) }
    }
}
