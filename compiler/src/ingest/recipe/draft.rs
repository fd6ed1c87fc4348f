//! A recipe and intents that are not in any file yet.

use anyhow::{Context, Result};
use schemars::schema_for;
use seasonc_planners::genesis::document::{Intents, Recipe};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::library::Library;
use super::source::Source;
use super::{Reader, SCALES, Wish, Written};
use crate::diagnostics::Diagnostic;
use crate::ingest::Checked;
use crate::ingest::listing::Listing;
use crate::project::Project;
use crate::store::{all, sql};

/// What a body's terrain might be rolled from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    pub body: String,
    pub recipe: Value,
    pub intents: Vec<Value>,
    pub seed: u64,
    /// Only a body that has one can be given another.
    pub scale: Option<String>,
}

fn written(checked: &Checked, body_id: &str) -> Result<Written> {
    let bodies = all(checked.store.connection(), sql!("ingest/wishes"), Written::from_row)?;
    let rolled = bodies.into_iter().find(|body| body.id == body_id && body.recipe.is_some());
    rolled.with_context(|| format!("no body `{body_id}` is rolled from a recipe"))
}

impl Draft {
    /// What a body has now.
    pub fn of(checked: &Checked, body_id: &str) -> Result<Self> {
        let body = written(checked, body_id)?;
        let wish = checked.wishes.get(body_id).context("its recipe has errors")?;
        let mut recipe: Value =
            wish.rolled.as_ref().context("it has no recipe")?.world.source.parse()?;
        recipe.as_object_mut().map(|recipe| recipe.remove("intents"));
        let intents: Option<Value> = wish.intents_source.as_ref().map(Source::parse).transpose()?;
        let intents =
            intents.and_then(|file| file["intents"].as_array().cloned()).unwrap_or_default();
        Ok(Self {
            body: body.id,
            recipe,
            intents,
            seed: body.seed.unwrap_or(0).unsigned_abs(),
            scale: body.scale,
        })
    }

    /// The intents as a file would hold them.
    pub fn intents_file(&self) -> Value {
        json!({ "schemaVersion": 1, "intents": self.intents })
    }

    /// Whether the body's page has `intents` of its own, which come before a recipe's.
    pub fn is_overruled(&self, checked: &Checked) -> Result<bool> {
        Ok(written(checked, &self.body)?.intents.is_some()
            && Self::of(checked, &self.body)?.intents != self.intents)
    }

    /// The wish that it would be, or its faults. Each has a pointer as its field, which starts with
    /// `/recipe` or `/intents`.
    pub fn wish(
        &self,
        project: &Project,
        checked: &Checked,
    ) -> Result<Result<Wish, Vec<Diagnostic>>> {
        let mut body = written(checked, &self.body)?;
        body.seed = Some(i64::try_from(self.seed)?);
        body.scale = body.scale.map(|own| {
            self.scale
                .clone()
                .filter(|scale| SCALES.iter().any(|known| known.0 == scale))
                .unwrap_or(own)
        });
        let listing = Listing::default();
        let mut library = Library::open(project, &listing, &checked.rules);
        library.faults.clear();

        let world =
            library.resolve(Source::Draft { pointer: "/recipe", value: self.recipe.clone() });
        let source = Source::Draft { pointer: "", value: self.intents_file() };
        let intents = library.read(&source, |intents: &mut Intents| intents.faults());
        let wish = world.zip(intents).and_then(|(world, intents)| {
            Reader { database: checked.store.connection(), library: &mut library, body: &body }
                .wish_for(Some(world.into()), Some((intents, source)))
        });
        Ok(wish.ok_or(library.faults))
    }
}

/// What a form needs: the schemas, the tokens that their `x-tokens` name, and the recipes to start from.
pub fn catalogue(checked: &Checked) -> Result<Value> {
    let rules = &checked.rules;
    let mut tokens: Value =
        rules.documents.get("vocabulary.json").context("there is no vocabulary")?.parse()?;
    for (list, table) in
        [("rainfallPatterns", "rainfall_patterns"), ("nameStyles", "naming_registers")]
    {
        let table = rules.tables.0.get(table).context("a rule table is missing")?;
        let definition = table.columns.iter().position(|column| column == "definition");
        let mut entries: Vec<Value> = table
            .rows
            .iter()
            .map(|row| json!({ "id": row.first(), "definition": definition.map(|at| &row[at]) }))
            .collect();
        entries.dedup();
        tokens[list] = entries.into();
    }
    let parsed = |folder| -> Map<String, Value> {
        rules
            .documents_in(folder)
            .filter_map(|(name, document)| Some((name.to_owned(), document.parse().ok()?)))
            .collect()
    };
    Ok(json!({
        "schemas": { "recipe": schema_for!(Recipe), "intents": schema_for!(Intents) },
        "tokens": tokens,
        "vocabularies": parsed("vocabularies"),
        "worlds": parsed("worlds"),
        "intents": parsed("intents"),
        "scales": SCALES.map(|scale| scale.0),
    }))
}
