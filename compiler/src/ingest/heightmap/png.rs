//! Grey PNGs of any depth, with no gamma applied.

use std::io::{BufRead, Seek};

use super::samples::codes;
use super::{HeightmapError, Result, Samples};

pub fn size(file: impl BufRead + Seek) -> Option<(u64, u64)> {
    let (width, height) = png::Decoder::new(file).read_header_info().ok()?.size();
    Some((width.into(), height.into()))
}

pub fn read(bytes: &[u8]) -> Result<Samples> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    // Palettes become colours, and a transparent colour becomes alpha.
    decoder.set_transformations(png::Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(HeightmapError::damaged)?;
    let mut samples = Samples::sized(header.width.into(), header.height.into())?;

    let mut reader = decoder.read_info().map_err(HeightmapError::damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(HeightmapError::damaged)?;
    let (channels, depth) = (frame.color_type.samples(), frame.bit_depth as usize / 8);
    let has_alpha = channels % 2 == 0;

    samples.values.reserve_exact(samples.width * samples.height);
    for pixel in pixels.chunks_exact(channels * depth) {
        let (colour, alpha) = pixel.split_at(pixel.len() - depth * usize::from(has_alpha));
        let grey = &colour[..depth];
        if has_alpha && alpha.iter().all(|&byte| byte == 0) {
            samples.values.push(f32::NAN);
        } else if channels < 3 || colour.chunks_exact(depth).all(|channel| channel == grey) {
            samples
                .values
                .push(grey.iter().fold(0.0, |code, &byte| code * 256.0 + f32::from(byte)));
        } else {
            let (x, y) =
                (samples.values.len() % samples.width, samples.values.len() / samples.width);
            let message = format!("the heightmap is in colour, first at pixel {x}, {y}");
            return Err(HeightmapError::new("heightmap", message, "export it as 16-bit grey"));
        }
    }
    Ok(Samples { codes: Some(codes(8 * depth as u32, false)), to_metres: None, ..samples })
}
