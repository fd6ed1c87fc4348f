//! The files in `schema/`, made from the types and the migrations that they describe.

use std::path::Path;

use anyhow::Result;
use schemars::{JsonSchema, schema_for};
use seasonc_planners::genesis::document;
use seasonc_planners::strate::RecipeFile;
use seasonc_runtime::season::{Manifest, schema_sql};
use serde_json::{Map, Value, json};

use crate::ingest::fields::{FIELDS, Field, Kind, Quantity, Shape};
use crate::ingest::{Rules, rule_rows};
use crate::project::{ProjectSettings, SeasonSettings};
use crate::store::{self, migrations, sql};

/// Each file's name and text.
pub fn files() -> Result<Vec<(&'static str, String)>> {
    Ok(vec![
        ("front-matter.schema.json", pretty(&front_matter(&Rules::embedded())?)),
        ("manifest.schema.json", of::<Manifest>()),
        ("season.schema.json", of::<SeasonSettings>()),
        ("seasonc.schema.json", of::<ProjectSettings>()),
        ("strate-recipe.schema.json", of::<RecipeFile>()),
        ("world-recipe.schema.json", of::<document::Recipe>()),
        ("vocabulary.schema.json", of::<document::Vocabulary>()),
        ("intents.schema.json", of::<document::Intents>()),
        // The schema of a new kind of file is listed here.
        ("plans.sql", schema_sql()),
        ("systems.sql", systems_sql()?),
    ])
}

fn of<T: JsonSchema>() -> String {
    pretty(&schema_for!(T).to_value())
}

fn pretty(schema: &Value) -> String {
    format!("{schema:#}\n")
}

/// The tables and views of a new `systems.db`.
fn systems_sql() -> Result<String> {
    let mut database = store::connect(Path::new(":memory:"))?;
    migrations::apply(&mut database, &migrations::all())?;
    let tables = store::all(&database, sql!("migrate/objects"), |row| row.get::<_, String>("sql"))?;
    let views = store::statements("views").map(|(_, view)| view.trim_end().to_owned());
    let statements: Vec<String> = tables.into_iter().chain(views).collect();
    Ok(statements.join(";\n\n") + ";\n")
}

/// The JSON Schema of a page's front matter under some rules.
///
/// Authors may spell loosely, so it offers the choices and refuses only what the reader does.
pub fn front_matter(rules: &Rules) -> Result<Value> {
    let mut choices = rule_rows::choices(&rules.tables)?;
    choices.insert("type".into(), Kind::ALL.map(|kind| kind.name().to_owned()).into());
    let property = |field: &Field| {
        let mut schema = shape(field.shape);
        schema["description"] =
            format!("{}. When missing: {}.", field.meaning, field.when_missing).into();
        if let Some(offered) = choices.get(field.name) {
            schema["examples"] = json!(offered);
        }
        (field.name.to_owned(), schema)
    };
    let properties = |is_wanted: &dyn Fn(&Field) -> bool| -> Map<String, Value> {
        FIELDS.iter().filter(|field| is_wanted(field)).map(property).collect()
    };
    let by_kind = Kind::ALL.map(|kind| {
        json!({
            "if": { "properties": { "type": { "const": kind.name() } }, "required": ["type"] },
            "then": { "properties": properties(&|field| !field.is_common() && field.kinds.contains(&kind)) },
        })
    });
    Ok(json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "FrontMatter",
        "description": "The fields of a system, a body, a city or a corporation. Other fields are allowed.",
        "type": "object",
        "properties": properties(&Field::is_common),
        "allOf": by_kind,
    }))
}

fn shape(shape: Shape) -> Value {
    let number = |Quantity { least, most, .. }| json!({ "type": ["number", "string", "null"], "minimum": least, "maximum": most });
    match shape {
        Shape::Number(quantity) => number(quantity),
        Shape::Pair(quantity) => json!({
            "type": ["array", "string", "null"], "items": number(quantity), "minItems": 2, "maxItems": 2,
        }),
        Shape::Flag | Shape::Threshold => {
            json!({ "type": ["boolean", "number", "string", "null"] })
        }
        Shape::Document => json!({}),
        // YAML takes a bare `[[link]]` for a list, and a name such as `007` for a number.
        _ => json!({ "type": ["string", "array", "number", "boolean", "null"] }),
    }
}
