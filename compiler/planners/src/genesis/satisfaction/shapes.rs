//! How high a landform is, and how far it stands out from the land round it.

use glam::Vec3;

use crate::genesis::document::{Intent, IntentKind};
use crate::genesis::ground::{Ground, Heights};
use crate::genesis::intents::Site;
use crate::genesis::level::{Frame, Level};

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::genesis) struct Shape {
    pub height_m: f32,
    pub relief_m: f32,
}

/// From the axis of a ridge or valley to its foot or rim.
pub(in crate::genesis) fn half_width(level: &Level, axis: &[Vec3]) -> f32 {
    (level.flattened(axis).1.length() / 9.0)
        .clamp(1.5 * level.cell_size(), 0.06_f32.max(1.5 * level.cell_size()))
}

/// The shape of what an intent made, if it is of a kind that must stand out.
pub(in crate::genesis) fn of(intent: &Intent, site: &Site, ground: Ground) -> Option<Shape> {
    let (level, axis) = (ground.level, site.axis());
    let (frame, radius) = (level.frame(level.point(site.cell)), intent.size(level) / 2.0);
    Some(match intent.kind {
        IntentKind::Ridge => ridge(ground, &axis, half_width(level, &axis)),
        IntentKind::Valley => valley(ground, &axis, half_width(level, &axis)),
        IntentKind::Plateau => plateau(ground, &frame, radius),
        IntentKind::Basin => basin(ground, &frame, radius),
        _ => return None,
    })
}

/// Its usual crest, and how far two thirds of it stand above the lower ground on both sides.
pub(in crate::genesis) fn ridge(ground: Ground, axis: &[Vec3], width: f32) -> Shape {
    let sections = ground.sections(axis, [width, 3.0 * width]);
    let crests: Heights = sections.iter().map(|section| section.middle[1]).collect();
    let reliefs: Heights =
        sections.iter().map(|s| s.middle[1] - s.sides[0][0].max(s.sides[1][0])).collect();
    Shape { height_m: crests.median(), relief_m: reliefs.at(0.33) }
}

/// Its usual floor, and how far two thirds of it lie below both walls.
pub(in crate::genesis) fn valley(ground: Ground, axis: &[Vec3], width: f32) -> Shape {
    let sections = ground.sections(axis, [0.6 * width, 2.5 * width]);
    let floors: Heights = sections.iter().map(|section| section.middle[0]).collect();
    let depths: Heights =
        sections.iter().map(|s| s.sides[0][1].min(s.sides[1][1]) - s.middle[0]).collect();
    Shape { height_m: floors.median(), relief_m: depths.at(0.33) }
}

/// Its usual top, and how far that is above the foot on two thirds of its sides.
pub(in crate::genesis) fn plateau(ground: Ground, frame: &Frame, radius: f32) -> Shape {
    let (height_m, [feet, _]) =
        (ground.disc(frame, 0.7 * radius).median(), ground.ring(frame, [radius, 2.0 * radius]));
    Shape { height_m, relief_m: height_m - feet.at(0.67) }
}

/// Its usual floor, and how far that is below the rim on two thirds of its sides.
pub(in crate::genesis) fn basin(ground: Ground, frame: &Frame, radius: f32) -> Shape {
    let (height_m, [_, rim]) = (
        ground.disc(frame, 0.6 * radius).median(),
        ground.ring(frame, [0.8 * radius, 2.0 * radius]),
    );
    Shape { height_m, relief_m: rim.at(0.33) - height_m }
}

/// The height below which land counts as a coastal plain.
pub(in crate::genesis) fn plain_top_m(intent: &Intent, sea_level_m: f32) -> f32 {
    intent.terrain.height_m.and_then(|span| span.max).map_or(sea_level_m + 150.0, |max| max.0)
}
