//! Past a limit `usn` names it and the place, and exits 2. Long but flat code just works.

use crate::project::Project;
use crate::support::{self, items};

const KERNEL: &str = "run([] {});";

#[track_caller]
fn assert_past_limit(source: &str, limit: &str) {
    Project::with_source(source)
        .usn("names a.cpp")
        .exits(2)
        .says("U0005")
        .says("a.cpp:")
        .says(limit);
}

#[track_caller]
fn assert_one_kernel(source: &str, flags: &str) {
    let names = Project::with_source(source).names(&format!("a.cpp -- {flags}"));
    assert_eq!(names.len(), 1);
}

/// A launch whose kernel's name holds the value of `expression`.
fn named_by(expression: &str) -> String {
    format!("template <long> class K;\nvoid f() {{ launch<K<{expression}>>([] {{}}); }}\n")
}

#[test]
fn a_file_that_includes_itself() {
    assert_past_limit("#include __FILE__\n", "include");
}

#[test]
fn a_macro_that_doubles_forty_times() {
    let macros: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    assert_past_limit(&format!("#define M0 ;\n{macros}void f() {{ M40 {KERNEL} }}\n"), "macro");
}

#[test]
fn text_that_macros_paste() {
    let calls = format!("{}x{}", "TWICE(".repeat(40), ")".repeat(40));
    assert_past_limit(
        &format!("#define JOIN(a) a##a\n#define TWICE(a) JOIN(a)\nint {calls};\n"),
        "64 MiB",
    );
}

#[test]
fn macro_calls_within_macro_arguments() {
    let calls = format!("{}1{}", "SAME(".repeat(300), ")".repeat(300));
    assert_past_limit(&format!("#define SAME(a) a\nint n = {calls};\n"), "macro nesting");
}

#[test]
fn nesting_in_one_condition() {
    assert_past_limit(
        &format!("#if {}1{}\n#endif\n", "(".repeat(300), ")".repeat(300)),
        "`#if` nesting",
    );
}

#[test]
fn inclusions() {
    let project = Project::with_source("#include \"h0.h\"\n");
    for level in 0..18 {
        project.write(
            &format!("h{level}.h"),
            format!("#include \"h{}.h\"\n", level + 1).repeat(2),
        );
    }
    project
        .write("h18.h", "")
        .usn("names a.cpp")
        .exits(2)
        .says("U0005")
        .says("include count");
}

#[test]
fn size_of_all_inclusions() {
    let project = Project::with_source(&"#include \"wide.h\"\n".repeat(513));
    project.write("wide.h", format!("//{}\n", " ".repeat(1 << 20)));
    project.usn("names a.cpp").exits(2).says("U0005").says("512 MiB");
}

#[test]
fn tokens_after_preprocessing() {
    let project = Project::with_source(&"#include \"dense.h\"\n".repeat(48));
    project.write("dense.h", ";".repeat(1 << 20) + "\n");
    project.usn("names a.cpp").exits(2).says("U0005").says("unit size");
}

#[test]
fn a_response_file_that_names_itself() {
    let project = Project::with_source("");
    project.write("flags.rsp", "@flags.rsp\n");
    project
        .usn("names a.cpp -- @flags.rsp")
        .exits(2)
        .says("U0005")
        .says("response files");
}

#[test]
fn bracket_depth() {
    let source = named_by(&format!("{}1{}", "(".repeat(3000), ")".repeat(3000)));
    assert_past_limit(&source, "-fbracket-depth");
    assert_one_kernel(&source, "-fbracket-depth=4000");
}

#[test]
fn template_depth() {
    let sum = "template <int N> struct Sum { static constexpr long value = N + Sum<N - 1>::value; };\n";
    assert_past_limit(&format!("{sum}{}", named_by("Sum<1>::value")), "-ftemplate-depth");
    let finite = format!("{sum}template <> struct Sum<0> {{ static constexpr long value = 0; }};\n");
    assert_past_limit(&format!("{finite}{}", named_by("Sum<1500>::value")), "-ftemplate-depth");
    assert_one_kernel(
        &format!("{finite}{}", named_by("Sum<1500>::value")),
        "-ftemplate-depth=4000",
    );
}

#[test]
fn endless_instantiation_of_functions() {
    let source = format!("template <int N> void again() {{ {KERNEL} again<N + 1>(); }}\nvoid f() {{ again<0>(); }}\n");
    assert_past_limit(&source, "-ftemplate-depth");
}

#[test]
fn instantiation_count() {
    let tree = "template <int N, long I> struct Tree {
                  static constexpr long value = Tree<N - 1, 2 * I>::value + Tree<N - 1, 2 * I + 1>::value;
                };
                template <long I> struct Tree<0, I> { static constexpr long value = 1; };\n";
    assert_past_limit(&format!("{tree}{}", named_by("Tree<40, 0>::value")), "the limit of");
}

#[test]
fn declarations_that_never_end() {
    let chain = "template <class T> struct Link { Link<T *> next; };\n";
    assert_past_limit(&format!("{chain}{}", named_by("sizeof(Link<int>)")), "-ftemplate-depth");
}

#[test]
fn aliases_that_branch_forty_times() {
    let level = |n| {
        format!(
            "template <long I> using T{} = First<T{n}<2 * I>, T{n}<2 * I + 1>>;\n",
            n + 1
        )
    };
    let aliases: String = (0..40).map(level).collect();
    let start = "template <class T, class> using First = T;\ntemplate <long> using T0 = int;\n";
    assert_past_limit(&format!("{start}{aliases}{}", named_by("sizeof(T40<1>)")), "768 MiB");
}

#[test]
fn members_that_double_forty_times() {
    let classes: String = (0..40)
        .map(|n| format!("struct T{} {{ T{n} a, b; }};\n", n + 1))
        .collect();
    assert_past_limit(
        &format!("struct T0 {{}};\n{classes}{}", named_by("__is_standard_layout(T40)")),
        "30,000,000",
    );
}

#[test]
fn bases_that_double_forty_times() {
    let level = |n| {
        format!(
            "struct L{n} : T{n} {{}}; struct R{n} : T{n} {{}}; struct T{} : L{n}, R{n} {{}};\n",
            n + 1
        )
    };
    let classes: String = (0..40).map(level).collect();
    assert_past_limit(
        &format!("struct T0 {{}};\n{classes}{}", named_by("__is_base_of(T0, T40)")),
        "65,536",
    );
}

#[test]
fn a_pack_that_doubles_without_end() {
    let twice = "template <class... T> struct Twice { static constexpr long value = Twice<T..., T...>::value; };\n";
    assert_past_limit(&format!("{twice}{}", named_by("Twice<int>::value")), "1,048,576");
}

#[test]
fn a_class_that_contains_itself() {
    let member = format!(
        "struct Self {{ Self inner; }};\n{}",
        named_by("__is_standard_layout(Self)")
    );
    assert_past_limit(&member, "500,000 levels");
    let base = format!("struct Self : Self {{}};\n{}", named_by("__is_polymorphic(Self)"));
    assert_past_limit(&base, "500,000 levels");
}

#[cfg(target_os = "linux")]
#[test]
fn little_address_space_is_enough() {
    let project = Project::with_source(&format!("void f() {{ {KERNEL} }}\n"));
    let script = r#"ulimit -v 200000; "$0" names a.cpp && "$0" check a.cpp"#;
    support::run(support::command("sh", project.root()).args(["-c", script, support::USN])).exits(0);
}

#[test]
fn constexpr_steps() {
    let count = "constexpr long count(long to) { long n = 0; while (n != to) n += 2; return n; }\n";
    assert_past_limit(&format!("{count}{}", named_by("count(1)")), "-fconstexpr-steps");
    assert_past_limit(&format!("{count}{}", named_by("count(4000000)")), "-fconstexpr-steps");
    assert_one_kernel(
        &format!("{count}{}", named_by("count(4000000)")),
        "-fconstexpr-steps=100000000",
    );
}

#[test]
fn constexpr_depth() {
    let down = "constexpr long down(long n) { return n ? 1 + down(n - 1) : 0; }\n";
    assert_past_limit(&format!("{down}{}", named_by("down(-1)")), "-fconstexpr-depth");
    assert_one_kernel(&format!("{down}{}", named_by("down(1000)")), "-fconstexpr-depth=2000");
}

#[test]
fn elements_of_a_constant_array() {
    let last = "constexpr long last() { char cells[4194305] = {}; cells[4194304] = 1; return cells[4194304]; }\n";
    assert_past_limit(&format!("{last}{}", named_by("last()")), "4,194,304");
}

#[test]
fn elements_of_an_integer_sequence() {
    let sequence = "template <class T, T... N> struct Sequence { static constexpr long size = sizeof...(N); };\n";
    let launch = named_by("__make_integer_seq<Sequence, long, 1048577>::size");
    assert_past_limit(&format!("{sequence}{launch}"), "1,048,576");
}

#[test]
fn a_name_that_doubles_forty_times() {
    let aliases: String = (0..40)
        .map(|n| format!("using T{} = Pair<T{n}, T{n}>;\n", n + 1))
        .collect();
    let source =
        format!("template <class, class> class Pair;\nusing T0 = int;\n{aliases}void f() {{ launch<T40>([] {{}}); }}");
    assert_one_kernel(&source, "");
    Project::with_source(&source)
        .usn("check a.cpp")
        .exits(2)
        .says("U0005")
        .says("1 MiB");
}

#[test]
fn file_size() {
    let project = Project::new();
    std::fs::File::create(project.path("a.cpp"))
        .unwrap()
        .set_len(8 << 30)
        .unwrap();
    project.usn("names a.cpp").exits(2).says("U0005").says("a.cpp");
}

#[test]
fn operators_of_one_expression() {
    for start in ["1 + ", "!", "(int)", "1 ? 1 : ", "1, "] {
        assert_past_limit(&named_by(&format!("({}1)", start.repeat(300_000))), "250,000 operators");
    }
}

#[test]
fn branches_and_loops_of_one_statement() {
    for start in ["if (n) ", "if (n) {} else ", "if (n) do; while (n); else ", "for (;;) "] {
        assert_past_limit(
            &format!("void f(int n) {{ {}{KERNEL} }}\n", start.repeat(10_001)),
            "10,000 branches",
        );
    }
    assert_one_kernel(
        &format!("void f(int n) {{ {}{KERNEL} }}\n", "if (n) n = 0;\n".repeat(10_001)),
        "",
    );
}

#[test]
fn parts_of_one_type() {
    let launch =
        |name: String| format!("template <class> struct A;\nstruct B {{}};\nvoid f() {{ launch<{name}>([] {{}}); }}\n");
    assert_past_limit(&launch(format!("B{}", "*".repeat(5000))), "4,096");
    assert_past_limit(&launch(format!("B{}", "[1]".repeat(5000))), "4,096");
    assert_past_limit(&launch(format!("B{}", "::B".repeat(5000))), "2,048 qualifiers");
    assert_past_limit(
        &launch(format!("{}B{}", "A<".repeat(5000), ">".repeat(5000))),
        "2,048 deep",
    );
}

#[test]
fn allocations_of_a_constant_expression() {
    let churn = "constexpr long churn() { for (;;) { char *cells = new char[1 << 20]; delete[] cells; } }\n";
    let project = Project::with_source(&format!("{churn}{}", named_by("churn()")));
    project
        .usn("names a.cpp -- -std=c++20")
        .exits(2)
        .says("U0005")
        .says("8,388,608");
}

#[test]
fn an_expression_of_50_000_terms() {
    let project = Project::with_source(&named_by(&vec!["1"; 50_000].join(" + ")));
    assert_eq!(project.names("a.cpp"), ["_ZTS1KILl50000EE"]);
}

#[test]
fn a_chain_of_5_000_constants() {
    let chain: String = (0..5000)
        .map(|n| format!("constexpr long c{} = c{n} + 1;\n", n + 1))
        .collect();
    let project = Project::with_source(&format!("constexpr long c0 = 0;\n{chain}{}", named_by("c5000")));
    assert_eq!(project.names("a.cpp"), ["_ZTS1KILl5000EE"]);
}

#[test]
fn an_else_if_chain_of_5_000() {
    let chain: String = (0..5000).map(|n| format!("if (n == {n}) n = 0;\nelse ")).collect();
    assert_one_kernel(&format!("void f(int n) {{ {chain}{KERNEL} }}\n"), "");
}

#[test]
fn a_table_of_a_million_numbers() {
    let numbers: String = (0..1_000_000).map(|n| format!("{},", n % 1000)).collect();
    let project = Project::with_source(&format!(
        "const short table[] = {{{numbers}}};\n{}",
        named_by("sizeof table")
    ));
    assert_eq!(project.names("a.cpp"), ["_ZTS1KILl2000000EE"]);
}

/// Each kernel is counted after all before it, so a list of those for each would take gigabytes.
#[test]
fn one_lambda_that_shifts_3_000_kernels() {
    let (one_sided, launches) = (
        "#ifndef __SYCL_DEVICE_ONLY__\n[] {}();\n#endif\n",
        format!("{KERNEL}\n").repeat(3000),
    );
    let project = Project::with_source(&format!("void f() {{\n{one_sided}{launches}}}\n"));
    let report = project.usn("check --format json a.cpp").exits(1).json();
    let findings = items(&report["units"][0]["diagnostics"]);
    assert_eq!(findings.len(), 3000);
    assert!(
        findings
            .iter()
            .all(|finding| finding["related"][0]["location"]["line"] == 5)
    );
}

#[test]
fn eight_thousand_launches_through_the_real_headers() {
    if support::skipped_without(&[support::Peer::Dpcpp]) {
        return;
    }
    let launches = "queue.single_task([=] {});\n".repeat(8000);
    let project = Project::new();
    project.write(
        "a.cpp",
        format!("#include <sycl/sycl.hpp>\nvoid run(sycl::queue queue) {{\n{launches}}}\n"),
    );
    let arguments = format!("--compiler {} a.cpp -- -fsycl", support::icpx().display());
    assert_eq!(project.names(&arguments).len(), 8000);
}
