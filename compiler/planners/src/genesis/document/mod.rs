//! The three documents that an author writes: a vocabulary, a world recipe and intents.
//!
//! What they serialise to is what can affect a plan, so titles and definitions are left out.

mod intent;
mod recipe;
mod values;
mod vocabulary;

pub use intent::{
    Anchor, Feature, Intent, IntentKind, Intents, Place, Placement, TerrainWishes, WaterWishes,
};
pub use recipe::{
    Basins, Coast, Compass, ConflictRule, Count, CountKind, Craton, CratonPlacement, Globe, Orogen,
    OrogenPlacement, Rainfall, Recipe, Surface,
};
pub use values::{Fault, LatitudeBand, SchemaVersion, Share, Span, Whole, Within};
pub use vocabulary::{
    AgeBand, BasinKind, CratonKind, HighlandKind, IslandPolicy, IsthmusPolicy, OrogenKind, Token,
    Vocabulary,
};

/// How a choice is written in a document.
pub fn word(choice: impl serde::Serialize) -> String {
    let word = serde_json::to_value(choice).ok();
    word.as_ref().and_then(|word| word.as_str()).unwrap_or_default().to_owned()
}
