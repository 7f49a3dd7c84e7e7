//! Finds the compiler in a command that starts with `ccache`, `env` or the like.

use std::path::Path;

/// They run the compiler, or fetch what it would have made.
const CACHES: &[&str] = &["ccache", "sccache", "distcc", "icecc", "buildcache"];

/// The names of Clang's drivers. Whatever stands before one launches it.
const DRIVERS: &[&str] = &["icpx", "icx", "dpcpp", "clang++", "clang"];

/// The launchers' options that are one word.
const PLAIN_OPTIONS: &[&str] = &["-", "--", "-i", "--ignore-environment", "-p", "-v", "--strict"];

/// The words of a command before its compiler.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Launchers {
    /// How many lead up to the end of the last launcher that sets the environment or the directory.
    pub setting: usize,
    /// How many are of launchers known by name.
    pub known: usize,
    pub all: usize,
}

impl Launchers {
    pub fn of(words: &[String]) -> Self {
        let mut found = Self::default();
        while let Some((length, is_setting)) = launcher(&words[found.known.min(words.len())..]) {
            found.known = words.len().min(found.known + length);
            found.setting = if is_setting { found.known } else { found.setting };
        }
        // Behind an option that is not known, nothing tells where the launcher ends.
        if words.get(found.known).is_some_and(|word| word.starts_with('-')) {
            found = Self::default();
        }
        // The compiler's own arguments begin no later than the first long flag or the first flag with a file.
        let is_compilers = |word: &str| word.starts_with("-f") || word.starts_with('@') || word == "-o" || word == "-c";
        let mut before_flags = words[found.known..].iter().take_while(|word| !is_compilers(word));
        Self {
            all: found.known + before_flags.position(|word| is_driver(word)).unwrap_or(0),
            ..found
        }
    }
}

/// A command without the programs that only run the compiler.
pub fn past_launchers(words: &[String]) -> &[String] {
    &words[Launchers::of(words).all..]
}

/// The name of a program, without its directory.
pub fn program_name(word: &str) -> &str {
    Path::new(word).file_stem().and_then(|stem| stem.to_str()).unwrap_or("")
}

fn is_driver(word: &str) -> bool {
    let path = Path::new(word);
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or("");
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    !word.starts_with('-') && DRIVERS.contains(&unversioned) && which::which(path).is_ok()
}

/// How many words the first launcher has, and whether it sets the environment or the directory.
fn launcher(words: &[String]) -> Option<(usize, bool)> {
    let (program, rest) = words.split_first()?;
    let word = |index: usize| rest.get(index).map_or("", String::as_str);
    match (program_name(program), word(0), word(1)) {
        ("usn", "wrap", _) => Some((2 + options(&rest[1..], &["--ignore"]), false)),
        ("env", ..) => Some((1 + options(rest, &["-u", "--unset", "-C", "--chdir"]), true)),
        ("cmake", "-E", "env") => Some((3 + options(&rest[2..], &["--modify", "--unset"]), true)),
        ("cmake", "-E", "chdir") => Some((4, true)),
        ("cmake", "-E", "time") => Some((3, false)),
        ("time", ..) => Some((1 + options(rest, &["-o", "-f"]), false)),
        (name, ..) if CACHES.contains(&name) || is_assignment(program) => Some((1, false)),
        _ => None,
    }
}

/// How many of the first words are known options and assignments. Those in `with_value` take the next word too.
fn options(words: &[String], with_value: &[&str]) -> usize {
    let is_known = |word: &&String| {
        let name = word.split('=').next().unwrap_or_default();
        PLAIN_OPTIONS.contains(&name) || with_value.contains(&name) || is_assignment(word)
    };
    let mut count = 0;
    while let Some(word) = words.get(count).filter(is_known) {
        count += 1 + usize::from(with_value.contains(&word.as_str()));
    }
    count
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| !name.contains(['/', '-']))
}

#[cfg(test)]
mod tests {
    use super::Launchers;

    #[test]
    fn the_compiler_is_found_behind_each_launcher() {
        for (command, setting, known) in [
            ("c++ -c a.cpp", 0, 0),
            ("ccache debug=true c++ -c a.cpp", 0, 2),
            ("/bin/usn wrap --strict --ignore U0104 --ignore=U0102 sccache c++", 0, 7),
            ("env -u A -C dir B=1 ccache c++", 6, 7),
            ("ccache cmake -E env --unset=A --modify B=set:1 -- c++", 8, 8),
            ("env -u", 2, 2),
            ("env -iu A c++", 0, 0),
        ] {
            let found = Launchers::of(&shlex::split(command).unwrap());
            assert_eq!(
                found,
                Launchers {
                    setting,
                    known,
                    all: known
                },
                "{command}"
            );
        }
    }
}
