//! The plan `world`: what belongs to no one body or strate.

use super::{Error, Packed, Season, plan, table, text_enum};
use crate::rules::{RuleTable, RuleTables};

plan! {
    /// Systems, gates, corporations, the index of names and the rule tables that clients need.
    pub struct World {
        /// In the order of their ids.
        systems: Vec<System>,
        /// In the order of the bodies' ids.
        bodies: Vec<SystemBody>,
        /// Each gate in both directions.
        gates: Vec<Gate>,
        /// In the order of their ids.
        corporations: Vec<Corporation>,
        /// What bodies and systems are called in text.
        names: Vec<IndexedName>,
        /// In the order of their names.
        rules: Vec<ShippedRules>,
    }
}

table! {
    /// A star system.
    pub struct System in "systems" {
        /// Its stable id.
        system_id: String,
        /// What players read.
        name: String,
        /// `epicenter`, `regional`, `backwater`, `passage` or `waypoint`.
        world_tier: String,
        /// From 1 to 5.
        economic_tier: u8,
        /// `egalitarian`, `moderate`, `stratified` or `extreme`.
        distribution_index: String,
    }
}

table! {
    /// A body's place among the systems, so that a client knows it before loading the body.
    pub struct SystemBody in "system_bodies" {
        /// The body's id.
        body_id: String,
        /// What players read.
        name: String,
        /// Its system.
        system_id: String,
    }
}

table! {
    /// A jump from one system to another.
    pub struct Gate in "gates" {
        /// Where it starts.
        system_id: String,
        /// Where it ends.
        to_system_id: String,
    }
}

table! {
    /// An owner of settlements.
    pub struct Corporation in "corporations" {
        /// Its stable id.
        corporation_id: String,
        /// What players read.
        name: String,
        /// The full id of a settlement.
        headquarters: Option<String>,
        /// Its health when the season was planned, from 0 to 1000.
        health_permille: u16,
    }
}

text_enum! {
    /// What an indexed name stands for.
    pub enum NamedKind {
        /// A body.
        Body = "body",
        /// A system.
        System = "system",
    }
}

table! {
    /// A name or an alias.
    pub struct IndexedName in "names" {
        /// As the author wrote it.
        name: String,
        /// The kind of thing that it names.
        kind: NamedKind,
        /// That thing's id.
        id: String,
    }
}

table! {
    /// A rule table from which clients derive.
    pub struct ShippedRules in "rule_tables" {
        /// The stem of its file.
        name: String,
        /// Its header and rows.
        cells: Packed<RuleTable>,
    }
}

impl World {
    /// Its plan id.
    pub const ID: &str = "world";

    /// The shipped rule tables.
    pub fn rule_tables(&self) -> RuleTables {
        RuleTables(
            self.rules.iter().map(|rules| (rules.name.clone(), rules.cells.0.clone())).collect(),
        )
    }
}

impl Season {
    /// Loads and verifies the plan `world`.
    pub fn world(&self) -> Result<World, Error> {
        self.load(World::ID)
    }
}
