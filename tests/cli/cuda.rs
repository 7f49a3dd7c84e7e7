//! What `check` says about CUDA, beyond the lines that the conformance cases compare.

use serde_json::Value;

use crate::project::Project;
use crate::support::items;

fn project(source: &str) -> Project {
    let project = Project::new();
    project
        .copy("tests/cases/cuda/prelude.h", "prelude.h")
        .write("a.cu", format!("#include \"prelude.h\"\n{source}"));
    project
}

#[track_caller]
fn diagnostics(project: &Project, flags: &str, exit: i32) -> Vec<Value> {
    let report = project
        .usn(&format!("check --format json a.cu -- -nogpuinc {flags}"))
        .exits(exit)
        .json();
    items(&report["units"][0]["diagnostics"]).to_vec()
}

fn kinds(diagnostics: &[Value]) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    diagnostics
        .iter()
        .map(|it| format!("{} {}", text(&it["severity"]), text(&it["code"])))
        .collect()
}

#[test]
fn a_deferred_fault_has_the_calls_that_lead_to_it() {
    let project = project(
        "void log();
         inline __host__ __device__ void inner() { log(); }
         template <class T> __host__ __device__ void outer(T) { inner(); }
         __global__ void run() { outer(1); }",
    );
    let found = diagnostics(&project, "", 1);
    assert_eq!(kinds(&found), ["error U0502"]);
    let lines: Vec<_> = items(&found[0]["related"])
        .iter()
        .map(|it| it["location"]["line"].as_u64().unwrap())
        .collect();
    assert_eq!(lines, [2, 4, 5]);
}

#[test]
fn a_fault_of_both_sides_is_reported_once() {
    let project = project("void log(); __global__ void run() { log(); }");
    assert_eq!(kinds(&diagnostics(&project, "", 1)), ["error U0502"]);
}

#[test]
fn the_warning_flags_govern_a_captured_this() {
    let project = project(
        "template <class Body> __global__ void apply(Body body) { body(); }
         struct Counter { int hits; void bump() { apply<<<1, 1>>>([this] { ++hits; }); } };",
    );
    assert_eq!(kinds(&diagnostics(&project, "", 0)), ["warning U0505"]);
    assert_eq!(
        kinds(&diagnostics(&project, "-Werror=gpu-maybe-wrong-side", 1)),
        ["error U0505"]
    );
    assert!(diagnostics(&project, "-Wno-gpu-maybe-wrong-side", 0).is_empty());
}

#[test]
fn a_flag_allows_dynamic_initialization() {
    let project = project("__device__ int seed(); __device__ int state = seed();");
    assert_eq!(kinds(&diagnostics(&project, "-x hip", 1)), ["error U0503"]);
    assert!(diagnostics(&project, "-x hip -fgpu-allow-device-init", 0).is_empty());
}

#[test]
fn what_is_not_understood_is_refused_wherever_it_is_read() {
    assert_eq!(
        kinds(&diagnostics(&project("void drive() { unknown(); }"), "", 2)),
        ["error U0401"]
    );
    assert_eq!(
        kinds(&diagnostics(&project("__global__ void run() { unknown(); }"), "", 2)),
        ["error U0401"]
    );

    let project = project("#include <library.h>\n__global__ void run() { helper(); }");
    project.write(
        "system/library.h",
        "inline __host__ __device__ void helper() { unknown(); }",
    );
    assert_eq!(kinds(&diagnostics(&project, "-isystem system", 2)), ["error U0401"]);
}

#[test]
fn a_lambda_is_followed_through_a_library() {
    let project = project(
        "#include <library.h>
         void drive() { int total = 0; for_each([&] { ++total; }); }",
    );
    project.write(
        "system/library.h",
        "template <class F> __device__ void step(F f) { f(); }
         template <class F> __global__ void kernel(F f) { step(f); }
         template <class F> void for_each(F f) { kernel<<<1, 1>>>(f); }",
    );
    assert_eq!(kinds(&diagnostics(&project, "-isystem system", 1)), ["error U0505"]);
}

#[test]
fn a_kernel_that_the_host_leaves_out_still_takes_its_stable_number() {
    let project = project(
        "template <class Body> __global__ void apply(Body) {}
         void drive() {
           if (false) apply<<<1, 1>>>([] {});
           apply<<<1, 1>>>([] {});
         }",
    );
    let names = |side: &str| project.names(&format!("--side {side} a.cu -- -nogpuinc"));
    assert_eq!(
        names("device"),
        ["_Z5applyIZ5drivevEUlvE10000_EvT_", "_Z5applyIZ5drivevEUlvE10001_EvT_"]
    );
    assert_eq!(names("host"), ["_Z5applyIZ5drivevEUlvE10001_EvT_"]);
}
