//! Files that GDAL writes must give the heights that went into it.

use std::fmt::Write;
use std::process::Command;

use seasonc_runtime::Seed;

use super::*;

const WIDTH: usize = 301;
const HEIGHT: usize = 151;
const NO_DATA: f32 = 255.0;
const UTM: &str = "-a_srs EPSG:32611 -a_ullr 0 4530 9030 0";

/// Level, noisy and stepped parts, so that each compression meets both runs and noise.
fn heights() -> Vec<f32> {
    let height = |cell: usize| match (cell % WIDTH, cell / WIDTH) {
        (..64, ..64) => NO_DATA,
        (_, 100..) => 7.0,
        (200.., y) => (y / 3) as f32,
        _ => Seed::new(1).nth(cell).below(250) as f32,
    };
    (0..WIDTH * HEIGHT).map(height).collect()
}

struct Gdal(tempfile::TempDir);

impl Gdal {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut text = format!(
            "ncols {WIDTH}\nnrows {HEIGHT}\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value 255\n"
        );
        heights().iter().for_each(|height| write!(text, "{height} ").unwrap());
        std::fs::write(folder.path().join("in.asc"), text).unwrap();
        Self(folder)
    }

    fn translate(&self, name: &str, options: &str) -> Result<Heightmap> {
        let mut command = Command::new("gdal_translate");
        command.current_dir(&self.0).args(options.split_whitespace()).args(["-q", "in.asc", name]);
        assert!(command.status().unwrap().success(), "{options}");
        let path = self.0.path().join(name);
        let projection = std::fs::read_to_string(path.with_extension("prj")).ok();
        let bytes = std::fs::read(path).unwrap();
        let latitude_band = options.contains("-a_ullr 0 4530").then_some([1.0, 2.0]);
        let source = Source { file_name: name, bytes: &bytes, projection: projection.as_deref() };
        read(&source, &Description { latitude_band, ..Default::default() })
    }
}

#[track_caller]
fn assert_heights(map: &Heightmap, expected: impl Fn(f32) -> f32, case: &str) {
    assert_eq!(map.metres.len(), WIDTH * HEIGHT, "{case}");
    for (found, given) in map.metres.iter().zip(heights()) {
        let agrees =
            if given == NO_DATA { found.is_nan() } else { (found - expected(given)).abs() < 1e-4 };
        assert!(agrees, "{case}: {found} from {given}");
    }
}

#[test]
#[ignore = "needs GDAL"]
fn every_layout_and_compression_gives_the_same_heights() {
    let gdal = Gdal::new();
    let layouts = [
        "",
        "-co TILED=YES -co BLOCKXSIZE=64 -co BLOCKYSIZE=64 -co SPARSE_OK=YES",
        "-co TILED=YES -co ENDIANNESS=BIG",
        "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=48 -co BIGTIFF=YES -co PHOTOMETRIC=MINISWHITE",
        "-co ENDIANNESS=BIG -co PHOTOMETRIC=MINISWHITE",
    ];
    let codings = [
        "Byte -co COMPRESS=PACKBITS",
        "Byte -co COMPRESS=LZW",
        "Int16",
        "Int16 -co COMPRESS=LZW -co PREDICTOR=2",
        "UInt16 -co COMPRESS=DEFLATE -co PREDICTOR=2",
        "Int32 -co COMPRESS=ZSTD",
        "Float32 -co COMPRESS=LZW",
        "Float32 -co COMPRESS=ZSTD -co PREDICTOR=2",
        "Float64 -co COMPRESS=LZW",
    ];
    for (layout, coding) in layouts.iter().flat_map(|layout| codings.map(|coding| (layout, coding)))
    {
        let case = format!("{UTM} {layout} -ot {coding}");
        let map = gdal.translate("a.tif", &case).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_heights(&map, |height| height, &case);
        assert_eq!(map.placement.cell_size_m, Some([30.0, 30.0]));
    }
    let cloud = gdal.translate(
        "a.tif",
        &format!("{UTM} -ot Float32 -of COG -co BLOCKSIZE=128 -co PREDICTOR=YES"),
    );
    assert_heights(
        &cloud.unwrap(),
        |height| height,
        "the floating-point predictor, with overviews",
    );
}

#[test]
#[ignore = "needs GDAL"]
fn scales_offsets_and_feet_become_metres() {
    let gdal = Gdal::new();
    let scaled = gdal.translate("a.tif", &format!("{UTM} -a_scale 0.5 -a_offset -20")).unwrap();
    assert_heights(&scaled, |code| code * 0.5 - 20.0, "scaled");
    for name in ["a.tif", "b.asc"] {
        let options = "-a_srs EPSG:2229+6360 -a_ullr 0 4530 9030 0 -co GEOTIFF_VERSION=1.0";
        let feet = gdal.translate(name, options).unwrap();
        assert_heights(&feet, |feet| feet * 1200.0 / 3937.0, name);
        assert!((feet.placement.cell_size_m.unwrap()[0] - 9.144_018).abs() < 1e-6);
    }
}

#[test]
#[ignore = "needs GDAL"]
fn a_region_in_degrees_lies_where_gdal_puts_it() {
    let gdal = Gdal::new();
    for (name, options) in [("a.tif", ""), ("a.tif", "-mo AREA_OR_POINT=Point"), ("b.asc", "")] {
        let options = format!("-a_srs EPSG:4326 -a_ullr 10 67.55 40.1 52.45 {options}");
        let place = gdal.translate(name, &options).unwrap().placement;
        let [east, south] = place.cell_size_m.unwrap();
        assert!(
            (place.west_longitude - 10.0).abs() + (place.latitude_band[1] - 67.55).abs() < 1e-9
        );
        assert!((east / south - 0.5).abs() < 1e-6, "cells at 60° are half as wide as high");
    }
    let upside_down =
        gdal.translate("a.tif", "-a_srs EPSG:4326 -a_ullr 10 52.45 40.1 67.55").unwrap();
    assert_eq!(upside_down.metres[..WIDTH], heights()[WIDTH * (HEIGHT - 1)..]);
    assert!((upside_down.placement.latitude_band[1] - 67.55).abs() < 1e-9);
}

#[test]
#[ignore = "needs GDAL"]
fn global_grids_are_globes() {
    let gdal = Gdal::new();
    let points = gdal.translate("a.tif", "-a_srs EPSG:4326 -a_ullr -0.6 90.6 360.6 -90.6").unwrap();
    assert!(points.placement.is_globe);
    assert_eq!((points.width, points.height, points.placement.west_longitude), (300, 151, -0.6));
    assert_eq!(points.metres[300 * 80..][..300], heights()[WIDTH * 80..][..300]);

    let mars = "-a_srs IAU_2015:49915 -a_ullr -10669445.55 5334722.78 10669445.55 -5334722.78";
    let place = gdal.translate("a.tif", mars).unwrap().placement;
    assert!(place.is_globe && place.west_longitude.abs() < 1e-3, "{place:?}");
}

#[test]
#[ignore = "needs GDAL"]
fn rarer_features_are_refused_by_name() {
    let gdal = Gdal::new();
    for (options, named) in [
        ("-co COMPRESS=LZMA", "compression"),
        ("-ot Byte -b 1 -b 1 -b 1", "RGB"),
        ("-ot UInt16 -co NBITS=12", "Gray(12)"),
        ("-mask 1 --config GDAL_TIFF_INTERNAL_MASK YES", "mask"),
        ("-gcp 0 0 1 1 -gcp 9 0 5 2 -gcp 0 9 0 7", "control points"),
    ] {
        let error = gdal.translate("a.tif", options).unwrap_err();
        assert!(error.message.contains(named), "{options}: {error}");
    }
}
