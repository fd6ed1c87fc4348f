//! Which towns are linked: a short tree that joins them all, and some loops.

use std::collections::BTreeMap;

use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::atlas::cells::chord_m2;
use crate::atlas::sets::{Sets, branches};

/// Links are sought among so many of each town's nearest.
const NEIGHBOURS: usize = 8;

/// The settlements of one cell.
pub(super) struct Town {
    pub cell: usize,
    pub position: [f64; 3],
    pub people: u64,
    pub landmass: u32,
    /// Towns can be joined, by land or sea, when they have the same number here.
    pub reach: u32,
}

pub(super) struct Link {
    pub towns: [usize; 2],
    /// Those on its smaller side in the tree, or in the smaller town of a loop.
    pub people: u64,
}

/// The links, the busiest first. The towns are in order of size.
pub(super) fn choose(towns: &[Town]) -> Vec<Link> {
    let mut sets = Sets::new(towns.len());
    let overland = candidates(towns, |town| town.landmass);
    let (mut tree, mut loops): (Vec<_>, Vec<_>) =
        overland.iter().copied().partition(|&[a, b]| sets.join(a, b));
    if tree.len() + 1 < towns.len() {
        tree.extend(
            candidates(towns, |town| town.reach).into_iter().filter(|&[a, b]| sets.join(a, b)),
        );
    }

    // A loop is closed where no third town is nearer to both ends than they are to each other.
    let mut near = vec![Vec::new(); towns.len()];
    for &[a, b] in &overland {
        near[a].push(b);
        near[b].push(a);
    }
    let length = |a: usize, b: usize| chord_m2(towns[a].position, towns[b].position);
    loops.retain(|&[a, b]| {
        near[a]
            .iter()
            .chain(&near[b])
            .all(|&third| length(a, third).max(length(b, third)) >= length(a, b))
    });

    let edges = tree.iter().zip(0..).map(|(ends, edge)| (edge, ends.map(|town| town as u32)));
    let branches = branches(&vec![false; towns.len()], edges);
    let mut beyond: Vec<_> = towns.iter().map(|town| town.people).collect();
    for branch in &branches {
        let (child, parent) = (branch.child as usize, branch.parent as usize);
        beyond[parent] = beyond[parent].saturating_add(beyond[child]);
    }
    let (mut totals, mut links) = (beyond.clone(), Vec::new());
    for branch in branches.iter().rev() {
        let (child, total) = (branch.child as usize, totals[branch.parent as usize]);
        totals[child] = total;
        links.push(Link {
            towns: tree[branch.edge as usize],
            people: beyond[child].min(total - beyond[child]),
        });
    }
    links.extend(loops.into_iter().map(|[a, b]| Link { towns: [a, b], people: towns[b].people }));
    links.sort_by_key(|link| (std::cmp::Reverse(link.people), link.towns));
    links
}

/// Pairs within each group, the shortest first: each town with its nearest, and with the nearest
/// larger one, which makes sure that the group is connected.
fn candidates(towns: &[Town], group: impl Fn(&Town) -> u32) -> Vec<[usize; 2]> {
    let mut groups = BTreeMap::<u32, Vec<_>>::new();
    for (at, town) in towns.iter().enumerate() {
        groups.entry(group(town)).or_default().push(GeomWithData::new(town.position, at));
    }
    let mut pairs = Vec::new();
    for members in groups.into_values() {
        let (largest, tree) = (members[0].data, RTree::bulk_load(members));
        // In the tree's own order, one search warms the cache for the next.
        for town in &tree {
            let at = town.data;
            let others = tree.nearest_neighbor_iter(*town.geom()).map(|other| other.data);
            let mut others = others.filter(|&other| other != at);
            let mut is_joined = at == largest;
            for other in others.by_ref().take(NEIGHBOURS) {
                pairs.push([at.min(other), at.max(other)]);
                is_joined |= other < at;
            }
            if !is_joined {
                pairs.extend(others.find(|&other| other < at).map(|larger| [larger, at]));
            }
        }
    }
    pairs.sort_by_cached_key(|&[a, b]| {
        (chord_m2(towns[a].position, towns[b].position).to_bits(), a, b)
    });
    pairs.dedup();
    pairs
}
