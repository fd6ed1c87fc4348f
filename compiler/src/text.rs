//! Text as people save and type it: encodings, positions, slugs and near misses.

use std::borrow::Cow;
use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A file's text, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.strip_prefix('\u{feff}').unwrap_or(text).into();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// Like [`decode`], for parsers to which a lone CR ends no line. Every byte keeps its place.
pub fn decode_with_line_feeds(bytes: &[u8]) -> String {
    let text = decode(bytes);
    let mended = |line: Range<usize>| match text[line.clone()].strip_suffix('\r') {
        Some(content) => [content, "\n"],
        None => [&text[line], ""],
    };
    line_ranges(&text).flat_map(mended).collect()
}

/// One form for text that macOS and Windows spell with different code points.
pub fn composed(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}

/// A stretch of one line. In a workbook, a cell's row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// In characters.
    pub width: u32,
}

impl Position {
    /// The start of a file.
    pub const START: Self = Self { line: 1, column: 1, width: 0 };
}

/// Finds lines in a text, whether they end in LF, CRLF or CR.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// How many characters start before each block, so that a long line is not counted again for
    /// each of its values. Empty if every character is one byte.
    characters: Vec<usize>,
}

const BLOCK_BYTES: usize = 64;

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = line_ranges(text).map(|line| line.end);
        let ended = ends.filter(|&end| text[..end].ends_with(['\n', '\r']));
        let mut characters = Vec::new();
        if !text.is_ascii() {
            characters.push(0);
            for (index, block) in text.as_bytes().chunks(BLOCK_BYTES).enumerate() {
                characters.push(characters[index] + count_characters(block));
            }
        }
        Self { text, starts: std::iter::once(0).chain(ended).collect(), characters }
    }

    /// Where a range of bytes starts, and how much of that line it covers.
    pub fn position(&self, bytes: Range<usize>) -> Position {
        let start = self.text.floor_char_boundary(bytes.start);
        let line = self.starts.partition_point(|&line_start| line_start <= start);
        let content = self.content(line - 1);
        let end = self.text.floor_char_boundary(bytes.end).min(content.end).max(start);
        let [first, start, end] = [content.start, start, end].map(|at| self.characters_before(at));
        Position {
            line: line as u32,
            column: (start - first) as u32 + 1,
            width: (end - start) as u32,
        }
    }

    fn characters_before(&self, byte: usize) -> usize {
        let within_block = &self.text.as_bytes()[byte - byte % BLOCK_BYTES..byte];
        let before_block = self.characters.get(byte / BLOCK_BYTES);
        before_block.map_or(byte, |count| count + count_characters(within_block))
    }

    /// The bytes of the line at an index, without its ending.
    fn content(&self, index: usize) -> Range<usize> {
        let start = self.starts[index];
        let end = self.starts.get(index + 1).copied().unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len()
    }

    /// The bytes that a position covers.
    pub fn bytes(&self, position: Position) -> Option<Range<usize>> {
        let (line, start) = (self.line(position.line)?, self.starts[position.line as usize - 1]);
        let offset = |characters: u32| {
            start + line.char_indices().nth(characters as usize).map_or(line.len(), |(at, _)| at)
        };
        let before = position.column.checked_sub(1)?;
        Some(offset(before)..offset(before + position.width))
    }

    /// The line with that number, without its ending.
    pub fn line(&self, number: u32) -> Option<&'a str> {
        let index = (number as usize).checked_sub(1).filter(|&index| index < self.starts.len())?;
        Some(&self.text[self.content(index)])
    }
}

/// The bytes of each line, with its ending.
pub fn line_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &text.as_bytes()[start..];
        let length = match rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')) {
            Some(end) if rest[end..].starts_with(b"\r\n") => end + 2,
            Some(end) => end + 1,
            None => rest.len(),
        };
        start += length;
        (length > 0).then_some(start - length..start)
    })
}

/// The words of a name in lower case, joined by hyphens: `Kael's Rest` is `kaels-rest`.
pub fn slug(text: &str) -> String {
    join_words(text, '-')
}

/// The same, joined by underscores: the form of field names and choices.
pub fn fold(text: &str) -> String {
    join_words(text, '_')
}

fn join_words(text: &str, joint: char) -> String {
    let text: Cow<str> = if text.is_ascii() { text.into() } else { text.nfkc().collect() };
    let mut joined = String::with_capacity(text.len());
    let mut between_words = false;
    for c in text.chars().filter(|c| !matches!(c, '\'' | '’' | '\u{ad}' | '\u{200b}')) {
        if c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c)) {
            if std::mem::take(&mut between_words) {
                joined.push(joint);
            }
            match c.is_ascii() {
                true => joined.push(c.to_ascii_lowercase()),
                false => joined.extend(c.to_lowercase()),
            }
        } else {
            between_words = !joined.is_empty();
        }
    }
    joined
}

/// How many slips of the keyboard lie between two words, if few enough to be a typo.
pub fn typos(typed: &str, meant: &str) -> Option<usize> {
    let lengths = [typed, meant].map(|word| word.chars().count());
    let allowed = (lengths[0].max(lengths[1]) / 4).clamp(1, 3);
    (lengths[0].abs_diff(lengths[1]) <= allowed)
        .then(|| strsim::osa_distance(typed, meant))
        .filter(|&distance| distance <= allowed)
}

/// The candidate that `typed` most probably stands for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed);
    let near = candidates.into_iter().filter_map(|word| Some((typos(&typed, &fold(word))?, word)));
    near.min().map(|(_, word)| word)
}

/// A hint for a word that is none of `choices`: the near miss, or else the list.
pub fn suggest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 16;
    let choices: Vec<&str> = choices.into_iter().collect();
    match closest(typed, choices.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if choices.is_empty() => "there are none yet".to_owned(),
        None if choices.len() > MOST_LISTED => {
            format!("use one of {}, …", choices[..MOST_LISTED].join(", "))
        }
        None => format!("use one of {}", choices.join(", ")),
    }
}

/// Text that cannot steer a terminal. It keeps its number of characters.
pub fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if steers(c) && !matches!(c, '\n' | '\t') { '�' } else { c }).collect()
}

/// Printable text that cannot pass for several lines of a report.
pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

/// The start of a long value.
pub fn abridged(text: &str) -> String {
    let start: String = text.chars().take_while(|&c| c != '\n').take(60).collect();
    if start.len() < text.trim_end().len() { start + "…" } else { start }
}

/// A cell that a spreadsheet will not run as a formula.
pub fn inert(cell: String) -> String {
    let is_number = cell.parse().is_ok_and(f64::is_finite);
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number;
    if is_formula { format!("'{cell}") } else { cell }
}

/// `1 city`, `3,228 cities`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count as u64), if count == 1 { one } else { many })
}

/// The first few items, and a count of the rest: `a, b, c and 5 more`.
pub fn listed(items: &[impl AsRef<str>]) -> String {
    const MOST: usize = 4;
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items[..] {
        [] => "nothing".to_owned(),
        [only] => only.to_owned(),
        [ref first @ .., last] if first.len() < MOST => format!("{} and {last}", first.join(", ")),
        _ => format!(
            "{} and {} more",
            items[..MOST - 1].join(", "),
            grouped((items.len() + 1 - MOST) as u64)
        ),
    }
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_keeps_letters_of_any_script() {
        assert_eq!(slug("  Kael's  Rest! "), "kaels-rest");
        assert_eq!(slug("Новый Орлеан"), "новый-орлеан");
        assert_eq!(slug("नई दिल्ली"), "नई-दिल्ली");
        assert_eq!(slug("Sa\u{303}o Paulo"), slug("São Paulo"));
        assert_eq!(fold("Radius (km)"), "radius_km");
    }

    #[test]
    fn positions_count_characters_under_any_line_ending() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = ["a", "été: 12", "b"].join(ending);
            let start = text.find("12").unwrap();
            let lines = Lines::new(&text);
            assert_eq!(
                lines.position(start..text.len()),
                Position { line: 2, column: 6, width: 2 }
            );
            assert_eq!(lines.line(2), Some("été: 12"));
        }
    }

    #[test]
    fn every_position_in_a_long_line_leads_back_to_its_bytes() {
        let text = format!("é\r\n{}", "a€𠮷é".repeat(50));
        let lines = Lines::new(&text);
        for (at, c) in text.char_indices().skip(3) {
            let bytes = at..at + c.len_utf8();
            assert_eq!(lines.bytes(lines.position(bytes.clone())), Some(bytes));
        }
    }

    #[test]
    fn counts_are_grouped_in_thousands() {
        let shown = [1, 999, 3228, 1_000_000].map(|count| counted(count, "city", "cities"));
        assert_eq!(shown, ["1 city", "999 cities", "3,228 cities", "1,000,000 cities"]);
    }
}
