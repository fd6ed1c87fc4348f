//! A body's input with its tokens looked up, and the row that describes it.

use seasonc_runtime::atlas::{Body, MAX_CELLS, Topology, wrap_longitude};
use seasonc_runtime::season::Packed;

use super::rules::{Limits, PlanetClass, Rainfall, Register, Role};
use super::{Input, Override, Rasters, Rules, Surface};
use crate::{Finding, Severity};

/// All that the stages are told.
pub(super) struct Brief<'a> {
    pub input: &'a Input,
    pub rasters: Rasters<'a>,
    pub rules: &'a Rules,
    pub class: &'a PlanetClass,
    pub rainfall: &'a Rainfall,
    pub role: Option<&'a Role>,
    pub register: &'a Register,
    pub limits: Limits,
    /// Its row, but for what the survey finds.
    pub body: Body,
}

/// Looks up tokens, and keeps an error for each that is unknown.
struct Lookup {
    thing: String,
    faults: Vec<Finding>,
}

impl Lookup {
    fn row<'a, Row>(
        &mut self,
        field: &str,
        token: &str,
        rows: &'a [Row],
        id: impl Fn(&Row) -> &String,
    ) -> Option<&'a Row> {
        let found = rows.iter().find(|row| id(row) == token);
        if found.is_none() {
            let known: Vec<_> = rows.iter().map(|row| id(row).as_str()).collect();
            let message = format!("`{token}` is not a known `{field}`");
            self.fail("unknown-value", field, message, format!("use one of {}", known.join(", ")));
        }
        found
    }

    fn fail(&mut self, code: &str, field: &str, message: String, hint: String) {
        let finding = Finding::new(Severity::Error, code, &self.thing, message);
        self.faults.push(finding.field(field).hint(hint));
    }
}

impl<'a> Brief<'a> {
    pub fn new(
        input: &'a Input,
        rasters: Rasters<'a>,
        rules: &'a Rules,
    ) -> Result<Self, Vec<Finding>> {
        let mut look = Lookup { thing: Body::plan_id(&input.body_id), faults: Vec::new() };
        let class =
            look.row("planet_class", &input.planet_class, &rules.classes, |row| &row.planet_class);
        let rainfall = input.rainfall.as_ref().or(class.map(|class| &class.rainfall));
        let rainfall =
            rainfall.and_then(|id| look.row("rainfall", id, &rules.rainfalls, |row| &row.rainfall));
        let role = input.economic_role.as_ref();
        let role = role.and_then(|id| look.row("economic_role", id, &rules.roles, |row| &row.role));
        let register = match &input.naming_register {
            Some(id) => look.row("naming_register", id, &rules.registers, |row| &row.register),
            // Drawn by name, so that a new register takes few bodies from the others.
            None => rules.registers.iter().max_by_key(|row| input.seed.named(&row.register)),
        };
        let influence = |mask: &Override| {
            look.row("overrides", &mask.token, &rules.influences, |row| &row.override_id)
        };
        let influences = input.overrides.iter().filter_map(influence).cloned().collect();
        for (name, value) in &input.thresholds {
            if let Some(row) = look.row(name, name, &rules.thresholds, |row| &row.name)
                && !(row.minimum..=row.maximum).contains(value)
            {
                let hint = format!("give a value from {} to {}", row.minimum, row.maximum);
                look.fail("bad-value", name, format!("`{name}` cannot be {value}"), hint);
            }
        }

        let body = class.map(|class| Body { overrides: Packed(influences), ..row(input, class) });
        let cells =
            input.surface.map_or(0, |surface| surface.width as usize * surface.height as usize);
        if input.surface.is_some() && body.as_ref().is_some_and(|body| body.grid().is_none()) {
            let hint =
                format!("it needs 4×2 to {MAX_CELLS} cells, and sizes and a band above zero");
            look.fail("bad-heightmap", "heightmap", "its map has no possible size".into(), hint);
        }
        assert_eq!(rasters.heights.len(), cells, "the heights must fill the surface");

        if rasters.heights.iter().fold(false, |any, height| any | (height.abs() > MAX_HEIGHT_M)) {
            let message = "it has heights beyond ±1,000 km".into();
            look.fail("bad-heightmap", "heightmap", message, "check its encoding and units".into());
        }
        for city in &input.cities {
            look.thing = format!("city/{}/{}", input.body_id, city.id);
            look.row("economic_role", &city.economic_role, &rules.roles, |row| &row.role);
        }

        let limits = rules.limits(&input.thresholds).expect("the rules were checked");
        match (class, rainfall, register, body) {
            (Some(class), Some(rainfall), Some(register), Some(body)) if look.faults.is_empty() => {
                Ok(Self { input, rasters, rules, class, rainfall, role, register, limits, body })
            }
            _ => Err(look.faults),
        }
    }

    /// Whether it has no rain.
    pub fn is_dry(&self) -> bool {
        self.class.rain <= 0.0
    }

    /// The latitude whose climate a place has, from 0 up.
    pub fn coldness_deg(&self, latitude: f64) -> f32 {
        (latitude.abs() as f32 + self.class.colder_deg).max(0.0)
    }

    /// Whether water is ice at that latitude.
    pub fn is_frozen(&self, latitude: f64) -> bool {
        f64::from(self.coldness_deg(latitude)) >= self.limits.ice_latitude_deg
    }

    /// A settlement's full id.
    pub fn settlement_id(&self, id: &str) -> String {
        format!("{}/{id}", self.input.body_id)
    }
}

impl Rules {
    /// The cells that a body's plan will have, if it has a surface and a known class.
    pub fn grid(&self, input: &Input) -> Option<seasonc_runtime::atlas::Grid> {
        row(input, self.classes.iter().find(|class| class.planet_class == input.planet_class)?)
            .grid()
    }
}

/// Depths in millimetres must fit 32 bits.
const MAX_HEIGHT_M: f32 = 1e6;

pub(super) fn millimetres(metres: impl Into<f64>) -> i64 {
    (metres.into() * 1e3).round() as i64
}

fn row(input: &Input, class: &PlanetClass) -> Body {
    let flat = input.surface.and_then(|surface| surface.flat);
    let [west, south, east, north] = input.surface.map_or([-180.0, -90.0, 180.0, 90.0], edges);
    let ndeg = |degrees: f64| (degrees * 1e9).round() as i64;
    let radius_m = (input.radius_km.unwrap_or(class.radius_km) * 1e3).round() as u64;
    Body {
        body_id: input.body_id.clone(),
        name: input.name.clone(),
        planet_class: input.planet_class.clone(),
        seed: input.seed,
        topology: if flat.is_some() { Topology::Flat } else { Topology::Globe },
        width: input.surface.map_or(0, |surface| surface.width),
        height: input.surface.map_or(0, |surface| surface.height),
        radius_m: flat.is_none().then_some(radius_m),
        cell_width_mm: flat.map(|flat| millimetres(flat.cell_width_m.max(0.0)) as u64),
        cell_height_mm: flat.map(|flat| millimetres(flat.cell_height_m.max(0.0)) as u64),
        west_ndeg: ndeg(west),
        south_ndeg: ndeg(south),
        east_ndeg: ndeg(east),
        north_ndeg: ndeg(north),
        sea_level_mm: input.sea_level_m.map(millimetres),
        land_area_m2: 0,
        biomes: Packed::default(),
        overrides: Packed::default(),
    }
}

/// West, south, east and north. A flat map keeps its shape at its middle latitude.
fn edges(surface: Surface) -> [f64; 4] {
    let west = surface.west_longitude;
    let west = if (-360.0..180.0).contains(&west) { west } else { wrap_longitude(west) };
    let Some(flat) = surface.flat else { return [west, -90.0, west + 360.0, 90.0] };
    let [south, north] = flat.latitude_band;
    let aspect = f64::from(surface.width) * flat.cell_width_m
        / (f64::from(surface.height) * flat.cell_height_m);
    let span = (north - south) * aspect / libm::cos(((south + north) / 2.0).to_radians());
    [west, south, west + span.min(360.0), north]
}
