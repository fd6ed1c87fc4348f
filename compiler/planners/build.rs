//! Digests this crate's source, so that a cached plan never outlives the code that made it.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let mut digest = blake3::Hasher::new();
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            digest.update(&std::fs::read(entry.path())?);
        }
    }
    println!("cargo::rustc-env=SOURCE_DIGEST={}", digest.finalize());
    Ok(())
}
