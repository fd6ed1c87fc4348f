//! What a game asks: one strate, or the whole descent, in metres in the season's frame.

use std::sync::OnceLock;

use glam::Vec3;

use super::proof::{prove, prove_stretch, stretches};
use super::{
    Blocks, Bounds, Field, RoutePoint, Shape, Side, StratePlan, StrateRow, Surface, Unproved,
    Walker, Water, Waters,
};
use crate::season::PlayerSize;
use crate::{Error, Season};

/// Half the side of the square that is planned, in metres.
pub const HALF_SIDE: f32 = 128.0;
/// The least and the greatest height of a strate, in metres.
pub const HEIGHTS: std::ops::RangeInclusive<f32> = 48.0..=256.0;

/// One layer of the descent, ready for questions. It is safe to share between threads.
pub struct Strate {
    plan: StratePlan,
    field: Field,
    waters: Waters,
}

impl StratePlan {
    /// The id of the plan at a depth.
    pub fn id(depth: u32) -> String {
        format!("strate/{depth}")
    }

    /// From its bottom to its top, in metres.
    pub fn height(&self) -> f32 {
        self.strate.top_mm.saturating_sub(self.strate.bottom_mm) as f32 / 1000.0
    }

    /// The planned square, from its bottom to its top, in its own frame.
    pub fn bounds(&self) -> Bounds {
        let corner = Vec3::new(HALF_SIDE, HALF_SIDE, 0.0);
        Bounds { min: -corner, max: corner.with_z(self.height()) }
    }

    /// The route in its own frame.
    pub fn local_route(&self) -> Vec<Vec3> {
        let local = |point: &RoutePoint| {
            let up = point.z_mm.saturating_sub(self.strate.bottom_mm);
            Vec3::new(point.x_mm as f32, point.y_mm as f32, up as f32) / 1000.0
        };
        self.route.iter().map(local).collect()
    }

    /// Whether its field fades into that neighbour's.
    fn blends(&self, with: Side) -> bool {
        let mut features = self.field.blocks.features.iter();
        features.any(|feature| matches!(feature.shape, Shape::Seam { side, .. } if side == with))
    }

    pub(super) fn evaluator(&self, blocks: &Blocks) -> Result<Field, Error> {
        if !HEIGHTS.contains(&self.height()) {
            return Err(Error::damaged("a strate is too tall or too low"));
        }
        Field::new(blocks, self.bounds().grown(Vec3::splat(32.0)))
    }

    /// What a neighbour's seam fades into: all that comes before this strate's own seams.
    fn land(mut self) -> Result<Field, Error> {
        let mut blocks = std::mem::take(&mut self.field.blocks.0);
        let seam = blocks.features.iter().position(|one| matches!(one.shape, Shape::Seam { .. }));
        blocks.features.truncate(seam.unwrap_or(usize::MAX));
        self.evaluator(&blocks)
    }
}

impl Strate {
    /// A strate on its own, for planners. Its seams fade into plain rock, and its intervals allow for any
    /// neighbour, so what they prove holds in every season that has this plan.
    #[doc(hidden)]
    pub fn alone(plan: StratePlan) -> Result<Self, Error> {
        let PlayerSize { radius_mm, height_mm, step_mm, .. } = *plan.field.player;
        if radius_mm > PlayerSize::WIDEST_MM || height_mm.max(step_mm) > PlayerSize::TALLEST_MM {
            return Err(Error::damaged("a strate's player is too large"));
        }
        if usize::from(plan.field.blocks.last_material()) >= plan.field.look.materials.len() {
            return Err(Error::damaged("a strate's rock has a material that it does not list"));
        }
        let field = plan.evaluator(&plan.field.blocks)?;
        Ok(Self { field, waters: Waters::new(plan.strate.depth, &plan.field.water), plan })
    }

    /// Its rows.
    pub fn plan(&self) -> &StratePlan {
        &self.plan
    }

    /// Its rock, in its own frame: see [`Strate::local`].
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// The regions of its water, in its own frame, for planners.
    #[doc(hidden)]
    pub fn waters(&self) -> &Waters {
        &self.waters
    }

    /// A point of the season in the strate's own frame, whose origin is the middle of its bottom.
    pub fn local(&self, [x, y, z]: [f64; 3]) -> Vec3 {
        Vec3::new(x as f32, y as f32, (z - self.plan.strate.bottom_mm as f64 / 1000.0) as f32)
    }

    /// About the distance to the rock, up to 3 m. Negative is rock.
    pub fn density(&self, point: [f64; 3]) -> f32 {
        self.field.density(self.local(point))
    }

    /// The water at a point, if it is in any.
    pub fn water(&self, point: [f64; 3]) -> Option<Water> {
        self.waters.at(self.local(point)).filter(|_| self.density(point) >= 0.0)
    }

    /// The material, class and feature of the surface at a point.
    pub fn surface(&self, point: [f64; 3]) -> Surface {
        self.field.surface(self.local(point))
    }

    /// The line of the player's feet, from the entrance to the exit.
    pub fn route(&self) -> impl Iterator<Item = [f64; 3]> {
        let millimetres = |point: &RoutePoint| [point.x_mm.into(), point.y_mm.into(), point.z_mm];
        self.plan.route.iter().map(move |point| millimetres(point).map(|axis| axis as f64 / 1000.0))
    }

    /// Proves the route law on its route and on the first metres beyond both ends.
    pub fn prove(&self) -> Result<(), Unproved> {
        prove(&self.field, &self.waters, self.walker(), &self.line())
    }

    /// The stretches of that proof which read the field in a box.
    pub(super) fn stretches_near(&self, area: Bounds) -> Vec<[Vec3; 2]> {
        let (area, line) = (area.grown(self.walker().reach()), self.line());
        let is_near = |ends: &[Vec3]| Bounds::spanning(ends[0], ends[1]).meets(area);
        line.windows(2)
            .filter(|leg| is_near(leg))
            .flat_map(stretches)
            .filter(|ends| is_near(ends))
            .collect()
    }

    pub(super) fn prove_stretch(&self, stretch: [Vec3; 2]) -> Result<(), Unproved> {
        prove_stretch(&self.field, &self.waters, self.walker(), stretch)
    }

    pub(super) fn field_mut(&mut self) -> &mut Field {
        &mut self.field
    }

    fn walker(&self) -> Walker {
        self.plan.field.player.0.into()
    }

    fn line(&self) -> Vec<Vec3> {
        let [before, after] = self
            .plan
            .field
            .approaches
            .each_ref()
            .map(|points| points.iter().map(|point| point.get()));
        before.chain(self.plan.local_route()).chain(after).collect()
    }
}

/// A season's whole descent. Each strate is loaded and verified when first needed.
pub struct Strates<'a> {
    season: Option<&'a Season>,
    loaded: Vec<OnceLock<Strate>>,
    /// The height of each one's bottom. No hash vouches for it until that strate is loaded.
    bottoms_mm: OnceLock<Vec<i64>>,
}

impl Season {
    /// The strate at a depth, with the neighbours that it blends into.
    pub fn strate(&self, depth: u32) -> Result<Strate, Error> {
        let mut strate = Strate::alone(self.load(&StratePlan::id(depth))?)?;
        if strate.plan.strate.depth != depth {
            return Err(Error::damaged("a strate has another's depth"));
        }
        for (side, other) in
            [(Side::Above, depth.wrapping_sub(1)), (Side::Below, depth.wrapping_add(1))]
        {
            if strate.plan.blends(side) {
                let other: StratePlan = self.load(&StratePlan::id(other))?;
                let rise = other.strate.bottom_mm.saturating_sub(strate.plan.strate.bottom_mm);
                strate.field = strate.field.beside(side, other.land()?, rise as f32 / 1000.0);
            }
        }
        Ok(strate)
    }

    /// The descent as one world.
    pub fn strates(&self) -> Strates<'_> {
        let ids = self.manifest().plans.keys().filter(|id| id.starts_with("strate/"));
        let loaded = ids.map(|_| OnceLock::new()).collect();
        Strates { season: Some(self), loaded, bottoms_mm: OnceLock::new() }
    }
}

/// Strates that are in no file, from the top down.
impl FromIterator<Strate> for Strates<'_> {
    fn from_iter<T: IntoIterator<Item = Strate>>(strates: T) -> Self {
        let each = |strate: Strate| (strate.plan.strate.bottom_mm, OnceLock::from(strate));
        let (bottoms_mm, loaded): (Vec<i64>, _) = strates.into_iter().map(each).unzip();
        Self { season: None, loaded, bottoms_mm: bottoms_mm.into() }
    }
}

impl Strates<'_> {
    pub(super) fn season(&self) -> Option<&Season> {
        self.season
    }

    pub(super) fn get_mut(&mut self, depth: u32) -> Result<&mut Strate, Error> {
        self.get(depth)?;
        self.loaded[depth as usize].get_mut().ok_or_else(|| Error::NotFound(StratePlan::id(depth)))
    }

    /// How many there are.
    pub fn count(&self) -> u32 {
        self.loaded.len() as u32
    }

    /// The strate at a depth.
    pub fn get(&self, depth: u32) -> Result<&Strate, Error> {
        let missing = || Error::NotFound(StratePlan::id(depth));
        let slot = self.loaded.get(depth as usize).ok_or_else(missing)?;
        match slot.get() {
            Some(strate) => Ok(strate),
            None => self
                .season
                .ok_or_else(missing)?
                .strate(depth)
                .map(|strate| slot.get_or_init(|| strate)),
        }
    }

    /// The strate that holds a height. The first goes on upwards, and the last downwards.
    pub fn at_height(&self, z: f64) -> Result<&Strate, Error> {
        let bottoms = self.bottoms_mm()?;
        let upper = &bottoms[..bottoms.len().saturating_sub(1)];
        let depth = upper.partition_point(|bottom| z * 1000.0 < *bottom as f64);
        let strate = self.get(depth as u32)?;
        let StrateRow { top_mm, bottom_mm, .. } = strate.plan.strate;
        if bottom_mm != bottoms[depth] || depth > 0 && top_mm != bottoms[depth - 1] {
            return Err(Error::damaged("its strates do not lie on one another"));
        }
        Ok(strate)
    }

    #[inline]
    fn bottoms_mm(&self) -> Result<&[i64], Error> {
        if let Some(bottoms) = self.bottoms_mm.get() {
            return Ok(bottoms);
        }
        let ids = (0..self.count()).map(StratePlan::id);
        let read = |season: &Season| season.unverified("strates", "bottom_mm", ids);
        let bottoms = self.season.map_or(Ok(Vec::new()), read)?;
        Ok(self.bottoms_mm.get_or_init(|| bottoms))
    }

    /// About the distance to the rock, up to 3 m. Negative is rock.
    pub fn density(&self, point: [f64; 3]) -> Result<f32, Error> {
        Ok(self.at_height(point[2])?.density(point))
    }

    /// The density at many points, with the same bits as one at a time, and faster.
    pub fn densities(&self, points: &[[f64; 3]]) -> Result<Vec<f32>, Error> {
        let mut members = vec![Vec::new(); self.loaded.len()];
        for (at, point) in points.iter().enumerate() {
            members[self.at_height(point[2])?.plan.strate.depth as usize].push(at);
        }
        let mut densities = vec![0.0; points.len()];
        for (depth, members) in (0..).zip(members).filter(|(_, members)| !members.is_empty()) {
            let strate = self.get(depth)?;
            let local: Vec<Vec3> = members.iter().map(|&at| strate.local(points[at])).collect();
            let mut values = vec![0.0; local.len()];
            strate.field.densities(&local, &mut values);
            members.into_iter().zip(values).for_each(|(at, value)| densities[at] = value);
        }
        Ok(densities)
    }

    /// The water at a point, if it is in any.
    pub fn water(&self, point: [f64; 3]) -> Result<Option<Water>, Error> {
        Ok(self.at_height(point[2])?.water(point))
    }
}
