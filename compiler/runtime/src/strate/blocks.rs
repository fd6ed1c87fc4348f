//! The blocks from which a strate's rock is made, as a plan stores them.
//!
//! A variant's position in its enum is its stable id: add new ones at the end.

use serde::{Deserialize, Serialize};

use super::{Milli, Point};
use crate::Seed;

/// A field: it starts as solid rock, and each feature in turn carves or fills it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blocks {
    /// The noise channels that features and warps read.
    pub noises: Vec<Noise>,
    /// The channels that move a point before a feature sees it.
    pub domains: Vec<Domain>,
    /// The heightfield that [`Shape::Terrain`] reads.
    pub terrain: Option<Terrain>,
    /// In the order in which they apply. A feature's position is its id.
    pub features: Vec<Feature>,
}

impl Blocks {
    /// The greatest index of a material that a surface may have.
    pub(super) fn last_material(&self) -> u8 {
        let biomes = self.terrain.iter().flat_map(|terrain| &terrain.biomes);
        let finishes =
            self.features.iter().map(|one| one.finish).chain(biomes.map(|one| one.finish));
        let covers = self.terrain.iter().flat_map(|terrain| [terrain.shore, terrain.summit]);
        let covers = covers.flatten().map(|(_, material)| material);
        finishes.map(|finish| finish.floor.max(finish.wall)).chain(covers).max().unwrap_or(0)
    }
}

/// Octaves of gradient noise, between −1 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Noise {
    /// What makes it unlike other noise.
    pub seed: Seed,
    /// The longest wavelength, sideways.
    pub across: Milli,
    /// The longest wavelength, upwards. Short gives strata, long gives flutes, and zero no change.
    pub up: Milli,
    /// Each has half the wavelength and half the strength of the last.
    pub octaves: u8,
}

/// A noise channel and how much of it is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roughness {
    /// An index into [`Blocks::noises`].
    pub noise: u8,
    /// The most that it moves walls.
    pub walls: Milli,
    /// The most that it moves level cuts, such as a room's floor.
    pub flats: Milli,
}

/// A channel that reads the position and writes another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Domain {
    /// Pushes points sideways, which bends outlines and leaves floors level.
    Warp {
        /// The noise channels for east and for north.
        noises: [u8; 2],
        /// The longest push.
        reach: Milli,
    },
    /// Repeats its features on a grid without end.
    Lattice(Lattice),
}

/// A square grid. Each cell holds one hashed copy of features that stand round x = y = 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lattice {
    /// What the cells are hashed with.
    pub seed: Seed,
    /// A cell's side.
    pub pitch: Milli,
    /// How far a copy may stray from its cell's middle.
    pub jitter: Milli,
    /// How far a copy may be raised or lowered.
    pub lift: Milli,
    /// The share by which a copy may be narrower.
    pub shrink: Milli,
    /// The share of cells that hold a copy.
    pub presence: Milli,
    /// Cells whose middle is this near to both axes are empty, and left to the planner.
    pub hole: Milli,
}

/// One step of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feature {
    /// What it adds or takes away.
    pub shape: Shape,
    /// Which of the two.
    pub join: Join,
    /// The width over which it melts into what was there. Zero leaves a crease.
    pub blend: Milli,
    /// The noise on its surface.
    pub roughness: Option<Roughness>,
    /// An index into [`Blocks::domains`].
    pub domain: Option<u8>,
    /// What its surface is made of.
    pub finish: Finish,
}

/// How a shape meets the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Join {
    /// Subtraction: its inside becomes air.
    Carve,
    /// Union: its inside becomes rock.
    Fill,
}

/// Indices into a strate's materials, by the way that a surface faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finish {
    /// Where one could stand.
    pub floor: u8,
    /// Everywhere else.
    pub wall: u8,
}

/// The half of a shape that a level cut keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Keep {
    /// There is no cut.
    Whole,
    /// What lies above this height: a room with a floor.
    Above(Milli),
    /// What lies below this height: an island with a flat top.
    Below(Milli),
}

/// A solid, by its signed distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Shape {
    /// A rod with round ends, whose radius runs evenly from one end to the other.
    Capsule { ends: [Point; 2], radii: [Milli; 2] },
    /// An ellipsoid along the axes.
    Blob { centre: Point, radii: Point, keep: Keep },
    /// A box along the axes, with its edges rounded by `round`.
    Block { centre: Point, half: Point, round: Milli },
    /// An upright cylinder or cone with flat ends. The radii are at its base and its top.
    Column { base: Point, height: Milli, radii: [Milli; 2] },
    /// A six-sided prism from its root to a point.
    Crystal { root: Point, tip: Point, radius: Milli },
    /// A stretch of path: the space over it, or the deck under it.
    Way(Way),
    /// Everything between two heights.
    Slab { bottom: Milli, top: Milli },
    /// Endless winding caves between two heights, where two noise channels are both near zero.
    Worms { noises: [u8; 2], radius: Milli, bottom: Milli, top: Milli },
    /// Everything under [`Blocks::terrain`]. Roughness applies as far as the ground is craggy.
    Terrain,
    /// No solid: the field fades into a neighbouring strate's, and equals the mean of the two at
    /// the height `level`. Roughness moves that height, which interleaves them.
    Seam { side: Side, level: Milli, band: Milli },
}

/// One of a strate's two neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// The strate before it.
    Above,
    /// The strate after it.
    Below,
}

/// A straight stretch of path with a level cross-section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Way {
    /// The ends of its middle line, on the ground.
    pub ends: [Point; 2],
    /// Half of its width on the ground.
    pub half_width: Milli,
    /// How far it reaches above the ground or, when negative, below it.
    pub height: Milli,
    /// The radius of the two corners that are away from the ground.
    pub round: Milli,
    /// How much each side leans outwards for each metre from the ground.
    pub flare: Milli,
    /// The slope at which it draws back from the ground past its ends, so that it leaves the
    /// stretches before and after it whole.
    pub lip: Milli,
    /// The height of its stairs, or zero for a ramp.
    pub riser: Milli,
}

/// A heightfield: biomes on warped Voronoi cells, blended in height.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terrain {
    /// What cells and hills are hashed with.
    pub seed: Seed,
    /// A Voronoi cell's side.
    pub cell: Milli,
    /// What the cells are dealt in turn.
    pub biomes: Vec<Biome>,
    /// Places where the ground is led to a given height.
    pub pads: Vec<Pad>,
    /// Ground below this height has this material: a beach.
    pub shore: Option<(Milli, u8)>,
    /// Ground above this height has this material: snow.
    pub summit: Option<(Milli, u8)>,
}

/// One kind of land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Biome {
    /// Its mean height.
    pub level: Milli,
    /// How far hills rise and hollows sink.
    pub relief: Milli,
    /// The distance between hills.
    pub wavelength: Milli,
    /// From rolling (0) to sharp crests (1).
    pub ridges: Milli,
    /// The height of its terraces, or zero.
    pub terrace: Milli,
    /// What it is made of.
    pub finish: Finish,
}

/// A level place in a heightfield.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pad {
    /// Its middle, on the ground.
    pub centre: Point,
    /// It is level this far out, and fades over twice as far again.
    pub radius: Milli,
}
