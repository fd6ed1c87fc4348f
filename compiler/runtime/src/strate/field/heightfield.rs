//! The terrain block: heights on a 1 m grid, worked out a patch at a time and read bilinearly.
//!
//! The bounds of a patch come from its own heights, so they include every biome that blends in.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use lru::LruCache;

use super::biomes::{Land, Node};
use crate::real::{Interval, Real};
use crate::strate::{Finish, Terrain};

/// Metres along a patch, and nodes along it.
const PATCH: i32 = 32;
const NODES: usize = PATCH as usize + 1;

/// Patches this near to the middle are kept for good, and read without a lock.
const HOME: i32 = 5;
const MOST_FAR_PATCHES: NonZeroUsize = NonZeroUsize::new(2048).unwrap();

/// A box up to this wide is bounded by its own nodes, and one beyond the next not at all.
const NARROW: f32 = 9.0;
const WIDE: f32 = 256.0;

/// A strate's ground.
pub struct Heightfield {
    land: Land,
    home: Vec<OnceLock<Arc<Patch>>>,
    far: Mutex<LruCache<[i32; 2], Arc<Patch>>>,
}

struct Patch {
    nodes: Vec<Node>,
    /// Of the height and the cragginess.
    range: [Interval; 2],
}

/// Reads points, and remembers the last patch outside the middle.
pub(super) struct Reader<'a> {
    field: &'a Heightfield,
    last: Option<([i32; 2], Arc<Patch>)>,
}

impl Heightfield {
    /// Nothing is worked out until it is read.
    pub fn new(terrain: &Terrain) -> Self {
        let home = (0..4 * HOME * HOME).map(|_| OnceLock::new()).collect();
        Self { land: Land::new(terrain), home, far: Mutex::new(LruCache::new(MOST_FAR_PATCHES)) }
    }

    /// The height of the ground, before its crags.
    pub fn height(&self, x: f32, y: f32) -> f32 {
        self.reader().at(x, y)[0]
    }

    pub(super) fn reader(&self) -> Reader<'_> {
        Reader { field: self, last: None }
    }

    /// What the ground is made of at a point.
    pub fn finish(&self, x: f32, y: f32, z: f32) -> Finish {
        let [east, north] = self.land.frayed([x, y]);
        let biome = self.reader().corners(east, north).0[0].biome;
        self.land.finish(biome, [x, y, z])
    }

    /// Bounds the height and the cragginess over a rectangle.
    pub(super) fn range(&self, x: Interval, y: Interval) -> [Interval; 2] {
        let (width, mut reader) = ((x.high - x.low).max(y.high - y.low), self.reader());
        let mut range = [Interval::EMPTY; 2];
        let mut include = |part: [Interval; 2]| range = [0, 1].map(|at| range[at].hull(part[at]));
        if width <= NARROW {
            // A bilinear surface has its extremes where the rectangle's sides and the grid cross.
            let stops = |axis: Interval| {
                let Interval { low, high } = axis.floor();
                (low as i32..=high as i32 + 1).map(move |at| (at as f32).clamp(axis.low, axis.high))
            };
            for y in stops(y) {
                stops(x).for_each(|x| include(reader.at(x, y).map(Interval::exactly)));
            }
        } else if width <= WIDE {
            let patches = |axis: Interval| place(axis.low).0..=place(axis.high).0;
            for row in patches(y) {
                patches(x).for_each(|column| include(reader.patch([column, row]).range));
            }
        } else {
            include([Interval::new(-1e7, 1e7), Interval::new(0.0, 1.0)]);
        }
        range.map(|part| part.widened(1e-3))
    }

    fn make(&self, [column, row]: [i32; 2]) -> Arc<Patch> {
        let nodes = self.land.nodes([column * PATCH, row * PATCH], NODES);
        let range = |part: fn(&Node) -> f32| {
            nodes.iter().map(part).map(Interval::exactly).fold(Interval::EMPTY, Interval::hull)
        };
        Arc::new(Patch { range: [range(|node| node.height), range(|node| node.crag)], nodes })
    }
}

/// A coordinate's patch, its node in that patch, and its share of the way to the next node.
#[inline]
fn place(coordinate: f32) -> (i32, usize, f32) {
    let whole = Real::floor(coordinate);
    let node = whole as i32;
    (node.div_euclid(PATCH), node.rem_euclid(PATCH) as usize, coordinate - whole)
}

impl Reader<'_> {
    /// The height and the cragginess.
    #[inline]
    pub fn at(&mut self, x: f32, y: f32) -> [f32; 2] {
        let (corners, [east, north]) = self.corners(x, y);
        let mix = |[a, b, c, d]: [f32; 4]| {
            let (south_edge, north_edge) = (a + (b - a) * east, c + (d - c) * east);
            south_edge + (north_edge - south_edge) * north
        };
        [mix(corners.map(|node| node.height)), mix(corners.map(|node| node.crag))]
    }

    #[inline]
    fn corners(&mut self, x: f32, y: f32) -> ([Node; 4], [f32; 2]) {
        let ((column, i, east), (row, j, north)) = (place(x), place(y));
        let nodes = &self.patch([column, row]).nodes[j * NODES + i..][..NODES + 2];
        ([nodes[0], nodes[1], nodes[NODES], nodes[NODES + 1]], [east, north])
    }

    #[inline]
    fn patch(&mut self, key: [i32; 2]) -> &Patch {
        let field = self.field;
        if key.iter().all(|at| (-HOME..HOME).contains(at)) {
            let slot = (key[1] + HOME) * 2 * HOME + key[0] + HOME;
            return field.home[slot as usize].get_or_init(|| field.make(key));
        }
        self.last.take_if(|(last, _)| *last != key);
        let fetch = || {
            let mut far = field.far.lock().unwrap_or_else(PoisonError::into_inner);
            (key, far.get_or_insert(key, || field.make(key)).clone())
        };
        &self.last.get_or_insert_with(fetch).1
    }
}
