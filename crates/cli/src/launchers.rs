//! Finds the compiler in a command that starts with `ccache` or the like.

use std::path::Path;

/// Programs that stand before the compiler and run it.
const LAUNCHERS: &[&str] = &["ccache", "sccache", "distcc", "icecc", "buildcache", "env", "time"];

/// A command without the programs that only run the compiler.
pub fn past_launchers(words: &[String]) -> &[String] {
    let stem = |word: &str| Path::new(word).file_stem().and_then(|stem| stem.to_str()).unwrap_or("").to_owned();
    let is_assignment = |word: &str| word.split_once('=').is_some_and(|(name, _)| !name.contains(['/', '-']));
    match words {
        [usn, wrap, rest @ ..] if stem(usn) == "usn" && wrap == "wrap" => past_launchers(rest),
        [first, rest @ ..] if LAUNCHERS.contains(&stem(first).as_str()) || is_assignment(first) => past_launchers(rest),
        _ => words,
    }
}
