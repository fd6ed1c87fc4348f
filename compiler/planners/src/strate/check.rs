//! What must hold of any strate's plan, however it was made.

use glam::Vec3;
use seasonc_runtime::strate::{Bounds, Class, Strate, StratePlan, Walker, WaterBody};

use super::Refusal;
use super::geometry::{along, legs};

/// Proves the route again, and tests the anchors and the rivers.
pub fn check(plan: &StratePlan) -> Result<(), Refusal> {
    let unfit = |why: &str| Err(Refusal::Unfit(why.to_owned()));
    let strate = Strate::alone(plan.clone()).map_err(|error| Refusal::Unfit(error.to_string()))?;
    strate.self_test().map_err(|error| Refusal::Unfit(error.to_string()))?;
    let depth = plan.strate.depth;
    let in_order =
        (0..).zip(&plan.route).all(|(seq, point)| (point.depth, point.seq) == (depth, seq));
    if plan.route.len() < 2 || !in_order {
        return unfit("its route is missing or out of order");
    }
    if plan.strate.passage.is_some()
        && plan.route[plan.route.len() - 1].z_mm != plan.strate.bottom_mm
    {
        return unfit("its route does not reach the next strate");
    }
    if depth > 0 && plan.route[0].z_mm != plan.strate.top_mm {
        return unfit("its route does not start in the strate above");
    }
    strate.prove().map_err(|mut unproved| {
        unproved.at.z += plan.strate.bottom_mm as f32 / 1000.0;
        Refusal::Unproved(unproved.to_string())
    })?;

    let (route, Walker { radius, height, .. }) = (plan.local_route(), plan.field.player.0.into());
    for anchor in &plan.anchors {
        let at =
            [anchor.x_mm.into(), anchor.y_mm.into(), anchor.z_mm].map(|mm: i64| mm as f64 / 1000.0);
        let half = anchor.size_mm as f32 / 2000.0;
        let area = Bounds::around(strate.local(at) + Vec3::Z * half, Vec3::splat(half - 0.01));
        if strate.field().class(area) != Class::Air {
            return unfit(&format!("its anchor `{}` may hold rock", anchor.tag));
        }
        let reach = Vec3::new(radius, radius, height * 0.5);
        let player = |feet: Vec3| Bounds::around(feet + Vec3::Z * reach.z, reach);
        let near = legs(&route)
            .filter(|&[from, to]| Bounds::spanning(from, to).grown(reach * 2.0).meets(area));
        if near.flat_map(|leg| along(leg, radius.max(0.1))).any(|feet| player(feet).meets(area)) {
            return unfit(&format!("its anchor `{}` stands on the route", anchor.tag));
        }
    }
    let climbs = |body: &WaterBody| match body {
        WaterBody::River { course } => legs(course).any(|[from, to]| to.at.0[2] > from.at.0[2]),
        _ => false,
    };
    if plan.field.water.iter().any(climbs) { unfit("a river runs uphill") } else { Ok(()) }
}

/// Whether one strate lies right on another, and its exit is the other's entrance.
pub fn joins(upper: &StratePlan, lower: &StratePlan) -> bool {
    let ends = [upper.route.last(), lower.route.first()];
    let [exit, entrance] = ends.map(|end| end.map(|end| (end.x_mm, end.y_mm, end.z_mm)));
    upper.strate.bottom_mm == lower.strate.top_mm && exit == entrance
}
