//! Merges small groups of atoms with their neighbours, keeping them compact.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Atoms;
use crate::atlas::cells::{Mass, chord_m2};
use crate::atlas::sets::Sets;

/// A group under this share of the area aimed at joins a neighbour.
const SMALL: f64 = 0.6;

pub(super) struct Goal<'a> {
    pub area_m2: f64,
    /// An island under this share of that joins the nearest group.
    pub island: f64,
    /// A divide this much above a group's mean height is a high one.
    pub divide_m: f64,
    /// Atoms merge only with those that have the same number here.
    pub families: &'a [u32],
}

#[derive(Default)]
struct Group {
    mass: Mass,
    volume_m3: f64,
    sides: Vec<Side>,
}

#[derive(Clone, Copy)]
struct Side {
    other: u32,
    length_m: f32,
    wall_m2: f32,
}

/// Gives each atom's group, numbered from 0, and their count. `sets` holds the groups so far.
pub(super) fn merge(atoms: &Atoms, mut sets: Sets, goal: &Goal) -> (Vec<u32>, usize) {
    let mut groups: Vec<_> = atoms.list.iter().map(|_| Group::default()).collect();
    for (number, atom) in atoms.list.iter().enumerate() {
        let group = &mut groups[sets.find(number)];
        group.mass.add(atom.mass);
        group.volume_m3 += atom.volume_m3;
    }
    let is_small =
        |group: &Group| group.mass.area_m2 > 0.0 && group.mass.area_m2 < SMALL * goal.area_m2;
    for border in &atoms.borders {
        let [a, b] = border.atoms.map(|atom| sets.find(atom as usize));
        for (own, other) in [(a, b), (b, a)] {
            if a != b && goal.families[a] == goal.families[b] && is_small(&groups[own]) {
                let side = Side {
                    other: other as u32,
                    length_m: border.length_m,
                    wall_m2: border.wall_m2,
                };
                groups[own].sides.push(side);
            }
        }
    }

    let entry = |group: &Group, number: usize| {
        Reverse(u64::from((group.mass.area_m2 as f32).to_bits()) << 32 | number as u64)
    };
    let small = groups.iter().enumerate().filter(|(_, group)| is_small(group));
    let mut smallest: BinaryHeap<_> = small.map(|(number, group)| entry(group, number)).collect();
    while let Some(next) = smallest.pop() {
        let own = next.0 as u32 as usize;
        if next != entry(&groups[own], own) {
            continue;
        }
        gather(&mut groups[own].sides, own, &mut sets);
        let Some(other) = best_neighbour(&groups, own, goal) else { continue };
        sets.join(own, other);
        let (gone, kept) = (std::mem::take(&mut groups[own.max(other)]), own.min(other));
        let group = &mut groups[kept];
        group.mass.add(gone.mass);
        group.volume_m3 += gone.volume_m3;
        if is_small(group) {
            group.sides.extend(gone.sides);
            smallest.push(entry(group, kept));
        }
    }
    join_islands(&groups, &mut sets, goal);
    sets.numbered()
}

/// Leaves one side for each neighbouring group.
fn gather(sides: &mut Vec<Side>, own: usize, sets: &mut Sets) {
    sides.iter_mut().for_each(|side| side.other = sets.find(side.other as usize) as u32);
    sides.retain(|side| side.other as usize != own);
    sides.sort_by_key(|side| side.other);
    sides.dedup_by(|side, kept| {
        if side.other == kept.other {
            kept.length_m += side.length_m;
            kept.wall_m2 += side.wall_m2;
        }
        side.other == kept.other
    });
}

/// The neighbour that is near, small, and across a long and low divide.
fn best_neighbour(groups: &[Group], own: usize, goal: &Goal) -> Option<usize> {
    let group = &groups[own];
    let (centre, height_m) = (group.mass.centre(), group.volume_m3 / group.mass.area_m2);
    let perimeter_m: f32 = group.sides.iter().map(|side| side.length_m).sum();
    let cost = |side: &Side| {
        let other = groups[side.other as usize].mass;
        let distance = (chord_m2(centre, other.centre()) / goal.area_m2).sqrt();
        let divide = (f64::from(side.wall_m2 / side.length_m) - height_m) / goal.divide_m;
        let shared = f64::from(side.length_m / perimeter_m);
        distance + 0.4 * other.area_m2 / goal.area_m2 + 0.3 * divide.clamp(-1.0, 1.0) - shared
    };
    let costs = group.sides.iter().map(|side| (cost(side), side.other as usize));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other)
}

fn join_islands(groups: &[Group], sets: &mut Sets, goal: &Goal) {
    let area = |number: usize| groups[number].mass.area_m2;
    let mut left: Vec<_> = (0..groups.len()).filter(|&number| area(number) > 0.0).collect();
    left.sort_by_key(|&number| (goal.families[number], Reverse(area(number).to_bits())));
    for family in left.chunk_by(|&a, &b| goal.families[a] == goal.families[b]) {
        let large =
            family.partition_point(|&number| area(number) >= goal.island * goal.area_m2).max(1);
        let hosts: Vec<_> =
            family[..large].iter().map(|&host| (groups[host].mass.centre(), host)).collect();
        for &island in &family[large..] {
            let centre = groups[island].mass.centre();
            let nearest = hosts.iter().min_by_key(|(host, _)| chord_m2(centre, *host).to_bits());
            nearest.into_iter().for_each(|&(_, host)| _ = sets.join(island, host));
        }
    }
}
