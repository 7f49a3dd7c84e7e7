//! Reads Clang's flags with no driver to ask. Each is followed, or known to be harmless, or refused.

use std::sync::LazyLock;

use usn_base::{Diagnostic, Language, Side};

use crate::settings::Settings;
use crate::table::{Flag, Table, bad_flag};

static FLAGS: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("../../data/driver-flags.txt")));

pub fn read(words: &[String], side: Side) -> Result<Settings, Diagnostic> {
    let words = unwrap(words, side);
    let flags = FLAGS.read(&words)?;
    let mut settings = Settings::default();
    for (at, flag) in flags.iter().enumerate() {
        match flag.class {
            "followed" => settings.follow(flag.name, flag.value)?,
            "usual" | "harmless" => {}
            name if name.starts_with('-') => settings.follow(name, flag.value)?,
            _ if !flag.name.starts_with('-') || flag.name == "--" => {}
            _ if flags[at..].iter().any(|later| takes_back(later, flag)) => {}
            _ => return Err(needs_compiler(&format!("`{}`", flag.words.join(" ")))),
        }
    }
    Ok(settings)
}

/// The processors of the device compilations, in Clang's order. Only the plain ones have no macros of their own.
pub fn processors(settings: &Settings, language: Language) -> Result<Vec<String>, Diagnostic> {
    let (start, lengths, radix, usual) = match language {
        Language::Sycl if settings.value("--offload-arch=").is_none() => return Ok(Vec::new()),
        Language::Sycl => return Err(needs_compiler("`--offload-arch` for SYCL")),
        Language::Cuda => ("sm_", 2..=3, 10, "sm_52"),
        Language::Hip => ("gfx", 3..=4, 16, "gfx906"),
    };
    let is_number = |digits: &str| lengths.contains(&digits.len()) && digits.chars().all(|it| it.is_digit(radix));
    let mut names: Vec<&str> = settings
        .values("--offload-arch=")
        .flat_map(|list| list.split(','))
        .collect();
    if let Some(name) = names
        .iter()
        .find(|name| !name.strip_prefix(start).is_some_and(is_number))
    {
        return Err(needs_compiler(&format!("`--offload-arch={name}`")));
    }
    names.sort_unstable();
    names.dedup();
    Ok(if names.is_empty() {
        vec![usual.to_owned()]
    } else {
        names.into_iter().map(str::to_owned).collect()
    })
}

/// Opens the flags that carry other flags. What goes straight to the front end comes after the driver's own.
fn unwrap(words: &[String], side: Side) -> Vec<String> {
    let (mut own, mut preprocessors, mut front_ends) = (Vec::new(), Vec::new(), Vec::new());
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match (word, side) {
            ("-Xclang", _) => front_ends.extend(words.next()),
            ("-Xpreprocessor", _) => preprocessors.extend(words.next()),
            ("-Xarch_host", Side::Host) | ("-Xarch_device", Side::Device) => {}
            ("-Xarch_host" | "-Xarch_device", _) => drop(words.next()),
            _ if let Some(flag) = word.strip_prefix("-Xclang=") => front_ends.push(flag),
            _ if let Some(list) = word.strip_prefix("-Wp,") => preprocessors.extend(list.split(',')),
            _ => own.push(word),
        }
    }
    own.into_iter()
        .chain(preprocessors)
        .chain(front_ends)
        .map(str::to_owned)
        .collect()
}

/// As `-faccess-control` does `-fno-access-control`.
fn takes_back(later: &Flag, earlier: &Flag) -> bool {
    later.class == "usual" && later.name.replacen("no-", "", 1) == earlier.name.replacen("no-", "", 1)
}

pub fn needs_compiler(what: &str) -> Diagnostic {
    bad_flag(format!("{what} is not supported without a compiler"))
        .with_help("give `--compiler`, which is asked what the flag means")
}
