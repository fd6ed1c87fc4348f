//! Meshes: from a scenery that keeps the books, or brick by brick on the engine's own threads.

use std::mem::MaybeUninit;

use seasonc_runtime::strate::{
    Brick, BrickId, Piece, Rock, Scenery, Sight, Vertex, View, WaterVertex,
};

use crate::boundary::*;
use crate::descent::{SeasoncDescent, rock};
use crate::edit::SeasoncTouched;

/// A cube whose side is 8 m at level 0 and doubles up to level 5. `at` counts in those sides.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SeasoncBrickId {
    pub at: [i32; 3],
    pub level: u8,
}

/// How far someone sees, and how well.
#[repr(C)]
pub struct SeasoncSight {
    pub eye: SeasoncVec3,
    /// Rock within this distance has the finest level, and each doubling of it one level more.
    pub near_distance: f64,
    /// Rock beyond this is left out. For collision, make both distances the same.
    pub far_distance: f64,
    /// Rock below this and above the next is left out. Both may be infinite.
    pub bottom: f64,
    pub top: f64,
}

/// On a sharp edge several vertices have one position, each with its own normal.
#[repr(C)]
pub struct SeasoncVertex {
    /// From the piece's origin.
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// The strate whose materials the next indexes.
    pub depth: u16,
    pub material: u16,
}

#[repr(C)]
pub struct SeasoncWaterVertex {
    /// From the piece's origin.
    pub position: [f32; 3],
    /// Metres east and north in the season.
    pub uv: [f32; 2],
    /// Metres a second.
    pub flow: [f32; 3],
    /// Down to the rock, up to 8 m.
    pub depth: f32,
    /// To the shore, up to 4 m, and negative under it.
    pub shore: f32,
    pub body: u32,
}

// The runtime's vertices are handed out as they are.
const _: () = assert!(size_of::<SeasoncVertex>() == size_of::<Vertex>());
const _: () = assert!(size_of::<SeasoncWaterVertex>() == size_of::<WaterVertex>());

/// All there is to draw in one brick. Each three indices are a triangle, anticlockwise when seen
/// from the air. The arrays last until `seasonc_piece_free`.
#[repr(C)]
pub struct SeasoncPiece {
    pub id: SeasoncBrickId,
    pub origin: SeasoncVec3,
    pub vertices: *const SeasoncVertex,
    pub vertex_count: usize,
    pub indices: *const u32,
    pub index_count: usize,
    pub water_vertices: *const SeasoncWaterVertex,
    pub water_vertex_count: usize,
    pub water_indices: *const u32,
    pub water_index_count: usize,
    /// For the library alone.
    pub storage: Box<SeasoncStorage>,
}

pub struct SeasoncStorage(Piece);

/// Bricks that do not overlap. Their pieces have no open edge but at the view's border.
pub struct SeasoncView(View);

/// A meshed brick, with what the pieces round it need of it.
pub struct SeasoncBrick(Brick);

/// Hands out the pieces of a view from near to far, and each again only when it has changed. One
/// thread at a time may use it.
#[derive(Default)]
pub struct SeasoncScenery {
    scenery: Scenery,
    gone: Vec<SeasoncBrickId>,
}

impl From<SeasoncBrickId> for BrickId {
    fn from(SeasoncBrickId { at, level }: SeasoncBrickId) -> Self {
        Self { level, at }
    }
}

pub(crate) fn ids(ids: impl IntoIterator<Item = BrickId>) -> Vec<SeasoncBrickId> {
    ids.into_iter().map(|BrickId { level, at }| SeasoncBrickId { at, level }).collect()
}

fn boxed(piece: Piece) -> Box<SeasoncPiece> {
    let storage = Box::new(SeasoncStorage(piece));
    let Piece { id, rock, water } = &storage.0;
    Box::new(SeasoncPiece {
        id: SeasoncBrickId { at: id.at, level: id.level },
        origin: id.origin().into(),
        vertices: rock.vertices.as_ptr().cast(),
        vertex_count: rock.vertices.len(),
        indices: rock.triangles.as_ptr().cast(),
        index_count: rock.triangles.len() * 3,
        water_vertices: water.vertices.as_ptr().cast(),
        water_vertex_count: water.vertices.len(),
        water_indices: water.triangles.as_ptr().cast(),
        water_index_count: water.triangles.len() * 3,
        storage,
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_view_new(
    sight: Option<&SeasoncSight>,
    view: Option<&mut MaybeUninit<Box<SeasoncView>>>,
) -> SeasoncStatus {
    answer(view, || {
        let &SeasoncSight { eye, near_distance: near, far_distance: far, bottom, top } =
            given(sight)?;
        Ok(Box::new(SeasoncView(View::new(Sight {
            eye: eye.into(),
            near,
            far,
            heights: [bottom, top],
        })?)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_view_free(view: Option<Box<SeasoncView>>) {
    drop(view);
}

/// Its bricks from near to far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_view_bricks(
    view: Option<&SeasoncView>,
    bricks: *mut SeasoncBrickId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    unsafe { list(bricks, capacity, count, || Ok(ids(given(view)?.0.bricks().iter().copied()))) }
}

/// The other bricks, 18 at the most, that a brick's piece is made from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_view_around(
    view: Option<&SeasoncView>,
    id: SeasoncBrickId,
    bricks: *mut SeasoncBrickId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    unsafe { list(bricks, capacity, count, || Ok(ids(given(view)?.0.around(id.into())))) }
}

/// Meshes the inside of a brick, without looking at any other. This is nearly all of the work.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_brick_new(
    descent: Option<&SeasoncDescent>,
    id: SeasoncBrickId,
    brick: Option<&mut MaybeUninit<Box<SeasoncBrick>>>,
) -> SeasoncStatus {
    answer(brick, || Ok(Box::new(SeasoncBrick(rock(descent)?.brick(id.into())?))))
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_brick_free(brick: Option<Box<SeasoncBrick>>) {
    drop(brick);
}

/// A brick with its seam and its water, given the `count` bricks of `seasonc_view_around`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_piece_new(
    descent: Option<&SeasoncDescent>,
    brick: Option<&SeasoncBrick>,
    around: *const Option<&SeasoncBrick>,
    count: usize,
    piece: Option<&mut MaybeUninit<Box<SeasoncPiece>>>,
) -> SeasoncStatus {
    answer(piece, || {
        let around: Vec<&SeasoncBrick> =
            given(unsafe { items(around, count) }?.iter().copied().collect())?;
        let find = |id| around.iter().map(|other| &other.0).find(|other| other.id == id);
        Ok(boxed(rock(descent)?.piece(&given(brick)?.0, &find)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_piece_free(piece: Option<Box<SeasoncPiece>>) {
    drop(piece);
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_scenery_new(
    scenery: Option<&mut MaybeUninit<Box<SeasoncScenery>>>,
) -> SeasoncStatus {
    answer(scenery, || Ok(Box::default()))
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_scenery_free(scenery: Option<Box<SeasoncScenery>>) {
    drop(scenery);
}

/// Turns to a copy of a view.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_scenery_look(
    scenery: Option<&mut SeasoncScenery>,
    view: Option<&SeasoncView>,
) -> SeasoncStatus {
    guard(|| {
        let (handle, view) = (given(scenery)?, given(view)?);
        handle.gone = ids(handle.scenery.look(view.0.clone()));
        Ok(())
    })
}

/// The pieces that the last `seasonc_scenery_look` left out of the view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_scenery_gone(
    scenery: Option<&SeasoncScenery>,
    bricks: *mut SeasoncBrickId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    unsafe { list(bricks, capacity, count, || Ok(given(scenery)?.gone.clone())) }
}

/// Outdates what an edit has touched.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_scenery_touch(
    scenery: Option<&mut SeasoncScenery>,
    touched: Option<&SeasoncTouched>,
) -> SeasoncStatus {
    guard(|| {
        given(scenery)?.scenery.touch(&given(touched)?.checked()?);
        Ok(())
    })
}

/// The nearest piece that is new or has changed, or null once there is none. It replaces the last
/// piece with its id, and may be empty.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_scenery_next(
    scenery: Option<&mut SeasoncScenery>,
    descent: Option<&SeasoncDescent>,
    piece: Option<&mut MaybeUninit<Option<Box<SeasoncPiece>>>>,
) -> SeasoncStatus {
    answer(piece, || Ok(given(scenery)?.scenery.next(&*rock(descent)?)?.map(boxed)))
}
