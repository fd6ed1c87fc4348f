//! A game client in small: it opens a season against the hash that it expects, reads a line of news,
//! has the planet that it names ready, and walks into that planet's capital.
//!
//! ```text
//! cargo run -p seasonc-runtime --example client -- PLANS.DB HASH "Grain riots on Amaranth"
//! ```

use std::collections::{BTreeMap, VecDeque};
use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use seasonc_runtime::Season;
use seasonc_runtime::city::{City, Fixture, Fortunes, Ground, TilePos};
use seasonc_runtime::loader::{Budgets, Loader, Survey};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const FRAME: Duration = Duration::from_millis(16);

fn main() -> Outcome {
    let [_, path, hash, news] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a plan file, its hash and a line of news".into());
    };
    let loader = Loader::new(Season::open(path, Some(hash))?, Budgets::default())?;

    // The runtime starts no thread, so the game lends it one.
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                match loader.work() {
                    Ok(true) => {}
                    Ok(false) => std::thread::sleep(FRAME),
                    Err(error) => {
                        eprintln!("{error}");
                        std::process::exit(1);
                    }
                }
            }
        });
        let outcome = play(&loader, news);
        is_over.store(true, Ordering::Relaxed);
        outcome
    })
}

fn play(loader: &Loader, news: &str) -> Outcome {
    let body_id = *loader.read(news).first().ok_or("the news names no planet")?;
    loader.enter(body_id)?;
    let (atlas, capital) = loop {
        match loader.survey(body_id)? {
            Survey::Full(atlas, capital) => break (atlas, capital.ok_or("nobody lives there")?),
            // A game would show what it has: the terrain, the names, or "no survey yet".
            Survey::Terrain(_) | Survey::Names(_) | Survey::None => std::thread::sleep(FRAME),
        }
    };
    let town = capital.settlement();
    println!(
        "{} is ready. Its capital is {}, of {} people.",
        atlas.plan().body.name,
        town.name,
        town.population
    );
    if let Some((lat, lon)) = town.degrees()
        && let Some(place) = atlas.at(lat, lon)?
    {
        println!("It stands at {lat:.1}°, {lon:.1}°, in {}.", place.biome.name);
    }

    let way = walk_in(loader, &capital)?;
    let door = way[0];
    let condition =
        Fortunes::new(&capital).condition(loader.chunk(&capital, door.chunk())?.plot(door));
    println!("{} steps from the outskirts is a door. The building is {condition}.", way.len());
    draw(loader, &capital, &way)
}

/// The way from the city's western edge to the nearest door of its first district, the door first.
fn walk_in(loader: &Loader, city: &City) -> Outcome<Vec<TilePos>> {
    let row = city.districts()[0].first_tile.y;
    let start =
        TilePos { x: city.chunk_positions().next().ok_or("no chunks")?.first_tile().x, y: row };
    let (mut came_from, mut queue) = (BTreeMap::from([(start, None)]), VecDeque::from([start]));
    while let Some(at) = queue.pop_front() {
        for (east, south) in [(1, 0), (0, 1), (0, -1), (-1, 0)] {
            let next = TilePos { x: at.x + east, y: at.y + south };
            let Ok(chunk) = loader.chunk(city, next.chunk()) else { continue };
            if !chunk.tile(next).is_walkable() || came_from.contains_key(&next) {
                continue;
            }
            came_from.insert(next, Some(at));
            queue.push_back(next);
            if chunk.tile(next).fixture == Fixture::Door && chunk.plot(next).district == Some(0) {
                return Ok(std::iter::successors(Some(next), |at| came_from[at]).collect());
            }
        }
    }
    Err("no door can be reached".into())
}

fn draw(loader: &Loader, city: &City, way: &[TilePos]) -> Outcome {
    for y in way[0].y - 12..way[0].y + 12 {
        for at in (way[0].x - 36..way[0].x + 36).map(|x| TilePos { x, y }) {
            let tile = loader.chunk(city, at.chunk())?.tile(at);
            print!(
                "{}",
                match (tile.fixture, tile.ground) {
                    _ if at == way[0] => '@',
                    _ if way.contains(&at) => '•',
                    (Fixture::Door, _) => '+',
                    (Fixture::Wall | Fixture::Window, _) => '█',
                    _ if !tile.is_walkable() => 'o',
                    (_, Ground::Floor) => '.',
                    _ => ' ',
                }
            );
        }
        println!();
    }
    Ok(())
}
