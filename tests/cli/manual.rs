//! Each `console` block of the manual is run, in a copy of `docs/examples`, and must print what it shows.

use std::fs;
use std::path::Path;

use crate::project::Project;
use crate::support::{self, Peer, skipped_without};

/// Stands, on a line of its own, for any number of lines.
const ELISION: &str = "...";

/// Is run as `usn`, since Cargo has built that already. `.ci/run` runs it as it stands.
const CARGO_RUN: &str = "cargo run -q --bin usn --";

/// A block with the word needs the peer.
const NEEDS: [(&str, Peer); 6] = [
    ("icpx", Peer::Dpcpp),
    ("--compiler nvcc", Peer::Nvcc),
    ("-fsycl", Peer::StandardHeaders),
    (".cu", Peer::StandardHeaders),
    ("cmake", Peer::CMakeAndNinja),
    ("| dot ", Peer::Graphviz),
];

#[test]
fn readme() {
    run_page("README.md", "");
}

#[test]
fn pages() {
    for page in [
        "commands",
        "check",
        "ci",
        "schemes",
        "integration",
        "cuda",
        "nvcc",
        "tables",
        "projects",
    ] {
        run_page(&format!("docs/{page}.md"), "docs/examples");
    }
}

/// The blocks of a page run in order in one directory, so that a later one sees what an earlier one wrote.
fn run_page(page: &str, directory: &str) {
    let project = Project::new();
    for example in fs::read_dir(support::repository().join("docs/examples")).unwrap() {
        let name = format!("docs/examples/{}", example.unwrap().file_name().display());
        project.copy(&name, &name);
    }
    let text = fs::read_to_string(support::repository().join(page)).unwrap();
    let blocks: Vec<_> = text
        .split("```console\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert!(!blocks.is_empty(), "{page} shows no command");
    for block in blocks {
        let needs: Vec<_> = NEEDS
            .iter()
            .filter(|(word, _)| block.contains(word))
            .map(|(_, peer)| *peer)
            .collect();
        if !skipped_without(&needs) {
            let transcript = transcript(block, &project.path(directory));
            let [shown, printed] =
                [block, &transcript].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
            assert!(
                matches(&shown, &printed),
                "{page} shows\n{block}\nbut this happens:\n{transcript}"
            );
        }
    }
}

fn transcript(block: &str, directory: &Path) -> String {
    let commands = block.lines().filter_map(|line| line.strip_prefix("$ "));
    // Echoing a command must not change the `$?` that it may read.
    let step = |command: &str| {
        let (shown, run) = (shlex::try_quote(command).unwrap(), command.replace(CARGO_RUN, "usn"));
        format!("(s=$?; printf '$ %s\\n' {shown}; exit $s)\n{run}\n")
    };
    let script = format!(
        "exec 2>&1\nPATH=$1:$PATH:$2\n{}",
        commands.map(step).collect::<String>()
    );
    let bin = Path::new(support::USN).parent().unwrap();
    support::run(
        support::dpcpp_command("bash", directory)
            .args(["-c", &script, "bash"])
            .arg(bin)
            .arg(support::nvcc().with_file_name("")),
    )
    .stdout
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&ELISION, rest)) => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}
