//! A table that sorts a command's options into classes.
//!
//! Under each `[class]` stand the options' names. After a name, `*` takes in whatever is joined on, and `:` the next
//! word. `-f[no-]name` stands for both forms. A whole name is preferred to one with `*`, and of those the longest.

use rustc_hash::FxHashMap;
use usn_base::{Code, Diagnostic};

pub struct Table {
    whole: FxHashMap<String, Entry>,
    starts: Vec<(String, Entry)>,
}

#[derive(Clone, Copy)]
struct Entry {
    class: &'static str,
    takes_next: bool,
}

/// One option of a command.
#[derive(Clone, Copy)]
pub struct Flag<'a> {
    /// Empty for a word that the table lacks.
    pub class: &'static str,
    pub name: &'a str,
    pub value: &'a str,
    /// As it was written: one word, or two.
    pub words: &'a [String],
}

impl Table {
    pub fn parse(text: &'static str) -> Self {
        let (mut table, mut class) = (
            Self {
                whole: FxHashMap::with_capacity_and_hasher(text.len() / 12, Default::default()),
                starts: Vec::new(),
            },
            "",
        );
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(heading) => class = heading,
                None => line
                    .split_ascii_whitespace()
                    .for_each(|pattern| table.add(pattern, class)),
            }
        }
        table
    }

    fn add(&mut self, pattern: &str, class: &'static str) {
        if let Some((start, end)) = pattern.split_once("[no-]") {
            return ["", "no-"]
                .into_iter()
                .for_each(|not| self.add(&[start, not, end].concat(), class));
        }
        let entry = Entry {
            class,
            takes_next: pattern.ends_with(':'),
        };
        let name = pattern.trim_end_matches(':');
        match name.strip_suffix('*') {
            Some(start) => self.starts.push((start.to_owned(), entry)),
            None => drop(self.whole.insert(name.to_owned(), entry)),
        }
    }

    pub fn read<'a>(&self, mut words: &'a [String]) -> Result<Vec<Flag<'a>>, Diagnostic> {
        let mut flags = Vec::new();
        while let [word, rest @ ..] = words {
            let unknown = (
                word.len(),
                Entry {
                    class: "",
                    takes_next: false,
                },
            );
            let (length, Entry { class, takes_next }) = self.look_up(word).unwrap_or(unknown);
            let (name, mut value) = word.split_at(length);
            if takes_next {
                value = rest
                    .first()
                    .ok_or_else(|| bad_flag(format!("`{word}` needs a value")))?;
            }
            let own;
            (own, words) = words.split_at(1 + usize::from(takes_next));
            flags.push(Flag {
                class,
                name,
                value,
                words: own,
            });
        }
        Ok(flags)
    }

    /// The entry for a word, and the length of its name.
    fn look_up(&self, word: &str) -> Option<(usize, Entry)> {
        self.whole.get(word).map(|&entry| (word.len(), entry)).or_else(|| {
            let matching = self.starts.iter().filter(|(start, _)| word.starts_with(start));
            matching
                .map(|(start, entry)| (start.len(), *entry))
                .max_by_key(|&(length, _)| length)
        })
    }
}

pub fn bad_flag(message: String) -> Diagnostic {
    Diagnostic::error(Code::BadFlag, None, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_exact_name_wins() {
        let table = Table::parse("# no [class]\n[a]\n-W* -f[no-]x -o:\n[b]\n-Wl,* -Wall -X*:");
        let words = ["-Wextra", "-Wl,-z", "-Wall", "-fno-x", "-o", "-Wall", "-Xa", "b", "-fy"].map(String::from);
        let flags = table.read(&words).unwrap();
        let found: Vec<_> = flags
            .iter()
            .map(|flag| format!("{} {} {}", flag.class, flag.name, flag.value))
            .collect();
        assert_eq!(
            found,
            [
                "a -W extra",
                "b -Wl, -z",
                "b -Wall ",
                "a -fno-x ",
                "a -o -Wall",
                "b -X b",
                " -fy "
            ]
        );
        assert!(table.read(&words[..5]).is_err());
    }
}
