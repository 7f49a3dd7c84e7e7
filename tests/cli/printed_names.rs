//! `explain` and `filter` on names as demanglers and profilers print them.

use crate::project::Project;
use crate::support;

const SOURCE: &str = "\
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
struct dim3 { dim3(unsigned); }; extern \"C\" int __cudaPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = 0);
#include <each.h>
__global__ void fill(const float *, unsigned long) {}
__global__ void fill(double *, unsigned long) {}
template <unsigned N, bool B> __global__ void tile() {}
template __global__ void tile<4, true>();
namespace { __global__ void clear(int *) {} }
template <class T> void step(T *) {
  each<<<1, 1>>>([] __device__(int) {});
  each<<<1, 1>>>([] __device__(int) {});
}
void run(float *p) { step(p); }
";

/// What `c++filt`, `llvm-cxxfilt` and `cu++filt` print for one symbol, with the line of its origin.
const SPELLINGS: [(&str, u32); 15] = [
    ("_Z4eachIZ4stepIfEvPT_EUliE0_EvS1_", 12),
    (
        "void each<step<float>(float*)::{lambda(int)#2}>(step<float>(float*)::{lambda(int)#2})",
        12,
    ),
    ("void each<void step<float>(float*)::'lambda0'(int)>(float)", 12),
    ("void each<void step<float>(T1 *)::[lambda(int) (instance 2)]>(T1)", 12),
    ("void each<void step<float>(float*)::'lambda'(int)>(float)", 11),
    (
        "void each<__nv_dl_wrapper_t<__nv_dl_tag<void (*)(float*), &(void step<float>(float*)), 2u>> >(float)",
        12,
    ),
    ("fill(float const*, unsigned long)", 5),
    ("fill(const float *, unsigned long)", 5),
    ("fill(double*, unsigned long)", 6),
    ("__device_stub__Z4fillPdm(double*, unsigned long)", 6),
    ("void tile<4u, true>()", 7),
    ("void tile<(unsigned int)4, (bool)1>()", 7),
    ("(anonymous namespace)::clear(int*)", 9),
    ("<unnamed>::clear(int *)", 9),
    ("_ZN35_GLOBAL__N__0badcafe_4_a_cu__Z1fv125clearEPi", 9),
];

fn project() -> Project {
    let project = Project::new();
    project.write("a.cu", SOURCE);
    project.write("each.h", "template <class F> __global__ void each(F) {}");
    project
}

fn filtered(project: &Project, arguments: &str, input: &str) -> String {
    let mut command = project.command(&format!("filter {arguments}"));
    support::run_with_input(&mut command, input.as_bytes()).exits(0).stdout
}

#[test]
fn every_spelling_stands_for_its_kernel() {
    let project = project();
    for (name, line) in SPELLINGS {
        let mut explain = project.command("explain --format json");
        let done = support::run(explain.args([name, "a.cu", "--", "-nogpuinc", "-I."])).exits(0);
        assert_eq!(
            support::items(&done.json()["units"][0]["explanations"]).len(),
            1,
            "{name}"
        );
        let label = filtered(&project, "a.cu -- -nogpuinc -I.", &format!("12 us  {name} [3]\n"));
        let place = format!("a.cu:{}:", line);
        assert!(label.starts_with("12 us  ") && label.ends_with(" [3]\n"), "{label}");
        assert!(label.contains(&place) && !label.contains(" or "), "{name}: {label}");
        assert!(!label.contains("]("), "{label}");
    }
}

#[test]
fn other_kernels_are_left_alone() {
    let others = "fill(int*, unsigned long)\nvoid tile<5u, true>()\nvoid each<step<int>(int*)::{lambda(int)#2}>(int)\n\
        _ZN35_GLOBAL__N__0badcafe_4_b_cu__Z1fv125clearEPi\nwe fill a < b (of tile) > c\n";
    assert_eq!(filtered(&project(), "a.cu -- -nogpuinc -I.", others), others);
}

#[test]
fn a_name_without_parameters_explains_every_overload() {
    let done = project()
        .usn("explain --format json fill a.cu -- -nogpuinc -I.")
        .exits(0);
    assert_eq!(support::items(&done.json()["units"][0]["explanations"]).len(), 2);
}

#[test]
fn a_sycl_name_is_found_demangled_and_on_the_host() {
    let project = Project::with_source("int main() {\n#ifndef __SYCL_DEVICE_ONLY__\n[] {}();\n#endif\nrun([] {}); }");
    for name in [
        "typeinfo name for main::{lambda()#1}",
        "main::'lambda'()",
        "Typeinfo name for main::[lambda() (instance 1)]",
        "_ZTSZ4mainEUlvE0_",
    ] {
        assert_eq!(filtered(&project, "a.cpp", name), "lambda in main() [a.cpp:7:5]");
        support::run(project.command("explain").args([name, "a.cpp"]))
            .exits(0)
            .prints("a.cpp:7:5");
    }
}

#[test]
fn a_csv_file_stays_valid() {
    let table = "\u{feff}_Z4fillPKfm,Calls\r\n_Z4fillPdm,1\r\n\"fill(const float *, unsigned long)\",2\r\n\
        \"a \"\"b\"\"\n_Z4fillPdm\",3\r\nin _Z4tileILj4ELb1EEvv twice,4";
    for arguments in ["a.cu -- -nogpuinc -I.", ""] {
        let output = filtered(&project(), arguments, table);
        let mut reader = csv::Reader::from_reader(output.as_bytes());
        let calls: Vec<_> = reader.records().map(|row| row.unwrap()[1].to_owned()).collect();
        assert_eq!(calls, ["1", "2", "3", "4"]);
        assert!(!output.contains("_Z") && output.starts_with('\u{feff}'), "{output}");
    }
}

#[test]
fn a_list_of_names_keeps_its_commas_and_a_column_does_not() {
    let filter = |input| filtered(&Project::new(), "", input);
    assert_eq!(filter("_Z4fillPdm\n"), "fill(double*, unsigned long)\n");
    assert_eq!(filter("Name\n_Z4fillPdm\n"), "Name\nfill(double*; unsigned long)\n");
}

#[test]
fn long_names_are_shortened_from_the_names_alone() {
    let name = |policy: &str, number: u32| {
        format!(
            "void lib::v2::detail::for_each<lib::v2::{policy}, long, lib::v2::wrapper<long, flip(int, float)::\
            {{lambda(float&)#{number}}}> >(long)\n"
        )
    };
    let input = [name("small", 2), name("large", 2), name("small", 3), name("small", 2)].concat();
    let output = filtered(&Project::new(), "", &input);
    let labels: Vec<_> = output.lines().collect();
    assert!(
        labels[0].starts_with("for_each<lambda 2 in flip> #") && labels[0].len() < 40,
        "{output}"
    );
    assert!(
        labels[0] != labels[1] && labels[0] != labels[2] && labels[0] == labels[3],
        "{output}"
    );
    let short = "_Z4fillPdm took 3 ms (of 5)\n";
    assert_eq!(
        filtered(&Project::new(), "", short),
        "fill(double*, unsigned long) took 3 ms (of 5)\n"
    );
}

#[test]
fn unbalanced_and_deep_text_is_copied() {
    let text = [
        "a<".repeat(100_000),
        "f(".repeat(50_000) + &")".repeat(50_000),
        "{lambda} [lambda] _Z ::".into(),
    ];
    let text = text.join("\n");
    assert!(filtered(&Project::new(), "", &text) == text);
}

/// Symbols that demanglers print in their own ways, each with what one of them prints.
const DISPUTED: [(&str, &str); 10] = [
    (
        "_ZTSZZ4mainENKUl1AIiEE_clES0_EUlvE_",
        "typeinfo name for main::{lambda(A<int>)#1}::operator()(A<int>) const::{lambda()#1}",
    ),
    (
        "_ZTSZ4stepIiEvT_EUlS0_E_",
        "typeinfo name for void step<int>(int)::'lambda'(int)",
    ),
    (
        "_ZTSZ4mainEUlTyT_E_",
        "typeinfo name for main::'lambda'<typename $T>($T)",
    ),
    (
        "_ZTSZ4mainEUlTpTni1AIJXspT_EEEE_",
        "typeinfo name for main::{lambda<int... $N0>(A<($N0)...>)#1}",
    ),
    (
        "_Z4evenILi4EENSt9enable_ifIXaagtT_Li1EeqrmT_Li2ELi0EEvE4typeEv",
        "std::enable_if<T1>(int)1&&T1%(int)2==(int)0, void>::type even<(int)4>()",
    ),
    ("_Z1kIN1SUt_EEvv", "void k<S::{unnamed type#1}>()"),
    ("_Z1kIN1SUt0_EEvv", "void k<S::'unnamed0'>()"),
    ("_Z1kIN1SUt1_EEvv", "void k<S::[unnamed type (instance 3)]>()"),
    ("_Z1kIZ1fvE1S_0Evv", "void k<f()::S (instance 2)>()"),
    (
        "_Z1kIZN1S1fEiEd_UlvE_Evv",
        "void k<S::f(int)::{default arg#1}::{lambda()#1}>()",
    ),
];

#[test]
fn a_name_is_found_where_demanglers_disagree() {
    let kernel = |(line, (name, _)): (usize, &(&str, &str))| {
        let location = serde_json::json!({ "file": "a.cu", "line": line, "column": 1 });
        serde_json::json!({ "name": name, "description": "kernel", "location": location })
    };
    let kernels: Vec<_> = (1..).zip(&DISPUTED).map(kernel).collect();
    let units = serde_json::json!([{ "file": "a.cu", "kernels": kernels }]);
    let table = serde_json::json!({ "format": 1, "scheme": "clang", "side": "device", "units": units });
    let project = Project::new();
    project.write("k.json", table.to_string());
    for (line, (_, printed)) in (1..).zip(DISPUTED) {
        assert_eq!(filtered(&project, "k.json", printed), format!("kernel [a.cu:{line}:1]"));
    }
}
