//! Questions that a game asks of an atlas.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::OnceLock;

use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::{
    Atlas, AtlasPlan, Biome, Channel, Course, Economy, Grid, Influence, Location, Polygon,
    Province, Run, Settlement, Status, Water, outline,
};
use crate::season::Error;

/// What is at a latitude and longitude.
#[derive(Clone, Debug, PartialEq)]
pub struct Place<'a> {
    /// The cell that holds it.
    pub cell: usize,
    /// The height of the ground, or of the sea floor.
    pub height_m: f32,
    /// What water there is.
    pub water: Water,
    /// The id of the sea, lake or river segment.
    pub water_body_id: Option<u32>,
    /// The biome.
    pub biome: &'a Biome,
    /// The biome's variant, which is the same throughout a location.
    pub variant: Option<&'a str>,
    /// The authored influence that lies over it.
    pub influence: Option<&'a Influence>,
    /// How hard it is to build there, from 0 to 1.
    pub modification_cost: f32,
    /// Its province, unless it is at sea.
    pub province: Option<&'a Province>,
    /// Its location, unless it is at sea.
    pub location: Option<&'a Location>,
}

#[derive(Debug)]
pub(super) struct Indexes {
    /// The number of each province's first location.
    first_locations: Vec<usize>,
    /// The cells of every sea, lake and river, in order, each with its id.
    water: OnceLock<Vec<(Run, u32)>>,
    settlements: OnceLock<RTree<GeomWithData<[f64; 3], usize>>>,
    /// Positions among the settlements, by province id.
    residents: OnceLock<BTreeMap<u32, Vec<usize>>>,
}

impl Indexes {
    pub(super) fn new(plan: &AtlasPlan) -> Self {
        let first_locations = plan.provinces.iter().scan(1, |next, province| {
            Some(std::mem::replace(next, *next + province.detail.locations.len()))
        });
        Self {
            first_locations: first_locations.collect(),
            water: OnceLock::new(),
            settlements: OnceLock::new(),
            residents: OnceLock::new(),
        }
    }
}

impl Atlas {
    /// What is at a latitude and longitude, unless that is off the map.
    pub fn at(&self, lat: f64, lon: f64) -> Result<Option<Place<'_>>, Error> {
        let Some(grid) = self.grid() else { return Ok(None) };
        let Some(cell) = grid.cell_at(lat, lon) else { return Ok(None) };
        let body = &self.plan.body;
        let unknown = || Error::damaged(format_args!("`{}` has an unknown code", body.body_id));
        let water =
            Water::from_code(self.sample(grid, Channel::Water, cell)?).ok_or_else(unknown)?;
        if water == Water::Outside {
            return Ok(None);
        }
        let biome = body.biome(self.sample(grid, Channel::Biome, cell)?).ok_or_else(unknown)?;
        let (province, location) =
            self.location(self.sample(grid, Channel::Location, cell)?).unzip();
        let influence: u8 = self.sample(grid, Channel::Override, cell)?;
        let roughness = location.map_or(0, |location| location.roughness);
        Ok(Some(Place {
            cell,
            height_m: self.sample(grid, Channel::Height, cell)?,
            water,
            water_body_id: match water {
                Water::Sea | Water::Lake | Water::River => self.water_body_id(grid, cell),
                _ => None,
            },
            biome,
            variant: self.variant(biome, location),
            influence: influence.checked_sub(1).and_then(|at| body.overrides.get(usize::from(at))),
            modification_cost: ((0.6 * f32::from(roughness) + f32::from(biome.clearing)) / 100.0)
                .min(1.0),
            province,
            location,
        }))
    }

    /// The variant that a biome takes in a location.
    pub fn variant<'a>(&self, biome: &'a Biome, location: Option<&Location>) -> Option<&'a str> {
        let seed = self.plan.body.seed.named("variant").named(&biome.biome_id);
        let weights: Vec<_> = biome.variants.iter().map(|&(_, weight)| weight).collect();
        let roll = seed.at(location.map_or(0, |location| location.location_id));
        Some(&biome.variants[roll.weighted(&weights)?].0)
    }

    fn water_body_id(&self, grid: &Grid, cell: usize) -> Option<u32> {
        let runs = self.indexes.water.get_or_init(|| {
            let waters = &self.plan.waters;
            let standing = waters
                .bodies
                .iter()
                .flat_map(|body| body.cells.iter().map(|&run| (run, body.water_body_id)));
            let mut runs: Vec<_> = standing.collect();
            runs.sort_unstable();
            // A segment's own cells come before the ends that it shares with others.
            let mut rivers = BTreeMap::new();
            let wet = |course| matches!(course, Course::River | Course::Carried);
            for segment in waters.segments.iter().filter(|segment| wet(segment.course)) {
                for (step, cell) in segment.path.cells(grid).enumerate() {
                    let id = rivers.entry(cell).or_insert(segment.water_body_id);
                    if step < segment.path.steps.len() && segment.course == Course::River {
                        *id = segment.water_body_id;
                    }
                }
            }
            rivers.retain(|&cell, _| find_run(&runs, cell).is_none());
            runs.extend(rivers.iter().map(|(&c, &id)| (Run { start: c as u32, length: 1 }, id)));
            runs.sort_unstable();
            runs
        });
        find_run(runs, cell)
    }

    /// The location with that value in the `location` raster, and its province.
    pub fn location(&self, number: u16) -> Option<(&Province, &Location)> {
        let (firsts, number) = (&self.indexes.first_locations, usize::from(number));
        let position = firsts.partition_point(|&first| first <= number).checked_sub(1)?;
        let province = &self.plan.provinces[position];
        Some((province, province.detail.locations.get(number - firsts[position])?))
    }

    /// The province with that id.
    pub fn province(&self, province_id: u32) -> Option<&Province> {
        Some(&self.plan.provinces[self.province_position(province_id).ok()?])
    }

    fn province_position(&self, id: u32) -> Result<usize, Error> {
        let found = self.plan.provinces.binary_search_by_key(&id, |province| province.province_id);
        found.map_err(|_| Error::NotFound(format!("{}/province/{id}", self.plan.body.body_id)))
    }

    /// The cells of a province, or of one of its locations, in order.
    fn cells_of(&self, province_id: u32, location_id: Option<u32>) -> Result<Vec<Run>, Error> {
        let position = self.province_position(province_id)?;
        let (detail, first) =
            (&self.plan.provinces[position].detail, self.indexes.first_locations[position]);
        let numbers: Range<usize> = match location_id {
            None => first..first + detail.locations.len(),
            Some(id) => {
                let found = detail.locations.iter().position(|other| other.location_id == id);
                let at = found.ok_or_else(|| Error::NotFound(format!("location/{id}")))?;
                first + at..first + at + 1
            }
        };
        let mut runs: Vec<Run> = Vec::new();
        let Some(grid) = self.grid() else { return Ok(runs) };
        let [top, bottom] = detail.rows.map(|y| (y as usize).min(grid.height() - 1));
        for cell in top * grid.width()..(bottom + 1) * grid.width() {
            if numbers.contains(&self.sample::<u16>(grid, Channel::Location, cell)?.into()) {
                match runs.last_mut() {
                    Some(run) if run.cells().end == cell && cell % grid.width() > 0 => {
                        run.length += 1
                    }
                    _ => runs.push(Run { start: cell as u32, length: 1 }),
                }
            }
        }
        Ok(runs)
    }

    /// A province's outline. Neighbours share their edges exactly.
    pub fn outline(&self, province_id: u32) -> Result<Vec<Polygon>, Error> {
        let runs = self.cells_of(province_id, None)?;
        Ok(self.grid().map_or_else(Vec::new, |grid| outline(grid, &runs)))
    }

    /// The provinces that share an edge with one, in the order of their ids.
    pub fn neighbours(&self, province_id: u32) -> Result<Vec<&Province>, Error> {
        let beside = self.beside(&self.cells_of(province_id, None)?)?;
        let mut provinces: Vec<_> = beside.into_iter().map(|(province, _)| province).collect();
        provinces.retain(|province| province.province_id != province_id);
        provinces.dedup_by_key(|province| province.province_id);
        Ok(provinces)
    }

    /// The locations that share an edge with one, each with its province.
    pub fn location_neighbours(
        &self,
        province_id: u32,
        location_id: u32,
    ) -> Result<Vec<(&Province, &Location)>, Error> {
        let mut beside = self.beside(&self.cells_of(province_id, Some(location_id))?)?;
        beside.retain(|(_, location)| location.location_id != location_id);
        Ok(beside)
    }

    fn beside(&self, runs: &[Run]) -> Result<Vec<(&Province, &Location)>, Error> {
        let Some(grid) = self.grid() else { return Ok(Vec::new()) };
        let mut numbers = BTreeSet::new();
        for cell in runs.iter().flat_map(|run| run.cells()) {
            for (_, other) in grid.neighbours(cell).filter(|(direction, _)| direction % 2 == 0) {
                numbers.insert(self.sample(grid, Channel::Location, other)?);
            }
        }
        Ok(numbers.into_iter().filter_map(|number| self.location(number)).collect())
    }

    /// The settlement with that full id.
    pub fn settlement(&self, settlement_id: &str) -> Option<&Settlement> {
        let settlements = &self.plan.settlements;
        let found = settlements.binary_search_by(|s| s.settlement_id.as_str().cmp(settlement_id));
        settlements.get(found.ok()?)
    }

    /// The settlement on the ground that is nearest to a latitude and longitude, and its distance
    /// in metres.
    pub fn nearest_settlement(&self, lat: f64, lon: f64) -> Option<(&Settlement, f64)> {
        let grid = self.grid().filter(|_| lat.is_finite() && lon.is_finite())?;
        let tree = self.indexes.settlements.get_or_init(|| {
            let placed = self.plan.settlements.iter().enumerate().filter_map(|(at, settlement)| {
                let (lat, lon) = settlement.degrees()?;
                Some(GeomWithData::new(grid.position_at(lat, lon), at))
            });
            RTree::bulk_load(placed.collect())
        });
        let from = grid.position_at(lat, lon);
        let nearest = tree.nearest_neighbor(from)?;
        Some((&self.plan.settlements[nearest.data], grid.distance_m(from, *nearest.geom())))
    }

    /// The settlements of a province, in the order of their ids.
    pub fn settlements_in(&self, province_id: u32) -> Vec<&Settlement> {
        let residents = self.indexes.residents.get_or_init(|| {
            let mut residents: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for (at, settlement) in self.plan.settlements.iter().enumerate() {
                if let Some(id) = settlement.province_id {
                    residents.entry(id).or_default().push(at);
                }
            }
            residents
        });
        let positions = residents.get(&province_id).into_iter().flatten();
        positions.map(|&at| &self.plan.settlements[at]).collect()
    }

    /// Whether a settlement is alive in that economy. One that is not is a ghost town.
    pub fn is_alive(&self, settlement: &Settlement, economy: &Economy) -> bool {
        let province = settlement.province_id.map_or_else(Vec::new, |id| self.settlements_in(id));
        economy.is_alive(settlement, economy.sustains(&province))
    }

    /// A province's status in that economy.
    pub fn status(&self, province: &Province, economy: &Economy) -> Status {
        economy.status(&province.detail, &self.settlements_in(province.province_id))
    }
}

fn find_run(runs: &[(Run, u32)], cell: usize) -> Option<u32> {
    let after = runs.partition_point(|(run, _)| run.start as usize <= cell);
    let (run, id) = runs[after.checked_sub(1)?];
    run.cells().contains(&cell).then_some(id)
}
