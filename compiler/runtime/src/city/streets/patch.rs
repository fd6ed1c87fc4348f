//! The patches of a city, each told what to build by the block under it.

use std::collections::BTreeMap;

use super::arrangement::arrange;
use super::{Outline, Pattern, Street};
use crate::Seed;
use crate::city::charter::Charter;
use crate::city::shape::{Bounds, Direction, Point, Shape, TILE};
use crate::city::{BLOCK_TILES, DISTRICT_TILES, District, Perimeter, Plot, TilePos, Zoning};

/// How far a patch's roads may spill past its sides, in tiles.
const SPILL: i32 = 6;

/// The land between some streets.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Patch {
    /// Up to the middles of those streets.
    pub shape: Shape,
    /// Round all that it paints.
    pub bounds: Bounds,
    pub seed: Seed,
    /// What its lots start from. Its storeys are its district's.
    pub plot: Plot,
    pub density: u8,
    pub perimeter: Perimeter,
    pub stray_permille: i64,
    /// Whether a reservation or a landmark takes it.
    pub is_reserved: bool,
    pub land_use: String,
    /// The lot styles that it may use, as positions in the rules, and their weights.
    #[serde(skip)]
    pub styles: Vec<usize>,
    pub weights: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct StreetPlan {
    pub patches: Vec<Patch>,
    /// The patches that touch each block's square, in their order.
    by_square: BTreeMap<(i32, i32), Vec<usize>>,
}

impl Patch {
    pub fn is_built(&self) -> bool {
        self.plot.district.is_some()
    }
}

impl StreetPlan {
    pub fn new(
        charter: &Charter,
        outline: &Outline,
        districts: &[District],
        land: &Bounds,
    ) -> Self {
        let by_corner: BTreeMap<TilePos, usize> = districts
            .iter()
            .enumerate()
            .map(|(index, district)| (district.first_tile, index))
            .collect();
        let district_at = |TilePos { x, y }| {
            let corner = |at: i32| at - at.rem_euclid(DISTRICT_TILES);
            by_corner
                .get(&TilePos { x: corner(x), y: corner(y) })
                .map(|&index| (index, &districts[index]))
        };

        let mut plan = Self { patches: Vec::new(), by_square: BTreeMap::new() };
        let land = Shape::rectangle(land, Street::Plain);
        for (quarter, part) in arrange(charter, outline, &land).into_iter().enumerate() {
            for shape in part.shapes {
                let landmark = part.landmark.filter(|&(point, _)| shape.contains(point));
                let patch = assign(charter, shape, landmark, &district_at);
                for square in patch.bounds.squares(BLOCK_TILES) {
                    plan.by_square.entry(square).or_default().push(plan.patches.len());
                }
                plan.patches
                    .push(Patch { plot: Plot { quarter: quarter as u8, ..patch.plot }, ..patch });
            }
        }
        plan.fit_streets_to_neighbours();
        plan
    }

    /// The patches that paint in a window, which lies within one block's square.
    pub fn touching(&self, window: &Bounds) -> impl Iterator<Item = &Patch> + Clone {
        let listed =
            window.squares(BLOCK_TILES).next().and_then(|square| self.by_square.get(&square));
        listed
            .into_iter()
            .flatten()
            .map(|&index| &self.patches[index])
            .filter(|patch| patch.bounds.meets(window))
    }

    /// No road runs through a park, and an old district turns a wall to the outskirts.
    fn fit_streets_to_neighbours(&mut self) {
        for index in 0..self.patches.len() {
            let patch = &self.patches[index];
            let fitted = patch.shape.edges().map(|(side, end)| {
                let street = side.street?;
                let beyond = side.start.midway(end).moved(side.plane.inward, -3 * TILE);
                let window = Bounds::around([beyond]);
                let neighbour = self.touching(&window).find(|other| other.shape.contains(beyond));
                Some(match neighbour.filter(|_| street <= Street::Avenue) {
                    Some(other)
                        if patch.is_reserved
                            && other.land_use == patch.land_use
                            && street < Street::Avenue =>
                    {
                        Street::Lane
                    }
                    Some(other) if patch.perimeter == Perimeter::Walled && !other.is_built() => {
                        Street::Walled
                    }
                    _ => street,
                })
            });
            let fitted: Vec<Option<Street>> = fitted.collect();
            for (side, street) in self.patches[index].shape.0.iter_mut().zip(fitted) {
                side.street = street;
            }
        }
    }
}

fn assign<'a>(
    charter: &Charter,
    shape: Shape,
    landmark: Option<(Point, &str)>,
    district_at: &impl Fn(TilePos) -> Option<(usize, &'a District)>,
) -> Patch {
    let centre = shape.centre();
    let seed = charter.seed.named("patch").at(centre.x).at(centre.y);
    // A grown town frays at its edge, so a patch just outside may be built as well.
    let fray = |axis: &str| {
        i64::from(seed.named(axis).between(-70, 70)) * charter.stray_permille() * TILE / 1000
    };
    let frayed = centre.moved(Direction::RIGHT, fray("x")).moved(Direction::DOWN, fray("y"));
    let probes = [landmark.map_or(centre, |(point, _)| point).tile(), frayed.tile()];
    let found = probes.into_iter().find_map(|tile| {
        let (index, district) = district_at(tile)?;
        Some((index as u16, district, district.block(tile)?))
    });

    let mut patch = Patch {
        bounds: shape.bounds().grown(SPILL),
        shape,
        seed,
        plot: Plot::default(),
        density: 0,
        perimeter: Perimeter::Open,
        stray_permille: charter.stray_permille(),
        is_reserved: false,
        land_use: "outskirts".to_owned(),
        styles: Vec::new(),
        weights: Vec::new(),
    };
    if let Some((index, district, block)) = found {
        let reservation = landmark.map(|(_, land_use)| land_use).or(block.reservation.as_deref());
        let is_housing =
            charter.archetype.pattern == Pattern::Spine && block.zoning == Zoning::Residential;
        let zoning = if reservation == Some("seat") { Zoning::Civic } else { block.zoning };
        patch.land_use =
            reservation.unwrap_or(if is_housing { "housing" } else { zoning.as_str() }).to_owned();
        patch.plot = Plot {
            district: Some(index),
            zoning: Some(zoning),
            storeys: district.storeys,
            ..patch.plot
        };
        (patch.density, patch.perimeter, patch.is_reserved) =
            (block.density, district.perimeter, reservation.is_some());
    }
    (patch.styles, patch.weights) = styles_for(charter, &patch.land_use, patch.density);
    patch
}

/// The styles of a land use that suit the setting and density, or all of them if none does.
fn styles_for(charter: &Charter, land_use: &str, density: u8) -> (Vec<usize>, Vec<u32>) {
    let styles =
        charter.rules.styles.iter().enumerate().filter(|(_, style)| style.land_use == land_use);
    let mut suited = styles
        .clone()
        .filter(|(_, style)| {
            (style.min_density..=style.max_density).contains(&density)
                && style
                    .setting
                    .as_ref()
                    .is_none_or(|setting| *setting == charter.settlement.setting)
        })
        .peekable();
    let weighed =
        |(index, style): (usize, &crate::city::rules::LotStyle)| (index, u32::from(style.weight));
    if suited.peek().is_some() { suited.map(weighed).unzip() } else { styles.map(weighed).unzip() }
}
