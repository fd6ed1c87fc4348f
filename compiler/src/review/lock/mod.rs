//! The lock: what was approved, and the decisions that later builds must keep.
//!
//! ```text
//! approval   format | hash | revision | seasonc | world
//! body/ID    body | city/ID | hash | name/KEY | world_seed
//! strate/N   hash | rolled | seed
//! ```
//!
//! A decision that is `null` was freed by `unlock`, and is not inherited through `continues`.

mod text;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use seasonc_planners::atlas::{Decisions, Seat};
use seasonc_runtime::Seed;
use seasonc_runtime::atlas::Body;
use seasonc_runtime::season::World;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::text::{HEADER, LockText, Section};
use crate::build::{Built, Inputs};
use crate::diagnostics::{Diagnostic, Place};
use crate::project::{Project, SeasonFile, SeasonSettings, replace_file};
use crate::text::{decode_with_line_feeds, suggest};

/// A season's own lock, over that of the season that it continues.
#[derive(Clone, Debug)]
pub struct Lock {
    own: LockText,
    inherited: LockText,
}

/// The header of a lock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approval {
    pub hash: String,
    /// Counts the approved hashes, from 1.
    pub revision: u32,
    /// The version of seasonc that approved it.
    pub version: String,
    /// The line of the hash.
    pub place: Place,
}

/// What a lock keeps of one body.
#[derive(Clone, Debug)]
pub struct LockedBody {
    pub decisions: Decisions,
    pub rolled_age: Option<RolledAge>,
}

/// A founding age that nobody wrote. It follows from the body's id, which a rename changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RolledAge {
    pub settlement_wave: u8,
    pub years: u32,
}

#[derive(Serialize, Deserialize)]
struct BodyLine {
    seed: Seed,
    #[serde(skip_serializing_if = "Option::is_none")]
    rolled_age: Option<RolledAge>,
}

type Fault = Box<Diagnostic>;

impl Lock {
    /// The lock as a build of the season sees it. A season that was never approved has an empty one.
    pub fn read(project: &Project, season: &SeasonFile) -> Result<Self> {
        let own = read_text(project, &season.name)?.unwrap_or_else(LockText::empty);
        let mut inherited = LockText::default();
        if let Some(earlier) = &season.settings.continues {
            let earlier = project.season(earlier)?;
            inherited = read_text(project, &earlier)?.ok_or_else(|| {
                Diagnostic::new("not-approved", format!("{earlier} has no lock to continue from"))
                    .hint(format!("run `seasonc approve {earlier}` first"))
                    .at(season.place(&["continues"]))
            })?;
            inherited.sections.retain(|plan_id, _| plan_id.starts_with("body/"));
        }
        Ok(Self { own, inherited })
    }

    /// The lock that approves a build.
    pub fn approving(
        &self,
        inputs: &Inputs,
        built: &Built,
        settings: &SeasonSettings,
    ) -> Result<Self> {
        let earlier = self.approval()?;
        let is_new = earlier.as_ref().is_none_or(|earlier| earlier.hash != built.manifest.hash);
        let mut own = LockText::empty();
        let header = own.section(HEADER);
        header.set("hash", &built.manifest.hash);
        header
            .set("revision", &(earlier.map_or(0, |earlier| earlier.revision) + u32::from(is_new)));
        header.set("seasonc", &env!("CARGO_PKG_VERSION"));

        for (plan_id, summary) in &built.summaries {
            if plan_id == World::ID {
                own.section(HEADER).set(World::ID, &summary.entry.hash);
                continue;
            }
            let section = own.section(plan_id);
            section.set("hash", &summary.entry.hash);
            if let Some(body) = inputs.body(plan_id) {
                let Decisions { seed, settlements, names } =
                    serde_json::from_str(&summary.decisions)?;
                section.set("body", &BodyLine { seed, rolled_age: body.rolled_age });
                settlements.iter().for_each(|(id, seat)| section.set(&format!("city/{id}"), seat));
                names.iter().for_each(|(key, name)| section.set(&format!("name/{key}"), name));
                section.set("world_seed", &settings.world_seed);
            } else {
                section
                    .set("rolled", &serde_json::from_str::<serde_json::Value>(&summary.decisions)?);
                section.set("seed", &settings.seed);
            }
        }
        Ok(Self { own, inherited: self.inherited.clone() })
    }

    pub fn write(&self, project: &Project, season: &str) -> Result<()> {
        replace_file(&project.root().join(path_of(season)), self.own.to_string().as_bytes())
    }

    pub fn approval(&self) -> Result<Option<Approval>, Fault> {
        let header = &self.own.sections[HEADER];
        let Some(hash) = header.get("hash")? else { return Ok(None) };
        let revision = header.get("revision")?.unwrap_or_default();
        let version = header.get("seasonc")?.unwrap_or_default();
        Ok(Some(Approval { hash, revision, version, place: header.place("hash") }))
    }

    /// The approved hash of each plan.
    pub fn plan_hashes(&self) -> Result<BTreeMap<String, String>, Fault> {
        let mut hashes = BTreeMap::new();
        for (name, section) in &self.own.sections {
            let (plan_id, key) =
                if name == HEADER { (World::ID, World::ID) } else { (&**name, "hash") };
            hashes.extend(section.get(key)?.map(|hash| (plan_id.to_owned(), hash)));
        }
        Ok(hashes)
    }

    /// The decisions for a body, under the first of its ids that a lock knows.
    pub fn body(&self, ids: &[&str], world_seed: u64) -> Result<Option<LockedBody>, Fault> {
        fn find<'a>(lock: &'a LockText, ids: &[&str]) -> Option<(String, &'a Section)> {
            let mut plan_ids = ids.iter().map(|id| Body::plan_id(id));
            plan_ids
                .find_map(|plan_id| lock.sections.get(&plan_id).map(|section| (plan_id, section)))
        }
        let (own, inherited) = (find(&self.own, ids), find(&self.inherited, ids));
        let Some((plan_id, section)) = own.as_ref().or(inherited.as_ref()) else { return Ok(None) };
        let Some(BodyLine { seed, rolled_age }) = section.get("body")? else { return Ok(None) };
        require_seed(plan_id, section, "world_seed", world_seed)?;

        let mut settlements = section.under::<Seat>("city/")?;
        // A hotfix may have added cities to the earlier season since this one was approved.
        if let (Some((_, own)), Some((_, earlier))) = (&own, &inherited)
            && earlier.get::<BodyLine>("body")?.is_some_and(|earlier| earlier.seed == seed)
        {
            let added = earlier.under::<Seat>("city/")?.into_iter();
            settlements.extend(
                added.filter(|(id, seat)| {
                    seat.generated.is_none() && !own.has(&format!("city/{id}"))
                }),
            );
        }
        let decisions = Decisions { seed, settlements, names: section.under("name/")? };
        Ok(Some(LockedBody { decisions, rolled_age }))
    }

    /// What was rolled for a strate.
    pub fn strate<Rolled: DeserializeOwned>(
        &self,
        plan_id: &str,
        seed: u64,
    ) -> Result<Option<Rolled>, Fault> {
        let Some(section) = self.own.sections.get(plan_id) else { return Ok(None) };
        let rolled = section.get("rolled")?;
        if rolled.is_some() {
            require_seed(plan_id, section, "seed", seed)?;
        }
        Ok(rolled)
    }

    /// The ids of everything that [`Self::free`] takes, but for generated names.
    pub fn things(&self) -> Vec<String> {
        let mut ids = Vec::new();
        for (plan_id, section) in self.own.sections.iter().chain(&self.inherited.sections) {
            let cities = section.under::<serde::de::IgnoredAny>("city/").unwrap_or_default();
            let body_id = plan_id.trim_start_matches("body/");
            ids.extend(cities.keys().map(|city| format!("city/{body_id}/{city}")));
            ids.extend((plan_id != HEADER).then(|| plan_id.clone()));
        }
        ids.sort();
        ids.dedup();
        ids
    }

    /// Frees a body, a strate, a city or a generated name, and gives its full id. The approved
    /// hashes stay.
    pub fn free(&mut self, typed: &str) -> Result<String, Fault> {
        let spellings = [typed.to_owned(), format!("body/{typed}"), format!("city/{typed}")];
        let Some(id) = spellings.into_iter().find(|id| self.free_exactly(id)) else {
            let things = self.things();
            let hint = suggest(typed, things.iter().map(String::as_str));
            let problem = Diagnostic::new("not-locked", format!("the lock holds no `{typed}`"));
            return Err(problem.hint(hint).into());
        };
        Ok(id)
    }

    fn free_exactly(&mut self, id: &str) -> bool {
        let (plan_id, key) = match id.splitn(3, '/').collect::<Vec<_>>()[..] {
            [kind @ ("city" | "name"), body, rest] => {
                (Body::plan_id(body), format!("{kind}/{rest}"))
            }
            ["body", _] => (id.to_owned(), "body".to_owned()),
            ["strate", _] => (id.to_owned(), "rolled".to_owned()),
            _ => return false,
        };
        let holds =
            |lock: &LockText| lock.sections.get(&plan_id).is_some_and(|section| section.has(&key));
        if !holds(&self.own) && !holds(&self.inherited) {
            return false;
        }
        let section = self.own.sections.entry(plan_id.clone()).or_insert_with(|| {
            let mut inherited = self.inherited.sections[&plan_id].clone();
            inherited.retain(|key| key != "hash");
            inherited
        });
        if id == plan_id {
            section.retain(|key| key == "hash");
        }
        section.set(&key, &());
        true
    }
}

/// From the project's root.
fn path_of(season: &str) -> String {
    format!("seasons/{season}/season.lock")
}

fn read_text(project: &Project, season: &str) -> Result<Option<LockText>> {
    let path = path_of(season);
    match std::fs::read(project.root().join(&path)) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        bytes => {
            let bytes = bytes.with_context(|| format!("cannot read {path}"))?;
            Ok(Some(LockText::parse(&path, &decode_with_line_feeds(&bytes))?))
        }
    }
}

fn require_seed(plan_id: &str, section: &Section, key: &str, seed: u64) -> Result<(), Fault> {
    let Some(approved) = section.get::<u64>(key)?.filter(|&approved| approved != seed) else {
        return Ok(());
    };
    let message = format!(
        "`{plan_id}` was approved with `{key} = {approved}`, and the season now has {seed}"
    );
    let hint = format!(
        "restore `{key}`, or roll it anew with `seasonc unlock SEASON {plan_id}` or `--all`"
    );
    let problem = Diagnostic::new("seed-changed", message).hint(hint).at(section.place(key));
    Err(Diagnostic { thing: Some(plan_id.to_owned()), ..problem }.into())
}
