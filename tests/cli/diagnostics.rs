//! What `usn` says when it cannot answer, or finds a fault.

use usn_base::Code;

use crate::project::Project;
use crate::support::{self, items};

const ONE_SIDED: &str = "\
void step(int *cell) {
#ifndef __SYCL_DEVICE_ONLY__
  auto log = [] {};
#endif
  run([=] { *cell = 1; });
  run([=] { *cell = 2; });
}
";

#[test]
fn missing_file() {
    Project::new().snapshot("missing_file", "names absent.cpp");
}

#[test]
fn missing_compiler() {
    Project::with_source("").snapshot("missing_compiler", "names --compiler ./absent a.cpp");
}

#[test]
fn missing_header_with_include_backtrace() {
    let project = Project::with_source("#include \"outer.h\"\n");
    project
        .write("outer.h", "#pragma once\n#include \"inner.h\"\n")
        .write("inner.h", "#include \"absent.h\"\n");
    project.snapshot("missing_header", "names a.cpp");
    project.snapshot("missing_header_json", "names --format json a.cpp");
}

#[test]
fn undeclared_name_with_macro_backtrace() {
    let project = Project::with_source("#define BODY undeclared\n#define LAUNCH() run(BODY)\nvoid f() { LAUNCH(); }\n");
    project.snapshot("macro_backtrace", "names a.cpp");
}

#[test]
fn failed_instantiation_with_backtrace() {
    let project = Project::with_source(
        "template <class T> void inner() { run(typename T::Kernel{}); }\n\
         template <class T> void outer() { inner<T *>(); }\n\
         void f() { run([] {}); outer<int>(); }\n",
    );
    project.snapshot("instantiation_backtrace", "names a.cpp");
}

#[test]
fn what_depends_on_the_point_of_instantiation_is_refused() {
    let refuses = |source: &str, cause: &str| {
        let source = format!("template <class> class K;\n{source}\nvoid f() {{ launch<K<Early>>([] {{}}); }}\n");
        Project::with_source(&source).usn("names a.cpp").exits(2).says(cause);
    };
    refuses(
        "struct Late;
         template <class T, int = sizeof(T)> char test(int);
         template <class T> long test(...);
         using Early = decltype(test<Late>(0));
         struct Late {};",
        "before its definition",
    );
    refuses(
        "struct Tag {};
         char find(...);
         template <class T> using Found = decltype(find(T()));
         using Early = Found<Tag>;
         long find(Tag);",
        "before `find` is declared",
    );
}

#[test]
fn a_failure_leaves_no_partial_table() {
    let project = Project::with_source("void f() { run([] {}); }\nvoid g() { run(+ * /); }\n");
    assert_eq!(project.usn("names a.cpp").exits(2).says("a.cpp:4:").stdout, "");
    project.usn("names -o table.json a.cpp").exits(2);
    assert!(!project.path("table.json").exists());
}

#[test]
fn a_shared_name_is_a_warning_in_names_and_an_error_in_check() {
    let project = Project::with_source("class K;\nvoid f() { launch<K>([] {}); }\nvoid g() { launch<K>([] {}); }\n");
    project.usn("names a.cpp").exits(0).says("warning[U0101]");
    project.usn("check a.cpp").exits(1).says("error[U0101]");
}

#[test]
fn shifted_name() {
    Project::with_source(ONE_SIDED).snapshot("check_shifted_name", "check a.cpp");
}

#[test]
fn findings_as_sarif() {
    let project = Project::new();
    project.source("my src/a.cpp", ONE_SIDED);
    let log = project.usn("check --format sarif 'my src/a.cpp'").exits(1).json();
    assert_eq!(log["version"], "2.1.0");
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert!(
        items(&run["tool"]["driver"]["rules"])
            .iter()
            .any(|rule| rule["id"] == result["ruleId"])
    );
    assert_eq!(result["level"], "error");
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20src/a.cpp"
    );
    assert!(
        items(&result["relatedLocations"])
            .iter()
            .any(|at| at["physicalLocation"]["region"]["startLine"] == 5)
    );
}

#[test]
fn each_code_is_distinct_and_explained() {
    let page = std::fs::read_to_string(support::repository().join("docs/diagnostics.md")).unwrap();
    let explained: Vec<_> = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `U")?.get(..4))
        .collect();
    let mut codes: Vec<_> = Code::ALL.iter().map(|code| &code.as_str()[1..]).collect();
    codes.sort_unstable();
    assert_eq!(explained, codes);
    assert!(codes.is_sorted_by(|a, b| a < b), "two kinds share a code: {codes:?}");
}
