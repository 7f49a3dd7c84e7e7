//! A fixed batch of generated programs, and some written ones, on which `usn` must agree with each reference compiler.

#[path = "../support/mod.rs"]
mod support;

use std::io::Write;

use usn_differential::{Bench, Cases, Profile, Verdict, generate};

/// None if the profile's compiler is missing.
fn bench(profile: Profile) -> Option<Bench> {
    let cases = Cases::read(&support::repository().join("tests/cases")).unwrap();
    let bench = Bench {
        usn: support::USN.into(),
        peers: support::peers(),
        cases,
    };
    if !bench.has_reference(profile) && std::env::var_os("USN_REQUIRE_PEERS").is_none() {
        // Written past the test harness, which would hide it.
        let _ = writeln!(
            std::io::stderr(),
            "skipped a {profile} batch: .ci/install-peers installs its compiler"
        );
        return None;
    }
    Some(bench)
}

fn agrees(profile: Profile, programs: u64) {
    let Some(bench) = bench(profile) else { return };
    let (mut compared, mut misses) = (0, String::new());
    let mut note = |seeds: std::ops::Range<u64>, verdict| match verdict {
        Verdict::Right(_) => compared += seeds.end - seeds.start,
        Verdict::Rejected(_) => {}
        verdict => misses += &format!("{profile} {}: {verdict}\n", seeds.start),
    };
    bench.judge_seeds(profile, 0..programs, &mut note).unwrap();
    assert!(misses.is_empty(), "docs/testing.md says how to reduce these:\n{misses}");
    assert!(
        compared * 10 >= programs * 8,
        "the compiler accepted only {compared} of {programs} programs"
    );
}

#[test]
fn clang_scheme_agrees_with_clang_22() {
    agrees(Profile::Clang, 60);
}

#[test]
fn stable_scheme_agrees_with_clang_13() {
    agrees(Profile::Stable, 40);
}

#[test]
fn location_scheme_agrees_with_clang_11() {
    agrees(Profile::Location, 40);
}

#[test]
fn cuda_names_agree_with_clang_22() {
    agrees(Profile::Cuda, 40);
}

#[test]
fn launches_through_libraries_agree_with_clang_22() {
    agrees(Profile::Library, 150);
}

#[test]
fn mutants_agree_with_clang_22() {
    agrees(Profile::Mutant, 150);
}

#[test]
fn nvcc_scheme_agrees_with_nvcc() {
    agrees(Profile::Nvcc, 200);
}

#[test]
fn layouts_agree_with_dpcpp() {
    agrees(Profile::Layout, 12);
}

#[test]
fn probes_agree_with_clang_22() {
    let Some(bench) = bench(Profile::Cuda) else { return };
    let (prelude, probes) = include_str!("probes.cu").split_once("// ----\n").unwrap();
    let mut misses = String::new();
    for probe in probes.split("\n\n") {
        match bench.judge(Profile::Cuda, &format!("{prelude}{probe}")).unwrap() {
            Verdict::Right(_) => {}
            verdict => misses += &format!("{probe}\n{verdict}\n\n"),
        }
    }
    assert!(misses.is_empty(), "{misses}");
}

#[test]
fn a_seed_decides_its_program() {
    assert_eq!(generate(Profile::Clang, 7), generate(Profile::Clang, 7));
    assert_ne!(generate(Profile::Clang, 7), generate(Profile::Clang, 8));
}
