//! Kernels that a library makes, traced to the user's own code.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::project::{PRELUDE, Project};
use crate::support::{self, items};

const SYCL_LAUNCH: &str = "\
template <class Name, class F> [[clang::sycl_kernel]] void enter(const F &body) { body(); }
template <class F> void launch(const F &body) { enter<F>(body); }
";

const CUDA_LAUNCH: &str = "\
template <class F> __global__ void enter(F body) { body(); }
template <class F> void launch(const F &body) { enter<<<1, 1>>>(body); }
";

const ALGORITHMS: &str = "\
template <class F> struct Loop { F body; BOTH void operator()() const { body(0); } };
template <class T> struct Zero { T *cells; BOTH void operator()(int i) const { cells[i] = 0; } };
template <class F> void each(const F &body) { launch(Loop<F>{body}); }
template <class Join, class F> void reduce(const Join &join, const F &body) {
  launch([=] BOTH { body(0); });
  launch([=] BOTH { join(0); });
}
template <class T> struct Array { T *cells; Array() { each(Zero<T>{cells}); } };
inline void start() { Array<char> locks; }
";

const PROGRAM: &str = "\
#include <grid/grid.hpp>
struct Twice { int *cells; BOTH void operator()(int i) const { cells[i] *= 2; } };
void step(int *cells) {
  grid::Array<float> array;
  grid::each([=] BOTH (int i) { cells[i] = 1; });
  grid::each(Twice{cells});
  auto join = [] BOTH (int) {};
  grid::reduce(join, [=] BOTH (int i) { cells[i] = 2; });
}
";

/// The file's extension and the flag that gives the library.
const WAYS: [(&str, &str); 4] = [("cpp", "-I"), ("cpp", "-isystem"), ("cu", "-I"), ("cu", "-isystem")];

/// A project with the library in `grid/include`, and `source` as `src/a.EXTENSION`.
fn with_library(extension: &str, source: &str) -> Project {
    let (both, launch) = if extension == "cu" {
        ("__host__ __device__", CUDA_LAUNCH)
    } else {
        ("", SYCL_LAUNCH)
    };
    let front = format!(
        "#pragma once\n#define BOTH {both}\n\
         #if defined __SYCL_DEVICE_ONLY__ || defined __CUDA_ARCH__\n#define ON_HOST(...)\n\
         #else\n#define ON_HOST(...) __VA_ARGS__\n#endif\n\
         namespace grid {{\n#include \"grid/launch.hpp\"\n#include \"algorithms.hpp\"\n}}\n"
    );
    let project = Project::new();
    project
        .write("grid/include/grid/grid.hpp", front)
        .write("grid/include/grid/launch.hpp", launch);
    project
        .write("grid/include/grid/algorithms.hpp", ALGORITHMS)
        .write(&format!("src/a.{extension}"), source);
    project
}

fn line(place: &Value) -> String {
    format!("{}:{}", place["file"].as_str().unwrap(), place["line"])
}

fn origins(project: &Project, arguments: &str) -> Vec<String> {
    let report = project.usn(&format!("names --format json {arguments}")).exits(0).json();
    items(&report["units"][0]["kernels"])
        .iter()
        .map(|kernel| line(&kernel["origin"]))
        .collect()
}

#[test]
fn an_origin_is_the_users_lambda_functor_line_or_include() {
    for (extension, flag) in WAYS {
        for include in ["<grid/grid.hpp>", "\"grid/grid.hpp\""] {
            let project = with_library(extension, &PROGRAM.replace("<grid/grid.hpp>", include));
            let mut found = origins(&project, &format!("src/a.{extension} -- {flag} grid/include"));
            found.sort();
            assert_eq!(
                found,
                [1, 2, 4, 5, 8, 8].map(|line| format!("src/a.{extension}:{line}")),
                "{flag} {include}"
            );
        }
    }
}

#[test]
fn a_kernel_in_the_users_own_header_is_its_own_origin() {
    let generic = |name: &str| format!("template <class T> void {name}(T) {{ run([] {{}}); }}\n");
    let project = Project::new();
    project
        .write("src/launch.hpp", PRELUDE)
        .write("src/beside.hpp", generic("beside"));
    project.write("include/app/near.hpp", generic("near"));
    project.write("far/away/plain.hpp", "inline void plain() { run([] {}); }\n");
    project.write(
        "src/a.cpp",
        "#include \"launch.hpp\"\n#include \"beside.hpp\"\n#include \"app/near.hpp\"\n#include <plain.hpp>\n\
         void step() { beside(1); near(1); }\n",
    );
    let found = origins(&project, "src/a.cpp -- -Iinclude -Ifar/away");
    assert_eq!(
        found,
        ["far/away/plain.hpp:1", "src/beside.hpp:1", "include/app/near.hpp:1"]
    );
}

#[test]
fn a_lambda_that_calls_another_is_the_origin() {
    let source = "#include <grid/grid.hpp>\n\
                  template <class F> void twice(F f) { grid::each([=](int i) { f(i); f(i); }); }\n\
                  void step() { twice([](int) {}); }\n";
    assert_eq!(
        origins(&with_library("cpp", source), "src/a.cpp -- -Igrid/include"),
        ["src/a.cpp:1", "src/a.cpp:2"]
    );
}

#[test]
fn listings_lead_with_the_origin() {
    let project = with_library("cpp", PROGRAM);
    project.snapshot("origins_table", "names src/a.cpp -- -Igrid/include");
    project
        .usn("names --format csv src/a.cpp -- -Igrid/include")
        .exits(0)
        .prints(",stable,src/a.cpp,5,14,\n");
}

#[test]
fn explain_finds_every_kernel_of_an_origin() {
    for (extension, flag) in WAYS {
        let project = with_library(extension, PROGRAM);
        let arguments = format!("a.{extension}:8 src/a.{extension} -- {flag} grid/include");
        let report = project
            .usn(&format!("explain --format json {arguments}"))
            .exits(0)
            .json();
        assert_eq!(items(&report["units"][0]["explanations"]).len(), 2);
        project
            .usn(&format!("explain {arguments}"))
            .exits(0)
            .prints(":8:22  lambda in step(int *)\n")
            .prints("  Via\n");
    }
}

#[test]
fn different_kernels_never_share_a_label() {
    for (extension, flag) in WAYS {
        let project = with_library(extension, PROGRAM);
        let source = format!("src/a.{extension} -- {flag} grid/include");
        let log = project.names(&source).join("\n");
        project
            .usn(&format!("snapshot kernels.json --update {source}"))
            .exits(0);
        for inputs in [&source, "kernels.json"] {
            let done = support::run_with_input(&mut project.command(&format!("filter {inputs}")), log.as_bytes());
            let labels: BTreeSet<_> = done.stdout.lines().collect();
            assert_eq!(labels.len(), 6, "{labels:#?}");
            assert!(labels.iter().all(|label| label.contains(" [src/a.")), "{labels:#?}");
        }
    }
}

#[test]
fn a_table_with_no_origins_still_compares_equal() {
    let project = with_library("cpp", PROGRAM);
    project
        .usn("snapshot kernels.json --update src/a.cpp -- -Igrid/include")
        .exits(0);
    let mut table: Value = serde_json::from_str(&project.read("kernels.json")).unwrap();
    for kernel in table["units"][0]["kernels"].as_array_mut().unwrap() {
        assert_eq!(kernel["origin"], serde_json::json!({ "file": "src/a.cpp" }));
        kernel
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !key.starts_with("origin"));
    }
    project.write("kernels.json", table.to_string());
    project
        .usn("snapshot kernels.json src/a.cpp -- -Igrid/include")
        .exits(0);
}

#[test]
fn a_fault_under_a_librarys_macro_is_reported_at_the_users_line() {
    let faults = [
        (
            "U0104",
            "grid::each([=] BOTH (int i) { ON_HOST(cells[i] = shift;) cells[i] += 1; });",
        ),
        (
            "U0102",
            "ON_HOST([](int) {}(0);) grid::each([=] BOTH (int i) { cells[i] = 1; });",
        ),
        ("U0103", "ON_HOST(grid::Array<float> array;)"),
    ];
    for (extension, flag) in WAYS {
        for (code, statement) in faults {
            let source = format!("#include <grid/grid.hpp>\nvoid step(int *cells, int shift) {{\n{statement}\n}}\n");
            let arguments = format!("check --format json src/a.{extension} -- {flag} grid/include");
            let report = with_library(extension, &source).usn(&arguments).exits(1).json();
            let errors = items(&report["units"][0]["diagnostics"])
                .iter()
                .filter(|it| it["severity"] == "error");
            let found: Vec<_> = errors
                .map(|it| (it["code"].as_str().unwrap(), line(&it["location"])))
                .collect();
            assert_eq!(found, [(code, format!("src/a.{extension}:3"))], "{flag}");
        }
    }
}
