//! A TOML file whose faults, and whose keys, can be shown at their lines.

use std::path::Path;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::DeValue;

use crate::diagnostics::{Diagnostic, Place};
use crate::text::{self, Lines};

#[derive(Clone, Debug)]
pub struct TomlFile {
    path: String,
    text: String,
}

impl TomlFile {
    pub fn read(root: &Path, path: &str) -> Result<Self> {
        let bytes =
            std::fs::read(root.join(path)).with_context(|| format!("cannot read {path}"))?;
        Ok(Self { path: path.to_owned(), text: text::decode_with_line_feeds(&bytes) })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let place = self.place_of(error.span().unwrap_or_default());
            Diagnostic::from_serde("bad-settings", error.message()).at(place).into()
        })
    }

    /// The place of the value at a path of keys and indices, or of its nearest ancestor.
    pub fn place(&self, keys: &[&str]) -> Place {
        let Ok(document) = toml::de::DeTable::parse(&self.text) else {
            return Place::file(&self.path);
        };
        let root = Spanned::new(0..0, DeValue::Table(document.into_inner()));
        let mut value = &root;
        for key in keys {
            let by_index = || value.get_ref().get(key.parse::<usize>().ok()?);
            match value.get_ref().get(*key).or_else(by_index) {
                Some(inner) => value = inner,
                None => break,
            }
        }
        self.place_of(value.span())
    }

    fn place_of(&self, bytes: std::ops::Range<usize>) -> Place {
        Place::new(&self.path, Lines::new(&self.text).position(bytes))
    }
}
