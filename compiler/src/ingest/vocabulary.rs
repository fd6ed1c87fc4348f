//! The words for kinds and fields, with the aliases that the rule tables give them.

use std::collections::BTreeMap;

use seasonc_runtime::rules::{RuleError, RuleTables};
use serde::Deserialize;

use super::fields::{FIELDS, Kind, Shape};
use crate::text::{closest, fold, suggest};

/// The rule table whose rows a body may override, and its column of names.
pub const THRESHOLDS: (&str, &str) = ("thresholds", "name");

/// A field as one kind of thing has it.
#[derive(Clone, Debug)]
pub struct Known {
    pub name: String,
    pub shape: Shape,
    pub is_common: bool,
}

/// What headings, keys, tags and file names mean.
pub struct Vocabulary {
    kinds: BTreeMap<String, Kind>,
    /// By kind, then by folded spelling. `None` has the fields of every kind.
    fields: BTreeMap<Option<Kind>, BTreeMap<String, Known>>,
}

#[derive(Deserialize)]
struct KindAlias {
    alias: String,
    kind: Kind,
}

#[derive(Deserialize)]
struct FieldAlias {
    alias: String,
    field: String,
}

impl Vocabulary {
    pub fn new(tables: &RuleTables) -> Result<Self, RuleError> {
        let own_words =
            Kind::ALL.into_iter().flat_map(|kind| [(kind.name(), kind), (kind.plural(), kind)]);
        let kinds = (tables.rows::<KindAlias>("kind_aliases")?.into_iter())
            .map(|row| (fold(&row.alias), row.kind))
            .chain(own_words.map(|(word, kind)| (word.to_owned(), kind)))
            .collect();

        let aliases = tables.rows::<FieldAlias>("field_aliases")?;
        let names = || FIELDS.iter().map(|field| field.name);
        if let Some(row) = aliases.iter().position(|alias| names().all(|name| name != alias.field))
        {
            let typed = &aliases[row].field;
            let message = format!("`{typed}` is not a field: {}", suggest(typed, names()));
            return Err(RuleError::new("field_aliases", message).at(row, "field"));
        }

        let thresholds = column(tables, THRESHOLDS.0, THRESHOLDS.1).unwrap_or_default();
        let fields_of = |kind: Option<Kind>| {
            let has = |kinds: &[Kind]| kind.is_none_or(|kind| kinds.contains(&kind));
            let overrides = thresholds.iter().filter(|_| has(&[Kind::Body]));
            let overrides = overrides.map(|name| (name.as_str(), Shape::Threshold, false));
            let listed = FIELDS.iter().filter(|field| has(field.kinds));
            let mut known: BTreeMap<String, Known> = overrides
                .chain(listed.map(|field| (field.name, field.shape, field.is_common())))
                .map(|(name, shape, is_common)| {
                    (fold(name), Known { name: name.into(), shape, is_common })
                })
                .collect();
            // `PlanetClass` and `planetClass` fold to one word.
            let run_together = known.keys().map(|name| (name.replace('_', ""), name.clone()));
            // The project's own aliases come last in the table, and win.
            let spellings: Vec<_> = aliases
                .iter()
                .rev()
                .map(|row| (fold(&row.alias), row.field.clone()))
                .chain(run_together)
                .collect();
            for (spelling, name) in spellings {
                if let Some(field) = known.get(&name).cloned() {
                    known.entry(spelling).or_insert(field);
                }
            }
            (kind, known)
        };
        Ok(Self {
            kinds,
            fields: Kind::ALL.map(Some).into_iter().chain([None]).map(fields_of).collect(),
        })
    }

    /// The kind that a type, a tag or a folder names. `10.4 Cities` names cities.
    pub fn kind(&self, word: &str) -> Option<Kind> {
        let folded = fold(word);
        self.kinds.get(folded.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_')).copied()
    }

    /// The word for a kind that `typed` nearly is.
    pub fn nearest_kind(&self, typed: &str) -> Option<(&str, Kind)> {
        let word = closest(typed, self.kinds.keys().map(String::as_str))?;
        Some((word, self.kinds[word]))
    }

    /// The field that a folded key means for that kind, or for any.
    pub fn field(&self, kind: Option<Kind>, folded: &str) -> Option<&Known> {
        self.fields[&kind].get(folded)
    }

    /// The field that an unknown key nearly names, or names but for a unit or a word at its end.
    pub fn nearest_field(&self, kind: Option<Kind>, folded: &str) -> Option<&str> {
        const SHORTEST_TELLING_NAME: usize = 5;
        let fields = &self.fields[&kind];
        let spellings = fields.keys().map(String::as_str);
        let spellings = spellings.filter(|spelling| spelling.len() >= SHORTEST_TELLING_NAME);
        let stem = || {
            folded.rsplit_once('_').map(|(stem, _)| stem).filter(|stem| {
                fields.get(*stem).is_some_and(|field| matches!(field.shape, Shape::Number(_)))
            })
        };
        Some(&fields[closest(folded, spellings).or_else(stem)?].name)
    }

    /// The kinds' fields, each once.
    pub fn fields(&self, kind: Kind) -> impl Iterator<Item = &Known> {
        let fields = self.fields[&Some(kind)].iter();
        fields.filter(|(spelling, field)| **spelling == fold(&field.name)).map(|(_, field)| field)
    }
}

/// The cells of one column of a rule table.
pub fn column(tables: &RuleTables, table: &str, column: &str) -> Result<Vec<String>, RuleError> {
    let cells = tables.table(table)?;
    let at = cells.columns.iter().position(|name| name == column);
    let at = at.ok_or_else(|| RuleError::new(table, format!("it has no column `{column}`")))?;
    Ok(cells.rows.iter().map(|row| row[at].clone()).collect())
}
