//! Which differences between the sides can change the bytes that a kernel reads.

use crate::project::Project;
use crate::support::Done;

const TYPES: &str = "\
template <class T, bool> struct holder { T value; };
template <bool> struct base { int n; };
template <bool B> struct derived : base<B> { char c; };
template <class A, class B> struct pair { A a; B b; };
struct empty {};
enum class colour : int {};
typedef float float4 __attribute__((ext_vector_type(4)));
struct alignas(16) quad { float x, y, z, w; };
";

/// A kernel is passed a struct with these members, and then a `long`.
fn project(device: &str, host: &str) -> Project {
    Project::with_source(&format!(
        "{TYPES}struct value {{\n#ifdef __SYCL_DEVICE_ONLY__\n{device}\n#else\n{host}\n#endif\n}};
         void f(value v, long last) {{ run([v, last] {{}}); }}"
    ))
}

fn check(device: &str, host: &str) -> Done {
    project(device, host).usn("check a.cpp")
}

#[test]
fn the_same_bytes_are_no_fault() {
    for (device, host) in [
        ("holder<int, true> m;", "holder<int, false> m;"),
        ("derived<true> m[2];", "derived<false> m[2];"),
        ("long m;", "unsigned long long m;"),
        ("colour m;", "int m;"),
        ("_Float16 m;", "unsigned short m;"),
        ("float *m;", "void *m;"),
        ("holder<int *, true> m;", "int *m;"),
        ("float4 m;", "quad m;"),
        ("long a; char b;", "long a; char b; int in_padding;"),
        ("int m; empty tag;", "int m; char other;"),
    ] {
        let done = check(device, host).exits(0);
        assert!(
            done.stderr.contains("0 findings"),
            "{device} against {host}: {}",
            done.stderr
        );
    }
}

#[test]
fn other_bytes_are_a_fault_that_no_header_repairs() {
    for (device, host) in [
        ("holder<int, true> m;", "holder<float, false> m;"),
        ("pair<int, short> m;", "pair<short, int> m;"),
        ("float *m;", "double *m;"),
        ("float *m;", "float **m;"),
        ("quad *m;", "empty *m;"),
        ("int a; int b;", "int b; int a;"),
        ("int a : 3;", "int a : 4;"),
        ("long a; char b; int in_padding;", "long a; char b;"),
        ("int a[2];", "int a[1]; int b;"),
    ] {
        check(device, host).exits(1).says("U0104");
        project(device, host).usn("header a.cpp -o a.h").exits(1);
    }
}

#[test]
fn what_the_host_has_beyond_a_parameter_is_repaired() {
    let project = project("long a;", "long a; long log[2];");
    project
        .usn("check a.cpp")
        .exits(1)
        .says("only the host has the member `v.log`")
        .says("`usn wrap` repairs this");
    project.usn("header a.cpp -o a.h").exits(0);
    let header = project.read("a.h");
    assert!(
        header.contains("kind_std_layout, 8, 0}") && header.contains("kind_std_layout, 8, 24}"),
        "{header}"
    );

    project.write("a.cpp", project.read("a.cpp").replace("value v,", "value (&v)[2],"));
    project.usn("header a.cpp -o a.h").exits(1).says("copied whole");
}

#[test]
fn a_cuda_argument_with_the_same_bytes_is_no_fault() {
    let source = |host: &str| {
        format!(
            "template <class T, bool> struct holder {{ T value; }};
             struct value {{\n#ifdef __CUDA_ARCH__\nholder<int, true> m;\n#else\n{host} m;\n#endif\n}};
             __attribute__((global)) void kernel(value) {{}}"
        )
    };
    let project = Project::new();
    project
        .write("a.cu", source("holder<int, false>"))
        .usn("check a.cu -- -nogpuinc")
        .exits(0);
    project
        .write("a.cu", source("holder<float, false>"))
        .usn("check a.cu -- -nogpuinc")
        .exits(1)
        .says("U0104");
}
