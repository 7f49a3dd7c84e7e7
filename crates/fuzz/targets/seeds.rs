//! Writes the seeds of each target where cargo-fuzz looks for them.

use std::fs;
use std::path::Path;

fn main() -> anyhow::Result<()> {
    for target in usn_fuzz::TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target.name);
        fs::create_dir_all(&folder)?;
        for (index, seed) in (target.seeds)()?.iter().enumerate() {
            fs::write(folder.join(format!("seed-{index}")), seed)?;
        }
    }
    Ok(())
}
