//! Plan files that are cut, damaged, too new, or altered by someone who also recomputed the hashes.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rusqlite::types::Value;
use rusqlite::{Connection, MAIN_DB};
use seasonc::review::verify::verify;
use seasonc_runtime::atlas::{Atlas, Economy};
use seasonc_runtime::city::{Changes, City, Fortunes};
use seasonc_runtime::loader::{Budgets, Loader};
use seasonc_runtime::season::{Manifest, Storage, Table, tables};
use seasonc_runtime::strate::{
    Author, Brush, Capsule, Edit, Edited, Join, Rock, Scenery, Sight, View,
};
use seasonc_runtime::{Error, Season, Seed};

use crate::harness::{Project, SEASON_FILE};

/// A sound file with rows in nearly every table, and places on its routes.
struct Sound {
    project: Project,
    bytes: Vec<u8>,
    stops: Vec<[f64; 3]>,
}

impl Sound {
    fn new() -> Self {
        let project = Project::small();
        let strates = "[strates]\ncount = 2\nplayer = \"unity\"\nfixed = [\
            { depth = 0, recipe = \"surface-world\", boundary = \"interleaved\" },\
            { depth = 1, recipe = \"lantern-grotto\" }]";
        project.write(SEASON_FILE, project.read(SEASON_FILE) + strates);
        project.page("systems/Centauri", "gates: [Sol]");
        project.ok("build season-7");
        let bytes = std::fs::read(project.path("seasons/season-7/plans.db")).unwrap();
        let season = Season::from_bytes(&bytes, None).unwrap();
        let route = |depth| Vec::from_iter(season.strate(depth).unwrap().route());
        Self { project, stops: [route(0), route(1)].concat(), bytes }
    }

    fn changed(&self, change: impl FnOnce(&Connection)) -> Vec<u8> {
        let mut file = Connection::open_in_memory().unwrap();
        file.deserialize_read_exact(MAIN_DB, &self.bytes[..], self.bytes.len(), false).unwrap();
        change(&file);
        file.serialize(MAIN_DB).unwrap().to_vec()
    }

    /// Whether `verify` finds fault with a file.
    fn is_refused(&self, bytes: &[u8]) -> bool {
        self.project.write("download.db", bytes);
        !verify(&self.project.path("download.db"), None, &()).faults.is_empty()
    }
}

fn rewrite_manifest(file: &Connection, change: impl FnOnce(&mut Manifest)) {
    let json: String = file.query_one("SELECT json FROM manifest", [], |row| row.get(0)).unwrap();
    let mut manifest: Manifest = serde_json::from_str(&json).unwrap();
    change(&mut manifest);
    manifest.hash = manifest.computed_hash();
    file.execute("UPDATE manifest SET json = ?1", [manifest.to_json()]).unwrap();
}

/// Makes the hashes fit a plan's rows again, by the encoding that the manual specifies.
fn reseal(file: &Connection, plan_id: &str) {
    let sized =
        |tag, bytes: &[u8]| [&[tag], &(bytes.len() as u32).to_le_bytes()[..], bytes].concat();
    let integer = |number: i64| [&[1], &number.to_le_bytes()[..]].concat();
    let (mut encoded, mut counts) = (Vec::new(), std::collections::BTreeMap::new());
    for table in Table::of_plan(plan_id) {
        let encode = |row: &rusqlite::Row| {
            let cells = (2..).zip(table.columns).map(|(at, column)| match row.get_unwrap(at) {
                _ if column.storage == Storage::Compressed => vec![4],
                Value::Integer(number) => integer(number),
                Value::Text(text) => sized(2, text.as_bytes()),
                Value::Blob(bytes) => sized(3, &bytes),
                _ => vec![0],
            });
            Ok(cells.collect::<Vec<_>>().concat())
        };
        let sql = format!("SELECT * FROM {} WHERE plan_id = ?1 ORDER BY row_index", table.name);
        let mut statement = file.prepare(&sql).unwrap();
        let rows = Vec::from_iter(statement.query_map([plan_id], encode).unwrap().flatten());
        if !rows.is_empty() {
            counts.insert(table.name.to_owned(), rows.len() as u64);
            encoded.extend([sized(2, table.name.as_bytes()), integer(rows.len() as i64)].concat());
            encoded.extend(rows.concat());
        }
    }
    rewrite_manifest(file, |manifest| {
        let entry = manifest.plans.get_mut(plan_id).unwrap();
        (entry.hash, entry.size) = (blake3::hash(&encoded).to_string(), encoded.len() as u64);
        entry.counts = counts;
    });
}

/// Another value of the same type. In a packed list it changes one number, so that the rest still reads.
fn altered(value: Value, seed: Seed) -> Value {
    let edges = [0, 1, 2, 255, 65_535, 1 << 24, i32::MAX.into(), u32::MAX.into(), i64::MAX];
    let edge = *seed.named("edge").pick(&edges).unwrap();
    match value {
        Value::Integer(old) => Value::Integer(*seed.pick(&[edge, !edge, old ^ 1]).unwrap()),
        Value::Text(_) => Value::Text(seed.pick(&["", "é/", "mars", "flat"]).unwrap().to_string()),
        Value::Blob(bytes) => {
            let mut numbers = Vec::from_iter(bytes.split_inclusive(|byte| *byte < 0x80));
            // Noises, lattices and the terrain come before thousands of features.
            let span = if seed.chance(50) { numbers.len().min(200) } else { numbers.len() };
            let number = postcard::to_stdvec(&(edge as u64)).unwrap();
            let at = seed.named("number").below(span as u32) as usize;
            numbers.get_mut(at).into_iter().for_each(|old| *old = &number);
            Value::Blob(numbers.concat())
        }
        other => other,
    }
}

/// Changes one cell, or drops a plan's last row in a table. Gives the plan's id and what it did.
fn alter(file: &Connection, seed: Seed) -> Option<(String, String)> {
    // A packed cell holds many numbers, and is picked more often.
    let cells = tables().flat_map(|table| table.columns.iter().map(move |column| (table, column)));
    let cells = Vec::from_iter(cells);
    let weight = |name, storage| match (name, storage) {
        ("blocks", _) => 120,
        (_, Storage::Blob) => 10,
        _ => 1,
    };
    let weights = Vec::from_iter(cells.iter().map(|(_, cell)| weight(cell.name, cell.storage)));
    let (Table { name: table, .. }, column) = cells[seed.weighted(&weights)?];
    let sql = format!("SELECT rowid, plan_id, {} FROM {table}", column.name);
    let read = |row: &rusqlite::Row| <(i64, String, Value)>::try_from(row);
    let rows = Vec::from_iter(file.prepare(&sql).unwrap().query_map([], read).unwrap().flatten());
    let (rowid, plan_id, value) = seed.named("row").pick(&rows)?.clone();
    let sql = match seed.named("drop").chance(3) {
        true => format!(
            "DELETE FROM {table} WHERE rowid = (SELECT max(rowid) FROM {table} WHERE plan_id = '{plan_id}') AND ?1 IS ?1"
        ),
        false => format!("UPDATE {table} SET {} = ?1 WHERE rowid = {rowid}", column.name),
    };
    file.execute(&sql, [altered(value, seed.named("value"))]).unwrap();
    Some((plan_id, sql))
}

/// Checks a plan, and asks all that a client may. An error is a fair answer to any of it.
fn play(bytes: &[u8], plan_id: &str, feet: [f64; 3]) -> Result<(), Error> {
    let season = Season::from_bytes(bytes, None)?;
    match plan_id.split_once('/') {
        Some(("strate", _)) => {
            let _ = seasonc_planners::strate::check(&season.load(plan_id)?);
            descend(&season, feet)
        }
        Some((_, body_id)) => {
            let atlas = season.atlas(body_id)?;
            let _ = seasonc_planners::atlas::check(&atlas);
            explore(&season, &atlas)
        }
        None => {
            let loader = Loader::new(season, Budgets::default())?;
            loader.read("From Terra to Sol, and on to Centauri");
            let _ = (loader.enter("mars"), loader.city("mars/oxide"));
            while loader.work()? {}
            explore(loader.season(), &loader.season().atlas("terra")?)
        }
    }
}

fn explore(season: &Season, atlas: &Atlas) -> Result<(), Error> {
    let _ = (atlas.heights(), atlas.province_ids(), atlas.nearest_settlement(1.0, 2.0));
    (0..200).for_each(|at| _ = atlas.at(f64::from(at) * 0.9 - 90.0, f64::from(at * 37 % 360)));
    for province in &atlas.plan().provinces {
        let _ = (atlas.outline(province.province_id), atlas.neighbours(province.province_id));
        atlas.status(province, &Economy::default());
    }
    let rules = season.city_rules()?;
    for settlement in &atlas.plan().settlements {
        let city = City::new(settlement, &rules)?;
        let (fortunes, _) = (Fortunes::new(&city), Changes::new(&city).encode());
        for position in city.chunk_positions().step_by(23).take(40) {
            fortunes.condition(city.chunk(position).unwrap().plot(position.first_tile()));
        }
    }
    Ok(())
}

fn descend(season: &Season, feet @ [x, y, z]: [f64; 3]) -> Result<(), Error> {
    let (mut rock, mut scenery) = (Edited::from(season.strates()), Scenery::default());
    let _ = (rock.at_height(z)?.surface(feet), rock.water(feet), rock.densities(&[feet; 70]));
    rock.ray([x, y, z + 1.6], [1.0, 0.2, -0.1], 90.0)?;
    rock.sweep(Capsule::upright([x, y, z + 0.3], 0.5, 2.0), [1.0, 0.0, -1.0])?;
    let brush = Brush::Sphere { centre: feet.map(|axis| (axis * 1e3) as i32 + 2000), radius: 900 };
    let author = Author::Automatic;
    let _ = rock.propose(Edit { brush, join: Join::Fill, blend: 0, material: 0, author });
    scenery.look(View::new(Sight { near: 0.1, ..Sight::collision(feet, 6.0) })?);
    while scenery.next(&rock)?.is_some() {}
    Ok(())
}

fn alter_and_reseal(cases: std::ops::Range<u64>) {
    let (sound, mut panics, mut outcomes) = (Sound::new(), Vec::new(), [0; 2]);
    for (case, seed) in cases.map(|case| (case, Seed::new(case))) {
        let mut change = None;
        let bytes = sound.changed(|file| {
            change = alter(file, seed).inspect(|(plan_id, _)| reseal(file, plan_id));
        });
        let Some((plan_id, sql)) = change else { continue };
        println!("{case}: {sql}");
        let feet = *seed.named("stop").pick(&sound.stops).unwrap();
        let is_refused = || {
            let is_refused = play(&bytes, &plan_id, feet).is_err();
            assert!(
                !is_refused || sound.is_refused(&bytes),
                "`verify` passes what a client refuses"
            );
            is_refused
        };
        match catch_unwind(AssertUnwindSafe(is_refused)) {
            Ok(is_refused) => outcomes[usize::from(is_refused)] += 1,
            Err(_) => panics.push(format!("{case}: {sql}")),
        }
    }
    assert_eq!(panics, [""; 0]);
    // Were the hashes not made to fit, all would be refused before they were read.
    assert!(outcomes[0] > outcomes[1] && outcomes[1] > 0, "{outcomes:?}");
}

#[test]
fn altered_rows_with_fitting_hashes_never_panic() {
    alter_and_reseal(0..120);
}

#[test]
#[ignore = "alters a plan file five thousand times"]
fn five_thousand_altered_rows_with_fitting_hashes_never_panic() {
    alter_and_reseal(120..5120);
}

#[test]
fn a_cut_damaged_or_too_new_file_is_refused() {
    let sound = Sound::new();
    assert!(!sound.is_refused(&sound.changed(|file| reseal(file, "body/mars"))));
    let load = |bytes: &[u8]| {
        let season = Season::from_bytes(bytes, None)?;
        let rows = season.manifest().plans.keys().map(|id| Ok(season.rows(id)?.canonical));
        rows.collect::<Result<Vec<_>, Error>>()
    };
    let whole = load(&sound.bytes).unwrap();
    for seed in (0..200).map(Seed::new) {
        let (mut bytes, at) = (sound.bytes.clone(), seed.below(sound.bytes.len() as u32) as usize);
        assert!(sound.is_refused(&bytes[..at]), "cut at {at}");
        // A page starts with its own structure. A byte that no row holds may change unnoticed.
        let at = if seed.named("page").chance(50) { at / 4096 * 4096 + at % 24 } else { at };
        bytes[at] ^= 1 << seed.named("bit").below(8);
        assert!(load(&bytes).is_err() || load(&bytes).unwrap() == whole, "a bit at {at}");
    }
    let versions: [fn(&mut Manifest); 3] =
        [|new| new.format += 1, |new| new.evaluator.cities += 1, |new| new.evaluator.field += 1];
    for raise in versions {
        let bytes = sound.changed(|file| rewrite_manifest(file, raise));
        assert!(matches!(load(&bytes), Err(Error::Unsupported { .. })) && sound.is_refused(&bytes));
    }
}

#[test]
fn a_height_is_not_led_to_another_strate() {
    let sound = Sound::new();
    for bottom_mm in [0, -999_000] {
        let sql = format!("UPDATE strates SET bottom_mm = {bottom_mm} WHERE depth = 0");
        let bytes = sound.changed(|file| _ = file.execute(&sql, []).unwrap());
        let season = Season::from_bytes(&bytes, None).unwrap();
        assert!([-9.0, -99.0].iter().all(|z| season.strates().at_height(*z).is_err()));
    }
}
