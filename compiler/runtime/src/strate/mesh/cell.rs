//! A cell's vertex: the point nearest to the planes of all its crossings.

use glam::{IVec3, Mat3, Vec3};

use super::LATTICE;
use super::crossing::Crossing;
use super::site::{Paint, Site};

/// How hard the vertex is drawn to the mean of the crossings, where planes leave it free.
const PULL: f32 = 0.05;
/// A corner that is askew to the lattice can lie this far outside the cell that sees its faces.
const OVERHANG: f32 = 0.9;
/// The mean of normals that differ by 45° is shorter than this.
const CREASED: f32 = 0.95;
/// Positions are whole multiples of a cell over this, so that adding an origin never rounds them.
const STEPS: f32 = 1024.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// In metres from the brick's origin.
    pub position: Vec3,
    /// Without one it lies on a crease, and each quad brings its own normal and paint.
    pub smooth: Option<(Vec3, Paint)>,
}

/// Sums over a cell's crossings, in cells from some point near by.
#[derive(Clone, Copy)]
pub(super) struct Planes {
    /// Six of n·nᵀ, then three each of n(n·p), p and n, then their number.
    sums: [f32; 16],
    paint: Paint,
}

impl Planes {
    #[inline]
    pub fn of(crossing: &Crossing, near: Vec3) -> Self {
        let (n, p) = (crossing.normal, crossing.place() - near);
        let b = n * n.dot(p);
        #[rustfmt::skip]
        let sums = [
            n.x * n.x, n.x * n.y, n.x * n.z, n.y * n.y, n.y * n.z, n.z * n.z,
            b.x, b.y, b.z, p.x, p.y, p.z, n.x, n.y, n.z, 1.0,
        ];
        Self { sums, paint: crossing.paint }
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.sums.iter_mut().zip(other.sums).for_each(|(sum, part)| *sum += part);
    }

    /// The vertex of the cell at `place` in its brick, whose side is `cell` metres.
    #[inline]
    pub fn solve(&self, site: &Site, near: Vec3, place: IVec3, cell: f32, sharp: bool) -> Cell {
        let [xx, xy, xz, yy, yz, zz, bx, by, bz, px, py, pz, nx, ny, nz, count] = self.sums;
        let squares = Mat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]);
        let (target, mean) = (Vec3::new(bx, by, bz), Vec3::new(px, py, pz) * (1.0 / count));
        // Each damped step leaves a twentieth of the error across a right angle, and does not slide
        // along a plane or a crease. So three do the work of a truncated pseudo-inverse.
        let damped = (squares + Mat3::from_diagonal(Vec3::splat(PULL))).inverse();
        let step = |at: Vec3| at + damped * (target - squares * at);
        let mut best = step(step(step(mean))) + near;

        let least = place.as_vec3();
        let inside = best.max(least).min(least + 1.0);
        let overhang = (best - inside).abs().max_element();
        if overhang > 0.1
            && (overhang > OVERHANG || site.density(LATTICE + best * cell).abs() > 0.04 * cell)
        {
            best = mean + near;
        }
        let normal = Vec3::new(nx, ny, nz);
        let length = normal.length();
        let is_smooth = length > count * if sharp { CREASED } else { 0.3 };
        Cell::at(best, cell, is_smooth.then(|| (normal * (1.0 / length), self.paint)))
    }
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
