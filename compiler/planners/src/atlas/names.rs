//! Names for what nobody wrote, each unique on its body.

use std::collections::{BTreeMap, HashSet};

use seasonc_runtime::Seed;
use seasonc_runtime::atlas::Body;

use super::body::Brief;
use super::geography::Geography;
use crate::{Finding, Severity};

/// After so many tries a word gains a syllable.
const TRIES_A_LENGTH: u32 = 6;
/// A register this crowded gets numbers.
const MOST_TRIES: u32 = 4 * TRIES_A_LENGTH;

pub(super) struct Namer<'a> {
    brief: &'a Brief<'a>,
    /// Names and the words that they were made from, in lower case.
    taken: HashSet<String>,
}

/// A province's key in [`Decisions::names`](super::Decisions::names).
pub(super) fn province_key(province_id: u32) -> String {
    format!("province/{province_id}")
}

impl<'a> Namer<'a> {
    /// Sets aside the authored names and the locked ones, and reports those that are both.
    pub fn new(brief: &'a Brief, findings: &mut Vec<Finding>) -> Self {
        let input = brief.input;
        let cities = input.cities.iter().map(|city| &city.name);
        let authored = cities.chain([&input.name]).chain(&input.reserved_names);
        let mut taken: HashSet<_> = authored.map(|name| name.to_lowercase()).collect();

        let features = input.lock.iter().flat_map(|lock| &lock.names);
        let seats = input.lock.iter().flat_map(|lock| &lock.settlements);
        let villages =
            seats.filter_map(|(id, seat)| Some(("city", id, &seat.generated.as_ref()?.name)));
        for (kind, key, name) in features.map(|(key, name)| ("name", key, name)).chain(villages) {
            let lower = name.to_lowercase();
            if taken.contains(&lower) {
                let city = input.cities.iter().find(|city| city.name.to_lowercase() == lower);
                let thing = city.map_or_else(
                    || Body::plan_id(&input.body_id),
                    |city| format!("city/{}", brief.settlement_id(&city.id)),
                );
                let id = format!("{kind}/{}/{key}", input.body_id);
                let message = format!("{name} is already the approved name of `{id}`");
                let hint = format!("choose another, or free it with `seasonc unlock SEASON {id}`");
                findings.push(
                    Finding::new(Severity::Error, "name-taken", thing, message)
                        .field("name")
                        .hint(hint),
                );
            }
            taken.insert(lower);
        }
        Self { brief, taken }
    }

    /// The names of the provinces and the other features, by key.
    pub fn features(&mut self, geography: &Geography) -> BTreeMap<String, String> {
        let brief = self.brief;
        let features = geography.features.iter().map(|feature| {
            (feature.key(), feature.pattern, &geography.biome(brief, feature.cell).group)
        });
        let provinces = geography.provinces.list.iter().map(|province| {
            let biome = geography.biome(brief, province.detail.centre as usize);
            (province_key(province.province_id), "province", &biome.group)
        });
        let name = |(key, kind, group): (String, &str, &String)| {
            let locked = brief.input.lock.as_ref().and_then(|lock| lock.names.get(&key).cloned());
            let seed = brief.input.seed.named("name").named(&key);
            (key, locked.unwrap_or_else(|| self.roll(kind, group, seed)))
        };
        features.chain(provinces).map(name).collect()
    }

    /// A new name for a kind of thing, among biomes of that naming group.
    pub fn roll(&mut self, kind: &str, group: &str, seed: Seed) -> String {
        let rows = self.brief.rules.patterns.iter().filter(|row| row.kind == kind);
        let rows = rows.filter(|row| row.group.as_ref().is_none_or(|own| own == group));
        let row = rows.max_by_key(|row| row.group.is_some());
        let pattern = row
            .and_then(|row| seed.named("form").pick(&row.patterns.0))
            .map_or("*", String::as_str);
        for attempt in 0.. {
            let mut word = self.word(seed.at(attempt), attempt.min(MOST_TRIES) / TRIES_A_LENGTH);
            if attempt >= MOST_TRIES {
                word = format!("{word} {}", self.taken.len() + attempt as usize);
            }
            let mut letters = word.chars();
            let capitalised: String =
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
            let name = pattern.replace('*', &capitalised);
            let forms = [word.to_lowercase(), name.to_lowercase()];
            if !forms.iter().any(|form| self.taken.contains(form)) {
                self.taken.extend(forms);
                return name;
            }
        }
        unreachable!("a numbered name is free in the end")
    }

    fn word(&self, seed: Seed, extra_syllables: u32) -> String {
        let register = self.brief.register;
        let middles = extra_syllables + u32::from(seed.named("long").chance(30));
        let lists = std::iter::repeat_n(&register.middles, middles as usize);
        let lists = std::iter::once(&register.starts).chain(lists).chain([&register.ends]);
        let mut word = String::new();
        for syllable in lists.enumerate().filter_map(|(at, list)| seed.nth(at).pick(&list.0)) {
            // A letter is not doubled where two syllables meet.
            let doubled = word.chars().next_back().and_then(|last| syllable.strip_prefix(last));
            word.push_str(doubled.unwrap_or(syllable));
        }
        word
    }
}
