//! A season's strates, and what their plans list.

use std::mem::MaybeUninit;
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};

use seasonc_runtime::Season;
use seasonc_runtime::strate::{Anchor, Edited, Material};

use crate::boundary::*;
use crate::season::SeasoncSeason;

/// A season's strates as one world, with its edits. Each strate is loaded when first needed.
pub struct SeasoncDescent {
    /// It borrows the season, and is dropped first because it is declared first.
    edited: RwLock<Edited<'static>>,
    _season: Arc<Season>,
}

#[repr(C)]
pub struct SeasoncStrateInfo {
    pub name: SeasoncText,
    pub recipe: SeasoncText,
    pub top: f64,
    pub bottom: f64,
    /// Rock above this height is a cap that stands for the sky. Without one it is infinite.
    pub sky: f64,
    /// Whether its route crosses an arena.
    pub is_boss: bool,
    /// This and the next three are sRGB colours.
    pub ambient: [u8; 3],
    pub haze: [u8; 3],
    pub water: [u8; 3],
    pub lamps: [u8; 3],
}

#[repr(C)]
pub struct SeasoncMaterial {
    pub name: SeasoncText,
    /// How much light it gives, from 0.
    pub glow: f32,
    /// The side of its tiles, or 0 when it is natural.
    pub tile: f32,
    /// In sRGB.
    pub colour: [u8; 3],
}

/// A cube of air on the ground, off the route, for the game's own set pieces.
#[repr(C)]
pub struct SeasoncAnchor {
    pub tag: SeasoncText,
    /// The middle of its base.
    pub base: SeasoncVec3,
    pub size: f64,
}

#[inline]
pub(crate) fn rock(
    descent: Option<&SeasoncDescent>,
) -> Outcome<RwLockReadGuard<'_, Edited<'static>>> {
    Ok(read(&given(descent)?.edited))
}

pub(crate) fn rock_mut(
    descent: Option<&SeasoncDescent>,
) -> Outcome<RwLockWriteGuard<'_, Edited<'static>>> {
    Ok(write(&given(descent)?.edited))
}

fn metres(millimetres: i64) -> f64 {
    millimetres as f64 / 1000.0
}

/// Starts without edits. A season may have many descents, each with a log of its own.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_descent_open(
    season: Option<&SeasoncSeason>,
    descent: Option<&mut MaybeUninit<Box<SeasoncDescent>>>,
) -> SeasoncStatus {
    answer(descent, || {
        let season = given(season)?.season.clone();
        // SAFETY: the handle keeps this `Arc` for longer than the borrow, which never leaves it.
        let borrowed: &'static Season = unsafe { &*Arc::as_ptr(&season) };
        Ok(Box::new(SeasoncDescent {
            edited: RwLock::new(borrowed.strates().into()),
            _season: season,
        }))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_descent_free(descent: Option<Box<SeasoncDescent>>) {
    drop(descent);
}

/// Checks that the calling thread gets the compiler's bits at the points that a strate's plan
/// carries. It takes about a millisecond.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_self_test(descent: Option<&SeasoncDescent>, depth: u32) -> SeasoncStatus {
    guard(|| Ok(rock(descent)?.get(depth)?.self_test()?))
}

/// The depth of the strate that holds a height. The first goes on upwards, and the last downwards.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_strate_at(
    descent: Option<&SeasoncDescent>,
    z: f64,
    depth: Option<&mut MaybeUninit<u32>>,
) -> SeasoncStatus {
    answer(depth, || Ok(rock(descent)?.at_height(finite([z])?[0])?.plan().strate.depth))
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_strate_info(
    descent: Option<&SeasoncDescent>,
    depth: u32,
    info: Option<&mut MaybeUninit<SeasoncStrateInfo>>,
) -> SeasoncStatus {
    answer(info, || {
        let edited = rock(descent)?;
        let plan = edited.get(depth)?.plan();
        let (row, look) = (&plan.strate, &plan.field.look);
        Ok(SeasoncStrateInfo {
            name: (&row.name).into(),
            recipe: (&row.recipe).into(),
            top: metres(row.top_mm),
            bottom: metres(row.bottom_mm),
            sky: look.sky.map_or(f64::INFINITY, |sky| metres(row.bottom_mm) + metres(sky.0.into())),
            is_boss: row.boss,
            ambient: look.ambient,
            haze: look.haze,
            water: look.water,
            lamps: look.lamps,
        })
    })
}

/// The line of the player's feet, from a strate's entrance to its exit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_strate_route(
    descent: Option<&SeasoncDescent>,
    depth: u32,
    points: *mut SeasoncVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    let work = || Ok(rock(descent)?.get(depth)?.route().map(Into::into).collect());
    unsafe { list(points, capacity, count, work) }
}

/// What the `material` of a vertex, a surface or an edit indexes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_strate_materials(
    descent: Option<&SeasoncDescent>,
    depth: u32,
    materials: *mut SeasoncMaterial,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    let each = |Material { name, colour, glow, tile }: &Material| SeasoncMaterial {
        name: name.into(),
        glow: glow.get(),
        tile: tile.get(),
        colour: *colour,
    };
    let work =
        || Ok(rock(descent)?.get(depth)?.plan().field.look.materials.iter().map(each).collect());
    unsafe { list(materials, capacity, count, work) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_strate_anchors(
    descent: Option<&SeasoncDescent>,
    depth: u32,
    anchors: *mut SeasoncAnchor,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    let each = |anchor: &Anchor| SeasoncAnchor {
        tag: (&anchor.tag).into(),
        base: [anchor.x_mm.into(), anchor.y_mm.into(), anchor.z_mm].map(metres).into(),
        size: metres(anchor.size_mm.into()),
    };
    let work = || Ok(rock(descent)?.get(depth)?.plan().anchors.iter().map(each).collect());
    unsafe { list(anchors, capacity, count, work) }
}
