//! Real CMake projects: which files are one program, and what `usn_check_kernels` covers.

use crate::project::Project;
use crate::support::{Done, Peer, skipped_without};

const GENERATORS: [&str; 2] = ["Ninja", "Unix Makefiles"];
const MAIN: &str = "int main() {}\n";
/// Only the host counts the first lambda.
const SHIFTED: &str = "void shifted() {\n#ifndef __SYCL_DEVICE_ONLY__\n[] {}();\n#endif\nrun([] {});\n}\n";

/// A project that has `kernels.h`, with what `Project::source` puts before a file.
fn project(lists: &str) -> Project {
    let project = Project::new();
    project.write("kernels.h", format!("#pragma once\n{}", crate::project::PRELUDE));
    project.copy("crates/cli/cmake/Usn.cmake", "Usn.cmake").write(
        "CMakeLists.txt",
        format!("cmake_minimum_required(VERSION 3.20)\nproject(demo CXX)\ninclude_directories(.)\nadd_compile_options(-w)\ninclude(Usn.cmake)\n{lists}\n"),
    );
    project.write("main.cpp", MAIN);
    project
}

fn source(project: &Project, name: &str, text: &str) {
    project.write(name, format!("#include \"kernels.h\"\n{text}"));
}

/// A file whose function has a kernel named `K`.
fn claim(project: &Project, name: &str, function: &str) {
    source(
        project,
        name,
        &format!("class K;\nvoid {function}() {{ launch<K>([] {{}}); }}\n"),
    );
}

fn configure(project: &Project, generator: &str, options: &str) {
    project
        .shell(&format!(
            "cmake -G '{generator}' -B build -DUSN_EXECUTABLE=\"$USN\" {options}"
        ))
        .exits(0);
}

/// With all that it says in `stdout`.
fn build(project: &Project) -> Done {
    project.shell("cmake --build build 2>&1 || exit 1")
}

fn lacks_tools() -> bool {
    skipped_without(&[Peer::CMakeAndNinja, Peer::StandardHeaders])
}

#[test]
fn files_are_compared_as_they_are_linked() {
    if lacks_tools() {
        return;
    }
    for (generator, asks_file_api) in GENERATORS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let project = project(
            "add_executable(one main.cpp one.cpp)
             add_executable(two main.cpp two.cpp)
             add_subdirectory(\"sub dir\")
             if(LINKS)\ntarget_link_libraries(two ${LINKS})\nendif()",
        );
        project.write(
            "sub dir/CMakeLists.txt",
            "add_library(inner STATIC inner.cpp)\nadd_library(outer STATIC outer.cpp)\ntarget_link_libraries(outer PRIVATE inner)
             add_library(objects OBJECT objects.cpp)",
        );
        for name in ["one", "two", "sub dir/inner", "sub dir/objects"] {
            claim(&project, &format!("{name}.cpp"), name.trim_start_matches("sub dir/"));
        }
        project.write("sub dir/outer.cpp", "");
        if asks_file_api {
            project.write("build/.cmake/api/v1/query/codemodel-v2", "");
        }
        for (links, code) in [("", 0), ("outer", 1), ("objects", 1)] {
            configure(
                &project,
                generator,
                &format!("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DLINKS={links}"),
            );
            let done = project.usn("check -p build").exits(code);
            assert!(!done.stderr.contains("one.cpp"), "{generator}: {}", done.stderr);
            project.usn("check -p build --target one").exits(0).says("2 files");
        }
    }
}

#[test]
fn the_objects_folders_tell_executables_apart_with_no_build_files() {
    if lacks_tools() {
        return;
    }
    let project = project(
        "add_executable(one main.cpp one.cpp)\nadd_executable(two main.cpp two.cpp)\nadd_library(common common.cpp)",
    );
    claim(&project, "one.cpp", "one");
    claim(&project, "two.cpp", "two");
    project.write("common.cpp", "");
    configure(&project, "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
    project.shell("rm build/build.ninja").exits(0);
    project.usn("check -p build").exits(0);
    claim(&project, "common.cpp", "common");
    project.usn("check -p build").exits(1).says("U0101");
}

#[test]
fn two_cuda_files_may_share_a_kernel_but_not_only_its_name() {
    let project = Project::new();
    project.copy("tests/cases/cuda/prelude.h", "prelude.h");
    let template = "template <class T> __global__ void k(T *p) { *p = T(); }\n";
    let check = |a: &str, b: &str| {
        project
            .write("a.cu", format!("#include \"prelude.h\"\n{a}"))
            .write("b.cu", format!("#include \"prelude.h\"\n\n{b}"));
        project.usn("check a.cu b.cu -- -nogpuinc")
    };
    let using = |ty: &str| format!("{ty}\n{template}template __global__ void k(S *);");
    check(&using("struct S { int a; };"), &using("struct S { int a; };")).exits(0);
    check(&using("struct S { int a; };"), &using("struct S { float a; };"))
        .exits(1)
        .says("the other file's `S`");
    check(
        &using("namespace { struct S { int a; }; }"),
        &using("namespace { struct S { float a; }; }"),
    )
    .exits(0);
    check(
        "static __global__ void k() {}",
        "static __global__ void k() { return; }",
    )
    .exits(0);
    check("__global__ void k() {}", "__global__ void k() { return; }").exits(1);
    check(
        "struct S;\ntemplate <class> __global__ void q() {}\ntemplate __global__ void q<S>();",
        "struct S {};\ntemplate <class> __global__ void q() {}\ntemplate __global__ void q<S>();",
    )
    .exits(0);

    check(&using("struct S { int a; };"), &using("struct S { float a; };"));
    project.usn("check a.cu -o a.json -- -nogpuinc").exits(0);
    project.usn("check b.cu -o b.json -- -nogpuinc").exits(0);
    project.usn("check a.json b.json").exits(1).says("U0101");
}

#[test]
fn the_cmake_function_misses_no_source() {
    if lacks_tools() {
        return;
    }
    let app = "add_executable(app main.cpp)\nusn_check_kernels(app)";
    for (index, lists) in [
        "add_executable(app main.cpp bad.cpp)\nusn_check_kernels(app)".to_owned(),
        format!("{app}\ntarget_sources(app PRIVATE $<$<BOOL:1>:${{CMAKE_SOURCE_DIR}}/bad.cpp>)"),
        format!("{app}\nadd_library(lib OBJECT bad.cpp)\ntarget_sources(app PRIVATE $<TARGET_OBJECTS:lib>)"),
        format!("{app}\nadd_library(lib INTERFACE)\ntarget_sources(lib INTERFACE bad.cpp)\ntarget_link_libraries(app lib)"),
        format!("{app}\nadd_library(lib STATIC bad.cpp)\ntarget_link_libraries(app $<$<BOOL:1>:lib>)"),
        format!("{app}\nadd_library(lib SHARED bad.cpp)\nset_target_properties(lib PROPERTIES VERSION 1.2)\ntarget_link_libraries(app lib)"),
        format!("{app}\ntarget_sources(app PRIVATE bad.cpp)\nset_target_properties(app PROPERTIES UNITY_BUILD ON)"),
        "add_library(lib STATIC bad.cpp)\nadd_library(top STATIC main.cpp)\ntarget_link_libraries(top PRIVATE lib)\nusn_check_kernels(top)".to_owned(),
        "add_library(lib OBJECT bad.cpp)\nusn_check_kernels(lib)".to_owned(),
        "add_library(lib INTERFACE)\ntarget_sources(lib INTERFACE bad.cpp)\nusn_check_kernels(lib)".to_owned(),
    ].into_iter().enumerate() {
        for generator in GENERATORS {
            let project = project(&format!("{lists}\nadd_executable(other main.cpp other.cpp)"));
            source(&project, "bad.cpp", SHIFTED);
            source(&project, "other.cpp", SHIFTED);
            if index % 2 == 1 {
                project.write("build/.cmake/api/v1/query/codemodel-v2", "");
            }
            configure(&project, generator, "");
            let Done { code, stdout, .. } = build(&project);
            let is_found = stdout.contains("U0102") && stdout.contains("bad.cpp:6") && !stdout.contains("other.cpp:6");
            assert!(code == Some(1) && is_found, "{generator}: {lists}\n{stdout}");
        }
    }
}

#[test]
fn each_configuration_is_checked_and_a_fault_of_all_is_shown_once() {
    if lacks_tools() {
        return;
    }
    let project = project(
        "add_library(lib STATIC always.cpp release.cpp)\nadd_executable(app main.cpp)
         target_link_libraries(app lib)\nusn_check_kernels(app)",
    );
    source(&project, "always.cpp", &format!("static {SHIFTED}"));
    source(&project, "release.cpp", &format!("#ifdef NDEBUG\n{SHIFTED}#endif\n"));
    configure(&project, "Ninja Multi-Config", "");
    let Done { stdout, .. } = project.shell("cmake --build build --config Release 2>&1");
    for place in ["always.cpp:6", "release.cpp:7"] {
        assert_eq!(stdout.matches(place).count(), 1, "{stdout}");
    }
    assert!(stdout.contains("2 findings"), "{stdout}");
}

#[test]
fn the_cmake_function_waits_for_a_generated_header_and_reads_only_what_changed() {
    if lacks_tools() {
        return;
    }
    for generator in GENERATORS {
        let project = project(
            "add_custom_command(OUTPUT name.h COMMAND sleep 1 COMMAND cp ${CMAKE_SOURCE_DIR}/name.in name.h DEPENDS name.in)
             add_library(demo a.cpp \"sub dir/b.cpp\" name.h)
             target_include_directories(demo PRIVATE ${CMAKE_BINARY_DIR})
             usn_check_kernels(demo IGNORE U0102)",
        );
        claim(&project, "a.cpp", "a");
        source(
            &project,
            "sub dir/b.cpp",
            &format!("#include \"name.h\"\nvoid b() {{ launch<Second>([] {{}}); }}\n{SHIFTED}"),
        );
        project.write("name.in", "class Second;\n");
        configure(&project, generator, "");
        project
            .shell("cmake --build build -j 4 --target demo_kernels 2>&1")
            .exits(0)
            .prints("Checking the kernels");
        assert!(
            !build(&project).exits(0).stdout.contains("Checking the kernels"),
            "{generator}"
        );
        project.write("name.in", "using Second = class K;\n");
        build(&project).exits(1).prints("U0101").prints("1 file unchanged");
        build(&project).exits(1).prints("U0101");
    }
}

#[test]
fn a_depfile_lists_response_files_and_survives_glob_characters() {
    if lacks_tools() {
        return;
    }
    for generator in GENERATORS {
        let project = project(
            "add_custom_command(OUTPUT a.json DEPFILE a.d COMMENT Naming VERBATIM
               COMMAND ${USN_EXECUTABLE} names -o a.json --depfile a.d ${CMAKE_SOURCE_DIR}/a.cpp -- @${CMAKE_SOURCE_DIR}/outer.rsp)
             add_custom_target(table ALL DEPENDS a.json)",
        );
        let headers = ["a[1].h", "b*.h", "c?.h", "it's.h"];
        project.write("a.cpp", headers.map(|name| format!("#include \"{name}\"\n")).concat());
        project
            .write("outer.rsp", format!("@{}", project.path("inner.rsp").display()))
            .write("inner.rsp", "-DA");
        for name in headers.iter().chain(&["a1.h", "bb.h"]) {
            project.write(name, "");
        }
        configure(&project, generator, "");
        let runs = || build(&project).exits(0).stdout.contains("Naming");
        assert!(runs() && !runs(), "{generator}");
        for (name, matters) in [
            ("a[1].h", true),
            ("b*.h", true),
            ("c?.h", true),
            ("inner.rsp", true),
            ("a1.h", false),
            ("bb.h", false),
        ] {
            project.write(name, " ");
            assert_eq!(runs(), matters, "{generator}: {name}");
        }
    }
}

/// The kernel kills a process that writes past its limit on the size of a file.
#[test]
#[cfg(target_os = "linux")]
fn a_write_that_is_cut_short_leaves_no_file() {
    let project = Project::with_source(&format!("void f() {{ {} }}", "run([] {});".repeat(50)));
    project.write("out/a.json", "old");
    let done = project.shell("ulimit -f 1; \"$USN\" names --no-cache -o out/a.json a.cpp");
    assert_ne!(done.code, Some(0));
    assert_eq!(project.shell("ls -A out; cat out/a.json").stdout, "a.json\nold");
}
