//! Finding in a built season what a user has typed: an id, a name or an alias.

use std::path::Path;

use anyhow::{Context, Result};
use seasonc_runtime::Season;
use seasonc_runtime::atlas::{Atlas, Settlement};
use seasonc_runtime::season::{NamedKind, World};

use crate::diagnostics::Diagnostic;
use crate::store;
use crate::text::{listed, slug, suggest};

/// The id of a body.
pub fn body(world: &World, typed: &str) -> Result<String> {
    let typed = typed.strip_prefix("body/").unwrap_or(typed);
    let ids = || world.bodies.iter().map(|body| body.body_id.as_str());
    let names = world
        .names
        .iter()
        .filter(|name| name.kind == NamedKind::Body && slug(&name.name) == slug(typed));
    let found = ids().find(|id| *id == typed).or_else(|| names.map(|name| name.id.as_str()).next());
    found
        .map(str::to_owned)
        .ok_or_else(|| unknown("body", typed).hint(suggest(typed, ids())).into())
}

/// A settlement, with its body. Without `BODY/`, it must be the only one so called.
pub fn settlement(path: &Path, typed: &str) -> Result<(Atlas, Settlement)> {
    let season = super::open(path)?;
    let typed = typed.strip_prefix("city/").filter(|rest| rest.contains('/')).unwrap_or(typed);
    let (body_id, wanted) = match typed.split_once('/') {
        Some((typed_body, rest)) => (Some(body(&season.world()?, typed_body)?), rest),
        None => (None, typed),
    };
    // These rows are not verified, and only say which plan to load.
    let mut rows: Vec<(String, String, String)> = store::all(
        &super::browse(path)?,
        "SELECT settlement_id, body_id, name FROM settlements",
        |row| row.try_into(),
    )?;
    rows.retain(|(_, on, _)| body_id.as_ref().is_none_or(|body_id| on == body_id));
    let mut found =
        Vec::from_iter(rows.iter().filter(|(id, on, _)| *id == format!("{on}/{wanted}")));
    if found.is_empty() {
        let wanted = slug(wanted);
        found.extend(rows.iter().filter(|(.., name)| slug(name) == wanted));
    }
    let hint = match found[..] {
        [(id, on, _)] => {
            let atlas = season.atlas(on)?;
            let settlement = atlas.settlement(id).context("the plan file is damaged")?.clone();
            return Ok((atlas, settlement));
        }
        [] => suggest(typed, rows.iter().map(|(id, ..)| id.as_str())),
        _ => format!(
            "several are so called: {}",
            listed(&Vec::from_iter(found.iter().map(|(id, ..)| id.as_str())))
        ),
    };
    Err(unknown("one city", typed).hint(hint).into())
}

fn unknown(kind: &str, typed: &str) -> Diagnostic {
    Diagnostic::new("unknown-id", format!("the season has no {kind} `{typed}`"))
}

/// The strate at a depth, with the neighbours that it blends into.
pub fn strate(season: &Season, depth: u32) -> Result<seasonc_runtime::strate::Strate> {
    let hint = match season.strates().count() {
        count if depth < count => return Ok(season.strate(depth)?),
        0 => "add a `[strates]` table to its season.toml".to_owned(),
        count => format!("its depths are from 0 to {}", count - 1),
    };
    Err(Diagnostic::new("unknown-id", format!("the season has no strate {depth}"))
        .hint(hint)
        .into())
}
