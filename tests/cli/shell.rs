//! The finish: help, completions, manual pages, colour, pipes and the cache command.

use std::process::Stdio;

use crate::project::Project;
use crate::support;

#[test]
fn every_command_has_help_with_examples() {
    let project = Project::new();
    let help = project.usn("--help").exits(0).prints("Examples:").stdout;
    let listing = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listing.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"names"));
    for command in commands.into_iter().filter(|command| *command != "help") {
        project.usn(&format!("help {command}")).exits(0).prints("Example");
    }
}

#[test]
fn version() {
    assert_eq!(
        Project::new().usn("--version").exits(0).stdout,
        concat!("usn ", env!("CARGO_PKG_VERSION"), "\n")
    );
}

#[test]
fn bad_usage_exits_2() {
    for arguments in [
        "",
        "names",
        "names --scheme best a.cpp",
        "names -j 0 a.cpp",
        "names --depfile d a.cpp",
    ] {
        assert_eq!(Project::new().usn(arguments).exits(2).stdout, "");
    }
}

#[test]
fn completions_and_manual_pages() {
    let project = Project::new();
    project.usn("completions bash").exits(0).prints("--exhaustive");
    project.usn("man").exits(0).prints(".TH usn 1");
    project.usn("man pages").exits(0);
    assert!(project.read("pages/usn-snapshot.1").contains("update"));
}

#[test]
fn colour_is_off_in_a_pipe_and_obeys_the_environment() {
    let project = Project::with_source("void f() { run([] {}); }\n");
    let colours = |variables: &[(&str, &str)]| {
        let done = support::run(
            project
                .command("names a.cpp absent.cpp")
                .envs(variables.iter().copied()),
        );
        [done.stdout.contains('\x1b'), done.stderr.contains('\x1b')]
    };
    assert_eq!(colours(&[]), [false, false]);
    assert_eq!(colours(&[("CLICOLOR_FORCE", "1")]), [true, true]);
    assert_eq!(colours(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]), [false, false]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::with_source("void f() { run([] {}); }\n");
    let formats = ["table", "json", "csv", "sarif"].map(|format| format!("names --format {format} a.cpp"));
    for arguments in formats
        .iter()
        .map(String::as_str)
        .chain(["completions zsh", "man", "graph a.cpp", "--help"])
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project
            .command(arguments)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(0), ""),
            "{arguments}"
        );
    }
}

#[test]
fn the_cache_is_shown_and_cleared() {
    if support::skipped_without(&[support::Peer::StandardHeaders]) {
        return;
    }
    let project = Project::new();
    project
        .write("a.cpp", "#include <vector>\n")
        .write("cache/notes.txt", "mine");
    let usn =
        |arguments: &str| support::run(project.command(arguments).env("USN_CACHE_DIR", project.path("cache"))).exits(0);
    usn("names --no-cache a.cpp");
    usn("cache").prints("header entries    0");
    usn("names a.cpp");
    usn("cache").prints("header entries    1");
    usn("cache --clear").prints("header entries    0");
    assert_eq!(project.read("cache/notes.txt"), "mine");
}
