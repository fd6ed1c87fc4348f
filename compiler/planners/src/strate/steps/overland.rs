//! A route across open country: the easiest line, graded, with cuttings and bridges where it must.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use pathfinding::directed::astar::astar;
use seasonc_runtime::Seed;
use seasonc_runtime::noise::Fractal;
use seasonc_runtime::strate::{HALF_SIDE, Heightfield, RiverPoint};

use crate::strate::Refusal;
use crate::strate::geometry::{along, column, legs, relax};
use crate::strate::recipe::PATH;
use crate::strate::site::Site;
use crate::strate::trail::{Section, Tread, Waypoint};
use crate::strate::works::{Skin, Works};

const CELL: f32 = 4.0;
const SIDE: i32 = (HALF_SIDE * 2.0 / CELL) as i32;
const MOVES: [[i32; 2]; 4] = [[1, 0], [1, 1], [2, 1], [1, 2]];
/// What a metre over water costs, in metres over easy ground.
const BRIDGING: f32 = 5.0;
/// How high a bridge stands over water, beyond what keeps feet dry.
const AIR_GAP: f32 = 1.5;
/// Deeper than this, a cutting becomes a tunnel. Higher than the next, a bank becomes a bridge.
const DEEPEST_CUTTING: f32 = 5.0;
const HIGHEST_BANK: f32 = 1.6;

pub struct Country<'a> {
    pub ground: &'a Heightfield,
    pub sea: Option<f32>,
    pub rivers: &'a [RiverPoint],
    pub wander: f32,
}

fn middle(cell: IVec2) -> Vec2 {
    (cell.as_vec2() + 0.5) * CELL - HALF_SIDE
}

impl Country<'_> {
    pub fn cross(
        &self,
        works: &mut Works,
        landings: [f32; 2],
        material: &str,
        seed: Seed,
    ) -> Result<(), Refusal> {
        let line = self
            .search(works.site, seed)
            .ok_or_else(|| Refusal::Unfit("no way crosses its land".into()))?;
        let line = self.grade(works.site, &line, landings);
        let (skin, paving, gauge) =
            (works.skin(material), works.skin(PATH).exact(), works.site.gauge);
        works.route = Tread::Ground.through([line[0]]).collect();
        for (index, leg) in legs(&line).enumerate() {
            let middle = leg[0].midpoint(leg[1]);
            let rise = middle.z - self.height(middle.xy());
            let is_bridge =
                rise > HIGHEST_BANK || self.water(middle.xy(), gauge.half_width).is_some();
            let shoulder = Section {
                half_width: gauge.half_width + 0.3,
                flare: 1.1,
                lip: 0.5,
                ..Section::default()
            };
            if is_bridge && index % 3 == 0 && rise > gauge.deck {
                works.fill(
                    paving,
                    column(middle.xy(), [middle.z - rise - 2.5, middle.z - 0.5], [1.3, 0.9]),
                );
            } else if rise < -DEEPEST_CUTTING {
                works.carve(skin.unblended(), gauge.tunnel(0.0).between(leg));
            } else if !is_bridge {
                let finish =
                    Skin { finish: self.ground.finish(middle.x, middle.y, middle.z), ..paving };
                works.fill(finish, Section { height: -3.0, ..shoulder }.between(leg));
                works.carve(
                    finish,
                    Section { height: (2.5 - rise).max(2.5), ..shoulder }.between(leg),
                );
            }
            works.route.push(Waypoint {
                at: leg[1],
                tread: if is_bridge { Tread::Bridge } else { Tread::Ground },
            });
        }
        Ok(())
    }

    fn height(&self, point: Vec2) -> f32 {
        self.ground.height(point.x, point.y)
    }

    /// The highest surface of any water within `reach`.
    fn water(&self, point: Vec2, reach: f32) -> Option<f32> {
        let is_near = |river: &&RiverPoint| {
            river.at.get().xy().distance(point) < river.half_width.get() + reach + 1.5
        };
        let sea = self.sea.filter(|sea| self.height(point) < *sea + 0.1);
        self.rivers.iter().filter(is_near).map(|river| river.at.get().z).chain(sea).reduce(f32::max)
    }

    /// The cheapest line from one landing to the other, seen from above.
    fn search(&self, site: &Site, seed: Seed) -> Option<Vec<Vec2>> {
        let whim = Fractal::new(seed.named("whim"), [1.0 / 45.0, 1.0 / 45.0, 0.0], 1);
        let survey = |at: i32| {
            let point = middle(IVec2::new(at % SIDE, at / SIDE));
            let water = self.water(point, 0.0);
            let whim = (whim.at([point.x, point.y, 0.0]) * 2.0 + 0.6).max(0.0) * self.wander * 8.0;
            let toll = 1.0 + whim + water.map_or(0.0, |_| BRIDGING);
            (site.room_at(point) > 4.0)
                .then(|| (self.height(point).max(water.unwrap_or(0.0)), toll))
        };
        let cells: Vec<Option<(f32, f32)>> = (0..SIDE * SIDE).map(survey).collect();
        let read = |cell: IVec2| {
            (cell.min_element() >= 0 && cell.max_element() < SIDE)
                .then(|| cells[(cell.y * SIDE + cell.x) as usize])
                .flatten()
        };
        let [start, goal] = site
            .gates
            .each_ref()
            .map(|gate| ((gate.landing + gate.facing * 7.0 + HALF_SIDE) / CELL).floor().as_ivec2());
        let moves = MOVES.map(IVec2::from).map(|step| [step, step.perp(), -step, -step.perp()]);
        let onward = |&from: &IVec2| {
            moves.into_iter().flatten().filter_map(move |step| {
                let ((height, toll), (next_height, next_toll)) = (read(from)?, read(from + step)?);
                let length = step.as_vec2().length() * CELL;
                let strain = (next_height - height) / length / site.gauge.grade;
                Some((
                    from + step,
                    (length * ((toll + next_toll) * 0.5 + strain * strain * 2.0).min(1e3) * 16.0)
                        as u32,
                ))
            })
        };
        let least = |cell: &IVec2| ((goal - *cell).as_vec2().length() * CELL * 15.0) as u32;
        let (cells, _) = astar(&start, onward, least, |cell| *cell == goal)?;

        let [entrance, exit] =
            site.gates.each_ref().map(|gate| [gate.landing, gate.landing + gate.facing * 3.0]);
        let corners: Vec<Vec3> = cells.into_iter().map(|cell| middle(cell).extend(0.0)).collect();
        let mut line = entrance.to_vec();
        line.extend(
            legs(&corners).flat_map(|leg| along(leg, CELL * 1.2).skip(1)).map(Vec3::truncate),
        );
        line.extend(exit.into_iter().rev());
        relax(&mut line, 2, 5);
        Some(line)
    }

    /// Heights that keep near the ground, above water, and within the slope limit.
    fn grade(&self, site: &Site, line: &[Vec2], [start, end]: [f32; 2]) -> Vec<Vec3> {
        let heading = |leg: usize| (line[leg + 1] - line[leg]).normalize_or_zero();
        // How much the way may have risen by each point. Its ends and its hairpins are level.
        let mut allowance = vec![0.0];
        for leg in 0..line.len() - 1 {
            let may_slope =
                leg > 0 && leg + 2 < line.len() && heading(leg - 1).dot(heading(leg + 1)) > 0.3;
            allowance.push(
                allowance[leg]
                    + if may_slope {
                        line[leg].distance(line[leg + 1]) * site.gauge.grade
                    } else {
                        0.0
                    },
            );
        }
        let over = |heights: &[f32], at: usize, sign: f32| {
            let cones = heights
                .iter()
                .zip(&allowance)
                .map(|(height, then)| height * sign - (then - allowance[at]).abs());
            cones.fold(f32::MIN, f32::max) * sign
        };
        let dry = |point: &Vec2| {
            let least =
                self.water(*point, site.gauge.half_width + CELL).map(|surface| surface + AIR_GAP);
            least.or(self.sea).map_or(f32::MIN, |surface| surface + site.gauge.freeboard)
        };
        let least: Vec<f32> = line.iter().map(dry).collect();
        let wanted: Vec<f32> =
            line.iter().zip(&least).map(|(point, least)| self.height(*point).max(*least)).collect();
        let point = |at: usize| {
            let height = ((over(&wanted, at, 1.0) + over(&wanted, at, -1.0)) * 0.5)
                .max(over(&least, at, 1.0));
            let (behind, ahead) = (allowance[at], allowance[line.len() - 1] - allowance[at]);
            line[at].extend(
                height.clamp(start - behind, start + behind).clamp(end - ahead, end + ahead),
            )
        };
        (0..line.len()).map(point).collect()
    }
}
