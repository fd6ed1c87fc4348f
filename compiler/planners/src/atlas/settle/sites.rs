//! The attractors: at most one of each kind in a region, each on an exact cell of dry land.

use std::cmp::Reverse;

use seasonc_runtime::atlas::{Attractor, Course, Outflow, Run, Water};

use crate::atlas::body::Brief;
use crate::atlas::geography::Geography;
use crate::atlas::rules::Cover;

/// Roughness is a percentile of the land's regions.
const PLAIN_BELOW: u8 = 25;
const HARBOR_BELOW: u8 = 30;
const DEFENSIBLE_ABOVE: u8 = 50;
const PASS_ABOVE: u8 = 65;
const BARRIER_ABOVE: u8 = 85;
const ARABLE_FERTILITY: u8 = 35;
const KINDS: usize = Attractor::ALL.len();

#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub kind: Attractor,
    pub cell: usize,
    /// Its climate and fresh water, from 0 to 100.
    pub quality: u8,
    /// How good an example of its kind it is, from 0 to 30.
    merit: u8,
}

impl Site {
    /// The better site is the greater.
    pub fn rank(&self) -> (u8, Reverse<u32>) {
        // Scrambling the cell keeps ties from all falling to one corner of the map.
        (self.quality + self.merit, Reverse((self.cell as u32).wrapping_mul(0x9e37_79b9)))
    }
}

/// By region and kind.
pub(super) struct Sites(Vec<[Option<Site>; KINDS]>);

struct Prospector<'a> {
    brief: &'a Brief<'a>,
    land: &'a Geography<'a>,
    sites: Sites,
}

impl Sites {
    pub fn find(brief: &Brief, land: &Geography) -> Self {
        let sites = Self(vec![[None; KINDS]; land.regions.roughness.len()]);
        let mut prospector = Prospector { brief, land, sites };
        prospector.rivers();
        prospector.shores();
        prospector.passes();
        prospector.inland();
        prospector.sites
    }

    pub fn all(&self) -> impl Iterator<Item = Site> + '_ {
        self.0.iter().flatten().flatten().copied()
    }

    pub fn in_region(&self, region: usize) -> impl Iterator<Item = Site> + '_ {
        self.0[region].iter().flatten().copied()
    }
}

/// How well people could live on a cell of land, from 0 to 100. Ice is 0.
pub(super) fn quality(brief: &Brief, land: &Geography, cell: usize) -> u8 {
    let (grid, biome) = (land.grid(), land.biome(brief, cell));
    if biome.surface == Cover::Ice {
        return 0;
    }
    let (x, y) = grid.xy(cell);
    let mildness = (75.0 - brief.coldness_deg(grid.latitude(y))).clamp(0.0, 30.0) as u8;
    let quality =
        5 + mildness + biome.fertility * 2 / 5 + 25 * u8::from(land.location(cell).fresh_water);
    // A city needs room round it.
    let margin = x.min(grid.width() - 1 - x).min(y).min(grid.height() - 1 - y);
    let is_at_edge = !grid.wraps() && margin < grid.height() / 24;
    if is_at_edge || land.landmasses.is_islet(cell) { quality / 2 } else { quality }
}

impl Prospector<'_> {
    fn roughness(&self, cell: usize) -> u8 {
        self.land.regions.roughness_at(self.land.grid(), cell)
    }

    fn offer(&mut self, kind: Attractor, cell: usize, merit: u32) {
        if !self.land.is_ground(cell) {
            return;
        }
        let quality = quality(self.brief, self.land, cell);
        let site = Site { kind, cell, quality, merit: merit.min(30) as u8 };
        let best = &mut self.sites.0[self.land.regions.of(self.land.grid(), cell)][kind as usize];
        *best = best.filter(|best| best.rank() > site.rank()).or(Some(site));
    }

    fn offer_shore(&mut self, cell: usize, merit: u32, is_coast: bool) {
        if self.roughness(cell) < HARBOR_BELOW {
            self.offer(Attractor::Harbor, cell, merit);
        } else if is_coast {
            self.offer(Attractor::Barrier, cell, merit);
        }
    }

    /// Confluences, and the mouths of rivers.
    fn rivers(&mut self) {
        let land = self.land;
        for segment in land.rivers.segments.iter().filter(|segment| segment.course == Course::River)
        {
            let ashore = segment.path.cells(land.grid()).filter(|&cell| land.is_ground(cell));
            let Some(end) = ashore.last() else { continue };
            let merit = 5 * u32::from(segment.order);
            match segment.outflow {
                Outflow::Segment(_) => self.offer(Attractor::Confluence, end, merit),
                _ => self.offer_shore(end, 10 + merit, false),
            }
        }
    }

    /// The land at the ends of each row of water, and the floors of dry basins.
    fn shores(&mut self) {
        let land = self.land;
        for body in &land.water.bodies {
            let is_coast = land.water.codes[body.anchor()] == Water::Sea as u8;
            let ends = |run: &Run| [(run.start as usize, -1), (run.cells().end - 1, 1)];
            for (cell, east) in body.cells.iter().flat_map(ends) {
                if let Some(shore) = land.grid().offset(cell, (east, 0)) {
                    self.offer_shore(shore, if is_coast { 10 } else { 0 }, is_coast);
                }
            }
            if body.cells.is_empty() {
                self.offer_shore(body.anchor(), 0, false);
            }
        }
    }

    fn passes(&mut self) {
        let passes = &self.land.passes;
        for (rank, pass) in passes.iter().enumerate() {
            if self.roughness(pass.cell as usize) > PASS_ABOVE {
                self.offer(
                    Attractor::Pass,
                    pass.cell as usize,
                    (30 - 30 * rank / passes.len()) as u32,
                );
            }
        }
    }

    /// The sites that an area makes, each at the centre of a location.
    fn inland(&mut self) {
        let (brief, land) = (self.brief, self.land);
        let deposits = brief.input.seed.named("deposit");
        let richness = if brief.role.is_some_and(|role| role.is_extractive()) { 2 } else { 1 };
        for location in land.provinces.list.iter().flat_map(|province| &province.detail.locations) {
            let (cell, roughness) = (location.centre as usize, location.roughness);
            let biome = land.biome(brief, cell);
            if roughness < PLAIN_BELOW && (brief.is_dry() || biome.fertility >= ARABLE_FERTILITY) {
                self.offer(Attractor::Plain, cell, u32::from(PLAIN_BELOW - roughness));
            }
            let minerals = u32::from(biome.minerals);
            if deposits.at(location.location_id).chance(minerals * richness / 3) {
                self.offer(Attractor::Resource, cell, minerals * 3 / 10);
            }
            if roughness > DEFENSIBLE_ABOVE {
                let beside = land.regions.beside(land.grid(), land.regions.of(land.grid(), cell));
                if let approaches @ 1..=2 =
                    beside.filter(|&other| other <= DEFENSIBLE_ABOVE).count()
                {
                    self.offer(Attractor::Defensible, cell, 20 / approaches as u32);
                }
            }
            if roughness > BARRIER_ABOVE {
                self.offer(Attractor::Barrier, cell, 0);
            }
        }
    }
}
