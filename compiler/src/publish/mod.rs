//! Publishing `plans.db` and `manifest.json`: the old season or the new one, never a mix.
//!
//! The last file is copied, the plans that changed are replaced in the copy, and its rename is the
//! commit.

mod writer;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use seasonc_runtime::Season;
use seasonc_runtime::season::{Manifest, PlanEntry, Rows, schema_sql};

use self::writer::PlanWriter;
use crate::project::{Project, rename, replace_file, sync};

/// The right to write a season's files. Other runs wait until it is dropped.
pub struct Claim {
    plans: PathBuf,
    /// Holds the fingerprint of the file that was last published.
    receipt: PathBuf,
    _lock: File,
}

/// A season on its way out. Dropping it leaves the last one in place.
pub struct Publisher {
    /// What the published file holds, unless it has been touched since.
    published: Option<Manifest>,
    /// Begun at the first change.
    draft: Mutex<Option<PlanWriter>>,
    claim: Claim,
}

impl Publisher {
    /// Waits for the right to write a season's files.
    pub fn claim(project: &Project, season: &str) -> Result<Claim> {
        let folder = project.work_folder().join("seasons").join(season);
        let lock = || -> io::Result<File> {
            fs::create_dir_all(&folder)?;
            let file = File::options().append(true).create(true).open(folder.join("lock"))?;
            file.lock().map(|()| file)
        };
        let _lock = lock().with_context(|| format!("cannot lock {}", folder.display()))?;
        Ok(Claim {
            plans: project.season_folder(season).join("plans.db"),
            receipt: folder.join("receipt"),
            _lock,
        })
    }

    /// Finds out what can be kept of the published file.
    pub fn begin(claim: Claim) -> Self {
        let is_untouched = fs::read(&claim.receipt).is_ok_and(|noted| {
            fingerprint(&claim.plans).is_ok_and(|found| noted == found.as_bytes())
        });
        let season = is_untouched.then(|| Season::open(&claim.plans, None).ok()).flatten();
        Self {
            published: season.map(|season| season.manifest().clone()),
            draft: Mutex::default(),
            claim,
        }
    }

    /// The path of `plans.db`.
    pub fn plans(&self) -> &Path {
        &self.claim.plans
    }

    /// Whether this plan differs from the published one, so that its rows are needed.
    pub fn lacks(&self, plan_id: &str, entry: &PlanEntry) -> bool {
        self.published.as_ref().and_then(|manifest| manifest.plans.get(plan_id)) != Some(entry)
    }

    pub fn replace(&self, plan_id: &str, rows: &Rows) -> Result<()> {
        let mut draft = self.draft.lock().expect("no panic under this lock");
        let mut write = || -> Result<()> {
            let writer = draft.take().map_or_else(|| self.begin_draft(), Ok)?;
            let writer = draft.insert(writer);
            if self.published.is_some() {
                writer.remove(plan_id)?;
            }
            Ok(writer.insert(plan_id, rows)?)
        };
        write().with_context(|| self.failure())
    }

    /// Makes the manifest's plans, which were all kept or replaced, the published season.
    pub fn commit(&self, manifest: &Manifest) -> Result<()> {
        if self.published.as_ref() != Some(manifest) {
            self.commit_draft(manifest).with_context(|| self.failure())?;
        }
        let (path, json) = (self.plans().with_file_name("manifest.json"), manifest.to_json());
        if fs::read(&path).ok().as_deref() != Some(json.as_bytes()) {
            replace_file(&path, json.as_bytes())?;
        }
        Ok(())
    }

    fn commit_draft(&self, manifest: &Manifest) -> Result<()> {
        let draft = self.draft.lock().expect("no panic under this lock").take();
        let writer = draft.map_or_else(|| self.begin_draft(), Ok)?;
        let earlier = self.published.iter().flat_map(|published| published.plans.keys());
        for withdrawn in earlier.filter(|plan_id| !manifest.plans.contains_key(*plan_id)) {
            writer.remove(withdrawn)?;
        }
        writer.finish(manifest)?;

        let draft = self.draft_path();
        let (synced, fingerprint) = std::thread::scope(|scope| {
            let synced = scope.spawn(|| sync(&draft));
            let fingerprint = fingerprint(&draft);
            (synced.join().expect("a sync does not panic"), fingerprint)
        });
        synced?;
        // A receipt for a file that never arrives only makes the next build start afresh.
        fs::write(&self.claim.receipt, fingerprint?.as_bytes())?;
        Ok(rename(&draft, self.plans())?)
    }

    fn begin_draft(&self) -> Result<PlanWriter> {
        let draft = self.draft_path();
        // A killed build may have left one.
        let _ = fs::remove_file(&draft);
        if self.published.is_some() {
            io::copy(&mut File::open(self.plans())?, &mut File::create_new(&draft)?)?;
            Ok(PlanWriter::amend(&draft)?)
        } else {
            Ok(PlanWriter::create(&draft)?)
        }
    }

    fn draft_path(&self) -> PathBuf {
        self.plans().with_extension("draft.db")
    }

    fn failure(&self) -> String {
        format!("cannot publish {}", self.plans().display())
    }
}

impl Drop for Publisher {
    fn drop(&mut self) {
        // Windows cannot delete a file that is open.
        self.draft = Mutex::default();
        let _ = fs::remove_file(self.draft_path());
    }
}

/// Covers the schema too, so that a file of an earlier format is never built upon.
fn fingerprint(plans: &Path) -> io::Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(schema_sql().as_bytes()).update_reader(File::open(plans)?)?;
    Ok(hasher.finalize())
}
