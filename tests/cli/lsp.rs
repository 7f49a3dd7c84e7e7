//! `usn lsp`, through the protocol.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::project::{PRELUDE, Project};
use crate::support::{Peer, items, skipped_without};

const SOUND: &str = "void f() {\n  run([] {});\n}\n";

/// Behind the prelude, the host's lambda is on line 5 and the kernel on line 7.
const SHIFTED: &str = "void f() {\n#ifndef __SYCL_DEVICE_ONLY__\n  [] {}();\n#endif\n  run([] {});\n}\n";

/// The same fault, if `TRACE` is defined.
const SHIFTED_BY_FLAG: &str =
    "void f() {\n#if defined(TRACE) && !defined(__SYCL_DEVICE_ONLY__)\n  [] {}();\n#endif\n  run([] {});\n}\n";

fn source(text: &str) -> String {
    format!("{PRELUDE}{text}")
}

/// Writes `DIRECTORY/compile_commands.json`, with the same command for each file.
fn database(project: &Project, directory: &str, command: &str, files: &[&str]) {
    let entry =
        |file: &&str| json!({"directory": project.root(), "file": file, "command": format!("{command} -c {file}")});
    let entries: Value = files.iter().map(entry).collect();
    project.write(&format!("{directory}/compile_commands.json"), entries.to_string());
}

fn message(diagnostic: &Value) -> &str {
    diagnostic["message"].as_str().unwrap()
}

/// The file's name and the line, from 1, of each symbol that is found.
fn symbols(editor: &mut Editor, query: &str) -> Vec<String> {
    let place = |symbol: &Value| {
        let file = symbol["location"]["uri"].as_str().unwrap().rsplit('/').next().unwrap();
        let line = symbol["location"]["range"]["start"]["line"].as_u64().unwrap();
        format!("{file}:{}", line + 1)
    };
    let found = editor.request("workspace/symbol", json!({"query": query}));
    items(&found).iter().map(place).collect()
}

#[test]
fn an_unsaved_edit_gives_a_finding_with_its_related_places() {
    let project = Project::with_source(SOUND);
    let mut editor = Editor::start(&project, "");
    assert!(editor.open("a.cpp").diagnostics("a.cpp").is_empty());

    let edited = source(SHIFTED).replace("  run(", "/*é😀*/run(").replace('\n', "\r\n");
    let found = editor.edit("a.cpp", &edited).shows("a.cpp", &[("U0102", 7)]);
    let range = json!({"start": {"line": 6, "character": 11}, "end": {"line": 6, "character": 13}});
    assert_eq!((&found[0]["range"], &found[0]["severity"]), (&range, &json!(1)));
    let related = items(&found[0]["relatedInformation"]).iter();
    let lines: Vec<_> = related.map(|it| &it["location"]["range"]["start"]["line"]).collect();
    assert!(lines.contains(&&json!(3)) && lines.contains(&&json!(4)), "{found:#?}");

    editor.edit("a.cpp", &source(SOUND)).shows("a.cpp", &[]);
    editor.request("shutdown", Value::Null);
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn each_half_typed_text_gives_at_most_one_remark_and_no_old_finding() {
    let project = Project::with_source(SHIFTED);
    let mut editor = Editor::start(&project, "");
    editor.open("a.cpp").shows("a.cpp", &[("U0102", 7)]);
    let typed = "void g(int *p) { run([=] { *p = sizeof(\"é\"); /* done */ }); }";
    let mut remarks = 0;
    for (end, _) in typed.char_indices() {
        let text = source(&format!("{SHIFTED}{}", &typed[..end]));
        let found = editor.edit("a.cpp", &text).diagnostics("a.cpp");
        assert_eq!(found.len(), 1, "{text}\n{found:#?}");
        if found[0]["code"] != "U0102" {
            assert!(message(&found[0]).starts_with("kernels are not checked: "));
            assert_eq!(found[0]["severity"], 3);
            remarks += 1;
        }
    }
    assert!(remarks > 40);
}

#[test]
fn a_newer_edit_cancels_an_analysis_that_would_not_end() {
    let endless = "constexpr int spin() { for (;;) {} return 0; }
                   template <int> struct Name;
                   void f() { launch<Name<spin()>>([] {}); }";
    let project = Project::with_source(SOUND);
    let mut editor = Editor::start(&project, "-- -fconstexpr-steps=4000000000");
    editor.open("a.cpp").shows("a.cpp", &[]);
    editor.edit("a.cpp", &source(endless));
    let place = json!({"textDocument": {"uri": editor.uri("a.cpp")}, "position": {"line": 4, "character": 0}});
    let hover = editor.send_request("textDocument/hover", place);
    // Lets the analysis begin. The test holds however long that takes.
    std::thread::sleep(std::time::Duration::from_millis(500));
    editor.edit("a.cpp", &source(SHIFTED));
    let outdated = editor.response(&hover).unwrap_err();
    assert_eq!(outdated.code, lsp_server::ErrorCode::ContentModified as i32);
    editor.shows("a.cpp", &[("U0102", 7)]);
    assert!(editor.published.iter().all(|params| params["version"] != 2));
}

#[test]
fn the_database_is_found_and_followed() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    let project = Project::new();
    project
        .source("src/a.cpp", SHIFTED_BY_FLAG)
        .source("src/new.cpp", SOUND);
    let mut editor = Editor::start(&project, "");
    editor.open("src/a.cpp").shows("src/a.cpp", &[]);
    database(&project, "build/debug", "clang++-22 -DTRACE", &["src/a.cpp"]);
    editor.shows("src/a.cpp", &[("U0102", 7)]);

    let lacks = |found: &[Value]| found.len() == 1 && message(&found[0]).contains("lacks this file");
    editor.open("src/new.cpp").diagnostics_when("src/new.cpp", lacks);

    project.write("build/debug/compile_commands.json", "[{");
    let found = editor.shows("src/a.cpp", &[("", 1)]);
    assert!(message(&found[0]).contains("is not a compilation database"));
}

#[test]
fn a_database_that_was_found_runs_no_program_of_the_project() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    let project = Project::with_source(SHIFTED);
    project.write("tools/clang++", "#!/bin/sh\ntouch ran\nexec clang++-22 \"$@\"\n");
    project.write("flags", "-fsycl-host-compiler=tools/clang++");
    project.shell("chmod +x tools/clang++").exits(0);
    for command in ["tools/clang++", "sh", "clang++-22 @flags", "clang++-22 -Btools"] {
        database(&project, ".", command, &["a.cpp"]);
        let found = Editor::start(&project, "").open("a.cpp").shows("a.cpp", &[("", 1)]);
        assert!(message(&found[0]).contains("usn lsp -p"), "{found:#?}");
    }
    assert!(!project.path("ran").exists());

    database(&project, ".", "tools/clang++", &["a.cpp"]);
    Editor::start(&project, "-p .")
        .open("a.cpp")
        .shows("a.cpp", &[("U0102", 7)]);
    assert!(project.path("ran").exists());
}

#[test]
fn a_header_is_read_through_a_file_that_uses_it() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    let header = |body: &str| source(&format!("template <class T> {body}"));
    let project = Project::new();
    project.write("real/loop.h", header(SOUND)).write("alone.h", "int x;");
    project.shell("ln -s real link").exits(0);
    project.write("loop.cpp", "#include \"link/loop.h\"\n");
    project.write("user.cpp", "#include \"link/loop.h\"\nvoid g() { f<int>(); }\n");
    database(&project, "build", "clang++-22 -DTRACE", &["loop.cpp", "user.cpp"]);

    let mut editor = Editor::start(&project, "");
    editor.open("real/loop.h").shows("real/loop.h", &[]);
    editor.edit("real/loop.h", &header(SHIFTED_BY_FLAG));
    editor.shows("real/loop.h", &[("U0102", 7)]);
    assert!(editor.hover("real/loop.h", 7).contains("_ZTSZ1fIiEvvEUlvE_"));
    editor.edit("real/loop.h", &header("void f() {"));
    editor.shows("real/loop.h", &[("U0205", 3)]);

    editor.edit("real/loop.h", &header(SHIFTED_BY_FLAG)).open("user.cpp");
    let found = editor.diagnostics_when("user.cpp", |found| found.len() == 1);
    assert!(message(&found[0]).contains("loop.h:7:"), "{found:#?}");
    editor.close("real/loop.h").shows("user.cpp", &[]);

    let is_alone = |found: &[Value]| found.len() == 1 && message(&found[0]).contains("no open file");
    editor.open("alone.h").diagnostics_when("alone.h", is_alone);
}

#[test]
fn a_header_that_changes_or_appears_outside_the_editor_is_noticed() {
    let project = Project::new();
    project.write("a.cpp", format!("#include \"trace.h\"\n{}", source(SHIFTED_BY_FLAG)));
    let mut editor = Editor::start(&project, "");
    editor.open("a.cpp").shows("a.cpp", &[("U0201", 1)]);
    editor.open_as("trace.h", "").shows("a.cpp", &[]);
    editor
        .edit("trace.h", "#define TRACE\n")
        .shows("a.cpp", &[("U0102", 8)]);
    project.write("trace.h", "\n");
    editor.close("trace.h").shows("a.cpp", &[]);
    project.write("trace.h", "#define TRACE\n");
    editor.shows("a.cpp", &[("U0102", 8)]);
}

#[test]
fn a_name_that_another_file_has_taken_is_a_finding() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    let named =
        |function: &str, name: &str| format!("class {name};\nvoid {function}() {{ launch<{name}>([] {{}}); }}\n");
    let project = Project::with_source(&named("a", "First"));
    project.source("b.cpp", &named("b", "Second"));
    database(&project, "build", "clang++-22", &["a.cpp", "b.cpp"]);
    let mut editor = Editor::start(&project, "");
    editor.open("a.cpp").shows("a.cpp", &[]);
    editor.edit("a.cpp", &source(&named("a", "Second")));
    let found = editor.shows("a.cpp", &[("U0101", 4)]);
    assert_eq!(
        found[0]["relatedInformation"][0]["location"]["uri"],
        editor.uri("b.cpp")
    );
}

#[test]
fn hover_gives_names_and_parameters_on_a_lambda_a_functor_and_each_launch() {
    let project = Project::with_source(
        "struct Fill { int *cell; void operator()() const {} };
         void f(int *p, float x) {
           auto body = [=] { *p = x; };
           run(body);
           run(Fill{p});
           run(Fill{p + 1});
         }",
    );
    let mut editor = Editor::start(&project, "");
    editor.open("a.cpp");
    for line in [5, 6] {
        let hover = editor.hover("a.cpp", line);
        for part in [
            "_ZTSZ1fPifEUlvE_\n",
            "_ZTSZ1fPifEUlvE10000_  (stable)",
            "16 bytes",
            "x: float",
        ] {
            assert!(hover.contains(part) && !hover.contains("Fill"), "{line}: {hover}");
        }
    }
    for line in [3, 7, 8] {
        let hover = editor.hover("a.cpp", line);
        assert!(
            hover.contains("_ZTS4Fill") && hover.contains("cell: int *"),
            "{line}: {hover}"
        );
    }
    assert_eq!(editor.hover("a.cpp", 4), "");
}

#[test]
fn hover_knows_each_launch_of_a_cuda_kernel() {
    if skipped_without(&[Peer::StandardHeaders]) {
        return;
    }
    let project = Project::new();
    project.write(
        "a b.cu",
        "__global__ void scale(float *data, int count) {}
         void f(float *data) {
           scale<<<1, 1>>>(data, 1);
           [=] { scale<<<2, 2>>>(data, 4); }();
         }",
    );
    let mut editor = Editor::start(&project, "");
    editor.open("a b.cu");
    for line in [1, 3, 4] {
        let hover = editor.hover("a b.cu", line);
        assert!(hover.contains("scale(float *, int)\n  _Z5scalePfi"), "{line}: {hover}");
    }
}

#[test]
fn a_pasted_name_leads_to_its_kernel_in_a_file_that_is_not_open() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    let project = Project::with_source(SOUND);
    project.source("b.cpp", "void solve(int) {\n  run([] {});\n  run([] {});\n}\n");
    database(&project, "build", "clang++-22", &["a.cpp", "b.cpp"]);
    let mut editor = Editor::start(&project, "");
    for name in ["_ZTSZ5solveiEUlvE0_", "_ZTSZ5solveiEUlvE10001_"] {
        assert_eq!(symbols(&mut editor, name), ["b.cpp:5"], "{name}");
    }
    assert_eq!(symbols(&mut editor, "SOLVE"), ["b.cpp:4", "b.cpp:5"]);
    assert!(symbols(&mut editor, "_ZTS7Missing").is_empty());

    project.source("b.cpp", "\n\nvoid solve(int) {\n  run([] {});\n}\n");
    assert_eq!(symbols(&mut editor, "solve"), ["b.cpp:6"]);
}

#[test]
fn odd_messages_leave_the_server_running() {
    let project = Project::with_source(SHIFTED);
    let mut editor = Editor::start(&project, "");
    for (method, code) in [("textDocument/definition", -32601), ("textDocument/hover", -32602)] {
        let id = editor.send_request(method, json!({}));
        assert_eq!(editor.response(&id).unwrap_err().code, code);
    }
    let untitled = json!({"uri": "untitled:1", "languageId": "cpp", "version": 1, "text": "int"});
    editor.notify("textDocument/didOpen", json!({"textDocument": untitled}));
    editor
        .notify("textDocument/didChange", json!([]))
        .edit("closed.cpp", "");
    assert_eq!(editor.hover("closed.cpp", 1), "");
    editor.open("a.cpp").shows("a.cpp", &[("U0102", 7)]);
    assert_eq!(editor.hover("a.cpp", u32::MAX), "");
    assert_eq!(editor.exit(), Some(1));
}
