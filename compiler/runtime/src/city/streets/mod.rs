//! The street plan: the city and its outskirts cut into convex patches, with a street on each side.
//!
//! Whatever stands in a patch keeps at least three tiles from anything in another, so the streets
//! are one walkable network whatever the plan.

mod arrangement;
mod lattice;
mod outline;
mod patch;
mod paving;

use serde::{Deserialize, Serialize};

pub use outline::Outline;
pub use patch::{Patch, StreetPlan};

use super::shape::TILE;

/// How an archetype arranges its streets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pattern {
    /// One axis that ends at the facility.
    Spine,
    /// Rings and spokes round a hub.
    Radial,
    /// Two or three unlike plans side by side.
    Nodes,
    /// Two grids that meet at a guarded line.
    Collision,
    /// Voronoi cells.
    Patches,
}

/// What runs along a patch's side. Each patch lays its own half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
// A whole word leaves a side without padding, which is slow to copy.
#[repr(u64)]
pub enum Street {
    /// For walkers alone.
    Lane,
    Narrow,
    Plain,
    /// Has a town wall on its outer side.
    Walled,
    Avenue,
    /// Lined with trees.
    Boulevard,
    /// Has a railway down its middle.
    Spine,
    /// Has a barrier, with a checkpoint wherever a street crosses.
    Frontier,
}

impl Street {
    /// From its middle to the lots.
    pub fn half_width(self) -> i64 {
        TILE * match self {
            Self::Lane => 2,
            Self::Narrow => 5,
            Self::Plain => 7,
            Self::Avenue => 11,
            Self::Walled => 13,
            Self::Boulevard => 15,
            Self::Frontier => 18,
            Self::Spine => 22,
        }
    }

    /// From its middle to the pavement.
    pub fn kerb(self) -> i64 {
        TILE * match self {
            Self::Lane => -1,
            Self::Narrow => 3,
            Self::Plain => 4,
            Self::Avenue | Self::Boulevard => 7,
            Self::Walled => 11,
            Self::Frontier | Self::Spine => 15,
        }
    }
}
