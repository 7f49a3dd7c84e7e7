//! Holds the parts of the preprocessor to the order that `lib.rs` draws.

use std::fs;
use std::path::Path;

fn source_of(part: &Path) -> String {
    match fs::read_dir(part) {
        Ok(files) => files
            .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
            .collect(),
        Err(_) => fs::read_to_string(part.with_extension("rs")).unwrap(),
    }
}

#[test]
fn each_part_uses_only_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let library = source_of(&root.join("lib"));
    let rows = library.lines().filter_map(|line| line.strip_prefix("//! | `"));
    let parts: Vec<&str> = rows.filter_map(|row| row.split('`').next()).collect();
    assert_eq!(
        parts.len() + 1,
        fs::read_dir(&root).unwrap().count(),
        "a part is not in the table"
    );
    for (rank, part) in parts.iter().enumerate() {
        let source = source_of(&root.join(part));
        for later in &parts[rank + 1..] {
            assert!(!source.contains(&format!("crate::{later}")), "`{part}` uses `{later}`");
        }
    }
}
