//! The canonical encoding of a plan's rows, which serves the hash, the cache and publishing.
//!
//! ```text
//! plan    = section*                       one for each table with rows, in the schema's order
//! section = text(table) integer(row count) value*        row by row, in the columns' order
//! value   = 0x00                           NULL
//!         | 0x01 i64                       INTEGER
//!         | 0x02 u32(length) bytes         TEXT, as UTF-8
//!         | 0x03 u32(length) bytes         BLOB
//!         | 0x04                           a compressed BLOB, whose bytes are left out
//! ```
//!
//! Numbers are little-endian. `plan_id` and `row_index` are not encoded.

use super::{Column, Error, Table, Value};

const NULL: u8 = 0;
const INTEGER: u8 = 1;
const TEXT: u8 = 2;
const BLOB: u8 = 3;
const COMPRESSED: u8 = 4;

/// What one planner made for one body or strate. Declared with `plan!`.
pub trait Plan: Sized {
    /// Its tables, in the schema's order.
    const TABLES: &'static [&'static Table];
    /// Encodes it.
    fn to_rows(&self) -> Rows;
    /// Decodes it.
    fn from_rows(rows: &Rows) -> Result<Self, Error>;
}

/// A plan's share of one table: a row, or a `Vec` of rows. Declared with `table!`.
pub trait Section: Sized {
    /// The table.
    const TABLE: &'static Table;
    /// Appends the section.
    fn write_section(&self, rows: &mut Rows);
    /// Reads the section.
    fn read_section(reader: &mut RowReader) -> Result<Self, Error>;
}

/// A plan, encoded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rows {
    /// What the plan's hash covers.
    pub canonical: Vec<u8>,
    /// The compressed BLOBs in their order, each after its length.
    pub compressed: Vec<u8>,
}

impl Rows {
    /// The plan's hash.
    pub fn hash(&self) -> blake3::Hash {
        blake3::hash(&self.canonical)
    }

    /// A cursor at the first section.
    pub fn reader(&self) -> RowReader<'_> {
        RowReader { canonical: &self.canonical, compressed: &self.compressed }
    }

    /// Starts a section, whose values must follow.
    pub(crate) fn begin(&mut self, table: &Table, row_count: usize) {
        if row_count > 0 {
            self.push(Value::Text(table.name));
            self.push(Value::Integer(row_count as i64));
        }
    }

    pub(crate) fn push(&mut self, value: Value) {
        fn sized(out: &mut Vec<u8>, bytes: &[u8]) {
            let length = u32::try_from(bytes.len()).expect("SQLite holds no value of 4 GiB");
            out.extend(length.to_le_bytes());
            out.extend(bytes);
        }
        let out = &mut self.canonical;
        match value {
            Value::Null => out.push(NULL),
            Value::Integer(number) => {
                out.push(INTEGER);
                out.extend(number.to_le_bytes());
            }
            Value::Text(text) => {
                out.push(TEXT);
                sized(out, text.as_bytes());
            }
            Value::Blob(bytes) => {
                out.push(BLOB);
                sized(out, bytes);
            }
            Value::Compressed(bytes) => {
                out.push(COMPRESSED);
                sized(&mut self.compressed, bytes);
            }
        }
    }
}

/// A cursor over encoded rows.
#[derive(Clone, Debug)]
pub struct RowReader<'a> {
    canonical: &'a [u8],
    compressed: &'a [u8],
}

impl<'a> RowReader<'a> {
    /// Enters the table's section and gives its number of rows: 0 when the plan has none there.
    pub fn enter(&mut self, table: &Table) -> usize {
        let mut ahead = self.clone();
        if ahead.next() == Some(Value::Text(table.name))
            && let Some(Value::Integer(row_count)) = ahead.next()
        {
            *self = ahead;
            return usize::try_from(row_count).unwrap_or(0);
        }
        0
    }

    pub(crate) fn column<T: Column>(&mut self, table: &str, column: &str) -> Result<T, Error> {
        let value = self.next().and_then(T::read);
        value.ok_or_else(|| Error::damaged(format_args!("{table}.{column} holds a bad value")))
    }
}

impl<'a> Iterator for RowReader<'a> {
    type Item = Value<'a>;

    fn next(&mut self) -> Option<Value<'a>> {
        fn array<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
            bytes.split_off(..N)?.try_into().ok()
        }
        fn sized<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
            let length = u32::from_le_bytes(array(bytes)?);
            bytes.split_off(..length as usize)
        }
        let bytes = &mut self.canonical;
        Some(match *bytes.split_off_first()? {
            NULL => Value::Null,
            INTEGER => Value::Integer(i64::from_le_bytes(array(bytes)?)),
            TEXT => Value::Text(str::from_utf8(sized(bytes)?).ok()?),
            BLOB => Value::Blob(sized(bytes)?),
            COMPRESSED => Value::Compressed(sized(&mut self.compressed)?),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::season::{Compressed, Packed, plan, table};

    table! {
        /// A row with a column of each storage.
        pub struct Crate in "crates" {
            /// Signed.
            weight: i32,
            /// Nullable.
            label: Option<String>,
            /// Packed.
            contents: Packed<Vec<u16>>,
            /// Not hashed.
            picture: Compressed,
        }
    }

    plan! {
        /// One table.
        pub struct Cargo {
            /// Any number.
            crates: Vec<Crate>,
        }
    }

    fn cargo(picture: &[u8]) -> Cargo {
        let (contents, picture) = (Packed(vec![1, 300]), Compressed(picture.to_vec()));
        Cargo { crates: vec![Crate { weight: -2, label: None, contents, picture }] }
    }

    #[test]
    fn rows_are_encoded_as_specified() {
        let expected = [
            b"\x02\x06\0\0\0crates".as_slice(),
            b"\x01\x01\0\0\0\0\0\0\0",
            b"\x01\xfe\xff\xff\xff\xff\xff\xff\xff",
            b"\0",
            b"\x03\x04\0\0\0\x02\x01\xac\x02",
            b"\x04",
        ];
        assert_eq!(cargo(b"abc").to_rows().canonical, expected.concat());
    }

    #[test]
    fn compressed_bytes_come_back_but_are_not_hashed() {
        let rows = cargo(b"abc").to_rows();
        assert_eq!(Cargo::from_rows(&rows).unwrap(), cargo(b"abc"));
        assert_eq!(rows.hash(), cargo(b"other").to_rows().hash());
    }

    proptest! {
        #[test]
        fn cut_rows_are_refused(length in 21_usize..40) {
            let mut rows = cargo(b"abc").to_rows();
            rows.canonical.truncate(length);
            prop_assert!(Cargo::from_rows(&rows).is_err());
        }
    }
}
