//! Maps of a body, in layers.
//!
//! [`sheet`] is the finished `map.png`. For any other picture, choose a [`View`] and the [`Layer`]s:
//! `Map::new(&atlas, View::whole(grid, 1200))?.draw(Layer::USUAL)`. To mark places on the result,
//! ask the same view for their pixels.

mod borders;
mod chains;
mod graticule;
mod labels;
mod legend;
mod relief;
mod rivers;
mod roads;
mod room;
mod sheet;
mod texels;
mod towns;
mod view;

use std::sync::Arc;

use anyhow::{Context, Result};
use seasonc_runtime::atlas::{Atlas, CellPath, Grid};

use self::graticule::Graticule;
pub use self::graticule::has_longitudes;
use self::relief::Relief;
use self::room::Room;
pub use self::sheet::{SHEET_WIDTH, sheet};
use self::texels::Texels;
pub use self::view::View;
use crate::export::draw::{Canvas, Colour, FAINT, INK, PAPER};

/// Something that may be drawn over the shaded relief and its waters. The order in which they are
/// given does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// The land in its biomes' colours. Without it, colours show height.
    Biomes,
    /// Authored influences.
    Overrides,
    /// Each province tinted by its status.
    Status,
    /// The borders and names of realms.
    Realms,
    /// The borders of provinces.
    Provinces,
    /// The borders of locations.
    Locations,
    /// Rivers and dry valleys.
    Rivers,
    /// Roads, railways and sea lanes.
    Roads,
    /// Parallels and meridians.
    Graticule,
    /// A mark for each settlement.
    Settlements,
    /// The names of what the other layers show, and of seas, lakes and ranges.
    Labels,
}

impl Layer {
    /// Those of `map.png`.
    pub const USUAL: &[Self] = &[
        Self::Biomes,
        Self::Overrides,
        Self::Realms,
        Self::Provinces,
        Self::Rivers,
        Self::Roads,
        Self::Graticule,
        Self::Settlements,
        Self::Labels,
    ];
}

/// A body, ready to be drawn in one view.
pub struct Map<'a> {
    atlas: &'a Atlas,
    grid: &'a Grid,
    view: View,
    rasters: Arc<Rasters>,
}

/// A body's rasters, decoded. Keep them to draw it in one view after another.
pub struct Rasters {
    heights: Vec<f32>,
    water: Vec<u8>,
    biomes: Vec<u8>,
    overrides: Vec<u8>,
    locations: Vec<u16>,
}

impl Rasters {
    pub fn new(atlas: &Atlas) -> Result<Self> {
        let (heights, water, biomes) = (atlas.heights()?, atlas.water()?, atlas.biomes()?);
        Ok(Self {
            heights,
            water,
            biomes,
            overrides: atlas.overrides()?,
            locations: atlas.locations()?,
        })
    }
}

impl<'a> Map<'a> {
    /// It fails for a body without a surface, or with a damaged tile.
    pub fn new(atlas: &'a Atlas, view: View) -> Result<Self> {
        Self::over(atlas, Rasters::new(atlas)?.into(), view)
    }

    /// Like [`Self::new`], in a time that follows the picture and not the body.
    pub fn over(atlas: &'a Atlas, rasters: Arc<Rasters>, view: View) -> Result<Self> {
        let grid =
            atlas.grid().with_context(|| format!("{} has no surface", atlas.plan().body.name))?;
        Ok(Self { atlas, grid, view, rasters })
    }

    /// A picture of the view's size.
    pub fn draw(&self, layers: &[Layer]) -> Canvas {
        let has = |layer| layers.contains(&layer);
        let relief = Relief::new(self, &Texels::new(self, layers));
        let mut canvas = relief.paint(self);
        if has(Layer::Graticule) {
            Graticule::new(self.grid, &self.view).draw(self.grid, &self.view, &mut canvas);
        }
        borders::draw(self, layers, &mut canvas);
        if has(Layer::Rivers) {
            rivers::draw(self, &relief, &mut canvas);
        }
        if has(Layer::Roads) {
            roads::draw(self, &mut canvas);
        }
        self.view.trim(&mut canvas);

        let mut room = Room::new(&self.view);
        let towns = if has(Layer::Settlements) {
            towns::draw(self, &mut room, &mut canvas)
        } else {
            Vec::new()
        };
        if has(Layer::Labels) {
            labels::draw(self, layers, &relief, &towns, room, &mut canvas);
        }
        canvas
    }

    /// Whether any of a line of cells is in the picture, or near enough to bend a line that is.
    fn shows(&self, path: &CellPath) -> bool {
        let ([x, y], reach) =
            (self.grid.centre(path.start as usize), path.steps.len() as f64 + 4.0);
        self.view.is_near([x, y], reach)
    }

    /// A value for each number of the `location` raster, from the position of its province.
    fn by_location<T: Copy>(&self, sea: T, value: impl Fn(usize) -> T) -> Vec<T> {
        let provinces = self.atlas.plan().provinces.iter().enumerate();
        let land = provinces.flat_map(|(at, province)| {
            std::iter::repeat_n(value(at), province.detail.locations.len())
        });
        let mut values: Vec<_> = std::iter::once(sea).chain(land).collect();
        values.resize(1 << u16::BITS, sea);
        values
    }

    /// The position of a province's realm.
    fn realm_of(&self, province: usize) -> Option<usize> {
        let plan = self.atlas.plan();
        let id = plan.provinces[province].realm_id.as_ref()?;
        plan.realms.binary_search_by(|realm| realm.realm_id.cmp(id)).ok()
    }
}

fn realm_colour(realm: usize) -> Colour {
    const COLOURS: [u32; 8] =
        [0xb8434e, 0x6a55b0, 0xd98a1f, 0x1f8a8a, 0xb04f9c, 0x3f6fc0, 0x8a5a2b, 0x55606e];
    Colour::hex(COLOURS[realm % COLOURS.len()])
}
