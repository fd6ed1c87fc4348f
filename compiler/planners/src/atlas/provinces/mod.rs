//! Provinces and their locations, with borders along divides.

mod atoms;
mod describe;
mod merge;

use std::cmp::Reverse;

pub(super) use atoms::Atoms;
use seasonc_runtime::atlas::{Location, Province, ProvinceDetail, Run, Status};
use seasonc_runtime::season::Packed;

use self::merge::{Goal, merge};
use super::body::Brief;
use super::ground::Ground;
use super::sets::Sets;

/// Keeps the count of locations within the `location` raster's 16 bits.
const MOST_LOCATIONS: f64 = 20_000.0;

pub(super) struct Provinces {
    /// In the order of their ids.
    pub list: Vec<Province>,
    /// The `location` raster.
    pub raster: Vec<u16>,
    /// The positions of the provinces that touch, the lower first.
    pub neighbours: Vec<[u32; 2]>,
    /// Each location's province and its position there, by its number in the raster less one.
    places: Vec<(u32, u32)>,
    /// The cells of each location, in that order.
    cells: Vec<Vec<Run>>,
}

/// The areas aimed at, in cells.
struct Sizes {
    province: f64,
    location: f64,
}

impl Sizes {
    fn new(brief: &Brief, ground: &Ground) -> Self {
        let (limits, land) = (&brief.limits, ground.land_m2 / ground.cell_m2);
        let province = limits.province_cells.max(land / limits.max_provinces);
        Self {
            province,
            location: (province / limits.province_locations).max(land / MOST_LOCATIONS),
        }
    }
}

impl Provinces {
    pub fn divide(brief: &Brief, ground: &Ground, atoms: Atoms) -> Self {
        let (sizes, count) = (Sizes::new(brief, ground), atoms.list.len());
        let goal = |cells: f64, island, families| Goal {
            area_m2: cells * ground.cell_m2,
            island,
            divide_m: f64::from(ground.relief_m()) / 10.0,
            families,
        };
        let (valleys, anywhere) = (valleys(&atoms, sizes.province, ground.cell_m2), vec![0; count]);
        let (provinces, province_count) =
            merge(&atoms, valleys, &goal(sizes.province, 0.2, &anywhere));
        let (locations, location_count) =
            merge(&atoms, Sets::new(count), &goal(sizes.location, 0.5, &provinces));

        let id = |atom: usize| atoms.list[atom].outlet + 1;
        let province_outlets = largest_outlets(&atoms, &provinces, province_count);
        let mut outlets = largest_outlets(&atoms, &locations, location_count);
        outlets.sort_by_key(|&atom| (id(province_outlets[provinces[atom] as usize]), id(atom)));

        let (mut list, mut places) = (Vec::new(), Vec::new());
        let mut numbers = vec![0; location_count];
        for members in outlets.chunk_by(|&a, &b| provinces[a] == provinces[b]) {
            let location = |&atom: &usize| Location {
                location_id: id(atom),
                basin: id(atoms.list[atom].mouth as usize),
                ..Location::default()
            };
            for (&atom, position) in members.iter().zip(0..) {
                numbers[locations[atom] as usize] = places.len();
                places.push((list.len() as u32, position));
            }
            let detail = ProvinceDetail {
                locations: members.iter().map(location).collect(),
                ..Default::default()
            };
            list.push(Province {
                body_id: brief.input.body_id.clone(),
                province_id: id(province_outlets[provinces[members[0]] as usize]),
                name: String::new(),
                area_m2: 0,
                realm_id: None,
                status: Status::Wilderness,
                detail: Packed(detail),
            });
        }

        let number = |atom: u32| numbers[locations[atom as usize] as usize];
        let (mut raster, mut cells) =
            (vec![0; ground.grid.cells()], vec![Vec::new(); location_count]);
        for &(run, atom) in &atoms.spans {
            raster[run.cells()].fill(number(atom) as u16 + 1);
            cells[number(atom)].push(run);
        }
        let province = |atom: u32| places[number(atom)].0;
        for (atom, at) in atoms.list.iter().zip(0..) {
            if atom.below.is_some_and(|below| province(below) != province(at)) {
                list[province(at) as usize].detail.pour_points.push(atom.outlet);
            }
        }
        list.iter_mut().for_each(|province| province.detail.pour_points.sort_unstable());
        let pairs = atoms.borders.iter().map(|border| border.atoms.map(province));
        let mut neighbours: Vec<_> =
            pairs.filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)]).collect();
        neighbours.sort_unstable();
        neighbours.dedup();
        Self { list, raster, neighbours, places, cells }
    }

    /// The position of the province of a cell of land, and that of its location within it.
    #[inline]
    pub fn place(&self, cell: usize) -> (usize, usize) {
        let (province, location) = self.places[usize::from(self.raster[cell]) - 1];
        (province as usize, location as usize)
    }

    /// The location of a cell of land.
    pub fn location_mut(&mut self, cell: usize) -> &mut Location {
        let (province, location) = self.place(cell);
        &mut self.list[province].detail.locations[location]
    }
}

/// Joins the atoms of each catchment, and splits a large one at its main confluences.
fn valleys(atoms: &Atoms, size: f64, cell_m2: f64) -> Sets {
    let mut sets = Sets::new(atoms.list.len());
    let mut uncut: Vec<_> =
        atoms.list.iter().map(|atom| atom.mass.area_m2 / cell_m2 / size).collect();
    let drained = |atom: u32| f64::from(atoms.list[atom as usize].drained) / size;
    for (atom, at) in atoms.list.iter().zip(0..) {
        let Some(below) = atom.below else { continue };
        let (area, is_confluence) = (uncut[at as usize], drained(below) - drained(at) >= 0.3);
        if drained(atom.mouth) < 1.5 || area < if is_confluence { 0.6 } else { 1.0 } {
            sets.join(at as usize, below as usize);
            uncut[below as usize] += area;
        }
    }
    sets
}

/// For each group, the atom through which most water leaves it.
fn largest_outlets(atoms: &Atoms, groups: &[u32], count: usize) -> Vec<usize> {
    let key = |atom: usize| (atoms.list[atom].drained.to_bits(), Reverse(atoms.list[atom].outlet));
    let mut largest: Vec<Option<usize>> = vec![None; count];
    for (atom, &group) in groups.iter().enumerate() {
        let best = &mut largest[group as usize];
        *best = best.filter(|&best| key(best) > key(atom)).or(Some(atom));
    }
    largest.into_iter().flatten().collect()
}
