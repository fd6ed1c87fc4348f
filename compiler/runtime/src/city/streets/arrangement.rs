//! Each archetype's arrangement, made of lattices.

use super::lattice::Lattice;
use super::{Outline, Pattern, Street};
use crate::city::charter::Charter;
use crate::city::shape::{Direction, HalfPlane, Point, Shape, TILE};

/// The patches of one lattice.
pub struct Quarter {
    pub shapes: Vec<Shape>,
    /// A point whose patch is given over to a land use.
    pub landmark: Option<(Point, &'static str)>,
}

pub fn arrange(charter: &Charter, outline: &Outline, land: &Shape) -> Vec<Quarter> {
    let (focus, seed) = (outline.foci[0], charter.seed.named("streets"));
    let lattice = Lattice {
        origin: focus,
        right: Direction::RIGHT,
        seed,
        stray_permille: charter.stray_permille(),
    };
    match charter.archetype.pattern {
        Pattern::Spine => spine(outline, land, lattice),
        Pattern::Radial => {
            let shapes = lattice.rings(land, 72, 92, Street::Boulevard, Street::Plain);
            vec![Quarter { shapes, landmark: Some((focus, "seat")) }]
        }
        Pattern::Nodes => nodes(outline, land, lattice),
        Pattern::Collision => collision(outline, land, lattice),
        Pattern::Patches => {
            vec![Quarter { shapes: lattice.voronoi(land, 100), landmark: Some((focus, "plaza")) }]
        }
    }
}

/// Long rows fall back from a railway that runs into the works.
fn spine(outline: &Outline, land: &Shape, lattice: Lattice) -> Vec<Quarter> {
    let origin = lattice.origin.moved(Direction::DOWN, outline.facility_length);
    let town = Lattice { origin, stray_permille: lattice.stray_permille / 2, ..lattice };
    let works =
        Lattice { origin: origin.moved(Direction::RIGHT, 64 * TILE), stray_permille: 0, ..town };
    let gate = HalfPlane::new(origin, Direction::DOWN);
    let street = |axis, line| match (axis, line) {
        (0, 0) => Street::Spine,
        (1, _) if line % 5 == 0 => Street::Plain,
        (1, _) => Street::Narrow,
        _ => Street::Plain,
    };
    let part = |plane| land.clone().clipped(plane, Some(Street::Avenue));
    let shapes = [
        part(gate).map(|region| town.grid(&region, [128, 76], street)),
        part(gate.opposite()).map(|region| works.grid(&region, [128, 128], |_, _| Street::Narrow)),
    ];
    vec![Quarter { shapes: shapes.into_iter().flatten().flatten().collect(), landmark: None }]
}

/// Each node has a plan of its own and a square, and none rules the others.
fn nodes(outline: &Outline, land: &Shape, lattice: Lattice) -> Vec<Quarter> {
    let quarter = |(index, &node): (usize, &Point)| {
        let mut others = outline.foci.iter().filter(|&&other| other != node);
        let region = others.try_fold(land.clone(), |region, &other| {
            region.clipped(HalfPlane::nearer(node, other), Some(Street::Boulevard))
        })?;
        let seed = lattice.seed.nth(index);
        let right = Direction::RIGHT.leaning(seed.named("turn").between(250, 600).into());
        let own = Lattice { origin: node, right, seed, ..lattice };
        let shapes = match (index + lattice.seed.below(3) as usize) % 3 {
            0 => own.rings(&region, 40, 70, Street::Plain, Street::Narrow),
            1 => own.voronoi(&region, 76),
            _ => {
                let origin = node.moved(right, -40 * TILE).moved(right.across(), -40 * TILE);
                Lattice { origin, stray_permille: own.stray_permille / 4, ..own }.grid(
                    &region,
                    [80, 80],
                    |_, _| Street::Narrow,
                )
            }
        };
        Some(Quarter { shapes, landmark: Some((node, "plaza")) })
    };
    outline.foci.iter().enumerate().filter_map(quarter).collect()
}

/// Two surveys that agree on nothing.
fn collision(outline: &Outline, land: &Shape, lattice: Lattice) -> Vec<Quarter> {
    let turned = Direction::RIGHT.leaning(lattice.seed.named("turn").between(500, 850).into());
    let sides = [
        (outline.seam, Direction::RIGHT, [128, 128]),
        (outline.seam.opposite(), turned, [150, 84]),
    ];
    let street = |_, line| if line % 4 == 0 { Street::Avenue } else { Street::Plain };
    let quarter = |(side, right, size)| {
        let region = land.clone().clipped(side, Some(Street::Frontier))?;
        let lattice = Lattice { right, stray_permille: lattice.stray_permille / 2, ..lattice };
        Some(Quarter { shapes: lattice.grid(&region, size, street), landmark: None })
    };
    sides.into_iter().filter_map(quarter).collect()
}
