//! `usn wrap` where it cannot be sure: it says so, and the compiler's own header stands.
//!
//! To make `usn` misread, a script adds a flag to every command that has the source, and so not to `usn`'s questions.

use crate::project::Project;
use crate::support::{Peer, skipped_without};
use crate::wrap::{FOUND, probe, script, shifted};

const WARNING: &str = "usn: warning: could not verify";

/// `./cc` defines `HIDDEN` behind `usn`'s back: for both sides, or with `-Xarch_host` for one.
fn deceived(side: &str, source: &str) -> Option<Project> {
    if skipped_without(&[Peer::Dpcpp]) {
        return None;
    }
    let project = Project::new();
    project.write("a.cpp", source);
    let adds = format!(r#"for word; do [ "$word" = a.cpp ] && exec icpx {side} -DHIDDEN "$@"; done; exec icpx "$@""#);
    script(&project, "cc", &adds);
    Some(project)
}

/// The program is what the compiler alone builds, and `--strict` builds none.
#[track_caller]
fn stands(project: &Project, reason: &str) {
    project
        .shell("\"$USN\" wrap --strict ./cc -fsycl a.cpp -o a")
        .exits(2)
        .says("usn: error")
        .says(reason);
    assert!(!project.path("a").exists());
    let built = project
        .shell("\"$USN\" wrap ./cc -fsycl a.cpp -o a && ./a")
        .exits(0)
        .says(WARNING)
        .says(reason);
    assert!(
        !built.stderr.contains("repaired") && built.stdout.starts_with("_ZTS"),
        "{built:?}"
    );
}

#[test]
fn a_misread_device_is_not_repaired() {
    let source = |body: &str| {
        probe(&format!(
            "int main() {{\n#if !defined __SYCL_DEVICE_ONLY__ && !defined HIDDEN\n  [] {{}}();\n#endif
             #ifdef HIDDEN\n{body}\n#else\n  int n = 0;\n#endif\n  run([n] {{}});\n}}"
        ))
    };
    for (body, reason) in [
        (
            "long n = 0;",
            "has 8 bytes and the parameters [std_layout 8 at 0] for the compiler",
        ),
        (
            "int n = 0; run([] {});",
            "the compiler has the kernel _ZTSZ4mainEUlvE0_",
        ),
    ] {
        let Some(project) = deceived("", &source(body)) else {
            return;
        };
        stands(&project, reason);
    }
}

#[test]
fn a_misread_host_is_not_repaired() {
    let unless_hidden = |device: &str, host: &str| {
        format!("\n#if defined __SYCL_DEVICE_ONLY__ || defined HIDDEN\n{device}\n#else\n{host}\n#endif\n")
    };
    let shift = unless_hidden("", "[] {}();");
    let swap = unless_hidden("(void)a, (void)b;", "(void)b, (void)a;");
    for (body, reason) in [
        (format!("{shift} run([] {{}});"), "this lambda has no entry"),
        (
            format!("{shift} if (false) run([] {{}}); run([] {{}});"),
            "usn has misread the host",
        ),
        (
            format!("int a = 0; float b = 0; run([=] {{ {swap} }});"),
            "usn has misread the host's layout",
        ),
    ] {
        let Some(project) = deceived("-Xarch_host", &probe(&format!("int main() {{ {body} }}"))) else {
            return;
        };
        stands(&project, reason);
    }
}

#[test]
fn a_lambda_is_not_given_anothers_entry() {
    let source = "int main() {\n#ifndef __SYCL_DEVICE_ONLY__\n  [] {}();\n#ifdef HIDDEN\n  [] {}();\n#endif\n#endif
        run([] {});\n#ifdef HIDDEN\n  (void)\n#else\n  run\n#endif\n  ([] {});\n}";
    let Some(project) = deceived("-Xarch_host", &probe(source)) else {
        return;
    };
    project
        .shell("\"$USN\" wrap ./cc -fsycl -c a.cpp")
        .exits(0)
        .says(WARNING)
        .says("has another's entry");
}

#[test]
fn a_misread_host_stops_no_build() {
    let host = "\n#if !defined __SYCL_DEVICE_ONLY__ && !defined HIDDEN\n";
    for source in [
        format!(
            "struct S {{ {host} int b, a;\n#else\n int a, b;\n#endif\n}};\nint main() {{ S s{{}}; run([s] {{}}); }}"
        ),
        format!("int main() {{ run([] {{}}); {host} run([] {{}});\n#endif\n}}"),
    ] {
        let Some(project) = deceived("-Xarch_host", &probe(&source)) else {
            return;
        };
        stands(&project, "the compiler does not confirm how usn read the host");
        project
            .shell("rm a; \"$USN\" wrap icpx -fsycl -MD -c a.cpp")
            .exits(1)
            .says("error[U010");
        assert!(!project.path("a.o").exists() && !project.path("a.d").exists());
    }
}

#[test]
fn what_the_compiler_rejects_is_left_to_it() {
    let source = "int main() {\n  int n = 0;\n#ifdef HIDDEN\n  run([n] {});\n#else\n  run([&n] {});\n#endif\n}";
    let Some(project) = deceived("", &probe(source)) else {
        return;
    };
    project
        .shell("\"$USN\" wrap ./cc -fsycl -c a.cpp")
        .exits(0)
        .says(WARNING)
        .says("the compiler accepts it");
    project
        .shell("\"$USN\" wrap icpx -fsycl -c a.cpp")
        .exits(1)
        .says("U0106")
        .says("error generated");

    project.write("a.cpp", shifted("int main()") + "int broken() { return absent; }");
    for strictness in ["", "--strict"] {
        let failed = project
            .shell(&format!("\"$USN\" wrap {strictness} icpx -fsycl -c a.cpp"))
            .exits(1)
            .says("absent");
        assert!(!failed.stderr.contains("usn:"), "{}", failed.stderr);
    }
}

#[test]
fn a_header_of_an_unknown_format_is_left_alone() {
    let Some(project) = deceived("", &shifted("int main()")) else {
        return;
    };
    script(
        &project,
        "front",
        r#"front=$1; shift; "$front" "$@"; for word; do case $word in -fsycl-int-header=*) echo 'int news;' >> "${word#*=}";; esac; done"#,
    );
    let reroutes = r#"for word; do [ "$word" = a.cpp ] && source=1; done
        case "$source$*" in 1*-###*) icpx "$@" 2>&1 | sed '/-fsycl-is-device/s|^| "./front"|' >&2; exit;; esac
        exec icpx "$@""#;
    script(&project, "cc", reroutes);
    let built = project
        .shell("\"$USN\" wrap ./cc -fsycl a.cpp -o a && ./a")
        .exits(0)
        .says(WARNING)
        .says("`int news;`");
    assert_eq!(built.stdout, "\n");
    project
        .shell("\"$USN\" wrap icpx -fsycl a.cpp -o a && ./a")
        .exits(0)
        .prints(FOUND);
}

#[test]
fn what_cannot_be_read_is_not_skipped_in_silence() {
    let project = Project::with_source("");
    project
        .usn("wrap echo -fsycl -c a.cpp")
        .exits(0)
        .prints("-fsycl -c a.cpp\n")
        .says(WARNING);
    assert_eq!(
        project
            .usn("wrap --strict echo -fsycl -c a.cpp")
            .exits(2)
            .says("U0109")
            .stdout,
        ""
    );

    let Some(project) = deceived("", &probe("#ifndef HIDDEN\n#error\n#endif\nint main() { run([] {}); }")) else {
        return;
    };
    stands(&project, "U0202");
    let piped = "echo 'int n;' | \"$USN\" wrap icpx -fsycl -x c++ -c - -o a.o";
    project.shell(piped).exits(0).says(WARNING).says("no regular file");
    let options = "echo '-fsycl a.cpp' | \"$USN\" wrap sh -c 'cat \"${1#@}\"' sh @/dev/stdin";
    project.shell(options).exits(0).prints("-fsycl a.cpp").says(WARNING);
}
