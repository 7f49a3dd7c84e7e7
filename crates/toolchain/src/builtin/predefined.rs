//! The macros that Clang 22 predefines, worked out from the flags and the machine model.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;

use usn_base::{Device, Diagnostic, IntegerRank, Language, Processor, Target};

use crate::settings::Settings;
use crate::table::bad_flag;

/// Under each `[heading]`, lines of `NAME value`. A later definition replaces an earlier one, and `-NAME` removes it.
const TABLE: &str = include_str!("../../data/clang-22-macros.txt");

#[derive(Default)]
struct Macros(BTreeMap<Cow<'static, str>, Cow<'static, str>>);

pub fn macros(
    flags: &Settings,
    language: Language,
    processors: &[String],
    chosen: usize,
    target: &Target,
) -> Result<String, Diagnostic> {
    let mut macros = Macros::default();
    let (year, is_strict) = standard(flags)?;
    macros.section("always");
    for standard in [2011, 2014, 2017, 2020, 2023, 2026]
        .into_iter()
        .filter(|&standard| standard <= year)
    {
        macros.section(&format!("since {standard}"));
    }
    macros.section(if target.is_windows { "windows" } else { "linux" });
    let processor = match (target.processor, target.pointer_size, target.is_windows) {
        (Processor::X86, 8, false) => "x86-64",
        (Processor::X86, 8, true) => "x86-64 windows",
        (Processor::X86, ..) => "x86",
        (Processor::Arm | Processor::AppleArm, ..) => "aarch64",
        (Processor::Power, ..) => "power",
        (Processor::RiscV, ..) => "risc-v",
    };
    macros.section(processor);
    let is_gpu = language != Language::Sycl && target.device.is_some();
    macros.sections(&[
        ("strict", is_strict),
        ("gnu 64 bits", !is_strict && target.pointer_size == 8),
        ("gnu linux", !is_strict && !target.is_windows),
        ("gnu x86", !is_strict && !target.is_windows && processor == "x86"),
        ("x86 linux", !target.is_windows && processor == "x86"),
        ("gpu", is_gpu),
        (&format!("gpu with {processor}"), is_gpu),
        (&format!("nvptx with {processor}"), target.device == Some(Device::Nvptx)),
    ]);
    if processor == "aarch64" {
        macros.define("__ARM_SIZEOF_MINIMAL_ENUM", if target.has_short_enums { 1 } else { 4 });
        macros.define("__ARM_SIZEOF_WCHAR_T", target.wchar_size);
    }
    if flags.is_on("char8_t").unwrap_or(year >= 2020) {
        macros.section("char8_t");
    }
    macros.options(flags, target, is_gpu);
    macros.integers(target);
    macros.floats(target);
    macros.offloading(flags, language, processors, chosen, target);
    Ok(macros
        .0
        .iter()
        .flat_map(|(name, value)| ["#define ", name, " ", value, "\n"])
        .collect())
}

/// The year of `-std=`, and whether it is without GNU extensions.
fn standard(flags: &Settings) -> Result<(u16, bool), Diagnostic> {
    let name = flags.value("-std=").unwrap_or("gnu++17");
    let year = match name.strip_prefix("c++").or(name.strip_prefix("gnu++")) {
        Some("11" | "0x") => 2011,
        Some("14" | "1y") => 2014,
        Some("17" | "1z") => 2017,
        Some("20" | "2a") => 2020,
        Some("23" | "2b") => 2023,
        Some("26" | "2c") => 2026,
        _ => return Err(bad_flag(format!("`-std={name}` is not supported")).with_help("use C++11 or later")),
    };
    Ok((year, !name.starts_with("gnu")))
}

/// An integer type of C.
#[derive(Clone, Copy)]
struct Integer {
    name: &'static str,
    bits: u8,
    suffix: &'static str,
    /// The length modifier of `printf`.
    format: &'static str,
}

const CHAR: Integer = Integer {
    name: "char",
    bits: 8,
    suffix: "",
    format: "hh",
};
const SHORT: Integer = Integer {
    name: "short",
    bits: 16,
    suffix: "",
    format: "h",
};
const INT: Integer = Integer {
    name: "int",
    bits: 32,
    suffix: "",
    format: "",
};
const LONG_LONG: Integer = Integer {
    name: "long long int",
    bits: 64,
    suffix: "LL",
    format: "ll",
};

impl Integer {
    fn spelling(self, is_signed: bool) -> String {
        match (self.name.strip_suffix(" int"), is_signed) {
            (_, true) if self.bits == 8 => "signed char".to_owned(),
            (_, true) => self.name.to_owned(),
            (Some(length), false) => format!("{length} unsigned int"),
            (None, false) => format!("unsigned {}", self.name),
        }
    }

    fn literal_suffix(self, is_signed: bool) -> String {
        format!("{}{}", if is_signed || self.bits < 32 { "" } else { "U" }, self.suffix)
    }

    fn max(self, is_signed: bool) -> String {
        format!(
            "{}{}",
            u64::MAX >> (64 - self.bits + u8::from(is_signed)),
            self.literal_suffix(is_signed)
        )
    }
}

impl Macros {
    fn define(&mut self, name: impl Display, value: impl Display) {
        self.0.insert(name.to_string().into(), value.to_string().into());
    }

    fn section(&mut self, heading: &str) {
        let rest = TABLE.split_once(&format!("[{heading}]\n")).map_or("", |(_, rest)| rest);
        for line in rest.lines().take_while(|line| !line.is_empty()) {
            let (name, value) = line.split_once(' ').unwrap_or((line, ""));
            match name.strip_prefix('-') {
                Some(name) => self.0.remove(name),
                None => self.0.insert(name.into(), value.into()),
            };
        }
    }

    fn sections(&mut self, choices: &[(&str, bool)]) {
        choices
            .iter()
            .filter(|(_, holds)| *holds)
            .for_each(|(heading, _)| self.section(heading));
    }

    fn options(&mut self, flags: &Settings, target: &Target, is_gpu: bool) {
        let position = flags.last_of(&["-fPIC", "-fPIE"]);
        let level = flags.optimization();
        let choices = [
            ("optimized", level != "0"),
            ("not optimized", level == "0"),
            ("small", matches!(level, "s" | "z")),
            ("exceptions", flags.is_on("exceptions") != Some(false)),
            ("rtti", flags.is_on("rtti") != Some(false)),
            ("fast math", flags.is_on("fast-math") == Some(true)),
            ("exact math", flags.is_on("fast-math") != Some(true)),
            ("openmp", flags.is_on("openmp") == Some(true) && target.device.is_none()),
            ("no executable", position.map_or(is_gpu, |flag| flag == "-fPIC")),
            (
                "fixed address",
                position.is_none() && target.device == Some(Device::Nvptx),
            ),
            ("no unwinding", is_gpu && flags.is_on("exceptions") == Some(false)),
            ("threads", flags.has("-pthread")),
        ];
        self.sections(&choices);
    }

    /// `__NAME_TYPE__` with its limit, width and formats.
    fn integer_family(&mut self, name: &str, integer: Integer, is_signed: bool) {
        self.define(format_args!("__{name}_TYPE__"), integer.spelling(is_signed));
        self.define(format_args!("__{name}_MAX__"), integer.max(is_signed));
        let is_exact = name
            .trim_start_matches("UINT")
            .trim_start_matches("INT")
            .parse::<u8>()
            .is_ok();
        if !is_exact && !name.starts_with("UINT_") {
            self.define(format_args!("__{name}_WIDTH__"), integer.bits);
        }
        if is_exact || name.ends_with("INTMAX") {
            let suffix = integer.literal_suffix(is_signed);
            self.define(
                format_args!("__{name}_C(c)"),
                if suffix.is_empty() {
                    "c".into()
                } else {
                    format!("c##{suffix}")
                },
            );
            self.define(format_args!("__{name}_C_SUFFIX__"), suffix);
        }
        if !name.starts_with('W') {
            for letter in if is_signed { "di" } else { "ouxX" }.chars() {
                self.define(
                    format_args!("__{name}_FMT{letter}__"),
                    format_args!("\"{}{letter}\"", integer.format),
                );
            }
        }
    }

    fn integers(&mut self, target: &Target) {
        let long = Integer {
            name: "long int",
            bits: 8 * target.long_size,
            suffix: "L",
            format: "l",
        };
        let widest = if long.bits == 64 { long } else { LONG_LONG };
        let size = match target.size_rank {
            IntegerRank::Int => INT,
            IntegerRank::Long => long,
            IntegerRank::LongLong => LONG_LONG,
        };
        for (prefix, is_signed) in [("INT", true), ("UINT", false)] {
            for integer in [CHAR, SHORT, INT, widest] {
                for kind in ["", "_LEAST", "_FAST"] {
                    self.integer_family(&format!("{prefix}{kind}{}", integer.bits), integer, is_signed);
                }
            }
            self.integer_family(&format!("{prefix}MAX"), widest, is_signed);
            self.integer_family(&format!("{prefix}PTR"), size, is_signed);
        }
        let (wchar, wint) = (
            if target.wchar_size == 2 { SHORT } else { INT },
            if target.is_windows { SHORT } else { INT },
        );
        self.integer_family("SIZE", size, false);
        self.integer_family("PTRDIFF", size, true);
        self.integer_family("WCHAR", wchar, target.wchar_is_signed);
        self.integer_family("WINT", wint, false);
        for (name, integer) in [
            ("POINTER", size),
            ("SIZE_T", size),
            ("PTRDIFF_T", size),
            ("LONG", long),
            ("WCHAR_T", wchar),
            ("WINT_T", wint),
        ] {
            self.define(format_args!("__SIZEOF_{name}__"), integer.bits / 8);
        }
        self.define("__LONG_MAX__", long.max(true));
        self.define("__LONG_WIDTH__", long.bits);
        self.define("__POINTER_WIDTH__", size.bits);
        self.define(
            "__STDCPP_DEFAULT_NEW_ALIGNMENT__",
            format_args!("{}{}", size.bits / 4, size.literal_suffix(false)),
        );
        let choices = [
            ("64 bits", size.bits == 64),
            ("lp64", long.bits == 64),
            ("unsigned char", !target.char_is_signed),
            ("short wchar_t", target.wchar_size == 2),
            ("unsigned wchar_t", !target.wchar_is_signed),
        ];
        self.sections(&choices);
    }

    fn floats(&mut self, target: &Target) {
        self.section("floats");
        let size = if target.device.is_some() {
            8
        } else {
            target.long_double_size
        };
        self.section(if size == 8 { "short long double" } else { "long double" });
        match target.processor {
            Processor::Power if size > 8 => self.section("paired long double"),
            Processor::Arm | Processor::RiscV if size > 8 => self.section("quadruple long double"),
            _ => {}
        }
        self.define("__SIZEOF_LONG_DOUBLE__", size);
    }

    fn offloading(
        &mut self,
        flags: &Settings,
        language: Language,
        processors: &[String],
        chosen: usize,
        target: &Target,
    ) {
        match language {
            Language::Sycl => return,
            Language::Cuda => {
                let capabilities: Vec<_> = processors
                    .iter()
                    .map(|name| format!("{}0", &name["sm_".len()..]))
                    .collect();
                self.section("cuda");
                self.define("__CUDA_ARCH_LIST__", capabilities.join(","));
                if target.device.is_some() {
                    self.section("nvptx");
                    self.define("__CUDA_ARCH__", &capabilities[chosen]);
                }
            }
            Language::Hip => {
                let processor = &processors[chosen];
                self.section("hip");
                if target.device.is_some() {
                    self.section("amdgpu");
                    self.define(format_args!("__{processor}__"), 1);
                    self.define(
                        format_args!("__{}__", processor[..processor.len() - 2].to_uppercase()),
                        1,
                    );
                    self.define("__amdgcn_processor__", format_args!("\"{processor}\""));
                    self.define("__amdgcn_target_id__", format_args!("\"{processor}\""));
                }
            }
        }
        if flags.is_on("fast-math") == Some(true) {
            self.define("__CLANG_GPU_APPROX_TRANSCENDENTALS__", 1);
        }
        if flags.is_on("gpu-rdc") == Some(true) {
            self.define("__CLANG_RDC__", 1);
        }
    }
}
