//! What `-###` prints: remarks, and one quoted command on each line that starts with a space.

use std::path::Path;

use usn_base::{Diagnostic, Side};

use super::question::STEM;
use super::{Family, Job, SOURCE_DIRECTORY};
use crate::process::{Output, unusable};
use crate::settings::language;

/// The words of each command in what `-###` printed, or `None` if a quote is not closed.
pub fn commands(listing: &str) -> Option<Vec<Vec<String>>> {
    let (mut commands, mut lines) = (Vec::new(), listing.lines());
    while let Some(line) = lines.find(|line| line.starts_with(' ')) {
        let mut command = line.to_owned();
        let mut words = loop {
            match shlex::split(&command) {
                Some(words) => break words,
                // A quoted word may hold newlines.
                None => command.extend(["\n", lines.next()?]),
            }
        };
        // With `-pipe`, GCC ends a command in `|`.
        words.pop_if(|word| word == "|");
        commands.push(words);
    }
    Some(commands)
}

pub struct Listing<'a> {
    text: &'a str,
    stand_in: &'a Path,
    commands: Vec<Vec<String>>,
}

impl<'a> Listing<'a> {
    pub fn read(output: &'a Output, stand_in: &'a Path) -> Result<Self, Diagnostic> {
        let unreadable = || unusable(format!("`{}` does not answer as GCC and Clang do", output.program));
        let commands = commands(&output.stderr).ok_or_else(unreadable)?;
        Ok(Self {
            text: &output.stderr,
            stand_in,
            commands,
        })
    }

    /// What follows a label, in each remark that starts with it.
    pub fn told(&self, label: &'static str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.lines().filter_map(move |line| line.strip_prefix(label))
    }

    pub fn jobs(&self) -> Vec<Job> {
        self.commands.iter().filter_map(|command| self.job(command)).collect()
    }

    /// An older DPC++ compiles a copy of the source for the host, so a name like the stand-in's is enough.
    fn job(&self, command: &[String]) -> Option<Job> {
        let is_copy = |input: &str| {
            Path::new(input)
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(STEM.as_bytes()))
        };
        let is_stand_in = |word: &String| Path::new(word) == self.stand_in;
        let (program, family, options) = match command {
            [program, cc1, .., x, kind, input] if cc1 == "-cc1" && x == "-x" && is_copy(input) => {
                language(kind)?;
                (program, Family::Clang, command[2..command.len() - 1].to_vec())
            }
            [program, options @ ..] if is_named(program, "cc1plus") && options.iter().any(is_stand_in) => (
                program,
                Family::Gcc,
                options.iter().filter(|word| !is_stand_in(word)).cloned().collect(),
            ),
            _ => return None,
        };
        let has = |names: &[&str]| options.iter().any(|option| names.contains(&option.as_str()));
        let side = match () {
            () if has(&["-fsycl-is-device", "-fcuda-is-device"]) => Some(Side::Device),
            () if has(&["-fopenmp-is-target-device", "-fopenmp-is-device"]) => return None,
            () if has(&["-fsycl-is-host", "-aux-triple"]) => Some(Side::Host),
            () => None,
        };
        let is_source_directory = |word: &str| Some(Path::new(word)) == self.stand_in.parent();
        let restore = |word: String| {
            if is_source_directory(&word) {
                SOURCE_DIRECTORY.to_owned()
            } else {
                word
            }
        };
        Some(Job {
            family,
            side,
            program: program.into(),
            options: options.into_iter().map(restore).collect(),
            default_target: self.told("Target: ").next().unwrap_or_default().to_owned(),
            host_compiler: None,
        })
    }

    /// The other driver that `-fsycl-host-compiler` runs, and its flags for the stand-in.
    ///
    /// It would compile a copy of the source that ends in the integration footer, after the integration header.
    pub fn host_command(&self) -> Option<(&str, Vec<String>)> {
        let appending = self
            .commands
            .iter()
            .find(|command| command.first().is_some_and(|it| is_named(it, "append-file")))?;
        let copy = appending.iter().find_map(|word| word.strip_prefix("--output="))?;
        let compiles = |command: &&Vec<String>| command.iter().any(|word| word == copy) && self.job(command).is_none();
        let (program, flags) = self.commands.iter().find(compiles)?.split_first()?;
        let mut flags = flags.to_vec();
        if let Some(at) = flags
            .windows(2)
            .position(|pair| pair[0] == "-include" && pair[1].contains(STEM))
        {
            flags.drain(at..at + 2);
        }
        flags
            .iter_mut()
            .filter(|word| *word == copy)
            .for_each(|word| *word = self.stand_in.display().to_string());
        Some((program, flags))
    }
}

fn is_named(program: &str, name: &str) -> bool {
    Path::new(program).file_stem().is_some_and(|stem| stem == name)
}
