//! A temporary project, and the program run in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// The one season of every project here.
pub const SEASON_FILE: &str = "seasons/season-7/season.toml";

/// A project that is deleted when it is dropped.
pub struct Project {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

/// What one run of the program did.
#[derive(Debug)]
pub struct Run {
    /// Missing if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the program starts");
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Project {
    /// An empty folder. Its parent is temporary too, for what must lie outside a project.
    pub fn blank() -> Self {
        Self::blank_in("project")
    }

    /// An empty folder of that name.
    pub fn blank_in(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join(name);
        std::fs::create_dir(&root).unwrap();
        Self { root, _folder: folder }
    }

    /// A `season-7` without strates, and no things.
    pub fn empty() -> Self {
        let project = Self::blank();
        project.write(SEASON_FILE, "title = \"Test\"\nworld_seed = 1\nseed = 7\n");
        std::fs::create_dir(project.path("content")).unwrap();
        project
    }

    /// Quick to build, and without a finding: the system `sol`, the globes `terra` and `mars`,
    /// five cities in `content/cities.csv` and the corporation `tharsis`.
    pub fn small() -> Self {
        let project = Self::empty();
        let economy = "world_tier: regional\neconomic_tier: 3\ndistribution_index: moderate";
        project.page("systems/Sol", economy);
        project.page("corporations/Tharsis", "headquarters: \"[[Oxide]]\"\nhealth: 0.8");
        for (seed, name, class) in [(1, "Terra", "temperate"), (2, "Mars", "arid")] {
            let fields = format!(
                "system: \"[[Sol]]\"\nplanet_class: {class}\nradius_km: 3000\n\
                 economic_role: mining\nfounding_age_years: 200\nheightmap: {name}.f32"
            );
            project.page(&format!("bodies/{name}"), &fields);
            project.write(&format!("content/bodies/{name}.f32"), globe(seed, 128));
        }
        project.write(
            "content/cities.csv",
            "name,body,population,economic_role,corporation\n\
             Haven,Terra,900000,transit,\n\
             Barley,Terra,120000,agricultural,\n\
             Quiet Ridge,Terra,4000,research,\n\
             Port Ares,Mars,300000,commercial,\n\
             Oxide,Mars,80000,,Tharsis\n",
        );
        project
    }

    /// What `seasonc init` writes.
    pub fn sample() -> Self {
        let project = Self::blank();
        project.ok("init");
        project
    }

    pub fn path(&self, from_root: &str) -> PathBuf {
        self.root.join(from_root)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    /// Writes `content/NAME.md` with that front matter.
    pub fn page(&self, name: &str, fields: &str) {
        self.write(&format!("content/{name}.md"), format!("---\n{fields}\n---\n\nSome prose.\n"));
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    /// Replaces a text that the file holds exactly once.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert_eq!(text.matches(old).count(), 1, "`{old}` in {path}:\n{text}");
        self.write(path, text.replace(old, new));
    }

    /// The bytes of every file under a folder, by their paths from it.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let folder = self.path(folder);
        let entries = ignore::WalkBuilder::new(&folder).standard_filters(false).build();
        let paths = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
        let name = |path: &Path| seasonc::project::slashed(path.strip_prefix(&folder).unwrap());
        paths.map(|path| (name(&path), std::fs::read(&path).unwrap())).collect()
    }

    /// The program, ready to run here, for what a line of words cannot say.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_seasonc"));
        command.current_dir(&self.root);
        command
    }

    /// Runs the program with the words of a line as its arguments.
    pub fn run(&self, line: &str) -> Run {
        Run::of(self.command().args(line.split_whitespace()))
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, Some(0), "seasonc {line}\n{}{}", run.stdout, run.stderr);
        run.stdout
    }

    /// The standard error of a run that must exit with 1.
    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, Some(1), "seasonc {line}\n{}{}", run.stdout, run.stderr);
        run.stderr
    }

    /// What a run prints under `--json`, whether or not it succeeds.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --json"));
        serde_json::from_str(&run.stdout).unwrap_or_else(|error| panic!("{error}: {run:?}"))
    }

    /// The code of each diagnostic of a run, sorted.
    #[track_caller]
    pub fn codes(&self, line: &str) -> Vec<String> {
        let report = self.json(line);
        let diagnostics = report["diagnostics"].as_array().unwrap().iter();
        let mut codes: Vec<_> =
            diagnostics.map(|one| one["code"].as_str().unwrap().to_owned()).collect();
        codes.sort();
        codes
    }

    /// The rows of a query on `systems.db`, each as its cells joined by `|`.
    #[track_caller]
    pub fn query(&self, query: &str) -> Vec<String> {
        self.rows(&["sql", query, "--json"])
    }

    /// Like [`Self::query`], with the plans of `season-7` attached as `plans`.
    #[track_caller]
    pub fn plans(&self, query: &str) -> Vec<String> {
        self.rows(&["sql", query, "--json", "--season", "season-7"])
    }

    #[track_caller]
    fn rows(&self, arguments: &[&str]) -> Vec<String> {
        let run = Run::of(self.command().args(arguments));
        let result: Value = serde_json::from_str(&run.stdout).unwrap();
        let text = |cell: &Value| match cell {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            number => number.to_string(),
        };
        let rows = result["rows"].as_array().unwrap_or_else(|| panic!("{result}")).iter();
        rows.map(|row| row.as_array().unwrap().iter().map(text).collect::<Vec<_>>().join("|"))
            .collect()
    }
}

/// A raw `.f32` globe of continents and hills, about two fifths of it below 0.
pub fn globe(seed: u32, width: u32) -> Vec<u8> {
    let height = |cell: u32| {
        let angle = |steps: u32| f64::from(steps) / f64::from(width) * std::f64::consts::TAU;
        let (east, south) = (angle(cell % width), angle(cell / width));
        let wave = |(along, across): (f64, f64)| {
            let phase = f64::from(seed) * along;
            let bend = libm::sin(across * south + 2.0 * phase);
            libm::sin(along * east + phase + 1.5 * bend) * libm::cos(across * south + phase) / along
        };
        let waves = [(2.0, 3.0), (3.0, 5.0), (7.0, 6.0), (13.0, 11.0), (23.0, 29.0)];
        (250.0 + 4000.0 * waves.into_iter().map(wave).sum::<f64>()) as f32
    };
    (0..width * width / 2).flat_map(|cell| height(cell).to_le_bytes()).collect()
}

/// The Python that `SEASONC_PYTHON` names, or the system's.
pub fn python() -> Command {
    Command::new(std::env::var_os("SEASONC_PYTHON").unwrap_or("python3".into()))
}

/// A path in the folder of real data and test projects, which `SEASONC_SHARED` names.
pub fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SEASONC_SHARED").expect("SEASONC_SHARED is set")).join(path)
}
