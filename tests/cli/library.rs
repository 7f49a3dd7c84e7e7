//! What the library has and the command does not.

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

#[test]
fn a_stored_preamble_changes_no_answer_even_once_its_headers_have_left_the_cache() {
    let project = Project::new();
    let header = format!("{PRELUDE}\n#define RUN run([] {{}})\ntemplate <class T> void twice() {{ RUN; RUN; }}\n");
    let mut options = usn::Options::default().with_file("/library/run.h", header);
    options.flags = vec!["-I".into(), "/library".into()];
    options.scheme = Some(usn::Scheme::Location);
    options.cache_directory = Some(project.path("cache"));
    for (round, ty) in ["int", "char", "long", "bool", "short", "float"]
        .into_iter()
        .enumerate()
    {
        project.write("a.cpp", format!("#include <run.h>\nvoid f() {{ twice<{ty}>(); }}\n"));
        if round == 3 {
            std::fs::remove_dir_all(project.path("cache/headers")).unwrap();
        }
        let [cached, fresh] = [false, true].map(|no_cache| {
            options.no_cache = no_cache;
            usn::names(project.path("a.cpp"), &options)
        });
        assert_eq!((cached.kernels.len(), &cached), (2, &fresh), "round {round}");
    }
}

#[test]
fn deep_code_is_analysed_from_a_small_thread() {
    let terms = vec!["1"; 50_000].join(" + ");
    let source = format!("template <long> class K;\nvoid f() {{ launch<K<{terms}>>([] {{}}); }}\n");
    let project = Project::with_source(&source);
    let file = project.path("a.cpp");
    let analyse = || usn::names(file, &usn::Options::default());
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(analyse);
    assert_eq!(thread.unwrap().join().unwrap().kernels[0].name, "_ZTS1KILl50000EE");
}
