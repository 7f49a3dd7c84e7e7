//! Dependency files, in the syntax that Make and Ninja share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::ensure;

/// Make would start a rule, a recipe or another list at these, and Ninja knows no escape for them.
const UNWRITABLE: [char; 4] = ['\n', '\r', ';', '|'];

/// One rule, with each file once. Make takes `=` in or just after the first file for an assignment, so the files that
/// have one come last, and none starts with it.
pub fn rule(target: &Path, dependencies: &[PathBuf]) -> anyhow::Result<String> {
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
