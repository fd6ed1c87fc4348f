//! Districts and their blocks: what each part of a city is for.

use serde::Serialize;

use super::charter::Charter;
use super::prosperity::baseline;
use super::rules::{DistrictRule, bracket};
use super::shape::{Bounds, Point, TILE};
use super::streets::{Outline, Pattern};
use super::{BLOCK_TILES, DISTRICT_TILES, TilePos};
use crate::Seed;
use crate::season::text_enum;

const BLOCKS_A_SIDE: i32 = DISTRICT_TILES / BLOCK_TILES;

text_enum! {
    /// What a district is for.
    pub enum DistrictKind {
        /// Homes.
        Residential = "residential",
        /// Trade.
        Commercial = "commercial",
        /// Works.
        Industrial = "industrial",
        /// Government.
        Administrative = "administrative",
        /// Warehouses.
        Logistics = "logistics",
        /// Theatres, taverns and gardens.
        Entertainment = "entertainment",
        /// Homes over shops.
        Mixed = "mixed",
        /// Stations and yards.
        Transit = "transit",
        /// Laboratories, reactors and the like.
        Special = "special",
    }
}

text_enum! {
    /// What may be built on a block.
    pub enum Zoning {
        /// Homes.
        Residential = "residential",
        /// Shops and offices.
        Commercial = "commercial",
        /// Both.
        Mixed = "mixed",
        /// Works.
        Industrial = "industrial",
        /// Warehouses and yards.
        Transit = "transit",
        /// Guarded compounds.
        Restricted = "restricted",
        /// Gardens and playhouses.
        Recreational = "recreational",
        /// Public halls.
        Civic = "civic",
    }
}

text_enum! {
    /// Whether streets were surveyed or grew.
    pub enum Layout {
        /// Surveyed.
        Grid = "grid",
        /// Grown.
        Organic = "organic",
    }
}

text_enum! {
    /// How far age has bent a city's streets.
    pub enum Irregularity {
        /// As surveyed.
        Grid = "grid",
        /// Slightly worn.
        Worn = "worn",
        /// Plainly out of true.
        Irregular = "irregular",
        /// No survey shows.
        Organic = "organic",
    }
}

text_enum! {
    /// What encloses a district and its yards.
    pub enum Perimeter {
        /// Nothing.
        Open = "open",
        /// Fences and hedges.
        Fenced = "fenced",
        /// Walls, also towards the outskirts.
        Walled = "walled",
    }
}

/// 4×4 blocks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct District {
    /// Its top left tile.
    pub first_tile: TilePos,
    /// What it is for.
    pub kind: DistrictKind,
    /// Its system's tier.
    pub world_tier: String,
    /// From 1: the lower of what its tier allows and what its city's size gives.
    pub complexity: u8,
    /// `urban`, `agricultural` or `station`.
    pub setting: String,
    /// Whether its streets were surveyed or grew.
    pub layout: Layout,
    /// The usual height of its buildings.
    pub storeys: u8,
    /// What encloses it.
    pub perimeter: Perimeter,
    /// A token of `city_ages.csv`.
    pub character: String,
    /// Its standing among the city's districts, from 0 to 1000.
    pub rank_permille: u16,
    /// Its prosperity when the game says nothing, from 50 to 950.
    pub prosperity_baseline: u16,
    /// By rows.
    pub blocks: Vec<Block>,
}

/// 2×2 chunks. Streets need not follow its edges: a patch of lots obeys the block under its middle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Block {
    /// What may be built.
    pub zoning: Zoning,
    /// How closely, in percent.
    pub density: u8,
    /// The park, plaza, terminal or facility that takes it, with its neighbours.
    pub reservation: Option<String>,
}

impl District {
    /// Its tiles.
    pub fn bounds(&self) -> Bounds {
        let TilePos { x, y } = self.first_tile;
        Bounds { columns: x..x + DISTRICT_TILES, rows: y..y + DISTRICT_TILES }
    }

    /// The block that holds a tile, if this district does.
    pub fn block(&self, tile: TilePos) -> Option<&Block> {
        let (x, y) =
            (tile.x.checked_sub(self.first_tile.x)?, tile.y.checked_sub(self.first_tile.y)?);
        self.bounds()
            .contains(tile)
            .then(|| &self.blocks[(y / BLOCK_TILES * BLOCKS_A_SIDE + x / BLOCK_TILES) as usize])
    }
}

/// Gives each of the outline's squares a kind, from the focus outwards, and fills it with blocks.
pub fn lay_out(charter: &Charter, outline: &Outline, mut mix: Vec<DistrictKind>) -> Vec<District> {
    let order = &charter.archetype.from_the_focus;
    mix.sort_by_key(|kind| order.iter().position(|listed| listed == kind).unwrap_or(order.len()));
    let ranks = ranks(charter, mix.len());

    let district = |((&first_tile, kind), rank_permille): ((&TilePos, DistrictKind), u16)| {
        // Towns grow outwards, so the rim is younger than the core.
        let remoteness = outline.remoteness_permille(middle(first_tile, DISTRICT_TILES));
        let years = u64::from(charter.settlement.founding_age_years)
            * (1000 - remoteness as u64 * 2 / 5)
            / 1000;
        let age = bracket(
            &charter.rules.ages,
            |age| age.from_years.into(),
            years * u64::from(charter.tier.shaped_by_age),
        );
        let density = i64::from(charter.size.density)
            + i64::from(age.density) * i64::from(charter.tier.shaped_by_age);
        District {
            first_tile,
            kind,
            world_tier: charter.tier.world_tier.clone(),
            complexity: charter.size.complexity.min(charter.tier.complexity_ceiling),
            setting: charter.settlement.setting.clone(),
            layout: charter.layout,
            storeys: charter.storeys,
            perimeter: age.perimeter,
            character: age.character.clone(),
            rank_permille,
            prosperity_baseline: baseline(charter, rank_permille),
            blocks: blocks(charter, outline, first_tile, kind, density),
        }
    };
    outline.squares.iter().zip(mix).zip(ranks).map(district).collect()
}

/// Of the districts from the focus outwards.
fn ranks(charter: &Charter, count: usize) -> Vec<u16> {
    let rank = |position: usize| (position * 1000).checked_div(count - 1).unwrap_or(500) as u16;
    let mut ranks: Vec<u16> = (0..count).map(rank).collect();
    match charter.archetype.pattern {
        Pattern::Spine | Pattern::Radial => ranks.reverse(),
        Pattern::Collision => {}
        Pattern::Nodes | Pattern::Patches => {
            ranks.sort_by_key(|&rank| charter.seed.named("rank").at(rank))
        }
    }
    ranks
}

fn blocks(
    charter: &Charter,
    outline: &Outline,
    first: TilePos,
    kind: DistrictKind,
    density: i64,
) -> Vec<Block> {
    let rule = charter
        .rules
        .districts
        .iter()
        .find(|rule| rule.district == kind)
        .expect("checked with the rules");
    let shares: Vec<u32> = Zoning::ALL
        .iter()
        .map(|zoning| rule.zoning.get(zoning).map_or(0, |&share| share.into()))
        .collect();
    let seed = charter.seed.named("district").at(first.x).at(first.y);
    let reserved = reserved_blocks(rule, seed.named("reservation"));

    let block = |index: i32| {
        let (seed, at) =
            (seed.at(index), TilePos { x: index % BLOCKS_A_SIDE, y: index / BLOCKS_A_SIDE });
        let middle = middle(
            TilePos { x: first.x + at.x * BLOCK_TILES, y: first.y + at.y * BLOCK_TILES },
            BLOCK_TILES,
        );
        let thinning = 1100 - outline.remoteness_permille(middle) * 3 / 5;
        let density = density * thinning / 1000 + i64::from(seed.named("density").between(-8, 8));
        let drawn =
            Zoning::ALL[seed.named("zoning").weighted(&shares).expect("checked with the rules")];
        let (zoning, reservation) = match outline.claim(middle) {
            Some((zoning, land_use)) => (zoning, land_use.map(str::to_owned)),
            None => (drawn, reserved.contains(at).then(|| rule.reservation.clone())),
        };
        Block { zoning, density: density.clamp(5, 100) as u8, reservation }
    };
    (0..BLOCKS_A_SIDE * BLOCKS_A_SIDE).map(block).collect()
}

/// A rectangle of blocks within a district, which may be empty.
fn reserved_blocks(rule: &DistrictRule, seed: Seed) -> Bounds {
    let count =
        i32::from(rule.reserved_blocks) * i32::from(seed.chance(rule.reservation_percent.into()));
    let short = count.isqrt().min(BLOCKS_A_SIDE);
    let long = count.checked_div(short).unwrap_or(0).min(BLOCKS_A_SIDE);
    let (width, height) = if seed.at(0).chance(50) { (long, short) } else { (short, long) };
    let (x, y) = (
        seed.at(1).between(0, BLOCKS_A_SIDE - width),
        seed.at(2).between(0, BLOCKS_A_SIDE - height),
    );
    Bounds { columns: x..x + width, rows: y..y + height }
}

/// Of the square with that top left tile and side.
pub fn middle(first: TilePos, side: i32) -> Point {
    let half = i64::from(side) * TILE / 2;
    Point::tiles(first.x.into(), first.y.into()) + Point { x: half, y: half }
}
