// cargo run -p seasonc-runtime --example first -- seasons/season-7/plans.db
use seasonc_runtime::Season;
use seasonc_runtime::strate::{Rock, Scenery, Sight, View};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give a plan file")?;
    // A game passes the hash that its server or its release names.
    let season = Season::open(path, None)?;

    for body in season.world()?.bodies {
        if let Some(place) = season.atlas(&body.body_id)?.at(20.0, 10.0)? {
            println!("{} at 20° N, 10° E: {}", body.name, place.biome.name);
        }
    }

    let rock = season.strates();
    let [x, y, z] = rock.get(0)?.route().last().ok_or("no route")?;
    if let Some(floor) = rock.ray([x, y, z + 1.6], [0.0, 0.0, -1.0], 5.0)? {
        println!("The floor is {:.2} m below the player's eyes.", floor.distance);
    }

    let mut scenery = Scenery::default();
    scenery.look(View::new(Sight::collision([x, y, z], 4.0))?);
    while let Some(piece) = scenery.next(&rock)? {
        println!("{} triangles at {:?}", piece.rock.triangles.len(), piece.id.origin());
    }
    Ok(())
}
