//! Three ways to cover a region with patches: a grid, rings and spokes, and Voronoi cells.

use super::Street;
use crate::Seed;
use crate::city::shape::{Bounds, Direction, HalfPlane, Point, Shape, TILE};

/// Where a lattice starts and how it is turned and worn.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub origin: Point,
    pub right: Direction,
    pub seed: Seed,
    pub stray_permille: i64,
}

impl Lattice {
    /// Cells of that size in tiles. `street` gives the street of a column line, then of a row line.
    pub fn grid(
        self,
        region: &Shape,
        size: [i64; 2],
        street: impl Fn(usize, i32) -> Street,
    ) -> Vec<Shape> {
        let corner = |x: i32, y: i32| {
            // The first column line stays straight: it is the axis.
            let stray = |axis: usize| {
                self.stray(x, y, axis, size[axis] * TILE / 8) * i64::from(axis == 1 || x != 0)
            };
            self.point(
                i64::from(x) * size[0] * TILE + stray(0),
                i64::from(y) * size[1] * TILE + stray(1),
            )
        };
        let cell = |(x, y)| {
            let corners = [
                (corner(x, y), street(1, y)),
                (corner(x + 1, y), street(0, x + 1)),
                (corner(x + 1, y + 1), street(1, y + 1)),
                (corner(x, y + 1), street(0, x)),
            ];
            Shape::new(&corners).within(region)
        };
        self.cells_over(region, size).squares(1).filter_map(cell).collect()
    }

    /// A hub of that radius in tiles, which comes first, then rings cut by twelve spokes.
    pub fn rings(
        self,
        region: &Shape,
        hub: i64,
        spacing: i64,
        main: Street,
        minor: Street,
    ) -> Vec<Shape> {
        const QUARTER: [(i64, i64); 3] = [(1000, 0), (866, 500), (500, 866)];
        let corner = |ring: i32, spoke: i32| {
            let (x, y) = (0..spoke / 3).fold(QUARTER[spoke as usize % 3], |(x, y), _| (-y, x));
            let stray = self.stray(ring, spoke % 12, 0, spacing * TILE / 8) * i64::from(ring > 0);
            let radius = (hub + i64::from(ring) * spacing) * TILE + stray;
            self.point(x * radius / 1000, y * radius / 1000)
        };
        let ring_street = |ring: i32| if ring % 3 == 0 { main.min(Street::Avenue) } else { minor };
        let spoke_street = |spoke: i32| if spoke % 3 == 0 { main } else { minor };
        let hub_corners: Vec<_> = (0..12).map(|spoke| (corner(0, spoke), ring_street(0))).collect();
        let mut patches = Vec::from_iter(Shape::new(&hub_corners).within(region));

        // Rings are chords, which cut inside their circle by a twenty-fifth at most.
        let reach =
            region.corners().map(|at| at.distance(self.origin)).max().unwrap_or(0) * 25 / 24;
        for ring in 0..=(reach / (spacing * TILE)) as i32 {
            for spoke in 0..12 {
                let (start, end) = (corner(ring + 1, spoke), corner(ring + 1, spoke + 1));
                let mut rest = Shape::new(&[
                    (start, ring_street(ring + 1)),
                    (end, spoke_street(spoke + 1)),
                    (corner(ring, spoke + 1), ring_street(ring)),
                    (corner(ring, spoke), spoke_street(spoke)),
                ])
                .within(region);
                let (along, length) = (Direction::between(start, end), start.distance(end));
                let pieces = 1 + length / (170 * TILE);
                for piece in 1..pieces {
                    let cut = HalfPlane::new(start.moved(along, length * piece / pieces), along);
                    patches.extend(
                        rest.clone().and_then(|shape| shape.clipped(cut.opposite(), Some(minor))),
                    );
                    rest = rest.and_then(|shape| shape.clipped(cut, Some(minor)));
                }
                patches.extend(rest);
            }
        }
        patches
    }

    /// Cells round the points of a jittered honeycomb, of which some are left out.
    pub fn voronoi(self, region: &Shape, spacing: i64) -> Vec<Shape> {
        let size = [spacing, spacing * 7 / 8];
        let site = |x: i32, y: i32| {
            let sparseness = self.seed.named("sparse").at(x >> 2).at(y >> 2).below(45);
            let is_left_out =
                (x | y) & 1 == 1 && self.seed.named("site").at(x).at(y).chance(sparseness);
            let at = |axis: usize, index: i32| {
                i64::from(index) * size[axis] * TILE
                    + self.stray(x, y, axis, spacing * TILE * 3 / 8)
            };
            (!is_left_out)
                .then(|| self.point(at(0, x) + i64::from(y & 1) * spacing * TILE / 2, at(1, y)))
        };
        // Main streets wind between the wards, each of a few cells.
        let ward = |x: i32, y: i32| {
            ((x + 2 * ((y + 1).div_euclid(4) & 1) + 1).div_euclid(4), (y + 1).div_euclid(4))
        };
        let cell = |(x, y): (i32, i32)| {
            let own = site(x, y)?;
            let square =
                Shape::rectangle(&Bounds::around([own]).grown(3 * spacing as i32), Street::Narrow);
            let mut near = Bounds { columns: x - 3..x + 4, rows: y - 3..y + 4 }
                .squares(1)
                .filter(|&at| at != (x, y));
            near.try_fold(square.within(region)?, |shape, (near_x, near_y)| {
                let Some(other) = site(near_x, near_y) else { return Some(shape) };
                let street =
                    if ward(x, y) == ward(near_x, near_y) { Street::Narrow } else { Street::Plain };
                shape.clipped(HalfPlane::nearer(own, other), Some(street))
            })
        };
        self.cells_over(region, size).grown(1).squares(1).filter_map(cell).collect()
    }

    fn point(self, right: i64, down: i64) -> Point {
        self.origin.moved(self.right, right).moved(self.right.across(), down)
    }

    fn stray(self, x: i32, y: i32, axis: usize, most: i64) -> i64 {
        let most = (most * self.stray_permille / 1000) as i32;
        self.seed.at(x).at(y).nth(axis).between(-most, most).into()
    }

    /// The lattice's own columns and rows that may touch the region.
    fn cells_over(self, region: &Shape, size: [i64; 2]) -> Bounds {
        let [columns, rows] =
            [(self.right, size[0]), (self.right.across(), size[1])].map(|(axis, size)| {
                let (least, most) = region.reach(HalfPlane::new(self.origin, axis));
                least.div_euclid(size * TILE) as i32..most.div_euclid(size * TILE) as i32 + 1
            });
        Bounds { columns, rows }.grown(1)
    }
}
