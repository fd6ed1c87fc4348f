//! What makes every walkable tile of a city reachable, whatever the rules put on a lot.

use super::lot::Layers;
use crate::city::canvas::Paint;
use crate::city::mask::Mask;
use crate::city::{Fixture, Ground};

const MOST_OPENINGS: usize = 6;

/// Opens a way into each room or yard that no walk from the street reaches, and fills what is left.
pub fn ensure(tiles: &Mask, footprint: &Mask, street: &Mask, layers: &mut Layers) {
    let (mut dry, mut blocked) = (tiles.clone(), tiles.blank());
    for (mask, paint) in layers.iter() {
        match paint {
            Paint::Fixture(fixture) if fixture.blocks() => blocked = blocked | mask,
            Paint::Ground(Ground::Water) => dry = dry - mask,
            _ => {}
        }
    }

    let (doorsteps, mut openings) = (street.dilated(), tiles.blank());
    let mut tries = 0..MOST_OPENINGS;
    let sealed = loop {
        let open = &dry - &blocked;
        let reached = open.flooded_from(&doorsteps);
        let sealed = open - &reached;
        if sealed.count() == 0 {
            break sealed;
        }
        // A nook has no tile with sealed ones all round it, and is not worth a door.
        let near_rooms = sealed.eroded().dilated().dilated().dilated();
        let thin = (reached.dilated() | &doorsteps) & &near_rooms & &blocked & &dry;
        let Some(middle) = tries.next().and_then(|_| thin.middle_tile()) else { break sealed };
        let opening = middle.dilated() & &blocked & &dry;
        blocked = blocked - &opening;
        openings = openings | &opening;
    };
    for (mask, indoors, outdoors) in
        [(openings, Fixture::Door, Fixture::Gate), (sealed, Fixture::Shelf, Fixture::Hedge)]
    {
        if mask.count() > 0 {
            layers
                .extend([(&mask - footprint, outdoors.into()), (mask & footprint, indoors.into())]);
        }
    }
}
