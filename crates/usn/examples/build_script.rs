//! Writes a SYCL file's integration header, as a `build.rs` would.
//!
//! ```sh
//! OUT_DIR=. CXX=icpx cargo run --example build_script -- kernels.cpp
//! ```

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let source = env::args_os().nth(1).ok_or("name a source file")?;
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);

    let mut options = usn::Options::default();
    options.compiler = env::var_os("CXX").map(PathBuf::from);
    options.flags = vec!["-fsycl".into(), "-std=c++17".into()];
    let integration = usn::header(&source, &options);

    for dependency in &integration.unit.dependencies {
        println!("cargo::rerun-if-changed={}", dependency.display());
    }
    for diagnostic in &integration.unit.diagnostics {
        println!("cargo::warning={diagnostic}");
    }
    fs::write(
        out_dir.join("integration.h"),
        integration.header.ok_or("no header can be written")?,
    )?;
    Ok(())
}
