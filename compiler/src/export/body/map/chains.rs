//! Turns loose edges into smooth lines.

use std::collections::BTreeMap;

use seasonc_runtime::atlas::cut_corners;

pub type Node = [i32; 2];

/// The longest lines that the edges make without passing a fork or a stop.
pub fn chains(edges: &[[Node; 2]], is_stop: impl Fn(Node) -> bool) -> Vec<Vec<Node>> {
    let mut ends: Vec<_> =
        edges.iter().enumerate().flat_map(|(edge, &[a, b])| [(a, b, edge), (b, a, edge)]).collect();
    ends.sort_unstable();
    let exits: BTreeMap<_, _> =
        ends.chunk_by(|a, b| a.0 == b.0).map(|exits| (exits[0].0, exits)).collect();
    let goes_on = |node: Node| exits[&node].len() == 2 && !is_stop(node);
    let (mut is_used, mut chains) = (vec![false; edges.len()], Vec::new());
    // What is left after the lines that have ends are rings.
    for &(start, next, edge) in ends.iter().filter(|end| !goes_on(end.0)).chain(&ends) {
        let (mut chain, mut step) = (vec![start], Some((next, edge)));
        while let Some((node, edge)) = step.filter(|&(_, edge)| !is_used[edge]) {
            is_used[edge] = true;
            chain.push(node);
            let onward = exits[&node].iter().find(|exit| exit.2 != edge).filter(|_| goes_on(node));
            step = onward.map(|&(_, next, edge)| (next, edge));
        }
        chains.extend((chain.len() > 1).then_some(chain));
    }
    chains
}

/// Draws each point but the ends towards its neighbours so many times, where it may go, and then
/// cuts the corners.
pub fn smoothed(
    mut points: Vec<[f64; 2]>,
    rounds: usize,
    may_go: impl Fn([f64; 2]) -> bool,
) -> Vec<[f64; 2]> {
    for _ in 0..rounds {
        let Some(mut before) = points.first().copied() else { break };
        for at in 1..points.len() - 1 {
            let (here, after) = (points[at], points[at + 1]);
            let eased = [0, 1].map(|axis| (before[axis] + 2.0 * here[axis] + after[axis]) / 4.0);
            (points[at], before) = (if may_go(eased) { eased } else { here }, here);
        }
    }
    cut_corners(&points)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_at_forks_and_rings_close() {
        let fork = [[[0, 0], [1, 0]], [[1, 0], [2, 0]], [[2, 0], [3, 1]], [[2, 0], [3, -1]]];
        let ring = [[[7, 7], [8, 7]], [[8, 7], [8, 8]], [[8, 8], [7, 7]]];
        let found = chains(&[&fork[..], &ring].concat(), |_| false);
        assert_eq!(Vec::from_iter(found.iter().map(Vec::len)), [3, 2, 2, 4]);
        assert_eq!(found[3].first(), found[3].last());
    }
}
