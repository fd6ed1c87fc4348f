//! Tests of whole plans.

mod controls;
mod locks;
mod properties;
mod roads;
mod settlements;
pub mod terrain;
mod water;

use std::sync::LazyLock;

use seasonc_runtime::Seed;
use seasonc_runtime::atlas::{Atlas, AtlasPlan, Grid, Settlement};
use seasonc_runtime::rules::RuleTables;

use self::terrain::Shape;
use super::*;

static TABLES: LazyLock<RuleTables> = LazyLock::new(|| {
    RuleTables::from_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../../content/rules")).unwrap()
});
static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new(&TABLES).unwrap());

#[derive(Clone)]
struct World {
    input: Input,
    heights: Vec<f32>,
}

impl World {
    /// A temperate body with a sea at 0, and no people.
    fn new(grid: &Grid, heights: Vec<f32>) -> Self {
        let (steps, bounds) = (grid.steps_m(0), grid.bounds());
        let flat = Flat {
            cell_width_m: steps[0].into(),
            cell_height_m: steps[2].into(),
            latitude_band: [bounds.south, bounds.north],
        };
        let (width, height) = (grid.width() as u32, grid.height() as u32);
        let input = Input {
            body_id: "terra".into(),
            name: "Terra".into(),
            seed: Seed::new(1),
            planet_class: "temperate".into(),
            surface: Some(Surface {
                width,
                height,
                west_longitude: bounds.west,
                flat: (!grid.wraps()).then_some(flat),
            }),
            radius_km: grid.radius_m().map(|metres| metres / 1e3),
            sea_level_m: Some(0.0),
            economic_role: Some("transit".into()),
            world_tier: "regional".into(),
            economic_tier: 3,
            ..Input::default()
        };
        Self { input, heights }
    }

    /// A globe of continents with so many cities.
    fn settled(cities: usize) -> Self {
        let grid = Grid::globe(192, 96, 3e6, -180.0);
        Self::new(&grid, Shape::Hills.heights(&grid, 3)).with_cities(cities)
    }

    /// A map of 1 km cells at 45°, whose heights are a function of column and row.
    fn flat(width: usize, height: usize, metres: impl Fn(f32, f32) -> f32) -> Self {
        let bounds =
            seasonc_runtime::atlas::Bounds { west: 0.0, south: 45.0, east: 1.0, north: 46.0 };
        let heights =
            (0..width * height).map(|cell| metres((cell % width) as f32, (cell / width) as f32));
        Self::new(&Grid::flat(width, height, [1000.0; 2], bounds), heights.collect())
    }

    fn with_cities(mut self, count: usize) -> Self {
        let city = |rank: usize| City {
            faction: (rank % 4 < 2).then(|| format!("Faction {}", rank % 4)),
            corporation: (rank % 5 == 4).then(|| "mines".into()),
            ..city(
                &format!("c{rank}"),
                2_000_000 / (1 + rank * rank) as u64,
                &RULES.roles[rank % 10].role,
            )
        };
        self.input.cities = (0..count).map(city).collect();
        self
    }

    /// Adds a city at the centre of a flat map's cell.
    fn pin(&mut self, id: &str, [x, y]: [u8; 2]) {
        let pin = Pin::Kilometres { x_km: f64::from(x) + 0.5, y_km: f64::from(y) + 0.5 };
        self.input.cities.push(City { pin: Some(pin), ..city(id, 1000, "transit") });
    }

    fn set(&mut self, threshold: &str, value: f64) {
        self.input.thresholds.insert(threshold.into(), value);
    }

    fn try_plan(&self) -> Result<Planned<AtlasPlan, Decisions, Report>, Vec<Finding>> {
        plan(
            &self.input,
            Rasters { heights: &self.heights, ..Rasters::default() },
            &RULES,
            &Stopwatch::default(),
        )
    }

    /// Its plan, which passes the check.
    #[track_caller]
    fn atlas(&self) -> Atlas {
        let atlas = Atlas::new(self.try_plan().unwrap().plan).unwrap();
        check(&atlas).unwrap();
        atlas
    }

    /// The code and the thing of each finding.
    fn findings(&self) -> Vec<String> {
        let findings = self.try_plan().map_or_else(|findings| findings, |planned| planned.findings);
        findings.iter().map(|finding| format!("{} {}", finding.code, finding.thing)).collect()
    }
}

fn city(id: &str, population: u64, role: &str) -> City {
    City {
        id: id.into(),
        name: id.to_uppercase(),
        population,
        economic_role: role.into(),
        ..City::default()
    }
}

#[track_caller]
fn row<'a>(atlas: &'a Atlas, id: &str) -> &'a Settlement {
    atlas.settlement(&format!("terra/{id}")).unwrap()
}
