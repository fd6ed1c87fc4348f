//! An edit, and the bytes in which peers send and keep it, as `docs/meshes.md` specifies them.

use glam::{DVec3, IVec3};

use super::EditError;
use crate::strate::{Feature, Finish, Join, Milli, Point, RANGE, Shape};

const VERSION: u32 = 1;
const SIGNED: usize = 80;

/// The bytes of one edit.
pub type Record = [u8; 96];

/// A solid, in millimetres in the season's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are plain measures")]
pub enum Brush {
    /// A ball.
    Sphere { centre: [i32; 3], radius: i32 },
    /// A rod with round ends.
    Capsule { ends: [[i32; 3]; 2], radius: i32 },
    /// A box along the axes, whose edges are sharp when `round` is 0.
    Box { centre: [i32; 3], half: [i32; 3], round: i32 },
}

/// Who wants an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// A player may do anything, even block the route.
    Player,
    /// The game itself, as in a cave-in. It must keep the route.
    Automatic,
}

/// A change to the rock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edit {
    /// Its shape.
    pub brush: Brush,
    /// Whether that becomes air or rock.
    pub join: Join,
    /// The millimetres over which it melts into the rock. Zero leaves a crease.
    pub blend: i32,
    /// An index into the materials of the strate at its middle.
    pub material: u8,
    /// Who wants it.
    pub author: Author,
}

/// A record, read.
pub(super) struct Entry {
    pub edit: Edit,
    pub sequence: u64,
    pub before: [u8; 32],
}

pub(super) fn digest(record: &Record) -> [u8; 32] {
    blake3::hash(&record[..SIGNED]).into()
}

impl Entry {
    pub fn encode(&self) -> Record {
        let Edit { brush, join, blend, material, author } = self.edit;
        let (kind, first, second, radius) = match brush {
            Brush::Sphere { centre, radius } => (0, centre, [0; 3], radius),
            Brush::Capsule { ends, radius } => (1, ends[0], ends[1], radius),
            Brush::Box { centre, half, round } => (2, centre, half, round),
        };
        let numbers = first.into_iter().chain(second).chain([radius, blend]);
        let bytes = (VERSION.to_le_bytes().into_iter())
            .chain([
                kind,
                u8::from(join == Join::Fill),
                u8::from(author == Author::Automatic),
                material,
            ])
            .chain(self.sequence.to_le_bytes())
            .chain(self.before)
            .chain(numbers.flat_map(i32::to_le_bytes));
        let mut record: Record = [0; _];
        record.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte);
        let after = digest(&record);
        record[SIGNED..].copy_from_slice(&after[..16]);
        record
    }

    pub fn decode(record: &Record) -> Result<Self, EditError> {
        fn bytes<const N: usize>(record: &Record, first: usize) -> [u8; N] {
            std::array::from_fn(|at| record[first + at])
        }
        let version = u32::from_le_bytes(bytes(record, 0));
        if version != VERSION {
            return Err(EditError::Version(version));
        }
        let number = |at: usize| i32::from_le_bytes(bytes(record, 48 + 4 * at));
        let (first, second, radius) = ([0, 1, 2].map(number), [3, 4, 5].map(number), number(6));
        let [kind, join, author, material] = bytes(record, 4);
        let edit = Edit {
            brush: match kind {
                0 => Brush::Sphere { centre: first, radius },
                1 => Brush::Capsule { ends: [first, second], radius },
                _ => Brush::Box { centre: first, half: second, round: radius },
            },
            join: if join == 0 { Join::Carve } else { Join::Fill },
            blend: number(7),
            material,
            author: if author == 0 { Author::Player } else { Author::Automatic },
        };
        let entry = Self {
            edit,
            sequence: u64::from_le_bytes(bytes(record, 8)),
            before: bytes(record, 16),
        };
        // This checks the digest, and that no code was out of its range.
        if entry.encode() == *record { Ok(entry) } else { Err(EditError::Damaged) }
    }
}

impl Edit {
    /// The longest side of a box round a brush, in millimetres.
    pub const LARGEST: i32 = 32_000;
    /// The widest blend, in millimetres.
    pub const WIDEST_BLEND: i32 = 2000;

    /// The corners of a box round its brush in metres, unless it breaks a limit.
    pub(super) fn extent(&self) -> Result<[DVec3; 2], EditError> {
        let wide = |numbers: [i32; 3]| IVec3::from(numbers).as_dvec3();
        let (ends, half, round) = match self.brush {
            Brush::Sphere { centre, radius } => ([centre; 2], [radius; 3], 0),
            Brush::Capsule { ends, radius } => (ends, [radius; 3], 0),
            Brush::Box { centre, half, round } => ([centre; 2], half, round),
        };
        let ([a, b], half) = (ends.map(wide), wide(half));
        let (min, max) = (a.min(b) - half, a.max(b) + half);
        let refuse = |reason| Err(EditError::Unfit(reason));
        if half.min_element() <= 0.0 || !(0.0..=half.min_element()).contains(&round.into()) {
            return refuse("its sizes must be above 0, and a box's rounding within its half sides");
        }
        if (max - min).max_element() > Self::LARGEST.into() {
            return refuse("it is more than 32 m across");
        }
        if !(0..=Self::WIDEST_BLEND).contains(&self.blend) {
            return refuse("its blend must be from 0 to 2 m");
        }
        let corners = [min, max].map(|corner| corner / 1000.0);
        if corners.iter().any(|corner| corner.truncate().abs().max_element() > RANGE.into()) {
            return refuse("it lies beyond the field");
        }
        Ok(corners)
    }

    /// As a feature of the strate whose bottom is at that height.
    pub(super) fn feature(&self, bottom_mm: i64, material: u8) -> Feature {
        let local = |[x, y, z]: [i32; 3]| {
            Point([x, y, i64::from(z).saturating_sub(bottom_mm) as i32].map(Milli))
        };
        let rod = |ends: [[i32; 3]; 2], radius| Shape::Capsule {
            ends: ends.map(local),
            radii: [Milli(radius); 2],
        };
        Feature {
            shape: match self.brush {
                Brush::Sphere { centre, radius } => rod([centre; 2], radius),
                Brush::Capsule { ends, radius } => rod(ends, radius),
                Brush::Box { centre, half, round } => Shape::Block {
                    centre: local(centre),
                    half: Point(half.map(Milli)),
                    round: Milli(round),
                },
            },
            join: self.join,
            blend: Milli(self.blend),
            roughness: None,
            domain: None,
            finish: Finish { floor: material, wall: material },
        }
    }
}
