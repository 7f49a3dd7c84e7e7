//! What makes the `stable` scheme stable.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::project::Project;
use crate::support::{self, Peer, items, skipped_without};

const SEEDS: std::ops::Range<u64> = 0..40;

/// The text before and after the statements of a body. `@` stands for a number that is the body's own.
const SCOPES: &[(&str, &str)] = &[
    ("void plain@() {", "}"),
    ("inline void shared@(int) {", "}"),
    ("static void hidden@() {", "}"),
    ("namespace space@ { void nested() {", "} }"),
    ("struct Class@ { void method() const {", "} };"),
    (
        "template <class T> void generic@(T) {",
        "} void use@() { generic@(1); generic@('c'); }",
    ),
    ("void around@() { auto outer = [] {", "}; outer(); }"),
];

const SIGNATURES: &[&str] = &["()", "(int = 0)", "(float = 0, char = 0)"];

/// A program with a fixed list of kernels, which `noise` surrounds and launches in some order.
///
/// Each kernel has a line to itself, and the same line whatever the noise.
fn program(seed: u64, mut noise: Option<Rng>) -> String {
    let mut shape = Rng::with_seed(seed);
    let mut lines = Vec::new();
    for scope in 0..shape.usize(2..6) {
        let (open, close) = shape.choice(SCOPES).unwrap();
        lines.push(open.replace('@', &scope.to_string()));
        let mut uses = Vec::new();
        for kernel in 0..shape.usize(1..6) {
            let helpers = noise.as_mut().map(helpers).unwrap_or_default();
            let signature = shape.choice(SIGNATURES).unwrap();
            lines.push(format!("  {helpers} auto k{kernel} = []{signature} {{}};"));
            uses.push(format!("run(k{kernel});"));
            if noise.as_mut().is_some_and(Rng::bool) {
                uses.push(format!("(void)__builtin_unique_stable_name(decltype(k{kernel}));"));
            }
        }
        noise.iter_mut().for_each(|noise| noise.shuffle(&mut uses));
        lines.push(format!(
            "  {} {}",
            uses.join(" "),
            close.replace('@', &scope.to_string())
        ));
    }
    lines.join("\n") + "\n"
}

/// Lambdas that are no kernels, with the signatures that kernels have.
fn helpers(noise: &mut Rng) -> String {
    (0..noise.usize(0..3))
        .map(|_| format!("(void)[]{} {{}};", noise.choice(SIGNATURES).unwrap()))
        .collect()
}

/// The names of the kernels on each line.
fn names_by_line(source: &str, scheme: &str) -> BTreeMap<u64, Vec<String>> {
    let done = Project::with_source(source).usn(&format!("names --format json --scheme {scheme} a.cpp"));
    assert_eq!(done.code, Some(0), "{source}\n{}", done.stdout);
    let mut names = BTreeMap::<_, Vec<_>>::new();
    for kernel in items(&done.json()["units"][0]["kernels"]) {
        let line = kernel["location"]["line"].as_u64().unwrap();
        names
            .entry(line)
            .or_default()
            .push(kernel["name"].as_str().unwrap().to_owned());
    }
    names.values_mut().for_each(|names| names.sort());
    names
}

#[test]
fn other_lambdas_and_the_order_of_launches_and_questions_change_no_name() {
    let mut shifted_under_clang = 0;
    for seed in SEEDS {
        let [quiet, noisy] = [None, Some(Rng::with_seed(!seed))].map(|noise| program(seed, noise));
        assert_eq!(
            names_by_line(&quiet, "stable"),
            names_by_line(&noisy, "stable"),
            "seed {seed}:\n{noisy}"
        );
        shifted_under_clang += u64::from(names_by_line(&quiet, "clang") != names_by_line(&noisy, "clang"));
    }
    assert!(
        shifted_under_clang > SEEDS.end / 2,
        "the noise is too weak to show anything"
    );
}

#[test]
fn kernels_of_distinct_types_never_share_a_name() {
    for seed in SEEDS {
        let source = program(seed, Some(Rng::with_seed(!seed)));
        let names = names_by_line(&source, "stable");
        assert_eq!(
            names.len(),
            source.matches(" auto k").count(),
            "seed {seed} lost a kernel:\n{source}"
        );
        let all: Vec<_> = names.values().flatten().collect();
        assert_eq!(
            all.iter().collect::<BTreeSet<_>>().len(),
            all.len(),
            "seed {seed}:\n{source}"
        );
    }
}

#[test]
fn local_and_unnamed_functors_never_share_a_name() {
    let project = Project::with_source(
        "void f() {
           { struct Step { void operator()() const {} }; run(Step{}); }
           { struct Step { void operator()() const {} }; run(Step{}); }
           struct { void operator()() const {} } first;
           struct { void operator()() const {} } second;
           run(second); run(first);
         }",
    );
    assert_eq!(project.names("a.cpp").into_iter().collect::<BTreeSet<_>>().len(), 4);
}

#[test]
fn an_entry_point_makes_a_kernel() {
    let project = Project::new();
    project.write(
        "a.cpp",
        "template <class Name, class F> [[clang::sycl_kernel_entry_point(Name)]] void enter(F body) { body(); }
         void f() {
           auto helper = [] {};
           auto body = [] {};
           enter<decltype(body)>(body);
           enter<struct Named>([] {});
         }",
    );
    assert_eq!(project.names("a.cpp"), ["_ZTSZ1fvE5Named", "_ZTSZ1fvEUlvE10000_"]);
    assert_eq!(
        project.names("--scheme clang a.cpp"),
        ["_ZTSZ1fvE5Named", "_ZTSZ1fvEUlvE0_"]
    );
}

#[test]
fn a_constant_holds_the_name_that_a_later_launch_gives() {
    let project = Project::with_source(
        "constexpr int length(const char *text) { int n = 0; while (text[n]) ++n; return n; }
         template <int N> struct Sized {};
         inline void f() {
           auto first = [] {};
           auto second = [] {};
           constexpr const char *name = __builtin_unique_stable_name(decltype(second));
           (void)__builtin_unique_stable_name(Sized<length(name)>);
           run(second);
           run(first);
         }",
    );
    let report = project.usn("eval --format json a.cpp").exits(0).json();
    let values: Vec<_> = items(&report["units"][0]["evaluations"])
        .iter()
        .map(|found| &found["value"])
        .collect();
    assert_eq!(values, ["_ZTSZ1fvEUlvE10001_", "_ZTS5SizedILi19EE"]);
}

#[test]
fn a_host_only_logger_splits_the_sides_under_clang_alone() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let project = Project::new();
    project.copy("tests/cases/sycl/divergent_host_logger.cpp", "a.cpp");
    let names = |options: &str| {
        project.names(&format!(
            "{options} --compiler {} a.cpp -- -fsycl",
            support::icpx().display()
        ))
    };
    assert_eq!(names("--scheme clang --side device"), ["_ZTSZ4mainEUlvE_"]);
    assert_eq!(names("--scheme clang --side host"), ["_ZTSZ4mainEUlvE0_"]);
    assert_eq!(names("--scheme stable --side device"), ["_ZTSZ4mainEUlvE10000_"]);
    assert_eq!(names("--scheme stable --side host"), ["_ZTSZ4mainEUlvE10000_"]);
}

#[test]
fn cuda_sides_agree_although_one_has_extra_lambdas() {
    let project = Project::new();
    project.copy("tests/cases/cuda/prelude.h", "prelude.h");
    project.copy("tests/cases/cuda/divergent_lambda_count.cu", "count.cu");
    project.copy("tests/cases/cuda/divergent_enclosing_lambda.cu", "enclosing.cu");
    for file in ["count.cu", "enclosing.cu"] {
        let names =
            |scheme: &str, side: &str| project.names(&format!("--scheme {scheme} --side {side} {file} -- -nogpuinc"));
        assert_eq!(names("stable", "device").len(), 1);
        assert_eq!(names("stable", "device"), names("stable", "host"));
        assert_ne!(names("clang", "device"), names("clang", "host"));
    }
}
