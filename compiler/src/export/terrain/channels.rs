//! Every raster that can be had of a body. A new one is a row of [`CHANNELS`].

use std::sync::OnceLock;

use anyhow::{Context, Result};
use seasonc_planners::atlas::drainage::Drainage;
use seasonc_planners::atlas::drainage_of;
use seasonc_planners::genesis::{Field, Fields};
use seasonc_runtime::atlas::{
    Atlas, DIRECTIONS, Grid, Raster, RiverSegment, Water, commonest, greatest, mean,
};
use serde::Serialize;

use crate::build::Origin;
use crate::export::draw::spread;

/// A raster's cells.
#[derive(Clone, Debug)]
pub enum Cells {
    /// NaN where there is no value.
    Real(Raster<f32>),
    Whole(Raster<u32>),
}

/// How four cells become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pooling {
    Mean,
    Commonest,
    Greatest,
    /// Its cells point at other cells, so it has only its first level.
    None,
}

/// What a channel is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Needs {
    /// A plan file is enough.
    Plan,
    /// The project that the plan was built from.
    Project,
    /// That, and terrain from a recipe.
    Recipe,
}

#[derive(Serialize)]
pub struct Channel {
    pub name: &'static str,
    pub meaning: &'static str,
    pub pooling: Pooling,
    pub needs: Needs,
    #[serde(skip)]
    read: fn(&Channels) -> Result<Cells>,
}

const fn channel(
    name: &'static str,
    pooling: Pooling,
    needs: Needs,
    meaning: &'static str,
    read: fn(&Channels) -> Result<Cells>,
) -> Channel {
    Channel { name, meaning, pooling, needs, read }
}

/// Those that clients can look up come first.
pub const CLIENT_CHANNELS: usize = 6;

#[rustfmt::skip]
pub const CHANNELS: &[Channel] = {
    use {Needs::*, Pooling::{Commonest, Greatest, Mean}};
    &[
    channel("height", Mean, Plan, "Metres", |c| c.real(c.atlas.heights()?)),
    channel("water", Commonest, Plan, "0 land, 1 sea, 2 lake, 3 river, 4 wetland, 5 floodplain, 255 outside", |c| c.whole(c.atlas.water()?)),
    channel("biome", Commonest, Plan, "A code of the body's biomes", |c| c.whole(c.atlas.biomes()?)),
    channel("override", Commonest, Plan, "A position among the body's influences, from 1", |c| c.whole(c.atlas.overrides()?)),
    channel("province", Commonest, Plan, "A province's id", |c| c.whole(c.atlas.province_ids()?)),
    channel("location", Commonest, Plan, "A location's id", |c| c.location_ids()),
    channel("slope", Mean, Plan, "The steepest rise over run", |c| c.real(c.slopes()?.clone())),
    channel("filled-height", Mean, Plan, "Metres, with every hollow that overflows filled", |c| c.real(c.drainage()?.1.clone())),
    channel("flow-direction", Pooling::None, Plan, "1 east, 2 south-east, … 128 north-east, 0 where water ends", |c| c.directions()),
    channel("catchment", Commonest, Plan, "One more than the cell where its water ends", |c| c.catchments()),
    channel("stream-order", Greatest, Plan, "A river's Strahler order", |c| c.whole(c.along_rivers(|river| river.order))),
    channel("stream-magnitude", Greatest, Plan, "The number of a river's sources", |c| c.whole(c.along_rivers(|river| river.magnitude))),
    channel("segment", Commonest, Plan, "A river segment's id", |c| c.whole(c.along_rivers(|river| river.water_body_id))),
    channel("river-width", Greatest, Plan, "Metres", |c| c.real(c.along_rivers(|river| river.width_dm as f32 / 10.0))),
    channel("water-body", Commonest, Plan, "The id of a sea, lake or river segment", |c| c.water_bodies()),
    channel("floodplain", Greatest, Plan, "1 on a floodplain", |c| c.mask(Water::Floodplain)),
    channel("wetland", Greatest, Plan, "1 on wetland", |c| c.mask(Water::Wetland)),
    channel("border-distance", Mean, Plan, "Cells to the nearest border of a province", |c| c.border_distances()),
    channel("rain", Mean, Project, "1 is what falls on an equatorial coast", |c| c.real(c.origin()?.rain.clone())),
    channel("flow", Greatest, Project, "The km² that drain through it, weighted by their rain", |c| c.flow()),
    channel("forest", Greatest, Project, "1 in a biome of the group `forest`", |c| c.whole(c.in_groups(&["forest"])?)),
    channel("material-rock", Mean, Project, "Bare rock. The four materials add up to 1", |c| c.material(0)),
    channel("material-soil", Mean, Project, "Soil and what grows on it", |c| c.material(1)),
    channel("material-sand", Mean, Project, "Sand, dust and the floor of the sea", |c| c.material(2)),
    channel("material-snow", Mean, Project, "Snow and ice", |c| c.material(3)),
    channel("uplift", Mean, Recipe, "Metres", |c| c.field(Field::Uplift)),
    channel("crust-age", Mean, Recipe, "From 0, still rising, to 1", |c| c.field(Field::CrustAge)),
    channel("hardness", Mean, Recipe, "From 0.05 to 0.98", |c| c.field(Field::Hardness)),
    channel("relief", Mean, Recipe, "The metres of uplift that age and softness have left", |c| c.field(Field::Relief)),
    channel("basin", Mean, Recipe, "How fully it lies in one of the recipe's basins", |c| c.field(Field::Basin)),
    channel("divide", Mean, Recipe, "How near it is to a ridge between summits", |c| c.field(Field::Divide)),
    channel("terrane", Commonest, Recipe, "A terrane's number; 0 is the ocean floor", |c| c.whole(c.origin()?.terrain()?.1.terranes.clone())),
    ]
};

impl Channel {
    /// The next level of its pyramid, if it may have one.
    pub fn halved(&self, cells: &Cells) -> Option<Cells> {
        Some(match (cells, self.pooling) {
            (_, Pooling::None) => return None,
            (Cells::Real(raster), Pooling::Mean) => Cells::Real(raster.halved(mean)),
            (Cells::Real(raster), _) => Cells::Real(raster.halved(greatest)),
            (Cells::Whole(raster), Pooling::Commonest) => Cells::Whole(raster.halved(commonest)),
            (Cells::Whole(raster), _) => Cells::Whole(raster.halved(greatest)),
        })
    }
}

/// One body's channels. What several of them need is worked out once.
pub struct Channels<'a> {
    pub atlas: &'a Atlas,
    pub grid: &'a Grid,
    pub origin: Option<&'a Origin>,
    drainage: OnceLock<(Drainage, Vec<f32>)>,
    slopes: OnceLock<Vec<f32>>,
    fields: OnceLock<Fields>,
}

impl<'a> Channels<'a> {
    /// It fails for a body without a surface.
    pub fn new(atlas: &'a Atlas, origin: Option<&'a Origin>) -> Result<Self> {
        let grid =
            atlas.grid().with_context(|| format!("{} has no surface", atlas.plan().body.name))?;
        let (drainage, slopes, fields) = Default::default();
        Ok(Self { atlas, grid, origin, drainage, slopes, fields })
    }

    /// Whether this body has a channel.
    pub fn has(&self, channel: &Channel) -> bool {
        channel.needs
            <= self.origin.map_or(Needs::Plan, |origin| {
                if origin.rolled.is_some() { Needs::Recipe } else { Needs::Project }
            })
    }

    pub fn read(&self, channel: &Channel) -> Result<Cells> {
        (channel.read)(self).with_context(|| format!("cannot make the channel `{}`", channel.name))
    }

    fn real(&self, cells: Vec<f32>) -> Result<Cells> {
        Ok(Cells::Real(Raster { width: self.grid.width(), cells }))
    }

    fn whole(&self, cells: impl IntoIterator<Item: Into<u32>>) -> Result<Cells> {
        Ok(Cells::Whole(Raster {
            width: self.grid.width(),
            cells: cells.into_iter().map(Into::into).collect(),
        }))
    }

    fn origin(&self) -> Result<&Origin> {
        self.origin.context("a plan file does not hold it: name the season")
    }

    fn drainage(&self) -> Result<&(Drainage, Vec<f32>)> {
        self.once(&self.drainage, |heights| {
            drainage_of(self.grid, heights, &self.atlas.plan().waters)
        })
    }

    /// What follows from the heights, which are decoded only if it is not made yet.
    fn once<'kept, T>(
        &self,
        kept: &'kept OnceLock<T>,
        make: impl FnOnce(&[f32]) -> T,
    ) -> Result<&'kept T> {
        let heights = if kept.get().is_none() { self.atlas.heights()? } else { Vec::new() };
        Ok(kept.get_or_init(|| make(&heights)))
    }

    fn field(&self, field: Field) -> Result<Cells> {
        let (order, _) = self.origin()?.terrain()?;
        self.real(self.fields.get_or_init(|| Fields::new(order, self.grid)).read(field))
    }

    fn location_ids(&self) -> Result<Cells> {
        let id =
            |number| self.atlas.location(number).map_or(0, |(_, location)| location.location_id);
        self.whole(self.atlas.locations()?.into_iter().map(id))
    }

    fn slopes(&self) -> Result<&Vec<f32>> {
        let (grid, width) = (self.grid, self.grid.width());
        self.once(&self.slopes, |heights| {
            let mut slopes = vec![f32::NAN; heights.len()];
            for (y, (slopes, own)) in
                slopes.chunks_mut(width).zip(heights.chunks(width)).enumerate()
            {
                for (&step_m, (east, south)) in grid.steps_m(y).iter().zip(DIRECTIONS) {
                    let beside = self.shifted_row(heights, y, (east, south), f32::NAN);
                    for ((slope, own), other) in slopes.iter_mut().zip(own).zip(beside) {
                        *slope = slope.max((other - own).abs() / step_m);
                    }
                }
            }
            slopes
        })
    }

    /// The neighbours in one direction of a row's cells. `beyond` stands for what is off the map.
    fn shifted_row<T: Copy>(
        &self,
        cells: &[T],
        y: usize,
        (east, south): (i32, i32),
        beyond: T,
    ) -> Vec<T> {
        let width = self.grid.width();
        let Some(start) = self.grid.cell(0, y as i64 + i64::from(south)) else {
            return vec![beyond; width];
        };
        let mut row = cells[start..][..width].to_vec();
        row.rotate_left(east.rem_euclid(width as i32) as usize);
        if east != 0 && !self.grid.wraps() {
            row[if east > 0 { width - 1 } else { 0 }] = beyond;
        }
        row
    }

    fn directions(&self) -> Result<Cells> {
        let directions = &self.drainage()?.0.directions;
        self.whole(
            (0..self.grid.cells())
                .map(|cell| directions.direction(cell).map_or(0, crate::export::body::d8_code)),
        )
    }

    fn catchments(&self) -> Result<Cells> {
        let ends = self.drainage()?.0.catchments().into_iter().zip(self.atlas.locations()?);
        self.whole(ends.map(|(end, location)| if location == 0 { 0 } else { end + 1 }))
    }

    fn along_rivers<T: Copy + Default>(&self, value: impl Fn(&RiverSegment) -> T) -> Vec<T> {
        let mut cells = vec![T::default(); self.grid.cells()];
        for river in self.atlas.plan().waters.segments.iter() {
            // The last cell belongs to what it flows into.
            let path: Vec<usize> = river.path.cells(self.grid).collect();
            path.iter().rev().skip(1).for_each(|&cell| cells[cell] = value(river));
        }
        cells
    }

    fn water_bodies(&self) -> Result<Cells> {
        let mut ids = self.along_rivers(|river| river.water_body_id);
        for body in self.atlas.plan().waters.bodies.iter() {
            body.cells.iter().for_each(|run| ids[run.cells()].fill(body.water_body_id));
        }
        self.whole(ids)
    }

    fn mask(&self, water: Water) -> Result<Cells> {
        self.whole(self.atlas.water()?.into_iter().map(|code| code == water as u8))
    }

    fn border_distances(&self) -> Result<Cells> {
        let (ids, width) = (self.atlas.province_ids()?, self.grid.width());
        let mut own = vec![f32::INFINITY; ids.len()];
        for (y, (distances, row)) in own.chunks_mut(width).zip(ids.chunks(width)).enumerate() {
            for step in DIRECTIONS.into_iter().step_by(2) {
                let beside = self.shifted_row(&ids, y, step, u32::MAX);
                for ((distance, &id), other) in distances.iter_mut().zip(row).zip(beside) {
                    *distance = if other != id && other != u32::MAX { 0.0 } else { *distance };
                }
            }
        }
        // A globe is laid out three times, so that distances cross its seam.
        let copies = if self.grid.wraps() { 3 } else { 1 };
        let mut wide: Vec<f32> =
            own.chunks_exact(width).flat_map(|row| row.repeat(copies)).collect();
        spread(&mut wide, copies * width);
        let middle =
            wide.chunks_exact(copies * width).flat_map(|row| &row[copies / 2 * width..][..width]);
        self.real(
            middle
                .map(|&distance| if distance.is_finite() { distance } else { f32::NAN })
                .collect(),
        )
    }

    fn flow(&self) -> Result<Cells> {
        let (rain, land) = (&self.origin()?.rain, self.atlas.locations()?);
        let mut flow = Vec::with_capacity(land.len());
        for (y, row) in land.chunks(self.grid.width()).enumerate() {
            let km2 = self.grid.cell_area_m2(y) / 1e6;
            flow.extend(row.iter().map(|&location| if location == 0 { 0.0 } else { km2 }));
        }
        let fallen: f64 = flow.iter().zip(rain).map(|(km2, &rain)| km2 * f64::from(rain)).sum();
        if fallen > 0.0 {
            let per_rain = flow.iter().sum::<f64>() / fallen;
            flow.iter_mut().zip(rain).for_each(|(km2, &rain)| *km2 *= f64::from(rain) * per_rain);
        }
        self.drainage()?.0.accumulate(&mut flow);
        self.real(flow.into_iter().map(|flow| flow as f32).collect())
    }

    /// Whether each cell's biome is in one of these naming groups, or has one as its surface.
    fn in_groups(&self, words: &[&str]) -> Result<Vec<bool>> {
        let mut is_in = [false; 256];
        for biome in self.atlas.plan().body.biomes.iter() {
            let own = self.origin()?.biome_groups.get(&biome.biome_id);
            is_in[usize::from(biome.code)] =
                own.is_some_and(|own| own.iter().any(|word| words.contains(&word.as_str())));
        }
        Ok(self.atlas.biomes()?.into_iter().map(|code| is_in[usize::from(code)]).collect())
    }

    fn material(&self, which: usize) -> Result<Cells> {
        /// Nothing loose lies on a slope steeper than this.
        const BARE_SLOPE: f32 = 0.6;
        let (slopes, stony) = (self.slopes()?, self.in_groups(&["mountain", "volcanic"])?);
        let (sandy, icy) =
            (self.in_groups(&["desert", "airless", "water"])?, self.in_groups(&["ice"])?);
        let weight = |cell: usize| {
            let rock =
                (slopes[cell] / BARE_SLOPE + if stony[cell] { 0.6 } else { 0.0 }).clamp(0.0, 1.0);
            let cover = if icy[cell] {
                3
            } else if sandy[cell] {
                2
            } else {
                1
            };
            if which == 0 { rock } else { (1.0 - rock) * f32::from(which == cover) }
        };
        self.real((0..slopes.len()).map(weight).collect())
    }
}
