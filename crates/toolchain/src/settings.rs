//! What the options of one compilation ask for, whether a driver wrote them or the user.

use std::path::Path;

use usn_base::{Diagnostic, Dialect, Language, Limits};

use crate::WarningFlags;
use crate::search_path::Directories;
use crate::table::bad_flag;

#[derive(Default)]
pub struct Settings {
    pub language: Option<Language>,
    /// `#define` and `#undef` lines.
    pub macros: Vec<String>,
    /// `-imacros`.
    pub macro_files: Vec<String>,
    pub forced_includes: Vec<String>,
    precompiled_header: Option<String>,
    pub directories: Directories,
    /// `-fmacro-prefix-map=OLD=NEW`, as written.
    pub prefix_maps: Vec<(String, String)>,
    pub abi_version: Option<u16>,
    pub limits: Limits,
    pub warnings: WarningFlags,
    pub unique_prefix: Option<String>,
    /// The major and minor release of the nvcc whose own front end gets what is preprocessed.
    pub nvcc_release: Option<(u16, u16)>,
    /// All other options in order, each with its value joined on.
    switches: Vec<String>,
}

impl Settings {
    pub fn follow(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        let line = value.lines().next().unwrap_or_default();
        let needs = |what: &str| bad_flag(format!("`{name}{value}` needs {what}"));
        let number = || value.parse::<u32>().map_err(|_| needs("a number"));
        match name.trim_end_matches(['=', '-']) {
            "-D" => {
                let (name, text) = line.split_once('=').unwrap_or((line, "1"));
                self.macros.push(format!("#define {name} {text}"));
            }
            "-U" => self.macros.push(format!("#undef {line}")),
            "-imacros" => self.macro_files.push(value.to_owned()),
            "-include" => self.forced_includes.push(value.to_owned()),
            "-include-pch" => self.precompiled_header = Some(value.to_owned()),
            "-x" if value == "none" => self.language = None,
            "-x" => self.language = Some(language(value).ok_or_else(|| unsupported_language(value))?),
            "-fmacro-prefix-map" | "-ffile-prefix-map" => {
                let (old, new) = value.split_once('=').ok_or_else(|| needs("the form OLD=NEW"))?;
                self.prefix_maps.push((old.to_owned(), new.to_owned()));
            }
            "-fclang-abi-compat" => self.abi_version = Some(abi_version(value).ok_or_else(|| needs("a version"))?),
            "-fsycl-unique-prefix" => self.unique_prefix = Some(value.to_owned()),
            "-fbracket-depth" => self.limits.bracket_depth = number()?,
            "-ftemplate-depth" => self.limits.template_depth = number()?,
            "-fconstexpr-depth" => self.limits.constexpr_depth = number()?,
            "-fconstexpr-steps" => self.limits.constexpr_steps = number()?.into(),
            "-w" => self.warnings.silence(),
            "-W" => self.warnings.push(value),
            _ if self.directories.follow(name, value) => {}
            _ => self.switches.push([name, value].concat()),
        }
        Ok(())
    }

    /// Reads `NAME.pch` as the header `NAME`, if the command also includes that, as CMake's do. Clang's driver itself
    /// turns `-include NAME` into `-include-pch` when it finds such a file.
    pub fn replace_precompiled_header(&mut self, command: &[String]) -> Result<(), Diagnostic> {
        let Some(precompiled) = self.precompiled_header.take() else {
            return Ok(());
        };
        let is_included = |header: &&str| {
            let before = [""].into_iter().chain(command.iter().map(String::as_str));
            let names = |(before, word): (&str, &String)| {
                word.strip_suffix(*header).is_some_and(|joined| {
                    matches!(
                        [before, joined],
                        ["-include" | "--include", ""] | [_, "-include" | "--include="]
                    )
                })
            };
            self.forced_includes.iter().any(|own| own == header) || before.zip(command).any(names)
        };
        let header = precompiled
            .strip_suffix(".pch")
            .or(precompiled.strip_suffix(".gch"))
            .filter(is_included);
        let header = header.ok_or_else(|| {
            bad_flag(format!("the precompiled header `{precompiled}` cannot be read"))
                .with_help("call it after its header, as in `all.h.pch`, and add `-include all.h`")
        })?;
        self.forced_includes.retain(|own| own != header);
        self.forced_includes.insert(0, header.to_owned());
        Ok(())
    }

    pub fn language_for(&self, file: &Path) -> Language {
        self.language.unwrap_or_else(|| language_of(file))
    }

    /// What follows a prefix in each switch that has it.
    pub fn values(&self, prefix: &str) -> impl DoubleEndedIterator<Item = &str> {
        self.switches
            .iter()
            .filter_map(move |switch| switch.strip_prefix(prefix))
    }

    /// What follows a prefix in the last switch that has it.
    pub fn value(&self, prefix: &str) -> Option<&str> {
        self.values(prefix).next_back()
    }

    /// The one of these switches that comes last.
    pub fn last_of(&self, choices: &[&str]) -> Option<&str> {
        self.values("").rfind(|switch| choices.contains(switch))
    }

    pub fn has(&self, switch: &str) -> bool {
        self.last_of(&[switch]).is_some()
    }

    /// Whether the last of `-fNAME` and `-fno-NAME` is the first.
    pub fn is_on(&self, name: &str) -> Option<bool> {
        self.values("-f")
            .rev()
            .find_map(|switch| match switch.strip_suffix(name)? {
                "" => Some(true),
                "no-" => Some(false),
                _ => None,
            })
    }

    /// What follows `-O`.
    pub fn optimization(&self) -> &str {
        self.value("-O").unwrap_or("0")
    }
}

/// The language that `-x` names.
pub fn language(name: &str) -> Option<Language> {
    match name {
        "c++" | "c++-header" | "c++-module" => Some(Language::Sycl),
        "cuda" => Some(Language::Cuda),
        "hip" => Some(Language::Hip),
        _ => None,
    }
}

pub fn language_of(file: &Path) -> Language {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("cu" | "cuh") => Language::Cuda,
        Some("hip") => Language::Hip,
        _ => Language::Sycl,
    }
}

fn unsupported_language(name: &str) -> Diagnostic {
    bad_flag(format!("`-x {name}` is not supported"))
        .with_help("the languages are `c++`, `cuda` and `hip`; if it names a processor, give `--compiler`")
}

fn abi_version(value: &str) -> Option<u16> {
    if value == "latest" {
        Some(Dialect::LATEST_ABI)
    } else {
        value.split('.').next()?.parse().ok()
    }
}
