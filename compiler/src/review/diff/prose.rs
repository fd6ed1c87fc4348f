//! A diff as text for a terminal, and as markdown for a pull request.

use std::fmt::Write;

use seasonc_runtime::Season;

use super::{Cause, Change, Diff, Grade};
use crate::text::{counted, one_line};

/// A comment on a pull request holds 65,536 characters.
const MOST_MARKDOWN_ROWS: usize = 150;

impl Diff {
    /// As in `3 changes: 1 breaking, 2 rerouted`.
    pub fn tally(&self) -> String {
        let count = |grade| self.changes.iter().filter(|change| change.grade == grade).count();
        let grades =
            [Grade::Breaking, Grade::Rerouted, Grade::Additive, Grade::Cosmetic].into_iter();
        let counts: Vec<_> = grades
            .filter(|&grade| count(grade) > 0)
            .map(|grade| format!("{} {}", count(grade), grade.as_str()))
            .collect();
        if counts.is_empty() {
            return "No changes".to_owned();
        }
        format!("{}: {}", counted(self.changes.len(), "change", "changes"), counts.join(", "))
    }

    /// The changes of each cause, under its heading.
    pub fn groups(&self) -> impl Iterator<Item = (&'static str, &[Change])> {
        let heading =
            |group: &[Change]| if group[0].cause == Cause::Edited { "Edited" } else { "Followed" };
        self.changes.chunk_by(|a, b| a.cause == b.cause).map(move |group| (heading(group), group))
    }

    /// Each side's name and the start of its hash.
    pub fn sides(&self) -> [String; 2] {
        let label = |season: &Season| {
            format!("{} {:.12}", season.manifest().season, season.manifest().hash)
        };
        [label(&self.old), label(&self.new)]
    }
}

pub fn text(diff: &Diff) -> String {
    let mut text = diff.sides().join(" → ") + "\n";
    for (heading, changes) in diff.groups() {
        let _ = writeln!(text, "\n{heading}");
        for Change { id, grade, summary, .. } in changes {
            let _ = writeln!(text, "  {}  {}  [{id}]", grade.as_str(), one_line(summary));
        }
    }
    text + "\n" + &diff.tally()
}

pub fn markdown(diff: &Diff) -> String {
    let mut text = format!("### {}\n\n{}\n", diff.tally(), escaped(&diff.sides().join(" → ")));
    for (heading, changes) in diff.groups() {
        let _ = writeln!(text, "\n| Grade | {heading} | Id |\n|---|---|---|");
        for Change { id, grade, summary, .. } in changes.iter().take(MOST_MARKDOWN_ROWS) {
            let stress = if *grade == Grade::Breaking { "**" } else { "" };
            let _ = writeln!(
                text,
                "| {stress}{}{stress} | {} | {} |",
                grade.as_str(),
                escaped(summary),
                escaped(id)
            );
        }
        if let Some(rest) = changes.len().checked_sub(MOST_MARKDOWN_ROWS).filter(|&rest| rest > 0) {
            let _ = writeln!(text, "| | … and {rest} more, none graver | |");
        }
    }
    text
}

/// An author's name is never markup, a link or a mention.
fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '@' | '#' => format!("{letter}&#8203;"),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '&' | '$' | '>' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    one_line(text).chars().map(escape).collect()
}
