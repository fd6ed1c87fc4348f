//! `season.lock` as text: sorted lines of `SECTION KEY JSON`.
//!
//! The section `approval` is the header, and every other is a plan. A body's first and last lines
//! seldom change, so edits to two bodies never touch neighbouring lines, and git merges them.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::diagnostics::{Diagnostic, Place};
use crate::text::Position;

/// The version of the lock that this release reads and writes.
const FORMAT: u32 = 1;

pub const HEADER: &str = "approval";

const PREAMBLE: &str = "# Commit this file. `seasonc approve` and `seasonc unlock` write it.";

const MERGE_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// The lines of a lock, by section.
#[derive(Clone, Debug, Default)]
pub struct LockText {
    pub sections: BTreeMap<String, Section>,
}

/// The lines of one section, by key.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// The file that they were read from.
    path: String,
    lines: BTreeMap<String, Line>,
}

#[derive(Clone, Debug)]
struct Line {
    number: u32,
    json: String,
}

impl LockText {
    pub fn parse(path: &str, text: &str) -> Result<Self, Box<Diagnostic>> {
        let mut lock = Self::default();
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            let fault = |message: &str| bad_line(path, number, message);
            if MERGE_MARKERS.iter().any(|marker| line.starts_with(marker)) {
                let hint = "keep either side's lines, then run `seasonc approve` again";
                return Err(fault("the lock has an unresolved merge conflict").hint(hint).into());
            }
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let [section, key, json] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                return Err(fault("this line is not a section, a key and a value").into());
            };
            if (section, key) == (HEADER, "format") && json != FORMAT.to_string() {
                let message =
                    format!("the lock has format {json}, and this release reads {FORMAT}");
                return Err(fault(&message).hint("update seasonc").into());
            }
            if !lock.sections.contains_key(section) {
                let empty = Section { path: path.to_owned(), lines: BTreeMap::new() };
                lock.sections.insert(section.to_owned(), empty);
            }
            let lines = &mut lock.sections.get_mut(section).expect("it was just added").lines;
            if let Some(first) =
                lines.insert(key.to_owned(), Line { number, json: json.to_owned() })
            {
                let problem = fault(&format!("`{section} {key}` is locked twice"));
                let other = Some(place(path, first.number));
                return Err(
                    Diagnostic { other, ..problem.hint("delete one of the two lines") }.into()
                );
            }
        }
        if !lock.sections.get(HEADER).is_some_and(|header| header.has("format")) {
            return Err(bad_line(path, 1, "the lock has no line `approval format`").into());
        }
        Ok(lock)
    }

    /// A lock with nothing but its version.
    pub fn empty() -> Self {
        let mut lock = Self::default();
        lock.section(HEADER).set("format", &FORMAT);
        lock
    }

    pub fn section(&mut self, name: &str) -> &mut Section {
        self.sections.entry(name.to_owned()).or_default()
    }
}

impl fmt::Display for LockText {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{PREAMBLE}")?;
        for (name, section) in &self.sections {
            for (key, line) in &section.lines {
                writeln!(out, "{name} {key} {}", line.json)?;
            }
        }
        Ok(())
    }
}

impl Section {
    pub fn has(&self, key: &str) -> bool {
        self.lines.contains_key(key)
    }

    /// The value of a line, unless it is missing or `null`.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Box<Diagnostic>> {
        self.lines.get(key).map_or(Ok(None), |line| self.value(line))
    }

    /// The values of the lines whose keys start so, by the rest of the key.
    pub fn under<T: DeserializeOwned>(
        &self,
        prefix: &str,
    ) -> Result<BTreeMap<String, T>, Box<Diagnostic>> {
        let mut values = Vec::new();
        for (key, line) in &self.lines {
            if let Some(rest) = key.strip_prefix(prefix) {
                values.extend(self.value(line)?.map(|value| (rest.to_owned(), value)));
            }
        }
        Ok(BTreeMap::from_iter(values))
    }

    pub fn set(&mut self, key: &str, value: &impl Serialize) {
        let json = serde_json::to_string(value).expect("a decision is plain data");
        self.lines.insert(key.to_owned(), Line { number: 0, json });
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.lines.retain(|key, _| keep(key));
    }

    pub fn place(&self, key: &str) -> Place {
        place(&self.path, self.lines.get(key).map_or(1, |line| line.number))
    }

    fn value<T: DeserializeOwned>(&self, line: &Line) -> Result<Option<T>, Box<Diagnostic>> {
        serde_json::from_str(&line.json).map_err(|error| {
            let error = error.to_string();
            let cause = error.rsplit_once(" at line ").map_or(&*error, |(cause, _)| cause);
            bad_line(&self.path, line.number, &format!("this line is damaged: {cause}")).into()
        })
    }
}

fn place(path: &str, line: u32) -> Place {
    Place::new(path, Position { line, ..Position::START })
}

fn bad_line(path: &str, line: u32, message: &str) -> Diagnostic {
    let hint = "restore the lock from version control";
    Diagnostic::new("bad-lock", message).hint(hint).at(place(path, line))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(text: &str) -> (u32, String) {
        let fault = LockText::parse("season.lock", text).unwrap_err();
        (fault.place.unwrap().position.line, fault.message)
    }

    #[test]
    fn its_lines_are_sorted_and_come_back() {
        let mut lock = LockText::empty();
        lock.section("body/mars-2").set("body", &1);
        lock.section("body/mars").set("name/river/8", &"Two words\n");
        lock.section("body/mars").set("city/oxide", &[1, 2]);
        let text = lock.to_string();
        assert!(text.lines().is_sorted(), "{text}");
        let saved_on_windows = text.replace('\n', "\r\n");
        assert_eq!(LockText::parse("", &saved_on_windows).unwrap().to_string(), text);
    }

    #[test]
    fn a_fault_is_named_at_its_line() {
        assert_eq!(fault("approval format 1\n<<<<<<< HEAD\n").0, 2);
        assert_eq!(fault("approval format 1\nbody/a hash 1\nbody/a hash 2\n").0, 3);
        assert_eq!(fault("approval format 1\n\nbody/a\n").0, 3);
        assert_eq!(
            fault("#\napproval format 2\n"),
            (2, "the lock has format 2, and this release reads 1".into())
        );
        assert_eq!(fault("").0, 1);
    }
}
