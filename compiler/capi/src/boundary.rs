//! What crosses to C: statuses, pointers, buffers and text.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use seasonc_runtime::Error;
use seasonc_runtime::city::CityError;
use seasonc_runtime::strate::EditError;

/// How a call ended.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum SeasoncStatus {
    Ok = 0,
    /// A pointer is null.
    NullPointer = 1,
    /// A number is not finite or breaks a limit, or a text is not UTF-8.
    InvalidArgument = 2,
    /// The buffer is too short, and `count` holds the length that it needs.
    ShortBuffer = 3,
    /// There is no such thing, or nothing at that place.
    NotFound = 4,
    /// The plan file cannot be read.
    Unreadable = 5,
    /// The plan file, the edit log or the save is cut short or altered.
    Damaged = 6,
    /// The plan file is another season or another build.
    UnexpectedHash = 7,
    /// A later release wrote the plan file, the edit or the save.
    Unsupported = 8,
    /// This thread does not compute the field as the compiler did.
    SelfTestFailed = 9,
    /// The automatic edit would break the route.
    BreaksRoute = 10,
    /// An edit is missing before this one, or it was applied already.
    LogGap = 11,
    /// The edit was made in another season or after other edits, or the save in other streets.
    WrongDigest = 12,
    /// A fault in the library.
    Internal = 13,
}

/// UTF-8 that does not end in a zero: print it with `%.*s`. It lasts as long as its handle.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SeasoncText {
    pub bytes: *const c_char,
    pub length: usize,
}

/// A point or a vector.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SeasoncVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

pub(crate) struct Failure(pub SeasoncStatus, pub String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, in English. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn seasonc_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs a call, and lets no panic out.
#[inline]
pub(crate) fn guard(work: impl FnOnce() -> Outcome) -> SeasoncStatus {
    let panicked = |_| Err(Failure(SeasoncStatus::Internal, "the library panicked".into()));
    let Err(Failure(status, reason)) =
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked)
    else {
        return SeasoncStatus::Ok;
    };
    let reason = CString::new(reason.replace('\0', " ")).unwrap_or_default();
    // A thread that is ending has nobody left to ask.
    let _ = LAST_ERROR.try_with(|message| message.replace(reason));
    status
}

/// Runs a call with one result, unless there is nowhere to put that.
#[inline]
pub(crate) fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> Outcome<T>,
) -> SeasoncStatus {
    guard(|| {
        let out = given(out)?;
        out.write(work()?);
        Ok(())
    })
}

/// Runs a call whose results go into the caller's buffer.
pub(crate) unsafe fn list<T>(
    buffer: *mut T,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    work: impl FnOnce() -> Outcome<Vec<T>>,
) -> SeasoncStatus {
    guard(|| {
        let (count, room) = (given(count)?, unsafe { room(buffer, capacity) }?);
        let items = work()?;
        count.write(items.len());
        fits(items.len(), capacity)?;
        fill(room, items);
        Ok(())
    })
}

fn fits(needed: usize, capacity: usize) -> Outcome {
    let short =
        || Failure(SeasoncStatus::ShortBuffer, format!("the buffer needs room for {needed}"));
    (needed <= capacity).then_some(()).ok_or_else(short)
}

pub(crate) fn fill<T>(room: &mut [MaybeUninit<T>], items: impl IntoIterator<Item = T>) {
    room.iter_mut().zip(items).for_each(|(slot, item)| *slot = MaybeUninit::new(item));
}

#[inline]
pub(crate) fn given<T>(pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or_else(|| Failure(SeasoncStatus::NullPointer, "a pointer is null".into()))
}

pub(crate) fn found<T>(thing: Option<T>, what: &str) -> Outcome<T> {
    thing.ok_or_else(|| Failure(SeasoncStatus::NotFound, format!("there is no such {what}")))
}

#[inline]
pub(crate) fn require(holds: bool, rule: &'static str) -> Outcome {
    holds.then_some(()).ok_or_else(|| Error::Invalid(rule).into())
}

#[inline]
pub(crate) fn finite<const N: usize>(numbers: impl Into<[f64; N]>) -> Outcome<[f64; N]> {
    let numbers = numbers.into();
    require(numbers.iter().all(|number| number.is_finite()), "a coordinate is not finite")?;
    Ok(numbers)
}

#[inline]
pub(crate) fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}

/// An empty array may be null.
fn array<T>(first: *const T, count: usize) -> Outcome<*mut T> {
    require(count <= isize::MAX.unsigned_abs() / size_of::<T>(), "a length is too great")?;
    let first = if count == 0 { std::ptr::dangling() } else { first };
    given(Some(first.cast_mut()).filter(|first| !first.is_null()))
}

pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize) -> Outcome<&'a [T]> {
    Ok(unsafe { std::slice::from_raw_parts(array(first, count)?, count) })
}

pub(crate) unsafe fn room<'a, T>(first: *mut T, count: usize) -> Outcome<&'a mut [MaybeUninit<T>]> {
    Ok(unsafe { std::slice::from_raw_parts_mut(array(first, count)?.cast(), count) })
}

pub(crate) unsafe fn text<'a>(start: *const c_char) -> Outcome<&'a str> {
    unsafe { counted(start, CStr::from_ptr(array(start, 1)?).count_bytes()) }
}

pub(crate) unsafe fn counted<'a>(start: *const c_char, length: usize) -> Outcome<&'a str> {
    let bytes = unsafe { items(start.cast(), length) }?;
    str::from_utf8(bytes).map_err(|_| Error::Invalid("a text is not UTF-8").into())
}

impl<T: AsRef<str> + ?Sized> From<&T> for SeasoncText {
    fn from(text: &T) -> Self {
        let text = Some(text.as_ref()).filter(|text| !text.is_empty());
        // An empty string's own pointer leads nowhere.
        Self {
            bytes: text.map_or(c"".as_ptr(), |text| text.as_ptr().cast()),
            length: text.map_or(0, str::len),
        }
    }
}

impl From<SeasoncVec3> for [f64; 3] {
    fn from(SeasoncVec3 { x, y, z }: SeasoncVec3) -> Self {
        [x, y, z]
    }
}

impl<T: Into<f64>> From<[T; 3]> for SeasoncVec3 {
    fn from(axes: [T; 3]) -> Self {
        let [x, y, z] = axes.map(Into::into);
        Self { x, y, z }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Unreadable(_) => SeasoncStatus::Unreadable,
            Error::UnexpectedHash { .. } => SeasoncStatus::UnexpectedHash,
            Error::Unsupported { .. } => SeasoncStatus::Unsupported,
            Error::NotFound(_) => SeasoncStatus::NotFound,
            Error::Invalid(_) => SeasoncStatus::InvalidArgument,
            Error::SelfTest(_) => SeasoncStatus::SelfTestFailed,
            _ => SeasoncStatus::Damaged,
        };
        Self(status, error.to_string())
    }
}

impl From<EditError> for Failure {
    fn from(error: EditError) -> Self {
        let status = match error {
            EditError::Season(error) => return error.into(),
            EditError::Unfit(_) => SeasoncStatus::InvalidArgument,
            EditError::BreaksRoute(_) => SeasoncStatus::BreaksRoute,
            EditError::Gap { .. } => SeasoncStatus::LogGap,
            EditError::WrongDigest(_) => SeasoncStatus::WrongDigest,
            EditError::Version(_) => SeasoncStatus::Unsupported,
            _ => SeasoncStatus::Damaged,
        };
        Self(status, error.to_string())
    }
}

impl From<CityError> for Failure {
    fn from(error: CityError) -> Self {
        let status = match error {
            CityError::DamagedSave => SeasoncStatus::Damaged,
            CityError::NewerSave(_) => SeasoncStatus::Unsupported,
            CityError::OtherGeometry => SeasoncStatus::WrongDigest,
            _ => SeasoncStatus::NotFound,
        };
        Self(status, error.to_string())
    }
}
