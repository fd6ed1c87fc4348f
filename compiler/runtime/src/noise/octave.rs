//! One octave of gradient noise: its value, its slope, and its bounds over a box.

use crate::real::{Bits, Exact, Interval, Real};

/// Large odd numbers that spread each axis's cells over a word, and one that mixes them upwards.
const STRIDES: [u32; 3] = [0x1dde_90c9, 0x43c4_2e4d, 0x668b_6e2f];
const MIX: u32 = 0x9e37_79b1;

/// Gradients are read from hashes as whole numbers of this size.
pub const GRADIENT: f32 = 2_147_483_648.0;

/// Each axis's weighted offset, (1 − fade)·t + fade·(1 − t), is at most a half.
const BOUND: f32 = 1.5 * GRADIENT;

/// A place in one octave's lattice.
#[derive(Clone, Copy)]
pub struct Octave<R> {
    pub at: [R; 3],
    pub seed: u32,
    pub strength: f32,
}

/// A place between two planes of the lattice.
#[derive(Clone, Copy)]
pub struct Span<R: Exact> {
    /// From each plane.
    pub offsets: [R; 2],
    pub fade: R,
    /// Each plane's part of the hash of its corners.
    pub keys: [R::Bits; 2],
}

/// The four corners of a cell in one plane across `AXIS`, which is y or z, as all the points on a
/// line along that axis see them. Each gives the sum of its terms for x, y and z, in that order.
#[derive(Clone, Copy)]
pub struct Face<R, const AXIS: usize> {
    before: [R; 4],
    /// The gradient along the axis.
    rate: [R; 4],
    after: [R; 4],
}

/// The blends along a cell's four edges that run east, and the fades along y and z that join them.
#[derive(Clone, Copy)]
pub struct Edges<R> {
    pub floors: [[R; 2]; 2],
    pub fades: [R; 2],
}

impl<R: Real> Octave<R> {
    /// The shift keeps the lattices' corners, where noise is zero, from lining up.
    #[inline(always)]
    pub fn next(self) -> Self {
        let [x, y, z] = self.at;
        let at = [x + x + 0.37, y + y + 0.61, z + z + 0.29];
        Self { at, seed: self.seed.times(MIX).plus(1), strength: self.strength * 0.5 }
    }

    #[inline(always)]
    pub fn axis_seed(&self, axis: usize) -> u32 {
        self.seed.rotate_left(11 * axis as u32)
    }
}

impl<R: Exact> Octave<R> {
    #[inline(always)]
    pub fn span(&self, axis: usize) -> Span<R> {
        let at = self.at[axis];
        Span::new(at, axis, at.constant(0.0).bits().plus(self.axis_seed(axis)))
    }

    #[inline(always)]
    pub fn spans(&self) -> [Span<R>; 3] {
        [self.span(0), self.span(1), self.span(2)]
    }
}

impl<R: Exact> Span<R> {
    #[inline(always)]
    pub fn new(at: R, axis: usize, seed: R::Bits) -> Self {
        let cell = at.floor();
        let (offset, key) = (at - cell, cell.whole_bits().times(STRIDES[axis]).sum(seed));
        let keys = [key, key.plus(STRIDES[axis])];
        Self { offsets: [offset, offset - 1.0], fade: fade(offset), keys }
    }
}

impl<R: Exact, const AXIS: usize> Face<R, AXIS> {
    /// Takes the line's spans along the two other axes, and one of the [`Span::keys`] along its own.
    #[inline(always)]
    pub fn new([x, other]: [&Span<R>; 2], key: R::Bits) -> Self {
        let ([mut before, mut rate, mut after], mixer) = ([[x.fade; 4]; 3], unknown_mix());
        for at in 0..4 {
            let gradient = gradient::<R>([x.keys[at % 2], other.keys[at / 2], key], mixer);
            (before[at], rate[at]) = (x.offsets[at % 2] * gradient[0], gradient[AXIS]);
            after[at] = other.offsets[at / 2] * gradient[3 - AXIS];
            if AXIS == 2 {
                before[at] = before[at] + after[at];
            }
        }
        Self { before, rate, after }
    }

    /// The blends along its two edges that run east, at an offset from it.
    #[inline(always)]
    pub fn edges(&self, x: &Span<R>, offset: R) -> [R; 2] {
        let mut corners = self.before;
        for (at, corner) in corners.iter_mut().enumerate() {
            *corner = *corner + offset * self.rate[at];
            if AXIS == 1 {
                *corner = *corner + self.after[at];
            }
        }
        let [a, b, c, d] = corners;
        [mix([a, b], x.fade), mix([c, d], x.fade)]
    }
}

impl<R: Exact> Edges<R> {
    #[inline(always)]
    pub fn new([x, y, z]: &[Span<R>; 3]) -> Self {
        let below = Face::<R, 2>::new([x, y], z.keys[0]).edges(x, z.offsets[0]);
        let above = Face::<R, 2>::new([x, y], z.keys[1]).edges(x, z.offsets[1]);
        Self { floors: [below, above], fades: [y.fade, z.fade] }
    }

    /// The noise, before its strength.
    #[inline(always)]
    pub fn value(&self) -> R {
        let Self { floors: [below, above], fades: [y, z] } = *self;
        mix([mix(below, y), mix(above, y)], z)
    }
}

/// The noise's slopes along x, y and z, and then the noise itself.
#[inline(always)]
pub fn slopes_and_value<R: Exact>([x, y, z]: &[Span<R>; 3]) -> [R; 4] {
    let (mut faces, mixer) = ([[x.fade; 4]; 2], unknown_mix());
    for (k, face) in faces.iter_mut().enumerate() {
        let mut edges = [[x.fade; 4]; 2];
        for (j, edge) in edges.iter_mut().enumerate() {
            let mut corners = [[x.fade; 4]; 2];
            for (i, corner) in corners.iter_mut().enumerate() {
                let [gx, gy, gz] = gradient::<R>([x.keys[i], y.keys[j], z.keys[k]], mixer);
                *corner = [gx, gy, gz, x.offsets[i] * gx + y.offsets[j] * gy + z.offsets[k] * gz];
            }
            *edge = mix_sloped(corners, x, 0);
        }
        *face = mix_sloped(edges, y, 1);
    }
    mix_sloped(faces, z, 2)
}

#[inline(always)]
fn mix_sloped<R: Exact>([from, to]: [[R; 4]; 2], span: &Span<R>, axis: usize) -> [R; 4] {
    let mut mixed = from;
    for (part, to) in mixed.iter_mut().zip(&to) {
        *part = mix([*part, *to], span.fade);
    }
    let fade_slope = (span.offsets[0] * span.offsets[1]).square() * 30.0;
    mixed[axis] = mixed[axis] + (to[3] - from[3]) * fade_slope;
    mixed
}

impl Octave<Interval> {
    /// Bounds each lattice cell that the box meets, unless it is as wide as one.
    pub fn range(&self) -> Interval {
        if self.at.iter().any(|axis| axis.high - axis.low > 0.75) {
            return Interval::new(-BOUND, BOUND).widened(1e-4 * GRADIENT);
        }
        let cells = |axis: usize| {
            let Interval { low, high } = self.at[axis].floor();
            [low, high].into_iter().take(if low == high { 1 } else { 2 })
        };
        let mut range = Interval::EMPTY;
        for z in cells(2) {
            for y in cells(1) {
                cells(0).for_each(|x| range = range.hull(self.range_in([x, y, z])));
            }
        }
        range.widened(1e-4 * GRADIENT)
    }

    fn range_in(&self, cell: [f32; 3]) -> Interval {
        let keys = [0, 1, 2].map(|axis| Span::new(cell[axis], axis, self.axis_seed(axis)).keys);
        let offsets = [0, 1, 2].map(|axis| (self.at[axis] - cell[axis]).within(0.0, 1.0));
        let [xs, ys, zs] = offsets.map(|offset| [offset, offset - 1.0]);
        let fades = offsets.map(|offset| Interval::new(fade(offset.low), fade(offset.high)));
        let corner = |i: usize, j: usize, k: usize| {
            let [gx, gy, gz] = gradient::<f32>([keys[0][i], keys[1][j], keys[2][k]], MIX);
            xs[i] * gx + ys[j] * gy + zs[k] * gz
        };
        let edge = |j, k| corner(0, j, k).towards(corner(1, j, k), fades[0]);
        let face = |k| edge(0, k).towards(edge(1, k), fades[1]);
        face(0).towards(face(1), fades[2])
    }
}

/// A compiler that knows the factor turns the shifts of [`gradient`] into slower multiplications.
#[inline(always)]
fn unknown_mix() -> u32 {
    std::hint::black_box(MIX)
}

/// Three runs of the hash's high bits, which are the well mixed ones.
#[inline(always)]
fn gradient<R: Exact>([x, y, z]: [R::Bits; 3], mixer: u32) -> [R; 3] {
    let hash = x.xor(y).xor(z).times(mixer);
    [R::from_signed(hash), R::from_signed(hash.left(5)), R::from_signed(hash.left(10))]
}

#[inline(always)]
fn fade<R: Real>(t: R) -> R {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

#[inline(always)]
fn mix<R: Real>([from, to]: [R; 2], share: R) -> R {
    from + (to - from) * share
}
