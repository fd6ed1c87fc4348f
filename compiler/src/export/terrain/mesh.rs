//! The terrain with its seas, lakes and rivers, as glTF.

use anyhow::Result;
use glam::Vec3;
use seasonc_runtime::atlas::{Atlas, Course, Grid, Raster, commonest, mean};

use super::channels::Channels;
use crate::export::Folder;
use crate::export::glb::{Glb, Material, Mesh, linear};

/// Larger maps are halved until they have no more vertices than this.
const MOST_VERTICES: usize = 1 << 20;

/// The heights that the mesh has.
struct Relief<'a> {
    grid: &'a Grid,
    heights: Raster<f32>,
    /// The side of one of its cells, in the map's.
    step: usize,
}

/// Writes `terrain.glb`, in metres: a flat map round its middle, and a globe as a ball.
pub fn write(Channels { atlas, grid, .. }: &Channels, folder: &Folder) -> Result<()> {
    let level = (0..).find(|level| grid.cells() >> (2 * level) <= MOST_VERTICES).unwrap_or(0);
    let heights = Raster { width: grid.width(), cells: atlas.heights()? }.level(level, mean);
    let biomes = Raster { width: grid.width(), cells: atlas.biomes()? }.level(level, commonest);
    let relief = Relief { grid, heights, step: 1 << level };

    let mut scene = Glb::default();
    scene.add("terrain", &relief.ground(atlas, &biomes.cells), Material::GROUND);
    scene.add("waters", &relief.waters(atlas), Material::WATER);
    scene.add("rivers", &relief.rivers(atlas), Material::WATER);
    folder.write("terrain.glb", &scene.bytes())
}

impl Relief<'_> {
    /// The point at a height over a place given in the map's cells.
    fn point(&self, [x, y]: [f64; 2], height_m: f32) -> Vec3 {
        let grid = self.grid;
        let Some(radius_m) = grid.radius_m() else {
            let (east, north) = (x - grid.width() as f64 / 2.0, grid.height() as f64 / 2.0 - y);
            return Vec3::new(
                east as f32 * grid.steps_m(0)[0],
                north as f32 * grid.steps_m(0)[2],
                height_m,
            );
        };
        let (lat, lon) = grid.degrees([x, y]);
        Vec3::from(
            grid.position_at(lat, lon)
                .map(|metres| (metres * (1.0 + f64::from(height_m) / radius_m)) as f32),
        )
    }

    fn ground(&self, atlas: &Atlas, biomes: &[u8]) -> Mesh {
        let (width, height, wraps) = (self.heights.width, self.heights.height(), self.grid.wraps());
        let centre = |at: usize, count: usize| {
            ((at as f64 + 0.5) * self.step as f64).min(count as f64 - 0.25)
        };
        let vertex = |(at, &height_m): (usize, &f32)| {
            self.point(
                [centre(at % width, self.grid.width()), centre(at / width, self.grid.height())],
                if height_m.is_nan() { 0.0 } else { height_m },
            )
        };
        let mut points: Vec<Vec3> = self.heights.cells.iter().enumerate().map(vertex).collect();
        let colour =
            |&code: &u8| linear(atlas.plan().body.biome(code).map_or([0; 3], |biome| biome.colour));
        let mut colours: Vec<[f32; 3]> = biomes.iter().map(colour).collect();

        let mut triangles = Vec::new();
        let columns = (0..width - usize::from(!wraps)).map(|x| (x, (x + 1) % width));
        for (y, (west, east)) in
            (0..height - 1).flat_map(|y| columns.clone().map(move |pair| (y, pair)))
        {
            let [a, b, c, d] = [
                y * width + west,
                (y + 1) * width + west,
                (y + 1) * width + east,
                y * width + east,
            ];
            // Folded along its lower diagonal, a square does not dam a valley that crosses it.
            let sum = |from: usize, to: usize| self.heights.cells[from] + self.heights.cells[to];
            triangles.extend(match sum(a, c) <= sum(b, d) {
                true => [[a, b, c], [a, c, d]],
                false => [[a, b, d], [b, c, d]],
            });
        }
        triangles.retain(|corners| corners.iter().all(|&at| !self.heights.cells[at].is_nan()));
        if wraps {
            let (last, poles) = ((height - 1) * width, points.len());
            for (row, y) in [(0, 0.0), (last, self.grid.height() as f64)] {
                points.push(self.point([0.0, y], mean(&self.heights.cells[row..][..width])));
                colours.push(colours[row]);
            }
            triangles.extend(columns.flat_map(|(west, east)| {
                [[poles, west, east], [poles + 1, last + east, last + west]]
            }));
        }

        let mut normals = vec![Vec3::ZERO; points.len()];
        for &[a, b, c] in &triangles {
            let normal = (points[b] - points[a]).cross(points[c] - points[a]).normalize_or_zero();
            [a, b, c].into_iter().for_each(|at| normals[at] += normal);
        }
        Mesh {
            positions: points.into_iter().map(Into::into).collect(),
            normals: normals
                .into_iter()
                .map(|normal| normal.normalize_or(Vec3::Z).into())
                .collect(),
            colours,
            indices: triangles.into_iter().flatten().map(|at| at as u32).collect(),
        }
    }

    /// A level strip over each run of a sea's or a lake's cells, in the rows that the mesh has.
    fn waters(&self, atlas: &Atlas) -> Mesh {
        let mut mesh = Mesh::default();
        for body in atlas.plan().waters.bodies.iter() {
            let level_m = body.level_mm as f32 / 1e3;
            for run in &body.cells {
                let (first, y) = self.grid.xy(run.start as usize);
                if y % self.step != 0 {
                    continue;
                }
                let rows = [y, self.grid.height().min(y + self.step)];
                // A globe's strips bend with it.
                let stride = if self.grid.wraps() { self.step } else { run.length as usize };
                let end = first + run.length as usize;
                let edge = |x: usize| rows.map(|y| self.point([x as f64, y as f64], level_m));
                add_strip(&mut mesh, (first..end).step_by(stride).chain([end]).map(edge));
            }
        }
        mesh
    }

    /// A ribbon along each river, a little above the ground.
    fn rivers(&self, atlas: &Atlas) -> Mesh {
        let (mut mesh, grid) = (Mesh::default(), self.grid);
        let cell_m = grid.steps_m(0)[2] * self.step as f32;
        for river in atlas
            .plan()
            .waters
            .segments
            .iter()
            .filter(|river| matches!(river.course, Course::River | Course::Carried))
        {
            let on_ground = |cell: usize| {
                let height_at = |cell: usize| {
                    let (x, y) = grid.xy(cell);
                    self.heights.cells[y / self.step * self.heights.width + x / self.step]
                };
                // Part of the way up its banks, or they would hide its edges.
                let (bed_m, near) = (height_at(cell), grid.around(cell, 1).map(height_at));
                let height_m = bed_m + 0.25 * (near.fold(bed_m, f32::max) - bed_m);
                let shore_m =
                    atlas.plan().body.sea_level_mm.map_or(f32::MIN, |level| level as f32 / 1e3);
                self.point(grid.centre(cell), height_m.max(shore_m) + 0.002 * cell_m)
            };
            let points: Vec<Vec3> = river
                .path
                .cells(grid)
                .step_by(self.step)
                .chain(river.path.cells(grid).last())
                .map(on_ground)
                .collect();
            let half_m = (river.width_dm as f32 / 20.0).max(0.06 * cell_m * f32::from(river.order));
            let banks = points.iter().enumerate().map(|(at, &point)| {
                let along = points[(at + 1).min(points.len() - 1)] - points[at.saturating_sub(2)];
                let left = if grid.wraps() { point.normalize() } else { Vec3::Z }
                    .cross(along)
                    .normalize_or_zero()
                    * half_m;
                [point + left, point - left]
            });
            add_strip(&mut mesh, banks);
        }
        mesh
    }
}

/// Joins rungs, each a left and a right point, by triangles that face up.
fn add_strip(mesh: &mut Mesh, rungs: impl Iterator<Item = [Vec3; 2]>) {
    let first = mesh.positions.len() as u32;
    mesh.positions.extend(rungs.flatten().map(<[f32; 3]>::from));
    for left in (first..mesh.positions.len() as u32 - 2).step_by(2) {
        mesh.indices.extend([left, left + 1, left + 2, left + 2, left + 1, left + 3]);
    }
}
