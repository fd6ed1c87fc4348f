use super::*;
use crate::Seed;

fn shapes() -> Vec<Shape> {
    let (ends, radii) =
        ([point(-9.0, 2.0, -3.0), point(6.0, -7.0, 1.0)], [Milli(3000), Milli(400)]);
    let (centre, bottom, top) = (ends[0], Milli(-6000), Milli(5000));
    let way = Way {
        ends,
        half_width: Milli(2000),
        height: Milli(4000),
        round: Milli(1500),
        flare: Milli(300),
        lip: Milli(300),
        riser: Milli(0),
    };
    vec![
        Shape::Capsule { ends, radii },
        Shape::Capsule { ends: [centre; 2], radii: [radii[0]; 2] },
        Shape::Blob { centre, radii: point(12.0, 7.0, 4.0), keep: Keep::Above(Milli(-4000)) },
        Shape::Blob { centre, radii: point(5.0, 7.0, 14.0), keep: Keep::Below(Milli(0)) },
        Shape::Block { centre, half: point(6.0, 2.0, 3.0), round: Milli(500) },
        Shape::Column { base: centre, height: Milli(9000), radii },
        Shape::Crystal { root: ends[0], tip: ends[1], radius: Milli(1200) },
        Shape::Way(way),
        Shape::Way(Way { height: Milli(-1200), riser: Milli(250), ..way }),
        Shape::Slab { bottom, top },
        Shape::Worms { noises: [1, 2], radius: Milli(3000), bottom, top },
        Shape::Terrain,
        Shape::Seam { side: Side::Below, level: bottom, band: Milli(3000) },
    ]
}

/// The features, with every kind of channel for them to read.
fn with_channels(features: Vec<Feature>) -> Blocks {
    let seed = Seed::new(5);
    let noise = |(at, across, up, octaves)| Noise {
        seed: seed.nth(at),
        across: Milli(across),
        up: Milli(up),
        octaves,
    };
    let [pitch, jitter, lift, shrink, presence, hole] =
        [30_000, 2000, 3000, 300, 700, 16_000].map(Milli);
    let biome = |level, ridges, terrace| Biome {
        level: Milli(level),
        relief: Milli(8000),
        wavelength: Milli(30_000),
        ridges: Milli(ridges),
        terrace: Milli(terrace),
        finish: Finish::default(),
    };
    Blocks {
        noises: [(0, 5000, 2000, 3), (1, 25_000, 15_000, 2), (2, 25_000, 0, 1)].map(noise).into(),
        domains: vec![
            Domain::Warp { noises: [1, 2], reach: Milli(4000) },
            Domain::Lattice(Lattice { seed, pitch, jitter, lift, shrink, presence, hole }),
        ],
        terrain: Some(Terrain {
            seed,
            cell: Milli(128_000),
            biomes: vec![biome(0, 0, 3000), biome(4000, 1000, 0)],
            pads: vec![Pad { centre: point(9.0, 9.0, 2.0), radius: Milli(4000) }],
            shore: None,
            summit: None,
        }),
        features,
    }
}

/// Each shape, carved and filled, plain and with every option, over ground that is half air.
fn cases() -> impl Iterator<Item = Blocks> {
    let roughness = Some(Roughness { noise: 0, walls: Milli(1500), flats: Milli(300) });
    let dress = [(0, None, None), (2500, roughness, Some(0)), (700, roughness, Some(1))];
    shapes().into_iter().flat_map(move |shape| {
        [Join::Carve, Join::Fill].into_iter().flat_map(move |join| {
            dress.map(|(blend, roughness, domain)| {
                let air = block(Join::Carve, [-400.0, -400.0, -2.0], [400.0, 400.0, 90.0]);
                let dressed =
                    Feature { blend: Milli(blend), roughness, domain, ..feature(join, shape) };
                with_channels(vec![air, dressed])
            })
        })
    })
}

#[test]
fn no_block_has_a_false_bound() {
    for blocks in cases() {
        let field = Field::new(&blocks, region()).unwrap();
        for area in [region(), Bounds::around(Vec3::new(-300.0, -200.0, 0.0), Vec3::splat(24.0))] {
            let audit = field.audit(area, Seed::new(1), 700);
            let audit = audit.unwrap_or_else(|fault| panic!("{fault}: {:?}", blocks.features[1]));
            // Beyond a seam without a neighbour there may be anything.
            let is_seam = matches!(blocks.features[1].shape, Shape::Seam { .. });
            assert!(
                audit.mixed <= audit.unknown && (is_seam || audit.unknown < audit.boxes / 2),
                "{audit:?}"
            );
        }
    }
}

#[test]
fn every_vector_level_gives_the_bits_of_one_point() {
    for blocks in cases() {
        for level in crate::vector_levels() {
            let field = Field::new(&blocks, region()).unwrap().at_level(level);
            let (origin, spacing) = (Vec3::new(-21.0, -19.0, -9.0), 3.5);
            for (at, density) in field.sampler().grid::<9>(origin, spacing).enumerate() {
                let place = Vec3::from([at % 9, at / 9 % 9, at / 81].map(|steps| steps as f32));
                let alone = field.density_unculled(origin + place * spacing);
                assert_eq!(density.to_bits(), alone.to_bits(), "{:?}", blocks.features[1]);
            }
        }
    }
}

#[test]
fn occupancy_is_the_sign_at_each_voxel() {
    let features = shapes().into_iter().zip([Join::Carve, Join::Fill].into_iter().cycle());
    let blocks =
        with_channels(features.take(9).map(|(shape, join)| feature(join, shape)).collect());
    let field = Field::new(&blocks, region()).unwrap();
    let mut sampler = field.sampler();
    for brick in [[-2, 0, -1], [-1, -1, 0], [3, 3, 3]] {
        let occupancy = sampler.occupancy(brick);
        for at in 0..BRICK * BRICK * BRICK {
            let voxel = [at % BRICK, at / BRICK % BRICK, at / BRICK / BRICK];
            let middle =
                [0, 1, 2].map(|axis| brick[axis] as f32 * 8.0 + (voxel[axis] as f32 + 0.5) * VOXEL);
            assert_eq!(occupancy.is_rock(voxel), field.density(middle.into()) < 0.0);
        }
    }
    let Counters { mixed, unknown, .. } = sampler.counters;
    assert!(0 < mixed && mixed <= unknown && unknown < 128, "{:?}", sampler.counters);
}

#[test]
fn culling_to_the_sign_keeps_it_under_heaps_of_blends() {
    for seed in (0..12).map(Seed::new) {
        let rolled = |seed: Seed| {
            let [x, y, z] = [0, 1, 2].map(|axis| seed.at(axis).uniform(-1.0, 9.0) as f32);
            let radii = [Milli(seed.named("radius").between(200, 2500)); 2];
            let ball = Shape::Capsule { ends: [point(x, y, z); 2], radii };
            let join = if seed.named("join").chance(55) { Join::Carve } else { Join::Fill };
            Feature { blend: Milli(seed.between(-500, 2000).max(0)), ..feature(join, ball) }
        };
        let field = field_of(&Vec::from_iter((0..40).map(|at| rolled(seed.at(at)))));
        let occupancy = field.sampler().occupancy([0; 3]);
        for voxel in
            (0..BRICK.pow(3)).map(|at| [at % BRICK, at / BRICK % BRICK, at / BRICK / BRICK])
        {
            let middle = Vec3::from(voxel.map(|at| (at as f32 + 0.5) * VOXEL));
            assert_eq!(occupancy.is_rock(voxel), field.density(middle) < 0.0, "{middle}");
        }
    }
}

#[test]
fn crowds_of_any_size_and_spread_have_the_bits_of_one_point() {
    let features = shapes().into_iter().zip([Join::Carve, Join::Fill].into_iter().cycle());
    let field = Field::new(
        &with_channels(features.map(|(shape, join)| feature(join, shape)).collect()),
        region(),
    )
    .unwrap();
    for (count, spread) in [(0, 1.0), (2, 1.0), (900, 1.5), (5000, 6.0), (40_000, 90.0)] {
        let axis = |seed: Seed| seed.uniform(-spread, spread) as f32;
        let point =
            |at: u32| Vec3::from([0, 1, 2].map(|index| axis(Seed::new(1).at(at).at(index)))) - 4.0;
        let (points, mut densities) =
            (Vec::from_iter((0..count).map(point)), vec![0.0; count as usize]);
        field.densities(&points, &mut densities);
        for (point, density) in points.into_iter().zip(densities) {
            assert_eq!(density.to_bits(), field.density_unculled(point).to_bits(), "{point}");
        }
    }
}

#[test]
fn a_thin_hidden_plate_wakes_its_box() {
    let hall = block(Join::Carve, [-20.0; 3], [20.0; 3]);
    let plate = block(Join::Fill, [-3.0, -3.0, 1.053], [-2.9, -2.9, 1.057]);
    let area = Bounds::around(Vec3::ZERO, Vec3::splat(8.0));
    assert_eq!(field_of(&[hall]).class(area), Class::Air);
    assert_eq!(field_of(&[hall, plate]).class(area), Class::Unknown);
}

#[test]
fn a_surface_knows_its_feature_class_and_material() {
    let finish = Finish { floor: 3, wall: 4 };
    let hall = Feature { finish, ..block(Join::Carve, [-9.0, -9.0, 0.0], [9.0, 9.0, 6.0]) };
    let field = field_of(&[hall, block(Join::Fill, [2.0, 2.0, -1.0], [4.0, 4.0, 1.0])]);
    let read = |at: [f32; 3]| {
        let surface = field.surface(at.into());
        (surface.feature, surface.facing, surface.material)
    };
    assert_eq!(read([-4.0, 0.0, 0.0]), (Some(0), Facing::Floor, 3));
    assert_eq!(read([-4.0, 0.0, 6.0]), (Some(0), Facing::Ceiling, 4));
    assert_eq!(read([2.0, 3.0, 0.5]), (Some(1), Facing::Wall, 0));
}

#[test]
fn blocks_that_read_a_missing_channel_are_refused() {
    let lost = Feature { domain: Some(0), ..block(Join::Carve, [0.0; 3], [1.0; 3]) };
    assert!(Field::new(&Blocks { features: vec![lost], ..Blocks::default() }, region()).is_err());
}

#[test]
fn a_plan_with_a_giant_player_or_an_unlisted_material_is_refused() {
    let faults: [fn(&mut FieldRow); 3] = [
        |field| field.player.radius_mm = u32::MAX,
        |field| field.player.step_mm = 32_001,
        |field| field.blocks.features[2].finish.wall = 3,
    ];
    for fault in faults {
        let mut plan = hall(0, [0, 48_000]).plan().clone();
        fault(&mut plan.field);
        assert!(matches!(Strate::alone(plan), Err(crate::Error::Damaged(_))));
    }
}

#[test]
fn the_self_test_notices_one_wrong_bit() {
    let strate = hall(0, [0, 48_000]);
    let mut plan = strate.plan().clone();
    plan.record_probes(strate.field());
    Strate::alone(plan.clone()).unwrap().self_test().unwrap();
    plan.field.probes.0[30].1 ^= 1;
    assert!(matches!(Strate::alone(plan).unwrap().self_test(), Err(crate::Error::SelfTest(0))));
}
