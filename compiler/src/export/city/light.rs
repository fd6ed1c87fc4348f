//! Coloured heights, and the sun on them.

use crate::export::draw::Colour;

/// How far a shadow reaches for each tile of height, along each axis.
const SHADOW_LENGTH: f32 = 0.55;

/// The tallest thing that casts a full shadow, in tiles.
pub const TALLEST: f32 = 40.0;

/// Pixels by rows, each with a colour and a height in tiles.
pub struct Relief {
    pub width: usize,
    pub pixels_a_tile: f32,
    pub colours: Vec<Colour>,
    pub heights: Vec<f32>,
}

/// How much of the sun, which stands at the top left, falls on a surface that rises so.
pub fn sunlight(rise_right: f32, rise_down: f32) -> f32 {
    let facing = 0.75 + 0.38 * rise_right + 0.54 * rise_down;
    0.45 + 0.55 * facing.max(0.0)
        / 0.75
        / (1.0 + rise_right * rise_right + rise_down * rise_down).sqrt()
}

impl Relief {
    /// Darkens what lies in shadow, in one sweep away from the sun.
    pub fn cast_shadows(&mut self) {
        let drop = 1.0 / (SHADOW_LENGTH * self.pixels_a_tile);
        let mut shadow_tops = vec![0.0_f32; self.width];
        for (colours, heights) in
            self.colours.chunks_mut(self.width).zip(self.heights.chunks(self.width))
        {
            for x in (1..self.width).rev() {
                // Taking a little from the neighbour softens the edge with distance.
                let top = 0.88 * shadow_tops[x - 1] + 0.12 * shadow_tops[x] - drop;
                let depth = ((top - heights[x]) / drop.max(0.8)).clamp(0.0, 1.0);
                let [red, green, blue, _] = colours[x].0;
                colours[x] =
                    colours[x].mix(Colour([red * 0.56, green * 0.6, blue * 0.72, 1.0]), depth);
                shadow_tops[x] = top.max(heights[x].min(TALLEST));
            }
        }
    }

    /// Lays a dome over whatever is lower, such as a tree's crown. The centre is in pixels.
    pub fn dome(
        &mut self,
        [centre_x, centre_y]: [f32; 2],
        radius: f32,
        height: f32,
        colour: impl Fn(usize, usize) -> Colour,
    ) {
        let reach = radius * self.pixels_a_tile;
        let span = |centre: f32, count: usize| {
            (centre - reach).max(0.0) as usize..((centre + reach + 1.0) as usize).min(count)
        };
        for y in span(centre_y, self.heights.len() / self.width) {
            for x in span(centre_x, self.width) {
                let (right, down) =
                    ((x as f32 + 0.5 - centre_x) / reach, (y as f32 + 0.5 - centre_y) / reach);
                let out = (right * right + down * down).sqrt();
                let (index, top) = (y * self.width + x, height * (1.0 - 0.45 * out * out));
                let cover = ((1.0 - out) * reach + 0.5).clamp(0.0, 1.0);
                if cover > 0.0 && top > self.heights[index] {
                    self.colours[index] = self.colours[index]
                        .mix(colour(x, y).scaled(sunlight(-right, -down)), cover);
                    self.heights[index] += (top - self.heights[index]) * cover;
                }
            }
        }
    }
}
