//! `check --fix`, `check --diff`, and findings that are silenced.

use crate::project::{PRELUDE, Project};
use crate::support::{self, Peer, items, skipped_without};

const SWAPPED: &str = "\n#ifdef __SYCL_DEVICE_ONLY__\n*p = -b + a;\n#else\n*p = a - b;\n#endif\n";
const ON_HOST: &str = "\n#ifndef __SYCL_DEVICE_ONLY__\n";

fn swapped() -> String {
    format!("void f(int *p, int a, int b) {{ run([=] {{{SWAPPED}}}); }}")
}

/// The source after `--fix`, which must leave no finding.
#[track_caller]
fn fixed(source: &str) -> String {
    let project = Project::with_source(source);
    project.usn("check a.cpp").exits(1);
    project.usn("check --fix a.cpp").exits(0).says("fixed");
    project.usn("check a.cpp").exits(0).says("0 findings");
    project.read("a.cpp")[PRELUDE.len()..].to_owned()
}

#[test]
fn captures_are_listed() {
    let extra = format!("{ON_HOST}*p = b;\n#endif\n*p = a;");
    for (source, list) in [
        (swapped(), "[p, b, a]"),
        (
            format!("void f(int *p, int a, int b) {{ run([=] {{{extra}}}); }}"),
            "[p, a, b]",
        ),
        (
            format!("void f(int *p, int a, int b) {{ run([=, c = 1] {{{SWAPPED}}}); }}"),
            "[p, b, a, c = 1]",
        ),
        (
            format!("#define ID(...) __VA_ARGS__\nvoid f(int *p, int a, int b) {{ ID(run([=] {{{SWAPPED}}})); }}"),
            "[p, b, a]",
        ),
        (
            format!(
                "template <class... T> void f(int *p, int a, int b, T... t) {{ run([=] {{{SWAPPED} *p = (t + ...); }}); }}\nvoid g() {{ f(0, 1, 2, 3); }}"
            ),
            "[p, b, a, t...]",
        ),
        (
            format!(
                "template <bool C> void f(int *p, int a, int b, int c) {{ run([=] {{{SWAPPED} if constexpr (C) *p = c; }}); }}\nvoid g() {{ f<false>(0, 1, 2, 3); }}"
            ),
            "[=] { (void)p; (void)b; (void)a;",
        ),
        (
            format!("#define LAMBDA [=]\n{}", swapped().replace("[=]", "LAMBDA")),
            "LAMBDA { (void)p; (void)b; (void)a;",
        ),
        (
            format!("void f(int *p, int a, int b) {{ run([p,{ON_HOST}b,\n#endif\na] {{ *p = a; }}); }}"),
            "[p, a, b\n#ifndef __SYCL_DEVICE_ONLY__\n\n#endif\n]",
        ),
    ] {
        let text = fixed(&source);
        assert!(text.contains(list), "{text}");
    }
}

#[test]
fn a_reference_that_is_only_read_becomes_a_copy() {
    for (list, copied) in [
        ("[&]", "[=]"),
        ("[&p, &a]", "[p, a]"),
        ("[=, &a]", "[=]"),
        ("[&, p]", "[a, p]"),
    ] {
        let source = |list: &str| format!("void f(int *p, int a) {{ run({list} {{ *p = a; }}); }}");
        assert_eq!(fixed(&source(list)), source(copied));
    }
    for launch in ["run([=] { *p = n; });", "auto k = [=] { *p = n; }; run(k); ++n;"] {
        assert!(fixed(&format!("struct S {{ int n; void f(int *p) {{ {launch} }} }};")).contains("[=, *this]"));
    }
    let stored = "void get(void **); void use(int *, int);
        void f(int a) { int *p; get((void **)&p); a += 1; auto k = [&] { *p = a; }; use(p, a); run(k); use(p, a); }";
    assert_eq!(fixed(stored), stored.replace("[&]", "[=]"));
}

#[test]
fn what_has_no_safe_fix_is_left_alone() {
    for source in [
        "void f(int a) { run([&] { a += 1; }); }".to_owned(),
        "void f(int *p, int a) { auto k = [&] { *p = a; }; a = 2; run(k); }".to_owned(),
        "struct S { int n; void f() { run([=] { ++n; }); } };".to_owned(),
        "void f(int *p, int a) { int *q = &a; auto k = [&] { *p = a; }; *q = 2; run(k); }".to_owned(),
        "void f(int *p, int a) { auto k = [&] { *p = a; }; run(k); ++a; run(k); }".to_owned(),
        "struct S { int n; void g(); void f(int *p) { auto k = [=] { *p = n; }; g(); run(k); } };".to_owned(),
        "#define LAMBDA [&]\nvoid f(int *p) { run(LAMBDA { *p = 1; }); }".to_owned(),
        format!("void f(int *p) {{{ON_HOST}int b;\n#endif\nrun([=] {{{ON_HOST}*p = b;\n#endif\n*p = 1; }}); }}"),
        format!("{ON_HOST}#define LOG [] {{}}()\n#else\n#define LOG\n#endif\nvoid f() {{ LOG; run([] {{}}); }}"),
        "#include <swapped.h>\n".to_owned(),
    ] {
        let project = Project::with_source(&source);
        project.write("system/swapped.h", swapped());
        let found = project
            .usn("check --format json a.cpp -- -isystem system")
            .exits(1)
            .json();
        assert!(
            items(&found["units"][0]["diagnostics"])
                .iter()
                .all(|it| it["fix"].is_null()),
            "{source}"
        );
        project.usn("check --fix a.cpp -- -isystem system").exits(1);
        assert_eq!(project.read("a.cpp"), format!("{PRELUDE}{source}"));
    }
}

#[test]
fn only_the_edit_changes_a_file() {
    let project = Project::new();
    let text = |list: &str| {
        let lines = swapped().replace("[=]", list).replace('\n', "\r\n");
        [
            b"\xef\xbb\xbf/* \xe9\t*/ ",
            PRELUDE.replace('\n', " ").as_bytes(),
            lines.as_bytes(),
        ]
        .concat()
    };
    project.write("real/a b.cpp", text("[=]"));
    project
        .shell("chmod 750 real/*; ln -s 'real/a b.cpp' a.cpp; cp real/* 'c d.cpp'")
        .exits(0);
    project
        .shell("\"$USN\" check --diff 'c d.cpp' > fix.diff")
        .exits(1)
        .says("would fix 1 finding in 1 file");
    assert_eq!(std::fs::read(project.path("c d.cpp")).unwrap(), text("[=]"));
    project.shell("patch --binary -p0 < fix.diff").exits(0);
    project.usn("check --fix a.cpp").exits(0);
    for file in ["real/a b.cpp", "c d.cpp"] {
        assert_eq!(std::fs::read(project.path(file)).unwrap(), text("[p, b, a]"));
    }
    project
        .shell("test -L a.cpp; test -x a.cpp; test $(ls -A real | wc -l) = 1")
        .exits(0);
}

#[test]
fn a_header_is_fixed_once_and_the_exit_code_is_that_of_what_remains() {
    let project = Project::new();
    project.write("k.h", format!("inline {}", swapped()));
    project.source("a.cpp", "#include \"k.h\"\n");
    project.source("sub/b.cpp", "#include \"../k.h\"\nvoid g(int a) { run([&] { ++a; }); }");
    let done = project
        .usn("check --fix a.cpp sub/b.cpp")
        .exits(1)
        .says("U0106")
        .says("fixed 2 findings in 1 file");
    assert!(!done.stderr.contains("U0104"), "{}", done.stderr);
    assert!(project.read("k.h").contains("run([p, b, a] {"));
}

#[test]
fn each_divergent_sycl_program_runs_right_after_its_fix() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    for name in [
        "capture_order",
        "command_group",
        "host_logger",
        "wrapped_body",
        "wrong_kernel",
    ] {
        let project = Project::new();
        project.copy(&format!("tests/cases/sycl/divergent_{name}.cpp"), "a.cpp");
        project
            .shell("\"$USN\" check --fix --compiler icpx a.cpp -- -fsycl")
            .exits(0)
            .says("fixed");
        project.shell("icpx -fsycl a.cpp -o a && ./a").exits(0);
    }
}

/// Bodies of a function of `long *p, int a, char b`, each with a fault that has a fix. `go` launches a lambda.
fn gpu_faults() -> [String; 8] {
    let on_host = "\n#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)\n";
    let swapped = format!("{on_host}*p = a - b;\n#else\n*p = -b + a;\n#endif\n");
    [
        format!("go([=] __device__ {{{on_host}*p = b;\n#endif\n*p = a; }});"),
        format!("go([=] __device__ {{{swapped}}});"),
        format!("\n#define LAMBDA [=] __host__ __device__\ngo(LAMBDA {{{swapped}}});"),
        format!("go([p,{on_host}b,\n#endif\na] __device__ {{ *p = a; }});"),
        format!("go([=] __host__ __device__ {{{swapped} if constexpr (sizeof(T) > 1) *p = a; }});"),
        // nvcc rejects or does not mind the rest.
        format!("{on_host}auto log = [&] {{ return a; }}; log();\n#endif\ngo([=] __device__ {{ *p = 1; }});"),
        "go([&] __device__ { *p = a + b; });".to_owned(),
        "auto set = [&] __device__ { *p = a + b; }; long blocks = a; go(set); *p = blocks;".to_owned(),
    ]
}

fn gpu_project(prelude: &str, body: &str) -> Project {
    let project = Project::new();
    project.copy("tests/cases/cuda/prelude.h", "prelude.h").write(
        "a.cu",
        format!(
            "{prelude}
            template <class F> __global__ void k(F f) {{ f(); }}
            template <class F> void go(F f) {{ k<<<1, 1>>>(f); }}
            template <class T> void f(long *p, int a, char b) {{ {body} }}
            template void f<char>(long *, int, char);"
        ),
    );
    project
}

/// The captures have different types, so two closures with one list of types have one order.
#[test]
fn each_fix_makes_clangs_two_sides_agree() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    for (language, architecture) in [("cuda", "sm_70"), ("hip", "gfx906")] {
        for body in gpu_faults() {
            let project = gpu_project("#include \"prelude.h\"", &body);
            let flags =
                format!("-x {language} --offload-arch={architecture} -nogpuinc -nogpulib --cuda-feature=+ptx85");
            project.usn(&format!("check a.cu -- {flags}")).exits(1);
            project.usn(&format!("check --fix a.cu -- {flags}")).exits(0);
            let emitted = |side: &str| {
                let compile = format!("clang++-22 {flags} --cuda-{side}-only -S -emit-llvm -o a.ll a.cu");
                let plain = "sed 's/16__device_stub__k/1k/g; s/ addrspace(1)//g' a.ll";
                let patterns = r"_Z1kI\w*|^%class.anon\S* = type \K.*";
                let script = format!("{compile} && {plain} | grep -oP '{patterns}' | sort -u");
                project.shell(&script).exits(0).stdout
            };
            let (host, device) = (emitted("host"), emitted("device"));
            assert!(device.contains("_Z1kI") && device.contains('{'), "{body}: {device}");
            assert!(device.lines().all(|line| host.contains(line)), "{body}: {device}{host}");
        }
    }
}

/// The host's wrapper lists the types that the host fills in, and the device's stub those that the kernel reads.
#[test]
fn each_fix_makes_nvccs_two_sides_agree() {
    if skipped_without(&[Peer::Nvcc]) {
        return;
    }
    let nvcc = support::nvcc();
    let nvcc = nvcc.display();
    for body in &gpu_faults()[..5] {
        let project = gpu_project("", body);
        let arguments = format!("--compiler {nvcc} a.cu -- --extended-lambda");
        let captures = |listing: &str| {
            let types = r"(long\*|char|int)(,(long\*|char|int))+>";
            let script = format!("{listing} | tr -d ' ' | grep -oP '{types}' | sort -u");
            project.shell(&script).stdout
        };
        let agree = || {
            let built = project.shell(&format!("{nvcc} --extended-lambda --keep -c a.cu"));
            let device = captures("grep __cudaRegisterEntry a.cudafe1.stub.c");
            built.code == Some(0) && !device.is_empty() && device == captures("nm -C a.o | grep ' void go<'")
        };
        assert!(!agree(), "{body}");
        project.usn(&format!("check --fix {arguments}")).exits(0).says("fixed");
        assert!(agree(), "{body}");
    }
}

#[test]
fn the_architectures_share_one_list_of_captures() {
    let body = "go([=] __device__ {\n#if __CUDA_ARCH__ >= 800\n*p = b;\n#elif !defined(__CUDA_ARCH__)\n*p = a;\n#endif\n*p = 1; });";
    let project = gpu_project("#include \"prelude.h\"", body);
    project
        .usn("check --fix a.cu -- -nogpuinc --offload-arch=sm_70,sm_80")
        .exits(0);
    assert!(project.read("a.cu").contains("go([p, a, b] __device__"));
}

#[test]
fn sarif_has_the_fix_in_utf16_columns_and_no_alert_for_a_note() {
    if skipped_without(&[Peer::StandardHeaders]) {
        return;
    }
    let project = Project::new();
    let source = format!(
        "#include <sycl/sycl.hpp>\nvoid f(sycl::queue q, int *p, int a, int b) {{\n/* é😀 */ q.single_task([=] {{{SWAPPED}}}); }}"
    );
    let log = |source: &str| {
        project
            .write("a.cpp", source)
            .usn("check --format sarif a.cpp -- -fsycl")
            .exits(1)
            .json()["runs"][0]
            .take()
    };
    let run = log(&source);
    let [result] = items(&run["results"]) else {
        panic!("{run}")
    };
    assert_eq!(run["columnKind"], "utf16CodeUnits");
    assert_eq!(
        run["invocations"][0]["toolExecutionNotifications"][0]["descriptor"]["id"],
        "U0006"
    );
    assert!(
        run["tool"]["driver"]["rules"][0]["shortDescription"]["text"]
            .as_str()
            .unwrap()
            .contains("differ")
    );
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startColumn"], 25);
    assert_eq!(
        result["fixes"][0]["artifactChanges"][0]["replacements"],
        serde_json::json!([{
            "deletedRegion": { "startLine": 3, "startColumn": 26, "endLine": 3, "endColumn": 27 },
            "insertedContent": { "text": "p, b, a" },
        }])
    );
    assert_eq!(
        log(&format!("\n\n{source}"))["results"][0]["partialFingerprints"],
        result["partialFingerprints"]
    );
}

#[test]
fn a_finding_is_silenced_by_its_code_or_at_its_line() {
    let check = |source: &str, options: &str| Project::with_source(source).usn(&format!("check {options} a.cpp"));
    check(&swapped(), "--ignore U0104").exits(0).says("0 findings");
    check(&swapped(), "--ignore U0102").exits(1);
    check(&swapped(), "--ignore U9999")
        .exits(2)
        .says("no diagnostic has this code");
    check(&format!("// usn: ignore[U0104]\r\n{}", swapped()), "").exits(0);
    check(&swapped().replace("[=] {", "[=] { // usn: ignore[U0102, U0104]"), "").exits(0);
    check(&format!("// usn: ignore[U0104]\n\n{}", swapped()), "").exits(1);
    check("void f() { run(absent); } // usn: ignore[U0401]", "--ignore U0401")
        .exits(2)
        .says("U0401");

    let project = Project::new();
    project.source("a.cpp", "class K;\nvoid a() { launch<K>([] {}); }");
    project.source("b.cpp", "class K;\nvoid b() { launch<K>([] {}); }");
    project.usn("check a.cpp b.cpp").exits(1);
    project.usn("check --ignore U0101 a.cpp b.cpp").exits(0);
    project.write("b.cpp", project.read("b.cpp") + " // usn: ignore[U0101]");
    project.usn("check a.cpp b.cpp").exits(0);
}

#[test]
fn wrap_builds_a_file_whose_fault_is_silenced() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let project = Project::new();
    let source =
        format!("#include <sycl/sycl.hpp>\nvoid f(sycl::queue q) {{{ON_HOST}q.single_task([] {{}});\n#endif\n}}");
    project.write("a.cpp", &source);
    project
        .shell("\"$USN\" wrap icpx -fsycl -c a.cpp")
        .exits(1)
        .says("U0103");
    project
        .shell("\"$USN\" wrap --ignore U0103 env A=1 icpx -fsycl -c a.cpp && rm a.o")
        .exits(0);
    project.write("a.cpp", source.replace("{});", "{}); // usn: ignore[U0103]"));
    project.shell("\"$USN\" wrap icpx -fsycl -c a.cpp && rm a.o").exits(0);
}
