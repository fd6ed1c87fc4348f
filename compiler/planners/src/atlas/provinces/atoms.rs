//! Cuts the drainage into small catchments, of which locations and provinces are made.

use seasonc_runtime::atlas::Run;

use super::Sizes;
use crate::atlas::body::Brief;
use crate::atlas::cells::{Mass, each_where, vectorised};
use crate::atlas::ground::Ground;
use crate::atlas::water::{Flow, Hydrology};

const NONE: u32 = u32::MAX;

pub(in crate::atlas) struct Atoms {
    /// Each before the one that it drains into.
    pub(super) list: Vec<Atom>,
    /// All the land in order, each run with its atom.
    pub(super) spans: Vec<(Run, u32)>,
    pub(super) borders: Vec<Border>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Atom {
    /// The cell through which most water leaves it.
    pub outlet: u32,
    /// The area that drains through there, in cells.
    pub drained: f32,
    /// The atom that takes that water.
    pub below: Option<u32>,
    /// The atom where that water ends.
    pub mouth: u32,
    pub mass: Mass,
    /// Its area times its mean height.
    pub volume_m3: f64,
}

/// Where two atoms touch.
#[derive(Clone, Copy)]
pub(super) struct Border {
    pub atoms: [u32; 2],
    pub length_m: f32,
    /// Its length times its mean height.
    pub wall_m2: f32,
}

impl Atoms {
    pub fn cut(brief: &Brief, ground: &Ground, water: &Hydrology, flow: &Flow) -> Self {
        let (list, labels) = label(Sizes::new(brief, ground).location as f32, ground, water, flow);
        let mut atoms = Self { list, spans: Vec::new(), borders: borders(ground, &labels) };
        for run in &ground.land {
            let (row, mut start) = (&labels[run.cells()], 0);
            let mut close = |end: usize| {
                let span = Run { start: run.start + start as u32, length: (end - start) as u32 };
                atoms.spans.push((span, row[start]));
                start = end;
            };
            vectorised!(each_where(row, &row[1..], |west, east| west != east, |x| close(x + 1)));
            close(row.len());
        }
        for &(run, atom) in &atoms.spans {
            let (atom, mass) = (&mut atoms.list[atom as usize], Mass::of(&ground.grid, run));
            atom.mass.add(mass);
            atom.volume_m3 +=
                mass.area_m2 * f64::from(ground.heights[(run.start + run.length / 2) as usize]);
        }
        atoms
    }
}

/// The atoms, and each cell's.
fn label(size: f32, ground: &Ground, water: &Hydrology, flow: &Flow) -> (Vec<Atom>, Vec<u32>) {
    let (grid, directions) = (&ground.grid, &water.directions);
    let atom = |cell: usize| Atom {
        outlet: cell as u32,
        drained: flow.drained[cell].area,
        ..Atom::default()
    };
    let mut atoms = Vec::new();
    // The area that reaches each cell without passing a cut.
    let mut uncut = vec![0.0_f32; grid.cells()];
    ground.land_rows().for_each(|(y, run)| uncut[run.cells()].fill(ground.weight(y)));
    for &cell in &flow.order {
        let (cell, receiver) = (cell as usize, directions.receiver(cell as usize));
        let area = uncut[cell];
        let is_confluence = || flow.drained[receiver].area - flow.drained[cell].area >= 0.2 * size;
        if area >= 0.5 * size
            && (area >= size || is_confluence())
            && directions.direction(receiver).is_some()
        {
            atoms.push(atom(cell));
        } else {
            uncut[receiver] += area;
        }
    }

    // The many slivers along a coast are gathered in square blocks.
    let (cuts, side) = (atoms.len(), (0.6 * size.sqrt()).ceil() as usize);
    let across = grid.width().div_ceil(side);
    let (mut blocks, mut mouths) = (vec![NONE; across * grid.height().div_ceil(side)], Vec::new());
    directions.each_terminal(
        &uncut,
        |area| area > 0.0,
        |cell| {
            let ((x, y), mut alone) = (grid.xy(cell), NONE);
            let is_sliver = flow.drained[cell].area < 0.25 * size;
            let number =
                if is_sliver { &mut blocks[y / side * across + x / side] } else { &mut alone };
            match atoms.get_mut(*number as usize) {
                Some(block) if block.drained < flow.drained[cell].area => *block = atom(cell),
                Some(_) => {}
                None => {
                    *number = atoms.len() as u32;
                    atoms.push(atom(cell));
                }
            }
            mouths.push((cell as u32, *number));
        },
    );

    let mut labels: Vec<u32> = bytemuck::cast_vec(uncut);
    labels.fill(NONE);
    atoms[..cuts].iter().zip(0..).for_each(|(atom, number)| labels[atom.outlet as usize] = number);
    mouths.iter().for_each(|&(cell, number)| labels[cell as usize] = number);
    for &cell in flow.order.iter().rev() {
        // A cut comes before all the atoms below it, so its number is the smaller.
        let below = labels[directions.receiver(cell as usize)];
        labels[cell as usize] = labels[cell as usize].min(below);
    }
    for number in (0..atoms.len()).rev() {
        let below =
            (number < cuts).then(|| labels[directions.receiver(atoms[number].outlet as usize)]);
        atoms[number].below = below;
        atoms[number].mouth = below.map_or(number as u32, |below| atoms[below as usize].mouth);
    }
    ground.seas.iter().flatten().for_each(|run| labels[run.cells()].fill(NONE));
    (atoms, labels)
}

fn borders(ground: &Ground, labels: &[u32]) -> Vec<Border> {
    let (grid, width) = (&ground.grid, ground.grid.width());
    // Each atom's borders with later atoms form a chain.
    let (mut borders, mut firsts, mut nexts) = (Vec::<Border>::new(), Vec::new(), Vec::new());
    let mut add = |cells: [usize; 2], length_m: f32| {
        let [a, b] = cells.map(|cell| labels[cell]);
        let (atoms, low) = ([a.min(b), a.max(b)], a.min(b) as usize);
        if low >= firsts.len() {
            firsts.resize(low + 1, NONE);
        }
        let mut at = firsts[low];
        while at != NONE && borders[at as usize].atoms[1] != atoms[1] {
            at = nexts[at as usize];
        }
        if at == NONE {
            at = borders.len() as u32;
            borders.push(Border { atoms, length_m: 0.0, wall_m2: 0.0 });
            nexts.push(std::mem::replace(&mut firsts[low], at));
        }
        borders[at as usize].length_m += length_m;
        borders[at as usize].wall_m2 +=
            length_m * ground.heights[cells[0]].max(ground.heights[cells[1]]);
    };
    let differ = |a: u32, b: u32| (a != b) & (a != NONE) & (b != NONE);
    for (y, row) in labels.chunks_exact(width).enumerate() {
        let (start, steps) = (y * width, grid.steps_m(y));
        let south = labels.get(start + width..).unwrap_or_default();
        vectorised!({
            each_where(row, &row[1..], differ, |x| add([start + x, start + x + 1], steps[2]));
            each_where(row, south, differ, |x| add([start + x, start + x + width], steps[0]));
        });
        if grid.wraps() && differ(row[0], row[width - 1]) {
            add([start, start + width - 1], steps[2]);
        }
    }
    borders
}
