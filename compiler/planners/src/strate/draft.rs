//! From a design to a plan: the recipe's steps, then all that the descent asks of every strate.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use seasonc_runtime::Seed;
use seasonc_runtime::season::Packed;
use seasonc_runtime::strate::{
    Anchor, Boundary, Field, FieldRow, Keep, Milli, Point, RANGE, RoutePoint, Side, StratePlan,
    StrateRow, WaterBody,
};
use serde::Serialize;

use super::geometry::{Disc, blob, block, column, slab};
use super::passage::{self, Half};
use super::recipe::{Design, PATH, ROCK};
use super::site::{Site, Slot};
use super::trail::{self, Tread, Waypoint};
use super::works::Works;
use super::{Refusal, steps};

/// One strate as it might be: all that its rock depends on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Draft {
    pub(super) slot: Slot,
    pub(super) design: Design,
    pub(super) seed: Seed,
}

impl Draft {
    /// The plan, not yet proved, and its field.
    pub(super) fn build(&self, recipe: &str, name: &str) -> Result<(StratePlan, Field), Refusal> {
        let site = Site::new(&self.slot)?;
        let mut works = Works::new(&site, &self.design, self.seed);
        steps::run(&mut works, &self.design.steps, self.seed)?;
        self.bound(&mut works);
        let (route, approaches) = self.connect(&mut works);
        raise_anchors(&mut works);
        let field = works.field()?;
        let mut plan = self.rows(works, &route, approaches, [recipe, name]);
        plan.record_probes(&field);
        Ok((plan, field))
    }

    /// The boundaries, and what keeps water out of the way down.
    fn bound(&self, works: &mut Works) {
        let (height, rock) = (works.site.height, works.skin(ROCK));
        if self.slot.depth == 0 {
            works.carve(rock.exact(), slab(height, RANGE));
        } else {
            passage::seal(works, self.slot.above, Side::Above, height);
        }
        if !self.slot.is_last {
            passage::seal(works, self.slot.below, Side::Below, 0.0);
        }
        for body in works.water.clone() {
            if let WaterBody::Table { level, bottom, well: (centre, radius) } = body {
                let heights = [bottom.get(), level.get() + 0.1];
                let radii = [radius.get() + 4.0, radius.get() + 1.0];
                works.fill(rock.exact(), column(centre.get().truncate(), heights, radii));
            }
        }
    }

    /// Lays the passages and the way. Gives the whole route, and how it runs on at both ends.
    fn connect(&self, works: &mut Works) -> (Vec<Vec3>, [Vec<Vec3>; 2]) {
        let (site, [start, end]) = (works.site, works.landings());
        let [entrance, exit] = &site.gates;
        exit.arena.into_iter().for_each(|disc| arena(works, disc, exit.facing, end));
        let mut first = match works.sky {
            Some(_) if site.is_first => {
                Half { own: vec![entrance.landing.extend(start)], beyond: vec![] }
            }
            _ => passage::cut(works, entrance, site.height, start),
        };
        if site.is_first {
            first.beyond.truncate(3);
            first.beyond.iter_mut().for_each(|corner| corner.z = site.height);
        }
        let last = if self.slot.is_last {
            let goal = exit.arena.map(|disc| disc.centre).into_iter().chain([exit.landing]);
            Half { own: goal.map(|point| point.extend(end)).collect(), beyond: vec![] }
        } else {
            passage::cut(works, exit, 0.0, end)
        };

        let before: Vec<Vec3> = first.beyond.into_iter().skip(1).rev().collect();
        let after: Vec<Vec3> = last.beyond.into_iter().skip(1).collect();
        let mut way: Vec<Waypoint> =
            Tread::Passage.through(before.iter().copied().chain(first.own)).collect();
        way.extend(&works.route[1..]);
        way.extend(
            Tread::Passage.through(last.own.into_iter().rev().skip(1).chain(after.iter().copied())),
        );
        trail::lay(works, &way);
        let route = way[before.len()..way.len() - after.len()].iter().map(|corner| corner.at);
        let near = [
            before[before.len().saturating_sub(1)..].to_vec(),
            after[..after.len().min(1)].to_vec(),
        ];
        (route.collect(), near)
    }

    fn rows(
        &self,
        works: Works,
        route: &[Vec3],
        approaches: [Vec<Vec3>; 2],
        [recipe, name]: [&str; 2],
    ) -> StratePlan {
        let Slot { depth, top_mm, bottom_mm, player, boss, below, is_last, .. } = self.slot;
        let in_season = |point: Vec3| {
            let Point([x, y, z]) = point.into();
            (x.0, y.0, bottom_mm + i64::from(z.0))
        };
        let corner = |(seq, &point)| {
            let (x_mm, y_mm, z_mm) = in_season(point);
            RoutePoint { depth, seq, x_mm, y_mm, z_mm }
        };
        let anchor = |(tag, base, size): &(String, Vec3, f32)| {
            let ((x_mm, y_mm, z_mm), size_mm) = (in_season(*base), Milli::from(*size).0 as u32);
            Anchor { depth, tag: tag.clone(), x_mm, y_mm, z_mm, size_mm }
        };
        StratePlan {
            strate: StrateRow {
                depth,
                recipe: recipe.to_owned(),
                name: name.to_owned(),
                top_mm,
                bottom_mm,
                seed: self.seed,
                boss,
                passage: (!is_last).then_some(below.passage),
                boundary: if is_last { Boundary::Hard } else { below.boundary },
            },
            route: (0..).zip(route).map(corner).collect(),
            anchors: works.anchors.iter().map(anchor).collect(),
            field: FieldRow {
                depth,
                player: Packed(player),
                approaches: Packed(
                    approaches.map(|line| line.into_iter().map(Point::from).collect()),
                ),
                look: Packed(works.look()),
                water: Packed(works.water),
                probes: Packed(Vec::new()),
                blocks: Packed(works.blocks),
            },
        }
    }
}

/// A level floor under a dome, in a ring of standing stones, with the boss's anchor to one side.
fn arena(works: &mut Works, Disc { centre, radius }: Disc, facing: Vec2, floor: f32) {
    let (rock, paving) = (works.skin(ROCK), works.skin(PATH).exact());
    let dome = Vec3::new(radius + 1.0, radius + 1.0, 9.0);
    works
        .carve(rock.unblended(), blob(centre.extend(floor + 2.0), dome, Keep::Above(floor.into())));
    works.fill(paving, column(centre, [floor - 3.0, floor], [radius - 1.5, radius]));
    works.carve(paving, column(centre, [floor, floor + 5.0], [radius - 0.5; 2]));
    for stone in 0..10 {
        let aside = facing.rotate(Vec2::from_angle((stone as f32 + 0.5) * TAU / 10.0));
        works.fill(
            paving,
            column(centre + aside * (radius - 1.4), [floor - 1.0, floor + 4.5], [0.9, 0.6]),
        );
    }
    let aside = facing.perp() * (works.site.gauge.half_width + 4.5);
    works.anchors.push(("boss".into(), (centre + aside).extend(floor), 4.0));
}

/// Gives each anchor a level base and its box of air.
fn raise_anchors(works: &mut Works) {
    let paving = works.skin(PATH).exact();
    let boxes: Vec<_> = works.anchors.iter().map(|&(_, base, size)| (base, size)).collect();
    for &(base, size) in &boxes {
        works.fill(paving, block(base, Vec2::splat(size * 0.5), -1.0));
    }
    for (base, size) in boxes {
        works.carve(paving, block(base, Vec2::splat(size * 0.5), size));
    }
}
