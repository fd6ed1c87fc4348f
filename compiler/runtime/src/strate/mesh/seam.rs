//! The quads on a brick's faces, whose other cells lie in the bricks round it.
//!
//! Where levels meet, only the finest edges count. Each belongs to the first of the finest cells
//! round it. Every face between two cells then has an even number of quads at its border, which is
//! why no edge stays open, whatever the levels.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3, Vec3};

use super::cell::Cell;
use super::quilt::Quilt;
use super::site::Site;
use super::{Brick, BrickId, LATTICE, Mesh, key};
use crate::Error;
use crate::strate::rock::Layer;
use crate::strate::{BRICK, Bounds};

const SIDE: IVec3 = IVec3::splat(BRICK as i32);

pub(in crate::strate) fn seam<'a, 'b>(
    brick: &'b Brick,
    find: &dyn Fn(BrickId) -> Option<&'b Brick>,
    layers: &dyn Fn(BrickId) -> Result<Vec<Layer<'a>>, Error>,
) -> Result<Mesh, Error> {
    let mut around = [None; 27];
    around[13] = Some(Some(brick));
    let mut holder = |place: IVec3| {
        let step = place.div_euclid(SIDE);
        let slot = &mut around[(step + 1).dot(IVec3::new(1, 3, 9)) as usize];
        *slot.get_or_insert_with(|| brick.id.beside(step).lineage().find_map(find))
    };
    let (mut cells, mut slots, mut quads) = (Vec::new(), BTreeMap::new(), Vec::new());
    for crossing in &brick.rim_crossings {
        let places = crossing.cells();
        // A brick that is not found is finer, or beyond the view.
        let [Some(a), Some(b), Some(c), Some(d)] = places.map(&mut holder) else { continue };
        let holders = [a, b, c, d];
        if holders
            .iter()
            .find(|other| other.id.level == brick.id.level)
            .is_none_or(|first| first.id != brick.id)
        {
            continue;
        }
        let mut corners = [0; 4];
        for ((corner, place), other) in corners.iter_mut().zip(places).zip(holders) {
            let place = (IVec3::from(brick.id.at) * SIDE + place)
                >> i32::from(other.id.level - brick.id.level);
            let place = place.rem_euclid(SIDE);
            *corner = *slots.entry((other.id, key(place))).or_insert(cells.len());
            if *corner == cells.len() {
                let cell = match other.rim_cells.binary_search_by_key(&key(place), |(key, _)| *key)
                {
                    Ok(at) => other.rim_cells[at].1,
                    Err(_) => unseen(&layers(other.id)?, other.id, place),
                };
                let shift = DVec3::from(other.id.origin()) - DVec3::from(brick.id.origin());
                cells.push(Cell { position: cell.position + shift.as_vec3(), ..cell });
            }
        }
        quads.push((crossing, corners));
    }
    let mut quilt = Quilt::new(cells, quads.len());
    quads.into_iter().for_each(|(crossing, corners)| quilt.add(crossing, corners));
    Ok(quilt.mesh)
}

/// The vertex of a coarse cell whose corners miss a surface that a finer brick sees. It follows
/// from the cell alone, so every seam puts it in the same place.
fn unseen(layers: &[Layer], id: BrickId, place: IVec3) -> Cell {
    let (mut site, cell) = (Site::new(layers, id), id.cell());
    let sample = |at: usize| {
        place.as_vec3()
            + Vec3::from([at % 4, at / 4 % 4, at / 16].map(|step| step as f32 * 0.25 + 0.125))
    };
    let mut densities = [0.0; 64];
    (0..densities.len()).for_each(|at| site.put(at, LATTICE + sample(at) * cell));
    let min = LATTICE + place.as_vec3() * cell;
    site.densities(&site.crop(Bounds { min, max: min + cell }), &mut densities);
    let nearest = (0..densities.len()).min_by_key(|at| densities[*at].abs().to_bits());
    Cell::at(sample(nearest.unwrap_or(0)), cell, None)
}
