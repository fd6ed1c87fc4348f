//! The bookkeeping of a view that moves, and of rock that is edited.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{Brick, BrickId, Mesh, View, WaterMesh};
use crate::Error;
use crate::strate::{Rock, Touched};

/// All there is to draw in one brick. It replaces the last piece with that id, and may be empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// Its meshes are measured from this brick's origin.
    pub id: BrickId,
    /// The brick's mesh and its seam.
    pub rock: Mesh,
    /// It never collides.
    pub water: WaterMesh,
}

/// Hands out the pieces of a view from near to far, and each again only when it has changed.
#[derive(Default)]
pub struct Scenery {
    view: View,
    /// The bricks of the view before this position are up to date.
    done: usize,
    bricks: BTreeMap<BrickId, Brick>,
    handed: BTreeMap<BrickId, Handed>,
}

struct Handed {
    /// The bricks that its seam was made from, or nothing once an edit has outdated it.
    around: Option<Vec<BrickId>>,
    is_drawn: bool,
}

impl Scenery {
    /// Turns to another view, and lists the pieces that are no longer in it. Keep them on show
    /// until [`Scenery::next`] has run dry, and nothing flickers.
    pub fn look(&mut self, view: View) -> Vec<BrickId> {
        self.bricks.retain(|id, _| view.contains(*id));
        let gone = self.handed.extract_if(.., |id, _| !view.contains(*id));
        let gone = gone.filter(|(_, handed)| handed.is_drawn).map(|(id, _)| id).collect();
        (self.view, self.done) = (view, 0);
        gone
    }

    /// Outdates what an edit has touched.
    pub fn touch(&mut self, touched: &Touched) {
        self.bricks.retain(|id, _| !touched.contains(*id));
        for (id, handed) in &mut self.handed {
            handed
                .around
                .take_if(|around| around.iter().chain([id]).any(|other| touched.contains(*other)));
        }
        self.done = 0;
    }

    /// The nearest piece that is new or has changed.
    pub fn next(&mut self, rock: &impl Rock) -> Result<Option<Piece>, Error> {
        while let Some(&id) = self.view.bricks().get(self.done) {
            let piece = self.update(rock, id)?;
            self.done += 1;
            if piece.is_some() {
                return Ok(piece);
            }
        }
        Ok(None)
    }

    fn update(&mut self, rock: &impl Rock, id: BrickId) -> Result<Option<Piece>, Error> {
        let has_seam = !self.brick(rock, id)?.rim_crossings.is_empty();
        let around = if has_seam { self.view.around(id) } else { Vec::new() };
        let before = self.handed.get(&id);
        if before.is_some_and(|handed| handed.around.as_ref() == Some(&around)) {
            return Ok(None);
        }
        let was_drawn = before.is_some_and(|handed| handed.is_drawn);
        around.iter().try_for_each(|other| self.brick(rock, *other).map(drop))?;
        let piece = rock.piece(&self.bricks[&id], &|other| self.bricks.get(&other))?;
        let is_drawn = !(piece.rock.triangles.is_empty() && piece.water.triangles.is_empty());
        self.handed.insert(id, Handed { around: Some(around), is_drawn });
        Ok((is_drawn || was_drawn).then_some(piece))
    }

    fn brick(&mut self, rock: &impl Rock, id: BrickId) -> Result<&Brick, Error> {
        Ok(match self.bricks.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => free.insert(rock.brick(id)?),
        })
    }
}
