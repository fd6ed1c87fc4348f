//! Finding in a built season what a user has typed: an id, a name or an alias.

use anyhow::Result;
use seasonc_runtime::Season;
use seasonc_runtime::atlas::{Atlas, Settlement};
use seasonc_runtime::season::{NamedKind, World};

use crate::diagnostics::Diagnostic;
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
pub fn settlement(season: &Season, typed: &str) -> Result<(Atlas, Settlement)> {
    let world = season.world()?;
    let typed = typed.strip_prefix("city/").filter(|rest| rest.contains('/')).unwrap_or(typed);
    let (body_ids, wanted) = match typed.split_once('/') {
        Some((typed_body, rest)) => (vec![body(&world, typed_body)?], rest),
        None => (world.bodies.iter().map(|body| body.body_id.clone()).collect(), typed),
    };
    let mut rows = Vec::new();
    for body_id in &body_ids {
        rows.extend(season.atlas(body_id)?.plan().settlements.iter().cloned());
    }
    let has_id = |row: &&Settlement| row.settlement_id == format!("{}/{wanted}", row.body_id);
    let mut found: Vec<&Settlement> = rows.iter().filter(has_id).collect();
    if found.is_empty() {
        found.extend(rows.iter().filter(|row| slug(&row.name) == slug(wanted)));
    }
    let hint = match found[..] {
        [only] => return Ok((season.atlas(&only.body_id)?, only.clone())),
        [] => suggest(typed, rows.iter().map(|row| row.settlement_id.as_str())),
        _ => format!(
            "several are so called: {}",
            listed(&Vec::from_iter(found.iter().map(|row| &*row.settlement_id)))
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
