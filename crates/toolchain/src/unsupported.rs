//! The flags that change types, layout or the language in a way that `usn` does not follow.

use usn_base::Diagnostic;

use crate::flags::{Flags, bad_flag};

/// The start of each such flag, and the flags that ask for the usual behavior again.
#[rustfmt::skip]
const UNSUPPORTED: &[(&str, &[&str])] = &[
    ("-cl-single-precision-constant", &[]),
    ("-fapple-pragma-pack", &["-fno-apple-pragma-pack"]),
    ("-fc++-abi=", &["-fc++-abi=itanium"]),
    ("-fdefault-calling-conv=", &["-fdefault-calling-conv=cdecl"]),
    ("-fexec-charset=", &["-fexec-charset=UTF-8", "-fexec-charset=utf-8"]),
    ("-ffp-eval-method=", &["-ffp-eval-method=source"]),
    ("-fgpu-exclude-wrong-side-overloads", &["-fno-gpu-exclude-wrong-side-overloads"]),
    ("-fnative-half-type", &[]),
    ("-fno-access-control", &["-faccess-control"]),
    ("-fno-cuda-host-device-constexpr", &["-fcuda-host-device-constexpr"]),
    ("-fno-relaxed-template-template-args", &["-frelaxed-template-template-args"]),
    ("-fno-signed-wchar", &[]),
    ("-fno-wchar", &[]),
    ("-foffload-implicit-host-device-templates", &["-fno-offload-implicit-host-device-templates"]),
    ("-fsanitize-address-field-padding=", &["-fsanitize-address-field-padding=0"]),
    ("-fsigned-wchar", &[]),
    ("-fsingle-precision-constant", &["-fno-single-precision-constant"]),
    ("-fwchar-type=", &[]),
    ("-fxl-pragma-pack", &["-fno-xl-pragma-pack"]),
    ("-m128bit-long-double", &[]),
    ("-m16", &["-m32", "-m64"]),
    ("-mabi=ilp32", &[]),
    ("-malign-double", &["-mno-align-double"]),
    ("-mlong-double-128", &["-mlong-double-64", "-mlong-double-80"]),
    ("-mrtd", &["-mno-rtd"]),
    ("-mx32", &["-m32", "-m64"]),
];

pub fn refuse(flags: &Flags) -> Result<(), Diagnostic> {
    for (start, usual) in UNSUPPORTED {
        let last = flags.words().rfind(|flag| flag.starts_with(start) || usual.contains(flag));
        if let Some(flag) = last.filter(|flag| !usual.contains(flag)) {
            let error = bad_flag(format!("`{flag}` is not supported"));
            return Err(error.with_help("it changes types or rules of the language, so no name would be certain"));
        }
    }
    Ok(())
}
