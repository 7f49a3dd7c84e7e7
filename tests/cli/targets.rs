//! Targets and flags that change types. The names are those that Clang 22 gives.

use crate::project::Project;
use crate::support::{Peer, skipped_without};

fn named_by(declarations: &str, name: &str) -> Project {
    let templates = "template <unsigned long...> class N;\ntemplate <class> class T;";
    Project::with_source(&format!(
        "{templates}\n{declarations}\nvoid f() {{ launch<{name}>([] {{}}); }}\n"
    ))
}

#[test]
fn aarch64_aligns_unnamed_bit_fields_and_caps_vectors() {
    let declarations = "struct A { char c; int : 0; char d; };\ntypedef float V __attribute__((vector_size(32)));";
    let project = named_by(declarations, "N<sizeof(A), alignof(V)>");
    assert_eq!(
        project.names("a.cpp -- --target=aarch64-linux-gnu"),
        ["_ZTS1NIJLm8ELm16EEE"]
    );
}

#[test]
fn gnu_alignof_prefers_eight_bytes_on_32_bit_x86() {
    let project = named_by(
        "struct A { double d; };",
        "N<alignof(double), __alignof__(double), __alignof__(A)>",
    );
    assert_eq!(
        project.names("a.cpp -- --target=i686-linux-gnu"),
        ["_ZTS1NIJLm4ELm8ELm4EEE"]
    );
}

#[test]
fn each_target_has_its_own_va_list() {
    let project = named_by("", "T<__builtin_va_list>");
    for (processor, name) in [
        ("x86_64", "_ZTS1TIA1_13__va_list_tagE"),
        ("aarch64", "_ZTS1TISt9__va_listE"),
        ("riscv64", "_ZTS1TIPvE"),
        ("powerpc64le", "_ZTS1TIPcE"),
    ] {
        assert_eq!(
            project.names(&format!("a.cpp -- --target={processor}-linux-gnu")),
            [name]
        );
    }
}

/// A kernel named after all that differs between the hosts, and between a host and its devices.
const MODEL: &str = "\
struct Gap { char c; int : 0; char d; };
struct Unnamed { char c; int : 3; };
struct Nine { char bytes[9]; };
typedef float Vector __attribute__((vector_size(32)));
template <unsigned long...> __attribute__((global)) void k() {}
template __attribute__((global)) void k<sizeof(long double), alignof(long double), __LDBL_MANT_DIG__, sizeof(Gap),
  sizeof(Unnamed), alignof(Vector), alignof(_BitInt(128)), sizeof(_Atomic(Nine)), (char(-1) < 0), (wchar_t(-1) < 0),
  sizeof(__builtin_va_list)>();
";

#[test]
fn each_side_of_each_host_has_clangs_model() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    let project = Project::new();
    project.write("a.cpp", MODEL);
    for host in ["x86_64", "aarch64", "powerpc64le", "riscv64"] {
        for (language, side) in [("cuda", "host"), ("cuda", "device"), ("hip", "device")] {
            let flags = format!("--target={host}-linux-gnu -x {language} -nogpuinc -nogpulib");
            let code = project
                .shell(&format!(
                    "clang++-22 {flags} --cuda-{side}-only -S -emit-llvm a.cpp -o -"
                ))
                .exits(0);
            let stubless = code.stdout.replace("_Z16__device_stub__k", "_Z1k");
            for compiler in ["", "--compiler clang++-22"] {
                let names = project.names(&format!("a.cpp --side {side} {compiler} -- {flags}"));
                assert!(
                    stubless.contains(&format!("@{}(", names[0])),
                    "{compiler} {flags} {side}: {names:?}\n{stubless}"
                );
            }
        }
    }
}

#[test]
fn only_dpcpps_device_keeps_the_hosts_long_double() {
    let project = named_by("", "N<sizeof(long double)>");
    assert_eq!(project.names("a.cpp -- -fsycl"), ["_ZTS1NIJLm16EEE"]);
    if !skipped_without(&[Peer::Clang]) {
        assert_eq!(
            project.names("a.cpp --compiler clang++-22 -- -fsycl"),
            ["_ZTS1NIJLm8EEE"]
        );
    }
}

#[test]
fn a_size_that_the_compiler_contradicts_is_refused() {
    if !skipped_without(&[Peer::Clang]) {
        let done =
            named_by("", "T<int>").usn("names a.cpp --compiler clang++-22 -- --target=x86_64-linux-android -m32");
        done.exits(2).says("the size that `long double` has");
    }
}

#[test]
fn a_flag_that_changes_the_language_is_refused() {
    let project = named_by("", "T<int>");
    project
        .usn("names a.cpp -- -fno-access-control")
        .exits(2)
        .says("`-fno-access-control` is not supported");
    assert_eq!(
        project.names("a.cpp -- -fno-access-control -faccess-control"),
        ["_ZTS1TIiE"]
    );
}

#[test]
fn microsoft_bit_fields_are_refused() {
    let project = named_by("struct A { char c : 1; int i : 1; };", "N<sizeof(A)>");
    project
        .usn("names a.cpp -- -mms-bitfields")
        .exits(2)
        .says("Microsoft's record layout");
}
