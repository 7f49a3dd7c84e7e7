//! `usn dump` prints each stage as text that depends on the source alone.

use crate::project::Project;

const STAGES: [&str; 4] = ["tokens", "index", "syntax", "types"];

const SOURCE: &str = "\
#include \"parts/run.h\"
#define TWICE(x) ((x) * 2)
namespace grid {
struct Cell {
  Cell(float heat) : heat(heat) {}
  float heat;
};
template <class T> T larger(T a, T b) { return a < b ? b : a; }
}
const long steps = TWICE(4);
void step(grid::Cell *cells, int count) {
  auto smooth = [cells, &count] { cells->heat = grid::larger(count, 1); };
  if (count) run(smooth);
}
";

fn project() -> Project {
    let project = Project::new();
    project.source("parts/run.h", "").write("a.cpp", SOURCE);
    project
}

#[test]
fn each_stage() {
    for stage in STAGES {
        project().snapshot(&format!("dump_{stage}"), &format!("dump {stage} a.cpp"));
    }
}

#[test]
fn headers_are_shown_on_request_and_without_their_folder() {
    let project = project();
    for stage in STAGES {
        let command = format!("dump {stage} --headers '{}'", project.path("a.cpp").display());
        assert!(
            !project.usn(&command).exits(0).prints("run.h:2:").stdout.contains('/'),
            "{stage}"
        );
    }
}

#[test]
fn the_text_is_the_same_from_the_cache() {
    let project = Project::new();
    project.write("a.cpp", "#include <stddef.h>\nsize_t size = sizeof(max_align_t);\n");
    for stage in STAGES {
        let dump = |option| {
            project
                .usn(&format!("dump {stage} {option} a.cpp"))
                .exits(0)
                .prints("size")
                .stdout
        };
        assert_eq!([dump(""), dump("")], [dump("--no-cache"), dump("--no-cache")]);
    }
}

#[test]
fn a_failure_is_reported_and_hides_nothing_else() {
    let project = Project::with_source("void f() { absent(); long kept; }\n");
    project
        .usn("dump types a.cpp")
        .exits(2)
        .says("absent")
        .prints("variable kept: long");
    project.usn("dump index a.cpp").exits(0).prints("Value f");
    project
        .usn("dump tokens a.cpp b.cpp")
        .exits(2)
        .says("b.cpp")
        .prints("==> a.cpp <==");
}

#[test]
fn an_empty_file() {
    for stage in STAGES {
        assert_eq!(
            Project::new()
                .write("a.cpp", "")
                .usn(&format!("dump {stage} a.cpp"))
                .exits(0)
                .stdout,
            ""
        );
    }
}
