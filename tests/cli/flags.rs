//! What flags mean: with a compiler, what its driver makes of them; with none, what is known or a refusal.

use std::time::Duration;

use serde_json::{Value, json};

use crate::project::Project;
use crate::support::{self, Done, Peer, kernel_names, skipped_without};

/// A project whose `a.cpp` names its kernel after `VALUE`, which is 0 unless the text before defines it.
fn valued(before: &str) -> Project {
    let launch = "template <int> class N;\nvoid f() { launch<N<VALUE>>([] {}); }\n";
    Project::with_source(&format!("{before}\n#ifndef VALUE\n#define VALUE 0\n#endif\n{launch}"))
}

/// The same, with 1 where a condition of `#if` holds.
fn testing(condition: &str) -> Project {
    valued(&format!("#if {condition}\n#define VALUE 1\n#endif"))
}

#[track_caller]
fn value_of(done: Done) -> u32 {
    let names = kernel_names(&done.exits(0).json()["units"][0]);
    names[0]
        .strip_prefix("_ZTS1NILi")
        .and_then(|rest| rest.strip_suffix("EE"))
        .unwrap()
        .parse()
        .unwrap()
}

#[track_caller]
fn value(project: &Project, arguments: &str) -> u32 {
    value_with(project, arguments, &[])
}

#[track_caller]
fn value_with(project: &Project, arguments: &str, variables: &[(&str, &str)]) -> u32 {
    let mut command = project.command(&format!("names --format json a.cpp {arguments}"));
    value_of(support::run(command.envs(variables.iter().copied())))
}

fn icpx() -> String {
    format!("--compiler {}", support::icpx().display())
}

/// Each way of asking that this machine has, up to the flags.
fn compilers() -> Vec<&'static str> {
    let peers = [
        (Peer::StandardHeaders, "--compiler g++ --"),
        (Peer::Clang, "--compiler clang++-22 --"),
    ];
    let present = peers
        .into_iter()
        .filter(|(peer, _)| !skipped_without(&[*peer]))
        .map(|(_, words)| words);
    ["--"].into_iter().chain(present).collect()
}

#[test]
fn with_no_compiler_a_case_is_right_or_asks_for_one() {
    let root = support::repository().join("tests/cases/flags");
    let mut answered = 0;
    for line in std::fs::read_to_string(root.join("no-compiler.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let words = |key: &str| support::items(&case[key]).iter().map(|word| word.as_str().unwrap());
        let mut usn = support::command(support::USN, &root);
        usn.args(words("command"))
            .args(["--format", "json", case["file"].as_str().unwrap(), "--"]);
        let done = support::run(usn.args(words("flags")));
        if done.code == Some(2) {
            done.prints("U0003").prints("--compiler");
            continue;
        }
        let unit = &done.exits(case["expect"]["exit"].as_i64().unwrap_or(0) as i32).json()["units"][0];
        if let Some(kernels) = case["expect"]["kernels"].as_object() {
            assert_eq!(
                kernel_names(unit),
                kernels.keys().cloned().collect::<Vec<_>>(),
                "{line}"
            );
        }
        answered += 1;
    }
    assert_eq!(answered, 19);
}

#[test]
fn with_no_compiler_an_unknown_flag_is_refused() {
    let project = valued("");
    for flag in [
        "-march=native",
        "-Ofast",
        "-fsanitize=address",
        "-fsycl-host-compiler=g++",
        "-xHost",
        "-fnew-flag",
    ] {
        project
            .usn(&format!("names a.cpp -- {flag}"))
            .exits(2)
            .says("U0003")
            .says("--compiler");
    }
    assert_eq!(
        value(
            &project,
            "-- -DVALUE=3 -g -O2 -fPIC -Wall -MD -MF a.d -c a.cpp -o a.o -lm -Wl,-z,now"
        ),
        3
    );
}

#[test]
fn the_usual_flags_of_a_build_are_answered() {
    let project = valued("");
    let usual = "-DVALUE=3 -O3 -g -DNDEBUG -std=gnu++20 -fPIC -pthread -fopenmp -march=native -mtune=native -ffast-math \
        -fvisibility=hidden -fvisibility-inlines-hidden -fno-omit-frame-pointer -ffunction-sections -fdata-sections -flto \
        -fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=2 -Wall -Wextra -Werror -pedantic -pipe \
        -fsanitize=address,undefined --coverage -fdiagnostics-color=always -ffile-prefix-map=/src=. -funroll-loops \
        -fno-strict-aliasing -fno-semantic-interposition -gsplit-dwarf -save-temps -MD -MT a.o -MF a.d -o a.o -c a.cpp";
    for compiler in &compilers()[1..] {
        assert_eq!(value(&project, &format!("{compiler} {usual}")), 3, "{compiler}");
    }
    let files: Vec<_> = std::fs::read_dir(project.root())
        .unwrap()
        .map(|file| file.unwrap().file_name())
        .collect();
    assert_eq!(files, ["a.cpp"], "asking writes nothing");
}

#[test]
fn what_the_compiler_rejects_or_usn_does_not_know_is_refused() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    let project = valued("");
    let refuses = |flags: &str| {
        project
            .usn(&format!("names a.cpp --compiler clang++-22 -- {flags}"))
            .exits(2)
    };
    refuses("-fnew-flag").says("U0002").says("unknown argument");
    refuses("-Xclang -fnew-flag")
        .says("U0003")
        .says("`-fnew-flag` is not supported");
    refuses("-fno-access-control").says("`-fno-access-control` is not supported");
    refuses("-fdelayed-template-parsing").says("`-fdelayed-template-parsing` is not supported");
    refuses("-x c").says("would not compile this file as C++");
    assert_eq!(
        value(
            &project,
            "--compiler clang++-22 -- -fplugin=./absent.so -Xclang -load -Xclang ./absent.so"
        ),
        0
    );
}

#[test]
fn the_include_path_has_the_compilers_order() {
    let project = valued("#include <value.h>");
    for (folder, number) in [
        ("user", 1),
        ("system", 2),
        ("late", 3),
        ("below/prefixed", 4),
        ("root/below", 5),
    ] {
        project.write(&format!("{folder}/value.h"), format!("#define VALUE {number}\n"));
    }
    for compiler in compilers() {
        let found = |flags: &str| value(&project, &format!("{compiler} {flags}"));
        assert_eq!(found("-idirafter late -isystem system -Iuser"), 1, "{compiler}");
        assert_eq!(found("-Ilate -idirafter late -isystem system"), 2, "{compiler}");
        assert_eq!(
            found("-idirafter late -iprefix below/ -iwithprefix prefixed"),
            4,
            "{compiler}"
        );
        assert_eq!(
            found("-isystem system -iprefix below/ -iwithprefixbefore prefixed"),
            4,
            "{compiler}"
        );
        assert_eq!(found("--sysroot=root -I=/below"), 5, "{compiler}");
    }
}

#[test]
fn a_relative_cpath_starts_in_the_commands_directory() {
    let project = valued("#include <value.h>");
    project
        .write("build/near/value.h", "#define VALUE 1\n")
        .write("build/far/value.h", "#define VALUE 2\n");
    for compiler in &compilers()[1..] {
        let command = format!("{} -isystem far -c ../a.cpp", compiler.split(' ').nth(1).unwrap());
        let entry = json!([{ "directory": project.path("build"), "file": "../a.cpp", "command": command }]);
        project.write("build/compile_commands.json", entry.to_string());
        assert_eq!(value_with(&project, "-p build", &[("CPATH", "near")]), 1, "{compiler}");
        assert_eq!(
            value_with(&project, "-p build", &[("CPLUS_INCLUDE_PATH", "near")]),
            2,
            "{compiler}"
        );
    }
}

#[test]
fn imacros_keeps_only_macros_and_comes_first() {
    let project = valued("");
    project
        .write("inner.h", "#define FIRST 4\n) unbalanced\n")
        .write("forced.h", "constexpr int forced = FIRST;\n");
    project.write("macros.h", "#include \"inner.h\"\n#define VALUE forced\nint N;\n");
    for compiler in compilers() {
        assert_eq!(
            value(&project, &format!("{compiler} -include forced.h -imacros macros.h")),
            4,
            "{compiler}"
        );
    }
}

#[test]
fn a_precompiled_header_is_read_as_its_header_or_refused() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    let project = valued("");
    project
        .write("all.h", "struct Once {};\n#define VALUE 6\n")
        .shell("clang++-22 -x c++-header all.h -o all.h.pch")
        .exits(0);
    for flags in [
        "-include all.h",
        "-Xclang -include-pch -Xclang all.h.pch -Xclang -include -Xclang all.h",
    ] {
        assert_eq!(value(&project, &format!("--compiler clang++-22 -- {flags}")), 6);
    }
    for compiler in ["", "--compiler clang++-22"] {
        project
            .usn(&format!("names a.cpp {compiler} -- -include-pch all.h.pch"))
            .exits(2)
            .says("precompiled header");
    }
}

#[test]
fn a_prefix_map_changes_the_file_macro() {
    let project = valued("#include <value.h>\n#define VALUE length");
    project.write("include/value.h", "constexpr int length = sizeof(__FILE__);\n");
    for compiler in compilers() {
        assert_eq!(value(&project, &format!("{compiler} -Iinclude")), 16, "{compiler}");
        assert_eq!(
            value(&project, &format!("{compiler} -Iinclude -ffile-prefix-map=include=i")),
            10,
            "{compiler}"
        );
    }
}

#[test]
fn flags_turn_keywords_on_and_off() {
    let project = valued("constexpr int bitand = 7;\n#define VALUE bitand");
    for compiler in compilers() {
        assert_eq!(
            value(&project, &format!("{compiler} -fno-operator-names")),
            7,
            "{compiler}"
        );
    }
    if !skipped_without(&[Peer::Clang]) {
        assert_eq!(
            value(
                &valued("#define VALUE sizeof(__int64)"),
                "--compiler clang++-22 -- -fms-extensions"
            ),
            8
        );
    }
}

#[test]
#[cfg(unix)]
fn a_wrapper_that_switches_compilers_is_asked_again() {
    if skipped_without(&[Peer::Clang, Peer::StandardHeaders]) {
        return;
    }
    let project = testing("defined __clang__");
    project
        .write("bin/mpicxx", "#!/bin/sh\nexec $(cat chosen) \"$@\"\n")
        .shell("chmod +x bin/mpicxx")
        .exits(0);
    settle();
    for (compiler, is_clang) in [("g++", 0), ("clang++-22", 1), ("g++", 0)] {
        assert_eq!(
            value(project.write("chosen", compiler), "--compiler bin/mpicxx"),
            is_clang
        );
    }
}

/// Answers are remembered only when the files that they rest on are older than the coarsest clock's tick.
fn settle() {
    std::thread::sleep(Duration::from_millis(2100));
}

#[test]
fn files_share_remembered_answers_until_a_configuration_file_changes() {
    if skipped_without(&[Peer::Clang]) {
        return;
    }
    let project = valued("");
    project
        .write("flags/tuning.cfg", "-DVALUE=1\n")
        .write("b.cpp", project.read("a.cpp"));
    settle();
    let ask = |name: &str, temporary: &str| {
        let flags = format!("--config=flags/tuning.cfg -MD -MT {name}.o -MF {name}.d -o {name}.o -c {name}.cpp");
        let mut usn = project.command(&format!(
            "names --format json --compiler clang++-22 {name}.cpp -- {flags}"
        ));
        support::run(usn.env("TMPDIR", project.path(temporary)))
    };
    assert_eq!(value_of(ask("a", ".")), 1);
    // With no temporary directory, no compiler can be run.
    assert_eq!(value_of(ask("b", "absent")), 1);
    project.write("flags/tuning.cfg", "-DVALUE=2\n");
    ask("b", "absent").exits(2).prints("temporary directory");
    assert_eq!(value_of(ask("b", ".")), 2);
}

#[test]
fn dpcpps_environment_is_followed() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let (project, arguments) = (valued(""), format!("{} -- -fsycl", icpx()));
    project.write("own.cfg", "-DVALUE=1\n");
    assert_eq!(value(&project, &arguments), 0);
    assert_eq!(value_with(&project, &arguments, &[("ICPXCFG", "./own.cfg")]), 1);
    assert_eq!(
        value_with(&project, &arguments, &[("__INTEL_PRE_CFLAGS", "-DVALUE=2")]),
        2
    );
}

#[test]
fn another_host_compiler_has_its_own_macros_and_flags() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let project = testing("!defined __clang__ && defined FOR_HOST && !defined FOR_DEVICE && SYCL_LANGUAGE_VERSION");
    let flags = "-fsycl -DFOR_DEVICE -fsycl-host-compiler=g++ -fsycl-host-compiler-options=-DFOR_HOST";
    assert_eq!(value(&project, &format!("--side host {} -- {flags}", icpx())), 1);
    assert_eq!(value(&project, &format!("--side device {} -- {flags}", icpx())), 0);
}

#[test]
fn a_toolkit_on_the_include_path_hides_no_kernel() {
    if skipped_without(&[Peer::StandardHeaders]) {
        return;
    }
    let project = Project::new();
    for (file, runtime) in [("a.cu", "cuda_runtime.h"), ("a.hip", "hip/hip_runtime.h")] {
        project
            .write(&format!("toolkit/{runtime}"), "#define __global__\n")
            .write("toolkit/blas.h", "struct Handle;\n");
        project.write(
            file,
            format!("#include <{runtime}>\n#include <blas.h>\n__global__ void clear(Handle *) {{}}\n"),
        );
        for flag in ["-I", "-isystem"] {
            assert_eq!(
                project.names(&format!("{file} -- {flag} toolkit")),
                ["_Z5clearP6Handle"]
            );
        }
    }
}

#[test]
fn names_reads_every_device_compilation_and_graph_says_that_it_does_not() {
    let project = Project::new();
    project.write(
        "a.cu",
        "template <int> __attribute__((global)) void k() {}\nauto kernel = k<__CUDA_ARCH__>;\n",
    );
    for compiler in compilers().into_iter().filter(|compiler| !compiler.contains(" g++")) {
        let inputs = format!("a.cu {compiler} -nogpuinc --offload-arch=sm_80 --offload-arch=sm_70");
        assert_eq!(project.names(&inputs), ["_Z1kILi700EEvv", "_Z1kILi800EEvv"]);
        let graph = project.usn(&format!("graph {inputs}")).exits(0);
        graph.says("2 compilations for the device, and only that for sm_70 is read");
    }
}

#[test]
fn a_processor_after_x_is_no_language() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let project = testing("defined __AVX2__");
    let arguments = [support::icpx().to_str().unwrap(), "-x", "CORE-AVX2", "-c", "a.cpp"].map(String::from);
    let entry = json!([{ "directory": project.root(), "file": "a.cpp", "arguments": arguments }]);
    assert_eq!(
        value(project.write("compile_commands.json", entry.to_string()), "-p ."),
        1
    );
}
