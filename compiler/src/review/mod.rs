//! Built seasons: verifying, approving, locking and comparing them.

pub mod approve;
pub mod diff;
pub mod find;
pub mod lock;
pub mod verify;

use std::path::Path;

use seasonc_runtime::Season;

use crate::diagnostics::Diagnostic;

/// Opens a plan file. A refusal names the file.
pub fn open(path: &Path) -> anyhow::Result<Season> {
    Season::open(path, None).map_err(|error| {
        Diagnostic::new("bad-plans", format!("{}: {error}", path.display())).into()
    })
}
