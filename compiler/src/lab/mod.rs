//! The lab: a page in the browser over the same functions as the commands.
//!
//! It builds the season whenever an input changes, as `build --watch` does, and shows what was
//! published. `server` guards and routes requests; each other file answers those of one view.

mod cities;
mod descent;
mod edits;
mod library;
mod maps;
mod recent;
mod review;
mod runs;
mod server;
mod status;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use seasonc_runtime::Season;
use seasonc_runtime::atlas::{Atlas, Body};
use seasonc_runtime::city::City;
use seasonc_runtime::strate::{Scenery, Strate};
use serde::Deserialize;

use self::recent::Recent;
pub use self::server::Server;
use crate::build::Origin;
use crate::diagnostics::Diagnostic;
use crate::export::body::map::Rasters;
use crate::fix::Change;
use crate::project::Project;

/// One season of a project, and what is kept between requests.
pub struct Lab {
    project: Project,
    season: String,
    status: status::Status,
    /// What the last build found.
    findings: Mutex<Vec<Diagnostic>>,
    runs: runs::Runs,
    /// What each write changed, the latest last.
    written: Mutex<Vec<Vec<Change>>>,
    atlases: Recent<Atlas>,
    rasters: Recent<Rasters>,
    origins: Recent<Origin>,
    cities: Recent<City>,
    strates: Recent<Strate>,
    /// What each open 3D view has been sent.
    sceneries: Recent<Mutex<Scenery>>,
}

/// Where a plan is taken from.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Source {
    /// The last build of the lab's season.
    #[default]
    Current,
    Approved,
    /// The last build of another season.
    Season(String),
    Run(u32),
}

impl Lab {
    pub fn new(project: Project, season: String) -> Self {
        Self {
            runs: runs::Runs::open(&project, &season),
            project,
            season,
            status: Default::default(),
            findings: Mutex::default(),
            written: Mutex::default(),
            atlases: Recent::new(6),
            // Two maps may be on show side by side.
            rasters: Recent::new(2),
            origins: Recent::new(1),
            cities: Recent::new(3),
            strates: Recent::new(4),
            sceneries: Recent::new(3),
        }
    }

    fn plan_file(&self, source: &Source) -> Result<PathBuf> {
        let season = match source {
            Source::Approved => {
                return crate::review::approve::approved_file(&self.project, &self.season);
            }
            Source::Season(name) => &self.project.season(name)?,
            Source::Current | Source::Run(_) => &self.season,
        };
        let path = self.project.season_folder(season).join("plans.db");
        let unbuilt = Diagnostic::new("not-built", format!("{season} has not been built"));
        if path.is_file() { Ok(path) } else { Err(unbuilt.into()) }
    }

    fn open(&self, source: &Source) -> Result<Season> {
        crate::review::open(&self.plan_file(source)?)
    }

    fn atlas(&self, source: &Source, body_id: &str) -> Result<Arc<Atlas>> {
        Ok(self.keyed_atlas(source, body_id)?.1)
    }

    /// A body's atlas, after the hash of its plan.
    fn keyed_atlas(&self, source: &Source, body_id: &str) -> Result<(String, Arc<Atlas>)> {
        if let Source::Run(id) = *source {
            let key = self.runs.hash(id)?;
            return Ok((
                key.clone(),
                self.atlases.get(key.clone(), || self.runs.library.atlas(id, &key))?,
            ));
        }
        let season = self.open(source)?;
        let key = plan_key(&season, &Body::plan_id(body_id))?;
        Ok((key.clone(), self.atlases.get(key, || Ok(season.atlas(body_id)?))?))
    }
}

/// A key that changes when the plan does.
fn plan_key(season: &Season, plan_id: &str) -> Result<String> {
    let unknown = || Diagnostic::new("unknown-id", format!("the season has no `{plan_id}`"));
    Ok(season.manifest().plans.get(plan_id).ok_or_else(unknown)?.hash.to_string())
}

/// Nothing is left half changed under any of the lab's locks, so a panic elsewhere does no harm.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
