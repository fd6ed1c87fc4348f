use anyhow::Result;
use clap::CommandFactory;

use super::Console;

/// Print the script that teaches a shell to complete these commands
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc completions bash > ~/.local/share/bash-completion/completions/seasonc
  seasonc completions fish > ~/.config/fish/completions/seasonc.fish")]
pub struct Arguments {
    shell: clap_complete::Shell,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut super::Arguments::command(),
            "seasonc",
            &mut script,
        );
        let script = String::from_utf8(script)?;
        console.write(&script);
        console.set("script", script);
        Ok(())
    }
}
