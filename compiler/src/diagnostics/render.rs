//! Diagnostics for people: the source line under each, and many of one code folded.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::path::Path;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use super::{Diagnostic, Place, Severity};
use crate::text::{self, Lines, counted, printable};

/// Of a longer line, only this many characters on each side of the column are shown.
const CONTEXT_CHARACTERS: usize = 100;

/// Turns diagnostics into text.
pub struct Renderer<'a> {
    /// The folder that their paths start from.
    pub root: &'a Path,
    pub colour: bool,
    /// Whether many of one code are cut down to a count and the first few.
    pub fold: bool,
}

impl Renderer<'_> {
    /// Notes first and errors last, where the eye lands.
    pub fn render(&self, diagnostics: &[Diagnostic]) -> String {
        let mut sorted: Vec<&Diagnostic> = diagnostics.iter().collect();
        sorted.sort_by_key(|&one| (Reverse(one.severity), &one.code, one));
        let mut out = String::new();
        for group in sorted.chunk_by(|a, b| (a.severity, &a.code) == (b.severity, &b.code)) {
            self.render_group(group, &mut out);
        }
        out
    }

    /// The text of each file that some diagnostics point into.
    fn sources<'a>(&self, diagnostics: &[&'a Diagnostic]) -> BTreeMap<&'a str, String> {
        let places = diagnostics.iter().flat_map(|one| one.place.iter().chain(&one.other));
        let mut sources = BTreeMap::new();
        for place in places.filter(|place| has_line(place)) {
            if !sources.contains_key(&*place.file)
                && let Ok(bytes) = std::fs::read(self.root.join(&place.file))
            {
                sources.insert(&*place.file, text::decode(&bytes).into_owned());
            }
        }
        sources
    }

    fn render_group(&self, group: &[&Diagnostic], out: &mut String) {
        let (in_full, listed) = match group[0].severity {
            _ if !self.fold => (group.len(), group.len()),
            Severity::Error => (5, 10),
            Severity::Warning | Severity::Note => (1, 3),
        };
        let sources = self.sources(&group[..in_full.min(group.len())]);
        let lines = sources.iter().map(|(&file, text)| (file, Lines::new(text))).collect();
        let (shown, folded) = group.split_at(listed.min(group.len()));
        for (index, diagnostic) in shown.iter().enumerate() {
            if index < in_full {
                out.push_str(if index > 0 { "\n" } else { "" });
                self.render_in_full(diagnostic, &lines, out);
            } else {
                let place = diagnostic.place.as_ref().map(|place| format!("{place}: "));
                let line = format!("  also {}{}", place.unwrap_or_default(), diagnostic.message);
                let _ = writeln!(out, "{}", text::one_line(&line));
            }
        }
        let code = &group[0].code;
        if !folded.is_empty() {
            let (more, all) = (folded.len(), group.len());
            let _ = writeln!(out, "  … and {more} more, {all} {code} in all: `--all` shows them");
        }
        if group[0].is_gap() {
            out.push_str(
                "  mend with `seasonc fix --worksheet gaps.csv`, or `seasonc fix --accept`\n",
            );
        }
        out.push('\n');
    }

    fn render_in_full(
        &self,
        diagnostic: &Diagnostic,
        lines: &BTreeMap<&str, Lines>,
        out: &mut String,
    ) {
        let theme =
            if self.colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
        let heading = format!("{}[{}]", word(diagnostic.severity), printable(&diagnostic.code));
        let report = |message: &str, place: &Option<Place>| {
            let shown = place.as_ref().filter(|place| has_line(place));
            let snippet = shown.and_then(|place| Snippet::of(lines.get(&*place.file)?, place));
            let message = printable(&match (place, &snippet) {
                (Some(place), None) => format!("{message}\nat {place}"),
                _ => message.to_owned(),
            });
            Report { severity: diagnostic.severity, message, hint: None, snippet }
        };
        let mut reports = vec![report(&diagnostic.message, &diagnostic.place)];
        if diagnostic.other.is_some() {
            reports.push(report("the other is here", &diagnostic.other));
        }
        if let Some(last) = reports.last_mut() {
            last.hint = diagnostic.hint.as_deref().map(printable);
        }
        let _ = writeln!(out, "{heading}");
        for report in reports {
            let _ = handler.render_report(out, &report);
        }
    }
}

/// Whether a place is in a line of text, and not a cell of a workbook or a file as a whole.
fn has_line(place: &Place) -> bool {
    place.tab.is_none() && place.position != text::Position::START
}

fn word(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

/// `2 errors, 273 warnings`, or `no findings`.
pub fn tally(diagnostics: &[Diagnostic]) -> String {
    let counts = [Severity::Error, Severity::Warning, Severity::Note].map(|severity| {
        let count = diagnostics.iter().filter(|one| one.severity == severity).count();
        (count > 0).then(|| counted(count, word(severity), &format!("{}s", word(severity))))
    });
    let counts: Vec<String> = counts.into_iter().flatten().collect();
    if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") }
}

/// The workflow command that makes GitHub show a diagnostic in a pull request.
pub fn github_annotation(diagnostic: &Diagnostic) -> String {
    let data = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let level = match diagnostic.severity {
        Severity::Note => "notice",
        severity => word(severity),
    };
    let place = diagnostic.place.as_ref().map(|Place { file, position, .. }| {
        format!("file={},line={},col={},", property(file), position.line, position.column)
    });
    let hint = diagnostic.hint.as_ref().map(|hint| format!("\nhelp: {hint}"));
    let message = data(&(diagnostic.message.clone() + &hint.unwrap_or_default()));
    format!(
        "::{level} {}title={}::{message}",
        place.unwrap_or_default(),
        property(&diagnostic.code)
    )
}

/// The one line that a diagnostic points at.
#[derive(Debug)]
struct Snippet {
    place: Place,
    text: String,
    marked: SourceSpan,
}

impl Snippet {
    fn of(lines: &Lines, place: &Place) -> Option<Self> {
        let line = lines.line(place.position.line)?;
        let column = (place.position.column as usize).saturating_sub(1);
        let skipped = column.saturating_sub(CONTEXT_CHARACTERS);
        // The space gives a missing value at the line's end something to point at.
        let text = line.chars().skip(skipped).take(2 * CONTEXT_CHARACTERS).chain([' ']);
        let text = printable(&String::from_iter(text));
        let offset =
            |at: usize| text.char_indices().nth(at).map_or(text.len() - 1, |(byte, _)| byte);
        let start = column - skipped;
        let marked = (offset(start)..offset(start + place.position.width as usize)).into();
        Some(Self { place: place.clone(), text, marked })
    }
}

impl SourceCode for Snippet {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let Place { file, position, .. } = &self.place;
        let (line, column) = (position.line as usize - 1, position.column as usize - 1);
        let (bytes, span) = (self.text.as_bytes(), (0..self.text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(printable(file), bytes, span, line, column, 1)))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Report {
    severity: Severity,
    message: String,
    hint: Option<String>,
    snippet: Option<Snippet>,
}

impl miette::Diagnostic for Report {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(self.hint.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.snippet.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(LabeledSpan::underline(self.snippet.as_ref()?.marked))))
    }
}
