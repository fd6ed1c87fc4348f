//! Passes over a whole raster that the compiler can vectorise.

use seasonc_runtime::atlas::{DIRECTIONS, Grid, Run};

use super::sets::Sets;

/// Runs an expression with the processor's widest vectors. What it calls must be
/// `#[inline(always)]`. Only plain arithmetic is vectorised, so every width gives the same bits.
macro_rules! vectorised {
    ($work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => $work)
    };
}
pub(crate) use vectorised;

/// Three rows of a raster, padded so that every cell has eight neighbours.
pub(crate) struct Window<'a, T> {
    grid: &'a Grid,
    cells: &'a [T],
    beyond: T,
    rows: [Vec<T>; 3],
    y: usize,
}

/// One row, and its neighbours in each direction.
pub(crate) struct Ring<'a, T> {
    pub centre: &'a [T],
    pub around: [&'a [T]; 8],
}

impl<'a, T: Copy> Window<'a, T> {
    /// `beyond` stands for what lies off the map.
    pub fn new(grid: &'a Grid, cells: &'a [T], beyond: T) -> Self {
        let rows = [(); 3].map(|()| vec![beyond; grid.width() + 2]);
        let mut window = Self { grid, cells, beyond, rows, y: 0 };
        window.load();
        window
    }

    fn load(&mut self) {
        let width = self.grid.width();
        self.rows.rotate_left(1);
        let padded = &mut self.rows[2];
        match self.cells.get(self.y * width..(self.y + 1) * width) {
            Some(row) => padded[1..=width].copy_from_slice(row),
            None => padded.fill(self.beyond),
        }
        if self.grid.wraps() {
            (padded[0], padded[width + 1]) = (padded[width], padded[1]);
        }
        self.y += 1;
    }

    /// Moves on to the next row, starting at the first.
    pub fn advance(&mut self) -> Ring<'_, T> {
        self.load();
        let shifted = |(east, south): (i32, i32)| {
            &self.rows[(south + 1) as usize][(east + 1) as usize..][..self.grid.width()]
        };
        Ring { centre: shifted((0, 0)), around: DIRECTIONS.map(shifted) }
    }
}

impl<T> Ring<'_, T> {
    /// Cuts every slice to one length, which lets the compiler drop its bounds checks.
    #[inline(always)]
    pub fn cut(&self, width: usize) -> (&[T], [&[T]; 8]) {
        let [a, b, c, d, e, f, g, h] = self.around;
        let w = width;
        (
            &self.centre[..w],
            [&a[..w], &b[..w], &c[..w], &d[..w], &e[..w], &f[..w], &g[..w], &h[..w]],
        )
    }
}

/// Calls `visit` with each position at which the test of two slices holds, in order.
#[inline(always)]
pub(crate) fn each_where<A: Copy, B: Copy>(
    first: &[A],
    second: &[B],
    test: impl Fn(A, B) -> bool,
    mut visit: impl FnMut(usize),
) {
    /// Gathers the lowest bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let length = first.len().min(second.len());
    let (first, first_rest) = first[..length].as_chunks::<64>();
    let (second, second_rest) = second[..length].as_chunks::<64>();
    for (chunk, (first, second)) in first.iter().zip(second).enumerate() {
        let mut flags = [0_u8; 64];
        for lane in 0..64 {
            flags[lane] = u8::from(test(first[lane], second[lane]));
        }
        let mut bits = 0;
        for (word, bytes) in flags.as_chunks::<8>().0.iter().enumerate() {
            bits |= (u64::from_le_bytes(*bytes).wrapping_mul(GATHER) >> 56) << (8 * word);
        }
        while bits != 0 {
            visit(chunk * 64 + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
    for (lane, (&a, &b)) in first_rest.iter().zip(second_rest).enumerate() {
        if test(a, b) {
            visit(first.len() * 64 + lane);
        }
    }
}

/// The cells that pass a test, in order.
pub(crate) fn positions<T: Copy>(cells: &[T], test: impl Fn(T) -> bool) -> Vec<u32> {
    let mut found = Vec::new();
    vectorised!(each_where(cells, cells, |cell, _| test(cell), |at| found.push(at as u32)));
    found
}

/// The runs of cells that pass a test, in order.
pub(crate) fn runs<T: Copy>(grid: &Grid, cells: &[T], test: impl Fn(T) -> bool) -> Vec<Run> {
    let (width, mut edges) = (grid.width(), Vec::new());
    for (y, row) in cells.chunks_exact(width).enumerate() {
        let start = (y * width) as u32;
        edges.extend(test(row[0]).then_some(start));
        let changes = |west, east| test(west) != test(east);
        vectorised!(each_where(row, &row[1..], changes, |x| edges.push(start + x as u32 + 1)));
        edges.extend(test(row[width - 1]).then_some(start + width as u32));
    }
    edges.as_chunks().0.iter().map(|&[start, end]| Run { start, length: end - start }).collect()
}

/// The true area of runs.
pub(crate) fn area_m2(grid: &Grid, runs: &[Run]) -> f64 {
    let area = |run: &Run| grid.cell_area_m2(grid.xy(run.start as usize).1) * f64::from(run.length);
    runs.iter().map(area).sum()
}

/// A sum of positions, each weighted by its area.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mass {
    pub area_m2: f64,
    moment: [f64; 3],
}

impl Mass {
    #[inline]
    pub fn of(grid: &Grid, run: Run) -> Self {
        let (x, y) = grid.xy(run.start as usize);
        let area_m2 = grid.cell_area_m2(y) * f64::from(run.length);
        let moment = grid.position_xy(x + run.length as usize / 2, y).map(|at| at * area_m2);
        Self { area_m2, moment }
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.area_m2 += other.area_m2;
        self.moment = [0, 1, 2].map(|axis| self.moment[axis] + other.moment[axis]);
    }

    /// The centre of area.
    #[inline]
    pub fn centre(&self) -> [f64; 3] {
        let share = 1.0 / self.area_m2;
        self.moment.map(|moment| moment * share)
    }
}

/// The square of the straight distance between two positions.
#[inline]
pub(crate) fn chord_m2(from: [f64; 3], to: [f64; 3]) -> f64 {
    let [x, y, z] = [from[0] - to[0], from[1] - to[1], from[2] - to[2]];
    x * x + y * y + z * z
}

/// The cell of these runs that is nearest to a position, which must have some.
pub(crate) fn nearest(grid: &Grid, runs: impl IntoIterator<Item = Run>, to: [f64; 3]) -> usize {
    let column = match grid.wraps() {
        true => grid.point(0.0, libm::atan2(to[1], to[0]).to_degrees())[0],
        false => to[0] / f64::from(grid.steps_m(0)[0]),
    } as usize;
    let mut best = (f64::INFINITY, 0);
    for run in runs {
        let (first, y) = grid.xy(run.start as usize);
        let last = first + run.length as usize - 1;
        // The far end of a run may be the nearer one across a globe's seam.
        for x in [column.clamp(first, last), if column < first { last } else { first }] {
            let chord = chord_m2(grid.position_xy(x, y), to);
            best = if chord < best.0 { (chord, y * grid.width() + x) } else { best };
        }
    }
    best.1
}

/// The cell of these runs that is nearest to their centre of area.
pub(crate) fn middle(grid: &Grid, runs: &[Run]) -> usize {
    let mut mass = Mass::default();
    runs.iter().for_each(|&run| mass.add(Mass::of(grid, run)));
    nearest(grid, runs.iter().copied(), mass.centre())
}

/// A value for each of some runs, to be found by cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct RunMap(Vec<(Run, u32)>);

impl RunMap {
    pub fn get(&self, cell: usize) -> Option<u32> {
        let after = self.0.partition_point(|(run, _)| run.start as usize <= cell);
        let (run, value) = self.0[after.checked_sub(1)?];
        run.cells().contains(&cell).then_some(value)
    }

    /// The position of each cell's patch.
    pub fn numbering(patches: &[Vec<Run>]) -> Self {
        let numbered = patches.iter().zip(0..);
        numbered.flat_map(|(patch, number)| patch.iter().map(move |&run| (run, number))).collect()
    }
}

impl FromIterator<(Run, u32)> for RunMap {
    fn from_iter<Runs: IntoIterator<Item = (Run, u32)>>(runs: Runs) -> Self {
        let mut runs: Vec<_> = runs.into_iter().collect();
        runs.sort_by_key(|(run, _)| run.start);
        Self(runs)
    }
}

/// Adds a cell to runs that all end at or before it.
#[inline]
pub(crate) fn push_cell(grid: &Grid, runs: &mut Vec<Run>, cell: usize) {
    match runs.last_mut() {
        Some(run) if run.cells().end == cell && grid.xy(cell).0 > 0 => run.length += 1,
        _ => runs.push(Run { start: cell as u32, length: 1 }),
    }
}

/// Sorts ordered runs into 8-connected patches, in the order of their first cells.
pub(crate) fn patches(grid: &Grid, runs: &[Run]) -> Vec<Vec<Run>> {
    let width = grid.width();
    let columns = |at: usize| {
        let x = grid.xy(runs[at].start as usize).0;
        (x, x + runs[at].length as usize)
    };
    let mut sets = Sets::new(runs.len());
    let mut above = 0..0;
    for y in 0..grid.height() {
        let row = above.end..runs.partition_point(|run| (run.start as usize) < (y + 1) * width);
        let (mut upper, mut lower) = (above.start, row.start);
        while upper < above.end && lower < row.end {
            let ((upper_start, upper_end), (start, end)) = (columns(upper), columns(lower));
            if upper_start <= end && start <= upper_end {
                sets.join(upper, lower);
            }
            *(if upper_end < end { &mut upper } else { &mut lower }) += 1;
        }
        for (west, east) in [(&row, &row), (&row, &above), (&above, &row)] {
            if grid.wraps()
                && !(west.is_empty() || east.is_empty())
                && (columns(west.start).0, columns(east.end - 1).1) == (0, width)
            {
                sets.join(west.start, east.end - 1);
            }
        }
        above = row;
    }
    let (numbers, count) = sets.numbered();
    let mut patches = vec![Vec::new(); count];
    runs.iter().zip(numbers).for_each(|(&run, number)| patches[number as usize].push(run));
    patches
}

/// An integer that sorts as the float does.
#[inline]
pub(crate) fn sort_key(value: f32) -> u32 {
    // Adding zero turns −0 into 0.
    let bits = (value + 0.0).to_bits();
    bits ^ (((bits as i32 >> 31) as u32) | 1 << 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patches_join_at_corners_and_across_the_seam() {
        let picture = ["#..#....", "....#..#", "........", ".##...#."].concat();
        let grid = Grid::globe(8, 4, 1.0, 0.0);
        let found = patches(&grid, &runs(&grid, picture.as_bytes(), |cell| cell == b'#'));
        let cells = |patch: &Vec<Run>| Vec::from_iter(patch.iter().flat_map(|run| run.cells()));
        let expected = [vec![0, 15], vec![3, 12], vec![25, 26], vec![30]];
        assert_eq!(Vec::from_iter(found.iter().map(cells)), expected);
    }

    #[test]
    fn positions_are_found_in_whole_chunks_and_in_the_rest() {
        let cells: Vec<u32> = (0..150).collect();
        assert_eq!(positions(&cells, |cell| cell % 21 == 0), [0, 21, 42, 63, 84, 105, 126, 147]);
    }
}
