//! `usn lsp`, through Neovim and through the bare protocol.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::project::{PRELUDE, Project};
use crate::support::{self, Peer, items, skipped_without};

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
fn neovim_shows_a_fault_and_its_fix_removes_it() {
    if skipped_without(&[Peer::Neovim, Peer::StandardHeaders]) {
        return;
    }
    let manual = std::fs::read_to_string(support::repository().join("docs/editors.md")).unwrap();
    let setup = manual.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    let project = Project::new();
    project
        .write("init.lua", setup)
        .copy("tests/cli/neovim.lua", "test.lua");
    project.copy("docs/examples/saxpy.cpp", "saxpy.cpp");
    let script = format!(
        "PATH=$(dirname \"$USN\"):$PATH HOME=$PWD XDG_STATE_HOME=$PWD '{}' --headless -i NONE -n -u init.lua -l test.lua",
        support::neovim().display()
    );
    project.shell(&script).exits(0).says("the fix removed U0102");
}

#[test]
fn a_code_action_has_the_edits_for_the_text_in_the_editor() {
    let project = Project::with_source(SOUND);
    let mut editor = Editor::start(&project, "");
    let faulty = source("void f(int *p) {\n  /*😀*/ run([&] { *p = 1; });\n}\n");
    let found = editor
        .open("a.cpp")
        .edit("a.cpp", &faulty)
        .shows("a.cpp", &[("U0106", 4)]);
    let uri = editor.uri("a.cpp");
    let mut actions = |range: &Value, only: Value| {
        let params =
            json!({"textDocument": {"uri": uri}, "range": range, "context": {"diagnostics": [], "only": only}});
        editor.request("textDocument/codeAction", params)
    };
    let offered = actions(&found[0]["range"], Value::Null);
    let edit = &offered[0]["edit"]["changes"][&uri][0];
    let column = |end: &str| edit["range"][end]["character"].as_u64().unwrap() as usize;
    let mut line: Vec<u16> = faulty.lines().nth(3).unwrap().encode_utf16().collect();
    line.splice(
        column("start")..column("end"),
        edit["newText"].as_str().unwrap().encode_utf16(),
    );
    assert_eq!(String::from_utf16(&line).unwrap(), "  /*😀*/ run([=] { *p = 1; });");

    assert_eq!(actions(&found[0]["range"], json!(["refactor"])), json!([]));
    let top = json!({"line": 0, "character": 0});
    assert_eq!(actions(&json!({"start": top, "end": top}), Value::Null), json!([]));
}

#[test]
fn a_finding_is_silenced_by_an_unsaved_comment_or_by_its_code() {
    let project = Project::with_source(SHIFTED);
    let mut editor = Editor::start(&project, "");
    editor.open("a.cpp").shows("a.cpp", &[("U0102", 7)]);
    let commented = source(&SHIFTED.replace("run([] {});", "run([] {}); // usn: ignore[U0102]"));
    assert!(editor.edit("a.cpp", &commented).diagnostics("a.cpp").is_empty());
    assert!(
        Editor::start(&project, "--ignore U0102")
            .open("a.cpp")
            .diagnostics("a.cpp")
            .is_empty()
    );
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
    for command in [
        "tools/clang++",
        "sh",
        "clang++-22 @flags",
        "clang++-22 -Btools",
        "nvcc -ccbin tools",
        "nvcc -Xcompiler '$(touch ran)'",
    ] {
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
    let silenced = SHIFTED_BY_FLAG.replace("run([] {});", "run([] {}); // usn: ignore[U0102]");
    editor.edit("real/loop.h", &header(&silenced)).shows("real/loop.h", &[]);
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
fn only_the_files_of_one_program_are_compared() {
    if skipped_without(&[Peer::Clang, Peer::CMakeAndNinja]) {
        return;
    }
    let project = Project::new();
    for name in ["a", "b", "c"] {
        project.source(
            &format!("{name}.cpp"),
            &format!("class Step;\nvoid {name}() {{ launch<Step>([] {{}}); }}\n"),
        );
    }
    let targets = "add_library(one SHARED a.cpp c.cpp)\nadd_library(other SHARED b.cpp)";
    project.write(
        "CMakeLists.txt",
        format!("cmake_minimum_required(VERSION 3.20)\nproject(demo CXX)\n{targets}"),
    );
    let configure = "cmake -G Ninja -B build -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON";
    project.shell(configure).exits(0);
    let mut editor = Editor::start(&project, "");
    editor.open("a.cpp").open("b.cpp");
    // A search is answered once every file has been read.
    assert_eq!(symbols(&mut editor, "Step").len(), 3);
    editor.shows("a.cpp", &[("U0101", 4)]);
    assert!(editor.diagnostics("b.cpp").is_empty());
}

#[test]
fn a_header_that_is_broken_from_the_start_finds_its_includer() {
    let project = Project::new();
    project
        .write("a.cpp", "#include \"open.h\"\n")
        .source("open.h", "void f() {\n");
    let mut editor = Editor::start(&project, "");
    editor.open("a.cpp").open("open.h").shows("open.h", &[("U0205", 3)]);
    editor.edit("open.h", &source(SHIFTED)).shows("open.h", &[("U0102", 7)]);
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
    for name in [
        "_ZTSZ5solveiEUlvE0_",
        "_ZTSZ5solveiEUlvE10001_",
        " typeinfo name for solve(int)::{lambda()#2}\n",
        "solve(int)::'lambda0'()",
    ] {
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
