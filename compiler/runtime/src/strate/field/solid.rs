//! Each shape's signed distance, written once for points, vectors and intervals.

use glam::{Vec2, Vec3};

use crate::real::Real;
use crate::strate::{Bounds, Keep, Shape, Way};

/// A distance that no join can feel.
const FAR: f32 = 1e4;

/// The least length that is divided by.
const TINY: f32 = 1e-3;

/// The cosine of a hexagon's half corner, and the sine of a crystal's half point.
const HEXAGON: f32 = 0.866_025_4;
const POINT: f32 = 0.5;

/// A heightfield's vertical distance overstates the true one on slopes.
const TERRAIN_SCALE: f32 = 0.75;

/// Metres for each unit of the noise that worms follow.
const WORM_SCALE: f32 = 30.0;

/// A [`Shape`] in metres, with all that is the same for every point worked out.
#[derive(Clone, Copy, Debug)]
pub(super) enum Solid {
    Capsule {
        frame: Frame,
        half: f32,
        radius: f32,
        taper: f32,
    },
    Blob {
        centre: Vec3,
        squeeze: Vec3,
        radius: f32,
        cut: Option<(f32, f32)>,
    },
    Block {
        centre: Vec3,
        inner: Vec3,
        round: f32,
    },
    Column {
        centre: Vec3,
        half: f32,
        radius: f32,
        taper: f32,
    },
    Crystal {
        frame: Frame,
        half: f32,
        radius: f32,
    },
    Way(Stretch),
    Slab {
        middle: f32,
        half: f32,
    },
    Worms {
        radius: f32,
        middle: f32,
        half: f32,
    },
    Terrain,
    /// Its "distance" is the height above `level`.
    Seam {
        level: f32,
    },
}

/// A shape is where both distances are negative. Noise moves the two by different amounts.
#[derive(Clone, Copy)]
pub(super) struct Distance<R> {
    pub walls: R,
    pub flats: R,
}

/// Axes at the middle of a rod, the first along it. In them each coordinate appears about once in
/// a formula, which keeps intervals tight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    origin: Vec3,
    axes: [Vec3; 3],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    middle: Vec3,
    heading: Vec2,
    half_length: f32,
    slope: f32,
    /// 1 for the space above the ground, −1 for a deck.
    upwards: f32,
    half_width: f32,
    height: f32,
    round: f32,
    flare: f32,
    lip: f32,
    riser: f32,
}

impl Frame {
    /// The frame and half of the rod's length.
    fn between(from: Vec3, to: Vec3) -> (Self, f32) {
        let along = (to - from).normalize_or(Vec3::Z);
        let across = Vec3::Z.cross(along).normalize_or(Vec3::X);
        let axes = [along, across, along.cross(across)];
        (Self { origin: (from + to) * 0.5, axes }, from.distance(to) * 0.5)
    }

    #[inline(always)]
    fn local<R: Real>(&self, point: [R; 3]) -> [R; 3] {
        let [x, y, z] = offset(point, self.origin);
        let [u, v, w] = self.axes;
        [x * u.x + y * u.y + z * u.z, x * v.x + y * v.y, x * w.x + y * w.y + z * w.z]
    }
}

impl Stretch {
    fn new(way: &Way) -> Self {
        let [from, to] = way.ends.map(|end| end.get());
        let run = (to - from).truncate();
        let (half_width, height) = (way.half_width.get(), way.height.get().abs());
        Self {
            middle: (from + to) * 0.5,
            heading: run.normalize_or(Vec2::X),
            half_length: run.length() * 0.5,
            slope: (to.z - from.z) / run.length().max(TINY),
            upwards: 1_f32.copysign(way.height.get()),
            half_width,
            height,
            round: way.round.get().min(half_width).min(height).max(0.0),
            flare: way.flare.get().max(0.0),
            lip: way.lip.get().max(0.0),
            riser: way.riser.get().max(0.0),
        }
    }

    #[inline(always)]
    fn distance<R: Real>(&self, point: [R; 3]) -> Distance<R> {
        let [x, y, z] = offset(point, self.middle);
        let along = x * self.heading.x + y * self.heading.y;
        let across = y * self.heading.x - x * self.heading.y;
        let past_end = (along.abs() - self.half_length).at_least(0.0);
        let mut ground = along.within(-self.half_length, self.half_length) * self.slope;
        if self.riser > 0.0 {
            ground = (ground * (1.0 / self.riser) + 0.5).floor() * self.riser;
        }
        let rise = (z - ground) * self.upwards;
        let lean = rise.within(0.0, self.height) * self.flare;
        let side = length([past_end, across]) - lean - (self.half_width - self.round);
        let top = rise - (self.height - self.round);
        let walls =
            length([side.at_least(0.0), top.at_least(0.0)]) + side.greater(top).at_most(0.0);
        Distance { walls: walls - self.round, flats: past_end * self.lip - rise }
    }

    fn extent(&self, margin: f32) -> Bounds {
        let half_run = (self.heading * self.half_length).extend(self.slope * self.half_length);
        let side = self.half_width + self.flare * self.height + margin;
        let centre = self.middle + Vec3::Z * (self.upwards * self.height * 0.5);
        let thickness = Vec3::new(side, side, self.height * 0.5 + self.riser + margin);
        Bounds::around(centre, half_run.abs() + thickness)
    }
}

impl Solid {
    pub fn new(shape: &Shape) -> Self {
        let layer = |bottom: f32, top: f32| ((bottom + top) * 0.5, (top - bottom) * 0.5);
        let cone = |[first, last]: [f32; 2], half: f32| {
            ((first + last) * 0.5, (last - first) / (half * 2.0).max(TINY))
        };
        match *shape {
            Shape::Capsule { ends, radii } => {
                let (frame, half) = Frame::between(ends[0].get(), ends[1].get());
                let (radius, taper) = cone(radii.map(|radius| radius.get()), half);
                Self::Capsule { frame, half, radius, taper }
            }
            Shape::Blob { centre, radii, keep } => {
                let radii = radii.get().max(Vec3::splat(TINY));
                let radius = radii.min_element();
                let cut = match keep {
                    Keep::Whole => None,
                    Keep::Above(level) => Some((level.get(), -1.0)),
                    Keep::Below(level) => Some((level.get(), 1.0)),
                };
                Self::Blob { centre: centre.get(), squeeze: radius / radii, radius, cut }
            }
            Shape::Block { centre, half, round } => {
                let round = round.get().min(half.get().min_element()).max(0.0);
                Self::Block { centre: centre.get(), inner: half.get() - round, round }
            }
            Shape::Column { base, height, radii } => {
                let half = height.get().abs() * 0.5;
                let (radius, taper) = cone(radii.map(|radius| radius.get()), half);
                Self::Column { centre: base.get() + Vec3::Z * half, half, radius, taper }
            }
            Shape::Crystal { root, tip, radius } => {
                let (frame, half) = Frame::between(root.get(), tip.get());
                Self::Crystal { frame, half, radius: radius.get() }
            }
            Shape::Way(way) => Self::Way(Stretch::new(&way)),
            Shape::Slab { bottom, top } => {
                let (middle, half) = layer(bottom.get(), top.get());
                Self::Slab { middle, half }
            }
            Shape::Worms { radius, bottom, top, .. } => {
                let (middle, half) = layer(bottom.get(), top.get());
                Self::Worms { radius: radius.get(), middle, half }
            }
            Shape::Terrain => Self::Terrain,
            Shape::Seam { level, .. } => Self::Seam { level: level.get() },
        }
    }

    /// `inputs` are the worms' two noises, or the terrain's height first.
    #[inline(always)]
    pub fn distance<R: Real>(&self, point: [R; 3], inputs: [R; 2]) -> Distance<R> {
        let mut flats = point[0].constant(-FAR);
        let walls = match self {
            Self::Capsule { frame, half, radius, taper } => {
                let [u, v, w] = frame.local(point);
                let thickness = u.within(-half, *half) * *taper + *radius;
                length([(u.abs() - *half).at_least(0.0), v, w]) - thickness
            }
            Self::Blob { centre, squeeze, radius, cut } => {
                if let Some((level, outwards)) = cut {
                    flats = (point[2] - *level) * *outwards;
                }
                let [x, y, z] = offset(point, *centre);
                length([x * squeeze.x, y * squeeze.y, z * squeeze.z]) - *radius
            }
            Self::Block { centre, inner, round } => {
                let [x, y, z] = offset(point, *centre);
                let [x, y, z] = offset([x.abs(), y.abs(), z.abs()], *inner);
                let outside = length([x.at_least(0.0), y.at_least(0.0), z.at_least(0.0)]);
                outside + x.greater(y).greater(z).at_most(0.0) - *round
            }
            Self::Column { centre, half, radius, taper } => {
                let [x, y, z] = offset(point, *centre);
                flats = z.abs() - *half;
                length([x, y]) - (z.within(-half, *half) * *taper + *radius)
            }
            Self::Crystal { frame, half, radius } => {
                let [u, v, w] = frame.local(point);
                let hexagon = (v.abs() * HEXAGON + w.abs() * 0.5).greater(w.abs());
                let point = hexagon * HEXAGON + (u - *half) * POINT;
                (hexagon - *radius).greater(point).greater(-u - *half)
            }
            Self::Way(stretch) => return stretch.distance(point),
            Self::Slab { middle, half } => (point[2] - *middle).abs() - *half,
            Self::Worms { radius, middle, half } => {
                // They narrow towards the ends of their layer, so that none stops at a flat wall.
                let pinch = ((point[2] - *middle).abs() - (half - radius * 2.0)).at_least(0.0);
                length(inputs) * WORM_SCALE + pinch * 0.5 - *radius
            }
            Self::Terrain => (point[2] - inputs[0]) * TERRAIN_SCALE,
            Self::Seam { level } => point[2] - *level,
        };
        Distance { walls, flats }
    }

    /// A box outside which one of the distances exceeds `margin`.
    pub fn extent(&self, margin: f32) -> Bounds {
        let rod = |frame: &Frame, half: f32, thickness: f32| {
            Bounds::around(frame.origin, frame.axes[0].abs() * half + thickness)
        };
        match self {
            Self::Capsule { frame, half, radius, taper } => {
                rod(frame, *half, radius + taper.abs() * half + margin)
            }
            Self::Blob { centre, squeeze, radius, .. } => {
                Bounds::around(*centre, (radius + margin) / *squeeze)
            }
            Self::Block { centre, inner, round } => Bounds::around(*centre, inner + round + margin),
            Self::Column { centre, half, radius, taper } => {
                let side = radius + taper.abs() * half;
                Bounds::around(*centre, Vec3::new(side, side, *half) + margin)
            }
            Self::Crystal { frame, half, radius } => {
                rod(frame, half + margin / POINT, (radius + margin) / HEXAGON)
            }
            Self::Way(stretch) => stretch.extent(margin),
            Self::Slab { middle, half } => {
                Bounds::layer(middle - half, middle + half).grown(Vec3::splat(margin))
            }
            Self::Worms { middle, half, .. } => {
                Bounds::layer(middle - half, middle + half).grown(Vec3::splat(margin * 2.0))
            }
            Self::Terrain => Bounds::EVERYWHERE,
            Self::Seam { .. } => Bounds::EVERYWHERE,
        }
    }
}

#[inline(always)]
fn offset<R: Real>([x, y, z]: [R; 3], origin: Vec3) -> [R; 3] {
    [x - origin.x, y - origin.y, z - origin.z]
}

#[inline(always)]
fn length<R: Real, const N: usize>(vector: [R; N]) -> R {
    let mut sum = vector[0].square();
    for part in &vector[1..] {
        sum = sum + part.square();
    }
    sum.sqrt()
}
