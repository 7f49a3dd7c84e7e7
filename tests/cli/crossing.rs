//! What crosses between the sides beside a kernel's name and arguments, and what a finding says of its cause.

use crate::project::Project;
use crate::support::{Done, Peer, skipped_without};

fn cuda(source: &str, flags: &str) -> Done {
    let project = Project::new();
    project.copy("tests/cases/cuda/prelude.h", "prelude.h");
    project.write("a.cu", format!("#include \"prelude.h\"\n{source}"));
    project.usn(&format!("check a.cu -- -nogpuinc {flags}"))
}

/// `late` moves, and the size changes.
const RECORD: &str = "\
struct Record {
  int early;
#ifndef __CUDA_ARCH__
  long only_on_host;
#endif
  int late;
  __device__ int get() const { return late; }
};
struct Node { Record *record; };
struct Derived : Record {};
template <class T> __device__ int last(T *p) { return p->late; }
";

fn with_record(parameter: &str, body: &str) -> Done {
    cuda(
        &format!("{RECORD}__global__ void k({parameter}, int *out) {{ {body} }}"),
        "",
    )
}

#[test]
fn a_layout_that_the_kernel_depends_on_is_compared() {
    for (parameter, body) in [
        ("Record *r", "*out = r->late;"),
        ("Record *r", "*out = r[1].early;"),
        ("Record *r", "*out = (++r)->early;"),
        ("Record *r", "Record copy = *r;"),
        ("Record *r", "*out = r->get();"),
        ("Record *r", "*out = last(r);"),
        ("Record *r", "[=] { *out = r->late; }();"),
        ("Record **r", "*out = r[0]->late;"),
        ("Node n", "*out = n.record->late;"),
        ("Node *n", "*out = n->record->late;"),
        ("Derived *d", "*out = d->late;"),
    ] {
        let done = with_record(parameter, body);
        assert!(
            done.code == Some(1) && done.stderr.contains("U0104"),
            "{body}: {}",
            done.stderr
        );
    }
}

#[test]
fn a_layout_that_the_kernel_does_not_depend_on_is_no_fault() {
    for (parameter, body) in [
        ("Record *r", "*out = r != nullptr;"),
        ("Record *r", "*out = r->early + r[0].early;"),
        ("Record *r", "Record own[2]; Record one; one.late = 1; *out = one.late;"),
        ("Node *n", "n[1].record = n[0].record;"),
        ("struct Incomplete *p", "*out = !p;"),
    ] {
        let done = with_record(parameter, body);
        assert!(
            done.stderr.contains("0 findings") && done.code == Some(0),
            "{body}: {}",
            done.stderr
        );
    }
}

#[test]
fn an_accessors_elements_are_compared() {
    for (peer, compiler) in [(Peer::StandardHeaders, ""), (Peer::Dpcpp, "--compiler icpx")] {
        if skipped_without(&[peer]) {
            continue;
        }
        for (body, code) in [("cells[1].early = 1;", 1), ("(void)cells.size();", 0)] {
            let project = Project::new();
            project.write("a.cpp", format!(
                "#include <sycl/sycl.hpp>
                 struct Cell {{ int early;\n#ifndef __SYCL_DEVICE_ONLY__\n int extra;\n#endif\n }};
                 void f(sycl::queue q, sycl::buffer<Cell> buffer) {{
                   q.submit([&](sycl::handler &h) {{ sycl::accessor cells(buffer, h); h.single_task([=] {{ {body} }}); }});
                 }}"
            ));
            project
                .shell(&format!("\"$USN\" check {compiler} a.cpp -- -fsycl"))
                .exits(code);
        }
    }
}

#[test]
fn a_device_variable_that_the_host_uses_must_be_the_devices() {
    let used = |declaration: &str, name: &str| cuda(&format!("{declaration}\nvoid *f() {{ return &{name}; }}"), "");
    let on_host = "#ifndef __CUDA_ARCH__\n__device__ int level;\n#endif";
    cuda(&on_host.replace("#endif", "void *f() { return &level; }\n#endif"), "")
        .exits(1)
        .says("only the host has the device variable `level`");
    cuda(on_host, "").exits(0);
    used(&format!("{RECORD}__device__ Record record;"), "record")
        .exits(1)
        .says("`record.only_on_host`");
    cuda(&format!("{RECORD}__device__ Record record;"), "").exits(0);
    let template = "template <int N> __constant__ float w[N];";
    used(template, "w<4>").exits(0);
    cuda(
        &format!("{template}\n#ifndef __CUDA_ARCH__\nvoid *f() {{ return w<4>; }}\n#endif"),
        "",
    )
    .exits(1)
    .says("U0103");
    used(
        "template <class T> struct S { static __device__ T v; };\ntemplate <class T> __device__ T S<T>::v;",
        "S<int>::v",
    )
    .exits(0);
}

/// The limits are those that `ptxas` 12.6 reports.
#[test]
fn arguments_must_fit_each_architecture() {
    let kernel = |bytes: u32| {
        format!(
            "struct Big {{ char c[{}]; }};\n__global__ void k(char, long, Big) {{}}",
            bytes - 16
        )
    };
    let both = "--offload-arch=sm_60,sm_70";
    cuda(&kernel(4352), both).exits(0);
    cuda(&kernel(4353), both)
        .exits(1)
        .says("4353 bytes of arguments")
        .says("when compiled for sm_60\n");
    cuda(&kernel(32_764), "--offload-arch=sm_70").exits(0);
    cuda(&kernel(32_765), "--offload-arch=sm_70").exits(1).says("U0110");
}

#[test]
fn large_sycl_arguments_are_an_error_only_for_a_target_that_cannot_take_them() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let project = Project::new();
    project.write("a.cpp", "#include <sycl/sycl.hpp>\nstruct Big { char c[3000]; };\nvoid f(sycl::queue q, Big b, char *p) { q.single_task([=] { *p = b.c[*p]; }); }");
    let check = |target: &str| {
        project.shell(&format!(
            "\"$USN\" check --compiler icpx a.cpp -- -fsycl -fsycl-targets={target}"
        ))
    };
    check("spir64").exits(0).says("warning[U0110]");
    check("intel_gpu_pvc").exits(1).says("error[U0110]");
    check("spir64_x86_64").exits(0).says("0 findings");
}

#[test]
fn sycl_arguments_are_counted_as_dpcpp_counts_them() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let kernels = [
        ("char *x = nullptr", 2040),
        ("char *x = nullptr", 2041),
        ("char x = 0", 2047),
        ("sycl::accessor x(line, h)", 2016),
        ("sycl::accessor x(line, h)", 2017),
        ("sycl::accessor x(plane, h)", 2100),
        ("sycl::accessor<char, 0> x(line, h)", 2200),
        ("sycl::local_accessor<int, 3> x({1, 1, 1}, h)", 2300),
        ("sycl::stream x(1, 1, h)", 2400),
        ("sycl::ext::oneapi::experimental::work_group_memory<int> x(h)", 2500),
    ];
    let launches = kernels.map(|(x, bytes)| format!("{{ {x}; Bytes<{bytes}> b; h.single_task([x, b] {{}}); }}\n"));
    let project = Project::new();
    project.write(
        "a.cpp",
        format!(
            "#include <sycl/sycl.hpp>\ntemplate <int N> struct Bytes {{ char c[N]; }};
            void f(sycl::handler &h, sycl::buffer<char> line, sycl::buffer<char, 2> plane) {{\n{}}}",
            launches.concat()
        ),
    );
    let sizes = |command: &str| {
        let script = format!(r"{command} 2>&1 | grep -oP '(arguments \(|kernel has )\K\d+' | sort");
        project.shell(&script).exits(0).stdout
    };
    let counted = sizes("icpx -fsycl -fsycl-device-only -fsyntax-only -Wsycl-strict a.cpp");
    assert_eq!(counted.lines().count(), 7);
    assert_eq!(sizes("\"$USN\" check --compiler icpx a.cpp -- -fsycl"), counted);
}

#[test]
fn the_host_follows_a_librarys_call_of_a_device_member() {
    let project = Project::new();
    project.write("system/each.h", "template <class F> void each(F f) { f.step(); }\n");
    project.copy("tests/cases/cuda/prelude.h", "prelude.h").write(
        "a.cu",
        "#include \"prelude.h\"\n#include <each.h>
         __device__ void leaf();
         struct Base { __host__ __device__ void step() { leaf(); } };
         struct Derived : Base {};
         void f() { each(Derived()); }",
    );
    project
        .usn("check a.cu -- -nogpuinc -isystem system")
        .exits(1)
        .says("uses the device function `leaf` on the host");
}

#[test]
fn a_finding_leads_to_its_condition_and_the_values_there() {
    let source = "#ifdef __CUDA_ARCH__\n#define LEVEL __CUDA_ARCH__\n#else\n#define LEVEL 0\n#endif
                  #if LEVEL >= 800\nconstexpr int tile = 2;\n#else\nconstexpr int tile = 1;\n#endif
                  #undef LEVEL\n#define LEVEL 5
                  constexpr int twice = 2 * tile;
                  template <int> __global__ void k() {}
                  void f() { k<twice><<<1, 1>>>(); }";
    let source = source.replace("#undef LEVEL\n", "#include \"prelude.h\"\n#undef LEVEL\n");
    cuda(&source, "--offload-arch=sm_70,sm_80")
        .exits(1)
        .says("`tile` depends on `#if LEVEL >= 800`")
        .says("`LEVEL` is `__CUDA_ARCH__` for sm_80 and `0` on the host")
        .says("`__CUDA_ARCH__` is `800` for sm_80 and undefined on the host");
}

#[test]
fn an_annotation_that_is_empty_on_one_side_is_named() {
    let source = "#ifdef __CUDA_ARCH__\n#define BOTH\n#else\n#define BOTH __host__ __device__\n#endif
                  BOTH int f() { return 1; }
                  __global__ void k() { f(); }";
    cuda(source, "")
        .exits(1)
        .says("`BOTH` is empty on the device and `__host__ __device__` on the host");
}
