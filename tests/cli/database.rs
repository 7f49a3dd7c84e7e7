//! `-p`: compilation databases as CMake, Meson and Bear write them.

use serde_json::{Value, json};

use crate::file_kinds::as_editors_save;
use crate::project::Project;
use crate::support::{Done, Peer, items, kernel_names, skipped_without};

/// A project whose files each name a kernel after the macro `NAME`.
fn project(entries: impl Fn(&str) -> Value) -> Option<Project> {
    if skipped_without(&[Peer::StandardHeaders]) {
        return None;
    }
    let project = Project::new();
    project.source(
        "include dir/kernel.h",
        "class NAME;\nstatic void f() { launch<NAME>([] {}); }\n",
    );
    for file in ["src/a.cpp", "src/b.cpp", "src/c.cpp"] {
        project.write(file, "#include <kernel.h>\n");
    }
    project
        .write("src/plain.c", "int class, new;\n")
        .write("build/flags.rsp", "-DNAME=FromResponse \"-I../include dir\"\n");
    project.write(
        "build/compile_commands.json",
        format!("{:#}", entries(project.root().to_str().unwrap())),
    );
    Some(project)
}

fn mixed(root: &str) -> Value {
    let build = format!("{root}/build");
    let command = |name: &str| format!("ccache g++ -DNAME={name} '-I../include dir' -o {name}.o -c ../src/b.cpp");
    json!([
        { "directory": build, "file": "../src/c.cpp", "command": "g++ @flags.rsp -c ../src/c.cpp" },
        { "directory": build, "file": "../src/b.cpp", "command": command("First") },
        { "directory": build, "file": "../src/b.cpp", "command": command("Second") },
        { "directory": build, "file": "../src/b.cpp", "command": command("Second").replace("Second.o", "again.o") },
        { "directory": build, "file": "../src/plain.c", "command": "cc -c ../src/plain.c" },
        { "directory": root, "file": format!("{root}/src/a.cpp"),
          "arguments": ["g++", "-DNAME=Listed", "-I", "include dir", "-MD", "-MF", "a.d", "-c", "src/a.cpp"] },
    ])
}

fn names(done: &Done) -> Vec<String> {
    items(&done.json()["units"]).iter().flat_map(kernel_names).collect()
}

const MIXED: [&str; 4] = ["_ZTS6Listed", "_ZTS5First", "_ZTS6Second", "_ZTS12FromResponse"];

#[test]
fn each_entry_brings_its_flags() {
    let Some(project) = project(mixed) else { return };
    assert_eq!(names(&project.usn("names -p build --format json").exits(0)), MIXED);
    project
        .usn("names -p build")
        .exits(0)
        .says("4 files, 4 kernels, 0 findings");
}

#[test]
fn the_output_is_the_same_for_any_number_of_jobs() {
    let Some(project) = project(mixed) else { return };
    assert_eq!(
        project.usn("names -p build -j 1").exits(0).stdout,
        project.usn("names -p build -j 8").exits(0).stdout
    );
}

#[test]
fn files_pick_entries() {
    let Some(project) = project(mixed) else { return };
    assert_eq!(
        names(&project.usn("names -p build --format json ./src/b.cpp").exits(0)),
        MIXED[1..3]
    );
    project
        .usn("names -p build src/absent.cpp")
        .exits(2)
        .says("no C++, CUDA or HIP entry for src/absent.cpp");
}

#[test]
fn a_failing_file_stops_no_other() {
    let Some(project) = project(mixed) else { return };
    project.write("src/a.cpp", "#error broken\n");
    assert_eq!(names(&project.usn("names -p build --format json").exits(2)), MIXED[1..]);
    project
        .usn("names -p build")
        .exits(2)
        .says("#error broken")
        .says("1 file not answered");
}

#[test]
fn a_snapshot_has_paths_from_the_table() {
    let Some(project) = project(mixed) else { return };
    project.usn("snapshot kernels.json -p build --update").exits(0);
    let table: Value = serde_json::from_str(&project.read("kernels.json")).unwrap();
    let files: Vec<_> = items(&table["units"]).iter().map(|unit| &unit["file"]).collect();
    assert_eq!(files, ["src/a.cpp", "src/b.cpp", "src/b.cpp", "src/c.cpp"]);
    assert!(
        items(&table["units"])
            .iter()
            .all(|unit| unit["kernels"][0]["location"]["file"] == "include dir/kernel.h")
    );
}

#[test]
fn a_database_reads_the_same_as_editors_save_it() {
    let Some(project) = project(mixed) else { return };
    for bytes in as_editors_save(&project.read("build/compile_commands.json")) {
        project.write("build/compile_commands.json", bytes);
        assert_eq!(names(&project.usn("names -p build --format json").exits(0)), MIXED);
    }
}

#[test]
#[cfg(unix)]
fn a_database_may_have_odd_paths_links_and_latin_1() {
    let arguments = ["g++", "-DNAME=Größe", "-DNOTE=@", "-I../include dir", "it's \"a\".cpp"];
    let entry =
        |root: &str| json!([{ "directory": format!("{root}/link"), "file": arguments[4], "arguments": arguments }]);
    let Some(project) = project(entry) else { return };
    project.write("src/it's \"a\".cpp", "#include <kernel.h>\n");
    std::os::unix::fs::symlink("src", project.path("link")).unwrap();
    let text = project.read("build/compile_commands.json").replace("NOTE=@", "NOTE=\0");
    project.write(
        "build/compile_commands.json",
        text.bytes()
            .map(|byte| if byte == 0 { 0xe9 } else { byte })
            .collect::<Vec<_>>(),
    );
    assert_eq!(project.names(r#"-p build "src/it's \"a\".cpp""#), ["_ZTS7Größe"]);
}

#[test]
fn a_bad_database_is_refused() {
    let project = Project::new();
    project
        .usn("names -p build")
        .exits(2)
        .says("CMAKE_EXPORT_COMPILE_COMMANDS");
    let refuses = |text: &str, cause: &str| {
        project
            .write("build/compile_commands.json", text)
            .usn("names -p build")
            .exits(2)
            .says(cause)
    };
    refuses("[{", "not a compilation database");
    refuses("[]", "no C++, CUDA or HIP entry");
    refuses(
        r#"[{"directory": ".", "file": "a.cpp"}]"#,
        "neither `command` nor `arguments`",
    );
    refuses(
        r#"[{"directory": ".", "file": "a.cpp", "command": "c++ 'a.cpp"}]"#,
        "unclosed quotation",
    );
}
