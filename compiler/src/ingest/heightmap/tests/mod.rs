mod gdal;

use proptest::prelude::*;

use super::*;

fn read_as(file_name: &str, bytes: &[u8], description: &Description) -> Result<Heightmap> {
    read(&Source { file_name, bytes, projection: None }, description)
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn flat() -> Description {
    Description { cell_size_m: Some(30.0), latitude_band: Some([10.0, 11.0]), ..Default::default() }
}

fn ranged(low: f64, high: f64) -> Description {
    Description { height_range_m: Some([low, high]), ..Default::default() }
}

fn png_of(colour: ::png::ColorType, depth: ::png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = ::png::Encoder::new(&mut bytes, 4, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_source_gamma(::png::ScaledFloat::new(0.45));
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn a_two_to_one_raw_file_is_a_globe() {
    let map = read_as("a.f32", &floats(&[1., 2., 3., 4., 5., 6., 7., 8.]), &Description::default())
        .unwrap();
    assert_eq!((map.width, map.height, map.metres[6]), (4, 2, 7.0));
    assert!(map.placement.is_globe);
    assert_eq!(map.placement.west_longitude, -180.0);
}

#[test]
fn a_cut_raw_file_names_the_lengths_that_would_fit() {
    let error = read_as("a.r32", &[0; 520], &Description::default()).unwrap_err();
    assert!(error.message.contains("512 (16×8), 648 (18×9), 484 (11×11), 576 (12×12)"), "{error}");
}

#[test]
fn what_a_file_cannot_say_is_asked_for() {
    let missing = |name, length, description| {
        read_as(name, &vec![0; length], &description).unwrap_err().field
    };
    assert_eq!(missing("a.r16", 16, Description::default()), "height_range_m");
    assert_eq!(missing("a.img", 16, Description::default()), "heightmap_encoding");
    assert_eq!(missing("a.f32", 64, Description::default()), "topology");
    assert_eq!(
        missing("a.f32", 64, Description { latitude_band: None, ..flat() }),
        "latitude_band"
    );
    let swapped = Description { latitude_band: Some([11.0, 10.0]), ..flat() };
    assert_eq!(missing("a.f32", 64, swapped), "latitude_band");
}

#[test]
fn a_huge_grid_is_refused_before_it_is_read() {
    let error = read_as("a.asc", b"ncols 90000 nrows 90000", &Description::default()).unwrap_err();
    assert!(error.message.contains("2²⁷"), "{error}");
}

#[test]
fn a_height_range_stretches_fractions_but_not_metres() {
    assert_eq!(
        read_as("a.r32", &floats(&[0.25; 8]), &ranged(-100.0, 300.0)).unwrap().metres,
        [0.0; 8]
    );
    let error = read_as("a.r32", &floats(&[250.0; 8]), &ranged(-100.0, 300.0)).unwrap_err();
    assert_eq!(error.field, "height_range_m");
}

#[test]
fn a_png_keeps_sixteen_bits_and_ignores_gamma() {
    let pixels: Vec<u8> = (0..8_u16).flat_map(|step| (16_383 + step).to_be_bytes()).collect();
    let bytes = png_of(::png::ColorType::Grayscale, ::png::BitDepth::Sixteen, &pixels);
    let map = read_as("a.PNG", &bytes, &ranged(-16_384.0, 49_151.0)).unwrap();
    assert_eq!(map.metres, [-1., 0., 1., 2., 3., 4., 5., 6.]);
}

#[test]
fn grey_in_colour_is_read_and_colour_is_refused() {
    let mut pixels = [9, 9, 9, 255].repeat(8);
    pixels[4..8].copy_from_slice(&[200, 0, 0, 0]);
    let read = |pixels: &[u8]| {
        read_as(
            "a.png",
            &png_of(::png::ColorType::Rgba, ::png::BitDepth::Eight, pixels),
            &ranged(0.0, 255.0),
        )
    };
    let map = read(&pixels).unwrap();
    assert_eq!((map.metres, map.voids_filled), (vec![9.0; 8], 1));
    pixels[7] = 255;
    assert!(read(&pixels).unwrap_err().message.contains("colour, first at pixel 1, 0"));
}

#[test]
fn voids_are_outside_at_a_flat_border_and_interpolated_within() {
    let mut heights: Vec<f32> = (0..36).map(|cell| (cell % 6) as f32 * 10.0).collect();
    (heights[0], heights[7], heights[22]) = (f32::NAN, f32::MIN, f32::NAN);
    let map = read_as("a.f32", &floats(&heights), &flat()).unwrap();
    assert!(map.metres[0].is_nan() && map.metres[7].is_nan());
    assert_eq!((map.metres[22], map.voids_filled), (40.0, 1));
}

#[test]
fn an_hgt_tile_is_placed_by_its_name() {
    let mut codes = [100_i16; 25];
    codes[12] = i16::MIN;
    let bytes: Vec<u8> = codes.iter().flat_map(|code| code.to_be_bytes()).collect();
    let map = read_as("S34W071.SRTMGL3.hgt", &bytes, &Description::default()).unwrap();
    assert_eq!((map.metres, map.voids_filled), (vec![100.0; 25], 1));
    assert_eq!(map.placement.latitude_band, [-34.125, -32.875]);
    assert_eq!(map.placement.west_longitude, -71.125);
}

#[test]
fn an_ascii_grid_may_have_its_keys_in_any_form() {
    let text = "\u{feff}DY 0.01\r\nNRows 2 ncols 4\nyllcenter 60.005\nXLLCENTER 10.01\ndx 0,02\n1 2 3\n4 5 6 7 8,5";
    let map = read_as("a.asc", text.as_bytes(), &Description::default()).unwrap();
    assert_eq!(map.metres, [1., 2., 3., 4., 5., 6., 7., 8.5]);
    assert!((map.placement.latitude_band[0] - 60.0).abs() < 1e-9);
    assert!((map.placement.west_longitude - 10.0).abs() < 1e-9);
    let [east, south] = map.placement.cell_size_m.unwrap();
    assert!((east - 1111.6).abs() < 0.1 && (south - 1112.0).abs() < 0.1, "{east} {south}");
    assert!(map.assumed.unwrap().contains("degrees"));
}

proptest! {
    #[test]
    fn no_bytes_make_a_reader_panic(
        extension in "(png|tif|asc|hgt|f32|r16)",
        start in prop::sample::select(vec!["", "II*\0\x08\0\0\0", "ncols 4 nrows 2 xllcorner 0 yllcorner 0 cellsize "]),
        rest in prop::collection::vec(any::<u8>(), 0..200),
    ) {
        let bytes = [start.as_bytes(), &rest].concat();
        if let Ok(map) = read_as(&format!("a.{extension}"), &bytes, &flat()) {
            prop_assert_eq!(map.metres.len() as u32, map.width * map.height);
        }
    }
}
