//! What a recipe can ask for. Each step adds blocks, and one of them also lays out the route.

mod anchors;
mod caves;
mod cells;
mod islands;
mod land;
mod layers;
mod maze;
mod network;
mod overland;
mod parts;
mod rivers;
mod rooms;
mod scatter;
mod shafts;
mod spots;

use schemars::JsonSchema;
use seasonc_runtime::Seed;
use serde::{Deserialize, Serialize};

use self::spots::Scout;
use super::Refusal;
use super::works::Works;

/// One thing that is done to the rock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    /// Lays out the route: chambers and winding tunnels.
    Caves(caves::Caves),
    /// Lays out the route: a tree of shafts with ledges.
    Shafts(shafts::Shafts),
    /// Lays out the route: floating islands and bridges.
    Islands(islands::Islands),
    /// Lays out the route: a heightfield, with a sea and rivers.
    Land(land::Land),
    /// Lays out the route: corridors on a lattice of several storeys.
    Maze(maze::Maze),
    /// Lays out the route: built rooms, doorways, stairs and pools.
    Rooms(rooms::Rooms),
    /// Hollows out everything between two heights.
    Open(layers::Open),
    /// Endless winding caves.
    Worms(layers::Worms),
    /// Fills the strate with water, to just under the route.
    Flood(layers::Flood),
    /// Things on floors, ceilings and walls, clear of the route.
    Scatter(scatter::Scatter),
    /// Things on an endless grid, beyond the planned square.
    Beyond(scatter::Beyond),
    /// Places for the game's own set pieces.
    Anchors(anchors::Anchors),
}

impl Step {
    pub fn lays_route(&self) -> bool {
        use Step::*;
        matches!(self, Caves(_) | Shafts(_) | Islands(_) | Land(_) | Maze(_) | Rooms(_))
    }

    /// Whether it can come before, or after, the route is laid out.
    pub fn check(&self, has_route: bool) -> Result<(), &'static str> {
        match self {
            _ if has_route && self.lays_route() => Err("only one step may lay out the route"),
            Self::Flood(_) | Self::Scatter(_) | Self::Anchors(_) if !has_route => {
                Err("this must come after the step that lays out the route")
            }
            Self::Land(land) if !(1..=8).contains(&land.biomes.len()) => {
                Err("there must be from 1 to 8 biomes")
            }
            Self::Rooms(rooms) if rooms.kinds.is_empty() => Err("there must be a kind of room"),
            Self::Open(layers::Open { bottom, top, .. })
            | Self::Worms(layers::Worms { bottom, top, .. })
                if **bottom >= **top =>
            {
                Err("the range from `bottom` to `top` is empty")
            }
            _ => Ok(()),
        }
    }

    /// What its rolls are named after, so that adding a step changes no other.
    fn label(&self) -> &str {
        match self {
            Self::Scatter(scatter) => &scatter.name,
            Self::Anchors(anchors) => &anchors.tag,
            Self::Beyond(_) => "beyond",
            Self::Worms(_) => "worms",
            Self::Open(_) | Self::Flood(_) => "layer",
            _ => "layout",
        }
    }
}

pub fn run(works: &mut Works, steps: &[Step], seed: Seed) -> Result<(), Refusal> {
    // Scattered things stand on the land, never on each other, so one scout serves them all.
    let mut scout = None;
    for (index, step) in steps.iter().enumerate() {
        let namesakes = steps[..index].iter().filter(|other| other.label() == step.label()).count();
        let seed = seed.named("step").named(step.label()).nth(namesakes);
        match step {
            Step::Caves(caves) => caves.build(works, seed)?,
            Step::Shafts(shafts) => shafts.build(works, seed)?,
            Step::Islands(islands) => islands.build(works, seed)?,
            Step::Land(land) => land.build(works, seed)?,
            Step::Maze(maze) => maze.build(works, seed)?,
            Step::Rooms(rooms) => rooms.build(works, seed)?,
            Step::Open(open) => open.build(works),
            Step::Worms(worms) => worms.build(works, seed),
            Step::Flood(flood) => flood.build(works),
            Step::Beyond(beyond) => beyond.build(works, seed),
            Step::Scatter(scatter) => scatter.build(Scout::of(&mut scout, works)?, works, seed),
            Step::Anchors(anchors) => anchors.build(Scout::of(&mut scout, works)?, works, seed),
        }
        scout.take_if(|_| matches!(step, Step::Open(_) | Step::Worms(_) | Step::Flood(_)));
    }
    Ok(())
}
