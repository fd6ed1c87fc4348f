use anyhow::Result;

use super::Console;
use crate::review::approve::unlock;
use crate::text::listed;

/// Let the next build decide anew what was approved
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc unlock season-7 mars/oxide     place one city anew
  seasonc unlock season-7 mars strate/3  a body with all that is on it, and a strate
  seasonc unlock season-7 --all")]
pub struct Arguments {
    /// A folder in seasons/
    season: String,
    /// Bodies, cities, strates or generated names. With --all in their place, everything
    #[arg(value_name = "ID")]
    ids: Vec<String>,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let all = console.wants_all();
        if all != self.ids.is_empty() {
            return Err(crate::diagnostics::Diagnostic::new(
                "usage",
                "name what to unlock, or give --all",
            )
            .into());
        }
        match unlock(&console.project()?, &self.season, (!all).then_some(&self.ids))? {
            Ok(freed) => {
                console.say(format!("Unlocked {}", listed(&freed)));
                console.set("unlocked", freed);
            }
            Err(unknown) => console.report(&unknown),
        }
        Ok(())
    }
}
