//! A building's ground floor: walls, windows, doors, rooms and furniture.

use super::frame::{Area, Frame};
use super::lot::{Layers, Lot};
use super::props;
use crate::Seed;
use crate::city::mask::Mask;
use crate::city::rules::PropShape;
use crate::city::shape::{Side, TILE};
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
        let (style, frame, seed) = (lot.style, &lot.frame, lot.seed.named("building"));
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
        let mut footprint = Mask::new(&tiles.bounds(), shape.planes()) & tiles;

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
            footprint = footprint - &frame.mask(tiles, Area { u, v });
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

    /// Adds its layers, and gives back its footprint.
    pub fn add_to(self, lot: &Lot, layers: &mut Layers) -> Mask {
        let (frame, seed) = (&lot.frame, lot.seed.named("rooms"));
        let walls = &self.footprint - &self.floor;
        let mut doors = frame.mask(&walls, self.entrance);
        self.back_door.into_iter().for_each(|door| frame.draw(&mut doors, door));
        let doors = doors & &walls;

        let clearance = doors.dilated().dilated().dilated();
        let mut rooms = Rooms {
            frame,
            floor: &self.floor,
            partitions: walls.blank(),
            doors: walls.blank(),
            clearance,
            areas: Vec::new(),
        };
        rooms.divide(self.area, i64::from(lot.style.room) * TILE, seed);
        let Rooms { partitions, doors: inner_doors, clearance, areas, .. } = rooms;
        let inner_doors = inner_doors & &partitions & &self.floor;
        let partitions = (partitions & &self.floor) - &inner_doors - &doors.dilated().dilated();

        layers.push((self.footprint.clone(), Ground::Floor.into()));
        furnish(lot, &areas, &(&self.floor - &partitions), &clearance, layers);

        let windows = self.windows(frame, &walls) - &doors.dilated() - &partitions.dilated();
        layers.extend([
            (partitions, Fixture::Partition.into()),
            (walls - &doors, Fixture::Wall.into()),
            (windows, Fixture::Window.into()),
            (doors | &inner_doors, Fixture::Door.into()),
        ]);
        self.footprint
    }

    /// Evenly along the front, and along the back where a yard lies behind.
    fn windows(&self, frame: &Frame, walls: &Mask) -> Mask {
        const SPACING: i64 = 5 * TILE;
        let Area { u, v } = self.area;
        let count = (self.area.width() - 4 * TILE) / SPACING;
        let mut windows = walls.blank();
        for index in 0..count {
            let at = u[0] + (self.area.width() - (count - 1) * SPACING) / 2 + index * SPACING;
            for wall_v in [v[0]].into_iter().chain(self.back_door.map(|_| v[1])) {
                frame.draw(&mut windows, Area::around([at, wall_v], 2 * TILE, 4 * TILE));
            }
        }
        windows & walls
    }
}

/// Each room takes two neighbours in the style's list of furniture, where they fit.
fn furnish(lot: &Lot, rooms: &[Area], floor: &Mask, clearance: &Mask, layers: &mut Layers) {
    let (furniture, seed) = (&lot.style.furniture, lot.seed.named("furniture"));
    let (mut free, away_from_walls) = (floor - clearance, floor.eroded());
    let turn = seed.below(64) as usize;
    for (index, prop) in furniture.iter().enumerate() {
        let space =
            if prop.shape == PropShape::Corner { free.clone() } else { &free & &away_from_walls };
        let mut placed = floor.blank();
        for (number, &room) in rooms.iter().enumerate() {
            if (number + turn + index) % furniture.len() < 2 {
                props::set_out(
                    prop,
                    &lot.frame,
                    room,
                    &space,
                    seed.nth(number).nth(index),
                    &mut placed,
                );
            }
        }
        let placed = placed & &space;
        free = free - &placed.dilated();
        layers.extend(prop.paints().map(|paint| (placed.clone(), paint)));
    }
}

struct Rooms<'a> {
    frame: &'a Frame,
    floor: &'a Mask,
    partitions: Mask,
    doors: Mask,
    /// Kept free of furniture.
    clearance: Mask,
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
        let has_floor =
            |door: &Area| door.corners().iter().all(|&corner| self.frame.holds(self.floor, corner));
        let fifths = if seed.named("end").chance(50) { [1, 4, 2, 3] } else { [4, 1, 3, 2] };
        let doors = fifths.map(|fifth| {
            Area::around([at, v[0] + (v[1] - v[0]) * fifth / 5], 5 * TILE, DOOR_WIDTH * 5 / 6)
                .turned(turn)
        });
        let Some(door) = doors.into_iter().find(has_floor) else { return self.areas.push(area) };

        let half = self.frame.along.stroke() / 2;
        self.frame.draw(&mut self.partitions, Area { u: [at - half, at + half], v }.turned(turn));
        self.frame.draw(&mut self.doors, door);
        self.frame.draw(&mut self.clearance, door);
        self.divide(Area { u: [u[0], at], v }.turned(turn), side, seed.at(0));
        self.divide(Area { u: [at, u[1]], v }.turned(turn), side, seed.at(1));
    }
}
