//! What each body asks of its terrain: a recipe, a size, an outline and intents.

mod draft;
mod library;
mod source;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rusqlite::{Connection, Row};
use seasonc_planners::atlas::{Flat, Surface};
use seasonc_planners::genesis::document::{Anchor, ConflictRule, Fault, Intent, Intents, Place};
use seasonc_runtime::atlas::{Attractor, MAX_CELLS};
use serde_json::{Value, json};

pub use self::draft::{Draft, catalogue};
use self::library::Library;
pub use self::library::WorldRecipe;
use self::source::Source;
use super::listing::Listing;
use super::{Rules, checks};
use crate::diagnostics::{self, Diagnostic};
use crate::project::Project;
use crate::store::{all, sql};
use crate::text::{slug, suggest};

/// Each scale's columns. A map is three quarters as high, and all scales have the same cells.
const SCALES: [(&str, u32); 4] =
    [("small", 256), ("medium", 512), ("large", 1024), ("continent", 2048)];
const CELL_M: f64 = 2400e3 / 2048.0;
const GLOBE_SIZE: [u32; 2] = [512, 256];
const LEAST_SIZE: [u32; 2] = [32, 16];
/// A recipe with a wider band was written for a globe.
const WIDEST_FLAT_BAND_DEG: f32 = 100.0;

/// By the bodies' ids. A body with a heightmap and no intents has none.
pub type Wishes = BTreeMap<String, Wish>;

/// What one body asks of its terrain.
#[derive(Clone, Debug, Default)]
pub struct Wish {
    /// Missing when its terrain is imported.
    pub rolled: Option<Rolled>,
    pub intents: Vec<Intent>,
    intents_source: Option<Source>,
}

/// Terrain that is to be rolled.
#[derive(Clone, Debug)]
pub struct Rolled {
    pub world: Arc<WorldRecipe>,
    pub surface: Surface,
    pub outline: Option<Vec<Place>>,
    /// The body's own `seed`.
    pub seed: Option<i64>,
}

impl Wish {
    /// Where the count or intent with that id was written, if it is in one of the project's files.
    pub fn place(&self, request_id: &str) -> Option<diagnostics::Place> {
        match self.intents.iter().position(|intent| intent.id == request_id) {
            Some(at) => self.intents_source.as_ref()?.place(&format!("/intents/{at}/id")),
            None => self.rolled.as_ref()?.world.source.place(&format!("/{request_id}")),
        }
    }

    /// The intent that a city's `site` names.
    pub fn intent(&self, site: &str) -> Option<&Intent> {
        self.intents.iter().find(|intent| slug(&intent.id) == slug(site))
    }
}

/// Reads every body's wishes. Those that have faults are left out, and the faults are reported.
pub(super) fn read(
    database: &Connection,
    project: &Project,
    listing: &Listing,
    rules: &Rules,
    faults: &mut Vec<Diagnostic>,
) -> Result<Wishes> {
    let mut library = Library::open(project, listing, rules);
    let (mut wishes, mut faulty) = (Wishes::new(), Vec::new());
    for body in all(database, sql!("ingest/wishes"), Written::from_row)? {
        match (Reader { database, library: &mut library, body: &body }).wish() {
            Some(wish) => _ = wishes.insert(body.id, wish),
            None => faulty.push(body.id),
        }
    }
    faults.append(&mut library.faults);

    for (city_id, body_id, site) in
        all(database, sql!("ingest/sites"), |row| <(String, String, String)>::try_from(row))?
    {
        let wish = wishes.get(&body_id);
        if Attractor::parse(&site).is_none()
            && wish.and_then(|wish| wish.intent(&site)).is_none()
            && !faulty.contains(&body_id)
        {
            let intents =
                wish.into_iter().flat_map(|wish| &wish.intents).map(|intent| intent.id.as_str());
            let hint =
                suggest(&site, Attractor::ALL.iter().map(|kind| kind.as_str()).chain(intents));
            let fault = Diagnostic::new(
                "unknown-value",
                format!("`{site}` is neither a kind of site nor one of its body's intents"),
            );
            faults.push(checks::place(
                database,
                fault.hint(hint).about(format!("city/{city_id}"), "site"),
            )?);
        }
    }
    Ok(wishes)
}

/// A body's fields, as its author wrote them.
struct Written {
    id: String,
    recipe: Option<String>,
    seed: Option<i64>,
    scale: Option<String>,
    size: Option<String>,
    is_flat: bool,
    cell_size_m: Option<f64>,
    band: Option<(f64, f64)>,
    west_longitude: f64,
    intents: Option<String>,
    outline: Option<String>,
}

impl Written {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("body_id")?,
            recipe: row.get("recipe")?,
            seed: row.get("seed")?,
            scale: row.get("scale")?,
            size: row.get("size")?,
            is_flat: row.get("is_flat")?,
            cell_size_m: row.get("cell_width_m")?,
            band: row.get::<_, Option<f64>>("south_latitude")?.zip(row.get("north_latitude")?),
            west_longitude: row.get("west_longitude")?,
            intents: row.get("intents")?,
            outline: row.get("outline")?,
        })
    }
}

/// Each of its methods gives nothing once it has reported a fault.
struct Reader<'a, 'b> {
    database: &'a Connection,
    library: &'a mut Library<'b>,
    body: &'a Written,
}

impl Reader<'_, '_> {
    fn wish(mut self) -> Option<Wish> {
        let mut world = None;
        if let Some(name) = &self.body.recipe {
            let source = self.find("recipe", "worlds", name)?;
            world = Some(self.library.recipe(source)?);
        }
        let intents = match &self.body.intents {
            Some(json) => Some(self.intents(json)?),
            None => world.as_ref().and_then(|world| world.intents.clone()),
        };
        self.wish_for(world, intents)
    }

    /// Joins a recipe and intents to the body's other fields.
    fn wish_for(
        mut self,
        world: Option<Arc<WorldRecipe>>,
        intents: Option<(Intents, Source)>,
    ) -> Option<Wish> {
        let mut wish = Wish::default();
        if let Some(world) = world.clone() {
            let (surface, outline) = (self.surface(&world), self.outline());
            wish.rolled =
                Some(Rolled { world, surface: surface?, outline: outline?, seed: self.body.seed });
        } else if self.body.outline.is_some() {
            return self.fail(
                "outline",
                "conflicting-fields",
                "an `outline` needs a recipe, not a heightmap",
                "remove one of them",
            );
        }
        let Some((intents, source)) = intents else { return Some(wish) };
        if world.is_some_and(|world| world.recipe.conflict_rule == ConflictRule::NoIntents)
            && !intents.intents.is_empty()
        {
            return self.fail(
                "intents",
                "conflicting-fields",
                "its recipe allows no intents",
                "remove them, or change the recipe's `conflictRule`",
            );
        }
        let placed = intents.intents.iter().enumerate().flat_map(|(at, intent)| {
            intent.placement.anchors().iter().map(move |anchor| (at, anchor))
        });
        let places = placed.filter_map(|(at, anchor)| match anchor {
            Anchor::Place(place) => Some((format!("/intents/{at}/placement"), *place)),
            Anchor::Intent(_) => None,
        });
        self.check_places(&source, places)?;
        Some(Wish { intents: intents.intents, intents_source: Some(source), ..wish })
    }

    fn placed(&self, field: &str, fault: Diagnostic) -> Diagnostic {
        let fault = fault.about(format!("body/{}", self.body.id), field);
        checks::place(self.database, fault.clone()).unwrap_or(fault)
    }

    fn fail<T>(
        &mut self,
        field: &str,
        code: &str,
        message: impl Into<String>,
        hint: &str,
    ) -> Option<T> {
        let fault = self.placed(field, Diagnostic::new(code, message).hint(hint));
        self.library.faults.push(fault);
        None
    }

    fn place_of(&self, field: &str) -> Option<diagnostics::Place> {
        self.placed(field, Diagnostic::new("", "")).place
    }

    fn find(&mut self, field: &str, folder: &str, name: &str) -> Option<Source> {
        let written_in =
            name.contains('.').then(|| self.place_of(field)).flatten().map(|place| place.file);
        let found = self.library.find(folder, name, &written_in.unwrap_or_default());
        let placed = |fault: Box<Diagnostic>| {
            if fault.place.is_some() { *fault } else { self.placed(field, *fault) }
        };
        found.map_err(placed).map_err(|fault| self.library.faults.push(fault)).ok()
    }

    fn field(&self, name: &'static str, value: Value) -> Option<Source> {
        let place = self.place_of(name)?;
        Some(Source::Field {
            name,
            value,
            on_disk: self.library.project.root().join(&place.file),
            place,
        })
    }

    fn intents(&mut self, json: &str) -> Option<(Intents, Source)> {
        let source = match serde_json::from_str(json).ok()? {
            Value::String(name) => self.find("intents", "intents", &name)?,
            one @ Value::Object(_) => {
                self.field("intents", json!({ "schemaVersion": 1, "intents": [one] }))?
            }
            list => self.field("intents", json!({ "schemaVersion": 1, "intents": list }))?,
        };
        Some((self.library.read(&source, |intents: &mut Intents| intents.faults())?, source))
    }

    fn outline(&mut self) -> Option<Option<Vec<Place>>> {
        const CORNERS: std::ops::RangeInclusive<usize> = 3..=4096;
        let Some(json) = &self.body.outline else { return Some(None) };
        let source =
            self.field("outline", json!({ "outline": serde_json::from_str::<Value>(json).ok()? }))?;
        let corners = self
            .library
            .read(&source, |_: &mut BTreeMap<String, Vec<Place>>| Vec::new())?
            .remove("outline")?;
        if !CORNERS.contains(&corners.len()) {
            return self.fail(
                "outline",
                "bad-recipe",
                "an outline has from 3 to 4,096 corners",
                "list them as `{lat: 40, lon: 12}`",
            );
        }
        self.check_places(
            &source,
            corners.iter().enumerate().map(|(at, &place)| (format!("/outline/{at}"), place)),
        )?;
        Some(Some(corners))
    }

    fn check_places(
        &mut self,
        source: &Source,
        mut places: impl Iterator<Item = (String, Place)>,
    ) -> Option<()> {
        let Some((pointer, _)) =
            places.find(|(_, place)| matches!(place, Place::Kilometres(_)) && !self.body.is_flat)
        else {
            return Some(());
        };
        let message = format!("`{}` is a globe, so its places are `lat` and `lon`", self.body.id);
        self.library.faults.push(source.diagnose(Fault { pointer, message, choices: None }));
        None
    }

    fn surface(&mut self, world: &WorldRecipe) -> Option<Surface> {
        let body = self.body;
        let columns = SCALES
            .iter()
            .find(|(scale, _)| Some(*scale) == body.scale.as_deref())
            .map(|scale| scale.1);
        let [width, height] = match (&body.size, columns) {
            (Some(size), _) => self.size(size)?,
            (None, Some(columns)) => [columns, columns / 4 * 3],
            (None, None) => GLOBE_SIZE,
        };
        let mut surface =
            Surface { width, height, west_longitude: body.west_longitude, flat: None };
        if !body.is_flat {
            return Some(surface);
        }
        let scaled_m = columns.map(|columns| CELL_M * f64::from(columns) / f64::from(width));
        let Some(cell_m) =
            body.cell_size_m.filter(|_| columns.is_some() || body.size.is_some()).or(scaled_m)
        else {
            return self.fail(
                "topology",
                "missing-field",
                "a flat map from a recipe needs a `scale`",
                "add `scale: medium`, or both `size` and `cell_size_m`",
            );
        };
        let [south, north] = world.recipe.latitude_band.0;
        let usual = (north - south <= WIDEST_FLAT_BAND_DEG).then_some((south.into(), north.into()));
        let Some(band) = body.band.or(usual) else {
            return self.fail(
                "scale",
                "missing-field",
                "its recipe is a globe's, so a flat map of it needs a `latitude_band`",
                "add one such as `latitude_band: [35, 50]`",
            );
        };
        surface.flat =
            Some(Flat { cell_width_m: cell_m, cell_height_m: cell_m, latitude_band: band.into() });
        Some(surface)
    }

    fn size(&mut self, size: &str) -> Option<[u32; 2]> {
        let number = |text: &str| text.trim().parse::<u32>().ok();
        let pair = size
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| number(width).zip(number(height)));
        let message = match pair {
            None => format!("`{size}` is not a size"),
            Some((width, height)) if u64::from(width) * u64::from(height) > MAX_CELLS as u64 => {
                format!("{size} is past the limit of 2²⁷ cells")
            }
            Some((width, height)) if width < LEAST_SIZE[0] || height < LEAST_SIZE[1] => {
                format!("{size} is less than the 32x16 cells that a recipe needs")
            }
            Some((width, height)) if width > 8 * height || height > 8 * width => {
                format!("one side of {size} is more than eight times the other")
            }
            Some(pair) => return Some(pair.into()),
        };
        self.fail("size", "bad-recipe", message, "write columns and rows, as in `1024x512`")
    }
}
