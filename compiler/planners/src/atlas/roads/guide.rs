//! The way round a sea, from province to province. Without it a search would fill every dead end.

use pathfinding::directed::dijkstra::dijkstra_all;

use crate::atlas::cells::chord_m2;
use crate::atlas::geography::Geography;

/// For each province, a position to head for and the metres from there to the goal.
pub(super) struct Guide(Vec<([f64; 3], f32)>);

impl Guide {
    /// Unless no chain of provinces leads from the one cell to the other.
    pub fn new(land: &Geography, from: usize, to: usize) -> Option<Self> {
        let (grid, provinces) = (land.grid(), &land.provinces);
        let (start, end) = (provinces.place(from).0, provinces.place(to).0);
        let centre = |at: usize| {
            grid.position(if at == end { to } else { provinces.list[at].detail.centre as usize })
        };
        let mut beside = vec![Vec::new(); provinces.list.len()];
        for [a, b] in provinces.neighbours.iter().map(|pair| pair.map(|at| at as usize)) {
            let length_mm = (chord_m2(centre(a), centre(b)).sqrt() * 1e3) as u64;
            beside[a].push((b, length_mm));
            beside[b].push((a, length_mm));
        }
        let onward = dijkstra_all(&end, |&at| beside[at].iter().copied());
        // Heading for the next but one keeps a way from swerving through each centre.
        let next = |at: usize| onward.get(&at).map_or(end, |&(next, _)| next);
        let aim = |at: usize| {
            let aim = next(next(at));
            (centre(aim), onward.get(&aim).map_or(0.0, |&(_, left_mm)| left_mm as f32 / 1e3))
        };
        onward.contains_key(&start).then(|| Self((0..beside.len()).map(aim).collect()))
    }

    /// About how many metres are left from a cell of land at that position.
    #[inline]
    pub fn left_m(&self, land: &Geography, cell: usize, position: [f64; 3]) -> f32 {
        let (aim, beyond_m) = self.0[land.provinces.place(cell).0];
        (chord_m2(position, aim) as f32).sqrt() + beyond_m
    }
}
