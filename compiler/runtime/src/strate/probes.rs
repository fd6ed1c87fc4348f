//! The answers that a plan carries, by which a client learns whether its machine computes alike.

use glam::Vec3;

use super::{Field, Point, Strate, StratePlan};
use crate::Error;

const PROBES: usize = 48;

impl StratePlan {
    /// Records what the compiler finds at points beside the route. `field` is the plan's own, without
    /// neighbours or edits.
    #[doc(hidden)]
    pub fn record_probes(&mut self, field: &Field) {
        let (route, seed) = (self.local_route(), self.strate.seed.named("probes"));
        let probe = |at: usize| {
            let aside =
                Vec3::from([0, 1, 2].map(|axis| seed.nth(at).at(axis).uniform(-4.0, 4.0) as f32));
            let point = Point::from(*route.get(at * route.len() / PROBES)? + aside);
            Some((point, field.density(point.get()).to_bits()))
        };
        self.field.probes.0 = (0..PROBES).filter_map(probe).collect();
    }
}

impl Strate {
    /// Fails unless this thread gets the compiler's bits at the plan's probe points, one at a time
    /// and in vectors. A changed rounding mode is the usual cause.
    pub fn self_test(&self) -> Result<(), Error> {
        let plan = self.plan();
        let field = plan.evaluator(&plan.field.blocks)?;
        let mut sampler = field.sampler();
        let agrees = |(point, bits): &(Point, u32)| {
            let in_vectors = sampler.grid::<2>(point.get(), 0.0);
            in_vectors.chain([field.density(point.get())]).all(|density| density.to_bits() == *bits)
        };
        plan.field.probes.iter().all(agrees).then_some(()).ok_or(Error::SelfTest(plan.strate.depth))
    }
}
