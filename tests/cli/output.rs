//! Tables and evaluations in each format.

use crate::project::Project;
use crate::support::{self, Peer, items, kernel_names, skipped_without};

const KERNELS: &str = "\
struct Clear { float *cells; void operator()() const { *cells = 0; } };
template <class T> void scale(T *cells, T by) { run([=] { *cells *= by; }); }
int main() {
  float cell;
  auto helper = [] {};
  run([] {});
  run(Clear{&cell});
  launch<class Named>([] {});
  scale(&cell, 2.0f);
}
";

const EVALUATIONS: &str = "\
namespace grid { template <class T, int N> struct Cell {}; }
template <class T> const char *name() { return __builtin_sycl_unique_stable_name(T); }
void names() {
  auto helper = [] {};
  auto kernel = [] {};
  run(kernel);
  const char *of_type = __builtin_unique_stable_name(grid::Cell<unsigned, -1>);
  const char *of_expression = __builtin_unique_stable_name(helper);
  name<decltype(kernel)>();
  name<const int *>();
}
";

#[test]
fn kernels_in_each_format() {
    let project = Project::with_source(KERNELS);
    project.snapshot("names_table", "names a.cpp");
    project.snapshot("names_table_with_params", "names --params --scheme clang a.cpp");
    project.snapshot("names_json", "names --params --format json a.cpp");
    project.snapshot("names_csv", "names --params --format csv --scheme location a.cpp");
}

#[test]
fn evaluations_in_each_format() {
    let project = Project::with_source(EVALUATIONS);
    project.snapshot("eval_table", "eval a.cpp");
    project.snapshot("eval_json", "eval --format json --scheme clang a.cpp");
    project.snapshot("eval_csv", "eval --format csv --scheme location a.cpp");
}

#[test]
fn one_failure_hides_no_other_file() {
    let project = Project::with_source("void a() { run([] {}); }\n");
    project
        .write("b.cpp", "#include \"absent.h\"\n")
        .source("c.cpp", "void c() { run([] {}); }\n");
    project.snapshot("names_of_several_files", "names c.cpp b.cpp a.cpp");
    let report = project.usn("names --format json c.cpp b.cpp a.cpp").exits(2).json();
    let counts: Vec<_> = items(&report["units"])
        .iter()
        .map(|unit| kernel_names(unit).len())
        .collect();
    assert_eq!(counts, [1, 0, 1]);
}

#[test]
fn a_file_with_no_kernels_says_so() {
    Project::with_source("int main() {}\n")
        .usn("names a.cpp")
        .exits(0)
        .prints("a.cpp: no kernels");
}

#[test]
fn a_wrapper_stands_under_the_kernel_that_it_wraps() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let project = Project::new();
    project.copy("tests/cases/sycl/vector_add.cpp", "add.cpp");
    let table = project
        .usn(&format!(
            "names --compiler {} add.cpp -- -fsycl",
            support::icpx().display()
        ))
        .exits(0);
    crate::project::snapshot("names_with_dpcpp_wrapper", &table.stdout);
}
