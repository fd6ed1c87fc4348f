//! Digests the code that fills `systems.db`, so that its rows never outlive their reader, and
//! tells cargo about the embedded folders.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=content");
    println!("cargo::rerun-if-changed=compiler/src/lab/page");
    let mut digest = blake3::Hasher::new();
    for path in ["compiler/src/ingest", "compiler/src/text.rs", "migrations", "sql"] {
        println!("cargo::rerun-if-changed={path}");
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                digest.update(&std::fs::read(entry.path())?);
            }
        }
    }
    println!("cargo::rustc-env=INGEST_DIGEST={}", digest.finalize());
    Ok(())
}
