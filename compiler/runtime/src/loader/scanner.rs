//! Finds the names of bodies and systems in text.

use std::cmp::Reverse;

use aho_corasick::AhoCorasick;

use crate::season::{Error, IndexedName};

/// One automaton over every name and alias. It ignores case, and takes whole words only.
#[derive(Clone, Debug)]
pub struct Scanner {
    automaton: AhoCorasick,
    names: Vec<IndexedName>,
}

impl Scanner {
    /// Indexes [`World::names`](crate::season::World::names).
    pub fn new(names: &[IndexedName]) -> Result<Self, Error> {
        let names: Vec<_> = names.iter().filter(|entry| !entry.name.is_empty()).cloned().collect();
        let automaton = AhoCorasick::new(names.iter().map(|entry| fold(&entry.name)));
        Ok(Self { automaton: automaton.map_err(Error::damaged)?, names })
    }

    /// What a text names, in its order. In `New Mars`, a name of its own hides `Mars`.
    pub fn scan(&self, text: &str) -> Vec<&IndexedName> {
        let text = fold(text);
        let is_border = |at: usize| {
            let around = [text[..at].chars().next_back(), text[at..].chars().next()];
            !around.into_iter().all(|letter| letter.is_some_and(joins_words))
        };
        let hits = self.automaton.find_overlapping_iter(&text);
        let mut hits: Vec<_> =
            hits.filter(|hit| is_border(hit.start()) && is_border(hit.end())).collect();
        hits.sort_by_key(|hit| (hit.start(), Reverse(hit.end()), hit.pattern()));

        let mut taken = 0..0;
        hits.retain(|hit| {
            if hit.start() >= taken.end {
                taken = hit.range();
            }
            hit.range() == taken
        });
        hits.iter().map(|hit| &self.names[hit.pattern()]).collect()
    }
}

fn fold(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}

/// Thai, Lao, Chinese and Japanese set no spaces, so any of their letters may end a word.
fn joins_words(letter: char) -> bool {
    letter.is_alphanumeric() && !matches!(letter, '\u{0e00}'..='\u{0eff}' | '\u{3040}'..='\u{9fff}')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::season::NamedKind;

    fn scan(text: &str) -> Vec<String> {
        let name =
            |name: &str| IndexedName { name: name.into(), kind: NamedKind::Body, id: name.into() };
        let names = ["Mars", "New Mars", "Io", "Île d'Or", "火星"].map(name);
        Scanner::new(&names).unwrap().scan(text).iter().map(|found| found.id.clone()).collect()
    }

    #[test]
    fn only_whole_words_are_names() {
        assert_eq!(scan("Riots in the marshes of Ionia; radio silence"), [""; 0]);
        assert_eq!(scan("MARS's envoy left (Io)."), ["Mars", "Io"]);
    }

    #[test]
    fn the_longest_name_wins_unless_it_is_cut_short() {
        assert_eq!(scan("New Mars votes"), ["New Mars"]);
        assert_eq!(scan("Renew Mars now"), ["Mars"]);
    }

    #[test]
    fn any_script_and_apostrophe_will_do() {
        assert_eq!(scan("ÎLE D’OR 今日火星で"), ["Île d'Or", "火星"]);
    }
}
