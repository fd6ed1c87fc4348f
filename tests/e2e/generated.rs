//! The files that are made from the code: `schema/` and three pages of the manual.

use std::fmt::Write;
use std::path::Path;

use seasonc::diagnostics::codes;
use seasonc::ingest::fields::{FIELDS, Field, Kind, Shape};
use seasonc::ingest::read::{front_matter, yaml};
use seasonc::ingest::{Rules, rule_rows, vocabulary};
use serde_json::{Value, json};

use crate::harness::{Project, Run, python};

/// In a page, everything after this line is generated.
const MARKER: &str = "<!-- The rest is generated: SEASONC_REGENERATE=1 cargo test generated -->\n";

fn keep_true(file: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    let found = std::fs::read_to_string(&path).unwrap_or_default();
    let head = found.split_once(MARKER).map(|(head, _)| format!("{head}{MARKER}"));
    let expected = head.unwrap_or_default() + generated;
    if std::env::var_os("SEASONC_REGENERATE").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    assert!(found == expected, "{file} is stale: run `SEASONC_REGENERATE=1 cargo test generated`");
}

#[test]
fn the_schemas_follow_the_types() {
    for (name, text) in seasonc::schema::files().unwrap() {
        keep_true(&format!("schema/{name}"), &text);
    }
}

/// Each of the program's own files as JSON, with its name and that of its schema.
fn bundled_files() -> Vec<(String, &'static str, Value)> {
    let sample = Project::sample();
    sample.write("seasonc.toml", "content = \"content\"");
    let own = sample.files("");
    sample.ok("build season-7");
    let manifest = sample.read("seasons/season-7/manifest.json").into_bytes();
    let rules =
        seasonc::ingest::rules::defaults().into_iter().map(|(path, bytes)| (path, bytes.into()));
    let read = |(path, bytes): (String, Vec<u8>)| {
        let text = String::from_utf8(bytes).ok()?;
        let schema = match path.split('/').next()? {
            "strates" => "strate-recipe",
            "worlds" => "world-recipe",
            "intents" => "intents",
            "vocabulary.json" => "vocabulary",
            "manifest.json" => "manifest",
            "seasonc.toml" => "seasonc",
            "seasons" => "season",
            _ => "front-matter",
        };
        let value = match path.rsplit('.').next()? {
            "json" => serde_json::from_str(&text).unwrap(),
            "toml" => toml::from_str(&text).unwrap(),
            "md" => yaml::parse(&text, front_matter::find(&text)?.bytes).unwrap().to_json(),
            _ => return None,
        };
        Some((path, schema, value))
    };
    own.into_iter()
        .chain(rules)
        .chain([("manifest.json".into(), manifest)])
        .filter_map(read)
        .collect()
}

#[test]
#[ignore = "needs Python with jsonschema"]
fn another_validator_finds_the_bundled_files_true_to_their_schemas() {
    const VALIDATE: &str = "
import json, sys, jsonschema
for path, name, value in json.load(open(sys.argv[2], encoding='utf-8')):
    schema = json.load(open(f'{sys.argv[1]}/schema/{name}.schema.json', encoding='utf-8'))
    try:
        jsonschema.validate(value, schema)
    except jsonschema.ValidationError as error:
        print(f'{path}: {error.message}')
";
    let mut files = bundled_files();
    let mut schemas = seasonc::schema::files().unwrap().into_iter();
    assert!(schemas.all(|(name, _)| {
        let name = name.strip_suffix(".schema.json");
        name.is_none_or(|name| files.iter().any(|file| file.1 == name))
    }));
    files.push(("control".into(), "front-matter", json!({ "type": "city", "lat": 91 })));
    let project = Project::blank();
    project.write("files.json", json!(files).to_string());
    let script = ["-c", VALIDATE, env!("CARGO_MANIFEST_DIR")];
    let run = Run::of(python().args(script).arg(project.path("files.json")));
    assert_eq!(run.stdout, "control: 91 is greater than the maximum of 90.0\n", "{}", run.stderr);
}

#[test]
fn the_manual_lists_every_code() {
    let mut page = String::new();
    for (heading, codes) in codes::GROUPS {
        writeln!(page, "\n## {heading}\n\n| Code | Severity | Meaning |\n|---|---|---|").unwrap();
        for code in codes {
            let severity = format!("{:?}", code.severity).to_lowercase();
            let mend = if code.is_gap { " [`fix`](gaps.md) mends it." } else { "" };
            writeln!(page, "| `{}` | {severity} | {}{mend} |", code.name, code.meaning).unwrap();
        }
    }
    keep_true("docs/diagnostics.md", &page);
}

#[test]
fn the_manual_lists_every_field() {
    let tables = Rules::embedded().tables;
    let choices = rule_rows::choices(&tables).unwrap();
    let column = |name| vocabulary::column(&tables, "field_aliases", name).unwrap();
    let aliases: Vec<_> = column("field").into_iter().zip(column("alias")).collect();
    let row = |field: &Field| {
        let own = aliases.iter().filter(|(name, _)| name == field.name);
        let also: String = own.map(|(_, alias)| format!(", {alias}")).collect();
        let values = match (field.shape, choices.get(field.name)) {
            (_, Some(choices)) => format!(": {}", choices.join(", ")),
            (Shape::Number(range), _) if range.most < 1e5 => {
                format!(" ({} to {})", range.least, range.most)
            }
            _ => String::new(),
        };
        format!("| `{}`{also} | {}{values} | {} |\n", field.name, field.meaning, field.when_missing)
    };
    let mut page = String::new();
    for kind in [None].into_iter().chain(Kind::ALL.map(Some)) {
        let heading = kind.map_or("every kind", Kind::plural);
        writeln!(page, "\n## Fields of {heading}\n").unwrap();
        page += "| Field, other spellings | Meaning | When it is missing |\n|---|---|---|\n";
        let is_listed = |field: &&Field| match kind {
            Some(kind) => !field.is_common() && field.kinds.contains(&kind),
            None => field.is_common(),
        };
        page.extend(FIELDS.iter().filter(is_listed).map(row));
    }
    keep_true("docs/fields.md", &page);
}

#[test]
fn the_manual_gives_the_help_of_every_command() {
    let nowhere = Project::blank();
    let overview = nowhere.ok("-h");
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let mut page = String::new();
    for name in
        names.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help")
    {
        let help = nowhere.ok(&format!("{name} -h"));
        assert!(help.contains("Example"), "the help of {name} has no example");
        let parts =
            help.trim_end().split("\n\n").filter(|part| !part.starts_with("Global options"));
        writeln!(page, "\n## {name}\n\n```text\n{}\n```", parts.collect::<Vec<_>>().join("\n\n"))
            .unwrap();
    }
    assert!(page.contains("## explain"));
    keep_true("docs/commands.md", &page);
}

#[test]
fn systems_sql_makes_the_database_that_ingest_fills() {
    let database = rusqlite::Connection::open_in_memory().unwrap();
    database.execute_batch(include_str!("../../schema/systems.sql")).unwrap();
    let names = "SELECT name FROM sqlite_schema WHERE name NOT GLOB '*refinery*' ORDER BY name";
    let listed = seasonc::store::all(&database, names, |row| row.get::<_, String>(0)).unwrap();
    assert_eq!(listed, Project::small().query(names));
}

#[test]
fn the_manual_lists_every_channel() {
    let mut page = String::from("\n| Channel | Value | Halved by | Needs |\n|---|---|---|---|\n");
    for channel in seasonc::export::terrain::channels::CHANNELS {
        let words = format!("{:?} | {:?}", channel.pooling, channel.needs).to_lowercase();
        writeln!(page, "| `{}` | {} | {words} |", channel.name, channel.meaning).unwrap();
    }
    keep_true("docs/genesis.md", &page);
}
