//! Files for people and for other tools.

pub mod body;
pub mod city;
pub mod draw;
pub mod glb;
pub mod preview;
pub mod strate;
pub mod terrain;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

/// The folder that an export goes to. Threads may write to it at once.
pub struct Folder {
    path: PathBuf,
    written: Mutex<Vec<String>>,
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), written: Mutex::default() }
    }

    /// Writes a file, whose name may start with folders.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.write_with(name, |file| Ok(file.write_all(bytes)?))
    }

    pub fn write_json(&self, name: &str, value: &impl serde::Serialize) -> Result<()> {
        self.write_with(name, |file| Ok(serde_json::to_writer(file, value)?))
    }

    /// Writes a file that is too large to make in memory first.
    pub fn write_with(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        let path = self.path.join(name);
        let write = || -> Result<()> {
            std::fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
            let mut file = BufWriter::with_capacity(1 << 18, File::create(&path)?);
            fill(&mut file)?;
            Ok(file.flush()?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        self.written.lock().unwrap_or_else(PoisonError::into_inner).push(name.to_owned());
        Ok(())
    }

    /// The names of the files that were written, in order.
    pub fn into_names(self) -> Vec<String> {
        let mut names = self.written.into_inner().unwrap_or_else(PoisonError::into_inner);
        names.sort();
        names
    }
}
