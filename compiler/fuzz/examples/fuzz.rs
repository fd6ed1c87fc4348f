//! Fuzzes the target that `FUZZ_TARGET` names, in a folder that holds the project `sample`.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use seasonc_fuzz::Target;

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set");
    let target = Target::named(&name, Path::new("sample"));
    for (number, seed) in target.seeds.iter().enumerate() {
        std::fs::write(format!("corpus/{name}/seed-{number}"), seed).unwrap();
    }
    target
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TARGET), |bytes: &[u8]| (TARGET.read)(bytes));
