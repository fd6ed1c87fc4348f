//! The Rust types that a plan's column may have. None is a float, so that rows hash alike everywhere.

use std::ops::{Deref, DerefMut};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Rows;
use crate::Seed;

/// One cell of a plan table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// SQL's NULL.
    Null,
    /// An INTEGER.
    Integer(i64),
    /// A TEXT.
    Text(&'a str),
    /// A BLOB.
    Blob(&'a [u8]),
    /// A BLOB that the plan's hash leaves out.
    Compressed(&'a [u8]),
}

/// How a column is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// As an INTEGER.
    Integer,
    /// As TEXT.
    Text,
    /// As a BLOB.
    Blob,
    /// As a BLOB that the plan's hash leaves out.
    Compressed,
}

/// A type that fills one column.
pub trait Column: Sized {
    /// How it is stored.
    const STORAGE: Storage;
    /// Whether it may be NULL.
    const NULLABLE: bool = false;
    /// Appends the value.
    fn write(&self, rows: &mut Rows);
    /// Reads a value back, unless it is of another type or out of range.
    fn read(value: Value) -> Option<Self>;
}

/// A list or a tree in one BLOB, in postcard's wire format: thousands of rows would cost more
/// than planning them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Packed<T>(pub T);

/// Bytes that differ between zstd versions, and so stay out of the plan's hash. Their row must
/// hold the hash of what they decode to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compressed(pub Vec<u8>);

impl<T> Deref for Packed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Packed<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A plan as JSON is for reading, so this shows the size alone.
impl Serialize for Compressed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{} bytes", self.0.len()))
    }
}

/// Implements [`Column`] from one expression for each direction.
macro_rules! column {
    ($($type:ty),+ as $storage:ident: |$this:ident| $write:expr, |$stored:ident| $read:expr) => {$(
        impl Column for $type {
            const STORAGE: Storage = Storage::$storage;

            fn write(&self, rows: &mut Rows) {
                let $this = self;
                rows.push(Value::$storage($write));
            }

            fn read(value: Value) -> Option<Self> {
                let Value::$storage($stored) = value else { return None };
                $read
            }
        }
    )+};
}

column!(u8, u16, u32, i16, i32 as Integer: |this| i64::from(*this), |n| n.try_into().ok());
column!(i64 as Integer: |this| *this, |n| Some(n));
column!(u64 as Integer: |this| this.cast_signed(), |n| Some(n.cast_unsigned()));
column!(bool as Integer: |this| i64::from(*this), |n| (n >> 1 == 0).then_some(n == 1));
column!(Seed as Integer: |this| this.bits().cast_signed(), |n| Some(Seed::from_bits(n.cast_unsigned())));
column!(String as Text: |this| this, |text| Some(text.to_owned()));
column!(Vec<u8> as Blob: |this| this, |bytes| Some(bytes.to_vec()));
column!(blake3::Hash as Blob: |this| this.as_bytes(), |bytes| blake3::Hash::from_slice(bytes).ok());
column!(Compressed as Compressed: |this| &this.0, |bytes| Some(Compressed(bytes.to_vec())));

impl<T: Serialize + DeserializeOwned> Column for Packed<T> {
    const STORAGE: Storage = Storage::Blob;

    fn write(&self, rows: &mut Rows) {
        let bytes = postcard::to_stdvec(&self.0).expect("packed types have known lengths");
        rows.push(Value::Blob(&bytes));
    }

    fn read(value: Value) -> Option<Self> {
        let Value::Blob(bytes) = value else { return None };
        let (unpacked, rest) = postcard::take_from_bytes(bytes).ok()?;
        rest.is_empty().then_some(Self(unpacked))
    }
}

impl<T: Column> Column for Option<T> {
    const STORAGE: Storage = T::STORAGE;
    const NULLABLE: bool = true;

    fn write(&self, rows: &mut Rows) {
        match self {
            Some(value) => value.write(rows),
            None => rows.push(Value::Null),
        }
    }

    fn read(value: Value) -> Option<Self> {
        match value {
            Value::Null => Some(None),
            _ => T::read(value).map(Some),
        }
    }
}
