//! Plans that the check must refuse.

use seasonc_runtime::atlas::{Outflow, RoadClass, Run};

use super::*;

type Damage = fn(&mut AtlasPlan);

#[test]
fn the_check_finds_each_kind_of_damage() {
    let damages: [(Damage, &str); 14] = [
        (|plan| plan.waters.segments.0[0].outflow = Outflow::Segment(7), "ends nowhere"),
        (|plan| plan.waters.segments.0[0].outflow = Outflow::Border, "ends nowhere"),
        (|plan| plan.waters.segments.0[0].path.start = u32::MAX, "leaves the map"),
        (
            |plan| plan.waters.bodies.0[0].cells.push(Run { start: u32::MAX, length: 9 }),
            "not where the raster",
        ),
        (|plan| plan.provinces[0].area_m2 += 1, "do not add up"),
        (|plan| plan.realms[0].area_m2 += 1, "do not add up"),
        (|plan| _ = plan.provinces.pop(), "wrong province"),
        (
            |plan| plan.provinces.iter_mut().for_each(|one| one.detail.0.pour_points.clear()),
            "pour points",
        ),
        (|plan| plan.provinces[0].name = plan.provinces[1].name.clone(), "used twice"),
        (|plan| plan.settlements[0].cell_y = Some(9999), "not on land"),
        (|plan| plan.settlements[0].province_id = Some(0), "not in its province"),
        (
            |plan| plan.roads.retain(|road| road.to_id != "terra/c9" && road.from_id != "terra/c9"),
            "cut off",
        ),
        (
            |plan| plan.roads.iter_mut().for_each(|road| road.class = RoadClass::SeaLane),
            "over land",
        ),
        (|plan| plan.roads.iter_mut().for_each(|road| road.crossings.0.clear()), "without a ford"),
    ];
    let mut world = World::settled(20);
    world.set("province_cells", 60.0);
    let sound = world.atlas().plan().clone();
    for (damage, expected) in damages {
        let mut plan = sound.clone();
        damage(&mut plan);
        let message = check(&Atlas::new(plan).unwrap()).expect_err(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
}
