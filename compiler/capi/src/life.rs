//! What a game changes in a city: its tiles, which a save keeps, and its districts' prosperity.

use std::mem::MaybeUninit;

use seasonc_runtime::Error;
use seasonc_runtime::city::{Changes, Condition, Fixture, Ground, Tile, TilePos};

use crate::boundary::*;
use crate::city::SeasoncCity;

/// The state in which to draw a district.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub enum SeasoncCondition {
    #[default]
    Broken,
    Cracked,
    Worn,
    Intact,
}

/// A square of 512 tiles.
#[repr(C)]
pub struct SeasoncDistrict {
    /// A word such as `residential`, which lasts for good.
    pub kind: SeasoncText,
    /// The column and the row of its top left tile.
    pub first_tile: [i32; 2],
    /// The prosperity that the season gave it, in thousandths.
    pub baseline: u16,
    /// What the game last said.
    pub prosperity: u16,
    /// While the city lives.
    pub condition: SeasoncCondition,
}

impl From<Condition> for SeasoncCondition {
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::Broken => Self::Broken,
            Condition::Cracked => Self::Cracked,
            Condition::Worn => Self::Worn,
            Condition::Intact => Self::Intact,
        }
    }
}

impl SeasoncCity {
    fn change<T>(&self, work: impl FnOnce(&mut Changes) -> T) -> T {
        work(write(&self.changes).get_or_insert_with(|| Changes::new(&self.city)))
    }
}

/// Replaces a tile in every chunk that is derived from now on. It takes the codes of a chunk.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_city_set_tile(
    city: Option<&SeasoncCity>,
    x: i32,
    y: i32,
    ground: u8,
    fixture: u8,
) -> SeasoncStatus {
    guard(|| {
        let codes =
            Ground::ALL.get(usize::from(ground)).zip(Fixture::ALL.get(usize::from(fixture)));
        let (&ground, &fixture) = codes.ok_or(Error::Invalid("there is no such code"))?;
        let tile = Tile { ground, fixture };
        Ok(given(city)?.change(|changes| changes.set(TilePos { x, y }, tile))?)
    })
}

/// Lets a tile be as derived again.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_city_revert_tile(
    city: Option<&SeasoncCity>,
    x: i32,
    y: i32,
) -> SeasoncStatus {
    guard(|| given(city).map(|city| city.change(|changes| changes.revert(TilePos { x, y }))))
}

/// Its changed tiles, for a save. Equal changes give equal bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_city_save(
    city: Option<&SeasoncCity>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    unsafe { list(bytes, capacity, count, || Ok(given(city)?.change(|changes| changes.encode()))) }
}

/// Puts a save's changed tiles in place of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_city_restore(
    city: Option<&SeasoncCity>,
    bytes: *const u8,
    length: usize,
) -> SeasoncStatus {
    guard(|| {
        let city = given(city)?;
        let changes = Changes::decode(unsafe { items(bytes, length) }?, &city.city)?;
        *write(&city.changes) = Some(changes);
        Ok(())
    })
}

/// What the `district` of a plot indexes, from the city's hub outwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seasonc_city_districts(
    city: Option<&SeasoncCity>,
    districts: *mut SeasoncDistrict,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> SeasoncStatus {
    let work = || {
        let city = given(city)?;
        let fortunes = read(&city.fortunes);
        let both = city.city.districts().iter().zip(fortunes.districts());
        Ok(Vec::from_iter(both.map(|(district, state)| SeasoncDistrict {
            kind: district.kind.as_str().into(),
            first_tile: [district.first_tile.x, district.first_tile.y],
            baseline: state.baseline,
            prosperity: state.current,
            condition: state.condition.into(),
        })))
    };
    unsafe { list(districts, capacity, count, work) }
}

/// Moves a district's prosperity, in thousandths. Only when its condition has changed need it be
/// drawn again, and a value that hovers at a threshold does not change it.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_city_set_prosperity(
    city: Option<&SeasoncCity>,
    district: u32,
    prosperity: u16,
    has_changed: Option<&mut MaybeUninit<bool>>,
) -> SeasoncStatus {
    answer(has_changed, || Ok(write(&given(city)?.fortunes).set(district as usize, prosperity)?))
}

/// A city that is not alive is a ghost town: all of it is broken and dark.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_city_set_alive(
    city: Option<&SeasoncCity>,
    is_alive: bool,
) -> SeasoncStatus {
    guard(|| given(city).map(|city| write(&city.fortunes).is_alive = is_alive))
}
