//! `usn` beside nvcc, on a Thrust sort.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tempfile::tempdir;

use crate::measure::Cost;
use crate::{Arguments, row};

const SORT: &str = include_str!("../../../tests/cases/nvcc/thrust_sort.cu");

const FLAGS: [&str; 2] = ["-std=c++17", "-arch=sm_80"];

/// Each round starts from an empty cache, so `usn` also asks nvcc and its host compiler about themselves.
pub fn thrust_sort(arguments: &Arguments, peers: &Path) -> Result<()> {
    let nvcc = peers.join("nvcc/bin/nvcc");
    let round = |_| {
        let scratch = tempdir()?;
        let (folder, file) = (scratch.path(), "thrust_sort.cu");
        std::fs::write(folder.join(file), SORT)?;
        let (mut peer, mut own) = (Command::new(&nvcc), Command::new(&arguments.usn));
        peer.current_dir(folder).args(FLAGS).args(["-w", "-ptx", file]);
        own.current_dir(folder).env("USN_CACHE_DIR", folder.join("cache"));
        own.args(["names", "--compiler"])
            .arg(&nvcc)
            .args([file, "--"])
            .args(FLAGS);
        Ok((Cost::of(&mut peer)?, Cost::of(&mut own)?))
    };
    let (peer, own): (Vec<_>, Vec<_>) = (0..arguments.runs).map(round).collect::<Result<_>>()?;
    let work = "`names` on `thrust_sort.cu` with nvcc, from an empty cache";
    row(work, Cost::median(&own), Cost::median(&peer));
    Ok(())
}
