//! Questions about rock and water that need no mesh.

use std::mem::MaybeUninit;

use seasonc_runtime::strate::{
    BRICK_METRES, Capsule, Class, Facing, Hit, Occupancy, RANGE, Rock, Surface,
};

use crate::boundary::*;
use crate::descent::{SeasoncDescent, rock};

/// What is proved of a box.
#[repr(C)]
pub enum SeasoncClass {
    Rock,
    Air,
    /// It may hold both.
    Unknown,
}

#[derive(Default)]
#[repr(C)]
pub enum SeasoncFacing {
    #[default]
    Floor,
    Wall,
    Ceiling,
}

/// What the nearest surface is, for a point on or beside it.
#[derive(Default)]
#[repr(C)]
pub struct SeasoncSurface {
    /// The unit vector out of the rock.
    pub normal: SeasoncVec3,
    pub facing: SeasoncFacing,
    /// The strate whose materials and features the next two index.
    pub depth: u32,
    pub material: u32,
    /// -1 when the point is a metre or more from any.
    pub feature: i32,
}

/// All zero on dry land and in rock.
#[derive(Default)]
#[repr(C)]
pub struct SeasoncWater {
    /// Unique in the season.
    pub body: u32,
    /// From the point up to the surface.
    pub depth: f32,
    /// Metres a second.
    pub flow: SeasoncVec3,
    pub is_fall: bool,
}

/// The first rock in the way, or all zero.
#[derive(Default)]
#[repr(C)]
pub struct SeasoncHit {
    pub is_hit: bool,
    /// How far it got. It is 0 for what starts in rock.
    pub distance: f64,
    pub point: SeasoncVec3,
    pub surface: SeasoncSurface,
}

/// Bit x of row `z * 32 + y` is set where the middle of that voxel is rock.
#[repr(C)]
pub struct SeasoncOccupancy {
    pub rows: [u32; 1024],
}

impl SeasoncSurface {
    fn new(surface: Surface, depth: u32) -> Self {
        Self {
            normal: surface.normal.to_array().into(),
            facing: match surface.facing {
                Facing::Floor => SeasoncFacing::Floor,
                Facing::Wall => SeasoncFacing::Wall,
                Facing::Ceiling => SeasoncFacing::Ceiling,
            },
            depth,
            material: surface.material.into(),
            feature: surface.feature.map_or(-1, i32::from),
        }
    }
}

impl From<Option<Hit>> for SeasoncHit {
    fn from(hit: Option<Hit>) -> Self {
        hit.map_or_else(Self::default, |Hit { distance, point, depth, surface }| Self {
            is_hit: true,
            distance,
            point: point.into(),
            surface: SeasoncSurface::new(surface, depth),
        })
    }
}

/// About the distance to the rock, up to 3 m. Negative is rock.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_density(
    descent: Option<&SeasoncDescent>,
    point: SeasoncVec3,
    density: Option<&mut MaybeUninit<f32>>,
) -> SeasoncStatus {
    answer(density, || Ok(rock(descent)?.density(finite(point)?)?))
}

/// The density at `count` points, with the same bits as one at a time, and faster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_densities(
    descent: Option<&SeasoncDescent>,
    points: *const SeasoncVec3,
    count: usize,
    densities: *mut f32,
) -> SeasoncStatus {
    guard(|| {
        let (points, room) =
            unsafe { (items(points.cast::<[f64; 3]>(), count)?, room(densities, count)?) };
        points.iter().try_for_each(|point| finite(*point).map(drop))?;
        fill(room, rock(descent)?.densities(points)?);
        Ok(())
    })
}

/// Whether the box between two opposite corners is proved to be all rock or all air.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_classify(
    descent: Option<&SeasoncDescent>,
    corner: SeasoncVec3,
    opposite: SeasoncVec3,
    verdict: Option<&mut MaybeUninit<SeasoncClass>>,
) -> SeasoncStatus {
    answer(verdict, || {
        Ok(match rock(descent)?.classify([corner.into(), opposite.into()])? {
            Class::Rock => SeasoncClass::Rock,
            Class::Air => SeasoncClass::Air,
            Class::Unknown => SeasoncClass::Unknown,
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_surface(
    descent: Option<&SeasoncDescent>,
    point: SeasoncVec3,
    surface: Option<&mut MaybeUninit<SeasoncSurface>>,
) -> SeasoncStatus {
    answer(surface, || {
        let (edited, point) = (rock(descent)?, finite(point)?);
        let strate = edited.at_height(point[2])?;
        Ok(SeasoncSurface::new(strate.surface(point), strate.plan().strate.depth))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_water(
    descent: Option<&SeasoncDescent>,
    point: SeasoncVec3,
    water: Option<&mut MaybeUninit<SeasoncWater>>,
) -> SeasoncStatus {
    answer(water, || {
        let water = rock(descent)?.water(finite(point)?)?;
        Ok(water.map_or_else(SeasoncWater::default, |water| SeasoncWater {
            body: water.body,
            depth: water.depth,
            flow: water.flow.to_array().into(),
            is_fall: water.falls,
        }))
    })
}

/// The first rock within `reach` in a direction, whose length does not matter.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_ray(
    descent: Option<&SeasoncDescent>,
    from: SeasoncVec3,
    direction: SeasoncVec3,
    reach: f64,
    hit: Option<&mut MaybeUninit<SeasoncHit>>,
) -> SeasoncStatus {
    answer(hit, || Ok(rock(descent)?.ray(from.into(), direction.into(), reach)?.into()))
}

/// The first rock on a segment, to a millimetre. No rock a centimetre thick is missed.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_segment(
    descent: Option<&SeasoncDescent>,
    from: SeasoncVec3,
    to: SeasoncVec3,
    hit: Option<&mut MaybeUninit<SeasoncHit>>,
) -> SeasoncStatus {
    answer(hit, || Ok(rock(descent)?.segment(from.into(), to.into())?.into()))
}

/// Where a capsule first touches rock as it moves, to a centimetre. `base` and `top` are the
/// middles of its caps.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_sweep(
    descent: Option<&SeasoncDescent>,
    base: SeasoncVec3,
    top: SeasoncVec3,
    radius: f64,
    motion: SeasoncVec3,
    hit: Option<&mut MaybeUninit<SeasoncHit>>,
) -> SeasoncStatus {
    let capsule = Capsule { ends: [base.into(), top.into()], radius };
    answer(hit, || Ok(rock(descent)?.sweep(capsule, motion.into())?.into()))
}

/// The voxels of the 8 m brick that is `x` east, `y` north and `z` up from the middle of a strate's
/// bottom.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_occupancy(
    descent: Option<&SeasoncDescent>,
    depth: u32,
    x: i32,
    y: i32,
    z: i32,
    occupancy: Option<&mut MaybeUninit<SeasoncOccupancy>>,
) -> SeasoncStatus {
    answer(occupancy, || {
        let most = (RANGE / BRICK_METRES) as i32;
        require(
            [x, y, z].iter().all(|at| (-most..most).contains(at)),
            "the brick lies beyond the field",
        )?;
        let rows = match rock(descent)?.get(depth)?.field().sampler().occupancy([x, y, z]) {
            Occupancy::Rock => [u32::MAX; _],
            Occupancy::Air => [0; _],
            Occupancy::Mixed(rows) => *rows,
        };
        Ok(SeasoncOccupancy { rows })
    })
}
