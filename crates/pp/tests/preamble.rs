//! A reading that starts behind a stored preamble gives what a reading from the start does.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempDir;
use usn_base::{Dialect, Loc, Symbol};
use usn_image::{Column, Image};
use usn_pp::{Options, preprocess};
use usn_toolchain::store::{HEADERS, PREAMBLES};
use usn_toolchain::{Configuration, DirectoryKind, SearchDirectory, Stamp};

const TOP: &str = "#define OWN(x) x + ONE\r\n#if 1\r\n#include <lib/a.h> // a remark\r\n";
const HEADER: &str =
    "#pragma once\n#define ONE 1\n#pragma pack(push, 2)\n#warning old\nint a[] = {OWN(__COUNTER__)};\n";

struct Fixture {
    folder: TempDir,
    buffers: Vec<(PathBuf, Vec<u8>)>,
}

impl Fixture {
    /// `<lib/a.h>` is looked for in `first`, and found in `second`.
    fn new() -> Self {
        let fixture = Self::unsettled();
        fixture.settle("second/lib/a.h");
        fixture
    }

    fn unsettled() -> Self {
        let fixture = Self {
            folder: tempfile::tempdir().unwrap(),
            buffers: Vec::new(),
        };
        fixture.write("second/lib/a.h", HEADER);
        fixture
    }

    /// No preamble is kept while one of its files is so new that a change could leave its stamp as it is.
    fn settle(&self, name: &str) {
        while Stamp::at(&self.folder.path().join(name)).unwrap().is_recent() {
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Whether a kept preamble served. Fails unless the result is that of a reading with nothing kept.
    #[track_caller]
    fn reuses(&self, main: &str) -> bool {
        let (kept, has_reused) = self.read(main, true);
        assert_eq!(kept, self.read(main, false).0);
        has_reused
    }

    #[track_caller]
    fn warm_up(&self, main: &str) {
        assert!((0..3).any(|_| self.reuses(main)));
    }

    fn read(&self, main: &str, keeps: bool) -> (String, bool) {
        let mut configuration = Configuration::bare("main.cpp".into(), Dialect::default());
        configuration.directory = self.folder.path().to_owned();
        let directory = |path: &str| SearchDirectory {
            path: path.into(),
            kind: DirectoryKind::System,
        };
        configuration.search_path = vec![directory("first"), directory("second")];
        let memory_files = [&self.buffers[..], &[("main.cpp".into(), main.into())]].concat();
        let cache = self.folder.path().join("cache");
        let options = Options {
            memory_files: &memory_files,
            cache: keeps.then_some(&cache),
            learn: Some(|tokens| Image::of(&tokens.spellings)),
            ..Options::default()
        };
        let unit = match preprocess(&configuration, &options) {
            Ok(unit) => unit,
            Err(error) => {
                let place = error.diagnostic.loc.map(|loc| error.sources.place(loc));
                return (format!("{} {place:?}", error.diagnostic.message), false);
            }
        };
        let (tokens, sources) = (&unit.tokens, &unit.sources);
        let describe = |at| {
            let (place, macros) = (sources.place(Loc(at)), sources.macro_history(Loc(at)));
            format!(
                "{} {place:?} {macros:?} {}\n",
                tokens.text(tokens.at(at)),
                tokens.partner(at)
            )
        };
        let Some(text) = unit.save_cache_during(|| String::from_iter(tokens.whole().positions().map(describe))) else {
            return self.read(main, false);
        };
        let rest = (&tokens.pragmas, &unit.warnings, sources.files_read());
        let first: Option<Column<Symbol>> = unit.learnt.clone().map(|image| image.into_value().unwrap());
        assert!(first.iter().all(|first| tokens.spellings.starts_with(first)));
        (format!("{text}{rest:?}"), first.is_some())
    }
}

#[test]
fn an_edit_behind_the_preamble_reuses_it() {
    let fixture = Fixture::new();
    fixture.warm_up(&format!("{TOP}#endif\nint b;"));
    for rest in [
        "#endif\nint b = OWN(__COUNTER__) + __LINE__;",
        "int c;\n#else\nint d;\n#endif\n#include <lib/a.h>\n#pragma pack(pop)\n",
        "#endif\n#undef ONE\n#define TWO 2\nOWN(TWO)",
    ] {
        assert!(fixture.reuses(&format!("{TOP}{rest}")), "{rest}");
        for end in 0..rest.len() {
            fixture.reuses(&format!("{TOP}{}", &rest[..end]));
        }
        fixture.warm_up(&format!("{TOP}#endif\nint b;"));
    }
}

#[test]
fn a_later_macro_that_the_header_cache_has_stored_can_be_edited() {
    let fixture = Fixture::new();
    fixture.write("late.h", "int late = TWO;");
    let main = format!("{TOP}#endif\nint b;\n#define TWO 2\n#include \"late.h\"\n");
    fixture.warm_up(&main);
    assert!(fixture.reuses(&main.replace("TWO 2", "TWO 3")));
}

#[test]
fn an_edit_within_the_preamble_does_not() {
    let (fixture, main) = (Fixture::new(), format!("{TOP}#endif\nOWN(2)"));
    for edited in [main.replace("x + ONE", "x - ONE"), main.replace("remark", "remark\\")] {
        fixture.warm_up(&main);
        assert!(!fixture.reuses(&edited));
    }
}

#[test]
fn a_header_that_changes_is_shadowed_or_is_edited_drops_it() {
    let main = format!("{TOP}#endif\nOWN(2)");
    let mut fixture = Fixture::new();
    fixture.warm_up(&main);
    fixture.buffers = vec![("first/lib/a.h".into(), b"int unsaved;".into())];
    assert!(!fixture.reuses(&main));
    fixture.warm_up(&main);
    fixture.buffers[0].1 = b"int changed;".into();
    assert!(!fixture.reuses(&main));

    fixture.buffers.clear();
    fixture.warm_up(&main);
    fixture.write("first/lib/a.h", "int shadow;");
    assert!(!fixture.reuses(&main));

    fs::remove_dir_all(fixture.folder.path().join("first")).unwrap();
    fixture.warm_up(&main);
    fixture.write("second/lib/a.h", &HEADER.replace("ONE 1", "ONE 7"));
    assert!(!fixture.reuses(&main));
}

#[test]
#[cfg(unix)]
fn a_header_that_appears_where_none_was_found_drops_it() {
    let changes: [fn(&mut Fixture); 3] = [
        |fixture| fixture.write("first/lib/a.h", "int shadow;"),
        |fixture| fixture.write("elsewhere/b.h", "int linked;"),
        |fixture| (fixture.buffers).push(("first/lib/a.h".into(), "int unsaved;".into())),
    ];
    let prepare = |_| {
        let fixture = Fixture::unsettled();
        fixture.write("first/lib/other.h", "");
        fixture.write("elsewhere/other.h", "");
        fixture.write("second/lib/b.h", "int b;");
        std::os::unix::fs::symlink("../../elsewhere/b.h", fixture.folder.path().join("first/lib/b.h")).unwrap();
        fixture
    };
    let main = "#define OWN(x) x\n#include <lib/a.h>\n#include <lib/b.h>\nint c;";
    for (mut fixture, change) in changes.map(prepare).into_iter().zip(changes) {
        fixture.settle("first/lib");
        fixture.warm_up(main);
        change(&mut fixture);
        assert!(!fixture.reuses(main));
    }
}

#[test]
fn a_file_that_includes_itself_keeps_none() {
    let fixture = Fixture::new();
    for number in 0..4 {
        let main = format!("#ifndef AGAIN\n#define AGAIN\n#include \"main.cpp\"\n#endif\nint v{number};\n");
        assert!(!fixture.reuses(&main));
    }
}

#[test]
fn edits_of_an_unsaved_header_leave_the_header_cache_as_it_is() {
    let (mut fixture, main) = (Fixture::new(), format!("{TOP}#endif\nOWN(2)"));
    fixture.warm_up(&main);
    let cache_file = HEADERS.entries(&fixture.folder.path().join("cache")).remove(0).path;
    let before = fs::read(&cache_file).unwrap();
    for number in 0..5 {
        fixture.buffers = vec![("second/lib/a.h".into(), format!("{HEADER}int v{number};").into())];
        fixture.reuses(&main);
    }
    assert!(fs::read(&cache_file).unwrap() == before);
}

#[test]
fn a_new_file_beside_a_missing_header_keeps_it() {
    let fixture = Fixture::unsettled();
    fixture.write("first/lib/other.h", "");
    fixture.settle("first/lib");
    let main = format!("{TOP}#endif\nOWN(2)");
    fixture.warm_up(&main);
    fixture.write("first/lib/.other.h.swp", "");
    assert!(fixture.reuses(&main));
}

#[test]
fn damage_to_it_or_to_the_records_that_it_rests_on_changes_nothing() {
    let (fixture, main) = (Fixture::new(), format!("{TOP}#include <plain.h>\n#endif\nOWN(2)"));
    fixture.write("second/plain.h", "int plain = OWN(3);");
    fixture.settle("second/plain.h");
    fixture.warm_up(&main);
    let cache = fixture.folder.path().join("cache");
    let files = [PREAMBLES, HEADERS].map(|shelf| shelf.entries(&cache).remove(0).path);
    let sound = files.each_ref().map(|path| fs::read(path).unwrap());
    for (path, bytes) in files.iter().zip(&sound) {
        let mut misses = 0;
        for at in (0..bytes.len()).filter(|at| at % 211 == 0 || at % 4 == 0 && *at < 400) {
            let mut changed = bytes.clone();
            changed[at] ^= 0xff;
            for damaged in [&changed, &bytes[..at]] {
                (files.iter().zip(&sound)).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
                fs::write(path, damaged).unwrap();
                misses += usize::from(!fixture.reuses(&main));
            }
        }
        assert!(misses > 0);
    }
}

#[test]
fn a_large_header_that_is_included_later_comes_into_the_header_cache() {
    let (fixture, main) = (Fixture::new(), format!("{TOP}#endif\nint b;\n"));
    fixture.write("late.h", &"int late;\n".repeat(20_000));
    fixture.warm_up(&main);
    let size = || HEADERS.entries(&fixture.folder.path().join("cache"))[0].bytes;
    let (before, main) = (size(), format!("{main}#include \"late.h\"\n"));
    assert!(fixture.reuses(&main));
    fixture.warm_up(&main);
    assert!(size() > before + 200_000 && fixture.reuses(&main));
}
