//! Files that are only numbers: raw grids, and SRTM's `.hgt` tiles.

use super::placement::{Georeference, Unit};
use super::samples::{Linear, codes};
use super::{Description, HeightmapError, Result, Samples};

/// As described, or else as the extension implies.
fn encoding<'a>(extension: &str, description: &'a Description) -> Option<&'a str> {
    description.heightmap_encoding.as_deref().or(match extension {
        "f32" | "r32" => Some("f32le"),
        "r16" | "raw" => Some("u16le"),
        _ => None,
    })
}

pub fn cell_bytes(extension: &str, description: &Description) -> Option<u64> {
    let bits = encoding(extension, description)?.trim_matches(|c: char| !c.is_ascii_digit());
    bits.parse::<u8>().ok().filter(|bits| *bits >= 8).map(|bits| u64::from(bits / 8))
}

pub fn read(bytes: &[u8], extension: &str, description: &Description) -> Result<Samples> {
    let encoding = encoding(extension, description).ok_or_else(|| {
        HeightmapError::new(
            "heightmap_encoding",
            format!("`.{extension}` does not say what kind of heightmap this is"),
            "use PNG, GeoTIFF, .asc or .hgt, or describe a raw file, as in `heightmap_encoding: i16be`",
        )
    })?;
    decode(bytes, encoding, description.heightmap_size.as_deref())
}

/// The name, as in `n44w072`, gives the centre of the south-west sample.
pub fn read_hgt(bytes: &[u8], name: &str) -> Result<Samples> {
    let side = (bytes.len() / 2).isqrt();
    if side * side * 2 != bytes.len() {
        let cause =
            format!("it has {} bytes, and SRTM tiles have 2884802 or 25934402", bytes.len());
        return Err(HeightmapError::damaged(cause));
    }
    let samples = decode(bytes, "i16be", None)?;
    let angle = |text: Option<&str>, [positive, negative]: [char; 2]| {
        let degrees = |sign| text?.strip_prefix(sign)?.parse::<u8>().ok().map(f64::from);
        degrees(positive).or(degrees(negative).map(|degrees| -degrees))
    };
    let step = 1.0 / (side - 1) as f64;
    let south_west = angle(name.get(..3), ['n', 's']).zip(angle(name.get(3..7), ['e', 'w']));
    let georeference = south_west.map(|(south, west)| Georeference {
        corner: [west - step / 2.0, south + 1.0 + step / 2.0],
        step: [step, -step],
        unit: Unit::Degrees,
        radius_m: None,
    });
    Ok(Samples { georeference, ..samples })
}

fn decode(bytes: &[u8], encoding: &str, size: Option<&str>) -> Result<Samples> {
    macro_rules! by_encoding {
        ($($name:literal => $value:expr),+ $(,)?) => {
            match encoding.trim().to_lowercase().as_str() {
                $($name => (grid(bytes, size, $value)?, $name),)+
                _ => return Err(HeightmapError::new(
                    "heightmap_encoding",
                    format!("`{encoding}` is not an encoding of raw heightmaps"),
                    format!("use one of {}", [$($name),+].join(", ")),
                )),
            }
        };
    }
    let short = |code| if code == i16::MIN { f32::NAN } else { f32::from(code) };
    let (mut samples, encoding) = by_encoding! {
        "f32le" => f32::from_le_bytes,
        "f32be" => f32::from_be_bytes,
        "f64le" => |word| f64::from_le_bytes(word) as f32,
        "f64be" => |word| f64::from_be_bytes(word) as f32,
        "i16le" => |word| short(i16::from_le_bytes(word)),
        "i16be" => |word| short(i16::from_be_bytes(word)),
        "i32le" => |word| i32::from_le_bytes(word) as f32,
        "i32be" => |word| i32::from_be_bytes(word) as f32,
        "u16le" => |word| f32::from(u16::from_le_bytes(word)),
        "u16be" => |word| f32::from(u16::from_be_bytes(word)),
        "u8" => |[code]: [u8; 1]| f32::from(code),
    };
    let bits = (8 * bytes.len() / samples.values.len()) as u32;
    samples.codes = (!encoding.starts_with('f')).then(|| codes(bits, encoding.starts_with('i')));
    samples.to_metres = (!encoding.starts_with('u')).then_some(Linear::IDENTITY);
    Ok(samples)
}

fn grid<const WORD: usize>(
    bytes: &[u8],
    size: Option<&str>,
    value: impl Fn([u8; WORD]) -> f32,
) -> Result<Samples> {
    let (length, word) = (bytes.len() as u64, WORD as u64);
    let (width, height) = match size {
        Some(size) => parse_size(size)?,
        None => usual_size(length, word)?,
    };
    let mut samples = Samples::sized(width, height)?;
    let expected = width * height * word;
    if length != expected {
        return Err(HeightmapError::new(
            "heightmap_size",
            format!("the heightmap has {length} bytes, but {width}×{height} cells take {expected}"),
            "check `heightmap_size` and `heightmap_encoding`, and that the file is whole",
        ));
    }
    samples.values = bytes.as_chunks().0.iter().map(|&word| value(word)).collect();
    Ok(samples)
}

fn parse_size(text: &str) -> Result<(u64, u64)> {
    let number = |text: &str| text.trim().parse().ok();
    let size = text.split_once(['x', 'X', '×', '*']);
    size.and_then(|(width, height)| number(width).zip(number(height))).ok_or_else(|| {
        let hint = "write the width, then the height, as in `1440x720`";
        HeightmapError::new("heightmap_size", format!("`{text}` is not a size"), hint)
    })
}

/// A 2:1 or a square grid. No length fits both, since √2 is irrational.
fn usual_size(length: u64, word: u64) -> Result<(u64, u64)> {
    let mut expected = Vec::new();
    for ratio in [2, 1] {
        let below = (length / word / ratio).isqrt();
        for height in [below, below + 1] {
            let (width, bytes) = (height * ratio, height * height * ratio * word);
            if bytes == length {
                return Ok((width, height));
            }
            expected.push(format!("{bytes} ({width}×{height})"));
        }
    }
    Err(HeightmapError::new(
        "heightmap",
        format!(
            "the heightmap has {length} bytes, but the nearest 2:1 and square grids take {}",
            expected.join(", ")
        ),
        "if the file is whole, give its `heightmap_size`, as in `1440x720`",
    ))
}
