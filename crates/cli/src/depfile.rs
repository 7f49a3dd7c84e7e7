//! Dependency files, in the syntax that Make and Ninja share.
//!
//! The two have no common way to write some characters. A file whose path has one is listed by a symbolic link with a
//! plain name, through which both see its time stamp.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

/// Make would take some of these for a pattern, and Ninja would end a word at the others.
const LINKED: [char; 10] = ['*', '?', '[', '\'', '"', '&', '<', '>', '^', '`'];

/// Make would start a rule, a recipe or another list at these, and Ninja knows no escape for them.
const UNWRITABLE: [char; 4] = ['\n', '\r', ';', '|'];

/// The text of the depfile at `path`. Makes the links that it needs beside that.
pub fn text(path: &Path, target: &Path, dependencies: &[PathBuf]) -> anyhow::Result<String> {
    let folder = path.with_added_extension("links");
    let listed = |file: &PathBuf| match file.to_string_lossy().contains(LINKED) {
        true => link(file, &folder).with_context(|| format!("cannot make a link in {}", folder.display())),
        false => Ok(file.clone()),
    };
    rule(target, &dependencies.iter().map(listed).collect::<Result<Vec<_>, _>>()?)
}

#[cfg(unix)]
fn link(file: &Path, folder: &Path) -> io::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let link = folder.join(format!("{:016x}", usn_toolchain::fingerprint(&file)));
    std::fs::create_dir_all(folder)?;
    match std::os::unix::fs::symlink(file, &link) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(link),
    }
}

#[cfg(not(unix))]
fn link(file: &Path, _folder: &Path) -> io::Result<PathBuf> {
    Ok(file.to_owned())
}

/// One rule, with each file once. Make takes `=` in or just after the first file for an assignment, so the files that
/// have one come last, and none starts with it.
fn rule(target: &Path, dependencies: &[PathBuf]) -> anyhow::Result<String> {
    let has_equals = |file: &Path| file.to_string_lossy().contains('=');
    let (late, early): (BTreeSet<_>, BTreeSet<_>) = dependencies.iter().partition(|file| has_equals(file));
    ensure!(
        late.is_empty() || !early.is_empty(),
        "a depfile cannot hold only files whose paths have `=`"
    );
    let early: BTreeSet<_> = early.iter().map(|file| word(file)).collect::<Result<_, _>>()?;
    let late: Vec<_> = late
        .iter()
        .map(|file| word(&Path::new(".").join(file)))
        .collect::<Result<_, _>>()?;
    let lines: String = early.iter().chain(&late).map(|word| format!(" \\\n  {word}")).collect();
    Ok(format!("{}:{lines}\n", word(target)?))
}

fn word(path: &Path) -> anyhow::Result<String> {
    let text = path.to_string_lossy();
    ensure!(
        !text.contains(UNWRITABLE) && !text.ends_with('\\'),
        "a depfile cannot hold {path:?}, whose name has a line break, `;`, `|` or a last `\\`"
    );
    let mut word = String::new();
    for c in text.chars() {
        match c {
            ' ' | '\t' | '#' | ':' => word.push_str(&"\\".repeat(word.len() - word.trim_end_matches('\\').len() + 1)),
            '$' => word.push('$'),
            _ => {}
        }
        word.push(c);
    }
    Ok(word)
}

#[cfg(test)]
mod tests {
    use super::word;

    #[test]
    fn a_path_stays_one_word() {
        assert_eq!(
            word(r"my dir/$(a)#b:c\ d=e\#.h".as_ref()).unwrap(),
            r"my\ dir/$$(a)\#b\:c\\\ d=e\\\#.h"
        );
        for unwritable in ["a\nall: false", "a;false", "a|b", "a\\"] {
            assert!(word(unwritable.as_ref()).is_err(), "{unwritable}");
        }
    }
}
