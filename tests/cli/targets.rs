//! Targets and flags that change types. The names are those that Clang 22 gives.

use crate::project::Project;

fn named_by(declarations: &str, name: &str) -> Project {
    let templates = "template <unsigned long...> class N;\ntemplate <class> class T;";
    Project::with_source(&format!("{templates}\n{declarations}\nvoid f() {{ launch<{name}>([] {{}}); }}\n"))
}

#[test]
fn aarch64_aligns_unnamed_bit_fields_and_caps_vectors() {
    let declarations = "struct A { char c; int : 0; char d; };\ntypedef float V __attribute__((vector_size(32)));";
    let project = named_by(declarations, "N<sizeof(A), alignof(V)>");
    assert_eq!(project.names("a.cpp -- --target=aarch64-linux-gnu"), ["_ZTS1NIJLm8ELm16EEE"]);
}

#[test]
fn gnu_alignof_prefers_eight_bytes_on_32_bit_x86() {
    let project = named_by("struct A { double d; };", "N<alignof(double), __alignof__(double), __alignof__(A)>");
    assert_eq!(project.names("a.cpp -- --target=i686-linux-gnu"), ["_ZTS1NIJLm4ELm8ELm4EEE"]);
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
        assert_eq!(project.names(&format!("a.cpp -- --target={processor}-linux-gnu")), [name]);
    }
}

#[test]
fn a_flag_that_changes_the_language_is_refused() {
    let project = named_by("", "T<int>");
    project.usn("names a.cpp -- -fno-access-control").exits(2).says("`-fno-access-control` is not supported");
    assert_eq!(project.names("a.cpp -- -fno-access-control -faccess-control"), ["_ZTS1TIiE"]);
}

#[test]
fn microsoft_bit_fields_are_refused() {
    let project = named_by("struct A { char c : 1; int i : 1; };", "N<sizeof(A)>");
    project.usn("names a.cpp -- -mms-bitfields").exits(2).says("Microsoft's record layout");
}
