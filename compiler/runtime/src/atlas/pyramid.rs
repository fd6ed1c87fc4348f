//! Rasters at coarser levels. Each level has half the columns and rows of the one before.

/// The cells of a rectangle, north row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster<T> {
    /// Its columns.
    pub width: usize,
    /// Its cells.
    pub cells: Vec<T>,
}

impl<T: Copy> Raster<T> {
    /// Its rows.
    pub fn height(&self) -> usize {
        self.cells.len() / self.width.max(1)
    }

    /// The next level, each cell pooled from the four under it, or fewer at an odd edge. Pool with
    /// [`mean`], [`commonest`] or [`greatest`].
    pub fn halved(&self, pool: impl Fn(&[T]) -> T) -> Self {
        let mut cells = Vec::with_capacity(self.width.div_ceil(2) * self.height().div_ceil(2));
        for rows in self.cells.chunks(2 * self.width.max(1)) {
            let (north, south) = rows.split_at(self.width);
            let whole = north.as_chunks().0.iter().zip(south.as_chunks().0);
            let done = 2 * whole.len();
            cells.extend(whole.map(|(&[a, b], &[c, d])| pool(&[a, b, c, d])));
            cells.extend((done..self.width).step_by(2).map(|x| {
                let (east, mut under) = (x + 1, [north[x]; 4]);
                let found = [north.get(east), south.get(x), south.get(east)].into_iter().flatten();
                let count =
                    under[1..].iter_mut().zip(found).map(|(slot, cell)| *slot = *cell).count();
                pool(&under[..=count])
            }));
        }
        Self { width: self.width.div_ceil(2), cells }
    }

    /// The level so many halvings up. Level 0 is this one.
    pub fn level(self, level: u32, pool: impl Fn(&[T]) -> T) -> Self {
        (0..level.min(usize::BITS)).fold(self, |raster, _| raster.halved(&pool))
    }
}

/// For heights and other smooth fields. It leaves out what is outside the map.
#[inline]
pub fn mean(cells: &[f32]) -> f32 {
    let known = || cells.iter().filter(|cell| !cell.is_nan());
    known().sum::<f32>() / known().count() as f32
}

/// For ids: the commonest that is not zero, and of equally common ones the least.
pub fn commonest<T: Copy + Default + Ord>(cells: &[T]) -> T {
    if let [first, rest @ ..] = cells
        && rest.iter().all(|cell| cell == first)
    {
        return *first;
    }
    let rank =
        |&cell: &T| (cells.iter().filter(|&&other| other == cell).count(), std::cmp::Reverse(cell));
    cells.iter().copied().filter(|&cell| cell != T::default()).max_by_key(rank).unwrap_or_default()
}

/// For ranks, masks and flow, so that a thin river does not fade out.
pub fn greatest<T: Copy + Default + PartialOrd>(cells: &[T]) -> T {
    cells.iter().fold(T::default(), |most, &cell| if cell > most { cell } else { most })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_edge_pools_the_cells_that_it_has() {
        let heights =
            Raster { width: 3, cells: vec![1.0, 3.0, 8.0, f32::NAN, 5.0, 2.0, 7.0, 9.0, 4.0] };
        assert_eq!(heights.halved(mean), Raster { width: 2, cells: vec![3.0, 5.0, 8.0, 4.0] });
        assert_eq!(heights.level(2, greatest).cells, [9.0]);
    }

    #[test]
    fn an_island_outlasts_the_sea_round_it() {
        assert_eq!(commonest(&[0, 0, 7, 0]), 7);
        assert_eq!(commonest(&[9, 4, 9, 4]), 4);
        assert_eq!(commonest(&[2, 5, 5, 0]), 5);
    }
}
