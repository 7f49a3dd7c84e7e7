//! File names and identifiers stay text in all that `usn` writes and runs.

use crate::project::Project;

const KERNEL: &str = "void f() { run([] {}); }\n";

#[test]
fn in_a_header() {
    let project = Project::new();
    project.source("a\";\n??.cpp", "void größe(int ü) { run([ü] {}); }\n");
    project.usn("header 'a\";\n??.cpp' -o a.h").exits(0);
    let header = project.read("a.h");
    assert!(header.contains(r#"return "a\042;\012\077\077.cpp";"#), "{header}");
    assert!(
        header.contains(r#"return "_ZTSZ7gr\303\266\303\237eiEUlvE_";"#) && header.is_ascii(),
        "{header}"
    );
}

#[test]
fn in_a_depfile() {
    let project = Project::with_source("#include \"$(x) #1:.h\"\n#include \"!=x.h\"\n");
    project
        .write("$(x) #1:.h", "")
        .write("!=x.h", "")
        .usn("names -o a.json --depfile a.d a.cpp")
        .exits(0);
    assert_eq!(
        project.read("a.d"),
        "a.json: \\\n  $$(x)\\ \\#1\\:.h \\\n  a.cpp \\\n  ./!=x.h\n"
    );
}

#[test]
fn what_a_depfile_cannot_hold_is_refused() {
    for name in ["a;false.cpp", "a|b.cpp", "a\nb.cpp", "a=b.cpp"] {
        let project = Project::new();
        project
            .source(name, KERNEL)
            .usn(&format!("names -o a.json --depfile a.d '{name}'"))
            .exits(2)
            .says("depfile");
        assert!(!project.path("a.d").exists() && !project.path("a.json").exists());
    }
}

#[test]
fn in_csv() {
    let project = Project::new();
    project.source("=1+1,\"x\".cpp", KERNEL);
    project
        .usn("names --format csv '=1+1,\"x\".cpp'")
        .exits(0)
        .prints("\n\"'=1+1,\"\"x\"\".cpp\",");
}

#[test]
fn in_dot() {
    let project = Project::new();
    project.source("a\"];b.cpp", KERNEL);
    let dot = project.usn("graph 'a\"];b.cpp'").exits(0).stdout;
    assert!(dot.contains("];b.cpp") && !dot.contains("a\"];b.cpp"), "{dot}");
}

#[test]
fn in_the_commands_that_wrap_runs() {
    use crate::support::{Peer, skipped_without};
    use crate::wrap::{FOUND, shifted};

    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let (project, name) = (Project::new(), "$(touch made); `a`.cpp");
    project.write(name, shifted("int main()"));
    let wrap = "USN_CACHE_DIR='$(touch made) \"c\"' \"$USN\" wrap --strict icpx -fsycl";
    project
        .shell(&format!("{wrap} '-DLINES=\"a\"\n \"b\"' '{name}' -o a && ./a"))
        .exits(0)
        .prints(FOUND);
    assert!(!project.path("made").exists());
}
