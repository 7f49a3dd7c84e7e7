//! `usn` inside real builds.

use crate::project::Project;
use crate::support::{Peer, skipped_without};

#[test]
fn wrap_as_a_launcher_repairs_the_wrong_kernel_behind_response_files() {
    if skipped_without(&[Peer::CMakeAndNinja, Peer::Dpcpp]) {
        return;
    }
    let project = Project::new();
    project.copy("docs/examples/wrong_kernel.cpp", "a.cpp").write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)
         project(demo CXX)
         add_executable(demo a.cpp)
         target_compile_options(demo PRIVATE -fsycl)
         target_link_options(demo PRIVATE -fsycl)",
    );
    let configure = "cmake -G Ninja -B build -DCMAKE_CXX_COMPILER=icpx -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON";
    project.shell(&format!("{configure} && ninja -C build")).exits(0);
    project.shell("build/demo").prints("kernel 2 ran");
    project
        .shell("ninja -C build -t commands | grep -F -- '-c ' | grep -F .rsp | grep -v -e -fsycl")
        .exits(0);
    project
        .shell(&format!(
            "{configure} \"-DCMAKE_CXX_COMPILER_LAUNCHER=$USN;wrap\" && ninja -C build"
        ))
        .exits(0);
    project.shell("build/demo").exits(0).prints("kernel 1 ran");
}

#[test]
fn wrap_repairs_the_capture_order_of_a_gcc_host() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let project = Project::new();
    project.copy("tests/cases/sycl/capture_in_discarded_branch.cpp", "a.cpp");
    project.write(
        "a.cpp",
        project.read("a.cpp") + "#ifndef __clang__\nstatic_assert(SUM == 3);\n#endif\n",
    );
    project.write("flags", "-g '-fsycl-host-compiler-options=-O1 -DSUM=\"1 + 2\"'");
    project
        .shell("\"$USN\" wrap --strict icpx -fsycl -fsycl-host-compiler=g++ @flags -c a.cpp -o a.o")
        .exits(0)
        .says("U0108");
    project.shell("icpx -fsycl a.o -o demo && ./demo").exits(0);
}
