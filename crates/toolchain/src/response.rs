//! Response files: `@FILE` stands for the words in the file.

use std::path::{Path, PathBuf};

use usn_base::{Code, Diagnostic};

use crate::table::bad_flag;

const FILE_LIMIT: usize = 256;

/// The words with every response file opened, also those that a response file names.
pub fn expand(words: &[String], directory: &Path) -> Result<Vec<String>, Diagnostic> {
    let mut pending: Vec<String> = words.iter().rev().cloned().collect();
    let (mut result, mut files) = (Vec::new(), 0);
    while let Some(word) = pending.pop() {
        let Some(path) = word.strip_prefix('@') else {
            result.push(word);
            continue;
        };
        files += 1;
        if files > FILE_LIMIT {
            let message = format!("the limit of {FILE_LIMIT} response files is exceeded at `{path}`");
            return Err(Diagnostic::error(Code::Limit, None, message));
        }
        pending.extend(read(&directory.join(path))?.into_iter().rev());
    }
    Ok(result)
}

fn read(path: &Path) -> Result<Vec<String>, Diagnostic> {
    let name = path.display();
    let text = std::fs::read_to_string(path).map_err(|error| bad_flag(format!("cannot read `{name}`: {error}")))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    shlex::split(&text).ok_or_else(|| bad_flag(format!("the response file `{name}` has an unclosed quote")))
}

/// The files that a command takes further words from: response files, and nvcc's and Clang's files of options.
pub fn files(words: &[String], directory: &Path) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), vec![words.to_vec()]);
    while let Some(words) = pending.pop() {
        let before = [""].into_iter().chain(words.iter().map(String::as_str));
        let names =
            before
                .zip(&words)
                .flat_map(|(before, word)| match word.split_once('=').unwrap_or((before, word)) {
                    _ if let Some(name) = word.strip_prefix('@') => vec![name],
                    ("--options-file" | "-optf", list) => list.split(',').collect(),
                    ("--config", name) => vec![name],
                    _ => Vec::new(),
                });
        for path in names.map(|name| directory.join(name)).filter(|path| path.is_file()) {
            if !found.contains(&path) && found.len() < FILE_LIMIT {
                pending.extend(read(&path));
                found.push(path);
            }
        }
    }
    found
}
