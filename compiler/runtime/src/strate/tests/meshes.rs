use std::collections::BTreeMap;

use glam::DVec3;

use super::*;

pub(super) type Shown = BTreeMap<BrickId, Piece>;

/// Brings what is on show up to date, and counts the pieces that this took.
pub(super) fn show(scenery: &mut Scenery, rock: &impl Rock, shown: &mut Shown) -> usize {
    let pieces: Vec<Piece> = std::iter::from_fn(|| scenery.next(rock).unwrap()).collect();
    let count = pieces.len();
    shown.extend(pieces.into_iter().map(|piece| (piece.id, piece)));
    shown.retain(|_, piece| piece.rock.triangles.len() + piece.water.triangles.len() > 0);
    count
}

pub(super) fn pieces(rock: &impl Rock, view: View) -> Shown {
    let (mut scenery, mut shown) = (Scenery::default(), Shown::new());
    scenery.look(view);
    show(&mut scenery, rock, &mut shown);
    shown
}

fn triangles(shown: &Shown) -> impl Iterator<Item = [(DVec3, Vertex); 3]> {
    shown.values().flat_map(|piece| {
        let placed = |vertex: Vertex| {
            (DVec3::from(piece.id.origin()) + Vec3::from(vertex.position).as_dvec3(), vertex)
        };
        let corners =
            move |corners: &[u32; 3]| corners.map(|at| placed(piece.rock.vertices[at as usize]));
        piece.rock.triangles.iter().map(corners)
    })
}

/// The edges that are not run along as often in one direction as in the other.
pub(super) fn open_edges(shown: &Shown) -> Vec<[DVec3; 2]> {
    let mut balance = BTreeMap::new();
    for corners in triangles(shown) {
        let bits = corners.map(|(point, _)| point.to_array().map(f64::to_bits));
        for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (bits[from], bits[to])) {
            *balance.entry([from.min(to), from.max(to)]).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    let open = balance.into_iter().filter(|(_, balance)| *balance != 0);
    open.map(|(ends, _)| ends.map(|end| end.map(f64::from_bits).into())).collect()
}

/// Both halls, with each brick's level rolled.
pub(super) fn motley(seed: u64) -> View {
    let roll = |id: BrickId| {
        let seed = id.at.into_iter().fold(Seed::new(seed).at(id.level), Seed::at);
        Some(if seed.chance(if id.level > 2 { 100 } else { 65 }) { 0.0 } else { 1e9 })
    };
    View::graded([[-32.0, -32.0, -64.0], [32.0; 3]], 1.0, 3, &roll).unwrap()
}

/// Only the shaft leaves that view.
#[track_caller]
pub(super) fn assert_closed(shown: &Shown) {
    let mut open = open_edges(shown);
    open.retain(|[end, _]| (-61.0..29.0).contains(&end.z));
    assert!(
        open.is_empty() && triangles(shown).count() > 5000,
        "{} open: {:?}",
        open.len(),
        open.first()
    );
}

#[test]
fn no_mix_of_levels_or_strates_has_an_open_edge() {
    for seed in 0..12 {
        assert_closed(&pieces(&halls(), motley(seed)));
    }
}

#[test]
fn every_vector_level_gives_the_same_mesh() {
    let mesh = |level| {
        let plan = hall(0, [0, 48_000]).plan().clone();
        let field = plan.evaluator(&plan.field.blocks).unwrap().at_level(level);
        format!("{:?}", field.brick(BrickId { level: 0, at: [0, -1, 0] }).unwrap())
    };
    let meshes = Vec::from_iter(crate::vector_levels().into_iter().map(mesh));
    assert!(meshes[0].len() > 100_000 && meshes.iter().all(|mesh| *mesh == meshes[0]));
}

#[test]
fn a_missing_brick_leaves_open_edges() {
    let mut shown =
        pieces(&hall(0, [0, 48_000]), View::new(Sight::collision([0.0, 0.0, 8.0], 40.0)).unwrap());
    let before = open_edges(&shown).len();
    shown.remove(&BrickId { level: 0, at: [0, 0, 0] });
    assert!(open_edges(&shown).len() > before + 100);
}

/// A room with a wall two voxels thick, a doorway in that, and a riser of a metre.
fn chamber(offset: Vec3) -> (Field, Vec<Vec3>) {
    let boxes = [
        (Join::Carve, [-3.0, -3.0, 0.0], [3.0, 3.0, 4.0]),
        (Join::Fill, [0.0, -4.0, -1.0], [0.5, 4.0, 5.0]),
        (Join::Carve, [-0.25, -0.5, 0.0], [0.75, 0.5, 2.0]),
        (Join::Fill, [2.0, -2.0, -1.0], [2.5, 2.0, 1.0]),
    ];
    let moved = |corner: [f32; 3]| (Vec3::from(corner) + offset).into();
    let features = boxes.map(|(join, min, max)| block(join, moved(min), moved(max)));
    let corners = [
        [[-3.0, 3.0], [-3.0, 3.0], [0.0, 4.0]],
        [[0.0, 0.5], [-0.5, 0.5], [0.0, 2.0]],
        [[2.0, 2.5], [-2.0, 2.0], [0.0, 1.0]],
    ];
    let each = |sides: [[f32; 2]; 3]| {
        (0..8).map(move |at| Vec3::from([0, 1, 2].map(|axis| sides[axis][at >> axis & 1])) + offset)
    };
    (field_of(&features), corners.into_iter().flat_map(each).collect())
}

/// Whether the surface runs within a centimetre of a point, by the field's signs alone.
fn is_on_surface(field: &Field, point: Vec3) -> bool {
    let steps =
        (0..27).map(|at| Vec3::from([at % 3, at / 3 % 3, at / 9].map(|step| step as f32 - 1.0)));
    let rock = steps.filter(|step| field.density(point + step.normalize_or_zero() * 0.01) < 0.0);
    (1..27).contains(&rock.count())
}

#[test]
fn corners_doorways_and_risers_are_within_a_centimetre_at_any_offset() {
    // On the lattice, a millimetre or two to each side of it, and anywhere.
    let awkward = [0, 123, 124, 125, 126, 127, 128];
    for trial in 0..160 {
        let seed = Seed::new(trial);
        let millimetres = |axis| match seed.at(axis) {
            seed if trial % 2 == 0 => *seed.pick(&awkward).unwrap(),
            seed => seed.below(250),
        };
        let offset = Vec3::from([0, 1, 2].map(|axis| millimetres(axis) as f32 / 1000.0));
        let (field, corners) = chamber(offset);
        let shown = pieces(&field, View::new(Sight::collision([0.0; 3], 7.0)).unwrap());
        assert_eq!(open_edges(&shown), Vec::<[DVec3; 2]>::new());
        let triangles: Vec<_> = triangles(&shown)
            .map(|corners| corners.map(|(at, vertex)| (at.as_vec3(), vertex)))
            .collect();
        for corner in corners {
            let is_met = triangles.iter().flatten().any(|(at, _)| at.distance(corner) < 0.01);
            assert!(is_met, "no vertex at {corner}, with the offset {offset}");
        }
        for [(a, vertex), (b, _), (c, _)] in triangles {
            for point in [a, (a + b + c) / 3.0, a.midpoint(c), b.midpoint(c)] {
                assert!(
                    is_on_surface(&field, point),
                    "{point} is astray, with the offset {offset}"
                );
            }
            let face = (b - a).cross(c - a);
            if trial % 2 == 1
                && face.length() > 0.01
                && (offset - 0.1255).abs().min_element() > 0.004
            {
                assert!(
                    face.normalize().dot(vertex.normal.into()) > 0.99,
                    "{a} {vertex:?} {offset}"
                );
            }
        }
    }
}

#[test]
fn stairs_keep_their_risers_at_any_heading() {
    for heading in [[4.0, 0.0], [3.7, 1.5], [2.8, 2.8], [-1.1, 3.8]] {
        let way = Way {
            ends: [point(-heading[0], -heading[1], -2.0), point(heading[0], heading[1], 2.0)],
            half_width: Milli(3000),
            height: Milli(6000),
            round: Milli(0),
            flare: Milli(0),
            lip: Milli(0),
            riser: Milli(1000),
        };
        let field = field_of(&[feature(Join::Carve, Shape::Way(way))]);
        let shown = pieces(&field, View::new(Sight::collision([0.0; 3], 7.0)).unwrap());
        let middles = triangles(&shown).map(|[a, b, c]| ((a.0 + b.0 + c.0) / 3.0).as_vec3());
        let steps: Vec<Vec3> =
            middles.filter(|at| at.truncate().length() < 2.2 && at.z < 2.0).collect();
        assert!(steps.len() > 400);
        steps.into_iter().for_each(|at| assert!(is_on_surface(&field, at), "{at} on {heading:?}"));
    }
}

#[test]
fn a_vertex_has_the_material_and_the_normal_of_the_field() {
    let strates = halls();
    let shown = pieces(&strates, View::new(Sight::collision([2.0, -8.0, -43.0], 7.0)).unwrap());
    let (mut agreeing, mut boulder, mut all) = (0, 0, 0);
    for (at, vertex) in triangles(&shown).flatten() {
        let surface = strates.get(1).unwrap().surface(at.into());
        assert!(vertex.depth == 1 && Vec3::from(vertex.normal).is_normalized());
        let is_alike = surface.normal.dot(vertex.normal.into()) > 0.8;
        agreeing += usize::from(is_alike && vertex.material == u16::from(surface.material));
        (boulder, all) = (boulder + usize::from(vertex.material), all + 1);
    }
    // On a crease the field has one normal, and the mesh one for each side.
    assert!(agreeing > all * 9 / 10 && boulder > all / 20, "{agreeing} {boulder} {all}");
}

#[test]
fn a_view_runs_from_near_to_far_and_a_move_remeshes_only_what_changes() {
    let sight = |x| Sight { eye: [x, 0.0, 6.0], near: 4.0, far: 90.0, heights: [-60.0, 30.0] };
    let view = View::new(sight(-10.0)).unwrap();
    let levels: Vec<u8> = view.bricks().iter().map(|id| id.level).collect();
    assert!(view.bricks().is_sorted_by_key(|id| id.distance(sight(-10.0).eye)));
    assert!(levels[0] == 0 && levels.contains(&3));

    let (strates, mut scenery, mut shown) = (halls(), Scenery::default(), Shown::new());
    scenery.look(view);
    let first = show(&mut scenery, &strates, &mut shown);
    for id in scenery.look(View::new(sight(-5.0)).unwrap()) {
        shown.remove(&id).unwrap();
    }
    assert!((1..first).contains(&show(&mut scenery, &strates, &mut shown)));
    assert!(shown == pieces(&strates, View::new(sight(-5.0)).unwrap()));
}

#[test]
fn water_covers_its_pool_and_knows_its_depth_and_shore() {
    let shown = pieces(&halls(), View::new(Sight::collision([9.0, 7.0, -46.0], 12.0)).unwrap());
    let quads: usize = shown.values().map(|piece| piece.water.triangles.len() / 2).sum();
    // The basin is 20 by 12 quads, and one more runs in under each bank.
    assert_eq!(quads, 22 * 14);
    let at = |uv: [f32; 2]| {
        let mut vertices =
            shown.values().flat_map(|piece| piece.water.vertices.iter().map(|one| (piece.id, one)));
        let (id, vertex) = vertices.find(|(_, vertex)| vertex.uv == uv).unwrap();
        assert!((id.origin()[2] + f64::from(vertex.position[2]) + 46.623).abs() < 0.001);
        (vertex.body, vertex.shore, vertex.depth)
    };
    assert_eq!(at([9.0, 7.0]), (65_537, 3.0, 2.5));
    assert_eq!(at([3.5, 7.0]), (65_537, -0.5, 0.0));
}

#[test]
fn bricks_and_sights_beyond_the_limits_are_refused() {
    for id in [BrickId { level: 6, at: [0; 3] }, BrickId { level: 0, at: [i32::MAX, 0, 0] }] {
        assert!(halls().brick(id).is_err() && halls().water_mesh(id).is_err());
    }
    for (x, radius) in [(f64::NAN, 8.0), (0.0, f64::NAN), (0.0, -1.0), (9000.0, 8.0), (0.0, 8000.0)]
    {
        assert!(View::new(Sight::collision([x, 0.0, 0.0], radius)).is_err(), "{x} {radius}");
    }
}
