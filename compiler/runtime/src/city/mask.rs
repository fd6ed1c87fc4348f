//! A set of one lot's tiles, a row to a word, so that a whole row is drawn or flooded at once.

use std::ops::{BitAnd, BitOr, Range, Sub};

use super::TilePos;
use super::shape::{Bounds, HalfPlane};

/// The widest lot, with its margins.
pub const MAX_COLUMNS: usize = u128::BITS as usize;

#[derive(Clone, Debug)]
pub struct Mask {
    first: TilePos,
    rows: Vec<u128>,
}

impl Mask {
    /// The tiles within the bounds that lie in all the planes.
    pub fn new(bounds: &Bounds, planes: impl Iterator<Item = HalfPlane>) -> Self {
        let first = TilePos { x: bounds.columns.start, y: bounds.rows.start };
        let mut mask = Self { first, rows: vec![0; bounds.rows.len()] };
        mask.draw(bounds, planes);
        mask
    }

    /// An empty mask over the same tiles.
    pub fn blank(&self) -> Self {
        Self { first: self.first, rows: vec![0; self.rows.len()] }
    }

    pub fn bounds(&self) -> Bounds {
        let TilePos { x, y } = self.first;
        Bounds { columns: x..x + MAX_COLUMNS as i32, rows: y..y + self.rows.len() as i32 }
    }

    /// Adds the tiles within the bounds that lie in all the planes.
    pub fn draw(&mut self, bounds: &Bounds, planes: impl Iterator<Item = HalfPlane>) {
        bounds
            .within(&self.bounds())
            .for_each_span(planes, |row, columns| self.add_run(row, columns));
    }

    pub fn add_run(&mut self, row: i32, columns: Range<i32>) {
        let bits = self.bits(columns);
        if let Some(word) = self.rows.get_mut((row - self.first.y) as usize) {
            *word |= bits;
        }
    }

    pub fn contains(&self, tile: TilePos) -> bool {
        let word = self.rows.get((tile.y - self.first.y) as usize);
        word.is_some_and(|word| word & self.bits(tile.x..tile.x + 1) != 0)
    }

    pub fn count(&self) -> u32 {
        self.rows.iter().map(|word| word.count_ones()).sum()
    }

    /// The tile halfway through its tiles, by rows, alone.
    pub fn middle_tile(&self) -> Option<Self> {
        let mut before = self.count() / 2;
        for (row, &word) in self.rows.iter().enumerate() {
            if before < word.count_ones() {
                let rest = (0..before).fold(word, |rest, _| rest & (rest - 1));
                let mut alone = self.blank();
                alone.rows[row] = 1 << rest.trailing_zeros();
                return Some(alone);
            }
            before -= word.count_ones();
        }
        None
    }

    /// Without the tiles that touch the outside, even at a corner.
    pub fn eroded(&self) -> Self {
        let narrowed = |word: u128| word & word << 1 & word >> 1;
        self.with_neighbours(|above, word, below| narrowed(above & word & below))
    }

    /// With the tiles that share an edge with it.
    pub fn dilated(&self) -> Self {
        self.with_neighbours(|above, word, below| above | below | word | word << 1 | word >> 1)
    }

    /// Its tiles that can be reached from the seeds, through it and without diagonal steps.
    pub fn flooded_from(&self, seeds: &Self) -> Self {
        let mut reached = self & seeds;
        for (word, &open) in reached.rows.iter_mut().zip(&self.rows) {
            *word = spread_along_row(*word, open);
        }
        loop {
            let mut grew = false;
            let mut last = 0;
            for row in (0..self.rows.len()).chain((0..self.rows.len()).rev()) {
                let entering = last & self.rows[row] & !reached.rows[row];
                if entering != 0 {
                    reached.rows[row] |= spread_along_row(entering, self.rows[row]);
                    grew = true;
                }
                last = reached.rows[row];
            }
            if !grew {
                return reached;
            }
        }
    }

    /// Calls back with each unbroken run of its tiles within the window.
    #[inline]
    pub fn for_each_run(&self, window: &Bounds, mut visit: impl FnMut(i32, Range<i32>)) {
        let window = window.within(&self.bounds());
        let visible = self.bits(window.columns);
        for row in window.rows {
            let mut word = self.rows[(row - self.first.y) as usize] & visible;
            while word != 0 {
                let start = word.trailing_zeros();
                let length = (word >> start).trailing_ones();
                let first = self.first.x + start as i32;
                visit(row, first..first + length as i32);
                word &= word.wrapping_add(1 << start);
            }
        }
    }

    fn bits(&self, columns: Range<i32>) -> u128 {
        let from = |column: i32| u128::MAX.unbounded_shl((column - self.first.x).max(0) as u32);
        from(columns.start) & !from(columns.end)
    }

    fn with_neighbours(&self, combine: impl Fn(u128, u128, u128) -> u128) -> Self {
        let word = |row: usize| self.rows.get(row).copied().unwrap_or(0);
        let rows = (0..self.rows.len())
            .map(|row| combine(word(row.wrapping_sub(1)), word(row), word(row + 1)));
        Self { first: self.first, rows: rows.collect() }
    }
}

/// The whole runs of `open` that hold a seed. A carry ripples through a run, in either bit order.
fn spread_along_row(seeds: u128, open: u128) -> u128 {
    if seeds == 0 || seeds == open {
        return seeds;
    }
    let upwards = |seeds: u128, open: u128| (open.wrapping_add(seeds) ^ open) & open | seeds;
    upwards(seeds, open) | upwards(seeds.reverse_bits(), open.reverse_bits()).reverse_bits()
}

macro_rules! set_operation {
    ($operator:ident, $method:ident, |$left:ident, $right:ident| $word:expr) => {
        impl $operator<&Mask> for Mask {
            type Output = Mask;

            fn $method(mut self, other: &Mask) -> Mask {
                for (word, &$right) in self.rows.iter_mut().zip(&other.rows) {
                    let $left = *word;
                    *word = $word;
                }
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

set_operation!(BitAnd, bitand, |left, right| left & right);
set_operation!(BitOr, bitor, |left, right| left | right);
set_operation!(Sub, sub, |left, right| left & !right);
