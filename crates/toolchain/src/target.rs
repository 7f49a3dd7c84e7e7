//! The machine model of one side. A device copies most of its host's.

use usn_base::{Device, Diagnostic, IntegerRank, Processor, Target};

use crate::driver::Job;
use crate::profile::Profile;
use crate::settings::Settings;
use crate::table::bad_flag;

/// The model of a host, under the options that change it.
pub fn of_host(triple: &str, flags: &Settings) -> Result<Target, Diagnostic> {
    let mut target = base(triple, flags).ok_or_else(|| {
        bad_flag(format!("the host target `{triple}` is not supported"))
            .with_help("x86, x86-64, AArch64, 64-bit POWER and 64-bit RISC-V are")
    })?;
    if let Some(flag) = flags.last_of(&[
        "-fsigned-char",
        "-fno-unsigned-char",
        "-funsigned-char",
        "-fno-signed-char",
    ]) {
        target.char_is_signed = matches!(flag, "-fsigned-char" | "-fno-unsigned-char");
    }
    if flags.last_of(&["-mlong-double-64", "-mlong-double-80"]) == Some("-mlong-double-64") {
        (target.long_double_size, target.long_double_align) = (8, 8);
    }
    target.has_short_enums = flags.is_on("short-enums") == Some(true);
    let microsoft = ["-mms-bitfields", "-fms-layout-compatibility=microsoft"];
    let choice = flags.last_of(&[microsoft, ["-mno-ms-bitfields", "-fms-layout-compatibility=itanium"]].concat());
    target.has_microsoft_bit_fields = choice.is_some_and(|flag| microsoft.contains(&flag));
    target.packing = packing(flags)?;
    if flags.is_on("short-wchar") == Some(true) {
        (target.wchar_size, target.wchar_is_signed) = (2, false);
    }
    Ok(target)
}

/// A device has no `long double` of its own. DPC++ and old releases of Clang leave it the host's size.
pub fn of_device(host: Target, device: Device, keeps_long_double: bool) -> Target {
    let target = Target {
        device: Some(device),
        ..host
    };
    if keeps_long_double {
        target
    } else {
        Target {
            long_double_size: 8,
            long_double_align: 8,
            ..target
        }
    }
}

/// The model of a job, held against what its front end says in its macros.
pub fn of_job(job: &Job, flags: &Settings, profile: &Profile) -> Result<Target, Diagnostic> {
    let triple = flags.value("-triple").unwrap_or(&job.default_target);
    let is_dpcpp = flags.has("-fdeclare-spirv-builtins");
    let keeps_long_double = is_dpcpp || profile.macro_value("__SIZEOF_LONG_DOUBLE__") != Some("8");
    let mut target = match (device(triple), flags.value("-aux-triple")) {
        (Some(device), Some(host)) => of_device(of_host(host, flags)?, device, keeps_long_double),
        _ => of_host(triple, flags)?,
    };
    target.char_is_signed = profile.macro_value("__CHAR_UNSIGNED__").is_none();
    target.wchar_is_signed = profile.macro_value("__WCHAR_UNSIGNED__").is_none();
    target.wchar_size = profile.macro_number("__SIZEOF_WCHAR_T__").unwrap_or(target.wchar_size);
    let sizes = [
        ("void *", "__SIZEOF_POINTER__", target.pointer_size),
        ("long", "__SIZEOF_LONG__", target.long_size),
        // DPC++'s macro does not tell the size.
        (
            "long double",
            "__SIZEOF_LONG_DOUBLE__",
            if is_dpcpp { 8 } else { target.long_double_size },
        ),
    ];
    match sizes
        .into_iter()
        .find(|&(_, name, size)| profile.macro_number(name) != Some(size))
    {
        Some((ty, ..)) => Err(bad_flag(format!(
            "the size that `{ty}` has on `{triple}` with these flags is not supported"
        ))),
        None => Ok(target),
    }
}

fn device(triple: &str) -> Option<Device> {
    match triple.split('-').next()? {
        "nvptx" | "nvptx64" => Some(Device::Nvptx),
        "amdgcn" => Some(Device::Amdgpu),
        name if name.starts_with("spir") => Some(Device::Spir),
        _ => None,
    }
}

fn packing(flags: &Settings) -> Result<Option<u32>, Diagnostic> {
    let Some(value) = flags.value("-fpack-struct=") else {
        return Ok((flags.is_on("pack-struct") == Some(true)).then_some(1));
    };
    match value.parse::<u32>() {
        Ok(0) => Ok(None),
        Ok(bytes) if bytes.is_power_of_two() => Ok(Some(bytes)),
        _ => Err(bad_flag(format!("`-fpack-struct={value}` needs a power of two"))),
    }
}

fn base(triple: &str, flags: &Settings) -> Option<Target> {
    let has = |names: &[&str]| {
        triple
            .split('-')
            .any(|part| names.iter().any(|name| part.starts_with(name)))
    };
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
    let unsigned_char = |processor| Target {
        processor,
        char_is_signed: false,
        ..x86_64
    };
    let mut target = match triple.split('-').next()? {
        _ if has(&["gnux32", "muslx32", "gnu_ilp32"]) => return None,
        "x86_64" | "amd64" if width == Some("-m32") => x86,
        "x86_64" | "amd64" => x86_64,
        "i386" | "i486" | "i586" | "i686" if width == Some("-m64") => x86_64,
        "i386" | "i486" | "i586" | "i686" => x86,
        _ if width == Some("-m32") => return None,
        "aarch64" | "arm64" if has(&["apple"]) => Target {
            processor: Processor::AppleArm,
            long_double_size: 8,
            long_double_align: 8,
            ..x86_64
        },
        "aarch64" | "arm64" => Target {
            wchar_is_signed: false,
            ..unsigned_char(Processor::Arm)
        },
        "powerpc64le" | "ppc64le" => unsigned_char(Processor::Power),
        "riscv64" => unsigned_char(Processor::RiscV),
        _ => return None,
    };
    if has(&["windows", "win32", "mingw"]) {
        let size_rank = if target.pointer_size == 8 {
            IntegerRank::LongLong
        } else {
            IntegerRank::Int
        };
        target = Target {
            long_size: 4,
            long_long_align: 8,
            wchar_size: 2,
            size_rank,
            is_windows: true,
            ..target
        };
        (target.char_is_signed, target.wchar_is_signed) = (true, false);
        if !has(&["gnu", "mingw"]) {
            (target.long_double_size, target.long_double_align) = (8, 8);
        }
    }
    Some(target)
}
