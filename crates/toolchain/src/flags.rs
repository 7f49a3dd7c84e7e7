//! Reads GCC's and Clang's flags. Those with no bearing on an answer are passed over.

use std::path::{Path, PathBuf};

use usn_base::{Code, Diagnostic, Dialect, Language, Limits, Side};

use crate::{SyclFlags, WarningFlags, unsupported};

#[derive(Default)]
pub struct Flags {
    pub language: Option<Language>,
    /// `#define` and `#undef` lines.
    pub macros: Vec<String>,
    pub forced_includes: Vec<String>,
    pub quote_directories: Vec<PathBuf>,
    pub user_directories: Vec<PathBuf>,
    pub system_directories: Vec<PathBuf>,
    pub late_directories: Vec<PathBuf>,
    pub abi_version: Option<u16>,
    pub limits: Limits,
    pub warnings: WarningFlags,
    pub sycl: SyclFlags,
    /// `-fsycl-host-compiler-options=`.
    host_options: String,
    /// The flags that may change a compiler's macros, target or include path.
    pub forwarded: Vec<Forwarded>,
}

#[derive(Clone, Hash, Debug)]
pub struct Forwarded {
    /// One word, with any value joined on.
    pub flag: String,
    /// Whether it came after `-Xclang`.
    pub is_internal: bool,
}

#[derive(Clone, Copy)]
enum Valued {
    Define,
    Undefine,
    Include,
    Quote,
    User,
    System,
    Late,
    Language,
    /// It is forwarded under this spelling.
    Forward(&'static str),
    /// The same, with its path made absolute.
    ForwardPath(&'static str),
}

/// Flags whose value is joined on, follows `=`, or is the next word. A name comes before its prefixes.
#[rustfmt::skip]
const VALUED: &[(&str, Valued)] = &[
    ("-D", Valued::Define), ("--define-macro", Valued::Define), ("-U", Valued::Undefine),
    ("--undefine-macro", Valued::Undefine), ("-I", Valued::User), ("--include-directory", Valued::User),
    ("--include-path", Valued::User), ("-iquote", Valued::Quote), ("-isystem", Valued::System),
    ("--system-include", Valued::System), ("-cxx-isystem", Valued::System), ("-idirafter", Valued::Late),
    ("-include", Valued::Include), ("--include", Valued::Include), ("--pre-include", Valued::Include),
    ("-imacros", Valued::Include), ("-x", Valued::Language), ("--language", Valued::Language),
    ("-std", Valued::Forward("-std=")), ("--std", Valued::Forward("-std=")),
    ("-target", Valued::Forward("--target=")), ("--target", Valued::Forward("--target=")),
    ("--sysroot", Valued::ForwardPath("--sysroot=")), ("-isysroot", Valued::ForwardPath("-isysroot")),
    ("--gcc-toolchain", Valued::ForwardPath("--gcc-toolchain=")), ("--cuda-path", Valued::ForwardPath("--cuda-path=")),
    ("--gcc-install-dir", Valued::ForwardPath("--gcc-install-dir=")), ("--hip-path", Valued::ForwardPath("--hip-path=")),
    ("--rocm-path", Valued::ForwardPath("--rocm-path=")), ("-resource-dir", Valued::ForwardPath("-resource-dir=")),
];

/// Flags that are passed over together with the next word.
#[rustfmt::skip]
const IGNORED_WITH_VALUE: &[&str] = &[
    "-o", "-MF", "-MT", "-MQ", "-MJ", "-L", "-l", "-B", "-T", "-u", "-z", "-mllvm", "-include-pch", "-load", "-plugin",
    "-Xlinker", "-Xassembler", "-Xcompiler", "-Xptxas", "-Xcudafe", "-Xfatbin", "-Xcuda-ptxas", "-Xcuda-fatbinary",
    "-Xs", "-Xoffload-linker", "-Xopenmp-target", "-ccbin", "--param", "-framework", "-fcuda-include-gpubinary",
    "-target-feature", "-target-cpu", "-main-file-name", "-fdebug-compilation-dir",
];

#[rustfmt::skip]
const FORWARDED: &[&str] = &[
    "-f", "-m", "-O", "-q", "-pthread", "-ansi", "-undef", "-stdlib=", "-sycl-std=", "-nostdinc", "-nostdlibinc",
    "-nobuiltininc", "-nogpuinc", "-nocudainc", "-nohipwrapperinc", "--no-offload-inc", "--cuda-gpu-arch=",
    "--cuda-feature=", "--offload-arch=", "--no-default-config", "-arch=", "--gpu-architecture=",
    "-cl-single-precision-constant",
];

/// Flags that would run, load or write something, pick a side, or differ from file to file to no effect.
#[rustfmt::skip]
const WITHHELD: &[&str] = &[
    "-fplugin", "-fpass-plugin", "-fmodule", "-fprebuilt", "-fprofile", "-fdump", "-fdeps", "-ftime", "-fproc-stat",
    "-fcrash", "-fopt-", "-fsave", "-fstack-usage", "-fcallgraph", "-fcompare-debug", "-ftest-coverage", "-fdiagnostics",
    "-fcolor", "-fdebug", "-ffile-", "-fmacro-prefix", "-frandom-seed", "-fuse-", "-fsyntax-only", "-fpreprocessed",
    "-fdirectives-only", "-fsycl-int-", "-fsycl-host-compiler", "-fsycl-unique-prefix", "-fsycl-device-only",
    "-fsycl-host-only", "-fsycl-link", "-fsycl-is-", "-fsycl-dump", "-fsycl-footer", "-ftemplate-", "-fconstexpr-",
    "-fbracket-", "-forward-", "-maxrregcount", "-qopt-report",
];

const RESPONSE_FILE_LIMIT: usize = 256;

impl Flags {
    pub fn parse(words: &[String], side: Side, directory: &Path) -> Result<Self, Diagnostic> {
        let mut flags = Self::read(words, side, directory)?;
        if flags.sycl.host_compiler.is_some() {
            // DPC++ hands another host compiler none of the command's flags, only those that are meant for it.
            if side == Side::Host {
                let own = shlex::split(&flags.host_options);
                let own = own.ok_or_else(|| bad_flag("`-fsycl-host-compiler-options` has an unclosed quote".into()))?;
                flags = Self { sycl: flags.sycl, limits: flags.limits, ..Self::read(&own, side, directory)? };
                flags.forwarded.push(Forwarded { flag: "-fsycl".into(), is_internal: false });
            }
            flags.forwarded.push(Forwarded { flag: "-fno-sycl-unnamed-lambda".into(), is_internal: false });
        }
        flags.sycl.has_unnamed_lambdas = flags.is_on("sycl-unnamed-lambda") != Some(false);
        unsupported::refuse(&flags)?;
        Ok(flags)
    }

    /// Whether GCC compiles this side.
    pub fn is_for_gcc(&self, side: Side) -> bool {
        let name = self.sycl.host_compiler.as_deref().and_then(|path| Path::new(path).file_name()?.to_str());
        side == Side::Host && name.is_some_and(|name| name.split('-').any(|part| matches!(part, "g++" | "gcc" | "c++")))
    }

    fn read(words: &[String], side: Side, directory: &Path) -> Result<Self, Diagnostic> {
        let mut flags = Self::default();
        let mut words = unwrap(words, side, directory)?.into_iter();
        while let Some(word) = words.next() {
            let flag = word.flag.as_str();
            if IGNORED_WITH_VALUE.contains(&flag) || flag.starts_with("-Xsycl-target") {
                words.next();
            } else if let Some((kind, joined)) = split_valued(flag) {
                let value = joined.map(str::to_owned).or_else(|| words.next().map(|next| next.flag));
                flags.set(kind, value.ok_or_else(|| bad_flag(format!("`{flag}` needs a value")))?, directory);
            } else {
                flags.read_plain(flag)?;
                let starts = |prefix: &&str| flag.starts_with(prefix);
                if FORWARDED.iter().any(starts) && !WITHHELD.iter().any(starts) {
                    flags.forwarded.push(word);
                }
            }
        }
        Ok(flags)
    }

    fn set(&mut self, kind: Valued, value: String, directory: &Path) {
        let mut forward = |flag| self.forwarded.push(Forwarded { flag, is_internal: false });
        let line = value.lines().next().unwrap_or_default();
        match kind {
            Valued::Define => {
                let (name, text) = line.split_once('=').unwrap_or((line, "1"));
                self.macros.push(format!("#define {name} {text}"));
            }
            Valued::Undefine => self.macros.push(format!("#undef {line}")),
            Valued::Include => self.forced_includes.push(value),
            Valued::Quote => self.quote_directories.push(value.into()),
            Valued::User => self.user_directories.push(value.into()),
            Valued::System => self.system_directories.push(value.into()),
            Valued::Late => self.late_directories.push(value.into()),
            Valued::Language => match line {
                "cuda" | "cu" => self.language = Some(Language::Cuda),
                "hip" => self.language = Some(Language::Hip),
                "c++" | "c++-header" => self.language = Some(Language::Sycl),
                _ => {}
            },
            // Every file is read as C++, to which a standard of C does not apply.
            Valued::Forward("-std=") if !value.contains("++") => {}
            Valued::Forward(name) => forward(format!("{name}{value}")),
            Valued::ForwardPath(name) => forward(format!("{name}{}", directory.join(value).display())),
        }
    }

    fn read_plain(&mut self, flag: &str) -> Result<(), Diagnostic> {
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        let number = || value.parse::<u32>().map_err(|_| bad_flag(format!("`{flag}` needs a number")));
        match name {
            "-fsycl" | "-fno-sycl" => self.sycl.enabled = name == "-fsycl",
            "-fsycl-host-compiler" => self.sycl.host_compiler = Some(value.to_owned()),
            "-fsycl-host-compiler-options" => value.clone_into(&mut self.host_options),
            "-fsycl-unique-prefix" => self.sycl.unique_prefix = Some(value.to_owned()),
            "-fclang-abi-compat" => {
                self.abi_version =
                    Some(abi_version(value).ok_or_else(|| bad_flag(format!("`{flag}` needs a version")))?)
            }
            "-fbracket-depth" => self.limits.bracket_depth = number()?,
            "-ftemplate-depth" => self.limits.template_depth = number()?,
            "-fconstexpr-depth" => self.limits.constexpr_depth = number()?,
            "-fconstexpr-steps" => self.limits.constexpr_steps = number()?.into(),
            "-w" => self.warnings.silence(),
            _ if let Some(option) = flag.strip_prefix("-W") => self.warnings.push(option),
            _ if let Some(Ok(depth)) = flag.strip_prefix("-ftemplate-depth-").map(str::parse) => {
                self.limits.template_depth = depth
            }
            _ => {}
        }
        Ok(())
    }

    /// The forwarded flags, in order.
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.forwarded.iter().map(|word| word.flag.as_str())
    }

    /// The one of these flags that comes last.
    pub fn last_of(&self, choices: &[&str]) -> Option<&str> {
        self.words().rfind(|flag| choices.contains(flag))
    }

    pub fn has(&self, flag: &str) -> bool {
        self.forwarded.iter().any(|word| word.flag == flag)
    }

    /// What follows `-O`.
    pub fn optimization(&self) -> &str {
        self.value("-O").unwrap_or("0")
    }

    /// What follows the prefix in the last flag that has it.
    pub fn value(&self, prefix: &str) -> Option<&str> {
        self.forwarded.iter().rev().find_map(|word| word.flag.strip_prefix(prefix))
    }

    /// Whether the last of `-fNAME` and `-fno-NAME` is the first.
    pub fn is_on(&self, name: &str) -> Option<bool> {
        self.forwarded.iter().rev().find_map(|word| match word.flag.strip_suffix(name)? {
            "-f" => Some(true),
            "-fno-" => Some(false),
            _ => None,
        })
    }
}

pub fn abi_version(value: &str) -> Option<u16> {
    if value == "latest" { Some(Dialect::LATEST_ABI) } else { value.split('.').next()?.parse().ok() }
}

pub fn bad_flag(message: String) -> Diagnostic {
    Diagnostic::error(Code::BadFlag, None, message)
}

/// The kind of a flag with a value, and the value if it is in the same word.
fn split_valued(flag: &str) -> Option<(Valued, Option<&str>)> {
    VALUED.iter().find_map(|&(name, kind)| {
        let rest = flag.strip_prefix(name)?;
        let may_be_joined = name.len() == 2 || name.starts_with("-i");
        match rest.strip_prefix('=') {
            _ if rest.is_empty() => Some((kind, None)),
            Some(value) => Some((kind, Some(value))),
            None => (may_be_joined && !rest.starts_with('-')).then_some((kind, Some(rest))),
        }
    })
}

/// Opens response files and the flags that carry other flags.
fn unwrap(words: &[String], side: Side, directory: &Path) -> Result<Vec<Forwarded>, Diagnostic> {
    let mut pending: Vec<String> = words.iter().rev().cloned().collect();
    let (mut result, mut files) = (Vec::new(), 0);
    while let Some(flag) = pending.pop() {
        match (flag.as_str(), side) {
            ("-Xclang", _) => result.extend(pending.pop().map(|flag| Forwarded { flag, is_internal: true })),
            ("-Xpreprocessor", _) | ("-Xarch_host", Side::Host) | ("-Xarch_device", Side::Device) => {}
            ("-Xarch_host" | "-Xarch_device", _) => drop(pending.pop()),
            _ if let Some(list) = flag.strip_prefix("-Wp,") => pending.extend(list.rsplit(',').map(str::to_owned)),
            _ if let Some(path) = flag.strip_prefix('@') => {
                files += 1;
                if files > RESPONSE_FILE_LIMIT {
                    let message = format!("the limit of {RESPONSE_FILE_LIMIT} response files is exceeded at `{path}`");
                    return Err(Diagnostic::error(Code::Limit, None, message));
                }
                pending.extend(response_file(&directory.join(path))?.into_iter().rev());
            }
            _ => result.push(Forwarded { flag, is_internal: false }),
        }
    }
    Ok(result)
}

fn response_file(path: &Path) -> Result<Vec<String>, Diagnostic> {
    let name = path.display();
    let text = std::fs::read_to_string(path).map_err(|error| bad_flag(format!("cannot read `{name}`: {error}")))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    shlex::split(&text).ok_or_else(|| bad_flag(format!("the response file `{name}` has an unclosed quote")))
}
