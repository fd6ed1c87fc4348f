//! References as people write them: a name, a `[[wikilink]]` or a `[markdown](link.md)`.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use crate::text::slug;

/// The path that a link leads to, without its label or heading.
fn target(text: &str) -> Option<Cow<'_, str>> {
    let text = text.trim_matches(['“', '”', '"']).trim_start_matches('!');
    if let Some(inside) = text.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]")) {
        return Some(inside.split(['|', '#', '^']).next()?.trim().into());
    }
    let (_, address) = text.strip_prefix('[')?.strip_suffix(')')?.rsplit_once("](")?;
    let address = address.split(" \"").next()?.trim_matches(['<', '>', ' ']);
    Some(percent_decode_str(address.split('#').next()?).decode_utf8_lossy())
}

/// The name of the page that a link leads to. Other text is its own name.
pub fn target_name(text: &str) -> Cow<'_, str> {
    match target(text) {
        Some(path) => {
            path.trim_end_matches(".md").rsplit('/').next().unwrap_or_default().to_owned().into()
        }
        None => text.into(),
    }
}

/// What a reference is looked up by: the slug of the name, after that of its folder or body if it
/// gives one, as in `mars/oxide`.
pub fn key(text: &str) -> String {
    let path = target(text).unwrap_or(text.into());
    let steps = path.trim_end_matches(".md").split('/').map(slug).filter(|step| !step.is_empty());
    let steps: Vec<String> = steps.collect();
    steps[steps.len().saturating_sub(2)..].join("/")
}

/// A path from the page, or `[[name]]` for a file that may lie anywhere in the content.
pub fn file(text: &str) -> String {
    match target(text) {
        Some(name) if text.contains("[[") => format!("[[{name}]]"),
        path => path.unwrap_or(text.into()).replace('\\', "/"),
    }
}

/// How many links a text holds.
pub fn count(text: &str) -> usize {
    text.matches("[[").count() + text.matches("](").count()
}

/// The items of `A, B`, `A; B`, `[A, B]` or `[[A]] [[B]]`. Commas inside a link or quotes stay.
pub fn split_list(text: &str) -> Vec<&str> {
    let text = text.trim();
    let is_wrapped = text.starts_with("[[[") || text.starts_with('[') && !text.starts_with("[[");
    let text = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .filter(|_| is_wrapped)
        .unwrap_or(text);
    let (mut items, mut start, mut depth, mut in_quotes) = (Vec::new(), 0, 0_u32, false);
    for (at, c) in text.char_indices() {
        let starts_link =
            text[at..].starts_with("[[") && text[start..at].trim_end().ends_with("]]");
        if depth == 0 && !in_quotes && (starts_link || matches!(c, ',' | ';' | '|' | '\n')) {
            items.push(&text[start..at]);
            start = at + usize::from(!starts_link);
        }
        match c {
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            '"' => in_quotes = !in_quotes,
            _ => {}
        }
    }
    items.push(&text[start..]);
    items.into_iter().map(|item| item.trim().trim_matches('"')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_link_gives_one_key() {
        for text in [
            "Port Ares",
            "port-ares",
            "[[Port Ares]]",
            "[[Port Ares#Docks|the port]]",
            "[port](./Port%20Ares.md)",
        ] {
            assert_eq!(key(text), "port-ares", "{text}");
        }
        assert_eq!(key("[[world/Mars/Port Ares]]"), "mars/port-ares");
        assert_eq!(key("city/mars/port-ares"), "mars/port-ares");
    }

    #[test]
    fn a_cell_is_split_between_its_items_only() {
        assert_eq!(split_list("Sol; Vega, Tau Ceti"), ["Sol", "Vega", "Tau Ceti"]);
        assert_eq!(
            split_list("[[Sol, Old|home]] [[Vega]], [v](a,b.md)"),
            ["[[Sol, Old|home]]", "[[Vega]]", "[v](a,b.md)"]
        );
        assert_eq!(split_list(r#"["[[Sol]]", "Ash, Upper"]"#), ["[[Sol]]", "Ash, Upper"]);
    }
}
