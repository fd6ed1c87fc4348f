//! Keeping a draft: its recipe and intents get files of their own, and its body names them.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Answer, Change, Plan};
use crate::ingest::Checked;
use crate::ingest::recipe::Draft;
use crate::project::Project;

/// Works out the changes, and writes nothing. No recipe that another body may use is touched.
pub fn keep(project: &Project, checked: &Checked, draft: &Draft) -> Result<Plan> {
    ensure!(
        !draft.is_overruled(checked)?,
        "its page has `intents` of its own: remove that field, and keep the run again"
    );
    let (name, now) = (format!("{}-terrain", draft.body), Draft::of(checked, &draft.body)?);
    let mut fields = vec![("seed", draft.seed.to_string())];
    fields
        .extend(draft.scale.clone().filter(|_| now.scale.is_some()).map(|scale| ("scale", scale)));

    let mut files = Vec::new();
    if (&draft.recipe, &draft.intents) != (&now.recipe, &now.intents) {
        let mut recipe = draft.recipe.clone();
        if !draft.intents.is_empty() {
            recipe["intents"] = name.as_str().into();
            files.push(file(
                project,
                &format!("rules/intents/{name}.json"),
                &draft.intents_file(),
            )?);
        }
        files.push(file(project, &format!("rules/worlds/{name}.json"), &recipe)?);
        fields.push(("recipe", name));
    }
    let id = format!("body/{}", draft.body);
    let answer = |(field, value): &(&str, String)| {
        Ok(Answer {
            replaces: super::answer::written(checked.store.connection(), &id, field)?,
            ..Answer::new(&id, field, value)
        })
    };
    let mut plan =
        super::plan(project, checked, &fields.iter().map(answer).collect::<Result<Vec<_>>>()?)?;
    plan.changes.extend(files.into_iter().filter(|file| file.before.as_ref() != Some(&file.after)));
    Ok(plan)
}

fn file(project: &Project, within_content: &str, document: &Value) -> Result<Change> {
    let file = project.content_path(within_content);
    let path = project.writable(&file)?;
    let before = path.exists().then(|| std::fs::read_to_string(path)).transpose()?;
    Ok(Change { file, values: 1, before, after: format!("{document:#}\n") })
}
