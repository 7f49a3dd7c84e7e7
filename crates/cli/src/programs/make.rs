//! The link steps of CMake's Makefiles. Each target's folder has its commands in `link.txt`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use path_clean::PathClean;

use super::Link;

/// `folders` are those that the database's objects lie in. A target that has no sources of its own is in CMake's list.
pub(super) fn links(build: &Path, folders: &BTreeSet<&Path>) -> Vec<Link> {
    let listed = fs::read_to_string(build.join("CMakeFiles/TargetDirectories.txt")).unwrap_or_default();
    let listed: Vec<_> = listed
        .lines()
        .map(|line| crate::paths::identity(Path::new(line)))
        .collect();
    let all: BTreeSet<_> = listed
        .iter()
        .map(PathBuf::as_path)
        .chain(folders.iter().copied())
        .collect();
    all.into_iter().filter_map(link).collect()
}

/// The first command makes the file: `ar qc OUTPUT INPUTS`, or a compiler's with `-o OUTPUT`.
fn link(folder: &Path) -> Option<Link> {
    let (text, directory) = (
        fs::read_to_string(folder.join("link.txt")).ok()?,
        folder.parent()?.parent()?,
    );
    let mut commands = text.lines().filter_map(shlex::split);
    let words = usn_toolchain::response::expand(&commands.next()?, directory).ok()?;
    let output = words.iter().position(|word| word == "-o").map_or(2, |at| at + 1);
    let path = |word: &String| directory.join(word).clean();
    let inputs = words.iter().skip(1).filter(|word| !word.starts_with('-')).map(path);
    Some(Link {
        outputs: vec![path(words.get(output)?)],
        inputs: [folder.to_owned()].into_iter().chain(inputs).collect(),
    })
}
