//! The marks of settlements.

use std::cmp::Reverse;

use seasonc_runtime::atlas::{Settlement, SettlementClass};

use super::room::{Room, around};
use super::{INK, Map};
use crate::export::draw::{Canvas, Colour, Point};

/// How much a settlement stands out, among those of its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Capital,
    City,
    Town,
    Village,
}

pub struct Town<'a> {
    pub settlement: &'a Settlement,
    pub rank: Rank,
    pub pixel: Point,
}

impl Rank {
    pub fn radius(self) -> f32 {
        [7.0, 5.2, 4.0, 3.0][self as usize]
    }

    pub fn draw(self, canvas: &mut Canvas, at: Point, weight: f32) {
        let (radius, cream) = (self.radius() * weight, Colour::hex(0xfffaf0));
        canvas.disc(at, radius + 1.2, cream.alpha(0.7));
        canvas.disc(at, radius, INK);
        canvas.disc(at, radius - 1.3 * weight, cream);
        match self {
            Self::Capital => canvas.disc(at, 0.56 * radius, Colour::hex(0xb8322a)),
            Self::City => canvas.disc(at, 0.42 * radius, INK),
            Self::Town | Self::Village => {}
        }
    }
}

/// The settlements on the ground, the most important first.
pub fn ranked(settlements: &[Settlement]) -> Vec<(&Settlement, Rank)> {
    let mut grounded: Vec<_> = settlements.iter().filter(|one| one.degrees().is_some()).collect();
    grounded.sort_by_key(|one| (!one.capital, Reverse(one.population)));
    let largest = grounded.iter().map(|one| one.population).max().unwrap_or(0);
    let rank = |(place, one): (usize, &Settlement)| match one {
        _ if one.capital => Rank::Capital,
        _ if place < 24 && one.population >= largest / 6 => Rank::City,
        _ if place < 120 && one.class != SettlementClass::OrganicGrowth => Rank::Town,
        _ if place < 120 && one.population >= largest / 12 => Rank::Town,
        _ => Rank::Village,
    };
    grounded.iter().enumerate().map(|(place, &one)| (one, rank((place, one)))).collect()
}

/// Gives those that got a mark. One that a greater one crowds out is a dot.
pub fn draw<'a>(map: &Map<'a>, room: &mut Room, canvas: &mut Canvas) -> Vec<Town<'a>> {
    let (weight, mut towns) = (map.view.weight(), Vec::<Town>::new());
    let shown =
        ranked(&map.atlas.plan().settlements).into_iter().filter_map(|(settlement, rank)| {
            let (lat, lon) = settlement.degrees()?;
            let pixel = map.view.pixel_at(map.grid, lat, lon);
            map.view.is_near(map.grid.point(lat, lon), 1.0).then_some((settlement, rank, pixel))
        });
    for (place, (settlement, rank, pixel)) in shown.enumerate() {
        let is_clear = |other: &Town| {
            libm::hypotf(other.pixel[0] - pixel[0], other.pixel[1] - pixel[1])
                > (rank.radius() + other.rank.radius()) * weight
        };
        if place < 240 && towns.iter().all(is_clear) {
            room.take(around(pixel, [rank.radius() * weight - 1.0; 2]));
            towns.push(Town { settlement, rank, pixel });
        } else {
            canvas.disc(pixel, 1.2 * weight, INK.alpha(0.8));
        }
    }
    towns.iter().rev().for_each(|town| town.rank.draw(canvas, town.pixel, weight));
    towns
}
