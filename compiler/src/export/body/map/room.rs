//! Keeps marks and labels from colliding.

use super::View;
use crate::export::draw::Point;

/// The picture is kept in squares of so many pixels.
const SQUARE: f32 = 3.0;

/// A rectangle's top left and bottom right corners.
pub type Area = [Point; 2];

/// The parts of a picture that are still free.
pub struct Room {
    size: [usize; 2],
    is_taken: Vec<bool>,
}

pub fn around([x, y]: Point, [half_width, half_height]: [f32; 2]) -> Area {
    [[x - half_width, y - half_height], [x + half_width, y + half_height]]
}

impl Room {
    pub fn new(view: &View) -> Self {
        let size = view.size.map(|side| (side as f32 / SQUARE) as usize);
        let row = |y: usize| {
            let [left, right] = view.edges(y as f32 * SQUARE);
            (0..size[0])
                .map(move |x| !(left + SQUARE..right - SQUARE).contains(&(x as f32 * SQUARE)))
        };
        Self { size, is_taken: (0..size[1]).flat_map(row).collect() }
    }

    fn rows(&self, area: Area) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let [width, height] = self.size;
        let [[left, top], [right, bottom]] =
            area.map(|corner| corner.map(|at| (at / SQUARE) as usize));
        (top..height.min(bottom + 1))
            .map(move |y| y * width + left.min(width)..y * width + width.min(right + 1))
    }

    pub fn is_free(&self, area: Area) -> bool {
        let is_within = (0..2)
            .all(|axis| area[0][axis] >= 0.0 && area[1][axis] < self.size[axis] as f32 * SQUARE);
        is_within && self.rows(area).all(|row| !self.is_taken[row].contains(&true))
    }

    pub fn take(&mut self, area: Area) {
        self.rows(area).for_each(|row| self.is_taken[row].fill(true));
    }

    /// Takes all of the areas, if all are free.
    pub fn claim(&mut self, areas: &[Area]) -> bool {
        let is_free = areas.iter().all(|&area| self.is_free(area));
        areas.iter().filter(|_| is_free).for_each(|&area| self.take(area));
        is_free
    }
}
