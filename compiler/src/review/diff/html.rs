//! A diff as one page that asks for nothing else.

use std::fmt::Write;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::pictures::{Comparison, MOST_PAIRS, Mark, Picture};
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
    let pairs = diff.pictured_plans();
    for pair in pairs.iter().take(MOST_PAIRS) {
        let Comparison { plan_id, sides } = diff.compare(pair)?;
        if sides.iter().any(Option::is_some) {
            writeln!(page, "<h2>{}</h2>\n<div class=\"pair\">", escaped(&plan_id))?;
            for (caption, picture) in ["Before", "After"].into_iter().zip(sides) {
                page.extend(picture.map(|picture| figure(caption, &picture)));
            }
            page += "</div>\n";
        }
    }
    if pairs.len() > MOST_PAIRS {
        writeln!(
            page,
            "<p class=\"sides\">The {MOST_PAIRS} gravest of {} changed plans are drawn.</p>",
            pairs.len()
        )?;
    }
    Ok(page + "</html>\n")
}

fn figure(caption: &str, Picture { canvas, marks }: &Picture) -> String {
    let (width, height, png) = (canvas.width(), canvas.height(), STANDARD.encode(canvas.png()));
    let mark = |Mark { at: [x, y], name, grade }: &Mark| {
        let (anchor, beside) =
            if *x > 0.75 * width as f32 { ("end", x - 24.0) } else { ("start", x + 24.0) };
        format!(
            "<g class=\"{}\"><circle cx=\"{x:.0}\" cy=\"{y:.0}\" r=\"16\"/>\
             <text x=\"{beside:.0}\" y=\"{:.0}\" text-anchor=\"{anchor}\">{}</text></g>",
            grade.as_str(),
            y + 8.0,
            escaped(name),
        )
    };
    format!(
        "<figure><svg viewBox=\"0 0 {width} {height}\" role=\"img\">\
         <image href=\"data:image/png;base64,{png}\"/>{}</svg><figcaption>{caption}</figcaption></figure>\n",
        String::from_iter(marks.iter().map(mark)),
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
