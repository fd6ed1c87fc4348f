//! One lot: its building, its yard and its fence.

use super::building::Building;
use super::frame::{Area, Frame};
use super::{access, props};
use crate::Seed;
use crate::city::canvas::{Canvas, Paint};
use crate::city::mask::Mask;
use crate::city::rules::LotStyle;
use crate::city::shape::{Direction, HalfPlane, Shape, TILE};
use crate::city::streets::Patch;
use crate::city::{Fixture, Ground, Perimeter, Plot, Zoning};

pub struct Lot<'a> {
    pub patch: &'a Patch,
    pub style: &'a LotStyle,
    pub shape: &'a Shape,
    /// What exactly bounds its tiles.
    pub planes: &'a [HalfPlane],
    /// Everything outside the parcel is street.
    pub parcel: &'a Shape,
    pub frame: Frame,
    pub seed: Seed,
}

/// What is painted on a lot, in order.
pub type Layers = Vec<(Mask, Paint)>;

impl Lot<'_> {
    pub fn paint(&self, canvas: &mut Canvas) {
        let bounds = self.shape.bounds().grown(1);
        let tiles = Mask::new(&bounds, self.planes.iter().copied());
        let mut is_seen = false;
        tiles.for_each_run(&canvas.window, |_, _| is_seen = true);
        if !is_seen {
            return;
        }
        let building = Building::new(self, &tiles);
        let plot = canvas.plot(self.plot(building.is_some()));
        canvas.fill(&tiles, plot);

        let mut layers: Layers = vec![(tiles.clone(), self.style.yard.into())];
        let mut yard = tiles.clone();
        let mut entrance = Area::around([self.frame.area.middle()[0], 0], 8 * TILE, 6 * TILE);
        if let Some(building) = &building {
            yard = yard - &building.footprint;
            entrance = building.entrance;
        }
        let way_in = self.frame.mask(&tiles, entrance) & &yard;
        let is_open_land = building.is_none() && !self.style.enclosed;
        if matches!(self.style.yard, Ground::Grass | Ground::Dirt) && building.is_some() {
            layers.push((way_in.clone(), Ground::Path.into()));
        }
        self.enclose(&yard, &way_in, &mut layers);
        self.furnish_yard(if is_open_land { yard } else { yard - &way_in }, &mut layers);
        let footprint =
            building.map_or_else(|| tiles.blank(), |building| building.add_to(self, &mut layers));

        let street =
            Mask::new(&bounds, std::iter::empty()) - &Mask::new(&bounds, self.parcel.planes());
        access::ensure(&tiles, &footprint, &street, &mut layers);
        for (mask, paint) in &layers {
            canvas.fill(mask, *paint);
        }
    }

    fn plot(&self, has_building: bool) -> Plot {
        let (usual, density) = (u32::from(self.patch.plot.storeys), u32::from(self.patch.density));
        let hundredths = usual * u32::from(self.style.storeys_percent) * (40 + density) / 110;
        let storeys = (hundredths + self.seed.named("storeys").below(130)) / 100;
        let storeys = storeys.clamp(1, u8::MAX.into()) as u8 * u8::from(has_building);
        Plot { storeys, variant: self.seed.named("variant").bits() as u8, ..self.patch.plot }
    }

    fn enclose(&self, yard: &Mask, way_in: &Mask, layers: &mut Layers) {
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
        let line = yard - &Mask::new(&yard.bounds(), inside);
        layers.push((
            &line & way_in,
            if is_guarded { Fixture::Checkpoint } else { Fixture::Gate }.into(),
        ));
        layers.push((line - way_in, fence.into()));
    }

    fn furnish_yard(&self, mut free: Mask, layers: &mut Layers) {
        for (index, prop) in self.style.yard_props.iter().enumerate() {
            let room = if prop.ground == Some(Ground::Path) {
                free.clone()
            } else {
                free.eroded().eroded()
            };
            let mut placed = free.blank();
            props::set_out(
                prop,
                &self.frame,
                self.frame.area,
                &room,
                self.seed.named("yard").nth(index),
                &mut placed,
            );
            let placed = placed & &room;
            free = free - &placed;
            layers.extend(prop.paints().map(|paint| (placed.clone(), paint)));
        }
    }
}
