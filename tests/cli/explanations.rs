//! `explain` and `graph`.

use crate::project::Project;
use crate::support::{self, Peer, items, skipped_without};

fn wrapped() -> Project {
    let project = Project::new();
    project.copy("docs/examples/wrapped.cpp", "a.cpp");
    project
}

#[test]
fn a_name_of_any_scheme_or_a_place_leads_to_one_explanation() {
    let project = wrapped();
    project.snapshot("explain_table", "explain a.cpp:5 a.cpp");
    let by_place = project.usn("explain a.cpp:5 a.cpp").stdout;
    for scheme in ["stable", "clang", "location"] {
        let name = &project.names(&format!("--scheme {scheme} a.cpp"))[1];
        assert_eq!(
            project.usn(&format!("explain {name} a.cpp")).exits(0).stdout,
            by_place,
            "{scheme}"
        );
    }
}

#[test]
fn a_name_that_only_the_host_has_is_explained_and_an_unknown_one_refused() {
    let project = wrapped();
    project
        .usn("explain _ZTSZ5solvePfEUlvE1_ a.cpp")
        .exits(0)
        .prints("(on the host)")
        .prints("after 11:14, 13:9");
    project.usn("explain _ZTS6Absent a.cpp").exits(2).says("usn names");
}

#[test]
fn a_librarys_wrapper_leads_to_the_kernel_inside_it() {
    if skipped_without(&[Peer::Dpcpp]) {
        return;
    }
    let project = Project::new();
    project.copy("tests/cases/sycl/vector_add.cpp", "add.cpp");
    let source = format!("--compiler {} add.cpp -- -fsycl", support::icpx().display());
    let wrapper = project
        .names(&source)
        .into_iter()
        .find(|name| name.contains("RoundedRangeKernel"))
        .unwrap();
    project
        .usn(&format!("explain {wrapper} {source}"))
        .exits(0)
        .prints("Wraps\n    add.cpp:20:42");
}

#[test]
fn the_graph_as_dot_and_as_json() {
    let project = wrapped();
    project.snapshot("graph_dot", "graph a.cpp");
    let report = project.usn("graph --format json a.cpp").exits(0).json();
    let nodes = items(&report["units"][0]["graph"]["nodes"]);
    let mut kernels: Vec<_> = nodes.iter().filter_map(|node| node["name"].as_str()).collect();
    kernels.sort_unstable();
    assert_eq!(kernels, project.names("a.cpp"));
}
