//! Holds the parts of this crate to the table in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

/// Every part uses it, and it holds the tables of every part.
const SHARED: &str = "context";

type Uses = BTreeMap<String, BTreeSet<String>>;

fn children(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path())
}

/// Each part's name, and its code without comments.
fn parts() -> BTreeMap<String, String> {
    let comment = Regex::new(r"(?m)^\s*//.*").unwrap();
    let code = |file| comment.replace_all(&fs::read_to_string(file).unwrap(), "").into_owned();
    children(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
        .filter(|path| path.is_dir() && !path.ends_with(SHARED))
        .map(|path| {
            (
                path.file_name().unwrap().display().to_string(),
                children(&path).map(code).collect(),
            )
        })
        .collect()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
}

fn documented() -> Uses {
    let manual = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/architecture.md")).unwrap();
    let rows = manual.lines().skip_while(|line| !line.starts_with("| Part |")).skip(2);
    let cells = rows
        .take_while(|line| line.starts_with('|'))
        .map(|row| row.split('|').collect::<Vec<_>>());
    cells
        .map(|cells| (words(cells[1]).collect(), words(cells[3]).collect()))
        .collect()
}

#[test]
fn each_part_uses_what_the_manual_says() {
    let path = Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap();
    let documented = documented();
    let parts = parts();
    assert!(parts.keys().eq(documented.keys()), "{:?}", parts.keys());
    for (part, code) in parts {
        let named = path
            .captures_iter(&code)
            .flat_map(|path| Vec::from_iter(words(&path[1])));
        let used: BTreeSet<_> = named.filter(|other| other != SHARED && *other != part).collect();
        assert_eq!(used, documented[&part], "what `{part}` uses");
    }
}

#[test]
fn nothing_goes_round_a_door() {
    let way_round = Regex::new(r"super::super|(?m)^use .*\*;|(?m)^pub\S* mod ").unwrap();
    let method = Regex::new(r"(?m)^impl<'a> Sema<'a> \{\n(?:(?:    .*)?\n)*?    (?:pub\(\w+\) )?fn ").unwrap();
    for (part, code) in parts() {
        assert_eq!(way_round.find(&code).map(|found| found.as_str()), None, "in `{part}`");
        assert!(
            !method.is_match(&code),
            "a query of `{part}` is a method, which every part could call"
        );
    }
}
