//! An entry: what one page or one row says about one thing.

use std::ops::Range;

use rusqlite::types::Value as Sql;

use super::number::DecimalMark;
use super::value;
use super::yaml::{Node, Value};
use crate::diagnostics::{Diagnostic, Place};
use crate::ingest::fields::{Kind, Shape};
use crate::ingest::vocabulary::{Known, Vocabulary};
use crate::text::{Position, abridged, composed, slug};

/// One value, or one item of a list: a row of the table `fields`.
#[derive(Debug)]
pub struct Authored {
    pub field: String,
    pub item: u32,
    /// `blank`, `bad`, `unknown`, or the name of the field's shape.
    pub shape: &'static str,
    pub value: Sql,
    pub raw: String,
    pub position: Position,
}

#[derive(Debug)]
pub struct Entry {
    /// An overlay's row need not say.
    pub kind: Option<Kind>,
    pub is_overlay: bool,
    /// If set, the entry counts only when its folder is, or is not, named after a body.
    pub needs_body_folder: Option<bool>,
    /// Without the body's, for a city.
    pub id: Option<String>,
    pub name: Option<String>,
    pub place: Place,
    pub values: Vec<Authored>,
    pub problems: Vec<Diagnostic>,
}

/// A key or a heading with its value.
pub struct Pair<'a> {
    pub folded_key: &'a str,
    pub known: Option<&'a Known>,
    pub node: &'a Node,
    pub mark: DecimalMark,
    /// Where a range of the node's bytes lies.
    pub locate: &'a dyn Fn(Range<usize>) -> Position,
}

impl Entry {
    pub fn new(kind: Option<Kind>, place: Place) -> Self {
        let (values, problems) = (Vec::new(), Vec::new());
        Self {
            kind,
            is_overlay: false,
            needs_body_folder: None,
            id: None,
            name: None,
            place,
            values,
            problems,
        }
    }

    /// Reads one field.
    pub fn add(&mut self, pair: &Pair) {
        let field = pair.known.map_or(pair.folded_key, |known| &known.name);
        let authored = |node: &Node, item, shape, value| {
            let raw = node.text().map_or_else(|| node.to_json().to_string(), str::to_owned);
            Authored {
                field: field.to_owned(),
                item,
                shape,
                value,
                raw,
                position: (pair.locate)(node.bytes.clone()),
            }
        };
        // `intents: []` says that there are none, not even the recipe's own.
        let says_none = field == "intents" && pair.node.value == Value::List(Vec::new());
        let is_blank = value::is_blank(pair.node) && !says_none;
        let Some(known) = pair.known else {
            if !is_blank {
                let unknown = authored(pair.node, 0, "unknown", Sql::Null);
                self.values.push(Authored { value: unknown.raw.clone().into(), ..unknown });
            }
            return;
        };
        let mut values = Vec::new();
        for (node, item) in
            value::items(pair.node, known.shape).iter().zip(0..).filter(|_| !is_blank)
        {
            values.push(match value::read(node, known.shape, pair.mark) {
                Ok(value) if node.value != Value::Broken => {
                    authored(node, item, value::shape_name(known.shape), value)
                }
                read => {
                    let bad = authored(node, item, "bad", Sql::Null);
                    if let (Err(refusal), false) = (read, node.value == Value::Broken) {
                        let message = format!("{field} `{}` {}", abridged(&bad.raw), refusal.cause);
                        self.report(Diagnostic::new("bad-value", message).hint(refusal.hint), &bad);
                    }
                    bad
                }
            });
        }
        if values.is_empty() {
            values.push(authored(pair.node, 0, "blank", Sql::Null));
        }
        self.merge(values, known.shape);
    }

    /// Keeps a field's values, unless the field was given before.
    fn merge(&mut self, values: Vec<Authored>, shape: Shape) {
        let new = &values[0];
        let earlier = || self.values.iter().filter(|value| value.field == new.field);
        match earlier().next() {
            None => {}
            Some(old) if old.shape == "blank" && new.shape != "blank" => {
                self.values.retain(|value| value.field != new.field)
            }
            Some(old) => {
                let agree = earlier().map(|old| &old.value).eq(values.iter().map(|new| &new.value));
                if !agree && new.shape != "blank" && shape != Shape::Kinds {
                    let (old_raw, new_raw) = (abridged(&old.raw), abridged(&new.raw));
                    let message =
                        format!("{} is given twice, as `{old_raw}` and as `{new_raw}`", new.field);
                    let other = Some(Place { position: old.position, ..self.place.clone() });
                    let problem = Diagnostic::new("duplicate-field", message)
                        .hint("remove or rename one of them");
                    self.report(Diagnostic { other, ..problem }, new);
                }
                return;
            }
        }
        self.values.extend(values);
    }

    fn report(&mut self, problem: Diagnostic, at: &Authored) {
        let place = Place { position: at.position, ..self.place.clone() };
        self.problems.push(Diagnostic { field: Some(at.field.clone()), ..problem.at(place) });
    }

    pub fn value(&self, field: &str) -> Option<&Authored> {
        self.values.iter().find(|value| value.field == field && value.value != Sql::Null)
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        match &self.value(field)?.value {
            Sql::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Settles the id and the name, once every field is read.
    pub fn identify(&mut self, file_stem: Option<&str>) {
        let typed_id = self.text("id").map(str::to_owned);
        self.id = typed_id.map(|id| self.local_id(&id));
        self.name = self.text("name").map(str::to_owned).or(file_stem.map(composed));
        if !self.is_overlay {
            self.name = self.name.take().or_else(|| self.value("id").map(|id| id.raw.clone()));
            self.id = self
                .id
                .take()
                .or_else(|| self.name.as_deref().map(slug))
                .filter(|id| !id.is_empty());
        }
        if self.id.is_none() && (self.name.is_none() || !self.is_overlay) {
            let message = match &self.name {
                Some(name) => format!("the name `{name}` has no letter or digit to make an id of"),
                None => "this row has no name".to_owned(),
            };
            let problem =
                Diagnostic::new("missing-field", message).hint("give it a `name` or an `id`");
            self.problems.push(problem.at(self.place.clone()));
        }
    }

    /// Takes the kind from `body/mars` and the body from `mars/oxide`, and gives what is left.
    fn local_id(&mut self, id: &str) -> String {
        let mut steps: Vec<&str> = id.split('/').collect();
        let named = Kind::named(steps[0])
            .filter(|&named| steps.len() > 1 && self.kind.is_none_or(|kind| kind == named));
        if named.is_some() {
            self.kind = named;
            steps.remove(0);
        }
        let ([body, city], None | Some(Kind::City)) = (&steps[..], self.kind) else {
            return steps.join("-");
        };
        self.kind = Some(Kind::City);
        let position = self.value("id").map_or(self.place.position, |id| id.position);
        if self.value("body").is_none() {
            let (value, raw) = (slug(body).into(), (*body).to_owned());
            self.merge(
                vec![Authored {
                    field: "body".into(),
                    item: 0,
                    shape: "reference",
                    value,
                    raw,
                    position,
                }],
                Shape::Reference,
            );
        }
        (*city).to_owned()
    }
}

/// The kinds that a `type` or `tags` value names, as in `[[Cities]]` or `#place/city`.
pub fn kind_in(node: &Node, vocabulary: &Vocabulary) -> Option<Kind> {
    let items = value::items(node, Shape::Kinds);
    let words = items.iter().filter_map(Node::text).flat_map(|text| text.split(" #"));
    words
        .into_iter()
        .find_map(|word| vocabulary.kind(super::link::target_name(word).rsplit('/').next()?))
}

/// The warning for a key that is close to a field which is not given.
pub fn unknown_field(key: &str, meant: &str) -> Diagnostic {
    Diagnostic::new(
        "unknown-field",
        format!("`{key}` is not a field, so the build does not read it"),
    )
    .hint(format!("did you mean `{meant}`?"))
}
