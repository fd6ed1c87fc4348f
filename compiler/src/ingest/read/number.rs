//! Numbers as people type them. What could be two numbers is refused, never guessed.

use crate::ingest::fields::{Quantity, Unit};
use crate::text::fold;

/// Which sign a file puts before fractions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
    Unknown,
}

impl DecimalMark {
    /// The mark that a cell proves, as `0,5` and `1.234,5` do and `1,234` does not.
    pub fn shown_by(cell: &str) -> Option<Self> {
        let digits = cell.strip_prefix('-').unwrap_or(cell);
        if !digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',')) {
            return None;
        }
        let (whole, _) =
            digits.rsplit_once(['.', ',']).filter(|(_, fraction)| !fraction.is_empty())?;
        plain_digits(digits, Self::Unknown, false).ok().filter(|plain| plain.contains('.'))?;
        Some(if digits[whole.len()..].starts_with('.') { Self::Point } else { Self::Comma })
    }
}

/// Why a value was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// Completes a sentence that starts with the value.
    pub cause: String,
    pub hint: String,
}

impl Refusal {
    pub fn new(cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { cause: cause.into(), hint: hint.into() }
    }

    fn no_number() -> Self {
        Self::new(
            "is not a number",
            "write digits, as in `35000`, `35,000`, `70k` or `1.2 million`",
        )
    }
}

const HEDGES: &[&str] = &[
    "~",
    "≈",
    "approximately",
    "approx.",
    "approx",
    "about",
    "around",
    "roughly",
    "circa",
    "ca.",
    "c.",
    "est.",
    "wave",
    "tier",
];

pub fn read(text: &str, quantity: Quantity, mark: DecimalMark) -> Result<f64, Refusal> {
    let is_bare = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let value = match text.parse() {
        Ok(value) if is_bare => value,
        _ if quantity.unit == Unit::Bearing
            && let Some(degrees) = compass_point(text) =>
        {
            degrees
        }
        _ => read_loosely(text, quantity, mark)?,
    };
    let Quantity { least, most, .. } = quantity;
    if !(least..=most).contains(&value) {
        let is_open_ended = value < least && most >= 1e6;
        let end = if is_open_ended { "up".to_owned() } else { format!("to {most}") };
        return Err(Refusal::new("is out of range", format!("write a number from {least} {end}")));
    }
    if quantity.is_whole() && value.fract() != 0.0 {
        return Err(Refusal::new("is not a whole number", "round it"));
    }
    Ok(value + 0.0)
}

/// The bearing of `SW`, `south-west` or `westerly`.
fn compass_point(text: &str) -> Option<f64> {
    const POINTS: [&str; 16] = [
        "n", "nne", "ne", "ene", "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw",
        "nw", "nnw",
    ];
    let words = fold(text).replace('_', "").replace("erly", "");
    let initials = ["north", "east", "south", "west"]
        .iter()
        .fold(words, |words, word| words.replace(word, &word[..1]));
    POINTS.iter().position(|point| *point == initials).map(|index| index as f64 * 22.5)
}

fn read_loosely(text: &str, quantity: Quantity, mark: DecimalMark) -> Result<f64, Refusal> {
    let lower = text.to_lowercase().replace(['−', '–'], "-");
    let (stated, remark) = match lower.split_once('(') {
        Some((stated, remark)) => {
            (stated, remark.strip_suffix(')').ok_or_else(Refusal::no_number)?)
        }
        None => (lower.as_str(), ""),
    };
    let mut rest = stated.trim();
    while let Some(after) = HEDGES.iter().find_map(|hedge| rest.strip_prefix(hedge)) {
        rest = after.trim_start();
    }
    let is_negative = rest.starts_with('-');
    let (digits, rest) = split_digits(rest.strip_prefix(['-', '+']).unwrap_or(rest));
    let (exponent, mut rest) = split_exponent(rest);
    if let Some(error) =
        ["±", "+/-", "+-"].iter().find_map(|sign| rest.trim_start().strip_prefix(sign))
    {
        rest = split_digits(error.trim_start()).1;
    }
    if !digits.contains(|c: char| c.is_ascii_digit()) {
        return Err(Refusal::no_number());
    }
    if rest.contains(|c: char| c.is_ascii_digit()) {
        return Err(Refusal::new(
            "holds more than one number",
            "choose one, and put any remark in brackets after it",
        ));
    }

    let mut scale = Scale { power_of_ten: exponent, factor: 1.0 };
    for word in rest.replace('°', " ").split_whitespace() {
        let unknown = || {
            Refusal::new(
                format!("ends in `{word}`, which is no unit of this field"),
                "put a remark in brackets after the number",
            )
        };
        scale = scale.times(Scale::of(word, quantity.unit).ok_or_else(unknown)?);
    }
    scale = scale.times(Scale::of(remark.trim(), quantity.unit).unwrap_or(Scale::ONE));
    if is_negative && scale.factor < 0.0 {
        return Err(Refusal::new("has both a sign and a direction", "keep one of them"));
    }
    let counts_ones = quantity.is_whole() && scale.power_of_ten == 0;
    let plain = plain_digits(digits, mark, counts_ones)?;
    // Shifting the exponent in text keeps `1.1 million` exact.
    let value: f64 =
        format!("{plain}e{}", scale.power_of_ten).parse().map_err(|_| Refusal::no_number())?;
    Ok(if is_negative { -value } else { value } * scale.factor)
}

fn is_spacer(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\'' | '’' | '_')
}

/// The leading digits with the signs between them, and what follows.
fn split_digits(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !(c.is_ascii_digit() || matches!(c, '.' | ',') || is_spacer(c)));
    text.split_at(text[..end.unwrap_or(text.len())].trim_end_matches(is_spacer).len())
}

fn split_exponent(text: &str) -> (i32, &str) {
    let exponent = || {
        let signed = text.strip_prefix('e')?;
        let rest =
            signed.trim_start_matches(['+', '-']).trim_start_matches(|c: char| c.is_ascii_digit());
        Some((signed[..signed.len() - rest.len()].parse::<i16>().ok()?.into(), rest))
    };
    exponent().unwrap_or((0, text))
}

/// Digits without grouping, and with a point before any fraction.
fn plain_digits(digits: &str, mark: DecimalMark, counts_ones: bool) -> Result<String, Refusal> {
    let misgrouped = || {
        Refusal::new(
            "has its digits in odd groups",
            "write one number without separators, as in `35000` or `3.5`",
        )
    };
    let Some(at) = digits.rfind(['.', ',']) else {
        return ungrouped(digits).ok_or_else(misgrouped);
    };
    let (whole, fraction) = (&digits[..at], &digits[at + 1..]);
    let sign = if digits[at..].starts_with('.') { DecimalMark::Point } else { DecimalMark::Comma };
    let as_decimal = ungrouped(whole)
        .filter(|_| {
            !whole.contains(&digits[at..=at]) && fraction.bytes().all(|byte| byte.is_ascii_digit())
        })
        .map(|whole| format!("{whole}.{fraction}"));
    match (as_decimal, ungrouped(digits)) {
        (Some(decimal), Some(grouped)) => match mark {
            _ if mark == sign && !counts_ones => Ok(decimal),
            // A count has no decimals, so only a file that marks decimals this way leaves doubt.
            _ if mark != sign && (counts_ones || mark != DecimalMark::Unknown) => Ok(grouped),
            _ => Err(Refusal::new(
                format!("could be {grouped} or {decimal}"),
                format!("write `{grouped}`, or `{digits}0` for the smaller"),
            )),
        },
        (decimal, grouped) => decimal.or(grouped).ok_or_else(misgrouped),
    }
}

/// The digits of `1234`, `1,234,567`, `1 234` or `12,34,567`.
fn ungrouped(digits: &str) -> Option<String> {
    let Some(separator) = digits.chars().find(|c| !c.is_ascii_digit()) else {
        return Some(digits.to_owned());
    };
    let groups: Vec<&str> = digits.split(separator).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return None };
    let all_of = |length| middle.iter().all(|group| group.len() == length);
    let is_regular = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (all_of(3) || separator == ',' && first.len() < 3 && all_of(2));
    Some(groups.concat())
        .filter(|joined| is_regular && joined.bytes().all(|byte| byte.is_ascii_digit()))
}

/// What a word after a number multiplies it by.
#[derive(Clone, Copy)]
struct Scale {
    power_of_ten: i32,
    factor: f64,
}

impl Scale {
    const ONE: Self = Self { power_of_ten: 0, factor: 1.0 };

    fn of(word: &str, unit: Unit) -> Option<Self> {
        use Unit::{Bearing, Count, Kilometres, Latitude, Longitude, Metres, Plain, Share, Years};
        let metre = if unit == Kilometres { -3 } else { 0 };
        let (power_of_ten, factor) = match (word.trim_end_matches('.'), unit) {
            ("m" | "metre" | "metres" | "meter" | "meters", Metres | Kilometres) => (metre, 1.0),
            (
                "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers",
                Metres | Kilometres,
            ) => (metre + 3, 1.0),
            ("ft" | "feet", Metres | Kilometres) => (metre, 0.3048),
            ("mi" | "mile" | "miles", Metres | Kilometres) => (metre, 1609.344),
            ("k" | "thousand" | "thousands", _) => (3, 1.0),
            ("million" | "millions", _) | ("m" | "mn" | "mil" | "mio", Count) => (6, 1.0),
            ("billion" | "billions", _) | ("b" | "bn", Count) => (9, 1.0),
            ("trillion", _) => (12, 1.0),
            (
                "people" | "inhabitants" | "residents" | "souls" | "st" | "nd" | "rd" | "th"
                | "wave",
                Count,
            ) => (0, 1.0),
            ("y" | "yr" | "yrs" | "year" | "years" | "ago" | "old", Years) => (0, 1.0),
            ("century" | "centuries", Years) => (2, 1.0),
            ("deg" | "degrees", Bearing | Latitude | Longitude)
            | ("n" | "north", Latitude)
            | ("e" | "east", Longitude) => (0, 1.0),
            ("s" | "south", Latitude) | ("w" | "west", Longitude) => (0, -1.0),
            ("%", Share | Plain) => (-2, 1.0),
            _ => return None,
        };
        Some(Self { power_of_ten, factor })
    }

    fn times(self, other: Self) -> Self {
        Self {
            power_of_ten: self.power_of_ten + other.power_of_ten,
            factor: self.factor * other.factor,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::DecimalMark::{Comma, Point, Unknown};
    use super::Unit::{Bearing, Count, Kilometres, Latitude, Longitude, Metres, Share, Years};
    use super::*;

    fn any_size(unit: Unit) -> Quantity {
        Quantity { unit, least: -1e15, most: 1e15 }
    }

    #[test]
    fn loose_numbers_are_read_to_their_values() {
        #[rustfmt::skip]
        let cases = [
            ("35,000", Count, Point, 35e3), ("35 000", Count, Point, 35e3), ("35\u{202f}000", Count, Comma, 35e3),
            ("35'000", Count, Point, 35e3), ("35.000", Count, Comma, 35e3), ("35,000", Count, Unknown, 35e3),
            ("1.234.567", Count, Point, 1_234_567.0), ("12,34,567", Count, Point, 1_234_567.0),
            ("~180,000 (and falling)", Count, Point, 18e4), ("70k", Count, Point, 7e4), ("3 (million)", Count, Point, 3e6),
            ("1.1 million", Count, Point, 11e5), ("1,2 Mio.", Count, Comma, 12e5), ("1.234M", Count, Point, 1_234e3),
            ("1.23E+06", Count, Point, 123e4), ("4000.0", Count, Point, 4e3), ("Wave 2", Count, Point, 2.0),
            ("6371 km", Kilometres, Point, 6371.0), ("500 m", Kilometres, Point, 0.5), ("1.5km", Metres, Point, 1500.0),
            ("1737.5±0.1", Kilometres, Point, 1737.5), ("170.±25.", Kilometres, Point, 170.0), (".5", Share, Point, 0.5),
            ("6,371", Kilometres, Point, 6371.0), ("6,371", Kilometres, Comma, 6.371), ("3389,5", Kilometres, Point, 3389.5),
            ("1.234,5", Metres, Unknown, 1234.5), ("−3,760", Metres, Point, -3760.0), ("0,125", Share, Point, 0.125),
            ("~500 years ago", Years, Point, 500.0), ("213 (estimate)", Years, Point, 213.0), ("80%", Share, Point, 0.8),
            ("34.2° S", Latitude, Point, -34.2), ("118W", Longitude, Point, -118.0), ("12E", Longitude, Point, 12.0),
            ("South-westerly", Bearing, Point, 225.0), ("NNE", Bearing, Point, 22.5), ("270°", Bearing, Point, 270.0),
        ];
        for (text, unit, mark, value) in cases {
            assert_eq!(read(text, any_size(unit), mark), Ok(value), "{text}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused_with_its_cause() {
        #[rustfmt::skip]
        let cases = [
            ("Hundreds", Count, Point, "is not a number"), ("(500)", Count, Point, "is not a number"),
            ("NaN", Metres, Point, "is not a number"), ("<500", Count, Point, "is not a number"),
            ("300-400", Years, Point, "holds more than one number"), ("2026-05-02", Years, Point, "holds more than one number"),
            ("35.000", Count, Point, "could be 35000 or 35.000"), ("12,104", Kilometres, Unknown, "could be 12104 or 12.104"),
            ("1,5", Count, Point, "is not a whole number"), ("12 34", Count, Point, "has its digits in odd groups"),
            ("2187 AD", Years, Point, "ends in `ad`, which is no unit of this field"), ("1e999", Metres, Point, "is out of range"),
            ("-34 S", Latitude, Point, "has both a sign and a direction"),
        ];
        for (text, unit, mark, cause) in cases {
            assert_eq!(
                read(text, any_size(unit), mark).map_err(|refusal| refusal.cause),
                Err(cause.into()),
                "{text}"
            );
        }
    }

    #[test]
    fn only_an_unmistakable_cell_shows_the_decimal_mark() {
        let shown = ["0,5", "-1.234,5", "34.25", "12,104", "1.234.567", "7", "a,b", "."]
            .map(DecimalMark::shown_by);
        assert_eq!(shown, [Some(Comma), Some(Comma), Some(Point), None, None, None, None, None]);
    }

    proptest! {
        #[test]
        fn no_text_panics(text in "[-−+~0-9 .,'eE±kKmM%°()İ\u{a0}]{0,14}") {
            for mark in [Point, Comma, Unknown] {
                prop_assert!(read(&text, any_size(Metres), mark).ok().is_none_or(f64::is_finite));
            }
        }

        #[test]
        fn a_printed_number_reads_back_exactly(value in -1e9..1e9f64) {
            prop_assert_eq!(read(&value.to_string(), any_size(Metres), Point), Ok(value));
        }
    }
}
