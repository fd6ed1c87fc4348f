use anyhow::{Context, Result};

use super::Console;
use crate::lab::{Lab, Server};

/// See, edit and compare a season in the browser. It builds the season whenever a file changes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc lab                            the newest season
  seasonc lab season-7 --port 0 --no-open")]
pub struct Arguments {
    /// A folder in seasons/ [default: the newest]
    season: Option<String>,
    /// Listen on this port of the loopback address; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 7707)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let project = console.project()?;
        let season =
            self.season.or_else(|| project.seasons().pop()).context("the project has no season")?;
        let season = project.season(&season)?;
        let server = Server::bind(self.port)?;
        console
            .say(format!("The lab for {season} is at {}\nPress Ctrl-C to stop.", server.address()));
        console.set("address", server.address());
        console.finish();
        if !self.no_open {
            // Without a browser to open, the printed address still works.
            let _ = open::that_detached(server.address());
        }
        server.serve(&Lab::new(project, season))
    }
}
