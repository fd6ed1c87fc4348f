//! One field's value, from what was typed to what is stored.

use rusqlite::types::Value as Sql;

use super::link;
use super::number::{self, DecimalMark, Refusal};
use super::yaml::{self, Node, Value};
use crate::ingest::fields::{Quantity, Shape, Unit, quantity};
use crate::text::{composed, fold, slug};

/// Whether a text says only that the value is not known.
pub fn is_missing(text: &str) -> bool {
    const WORDS: [&str; 10] = ["", "~", "?", "??", "???", "null", "tbd", "unknown", "n/a", "#n/a"];
    let text = text.trim();
    WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether a field is left empty.
pub fn is_blank(node: &Node) -> bool {
    match &node.value {
        Value::Text { text, .. } => is_missing(text) || matches!(text.trim(), "-" | "–" | "—"),
        Value::List(items) => items.iter().all(is_blank),
        Value::Map(pairs) => pairs.is_empty(),
        Value::Broken => false,
    }
}

/// The items of a list, which a sheet writes in one cell. Other shapes have one item.
pub fn items(node: &Node, shape: Shape) -> Vec<Node> {
    let is_list = matches!(shape, Shape::References | Shape::Names | Shape::Kinds);
    let items = match &node.value {
        Value::Text { text, .. } if is_list => link::split_list(text)
            .into_iter()
            .map(|item| Node::plain(item, node.bytes.clone()))
            .collect(),
        // Obsidian keeps even one link as a list.
        Value::List(items)
            if is_list
                || items.len() == 1 && !matches!(shape, Shape::Document | Shape::Pair(_)) =>
        {
            items.clone()
        }
        _ => return vec![node.clone()],
    };
    items.into_iter().filter(|item| !is_blank(item)).collect()
}

/// The word for a shape in the column `fields.shape`.
pub fn shape_name(shape: Shape) -> &'static str {
    match shape {
        Shape::Number(_) | Shape::Flag => "number",
        Shape::Threshold => "threshold",
        Shape::Choice => "choice",
        Shape::Reference | Shape::References => "reference",
        Shape::Pair(_) | Shape::Document => "json",
        _ => "text",
    }
}

/// Reads one item that is not blank.
pub fn read(node: &Node, shape: Shape, mark: DecimalMark) -> Result<Sql, Refusal> {
    let text = || {
        let refusal = || {
            Refusal::new(
                "is a list or a table, where one value belongs",
                "keep one value, and quote it if it has a colon or brackets",
            )
        };
        node.text().map(str::trim).ok_or_else(refusal)
    };
    let named = |key: String| match key.is_empty() {
        true => {
            Err(Refusal::new("has no letter or digit", "write a name, or leave the field empty"))
        }
        false => Ok(Sql::Text(key)),
    };
    match shape {
        Shape::Text | Shape::Names => Ok(composed(text()?).into()),
        Shape::Label => Ok(composed(&link::target_name(text()?)).into()),
        Shape::Kinds => {
            Ok(node.text().map_or_else(|| node.to_json().to_string(), str::to_owned).into())
        }
        Shape::Id => named(id(text()?)),
        Shape::Flag => flag(text()?).map(Sql::from),
        Shape::Choice => named(fold(&link::target_name(without_remark(text()?)))),
        Shape::Token => named(slug(&link::target_name(text()?))),
        Shape::Reference if link::count(text()?) > 1 => {
            Err(Refusal::new("links to several things", "keep one link"))
        }
        Shape::Reference | Shape::References => named(link::key(text()?)),
        Shape::Path => Ok(link::file(text()?).into()),
        Shape::Number(quantity) => number::read(text()?, quantity, mark).map(|value| {
            if quantity.is_whole() { Sql::Integer(value as i64) } else { value.into() }
        }),
        Shape::Threshold => match flag(text()?) {
            Ok(switch) => Ok(Sql::Real(switch.into())),
            Err(_) => {
                number::read(text()?, quantity(Unit::Plain, -1e15, 1e15), mark).map(Sql::Real)
            }
        },
        Shape::Pair(quantity) => {
            Ok(serde_json::json!(pair(node, quantity, mark)?).to_string().into())
        }
        Shape::Document => Ok(document(node)?.to_string().into()),
    }
}

/// An id as typed if it is safe in a file name and in a line of the lock, and else its slug. The
/// steps of `city/mars/oxide` stay apart.
fn id(text: &str) -> String {
    let step = |step: &str| {
        let is_safe = step.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'));
        if is_safe && step.starts_with(char::is_alphanumeric) { composed(step) } else { slug(step) }
    };
    text.split('/').map(step).filter(|step| !step.is_empty()).collect::<Vec<_>>().join("/")
}

fn without_remark(text: &str) -> &str {
    text.split_once(" (").filter(|_| text.ends_with(')')).map_or(text, |(stated, _)| stated)
}

fn flag(text: &str) -> Result<bool, Refusal> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "x" | "1" | "✓" | "✔" => Ok(true),
        "false" | "no" | "n" | "off" | "0" => Ok(false),
        _ => Err(Refusal::new("is neither yes nor no", "write `true` or `false`")),
    }
}

fn pair(node: &Node, quantity: Quantity, mark: DecimalMark) -> Result<[f64; 2], Refusal> {
    let parts: Vec<&str> = match &node.value {
        Value::List(items) => items.iter().filter_map(Node::text).collect(),
        _ => {
            let text = node
                .text()
                .unwrap_or_default()
                .trim()
                .trim_start_matches(['[', '('])
                .trim_end_matches([']', ')']);
            let separator = [";", " to ", "..", ", ", ","]
                .into_iter()
                .find(|separator| text.contains(separator));
            text.split(separator.unwrap_or(" ")).collect()
        }
    };
    let [low, high] = parts[..] else {
        return Err(Refusal::new(
            "is not two numbers",
            "write them without thousands separators, as in `[-200, 4500]`",
        ));
    };
    let read = |part: &str| number::read(part.trim(), quantity, mark);
    let pair = [read(low)?, read(high)?];
    if pair[0] >= pair[1] {
        return Err(Refusal::new("does not rise", "write the lower number first"));
    }
    Ok(pair)
}

/// A sheet's cell holds a document as inline YAML or JSON.
fn document(node: &Node) -> Result<serde_json::Value, Refusal> {
    let Some(text) = node.text().filter(|text| text.starts_with(['[', '{'])) else {
        return Ok(node.to_json());
    };
    let refusal = |fault: yaml::Fault| {
        Refusal::new(format!("is not YAML: {}", fault.message), "close every bracket and quote")
    };
    Ok(yaml::parse(text, 0..text.len()).map_err(refusal)?.to_json())
}
