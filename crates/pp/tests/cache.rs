//! Whatever becomes of the bytes of a pack, a unit has the tokens and the places that it has with no cache.

use std::path::{Path, PathBuf};

use usn_base::{Dialect, Loc};
use usn_pp::{Options, preprocess};
use usn_toolchain::Configuration;
use usn_toolchain::store::HEADERS;

const FILES: [(&str, &str); 3] = [
    (
        "main.cpp",
        "#include \"outer.h\"\n#include \"outer.h\"\nint last = TWICE(ONE);\n",
    ),
    (
        "outer.h",
        "#ifndef OUTER\n#define OUTER\n#include \"inner.h\"\nint outer = TWICE(ONE);\n#endif\n",
    ),
    (
        "inner.h",
        "#define ONE 1\n#define TWICE(x) (x + x)\n#if !__has_include(\"no.h\")\n#pragma once\nint i;\n#endif\n",
    ),
];

/// Each token with its place and its macro history.
fn read(cache: Option<&Path>) -> Vec<String> {
    let memory_files = FILES.map(|(path, text)| (PathBuf::from(path), text.into()));
    let configuration = Configuration::bare("main.cpp".into(), Dialect::default());
    let unit = preprocess(
        &configuration,
        &Options {
            memory_files: &memory_files,
            cache,
            ..Options::default()
        },
    )
    .unwrap();
    unit.save_cache_during(|| ());
    let (tokens, sources) = (&unit.tokens, &unit.sources);
    let describe = |at| {
        format!(
            "{} {:?} {:?}",
            tokens.text(tokens.at(at)),
            sources.place(Loc(at)),
            sources.macro_history(Loc(at))
        )
    };
    tokens.whole().positions().map(describe).collect()
}

/// Damages a sound pack at one offset after another: at each word of its records and its end, and at some between.
fn survives(damage: impl Fn(&mut Vec<u8>, usize)) {
    let (cache, expected) = (tempfile::tempdir().unwrap(), read(None));
    assert_eq!(read(Some(cache.path())), expected);
    let path = HEADERS.entries(cache.path()).remove(0).path;
    let sound = std::fs::read(&path).unwrap();
    let offsets = (0..sound.len()).filter(|at| at % 97 == 0 || at % 4 == 3 && !(1024..sound.len() - 64).contains(at));
    for at in offsets {
        let mut bytes = sound.clone();
        damage(&mut bytes, at);
        std::fs::write(&path, bytes).unwrap();
        // The second reading finds what the first has left behind.
        for _ in 0..2 {
            assert_eq!(read(Some(cache.path())), expected, "at byte {at}");
        }
    }
}

#[test]
fn a_changed_byte() {
    survives(|bytes, at| bytes[at] ^= 0xff);
}

#[test]
fn a_cut_off_end() {
    survives(Vec::truncate);
}

#[test]
fn inserted_bytes() {
    survives(|bytes, at| drop(bytes.splice(at..at, vec![1; 1 + at / 4 % 4])));
}

#[test]
fn an_overwritten_start() {
    survives(|bytes, at| bytes[..=at].fill(0xff));
}
