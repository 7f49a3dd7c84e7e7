//! The macros that Clang 22 predefines, worked out from the flags and the machine model.

use std::fmt::{Display, Write};

use usn_base::{Diagnostic, IntegerRank, Language, Side, Target};

use crate::flags::{Flags, bad_flag};

/// Under each `[heading]`, lines of `NAME value`. A later definition replaces an earlier one.
const TABLE: &str = include_str!("../data/clang-22-macros.txt");

#[derive(Default)]
struct Macros(String);

pub fn macros(
    flags: &Flags,
    language: Language,
    side: Side,
    triple: &str,
    target: &Target,
) -> Result<String, Diagnostic> {
    let mut macros = Macros::default();
    let (year, is_strict) = standard(flags)?;
    macros.section("always");
    for standard in [2011, 2014, 2017, 2020, 2023, 2026].into_iter().filter(|&standard| standard <= year) {
        macros.section(&format!("since {standard}"));
    }
    macros.section(if is_strict { "strict" } else { "gnu" });
    macros.section(if target.is_windows { "windows" } else { "linux" });
    match (triple.starts_with("x86_64") || triple.starts_with('i'), target.pointer_size, target.is_windows) {
        (true, 8, false) => macros.section("x86-64"),
        (true, 8, true) => macros.section("x86-64 windows"),
        (true, ..) => macros.section("x86"),
        _ => macros.define(format_args!("__{}__", triple.split('-').next().unwrap_or_default()), 1),
    }
    if !target.is_windows && !is_strict {
        macros.section("gnu linux");
    }
    if flags.is_on("char8_t").unwrap_or(year >= 2020) {
        macros.section("char8_t");
    }
    macros.options(flags);
    macros.integers(target);
    let has_short_long_double = target.long_double_size == 8 || (language != Language::Sycl && side == Side::Device);
    macros.floats(has_short_long_double, target);
    macros.offloading(flags, language, side);
    Ok(macros.0)
}

/// The year of `-std=`, and whether it is without GNU extensions.
fn standard(flags: &Flags) -> Result<(u16, bool), Diagnostic> {
    let name = flags.value("-std=").unwrap_or("gnu++17");
    let year = match name.split_once("++").map(|(_, version)| version) {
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

const CHAR: Integer = Integer { name: "char", bits: 8, suffix: "", format: "hh" };
const SHORT: Integer = Integer { name: "short", bits: 16, suffix: "", format: "h" };
const INT: Integer = Integer { name: "int", bits: 32, suffix: "", format: "" };
const LONG_LONG: Integer = Integer { name: "long long int", bits: 64, suffix: "LL", format: "ll" };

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
        format!("{}{}", u64::MAX >> (64 - self.bits + u8::from(is_signed)), self.literal_suffix(is_signed))
    }
}

impl Macros {
    fn define(&mut self, name: impl Display, value: impl Display) {
        let _ = writeln!(self.0, "#define {name} {value}");
    }

    fn section(&mut self, heading: &str) {
        let rest = TABLE.split_once(&format!("[{heading}]\n")).map_or("", |(_, rest)| rest);
        for line in rest.lines().take_while(|line| !line.is_empty()) {
            if let Some((name, _)) = line.split_once(' ').filter(|_| heading.starts_with("since"))
                && let Some(start) = self.0.find(&format!("#define {name} "))
            {
                let length = self.0[start..].find('\n').unwrap_or(0);
                self.0.drain(start..=start + length);
            }
            self.0.extend(["#define ", line, "\n"]);
        }
    }

    fn options(&mut self, flags: &Flags) {
        let level = flags.optimization();
        let choices = [
            ("optimized", level != "0"),
            ("not optimized", level == "0"),
            ("small", matches!(level, "s" | "z")),
            ("exceptions", flags.is_on("exceptions") != Some(false)),
            ("rtti", flags.is_on("rtti") != Some(false)),
            ("fast math", flags.is_on("fast-math") == Some(true)),
            ("exact math", flags.is_on("fast-math") != Some(true)),
            ("openmp", flags.is_on("openmp") == Some(true)),
            ("threads", flags.has("-pthread")),
        ];
        choices.into_iter().filter(|&(_, holds)| holds).for_each(|(heading, _)| self.section(heading));
    }

    /// `__NAME_TYPE__` with its limit, width and formats.
    fn integer_family(&mut self, name: &str, integer: Integer, is_signed: bool) {
        self.define(format_args!("__{name}_TYPE__"), integer.spelling(is_signed));
        self.define(format_args!("__{name}_MAX__"), integer.max(is_signed));
        let is_exact = name.trim_start_matches("UINT").trim_start_matches("INT").parse::<u8>().is_ok();
        if !is_exact && !name.starts_with("UINT_") {
            self.define(format_args!("__{name}_WIDTH__"), integer.bits);
        }
        if is_exact || name.ends_with("INTMAX") {
            let suffix = integer.literal_suffix(is_signed);
            self.define(
                format_args!("__{name}_C(c)"),
                if suffix.is_empty() { "c".into() } else { format!("c##{suffix}") },
            );
            self.define(format_args!("__{name}_C_SUFFIX__"), suffix);
        }
        if !name.starts_with('W') {
            for letter in if is_signed { "di" } else { "ouxX" }.chars() {
                self.define(format_args!("__{name}_FMT{letter}__"), format_args!("\"{}{letter}\"", integer.format));
            }
        }
    }

    fn integers(&mut self, target: &Target) {
        let long = Integer { name: "long int", bits: 8 * target.long_size, suffix: "L", format: "l" };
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
        let (wchar, wint) =
            (if target.wchar_size == 2 { SHORT } else { INT }, if target.is_windows { SHORT } else { INT });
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
            ("unsigned wchar_t", !target.wchar_is_signed),
        ];
        choices.into_iter().filter(|&(_, holds)| holds).for_each(|(heading, _)| self.section(heading));
    }

    fn floats(&mut self, has_short_long_double: bool, target: &Target) {
        self.section("floats");
        self.section(if has_short_long_double { "short long double" } else { "long double" });
        self.define("__SIZEOF_LONG_DOUBLE__", if has_short_long_double { 8 } else { target.long_double_size });
    }

    fn offloading(&mut self, flags: &Flags, language: Language, side: Side) {
        let names = ["--offload-arch=", "--cuda-gpu-arch=", "-arch=", "--gpu-architecture="];
        let processor = names.into_iter().find_map(|name| flags.value(name)?.split([',', ':']).next());
        match language {
            Language::Sycl => {}
            Language::Cuda => {
                let digits = processor.map(|name| name.trim_matches(|it: char| !it.is_ascii_digit()));
                let capability = digits.filter(|digits| !digits.is_empty()).unwrap_or("52");
                self.section("cuda");
                self.define("__CUDA_ARCH_LIST__", format_args!("{capability}0"));
                if side == Side::Device {
                    self.define("__CUDA_ARCH__", format_args!("{capability}0"));
                }
            }
            Language::Hip => {
                let processor = processor.filter(|name| name.starts_with("gfx") && name.len() > 5 && name.is_ascii());
                let processor = processor.unwrap_or("gfx906").replace('-', "_");
                self.section("hip");
                if side == Side::Device {
                    self.define("__HIP_DEVICE_COMPILE__", 1);
                    self.define(format_args!("__{processor}__"), 1);
                    self.define(format_args!("__{}__", processor[..processor.len() - 2].to_uppercase()), 1);
                }
            }
        }
        if language != Language::Sycl && flags.is_on("gpu-rdc") == Some(true) {
            self.define("__CLANG_RDC__", 1);
        }
    }
}
