//! A strate under construction.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use seasonc_runtime::Seed;
use seasonc_runtime::strate::{
    Blocks, Bounds, Domain, Feature, Field, Finish, HALF_SIDE, Heightfield, Join, Look,
    MAX_DOMAINS, MAX_NOISES, Material, Milli, Noise, Roughness, Shape, WaterBody,
};

use super::Refusal;
use super::recipe::Design;
use super::site::Site;
use super::trail::Waypoint;

/// All of a feature but its shape and its join.
#[derive(Clone, Copy, Debug, Default)]
pub struct Skin {
    pub blend: f32,
    pub roughness: Option<Roughness>,
    pub domain: Option<u8>,
    pub finish: Finish,
}

impl Skin {
    /// For a piece of something longer, whose joints a blend would swell.
    pub fn unblended(self) -> Self {
        Self { blend: 0.0, ..self }
    }

    /// With exactly the shape that it is given.
    pub fn exact(self) -> Self {
        Self { finish: self.finish, ..Self::default() }
    }
}

/// Open space in which things may be scattered.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// In the air.
    pub centre: Vec3,
    pub radius: f32,
    /// The farthest that its floor, walls and ceiling are.
    pub reach: f32,
}

pub struct Works<'a> {
    pub site: &'a Site,
    pub blocks: Blocks,
    pub water: Vec<WaterBody>,
    pub places: Vec<Place>,
    /// From the entrance's landing to the exit's.
    pub route: Vec<Waypoint>,
    /// The legs of other ways, which scattered things leave free too.
    pub byways: Vec<[Vec3; 2]>,
    /// The tag, the middle of the base and the side of each anchor.
    pub anchors: Vec<(String, Vec3, f32)>,
    pub sky: Option<f32>,
    /// The terrain's heights, which every look at the works shares.
    pub ground: Option<Arc<Heightfield>>,
    design: &'a Design,
    seed: Seed,
    skins: BTreeMap<String, Skin>,
}

impl<'a> Works<'a> {
    pub fn new(site: &'a Site, design: &'a Design, seed: Seed) -> Self {
        Self {
            site,
            design,
            seed,
            blocks: Blocks::default(),
            water: Vec::new(),
            places: Vec::new(),
            route: Vec::new(),
            byways: Vec::new(),
            anchors: Vec::new(),
            sky: None,
            ground: None,
            skins: BTreeMap::new(),
        }
    }

    pub fn carve(&mut self, skin: Skin, shape: Shape) {
        self.add(Join::Carve, skin, shape);
    }

    pub fn fill(&mut self, skin: Skin, shape: Shape) {
        self.add(Join::Fill, skin, shape);
    }

    pub fn add(&mut self, join: Join, skin: Skin, shape: Shape) {
        let Skin { blend, roughness, domain, finish } = skin;
        let blend = blend.into();
        self.blocks.features.push(Feature { shape, join, blend, roughness, domain, finish });
    }

    /// The channel of a noise, which is added unless it is there.
    pub fn noise(&mut self, seed: Seed, [across, up]: [f32; 2], octaves: u8) -> u8 {
        let noise = Noise { seed, across: across.into(), up: up.into(), octaves };
        channel(&mut self.blocks.noises, noise)
    }

    pub fn domain(&mut self, domain: Domain) -> u8 {
        channel(&mut self.blocks.domains, domain)
    }

    pub fn material(&self, name: &str) -> u8 {
        self.design.listed().position(|(known, _)| known == name).unwrap_or_default() as u8
    }

    pub fn is_built(&self, material: &str) -> bool {
        self.design.materials.get(material).is_some_and(|stuff| *stuff.tile > 0.0)
    }

    /// How the features that are made of a material are finished.
    pub fn skin(&mut self, material: &str) -> Skin {
        if let Some(known) = self.skins.get(material) {
            return *known;
        }
        let Some(stuff) = self.design.materials.get(material) else { return Skin::default() };
        let grain = stuff.noise.as_ref().and_then(|name| self.design.noises.get_key_value(name));
        let roughness = grain.map(|(name, grain)| {
            let (seed, octaves) = (self.seed.named("noise").named(name), grain.octaves.count());
            let noise = self.noise(seed, [*grain.across, *grain.up], octaves as u8);
            Roughness { noise, walls: (*stuff.rough).into(), flats: (*stuff.rough * 0.2).into() }
        });
        let domain = (*stuff.warp > 0.0).then(|| {
            let seed = self.seed.named("warp");
            let noises = [0, 1].map(|axis| self.noise(seed.at(axis), [14.0, 40.0], 2));
            self.domain(Domain::Warp { noises, reach: (*stuff.warp).into() })
        });
        let floor = self.material(stuff.cover.as_deref().unwrap_or(material));
        let finish = Finish { floor, wall: self.material(material) };
        let skin = Skin { blend: *stuff.blend, roughness, domain, finish };
        self.skins.insert(material.to_owned(), skin);
        skin
    }

    /// The heights of the entrance's landing and the exit's.
    pub fn landings(&self) -> [f32; 2] {
        [self.route.first(), self.route.last()].map(|end| end.map_or(0.0, |end| end.at.z))
    }

    /// The rock as it stands.
    pub fn field(&self) -> Result<Field, Refusal> {
        let corner = Vec3::new(HALF_SIDE, HALF_SIDE, 0.0);
        let area = Bounds { min: -corner, max: corner.with_z(self.site.height) };
        Field::over(&self.blocks, area, self.ground.clone()).map_err(|_| {
            Refusal::Unfit(format!(
                "it has over {MAX_NOISES} noise channels, {MAX_DOMAINS} warps and lattices, or {} features",
                u16::MAX
            ))
        })
    }

    pub fn look(&self) -> Look {
        let light = self.design.light;
        let materials = self.design.listed().map(|(name, stuff)| Material {
            name: name.clone(),
            colour: stuff.colour.0,
            glow: (*stuff.glow).into(),
            tile: (*stuff.tile).into(),
        });
        Look {
            materials: materials.collect(),
            ambient: light.ambient.0,
            haze: light.haze.0,
            water: light.water.0,
            lamps: light.lamps.0,
            sky: self.sky.map(Milli::from),
        }
    }
}

/// More channels than a field may have are refused when it is made.
fn channel<T: PartialEq>(channels: &mut Vec<T>, wanted: T) -> u8 {
    let index = channels.iter().position(|known| *known == wanted).unwrap_or(channels.len());
    channels.extend((index == channels.len()).then_some(wanted));
    index as u8
}
