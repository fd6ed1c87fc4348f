//! The one mapping between plan types and rows.

/// Declares a row type and its SQL table. Each field is a public [`Column`](super::Column).
macro_rules! table {
    ($(#[$attribute:meta])* pub struct $row:ident in $name:literal {
        $($(#[$field_attribute:meta])* $field:ident: $type:ty),+ $(,)?
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        pub struct $row {
            $($(#[$field_attribute])* pub $field: $type),+
        }

        const _: () = {
            use $crate::season::{Column, ColumnSchema, Error, RowReader, Rows, Section, Table};

            const TABLE: &Table = &Table {
                name: $name,
                columns: &[$(ColumnSchema {
                    name: stringify!($field),
                    storage: <$type as Column>::STORAGE,
                    nullable: <$type as Column>::NULLABLE,
                }),+],
            };

            fn write(section: &[$row], rows: &mut Rows) {
                rows.begin(TABLE, section.len());
                for row in section {
                    $(Column::write(&row.$field, rows);)+
                }
            }

            fn read(reader: &mut RowReader) -> Result<$row, Error> {
                Ok($row { $($field: reader.column($name, stringify!($field))?),+ })
            }

            impl Section for Vec<$row> {
                const TABLE: &'static Table = TABLE;

                fn write_section(&self, rows: &mut Rows) {
                    write(self, rows);
                }

                fn read_section(reader: &mut RowReader) -> Result<Self, Error> {
                    (0..reader.enter(TABLE)).map(|_| read(reader)).collect()
                }
            }

            impl Section for $row {
                const TABLE: &'static Table = TABLE;

                fn write_section(&self, rows: &mut Rows) {
                    write(std::slice::from_ref(self), rows);
                }

                fn read_section(reader: &mut RowReader) -> Result<Self, Error> {
                    match reader.enter(TABLE) {
                        1 => read(reader),
                        _ => Err(Error::damaged(concat!($name, " must have one row a plan"))),
                    }
                }
            }
        };
    };
}

/// Declares a plan. Each field is a public [`Section`](super::Section): one row, or a `Vec`.
macro_rules! plan {
    ($(#[$attribute:meta])* pub struct $plan:ident {
        $($(#[$field_attribute:meta])* $field:ident: $type:ty),+ $(,)?
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        pub struct $plan {
            $($(#[$field_attribute])* pub $field: $type),+
        }

        const _: () = {
            use $crate::season::{Error, Plan, Rows, Section, Table};

            impl Plan for $plan {
                const TABLES: &'static [&'static Table] = &[$(<$type as Section>::TABLE),+];

                fn to_rows(&self) -> Rows {
                    let mut rows = Rows::default();
                    $(self.$field.write_section(&mut rows);)+
                    rows
                }

                fn from_rows(rows: &Rows) -> Result<Self, Error> {
                    let mut reader = rows.reader();
                    Ok(Self { $($field: Section::read_section(&mut reader)?),+ })
                }
            }
        };
    };
}

/// Declares an enum that is stored, printed and parsed as the given words.
macro_rules! text_enum {
    ($(#[$attribute:meta])* pub enum $name:ident {
        $($(#[$variant_attribute:meta])* $variant:ident = $text:literal),+ $(,)?
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_attribute])* #[serde(rename = $text)] $variant),+
        }

        impl $name {
            /// Every value, in the order of declaration.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// Its word in tables and files.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text),+
                }
            }

            /// The value that has this word.
            pub fn parse(text: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.as_str() == text)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }

        impl $crate::season::Column for $name {
            const STORAGE: $crate::season::Storage = $crate::season::Storage::Text;

            fn write(&self, rows: &mut $crate::season::Rows) {
                rows.push($crate::season::Value::Text(self.as_str()));
            }

            fn read(value: $crate::season::Value) -> Option<Self> {
                let $crate::season::Value::Text(text) = value else { return None };
                Self::parse(text)
            }
        }
    };
}

pub(crate) use {plan, table, text_enum};
