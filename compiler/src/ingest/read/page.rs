//! A markdown page: which kind of thing it is, if any, and its entry.

use super::entry::{self, Entry, Pair};
use super::front_matter::{self, FrontMatter};
use super::number::DecimalMark;
use super::yaml::{Node, Value};
use super::{Contents, Origin, link, value};
use crate::diagnostics::{Diagnostic, Place};
use crate::ingest::fields::{Kind, Shape};
use crate::ingest::vocabulary::Vocabulary;
use crate::text::{Lines, Position, fold};

/// The start of a page, up to the end of its front matter. The prose after it changes nothing.
pub fn head(text: &str) -> &str {
    match front_matter::find(text) {
        Some(fenced) if fenced.is_closed => &text[..fenced.bytes.end + "---".len()],
        Some(_) => text,
        None => "",
    }
}

pub fn read(text: &str, origin: &Origin, vocabulary: &Vocabulary) -> Contents {
    let Some(fenced) = front_matter::find(text) else { return Contents::default() };
    let matter = FrontMatter::read(text, &fenced);
    let keys = matter.pairs.iter().map(|(key, _)| fold(key.text().unwrap_or_default())).collect();
    let page = Page { lines: Lines::new(text), matter, keys, origin, vocabulary };

    let mut contents = Contents::default();
    let declared =
        page.value("type").filter(|node| !value::is_blank(node) && node.value != Value::Broken);
    let tagged = || entry::kind_in(page.value("tags")?, vocabulary);
    match (declared, declared.map_or_else(tagged, |node| entry::kind_in(node, vocabulary))) {
        (_, Some(kind)) => contents.entries.push(page.entry(kind, None)),
        (Some(other_type), None) => contents.problems.extend(page.mistyped(other_type)),
        (None, None) if page.value("planet_class").is_some() => {
            contents.entries.push(page.entry(Kind::Body, None))
        }
        (None, None) => {
            let readings = origin.kinds_by_folder(vocabulary, |kind| page.has_fields_of(kind));
            contents
                .entries
                .extend(readings.into_iter().map(|(kind, condition)| page.entry(kind, condition)));
        }
    }
    contents
}

struct Page<'a> {
    lines: Lines<'a>,
    matter: FrontMatter,
    /// Folded, in the order of the pairs.
    keys: Vec<String>,
    origin: &'a Origin<'a>,
    vocabulary: &'a Vocabulary,
}

impl Page<'_> {
    fn value(&self, field: &str) -> Option<&Node> {
        let is_field = |key: &String| {
            self.vocabulary.field(None, key).is_some_and(|known| known.name == field)
        };
        Some(&self.matter.pairs[self.keys.iter().position(is_field)?].1)
    }

    fn has_fields_of(&self, kind: Kind) -> bool {
        self.keys
            .iter()
            .any(|key| self.vocabulary.field(Some(kind), key).is_some_and(|known| !known.is_common))
    }

    fn place(&self, bytes: std::ops::Range<usize>) -> Place {
        Place::new(self.origin.path, self.lines.position(bytes))
    }

    /// A warning if the page's type is a slip for a kind whose fields it has.
    fn mistyped(&self, declared: &Node) -> Option<Diagnostic> {
        let types = value::items(declared, Shape::Kinds);
        let typed = link::target_name(types.first()?.text()?);
        let (meant, _) =
            self.vocabulary.nearest_kind(&typed).filter(|&(_, kind)| self.has_fields_of(kind))?;
        let message = format!("`{typed}` is not a kind of thing, so this page is read as prose");
        let problem =
            Diagnostic::new("unknown-type", message).hint(format!("did you mean `{meant}`?"));
        Some(problem.at(self.place(declared.bytes.clone())))
    }

    fn entry(&self, kind: Kind, needs_body_folder: Option<bool>) -> Entry {
        let first_key =
            self.matter.pairs.first().map(|(key, value)| key.bytes.start..value.bytes.end);
        let position = first_key.map_or(Position::START, |bytes| self.lines.position(bytes));
        let mut entry = Entry {
            needs_body_folder,
            ..Entry::new(Some(kind), Place::new(self.origin.path, position))
        };
        let locate = |bytes| self.lines.position(bytes);
        let known = |key: &str| self.vocabulary.field(Some(kind), key);
        for (folded_key, (_, node)) in self.keys.iter().zip(&self.matter.pairs) {
            entry.add(&Pair {
                folded_key,
                known: known(folded_key),
                node,
                mark: DecimalMark::Point,
                locate: &locate,
            });
        }
        for (folded, (key, _)) in
            self.keys.iter().zip(&self.matter.pairs).filter(|(key, _)| known(key).is_none())
        {
            let meant = self.vocabulary.nearest_field(Some(kind), folded);
            if let Some(meant) =
                meant.filter(|meant| entry.values.iter().all(|value| value.field != *meant))
            {
                let problem = entry::unknown_field(key.text().unwrap_or_default(), meant);
                entry.problems.push(problem.at(self.place(key.bytes.clone())));
            }
        }
        for fault in &self.matter.faults {
            let problem = Diagnostic::new("bad-front-matter", format!("the front matter is not YAML: {}", fault.message))
                .hint("write `field: value` a line, indent with spaces, and quote a value that holds `: ` or starts with a sign");
            entry.problems.push(problem.at(self.place(fault.at..fault.at + 1)));
        }
        entry.identify(Some(self.origin.stem));
        entry
    }
}
