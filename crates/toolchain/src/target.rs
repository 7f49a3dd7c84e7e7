//! The machine model of a host triple.

use usn_base::{Code, Diagnostic, IntegerRank, Target};

use crate::flags::Flags;

pub fn of(triple: &str, flags: &Flags) -> Result<Target, Diagnostic> {
    let mut target = base(triple, flags).ok_or_else(|| {
        Diagnostic::error(Code::BadFlag, None, format!("the host target `{triple}` is not supported"))
            .with_help("x86, x86-64, AArch64, 64-bit POWER and 64-bit RISC-V are")
    })?;
    target.char_is_signed =
        flags.is_on("signed-char").or(flags.is_on("unsigned-char").map(|on| !on)).unwrap_or(target.char_is_signed);
    if flags.is_on("short-wchar") == Some(true) {
        (target.wchar_size, target.wchar_is_signed) = (2, false);
    }
    Ok(target)
}

fn base(triple: &str, flags: &Flags) -> Option<Target> {
    let has = |names: &[&str]| triple.split('-').any(|part| names.iter().any(|name| part.starts_with(name)));
    let x86_64 = Target::X86_64_LINUX;
    let x86 = Target {
        pointer_size: 4,
        long_size: 4,
        long_double_size: 12,
        long_double_align: 4,
        long_long_align: 4,
        size_rank: IntegerRank::Int,
        ..x86_64
    };
    let mut target = match triple.split('-').next()? {
        "x86_64" | "amd64" if flags.has("-m32") => x86,
        "x86_64" | "amd64" => x86_64,
        "i386" | "i486" | "i586" | "i686" => x86,
        "aarch64" | "arm64" if has(&["apple"]) => Target { long_double_size: 8, long_double_align: 8, ..x86_64 },
        "aarch64" | "arm64" => Target { char_is_signed: false, wchar_is_signed: false, ..x86_64 },
        "powerpc64le" | "ppc64le" | "riscv64" => Target { char_is_signed: false, ..x86_64 },
        _ => return None,
    };
    if has(&["windows", "win32", "mingw"]) {
        let size_rank = if target.pointer_size == 8 { IntegerRank::LongLong } else { IntegerRank::Int };
        target = Target { long_size: 4, long_long_align: 8, wchar_size: 2, size_rank, is_windows: true, ..target };
        (target.char_is_signed, target.wchar_is_signed) = (true, false);
        if !has(&["gnu", "mingw"]) {
            (target.long_double_size, target.long_double_align) = (8, 8);
        }
    }
    Some(target)
}
