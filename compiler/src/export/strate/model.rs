//! The planned square as a glTF scene.

use std::collections::HashMap;

use anyhow::Result;
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use seasonc_runtime::strate::{Brick, BrickId, HALF_SIDE, Piece, Rock, Strate, View};

use crate::export::glb::{Glb, Material, Mesh, linear};

/// Rock this near to the route has voxels of 0.25 m. At that size all of it would fill 150 MB.
const FINEST_WITHIN: f64 = 6.0;
/// Other rock has cells of half a metre, which no wall of two voxels slips between.
const COARSEST: u8 = 1;

/// The meshes `rock` and `water`. The rock is open only where the strate and its square end.
pub fn glb(strate: &Strate) -> Result<Vec<u8>> {
    let (row, look) = (&strate.plan().strate, &strate.plan().field.look);
    // The first strate's top is level ground, which would hide it like a lid.
    let heights = [row.bottom_mm, row.top_mm].map(|height| height as f64 / 1000.0 - 0.01);
    let colours: Vec<_> = look.materials.iter().map(|material| linear(material.colour)).collect();
    let (mut rock, mut water) = (Welder::new(heights), Welder::new(heights));
    for piece in pieces(strate, heights)? {
        rock.add(piece.id, &piece.rock.triangles, |at| {
            let vertex = piece.rock.vertices[at];
            let colour = colours.get(usize::from(vertex.material)).copied();
            (vertex.position, colour.or(Some([0.5; 3])))
        });
        water.add(piece.id, &piece.water.triangles, |at| (piece.water.vertices[at].position, None));
    }
    let [red, green, blue] = linear(look.water);
    let mut glb = Glb::default();
    glb.add("rock", &rock.mesh, Material::GROUND);
    glb.add("water", &water.mesh, Material { colour: [red, green, blue, 0.8], ..Material::WATER });
    Ok(glb.bytes())
}

fn pieces(strate: &Strate, [bottom, top]: [f64; 2]) -> Result<Vec<Piece>> {
    let corners: Vec<DVec3> = strate.route().map(DVec3::from).collect();
    let stops = |leg: &[DVec3]| {
        let ([from, to], count) = ([leg[0], leg[1]], leg[0].distance(leg[1]) as u32 / 4 + 1);
        (0..=count).map(move |at| from.lerp(to, f64::from(at) / f64::from(count)))
    };
    let route: Vec<DVec3> = corners.windows(2).flat_map(stops).collect();
    let distance = |id: BrickId| match id.level {
        0 => Some(0.0),
        _ => route.iter().map(|point| id.distance((*point).into())).reduce(f64::min),
    };
    // A brick's mesh starts a little above its bottom.
    let half = f64::from(HALF_SIDE);
    let region = [[-half, -half, bottom - 1.0], [half, half, top + 1.0]];
    let view = View::graded(region, FINEST_WITHIN, COARSEST, &distance)?;

    let meshed = view.bricks().par_iter().map(|id| Ok((*id, strate.brick(*id)?)));
    let bricks: HashMap<BrickId, Brick> = meshed.collect::<Result<_>>()?;
    let piece = |id| Ok(strate.piece(&bricks[id], &|other| bricks.get(&other))?);
    view.bricks().par_iter().map(piece).collect()
}

/// Joins the triangles that lie between two heights, with one vertex for each position.
struct Welder {
    heights: std::ops::Range<f32>,
    mesh: Mesh,
    known: HashMap<[u32; 3], u32>,
}

impl Welder {
    fn new([bottom, top]: [f64; 2]) -> Self {
        Self { heights: bottom as f32..top as f32, mesh: Mesh::default(), known: HashMap::new() }
    }

    /// `vertex` gives a position in the brick, and perhaps a colour.
    fn add(
        &mut self,
        id: BrickId,
        triangles: &[[u32; 3]],
        vertex: impl Fn(usize) -> ([f32; 3], Option<[f32; 3]>),
    ) {
        let (origin, mut welded) = (DVec3::from(id.origin()), Vec::new());
        let placed = |at: u32| (origin + Vec3::from(vertex(at as usize).0).as_dvec3()).as_vec3();
        for corners in triangles {
            let [a, b, c] = corners.map(placed);
            if !self.heights.contains(&((a.z + b.z + c.z) / 3.0)) || a == b || b == c || c == a {
                continue;
            }
            for (&at, position) in corners.iter().zip([a, b, c]) {
                welded.resize(welded.len().max(at as usize + 1), None);
                let index = *welded[at as usize].get_or_insert_with(|| {
                    *self.known.entry(position.to_array().map(f32::to_bits)).or_insert_with(|| {
                        self.mesh.positions.push(position.into());
                        self.mesh.colours.extend(vertex(at as usize).1);
                        self.mesh.positions.len() as u32 - 1
                    })
                });
                self.mesh.indices.push(index);
            }
        }
    }
}
