use super::meshes::{Shown, assert_closed, motley, pieces, show};
use super::*;

fn ball(centre: [i32; 3], radius: i32, join: Join, author: Author) -> Edit {
    Edit { brush: Brush::Sphere { centre, radius }, join, blend: 0, material: 2, author }
}

/// Any brush, in one of the halls or between them.
fn rolled(seed: Seed, author: Author) -> Edit {
    let number = |name: &str, low, high| seed.named(name).between(low, high);
    let floor = *seed.pick(&[4000, -1000, -46_000]).unwrap();
    let centre =
        [number("x", -18_000, 18_000), number("y", -6000, 6000), floor + number("z", -2000, 4000)];
    let (radius, half) =
        (number("radius", 100, 1500), ["a", "b", "c"].map(|name| number(name, 200, 1500)));
    let brush = match number("brush", 0, 2) {
        0 => Brush::Sphere { centre, radius },
        1 => Brush::Capsule {
            ends: [centre, [0, 1, 2].map(|axis| centre[axis] + half[axis] * 2 - 1700)],
            radius,
        },
        _ => Brush::Box { centre, half, round: number("round", 0, 1) * 150 },
    };
    let join = if seed.named("join").chance(50) { Join::Carve } else { Join::Fill };
    Edit { brush, join, blend: number("blend", 0, 1) * 600, material: 2, author }
}

/// A hash of the field all through both halls.
fn rock_of(edited: &Edited) -> String {
    let place = |seed: Seed| {
        [(0, 20.0, 0.0), (1, 8.0, 0.0), (2, 30.0, -20.0)]
            .map(|(axis, half, middle)| seed.at(axis).uniform(-half, half) + middle)
    };
    let points: Vec<_> = (0..20_000).map(Seed::new).map(place).collect();
    let bytes: Vec<u8> =
        edited.densities(&points).unwrap().into_iter().flat_map(f32::to_le_bytes).collect();
    blake3::hash(&bytes).to_hex()[..16].to_owned()
}

fn played(count: u64) -> Edited<'static> {
    let mut server = Edited::from(halls());
    for seed in (0..count).map(Seed::new) {
        server.propose(rolled(seed, Author::Player)).unwrap();
        // Questions between edits fill the index, which each edit must keep true.
        server.density([seed.uniform(-18.0, 18.0), 0.0, 4.0]).unwrap();
    }
    server
}

#[test]
fn a_late_joiner_gets_the_same_bits_on_every_machine() {
    let (server, mut peer) = (played(300), Edited::from(halls()));
    assert_eq!(peer.apply(server.log().as_flattened()).unwrap().len(), 300);
    assert_eq!((peer.digest(), rock_of(&peer)), (server.digest(), rock_of(&server)));
    let digest = blake3::Hash::from(peer.digest()).to_hex();
    assert_eq!((&digest[..16], rock_of(&peer).as_str()), ("09f748bbb132f746", "cabe8def2a7966a5"));
}

#[test]
fn a_faulty_log_changes_nothing() {
    let (server, mut peer) = (played(4), Edited::from(halls()));
    let (log, untouched) = (server.log(), (peer.digest(), rock_of(&peer)));
    let mut other = Edited::from(halls());
    for seed in [7, 8] {
        other.propose(rolled(Seed::new(seed), Author::Player)).unwrap();
    }
    let mut refusal = |bytes: &[u8]| peer.apply(bytes).unwrap_err();
    assert!(matches!(
        refusal(&[log[0], log[2]].concat()),
        EditError::Gap { expected: 1, found: 2 }
    ));
    assert!(matches!(
        refusal(&[log[0], log[0]].concat()),
        EditError::Gap { expected: 1, found: 0 }
    ));
    assert!(matches!(refusal(&[log[0], other.log()[1]].concat()), EditError::WrongDigest(1)));
    let whole = log.as_flattened();
    assert!(matches!(refusal(&whole[..whole.len() - 1]), EditError::Damaged));
    for bit in 0..whole.len() * 8 {
        let mut bytes = whole.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(matches!(refusal(&bytes), EditError::Damaged | EditError::Version(_)));
    }
    assert!(peer.log().is_empty() && (peer.digest(), rock_of(&peer)) == untouched);
}

#[test]
fn a_player_may_block_the_route_and_the_game_may_not() {
    let (mut edited, on_route) = (Edited::from(halls()), [3000, 0, 4500]);
    let before = rock_of(&edited);
    for join in [Join::Fill, Join::Carve] {
        let refusal = edited.propose(ball(on_route, 1500, join, Author::Automatic));
        assert!(matches!(refusal, Err(EditError::BreaksRoute([x, _, _])) if (x - 3.0).abs() < 2.0));
    }
    assert!(edited.log().is_empty() && rock_of(&edited) == before);

    edited.propose(ball(on_route, 1500, Join::Fill, Author::Player)).unwrap();
    assert!(edited.get(0).unwrap().prove().is_err());
    // What is blocked already needs no keeping, and the rest still does.
    edited.propose(ball(on_route, 400, Join::Fill, Author::Automatic)).unwrap();
    assert!(edited.propose(ball([6000, 0, 4500], 900, Join::Fill, Author::Automatic)).is_err());
}

#[test]
fn automatic_edits_never_leave_the_route_unproved() {
    let mut edited = Edited::from(halls());
    for seed in (0..1500).map(Seed::new) {
        let result = edited.propose(rolled(seed, Author::Automatic));
        assert!(matches!(result, Ok(_) | Err(EditError::BreaksRoute(_))));
        if edited.log().len().is_multiple_of(50) {
            (0..2).for_each(|depth| edited.get(depth).unwrap().prove().unwrap());
        }
    }
    (0..2).for_each(|depth| edited.get(depth).unwrap().prove().unwrap());
    assert!((900..1450).contains(&edited.log().len()), "{}", edited.log().len());
}

#[test]
fn remeshing_what_was_touched_equals_meshing_anew() {
    let (mut edited, mut scenery, mut shown) =
        (Edited::from(halls()), Scenery::default(), Shown::new());
    scenery.look(motley(1));
    let all = show(&mut scenery, &edited, &mut shown);
    for seed in (0..40).map(Seed::new) {
        let (_, touched) = edited.propose(rolled(seed, Author::Player)).unwrap();
        assert!(touched.bricks(0).all(|id| touched.contains(id)));
        scenery.touch(&touched);
        assert!(show(&mut scenery, &edited, &mut shown) < all);
    }
    assert_closed(&shown);
    assert!(shown == pieces(&edited, motley(1)));
}

#[test]
fn shores_follow_the_rock_and_the_level_stays() {
    let mut edited = Edited::from(halls());
    let (bank, pool) = ([15.0, 7.0, 3.0], [9.0, 7.0, 3.0]);
    let water = edited.water(pool).unwrap();
    assert!(water.is_some() && edited.water(bank).unwrap().is_none());
    edited.propose(ball([15_000, 7000, 3000], 1400, Join::Carve, Author::Player)).unwrap();
    edited.propose(ball([9000, 7000, 3000], 1000, Join::Fill, Author::Player)).unwrap();
    assert_eq!((edited.water(bank).unwrap(), edited.water(pool).unwrap()), (water, None));
}

#[test]
fn an_edit_beyond_a_limit_is_refused() {
    let (mut edited, fine) =
        (Edited::from(halls()), ball([0; 3], 500, Join::Carve, Author::Player));
    let brushes = [
        Brush::Sphere { centre: [0; 3], radius: 16_001 },
        Brush::Sphere { centre: [0; 3], radius: i32::MIN },
        Brush::Sphere { centre: [i32::MAX, 0, 0], radius: 500 },
        Brush::Sphere { centre: [0, 0, i32::MIN], radius: 500 },
        Brush::Capsule { ends: [[i32::MIN; 3], [i32::MAX; 3]], radius: 500 },
        Brush::Box { centre: [0; 3], half: [500; 3], round: 501 },
    ];
    let others = [Edit { blend: 2001, ..fine }, Edit { material: 3, ..fine }];
    for edit in brushes.map(|brush| Edit { brush, ..fine }).into_iter().chain(others) {
        assert!(matches!(edited.propose(edit), Err(EditError::Unfit(_))), "{edit:?}");
    }
}
