//! Reading a project's content into `systems.db`, and checking it. [`check`] does it all.

pub mod checks;
pub mod fields;
mod files;
pub mod heightmap;
mod listing;
mod masks;
pub mod read;
pub mod recipe;
mod resolve;
pub mod rule_rows;
pub mod rules;
mod strates;
mod terrain;
pub mod vocabulary;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rusqlite::Connection;
use seasonc_planners::Finding;
use seasonc_planners::atlas::Override;
use seasonc_planners::strate::Recipes;
use seasonc_runtime::rules::RuleError;

use self::fields::Kind;
use self::listing::Listing;
pub use self::rules::{Document, Rules};
use self::vocabulary::Vocabulary;
use crate::diagnostics::{Diagnostic, Severity, codes};
use crate::project::{Project, SeasonFile};
pub use crate::store::Access;
use crate::store::{self, Store, sql};
use crate::text::{counted, suggest};

/// A project as one season sees it. While it lives, other runs wait for the database.
pub struct Checked {
    /// Its views `season_*` hold this season's things with every fallback applied.
    pub store: Store,
    /// Missing if no season was asked for, or if its file is wrong.
    pub season: Option<SeasonFile>,
    /// By body.
    pub overrides: BTreeMap<String, Vec<Override>>,
    pub rules: Rules,
    pub strate_recipes: Recipes,
    pub wishes: recipe::Wishes,
    /// In the order of their places.
    pub diagnostics: Vec<Diagnostic>,
    pub census: Census,
}

/// What was found in the content folder. As text, it is the line that every run prints.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Census {
    pub folder: String,
    pub systems: u32,
    pub bodies: u32,
    pub cities: u32,
    pub corporations: u32,
    pub prose_pages: u32,
    /// Drafts, and the things of other seasons.
    pub left_out: u32,
}

/// Ingests what has changed, and runs every check for a season. Without one, nothing is left out
/// for belonging to other seasons.
///
/// Faults in the content are among the diagnostics. An `Err` means that it could not be checked.
pub fn check(project: &Project, season: Option<&str>, access: Access) -> Result<Checked> {
    let name = season.map(|typed| project.season(typed)).transpose()?;
    let mut diagnostics = Vec::new();
    let read_season = |name| {
        SeasonFile::read(project, name)
            .map_err(|error| diagnostics.push(Diagnostic::from_error(error)))
            .ok()
    };
    let season = name.as_deref().and_then(read_season);
    let listing = Listing::of(project, &mut diagnostics);
    let rules = Rules::load(project, &listing, &mut diagnostics);

    let run = |store: &mut Store| {
        update(store.connection_mut(), project, &listing, &rules, name.as_deref()).map_err(
            |error| {
                error
                    .downcast::<RuleError>()
                    .map_or_else(|error| error, |error| rules.diagnose(&error).into())
            },
        )
    };
    let (mut store, mut note) = Store::open(project, access)?;
    let mut outcome = run(&mut store);
    if outcome.as_ref().is_err_and(store::is_damage) {
        note = Some(store.discard()?);
        store = Store::open(project, access)?.0;
        outcome = run(&mut store);
    }
    let (found, census) = outcome?;
    diagnostics.extend(found.into_iter().chain(note));

    let overrides = masks::read(store.connection(), project, &listing, &rules, &mut diagnostics)?;

    let own_checks = checks::own_names(project);
    diagnostics.extend(
        own_checks.iter().flat_map(|name| checks::own(store.connection_mut(), project, name)),
    );
    diagnostics.extend(season.iter().flat_map(|season| check_season(project, season, &own_checks)));
    let wishes = recipe::read(store.connection(), project, &listing, &rules, &mut diagnostics)?;
    let strate_recipes = strates::recipes(&rules, &mut diagnostics);
    let descent =
        season.as_ref().map(|season| strates::check_descent(&rules, &strate_recipes, season));
    let mut checked = Checked {
        store,
        season,
        overrides,
        rules,
        strate_recipes,
        wishes,
        diagnostics: Vec::new(),
        census,
    };
    diagnostics.extend(descent.into_iter().flatten().map(|finding| checked.diagnose(finding)));
    checked.diagnostics =
        diagnostics.into_iter().map(|diagnostic| checked.for_season(diagnostic)).collect();
    checked.diagnostics.sort();
    Ok(checked)
}

/// Brings the database up to date in one transaction, so that a killed run changes nothing.
fn update(
    database: &mut Connection,
    project: &Project,
    listing: &Listing,
    rules: &Rules,
    season: Option<&str>,
) -> Result<(Vec<Diagnostic>, Census)> {
    let vocabulary = Vocabulary::new(&rules.tables)?;
    database.execute_batch("BEGIN IMMEDIATE").context("cannot write systems.db")?;
    let changes_before = database.total_changes();
    let reader =
        serde_json::to_vec(&(env!("INGEST_DIGEST"), project.content_name(), &rules.tables))?;
    if store::set_state(database, "reader", &blake3::hash(&reader).to_hex())? {
        store::create_views(database)?;
        resolve::clear(database)?;
        database.execute_batch("DELETE FROM files")?;
        rule_rows::write(database, rules, &vocabulary)?;
    }
    store::set_state(database, "seasons", &serde_json::to_string(&project.seasons())?)?;

    let mut diagnostics = files::ingest(database, project, listing, &vocabulary)?;
    let has_new_things = resolve::things(database, season)?;
    let terrain = terrain::ingest(database, project, listing)?;
    if has_new_things || terrain.has_changed {
        resolve::fallbacks(database)?;
    }
    for fault in terrain.faults {
        diagnostics.push(checks::place(database, fault)?);
    }
    let is_unchanged = database.total_changes() == changes_before;
    let (found, census) = verdict(database, project, is_unchanged)?;
    diagnostics.extend(found);
    database.execute_batch("COMMIT").context("cannot write systems.db")?;
    Ok((diagnostics, census))
}

/// What the built-in checks find, and the census. Both are kept until a row changes.
fn verdict(
    database: &Connection,
    project: &Project,
    is_unchanged: bool,
) -> Result<(Vec<Diagnostic>, Census)> {
    if is_unchanged && let Some(kept) = store::state(database, "verdict")? {
        return Ok(serde_json::from_str(&kept)?);
    }
    let (systems, bodies, cities, corporations, prose_pages, left_out) =
        database.query_row(sql!("lookup/census"), [], |row| row.try_into())?;
    let folder = project.content_name().to_owned();
    let census = Census { folder, systems, bodies, cities, corporations, prose_pages, left_out };
    let verdict = (checks::built_in(database)?, census);
    store::set_state(database, "verdict", &serde_json::to_string(&verdict)?)?;
    Ok(verdict)
}

/// The faults of a season's file that its types cannot show.
fn check_season(project: &Project, season: &SeasonFile, own_checks: &[String]) -> Vec<Diagnostic> {
    let known = || codes::all().map(|code| code.name).chain(own_checks.iter().map(String::as_str));
    let denied = season.settings.checks.deny.iter().enumerate();
    let unknown =
        denied.filter(|(_, code)| known().all(|known| known != *code)).map(|(index, code)| {
            let place = season.place(&["checks", "deny", &index.to_string()]);
            Diagnostic::new("bad-settings", format!("`{code}` is not the code of a check"))
                .hint(suggest(code, known()))
                .at(place)
        });
    let lost = season.settings.continues.iter().filter_map(|earlier| project.season(earlier).err());
    unknown
        .chain(lost.map(|error| Diagnostic::from_error(error).at(season.place(&["continues"]))))
        .collect()
}

impl Checked {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// A planner's finding, at the line of its thing and field. `strates` and `strate/N` point into
    /// the season's file.
    pub fn diagnose(&self, finding: Finding) -> Diagnostic {
        let Finding { code, severity, thing, field, message, hint } = finding;
        let depth = thing.strip_prefix("strate/").and_then(|depth| depth.parse().ok());
        let season = self.season.as_ref().filter(|_| thing.starts_with("strate"));
        let place = season.map(|season| season.place_of_strate(depth, field.as_deref()));
        let request = field.as_deref().and_then(|field| field.strip_prefix("request:"));
        let wish = thing.strip_prefix("body/").and_then(|id| self.wishes.get(id));
        let written = wish.zip(request).and_then(|(wish, id)| wish.place(id));
        // A request of an embedded recipe is shown where the body names that recipe.
        let field = if request.is_some() { Some("recipe".to_owned()) } else { field };
        let unplaced = Diagnostic {
            place,
            code,
            severity,
            message,
            hint,
            thing: Some(thing),
            field,
            other: None,
        };
        let placed = checks::place(self.store.connection(), unplaced.clone()).unwrap_or(unplaced);
        self.for_season(Diagnostic { place: written.or(placed.place), ..placed })
    }

    /// A diagnostic as this season has it: an error if `[checks] deny` lists its code.
    pub fn for_season(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let Some(season) = &self.season else { return diagnostic };
        if season.settings.checks.deny.contains(&diagnostic.code) {
            diagnostic.severity = Severity::Error;
        }
        diagnostic.in_season(&season.name)
    }
}

impl std::fmt::Display for Census {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Read {}/:", self.folder)?;
        for (kind, count) in
            Kind::ALL.into_iter().zip([self.systems, self.bodies, self.cities, self.corporations])
        {
            write!(out, " {},", counted(count as usize, kind.name(), kind.plural()))?;
        }
        write!(out, " {}", counted(self.prose_pages as usize, "prose page", "prose pages"))?;
        if self.left_out > 0 {
            write!(out, "; left out {} in draft or in other seasons", self.left_out)?;
        }
        Ok(())
    }
}
