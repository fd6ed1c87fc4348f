//! Places the settlements that got no site, spread over the provinces.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use seasonc_runtime::atlas::{Placement, SyntheticReason};

use super::centre_udeg;
use super::roster::Settler;
use super::sites::quality;
use crate::atlas::Spot;
use crate::atlas::body::Brief;
use crate::atlas::cells::chord_m2;
use crate::atlas::geography::Geography;

/// How many cells from a centre a free one is sought.
const REACHES: [usize; 3] = [0, 2, 6];

pub(super) fn seat(brief: &Brief, land: &Geography, settlers: &mut [Settler]) {
    if settlers.iter().all(|settler| settler.spot.is_some()) {
        return;
    }
    let (grid, provinces) = (land.grid(), &land.provinces.list);
    let (mut is_taken, mut residents) = (vec![false; grid.cells()], vec![0; provinces.len()]);
    for cell in settlers.iter().filter_map(|settler| settler.cell(grid)) {
        is_taken[cell] = true;
        residents[land.provinces.place(cell).0] += 1;
    }
    // A province's turn comes sooner the better it is and the fewer live there.
    let turn = |province: usize, residents: usize| {
        let quality = quality(brief, land, provinces[province].detail.centre as usize);
        Reverse((((residents + 1) << 16) / (usize::from(quality) + 5), province, residents))
    };
    let mut turns: BinaryHeap<_> =
        residents.iter().enumerate().map(|(at, &count)| turn(at, count)).collect();
    let ground =
        land.ground.land.iter().flat_map(|run| run.cells()).filter(|&cell| land.is_ground(cell));
    let (mut unseen, mut shared) = (ground.clone(), ground.cycle());

    for settler in settlers.iter_mut().filter(|settler| settler.spot.is_none()) {
        let Some(Reverse((_, province, count))) = turns.pop() else { return };
        turns.push(turn(province, count + 1));
        let detail = &provinces[province].detail;
        let centre = if count == 0 {
            detail.centre
        } else {
            detail.locations[count % detail.locations.len()].centre
        };
        let free = free_near(land, &is_taken, centre as usize)
            .or_else(|| unseen.find(|&cell| !is_taken[cell]));
        let Some(cell) = free.or_else(|| shared.next()) else { return };
        is_taken[cell] = true;
        settler.spot = Some(Spot {
            placement: Placement::Synthetic,
            udeg: Some(centre_udeg(grid, cell)),
            site: None,
            reason: Some(match (&settler.city.corporation, settler.only_unfit_sites) {
                (Some(_), _) => SyntheticReason::CorpExpansion,
                (None, true) => SyntheticReason::PoliticalDecision,
                (None, false) => SyntheticReason::PopulationOverflow,
            }),
            bearing_deg: settler.seed.named("bearing").below(360) as u16,
        });
    }
}

/// The nearest free cell, and if it can be, one with no settlement beside it.
fn free_near(land: &Geography, is_taken: &[bool], centre: usize) -> Option<usize> {
    let grid = land.grid();
    let within = |reach: usize, gap: usize| {
        let is_free = |&cell: &usize| {
            land.is_ground(cell) && grid.around(cell, gap).all(|other| !is_taken[other])
        };
        let distance =
            |&cell: &usize| chord_m2(grid.position(centre), grid.position(cell)).to_bits();
        grid.around(centre, reach).filter(is_free).min_by_key(distance)
    };
    [1, 0].into_iter().find_map(|gap| REACHES.into_iter().find_map(|reach| within(reach, gap)))
}
