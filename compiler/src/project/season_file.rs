//! `seasons/NAME/season.toml`.

use anyhow::Result;
use schemars::JsonSchema;
use seasonc_planners::strate::Descent;
use serde::Deserialize;

use super::Project;
use super::settings::TomlFile;
use crate::diagnostics::Place;
use crate::text::slug;

/// What a season's author settles.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SeasonSettings {
    /// What players read.
    pub title: String,
    /// Rolls bodies and cities. Keep it from season to season.
    pub world_seed: u64,
    /// Rolls this season's strates.
    pub seed: u64,
    /// The season from whose lock this one starts.
    pub continues: Option<String>,
    /// Without this table the season has no strates.
    pub strates: Option<Descent>,
    #[serde(default)]
    pub checks: Checks,
}

/// How strict the checks are.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Checks {
    /// The codes of the warnings and notes that are errors in this season.
    #[serde(default)]
    pub deny: Vec<String>,
}

/// A season's settings, and the place of each.
#[derive(Clone, Debug)]
pub struct SeasonFile {
    /// As in `season-7`.
    pub name: String,
    pub settings: SeasonSettings,
    file: TomlFile,
}

impl SeasonFile {
    /// Reads the file of a season that [`Project::season`] has named.
    pub fn read(project: &Project, name: &str) -> Result<Self> {
        let file = TomlFile::read(project.root(), &format!("seasons/{name}/season.toml"))?;
        Ok(Self { name: name.to_owned(), settings: file.parse()?, file })
    }

    /// The place of the value at a path of keys and indices, or of its nearest ancestor.
    pub fn place(&self, keys: &[&str]) -> Place {
        self.file.place(keys)
    }

    /// The place of a field, such as `params.rooms`, of one strate's `[[strates.fixed]]`. Where
    /// that does not have it, the place in `[strates]`.
    pub fn place_of_strate(&self, depth: Option<u32>, field: Option<&str>) -> Place {
        let mut fixed = self.settings.strates.iter().flat_map(|descent| &descent.fixed);
        let index =
            fixed.position(|fixed| Some(fixed.depth) == depth).map(|index| index.to_string());
        let under = |table: &[&str]| {
            let keys: Vec<&str> = table
                .iter()
                .copied()
                .chain(field.into_iter().flat_map(|field| field.split('.')))
                .collect();
            (self.place(&keys), self.place(table))
        };
        let (shared, strates) = under(&["strates"]);
        match index.map(|index| under(&["strates", "fixed", &index])) {
            Some((own, table)) if own != table || shared == strates => own,
            _ => shared,
        }
    }
}

/// A key under which `season-9` sorts before `season-10`, however they are punctuated.
pub fn season_order(name: &str) -> Vec<(String, u64)> {
    let slug = slug(name);
    let runs = slug.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| {
        let run = String::from_utf8_lossy(run);
        run.parse().map_or_else(|_| (run.replace('-', ""), 0), |number| (String::new(), number))
    };
    runs.map(key).collect()
}
