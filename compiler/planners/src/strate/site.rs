//! What a strate's place in the descent settles before its recipe is read.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use seasonc_runtime::Seed;
use seasonc_runtime::season::PlayerSize;
use seasonc_runtime::strate::{Boundary, Passage, Walker};
use serde::Serialize;

use super::Refusal;
use super::geometry::{Disc, Roll, distance_to_leg};
use super::passage::Circuit;

/// The tangent of a built ramp's slope: just under 15°.
const STEEPEST_RAMP: f32 = 0.26;
/// How far a landing lies outside its passage.
const PORCH: f32 = 3.0;
const ARENA_RADIUS: f32 = 13.0;

/// A strate's place in the descent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Slot {
    pub depth: u32,
    pub top_mm: i64,
    pub bottom_mm: i64,
    pub player: PlayerSize,
    pub boss: bool,
    /// At depth 0, the way in.
    pub above: Portal,
    pub below: Portal,
    /// The last strate's route ends where its passage would begin.
    pub is_last: bool,
}

/// Where two strates meet. Both build their half of it from this alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Portal {
    pub seed: Seed,
    pub centre: [f32; 2],
    pub passage: Passage,
    pub boundary: Boundary,
}

impl Portal {
    /// The one at the top of a depth. Each lies roughly across the square from the last.
    pub fn over(depth: u32, season: Seed) -> Self {
        let seed = season.named("portal").at(depth);
        let turn = season.named("portal").unit() + f64::from(depth) * 0.44;
        let bearing = (turn.fract() as f32 + seed.roll("turn", -0.04, 0.04)) * TAU;
        let centre = Vec2::from_angle(bearing) * seed.roll("out", 84.0, 96.0);
        // Dealt in turn, so that a short descent has every kind.
        let nth =
            |name: &str, count: usize| (season.named(name).below(60) + depth) as usize % count;
        let passage = Passage::ALL[nth("passage", Passage::ALL.len())];
        Self {
            seed,
            centre: centre.round().to_array(),
            passage: if depth == 0 { Passage::Shaft } else { passage },
            boundary: Boundary::ALL[nth("boundary", Boundary::ALL.len())],
        }
    }
}

/// The room that builders leave for the player, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Gauge {
    pub half_width: f32,
    pub height: f32,
    /// The thickness of a deck.
    pub deck: f32,
    /// The tangent of the steepest ramp.
    pub grade: f32,
    /// The highest stair.
    pub riser: f32,
    /// How far the route stays above water.
    pub freeboard: f32,
}

impl Gauge {
    pub fn new(player: PlayerSize) -> Self {
        let Walker { radius, height, half_step, slope } = player.into();
        let grade = STEEPEST_RAMP.min(slope * 0.9);
        Self {
            half_width: (radius + 0.6).max(1.5),
            height: (height + half_step + radius * grade + 0.5).max(3.0),
            deck: 0.75 + half_step + radius * 0.75 * slope.min(1.0),
            grade,
            riser: (half_step - 0.04 - radius * 0.04) * 2.0,
            freeboard: half_step + 0.15,
        }
    }

    /// The least height from one floor to the next.
    pub fn storey(self) -> f32 {
        self.height + self.deck + 0.2
    }
}

/// One end of the strate's own route.
#[derive(Clone, Debug)]
pub struct Gate {
    pub circuit: Circuit,
    /// The axis along which it opens.
    pub facing: Vec2,
    /// Where the route begins or ends. The layout chooses its height.
    pub landing: Vec2,
    /// Between the landing and the passage.
    pub arena: Option<Disc>,
}

impl Gate {
    fn new(portal: Portal, gauge: Gauge, has_arena: bool) -> Self {
        let circuit = Circuit::new(portal, gauge);
        let Disc { centre, radius } = circuit.disc;
        let facing = -Vec2::AXES[centre.abs().max_position()] * centre.signum();
        let arena = has_arena.then(|| Disc {
            centre: centre + facing * (radius + ARENA_RADIUS + 1.0),
            radius: ARENA_RADIUS,
        });
        let last = arena.unwrap_or(circuit.disc);
        Self { landing: last.centre + facing * (last.radius + PORCH), circuit, facing, arena }
    }

    /// What it takes up, at every height.
    pub fn discs(&self) -> impl Iterator<Item = Disc> {
        [self.circuit.disc].into_iter().chain(self.arena)
    }
}

/// A slot in metres.
#[derive(Clone, Debug)]
pub struct Site {
    pub height: f32,
    pub gauge: Gauge,
    /// The entrance and the exit.
    pub gates: [Gate; 2],
    /// The lowest and the highest that a landing may be.
    pub levels: [f32; 2],
    /// Nothing lies above it.
    pub is_first: bool,
}

impl Site {
    pub fn new(slot: &Slot) -> Result<Self, Refusal> {
        let (height, gauge) =
            ((slot.top_mm - slot.bottom_mm) as f32 / 1000.0, Gauge::new(slot.player));
        let gates = [Gate::new(slot.above, gauge, false), Gate::new(slot.below, gauge, slot.boss)];
        let levels = [gates[1].circuit.least_drop(), height - gates[0].circuit.least_drop()];
        if levels[0] > levels[1] {
            return Err(Refusal::TooLarge(format!(
                "its passages do not fit in {height} m, for a player of this size and slope limit"
            )));
        }
        Ok(Self { height, gauge, gates, levels, is_first: slot.depth == 0 })
    }

    /// The height that lies that share of the way up through the levels.
    pub fn level(&self, share: f32) -> f32 {
        self.levels[0] + (self.levels[1] - self.levels[0]) * share.clamp(0.0, 1.0)
    }

    pub fn discs(&self) -> impl Iterator<Item = Disc> {
        self.gates.iter().flat_map(Gate::discs)
    }

    /// How far a point is outside the gates.
    pub fn room_at(&self, point: Vec2) -> f32 {
        self.room_along([point; 2])
    }

    /// How far a segment stays outside the gates.
    pub fn room_along(&self, leg: [Vec2; 2]) -> f32 {
        let leg: [Vec3; 2] = leg.map(|end| end.extend(0.0));
        let room = |disc: Disc| distance_to_leg(disc.centre.extend(0.0), leg) - disc.radius;
        self.discs().map(room).fold(f32::INFINITY, f32::min)
    }
}
