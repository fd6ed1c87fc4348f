//! Cells without data: outside the map where they touch a flat border, else interpolated.

use super::{HeightmapError, Result, Samples};

/// Enough to round off the creases where the layers of a void meet.
const SMOOTHING_ROUNDS: usize = 16;

/// Interpolates the voids, from their rims inwards, and counts them.
pub fn fill(samples: &mut Samples, wraps: bool) -> Result<u32> {
    let (width, height, values) = (samples.width, samples.height, &mut samples.values);
    let missing = values.iter().filter(|value| value.is_nan()).count();
    if missing == 0 {
        return Ok(0);
    }
    if missing == values.len() {
        let hint = "check its no-data value or its transparency";
        return Err(HeightmapError::new("heightmap", "no cell of the heightmap has data", hint));
    }
    let lattice = Lattice { width, height, wraps };
    let mut waiting: Vec<bool> = values.iter().map(|value| value.is_nan()).collect();

    if !wraps {
        let on_border = |&cell: &usize| lattice.neighbours(cell).count() < 8;
        let mut outside = claim(&mut waiting, (0..values.len()).filter(on_border));
        while !outside.is_empty() {
            outside =
                claim(&mut waiting, outside.iter().flat_map(|&cell| lattice.neighbours(cell)));
        }
    }

    let voids: Vec<usize> = (0..values.len()).filter(|&cell| waiting[cell]).collect();
    let on_rim = |&cell: &usize| lattice.neighbours(cell).any(|next| !values[next].is_nan());
    let mut layer = claim(&mut waiting, voids.iter().copied().filter(on_rim));
    while !layer.is_empty() {
        lattice.average(values, &layer);
        layer = claim(&mut waiting, layer.iter().flat_map(|&cell| lattice.neighbours(cell)));
    }
    for _ in 0..SMOOTHING_ROUNDS {
        lattice.average(values, &voids);
    }
    Ok(voids.len() as u32)
}

/// Those of the cells that were still waiting, and now are not.
fn claim(waiting: &mut [bool], cells: impl Iterator<Item = usize>) -> Vec<usize> {
    cells.filter(|&cell| std::mem::take(&mut waiting[cell])).collect()
}

#[derive(Clone, Copy)]
struct Lattice {
    width: usize,
    height: usize,
    wraps: bool,
}

impl Lattice {
    fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        const STEPS: [(isize, isize); 8] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let (x, y) = ((cell % self.width) as isize, cell / self.width);
        STEPS.into_iter().filter_map(move |(east, south)| {
            let row = y.checked_add_signed(south).filter(|&row| row < self.height)?;
            let column = (x + east).rem_euclid(self.width as isize);
            (self.wraps || column == x + east).then_some(row * self.width + column as usize)
        })
    }

    /// Sets all the cells at once to the mean of their neighbours that have a height.
    fn average(self, values: &mut [f32], cells: &[usize]) {
        let mean = |&cell: &usize| {
            let known =
                self.neighbours(cell).map(|next| values[next]).filter(|value| !value.is_nan());
            let (sum, count) =
                known.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
            sum / count
        };
        let means: Vec<f32> = cells.iter().map(mean).collect();
        for (&cell, mean) in cells.iter().zip(means) {
            values[cell] = mean;
        }
    }
}
