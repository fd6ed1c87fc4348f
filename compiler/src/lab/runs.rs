//! Drafts of a body's recipe: checking them, rolling them, and keeping one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow};
use seasonc_planners::{Severity, Stopwatch};
use seasonc_runtime::atlas::Body;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::edits::Stamps;
use super::library::{Library, Outcome};
use super::server::Reply;
use super::{Lab, lock};
use crate::build::{Inputs, Options, Workbench};
use crate::diagnostics::Diagnostic;
use crate::ingest::recipe::{self, Draft};
use crate::project::Project;

const MOST_RUNS: usize = 24;

pub(super) struct Runs {
    pub library: Library,
    /// The latest last.
    all: Mutex<Vec<Run>>,
    /// Held by the thread that rolls them, one at a time.
    worker: Mutex<()>,
}

struct Run {
    id: u32,
    draft: Draft,
    stopwatch: Arc<Stopwatch>,
    state: State,
}

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
enum State {
    Waiting {
        #[serde(skip)]
        inputs: Box<Inputs>,
    },
    Running,
    Cancelled,
    Failed {
        why: String,
    },
    Done(Outcome),
}

#[derive(Deserialize)]
pub(super) struct Chosen {
    body: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct RunId {
    run: u32,
    stamps: Option<Stamps>,
}

impl Runs {
    /// With those that earlier labs finished.
    pub fn open(project: &Project, season: &str) -> Self {
        let library = Library::new(project, season);
        let run = |(id, draft, outcome)| Run {
            id,
            draft,
            stopwatch: Arc::default(),
            state: State::Done(outcome),
        };
        let all = Mutex::new(library.runs().into_iter().map(run).collect());
        Self { library, all, worker: Mutex::default() }
    }

    /// Of a finished run's plan.
    pub fn hash(&self, id: u32) -> Result<String> {
        match lock(&self.all).iter().find(|run| run.id == id).map(|run| &run.state) {
            Some(State::Done(outcome)) => Ok(outcome.hash.clone()),
            _ => Err(anyhow!("run {id} has no map")),
        }
    }

    fn roll(
        &self,
        id: u32,
        draft: &Draft,
        inputs: &Inputs,
        stopwatch: &Stopwatch,
    ) -> Result<State> {
        let body =
            inputs.body(&Body::plan_id(&draft.body)).context("the body is not in this season")?;
        let (drafted, findings) = inputs.draft(body, stopwatch)?;
        let errors = findings.into_iter().filter(|finding| finding.severity == Severity::Error);
        let errors: Vec<String> = errors.map(|error| error.message).collect();
        Ok(match drafted.filter(|_| !stopwatch.is_cancelled()) {
            Some(drafted) => {
                State::Done(self.library.add(id, draft, &drafted.planned.plan, errors)?)
            }
            None => State::Failed { why: errors.join("; ") },
        })
    }

    /// Marks the oldest waiting run as running, and gives what it needs.
    fn begin(&self) -> Option<(u32, Draft, Box<Inputs>, Arc<Stopwatch>)> {
        let mut all = lock(&self.all);
        let run = all.iter_mut().find(|run| matches!(run.state, State::Waiting { .. }))?;
        let State::Waiting { inputs } = std::mem::replace(&mut run.state, State::Running) else {
            return None;
        };
        Some((run.id, run.draft.clone(), inputs, run.stopwatch.clone()))
    }
}

impl Lab {
    /// What the forms are made from, and the draft that a body has now.
    pub(super) fn recipes(&self, Chosen { body }: Chosen) -> Result<Reply> {
        let checked = self.check()?;
        let mut catalogue = recipe::catalogue(&checked)?;
        let rolled = checked.wishes.iter().filter(|(_, wish)| wish.rolled.is_some());
        let bodies: Vec<&String> = rolled.map(|(id, _)| id).collect();
        let chosen = bodies.iter().find(|id| Some(**id) == body.as_ref()).or(bodies.first());
        catalogue["draft"] = json!(chosen.map(|id| Draft::of(&checked, id)).transpose()?);
        catalogue["bodies"] = json!(bodies);
        Reply::json(catalogue)
    }

    pub(super) fn check_draft(&self, draft: Draft) -> Result<Reply> {
        Reply::json(
            json!({ "faults": draft.wish(&self.project, &self.check()?)?.err().unwrap_or_default() }),
        )
    }

    pub(super) fn launch(&self, draft: Draft) -> Result<Reply> {
        let mut bench = Workbench::open(&self.project, &self.season, &Options::default())?;
        let wish = draft
            .wish(&self.project, &bench.checked)?
            .map_err(|mut faults| faults.swap_remove(0))?;
        bench.checked.wishes.insert(draft.body.clone(), wish);
        let inputs = Box::new(bench.inputs_of_bodies(&self.project)?);

        let mut all = lock(&self.runs.all);
        let id = all.last().map_or(1, |run| run.id + 1);
        all.push(Run { id, draft, stopwatch: Arc::default(), state: State::Waiting { inputs } });
        if all.len() > MOST_RUNS {
            let oldest = all.remove(0);
            oldest.stopwatch.cancel();
            self.runs.library.remove(oldest.id);
        }
        Reply::json(json!({ "run": id }))
    }

    /// Rolls the runs that wait, unless another thread is doing so.
    pub(super) fn work_on_runs(&self) {
        let Ok(_worker) = self.runs.worker.try_lock() else { return };
        while let Some((id, draft, inputs, stopwatch)) = self.runs.begin() {
            let roll = || self.runs.roll(id, &draft, &inputs, &stopwatch);
            let state = match catch_unwind(AssertUnwindSafe(roll)) {
                _ if stopwatch.is_cancelled() => State::Cancelled,
                Ok(rolled) => rolled.unwrap_or_else(|error| State::Failed {
                    why: Diagnostic::from_error(error).message,
                }),
                Err(_) => {
                    State::Failed { why: "the planner stopped: this is a fault in seasonc".into() }
                }
            };
            if let Some(run) = lock(&self.runs.all).iter_mut().find(|run| run.id == id) {
                run.state = state;
            }
        }
    }

    pub(super) fn list_runs(&self) -> Result<Reply> {
        let describe = |run: &Run| {
            let mut row = json!(run.state);
            (row["id"], row["draft"], row["stage"]) =
                (run.id.into(), json!(run.draft), run.stopwatch.stage().into());
            row
        };
        Reply::json(lock(&self.runs.all).iter().rev().map(describe).collect::<Value>())
    }

    pub(super) fn cancel(&self, RunId { run: id, .. }: RunId) -> Result<Reply> {
        for run in lock(&self.runs.all).iter_mut().filter(|run| run.id == id) {
            if matches!(run.state, State::Waiting { .. } | State::Running) {
                run.stopwatch.cancel();
                run.state = State::Cancelled;
            }
        }
        self.list_runs()
    }

    pub(super) fn keep(&self, RunId { run: id, stamps }: RunId) -> Result<Reply> {
        let draft =
            lock(&self.runs.all).iter().find(|run| run.id == id).map(|run| run.draft.clone());
        let checked = self.check()?;
        self.write(
            crate::fix::keep(&self.project, &checked, &draft.context("that run is gone")?)?,
            stamps,
        )
    }
}
