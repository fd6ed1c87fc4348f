use super::*;

fn approved() -> (World, Planned<AtlasPlan, Decisions, Report>) {
    let mut world = World::settled(14);
    world.input.extra_settlements = 4;
    let planned = world.try_plan().unwrap();
    world.input.lock = Some(planned.decisions.clone());
    (world, planned)
}

#[test]
fn building_straight_after_approving_gives_the_same_plan() {
    let (world, approved) = approved();
    let again = world.try_plan().unwrap();
    assert!(again.plan == approved.plan && again.decisions == approved.decisions);
}

#[test]
fn an_edit_to_one_city_changes_nothing_that_was_decided_for_another() {
    let edits: [fn(&mut Input); 7] = [
        |input| input.cities.push(city("new", 9_000_000, "transit")),
        |input| _ = input.cities.remove(3),
        |input| input.cities[3].population = 50_000_000,
        |input| input.cities[3].economic_role = "mining".into(),
        |input| input.cities[3].site = Some(seasonc_runtime::atlas::Attractor::Pass),
        |input| input.cities[3].setting = Some("station".into()),
        |input| (input.economic_tier, input.extra_settlements) = (5, 9),
    ];
    let (locked, approved) = approved();
    let mut moved_without_the_lock = 0;
    for edit in edits {
        let mut world = locked.clone();
        edit(&mut world.input);
        let changed = |world: &World| {
            let now = world.try_plan().unwrap().decisions;
            let others = approved.decisions.settlements.iter().filter(|(id, _)| *id != "c3");
            others.filter(|(id, seat)| now.settlements[*id] != **seat).count()
                + usize::from(now.names != approved.decisions.names)
        };
        assert_eq!(changed(&world), 0);
        world.atlas();
        world.input.lock = None;
        moved_without_the_lock += changed(&world);
    }
    assert!(moved_without_the_lock > 7);
}

#[test]
fn a_pin_beats_the_lock_and_a_former_id_keeps_it() {
    let (mut world, approved) = approved();
    let [lat, lon] = approved.decisions.settlements["c1"].spot.udeg.unwrap();
    world.input.cities[0].pin =
        Some(Pin::Degrees { lat: f64::from(lat) / 1e6, lon: f64::from(lon) / 1e6 });
    world.input.cities[2].former_ids =
        vec![std::mem::replace(&mut world.input.cities[2].id, "renamed".into())];
    let seats = world.try_plan().unwrap().decisions.settlements;
    assert_eq!(seats["c0"].spot.udeg, Some([lat, lon]));
    assert_eq!(seats["renamed"], approved.decisions.settlements["c2"]);
}

#[test]
fn every_decision_that_cannot_hold_is_named() {
    let (mut world, approved) = approved();
    world.input.cities[5].name = approved.plan.provinces[0].name.clone();
    assert_eq!(world.findings(), ["name-taken city/terra/c5"]);
    world.input.sea_level_m = Some(9000.0);
    assert_eq!(
        world.findings().iter().filter(|finding| finding.starts_with("site-lost")).count(),
        18
    );
}
