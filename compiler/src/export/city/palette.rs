//! What a city's tiles look like.

use seasonc_runtime::Seed;
use seasonc_runtime::city::{Fixture, Ground, Plot, Zoning};

use crate::export::draw::Colour;

pub const RUBBLE: Colour = Colour::hex(0x7c746a);
pub const WEEDS: Colour = Colour::hex(0x66744a);
pub const SOOT: Colour = Colour::hex(0x3d3934);

pub fn ground(ground: Ground, plot: Plot, setting: &str) -> Colour {
    Colour::hex(match ground {
        Ground::Terrain if setting == "station" => 0x8f8b88,
        Ground::Terrain => 0xa3ad7c,
        Ground::Water => 0x4f8fae,
        Ground::Road => 0x6f6e70,
        Ground::Pavement => 0xcfc8b8,
        Ground::Lane => 0xb3a995,
        Ground::Path => 0xdccba0,
        Ground::Paving => 0xdad0bb,
        Ground::Grass => 0x8fb26a,
        Ground::Dirt => 0xb09a76,
        Ground::Concrete => 0xb4b3ac,
        Ground::Crop => [0xccb86c, 0x8ba15c, 0xadb265, 0xa08660][usize::from(plot.variant % 4)],
        Ground::Rail => 0x4c4440,
        Ground::Planks => 0x9c7850,
        Ground::Floor => {
            return plot.zoning.map_or(Colour::WHITE, zoning).mix(Colour::hex(0xf3e9d6), 0.6);
        }
    })
}

pub fn zoning(zoning: Zoning) -> Colour {
    Colour::hex(match zoning {
        Zoning::Residential => 0xd9924f,
        Zoning::Commercial => 0x4f8fc4,
        Zoning::Mixed => 0xc97c74,
        Zoning::Industrial => 0x80798c,
        Zoning::Transit => 0x7c9094,
        Zoning::Restricted => 0xa8473f,
        Zoning::Recreational => 0x9a6cb4,
        Zoning::Civic => 0x4fa592,
    })
}

/// A fixture's colour and its height in tiles.
pub fn fixture(fixture: Fixture) -> (Colour, f32) {
    let (digits, height) = match fixture {
        Fixture::None => (0xffffff, 0.0),
        Fixture::Door => (0xb9854d, 0.0),
        Fixture::Gate => (0xc8b088, 0.0),
        Fixture::Checkpoint => (0xf0c23a, 0.3),
        Fixture::Wall => (0x463b36, 2.2),
        Fixture::Window => (0x9fd0e0, 1.6),
        Fixture::Partition => (0x7a6a5e, 1.6),
        Fixture::Fence => (0x6b5f52, 1.2),
        Fixture::Hedge => (0x4b7341, 1.6),
        Fixture::Rampart => (0x988b78, 3.5),
        Fixture::Barrier => (0xb43a30, 3.5),
        Fixture::Booth => (0xe9e2d0, 4.0),
        Fixture::Tree => (0x4d7d43, 7.0),
        Fixture::Shrub => (0x62854c, 1.6),
        Fixture::Lamp => (0xffe9a0, 2.0),
        Fixture::Column => (0xf2ecdf, 2.5),
        Fixture::Bed => (0xb5545a, 0.6),
        Fixture::Table => (0x97663c, 0.8),
        Fixture::Counter => (0x6c7a80, 0.9),
        Fixture::Shelf => (0x7d5636, 1.5),
        Fixture::Seat => (0x8c4a44, 0.5),
        Fixture::Machine => (0x52707f, 1.6),
        Fixture::Crate => (0xb9793f, 2.0),
        Fixture::Tank => (0xdfe1de, 6.0),
        Fixture::Stall => (0xd4654f, 2.5),
        Fixture::Fountain => (0x74b9d3, 0.8),
        Fixture::Panel => (0x2f4470, 1.2),
    };
    (Colour::hex(digits), height)
}

/// A roof's colour, and whether it is pitched. The second of two street plans builds in slate.
pub fn roof(plot: Plot, setting: &str) -> (Colour, bool) {
    const TILE: [u32; 4] = [0xb96c50, 0xaa6048, 0xc4855f, 0x9f6752];
    const SLATE: [u32; 4] = [0x6d7c8c, 0x7f8b97, 0x5f6e80, 0x8a8f94];
    const THATCH: [u32; 4] = [0xc2a061, 0xb08d52, 0xb4674a, 0xa88a5c];
    const HULL: [u32; 4] = [0xe4e6e6, 0xc9d2d8, 0xd9d3c4, 0xb4c0c8];
    let homes = match (setting, plot.quarter % 3) {
        ("station", _) => HULL,
        (_, 1) => SLATE,
        ("agricultural", _) | (_, 2) => THATCH,
        _ => TILE,
    };
    let (colours, is_pitched) = match plot.zoning {
        Some(Zoning::Commercial) => {
            ([0xe3dac6, 0xd1c3a8, homes[0], 0xc7ccc9], plot.variant % 4 == 2)
        }
        Some(Zoning::Industrial) => ([0x7d858c, 0x96705c, 0x6e777d, 0x8d9192], false),
        Some(Zoning::Transit) => ([0x93a4ad, 0xb9bdba, 0x7f97a3, 0xa9a08f], true),
        Some(Zoning::Restricted) => ([0x5f665f, 0x6d7268, 0x565c60, 0x73766c], false),
        Some(Zoning::Civic) => ([0x6fae9b, 0x7db8a4, 0x64a090, 0x86b5a2], true),
        Some(Zoning::Recreational) => ([0x96585c, 0xbfa06a, homes[1], 0x7c7088], true),
        _ => (homes, setting != "station"),
    };
    let shade = 0.94 + f32::from(plot.variant / 4) * (0.12 / 64.0);
    (Colour::hex(colours[usize::from(plot.variant % 4)]).scaled(shade), is_pitched)
}

/// From 0 to 1, unrelated from one place to the next.
#[inline]
pub fn grain(x: i32, y: i32) -> f32 {
    (Seed::from_bits((x as u64) << 32).at(y).bits() >> 40) as i32 as f32 / (1 << 24) as f32
}

/// From 0 to 1, in blotches about that many tiles wide.
#[inline]
pub fn blotches(x: f32, y: f32, size: f32) -> f32 {
    // Turned, so that the lattice does not line up with the streets.
    let (u, v) = ((0.8 * x + 0.6 * y) / size, (0.8 * y - 0.6 * x) / size + size);
    let ((column, across), (row, down)) = (eased(u), eased(v));
    let between = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let along = |row: i32| between(grain(column, row), grain(column + 1, row), across);
    between(along(row), along(row + 1), down)
}

/// The whole number below, and how far beyond it, eased at both ends.
#[inline]
fn eased(at: f32) -> (i32, f32) {
    // `floor` is a call on processors that may lack SSE4.
    let whole = at as i32 - i32::from(at < 0.0);
    let part = at - whole as f32;
    (whole, part * part * (3.0 - 2.0 * part))
}
