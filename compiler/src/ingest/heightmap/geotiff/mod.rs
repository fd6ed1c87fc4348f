//! One-band GeoTIFFs, with the values that GDAL reads from them.

mod tags;

use std::borrow::Cow;
use std::io::{Cursor, Read, Seek};

use tiff::decoder::{ChunkType, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::samples::codes;
use super::{HeightmapError, MAX_CELLS, Result, Samples};

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

impl From<TiffError> for HeightmapError {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(feature) => Self::unsupported(feature),
            _ => Self::damaged(error),
        }
    }
}

pub fn size(file: impl Read + Seek) -> Option<(u64, u64)> {
    let (width, height) = tiff::decoder::Decoder::new(file).ok()?.dimensions().ok()?;
    Some((width.into(), height.into()))
}

pub fn read(bytes: &[u8]) -> Result<Samples> {
    let bytes = with_black_as_zero(bytes)?;
    let mut decoder = open(&bytes)?;
    let (width, height) = decoder.dimensions()?;
    let mut samples = Samples::sized(width.into(), height.into())?;

    let bits = match decoder.colortype()? {
        ColorType::Gray(bits @ (8 | 16 | 32 | 64)) => u32::from(bits),
        other => return Err(HeightmapError::unsupported(format_args!("its pixels are {other:?}"))),
    };
    if decoder.find_tag_unsigned::<u16>(Tag::Orientation)?.is_some_and(|corner| corner != 1) {
        return Err(HeightmapError::unsupported("its first row is not its top row"));
    }
    samples.codes = match decoder.find_tag_unsigned::<u16>(Tag::SampleFormat)? {
        None | Some(1) => Some(codes(bits, false)),
        Some(2) => Some(codes(bits, true)),
        Some(_) => None,
    };
    let keys = tags::GeoKeys::read(&mut decoder)?;
    samples.to_metres = Some(tags::to_metres(&mut decoder, &keys)?);
    samples.georeference = tags::georeference(&mut decoder, &keys)?;
    read_chunks(&mut decoder, bits as usize / 8, &mut samples)?;
    if has_mask(&mut decoder) {
        return Err(HeightmapError::unsupported("it marks missing cells with a mask band"));
    }
    Ok(samples)
}

fn open(bytes: &[u8]) -> Result<Decoder<'_>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_CELLS as usize * size_of::<f64>();
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(limits))
}

/// WhiteIsZero only says how to show the values, yet the decoder inverts them. So it is switched off.
fn with_black_as_zero(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let mut decoder = open(bytes)?;
    if decoder.find_tag_unsigned::<u16>(Tag::PhotometricInterpretation)? != Some(0) {
        return Ok(Cow::Borrowed(bytes));
    }
    let short = if bytes.starts_with(b"II") { u16::to_le_bytes } else { u16::to_be_bytes };
    let is_big_tiff = bytes[2..4] == short(43);
    let (count_size, entry_size, value_at) = if is_big_tiff { (8, 20, 12) } else { (2, 12, 8) };
    let directory = decoder.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);

    let mut mended = bytes.to_vec();
    let entry = mended[directory + count_size..]
        .chunks_exact_mut(entry_size)
        .find(|entry| entry[..2] == short(Tag::PhotometricInterpretation.to_u16()))
        .ok_or_else(|| HeightmapError::damaged("its directory is incomplete"))?;
    entry[value_at..][..2].copy_from_slice(&short(1));
    Ok(Cow::Owned(mended))
}

fn read_chunks(decoder: &mut Decoder, sample_size: usize, samples: &mut Samples) -> Result<()> {
    let no_data = tags::no_data(decoder)?;
    let lengths = decoder.get_tag_u64_vec(match decoder.get_chunk_type() {
        ChunkType::Strip => Tag::StripByteCounts,
        ChunkType::Tile => Tag::TileByteCounts,
    })?;
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let across = samples.width.div_ceil(chunk_width as usize);

    samples.values = vec![f32::NAN; samples.width * samples.height];
    // A chunk that is left out has no data.
    for (index, _) in lengths.iter().enumerate().filter(|(_, length)| **length > 0) {
        // Padding is read too: row by row, the decoder loses the last codes of an LZW tile.
        let mut chunk = DecodingResult::U8(Vec::new());
        decoder.read_chunk_to_buffer(
            &mut chunk,
            index as u32,
            chunk_width as usize * sample_size,
        )?;
        let values = heights(chunk, no_data);
        let data_width = decoder.chunk_data_dimensions(index as u32).0 as usize;
        let (left, top) =
            (index % across * chunk_width as usize, index / across * chunk_height as usize);
        let rows = samples.values.chunks_exact_mut(samples.width).skip(top);
        for (row, chunk_row) in rows.zip(values.chunks_exact(chunk_width as usize)) {
            row[left..][..data_width].copy_from_slice(&chunk_row[..data_width]);
        }
    }
    Ok(())
}

/// No-data is compared in the file's own type, before any scaling.
fn heights(chunk: DecodingResult, no_data: f64) -> Vec<f32> {
    fn mark<T>(values: Vec<T>, no_data: f64, widen: impl Fn(T) -> f64) -> Vec<f32> {
        let height = |value| if value == no_data { f32::NAN } else { value as f32 };
        values.into_iter().map(widen).map(height).collect()
    }
    match chunk {
        DecodingResult::U8(values) => mark(values, no_data, f64::from),
        DecodingResult::U16(values) => mark(values, no_data, f64::from),
        DecodingResult::U32(values) => mark(values, no_data, f64::from),
        DecodingResult::U64(values) => mark(values, no_data, |value| value as f64),
        DecodingResult::I8(values) => mark(values, no_data, f64::from),
        DecodingResult::I16(values) => mark(values, no_data, f64::from),
        DecodingResult::I32(values) => mark(values, no_data, f64::from),
        DecodingResult::I64(values) => mark(values, no_data, |value| value as f64),
        DecodingResult::F16(values) => mark(values, no_data, f64::from),
        DecodingResult::F32(values) => mark(values, f64::from(no_data as f32), f64::from),
        DecodingResult::F64(values) => mark(values, no_data, f64::from),
    }
}

/// A mask is a later image of the same file, like an overview.
fn has_mask(decoder: &mut Decoder) -> bool {
    const MASK_BIT: u32 = 4;
    while decoder.more_images() && decoder.next_image().is_ok() {
        let kind = decoder.find_tag_unsigned::<u32>(Tag::NewSubfileType);
        if kind.is_ok_and(|kind| kind.unwrap_or(0) & MASK_BIT != 0) {
            return true;
        }
    }
    false
}
