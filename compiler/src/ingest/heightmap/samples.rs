//! A grid as its file holds it, and its way to metres.

use super::placement::Georeference;
use super::{HeightmapError, MAX_CELLS, Result};

/// Fifty times the tallest known mountain: more is a sign of the wrong encoding.
const MAX_HEIGHT_M: f32 = 1.0e6;

/// GIS tools mark no-data with the lowest float, and do not always say so.
const SENTINEL_FROM: f32 = 1.0e30;

pub const FOOT_M: f64 = 0.3048;
pub const SURVEY_FOOT_M: f64 = 1200.0 / 3937.0;

#[derive(Debug)]
pub struct Samples {
    pub width: usize,
    pub height: usize,
    /// In the file's order. NaN is no-data.
    pub values: Vec<f32>,
    /// The lowest and highest value of an integer type.
    pub codes: Option<[f64; 2]>,
    /// `None` when the format carries no units.
    pub to_metres: Option<Linear>,
    pub georeference: Option<Georeference>,
    pub assumed: Option<String>,
}

/// `value × scale + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Linear {
    pub scale: f64,
    pub offset: f64,
}

impl Linear {
    pub const IDENTITY: Self = Self { scale: 1.0, offset: 0.0 };
}

/// The range of an integer type.
pub fn codes(bits: u32, signed: bool) -> [f64; 2] {
    let count = (1_u128 << bits) as f64;
    if signed { [-count / 2.0, count / 2.0 - 1.0] } else { [0.0, count - 1.0] }
}

impl Samples {
    /// An empty grid in metres. Its size is checked before any memory is taken.
    pub fn sized(width: u64, height: u64) -> Result<Self> {
        let refuse = |limit: &str, hint| {
            let message = format!("the heightmap has {width}×{height} cells, and {limit}");
            Err(HeightmapError::new("heightmap", message, hint))
        };
        if width.saturating_mul(height) > MAX_CELLS {
            return refuse("the limit is 2²⁷ (16384×8192)", "scale it down");
        }
        if width < 4 || height < 2 {
            return refuse("the least is 4×2", "scale it up");
        }
        Ok(Self {
            width: width as usize,
            height: height as usize,
            values: Vec::new(),
            codes: None,
            to_metres: Some(Linear::IDENTITY),
            georeference: None,
            assumed: None,
        })
    }

    pub fn convert_to_metres(&mut self, height_range_m: Option<[f64; 2]>) -> Result<()> {
        for value in &mut self.values {
            // Adding zero turns −0 into 0, so that equal heights have equal bits.
            *value = if value.abs() < SENTINEL_FROM { *value + 0.0 } else { f32::NAN };
        }
        let linear = match (height_range_m, self.to_metres) {
            (Some(range), _) => self.stretched_to(range)?,
            (None, Some(linear)) => linear,
            (None, None) => {
                return Err(HeightmapError::new(
                    "height_range_m",
                    "this kind of heightmap does not say how high its values are",
                    "give the heights of black and white, as in `height_range_m: [-2000, 6000]`",
                ));
            }
        };
        if linear != Linear::IDENTITY {
            for value in &mut self.values {
                *value = (f64::from(*value) * linear.scale + linear.offset) as f32;
            }
        }
        let greatest = self.values.iter().fold(0.0, |greatest, value| value.abs().max(greatest));
        if greatest > MAX_HEIGHT_M {
            return Err(HeightmapError::new(
                "heightmap",
                format!("the heightmap reaches {greatest:e} m, and the limit is 1,000 km"),
                "check `height_range_m`, and a raw file's type and byte order in `heightmap_encoding`",
            ));
        }
        Ok(())
    }

    fn stretched_to(&self, [low_m, high_m]: [f64; 2]) -> Result<Linear> {
        let refuse = |message, hint| Err(HeightmapError::new("height_range_m", message, hint));
        if low_m >= high_m {
            return refuse("the height range does not rise", "put the lower height first");
        }
        // Terrain editors export floats from 0 to 1.
        let is_fraction = || !self.values.iter().any(|value| *value < 0.0 || *value > 1.0);
        let Some([low, high]) = self.codes.or_else(|| is_fraction().then_some([0.0, 1.0])) else {
            return refuse(
                "a height range stretches values from 0 to 1, but this heightmap holds others",
                "remove `height_range_m` if they are heights already",
            );
        };
        let scale = (high_m - low_m) / (high - low);
        Ok(Linear { scale, offset: low_m - low * scale })
    }
}
