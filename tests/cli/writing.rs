//! A command writes all of its files or none, and never over what it read.

use crate::project::Project;

const KERNEL: &str = "void f() { run([] {}); }\n";

#[test]
fn one_output_that_cannot_be_written_leaves_the_others() {
    let project = Project::with_source(KERNEL);
    project.write("f.h", "old").write("folder/file", "");
    for output in ["absent/a.h", "folder"] {
        project
            .usn(&format!("header a.cpp -o {output} --footer f.h --depfile a.d"))
            .exits(2)
            .says("cannot write");
        project
            .usn(&format!("names a.cpp -o {output} --depfile a.d"))
            .exits(2)
            .says("cannot write");
    }
    assert_eq!(project.read("f.h"), "old");
    assert_eq!(std::fs::read_dir(project.root()).unwrap().count(), 3);
}

#[test]
fn one_file_is_not_two_outputs() {
    Project::with_source(KERNEL)
        .usn("header a.cpp -o a.h --footer ./a.h")
        .exits(2)
        .says("two outputs");
}

#[test]
#[cfg(unix)]
fn an_input_is_not_overwritten_under_any_name() {
    let project = Project::with_source(KERNEL);
    std::os::unix::fs::symlink("a.cpp", project.path("link.cpp")).unwrap();
    for arguments in [
        "header a.cpp -o ./a.cpp",
        "names link.cpp -o a.cpp",
        "names a.cpp -o link.cpp",
    ] {
        project.usn(arguments).exits(2).says("would be overwritten");
    }
    assert!(project.read("a.cpp").ends_with(KERNEL));
}
