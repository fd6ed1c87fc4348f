//! Names, each where there is room for it. The most important choose first.

use seasonc_runtime::atlas::{FeatureKind, FeatureName, WaterKind};

use super::chains::smoothed;
use super::relief::Relief;
use super::room::{Room, around};
use super::towns::{Rank, Town};
use super::{INK, Layer, Map, realm_colour};
use crate::export::body::Stems;
use crate::export::draw::{Canvas, Colour, Font, Point, TextStyle};

const HALO: Colour = Colour::hex(0xfbf7ec).alpha(0.72);
const WATER: Colour = Colour::hex(0x24587f);
const ROCK: Colour = Colour::hex(0x54392a);
/// From a mark to its label, in the order in which they are tried.
const SIDES: [[f32; 2]; 8] = [
    [1.0, 0.0],
    [-1.0, 0.0],
    [1.0, -1.0],
    [1.0, 1.0],
    [-1.0, -1.0],
    [-1.0, 1.0],
    [0.0, -1.0],
    [0.0, 1.0],
];

struct Labeller<'a> {
    map: &'a Map<'a>,
    relief: &'a Relief,
    room: Room,
    canvas: &'a mut Canvas,
    /// What the sizes of text are multiplied by.
    scale: f32,
}

pub fn draw(
    map: &Map,
    layers: &[Layer],
    relief: &Relief,
    towns: &[Town],
    room: Room,
    canvas: &mut Canvas,
) {
    let mut labeller =
        Labeller { map, relief, room, canvas, scale: (1.1 * map.view.weight()).max(0.85) };
    towns.iter().for_each(|town| labeller.town(town));
    let plan = map.atlas.plan();
    let features = |kind| plan.names.iter().filter(move |feature| feature.kind == kind);
    features(FeatureKind::Sea).for_each(|sea| labeller.sea(sea));
    features(FeatureKind::Range).for_each(|range| labeller.range(range));
    if layers.contains(&Layer::Realms) && plan.realms.len() > 1 {
        (0..plan.realms.len()).for_each(|realm| labeller.realm(realm));
    }
    if layers.contains(&Layer::Rivers) {
        let stems = Stems::new(map.atlas);
        features(FeatureKind::River)
            .chain(features(FeatureKind::Valley))
            .for_each(|river| labeller.river(river, &stems));
    }
    features(FeatureKind::Lake).take(10).for_each(|lake| labeller.lake(lake));
    features(FeatureKind::Basin).for_each(|basin| labeller.basin(basin));
}

impl Labeller<'_> {
    fn style(&self, font: Font, size: f32, colour: Colour) -> TextStyle {
        TextStyle::new(font, size * self.scale, colour).haloed(HALO)
    }

    fn pixel(&self, feature: &FeatureName) -> Point {
        self.map.view.pixel_within([feature.cell_x, feature.cell_y].map(|at| f64::from(at) + 0.5))
    }

    /// About how many pixels wide an area is.
    fn span(&self, area_m2: u64) -> f32 {
        (area_m2 as f32).sqrt() / self.map.grid.steps_m(0)[2] * self.map.view.cell_pixels()
    }

    /// Writes level text with its middle at the first of these places that is free.
    fn level(
        &mut self,
        text: &str,
        style: TextStyle,
        places: impl IntoIterator<Item = Point>,
    ) -> bool {
        let half = half_size(text, style);
        let place = places.into_iter().find(|&place| self.room.claim(&[around(place, half)]));
        place.inspect(|&place| self.canvas.text_centred(place, text, style)).is_some()
    }

    fn beside(&mut self, text: &str, style: TextStyle, [x, y]: Point, gap: f32) {
        let half = half_size(text, style);
        let place = |[east, south]: [f32; 2]| {
            let slant = if east * south == 0.0 { 1.0 } else { 0.55 };
            [x + east * (half[0] + gap * slant), y + south * (half[1] + gap)]
        };
        self.level(text, style, SIDES.map(place));
    }

    /// Writes text along the middle of a line, lifted so many pixels off it, if that is free and
    /// bends gently.
    fn along(&mut self, text: &str, style: TextStyle, line: &[Point], lift: f32) -> bool {
        let mut line = line.to_vec();
        if line.first().zip(line.last()).is_some_and(|(first, last)| first[0] > last[0]) {
            line.reverse();
        }
        let step = |pair: &[Point]| libm::hypotf(pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]);
        let start = (line.windows(2).map(step).sum::<f32>() - style.width(text)) / 2.0;
        let point = |mut distance: f32| {
            line.windows(2).find_map(|pair| {
                let share = distance / step(pair);
                distance -= step(pair);
                (share <= 1.0).then(|| {
                    [0, 1].map(|axis| pair[0][axis] + share * (pair[1][axis] - pair[0][axis]))
                })
            })
        };
        let (mut glyphs, mut areas, mut heading) = (Vec::new(), Vec::new(), None::<[f32; 2]>);
        for glyph in style.glyphs(text) {
            let middle = start + glyph.offset + glyph.advance / 2.0;
            let [Some(before), Some([x, y]), Some(after)] =
                [-5.0, 0.0, 5.0].map(|ahead| point(middle + ahead))
            else {
                return false;
            };
            let [cos, sin] =
                [0, 1].map(|axis| (after[axis] - before[axis]) / step(&[before, after]));
            let bends = heading
                .replace([cos, sin])
                .is_some_and(|last| last[0] * cos + last[1] * sin < 0.975);
            if start < 0.0 || bends || cos < 0.1 {
                return false;
            }
            let lifted =
                |lift: f32, back: f32| [x + sin * lift - cos * back, y - cos * lift - sin * back];
            glyphs.push((glyph, lifted(lift, glyph.advance / 2.0), [cos, sin]));
            areas
                .push(around(lifted(lift + style.cap_height() / 2.0, 0.0), [0.55 * style.size; 2]));
        }
        let is_free = self.room.claim(&areas);
        if is_free {
            self.canvas.glyphs(glyphs, style);
        }
        is_free
    }

    fn town(&mut self, town: &Town) {
        let style = match town.rank {
            Rank::Capital => self.style(Font::SansBold, 18.0, INK),
            Rank::City => self.style(Font::SansBold, 14.5, INK),
            Rank::Town => self.style(Font::Sans, 14.0, INK),
            Rank::Village => self.style(Font::Sans, 12.0, INK),
        };
        let gap = town.rank.radius() * self.map.view.weight() + 3.0;
        self.beside(&town.settlement.name, style, town.pixel, gap);
    }

    /// In its most open water.
    fn sea(&mut self, sea: &FeatureName) {
        let (map, width) = (self.map, self.map.view.size[0] as usize);
        let body =
            map.atlas.plan().waters.body(sea.feature_id).filter(|body| body.kind == WaterKind::Sea);
        let runs = body.map_or(&[][..], |body| &body.cells);
        let count: usize = runs.iter().map(|run| run.length as usize).sum();
        let cells = runs.iter().flat_map(|run| run.cells()).step_by((count / 6000) | 1);
        let offshore = |[x, y]: Point| {
            let is_within = (0.0..width as f32).contains(&x) && y >= 0.0;
            self.relief
                .offshore
                .get(y as usize * width + x as usize)
                .filter(|_| is_within)
                .copied()
                .unwrap_or(0.0)
        };
        let pixels: Vec<_> =
            cells.map(|cell| map.view.pixel_within(map.grid.centre(cell))).collect();
        for size in [30.0, 22.0, 16.0, 13.0]
            .into_iter()
            .filter(|&size| size < 14.0 || size * 14.0 < self.span(sea.area_m2))
            .collect::<Vec<_>>()
        {
            let style = TextStyle::new(Font::SerifItalic, size * self.scale, WATER.alpha(0.85))
                .tracked((size - 11.0) / 2.2);
            let text = if size > 20.0 { sea.name.to_uppercase() } else { sea.name.clone() };
            let half = style.width(&text) / 2.0;
            let clearance = |[x, y]: Point| {
                (-4..=4_i8)
                    .map(|step| offshore([x + half * f32::from(step) / 4.0, y]))
                    .fold(f32::MAX, f32::min)
            };
            let mut places: Vec<_> =
                pixels.iter().map(|&pixel| (clearance(pixel), pixel)).collect();
            places.retain(|&(clearance, _)| clearance > 0.6 * size);
            places.sort_by(|a, b| b.0.total_cmp(&a.0));
            if self.level(&text, style, places.into_iter().map(|(_, pixel)| pixel)) {
                return;
            }
        }
        self.lake(sea);
    }

    fn lake(&mut self, lake: &FeatureName) {
        let (style, span) = (self.style(Font::SerifItalic, 12.5, WATER), self.span(lake.area_m2));
        let is_within =
            span > style.width(&lake.name) && self.level(&lake.name, style, [self.pixel(lake)]);
        if !is_within && span > 9.0 {
            self.beside(&lake.name, style, self.pixel(lake), (span / 2.0).min(24.0) + 2.0);
        }
    }

    fn basin(&mut self, basin: &FeatureName) {
        let style = self.style(Font::SerifItalic, 13.5, ROCK).tracked(1.2);
        if 2.0 * self.span(basin.area_m2) > style.width(&basin.name) {
            self.level(&basin.name, style, nudged(self.pixel(basin), 14.0));
        }
    }

    /// Near the middle of the realm, and mostly over its land.
    fn realm(&mut self, realm: usize) {
        let (map, plan) = (self.map, self.map.atlas.plan());
        let held =
            plan.provinces.iter().enumerate().filter(|&(at, _)| map.realm_of(at) == Some(realm));
        let mut places: Vec<_> = held
            .map(|(_, province)| {
                map.view.pixel_within(map.grid.centre(province.detail.centre as usize))
            })
            .collect();
        let all = places.clone();
        let company = |at: &Point| {
            all.iter()
                .map(|other| 1.0 / (80.0 + libm::hypotf(other[0] - at[0], other[1] - at[1])))
                .sum::<f32>()
        };
        places.sort_by_cached_key(|place| std::cmp::Reverse(company(place).to_bits()));

        let size = (self.span(plan.realms[realm].area_m2) / 20.0).clamp(13.0, 24.0);
        let ink = realm_colour(realm).scaled(0.62).alpha(0.9);
        let style = self.style(Font::Serif, size, ink).tracked(size / 4.0).haloed(HALO.alpha(0.45));
        let text = plan.realms[realm].realm_id.to_uppercase();
        // Whether the land under a part of the name is the realm's own, unless that is sea.
        let is_own = |[x, y]: Point, step: i8| {
            let [x, y] = map.view.point([x + style.width(&text) * f32::from(step) / 8.0, y]);
            let (province, _) =
                map.atlas.location(map.rasters.locations[map.grid.cell(x as i64, y as i64)?])?;
            Some(province.realm_id.as_ref() == Some(&plan.realms[realm].realm_id))
        };
        let fits = |&place: &Point| {
            let land = (-4..=4).filter_map(|step| is_own(place, step));
            land.map(|is_own| if is_own { 1 } else { -1 }).sum::<i8>() >= 5
        };
        let places: Vec<_> =
            places.into_iter().flat_map(|place| nudged(place, 12.0)).filter(fits).collect();
        self.level(&text, style, places);
    }

    /// Along the grain of the high ground.
    fn range(&mut self, range: &FeatureName) {
        let span = self.span(range.area_m2);
        let style =
            self.style(Font::SerifItalic, (11.0 + span / 30.0).min(16.0), ROCK).tracked(2.0);
        let half = style.width(&range.name) / 2.0 + 8.0;
        if 3.0 * span < half {
            return;
        }
        let line = |[x, y]: Point, degrees: i8| {
            let (sin, cos) = libm::sincosf(f32::from(degrees).to_radians());
            (-4..=4_i8)
                .map(|step| half * f32::from(step) / 4.0)
                .map(|ahead| [x + ahead * cos, y + ahead * sin])
                .collect::<Vec<_>>()
        };
        let lines = nudged(self.pixel(range), 16.0)
            .flat_map(|place| (-7..=7).map(move |turn| (place, 12 * turn)));
        let height = |(place, degrees): (Point, i8)| {
            let sum: f32 = line(place, degrees)
                .into_iter()
                .map(|point| self.relief.height(point).max(0.0))
                .sum();
            (sum * (1.0 - f32::from(degrees.abs()) / 500.0), line(place, degrees))
        };
        let mut lines: Vec<_> = lines.map(height).collect();
        lines.sort_by(|a, b| b.0.total_cmp(&a.0));
        lines
            .iter()
            .take(24)
            .any(|(_, line)| self.along(&range.name, style, line, -style.cap_height() / 2.0));
    }

    /// Along a gentle stretch of its main stem.
    fn river(&mut self, river: &FeatureName, stems: &Stems) {
        let map = self.map;
        let Some(mouth) = map.atlas.plan().waters.segment(river.feature_id) else { return };
        let mut stem: Vec<_> = stems
            .upstream(mouth)
            .flat_map(|segment| {
                let points = segment.path.points(map.grid).into_iter().rev().skip(1);
                points.map(|point| map.view.pixel_within(point).map(f64::from))
            })
            .collect();
        let stride = (4.0 / map.view.cell_pixels()).ceil() as usize;
        stem = stem.into_iter().step_by(stride).collect();
        let step_pixels = stride as f32 * map.view.cell_pixels();
        let style = self
            .style(
                Font::SerifItalic,
                13.0,
                if river.kind == FeatureKind::River { WATER } else { ROCK },
            )
            .tracked(0.8);
        let count = (1.7 * style.width(&river.name) / step_pixels) as usize + 3;

        let length = |a: [f64; 2], b: [f64; 2]| libm::hypot(a[0] - b[0], a[1] - b[1]);
        let is_whole = |stretch: &&[[f64; 2]]| {
            stretch.windows(2).all(|pair| length(pair[0], pair[1]) < 3.0 * f64::from(step_pixels))
        };
        let directness = |stretch: &[[f64; 2]]| {
            let (first, last) = (stretch[0], stretch[count - 1]);
            (length(first, last) + 0.3 * (first[0] - last[0]).abs())
                / stretch.windows(2).map(|pair| length(pair[0], pair[1])).sum::<f64>()
        };
        let mut stretches: Vec<_> = stem.windows(count).filter(is_whole).collect();
        stretches.sort_by_cached_key(|stretch| std::cmp::Reverse(directness(stretch).to_bits()));
        stretches.into_iter().take(24).any(|stretch| {
            let line: Vec<_> = smoothed(stretch.to_vec(), 40, |_| true)
                .into_iter()
                .map(|point| point.map(|at| at as f32))
                .collect();
            self.along(&river.name, style, &line, 6.0)
        });
    }
}

/// Half of the room that a label takes. Names without a mark need a gap to be told apart.
fn half_size(text: &str, style: TextStyle) -> [f32; 2] {
    let gap = if style.font == Font::SerifItalic { 0.4 * style.size } else { 1.0 };
    [style.width(text) / 2.0 + gap, style.size / 2.0]
}

/// A place, and then those a step or two above and below it.
fn nudged([x, y]: Point, step: f32) -> impl Iterator<Item = Point> {
    [0.0, -1.0, 1.0, -2.0, 2.0].into_iter().map(move |steps| [x, y + steps * step])
}
