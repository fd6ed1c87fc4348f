//! The key to a map: only what is on it.

use std::collections::BTreeSet;

use anyhow::Result;
use seasonc_runtime::atlas::{Atlas, Course, RoadClass};

use super::borders::{PROVINCE_PEN, REALM_PEN};
use super::rivers::{CARRIED_PEN, DRY_VALLEY, RIVER};
use super::towns::{self, Rank};
use super::{FAINT, INK, realm_colour, roads};
use crate::export::draw::{Canvas, Colour, Font, Pen, Point, TextStyle};

const LINE: f32 = 27.0;
const ROWS: usize = 5;
const KEY_WIDTH: f32 = 44.0;
const GAP: f32 = 30.0;
const TEXT: TextStyle = TextStyle::new(Font::Sans, 16.0, INK);
const HEADING: TextStyle = TextStyle::new(Font::SansBold, 12.5, FAINT).tracked(2.0);
const BAND: f32 = LINE * (ROWS + 1) as f32 + 14.0;

enum Key {
    Swatch(Colour),
    Line(Vec<Pen>),
    Mark(Rank),
}

struct Column {
    heading: &'static str,
    entries: Vec<(Key, String)>,
    /// From the legend's top left corner.
    corner: Point,
}

pub struct Legend(Vec<Column>);

impl Legend {
    /// Lays out the columns, in as many bands as that width needs.
    pub fn new(atlas: &Atlas, width: f32) -> Result<Self> {
        let (mut columns, mut corner) = (Vec::new(), [0.0, 0.0]);
        for (heading, mut entries) in groups(atlas)? {
            let mut heading = heading;
            while !entries.is_empty() {
                let entries: Vec<_> = entries.drain(..ROWS.min(entries.len())).collect();
                let own = KEY_WIDTH
                    + entries.iter().map(|(_, text)| TEXT.width(text)).fold(70.0, f32::max);
                if corner[0] > 0.0 && corner[0] + own > width {
                    corner = [0.0, corner[1] + BAND];
                }
                columns.push(Column { heading: std::mem::take(&mut heading), entries, corner });
                corner[0] += own + GAP;
            }
            corner[0] += GAP;
        }
        Ok(Self(columns))
    }

    pub fn height(&self) -> f32 {
        let bottom = |column: &Column| column.corner[1] + LINE * (column.entries.len() + 1) as f32;
        self.0.iter().map(bottom).fold(0.0, f32::max)
    }

    pub fn draw(&self, canvas: &mut Canvas, [left, top]: Point) {
        for Column { heading, entries, corner } in &self.0 {
            let (x, y) = (left + corner[0], top + corner[1]);
            canvas.text([x, y + 12.0], heading, HEADING);
            for (line, (key, text)) in (1_u8..).zip(entries) {
                let y = y + 9.0 + f32::from(line) * LINE;
                match key {
                    Key::Swatch(colour) => {
                        canvas.rect([x, y - 9.0], [32.0, 18.0], *colour);
                        canvas.frame([x, y - 9.0], [32.0, 18.0], Pen::new(FAINT, 0.8));
                    }
                    Key::Line(pens) => {
                        pens.iter().for_each(|&pen| canvas.line(&[[x, y], [x + 32.0, y]], pen))
                    }
                    Key::Mark(rank) => rank.draw(canvas, [x + 16.0, y], 1.0),
                }
                canvas.text([x + KEY_WIDTH, y + TEXT.cap_height() / 2.0], text, TEXT);
            }
        }
    }
}

type Group = (&'static str, Vec<(Key, String)>);

fn groups(atlas: &Atlas) -> Result<[Group; 6]> {
    let plan = atlas.plan();
    let mut cells = [0_usize; 256];
    atlas.biomes()?.into_iter().for_each(|code| cells[usize::from(code)] += 1);
    let mut biomes: Vec<_> = plan.body.biomes.iter().filter(|biome| !biome.is_water).collect();
    let land: usize = biomes.iter().map(|biome| cells[usize::from(biome.code)]).sum();
    biomes.retain(|biome| 1000 * cells[usize::from(biome.code)] >= land);
    biomes.sort_by_key(|biome| std::cmp::Reverse(cells[usize::from(biome.code)]));
    let swatch = |colour: [u8; 3], name: &String| (Key::Swatch(Colour::rgb(colour)), name.clone());
    let influences =
        plan.body.overrides.iter().map(|influence| swatch(influence.colour, &influence.name));
    let land = biomes.into_iter().map(|biome| swatch(biome.colour, &biome.name)).chain(influences);

    let ranks: BTreeSet<_> =
        towns::ranked(&plan.settlements).into_iter().map(|(_, rank)| rank).collect();
    let marks = ranks.into_iter().map(|rank| (Key::Mark(rank), format!("{rank:?}")));

    let has_class = |class: &&RoadClass| plan.roads.iter().any(|road| road.class == **class);
    let ways = RoadClass::ALL.iter().filter(has_class).map(|&class| {
        let name = match class {
            RoadClass::Track => "Track",
            RoadClass::Road => "Road",
            RoadClass::Highway => "Highway",
            RoadClass::Rail => "Railway",
            RoadClass::SeaLane => "Sea lane",
        };
        (Key::Line(roads::pens(class).to_vec()), name.to_owned())
    });

    let has_course = |course| plan.waters.segments.iter().any(|segment| segment.course == course);
    let lines = [
        (has_course(Course::River), Pen::new(RIVER, 2.0), "River"),
        (has_course(Course::Carried), CARRIED_PEN, "Overflow"),
        (has_course(Course::DryValley), Pen::new(DRY_VALLEY, 2.0), "Dry valley"),
        (plan.provinces.len() > 1, Pen { width: 1.2, ..PROVINCE_PEN }, "Province"),
        (plan.realms.len() > 1, REALM_PEN, "Realm"),
    ];
    let lines = lines
        .into_iter()
        .filter(|line| line.0)
        .map(|(_, pen, name)| (Key::Line(vec![pen]), name.to_owned()));

    let realms = plan.realms.iter().enumerate().filter(|_| plan.realms.len() > 1).take(3 * ROWS);
    let realms = realms.map(|(at, realm)| {
        (Key::Line(vec![Pen::new(realm_colour(at).alpha(0.6), 8.0)]), realm.realm_id.clone())
    });

    let mut stations: Vec<_> =
        plan.settlements.iter().filter(|one| one.degrees().is_none()).collect();
    stations.sort_by_key(|station| std::cmp::Reverse(station.population));
    let stations = stations
        .into_iter()
        .take(2 * ROWS)
        .map(|station| (Key::Mark(Rank::Town), station.name.clone()));
    Ok([
        ("LAND", land.collect()),
        ("PLACES", marks.collect()),
        ("WAYS", ways.collect()),
        ("LINES", lines.collect()),
        ("REALMS", realms.collect()),
        ("IN ORBIT", stations.collect()),
    ])
}
