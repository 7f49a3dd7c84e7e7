//! Files as people save them give the same names.

use crate::project::{PRELUDE, Project};

const BODY: &str = "\
// A comment.
#define LAUNCH(body) \\
  run(body)
void step() {
  const char *text = \"text\";
  auto helper = [] {};
  LAUNCH([] {});
#if 1
  run([](int = 0) {});
#endif
}
";

const NAMES: [&str; 2] = ["_ZTSZ4stepvEUliE10000_", "_ZTSZ4stepvEUlvE10000_"];

fn clean() -> String {
    format!("{PRELUDE}{BODY}")
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// JSON with a byte-order mark, with CRLF, in UTF-16, with tabs, and with no last newline.
pub fn as_editors_save(text: &str) -> [Vec<u8>; 5] {
    let (crlf, tabs) = (text.replace('\n', "\r\n"), text.replace("  ", "\t"));
    [
        format!("\u{feff}{text}").into(),
        crlf.into(),
        utf16(text),
        tabs.into(),
        text.trim_end().into(),
    ]
}

#[track_caller]
fn assert_same_names(bytes: impl AsRef<[u8]>) {
    assert_eq!(Project::new().write("a.cpp", bytes).names("a.cpp"), NAMES);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_no_place() {
    let table = |text: &str| {
        Project::new()
            .write("a.cpp", text)
            .usn("names --scheme location a.cpp")
            .exits(0)
            .stdout
    };
    let expected = table(&clean());
    assert_eq!(table(&clean().replace('\n', "\r\n")), expected);
    assert_eq!(table(&format!("\u{feff}{}", clean())), expected);
    assert_eq!(table(clean().trim_end()), expected);
}

#[test]
fn tabs() {
    assert_same_names(clean().replace(' ', "\t"));
}

#[test]
fn line_splices() {
    assert_same_names(
        clean()
            .replace("step", "st\\\nep")
            .replace("#if", "#i\\\nf")
            .replace("A comment", "A \\\n}"),
    );
}

#[test]
fn latin_1_in_comments_and_strings() {
    let text = clean()
        .replace("comment", "caf\u{e9}")
        .replace("\"text\"", "\"\u{fc}ber\"");
    assert_same_names(text.chars().map(|c| c as u8).collect::<Vec<_>>());
}

#[test]
fn a_caret_stands_under_its_word_after_latin_1_or_a_byte_order_mark() {
    let project = Project::new();
    project.write("a.cpp", b"/*\xe9\xe9*/ #include \"absent.h\"\n");
    project
        .usn("names a.cpp")
        .exits(2)
        .says("│ /*??*/ #include")
        .says("│        ^^^^^^^^\n");
    project
        .write("a.cpp", "\u{feff}#include \"absent.h\"\n")
        .usn("names a.cpp")
        .exits(2)
        .says("│ ^^^^^^^^\n");
}

#[test]
fn unicode_identifiers() {
    for spelling in ["größe", "gr\\u00f6\\u00dfe"] {
        let project = Project::with_source(&format!("void {spelling}() {{ run([] {{}}); }}"));
        assert_eq!(project.names("--scheme clang a.cpp"), ["_ZTSZ7größevEUlvE_"]);
    }
}

#[test]
fn paths_with_spaces_and_quotes() {
    let project = Project::new();
    project
        .write("my dir/it's \"a\".cpp", "#include <the body.h>\n")
        .write("more headers/the body.h", clean());
    assert_eq!(project.names(r#""my dir/it's \"a\".cpp" -- -I 'more headers'"#), NAMES);
}

#[test]
#[cfg(unix)]
fn symbolic_links() {
    let project = Project::new();
    project.write("real/body.h", format!("#pragma once\n{}", clean()));
    project.write("real/a.cpp", "#include \"real/body.h\"\n#include \"linked/body.h\"\n");
    std::os::unix::fs::symlink("real", project.path("linked")).unwrap();
    std::os::unix::fs::symlink("real/a.cpp", project.path("a.cpp")).unwrap();
    assert_eq!(project.names("a.cpp"), NAMES);
}

#[test]
fn utf_16_is_named_as_the_cause() {
    Project::new()
        .write("a.cpp", utf16(&clean()))
        .usn("names a.cpp")
        .exits(2)
        .says("UTF-16");
}

#[test]
fn an_empty_file_has_no_kernels_and_a_directory_is_refused() {
    let project = Project::new();
    assert!(project.write("empty.cpp", "").names("empty.cpp").is_empty());
    project
        .write("dir.cpp/a", "")
        .usn("names dir.cpp")
        .exits(2)
        .says("U0001");
}
