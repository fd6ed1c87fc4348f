//! A report for people, as text or as markdown.

use super::{Cause, Loss, Report};
use crate::text::{counted, one_line};

/// Shows a name or a value from the database.
type Quote = fn(&str) -> String;

impl Report {
    pub fn to_text(&self) -> String {
        let section =
            |(title, lines): (&str, Vec<String>)| format!("\n{title}\n  {}\n", lines.join("\n  "));
        let sections: String = self.sections(one_line).map(section).collect();
        format!("{}\n{sections}\n{}", self.title(one_line), self.verdict())
    }

    /// For a pull request.
    pub fn to_markdown(&self) -> String {
        let section = |(title, lines): (&str, Vec<String>)| {
            format!("\n### {title}\n\n- {}\n", lines.join("\n- "))
        };
        let sections: String = self.sections(code_span).map(section).collect();
        format!("## {}\n\n**{}**\n{sections}", self.title(code_span), self.verdict())
    }

    fn title(&self, quote: Quote) -> String {
        match self.migrations.is_empty() {
            true => "No migration is pending".to_owned(),
            false => format!(
                "Review of {}",
                self.migrations.iter().map(|name| quote(name)).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    fn verdict(&self) -> String {
        let unallowed = self.losses.iter().filter(|loss| loss.allowed.is_none()).count();
        let faults = [
            (unallowed, "loss that is not allowed", "losses that are not allowed"),
            (self.broken_keys.len(), "broken foreign key", "broken foreign keys"),
            (
                self.broken_queries.len(),
                "query that no longer prepares",
                "queries that no longer prepare",
            ),
        ];
        let faults = faults.into_iter().filter(|fault| fault.0 > 0);
        let faults: Vec<String> =
            faults.map(|(count, one, many)| counted(count, one, many)).collect();
        match (faults.is_empty(), self.losses.is_empty()) {
            (true, true) => "Passes: nothing is lost.".to_owned(),
            (true, false) => "Passes: every loss is allowed.".to_owned(),
            (false, _) => format!("Fails: {}.", faults.join(", ")),
        }
    }

    fn sections(&self, quote: Quote) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        let rows = self.rows.iter().map(|rows| {
            format!(
                "{}: {} added, {} changed, {} removed",
                quote(&rows.table),
                rows.added,
                rows.changed,
                rows.removed
            )
        });
        let keys = self.broken_keys.iter().map(|key| {
            format!(
                "{}: {} without a parent in {}",
                quote(&key.table),
                counted(key.rows as usize, "row", "rows"),
                quote(&key.parent)
            )
        });
        let queries = self
            .broken_queries
            .iter()
            .map(|query| format!("{}: {}", quote(&query.file), quote(&query.error)));
        let sections: [(_, Vec<String>); 6] = [
            ("Schema", self.schema.iter().map(|change| quote(change)).collect()),
            ("Rows", rows.collect()),
            (
                "Values that would be lost",
                self.losses.iter().map(|loss| describe(loss, quote)).collect(),
            ),
            ("Broken foreign keys", keys.collect()),
            ("Queries that no longer prepare", queries.collect()),
            (
                "Touched but empty, so this shows nothing about them",
                self.empty.iter().map(|name| quote(name)).collect(),
            ),
        ];
        sections.into_iter().filter(|(_, lines)| !lines.is_empty())
    }
}

fn describe(loss: &Loss, quote: Quote) -> String {
    let (noun, fate) = match loss.cause {
        Cause::DroppedTable => ("row", "dropped with the table"),
        Cause::DroppedColumn => ("value", "dropped with the column"),
        Cause::Overwritten => ("value", "overwritten"),
        Cause::Narrowed => ("value", "narrowed"),
        Cause::Deleted => ("row", "deleted"),
        Cause::Cascade => ("row", "deleted by cascade"),
    };
    let mut examples: Vec<String> = loss.examples.iter().map(|example| quote(example)).collect();
    examples.extend((loss.count > examples.len()).then(|| "…".to_owned()));
    let allowed = loss.allowed.as_ref().map(|reason| format!(", allowed: {}", quote(reason)));
    let count = counted(loss.count, noun, &format!("{noun}s"));
    format!(
        "{}: {count} {fate} ({}){}",
        quote(&loss.target),
        examples.join("; "),
        allowed.unwrap_or_default()
    )
}

/// Inside one, nothing is markup.
fn code_span(text: &str) -> String {
    format!("`{}`", one_line(text).replace('`', "'"))
}
