//! Judging answers: whether each names a field, suits it, and would overwrite nobody's work.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, named_params};

use crate::diagnostics::{Diagnostic, Place};
use crate::ingest::checks::{self, Thing};
use crate::ingest::fields::Shape;
use crate::ingest::read::number::DecimalMark;
use crate::ingest::read::value;
use crate::ingest::read::yaml::Node;
use crate::ingest::vocabulary::{Known, Vocabulary};
use crate::store::{cell_text, sql};
use crate::text::fold;

/// Looking for a near miss compares with every id, so only the first refusals get one.
const MOST_ADVISED: usize = 10;

/// A value for one field of one thing.
#[derive(Clone, Debug)]
pub struct Answer {
    /// As in `body/mars`.
    pub id: String,
    pub field: String,
    /// As loosely as a page may have it.
    pub value: String,
    pub decimal_mark: DecimalMark,
    /// Whether it is marked as an estimate where it is written.
    pub is_estimate: bool,
    /// The text that it may overwrite. Any other makes it stale.
    pub replaces: Option<String>,
    /// Where its id, its field and its value were typed.
    pub typed_at: Option<[Place; 3]>,
}

impl Answer {
    pub fn new(id: &str, field: &str, value: &str) -> Self {
        Self {
            id: id.to_owned(),
            field: field.to_owned(),
            value: value.to_owned(),
            decimal_mark: DecimalMark::Point,
            is_estimate: false,
            replaces: None,
            typed_at: None,
        }
    }

    fn refuse(&self, part: Part, problem: Diagnostic) -> Diagnostic {
        let place = self.typed_at.as_ref().map(|places| places[part as usize].clone());
        Diagnostic {
            place,
            thing: Some(self.id.clone()),
            field: Some(self.field.clone()),
            ..problem
        }
    }
}

#[derive(Clone, Copy)]
enum Part {
    Id,
    Field,
    Value,
}

/// An answer that is fit to be written.
#[derive(Clone, Debug)]
pub struct Edit {
    pub id: String,
    pub field: String,
    /// In its plainest spelling.
    pub text: String,
    /// What reading that text must give.
    pub value: Value,
    pub is_estimate: bool,
    /// Of the field if the thing has it, even empty, and else of the thing.
    pub place: Place,
}

/// The edits that answers call for, and the faults of all those that are refused.
pub fn judge(
    database: &Connection,
    vocabulary: &Vocabulary,
    answers: &[Answer],
) -> Result<(Vec<Edit>, Vec<Diagnostic>)> {
    let (mut edits, mut refusals) = (Vec::new(), Vec::new());
    let mut earlier = BTreeMap::<(String, String), (Value, &Answer)>::new();
    for answer in answers {
        let (edit, is_new) =
            match judge_one(database, vocabulary, answer, refusals.len() < MOST_ADVISED) {
                Ok(judged) => judged,
                Err(error) => {
                    refusals.push(error.downcast()?);
                    continue;
                }
            };
        match earlier.insert((edit.id.clone(), edit.field.clone()), (edit.value.clone(), answer)) {
            None => edits.extend(is_new.then_some(edit)),
            Some((value, _)) if value == edit.value => {}
            Some((_, first)) => {
                let message =
                    format!("the {} of {} is given twice, differently", edit.field, edit.id);
                let other = first.typed_at.clone().map(|[.., value]| value);
                let problem =
                    Diagnostic::new("bad-worksheet", message).hint("empty one of the two cells");
                refusals.push(Diagnostic { other, ..answer.refuse(Part::Value, problem) });
            }
        }
    }
    Ok((edits, refusals))
}

/// The edit, and whether it would change anything. A refusal is a [`Diagnostic`].
fn judge_one(
    database: &Connection,
    vocabulary: &Vocabulary,
    answer: &Answer,
    is_advised: bool,
) -> Result<(Edit, bool)> {
    let folded = fold(&answer.field);
    let Some(thing) = checks::find_thing(database, &answer.id, Some(&folded))? else {
        let problem =
            Diagnostic::new("bad-worksheet", format!("nothing has the id `{}`", answer.id));
        let hint = is_advised.then(|| checks::suggest_thing(database, &answer.id)).transpose()?;
        return Err(answer.refuse(Part::Id, Diagnostic { hint, ..problem }).into());
    };
    let known = vocabulary.field(Some(thing.kind), &folded).filter(|known| is_fillable(known));
    let Some(known) = known else {
        let fillable = vocabulary.fields(thing.kind).filter(|known| is_fillable(known));
        let hint = crate::text::suggest(&folded, fillable.map(|known| known.name.as_str()));
        let message = format!(
            "`{}` is not a field of a {} that can be filled in",
            answer.field,
            thing.kind.name()
        );
        return Err(answer
            .refuse(Part::Field, Diagnostic::new("bad-worksheet", message).hint(hint))
            .into());
    };
    let (text, value) = read(database, known, answer)?;
    let (place, _) = checks::locate(database, thing.thing_id, Some(&known.name), 0)?;
    let edit = Edit {
        id: thing.id.clone(),
        field: known.name.clone(),
        text,
        value,
        is_estimate: answer.is_estimate,
        place,
    };
    let is_new = is_new(database, &thing, &edit, answer)?;
    Ok((edit, is_new))
}

/// Lists, documents and the fields that say which thing this is are edited by hand.
fn is_fillable(known: &Known) -> bool {
    use Shape::{Choice, Flag, Label, Number, Path, Reference, Threshold, Token};
    !known.is_common
        && matches!(
            known.shape,
            Number(_) | Threshold | Choice | Flag | Token | Label | Path | Reference
        )
}

/// An answer's plainest spelling, and its value.
fn read(database: &Connection, known: &Known, answer: &Answer) -> Result<(String, Value)> {
    let refuse = |cause: &str, hint: String| {
        let message = format!("{} `{}` {cause}", known.name, answer.value);
        answer.refuse(Part::Value, Diagnostic::new("bad-worksheet", message).hint(hint))
    };
    let value = value::read(&Node::plain(&answer.value, 0..0), known.shape, answer.decimal_mark)
        .map_err(|refusal| refuse(&refusal.cause, refusal.hint))?;
    let text = match known.shape {
        Shape::Choice => {
            let arguments = named_params! { ":field": known.name, ":spelling": value };
            let mut lookup = database.prepare_cached(sql!("lookup/choice"))?;
            let (choice, hint): (Option<String>, String) =
                lookup.query_row(arguments, |row| row.try_into())?;
            let choice = choice.ok_or_else(|| refuse("is none of its choices", hint))?;
            return Ok((choice.clone(), fold(&choice).into()));
        }
        Shape::Flag => (value == Value::Integer(1)).to_string(),
        Shape::Reference => answer.value.clone(),
        _ => cell_text(&value),
    };
    Ok((text, value))
}

/// The text that a thing has for a field, if it has any.
pub fn written(database: &Connection, id: &str, field: &str) -> Result<Option<String>> {
    let Some(thing) = checks::find_thing(database, id, Some(field))? else { return Ok(None) };
    let arguments = named_params! { ":thing": thing.thing_id, ":field": field };
    Ok(database.query_row(sql!("lookup/written"), arguments, |row| row.get(0)).optional()?)
}

/// Whether the source lacks the edit. If it holds some other value by now, the answer is stale.
fn is_new(database: &Connection, thing: &Thing, edit: &Edit, answer: &Answer) -> Result<bool> {
    let arguments = named_params! { ":thing": thing.thing_id, ":field": edit.field };
    let mut lookup = database.prepare_cached(sql!("lookup/written"))?;
    let written: Vec<(String, Value)> =
        lookup.query_map(arguments, |row| row.try_into())?.collect::<Result<_, _>>()?;
    let Some((raw, value)) = written.first() else { return Ok(true) };
    if written.iter().any(|(raw, _)| *raw == edit.text) {
        return Ok(false);
    }
    if answer.replaces.as_ref() == Some(raw) {
        return Ok(true);
    }
    if *value == edit.value {
        return Ok(false);
    }
    let message = format!("{} has since been given the {} `{raw}`", thing.name, edit.field);
    let problem = Diagnostic::new("stale-worksheet", message)
        .hint("empty this cell to keep that value, or remove that value to take this one");
    Err(Diagnostic { other: Some(edit.place.clone()), ..answer.refuse(Part::Value, problem) }
        .into())
}
