//! A set of tiles as one string of bits, so that 256 of them are drawn, grown or compared at once.
//!
//! A row takes one word or two, and the next follows it. Nothing may lie in the outermost rows and
//! columns of a mask that is eroded or flooded, or it would touch the other end of the next row.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Range, Sub, SubAssign};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i64x4, u64x4};

use super::TilePos;
use super::shape::{Bounds, Edge, HalfPlane};

/// The widest lot, with its margins.
pub const MAX_COLUMNS: usize = 2 * WORD as usize;

const WORD: i32 = u64::BITS as i32;

/// The words of one vector. A mask has a whole number of vectors.
const LANES: usize = 4;

/// Runs an expression with the processor's widest vectors. What it calls must be inlined.
macro_rules! vectorised {
    ($work:expr) => {
        dispatch!(Level::new(), _simd => $work)
    };
}

#[derive(Clone, Debug)]
pub struct Mask {
    first: TilePos,
    /// The words of a row.
    stride: usize,
    words: Vec<u64>,
}

impl Mask {
    /// The tiles within the bounds that lie in all the planes.
    pub fn new(bounds: &Bounds, planes: impl Iterator<Item = HalfPlane>) -> Self {
        let first = TilePos { x: bounds.columns.start, y: bounds.rows.start };
        let stride = if bounds.columns.len() > WORD as usize { 2 } else { 1 };
        let word = |skipped: i32| !from_bit((bounds.columns.len() as i32 - skipped).into());
        let (near, far) = (word(0), word(if stride == 2 { WORD } else { 0 }));
        let (used, vector) = (bounds.rows.len() * stride, [near, far, near, far]);
        let mut words = vec![vector; used.div_ceil(LANES)].into_flattened();
        words[used..].iter_mut().for_each(|word| *word = 0);
        Self { first, stride, words }.within(planes)
    }

    /// An empty mask over the same tiles.
    pub fn blank(&self) -> Self {
        Self { words: vec![0; self.words.len()], ..*self }
    }

    /// Its tiles that lie in all the planes.
    pub fn within(mut self, planes: impl Iterator<Item = HalfPlane>) -> Self {
        let (TilePos { x, y }, two_words) = (self.first, self.stride == 2);
        for plane in planes {
            let (edge, is_left) = plane.edge();
            let (first, down) = (edge.crossing(x, y), edge.slope);
            let second = edge.crossing(x + WORD, y);
            let (crossings, step) = match two_words {
                true => ([first, second, first + down, second + down], 2 * down),
                false => ([first, first + down, first + 2 * down, first + 3 * down], 4 * down),
            };
            dispatch!(Level::new(), simd => keep_one_side(simd, &mut self.words, crossings, step, is_left));
        }
        self
    }

    /// Adds the tiles of some rows that lie between both pairs of edges, each the left one first.
    #[inline]
    pub fn add_between(&mut self, rows: Range<i32>, [[a, b], [c, d]]: [[Edge; 2]; 2]) {
        let (TilePos { x, y }, stride) = (self.first, self.stride);
        let rows = rows.start.max(y)..rows.end.min(y + self.rows() as i32);
        let at = |edge: Edge| edge.crossing(x, rows.start);
        let (mut lefts, mut rights) = ((at(a), at(c)), (at(b), at(d)));
        for row in rows {
            let (left, right) = (lefts.0.max(lefts.1), rights.0.min(rights.1));
            let words = &mut self.words[(row - y) as usize * stride..][..stride];
            set_bits(words, left >> Edge::FRACTION..right >> Edge::FRACTION);
            lefts = (lefts.0 + a.slope, lefts.1 + c.slope);
            rights = (rights.0 + b.slope, rights.1 + d.slope);
        }
    }

    #[inline]
    pub fn add_run(&mut self, row: i32, columns: Range<i32>) {
        let (start, x) = ((row - self.first.y) as u32 as usize * self.stride, self.first.x);
        if let Some(row) = self.words.get_mut(start..start + self.stride) {
            set_bits(row, (columns.start - x).into()..(columns.end - x).into());
        }
    }

    #[inline]
    pub fn contains(&self, tile: TilePos) -> bool {
        let (x, y) =
            ((tile.x - self.first.x) as u32 as usize, (tile.y - self.first.y) as u32 as usize);
        let word = self.words.get(y * self.stride + x / 64).filter(|_| x / 64 < self.stride);
        word.is_some_and(|word| word >> (x % 64) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn count(&self) -> u32 {
        vectorised!(self.words.iter().map(|word| word.count_ones()).sum())
    }

    /// The tile halfway through its tiles, by rows, alone.
    pub fn middle_tile(&self) -> Option<Self> {
        let mut before = self.count() / 2;
        for (at, &word) in self.words.iter().enumerate().filter(|(_, word)| **word != 0) {
            if before < word.count_ones() {
                let rest = (0..before).fold(word, |rest, _| rest & (rest - 1));
                let mut alone = self.blank();
                alone.words[at] = 1 << rest.trailing_zeros();
                return Some(alone);
            }
            before -= word.count_ones();
        }
        None
    }

    /// Without the tiles that touch the outside, even at a corner.
    pub fn eroded(&self) -> Self {
        let upright = self.with_neighbours(|word, [above, below, ..]| above & word & below);
        upright.with_neighbours(|word, [.., left, right]| left & word & right)
    }

    /// With the tiles that share an edge with it.
    pub fn dilated(&self) -> Self {
        self.with_neighbours(|word, [above, below, left, right]| {
            word | above | below | left | right
        })
    }

    /// Its tiles that cannot be reached from the seeds, through it and without diagonal steps.
    pub fn cut_off_from(&self, seeds: &Self) -> Self {
        let (mut left, mut reached) = (self.clone(), self & seeds);
        match self.stride {
            1 => vectorised!(flood::<1>(&mut left.words, &mut reached.words)),
            _ => vectorised!(flood::<2>(&mut left.words, &mut reached.words)),
        }
        left
    }

    /// Its tiles in a window of one word each way, by rows, and the rows outside which it has none.
    #[inline(always)]
    pub fn seen_in(&self, window: &Bounds) -> ([u64; WORD as usize], Range<usize>) {
        let (TilePos { x, y }, mut seen) = (self.first, [0; _]);
        let (top, offset) = (window.rows.start, x - window.columns.start);
        let first = top.max(y).min(window.rows.end);
        let rows = first..window.rows.end.min(y + self.rows() as i32).max(first);
        let words = self.words.get((first - y) as usize * self.stride..).unwrap_or_default();
        let rows = (rows.start - top) as usize..(rows.end - top) as usize;
        match self.stride {
            1 => shift_rows::<1>(&mut seen[rows.clone()], words, offset),
            _ => shift_rows::<2>(&mut seen[rows.clone()], words, offset),
        }
        (seen, rows)
    }

    fn rows(&self) -> usize {
        self.words.len() >> (self.stride - 1)
    }

    /// `combine` takes a word, and its tiles' neighbours above, below, to the left and to the right.
    #[inline(always)]
    fn with_neighbours(&self, combine: impl Fn(u64, [u64; 4]) -> u64) -> Self {
        let mut combined = self.blank();
        vectorised!(combine_neighbours(&mut combined.words, &self.words, self.stride, combine));
        combined
    }
}

// The loops take their words as arguments, which tells the compiler that they do not overlap.

#[inline(always)]
fn keep_one_side<S: Simd>(
    simd: S,
    words: &mut [u64],
    crossings: [i64; LANES],
    step: i64,
    is_left: bool,
) {
    let (all, none) = (u64x4::splat(simd, u64::MAX), u64x4::splat(simd, 0));
    let other_side = if is_left { none } else { all };
    let mut crossings = i64x4::simd_from(simd, crossings);
    for vector in words.as_chunks_mut::<LANES>().0 {
        let bits = crossings.simd_gt(0).select(crossings.bitcast(), none) >> Edge::FRACTION;
        let is_within = bits.bitcast::<i64x4<S>>().simd_lt(i64::from(WORD));
        let right = is_within.select(all << (bits & 63), none);
        *vector = (u64x4::simd_from(simd, *vector) & (right ^ other_side)).into();
        crossings += step;
    }
}

#[inline(always)]
fn combine_neighbours(
    combined: &mut [u64],
    words: &[u64],
    stride: usize,
    combine: impl Fn(u64, [u64; 4]) -> u64,
) {
    let count = words.len() - 2 * stride;
    let from = |start: usize| &words[start..][..count];
    let (above, own, below) = (from(0), from(stride), from(2 * stride));
    let (before, after, combined) =
        (from(stride - 1), from(stride + 1), &mut combined[stride..][..count]);
    for at in 0..count {
        let (left, right) = (own[at] << 1 | before[at] >> 63, own[at] >> 1 | after[at] << 63);
        combined[at] = combine(own[at], [above[at], below[at], left, right]);
    }
}

/// Moves rows so many columns to the right, and keeps the first word of each.
#[inline(always)]
fn shift_rows<const STRIDE: usize>(shifted: &mut [u64], words: &[u64], offset: i32) {
    // A word is turned so that its bits fall in place, and those that came round are dropped.
    let kept = |start: i32| from_bit(start.into()) & !from_bit((start + WORD).into());
    let (near, far) = (kept(offset), if STRIDE == 2 { kept(offset + WORD) } else { 0 });
    for (bits, row) in shifted.iter_mut().zip(words.as_chunks::<STRIDE>().0) {
        let turned = |word: u64| word.rotate_left(offset as u32);
        *bits = turned(row[0]) & near | turned(row[STRIDE - 1]) & far;
    }
}

/// Sweeps down and up, and moves to `reached` whatever is left beside it.
#[inline(always)]
fn flood<const STRIDE: usize>(left: &mut [u64], reached: &mut [u64]) {
    let (reached, mut inner) = (&mut reached[..left.len()], STRIDE..left.len() - STRIDE);
    for sweep in 0.. {
        let mut grew = false;
        for step in 0..inner.len() {
            let at = if sweep % 2 == 0 { inner.start + step } else { inner.end - 1 - step };
            let beside =
                if STRIDE == 2 { reached[at - 1] >> 63 | reached[at + 1] << 63 } else { 0 };
            let entering =
                (reached[at] | reached[at - STRIDE] | reached[at + STRIDE] | beside) & left[at];
            if entering != 0 {
                let flooded = spread_along_word(entering, left[at]);
                (reached[at], left[at], grew) = (reached[at] | flooded, left[at] ^ flooded, true);
            }
        }
        let is_left = |&at: &usize| left[at] != 0;
        match (inner.find(is_left), inner.rfind(is_left)) {
            (Some(first), last) if grew => inner = first..last.unwrap_or(first) + 1,
            _ => return,
        }
    }
}

/// The bits of a word from this one on, wherever it lies.
#[inline(always)]
fn from_bit(bit: i64) -> u64 {
    if bit < i64::from(WORD) { u64::MAX << bit.max(0) } else { 0 }
}

#[inline(always)]
fn set_bits(row: &mut [u64], bits: Range<i64>) {
    row[0] |= from_bit(bits.start) & !from_bit(bits.end);
    if let Some(word) = row.get_mut(1) {
        *word |= from_bit(bits.start - 64) & !from_bit(bits.end - 64);
    }
}

/// The whole runs of `open` that hold a seed.
#[inline(always)]
fn spread_along_word(seeds: u64, open: u64) -> u64 {
    // A carry ripples up through a run. Downwards, each step reaches twice as far as the last.
    let mut reached = (open.wrapping_add(seeds) ^ open) & open | seeds;
    let mut through = open;
    for step in [1, 2, 4, 8, 16, 32] {
        reached |= through & reached >> step;
        through &= through >> step;
    }
    reached
}

macro_rules! set_operation {
    ($operator:ident::$method:ident, $assign:ident::$in_place:ident, |$left:ident, $right:ident| $word:expr) => {
        impl $assign<&Mask> for Mask {
            fn $in_place(&mut self, other: &Mask) {
                #[inline(always)]
                fn apply(words: &mut [u64], others: &[u64]) {
                    let others = others.as_chunks::<LANES>().0;
                    for (vector, other) in words.as_chunks_mut::<LANES>().0.iter_mut().zip(others) {
                        for lane in 0..LANES {
                            let ($left, $right) = (vector[lane], other[lane]);
                            vector[lane] = $word;
                        }
                    }
                }
                vectorised!(apply(&mut self.words, &other.words));
            }
        }

        impl $operator<&Mask> for Mask {
            type Output = Mask;

            fn $method(mut self, other: &Mask) -> Mask {
                self.$in_place(other);
                self
            }
        }

        impl $operator<&Mask> for &Mask {
            type Output = Mask;

            fn $method(self, other: &Mask) -> Mask {
                self.clone().$method(other)
            }
        }
    };
}

set_operation!(BitAnd::bitand, BitAndAssign::bitand_assign, |left, right| left & right);
set_operation!(BitOr::bitor, BitOrAssign::bitor_assign, |left, right| left | right);
set_operation!(Sub::sub, SubAssign::sub_assign, |left, right| left & !right);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;
    use crate::city::shape::{Direction, Point, TILE};

    #[test]
    fn a_plane_takes_the_tiles_whose_centre_it_holds_and_its_opposite_the_rest() {
        for seed in (0..300).map(Seed::new) {
            let roll = |index: i32, most: i32| i64::from(seed.at(index).between(-most, most));
            let through = Point { x: roll(0, 4_000_000), y: roll(1, 4_000_000) };
            let plane = HalfPlane::new(through, Direction::of(roll(2, 3), roll(3, 3)));
            let bounds = Bounds::around([through]).grown(seed.between(1, 63));
            let [inside, outside] =
                [plane, plane.opposite()].map(|one| Mask::new(&bounds, [one].into_iter()));
            for (x, y) in bounds.squares(1) {
                let centre = Point::tiles(x.into(), y.into()) + Point { x: TILE / 2, y: TILE / 2 };
                let (is_inside, depth) = (inside.contains(TilePos { x, y }), plane.depth(centre));
                assert_ne!(is_inside, outside.contains(TilePos { x, y }));
                assert!(is_inside == (depth >= 0) || depth.abs() < TILE / 32, "{plane:?} {x} {y}");
            }
        }
    }
}
