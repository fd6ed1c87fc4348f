//! Keeping a draft: its recipe and intents get files of their own, and its body names them.

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Answer, Change, Plan};
use crate::ingest::read::front_matter;
use crate::ingest::recipe::Draft;
use crate::ingest::{Checked, checks};
use crate::project::Project;
use crate::text::{fold, slug};

/// Works out the changes, and writes nothing. No recipe that another body may use is touched.
pub fn keep(project: &Project, checked: &Checked, draft: &Draft) -> Result<Plan> {
    let (name, now) = (format!("{}-terrain", slug(&draft.body)), Draft::of(checked, &draft.body)?);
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
    if plan.refusals.is_empty() && draft.is_overruled(checked)? {
        let database = checked.store.connection();
        let thing =
            checks::find_thing(database, &id, Some("intents"))?.context("its page is gone")?;
        let (place, _) = checks::locate(database, thing.thing_id, Some("intents"), 0)?;
        set_intents_aside(project, &place.file, &mut plan.changes)?;
    }
    plan.changes.extend(files.into_iter().filter(|file| file.before.as_ref() != Some(&file.after)));
    Ok(plan)
}

/// A page's own intents would come before the recipe's. They become a comment, so none is lost.
fn set_intents_aside(project: &Project, file: &str, changes: &mut Vec<Change>) -> Result<()> {
    let change = match changes.iter().position(|change| change.file == file) {
        Some(at) => changes.remove(at),
        None => {
            let text = std::fs::read_to_string(project.root().join(file)).unwrap_or_default();
            Change { file: file.to_owned(), values: 0, before: Some(text.clone()), after: text }
        }
    };
    let after = commented_out(&change.after, "intents").with_context(|| {
        format!("{file} gives it `intents`: remove them, and keep the run again")
    })?;
    changes.push(Change { after, ..change });
    Ok(())
}

/// A page with every line of one of its fields as a comment, if it has that field.
fn commented_out(page: &str, field: &str) -> Option<String> {
    let text = page.trim_start_matches('\u{feff}');
    let (bytes, skipped) = (front_matter::find(text)?.bytes, page.len() - text.len());
    let (mut edited, mut is_within) = (page[..skipped + bytes.start].to_owned(), false);
    for line in text[bytes.clone()].split_inclusive('\n') {
        if line.starts_with(|first: char| first.is_alphanumeric() || "_\"'".contains(first)) {
            is_within = line.split_once(':').is_some_and(|(key, _)| fold(key) == field);
        }
        edited.extend([if is_within && !line.trim().is_empty() { "# " } else { "" }, line]);
    }
    Some(edited + &text[bytes.end..]).filter(|edited| edited != page)
}

fn file(project: &Project, within_content: &str, document: &Value) -> Result<Change> {
    let file = project.content_path(within_content);
    let path = project.writable(&file)?;
    let before = path.exists().then(|| std::fs::read_to_string(path)).transpose()?;
    Ok(Change { file, values: 1, before, after: format!("{document:#}\n") })
}

#[test]
fn every_line_of_the_field_becomes_a_comment_and_no_other() {
    let page = "---\r\nIntents:\r\n- id: a\r\n\r\n  kind: lake\r\nseed: 1\r\n---\r\nintents: x";
    let after =
        "---\r\n# Intents:\r\n# - id: a\r\n\r\n#   kind: lake\r\nseed: 1\r\n---\r\nintents: x";
    assert_eq!(commented_out(page, "intents").as_deref(), Some(after));
    assert_eq!(commented_out(after, "intents"), None);
}
