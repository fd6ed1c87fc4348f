//! What GeoTIFF and GDAL add to a TIFF: place, units, scale and no-data.

use std::collections::BTreeMap;

use tiff::tags::Tag;

use super::Decoder;
use crate::ingest::heightmap::placement::{Georeference, Unit};
use crate::ingest::heightmap::samples::{FOOT_M, Linear, SURVEY_FOOT_M};
use crate::ingest::heightmap::{HeightmapError, Result};

const GDAL_METADATA: Tag = Tag::Unknown(42112);

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const ANGULAR_UNITS: u16 = 2054;
const SEMI_MAJOR_AXIS: u16 = 2057;
const PROJECTED_CRS: u16 = 3072;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const STANDARD_PARALLEL: u16 = 3078;
const FALSE_EASTING: u16 = 3082;
const FALSE_NORTHING: u16 = 3083;
const CENTRE_LONGITUDE: u16 = 3088;
const CENTRE_LATITUDE: u16 = 3089;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

const MODEL_GEOGRAPHIC: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const EQUIRECTANGULAR: u16 = 17;
const DEGREE: u16 = 9102;
const SUPPLIER_DEGREE: u16 = 9122;

/// The numeric keys of the GeoKey directory.
pub struct GeoKeys(BTreeMap<u16, f64>);

impl GeoKeys {
    pub fn read(decoder: &mut Decoder) -> Result<Self> {
        let directory =
            decoder.find_tag_unsigned_vec::<u16>(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
        let doubles = floats(decoder, Tag::GeoDoubleParamsTag)?;
        let keys =
            directory.as_chunks().0.iter().skip(1).filter_map(|&[key, location, _, value]| {
                match Tag::from_u16_exhaustive(location) {
                    Tag::GeoDoubleParamsTag => Some((key, *doubles.get(usize::from(value))?)),
                    _ => (location == 0).then_some((key, f64::from(value))),
                }
            });
        Ok(Self(keys.collect()))
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.0.get(&key).copied()
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.number(key).map(|code| code as u16)
    }

    fn horizontal_unit(&self) -> Unit {
        if self.code(MODEL_TYPE) == Some(MODEL_GEOGRAPHIC) {
            let in_degrees =
                matches!(self.code(ANGULAR_UNITS), None | Some(DEGREE | SUPPLIER_DEGREE));
            return if in_degrees { Unit::Degrees } else { Unit::Unknown };
        }
        // GeoTIFF 1.1 leaves the unit to the EPSG register, of which only the UTM zones are known here.
        let is_utm =
            matches!(self.code(PROJECTED_CRS), Some(25828..=25838 | 26901..=26923 | 32601..=32760));
        let metres = self.code(LINEAR_UNITS).and_then(length_m).or(self.number(LINEAR_UNIT_SIZE));
        metres.or(is_utm.then_some(1.0)).map_or(Unit::Unknown, Unit::Length)
    }

    /// Planetary archives give their grids of longitude and latitude in metres along the equator.
    fn unprojected(&self, place: Georeference) -> Option<Georeference> {
        let Unit::Length(metres) = place.unit else { return None };
        self.code(PROJECTION_METHOD).filter(|&method| method == EQUIRECTANGULAR)?;
        let parameter = |key| self.number(key).unwrap_or(0.0);
        let north = (metres / place.radius_m?).to_degrees();
        let east = north / libm::cos(parameter(STANDARD_PARALLEL).to_radians());
        let corner = [
            (place.corner[0] - parameter(FALSE_EASTING)) * east + parameter(CENTRE_LONGITUDE),
            (place.corner[1] - parameter(FALSE_NORTHING)) * north + parameter(CENTRE_LATITUDE),
        ];
        let step = [place.step[0] * east, place.step[1] * north];
        Some(Georeference { corner, step, unit: Unit::Degrees, ..place })
    }
}

pub fn georeference(decoder: &mut Decoder, keys: &GeoKeys) -> Result<Option<Georeference>> {
    let matrix = floats(decoder, Tag::ModelTransformationTag)?;
    let scale = floats(decoder, Tag::ModelPixelScaleTag)?;
    let tie_points = floats(decoder, Tag::ModelTiepointTag)?;
    let (mut corner, step) = match (&matrix[..], &scale[..], &tie_points[..]) {
        (_, &[east, south, ..], &[column, row, _, x, y, ..]) => {
            ([x - column * east, y + row * south], [east, -south])
        }
        (&[east, 0.0, _, x, 0.0, north, _, y, ..], ..) => ([x, y], [east, north]),
        ([], _, []) => return Ok(None),
        _ => return Err(HeightmapError::unsupported("it is rotated, or placed by control points")),
    };
    if keys.code(RASTER_TYPE) == Some(PIXEL_IS_POINT) {
        corner = [corner[0] - step[0] / 2.0, corner[1] - step[1] / 2.0];
    }
    let (unit, radius_m) = (keys.horizontal_unit(), keys.number(SEMI_MAJOR_AXIS));
    let place = Georeference { corner, step, unit, radius_m };
    Ok(Some(keys.unprojected(place).unwrap_or(place)))
}

pub fn to_metres(decoder: &mut Decoder, keys: &GeoKeys) -> Result<Linear> {
    let metadata = text(decoder, GDAL_METADATA)?;
    let item = |role: &str| {
        let (_, rest) = metadata.split_once(&format!("role=\"{role}\""))?;
        Some(rest.split_once('>')?.1.split_once('<')?.0.trim())
    };
    let unit_m = match item("unittype").map(str::to_lowercase).as_deref() {
        None | Some("") => match keys.code(VERTICAL_CRS) {
            // NGVD29 and NAVD88 heights in survey feet, and NAVD88 in feet.
            Some(5702 | 6360) => SURVEY_FOOT_M,
            Some(8228) => FOOT_M,
            _ => keys.code(VERTICAL_UNITS).and_then(length_m).unwrap_or(1.0),
        },
        Some("m" | "metre" | "metres" | "meter" | "meters") => 1.0,
        Some("ft" | "foot" | "feet") => FOOT_M,
        Some("us survey foot" | "ftus" | "us-ft" | "foot_us") => SURVEY_FOOT_M,
        Some("km" | "kilometre" | "kilometer") => 1000.0,
        Some("cm" | "centimetre" | "centimeter") => 0.01,
        Some(unit) => {
            return Err(HeightmapError::unsupported(format!("its heights are in `{unit}`")));
        }
    };
    // With a vertical reference, the model's own z axis may scale the values.
    let vertical = keys.code(VERTICAL_CRS).is_some();
    let z_scale =
        floats(decoder, Tag::ModelPixelScaleTag)?.get(2).copied().filter(|&z| vertical && z != 0.0);
    let z_offset =
        floats(decoder, Tag::ModelTiepointTag)?.get(5).copied().filter(|_| z_scale.is_some());
    let scale = item("scale").map(number).transpose()?.or(z_scale).unwrap_or(1.0);
    let offset = item("offset").map(number).transpose()?.or(z_offset).unwrap_or(0.0);
    Ok(Linear { scale: scale * unit_m, offset: offset * unit_m })
}

/// NaN when the file names none.
pub fn no_data(decoder: &mut Decoder) -> Result<f64> {
    match text(decoder, Tag::GdalNodata)?.trim() {
        "" => Ok(f64::NAN),
        written => number(written),
    }
}

/// The length of an EPSG unit.
fn length_m(code: u16) -> Option<f64> {
    match code {
        9001 => Some(1.0),
        9002 => Some(FOOT_M),
        9003 => Some(SURVEY_FOOT_M),
        9036 => Some(1000.0),
        _ => None,
    }
}

fn number(text: &str) -> Result<f64> {
    text.parse()
        .map_err(|_| HeightmapError::damaged(format!("`{text}` in its tags is not a number")))
}

fn floats(decoder: &mut Decoder, tag: Tag) -> Result<Vec<f64>> {
    Ok(decoder.find_tag(tag)?.map(|value| value.into_f64_vec()).transpose()?.unwrap_or_default())
}

fn text(decoder: &mut Decoder, tag: Tag) -> Result<String> {
    Ok(decoder.find_tag(tag)?.map(|value| value.into_string()).transpose()?.unwrap_or_default())
}
