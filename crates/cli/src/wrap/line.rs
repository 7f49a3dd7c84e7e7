//! A compile command as words, and the commands that are made from it.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, anyhow, ensure};
use usn_toolchain::response;

use crate::launchers::{Launchers, program_name};

/// Extensions of the files that are only linked.
const LINKED: [&str; 6] = ["o", "obj", "lo", "a", "lib", "so"];

#[derive(Clone)]
pub struct Line {
    /// Never empty.
    words: Vec<OsString>,
    /// The same, for reading.
    texts: Vec<String>,
    launchers: Launchers,
}

impl Line {
    pub fn new(words: Vec<OsString>) -> Self {
        let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        let launchers = Some(Launchers::of(&texts))
            .filter(|launchers| launchers.all < words.len())
            .unwrap_or_default();
        Self {
            words,
            texts,
            launchers,
        }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    pub fn compiler_and_flags(&self) -> (&str, &[String]) {
        (&self.texts[self.launchers.all], &self.texts[self.launchers.all + 1..])
    }

    /// Whether any word could be a source. The driver is asked about no other command.
    pub fn may_compile(&self) -> bool {
        let (_, flags) = self.compiler_and_flags();
        let may_be_source = |(word, before): (&String, &String)| {
            let path = Path::new(word);
            let is_linked = path
                .extension()
                .is_some_and(|own| LINKED.iter().any(|linked| own == *linked));
            let is_input = before != "-o" && !is_linked && (word == "-" || (path.exists() && !path.is_dir()));
            is_input || word.starts_with('@') || word.contains(char::REPLACEMENT_CHARACTER)
        };
        !flags.iter().any(|flag| flag == "-###")
            && flags.iter().zip(&self.texts[self.launchers.all..]).any(may_be_source)
    }

    /// Whether its own words tell that it is for SYCL.
    pub fn mentions_sycl(&self) -> bool {
        let expanded = self.expanded().unwrap_or_else(|_| self.clone());
        expanded.texts.iter().any(|word| word == "-fsycl") || program_name(self.compiler_and_flags().0) == "dpcpp"
    }

    /// Whether it has a response file that can be read only once.
    pub fn has_fleeting_response_file(&self) -> bool {
        let mut files = self
            .texts
            .iter()
            .filter_map(|word| word.strip_prefix('@'))
            .map(Path::new);
        files.any(|file| file.exists() && !file.is_file())
    }

    /// If a launcher sets the compiler's environment or directory: the command with `usn wrap` behind that launcher,
    /// where it sees the same.
    pub fn with_usn_inside(&self, options: &[String]) -> Option<Self> {
        let (before, behind) = self.words.split_at(self.launchers.setting);
        // `env` would take a path with `=` for an assignment.
        let usn = std::env::current_exe()
            .ok()
            .filter(|usn| !usn.to_string_lossy().contains('='));
        let usn = [usn.filter(|_| !before.is_empty())?.into(), "wrap".into()];
        let options: Vec<_> = options.iter().map(OsString::from).collect();
        Some(Self::new([before, &usn, &options, behind].concat()))
    }

    /// Without `ccache` and the like, for a question whose answer must come from the compiler.
    pub fn uncached(&self) -> Self {
        Self::new(self.words[self.launchers.known..].to_vec())
    }

    /// With more flags, which override its own. What follows `--` is input, so they go before that.
    pub fn with(&self, flags: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let (_, own) = self.compiler_and_flags();
        let end = self.launchers.all + 1 + own.iter().position(|word| word == "--").unwrap_or(own.len());
        let mut words = self.words.clone();
        words.splice(end..end, flags.into_iter().map(Into::into));
        Self::new(words)
    }

    /// Compiling to this object, and passing over what is for the linker.
    pub fn making_object(&self, object: &Path) -> Self {
        self.with([
            OsStr::new("-Qunused-arguments"),
            "-c".as_ref(),
            "-o".as_ref(),
            object.as_ref(),
        ])
    }

    /// With other words in place of the one that is `source`.
    pub fn replacing(&self, source: &str, replacement: &[&OsStr]) -> anyhow::Result<Self> {
        let is_value = |index: usize| ["-o", "-MT", "-MQ", "-MF", "-include"].contains(&self.texts[index - 1].as_str());
        let mut flags = self.launchers.all + 1..self.texts.len();
        let at = flags.find(|&index| self.texts[index] == source && !is_value(index));
        let at = at.with_context(|| format!("the command has several sources, and {source} is not among its words"))?;
        let mut words = self.words.clone();
        words.splice(at..=at, replacement.iter().map(OsString::from));
        Ok(Self::new(words))
    }

    /// With the words of its response files in their places.
    pub fn expanded(&self) -> anyhow::Result<Self> {
        ensure!(
            self.words.iter().all(|word| word.to_str().is_some()),
            "a word of the command is not UTF-8"
        );
        let words = response::expand(&self.texts, Path::new("")).map_err(|failure| anyhow!(failure.message))?;
        Ok(Self::new(words.into_iter().map(OsString::from).collect()))
    }
}
