//! Where a recipe, its intents or an outline was written, so that a fault is shown at its line.

use std::sync::Arc;

use seasonc_planners::genesis::document::Fault;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::diagnostics::{Diagnostic, Place};
use crate::ingest::Document;
use crate::ingest::read::{front_matter, yaml};
use crate::text::{Lines, decode, fold, suggest};

const CODE: &str = "bad-recipe";

#[derive(Clone, Debug)]
pub(super) enum Source {
    /// One of the project's files.
    File(Arc<Document>),
    /// A default, which has no file to show.
    Embedded(Arc<Document>),
    /// A document of a draft, which lies at that pointer in it.
    Draft { pointer: &'static str, value: Value },
    /// The value of a field, in the page or sheet at `on_disk`.
    Field { name: &'static str, value: Value, place: Place, on_disk: std::path::PathBuf },
}

impl Source {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Box<Diagnostic>> {
        match self {
            Self::File(document) | Self::Embedded(document) => {
                document.parse().map_err(|fault| Diagnostic { code: CODE.into(), ..*fault }.into())
            }
            Self::Field { value, .. } | Self::Draft { value, .. } => {
                serde_path_to_error::deserialize(value).map_err(|error| {
                    let step = |segment: &Segment| match segment {
                        Segment::Seq { index } => format!("/{index}"),
                        Segment::Map { key } | Segment::Enum { variant: key } => format!("/{key}"),
                        Segment::Unknown => String::new(),
                    };
                    let fault = Diagnostic::from_serde(CODE, &error.inner().to_string());
                    self.placed(&String::from_iter(error.path().iter().map(step)), fault).into()
                })
            }
        }
    }

    /// The place of the value at a JSON pointer. In a field, its first step is the field's name.
    pub fn place(&self, pointer: &str) -> Option<Place> {
        match self {
            Self::File(document) => Some(document.place(pointer)),
            Self::Embedded(_) | Self::Draft { .. } => None,
            Self::Field { name, place, on_disk, .. } => {
                let within_page = || {
                    let page = decode(&std::fs::read(on_disk).ok()?).into_owned();
                    let root = yaml::parse(&page, front_matter::find(&page)?.bytes).ok()?;
                    let yaml::Value::Map(pairs) = &root.value else { return None };
                    let (_, value) = pairs
                        .iter()
                        .find(|(key, _)| key.text().map(fold).as_deref() == Some(name))?;
                    let node = value.nearest(pointer.strip_prefix('/')?.strip_prefix(name)?);
                    Some(Place::new(&place.file, Lines::new(&page).position(node.bytes.clone())))
                };
                within_page().or_else(|| Some(place.clone()))
            }
        }
    }

    pub fn diagnose(&self, Fault { pointer, message, choices }: Fault) -> Diagnostic {
        let hint = choices.filter(|(_, known)| !known.is_empty());
        let hint = hint.map(|(typed, known)| suggest(&typed, known.iter().map(String::as_str)));
        self.placed(&pointer, Diagnostic { hint, ..Diagnostic::new(CODE, message) })
    }

    /// A draft has no lines, so its faults get the pointer as their field.
    pub fn placed(&self, pointer: &str, fault: Diagnostic) -> Diagnostic {
        match self {
            Self::Draft { pointer: root, .. } => {
                Diagnostic { field: Some(format!("{root}{pointer}")), ..fault }
            }
            _ => Diagnostic { place: self.place(pointer), ..fault },
        }
    }
}
