//! The heightmap, mask or recipe that a page or a sheet names.

use std::collections::BTreeMap;

use super::{Listed, Listing};
use crate::diagnostics::Diagnostic;
use crate::ingest::read::link;
use crate::project::Project;
use crate::text::{closest, composed, listed};

/// What two spellings of a path share if Windows or macOS takes them for one.
fn key(path: &str) -> String {
    composed(path).to_lowercase()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// Where a path leads from a file's folder, if each `..` undoes the step before it.
fn from_folder_of(file: &str, path: &str) -> String {
    let mut steps: Vec<&str> = file.split('/').collect();
    steps.pop();
    for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
        match steps.last() {
            Some(&last) if step == ".." && last != ".." => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

impl Listing {
    /// The file that is named by a path from the file `written_in`, or by a link.
    pub fn attachment(
        &self,
        project: &Project,
        written_in: &str,
        named: &str,
    ) -> Result<Listed, Box<Diagnostic>> {
        let named = &link::file(named.trim());
        let embedded = named.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
        let name = embedded.unwrap_or(named);
        let page = written_in.strip_prefix(&project.content_path("")).unwrap_or(written_in);
        let spots = [Some(from_folder_of(page, name)), embedded.map(str::to_owned)];
        let at = |within_content: String| {
            let on_disk = project.content().join(&within_content);
            match on_disk.is_file() {
                true => Some(Listed { within_content, on_disk }),
                false => {
                    let wanted = key(&within_content);
                    self.called(name).find(|file| key(&file.within_content) == wanted).cloned()
                }
            }
        };
        let absolute = Some(name.to_owned()).filter(|name| std::path::Path::new(name).has_root());
        let found = match absolute.into_iter().chain(spots.into_iter().flatten()).find_map(at) {
            Some(found) => found,
            None => self.anywhere(name, embedded.is_some())?.clone(),
        };
        if !found.on_disk.canonicalize().is_ok_and(|path| project.holds(&path)) {
            let problem =
                Diagnostic::new("outside-project", format!("`{name}` lies outside the project"));
            return Err(problem.hint("copy it into the content folder").into());
        }
        Ok(found)
    }

    /// The files that have the name with which a path ends.
    fn called(&self, path: &str) -> impl Iterator<Item = &Listed> {
        let namesakes = self.namesakes.get_or_init(|| {
            let mut namesakes = BTreeMap::<_, Vec<_>>::new();
            for (index, file) in self.files.iter().enumerate() {
                namesakes.entry(key(file_name(&file.within_content))).or_default().push(index);
            }
            namesakes
        });
        namesakes.get(&key(file_name(path))).into_iter().flatten().map(|&at| &self.files[at])
    }

    /// Only `[[name]]` may lead to any folder. For a path, this finds what was probably meant.
    fn anywhere(&self, name: &str, is_embedded: bool) -> Result<&Listed, Box<Diagnostic>> {
        let ending = key(&format!("/{name}"));
        let ends_so = |file: &&Listed| key(&format!("/{}", file.within_content)).ends_with(&ending);
        let (cause, hint) = match Vec::from_iter(self.called(name).filter(ends_so))[..] {
            [only] if is_embedded => return Ok(only),
            [only] => {
                let path = &only.within_content;
                ("this folder has no file", format!("did you mean `\"![[{path}]]\"`?"))
            }
            [] => ("there is no file", self.near_miss(file_name(name))),
            ref several => {
                let paths = Vec::from_iter(several.iter().map(|file| &*file.within_content));
                ("several files are called", format!("write one of {}", listed(&paths)))
            }
        };
        Err(Diagnostic::new("bad-heightmap", format!("{cause} `{name}`")).hint(hint).into())
    }

    /// A clone without its maps misses them all, and comparing each with every file would be slow.
    fn near_miss(&self, name: &str) -> String {
        const NEIGHBOURS: usize = 200;
        let (namesakes, typed) = (self.namesakes.get().into_iter(), key(name));
        let around = namesakes.flat_map(|all| {
            let before = all.range(..typed.clone()).rev().take(NEIGHBOURS);
            before.chain(all.range(typed.clone()..).take(NEIGHBOURS))
        });
        let names = around.map(|(_, files)| file_name(&self.files[files[0]].within_content));
        closest(name, names).map_or_else(
            || "write a path from this file's folder, or `![[name]]`".to_owned(),
            |meant| format!("did you mean `{meant}`?"),
        )
    }
}
