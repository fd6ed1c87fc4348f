use anyhow::Result;
use clap::builder::PossibleValuesParser;
use seasonc_runtime::Season;
use seasonc_runtime::atlas::Atlas;

use super::Console;
use crate::build::Origin;
use crate::export::terrain::channels::{CHANNELS, CLIENT_CHANNELS, Channel, Channels, Needs};
use crate::export::terrain::{heightmap, mesh, tiles};
use crate::export::{Folder, body};

/// What `export --body` can add for engines.
#[derive(clap::Args)]
pub struct Extras {
    /// Add channels as pyramids of tiles: those that clients have, those listed, or `all`, which also
    /// adds a recipe's landforms
    #[arg(
        long, value_name = "CHANNELS", requires = "body", num_args = 0..=1, value_delimiter = ',', hide_possible_values = true,
        value_parser = PossibleValuesParser::new(CHANNELS.iter().map(|channel| channel.name).chain(["all"])),
    )]
    tiles: Option<Vec<String>>,
    /// Add terrain.glb, with its seas, lakes and rivers
    #[arg(long, requires = "body")]
    mesh: bool,
    /// Add a heightmap that Unreal and Unity import
    #[arg(long, value_name = "FORMAT", requires = "body", value_parser = ["r16"])]
    heightmap: Option<String>,
}

impl Extras {
    /// `source` is what the user typed for the season or its file.
    pub fn write(
        &self,
        console: &mut Console,
        source: &str,
        season: &Season,
        atlas: &Atlas,
        folder: &Folder,
    ) -> Result<()> {
        if self.mesh {
            mesh::write(&Channels::new(atlas, None)?, folder)?;
        }
        if self.heightmap.is_some() {
            heightmap::write(&Channels::new(atlas, None)?, folder)?;
        }
        let Some(names) = &self.tiles else { return Ok(()) };
        let is_named = |name: &str| names.iter().any(|named| named == name);
        let is_file = console.folder().join(source).is_file();
        let needs_project = is_named("all")
            || CHANNELS.iter().any(|channel| is_named(channel.name) && channel.needs > Needs::Plan);
        let origin = (needs_project && !is_file)
            .then(|| {
                Origin::of(
                    &console.project()?,
                    source,
                    season.manifest(),
                    &atlas.plan().body.body_id,
                )
            })
            .transpose()?;

        let channels = Channels::new(atlas, origin.as_ref())?;
        let is_wanted = |&(at, channel): &(usize, &Channel)| {
            is_named(channel.name)
                || is_named("all") && channels.has(channel)
                || names.is_empty() && at < CLIENT_CHANNELS
        };
        let wanted = CHANNELS.iter().enumerate().filter(is_wanted).map(|(_, channel)| channel);
        tiles::write(&channels, &Vec::from_iter(wanted), folder)?;
        match origin.as_ref().and_then(|origin| origin.rolled.as_ref()).filter(|_| is_named("all"))
        {
            Some((_, terrain)) => body::landforms::write(atlas, terrain, folder),
            None => Ok(()),
        }
    }
}
