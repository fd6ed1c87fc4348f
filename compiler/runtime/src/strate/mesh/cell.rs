//! A cell's vertex: the point nearest to the planes of all its crossings.

use std::hint::select_unpredictable;

use fearless_simd::{Level, Simd, dispatch};
use glam::{IVec3, Vec3};

use super::crossing::Crossing;
use super::site::{Paint, Site};
use super::{LATTICE, key, place};
use crate::real::{Lanes, Real};
use crate::strate::BRICK;

/// How hard the vertex is drawn to the mean of the crossings, where planes leave it free.
const PULL: f32 = 0.05;
/// A corner that is askew to the lattice can lie this far outside the cell that sees its faces.
const OVERHANG: f32 = 0.9;
/// The mean of normals that differ by 45° is shorter than this.
const CREASED: f32 = 0.95;
/// Positions are whole multiples of a cell over this, so that adding an origin never rounds them.
const STEPS: f32 = 1024.0;
/// Planes are measured from here, in cells, which keeps their sums small.
const MIDDLE: f32 = BRICK as f32 / 2.0;
/// Cells that are solved together.
const BLOCK: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// In metres from the brick's origin.
    pub position: Vec3,
    /// Without one it lies on a crease, and each quad brings its own normal and paint.
    pub smooth: Option<(Vec3, Paint)>,
}

/// Sums over a cell's crossings: six of n·nᵀ, three each of n(n·p), p and n, and those that are sharp.
type Planes = [f32; 16];

/// The cells of a brick that have crossings.
pub(super) struct Cells {
    pub keys: Vec<u16>,
    pub vertices: Vec<Cell>,
    /// So many of the first have a crossing inside the brick.
    pub inner: usize,
    /// For each such crossing, the positions of its [`Crossing::cells`].
    pub quads: Vec<[u16; 4]>,
}

/// Numbers cells as they are first met.
struct Register {
    numbers: Box<[u16]>,
    keys: Vec<u16>,
    count: u16,
}

impl Register {
    const UNMET: u16 = u16::MAX;

    /// Whether a cell is new cannot be foreseen, so this does not branch.
    #[inline]
    fn number(&mut self, key: u16) -> u16 {
        let slot = &mut self.numbers[usize::from(key)];
        let is_new = *slot == Self::UNMET;
        *slot = select_unpredictable(is_new, self.count, *slot);
        self.keys[usize::from(self.count)] = key;
        self.count += u16::from(is_new);
        *slot
    }

    #[inline]
    fn inner_quad(&mut self, crossing: &Crossing) -> [u16; 4] {
        static STRIDES: [u16; 5] = [1, 32, 1024, 1, 32];
        let last = key(crossing.corner.map(i32::from).into());
        let (u, v) = (STRIDES[crossing.axis as usize + 1], STRIDES[crossing.axis as usize + 2]);
        [self.number(last - u - v), self.number(last - v), self.number(last), self.number(last - u)]
    }

    fn rim_quad(&mut self, crossing: &Crossing) -> [u16; 4] {
        let is_inside = |place: IVec3| (place >> BRICK.ilog2()) == IVec3::ZERO;
        crossing.cells().map(|at| if is_inside(at) { self.number(key(at)) } else { Self::UNMET })
    }
}

impl Cells {
    /// `cell` is their side, in metres.
    pub fn new(site: &Site, cell: f32, inside: &[Crossing], on_rim: &[Crossing]) -> Self {
        let mut register = Register {
            numbers: vec![Register::UNMET; BRICK.pow(3)].into(),
            keys: vec![0; (inside.len() + on_rim.len()) * 4],
            count: 0,
        };
        let quads = Vec::from_iter(inside.iter().map(|crossing| register.inner_quad(crossing)));
        let inner = usize::from(register.count);
        let rim_quads = Vec::from_iter(on_rim.iter().map(|crossing| register.rim_quad(crossing)));
        let mut keys = register.keys;
        keys.truncate(register.count.into());

        let (mut planes, mut paints) =
            (vec![[0.0; _]; keys.len()], vec![Paint::default(); keys.len()]);
        for (crossings, quads) in [(inside, &quads), (on_rim, &rim_quads)] {
            dispatch!(Level::new(), _simd => add_up(crossings, quads, &mut planes, &mut paints));
        }
        let (mut vertices, mut solved) = (Vec::with_capacity(keys.len()), [[0.0; BLOCK]; 10]);
        for (first, planes) in (0..).step_by(BLOCK).zip(planes.chunks(BLOCK)) {
            dispatch!(Level::new(), simd => solve_block(simd, planes, &mut solved));
            vertices.extend(planes.iter().enumerate().map(|(at, planes)| {
                let read = |row: usize| {
                    Vec3::new(solved[row][at], solved[row + 1][at], solved[row + 2][at])
                };
                let (best, least) = (read(0), place(keys[first + at]).as_vec3());
                let overhang = ((best - least - 0.5).abs() - 0.5).max_element();
                let strays = overhang > 0.1
                    && (overhang > OVERHANG
                        || site.density(LATTICE + best * cell).abs() > 0.04 * cell);
                let is_smooth = solved[9][at] > if planes[15] > 0.0 { CREASED } else { 0.3 };
                let smooth = is_smooth.then(|| (read(6), paints[first + at]));
                Cell::at(if strays { read(3) } else { best }, cell, smooth)
            }));
        }
        Self { keys, vertices, inner, quads }
    }
}

#[inline(always)]
fn add_up(crossings: &[Crossing], quads: &[[u16; 4]], sums: &mut [Planes], paints: &mut [Paint]) {
    for (crossing, corners) in crossings.iter().zip(quads) {
        let (n, p) = (crossing.normal, crossing.place() - MIDDLE);
        let (b, sharp) = (n * n.dot(p), f32::from(u8::from(crossing.is_sharp)));
        #[rustfmt::skip]
        let plane = [
            n.x * n.x, n.x * n.y, n.x * n.z, n.y * n.y, n.y * n.z, n.z * n.z,
            b.x, b.y, b.z, p.x, p.y, p.z, n.x, n.y, n.z, sharp,
        ];
        for at in corners.map(usize::from) {
            if let Some((sums, paint)) = sums.get_mut(at).zip(paints.get_mut(at)) {
                sums.iter_mut().zip(&plane).for_each(|(sum, part)| *sum += part);
                *paint = crossing.paint;
            }
        }
    }
}

#[inline(always)]
fn solve_block<S: Simd>(simd: S, planes: &[Planes], solved: &mut [[f32; BLOCK]; 10]) {
    let mut columns = [[1.0; BLOCK]; 15];
    for (at, planes) in planes.iter().enumerate().take(BLOCK) {
        columns.iter_mut().zip(planes).for_each(|(column, sum)| column[at] = *sum);
    }
    for first in (0..planes.len()).step_by(Lanes::<S>::WIDTH) {
        let mut sums = [Lanes::splat(simd, 0.0); 15];
        for (sum, column) in sums.iter_mut().zip(&columns) {
            *sum = Lanes::load(simd, column, first);
        }
        for (row, lanes) in solved.iter_mut().zip(&solve(sums)) {
            lanes.store(row, first);
        }
    }
}

/// Gives three parts each of the point nearest to the planes, the mean of the crossings and their
/// unit normal, and then the length of their normals' mean.
#[inline(always)]
fn solve<S: Simd>(sums: [Lanes<S>; 15]) -> [Lanes<S>; 10] {
    let [xx, xy, xz, yy, yz, zz, bx, by, bz, px, py, pz, nx, ny, nz] = sums;
    // The squares of each normal add up to one.
    let (one, count) = (xx.constant(1.0), xx + yy + zz);
    let mean = [px / count, py / count, pz / count];
    // Each damped step leaves a twentieth of the error across a right angle, and does not slide
    // along a plane or a crease. So three do the work of a truncated pseudo-inverse.
    let [a, b, c] = [xx + PULL, yy + PULL, zz + PULL];
    let top = [b * c - yz * yz, xz * yz - xy * c, xy * yz - xz * b];
    let adjugate = [top[0], top[1], top[2], a * c - xz * xz, xy * xz - a * yz, a * b - xy * xy];
    let (scale, mut best) = (one / (a * top[0] + xy * top[1] + xz * top[2]), mean);
    for _ in 0..3 {
        let [x, y, z] = times([xx, xy, xz, yy, yz, zz], best);
        let [x, y, z] = times(adjugate, [bx - x, by - y, bz - z]);
        best = [best[0] + x * scale, best[1] + y * scale, best[2] + z * scale];
    }
    let length = (nx * nx + ny * ny + nz * nz).sqrt();
    let mut solved = [length / count; 10];
    for (axis, part) in [nx, ny, nz].into_iter().enumerate() {
        (solved[axis], solved[3 + axis]) = (best[axis] + MIDDLE, mean[axis] + MIDDLE);
        solved[6 + axis] = part / length;
    }
    solved
}

/// A symmetric matrix, by the rows of its upper half, times a vector.
#[inline(always)]
fn times<R: Real>([xx, xy, xz, yy, yz, zz]: [R; 6], [x, y, z]: [R; 3]) -> [R; 3] {
    [xx * x + xy * y + xz * z, xy * x + yy * y + yz * z, xz * x + yz * y + zz * z]
}

impl Cell {
    /// `place` is in cells from the start of the brick's lattice.
    #[inline]
    pub fn at(place: Vec3, cell: f32, smooth: Option<(Vec3, Paint)>) -> Self {
        // Adding this leaves no bits for a fraction, and is much faster than a call to `round`.
        const WHOLE: f32 = 12_582_912.0;
        Self { position: LATTICE + ((place * STEPS + WHOLE) - WHOLE) * (cell / STEPS), smooth }
    }
}
