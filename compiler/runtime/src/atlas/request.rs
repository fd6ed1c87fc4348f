//! What an author asked of a body's terrain, and what the finished land gave.

use crate::season::{table, text_enum};

text_enum! {
    /// What happens when a request is not met.
    pub enum Priority {
        /// The build fails.
        Hard = "hard",
        /// It gets a score, and the build goes on.
        Soft = "soft",
        /// It is only looked for, and changes no land.
        Suggest = "suggest",
    }
}

text_enum! {
    /// How far a request was met.
    pub enum Satisfaction {
        /// In full.
        Satisfied = "satisfied",
        /// With a score of at least a half.
        Partly = "partly",
        /// Less than that.
        Unsatisfied = "unsatisfied",
    }
}

table! {
    /// An intent or a recipe's count, measured on the finished terrain and its drainage.
    pub struct Request in "requests" {
        /// Its body.
        body_id: String,
        /// An intent's id, or `counts/` and the count's key.
        request_id: String,
        /// An intent's kind, or `count`.
        kind: String,
        /// What players read, if its author named it.
        name: Option<String>,
        /// As it was applied, after the recipe's conflict rule.
        priority: Priority,
        /// How far it was met.
        state: Satisfaction,
        /// From 0 to 100. A suggestion has none.
        score_percent: Option<u8>,
        /// Each thing that was asked and what was reached, a line each.
        reasons: String,
        /// Where it was found, in millionths of a degree.
        lat_udeg: Option<i32>,
        /// Its longitude.
        lon_udeg: Option<i32>,
        /// What it became, between spaces: `water/ID` for a lake, sink, sea or river segment,
        /// `pass/CELL` and `range/ID`.
        features: String,
    }
}
