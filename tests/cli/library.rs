//! Options that the library has and the command does not.

use crate::project::{PRELUDE, Project};

#[test]
fn the_cache_is_kept_where_the_options_say() {
    let project = Project::new();
    project.write("a.cpp", "#include <run.h>\nvoid f() { run([] {}); }\n");
    let mut options = usn::Options::default().with_file("/library/run.h", PRELUDE);
    options.flags = vec!["-isystem".into(), "/library".into()];
    options.cache_directory = Some(project.path("cache"));
    let entries_after = |options: &usn::Options| {
        assert_eq!(usn::names(project.path("a.cpp"), options).kernels.len(), 1);
        usn_pp::cache::usage(&project.path("cache")).header_entries
    };
    options.no_cache = true;
    assert_eq!(entries_after(&options), 0);
    options.no_cache = false;
    assert_eq!(entries_after(&options), 1);
}
