//! The recipes, vocabularies and intents that bodies can name. Each recipe is read once.

use std::collections::BTreeMap;
use std::sync::Arc;

use seasonc_planners::genesis::document::{Fault, Intents, Recipe, Vocabulary};

use super::source::Source;
use crate::diagnostics::Diagnostic;
use crate::ingest::listing::{Listing, read_file};
use crate::ingest::read::{MOST_PAGE_BYTES, link};
use crate::ingest::{Document, Rules};
use crate::project::Project;
use crate::text::{decode, slug, suggest};

/// A recipe with its tokens resolved, and the intents that it brings.
#[derive(Debug)]
pub struct WorldRecipe {
    pub recipe: Recipe,
    pub(super) source: Source,
    pub(super) intents: Option<(Intents, Source)>,
}

pub(super) struct Library<'a> {
    pub project: &'a Project,
    listing: &'a Listing,
    rules: &'a Rules,
    vocabulary: Option<Vocabulary>,
    /// By path. One that is wrong has been reported, and is `None`.
    recipes: BTreeMap<String, Option<Arc<WorldRecipe>>>,
    pub faults: Vec<Diagnostic>,
}

impl<'a> Library<'a> {
    /// Checks the vocabulary and all of the project's own recipes, whether or not a body names them.
    pub fn open(project: &'a Project, listing: &'a Listing, rules: &'a Rules) -> Self {
        let mut library = Self {
            project,
            listing,
            rules,
            vocabulary: None,
            recipes: BTreeMap::new(),
            faults: Vec::new(),
        };
        let source =
            rules.documents.get("vocabulary.json").map(|document| library.source(document));
        library.vocabulary = source
            .and_then(|source| library.read(&source, |words: &mut Vocabulary| words.faults()));
        for (_, document) in rules.documents_in("worlds") {
            if let source @ Source::File(_) = library.source(document) {
                library.recipe(source);
            }
        }
        library
    }

    fn source(&self, document: &Document) -> Source {
        let is_own = self.project.root().join(&document.path).is_file();
        (if is_own { Source::File } else { Source::Embedded })(Arc::new(document.clone()))
    }

    /// A file in a folder of the rules, by its stem.
    fn named(&self, folder: &str, name: &str) -> Result<Source, Box<Diagnostic>> {
        let found = self.rules.documents_in(folder).find(|(stem, _)| slug(stem) == slug(name));
        found.map(|(_, document)| self.source(document)).ok_or_else(|| {
            let mut known = self.rules.documents_in(folder).map(|(stem, _)| stem).peekable();
            let hint = known.peek().is_some().then(|| suggest(name, known));
            Diagnostic {
                hint,
                ..Diagnostic::new("unknown-recipe", format!("`rules/{folder}` has no `{name}`"))
            }
            .into()
        })
    }

    /// What a field names: a JSON file by its path from the page, or else one of the rules.
    pub fn find(
        &self,
        folder: &str,
        name: &str,
        written_in: &str,
    ) -> Result<Source, Box<Diagnostic>> {
        if !link::file(name).trim_end_matches(']').to_lowercase().ends_with(".json") {
            return self.named(folder, name);
        }
        let recoded = |fault: Box<Diagnostic>| match fault.code.as_str() {
            "outside-project" => fault,
            _ => Diagnostic { code: "unknown-recipe".into(), ..*fault }.into(),
        };
        let file = self.listing.attachment(self.project, written_in, name).map_err(recoded)?;
        let text = decode(&read_file(self.project, &file, MOST_PAGE_BYTES)?).into_owned();
        let document = Document::new(self.project.content_path(&file.within_content), text)?;
        Ok(Source::File(Arc::new(document)))
    }

    /// Reads a document and checks it, unless it has a fault, which is then reported.
    pub fn read<T: serde::de::DeserializeOwned>(
        &mut self,
        source: &Source,
        check: impl FnOnce(&mut T) -> Vec<Fault>,
    ) -> Option<T> {
        let mut value = source.parse().map_err(|fault| self.faults.push(*fault)).ok()?;
        let faults = check(&mut value);
        let is_sound = faults.is_empty();
        self.faults.extend(faults.into_iter().map(|fault| source.diagnose(fault)));
        is_sound.then_some(value)
    }

    pub fn recipe(&mut self, source: Source) -> Option<Arc<WorldRecipe>> {
        let (Source::File(document) | Source::Embedded(document)) = &source else { return None };
        let path = document.path.clone();
        if !self.recipes.contains_key(&path) {
            let recipe = self.resolve(source).map(Arc::new);
            self.recipes.insert(path.clone(), recipe);
        }
        self.recipes[&path].clone()
    }

    pub fn resolve(&mut self, source: Source) -> Option<WorldRecipe> {
        let mut recipe: Recipe = self.read(&source, |_| Vec::new())?;
        let mut vocabulary = self.vocabulary.clone()?;
        if let Some(name) = &recipe.vocabulary {
            let own = self.named_at(&source, "/vocabulary", "vocabularies", name)?;
            vocabulary.extend(self.read(&own, |words: &mut Vocabulary| words.faults())?);
        }
        let mut faults = recipe.resolve(&vocabulary);
        faults.extend(self.unknown(
            "rainfall_patterns",
            "/rainfall/pattern",
            &recipe.rainfall.pattern,
        ));
        faults.extend(
            recipe
                .name_style
                .iter()
                .filter_map(|style| self.unknown("naming_registers", "/nameStyle", style)),
        );
        if !faults.is_empty() {
            self.faults.extend(faults.into_iter().map(|fault| source.diagnose(fault)));
            return None;
        }
        let mut intents = None;
        if let Some(name) = &recipe.intents {
            let theirs = self.named_at(&source, "/intents", "intents", name)?;
            intents = Some((self.read(&theirs, |intents: &mut Intents| intents.faults())?, theirs));
        }
        Some(WorldRecipe { recipe, source, intents })
    }

    fn named_at(
        &mut self,
        source: &Source,
        pointer: &str,
        folder: &str,
        name: &str,
    ) -> Option<Source> {
        let found = self.named(folder, name);
        found.map_err(|fault| self.faults.push(source.placed(pointer, *fault))).ok()
    }

    /// The fault of a token that the first column of a rule table lacks.
    fn unknown(&self, table: &str, pointer: &str, token: &str) -> Option<Fault> {
        let rows = self.rules.tables.0.get(table).into_iter().flat_map(|table| &table.rows);
        let mut known: Vec<String> = rows.filter_map(|row| row.first().cloned()).collect();
        known.dedup();
        (!known.iter().any(|known| known == token)).then(|| Fault {
            pointer: pointer.to_owned(),
            message: format!("`{token}` is not in `{table}.csv`"),
            choices: Some((token.to_owned(), known)),
        })
    }
}
