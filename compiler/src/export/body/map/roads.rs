//! Roads, railways and sea lanes. A stretch that several share is drawn once, as the greatest.

use std::collections::{BTreeMap, BTreeSet};

use seasonc_runtime::atlas::{RoadClass, Water};

use super::Map;
use super::chains::{Node, chains, smoothed};
use crate::export::draw::{Canvas, Colour, Pen};

/// The pens of a class, the lowest first.
pub fn pens(class: RoadClass) -> &'static [Pen] {
    const CASING: Colour = Colour::hex(0xfdf6e3).alpha(0.65);
    const ROAD: Colour = Colour::hex(0xa8402f);
    const RAIL: Colour = Colour::hex(0x3a2f2c);
    match class {
        RoadClass::Track => const { &[Pen::new(Colour::hex(0x6b3a20), 1.5).dashed(3.5, 3.0)] },
        RoadClass::Road => const { &[Pen::new(CASING, 3.0), Pen::new(ROAD, 1.5)] },
        RoadClass::Highway => const { &[Pen::new(CASING, 4.2), Pen::new(ROAD, 2.5)] },
        RoadClass::Rail => {
            const { &[Pen::new(RAIL, 2.6), Pen::new(Colour::hex(0xfdf6e3), 1.1).dashed(4.5, 6.5)] }
        }
        RoadClass::SeaLane => {
            const { &[Pen::new(Colour::hex(0x27527a).alpha(0.8), 1.3).dashed(5.0, 5.0)] }
        }
    }
}

pub fn draw(map: &Map, canvas: &mut Canvas) {
    let (grid, plan) = (map.grid, map.atlas.plan());
    let node = |cell: usize| <[usize; 2]>::from(grid.xy(cell)).map(|at| at as i32);
    let mut classes = BTreeMap::new();
    for road in plan.roads.iter().filter(|road| map.shows(&road.path)) {
        let cells: Vec<_> = road.path.cells(grid).collect();
        for pair in cells.windows(2) {
            let class =
                classes.entry([pair[0].min(pair[1]), pair[0].max(pair[1])]).or_insert(road.class);
            *class = road.class.max(*class);
        }
    }
    let mut degrees = BTreeMap::<Node, u8>::new();
    classes.keys().flatten().for_each(|&cell| *degrees.entry(node(cell)).or_default() += 1);
    let towns: BTreeSet<_> =
        plan.settlements.iter().filter_map(|town| town.cell(grid)).map(node).collect();

    for &class in RoadClass::ALL {
        let edges =
            classes.iter().filter(|(_, own)| **own == class).map(|(cells, _)| cells.map(node));
        let is_lane = class == RoadClass::SeaLane;
        let may_go = |[x, y]: [f64; 2]| {
            let cell = grid.cell(x.floor() as i64, y as i64);
            cell.is_some_and(|cell| (map.rasters.water[cell] == Water::Sea as u8) == is_lane)
        };
        let line = |chain: Vec<Node>| {
            map.view.lines(&smoothed(unwrapped(map, &chain), if is_lane { 120 } else { 3 }, may_go))
        };
        let chains =
            chains(&Vec::from_iter(edges), |node| towns.contains(&node) || degrees[&node] != 2);
        let lines: Vec<_> = chains.into_iter().flat_map(line).collect();
        for &pen in pens(class) {
            canvas.lines(&lines, Pen { width: pen.width * map.view.weight(), ..pen });
        }
    }
}

/// The centres of the cells, carried on past a globe's seam.
fn unwrapped(map: &Map, chain: &[Node]) -> Vec<[f64; 2]> {
    let (width, mut before) = (map.grid.width() as f64, f64::from(chain[0][0]));
    let point = |&[x, y]: &Node| {
        before = f64::from(x) + width * ((before - f64::from(x)) / width).round();
        [before + 0.5, f64::from(y) + 0.5]
    };
    chain.iter().map(point).collect()
}
