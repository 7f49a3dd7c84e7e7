//! A command as the driver gets it: with a stand-in for the source, and without what it is to make of it.
//!
//! What is left out has no say in how the source is read, and differs from file to file. So the files of a project
//! ask one question.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use usn_base::{Diagnostic, Language};

use crate::process::unusable;
use crate::settings::language_of;
use crate::stamp::directory_identity;
use crate::table::Table;

/// The stand-in's name without its extension. The driver calls its temporary files after it.
pub const STEM: &str = "usn-stand-in";

/// The flags that are kept from the driver, and those whose next word is meant for another tool. usn takes its own
/// limits from any command, though GCC knows only some of them.
const WITHHELD: &str = "\
[withheld]
-c -S -E -fsyntax-only -### -o: --output: --output=* -save-temps -save-temps=* --save-temps --save-temps=*
-M -MM -MD -MMD -MG -MP -MF: -MF* -MT: -MT* -MQ: -MQ* -MJ: -MJ* -fplugin=* -fplugin-arg-* -fpass-plugin=* -frandom-seed=*
--cuda-device-only --cuda-host-only --offload-device-only --offload-host-only -fsycl-host-only
-fbracket-depth=* -fconstexpr-steps=*
[device only]
-fsycl-device-only
[carrier]
-Xclang: -Xpreprocessor: -Xlinker: -Xassembler: -Xanalyzer: -Xarch_*: -Xcuda-*: -Xs: -Xsycl-target-*: -Xopenmp-target*:
-Xoffload-linker*: -mllvm: -include: -imacros:";

#[derive(Hash)]
pub struct Question {
    pub flags: Vec<String>,
    /// Where among the flags the source stands, since `-x` holds for what follows it.
    position: usize,
    extension: &'static str,
}

impl Question {
    pub fn new(words: Vec<String>, source: &Path, directory: &Path) -> Self {
        static TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(WITHHELD));
        let identity = directory_identity(&directory.join(source));
        let is_source = |word: &str| !word.starts_with('-') && directory_identity(&directory.join(word)) == identity;
        let (mut flags, mut position) = (Vec::new(), None);
        match TABLE.read(&words) {
            Ok(read) => read.into_iter().for_each(|flag| match flag.class {
                "withheld" => {}
                "device only" => flags.push("-fsycl".to_owned()),
                "" if is_source(flag.name) => position = Some(flags.len()),
                _ => flags.extend_from_slice(flag.words),
            }),
            // The last flag lacks its value, which the driver will say if it comes last there too.
            Err(_) => (flags, position) = (words.clone(), Some(0)),
        }
        let extension = match language_of(source) {
            Language::Sycl => "cpp",
            Language::Cuda => "cu",
            Language::Hip => "hip",
        };
        Self {
            position: position.unwrap_or(flags.len()),
            flags,
            extension,
        }
    }

    /// It has a directory to itself, so that an option which names that directory can be told.
    pub fn write_stand_in(&self, scratch: &Path) -> Result<PathBuf, Diagnostic> {
        let folder = scratch.join("source");
        let path = folder.join(STEM).with_extension(self.extension);
        let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, ""));
        written.map_err(|error| unusable(format!("cannot write `{}`: {error}", path.display())))?;
        Ok(path)
    }

    /// `-v` makes the driver tell where it looked. A command that would also link has flags that `-c` leaves unused.
    pub fn words<'a>(&'a self, stand_in: &'a Path) -> impl Iterator<Item = &'a OsStr> {
        let (before, after) = self.flags.split_at(self.position);
        let ours = ["-###", "-v", "-c", "-Wno-unused-command-line-argument"].map(OsStr::new);
        let flags = |words: &'a [String]| words.iter().map(OsStr::new);
        ours.into_iter()
            .chain(flags(before))
            .chain([stand_in.as_os_str()])
            .chain(flags(after))
    }
}
