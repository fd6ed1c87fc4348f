//! What makes every walkable tile of a city reachable, whatever the rules put on a lot.

use crate::city::canvas::{Canvas, Paint};
use crate::city::mask::Mask;
use crate::city::{Fixture, Ground};

const MOST_OPENINGS: usize = 6;

/// A lot being built on. It keeps account of all of the lot, of which the canvas may show little.
pub struct Site<'a> {
    pub canvas: &'a mut Canvas,
    dry: Mask,
    blocked: Mask,
}

impl<'a> Site<'a> {
    pub fn new(canvas: &'a mut Canvas, tiles: &Mask) -> Self {
        Self { canvas, dry: tiles.clone(), blocked: tiles.blank() }
    }

    pub fn lay(&mut self, mask: &Mask, paint: impl Into<Paint>) {
        let paint = paint.into();
        match paint {
            Paint::Fixture(fixture) if fixture.blocks() => self.blocked |= mask,
            Paint::Ground(Ground::Water) => self.dry -= mask,
            _ => {}
        }
        self.canvas.fill(mask, paint);
    }

    /// Opens a way into each room or yard that no walk from the street reaches, and fills what is left.
    pub fn ensure_access(self, footprint: &Mask, street: &Mask) {
        let Self { canvas, dry, mut blocked } = self;
        let mut fill = |mask: Mask, indoors: Fixture, outdoors: Fixture| {
            canvas.fill(&mask, outdoors);
            canvas.fill(&(mask & footprint), indoors);
        };
        let (doorsteps, mut open) = (street.dilated(), &dry - &blocked);
        let mut sealed = open.cut_off_from(&doorsteps);
        for _ in 0..MOST_OPENINGS {
            if sealed.is_empty() {
                return;
            }
            // A nook has no tile with sealed ones all round it, and is not worth a door.
            let rooms = sealed.eroded();
            if rooms.is_empty() {
                break;
            }
            let in_reach = (&open - &sealed).dilated() | &doorsteps;
            let thin = rooms.dilated().dilated().dilated() & &in_reach & &blocked & &dry;
            let Some(middle) = thin.middle_tile() else { break };
            let opening = middle.dilated() & &blocked & &dry;
            blocked -= &opening;
            open |= &opening;
            sealed = (sealed | &opening).cut_off_from(&in_reach);
            fill(opening, Fixture::Door, Fixture::Gate);
        }
        fill(sealed, Fixture::Shelf, Fixture::Hedge);
    }
}
