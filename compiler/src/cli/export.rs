use std::path::PathBuf;

use anyhow::Result;
use seasonc_runtime::Season;
use seasonc_runtime::atlas::{Atlas, Economy, Settlement};
use seasonc_runtime::city::{City, Fortunes};

use super::Console;
use crate::export::{self, Folder};
use crate::review::find;
use crate::text::listed;

/// Write a body, a city or a strate as pictures and as files for other tools
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("thing").required(true)), after_help = "\
Examples:
  seasonc export season-7 --body harrow --out maps       map.png, GeoTIFFs and GeoJSON
  seasonc export season-7 --city patience --out city     city.png and a Tiled map
  seasonc export season-7 --strate 3 --out cave          strate.png and strate.glb")]
pub struct Arguments {
    /// A season that has been built, or a plan file
    #[arg(value_name = "SEASON|FILE")]
    source: String,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A body's id or name
    #[arg(long, value_name = "ID", group = "thing")]
    body: Option<String>,
    /// A city's id, as BODY/CITY, or its name
    #[arg(long, value_name = "ID", group = "thing")]
    city: Option<String>,
    /// A strate's depth, from 0
    #[arg(long, value_name = "DEPTH", group = "thing")]
    strate: Option<u32>,
    /// Draw the city at this prosperity, from 0 to 1, in place of its districts' own
    #[arg(long, value_name = "P", requires = "city", value_parser = share)]
    prosperity: Option<f64>,
    #[command(flatten)]
    extras: super::export_terrain::Extras,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("write a number from 0 to 1")
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let path = console.plan_file(&self.source)?;
        let season = crate::review::open(&path)?;
        let folder = Folder::new(&console.folder().join(&self.out));
        if let Some(typed) = &self.body {
            let atlas = season.atlas(&find::body(&season.world()?, typed)?)?;
            // A file may have come from anywhere, and the exports follow its cells and paths.
            seasonc_planners::atlas::check(&atlas)?;
            export::body::write(&atlas, &folder)?;
            self.extras.write(console, &self.source, &season, &atlas, &folder)?;
        }
        if let Some(typed) = &self.city {
            self.export_city(&season, find::settlement(&path, typed)?, &folder)?;
        }
        if let Some(depth) = self.strate {
            export::strate::write(&find::strate(&season, depth)?, &folder)?;
        }
        let names = folder.into_names();
        console.say(format!("Wrote {} to {}", listed(&names), self.out.display()));
        console.set("files", names);
        Ok(())
    }

    fn export_city(
        &self,
        season: &Season,
        (atlas, settlement): (Atlas, Settlement),
        folder: &Folder,
    ) -> Result<()> {
        let city = City::new(&settlement, &season.city_rules()?)?;
        let mut fortunes = Fortunes::new(&city);
        match self.prosperity {
            Some(share) => fortunes.reset((share * 1000.0).round() as u16),
            None => {
                fortunes.is_alive =
                    atlas.is_alive(&settlement, &Economy::as_planned(&season.world()?))
            }
        }
        export::city::write(&city, &fortunes, folder)
    }
}
