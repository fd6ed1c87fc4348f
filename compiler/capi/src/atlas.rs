//! A body's atlas.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use seasonc_runtime::atlas::{Atlas, Settlement, Water};

use crate::boundary::*;
use crate::season::SeasoncSeason;

/// A loaded and verified body.
pub struct SeasoncAtlas(pub(crate) Arc<Atlas>);

/// A body's map. Without a surface it has no cells.
#[repr(C)]
pub struct SeasoncAtlasInfo {
    pub name: SeasoncText,
    pub width: u32,
    pub height: u32,
    /// This and the next three are the map's edges, in degrees.
    pub west: f64,
    pub south: f64,
    pub east: f64,
    pub north: f64,
    pub provinces: u32,
    pub settlements: u32,
}

#[repr(C)]
pub enum SeasoncWaterKind {
    Land = 0,
    Sea = 1,
    Lake = 2,
    River = 3,
    Wetland = 4,
    Floodplain = 5,
}

/// What is at a latitude and longitude. An id is 0, and a text empty, where there is no such thing.
#[repr(C)]
pub struct SeasoncPlace {
    /// Of the ground or the sea floor.
    pub height: f32,
    /// How hard it is to build there, from 0 to 1.
    pub modification_cost: f32,
    pub water: SeasoncWaterKind,
    pub water_body_id: u32,
    pub province_id: u32,
    pub location_id: u32,
    pub province_name: SeasoncText,
    /// A token such as `boreal-forest`.
    pub biome: SeasoncText,
    pub variant: SeasoncText,
}

#[repr(C)]
pub struct SeasoncSettlement {
    /// `BODY/CITY`.
    pub id: SeasoncText,
    pub name: SeasoncText,
    pub economic_role: SeasoncText,
    /// The id of a corporation, or empty.
    pub owner: SeasoncText,
    pub population: u64,
    /// This and the next two are 0 in orbit.
    pub lat: f64,
    pub lon: f64,
    pub province_id: u32,
    pub is_orbital: bool,
    pub is_capital: bool,
}

/// A corner of an outline. Each ring ends with its first corner again.
#[repr(C)]
pub struct SeasoncCorner {
    pub lat: f64,
    pub lon: f64,
    /// Which piece of the outline it is on, from 0.
    pub polygon: u32,
    /// 0 on that piece's outer ring, which runs anticlockwise, and from 1 on its holes.
    pub ring: u32,
}

impl From<&Settlement> for SeasoncSettlement {
    fn from(row: &Settlement) -> Self {
        let (lat, lon) = row.degrees().unwrap_or_default();
        Self {
            id: (&row.settlement_id).into(),
            name: (&row.name).into(),
            economic_role: (&row.economic_role).into(),
            owner: row.owner.as_deref().unwrap_or_default().into(),
            population: row.population,
            lat,
            lon,
            province_id: row.province_id.unwrap_or(0),
            is_orbital: row.degrees().is_none(),
            is_capital: row.capital,
        }
    }
}

/// Loads the body whose id is those `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_atlas_open(
    season: Option<&SeasoncSeason>,
    body_id: *const c_char,
    length: usize,
    atlas: Option<&mut MaybeUninit<Box<SeasoncAtlas>>>,
) -> SeasoncStatus {
    answer(atlas, || {
        let id = unsafe { counted(body_id, length) }?;
        Ok(Box::new(SeasoncAtlas(given(season)?.season.atlas(id)?.into())))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_atlas_free(atlas: Option<Box<SeasoncAtlas>>) {
    drop(atlas);
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_atlas_info(
    atlas: Option<&SeasoncAtlas>,
    info: Option<&mut MaybeUninit<SeasoncAtlasInfo>>,
) -> SeasoncStatus {
    answer(info, || {
        let atlas = &given(atlas)?.0;
        let (plan, bounds) = (atlas.plan(), atlas.grid().map(|grid| grid.bounds()));
        let [west, south, east, north] =
            bounds.map(|map| [map.west, map.south, map.east, map.north]).unwrap_or_default();
        Ok(SeasoncAtlasInfo {
            name: (&plan.body.name).into(),
            width: plan.body.width,
            height: plan.body.height,
            west,
            south,
            east,
            north,
            provinces: plan.provinces.len() as u32,
            settlements: plan.settlements.len() as u32,
        })
    })
}

/// Off the map it gives `SEASONC_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_atlas_place(
    atlas: Option<&SeasoncAtlas>,
    lat: f64,
    lon: f64,
    place: Option<&mut MaybeUninit<SeasoncPlace>>,
) -> SeasoncStatus {
    answer(place, || {
        finite([lat, lon])?;
        let place = found(given(atlas)?.0.at(lat, lon)?, "place on the map")?;
        Ok(SeasoncPlace {
            height: place.height_m,
            modification_cost: place.modification_cost,
            water: match place.water {
                Water::Land | Water::Outside => SeasoncWaterKind::Land,
                Water::Sea => SeasoncWaterKind::Sea,
                Water::Lake => SeasoncWaterKind::Lake,
                Water::River => SeasoncWaterKind::River,
                Water::Wetland => SeasoncWaterKind::Wetland,
                Water::Floodplain => SeasoncWaterKind::Floodplain,
            },
            water_body_id: place.water_body_id.unwrap_or(0),
            province_id: place.province.map_or(0, |province| province.province_id),
            location_id: place.location.map_or(0, |location| location.location_id),
            province_name: place.province.map_or("", |province| &province.name).into(),
            biome: (&place.biome.biome_id).into(),
            variant: place.variant.unwrap_or_default().into(),
        })
    })
}

/// The height of every cell, north row first. It is NaN outside the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_atlas_heights(
    atlas: Option<&SeasoncAtlas>,
    heights: *mut f32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    unsafe { list(heights, capacity, count, || Ok(given(atlas)?.0.heights()?)) }
}

/// The id of every cell's province, north row first, or 0 where there is no land.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_atlas_provinces(
    atlas: Option<&SeasoncAtlas>,
    ids: *mut u32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    unsafe { list(ids, capacity, count, || Ok(given(atlas)?.0.province_ids()?)) }
}

/// The ids of the provinces that share an edge with one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_atlas_neighbours(
    atlas: Option<&SeasoncAtlas>,
    province_id: u32,
    ids: *mut u32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    let work = || {
        Ok(given(atlas)?.0.neighbours(province_id)?.iter().map(|other| other.province_id).collect())
    };
    unsafe { list(ids, capacity, count, work) }
}

/// A province's outline, ring by ring. Neighbours share their edges exactly, and no ring crosses a
/// globe's seam.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_atlas_outline(
    atlas: Option<&SeasoncAtlas>,
    province_id: u32,
    corners: *mut SeasoncCorner,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    let work = || {
        let (atlas, mut corners) = (&given(atlas)?.0, Vec::new());
        let grid = found(atlas.grid(), "province")?;
        for (polygon, piece) in (0..).zip(atlas.outline(province_id)?) {
            for (ring, turns) in (0..).zip([piece.exterior].into_iter().chain(piece.holes)) {
                let places = turns.into_iter().map(|turn| grid.degrees(turn.map(f64::from)));
                corners.extend(places.map(|(lat, lon)| SeasoncCorner { lat, lon, polygon, ring }));
            }
        }
        Ok(corners)
    };
    unsafe { list(corners, capacity, count, work) }
}

/// Its settlements, in the order of their ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_atlas_settlements(
    atlas: Option<&SeasoncAtlas>,
    settlements: *mut SeasoncSettlement,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    let work = || Ok(given(atlas)?.0.plan().settlements.iter().map(Into::into).collect());
    unsafe { list(settlements, capacity, count, work) }
}

/// The nearest settlement that is on the ground.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_atlas_nearest_settlement(
    atlas: Option<&SeasoncAtlas>,
    lat: f64,
    lon: f64,
    settlement: Option<&mut MaybeUninit<SeasoncSettlement>>,
) -> SeasoncStatus {
    answer(settlement, || {
        finite([lat, lon])?;
        Ok(found(given(atlas)?.0.nearest_settlement(lat, lon), "settlement")?.0.into())
    })
}
