use std::cmp::Reverse;
use std::collections::BinaryHeap;

use seasonc_runtime::atlas::Grid;

use super::*;
use crate::atlas::cells::sort_key;
use crate::atlas::tests::terrain::{Shape, grids};

/// The oracle: Barnes's priority-flood, from these terminals.
fn priority_flood(grid: &Grid, heights: &[f32], terminals: &[bool]) -> Vec<f32> {
    let (mut filled, mut seen) = (heights.to_vec(), terminals.to_vec());
    let shore = (0..grid.cells()).filter(|&cell| terminals[cell] && !heights[cell].is_nan());
    let mut queue: BinaryHeap<_> =
        shore.map(|cell| Reverse((sort_key(heights[cell]), cell))).collect();
    while let Some(Reverse((_, cell))) = queue.pop() {
        for (_, other) in grid.neighbours(cell) {
            if !std::mem::replace(&mut seen[other], true) {
                if filled[cell] > filled[other] {
                    filled[other] = filled[cell];
                }
                queue.push(Reverse((sort_key(filled[other]), other)));
            }
        }
    }
    filled
}

fn bits(heights: &[f32]) -> Vec<u32> {
    heights.iter().map(|height| height.to_bits()).collect()
}

/// Each shape of terrain on each grid, with a sea and without.
fn each_map(mut test: impl FnMut(&Grid, &[f32], &[bool])) {
    for (grid, shape, seed) in grids().iter().flat_map(|grid| {
        Shape::ALL.into_iter().flat_map(move |shape| (0..4).map(move |seed| (grid, shape, seed)))
    }) {
        let heights = shape.heights(grid, seed);
        for sea_level in [0.0, f32::NEG_INFINITY] {
            let seas = seas(grid, &heights, sea_level, grid.area_m2() / 200.0);
            test(grid, &heights, &outlets(grid, &heights, seas.iter().flatten()));
        }
    }
}

#[test]
fn the_fill_equals_priority_flood_bit_for_bit() {
    each_map(|grid, heights, outlets| {
        let lowest = heights.iter().copied().fold(f32::INFINITY, f32::min);
        let terminals = match outlets.contains(&true) {
            true => outlets.to_vec(),
            false => heights.iter().map(|&height| height == lowest).collect(),
        };
        let (drainage, filled) = Drainage::new(grid, heights, outlets);
        assert!(bits(&filled) == bits(&priority_flood(grid, heights, &terminals)));
        let ends = (0..grid.cells()).map(|cell| drainage.directions.direction(cell).is_none());
        assert!(ends.eq(terminals));
    });
}

#[test]
fn the_fill_stays_exact_when_basins_are_closed() {
    each_map(|grid, heights, outlets| {
        let basins = Basins::find(grid, heights, outlets);
        let mut ends = basins.first_ends();
        ends.iter_mut().step_by(3).for_each(|end| *end = true);
        let mut terminals = outlets.to_vec();
        basins
            .pits
            .iter()
            .zip(&ends)
            .skip(1)
            .for_each(|(&pit, &end)| terminals[pit as usize] = end);
        let filled = basins.fill(heights, &basins.overflow(&ends));
        assert!(bits(&filled) == bits(&priority_flood(grid, heights, &terminals)));
    });
}

#[test]
fn all_water_runs_down_to_a_terminal_through_neighbours() {
    each_map(|grid, heights, outlets| {
        let (drainage, filled) = Drainage::new(grid, heights, outlets);
        let (catchments, mut drained) = (drainage.catchments(), vec![1_usize; grid.cells()]);
        drainage.accumulate(&mut drained);
        let mut members = vec![0; grid.cells()];
        for cell in 0..grid.cells() {
            members[catchments[cell] as usize] += 1;
            if let Some(direction) = drainage.directions.direction(cell) {
                let receiver = drainage.directions.receiver(cell);
                assert!(grid.neighbours(cell).any(|step| step == (direction, receiver)));
                assert!(filled[receiver] <= filled[cell]);
                assert_ne!(catchments[cell] as usize, cell);
            }
        }
        let mut terminals = (0..grid.cells()).filter(|&cell| members[cell] > 0);
        assert!(terminals.all(|terminal| drained[terminal] == members[terminal]));
    });
}

#[test]
fn forests_hold_every_draining_cell_once_and_after_its_receiver() {
    each_map(|grid, heights, outlets| {
        let directions = Directions::of(grid, heights, outlets);
        let forests = directions.each_forest(grid, |Forest { cells, receivers, terminals }| {
            for (at, (&cell, &receiver)) in cells.iter().zip(&receivers).enumerate() {
                assert_eq!(cells[receiver as usize] as usize, directions.receiver(cell as usize));
                assert_eq!((receiver as usize) < at, at >= terminals);
            }
            cells[terminals..].to_vec()
        });
        let mut held = forests.concat();
        held.sort_unstable();
        let mut draining = directions.order(grid);
        draining.sort_unstable();
        assert_eq!(held, draining);
    });
}

#[test]
fn descent_is_by_true_slope_and_ties_go_east_first() {
    let bounds = seasonc_runtime::atlas::Bounds { west: 0.0, south: 0.0, east: 1.0, north: 1.0 };
    let direction = |cell_m, heights: [f32; 9]| {
        let grid = Grid::flat(3, 3, cell_m, bounds);
        Drainage::new(&grid, &heights, &outlets(&grid, &heights, [])).0.directions.direction(4)
    };
    assert_eq!(direction([1.0, 1.0], [9., 0., 9., 0., 5., 0., 9., 0., 9.]), Some(0));
    assert_eq!(direction([1.0, 1.0], [9., 9., -2., 9., 5., 9., 9., 0., 9.]), Some(6));
    assert_eq!(direction([1.0, 1.0], [9., 9., -3., 9., 5., 9., 9., 0., 9.]), Some(1));
    assert_eq!(direction([1.0, 4.0], [9., 0., 9., 3., 5., 9., 9., 9., 9.]), Some(4));
}
