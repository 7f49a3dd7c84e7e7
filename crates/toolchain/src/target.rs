//! The machine model of a host triple.

use usn_base::{Code, Diagnostic, IntegerRank, Processor, Target};

use crate::flags::{Flags, bad_flag};

pub fn of(triple: &str, flags: &Flags) -> Result<Target, Diagnostic> {
    let mut target = base(triple, flags).ok_or_else(|| {
        Diagnostic::error(Code::BadFlag, None, format!("the host target `{triple}` is not supported"))
            .with_help("x86, x86-64, AArch64, 64-bit POWER and 64-bit RISC-V are")
    })?;
    if let Some(flag) = flags.last_of(&["-fsigned-char", "-fno-unsigned-char", "-funsigned-char", "-fno-signed-char"]) {
        target.char_is_signed = matches!(flag, "-fsigned-char" | "-fno-unsigned-char");
    }
    if flags.last_of(&["-mlong-double-64", "-mlong-double-80"]) == Some("-mlong-double-64") {
        (target.long_double_size, target.long_double_align) = (8, target.long_long_align);
    }
    target.has_short_enums = flags.is_on("short-enums") == Some(true);
    target.has_microsoft_bit_fields = flags.last_of(&["-mms-bitfields", "-mno-ms-bitfields"]) == Some("-mms-bitfields");
    target.packing = packing(flags)?;
    if flags.is_on("short-wchar") == Some(true) {
        (target.wchar_size, target.wchar_is_signed) = (2, false);
    }
    Ok(target)
}

fn packing(flags: &Flags) -> Result<Option<u32>, Diagnostic> {
    let Some(value) = flags.value("-fpack-struct=") else {
        return Ok((flags.is_on("pack-struct") == Some(true)).then_some(1));
    };
    match value.parse::<u32>() {
        Ok(0) => Ok(None),
        Ok(bytes) if bytes.is_power_of_two() => Ok(Some(bytes)),
        _ => Err(bad_flag(format!("`-fpack-struct={value}` needs a power of two"))),
    }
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
    let width = flags.last_of(&["-m32", "-m64"]);
    let unsigned_char = |processor| Target { processor, char_is_signed: false, ..x86_64 };
    let mut target = match triple.split('-').next()? {
        _ if has(&["gnux32", "muslx32", "gnu_ilp32"]) => return None,
        "x86_64" | "amd64" if width == Some("-m32") => x86,
        "x86_64" | "amd64" => x86_64,
        "i386" | "i486" | "i586" | "i686" if width == Some("-m64") => x86_64,
        "i386" | "i486" | "i586" | "i686" => x86,
        _ if width == Some("-m32") => return None,
        "aarch64" | "arm64" if has(&["apple"]) => {
            Target { processor: Processor::AppleArm, long_double_size: 8, long_double_align: 8, ..x86_64 }
        }
        "aarch64" | "arm64" => Target { wchar_is_signed: false, ..unsigned_char(Processor::Arm) },
        "powerpc64le" | "ppc64le" => unsigned_char(Processor::Power),
        "riscv64" => unsigned_char(Processor::RiscV),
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
