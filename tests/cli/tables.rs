//! Stored tables: `snapshot`, `diff`, `filter`, `names -o` and `check` over tables.

use crate::file_kinds::as_editors_save;
use crate::project::{Project, snapshot};
use crate::support::{self, items};

const BEFORE: &str = "\
void step(float *cells, int count) {
  run([=] { cells[0] = 1; });
  run([=] { cells[count] = 2; });
}
void finish(int *flag) { run([=] { *flag = 1; }); }
void reset(int a, int b) { run([=] { int c = a; c -= b; }); }
void gone() { run([] {}); }
";

const AFTER: &str = "\
void step(float *cells, int count) {
  run([=] { cells[0] = 0; });
  run([=] { cells[0] = 1; });
  run([=] { cells[count] = 2; });
}
void close(int *flag) { run([=] { *flag = 1; }); }
void reset(int a, int b) { run([=] { int c = b; c -= a; }); }
";

fn with_snapshot() -> Project {
    let project = Project::with_source(BEFORE);
    project.usn("snapshot kernels.json a.cpp --update").exits(0);
    project
}

#[test]
fn with_a_compiler_a_new_listing_has_its_names_and_a_stored_table_keeps_its_own() {
    if crate::support::skipped_without(&[crate::support::Peer::Clang]) {
        return;
    }
    let project = Project::with_source("void f() { run([] {}); }");
    project.write(
        "compile_commands.json",
        r#"[{"directory": ".", "file": "a.cpp", "command": "clang++-22 -c a.cpp"}]"#,
    );
    project
        .usn("names a.cpp")
        .exits(0)
        .prints("scheme: stable\n")
        .prints("_ZTSZ1fvEUlvE10000_");
    for inputs in ["--compiler clang++-22 a.cpp", "-p ."] {
        project
            .usn(&format!("names {inputs}"))
            .exits(0)
            .prints("scheme: clang\n")
            .prints("_ZTSZ1fvEUlvE_");
    }
    project.usn("names -p . -o names.json").exits(0);
    assert!(project.read("names.json").contains(r#""scheme": "clang""#));
    project
        .usn("snapshot new.json -p . --update")
        .exits(0)
        .says("in the clang scheme");
    project
        .usn("snapshot old.json a.cpp --update")
        .exits(0)
        .says("in the stable scheme");

    project.source("a.cpp", "void f() { [] {}(); run([] {}); }");
    project.usn("snapshot new.json -p .").exits(1).says("1 renamed");
    project
        .usn("snapshot old.json -p .")
        .exits(0)
        .says("in the stable scheme, no differences");
}

#[test]
fn the_stored_text() {
    let project = Project::with_source("void fill(int *cell, int value) { run([=] { *cell = value; }); }\n");
    project
        .usn(&format!(
            "snapshot kernels.json '{}' --update",
            project.path("a.cpp").display()
        ))
        .exits(0);
    snapshot("stored_table", &project.read("kernels.json"));
}

#[test]
fn each_kind_of_change() {
    let project = with_snapshot();
    let before = project.read("kernels.json");
    project
        .source("a.cpp", AFTER)
        .snapshot("snapshot_with_changes", "snapshot kernels.json a.cpp");
    assert_eq!(project.read("kernels.json"), before);

    project.usn("snapshot kernels.json a.cpp --update").exits(0);
    project.usn("snapshot kernels.json a.cpp").exits(0);
    let report = project
        .write("old.json", before)
        .usn("diff --format json old.json kernels.json")
        .exits(1)
        .json();
    let changes: Vec<_> = items(&report["changes"])
        .iter()
        .map(|change| &change["change"])
        .collect();
    assert_eq!(
        changes,
        ["removed", "added", "renamed", "renamed", "renamed", "layout_changed"]
    );
    project.usn("diff old.json old.json").exits(0);
}

#[test]
fn moving_code_leaves_the_same_bytes() {
    let project = with_snapshot();
    let before = project.read("kernels.json");
    let (first, rest) = BEFORE.split_at(BEFORE.find("void finish").unwrap());
    project.source(
        "a.cpp",
        &format!(
            "\n\n// Moved.\n{rest}{}",
            first
                .replace("  run", "    auto _ = [] {}; run")
                .replacen("auto _", "auto a", 1)
        ),
    );
    project.usn("snapshot kernels.json a.cpp").exits(0);
    project.usn("snapshot kernels.json a.cpp --update").exits(0);
    assert_eq!(project.read("kernels.json"), before);
}

#[test]
fn editing_a_body_or_renaming_a_capture_is_no_difference() {
    let project = with_snapshot();
    project.source("a.cpp", &BEFORE.replace("= 2", "= 3").replace("flag", "done"));
    project.usn("snapshot kernels.json a.cpp").exits(0);
}

#[test]
fn the_scheme_is_the_tables() {
    let project = Project::with_source(BEFORE);
    project
        .usn("snapshot kernels.json a.cpp --scheme clang --update")
        .exits(0);
    project.usn("snapshot kernels.json a.cpp").exits(0);
    project
        .usn("snapshot kernels.json a.cpp --scheme stable")
        .exits(1)
        .prints("the scheme changed from clang to stable");
}

#[test]
fn paths_do_not_depend_on_the_current_directory() {
    let project = with_snapshot();
    project.write("build/empty", "");
    let before = project.read("kernels.json");
    support::run(
        project
            .command("snapshot ../kernels.json ../a.cpp --update")
            .current_dir(project.path("build")),
    )
    .exits(0);
    assert_eq!(project.read("kernels.json"), before);
}

#[test]
fn a_bad_table_is_refused_and_left_untouched() {
    let project = with_snapshot();
    let good = project.read("kernels.json");
    let newer = good.replace("\"format\": 1", "\"format\": 2");
    for (text, cause) in [
        (&good[..good.len() / 2], "damaged"),
        ("", "damaged"),
        (&newer, "upgrade usn"),
    ] {
        project.write("kernels.json", text);
        project
            .usn("snapshot kernels.json a.cpp --update")
            .exits(2)
            .says("kernels.json")
            .says(cause);
        project.usn("diff kernels.json kernels.json").exits(2).says(cause);
        assert_eq!(project.read("kernels.json"), text);
    }
}

#[test]
fn a_forgotten_table_argument_overwrites_no_source() {
    let project = Project::with_source(BEFORE);
    let source = project.source("b.cpp", AFTER).read("a.cpp");
    project
        .usn("snapshot a.cpp b.cpp --update")
        .exits(2)
        .says("not a table");
    assert_eq!(project.read("a.cpp"), source);
}

#[test]
fn a_missing_table_is_written_only_on_request() {
    let project = Project::with_source(BEFORE);
    project.usn("snapshot kernels.json a.cpp").exits(2).says("--update");
    assert!(!project.path("kernels.json").exists());
}

#[test]
fn a_file_with_no_answer_leaves_the_table() {
    let project = with_snapshot();
    let before = project.read("kernels.json");
    project.usn("snapshot kernels.json a.cpp absent.cpp --update").exits(2);
    assert_eq!(project.read("kernels.json"), before);
    let incomplete = project.usn("names --format json a.cpp absent.cpp").exits(2).stdout;
    project
        .write("new.json", incomplete)
        .usn("diff kernels.json new.json")
        .exits(2)
        .says("incomplete");
}

#[test]
fn a_table_reads_the_same_as_editors_save_it() {
    let project = with_snapshot();
    for bytes in as_editors_save(&project.read("kernels.json")) {
        project
            .write("kernels.json", bytes)
            .usn("snapshot kernels.json a.cpp")
            .exits(0);
    }
}

#[test]
#[cfg(unix)]
fn a_table_with_odd_paths_is_updated_through_a_link() {
    let (project, source) = (Project::new(), "'größe \"1\".cpp'");
    project.source("größe \"1\".cpp", "void größe() { run([] {}); }\n");
    project
        .usn(&format!("snapshot 'my table.json' {source} --update"))
        .exits(0);
    std::os::unix::fs::symlink("my table.json", project.path("link.json")).unwrap();
    project.usn(&format!("snapshot link.json {source}")).exits(0);
    project
        .usn(&format!("snapshot link.json {source} --scheme clang --update"))
        .exits(0);
    assert!(project.path("link.json").is_symlink() && project.read("my table.json").contains("_ZTSZ7größevEUlvE_"));
}

#[test]
fn check_reports_the_scheme_of_its_tables() {
    assert_eq!(
        with_snapshot().usn("check --format json kernels.json").exits(0).json()["scheme"],
        "stable"
    );
}

#[test]
fn one_step_of_a_build_is_hermetic() {
    let outputs = [(); 2].map(|()| {
        let project = Project::with_source("#include \"my $headers/body.h\"\n");
        project.write("my $headers/body.h", BEFORE);
        assert_eq!(
            project
                .usn("names --params -o a.json --depfile a.d a.cpp")
                .exits(0)
                .stdout,
            ""
        );
        (project.read("a.json"), project.read("a.d"))
    });
    assert_eq!(outputs[0], outputs[1]);
    assert_eq!(outputs[0].1, "a.json: \\\n  a.cpp \\\n  my\\ $$headers/body.h\n");
}

#[test]
fn check_finds_a_collision_across_tables() {
    let project = Project::new();
    project.source("shared.h", "inline void both() { run([] {}); }\nclass Update;\n");
    project.write(
        "a.cpp",
        "#include \"shared.h\"\nvoid a(int *p) { launch<Update>([=] { *p = 1; }); }\n",
    );
    project.write(
        "b.cpp",
        "#include \"shared.h\"\nvoid b(int *p) { launch<Update>([=] { *p = 2; }); }\n",
    );
    project.write("c.cpp", "#include \"shared.h\"\n");
    for name in ["a", "b", "c"] {
        project
            .usn(&format!("names --scheme clang --params -o {name}.json {name}.cpp"))
            .exits(0);
    }
    project.usn("check a.json c.json").exits(0);
    project.usn("check a.json c.cpp").exits(0);
    project
        .usn("check a.json b.json c.json")
        .exits(1)
        .says("U0101")
        .says("a.cpp:2")
        .says("b.cpp:2");
    project.usn("check a.json b.cpp").exits(1).says("U0101");
}

#[test]
fn filter_labels_names_of_every_scheme_and_copies_the_rest() {
    let project = with_snapshot();
    let log = b"12ms _ZTSZ4gonevEUlvE_,\r\n\"_ZTSZ4gonevEUlvE10000_\" _ZTSZ4gonevEUlvE9_19 _ZTSZ4gonevEUlvE_x end";
    let filtered = |arguments: &str| {
        support::run_with_input(&mut project.command(arguments), log)
            .exits(0)
            .stdout
    };
    let label = "lambda in gone() [a.cpp:9:19]";
    assert_eq!(
        filtered("filter a.cpp"),
        format!("12ms {label},\r\n\"{label}\" {label} _ZTSZ4gonevEUlvE_x end")
    );
    assert!(filtered("filter kernels.json").contains("\"lambda in gone() [a.cpp]\""));
}
