//! One lot: its building, its yard and its fence.

use super::access::Site;
use super::building::Building;
use super::frame::{Area, Frame, Pen};
use super::props;
use crate::Seed;
use crate::city::canvas::Canvas;
use crate::city::mask::Mask;
use crate::city::rules::LotStyle;
use crate::city::shape::{Direction, HalfPlane, Shape, TILE};
use crate::city::streets::Patch;
use crate::city::{Fixture, Ground, Perimeter, Plot, Zoning};

pub struct Lot<'a> {
    pub patch: &'a Patch,
    pub style: &'a LotStyle,
    pub shape: &'a Shape,
    /// With the parcel's sides, what exactly bounds its tiles.
    pub cuts: &'a [HalfPlane],
    /// Everything outside the parcel is street.
    pub parcel: &'a Shape,
    pub frame: &'a Frame,
    pub pen: Pen<'a>,
    pub seed: Seed,
}

impl Lot<'_> {
    pub fn paint(&self, canvas: &mut Canvas) {
        let all = Mask::new(&self.shape.bounds().grown(1), std::iter::empty());
        let parcel = all.clone().within(self.parcel.planes());
        let street = all - &parcel;
        let tiles = parcel.within(self.cuts.iter().copied());
        if tiles.seen_in(&canvas.window).0 == [0; _] {
            return;
        }
        let building = Building::new(self, &tiles);
        let plot = canvas.plot(self.plot(building.is_some()));
        canvas.fill(&tiles, plot);
        canvas.fill(&tiles, self.style.yard);

        let mut site = Site::new(canvas, &tiles);
        let mut yard = tiles.clone();
        let mut entrance = Area::around([self.frame.area.middle()[0], 0], 8 * TILE, 6 * TILE);
        if let Some(building) = &building {
            yard -= &building.footprint;
            entrance = building.entrance;
        }
        let way_in = self.pen.mask(&tiles, entrance) & &yard;
        let is_open_land = building.is_none() && !self.style.enclosed;
        if matches!(self.style.yard, Ground::Grass | Ground::Dirt) && building.is_some() {
            site.lay(&way_in, Ground::Path);
        }
        self.enclose(&yard, &way_in, &mut site);
        self.furnish_yard(if is_open_land { yard } else { yard - &way_in }, &mut site);
        let footprint =
            building.map_or_else(|| tiles.blank(), |building| building.add_to(self, &mut site));
        site.ensure_access(&footprint, &street);
    }

    fn plot(&self, has_building: bool) -> Plot {
        let (usual, density) = (u32::from(self.patch.plot.storeys), u32::from(self.patch.density));
        let hundredths = usual * u32::from(self.style.storeys_percent) * (40 + density) / 110;
        let storeys = (hundredths + self.seed.named("storeys").below(130)) / 100;
        let storeys = storeys.clamp(1, u8::MAX.into()) as u8 * u8::from(has_building);
        Plot { storeys, variant: self.seed.named("variant").bits() as u8, ..self.patch.plot }
    }

    fn enclose(&self, yard: &Mask, way_in: &Mask, site: &mut Site) {
        let is_guarded = self.patch.plot.zoning == Some(Zoning::Restricted);
        let fence = match (self.patch.perimeter, self.style.yard) {
            _ if !self.style.enclosed => return,
            (_, Ground::Concrete) => Fixture::Fence,
            (Perimeter::Open, _) => return,
            (Perimeter::Walled, _) if self.seed.named("wall").chance(60) => Fixture::Rampart,
            (_, Ground::Grass) => Fixture::Hedge,
            _ => Fixture::Fence,
        };
        // Of two neighbours, one puts up the fence between them.
        let inside = self.shape.0.iter().map(|side| {
            let is_own =
                side.street.is_some() || side.plane.inward.agreement(Direction::of(9, 7)) > 0;
            side.plane.inset(if is_own { side.plane.inward.stroke() } else { -TILE })
        });
        let line = yard - &yard.clone().within(inside);
        site.lay(&(&line & way_in), if is_guarded { Fixture::Checkpoint } else { Fixture::Gate });
        site.lay(&(line - way_in), fence);
    }

    fn furnish_yard(&self, mut free: Mask, site: &mut Site) {
        for (index, prop) in self.style.yard_props.iter().enumerate() {
            let room = if prop.ground == Some(Ground::Path) {
                free.clone()
            } else {
                free.eroded().eroded()
            };
            let mut placed = free.blank();
            props::set_out(
                prop,
                &self.pen,
                self.frame.area,
                &room,
                self.seed.named("yard").nth(index),
                &mut placed,
            );
            let placed = placed & &room;
            free -= &placed;
            prop.paints().for_each(|paint| site.lay(&placed, paint));
        }
    }
}
