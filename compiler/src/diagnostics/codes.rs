//! Every diagnostic code. `docs/diagnostics.md` is written from these lists.

use super::Severity::{self, Error, Note, Warning};

/// A kind of diagnostic.
pub struct Code {
    pub name: &'static str,
    pub severity: Severity,
    /// What it means, for the manual.
    pub meaning: &'static str,
    /// Whether `seasonc fix` mends it.
    pub is_gap: bool,
}

const fn code(name: &'static str, severity: Severity, meaning: &'static str) -> Code {
    Code { name, severity, meaning, is_gap: false }
}

const fn gap(name: &'static str, meaning: &'static str) -> Code {
    Code { name, severity: Warning, meaning, is_gap: true }
}

/// Faults of the command or of the project's own files.
#[rustfmt::skip]
pub const PROJECT: &[Code] = &[
    code("usage", Error, "The command line is wrong."),
    code("failed", Error, "A file could not be read or written, or a query failed. The message gives the cause."),
    code("no-project", Error, "No project was found here or above, or its content folder is missing."),
    code("unknown-season", Error, "No season has that name, or `from_season` or `until_season` looks like no season's name."),
    code("bad-settings", Error, "`season.toml` or `seasonc.toml` has a wrong key or value, or `.seasoncignore` a wrong pattern."),
    code("bad-rule", Error, "A rule table or recipe in `content/rules` is wrong."),
    code("bad-check", Error, "A file in `sql/checks` does not run, tries to write, or does not end."),
    code("partial-content", Note, "`sql`, `fix` or `explain` ran on content that has errors, so values may be missing."),
    code("database-rebuilt", Note, "`systems.db` was damaged or came from another version. It was set aside and made anew."),
];

/// Faults in pages, sheets and heightmaps.
#[rustfmt::skip]
pub const CONTENT: &[Code] = &[
    code("too-large", Error, "A limit is passed: 16 MiB a page or recipe, 256 MiB or 2²⁴ cells a sheet, nesting 64 deep, 50,000 cities a body."),
    code("outside-project", Error, "A path or a symbolic link leads out of the project and its content folder."),
    code("bad-front-matter", Error, "A page's front matter is not YAML."),
    code("bad-sheet", Error, "A sheet has no header, an unclosed quote or a row that is too long, or a workbook is damaged."),
    code("transposed-sheet", Error, "A sheet has a column for each thing, not a row."),
    code("unread-sheet", Warning, "A sheet looks like a list of things, but nothing says of which kind."),
    code("unknown-type", Warning, "A page was read as prose, but its `type` is close to a kind."),
    code("unknown-field", Warning, "A field is unknown, and close to a known one that is missing."),
    code("duplicate-field", Error, "One page or row gives a field two values."),
    code("bad-value", Error, "A value is unreadable, ambiguous or out of range."),
    code("unknown-value", Error, "A value is none of its field's choices."),
    code("missing-field", Error, "A field that has no fallback is missing."),
    code("conflicting-fields", Error, "Two fields of one thing exclude each other."),
    code("duplicate-id", Error, "Two things of one kind have one id."),
    code("duplicate-capital", Error, "Two cities of one body are its capital."),
    code("unknown-reference", Error, "A reference names nothing in this season."),
    code("ambiguous-reference", Error, "A reference or an overlay's row fits several things."),
    code("overlay-conflict", Error, "An overlay gives a field that already has another value."),
    code("left-out", Note, "Cities are left out with their body, which is a draft or belongs to other seasons."),
    code("bad-heightmap", Error, "A heightmap is missing, damaged or not described fully."),
    code("heightmap-assumption", Note, "Voids were filled, or a heightmap's units were inferred."),
    gap("missing-founding-age", "An inhabited body's founding age was rolled from its settlement wave."),
    gap("missing-economy", "A system's `world_tier`, `economic_tier` or `distribution_index` took its fallback."),
    gap("missing-radius", "A globe took the radius of its planet class."),
    gap("loose-spelling", "An economic role is not spelt as the rule tables spell it."),
    code("generated-terrain", Note, "A body has no heightmap or recipe, so its class's recipe is used."),
];

/// What the planners find, and what goes wrong with a built season.
#[rustfmt::skip]
pub const PLANNING: &[Code] = &[
    code("bad-descent", Error, "The `[strates]` table has a wrong count, depth, tag, veto, player or parameter."),
    code("unknown-recipe", Error, "No recipe, vocabulary or file of intents has that name."),
    code("bad-recipe", Error, "A world recipe, vocabulary, intent, outline or size has a wrong key, token or value."),
    code("unmet-request", Error, "The finished terrain does not meet a hard count or intent."),
    code("unmet-wish", Warning, "The finished terrain does not fully meet a soft count or intent."),
    code("unmet-suggestion", Note, "The finished terrain does not have what was suggested."),
    code("player-too-large", Error, "The player does not fit a recipe, or its passages do not fit in a strate's height."),
    code("unfit-strate", Error, "No candidate for a strate could be laid out and pass the gates."),
    code("unproved-route", Error, "No candidate for a strate has a route that is proved."),
    code("lock-cannot-hold", Error, "An approved decision no longer fits the content."),
    code("pin-off-map", Error, "A city is pinned outside its body's map."),
    code("pin-at-sea", Error, "A city is pinned at sea, more than three cells from land."),
    code("pin-moved", Note, "A city that is pinned in a lake or just offshore was moved to the nearest land, or to orbit if there is none."),
    code("poor-site", Warning, "The best site left for a city suits its role poorly."),
    code("no-site", Warning, "No site that a city could use was left, so it stands near the centre of a province."),
    code("site-lost", Error, "The approved site of a settlement is no longer dry land."),
    code("name-taken", Error, "An authored name is one that was generated and approved for something else."),
];

/// What goes wrong with a built season, its lock or its review.
#[rustfmt::skip]
pub const REVIEW: &[Code] = &[
    code("not-built", Error, "The season has no `plans.db` yet."),
    code("unknown-id", Error, "The season has no body, city or strate of that id or name."),
    code("bad-point", Error, "A line that `probe` read is not three numbers."),
    code("bad-plans", Error, "A plan file is missing, damaged, altered or too new, or has another hash than was asked for."),
    code("bad-lock", Error, "`season.lock` has merge markers, a damaged line or an unknown version."),
    code("seed-changed", Error, "A locked body or strate was rolled from another seed than the season now has."),
    code("not-locked", Error, "`unlock` was given something that the lock does not hold."),
    code("not-approved", Error, "The season has no approval, or under `--locked` the build is not the approved one."),
    code("denied-change", Error, "`diff --deny` found a change of that grade that `--allow` does not list."),
];

/// What stops `fix` and `migrate`.
#[rustfmt::skip]
pub const MENDING: &[Code] = &[
    code("bad-worksheet", Error, "A worksheet's cell names no gap, or holds a value that its field refuses."),
    code("stale-worksheet", Error, "Another value has been written at the source since the worksheet was made."),
    code("bad-migration", Error, "A migration under review does not run, or allows a loss without a reason."),
    code("unsafe-migration", Error, "A migration would lose values, break a foreign key or break a query."),
];

/// The lists, each under its heading in the manual.
pub const GROUPS: [(&str, &[Code]); 5] = [
    ("Projects", PROJECT),
    ("Content", CONTENT),
    ("Planning", PLANNING),
    ("Review", REVIEW),
    ("Mending", MENDING),
];

pub fn all() -> impl Iterator<Item = &'static Code> {
    GROUPS.into_iter().flat_map(|(_, codes)| codes)
}

pub fn find(name: &str) -> Option<&'static Code> {
    all().find(|code| code.name == name)
}
