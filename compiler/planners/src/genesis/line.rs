//! Lines and polygons in a plane, and the curves that shape landforms.

use glam::Vec2;
use seasonc_runtime::Seed;

/// A chain of segments.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub points: Vec<Vec2>,
    segments: Vec<Segment>,
    /// The length up to each point.
    lengths: Vec<f32>,
    bounds: [Vec2; 2],
}

#[derive(Clone, Copy, Debug)]
struct Segment {
    from: Vec2,
    direction: Vec2,
    length: f32,
}

/// Points that are measured together, one in each lane of a vector: their x and their y.
pub(super) type Abreast<const N: usize> = [[f32; N]; 2];

/// Where a point lies beside a line.
#[derive(Clone, Copy, Debug, Default)]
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
        let segment = |pair: &[Vec2]| {
            let step = pair[1] - pair[0];
            Segment { from: pair[0], direction: step.normalize_or(Vec2::X), length: step.length() }
        };
        let segments: Vec<Segment> = points.windows(2).map(segment).collect();
        let mut lengths = vec![0.0];
        for segment in &segments {
            lengths.push(lengths[lengths.len() - 1] + segment.length);
        }
        let bounds =
            [Vec2::min, Vec2::max].map(|pick| points.iter().copied().fold(points[0], pick));
        Self { points, segments, lengths, bounds }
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
        let at = next.clamp(1, self.segments.len()) - 1;
        let Segment { from, direction, .. } = self.segments[at];
        (from + direction * (along - self.lengths[at]), direction)
    }

    /// Points and directions at the middles of so many equal parts.
    pub fn stations(&self, count: usize) -> impl Iterator<Item = (Vec2, Vec2)> + '_ {
        (0..count).map(move |at| self.at(self.length() * (at as f32 + 0.5) / count as f32))
    }

    /// False only if the point is farther than that from the line and from what it rings.
    #[inline(always)]
    pub fn may_be_within(&self, point: Vec2, distance: f32) -> bool {
        let [low, high] = [self.bounds[0] - distance, self.bounds[1] + distance];
        (point.x > low.x) & (point.x < high.x) & (point.y > low.y) & (point.y < high.y)
    }

    pub fn beside(&self, point: Vec2) -> Beside {
        self.besides([[point.x], [point.y]])[0]
    }

    #[inline(always)]
    pub fn besides<const N: usize>(&self, [xs, ys]: Abreast<N>) -> [Beside; N] {
        let (mut least, mut alongs, mut lefts) = ([f32::INFINITY; N], [0.0; N], [0.0; N]);
        for (&Segment { from, direction, length }, before) in
            self.segments.iter().zip(&self.lengths)
        {
            for lane in 0..N {
                let (x, y) = (xs[lane] - from.x, ys[lane] - from.y);
                let (ahead, left) =
                    (x * direction.x + y * direction.y, y * direction.x - x * direction.y);
                let along = if ahead > 0.0 { ahead } else { 0.0 };
                let along = if along < length { along } else { length };
                let squared = (ahead - along) * (ahead - along) + left * left;
                let is_nearest = squared < least[lane];
                alongs[lane] = if is_nearest { before + along } else { alongs[lane] };
                lefts[lane] = if is_nearest { left } else { lefts[lane] };
                least[lane] = if is_nearest { squared } else { least[lane] };
            }
        }
        let mut besides = [Beside::default(); N];
        for (lane, beside) in besides.iter_mut().enumerate() {
            *beside =
                Beside { distance: least[lane].sqrt(), along: alongs[lane], left: lefts[lane] };
        }
        besides
    }

    /// The distance from a ring, positive inside it.
    pub fn depth(&self, point: Vec2) -> f32 {
        self.depths([[point.x], [point.y]])[0]
    }

    #[inline(always)]
    pub fn depths<const N: usize>(&self, [xs, ys]: Abreast<N>) -> [f32; N] {
        let mut crossings = [0_u32; N];
        for pair in self.points.windows(2) {
            let (from, to, step) = (pair[0], pair[1], pair[1] - pair[0]);
            for lane in 0..N {
                let (x, y) = (xs[lane] - from.x, ys[lane] - from.y);
                let is_left = (step.x * y > step.y * x) == (step.y > 0.0);
                crossings[lane] ^= u32::from(((ys[lane] < from.y) != (ys[lane] < to.y)) & is_left);
            }
        }
        let (besides, mut depths) = (self.besides([xs, ys]), [0.0; N]);
        for (lane, depth) in depths.iter_mut().enumerate() {
            *depth = besides[lane].distance * if crossings[lane] == 1 { 1.0 } else { -1.0 };
        }
        depths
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
