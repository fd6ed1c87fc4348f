//! A building's ground floor: walls, windows, doors, rooms and furniture.

use super::access::Site;
use super::frame::{Area, Pen};
use super::lot::Lot;
use super::props;
use crate::Seed;
use crate::city::mask::Mask;
use crate::city::rules::PropShape;
use crate::city::shape::{Bounds, Side, TILE};
use crate::city::{Fixture, Ground};

/// Fewer tiles of floor than this are not worth four walls.
const LEAST_FLOOR: u32 = 40;
const DOOR_WIDTH: i64 = 3 * TILE;

pub struct Building {
    pub footprint: Mask,
    /// From the street through the front wall.
    pub entrance: Area,
    floor: Mask,
    area: Area,
    /// Through the back wall, if there is a yard behind it.
    back_door: Option<Area>,
}

impl Building {
    pub fn new(lot: &Lot, tiles: &Mask) -> Option<Self> {
        let (style, frame, seed) = (lot.style, lot.frame, lot.seed.named("building"));
        if style.room == 0 || frame.front.street.is_none() {
            return None;
        }
        // A lot that is smaller than its style gives up yard before it gives up house.
        let share = |tiles: u8, found: i64, usual: u8| {
            (i64::from(tiles) * found / i64::from(usual)).min(i64::from(tiles) * TILE * 5 / 4)
        };
        let stray = |purpose: &str, most: i32| {
            i64::from(seed.named(purpose).between(0, most)) * lot.patch.stray_permille * TILE / 1000
        };
        let front = share(style.front, frame.area.depth(), style.depth) + stray("front", 2);
        let back = share(style.back, frame.area.depth(), style.depth)
            * i64::from(seed.named("back").between(70, 120))
            / 100;
        let beside = share(style.side, frame.area.width(), style.frontage);
        let setback = |side: &Side| match side.plane.inward.agreement(frame.inward) {
            _ if side.plane == frame.front.plane => front,
            ..-700 => back,
            _ if side.street.is_some() => beside.max(front / 2),
            _ => beside,
        };
        let shape = lot.shape.inset(setback)?;
        let area = frame.area_of(&shape);
        let mut footprint = tiles.clone().within(shape.planes());

        // A wing: one back corner is left to the yard, and the back door goes in the other.
        let left = seed.named("hand").chance(50);
        let [middle_u, middle_v] = area.middle();
        if area.width().min(area.depth()) > 17 * TILE
            && style.room < 25
            && style.storeys_percent < 250
            && seed.named("wing").chance(55)
        {
            let u = if left {
                [area.u[0] - TILE, middle_u - TILE]
            } else {
                [middle_u + TILE, area.u[1] + TILE]
            };
            let v = [middle_v + area.depth() / 8, area.v[1] + TILE];
            footprint -= &lot.pen.mask(tiles, Area { u, v });
        }
        let floor = footprint.eroded();
        if floor.count() < LEAST_FLOOR || area.width().min(area.depth()) < 7 * TILE {
            return None;
        }

        let width = if style.room < 25 { DOOR_WIDTH } else { 2 * DOOR_WIDTH };
        let aside = area.width() / 4 * if left { 1 } else { -1 };
        let door_u = if style.room < 20 { middle_u - aside / 2 } else { middle_u };
        let floor_v = (0..)
            .map(|step| area.v[0] + step * TILE)
            .take_while(|&v| v < area.v[1])
            .find(|&v| frame.holds(&floor, [door_u, v]))?;
        let through = |u: i64, v: [i64; 2]| Area { u: [u - width / 2, u + width / 2], v };
        let entrance = through(door_u, [-TILE, floor_v + TILE]);
        let back_door =
            (back >= 3 * TILE).then(|| through(middle_u + aside, [middle_v, area.v[1] + TILE]));
        Some(Self { footprint, entrance, floor, area, back_door })
    }

    /// Builds it, and gives back its footprint.
    pub fn add_to(self, lot: &Lot, site: &mut Site) -> Mask {
        let (pen, seed) = (&lot.pen, lot.seed.named("rooms"));
        let walls = &self.footprint - &self.floor;
        let mut doors = pen.mask(&walls, self.entrance);
        self.back_door.into_iter().for_each(|door| pen.draw(&mut doors, door));
        let doors = doors & &walls;

        let by_doors = doors.dilated();
        let near_doors = by_doors.dilated();
        let mut rooms = Rooms {
            pen,
            floor: &self.floor,
            partitions: walls.blank(),
            doors: walls.blank(),
            areas: Vec::new(),
        };
        rooms.divide(self.area, i64::from(lot.style.room) * TILE, seed);
        let Rooms { partitions, doors: doorways, areas, .. } = rooms;
        let partitions = partitions & &self.floor;
        let inner_doors = &doorways & &partitions;
        let partitions = partitions - &doorways - &near_doors;

        site.lay(&self.footprint, Ground::Floor);
        furnish(
            lot,
            &areas,
            &(&self.floor - &partitions),
            &(near_doors.dilated() | &doorways),
            site,
        );

        let windows =
            self.windows(pen, &walls, &site.canvas.window) - &by_doors - &partitions.dilated();
        site.lay(&partitions, Fixture::Partition);
        site.lay(&(walls - &doors), Fixture::Wall);
        site.canvas.fill(&windows, Fixture::Window);
        site.lay(&(doors | &inner_doors), Fixture::Door);
        self.footprint
    }

    /// Evenly along the front, and along the back where a yard lies behind.
    fn windows(&self, pen: &Pen, walls: &Mask, window: &Bounds) -> Mask {
        const SPACING: i64 = 5 * TILE;
        let Area { u, v } = self.area;
        let count = (self.area.width() - 4 * TILE) / SPACING;
        // No window bars a way, so those that the chunk does not show are passed over.
        let (mut windows, shown) = (walls.blank(), window.grown(4));
        for index in 0..count {
            let at = u[0] + (self.area.width() - (count - 1) * SPACING) / 2 + index * SPACING;
            for wall_v in &v[..1 + usize::from(self.back_door.is_some())] {
                let middle = [at, *wall_v];
                if shown.contains(pen.frame.point(at, *wall_v).tile()) {
                    pen.draw(&mut windows, Area::around(middle, 2 * TILE, 4 * TILE));
                }
            }
        }
        windows & walls
    }
}

/// Each room takes two neighbours in the style's list of furniture, where they fit.
fn furnish(lot: &Lot, rooms: &[Area], floor: &Mask, clearance: &Mask, site: &mut Site) {
    let (furniture, seed) = (&lot.style.furniture, lot.seed.named("furniture"));
    let (mut free, away_from_walls) = (floor - clearance, floor.eroded());
    let turn = seed.below(64) as usize;
    for (index, prop) in furniture.iter().enumerate() {
        let inner = (prop.shape != PropShape::Corner).then(|| &free & &away_from_walls);
        let space = inner.as_ref().unwrap_or(&free);
        let mut placed = floor.blank();
        for (number, &room) in rooms.iter().enumerate() {
            if (number + turn + index) % furniture.len() < 2 {
                props::set_out(
                    prop,
                    &lot.pen,
                    room,
                    space,
                    seed.nth(number).nth(index),
                    &mut placed,
                );
            }
        }
        let placed = placed & space;
        if !placed.is_empty() {
            free -= &placed.dilated();
            prop.paints().for_each(|paint| site.lay(&placed, paint));
        }
    }
}

struct Rooms<'a> {
    pen: &'a Pen<'a>,
    floor: &'a Mask,
    partitions: Mask,
    /// They reach into both rooms, and are kept free of furniture.
    doors: Mask,
    areas: Vec<Area>,
}

impl Rooms<'_> {
    /// Halves an area, with a door in the partition, until the rooms are of about that side.
    fn divide(&mut self, area: Area, side: i64, seed: Seed) {
        // Turned so that the partition always crosses u.
        let turn = area.depth() > area.width();
        let Area { u, v } = area.turned(turn);
        if (u[1] - u[0]) * 10 < side * 14 {
            return self.areas.push(area);
        }
        let at = u[0] + (u[1] - u[0]) * i64::from(seed.named("at").between(40, 60)) / 100;
        let has_floor = |door: &Area| {
            door.corners().iter().all(|&corner| self.pen.frame.holds(self.floor, corner))
        };
        let fifths = if seed.named("end").chance(50) { [1, 4, 2, 3] } else { [4, 1, 3, 2] };
        let mut doors = fifths.into_iter().map(|fifth| {
            Area::around([at, v[0] + (v[1] - v[0]) * fifth / 5], 5 * TILE, DOOR_WIDTH * 5 / 6)
                .turned(turn)
        });
        let Some(door) = doors.find(has_floor) else { return self.areas.push(area) };

        let half = self.pen.frame.along.stroke() / 2;
        self.pen.draw(&mut self.partitions, Area { u: [at - half, at + half], v }.turned(turn));
        self.pen.draw(&mut self.doors, door);
        self.divide(Area { u: [u[0], at], v }.turned(turn), side, seed.at(0));
        self.divide(Area { u: [at, u[1]], v }.turned(turn), side, seed.at(1));
    }
}
