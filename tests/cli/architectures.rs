//! A command with several device compilations.

use serde_json::{Value, json};

use crate::project::Project;
use crate::support::{Peer, items, skipped_without};

const THREE: &str = "-- --offload-arch=sm_70 --offload-arch=sm_80 --offload-arch=sm_90";

/// A header that defines `N`, and a kernel whose name has it.
fn project(header: &str) -> Project {
    let project = Project::new();
    project.write("n.h", header).write(
        "a.cu",
        "#include \"n.h\"\ntemplate <int> __global__ void k() {}\nvoid f() { k<N><<<1, 1>>>(); }\n",
    );
    project
}

fn architectures_by_name(document: &Value) -> Value {
    let kernels = items(&document["units"][0]["kernels"]).iter();
    let entry = |kernel: &Value| {
        (
            kernel["name"].as_str().unwrap().to_owned(),
            kernel["architectures"].clone(),
        )
    };
    Value::Object(kernels.map(entry).collect())
}

#[test]
fn each_way_to_tell_architectures_apart_is_seen_with_any_cache() {
    let either = |condition: &str| format!("{condition}\n#define N 1\n#else\n#define N 0\n#endif\n");
    let at_least_80 = either("#if __CUDA_ARCH__ >= 800");
    for header in [
        at_least_80.clone(),
        either("#define AT_LEAST(n) (__CUDA_ARCH__ >= n)\n#if AT_LEAST(800)"),
        either("#if !defined(__CUDA_ARCH__)\n#elif __CUDA_ARCH__ > 750"),
        either("#define JOIN(a, b) a##b\n#if JOIN(__CUDA, _ARCH__) != 700"),
        "constexpr int N = __CUDA_ARCH__ >= 800;\n".to_owned(),
        format!(
            "#pragma push_macro(\"__CUDA_ARCH__\")\n#undef __CUDA_ARCH__\n#pragma pop_macro(\"__CUDA_ARCH__\")\n{at_least_80}"
        ),
    ] {
        let project = project(&header);
        project.usn("names a.cu -- --offload-arch=sm_70").exits(0);
        for option in ["--no-cache", "", ""] {
            let listed = project
                .usn(&format!("names --format json {option} a.cu {THREE}"))
                .exits(0);
            let expected = json!({"_Z1kILi0EEvv": ["sm_70"], "_Z1kILi1EEvv": ["sm_80", "sm_90"]});
            assert_eq!(architectures_by_name(&listed.json()), expected, "{header}");
        }
    }
}

#[test]
fn a_macro_that_only_one_architecture_has_tells_it_apart() {
    let project = project("#ifdef __gfx908__\n#define N 1\n#else\n#define N 0\n#endif\n");
    let flags = "-- -x hip --offload-arch=gfx906,gfx908,gfx90a";
    project
        .usn(&format!("names a.cu {flags}"))
        .exits(0)
        .prints("only for gfx908\n")
        .prints("only for gfx906, gfx90a\n");
    let checked = project
        .usn(&format!("check --format json a.cu {flags}"))
        .exits(1)
        .json();
    let errors = items(&checked["units"][0]["diagnostics"])
        .iter()
        .filter(|it| it["severity"] == "error");
    assert_eq!(
        errors.map(|it| &it["architectures"]).collect::<Vec<_>>(),
        [&json!(["gfx908"])]
    );
}

#[test]
fn a_compilation_with_no_answer_is_named() {
    project("#if __CUDA_ARCH__ == 900\n#error too new\n#endif\n#define N 0\n")
        .usn(&format!("check a.cu {THREE}"))
        .exits(2)
        .says("when compiled for sm_90");
}

#[test]
fn a_builtin_that_only_one_architecture_has_tells_it_apart() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    let project = project(
        "#define __global__ __attribute__((global))
         extern \"C\" int hipConfigureCall(int, int, int = 0, void * = 0);
         extern \"C\" int __hipPushCallConfiguration(int, int, int = 0, void * = 0);
         #if __has_builtin(__builtin_amdgcn_mfma_f32_32x32x1f32)\n#define N 1\n#else\n#define N 0\n#endif\n",
    );
    let flags = "-x hip -nogpuinc -nogpulib --offload-arch=gfx906,gfx908";
    for _ in 0..2 {
        let listed = project.usn(&format!("names --format json --compiler clang++-22 a.cu -- {flags}"));
        let expected = json!({"_Z1kILi0EEvv": ["gfx906"], "_Z1kILi1EEvv": ["gfx908"]});
        assert_eq!(architectures_by_name(&listed.exits(0).json()), expected);
    }
}

#[test]
fn no_header_serves_targets_that_disagree() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let project = Project::new();
    project.copy("tests/cases/flags/first_of_two_targets_error.cpp", "a.cpp");
    project
        .shell("\"$USN\" header --compiler icpx a.cpp -o a.h -- -fsycl -fsycl-targets=spir64_x86_64,spir64")
        .exits(2)
        .says("no one header can be right");
}
