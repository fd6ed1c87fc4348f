//! The quads on a brick's faces, whose other cells lie in the bricks round it.
//!
//! Where levels meet, only the finest edges count. Each belongs to the first of the finest cells
//! round it. Every face between two cells then has an even number of quads at its border, which is
//! why no edge stays open, whatever the levels.

use glam::{DVec3, IVec3, Vec3};

use super::cell::Cell;
use super::quilt::Quilt;
use super::site::Site;
use super::{Brick, BrickId, LATTICE, Mesh, key};
use crate::Error;
use crate::strate::field::BATCH;
use crate::strate::rock::Layer;
use crate::strate::{BRICK, Bounds};

const SIDE: i32 = BRICK as i32;
const NONE: u16 = u16::MAX;

/// A brick that has cells of the seam.
struct Holder<'b> {
    brick: &'b Brick,
    /// From its origin to that of the seam's own brick.
    shift: Vec3,
    /// For each of its rim's cells, its position among the seam's.
    numbers: Vec<u16>,
    /// The same for each cell that it did not see, by its key.
    unseen: Vec<(u16, u16)>,
}

pub(in crate::strate) fn seam<'a, 'b>(
    brick: &'b Brick,
    find: &dyn Fn(BrickId) -> Option<&'b Brick>,
    layers: &dyn Fn(BrickId) -> Result<Vec<Layer<'a>>, Error>,
) -> Result<Mesh, Error> {
    let (mut holders, mut around) = (vec![Holder::new(brick, brick)], [None; 27]);
    around[13] = Some(Some(0));
    let (mut cells, mut quads) = (Vec::new(), Vec::new());
    'crossings: for crossing in &brick.rim_crossings {
        let (places, mut held) = (crossing.cells(), [0; 4]);
        for (holder, place) in held.iter_mut().zip(&places) {
            let step = *place >> SIDE.ilog2();
            let slot = &mut around[(step + 1).dot(IVec3::new(1, 3, 9)) as usize];
            let found = *slot.get_or_insert_with(|| {
                let other = brick.id.beside(step).lineage().find_map(find)?;
                holders.iter().position(|known| known.brick.id == other.id).or_else(|| {
                    holders.push(Holder::new(other, brick));
                    Some(holders.len() - 1)
                })
            });
            // A brick that is not found is finer, or beyond the view.
            let Some(found) = found else { continue 'crossings };
            *holder = found;
        }
        if held.iter().find(|at| holders[**at].brick.id.level == brick.id.level) != Some(&0) {
            continue;
        }
        let mut corners = [0; 4];
        for ((corner, place), holder) in corners.iter_mut().zip(&places).zip(held) {
            let holder = &mut holders[holder];
            let coarser = holder.brick.id.level - brick.id.level;
            let place = ((IVec3::from(brick.id.at) * SIDE + place) >> coarser) & (SIDE - 1);
            *corner = holder.number(place, &mut cells, layers)?;
        }
        quads.push((crossing, corners));
    }
    let mut quilt = Quilt::new(&cells, quads.len());
    quads.into_iter().for_each(|(crossing, corners)| quilt.add(crossing, corners));
    Ok(quilt.mesh)
}

impl<'b> Holder<'b> {
    fn new(brick: &'b Brick, own: &Brick) -> Self {
        let shift = (DVec3::from(brick.id.origin()) - DVec3::from(own.id.origin())).as_vec3();
        Self { brick, shift, numbers: vec![NONE; brick.rim_cells.len()], unseen: Vec::new() }
    }

    /// The position in `cells` of one of its own, which is added if it is not yet there.
    #[inline]
    fn number<'a>(
        &mut self,
        place: IVec3,
        cells: &mut Vec<Cell>,
        layers: &dyn Fn(BrickId) -> Result<Vec<Layer<'a>>, Error>,
    ) -> Result<u16, Error> {
        let (Brick { id, rim_cells, .. }, key) = (self.brick, key(place));
        let seen = rim_cells.binary_search_by_key(&key, |(key, _)| *key).ok();
        let number = match seen {
            Some(at) => &mut self.numbers[at],
            None => {
                let at = self.unseen.iter().position(|(other, _)| *other == key);
                let at = at.unwrap_or_else(|| {
                    self.unseen.push((key, NONE));
                    self.unseen.len() - 1
                });
                &mut self.unseen[at].1
            }
        };
        if *number == NONE {
            let cell = match seen {
                Some(at) => rim_cells[at].1,
                None => unseen(&layers(*id)?, *id, place),
            };
            *number = cells.len() as u16;
            cells.push(Cell { position: cell.position + self.shift, ..cell });
        }
        Ok(*number)
    }
}

/// The vertex of a coarse cell whose corners miss a surface that a finer brick sees. It follows
/// from the cell alone, so every seam puts it in the same place.
fn unseen(layers: &[Layer], id: BrickId, place: IVec3) -> Cell {
    let (mut site, cell) = (Site::new(layers, id), id.cell());
    let steps =
        place.as_vec3().to_array().map(|at| [0.125, 0.375, 0.625, 0.875].map(|part| at + part));
    let (min, mut densities) = (LATTICE + place.as_vec3() * cell, [0.0; BATCH]);
    let metres = [0, 1, 2].map(|axis| steps[axis].map(|at| LATTICE[axis] + at * cell));
    site.sample(&site.crop(Bounds { min, max: min + cell }), metres, &mut densities);
    let at = (0..64).min_by_key(|at| densities[*at].abs().to_bits()).unwrap_or(0);
    Cell::at(Vec3::new(steps[0][at % 4], steps[1][at / 4 % 4], steps[2][at / 16]), cell, None)
}
