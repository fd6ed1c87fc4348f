//! Terranes: Voronoi cells round the belts, the cratons' anchors and fillers between them.

use glam::Vec2;

use super::{Continent, Terrane, towards};
use crate::genesis::document::{CountKind, CratonPlacement, Recipe};
use crate::genesis::line::{Abreast, roll};

const FILLERS: usize = 14;
const RELAXATIONS: usize = 4;
/// The points that stand for a continent's area.
const SAMPLES: usize = 160;

pub(super) fn divide(recipe: &Recipe, continent: &mut Continent) {
    let seed = continent.seed.named("terrane");
    let mut terranes = Vec::new();
    for belt in continent.ranges.iter().filter(|range| range.role == CountKind::MountainBelts) {
        let (kind, age) = (&belt.kind.terrane, belt.age);
        let stations = belt
            .axis
            .stations((belt.axis.length() * 4.0 / continent.gauge.radius).ceil().min(8.0) as usize);
        let terrane = |(site, _)| Terrane {
            site,
            kind: kind.clone(),
            age,
            is_craton: false,
            height_m: 380.0,
            relief_m: 420.0,
            craton: None,
        };
        terranes.extend(stations.map(terrane));
    }
    let fixed = terranes.len();
    let samples: Vec<Vec2> = continent.inland_points(seed.named("sample"), SAMPLES).collect();
    let sites =
        samples.iter().take(FILLERS).copied().chain(samples.is_empty().then_some(Vec2::ZERO));
    terranes.extend(sites.enumerate().map(|(at, site)| {
        let [age, height] =
            ["age", "height"].map(|purpose| roll(seed.named(purpose).nth(at), 0.0, 1.0));
        let (height_m, relief_m) = (70.0 + 220.0 * height, 90.0 + 260.0 * height);
        Terrane {
            site,
            kind: "accreted".into(),
            age: 0.25 + 0.35 * age,
            is_craton: false,
            height_m,
            relief_m,
            craton: None,
        }
    }));
    continent.terranes = terranes;

    let mut shares = Vec::new();
    for _ in 0..RELAXATIONS {
        let mut sums = vec![(Vec2::ZERO, 0.0); continent.terranes.len()];
        for &sample in &samples {
            let sum = &mut sums[continent.nearest_terrane(sample)];
            *sum = (sum.0 + sample, sum.1 + 1.0);
        }
        for (terrane, &(sum, count)) in continent.terranes.iter_mut().zip(&sums).skip(fixed) {
            terrane.site = if count > 0.0 { sum / count } else { terrane.site };
        }
        shares = sums.into_iter().map(|(_, count)| count / SAMPLES as f32).collect();
    }

    // Each craton takes the fillers nearest to its anchor until it has its share.
    for (at, craton) in recipe.cratons.iter().enumerate() {
        let seed = seed.named("craton").nth(at);
        let side = towards(craton.side, seed) * continent.gauge.radius;
        let anchor = match craton.placement {
            CratonPlacement::Interior => side * 0.3,
            CratonPlacement::Marginal => side * 0.9,
            CratonPlacement::Derived => {
                continent.best_inland(seed, |point| continent.room(point) + 0.1 * point.dot(side))
            }
        };
        let terranes = &mut continent.terranes;
        let mut free: Vec<usize> =
            (fixed..terranes.len()).filter(|&at| !terranes[at].is_craton).collect();
        free.sort_by(|&a, &b| {
            terranes[a].site.distance(anchor).total_cmp(&terranes[b].site.distance(anchor))
        });
        let mut wanted = craton.area_share.0;
        for filler in free {
            if wanted <= 0.0 {
                break;
            }
            wanted -= shares[filler];
            let (kind, sway) = (&craton.kind, roll(seed.nth(filler), 0.75, 1.25));
            terranes[filler] = Terrane {
                site: terranes[filler].site,
                kind: kind.terrane.clone(),
                age: craton.age_band.age.0,
                is_craton: true,
                height_m: kind.height_m.0 * sway,
                relief_m: kind.relief_m.0 * sway,
                craton: Some(at),
            };
        }
    }
}

impl Continent {
    fn nearest_terrane(&self, point: Vec2) -> usize {
        self.nearest_terranes([[point.x], [point.y]])[0] as usize
    }

    #[inline(always)]
    pub fn nearest_terranes<const N: usize>(&self, [xs, ys]: Abreast<N>) -> [u32; N] {
        const POSITION: u32 = 0xfff;
        let mut least = [u32::MAX; N];
        for (at, terrane) in (0..).zip(&self.terranes) {
            for (lane, least) in least.iter_mut().enumerate() {
                // Squares are never negative, so their bits sort as they do.
                let square = terrane.site.distance_squared(Vec2::new(xs[lane], ys[lane]));
                *least = (square.to_bits() & !POSITION | at).min(*least);
            }
        }
        least.map(|key| key & POSITION)
    }

    pub(super) fn terrane_at(&self, point: Vec2) -> &Terrane {
        &self.terranes[self.nearest_terrane(point)]
    }
}
