use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::Console;
use super::progress::Bar;
use crate::build::{self, CacheChoice, Options, Outcome, Shard};
use crate::diagnostics::{Diagnostic, codes, tally};
use crate::project::Watcher;
use crate::text::{counted, listed};

/// Check the content, plan what has changed, and publish the season
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc build season-7                 writes seasons/season-7/plans.db and manifest.json
  seasonc build season-7 --watch         again after every save
  seasonc build season-7 --locked        fail unless the result is the approved one
  seasonc build season-7 --shard 2/8 --cache /shared/cache")]
pub struct Arguments {
    /// A folder in seasons/
    season: String,
    #[command(flatten)]
    work: Work,
    /// Plan only share I of N into the cache, and publish nothing
    #[arg(long, value_name = "I/N", requires = "cache", conflicts_with_all = ["locked", "watch"])]
    shard: Option<Shard>,
    /// Fail unless the result is the approved hash
    #[arg(long)]
    locked: bool,
    /// Build again whenever an input changes
    #[arg(long)]
    watch: bool,
}

/// The options of every command that plans.
#[derive(clap::Args)]
pub struct Work {
    /// Use this many threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Plan everything anew, and keep nothing
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
    /// Use this cache, which machines may share. It is never pruned
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

impl Work {
    /// Starts the threads, and gives the rest as options.
    pub fn start(&self, console: &Console) -> Result<Options> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, NonZeroUsize::get))
            .build_global()?;
        let cache = match &self.cache {
            Some(folder) => CacheChoice::Shared(console.folder().join(folder)),
            None if self.no_cache => CacheChoice::None,
            None => CacheChoice::Own,
        };
        Ok(Options { cache, ..Options::default() })
    }
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let options =
            Options { shard: self.shard, locked: self.locked, ..self.work.start(console)? };
        if !self.watch {
            return self.build_once(console, &options);
        }
        let project = console.project()?;
        project.season(&self.season)?;
        let watcher = Watcher::new(&project)?;
        loop {
            if let Err(error) = self.build_once(console, &options) {
                console.report(&[Diagnostic::from_error(error)]);
            }
            console.say("Watching for changes. Press Ctrl-C to stop.\n");
            console.finish();
            watcher.wait()?;
        }
    }

    fn build_once(&self, console: &mut Console, options: &Options) -> Result<()> {
        let started = Instant::now();
        let project = console.project()?;
        let outcome = build::build(&project, &self.season, options, &Bar::new(console))?;
        summarise(console, &outcome, started);
        match (&outcome.built, self.shard) {
            (Some(_), Some(Shard { index, count })) => {
                console.set("hash", ());
                console.say(format!(
                    "Shard {index} of {count} is in the cache; nothing was published"
                ));
            }
            (Some(built), None) => {
                console.say(format!(
                    "Published seasons/{}/plans.db\nHash {}",
                    built.manifest.season, built.manifest.hash
                ));
                if built.planned.len() == built.summaries.len() {
                    let lab = console.command_line(&format!("lab {}", built.manifest.season));
                    console.say(format!("To see its maps, run: {lab}"));
                }
            }
            (None, _) => console.say("Nothing was published"),
        }
        Ok(())
    }
}

/// Says what was read, assumed, planned and reused.
pub fn summarise(console: &mut Console, outcome: &Outcome, started: Instant) {
    let Outcome { census, diagnostics, built, seconds } = outcome;
    console.report(diagnostics);
    console.set("content", census);
    console.set("seconds", seconds);
    console.set("hash", built.as_ref().map(|built| &built.manifest.hash));
    console.set("planned", built.as_ref().map_or(&[][..], |built| &built.planned));
    console.say(format!("{census}\nChecked: {}", tally(diagnostics)));
    let Some(built) = built else { return };

    let gaps =
        diagnostics.iter().filter(|one| codes::find(&one.code).is_some_and(|code| code.is_gap));
    let assumed: BTreeSet<_> = gaps.map(|gap| (&gap.thing, &gap.field)).collect();
    if !assumed.is_empty() {
        console.say(format!(
            "Assumed {}, which `seasonc fix` lists",
            counted(assumed.len(), "value", "values")
        ));
    }
    let what = listed(&built.planned);
    let reused = counted(built.summaries.len() - built.planned.len(), "plan", "plans");
    console.say(format!(
        "Planned {what}; reused {reused}; took {:.2} s",
        started.elapsed().as_secs_f64()
    ));
}
