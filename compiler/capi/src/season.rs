//! Opening a season.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Arc, OnceLock};

use seasonc_runtime::Season;
use seasonc_runtime::city::CityRules;

use crate::boundary::*;

/// An open plan file whose manifest is verified.
pub struct SeasoncSeason {
    pub(crate) season: Arc<Season>,
    city_rules: OnceLock<Arc<CityRules>>,
}

/// What a season holds.
#[repr(C)]
pub struct SeasoncSeasonInfo {
    pub name: SeasoncText,
    pub title: SeasoncText,
    /// In hex.
    pub hash: SeasoncText,
    pub bodies: u32,
    pub strates: u32,
    /// This and the next three describe the capsule for which the routes are proved, or are 0.
    pub player_radius: f64,
    pub player_height: f64,
    pub player_step: f64,
    pub player_slope_degrees: f64,
}

impl SeasoncSeason {
    fn boxed(season: Season) -> Box<Self> {
        Box::new(Self { season: season.into(), city_rules: OnceLock::new() })
    }

    fn body_ids(&self) -> impl Iterator<Item = &str> {
        self.season.manifest().plans.keys().filter_map(|id| id.strip_prefix("body/"))
    }

    pub(crate) fn city_rules(&self) -> Outcome<&Arc<CityRules>> {
        Ok(match self.city_rules.get() {
            Some(rules) => rules,
            None => self.season.city_rules().map(|rules| self.city_rules.get_or_init(|| rules))?,
        })
    }
}

unsafe fn optional<'a>(hash: *const c_char) -> Outcome<Option<&'a str>> {
    (!hash.is_null()).then(|| unsafe { text(hash) }).transpose()
}

/// Opens `plans.db` or `approved.db`. With a null `expected_hash` the file is only checked against
/// itself, which finds damage but not a deliberate change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_season_open(
    path: *const c_char,
    expected_hash: *const c_char,
    season: Option<&mut MaybeUninit<Box<SeasoncSeason>>>,
) -> SeasoncStatus {
    answer(season, || {
        let (path, hash) = unsafe { (text(path)?, optional(expected_hash)?) };
        Ok(SeasoncSeason::boxed(Season::open(path, hash)?))
    })
}

/// Like `seasonc_season_open`, for a file in memory. The bytes are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_season_open_bytes(
    bytes: *const u8,
    length: usize,
    expected_hash: *const c_char,
    season: Option<&mut MaybeUninit<Box<SeasoncSeason>>>,
) -> SeasoncStatus {
    answer(season, || {
        let (bytes, hash) = unsafe { (items(bytes, length)?, optional(expected_hash)?) };
        Ok(SeasoncSeason::boxed(Season::from_bytes(bytes, hash)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_season_free(season: Option<Box<SeasoncSeason>>) {
    drop(season);
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_season_info(
    season: Option<&SeasoncSeason>,
    info: Option<&mut MaybeUninit<SeasoncSeasonInfo>>,
) -> SeasoncStatus {
    answer(info, || {
        let season = given(season)?;
        let manifest = season.season.manifest();
        let sizes = manifest
            .player
            .map(|size| [size.radius_mm, size.height_mm, size.step_mm, size.slope_mdeg]);
        let [player_radius, player_height, player_step, player_slope_degrees] =
            sizes.unwrap_or_default().map(|thousandths| f64::from(thousandths) / 1000.0);
        Ok(SeasoncSeasonInfo {
            name: (&manifest.season).into(),
            title: (&manifest.title).into(),
            hash: (&manifest.hash).into(),
            bodies: season.body_ids().count() as u32,
            strates: season.season.strates().count(),
            player_radius,
            player_height,
            player_step,
            player_slope_degrees,
        })
    })
}

/// The ids of its bodies, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_season_bodies(
    season: Option<&SeasoncSeason>,
    ids: *mut SeasoncText,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    unsafe {
        list(ids, capacity, count, || Ok(given(season)?.body_ids().map(Into::into).collect()))
    }
}
