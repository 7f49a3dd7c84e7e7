//! Free function kernels in `names --params`, `check`, `header` and `wrap`.

use crate::project::Project;
use crate::support::{self, Peer, items, skipped_without};

/// Gives a file `KERNEL` with no library. As in DPC++, only the device has the attribute.
const MARK: &str = r#"
#ifdef __SYCL_DEVICE_ONLY__
#define KERNEL [[__sycl_detail__::add_ir_attributes_function("sycl-nd-range-kernel", 2)]]
#else
#define KERNEL
#endif
template <class T, int Dimensions, int Mode, int Target>
class __attribute__((sycl_special_class)) [[__sycl_detail__::sycl_type(accessor)]] accessor { T *data; long size; };
"#;

/// The host counts one more lambda, so the file needs a repair. Each of `KERNELS` adds to `*sum`.
const PROGRAM: &str = r#"#include <sycl/sycl.hpp>
#include <cstdio>
namespace oneapi = sycl::ext::oneapi::experimental;
#define RANGE SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((oneapi::nd_range_kernel<1>))
#define TASK SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((oneapi::single_task_kernel))
KERNELS
template <auto *F, class... Arguments> void call(sycl::queue &queue, Arguments... arguments) {
#ifndef __SYCL_DEVICE_ONLY__
  static_assert(oneapi::is_nd_range_kernel_v<F, 1> != oneapi::is_single_task_kernel_v<F>);
  auto bundle = oneapi::get_kernel_bundle<F, sycl::bundle_state::executable>(queue.get_context());
  sycl::kernel kernel = bundle.template ext_oneapi_get_kernel<F>();
  queue.submit([&](sycl::handler &handler) {
    handler.set_args(arguments...);
    if (oneapi::is_single_task_kernel_v<F>) handler.single_task(kernel);
    else handler.parallel_for(sycl::nd_range<1>(1, 1), kernel);
  }).wait();
#endif
}
int main() {
  sycl::queue queue;
  int *sum = sycl::malloc_shared<int>(1, queue);
#ifndef __SYCL_DEVICE_ONLY__
  [] {}();
#endif
  queue.single_task([=] { *sum = 1; }).wait();
  CALLS
  std::printf("%d\n", *sum);
}
"#;

fn project(source: &str) -> Project {
    Project::with_source(&format!("{MARK}{source}"))
}

fn run(release: &str, kernels: &str, calls: &str) -> support::Done {
    let project = Project::new();
    project.write("a.cpp", PROGRAM.replace("KERNELS", kernels).replace("CALLS", calls));
    let mut shell = support::command_with_release(release, "sh", project.root());
    let script = "\"$USN\" wrap --strict icpx -fsycl a.cpp -o a && ./a";
    support::run(shell.args(["-ec", script]).env("USN", support::USN)).exits(0)
}

#[test]
fn each_argument_is_one_parameter_and_there_is_no_size() {
    let project = project(
        "struct pair { int *p; char c; };\nKERNEL void f(char c, pair p, accessor<int, 1, 0, 2014> a, int *, long z) {}",
    );
    let names = project.usn("names --params --format json a.cpp").exits(0).json();
    let kernel = &names["units"][0]["kernels"][0];
    let row = |p: &serde_json::Value| format!("{} {} {} {}", p["path"], p["kind"], p["info"], p["offset"]);
    let expected = [
        r#""c" "std_layout" 1 0"#,
        r#""p" "std_layout" 16 1"#,
        r#""a" "accessor" 4062 17"#,
        r#""(argument 4)" "pointer" 8 17"#,
        r#""z" "std_layout" 8 25"#,
    ];
    assert_eq!(items(&kernel["params"]).iter().map(row).collect::<Vec<_>>(), expected);
    assert!(kernel["size"].is_null());
    project
        .usn("names --params a.cpp")
        .exits(0)
        .prints("\n    5 parameters\n");
}

#[test]
fn an_argument_that_differs_between_the_sides_is_a_fault() {
    let source = |host: &str| {
        let members = format!("#ifdef __SYCL_DEVICE_ONLY__\n  int n;\n#else\n  {host}\n#endif");
        project(&format!(
            "namespace n {{\nstruct value {{\n{members}\n}};\nKERNEL void f(value v) {{}}\nvoid f(int) {{}} }}"
        ))
    };
    source("unsigned n;").usn("check a.cpp").exits(0);
    source("float n;")
        .usn("check a.cpp")
        .exits(1)
        .says("`v.n` is `int` on the device and `float` on the host");
    source("int n, log;")
        .usn("header a.cpp -o a.h")
        .exits(1)
        .says("only the host has the member `v.log`");
}

#[test]
fn an_argument_of_another_type_is_a_fault_and_a_kernel_that_the_host_lacks_is_none() {
    let real = "#ifdef __SYCL_DEVICE_ONLY__\nusing real = float;\n#else\nusing real = double;\n#endif\n";
    project(&format!("{real}KERNEL void f(real x) {{}}"))
        .usn("check a.cpp")
        .exits(1)
        .says("`x` is `float` on the device");
    project("#ifdef __SYCL_DEVICE_ONLY__\nstruct S { int n; };\nKERNEL void f(S) {}\n#endif")
        .usn("check a.cpp")
        .exits(0);
}

#[test]
fn what_cannot_be_passed_or_declared_ahead_is_a_fault() {
    for (source, code) in [
        ("KERNEL void f(int &n) {}", "U0106"),
        ("union both { int n; };\nKERNEL void f(both) {}", "U0106"),
        (
            "struct held { accessor<int, 1, 0, 2014> a; };\nKERNEL void f(held) {}",
            "U0106",
        ),
        (
            "struct outer { struct inner {}; };\nKERNEL void f(outer::inner) {}",
            "U0105",
        ),
    ] {
        project(source).usn("check a.cpp").exits(1).says(code);
    }
    let hidden = project(
        "template <int N> struct tag {};\ntemplate <int N> KERNEL void f(tag<N + 1>) {}\ntemplate void f<1>(tag<2>);",
    );
    hidden.usn("check a.cpp").exits(0);
    hidden.usn("header a.cpp -o a.h").exits(2).says("U0407");
}

#[test]
fn only_what_dpcpp_misspells_is_an_error() {
    let enumerator = "enum class E : int { a };\ntemplate <E> KERNEL void f() {}\ntemplate void f<E::a>();";
    for source in ["KERNEL static void f() {}", "KERNEL void f() noexcept {}", enumerator] {
        project(source).usn("check a.cpp").exits(1).says("error[U0107]");
    }
    for source in [
        "namespace { KERNEL void f() {} }",
        "template <auto> KERNEL void f() {}\ntemplate void f<1L>();",
    ] {
        project(source).usn("check a.cpp").exits(0).says("1 kernel, 0 findings");
    }
}

#[test]
fn two_files_cannot_each_have_a_static_one() {
    let project = project("KERNEL static void f(int *p) { *p = 1; }");
    project.source("b.cpp", &format!("{MARK}KERNEL static void f(int *p) {{ *p = 2; }}"));
    project.usn("check a.cpp b.cpp").exits(1).says("U0101");
}

#[test]
fn they_run_with_a_repaired_header() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let kernels = "
        namespace mesh {
        enum class order : int { row, column };
        template <order O> struct span { int *cells; };
        RANGE void add(span<order::column> s) { *s.cells += 2; }
        void add(int) {}
        template <class T, int N> TASK void scaled(T *sum, sycl::vec<T, N> n) { *sum += N * n[0]; }
        template void scaled<int, 2>(int *, sycl::vec<int, 2>);
        }
        extern \"C\" TASK void plain(int *sum) { *sum += 8; }
        TASK static void own(int *sum) noexcept { *sum += 16; }
        namespace { TASK void hidden(int *sum) { *sum += 32; } }";
    let calls = "using span = mesh::span<mesh::order::column>;
        call<static_cast<void (*)(span)>(mesh::add)>(queue, span{sum});
        call<mesh::scaled<int, 2>>(queue, sum, sycl::vec<int, 2>(2));
        call<plain>(queue, sum), call<own>(queue, sum), call<hidden>(queue, sum);";
    assert_eq!(run("dpcpp", kernels, calls).says("an enumerator").stdout, "63\n");
}

#[test]
fn they_run_with_the_oldest_release() {
    if !skipped_without(&[Peer::OlderDpcpp]) {
        let kernels = "RANGE void add(int *sum, int n) { *sum += n; }";
        assert_eq!(
            run(support::OLDER_DPCPP, kernels, "call<add>(queue, sum, 2);").stdout,
            "3\n"
        );
    }
}
