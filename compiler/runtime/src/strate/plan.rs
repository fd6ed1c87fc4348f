//! The plan `strate/DEPTH`.

use serde::{Deserialize, Serialize};

use super::{Blocks, Milli, Point};
use crate::Seed;
use crate::season::{Packed, PlayerSize, plan, table, text_enum};

plan! {
    /// One layer of the descent: its rock, its water and the proved way through it.
    pub struct StratePlan {
        /// Its place in the descent.
        strate: StrateRow,
        /// The line of the player's feet, from the entrance to the exit.
        route: Vec<RoutePoint>,
        /// Places for the game's own set pieces.
        anchors: Vec<Anchor>,
        /// What clients evaluate.
        field: FieldRow,
    }
}

table! {
    /// A strate's place in the descent.
    pub struct StrateRow in "strates" {
        /// From 0 at the top.
        depth: u32,
        /// The recipe that it was rolled from.
        recipe: String,
        /// What players read.
        name: String,
        /// The height of its upper boundary.
        top_mm: i64,
        /// The height of its lower boundary.
        bottom_mm: i64,
        /// What its features were rolled with.
        seed: Seed,
        /// Whether its route crosses an arena.
        boss: bool,
        /// The way on to the next strate, if there is one.
        passage: Option<Passage>,
        /// How its rock meets the next strate's.
        boundary: Boundary,
    }
}

table! {
    /// A corner of the route, in the season's frame.
    pub struct RoutePoint in "route_points" {
        /// The strate's depth.
        depth: u32,
        /// From 0 at the entrance.
        seq: u32,
        /// East.
        x_mm: i32,
        /// North.
        y_mm: i32,
        /// Up.
        z_mm: i64,
    }
}

table! {
    /// An upright box of air on the ground, off the route, in the season's frame.
    pub struct Anchor in "anchors" {
        /// The strate's depth.
        depth: u32,
        /// What the recipe calls it, as in `treasure`.
        tag: String,
        /// The middle of its base, east.
        x_mm: i32,
        /// The middle of its base, north.
        y_mm: i32,
        /// The height of its base.
        z_mm: i64,
        /// The length of each of its sides.
        size_mm: u32,
    }
}

table! {
    /// All that is evaluated, in the strate's own frame. A [`Strate`](super::Strate) answers for
    /// its rock and its water.
    pub struct FieldRow in "strate_fields" {
        /// The strate's depth.
        depth: u32,
        /// The capsule for which the route is proved.
        player: Packed<PlayerSize>,
        /// How the route runs on into the strates above and below. The proof covers these too,
        /// since a player on a boundary stands in both strates.
        approaches: Packed<[Vec<Point>; 2]>,
        /// Materials and light.
        look: Packed<Look>,
        /// Seas, pools and rivers. The first that holds a point owns it.
        #[doc(hidden)]
        water: Packed<Vec<WaterBody>>,
        /// Points, each with the bits of the density there.
        #[doc(hidden)]
        probes: Packed<Vec<(Point, u32)>>,
        /// The rock.
        #[doc(hidden)]
        blocks: Packed<Blocks>,
    }
}

text_enum! {
    /// A way from one strate down to the next.
    #[derive(schemars::JsonSchema)]
    pub enum Passage {
        /// Straight legs with switchbacks.
        SlopedTunnel = "sloped-tunnel",
        /// Ledges in a wandering fracture.
        Crack = "crack",
        /// A ramp round a pillar.
        Spiral = "spiral",
        /// Drops and ledges, with a ramp beside them.
        Cascade = "cascade",
        /// An open shaft, with a gallery round it.
        Shaft = "shaft",
    }
}

text_enum! {
    /// How the rock of two strates meets.
    #[derive(schemars::JsonSchema)]
    pub enum Boundary {
        /// A seal of bedrock parts them.
        Hard = "hard",
        /// Their fields blend over a band.
        Gradient = "gradient",
        /// A gradient that noise warps, so that each reaches into the other.
        Interleaved = "interleaved",
    }
}

/// How a strate is meant to look. Nothing here changes its rock.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    /// What the material of a surface, a vertex or an edit indexes.
    pub materials: Vec<Material>,
    /// The sRGB colour of the light that is everywhere.
    pub ambient: [u8; 3],
    /// The sRGB colour of the distance.
    pub haze: [u8; 3],
    /// The sRGB colour of deep water.
    pub water: [u8; 3],
    /// The sRGB colour of the lamps along the route.
    pub lamps: [u8; 3],
    /// Rock above this height is a cap that stands for the sky, and lets the sun through.
    pub sky: Option<Milli>,
}

/// What a surface is made of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Material {
    /// What the recipe calls it, as in `limestone`.
    pub name: String,
    /// In sRGB.
    pub colour: [u8; 3],
    /// How much light it gives, from 0.
    pub glow: Milli,
    /// The side of its tiles, or zero when it is natural.
    pub tile: Milli,
}

/// Water that is fixed for the season. It fills the air of its region, so shores follow the rock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WaterBody {
    /// A sea or a water table: everything between two heights, except in a dry well.
    Table {
        /// Its surface.
        level: Milli,
        /// Where it ends, inside rock.
        bottom: Milli,
        /// The middle and radius of the well in which the route goes down through it.
        well: (Point, Milli),
    },
    /// Still water in a box, whose top is its surface.
    Pool {
        /// The corners with the least and the greatest coordinates.
        corners: [Point; 2],
    },
    /// Running water.
    River {
        /// From its source to its mouth, never rising.
        course: Vec<RiverPoint>,
    },
}

/// A point in the middle of a river's surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RiverPoint {
    /// Where it is.
    pub at: Point,
    /// How far the water reaches to each side.
    pub half_width: Milli,
    /// How far the water reaches down.
    pub depth: Milli,
}
