//! `names --params`, `check` and `header` on SYCL, with no library.

use std::fs;
use std::time::{Duration, SystemTime};

use crate::project::Project;
use crate::support::items;

const ACCESSOR: &str = "template <class T, int Dimensions, int Mode, int Target>
class __attribute__((sycl_special_class)) [[__sycl_detail__::sycl_type(accessor)]] accessor { T *data; long size; };
using cells = accessor<int, 2, 0, 2014>;
";

const SWAPPED: &str = "\
void f(int *out, char small, long large) {
  auto body = [=] {
#ifdef __SYCL_DEVICE_ONLY__
    *out = small + large;
#else
    *out = large + small;
#endif
  };
  LAUNCH;
}
";

const SHIFTED: &str = "\
int main() {
#ifndef __SYCL_DEVICE_ONLY__
  [] {}();
#endif
  run([] {});
}
";

#[test]
fn what_holds_a_special_type_is_split() {
    let project = Project::with_source(&format!(
        "{ACCESSOR}struct grid {{ int *raw; cells planes[2]; }};
         struct plain {{ int *raw; }};
         void f(grid g, plain p, int *direct) {{ run([g, p, direct] {{}}); }}"
    ));
    let names = project.usn("names --params --format json a.cpp").exits(0).json();
    let params = items(&names["units"][0]["kernels"][0]["params"]).iter();
    let rows: Vec<_> = params
        .map(|p| format!("{} {} {} {}", p["path"], p["kind"], p["info"], p["offset"]))
        .collect();
    let expected = [
        r#""g.raw" "std_layout" 8 0"#,
        r#""g.planes[0]" "accessor" 6110 8"#,
        r#""g.planes[1]" "accessor" 6110 24"#,
        r#""p" "std_layout" 8 40"#,
        r#""direct" "pointer" 8 48"#,
    ];
    assert_eq!(rows, expected);
}

#[test]
fn too_many_parameters_are_refused() {
    let source = format!("{ACCESSOR}struct many {{ cells all[1L << 40]; }};\nvoid f(many &m) {{ run(m); }}");
    let project = Project::with_source(&source.replace("};\nvoid", "void operator()() const; };\nvoid"));
    assert_eq!(
        project
            .usn("names --params a.cpp")
            .exits(2)
            .says("U0005")
            .says("65,536")
            .stdout,
        ""
    );
}

#[test]
fn swapped_captures_get_the_hosts_offsets() {
    let project = Project::with_source(&SWAPPED.replace("LAUNCH", "run(body)"));
    project.snapshot("check_swapped_captures", "check a.cpp");
    project.usn("header a.cpp -o a.h").exits(0).says("repaired");
    crate::project::snapshot("header_swapped_captures", &project.read("a.h"));
}

#[test]
fn a_swap_inside_one_parameter_has_no_header() {
    let project = Project::with_source(&SWAPPED.replace("LAUNCH", "run([body] { body(); })"));
    project
        .usn("header a.cpp -o a.h --footer f.h --depfile a.d")
        .exits(1)
        .says("U0104")
        .says("copied whole");
    assert!(
        ["a.h", "f.h", "a.d"]
            .iter()
            .all(|output| !project.path(output).exists())
    );
}

#[test]
fn members_that_differ_at_equal_size_are_found() {
    let project = Project::with_source(
        "struct value {\n#ifdef __SYCL_DEVICE_ONLY__\n  float n;\n#else\n  int n;\n#endif\n};
         void f(value v) { run([v] {}); }",
    );
    project
        .usn("check a.cpp")
        .exits(1)
        .says("`v.n` is `float` on the device and `int` on the host");
    project.usn("check --side device a.cpp").exits(0);
}

#[test]
fn only_the_hosts_extra_kernel_is_a_fault() {
    let source =
        "void f() {\n#ifndef __SYCL_DEVICE_ONLY__\n  launch<class A>([] {});\n#endif\n  launch<class B>([] {});\n}\n";
    Project::with_source(source).snapshot("check_host_only_kernel", "check a.cpp");
    Project::with_source(&source.replace("ifndef", "ifdef"))
        .usn("check a.cpp")
        .exits(0);
}

#[test]
fn the_condition_around_a_macro_is_shown() {
    let source = "#ifdef __SYCL_DEVICE_ONLY__\n#define TRACE\n#else\n#define TRACE [] {}()\n#endif
void f() {\n  TRACE;\n  run([] {});\n}\n";
    Project::with_source(source)
        .usn("check a.cpp")
        .exits(1)
        .says("depends on `#ifdef __SYCL_DEVICE_ONLY__ … #else`");
}

#[test]
fn arguments_that_cannot_go_to_the_device_are_named_by_path() {
    let project = Project::with_source(
        "struct owner { ~owner(); };
struct outer { int n; owner inner[2]; };
void f(outer o, int n) { run([o, &n] {}); }
struct widget { int n; void g() { run([=] { (void)n; }); } };
",
    );
    project.snapshot("check_arguments", "check a.cpp");
}

#[test]
fn a_program_can_vouch_for_a_type() {
    let source =
        "namespace sycl { template <class> struct is_device_copyable { static constexpr bool value = false; }; }
        struct owner { ~owner(); };
        template <> struct sycl::is_device_copyable<owner> { static constexpr bool value = true; };
        void f(owner o) { run([o] {}); }";
    Project::with_source(source).usn("check a.cpp").exits(0);
    Project::with_source(&source.replace("true", "false"))
        .usn("check a.cpp")
        .exits(1)
        .says("U0106");
}

/// The verdicts are DPC++ 2025.3's.
#[test]
fn an_argument_needs_only_a_trivial_copy_constructor_and_destructor() {
    for (members, code) in [
        ("S(const S &) = default; S &operator=(const S &);", 0),
        ("S(const S &) = default; S(S &&);", 0),
        ("S(const S &);", 1),
        ("S(const S &) = default; ~S();", 1),
    ] {
        let source = format!("struct S {{ int n; {members} }};\nvoid f(S s) {{ run([s] {{}}); }}");
        Project::with_source(&source).usn("check a.cpp").exits(code);
    }
}

#[test]
fn a_class_that_is_split_vouches_for_its_members() {
    let source =
        "namespace sycl { template <class> struct is_device_copyable { static constexpr bool value = false; }; }
        struct owner { ~owner(); };
        struct view { cells c; owner o; };
        template <> struct sycl::is_device_copyable<view> { static constexpr bool value = true; };
        void f(view v) { run([v] {}); }";
    let source = format!("{ACCESSOR}{source}");
    Project::with_source(&source).usn("check a.cpp").exits(0);
    Project::with_source(&source.replace("true", "false"))
        .usn("check a.cpp")
        .exits(1)
        .says("`v.o` has the type `owner`");
}

#[test]
fn a_misspelled_name_is_an_error_that_the_header_repairs() {
    let project = Project::with_source("template <auto> class Tag;\nvoid f() { launch<Tag<1L>>([] {}); }");
    project
        .usn("check a.cpp")
        .exits(1)
        .says("error[U0107]")
        .says("usn wrap");
    project.usn("header a.cpp -o a.h").exits(0);
    assert!(project.read("a.h").contains("KernelInfo<::Tag<static_cast<long>(1)>>"));
}

/// DPC++ 2025.3 prints the first as they are, and `3u` as `3`.
#[test]
fn an_auto_value_is_misspelled_only_where_it_loses_its_type() {
    for (value, code) in [
        ("1", 0),
        ("-5", 0),
        ("true", 0),
        ("nullptr", 0),
        ("3u", 1),
        ("short(4)", 1),
    ] {
        let source = format!("template <auto> class Tag;\nvoid f() {{ launch<Tag<{value}>>([] {{}}); }}");
        Project::with_source(&source).usn("check a.cpp").exits(code);
    }
}

#[test]
fn two_programs_may_share_a_name() {
    let project = Project::new();
    let program = |body: &str| format!("class K;\nint main(int n, char **) {{ launch<K>([=] {{ {body} }}); }}");
    project
        .source("a.cpp", &program(""))
        .source("b.cpp", &program("(void)n;"));
    project.usn("check a.cpp b.cpp").exits(0);
    project.source("b.cpp", &program("").replace("main", "other"));
    project.usn("check a.cpp b.cpp").exits(1).says("U0101");
}

#[test]
fn an_unchanged_header_keeps_its_time_stamp() {
    let project =
        Project::with_source("#ifndef __SYCL_DEVICE_ONLY__\n#include \"host.h\"\n#endif\nvoid f() { run([] {}); }");
    project
        .write("host.h", "")
        .usn("header a.cpp -o a.h --depfile a.d")
        .exits(0);
    assert_eq!(project.read("a.d"), "a.h: \\\n  a.cpp \\\n  host.h\n");
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000);
    fs::File::options()
        .write(true)
        .open(project.path("a.h"))
        .unwrap()
        .set_modified(long_ago)
        .unwrap();
    project.usn("header a.cpp -o a.h").exits(0);
    assert_eq!(fs::metadata(project.path("a.h")).unwrap().modified().unwrap(), long_ago);
}

#[test]
fn a_footer_needs_the_prefix_of_internal_variables() {
    let project = Project::with_source(
        "template <class T> struct [[__sycl_detail__::sycl_type(specialization_id)]] id {};
         namespace tune { namespace { constexpr id<int> depth; } inline constexpr id<int> width; }",
    );
    project
        .usn("header a.cpp -o a.h --footer f.h")
        .exits(2)
        .says("-fsycl-unique-prefix");
    project
        .usn("header a.cpp -o a.h --footer f.h -- -Xclang -fsycl-unique-prefix=p")
        .exits(0);
    crate::project::snapshot("footer_specialization_constants", &project.read("f.h"));
}

#[test]
fn a_shifted_kernel_is_keyed_by_the_hosts_name() {
    let project = Project::with_source(SHIFTED);
    project.usn("header a.cpp -o a.h").exits(0).says("U0108");
    let header = project.read("a.h").replace("','", "");
    assert!(
        header.contains("KernelInfoData<'_ZTSZ4mainEUlvE0_'>") && header.contains("\"_ZTSZ4mainEUlvE_\""),
        "{header}"
    );
}

#[test]
fn a_null_pointer_type_in_a_name_is_refused_where_dpcpp_refuses_it() {
    let check = |launch: &str| {
        let declarations = "using N = decltype(nullptr);\ntemplate <class...> class K;\ntemplate <auto> class V;
            template <class T> struct F { void operator()() const {} };\ntemplate <class T> void g() { run([] {}); }";
        Project::with_source(&format!("{declarations}\nvoid f() {{ {launch}; }}")).usn("check a.cpp")
    };
    for refused in ["launch<N>([] {})", "launch<K<int, K<const N>>>([] {})", "run(F<N>{})"] {
        check(refused).exits(1).says("U0105").says("`std::nullptr_t`");
    }
    for accepted in [
        "launch<K<N *>>([] {})",
        "launch<K<void(N)>>([] {})",
        "launch<V<nullptr>>([] {})",
        "g<N>()",
    ] {
        check(accepted).exits(0);
    }
}

#[test]
fn a_kernel_is_explicit_simd_by_its_own_call_operator() {
    let is_esimd = |source: &str| {
        let project = Project::with_source(&source.replace("SIMD", "__attribute__((sycl_explicit_simd))"));
        project.usn("header a.cpp -o a.h").exits(0);
        project.read("a.h").contains("isESIMD() { return true; }")
    };
    assert!(is_esimd("void f() { run([]() SIMD {}); }"));
    assert!(is_esimd(
        "struct F { int n{}; void operator()() const SIMD; };\nvoid f() { run(F{}); }"
    ));
    assert!(!is_esimd(
        "struct F { SIMD void other() {} void operator()() const {} };\nvoid f() { run(F{}); }"
    ));
    assert!(!is_esimd("void f() { run([] { []() SIMD {}(); }); }"));
}

#[test]
fn a_special_class_of_no_known_kind_is_refused() {
    let source = "struct __attribute__((sycl_special_class)) news { int *p; };\nvoid f(news n) { run([n] {}); }";
    Project::with_source(source)
        .usn("names --params a.cpp")
        .exits(2)
        .says("U0407")
        .says("no known kind");
}
