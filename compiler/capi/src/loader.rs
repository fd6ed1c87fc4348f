//! Streaming: bodies and cities are prepared on threads that the game lends.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use seasonc_runtime::atlas::Atlas;
use seasonc_runtime::loader::{Budgets, Loader, Survey};

use crate::atlas::SeasoncAtlas;
use crate::boundary::*;
use crate::city::SeasoncCity;
use crate::season::SeasoncSeason;

/// Keeps the bodies and cities that the player is likely to need. Only `seasonc_loader_work` waits.
pub struct SeasoncLoader(Loader);

impl SeasoncLoader {
    fn atlas(&self, body_id: &str) -> Outcome<Option<Arc<Atlas>>> {
        Ok(match self.0.survey(body_id)? {
            Survey::Full(atlas, _) | Survey::Terrain(atlas) => Some(atlas),
            Survey::Names(_) | Survey::None => None,
        })
    }
}

/// It keeps up to `budget` bytes, or 128 MiB if that is 0, and always the player's body.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_loader_open(
    season: Option<&SeasoncSeason>,
    budget: usize,
    loader: Option<&mut MaybeUninit<Box<SeasoncLoader>>>,
) -> SeasoncStatus {
    answer(loader, || {
        let usual = Budgets::default();
        let budgets = if budget == 0 { usual } else { Budgets { body_bytes: budget, ..usual } };
        Ok(Box::new(SeasoncLoader(Loader::new(given(season)?.season.clone(), budgets)?)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn seasonc_loader_free(loader: Option<Box<SeasoncLoader>>) {
    drop(loader);
}

/// Does the most urgent step on this thread, and says whether there was one. Call it from as many
/// threads as you can spare. A body that fails its hash gives its error here, once.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_loader_work(
    loader: Option<&SeasoncLoader>,
    has_worked: Option<&mut MaybeUninit<bool>>,
) -> SeasoncStatus {
    answer(has_worked, || Ok(given(loader)?.0.work()?))
}

/// The player has come to a body. It goes first, and those one gate away move up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_loader_enter(
    loader: Option<&SeasoncLoader>,
    body_id: *const c_char,
    length: usize,
) -> SeasoncStatus {
    guard(|| Ok(given(loader)?.0.enter(unsafe { counted(body_id, length) }?)?))
}

/// The player sees this text. It gives the ids of the bodies that the text names, which move up even
/// if the buffer is too short.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_loader_read(
    loader: Option<&SeasoncLoader>,
    text: *const c_char,
    length: usize,
    body_ids: *mut SeasoncText,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    let work = || {
        let named = given(loader)?.0.read(unsafe { counted(text, length) }?);
        Ok(named.into_iter().map(Into::into).collect())
    };
    unsafe { list(body_ids, capacity, count, work) }
}

/// Like `seasonc_atlas_open` if the body is ready. If not, it gives null and the body moves up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_loader_atlas(
    loader: Option<&SeasoncLoader>,
    body_id: *const c_char,
    length: usize,
    atlas: Option<&mut MaybeUninit<Option<Box<SeasoncAtlas>>>>,
) -> SeasoncStatus {
    answer(atlas, || {
        let ready = given(loader)?.atlas(unsafe { counted(body_id, length) }?)?;
        Ok(ready.map(SeasoncAtlas).map(Box::new))
    })
}

/// Like `seasonc_city_open` if the city is laid out. If not, it gives null and the city moves up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_loader_city(
    loader: Option<&SeasoncLoader>,
    settlement_id: *const c_char,
    length: usize,
    city: Option<&mut MaybeUninit<Option<Box<SeasoncCity>>>>,
) -> SeasoncStatus {
    answer(city, || {
        let loader = given(loader)?;
        let Some(city) = loader.0.city(unsafe { counted(settlement_id, length) }?)? else {
            return Ok(None);
        };
        let atlas = loader.atlas(&city.settlement().body_id)?;
        Ok(atlas.map(|atlas| SeasoncCity::boxed(city, &atlas)))
    })
}
