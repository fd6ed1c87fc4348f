//! Approving a build, and holding later builds to it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use seasonc_runtime::Season;
use seasonc_runtime::season::Manifest;

use super::lock::Lock;
use super::verify::verify;
use crate::build::{Built, Options, Outcome, Progress, Workbench};
use crate::diagnostics::Diagnostic;
use crate::project::{self, Project, SeasonFile};
use crate::publish::Publisher;
use crate::text::listed;

/// Builds and verifies a season, then writes `approved.db` and, last, `season.lock`. Gives the
/// lock's revision too.
pub fn approve(
    project: &Project,
    season: &str,
    options: &Options,
    progress: &dyn Progress,
) -> Result<(Outcome, Option<u32>)> {
    let (mut bench, publisher) = Workbench::to_publish(project, season, options)?;
    let publisher = publisher.context("a shard cannot be approved")?;
    let approved = approve_on(&mut bench, &publisher, project, progress)?;
    let (built, revision) = approved.unzip();
    Ok((bench.finish(built, options)?, revision))
}

fn approve_on(
    bench: &mut Workbench,
    publisher: &Publisher,
    project: &Project,
    progress: &dyn Progress,
) -> Result<Option<(Built, u32)>> {
    let Some((earlier, inputs)) = bench.locked_inputs(project)? else { return Ok(None) };
    let Some(built) = bench.plan_all(&inputs, None, Some(publisher), progress)? else {
        return Ok(None);
    };
    publisher.commit(&built.manifest)?;
    let lock = earlier.approving(&inputs, &built, &bench.season().settings)?;

    // Planning under the new lock proves that it gives these plans, and fills the cache for it.
    let Some(inputs) = bench.inputs(&lock)? else { return Ok(None) };
    let Some(again) = bench.plan_all(&inputs, None, None, progress)? else { return Ok(None) };
    ensure!(
        again.manifest == built.manifest,
        "the lock would not give this season again: this is a fault in seasonc"
    );

    let season = &built.manifest.season;
    let [approved, pending] = approved_paths(project, season);
    // An approval that stopped after its lock is completed first, or its file would be lost.
    if find_approved(project, season, &earlier)?.is_some_and(|found| found == pending) {
        project::rename(&pending, &approved)?;
    }
    copy_compactly(publisher.plans(), &pending)
        .with_context(|| format!("cannot write {}", pending.display()))?;
    let faults = verify(&pending, Some(&built.manifest.hash), progress).faults;
    if !faults.is_empty() {
        bench.checked.diagnostics.extend(faults);
        fs::remove_file(&pending)?;
        return Ok(None);
    }
    // The lock is the commit. Until it is written, the earlier `approved.db` must stay.
    lock.write(project, season)?;
    project::rename(&pending, &approved)
        .with_context(|| format!("cannot write {}", approved.display()))?;
    let revision = lock.approval()?.map_or(0, |approval| approval.revision);
    Ok(Some((built, revision)))
}

/// Leaves out free pages, so that what ships is as small as it can be.
fn copy_compactly(from: &Path, to: &Path) -> Result<()> {
    let _ = fs::remove_file(to);
    let source = super::browse(from)?;
    source.execute("VACUUM INTO ?", [to.to_str().context("its path is not Unicode")?])?;
    Ok(project::sync(to)?)
}

/// `approved.db`, and its name until the lock is written.
fn approved_paths(project: &Project, season: &str) -> [PathBuf; 2] {
    ["approved.db", "approved.draft.db"].map(|name| project.season_folder(season).join(name))
}

/// The plan file that has the lock's hash, if there is one.
pub fn find_approved(project: &Project, season: &str, lock: &Lock) -> Result<Option<PathBuf>> {
    let Some(approval) = lock.approval()? else { return Ok(None) };
    Ok(approved_paths(project, season)
        .into_iter()
        .find(|path| Season::open(path, Some(&approval.hash)).is_ok()))
}

/// Why a build is not the approved one, if it is not.
pub fn gate(lock: &Lock, manifest: &Manifest) -> Result<Option<Diagnostic>> {
    let season = &manifest.season;
    let Some(approval) = lock.approval()? else {
        let problem = Diagnostic::new("not-approved", format!("{season} has never been approved"));
        return Ok(Some(problem.hint(format!("review it, then run `seasonc approve {season}`"))));
    };
    if approval.hash == manifest.hash {
        return Ok(None);
    }
    let approved = lock.plan_hashes()?;
    let differs =
        |id: &&String| approved.get(*id) != manifest.plans.get(*id).map(|entry| &entry.hash);
    let all = approved.keys().chain(manifest.plans.keys().filter(|id| !approved.contains_key(*id)));
    let changed: Vec<&str> = all.filter(differs).map(String::as_str).collect();
    let what = if changed.is_empty() { "its manifest".to_owned() } else { listed(&changed) };
    let mut message =
        format!("this build differs from approved revision {} in {what}", approval.revision);
    if approval.version != env!("CARGO_PKG_VERSION") {
        message += &format!(
            "; seasonc {} approved it, and this is {}",
            approval.version,
            env!("CARGO_PKG_VERSION")
        );
    }
    let hint = format!(
        "run `seasonc build {season}` and `seasonc diff {season}` to see what changed, then approve it or undo it"
    );
    Ok(Some(Diagnostic::new("not-approved", message).hint(hint).at(approval.place)))
}

/// Frees the things with these ids, or everything, and gives their full ids. If one is unknown,
/// nothing is freed.
pub fn unlock(
    project: &Project,
    season: &str,
    ids: Option<&[String]>,
) -> Result<Result<Vec<String>, Vec<Diagnostic>>> {
    let season = SeasonFile::read(project, &project.season(season)?)?;
    let _claim = Publisher::claim(project, &season.name)?;
    let mut lock = Lock::read(project, &season)?;
    let everything = || lock.things().into_iter().filter(|id| !id.starts_with("city/")).collect();
    let mut ids: Vec<String> = ids.map_or_else(everything, <[_]>::to_vec);
    // Cities go before their bodies, after which the lock would no longer know them.
    ids.sort_by_key(|id| std::cmp::Reverse(id.trim_start_matches("body/").matches('/').count()));
    let (mut freed, mut unknown) = (Vec::new(), Vec::new());
    for id in &ids {
        match lock.free(id) {
            Ok(id) => freed.push(id),
            Err(fault) => unknown.push(*fault),
        }
    }
    if !unknown.is_empty() {
        return Ok(Err(unknown));
    }
    if !freed.is_empty() {
        lock.write(project, &season.name)?;
    }
    Ok(Ok(freed))
}

/// The file that a season's lock approves, or why there is none.
pub fn approved_file(project: &Project, season: &str) -> Result<PathBuf> {
    let season = &project.season(season)?;
    let lock = Lock::read(project, &crate::project::SeasonFile::read(project, season)?)?;
    let (message, hint) = match (lock.approval()?, find_approved(project, season, &lock)?) {
        (_, Some(path)) => return Ok(path),
        (None, _) => (
            format!("{season} has never been approved"),
            "name two seasons or plan files to compare".to_owned(),
        ),
        _ => (
            format!(
                "seasons/{season}/approved.db is missing, or is not the build that the lock approves"
            ),
            format!(
                "on the approved commit, `seasonc build {season} --locked` and `seasonc approve {season}` bring it back"
            ),
        ),
    };
    Err(Diagnostic::new("not-approved", message).hint(hint).into())
}
