//! The way itself: a deck under every leg, and clear air over it.
//!
//! It is laid after the land, so nothing can block or undermine it. Where the land already gives
//! a floor it shows only as a worn path; elsewhere it is a ledge, a cutting or a bridge.

use glam::{Vec3, Vec3Swizzles};
use rstar::RTree;
use seasonc_runtime::strate::{Finish, Shape, Way};

use super::geometry::{along, block, legs};
use super::recipe::{PATH, ROCK};
use super::site::Gauge;
use super::works::{Skin, Works};

const PARAPET: f32 = 0.5;

/// A corner of a way, and how it is reached from the one before.
///
/// A way may turn by more than 60° only where it is level.
#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub at: Vec3,
    pub tread: Tread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tread {
    Ground,
    /// With parapets.
    Bridge,
    Stairs,
    /// Rough-hewn whatever the recipe, since two strates must build it alike.
    Passage,
}

impl Tread {
    pub fn through(self, line: impl IntoIterator<Item = Vec3>) -> impl Iterator<Item = Waypoint> {
        line.into_iter().map(move |at| Waypoint { at, tread: self })
    }
}

/// The cross-section of a stretch of way. A negative height lies under the ground.
#[derive(Clone, Copy, Debug, Default)]
pub struct Section {
    pub half_width: f32,
    pub height: f32,
    pub round: f32,
    pub flare: f32,
    pub lip: f32,
    pub riser: f32,
}

impl Section {
    pub fn between(self, ends: [Vec3; 2]) -> Shape {
        Shape::Way(Way {
            ends: ends.map(Into::into),
            half_width: self.half_width.into(),
            height: self.height.into(),
            round: self.round.into(),
            flare: self.flare.into(),
            lip: self.lip.into(),
            riser: self.riser.into(),
        })
    }

    /// Like [`Section::between`], but a level stretch without a vault has square ends.
    pub fn corridor(self, ends @ [from, to]: [Vec3; 2]) -> Shape {
        if from.z == to.z && self.round == 0.0 {
            block(from.midpoint(to), (to - from).xy().abs() * 0.5 + self.half_width, self.height)
        } else {
            self.between(ends)
        }
    }
}

impl Gauge {
    /// An arched tunnel that is at least this wide to each side.
    pub fn tunnel(self, half_width: f32) -> Section {
        let half_width = half_width.max(self.half_width + 0.4);
        let height = (half_width * 1.7).max(self.height + 0.6);
        Section { half_width, height, round: half_width, lip: self.lip(), ..Section::default() }
    }

    /// What carries a leg.
    pub fn deck(self, [from, to]: [Waypoint; 2], is_built: bool) -> Shape {
        let (rise, spare) = if to.tread == Tread::Bridge { (PARAPET, 0.35) } else { (0.0, 0.05) };
        let section = Section {
            half_width: self.half_width + spare,
            height: -self.deck - rise,
            round: if is_built { 0.0 } else { 0.8 },
            ..self.floor([from, to])
        };
        section.between([from, to].map(|end| end.at + Vec3::Z * rise))
    }

    /// The air over a leg.
    pub fn clearance(self, leg: [Waypoint; 2], is_built: bool) -> Section {
        let round = if is_built { 0.0 } else { self.half_width * 0.7 };
        Section { half_width: self.half_width, height: self.height, round, ..self.floor(leg) }
    }

    fn floor(self, [from, to]: [Waypoint; 2]) -> Section {
        // Stairs are counted from a flight's middle, so it needs an even number of them.
        let rise = (to.at.z - from.at.z).abs();
        let has_stairs = to.tread == Tread::Stairs && rise > 0.0 && self.riser > 0.1;
        let riser = if has_stairs { rise / (rise / self.riser / 2.0).ceil() / 2.0 } else { 0.0 };
        Section { riser, lip: if rise > 0.0 { self.lip() } else { 0.0 }, ..Section::default() }
    }

    /// Steep enough to spare a ramp that goes on after a turn of 60°.
    fn lip(self) -> f32 {
        self.grade * 2.0
    }
}

/// Builds a way. All decks come first, so that none can stand in another leg's air.
pub fn lay(works: &mut Works, way: &[Waypoint]) {
    let (gauge, is_paved) = (works.site.gauge, works.is_built(PATH));
    let is_built = |[_, to]: [Waypoint; 2]| is_paved && to.tread != Tread::Passage;
    let paving = works.skin(PATH).exact();
    let cut = Skin { finish: Finish { wall: works.material(ROCK), ..paving.finish }, ..paving };
    legs(way).for_each(|leg| works.fill(paving, gauge.deck(leg, is_built(leg))));
    for (index, leg) in legs(way).enumerate() {
        let round_about = &way[index.saturating_sub(1)..way.len().min(index + 3)];
        let is_level = round_about.iter().all(|corner| corner.at.z == leg[0].at.z);
        let lip = if is_level { 0.0 } else { gauge.lip() };
        let section = Section { lip, ..gauge.clearance(leg, is_built(leg)) };
        works.carve(
            if leg[1].tread == Tread::Bridge { paving } else { cut },
            section.between(leg.map(|end| end.at)),
        );
    }
}

/// The space round the ways that other things keep out of.
pub struct Envelope {
    middles: RTree<[f32; 3]>,
    radius: f32,
}

impl Envelope {
    pub fn new(works: &Works) -> Self {
        let gauge = works.site.gauge;
        let middle = |point: Vec3| (point + Vec3::Z * gauge.height * 0.4).to_array();
        let ways =
            legs(&works.route).map(|leg| leg.map(|end| end.at)).chain(works.byways.iter().copied());
        let points = ways.flat_map(|leg| along(leg, 1.5).map(middle));
        let radius = gauge.half_width.max(gauge.height * 0.6) + 0.3;
        Self { middles: RTree::bulk_load(points.collect()), radius }
    }

    /// Whether a capsule stays outside it.
    pub fn spares(&self, ends: [Vec3; 2], radius: f32) -> bool {
        let reach = self.radius + radius;
        along(ends, reach).all(|point| {
            self.middles.locate_within_distance(point.to_array(), reach * reach).next().is_none()
        })
    }
}
