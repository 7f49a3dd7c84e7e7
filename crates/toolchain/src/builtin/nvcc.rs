//! Turns the usual flags of nvcc into Clang's.

use std::path::Path;
use std::sync::LazyLock;

use usn_base::Diagnostic;

use crate::response;
use crate::table::Table;

/// A class that starts with `-` is Clang's flag for each item of the value, which is a list.
const FLAGS: &str = "\
[-D]
-D: -D* --define-macro: --define-macro=*
[-U]
-U: -U* --undefine-macro: --undefine-macro=*
[-I]
-I: -I* -I=* --include-path: --include-path=*
[-isystem]
-isystem: -isystem=* --system-include: --system-include=*
[-include]
-include: -include=* --pre-include: --pre-include=*
[-std=]
-std: --std:
[host]
-Xcompiler: -Xcompiler=* --compiler-options: --compiler-options=*
[files]
-optf: -optf=* --options-file: --options-file=*
[language]
-x: -x=* --x: --x=*
[processor]
-arch: -arch=* --gpu-architecture: --gpu-architecture=* -gencode: -gencode=* --generate-code: --generate-code=*
[relocatable]
-rdc=true --relocatable-device-code=true -dc --device-c
[harmless]
-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -forward-unknown-to-host-linker -ccbin: -ccbin=*
--compiler-bindir: --compiler-bindir=* -allow-unsupported-compiler --allow-unsupported-compiler -code: -code=*
--gpu-code: --gpu-code=* -rdc=false --relocatable-device-code=false --extended-lambda -extended-lambda
--expt-extended-lambda -expt-extended-lambda --expt-relaxed-constexpr -expt-relaxed-constexpr -G -lineinfo
--generate-line-info -use_fast_math --use_fast_math -maxrregcount: -maxrregcount=* --maxrregcount: --maxrregcount=*
-Xptxas: -Xptxas=* --ptxas-options: --ptxas-options=* -Xcudafe: -Xcudafe=* -Xfatbin: -Xfatbin=* -diag-suppress:
-diag-suppress=* --diag-suppress: --diag-suppress=* -Werror: --Werror: --Werror=* -t: --threads: --threads=* -ptx --ptx
-cubin --cubin -cudart: -cudart=* --cudart: --cudart=* --keep -keep";

pub fn as_clang_flags(words: &[String], directory: &Path) -> Result<Vec<String>, Diagnostic> {
    static TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(FLAGS));
    let mut opened = Vec::new();
    for flag in TABLE.read(words)? {
        match flag.class {
            "files" => opened.extend(flag.value.split(',').map(|file| format!("@{file}"))),
            _ => opened.extend_from_slice(flag.words),
        }
    }
    let mut result = Vec::new();
    for flag in TABLE.read(&response::expand(&opened, directory)?)? {
        match flag.class {
            "harmless" => {}
            "host" => result.extend(
                flag.value
                    .split([',', ' '])
                    .filter(|it| !it.is_empty())
                    .map(str::to_owned),
            ),
            "language" => result.push(format!("-x{}", if flag.value == "cu" { "cuda" } else { flag.value })),
            "processor" => {
                let name = flag
                    .value
                    .split(',')
                    .find_map(|part| part.strip_prefix("arch="))
                    .unwrap_or(flag.value);
                result.push(format!("--offload-arch={}", name.replace("compute_", "sm_")));
            }
            "relocatable" => result.push("-fgpu-rdc".to_owned()),
            name if name.starts_with('-') => result.extend(flag.value.split(',').map(|item| [name, item].concat())),
            _ => result.extend_from_slice(flag.words),
        }
    }
    Ok(result)
}
