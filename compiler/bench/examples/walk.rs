//! The independent walker: rapier's character controller follows a season's route on its collision
//! meshes, under gravity, and knows nothing of the field or the proof.
//!
//! `walk PLANS.DB…` walks each season from top to bottom. It then breaks the route on purpose, in
//! three ways, and fails unless each stops the walker.

use std::collections::BTreeMap;
use std::error::Error;

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, Vector};
use seasonc_runtime::Season;
use seasonc_runtime::season::PlayerSize;
use seasonc_runtime::strate::{
    Author, BrickId, Brush, Edit, Edited, Join, Piece, Scenery, Sight, View,
};

const TICK: f32 = 1.0 / 30.0;
const SPEED: f32 = 3.0;
const GRAVITY: f32 = 9.81;
/// A corner of the route is reached from this near, seen from above.
const REACHED: f32 = 0.06;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Walker<'a> {
    rock: &'a Edited<'a>,
    scenery: Scenery,
    world: PhysicsWorld,
    colliders: BTreeMap<BrickId, ColliderHandle>,
    /// Where the colliders were last loaded round.
    loaded_at: Vector,
    controller: KinematicCharacterController,
    capsule: Capsule,
    /// From the feet to the capsule's middle.
    lift: Vector,
    /// How far the feet may be from the route's height.
    leeway: f32,
    feet: Vector,
    fall: f32,
}

impl<'a> Walker<'a> {
    fn new(rock: &'a Edited<'a>, player: PlayerSize, start: Vector) -> Self {
        let [radius, height, step, slope] =
            [player.radius_mm, player.height_mm, player.step_mm, player.slope_mdeg]
                .map(|thousandths| thousandths as f32 / 1000.0);
        let controller = KinematicCharacterController {
            up: Vector::Z,
            offset: CharacterLength::Absolute(0.01),
            autostep: Some(CharacterAutostep {
                max_height: CharacterLength::Absolute(step),
                min_width: CharacterLength::Absolute(0.05),
                include_dynamic_bodies: false,
            }),
            max_slope_climb_angle: slope.to_radians(),
            min_slope_slide_angle: slope.to_radians(),
            snap_to_ground: Some(CharacterLength::Absolute(step)),
            normal_nudge_factor: 1e-3,
            ..Default::default()
        };
        Self {
            rock,
            scenery: Scenery::default(),
            world: PhysicsWorld::new(),
            colliders: BTreeMap::new(),
            loaded_at: Vector::INFINITY,
            controller,
            capsule: Capsule::new_z(height / 2.0 - radius, radius),
            lift: Vector::Z * height / 2.0,
            leeway: step + radius,
            feet: start + Vector::Z * (step / 2.0 + 0.02),
            fall: 0.0,
        }
    }

    fn load_colliders(&mut self) -> Outcome {
        self.loaded_at = self.feet;
        let eye = (self.feet + self.lift).to_array().map(f64::from);
        for id in self.scenery.look(View::new(Sight::collision(eye, 4.0))?) {
            self.colliders.remove(&id).map(|old| self.world.remove_collider(old));
        }
        while let Some(Piece { id, rock, .. }) = self.scenery.next(self.rock)? {
            self.colliders.remove(&id).map(|old| self.world.remove_collider(old));
            if !rock.triangles.is_empty() {
                let corners = rock.vertices.iter().map(|vertex| vertex.position.into()).collect();
                let collider = ColliderBuilder::trimesh(corners, rock.triangles)?
                    .translation(vector(id.origin()));
                self.colliders.insert(id, self.world.insert_collider(collider, None));
            }
        }
        self.world.step();
        Ok(())
    }

    /// Walks straight to the next corner of the route, and never jumps.
    fn walk(&mut self, [from, to]: [Vector; 2]) -> Outcome {
        let level = |vector: Vector| vector.with_z(0.0);
        let length = level(to - from).length().max(1e-3);
        for _ in 0..(3.0 * length / (SPEED * TICK)) as u32 + 30 {
            let ahead = level(to - self.feet);
            let expected = to.z + (from.z - to.z) * (ahead.length() / length).min(1.0);
            if (self.feet.z - expected).abs() > self.leeway {
                return Err(format!("it left the route at {:.2}", self.feet).into());
            }
            if ahead.length() < REACHED {
                return Ok(());
            }
            if self.feet.distance(self.loaded_at) > 1.5 {
                self.load_colliders()?;
            }
            self.fall += GRAVITY * TICK;
            let wish = ahead.clamp_length_max(SPEED * TICK) - Vector::Z * self.fall * TICK;
            let (queries, pose) =
                (self.world.query_pipeline(), Pose::from_translation(self.feet + self.lift));
            let moved =
                self.controller.move_shape(TICK, &queries, &self.capsule, &pose, wish, drop);
            self.feet += moved.translation;
            self.fall *= f32::from(!moved.grounded);
        }
        Err(format!("it is stuck at {:.2}, on its way to {to:.2}", self.feet).into())
    }
}

fn vector(point: [f64; 3]) -> Vector {
    point.map(|axis| axis as f32).into()
}

fn route(rock: &Edited, depth: u32) -> Outcome<Vec<Vector>> {
    Ok(rock.get(depth)?.route().map(vector).collect())
}

fn descend(season: &Season, player: PlayerSize) -> Outcome {
    let rock = Edited::from(season.strates());
    let mut walker = Walker::new(&rock, player, route(&rock, 0)?[0]);
    for depth in 0..rock.count() {
        let (route, recipe) = (route(&rock, depth)?, &rock.get(depth)?.plan().strate.recipe);
        let walked = route.windows(2).try_for_each(|leg| walker.walk([leg[0], leg[1]]));
        walked.map_err(|why| format!("strate {depth} ({recipe}): {why}"))?;
        let metres: f32 = route.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        println!("  {depth:>2} {recipe:<18} {metres:>5.0} m");
    }
    Ok(())
}

/// The controls, each across the middle of the first strate's route.
fn sabotage(season: &Season, player: PlayerSize) -> Outcome {
    let (step, height) = (player.step_mm as i32, player.height_mm as i32);
    let breaks = [
        ("a pit", Join::Carve, [-3000, 500]),
        ("a ledge of three steps", Join::Fill, [-1000, step * 3]),
        ("a low ceiling", Join::Fill, [height / 2, height * 3]),
    ];
    for (name, join, [bottom, top]) in breaks {
        let mut rock = Edited::from(season.strates());
        let route = route(&rock, 0)?;
        let [x, y, z] = (route[route.len() / 2] * 1000.0).to_array().map(|axis| axis as i32);
        let (centre, half) = ([x, y, z + bottom.midpoint(top)], [1200, 1200, (top - bottom) / 2]);
        let brush = Brush::Box { centre, half, round: 0 };
        rock.propose(Edit { brush, join, blend: 0, material: 0, author: Author::Player })?;
        let is_clear = |corner: &Vector| corner.distance(route[route.len() / 2]) > 10.0;
        let first = route[..route.len() / 2].iter().rposition(is_clear).unwrap_or(0);
        let mut walker = Walker::new(&rock, player, route[first]);
        match route[first..].windows(2).try_for_each(|leg| walker.walk([leg[0], leg[1]])) {
            Err(why) if walker.feet.distance(route[route.len() / 2]) < 4.0 => {
                println!("  {name}: {why}")
            }
            _ => return Err(format!("{name} did not stop the walker").into()),
        }
    }
    Ok(())
}

fn main() -> Outcome {
    for path in std::env::args().skip(1) {
        let season = Season::open(&path, None)?;
        let player = season.manifest().player.ok_or("the season has no strates")?;
        println!("{path}");
        descend(&season, player)?;
        sabotage(&season, player)?;
    }
    Ok(())
}
