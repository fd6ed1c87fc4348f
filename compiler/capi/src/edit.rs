//! The edit log.

use std::mem::MaybeUninit;

use seasonc_runtime::Error;
use seasonc_runtime::strate::{Author, BrickId, Brush, Edit, Join, Touched};

use crate::boundary::*;
use crate::descent::{SeasoncDescent, rock, rock_mut};
use crate::mesh::{SeasoncBrickId, ids};

#[repr(C)]
pub enum SeasoncBrush {
    Sphere,
    Capsule,
    Box,
}

/// A change to the rock, in millimetres. It is at most 32 m across.
#[repr(C)]
pub struct SeasoncEdit {
    /// A `SeasoncBrush`.
    pub brush: u32,
    /// The centre, or a capsule's first end.
    pub at_mm: [i32; 3],
    /// A capsule's second end, or a box's half sides.
    pub extent_mm: [i32; 3],
    /// For a box, that of its edges: 0 leaves them sharp.
    pub radius_mm: i32,
    /// How far it melts into the rock, up to 2 m.
    pub blend_mm: i32,
    /// An index into the materials of the strate at its middle.
    pub material: u8,
    /// Whether it becomes rock, not air.
    pub fills: bool,
    /// Whether the game itself wants it. It is then refused if it would break the route.
    pub is_automatic: bool,
}

/// An edit as peers send and keep it. A log is these, one after another.
#[repr(C)]
pub struct SeasoncRecord {
    pub bytes: [u8; 96],
}

/// Stands for a season and all its edits. Peers with one digest have the same rock.
#[repr(C)]
pub struct SeasoncDigest {
    pub bytes: [u8; 32],
}

/// The box in which an edit may have changed the surface.
#[repr(C)]
pub struct SeasoncTouched {
    pub least: SeasoncVec3,
    pub greatest: SeasoncVec3,
}

impl SeasoncTouched {
    pub(crate) fn checked(&self) -> Outcome<Touched> {
        let corners = [finite(self.least)?, finite(self.greatest)?];
        let is_small =
            (0..3).all(|axis| (0.0..=64.0).contains(&(corners[1][axis] - corners[0][axis])));
        require(is_small, "no edit touches such a box")?;
        Ok(Touched { corners })
    }
}

impl From<Touched> for SeasoncTouched {
    fn from(Touched { corners: [least, greatest] }: Touched) -> Self {
        Self { least: least.into(), greatest: greatest.into() }
    }
}

impl SeasoncEdit {
    fn checked(&self) -> Outcome<Edit> {
        let Self { at_mm: centre, extent_mm: extent, radius_mm: radius, .. } = *self;
        let brushes = [
            (SeasoncBrush::Sphere as u32, Brush::Sphere { centre, radius }),
            (SeasoncBrush::Capsule as u32, Brush::Capsule { ends: [centre, extent], radius }),
            (SeasoncBrush::Box as u32, Brush::Box { centre, half: extent, round: radius }),
        ];
        let brush = brushes.into_iter().find(|(code, _)| *code == self.brush);
        Ok(Edit {
            brush: brush.ok_or(Error::Invalid("there is no such brush"))?.1,
            join: if self.fills { Join::Fill } else { Join::Carve },
            blend: self.blend_mm,
            material: self.material,
            author: if self.is_automatic { Author::Automatic } else { Author::Player },
        })
    }
}

/// Makes an edit on the server, and gives the record to send to peers.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_edit_propose(
    descent: Option<&SeasoncDescent>,
    edit: Option<&SeasoncEdit>,
    record: Option<&mut MaybeUninit<SeasoncRecord>>,
    touched: Option<&mut MaybeUninit<SeasoncTouched>>,
) -> SeasoncStatus {
    answer(touched, || {
        let record = given(record)?;
        let (bytes, touched) = rock_mut(descent)?.propose(given(edit)?.checked()?)?;
        record.write(SeasoncRecord { bytes });
        Ok(touched.into())
    })
}

/// Applies the server's next `count` records: all of them, or none. `touched` takes a box for each,
/// and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_edit_apply(
    descent: Option<&SeasoncDescent>,
    records: *const SeasoncRecord,
    count: usize,
    touched: *mut SeasoncTouched,
) -> SeasoncStatus {
    guard(|| {
        let wanted = if touched.is_null() { 0 } else { count };
        let (records, room) =
            unsafe { (items(records.cast::<[u8; 96]>(), count)?, room(touched, wanted)?) };
        fill(room, rock_mut(descent)?.apply(records.as_flattened())?.into_iter().map(Into::into));
        Ok(())
    })
}

/// The records from number `first` on, which a peer that has that many lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_edit_log(
    descent: Option<&SeasoncDescent>,
    first: usize,
    records: *mut SeasoncRecord,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    let each = |bytes: &[u8; 96]| SeasoncRecord { bytes: *bytes };
    let work = || Ok(found(rock(descent)?.log().get(first..), "edit")?.iter().map(each).collect());
    unsafe { list(records, capacity, count, work) }
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_edit_digest(
    descent: Option<&SeasoncDescent>,
    digest: Option<&mut MaybeUninit<SeasoncDigest>>,
) -> SeasoncStatus {
    answer(digest, || Ok(SeasoncDigest { bytes: rock(descent)?.digest() }))
}

/// The bricks of a level that must be meshed again, with every piece that is made from them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_touched_bricks(
    touched: Option<&SeasoncTouched>,
    level: u8,
    bricks: *mut SeasoncBrickId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    let work = || {
        require(level <= BrickId::COARSEST, "levels of detail run from 0 to 5")?;
        Ok(ids(given(touched)?.checked()?.bricks(level)))
    };
    unsafe { list(bricks, capacity, count, work) }
}
