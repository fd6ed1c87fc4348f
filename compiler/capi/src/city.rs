//! A city, down to its tiles.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Arc, RwLock};

use seasonc_runtime::Error;
use seasonc_runtime::atlas::Atlas;
use seasonc_runtime::city::{
    CHUNK_TILES, Changes, ChunkPos, City, Fixture, Fortunes, Ground, LocalFrame, Plot, Tile, Zoning,
};

use crate::atlas::SeasoncAtlas;
use crate::boundary::*;
use crate::life::SeasoncCondition;
use crate::season::SeasoncSeason;

/// The tiles in a chunk: 64 rows of 64, each half a metre square.
pub const SEASONC_CHUNK_TILES: usize = 4096;

/// A settlement's districts and streets. Each handle has changed tiles and prosperity of its own.
pub struct SeasoncCity {
    pub(crate) city: Arc<City>,
    frame: Option<LocalFrame>,
    /// Made when first needed, since that hashes the city's geometry.
    pub(crate) changes: RwLock<Option<Changes>>,
    pub(crate) fortunes: RwLock<Fortunes>,
}

impl SeasoncCity {
    pub(crate) fn boxed(city: Arc<City>, atlas: &Atlas) -> Box<Self> {
        let frame = atlas.grid().and_then(|grid| LocalFrame::new(city.settlement(), grid));
        let fortunes = Fortunes::new(&city).into();
        Box::new(Self { city, frame, changes: RwLock::default(), fortunes })
    }
}

#[repr(C)]
pub struct SeasoncCityInfo {
    /// The column and the row of its top left chunk.
    pub first_chunk: [i32; 2],
    /// How many chunks it has across and down.
    pub chunks: [i32; 2],
    pub districts: u32,
    /// A hash of all that its tiles follow from, by which a save can tell that they moved.
    pub geometry_hash: [u8; 32],
}

/// What the tiles of one lot, or of one stretch of street, have in common.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SeasoncPlot {
    /// From 0, or -1 in the outskirts.
    pub district: i32,
    /// A code for `seasonc_zoning_name`, or -1 on a street.
    pub zoning: i8,
    /// 0 without a building.
    pub storeys: u8,
    /// Which of a contested city's two street plans it belongs to.
    pub quarter: u8,
    /// The same on all of a lot and unlike its neighbours', for picking roofs and paint.
    pub variant: u8,
    pub condition: SeasoncCondition,
    /// Whether its lamps and windows are lit, and people spawn on it.
    pub is_lit: bool,
}

/// Each array but the last runs by rows.
#[repr(C)]
pub struct SeasoncChunk {
    /// Codes for `seasonc_ground_name`.
    pub ground: [u8; SEASONC_CHUNK_TILES],
    /// Codes for `seasonc_fixture_name`.
    pub fixtures: [u8; SEASONC_CHUNK_TILES],
    pub is_walkable: [bool; SEASONC_CHUNK_TILES],
    /// Indices into `plots`.
    pub plot_indices: [u8; SEASONC_CHUNK_TILES],
    pub plots: [SeasoncPlot; 256],
}

impl SeasoncPlot {
    fn new(plot @ Plot { storeys, quarter, variant, .. }: Plot, fortunes: &Fortunes) -> Self {
        Self {
            district: plot.district.map_or(-1, i32::from),
            zoning: plot.zoning.map_or(-1, |zoning| zoning as i8),
            storeys,
            quarter,
            variant,
            condition: fortunes.condition(plot).into(),
            is_lit: fortunes.is_lit(plot),
        }
    }
}

/// Lays out the settlement of an atlas whose full id is those `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_city_open(
    season: Option<&SeasoncSeason>,
    atlas: Option<&SeasoncAtlas>,
    settlement_id: *const c_char,
    length: usize,
    city: Option<&mut MaybeUninit<Box<SeasoncCity>>>,
) -> SeasoncStatus {
    answer(city, || {
        let (atlas, id) = (&given(atlas)?.0, unsafe { counted(settlement_id, length) }?);
        let settlement = found(atlas.settlement(id), "settlement")?;
        let city = City::new(settlement, given(season)?.city_rules()?).map_err(Error::from)?;
        Ok(SeasoncCity::boxed(city.into(), atlas))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_city_free(city: Option<Box<SeasoncCity>>) {
    drop(city);
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_city_info(
    city: Option<&SeasoncCity>,
    info: Option<&mut MaybeUninit<SeasoncCityInfo>>,
) -> SeasoncStatus {
    answer(info, || {
        let city = &given(city)?.city;
        let sides = [&city.bounds().columns, &city.bounds().rows];
        Ok(SeasoncCityInfo {
            first_chunk: sides.map(|tiles| tiles.start.div_euclid(CHUNK_TILES)),
            chunks: sides.map(|tiles| (tiles.end - tiles.start) / CHUNK_TILES),
            districts: city.districts().len() as u32,
            geometry_hash: city.geometry_hash().into(),
        })
    })
}

/// Derives one chunk, with its changed tiles. With the city's main edge at the top, x runs right and y down.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_city_chunk(
    city: Option<&SeasoncCity>,
    x: i32,
    y: i32,
    chunk: Option<&mut MaybeUninit<SeasoncChunk>>,
) -> SeasoncStatus {
    answer(chunk, || {
        let (city, position) = (given(city)?, ChunkPos { x, y });
        let mut chunk = city.city.chunk(position)?;
        read(&city.changes).iter().for_each(|changes| changes.apply(position, &mut chunk));
        let fortunes = read(&city.fortunes);
        let tile = |at: usize| Tile { ground: chunk.ground[at], fixture: chunk.fixtures[at] };
        Ok(SeasoncChunk {
            ground: chunk.ground.map(|ground| ground as u8),
            fixtures: chunk.fixtures.map(|fixture| fixture as u8),
            is_walkable: std::array::from_fn(|at| tile(at).is_walkable()),
            plot_indices: *chunk.plot_indices,
            plots: std::array::from_fn(|at| {
                chunk
                    .plots
                    .get(at)
                    .map(|plot| SeasoncPlot::new(*plot, &fortunes))
                    .unwrap_or_default()
            }),
        })
    })
}

/// A place on a body, in degrees.
#[repr(C)]
pub struct SeasoncDegrees {
    pub lat: f64,
    pub lon: f64,
}

/// Where a point given in tiles lies on its body, unless the city is in orbit.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_city_degrees(
    city: Option<&SeasoncCity>,
    x: f64,
    y: f64,
    degrees: Option<&mut MaybeUninit<SeasoncDegrees>>,
) -> SeasoncStatus {
    answer(degrees, || {
        let (lat, lon) = found(given(city)?.frame, "place in orbit")?.to_degrees(finite([x, y])?);
        Ok(SeasoncDegrees { lat, lon })
    })
}

/// A word such as `road`, which lasts for good. Past the last code it is empty.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_ground_name(code: u8) -> SeasoncText {
    Ground::ALL.get(usize::from(code)).map_or("", |ground| ground.as_str()).into()
}

/// Like `seasonc_ground_name`, as in `wall`.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_fixture_name(code: u8) -> SeasoncText {
    Fixture::ALL.get(usize::from(code)).map_or("", |fixture| fixture.as_str()).into()
}

/// Like `seasonc_ground_name`, as in `residential`.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_zoning_name(code: i8) -> SeasoncText {
    Zoning::ALL.get(code as usize).map_or("", |zoning| zoning.as_str()).into()
}
