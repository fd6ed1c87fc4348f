//! The harbour or river that a city's main edge faces.

use super::canvas::Canvas;
use super::shape::Bounds;
use super::{Ground, TilePos};
use crate::Seed;
use crate::atlas::Facing;

/// From the main edge to the water, in tiles.
const QUAY: i32 = 8;
const RIVER_WIDTH: i32 = 56;
const PIER_SPACING: i32 = 56;
const BRIDGE_SPACING: i32 = 384;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Waterfront {
    is_river: bool,
    /// The row of the main edge.
    pub edge: i32,
    /// The columns of the districts on that edge.
    quay: std::ops::Range<i32>,
    seed: Seed,
}

impl Waterfront {
    pub fn new(facing: Facing, front: Bounds, seed: Seed) -> Option<Self> {
        let is_river = facing == Facing::River;
        (is_river || facing == Facing::Harbor).then_some(Self {
            is_river,
            edge: front.rows.start,
            quay: front.columns,
            seed,
        })
    }

    /// Column by column: each is dry down to the city, or reached along a pier or a bridge.
    pub fn paint(&self, canvas: &mut Canvas) {
        let Bounds { columns, rows } = canvas.window.clone();
        for x in columns.filter(|_| rows.start < self.edge) {
            let beyond_quay = (self.quay.start - x).max(x - self.quay.end).max(0);
            let shore = self.edge - QUAY - self.wave(x, 0).min(beyond_quay / 2);
            let far_bank = if self.is_river {
                self.edge - QUAY - RIVER_WIDTH - self.wave(x, 1)
            } else {
                i32::MIN
            };
            let (deck, deck_end) = self.deck(x).unwrap_or((Ground::Water, shore));
            for y in rows.start.max(far_bank)..rows.end.min(self.edge) {
                let ground = match y {
                    _ if y >= shore && beyond_quay > 0 => continue,
                    _ if y >= shore => Ground::Paving,
                    _ if y >= deck_end => deck,
                    _ => Ground::Water,
                };
                canvas.set(TilePos { x, y }, ground);
            }
        }
    }

    /// The pier or bridge in a column, and the row where it ends.
    fn deck(&self, x: i32) -> Option<(Ground, i32)> {
        let along = self.quay.contains(&x).then_some(x - self.quay.start)?;
        if self.is_river && (along % BRIDGE_SPACING - BRIDGE_SPACING / 2).abs() < 7 {
            return Some((Ground::Road, i32::MIN));
        }
        let pier = self.seed.named("pier").at(along / PIER_SPACING);
        let start = pier.at(0).between(0, PIER_SPACING / 2);
        let is_on_pier =
            (start..start + pier.at(1).between(5, 10)).contains(&(along % PIER_SPACING));
        let length = pier.at(2).between(30, 90) / if self.is_river { 4 } else { 1 };
        (is_on_pier && pier.chance(75)).then_some((Ground::Planks, self.edge - QUAY - length))
    }

    /// A smooth line between 0 and 24 tiles.
    fn wave(&self, x: i32, bank: i32) -> i32 {
        const PERIOD: i32 = 96;
        let [from, to] =
            [0, 1].map(|next| self.seed.at(bank).at(x.div_euclid(PERIOD) + next).between(0, 24));
        let part = x.rem_euclid(PERIOD);
        from + (to - from) * part * part * (3 * PERIOD - 2 * part) / PERIOD.pow(3)
    }
}
