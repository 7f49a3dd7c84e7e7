//! `usn wrap` as a launcher: the commands that it sees through, and what it leaves as it was.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use crate::project::Project;
use crate::support::{self, Peer, skipped_without};

/// Compiles in a moment, since it includes no library. The host prints the name that it would launch.
const PROBE: &str = r#"
#ifndef __SYCL_DEVICE_ONLY__
extern "C" int puts(const char *);
#endif
template <class Name, class F> [[clang::sycl_kernel]] void launch(const F &body) { body(); }
template <class F> void run(const F &body) {
  launch<F>(body);
#ifndef __SYCL_DEVICE_ONLY__
  static_assert(sizeof body == sycl::detail::KernelInfo<F>::getKernelSize() || !*sycl::detail::KernelInfo<F>::getName());
  puts(sycl::detail::KernelInfo<F>::getName());
#endif
}
"#;

/// What the probe prints for [`shifted`] `main` with a repaired header. With the compiler's it prints an empty line.
pub const FOUND: &str = "_ZTSZ4mainEUlvE_\n";

pub fn probe(source: &str) -> String {
    format!("{PROBE}{source}\n")
}

/// A function whose kernel the host counts as the second lambda.
pub fn shifted(head: &str) -> String {
    probe(&format!(
        "{head} {{\n#ifndef __SYCL_DEVICE_ONLY__\n  [] {{}}();\n#endif\n  run([] {{}});\n}}"
    ))
}

fn shifted_main() -> Option<Project> {
    let project = Project::new();
    project.write("a.cpp", shifted("int main()"));
    (!skipped_without(&[Peer::Dpcpp])).then_some(project)
}

/// Writes a script, and says so to the system.
pub fn script(project: &Project, name: &str, body: &str) {
    project
        .write(name, format!("#!/bin/sh\n{body}\n"))
        .shell(&format!("chmod +x {name}"))
        .exits(0);
}

#[test]
fn other_commands_are_passed_through() {
    let project = Project::new();
    project
        .usn("wrap sh -c 'echo \"$@\"; exit 7' sh --help -c a.cpp")
        .exits(7)
        .prints("--help -c a.cpp");
    project
        .usn("wrap --strict env A=1 sh -c 'echo $A'")
        .exits(0)
        .prints("1");
    project
        .write("a.cpp", "")
        .usn("wrap no-such-compiler -c a.cpp")
        .exits(2)
        .says("cannot run no-such-compiler");
    let piped = support::run_with_input(&mut project.command("wrap cat -"), b"text");
    assert_eq!(piped.exits(0).stdout, "text");
}

#[test]
fn a_signal_that_ends_the_compiler_ends_usn() {
    assert_eq!(Project::new().usn("wrap sh -c 'kill -KILL $$'").code, None);
    let Some(project) = shifted_main() else { return };
    script(
        &project,
        "cc",
        r#"case "$*" in *usn-cache*) echo once >> log; kill -KILL $$;; esac; exec icpx "$@""#,
    );
    project
        .shell("\"$USN\" wrap ./cc -fsycl -c a.cpp || echo $?")
        .exits(0)
        .prints("137");
    assert!(project.read("log") == "once\n" && !project.path("a.o").exists());
}

#[test]
fn a_request_to_terminate_reaches_the_compiler() {
    let Some(project) = shifted_main() else { return };
    let waiting = "trap 'echo ended > fifo; exit' TERM; echo started > fifo; while sleep 0.1; do :; done";
    script(
        &project,
        "cc",
        &format!(r#"case "$*" in *usn-cache*) exec 2>&- 3>fifo; {waiting};; esac; exec icpx "$@""#),
    );
    project.shell("mkfifo fifo").exits(0);
    let mut command = support::dpcpp_command(support::USN, project.root());
    let mut usn = command
        .args(["wrap", "./cc", "-fsycl", "-c", "a.cpp"])
        .stdin(Stdio::null())
        .spawn()
        .unwrap();
    let (mut fifo, mut said) = (
        BufReader::new(std::fs::File::open(project.path("fifo")).unwrap()),
        String::new(),
    );
    fifo.read_line(&mut said).unwrap();
    project.shell(&format!("kill {}", usn.id())).exits(0);
    fifo.read_to_string(&mut said).unwrap();
    assert_eq!((usn.wait().unwrap().code(), said.as_str()), (None, "started\nended\n"));
}

#[test]
fn a_command_with_nothing_to_repair_runs_untouched() {
    let Some(project) = shifted_main() else { return };
    script(
        &project,
        "cc",
        r#"case "$*" in *-###*) ;; *) echo "$@" >> log;; esac; exec icpx "$@""#,
    );
    project.write("b.cpp", probe("int main() { run([] {}); }"));
    for flags in [
        "-c b.cpp",
        "b.o -o b",
        "-E a.cpp -o a.ii",
        "-fsyntax-only a.cpp",
        "-fsycl-device-only a.cpp",
    ] {
        assert_eq!(
            project
                .shell(&format!("rm -f log; \"$USN\" wrap ./cc -fsycl {flags}"))
                .exits(0)
                .stderr,
            ""
        );
        assert!(
            project.read("log").ends_with(&format!("-fsycl {flags}\n")),
            "{}",
            project.read("log")
        );
        assert!(!project.read("log").contains("usn-cache"));
    }
}

#[test]
fn sycl_is_seen_wherever_it_is_asked_for() {
    let Some(project) = shifted_main() else { return };
    script(&project, "syclcc", r#"exec icpx -fsycl "$@""#);
    script(&project, "launcher", r#"exec "$@""#);
    project
        .write("inner.rsp", "-fsycl\r\n\"a.cpp\"\r\n")
        .write("outer.rsp", "@inner.rsp")
        .write("sycl.cfg", "-fsycl");
    project
        .write("a.txt", project.read("a.cpp"))
        .write("b.cpp", "#include <a.txt>");
    for command in [
        "icpx @outer.rsp",
        "icpx --config ./sycl.cfg a.cpp",
        "env ICPXCFG=sycl.cfg icpx a.cpp",
        "./syclcc a.cpp",
        "dpcpp a.cpp",
        "./launcher icpx -fsycl a.cpp",
        "cmake -E env --unset=NONE CPATH=. icpx -fsycl b.cpp",
        "icpx -fsycl -x c++ a.txt",
        "icpx -fsycl -save-temps a.cpp",
        "icpx -fsycl -fsycl-targets=spir64_x86_64,spir64 a.cpp",
        "icpx -fsycl -Weverything -Wno-c++98-compat -Werror=reserved-identifier a.cpp",
    ] {
        if !command.starts_with("cmake") || !skipped_without(&[Peer::CMakeAndNinja]) {
            let built = project
                .shell(&format!("\"$USN\" wrap --strict {command} -S -o a.s"))
                .exits(0)
                .says("U0108");
            let assembly = String::from_utf8_lossy(&std::fs::read(project.path("a.s")).unwrap()).into_owned();
            assert!(
                assembly.contains(".asciz\t\"_ZTSZ4mainEUlvE_\""),
                "{command}: {}",
                built.stderr
            );
        }
    }
}

#[test]
fn several_sources_get_a_header_each() {
    let Some(project) = shifted_main() else { return };
    project.write(
        "a.cpp",
        project
            .read("a.cpp")
            .replace("int main() {", "void b(), c();\nint main() {\n  b(), c();"),
    );
    project
        .write("b.cpp", shifted("void b()"))
        .write("c.cpp", probe("void c() { run([] {}); }"));
    let expected = format!("_ZTSZ1bvEUlvE_\n_ZTSZ1cvEUlvE_\n{FOUND}");
    project.write("sources.rsp", "b.cpp c.cpp");
    let linked = project.shell("\"$USN\" wrap icpx -fsycl -Werror -MD a.cpp @sources.rsp -lm -o app && ./app");
    assert_eq!(linked.exits(0).stdout, expected);
    assert!(project.read("app.d").starts_with("app: c.cpp") && !project.path("a.o").exists());
    let apart = project.shell("\"$USN\" wrap icpx -fsycl -c a.cpp b.cpp c.cpp && icpx -fsycl a.o b.o c.o -o b && ./b");
    assert_eq!(apart.exits(0).stdout, expected);
}

#[test]
fn a_repair_leaves_the_depfile_as_it_was_and_the_same_object_each_time() {
    let Some(project) = shifted_main() else { return };
    project.copy("docs/examples/wrong_kernel.cpp", "real.cpp");
    let compile = "icpx -fsycl -MD -MF a.d -c real.cpp -o a.o";
    let dependencies = |launcher: &str| {
        project.shell(&format!("{launcher} {compile}")).exits(0);
        project
            .read("a.d")
            .split_whitespace()
            .map(String::from)
            .collect::<std::collections::BTreeSet<_>>()
    };
    let (alone, wrapped) = (dependencies(""), dependencies("\"$USN\" wrap"));
    assert_eq!(wrapped, alone);

    script(
        &project,
        "cc",
        r#"case "$*" in *usn-cache*) echo "$@" >> log;; esac; exec icpx "$@""#,
    );
    project
        .shell("for i in 1 2; do \"$USN\" wrap ./cc -fsycl -c a.cpp; mv a.o $i.o; done; cmp 1.o 2.o")
        .exits(0);
    project.shell("uniq -c log").exits(0).prints(" 2 -fsycl -c a.cpp");
}

#[test]
fn a_cache_that_cannot_be_written_costs_no_repair_and_parallel_builds_share_one() {
    let Some(project) = shifted_main() else { return };
    project.write("file", "");
    project
        .shell("USN_CACHE_DIR=file/cache \"$USN\" wrap icpx -fsycl a.cpp -o a && ./a")
        .exits(0)
        .prints(FOUND);
    let at_once = "for i in 1 2 3; do USN_CACHE_DIR=new \"$USN\" wrap --strict icpx -fsycl a.cpp -o $i & done; wait";
    assert_eq!(
        project.shell(&format!("{at_once}; ./1; ./2; ./3")).exits(0).stdout,
        FOUND.repeat(3)
    );
}

#[test]
fn ccache_hits_in_either_order() {
    let Some(project) = shifted_main().filter(|_| !skipped_without(&[Peer::Ccache])) else {
        return;
    };
    project.write("b.cpp", probe("int main() { run([] {}); }"));
    project
        .shell("mkdir bin; ln -s \"$(command -v ccache)\" bin/icpx")
        .exits(0);
    project
        .shell("CCACHE_DIR=$PWD/ccache \"$USN\" wrap --strict bin/icpx -fsycl -c a.cpp")
        .exits(0)
        .says("U0108");
    for launchers in ["\"$USN\" wrap ccache", "ccache \"$USN\" wrap"] {
        for source in ["a.cpp", "b.cpp"] {
            let compile = format!("rm -f a.o; {launchers} icpx -fsycl -c {source} -o a.o");
            let built = project.shell(&format!(
                "export CCACHE_DIR=$PWD/ccache; rm -rf ccache; {compile}; ccache -z > /dev/null; {compile}
                 ccache --print-stats; icpx -fsycl a.o -o a; ./a"
            ));
            let built = built.exits(0).prints(FOUND).prints("cache_miss\t0\n");
            assert!(
                built.stdout.contains("_cache_hit\t1\n"),
                "{launchers} {source}: {}",
                built.stdout
            );
        }
    }
}

#[test]
fn a_repaired_file_keeps_its_device_globals() {
    let Some(project) = shifted_main() else { return };
    project.copy("tests/cases/sycl/device_global_scopes.cpp", "a.cpp");
    let shift = "int main() {\n#ifndef __SYCL_DEVICE_ONLY__\n  [] {}();\n#endif";
    project.write("a.cpp", project.read("a.cpp").replace("int main() {", shift));
    project
        .shell("\"$USN\" wrap --strict icpx -fsycl a.cpp -o a && ./a")
        .exits(0)
        .says("U0108");
}

#[test]
fn the_oldest_release_is_repaired_too() {
    if skipped_without(&[Peer::OlderDpcpp]) {
        return;
    }
    let project = Project::new();
    project.copy("docs/examples/wrong_kernel.cpp", "a.cpp");
    let script = "\"$USN\" wrap --strict icpx -fsycl a.cpp -o a && ./a";
    let mut shell = support::command_with_release(support::OLDER_DPCPP, "sh", project.root());
    support::run(shell.args(["-ec", script]).env("USN", support::USN))
        .exits(0)
        .prints("kernel 1 ran");
}
