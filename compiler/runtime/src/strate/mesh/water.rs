//! The surface of the water: a grid over each body, kept where it is not buried in rock.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::BrickId;
use crate::strate::rock::Layer;
use crate::strate::{Bounds, Waters};

/// Quads along a brick.
const QUADS: usize = 16;
/// The grid runs on by this many quads beyond the brick, to find the shores there.
const APRON: usize = 8;
const NODES: usize = QUADS + 2 * APRON + 1;

/// A corner of the water's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct WaterVertex {
    /// Metres from the brick's origin.
    pub position: [f32; 3],
    /// Metres east and north in the season, and so the same at every level.
    pub uv: [f32; 2],
    /// Metres a second.
    pub flow: [f32; 3],
    /// Metres down to the rock, up to [`WaterVertex::DEEPEST`].
    pub depth: f32,
    /// Metres to the shore, up to [`WaterVertex::FARTHEST`]. It is negative under the shore.
    pub shore: f32,
    /// The body's id.
    pub body: u32,
}

impl WaterVertex {
    /// Deeper water is given as this deep.
    pub const DEEPEST: f32 = 8.0;
    /// A farther shore is given as this far.
    pub const FARTHEST: f32 = 4.0;
}

/// Triangles that turn anticlockwise when seen from above.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaterMesh {
    /// Their corners.
    pub vertices: Vec<WaterVertex>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
}

pub(in crate::strate) fn water(layers: &[Layer], id: BrickId) -> WaterMesh {
    let (mut mesh, side) = (WaterMesh::default(), id.side() as f32);
    for layer in layers {
        let origin = layer.local(DVec3::from(id.origin()));
        let (brick, apron) = (Bounds { min: origin, max: origin + side }, side * 0.5);
        let Some(waters) = layer.waters.filter(|waters| waters.surfaces_in(brick).next().is_some())
        else {
            continue;
        };
        let waters = waters.near(brick.grown(Vec3::splat(apron)));
        for body in waters.surfaces_in(brick) {
            Sheet::new(layer, &waters, body, brick).add_to(&mut mesh);
        }
    }
    mesh
}

/// One body's surface over a brick and its apron, in the layer's frame.
struct Sheet<'a> {
    layer: &'a Layer<'a>,
    body: u32,
    brick: Bounds,
    points: Vec<Vec3>,
    flows: Vec<Vec3>,
    /// The field at each point, but negative where the point is not this body's.
    wetness: Vec<f32>,
}

impl<'a> Sheet<'a> {
    fn new(layer: &'a Layer<'a>, waters: &Waters, body: u32, brick: Bounds) -> Self {
        let spacing = brick.size().x / QUADS as f32;
        let node = |at: usize| {
            let place = Vec2::new((at % NODES) as f32, (at / NODES) as f32) - APRON as f32;
            waters.surface(body, brick.min.xy() + place * spacing)
        };
        let (points, flows): (Vec<Vec3>, _) = (0..NODES * NODES).map(node).unzip();
        let mut wetness = vec![0.0; points.len()];
        layer.field.densities(&points, &mut wetness);
        for (wetness, point) in
            wetness.iter_mut().zip(&points).filter(|(wetness, _)| **wetness >= 0.0)
        {
            if waters.at(*point - Vec3::Z * 0.01).is_none_or(|water| water.body != body) {
                *wetness = -spacing;
            }
        }
        Self { layer, body, brick, points, flows, wetness }
    }

    fn add_to(&self, mesh: &mut WaterMesh) {
        let (mut used, mut slots) = (Vec::new(), vec![None; self.points.len()]);
        for quad in 0..QUADS * QUADS {
            let first = (quad / QUADS + APRON) * NODES + quad % QUADS + APRON;
            let corners = [first, first + 1, first + NODES + 1, first + NODES];
            let height = corners.iter().map(|at| self.points[*at].z).sum::<f32>() * 0.25;
            let is_here = (self.brick.min.z..self.brick.max.z).contains(&height);
            if is_here && corners.iter().any(|at| self.wetness[*at] >= 0.0) {
                let [a, b, c, d] = corners.map(|at| {
                    *slots[at].get_or_insert_with(|| {
                        used.push(at);
                        (mesh.vertices.len() + used.len() - 1) as u32
                    })
                });
                mesh.triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
        let shores = if used.is_empty() { Vec::new() } else { self.shores() };
        for (&at, depth) in used.iter().zip(self.depths(&used)) {
            let point = self.points[at];
            let squares = shores.iter().map(|shore| shore.distance_squared(point.xy()));
            let shore = squares.fold(f32::INFINITY, f32::min).sqrt().min(WaterVertex::FARTHEST);
            mesh.vertices.push(WaterVertex {
                position: (point - self.brick.min).into(),
                uv: point.xy().into(),
                flow: self.flows[at].into(),
                depth,
                shore: if self.wetness[at] < 0.0 { -shore } else { shore },
                body: self.body,
            });
        }
    }

    /// Where lines of the grid run ashore.
    fn shores(&self) -> Vec<Vec2> {
        let east =
            (0..self.points.len()).filter(|at| at % NODES + 1 < NODES).map(|at| (at, at + 1));
        let north = (NODES..self.points.len()).map(|at| (at - NODES, at));
        let landing = |(from, to): (usize, usize)| {
            let (a, b) = (self.wetness[from], self.wetness[to]);
            ((a < 0.0) != (b < 0.0))
                .then(|| self.points[from].lerp(self.points[to], a / (a - b)).xy())
        };
        east.chain(north).filter_map(landing).collect()
    }

    /// Sinks a line from each of some nodes, by the field's own measure of the way that is left.
    fn depths(&self, nodes: &[usize]) -> Vec<f32> {
        const STEPS: usize = 10;
        let mut depths = vec![0.0; nodes.len()];
        let mut open: Vec<usize> = (0..nodes.len()).collect();
        for _ in 0..STEPS {
            let lead = |at: &usize| self.points[nodes[*at]] - Vec3::Z * depths[*at];
            let (leads, mut left) = (Vec::from_iter(open.iter().map(lead)), vec![0.0; open.len()]);
            self.layer.field.densities(&leads, &mut left);
            let mut left = left.into_iter();
            open.retain(|&at| {
                let step = left.next().unwrap_or(0.0);
                depths[at] = (depths[at] + step).clamp(0.0, WaterVertex::DEEPEST);
                step.abs() > 0.02 && 0.0 < depths[at] && depths[at] < WaterVertex::DEEPEST
            });
            if open.is_empty() {
                break;
            }
        }
        depths
    }
}
