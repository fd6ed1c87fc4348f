//! A diff as one page that asks for nothing else.

use std::fmt::Write;

use anyhow::Result;

use super::{Change, Diff};

pub fn page(diff: &Diff) -> Result<String> {
    let (tally, [old, new]) = (diff.tally(), diff.sides().map(|side| escaped(&side)));
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{old} → {new}</title>\n<style>\n{}</style>\n<h1>{tally}</h1>\n<p class=\"sides\">{old} → {new}</p>\n",
        include_str!("page.css"),
    );
    for (heading, changes) in diff.groups() {
        writeln!(page, "<h2>{heading}</h2>\n<table>")?;
        for Change { id, grade, summary, .. } in changes {
            let (grade, summary, id) = (grade.as_str(), escaped(summary), escaped(id));
            writeln!(
                page,
                "<tr><td><span class=\"{grade}\">{grade}</span><td>{summary}<td><code>{id}</code>"
            )?;
        }
        page += "</table>\n";
    }
    Ok(page + "</html>\n")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
