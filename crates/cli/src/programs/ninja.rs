//! The link steps in `build.ninja`, as CMake and Meson write it: the `build` statements whose rule has `LINKER` in its name.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use path_clean::PathClean;

use super::Link;

/// Bounds the reading of files that include each other.
const MOST_FILES: usize = 256;

/// None if there is no such file.
pub(super) fn links(build: &Path) -> Option<Vec<Link>> {
    let (mut links, mut pending) = (Vec::new(), vec![build.join("build.ninja")]);
    pending.extend(files_of_configurations(build));
    let mut seen = HashSet::new();
    for _ in 0..MOST_FILES {
        let Some(file) = pending.pop() else { break };
        if !seen.insert(file.clone()) {
            continue;
        }
        let text = String::from_utf8_lossy(&fs::read(file).ok()?)
            .replace("\r\n", "\n")
            .replace("$\n", "");
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            match line.split_once(' ') {
                Some(("build", rest)) if rest.contains("LINKER") => {
                    let mut variables = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(' ')));
                    let folder = variables.find_map(|line| line.trim_start().strip_prefix("OBJECT_DIR = "));
                    links.extend(link(&words(rest), folder.map(|it| words(it).join(" ")), build));
                }
                Some(("include" | "subninja", rest)) => pending.extend(words(rest).iter().map(|file| build.join(file))),
                _ => {}
            }
        }
    }
    Some(links)
}

/// With several configurations, CMake's `build.ninja` has only the default one, and `build-NAME.ninja` has each.
fn files_of_configurations(build: &Path) -> Vec<PathBuf> {
    let is_configuration = |name: &str| {
        let configuration = name.strip_prefix("build-").filter(|rest| rest.ends_with(".ninja"));
        configuration.is_some_and(|rest| build.join(format!("CMakeFiles/impl-{rest}")).is_file())
    };
    let entries = fs::read_dir(build).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| is_configuration(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    files.sort();
    files
}

/// `OUTPUTS : RULE INPUTS | IMPLICIT || ORDER_ONLY`. Libraries are among the implicit inputs. CMake gives the target's
/// `folder` in a variable.
fn link(words: &[String], folder: Option<String>, build: &Path) -> Option<Link> {
    let (outputs, rest) = words.split_at(words.iter().position(|word| word == ":")?);
    let [_, rule, inputs @ ..] = rest else { return None };
    let inputs = inputs.split(|word| word == "||").next()?;
    let paths = |words: &[String]| {
        words
            .iter()
            .filter(|word| *word != "|")
            .map(|word| build.join(word).clean())
            .collect::<Vec<_>>()
    };
    let mut link = Link {
        outputs: paths(outputs),
        inputs: paths(inputs),
    };
    link.inputs
        .splice(..0, folder.map(|folder| build.join(folder.trim_matches('"')).clean()));
    // For a shared library, Meson gives a list of its symbols that lies among its objects.
    for input in link
        .inputs
        .iter_mut()
        .filter(|input| input.extension().is_some_and(|it| it == "symbols"))
    {
        input.pop();
        input.set_extension("");
    }
    rule.contains("LINKER").then_some(link)
}

/// A space ends a word and a colon is one, unless a `$` is before it.
fn words(text: &str) -> Vec<String> {
    let (mut words, mut characters) = (vec![String::new()], text.chars());
    while let Some(character) = characters.next() {
        let last = words.len() - 1;
        match character {
            '$' => words[last].extend(characters.next()),
            ' ' => words.push(String::new()),
            ':' => words.extend([":".to_owned(), String::new()]),
            _ => words[last].push(character),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
