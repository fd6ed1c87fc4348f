//! Writing a file so that it is wholly old or wholly new, whenever the process or the machine stops.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Writes a file unless it exists, and tells whether it did.
pub fn create_file(path: &Path, bytes: &[u8]) -> Result<bool> {
    let is_new = path.symlink_metadata().is_err();
    if is_new {
        replace_file(path, bytes)?;
    }
    Ok(is_new)
}

/// Gives a file new bytes, and keeps its permissions.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new().make_in(folder, |at| File::create_new(at))?;
        if let Ok(old) = path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        // On Windows, the standard library's rename can replace a file that an editor has open.
        rename(&draft.into_temp_path(), &path)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Waits until a file's bytes are on the disk.
pub fn sync(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path)?.sync_all()
}

/// Renames a synced file, and waits until the new name is on the disk.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    // Windows refuses while anyone has the old file open, as the lab or a virus scanner may for a moment.
    let mut patience = if cfg!(windows) { 50 } else { 0 };
    while let Err(error) = fs::rename(from, to) {
        if patience == 0 || error.kind() != io::ErrorKind::PermissionDenied {
            return Err(error);
        }
        patience -= 1;
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    // Only Unix can open a folder, and only there is it needed.
    to.parent().filter(|_| cfg!(unix)).map_or(Ok(()), |folder| File::open(folder)?.sync_all())
}
