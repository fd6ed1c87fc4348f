//! The tokens that recipes are composed of.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};

use super::values::{Fault, SchemaVersion, Share, Whole, Within};

/// The landforms that world recipes may name. Rainfall patterns, name styles, biomes and biome
/// overrides are rule tables, because imported terrain uses them too.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Vocabulary {
    /// For editors.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// The version of this format.
    pub schema_version: SchemaVersion,
    /// A title, which affects nothing.
    pub display_name: Option<String>,
    /// Kinds of mountain belt.
    #[serde(default)]
    pub orogen_kinds: Vec<OrogenKind>,
    /// Kinds of old, stable crust.
    #[serde(default)]
    pub craton_kinds: Vec<CratonKind>,
    /// Ages of rock.
    #[serde(default)]
    pub age_bands: Vec<AgeBand>,
    /// Kinds of upland that erosion has left on a craton.
    #[serde(default)]
    pub residual_highlands: Vec<HighlandKind>,
    /// Kinds of basin.
    #[serde(default)]
    pub interior_basins: Vec<BasinKind>,
    /// Ways to scatter islands.
    #[serde(default)]
    pub island_policies: Vec<IslandPolicy>,
    /// Ways to join lands by isthmuses.
    #[serde(default)]
    pub isthmus_policies: Vec<IsthmusPolicy>,
}

/// An entry of one of the vocabulary's lists.
pub trait Entry: Clone + Default {
    /// The list's key.
    const LIST: &'static str;
    fn id(&self) -> &str;
}

macro_rules! entries {
    ($(
        $(#[$doc:meta])* $name:ident in $list:literal { $($(#[$meta:meta])* $field:ident: $type:ty,)+ }
    )+) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub struct $name {
            /// What recipes call it.
            #[serde(skip_serializing)]
            pub id: String,
            /// What people call it.
            #[serde(skip_serializing)]
            pub name: String,
            /// What it means.
            #[serde(skip_serializing)]
            pub definition: String,
            $($(#[$meta])* pub $field: $type,)+
        }

        impl Entry for $name {
            const LIST: &'static str = $list;

            fn id(&self) -> &str {
                &self.id
            }
        }
    )+};
}

entries! {
    /// A kind of mountain belt.
    OrogenKind in "orogenKinds" {
        /// The width of its high part, on a continent 2,400 km wide.
        width_km: Within<5, 1000>,
        /// How much of it is a high plain that rivers have not cut.
        plateau: Share,
        /// How strongly it is folded into parallel ridges.
        folds: Share,
        /// How deep a trough runs along its middle.
        graben: Share,
        /// How much it straightens the coast beside it and steepens the sea floor.
        margin: Share,
        /// The terrane that `biome_rules.csv` sees.
        terrane: String,
    }
    /// A kind of old, stable crust.
    CratonKind in "cratonKinds" {
        /// The usual height of its plains.
        height_m: Within<0, 5000>,
        /// How much its hills stand above them.
        relief_m: Within<0, 5000>,
        /// The terrane that `biome_rules.csv` sees.
        terrane: String,
    }
    /// An age of rock.
    AgeBand in "ageBands" {
        /// From 0, still rising, to 1, the oldest. Old rock is hard and worn down.
        age: Share,
    }
    /// A kind of upland that erosion has left.
    HighlandKind in "residualHighlands" {
        /// Its height above the plains.
        height_m: Within<0, 8000>,
        /// The width of its high part, on a continent 2,400 km wide.
        width_km: Within<5, 1000>,
        /// How much of it is a high plain that rivers have not cut.
        plateau: Share,
    }
    /// A kind of basin.
    BasinKind in "interiorBasins" {
        /// From its middle to its rim, on a continent 2,400 km wide.
        width_km: Within<5, 1000>,
        /// How far its floor sinks towards sea level.
        depth: Share,
        /// How high a swell rings it.
        rim_m: Within<0, 3000>,
    }
    /// A way to scatter islands.
    IslandPolicy in "islandPolicies" {
        /// The groups of islands off each continent.
        groups: Whole<0, 40>,
        /// The islands in a group, which lie on an arc.
        chain: Whole<1, 20>,
        /// From the middle of the largest to its shore, on a continent 2,400 km wide.
        width_km: Within<2, 500>,
        /// The height of the largest.
        height_m: Within<0, 8000>,
    }
    /// A way to join lands by isthmuses.
    IsthmusPolicy in "isthmusPolicies" {
        /// The lands that hang from each continent by an isthmus.
        count: Whole<0, 6>,
        /// Half the width of the neck, on a continent 2,400 km wide.
        width_km: Within<5, 200>,
    }
}

/// An id in a recipe, and the entry that it was found to name. Only the entry's numbers affect a plan.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Token<T> {
    id: String,
    entry: T,
}

/// People get the id, and a cache key the numbers.
impl<T: Serialize> Serialize for Token<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.id.serialize(serializer)
        } else {
            self.entry.serialize(serializer)
        }
    }
}

impl<T: Entry> Token<T> {
    pub(super) fn new(id: &str) -> Self {
        Self { id: id.to_owned(), entry: T::default() }
    }

    /// Takes the last entry with this id, so that later vocabularies win.
    pub(super) fn resolve(&mut self, list: &[T], pointer: String, faults: &mut Vec<Fault>) {
        match list.iter().rfind(|entry| entry.id() == self.id) {
            Some(entry) => self.entry = entry.clone(),
            None => faults.push(Fault {
                pointer,
                message: format!("`{}` is not among the vocabulary's `{}`", self.id, T::LIST),
                choices: Some((self.id.clone(), list.iter().map(|e| e.id().into()).collect())),
            }),
        }
    }
}

impl<T> std::ops::Deref for Token<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.entry
    }
}

impl<'de, T: Entry> Deserialize<'de> for Token<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|id| Self::new(&id))
    }
}

impl<T: Entry> JsonSchema for Token<T> {
    fn schema_name() -> Cow<'static, str> {
        T::LIST.into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "x-tokens": T::LIST })
    }
}

impl Vocabulary {
    /// Adds another's tokens, which replace those with the same id.
    pub fn extend(&mut self, other: Self) {
        self.orogen_kinds.extend(other.orogen_kinds);
        self.craton_kinds.extend(other.craton_kinds);
        self.age_bands.extend(other.age_bands);
        self.residual_highlands.extend(other.residual_highlands);
        self.interior_basins.extend(other.interior_basins);
        self.island_policies.extend(other.island_policies);
        self.isthmus_policies.extend(other.isthmus_policies);
    }

    /// The ids that a list has twice.
    pub fn faults(&self) -> Vec<Fault> {
        fn repeats<T: Entry>(list: &[T]) -> Vec<Fault> {
            let is_repeat =
                |&(at, entry): &(usize, &T)| list[..at].iter().any(|e| e.id() == entry.id());
            let fault = |(at, entry): (usize, &T)| {
                Fault::new(
                    format!("/{}/{at}/id", T::LIST),
                    format!("`{}` is defined twice", entry.id()),
                )
            };
            list.iter().enumerate().filter(is_repeat).map(fault).collect()
        }
        [
            repeats(&self.orogen_kinds),
            repeats(&self.craton_kinds),
            repeats(&self.age_bands),
            repeats(&self.residual_highlands),
            repeats(&self.interior_basins),
            repeats(&self.island_policies),
            repeats(&self.isthmus_policies),
        ]
        .concat()
    }
}
