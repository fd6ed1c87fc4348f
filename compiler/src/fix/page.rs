//! Writing values into a page's front matter.

use super::answer::Edit;
use super::rewrite::{Located, Splice, line_ending};
use crate::ingest::read::front_matter;
use crate::text::Lines;

/// A comment, so that other tools still see a number.
const ESTIMATE: &str = " # estimate";

pub fn splices(page: &str, edits: &[Located]) -> Option<Vec<Splice>> {
    let (lines, end) = (Lines::new(page), front_matter::find(page)?.bytes.end);
    let splice = |&Located { edit, entry, field }: &Located| match field {
        Some(position) => Some(replace(page, lines.bytes(position)?, edit)),
        None => {
            let indent = " ".repeat(entry.column as usize - 1);
            let line = format!("{indent}{}: {}{}", edit.field, scalar(edit, ""), line_ending(page));
            Some((end..end, line))
        }
    };
    edits.iter().map(splice).collect()
}

fn replace(page: &str, old: std::ops::Range<usize>, edit: &Edit) -> Splice {
    let new = scalar(edit, &page[old.clone()]);
    if !old.is_empty() {
        return (old, new);
    }
    match [" \n", " \r"].iter().any(|rest| page[old.end..].starts_with(rest)) {
        true => (old.end + 1..old.end + 1, new),
        false => (old, format!(" {new}")),
    }
}

/// The value, in the quotes of the old one, or in those that it needs.
fn scalar(edit: &Edit, old: &str) -> String {
    let text = &edit.text;
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || " _-./".contains(c));
    let quoted = match old.chars().next() {
        Some('\'') => format!("'{}'", text.replace('\'', "''")),
        first if first == Some('"') || !is_plain => serde_json::json!(text).to_string(),
        _ => text.clone(),
    };
    quoted + if edit.is_estimate { ESTIMATE } else { "" }
}
