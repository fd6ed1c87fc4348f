//! The readers of what seasonc and its clients write.

use std::sync::Mutex;

use seasonc::project::{Project, SeasonFile};
use seasonc::review::lock::Lock;
use seasonc_runtime::Season;
use seasonc_runtime::atlas::{Atlas, AtlasPlan};
use seasonc_runtime::city::{Changes, CityRules, TilePos};
use seasonc_runtime::season::{Plan, PlanEntry, Rows, World};
use seasonc_runtime::strate::{Author, Brush, Edit, Edited, Join, Record, Strate, StratePlan};

use crate::Target;

const SEASON: &str = "season-7";
/// The small body that `run` adds to the sample.
const BODY: &str = "speck";

fn plans(project: &Project) -> Season {
    Season::open(project.season_folder(SEASON).join("approved.db"), None).unwrap()
}

pub fn lock(project: Project) -> Target {
    let season = SeasonFile::read(&project, SEASON).unwrap();
    let path = project.season_folder(SEASON).join("season.lock");
    let approved = std::fs::read_to_string(path.with_extension("approved")).unwrap();
    let kept = ["approval ", "body/speck ", "strate/0 "];
    let seed =
        approved.split_inclusive('\n').filter(|line| kept.iter().any(|k| line.starts_with(k)));
    Target::new(vec![String::from_iter(seed).into()], move |bytes| {
        // Some file systems write a file out at once when it replaces another.
        _ = std::fs::remove_file(&path);
        std::fs::write(&path, bytes).unwrap();
        let Ok(mut lock) = Lock::read(&project, &season) else { return };
        _ = (lock.approval(), lock.plan_hashes(), lock.body(&[BODY], season.settings.world_seed));
        _ = lock.strate::<serde_json::Value>("strate/0", season.settings.seed);
        lock.things().iter().take(4).for_each(|id| _ = lock.free(id));
    })
}

/// The canonical bytes of any plan, decoded and loaded as a client would if their hash matched.
pub fn rows(project: &Project) -> Target {
    let (season, body) = (plans(project), format!("body/{BODY}"));
    let ids = season.manifest().plans.keys().filter(|id| !id.starts_with("body/") || **id == body);
    let seeds = ids.map(|id| season.rows(id).unwrap().canonical).collect();
    let compressed = season.rows(&body).unwrap().compressed;
    Target::new(seeds, move |bytes| {
        let rows = Rows { canonical: bytes.to_vec(), compressed: compressed.clone() };
        if let Some(world) = decoded::<World>(&rows) {
            _ = CityRules::new(&world.rule_tables());
        }
        if let Some(Ok(atlas)) = decoded::<AtlasPlan>(&rows).map(Atlas::new) {
            _ = (atlas.heights(), atlas.at(12.0, 34.0), atlas.nearest_settlement(12.0, 34.0));
            _ = (atlas.outline(1), PlanEntry::of(&body, &rows));
        }
        if let Some(Ok(strate)) = decoded::<StratePlan>(&rows).map(Strate::alone) {
            strate.route().take(3).for_each(|at| _ = (strate.surface(at), strate.water(at)));
        }
    })
}

/// What decodes must survive being encoded again.
fn decoded<P: Plan + PartialEq>(rows: &Rows) -> Option<P> {
    let plan = P::from_rows(rows).ok()?;
    assert!(P::from_rows(&plan.to_rows()).unwrap() == plan);
    Some(plan)
}

/// The same bytes as an edit log and as a city's save: as they are, and with their checksums mended.
pub fn saves(project: &Project) -> Target {
    let season: &Season = Box::leak(plans(project).into());
    let settlement = season.atlas(BODY).unwrap().plan().settlements[0].settlement_id.clone();
    let city = season.city(&settlement).unwrap();
    let mut changes = Changes::new(&city);
    for at in city.chunk_positions().take(3).map(|chunk| chunk.first_tile()) {
        changes.set(TilePos { x: at.x + 1, ..at }, city.tile(at).unwrap()).unwrap();
    }
    let seeds = vec![changes.encode(), some_edits(season)];
    // Loading a strate is slow, and a log that is refused must leave them as they were.
    let unedited = Mutex::new(Edited::from(season.strates()));
    Target::new(seeds, move |bytes| {
        let body = &bytes[..bytes.len().saturating_sub(blake3::OUT_LEN)];
        for save in [bytes, &[body, blake3::hash(body).as_bytes()].concat()] {
            if let Ok(changes) = Changes::decode(save, &city) {
                assert_eq!(Changes::decode(&changes.encode(), &city), Ok(changes));
            }
        }
        let mut edited = unedited.lock().unwrap();
        for log in [bytes, &chained(bytes, edited.digest())] {
            let before = edited.digest();
            match edited.apply(log) {
                Ok(touched) => touched.iter().for_each(|it| _ = edited.density(it.corners[0])),
                Err(_) => assert_eq!(edited.digest(), before),
            }
        }
        if !edited.log().is_empty() {
            *edited = season.strates().into();
        }
    })
}

fn some_edits(season: &Season) -> Vec<u8> {
    let mut edited = Edited::from(season.strates());
    let centre = edited.get(0).unwrap().route().next().unwrap().map(|axis| (axis * 1e3) as i32);
    for brush in [
        Brush::Sphere { centre, radius: 900 },
        Brush::Capsule { ends: [centre, centre.map(|axis| axis + 2000)], radius: 500 },
        Brush::Box { centre, half: [800; 3], round: 100 },
    ] {
        let edit =
            Edit { brush, join: Join::Carve, blend: 200, material: 0, author: Author::Player };
        edited.propose(edit).unwrap();
    }
    edited.log().concat()
}

/// The records with the numbers and digests that `docs/meshes.md` asks of a log.
fn chained(bytes: &[u8], mut digest: [u8; 32]) -> Vec<u8> {
    let mut records: Vec<Record> = bytes.as_chunks().0.to_vec();
    for (sequence, record) in (0_u64..).zip(&mut records) {
        record[8..16].copy_from_slice(&sequence.to_le_bytes());
        record[16..48].copy_from_slice(&digest);
        digest = blake3::hash(&record[..80]).into();
        record[80..].copy_from_slice(&digest[..16]);
    }
    records.concat()
}
