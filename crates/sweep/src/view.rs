//! What one side of a compilation starts from, and how usn sees it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use usn_base::Side;
use usn_toolchain::{DirectoryKind, Request};

use crate::oracle::SOURCE;

#[derive(Clone, Default)]
pub struct View {
    pub macros: BTreeMap<String, String>,
    /// The files of `-imacros`, then those of `-include`.
    pub first_files: Vec<String>,
    /// The directories that exist, each with whether it serves only `#include "…"`.
    pub path: Vec<(PathBuf, bool)>,
    /// The numbers of `facts.h`.
    pub facts: Vec<u64>,
}

impl View {
    /// `Err` says why usn refuses.
    pub fn of_usn(compiler: Option<&Path>, flags: &[String], side: Side, directory: &Path) -> Result<Self, String> {
        let cache = usn_toolchain::cache_directory();
        let (file, cache) = (Path::new(SOURCE), cache.as_deref());
        let request = Request {
            shared: &usn_toolchain::Shared::default(),
            file,
            flags,
            side,
            architecture: None,
            compiler,
            directory: Some(directory),
            cache,
        };
        let configuration = usn_toolchain::configure(&request).map_err(|error| error.message)?;
        let mut view = Self::default();
        view.read_directives(configuration.predefined.lines());
        view.read_directives(configuration.command_line.iter().map(String::as_str));
        let lines = configuration.macro_files.iter().chain(&configuration.forced_includes);
        view.first_files = lines
            .filter_map(|line| Some(line.split('"').nth(1)?.to_owned()))
            .collect();
        for entry in &configuration.search_path {
            view.add_directory(&directory.join(&entry.path), entry.kind == DirectoryKind::Quote);
        }
        let text = "#include \"facts.h\"\nconst char *name = __builtin_sycl_unique_stable_name(FACTS);\n";
        let mut options = usn::Options::default().with_file(SOURCE, text);
        options.side = Some(if side == Side::Host {
            usn::Side::Host
        } else {
            usn::Side::Device
        });
        (options.compiler, options.flags) = (compiler.map(Path::to_owned), flags.to_vec());
        (options.directory, options.no_cache) = (Some(directory.to_owned()), true);
        let unit = usn::eval(SOURCE, &options);
        let refusal = || unit.diagnostics.last().map(|it| it.message.clone()).unwrap_or_default();
        view.facts = facts_in(&unit.evaluations.first().ok_or_else(refusal)?.description);
        Ok(view)
    }

    pub fn read_directives<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        for line in lines {
            let mut words = line.splitn(3, ' ');
            match (words.next(), words.next()) {
                (Some("#define"), Some(name)) => self
                    .macros
                    .insert(name.into(), words.next().unwrap_or("").trim().into()),
                (Some("#undef"), Some(name)) => self.macros.remove(name),
                _ => None,
            };
        }
    }

    pub fn add_directory(&mut self, path: &Path, is_for_quotes: bool) {
        self.path.extend(
            path.canonicalize()
                .ok()
                .filter(|path| path.is_dir())
                .map(|path| (path, is_for_quotes)),
        );
    }

    /// Without the compiler's own headers and its other names for builtins, which usn's stand-in does not copy.
    pub fn without_resources(mut self) -> Self {
        self.path
            .retain(|(path, _)| !path.components().any(|part| part.as_os_str() == "clang"));
        self.macros.retain(|_, value| !value.starts_with("__builtin_"));
        self
    }

    pub fn differences(&self, compilers: &Self) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        for name in self.macros.keys().chain(compilers.macros.keys()) {
            let (ours, theirs) = (self.macros.get(name), compilers.macros.get(name));
            found.extend((ours != theirs).then(|| format!("{name} is {ours:?}, not {theirs:?}")));
        }
        let lists = [
            (
                "first files",
                format!("{:?}", self.first_files),
                format!("{:?}", compilers.first_files),
            ),
            ("path", format!("{:?}", self.path), format!("{:?}", compilers.path)),
            ("facts", format!("{:?}", self.facts), format!("{:?}", compilers.facts)),
        ];
        let differing = lists.into_iter().filter(|(_, ours, theirs)| ours != theirs);
        found.extend(differing.map(|(what, ours, theirs)| format!("{what}: {ours}, not {theirs}")));
        found
    }
}

/// The numbers of the first `Facts<…>` in a text.
pub fn facts_in(text: &str) -> Vec<u64> {
    let list = text
        .split_once("Facts<")
        .and_then(|(_, rest)| rest.split_once('>'))
        .map_or("", |(list, _)| list);
    list.split(|it: char| !it.is_ascii_digit())
        .filter_map(|number| number.parse().ok())
        .collect()
}
