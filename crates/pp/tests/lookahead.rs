//! A reading with a scout before it gives what a reading alone does, also where the scout goes astray.

use std::path::PathBuf;

use usn_base::{Busy, Dialect, Loc};
use usn_pp::{Options, preprocess};
use usn_toolchain::Configuration;

const HEADERS: usize = 150;

fn read(main: &str) -> Vec<String> {
    let header = |index: usize| {
        let line =
            format!("int v{index} = F(a,\n#if WAY\n1\n#else\n2\n#endif\n) + G + \"s\"; /* # */ in\\\nt <: :>;\n");
        let text = format!("{0}#include \"inner.h\"\n{0}", line.repeat(20));
        (format!("h{index}.h"), text)
    };
    let includes = String::from_iter((0..HEADERS).map(|index| format!("#include \"h{index}.h\"\n")));
    let own = [
        (
            "main.cpp".to_owned(),
            format!("#define F(x, y) x + y\n#define G(x) x\n{main}\n{includes}"),
        ),
        (
            "inner.h".to_owned(),
            "#if WAY == 2\n#error astray\n#elif WAY\none\n#else\nother\n#endif\n".to_owned(),
        ),
    ];
    let files = own.into_iter().chain((0..HEADERS).map(header));
    let memory_files = Vec::from_iter(files.map(|(path, text)| (PathBuf::from(path), text.into_bytes())));
    let options = Options {
        memory_files: &memory_files,
        ..Options::default()
    };
    let unit = preprocess(&Configuration::bare("main.cpp".into(), Dialect::default()), &options).unwrap();
    let (tokens, sources) = (&unit.tokens, &unit.sources);
    let describe = |at| format!("{} {:?}", tokens.text(tokens.at(at)), sources.spelling_place(Loc(at)));
    tokens.whole().positions().map(describe).collect()
}

#[test]
fn a_scout_changes_no_token() {
    // The scout expands no text, so it misses what `_Pragma` does.
    let unseen = |way| {
        format!("#define WAY 0\n#pragma push_macro(\"WAY\")\n#define WAY {way}\n_Pragma(\"pop_macro(\\\"WAY\\\")\")")
    };
    for main in ["#define WAY 1".to_owned(), unseen(1), unseen(2)] {
        let all_cores = Vec::from_iter((0..4096).map(|_| Busy::begin()));
        let alone = read(&main);
        drop(all_cores);
        assert!(read(&main) == alone, "{main}");
    }
}
