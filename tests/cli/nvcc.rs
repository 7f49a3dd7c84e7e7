//! nvcc: its flags, its file ids, its projects, and the faults that it builds without a word.

use std::collections::BTreeSet;

use crate::project::Project;
use crate::support::{self, Done, Peer, items, kernel_names, skipped_without};

const ONCE: &str = "template <class F> __global__ void once(F f) { f(); }\n";

/// A project whose `a.cu` is `once` and `source`, if nvcc is installed.
fn project(source: &str) -> Option<Project> {
    let project = Project::new();
    project.write("a.cu", format!("{ONCE}{source}"));
    (!skipped_without(&[Peer::Nvcc])).then_some(project)
}

fn with_nvcc(project: &Project, command: &str, flags: &str) -> Done {
    let nvcc = support::nvcc();
    project.usn(&format!(
        "{command} --compiler {} -- --extended-lambda {flags}",
        nvcc.display()
    ))
}

fn names(project: &Project, arguments: &str, flags: &str) -> Vec<String> {
    let done = with_nvcc(project, &format!("names --format json {arguments}"), flags);
    kernel_names(&done.exits(0).json()["units"][0])
}

fn entries(ptx: &str) -> BTreeSet<String> {
    let names = ptx.split(".entry ").skip(1).filter_map(|rest| rest.split_once('('));
    names.map(|(name, _)| name.to_owned()).collect()
}

#[test]
fn a_file_without_headers_needs_no_nvcc() {
    let project = Project::new();
    project.write("a.cu", "static __attribute__((global)) void zero(float *) {}");
    assert_eq!(project.names("--scheme nvcc a.cu -- -nogpuinc"), ["_Z4zeroPf"]);
}

#[test]
fn only_cuda_has_nvccs_names() {
    let project = Project::with_source("int main() { run([] {}); }");
    project.usn("names --scheme nvcc a.cpp").exits(2).says("only for CUDA");
}

#[test]
fn a_missing_nvcc_is_reported() {
    let project = Project::new();
    project
        .write("a.cu", "")
        .usn("names --compiler absent/nvcc a.cu")
        .exits(2)
        .says("was not found");
}

#[test]
fn flags_mean_what_nvcc_says() {
    let Some(project) = project("") else { return };
    project
        .write("includes.rsp", "-Iinclude\r\n")
        .write("include/a.h", "template <int...> __global__ void k() {}\n")
        .write(
            "b.cpp",
            "#include <a.h>\ntemplate __global__ void k<__CUDA_ARCH__, A, B, C>();\n",
        );
    let flags = "-forward-unknown-to-host-compiler -DA=1,B=2 --options-file includes.rsp -Xcompiler=-fPIC,-DC=3 -O3 -t 4 \
        --generate-code=arch=compute_80,code=[compute_80,sm_80] -lineinfo -MD -MF b.d -x cu -c b.cpp -o b.o";
    assert_eq!(names(&project, "b.cpp", flags), ["_Z1kIJLi800ELi1ELi2ELi3EEEvv"]);
    assert!(!project.path("b.d").exists() && !project.path("b.o").exists());
    project.write("includes.rsp", "-Iabsent");
    with_nvcc(&project, "names b.cpp", flags).exits(2).says("a.h");
}

#[test]
fn options_of_nvccs_front_end_give_the_names_of_the_ptx() {
    let source = "void first() {}\nstatic __global__ void own() {}\nvoid run() { own<<<1, 1>>>(); }";
    let Some(project) = project(source) else { return };
    for flags in [
        "--use_fast_math --keep-device-functions -Wreorder -Wext-lambda-captures-this -diag-warn 177",
        "--extensible-whole-program",
    ] {
        let script = format!("{} {flags} -ptx -o - a.cu", support::nvcc().display());
        let built = entries(&project.shell(&script).exits(0).stdout);
        assert_eq!(BTreeSet::from_iter(names(&project, "a.cu", flags)), built);
    }
}

#[test]
fn a_depfile_lists_the_files_of_options() {
    let Some(project) = project("") else { return };
    project
        .write("one.rsp", "-DA --options-file inner.rsp")
        .write("two.rsp", "-DB")
        .write("three.rsp", "-DC")
        .write("inner.rsp", "-DD");
    let flags = "--options-file one.rsp,two.rsp -optf=three.rsp";
    with_nvcc(&project, "check -o a.json --depfile a.d a.cu", flags).exits(0);
    for file in ["one.rsp", "two.rsp", "three.rsp", "inner.rsp"] {
        assert!(project.read("a.d").contains(file), "{file}");
    }
}

#[test]
fn a_wrapper_is_known_by_its_answers() {
    let Some(project) = project("") else { return };
    let script = format!(
        "#!/bin/sh\ncase \" $* \" in *' -DHOST_ONLY '*) for word; do shift; [ $word = --dryrun ] || set -- \"$@\" $word; done\n\
        exec g++ \"$@\";; esac\nexec {} -x cu --extended-lambda -DTILE=4 \"$@\"\n",
        support::nvcc().display()
    );
    let entry = |file: &str, flag: &str| {
        let command = format!("./gpu-cxx {flag} -o {file}.o -c {file}");
        serde_json::json!({ "directory": project.root(), "file": file, "command": command })
    };
    let database = serde_json::json!([entry("a.cpp", "-O2"), entry("b.cpp", "-DHOST_ONLY")]);
    project
        .write("gpu-cxx", script)
        .write("compile_commands.json", database.to_string())
        .write("a.cpp", "static __global__ void zero(char (*)[TILE]) {}")
        .write("b.cpp", "int plain;");
    project.shell("chmod +x gpu-cxx").exits(0);
    let listing = project.usn("names --format json -p .").exits(0).json();
    assert_eq!(listing["scheme"], "nvcc");
    assert_eq!(kernel_names(&listing["units"][0]), ["_Z4zeroPA4_c"]);
    project.usn("check -p .").exits(0);
    project.shell("ls | grep -F .o").exits(1);
}

#[test]
fn flags_that_are_not_understood_are_refused() {
    let Some(project) = project("") else { return };
    with_nvcc(&project, "names a.cu", "--new-flag")
        .exits(2)
        .says("Unknown option");
    with_nvcc(&project, "names a.cu", "-Xcudafe --short_enums")
        .exits(2)
        .says("--short_enums");
}

#[test]
fn the_host_registers_the_last_architectures_names() {
    let source = "template <int> __global__ void k() {}\n#ifdef __CUDA_ARCH__\ntemplate __global__ void k<__CUDA_ARCH__>();\n#endif";
    let Some(project) = project(source) else { return };
    let flags = "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_75,code=sm_75";
    assert_eq!(names(&project, "a.cu", flags), ["_Z1kILi750EEvv", "_Z1kILi800EEvv"]);
    assert_eq!(names(&project, "--side host a.cu", flags), ["_Z1kILi750EEvv"]);
}

/// Each line is followed by `int z = 1;`, and has the end of the id that nvcc gave that file.
#[test]
fn the_file_is_named_after_its_first_external_definition() {
    let cases = [
        ("__global__ void k() {}", "_Z1kv"),
        ("__device__ int v;", "z"),
        ("int v{};", "v"),
        ("struct S { S(); }; S v;", "v"),
        ("struct S { ~S(); }; S v;", "v"),
        ("struct S { S() = default; }; S v;", "z"),
        ("const int v = 1;", "z"),
        ("extern const int v; const int v = 2;", "v"),
        ("auto v = 1;", "z"),
        ("struct S { static const int m = 1; }; const int S::m;", "_ZN1S1mE"),
        ("struct S { static constexpr int m = 1; }; constexpr int S::m;", "z"),
        ("struct S { S(); }; S::S() {}", "b3c50d0d"),
        ("struct S { S(); }; S::S() = default;", "z"),
        ("template <class T> void f() {} template <> void f<int>() {}", "z"),
        ("namespace { struct A {}; } void f(A *) {}", "z"),
        ("__attribute__((weak)) void f() {}", "z"),
        ("void f(); inline void f() {}", "z"),
        ("static void f(); void f() {}", "z"),
        ("auto f() { return 1; }", "z"),
        ("#ifndef __CUDA_ARCH__\nint main() {}\n#endif", "main"),
        ("struct __attribute__((abi_tag(\"t\"))) A {}; A v = {};", "_Z1vB1t"),
    ];
    let project = Project::new();
    for (first, end) in cases {
        let source = format!("{first}\nint z = 1;\nnamespace {{ __global__ void last() {{}} }}");
        project.write("a.cu", source);
        let flags = "-nogpuinc '-D__global__=__attribute__((global))' '-D__device__=__attribute__((device))'";
        let names = project.names(&format!("--scheme nvcc a.cu -- {flags}"));
        assert!(
            names
                .iter()
                .any(|name| name.ends_with(&format!("_4_a_cu_{end}4lastEv"))),
            "{first}: {names:?}"
        );
    }
}

#[test]
fn a_macro_may_expand_to_a_pragma() {
    let source = "#define UNROLL #pragma unroll\n#define PACKED #pragma pack(1)\nPACKED\nstruct S { char c; int n; };\n\
        template <int> __global__ void k() {}\nvoid run() {\nUNROLL\nfor (;;) k<sizeof(S)><<<1, 1>>>(); }";
    let Some(project) = project(source) else { return };
    assert_eq!(names(&project, "a.cu", ""), ["_Z1kILi5EEvv"]);
}

#[test]
fn a_process_id_is_shown_as_a_wildcard() {
    let Some(project) = project("namespace { __global__ void alone() {} }") else {
        return;
    };
    with_nvcc(&project, "names a.cu", "")
        .exits(0)
        .prints("_ZN*_GLOBAL__N__")
        .prints("_4_a_cu_*5aloneEv")
        .says("U0601");
    let early = "static void step() { once<<<1, 1>>>([] __device__ {}); }\nvoid run() { step(); }";
    project.write("a.cu", format!("{ONCE}{early}"));
    with_nvcc(&project, "names a.cu", "")
        .exits(0)
        .prints("_4_a_cu__Z3runv4stepEv");
    with_nvcc(&project, "names a.cu", "-rdc=true")
        .exits(0)
        .prints("_4_a_cu_*4stepEv")
        .says("U0601");
    let built = "_Z4onceIZN39_INTERNAL_0badcafe_4_a_cu_f4eee834_24984stepEvEUlvE_EvT_";
    with_nvcc(&project, &format!("explain {built} a.cu"), "-rdc=true")
        .exits(0)
        .prints("a.cu:2:");
    let again =
        "static __global__ void k() {}\nstatic void step() { k<<<1, 1>>>(); }\nvoid run() { step(); k<<<1, 1>>>(); }";
    project.write("a.cu", again);
    with_nvcc(&project, "names a.cu", "-rdc=true")
        .exits(0)
        .prints("_4_a_cu_*__Z1kv");
}

#[test]
fn a_snapshot_holds_in_another_checkout() {
    let source = "void first() {}\nnamespace { __global__ void k() {} }\nvoid run() { k<<<1, 1>>>(); }";
    let (Some(here), Some(there)) = (project(source), project(source)) else {
        return;
    };
    assert_ne!(names(&here, "a.cu", "-rdc=true"), names(&there, "a.cu", "-rdc=true"));
    with_nvcc(&here, "snapshot k.json a.cu --update", "-rdc=true").exits(0);
    there.write("k.json", here.read("k.json"));
    with_nvcc(&there, "snapshot k.json a.cu", "-rdc=true")
        .exits(0)
        .says("nvcc scheme");
    with_nvcc(&there, "snapshot k.json a.cu --update", "-rdc=true").exits(0);
    assert_eq!(here.read("k.json"), there.read("k.json"));
    there.write("a.cu", there.read("a.cu").replace("first", "other"));
    with_nvcc(&there, "snapshot k.json a.cu", "-rdc=true")
        .exits(1)
        .prints("first external definition");
}

#[test]
fn a_host_device_template_may_not_call_the_host() {
    let source = "int counted();\ntemplate <class T> __host__ __device__ T get() { return counted(); }\n\
        __global__ void k(int *p) { *p = get<int>(); }";
    let Some(project) = project(source) else { return };
    with_nvcc(&project, "check a.cu", "")
        .exits(1)
        .says("U0502")
        .says("a.cu:3:");
}

#[test]
fn a_discarded_extended_lambda_on_one_side_shifts_the_tags() {
    let source = "template <class T> void run() {\n#ifdef __CUDA_ARCH__\nif constexpr (false) [] __device__(int) {};\n#endif\n\
        once<<<1, 1>>>([] __device__ {});\n}\ntemplate void run<int>();";
    let Some(project) = project(source) else { return };
    with_nvcc(&project, "check a.cu", "")
        .exits(1)
        .says("extended lambdas")
        .says("only the device counts");
}

#[test]
fn an_extended_lambda_on_one_side_is_a_warning_if_it_shifts_nothing() {
    let source = "void run() {\nonce<<<1, 1>>>([] __device__ {});\n#ifndef __CUDA_ARCH__\n[] __device__ {};\n#endif\n}";
    let Some(project) = project(source) else { return };
    with_nvcc(&project, "check a.cu", "")
        .exits(0)
        .says("warning[U0602]")
        .says("a.cu:5:");
}

#[test]
fn a_kernel_may_not_depend_on_what_a_wrapper_changes() {
    let launcher = "#include <type_traits>\ntemplate <class> __global__ void k() {}\n\
        template <class F> void go(F) { k<KEY><<<1, 1>>>(); }\nvoid run(int x) { go([=] LAMBDA { return x * 1.0; }); }";
    let Some(project) = project("") else { return };
    let check = |key: &str, lambda: &str| {
        project.write("a.cu", launcher.replace("KEY", key).replace("LAMBDA", lambda));
        with_nvcc(&project, "check a.cu", "")
    };
    let (result, copyable) = (
        "std::invoke_result_t<F>",
        "typename std::is_trivially_copyable<F>::type",
    );
    check(result, "__device__").exits(1).says("wrapper");
    check(result, "__device__() -> double").exits(0);
    check(result, "__host__ __device__").exits(0);
    check(copyable, "__host__ __device__").exits(1).says("wrapper");
    check(copyable, "__device__").exits(0);
}

#[test]
fn the_hosts_symbols_stand_for_their_kernels() {
    let source = "namespace sim { struct Field { template <class T> void fill(T *p) const { [] {}();\n\
        once<<<1, 1>>>([=] __host__ __device__ { *p = 1; }); } }; }\n\
        static void step(int *p) { once<<<1, 1>>>([=] __device__ { *p = 2; });\n\
        once<<<1, 1>>>([=] __device__() -> int { return *p = 3; }); }\n\
        void step(float *p) { once<<<1, 1>>>([=] __device__ { *p = 4; }); }\n\
        void run(int *p) { sim::Field().fill(p); step(p); }";
    let Some(project) = project("") else { return };
    project
        .write("once.h", ONCE)
        .write("a.cu", format!("#include <once.h>\n{source}"));
    let nvcc = support::nvcc();
    project
        .shell(&format!("{} --extended-lambda -I. -c a.cu -o a.o", nvcc.display()))
        .exits(0);
    for options in ["", "--demangle"] {
        let script = format!(
            "nm {options} a.o | cut -c20- | grep -E '^(_ZL?4|void )once' | $USN filter --compiler {} a.cu -- --extended-lambda -I.",
            nvcc.display()
        );
        let labels = project.shell(&script).exits(0).stdout;
        let lines = labels
            .lines()
            .map(|label| label.split("a.cu:").skip(1).map(|rest| &rest[..1]).collect());
        assert_eq!(
            lines.collect::<BTreeSet<String>>(),
            ["3", "4", "5", "6"].map(String::from).into(),
            "{labels}"
        );
    }
}

const LISTS: &str = "\
cmake_minimum_required(VERSION 3.20)
project(demo CXX CUDA)
set(CMAKE_CUDA_ARCHITECTURES 70 80)
add_library(parts STATIC src/fill.cu src/relax.cu src/plain.cpp)
target_include_directories(parts PRIVATE include)
target_include_directories(parts SYSTEM PRIVATE vendor)
target_compile_definitions(parts PRIVATE TILE=4 \"TITLE=\\\"a b\\\"\")
target_compile_options(parts PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda --keep>)
set_target_properties(parts PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_STANDARD 17)
add_library(apart OBJECT src/apart.cpp)
set_source_files_properties(src/apart.cpp PROPERTIES LANGUAGE CUDA)
target_compile_options(apart PRIVATE --keep)
set_target_properties(apart PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
";

#[test]
fn a_cmake_project_has_the_names_of_its_ptx() {
    if skipped_without(&[Peer::Nvcc, Peer::CMakeAndNinja]) {
        return;
    }
    let project = Project::new();
    project
        .write("CMakeLists.txt", LISTS)
        .write("include/once.cuh", ONCE)
        .write("vendor/tile.cuh", "template <int, int> __global__ void tile() {}")
        .write("src/plain.cpp", "int plain() { return TILE; }")
        .write(
            "src/apart.cpp",
            "int level = 1;\nstatic __global__ void own() {}\nvoid apart() { own<<<1, 1>>>(); }",
        )
        .write(
            "src/fill.cu",
            "#include <tile.cuh>\nnamespace { __global__ void clear(int *) {} }\n\
            void fill(int *p) { clear<<<1, 1>>>(p); tile<TILE, sizeof(TITLE)><<<1, 1>>>(); }\n\
            #if __CUDA_ARCH__ >= 800\ntemplate __global__ void tile<8, 0>();\n#endif",
        )
        .write(
            "src/relax.cu",
            "#include \"once.cuh\"\nstatic void step(float *p) { once<<<1, 1>>>([=] __device__ { *p = 0; }); }\n\
            void relax(float *p) { step(p); }",
        );
    for (generator, build) in [("Ninja", "ninja"), ("Unix Makefiles", "make")] {
        let script = format!(
            "cmake -G '{generator}' -B {build} -DCMAKE_CUDA_COMPILER={} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >&2
            cmake --build {build} >&2; cat {build}/*.ptx",
            support::nvcc().display()
        );
        let built = entries(&project.shell(&script).exits(0).stdout);
        let listing = project.usn(&format!("names --format json -p {build}")).exits(0).json();
        let named: BTreeSet<_> = items(&listing["units"]).iter().flat_map(kernel_names).collect();
        assert_eq!((named.len(), &named), (5, &built));
        assert_eq!(listing["scheme"], "nvcc");
        project.usn(&format!("check -p {build}")).exits(0);
    }
}
