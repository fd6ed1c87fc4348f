//! `SEASONC_REGENERATE=1 cargo test -p seasonc-capi` writes the header anew.

#[test]
fn the_header_is_what_the_source_gives() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs");
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    if std::env::var_os("SEASONC_REGENERATE").is_some() {
        std::fs::write("include/seasonc.h", &header).unwrap();
    }
    assert!(std::fs::read("include/seasonc.h").unwrap() == header, "the header is out of date");
}
