//! Strates: their plans, their meshes from near to far, and the rock to collide with.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use seasonc_runtime::strate::{BrickId, Piece, Sight, Strate, StratePlan, View};
use serde::Deserialize;
use serde_json::json;

use super::server::Reply;
use super::{Lab, Source, lock, plan_key};
use crate::review::find;

/// Pieces are sent in batches that take about this long to mesh.
const BATCH: Duration = Duration::from_millis(60);
/// Within this many metres the rock has its finest level.
const NEAR_M: f64 = 14.0;
/// A cube of densities has this side, and this many steps along it.
const CUBE_M: f64 = 8.0;
const CUBE_STEPS: usize = 32;

#[derive(Deserialize)]
pub(super) struct Depth {
    #[serde(default)]
    source: Source,
    depth: u32,
}

#[derive(Deserialize)]
pub(super) struct Plan {
    #[serde(flatten)]
    id: Depth,
    pixels: u32,
}

#[derive(Deserialize)]
pub(super) struct Look {
    #[serde(flatten)]
    id: Depth,
    /// Tells one page's view from another's.
    visit: String,
    /// Given when it has moved.
    eye: Option<[f64; 3]>,
    far: f64,
}

#[derive(Deserialize)]
pub(super) struct Cube {
    #[serde(flatten)]
    id: Depth,
    /// Its least corner, in its own sides.
    at: [i16; 3],
}

impl Lab {
    fn loaded(&self, Depth { source, depth }: &Depth) -> Result<Arc<Strate>> {
        let season = self.open(source)?;
        // Its seams fade into its neighbours, so they are part of what it is.
        let keys = (depth.saturating_sub(1)..=depth.saturating_add(1))
            .map(|depth| plan_key(&season, &StratePlan::id(depth)).unwrap_or_default());
        self.strates
            .get(format!("{depth} {}", String::from_iter(keys)), || find::strate(&season, *depth))
    }

    pub(super) fn strate(&self, id: Depth) -> Result<Reply> {
        let strate = self.loaded(&id)?;
        let plan = strate.plan();
        Reply::json(
            json!({ "look": plan.field.look, "route": Vec::from_iter(strate.route()), "cube": [CUBE_M, CUBE_STEPS] }),
        )
    }

    pub(super) fn strate_plan(&self, Plan { id, pixels }: Plan) -> Result<Reply> {
        ensure!((64..=2048).contains(&pixels), "a plan has from 64 to 2,048 pixels");
        Reply::picture(&crate::export::strate::plan(&*self.loaded(&id)?, pixels))
    }

    /// As floats: whether the view is now complete, the number of pieces that have left it and their
    /// ids, and then new pieces to the end.
    pub(super) fn pieces(&self, Look { id, visit, eye, far }: Look) -> Result<Reply> {
        let (strate, scenery) =
            (self.loaded(&id)?, self.sceneries.get(visit, || Ok(Mutex::default()))?);
        let (mut scenery, row, started) = (lock(&scenery), &strate.plan().strate, Instant::now());
        let heights = [row.bottom_mm, row.top_mm].map(|mm| mm as f64 / 1e3);
        let view = eye
            .map(|eye| View::new(Sight { eye, near: NEAR_M, far: far.min(600.0), heights }))
            .transpose()?;
        let gone = view.map(|view| scenery.look(view)).unwrap_or_default();

        let mut floats = vec![0.0, gone.len() as f32];
        floats.extend(gone.into_iter().flat_map(id_floats));
        while started.elapsed() < BATCH {
            let Some(piece) = scenery.next(&*strate)? else {
                floats[0] = 1.0;
                break;
            };
            add_piece(&mut floats, &piece);
        }
        Reply::words(&floats)
    }

    /// The field at the corners of a cube's steps, with x running fastest.
    pub(super) fn densities(&self, Cube { id, at }: Cube) -> Result<Reply> {
        let (strate, side) = (self.loaded(&id)?, CUBE_STEPS + 1);
        let point = |index: usize| {
            let steps = [index % side, index / side % side, index / (side * side)];
            strate.local([0, 1, 2].map(|axis| {
                CUBE_M * (f64::from(at[axis]) + steps[axis] as f64 / CUBE_STEPS as f64)
            }))
        };
        let points: Vec<_> = (0..side * side * side).map(point).collect();
        let mut densities = vec![0.0; points.len()];
        strate.field().densities(&points, &mut densities);
        Reply::words(&densities)
    }
}

fn id_floats(id: BrickId) -> [f32; 4] {
    [id.level.into(), id.at[0] as f32, id.at[1] as f32, id.at[2] as f32]
}

/// Its id and its side, and then its rock and its water. Each of those is a count of vertices and one
/// of indices, seven floats a vertex, and the indices.
fn add_piece(floats: &mut Vec<f32>, Piece { id, rock, water }: &Piece) {
    floats.extend(id_floats(*id).into_iter().chain([id.side() as f32]));
    let origin = id.origin();
    let placed = |position: [f32; 3]| [0, 1, 2].map(|axis| position[axis] + origin[axis] as f32);
    let of_rock = rock
        .vertices
        .iter()
        .map(|vertex| (placed(vertex.position), vertex.normal, f32::from(vertex.material)));
    let of_water =
        water.vertices.iter().map(|vertex| (placed(vertex.position), vertex.flow, vertex.depth));
    for (vertices, triangles) in
        [(Vec::from_iter(of_rock), &rock.triangles), (Vec::from_iter(of_water), &water.triangles)]
    {
        floats.extend([vertices.len() as f32, 3.0 * triangles.len() as f32]);
        floats.extend(
            vertices.into_iter().flat_map(|(position, vector, last)| {
                position.into_iter().chain(vector).chain([last])
            }),
        );
        floats.extend(triangles.as_flattened().iter().map(|&index| index as f32));
    }
}
