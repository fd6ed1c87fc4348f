//! Lines and polygons in a plane, and the curves that shape landforms.

use glam::Vec2;
use seasonc_runtime::Seed;

/// Segments are kept in groups of a vector's width.
const GROUP: usize = 8;

/// A chain of segments, laid out so that one point is compared with many at once.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub points: Vec<Vec2>,
    /// For each segment: its start's x and y, its step's x and y, and 1 ÷ its length².
    groups: Vec<[[f32; GROUP]; 5]>,
    /// The length up to each point.
    lengths: Vec<f32>,
    bounds: [Vec2; 2],
}

/// Where a point lies beside a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beside {
    pub distance: f32,
    /// The length of the line up to its nearest point.
    pub along: f32,
    /// The distance from the nearest segment's line, positive on its left.
    pub left: f32,
}

impl Line {
    /// A line through at least one point.
    pub fn new(mut points: Vec<Vec2>) -> Self {
        points.extend((points.len() == 1).then(|| points[0]));
        let mut groups = vec![[[0.0; GROUP]; 5]; (points.len() - 1).div_ceil(GROUP)];
        for at in 0..groups.len() * GROUP {
            let [from, to] = [at, at + 1].map(|at| points[at.min(points.len() - 1)]);
            let step = to - from;
            let values = [from.x, from.y, step.x, step.y, 1.0 / step.length_squared().max(1e-20)];
            (0..5).for_each(|row| groups[at / GROUP][row][at % GROUP] = values[row]);
        }
        let mut lengths = vec![0.0];
        for pair in points.windows(2) {
            lengths.push(lengths[lengths.len() - 1] + pair[0].distance(pair[1]));
        }
        let bounds =
            [Vec2::min, Vec2::max].map(|pick| points.iter().copied().fold(points[0], pick));
        Self { points, groups, lengths, bounds }
    }

    /// The line round a polygon, anticlockwise.
    pub fn ring(mut corners: Vec<Vec2>) -> Self {
        corners.push(corners[0]);
        if area(&corners) < 0.0 {
            corners.reverse();
        }
        Self::new(corners)
    }

    pub fn length(&self) -> f32 {
        self.lengths[self.lengths.len() - 1]
    }

    /// The point so far along, and the direction there.
    pub fn at(&self, along: f32) -> (Vec2, Vec2) {
        let next = self.lengths.partition_point(|&length| length <= along);
        let next = next.clamp(1, self.points.len() - 1);
        let from = self.points[next - 1];
        let direction = (self.points[next] - from).normalize_or(Vec2::X);
        (from + direction * (along - self.lengths[next - 1]), direction)
    }

    /// Points and directions at the middles of so many equal parts.
    pub fn stations(&self, count: usize) -> impl Iterator<Item = (Vec2, Vec2)> + '_ {
        (0..count).map(move |at| self.at(self.length() * (at as f32 + 0.5) / count as f32))
    }

    /// False only if the point is farther than that from the line and from what it rings.
    #[inline(always)]
    pub fn may_be_within(&self, point: Vec2, distance: f32) -> bool {
        (self.bounds[0] - point).max(point - self.bounds[1]).max_element() < distance
    }

    #[inline(always)]
    pub fn beside(&self, point: Vec2) -> Beside {
        let (mut least, mut groups) = ([f32::INFINITY; GROUP], [0_u32; GROUP]);
        for (group, [x, y, east, north, per_square]) in (0..).zip(&self.groups) {
            for lane in 0..GROUP {
                let (x, y) = (point.x - x[lane], point.y - y[lane]);
                let share = unit((x * east[lane] + y * north[lane]) * per_square[lane]);
                let (x, y) = (x - east[lane] * share, y - north[lane] * share);
                let squared = x * x + y * y;
                groups[lane] = if squared < least[lane] { group } else { groups[lane] };
                least[lane] = if squared < least[lane] { squared } else { least[lane] };
            }
        }
        // Squares are never negative, so their bits sort as they do.
        let key = |lane: usize| least[lane].to_bits() & !(GROUP as u32 - 1) | lane as u32;
        let lane = (0..GROUP).map(key).min().unwrap_or(0) as usize % GROUP;
        let at = (groups[lane] as usize * GROUP + lane).min(self.points.len() - 2);
        let (offset, length) = (point - self.points[at], self.lengths[at + 1] - self.lengths[at]);
        let direction = (self.points[at + 1] - self.points[at]) * (1.0 / length.max(1e-10));
        Beside {
            distance: least[lane].sqrt(),
            along: self.lengths[at] + offset.dot(direction).max(0.0).min(length),
            left: direction.perp_dot(offset),
        }
    }

    /// The distance from a ring, positive inside it.
    #[inline(always)]
    pub fn depth(&self, point: Vec2) -> f32 {
        let mut crossings = [0_u32; GROUP];
        for [x, y, east, north, _] in &self.groups {
            for lane in 0..GROUP {
                let (x, y) = (point.x - x[lane], point.y - y[lane]);
                let is_left = (east[lane] * y > north[lane] * x) == (north[lane] > 0.0);
                crossings[lane] += u32::from(((y < 0.0) != (y < north[lane])) & is_left);
            }
        }
        let distance = self.beside(point).distance;
        if crossings.iter().sum::<u32>() % 2 == 1 { distance } else { -distance }
    }
}

/// The area inside a closed chain, positive if it runs anticlockwise.
pub(super) fn area(ring: &[Vec2]) -> f32 {
    ring.windows(2).map(|pair| pair[0].perp_dot(pair[1])).sum::<f32>() / 2.0
}

/// Splits every segment at its middle, and moves that sideways by up to a share of the segment.
pub(super) fn subdivided(points: &[Vec2], share: f32, seed: Seed) -> Vec<Vec2> {
    let halves = points.windows(2).enumerate().flat_map(|(at, pair)| {
        // The sum of two even rolls is near enough to a Gaussian, and has no far tail.
        let roll = roll(seed.nth(at), -0.5, 0.5) + roll(seed.nth(at).at(1), -0.5, 0.5);
        [pair[0], pair[0].midpoint(pair[1]) + (pair[1] - pair[0]).perp() * roll * share]
    });
    halves.chain(points.last().copied()).collect()
}

/// Rounds a chain's corners, keeping its ends.
pub(super) fn rounded(points: &[Vec2]) -> Vec<Vec2> {
    let points: Vec<_> = points.iter().map(|point| [point.x.into(), point.y.into()]).collect();
    let cut = seasonc_runtime::atlas::cut_corners(&points);
    cut.into_iter().map(|[x, y]| Vec2::new(x as f32, y as f32)).collect()
}

/// An arc from a point that sets off in a direction, and turns left by so many radians in all.
pub(super) fn arc(from: Vec2, direction: Vec2, length: f32, turn: f32) -> Vec<Vec2> {
    const STEPS: usize = 8;
    let mut points = vec![from];
    for step in 0..STEPS {
        let heading = Vec2::from_angle(turn * (step as f32 + 0.5) / STEPS as f32).rotate(direction);
        points.push(points[step] + heading * length / STEPS as f32);
    }
    points
}

/// The direction so many degrees clockwise from north.
pub(super) fn bearing(degrees: f32) -> Vec2 {
    Vec2::from_angle((90.0 - degrees).to_radians())
}

pub(super) fn roll(seed: Seed, low: f32, high: f32) -> f32 {
    low + (high - low) * seed.unit() as f32
}

/// The nearest value from 0 to 1.
#[inline(always)]
pub(super) fn unit(value: f32) -> f32 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < 1.0 { value } else { 1.0 }
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
#[inline(always)]
pub(super) fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = unit((value - from) * (1.0 / (to - from)));
    share * share * (3.0 - 2.0 * share)
}

/// Falls smoothly from 1 at 0 to 0 at ±1.
#[inline(always)]
pub(super) fn bell(value: f32) -> f32 {
    let rest = unit(1.0 - value * value);
    rest * rest
}

#[inline(always)]
pub(super) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// The greater of two values, rounded off where they are within `width` of each other.
#[inline(always)]
pub(super) fn soft_max(a: f32, b: f32, width: f32) -> f32 {
    let near = unit(1.0 - (a - b).abs() * (1.0 / width));
    (if a > b { a } else { b }) + near * near * width * 0.25
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_measured_against_the_nearest_of_many_segments() {
        let line = Line::new((0..20).map(|x| Vec2::new(x as f32, 0.0)).collect());
        let Beside { distance, along, left } = line.beside(Vec2::new(13.5, -2.0));
        assert_eq!((distance, along, left), (2.0, 13.5, -2.0));
        assert_eq!(line.beside(Vec2::new(22.0, 4.0)).distance, 5.0);
    }

    #[test]
    fn a_ring_is_positive_inside_whichever_way_it_was_drawn() {
        let mut corners =
            [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [2.0, 1.0], [0.0, 4.0]].map(Vec2::from);
        for _ in 0..2 {
            let ring = Line::ring(corners.to_vec());
            assert_eq!(ring.depth(Vec2::new(0.5, 1.0)), 0.5);
            assert!(ring.depth(Vec2::new(2.0, 3.0)) < 0.0);
            corners.reverse();
        }
    }
}
