//! Which squares a city takes, and the points that its arrangement turns on.

use super::Pattern;
use crate::atlas::Facing;
use crate::city::charter::Charter;
use crate::city::district::middle;
use crate::city::shape::{Bounds, Direction, HalfPlane, Point, TILE};
use crate::city::{BLOCK_TILES, DISTRICT_TILES, TilePos, Zoning};

/// A city before its streets.
pub struct Outline {
    pattern: Pattern,
    /// Each district's top left tile, from the focus outwards.
    pub squares: Vec<TilePos>,
    /// Round the districts.
    pub bounds: Bounds,
    /// The hub, the facility, the middle, or each node.
    pub foci: Vec<Point>,
    /// The line between the two sides of a contested city.
    pub seam: HalfPlane,
    /// How far the facility of a company town reaches down its spine.
    pub facility_length: i64,
    /// The greatest distance of any district's corner from the focus.
    reach: i64,
}

impl Outline {
    pub fn new(charter: &Charter, count: usize) -> Self {
        let (pattern, seed) = (charter.archetype.pattern, charter.seed.named("outline"));
        let hub_is_central = charter.settlement.facing == Facing::Defences;
        let squares = choose_squares(charter, count, hub_is_central);
        let corners = |&TilePos { x, y }: &TilePos| {
            let last = DISTRICT_TILES - 1;
            [(0, 0), (last, 0), (0, last), (last, last)]
                .map(|(right, down)| Point::tiles((x + right).into(), (y + down).into()))
        };
        let bounds = Bounds::around(squares.iter().flat_map(corners));
        let sum = squares
            .iter()
            .fold(Point::default(), |sum, &square| sum + middle(square, DISTRICT_TILES));
        let centre = Point { x: sum.x / count as i64, y: sum.y / count as i64 };
        let front = i64::from(bounds.rows.start) * TILE;

        let foci = match pattern {
            Pattern::Spine => vec![Point { y: front, ..middle(squares[0], DISTRICT_TILES) }],
            Pattern::Radial if !hub_is_central => vec![Point { y: front + 120 * TILE, ..centre }],
            Pattern::Nodes => {
                let nodes = if count > 2 || seed.chance(50) { 3 } else { 2 };
                let node = |index: i64| {
                    let width = bounds.columns.len() as i64 * TILE;
                    let x = centre.x + width * (2 * index + 1 - nodes) / (2 * nodes + 1);
                    let percent = if index % 2 == 0 { 65 } else { 135 }
                        + i64::from(seed.at(index).between(-12, 12));
                    Point { x, y: front + (centre.y - front) * percent / 100 }
                };
                (0..nodes).map(node).collect()
            }
            _ => vec![centre],
        };
        let seam = HalfPlane::new(
            centre,
            Direction::RIGHT.leaning(seed.named("seam").between(-300, 300).into()),
        );
        let facility_length = i64::from(BLOCK_TILES) * TILE * (2 + count.isqrt() as i64 / 4);

        let mut outline = Self { pattern, squares, bounds, foci, seam, facility_length, reach: 1 };
        outline.reach = outline
            .squares
            .iter()
            .flat_map(corners)
            .map(|at| outline.distance(at))
            .fold(1, i64::max);
        let mut squares = std::mem::take(&mut outline.squares);
        squares.sort_by_key(|&square| outline.distance(middle(square, DISTRICT_TILES)));
        Self { squares, ..outline }
    }

    /// The top row of tiles of the districts that lie along the main edge.
    pub fn main_edge(&self) -> Bounds {
        let on_edge = self.squares.iter().filter(|square| square.y == self.bounds.rows.start);
        let ends = on_edge.flat_map(|square| {
            [0, DISTRICT_TILES - 1]
                .map(|right| Point::tiles((square.x + right).into(), square.y.into()))
        });
        Bounds::around(ends)
    }

    /// 0 at the focus and 1000 at the farthest corner.
    pub fn remoteness_permille(&self, point: Point) -> i64 {
        (self.distance(point) * 1000 / self.reach).min(1000)
    }

    /// The zoning and the reservation that the arrangement needs for the block with this middle.
    pub fn claim(&self, middle: Point) -> Option<(Zoning, Option<&'static str>)> {
        let offset = middle - self.foci[0];
        match self.pattern {
            Pattern::Spine if offset.x.abs().max(offset.y) < self.facility_length => {
                Some((Zoning::Industrial, Some("facility")))
            }
            Pattern::Collision if self.seam.depth(middle).abs() < 100 * TILE => {
                Some((Zoning::Mixed, None))
            }
            _ => None,
        }
    }

    fn distance(&self, point: Point) -> i64 {
        let nearest = self.foci.iter().map(|focus| focus.distance(point)).min().unwrap_or(0);
        match self.pattern {
            Pattern::Spine => nearest / 2 + (point.x - self.foci[0].x).abs(),
            Pattern::Collision => nearest / 2 + self.seam.depth(point).abs(),
            _ => nearest,
        }
    }
}

/// The cheapest squares by the pattern's own measure, shifted to lie round the origin.
fn choose_squares(charter: &Charter, count: usize, hub_is_central: bool) -> Vec<TilePos> {
    // In half squares, from the middle of the main edge or of the city.
    let cost = |&(x, y): &(i32, i32)| {
        let (across, down) = ((2 * x + 1).pow(2), (2 * y + 1).pow(2));
        let behind_edge = |cost| if y < 0 { i32::MAX } else { cost };
        match charter.archetype.pattern {
            Pattern::Spine => behind_edge(28 * x * x + down),
            Pattern::Radial if !hub_is_central => behind_edge(5 * across + 4 * down),
            Pattern::Nodes => behind_edge(across + 2 * down),
            Pattern::Radial | Pattern::Collision => 4 * across + 5 * down,
            Pattern::Patches => {
                (across + down) * charter.seed.named("square").at(x).at(y).between(80, 125)
            }
        }
    };
    let radius = 2 * count.isqrt() as i32 + 2;
    let mut squares: Vec<(i32, i32)> =
        Bounds { columns: -radius..radius, rows: -radius..radius }.squares(1).collect();
    squares.sort_by_cached_key(cost);
    squares.truncate(count);

    let shift = squares.iter().map(|(_, y)| 2 * y + 1).sum::<i32>().div_euclid(2 * count as i32);
    squares
        .iter()
        .map(|(x, y)| TilePos { x: x * DISTRICT_TILES, y: (y - shift) * DISTRICT_TILES })
        .collect()
}
