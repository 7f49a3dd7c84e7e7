//! What `nvcc --dryrun` prints: after `#$ `, each variable that it sets and each shell command that it would run.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use usn_base::Diagnostic;

use crate::process::{Output, unusable};
use crate::table::{Table, bad_flag};

/// The options of nvcc's own front ends, `cudafe++` and `cicc`, that have no bearing on what the source means, or that
/// repeat what the macros say. Any other that starts with `--` came through `-Xcudafe`, and is refused.
const FRONT_END_OPTIONS: &str = "\
[known]
--c++03 --c++11 --c++14 --c++17 --c++20 --c++23 --gnu_version=* --clang --clang_version=* --m64 --parse_templates
--unicode_source_kind=* --allow_managed --extended-lambda --relaxed_constexpr --device-c --debug_mode --unsigned_chars
--signed_chars --unsigned_wchar_t --no-version-ident --orig_src_file_name: --orig_src_path_name: --gen_c_file_name:
--stub_file_name: --gen_module_id_file --module_id_file_name: --gen_device_file_name: --include_file_name:
--static-host-stub --device-hidden-visibility --arm_cpu --arm64 --ppc64le --fast-math --no_exceptions --no_rtti
--no_host_device_move_forward --no_host_device_initializer_list --device-syntax-only --frandom-seed=* --frandom-seed:
--display_error_number --no_display_error_number --brief_diagnostics --promote_warnings --no_warnings --remarks
--diag_suppress: --diag_suppress=* --diag_warn: --diag_warn=* --diag_warning: --diag_warning=*
--diag_error: --diag_error=* --diag_remark: --diag_remark=* --diag_once: --diag_once=*
--error_limit: --error_limit=* --pending_instantiations: --pending_instantiations=*
--context_limit: --context_limit=* --max_depth_constexpr_call=* --max_cost_constexpr_call=* --W* --generate-line-info
--restrict --kernel-params-are-restrict --extra-device-vectorization --split-compile* --device-debug --emit-lifetime-intrinsics
--gen_div_approx_ftz --keep-device-functions --partial-link --Ofast-compile=* --host-stub-linkage-explicit --device-time-trace:";

pub(super) const STEP_MARK: &str = "#$ ";

/// The passes of the host compiler over one source.
#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    pub host_compiler: PathBuf,
    /// Where nvcc looks for programs.
    pub program_path: Vec<PathBuf>,
    pub host_flags: Vec<String>,
    /// In nvcc's order: the last writes the host's stubs. A source that is not CUDA has none.
    pub devices: Vec<DevicePass>,
    pub has_relocatable_device_code: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct DevicePass {
    /// Such as `sm_80`.
    pub architecture: String,
    pub flags: Vec<String>,
}

/// The host compiler's command for the source.
struct Pass {
    program: String,
    /// Without the source and the output.
    flags: Vec<String>,
    output: String,
}

impl Plan {
    pub fn read(output: &Output, stand_in: &Path, directory: &Path) -> Result<Self, Diagnostic> {
        let lines = || output.stderr.lines().filter_map(|line| line.strip_prefix(STEP_MARK));
        let commands: Vec<Vec<String>> = lines().filter_map(shlex::split).collect();
        let (mut host, mut devices, mut has_relocatable_device_code) = (None, Vec::new(), false);
        for pass in lines().filter_map(|line| Pass::read(line, stand_in).transpose()) {
            let pass = pass?;
            let reads_its_output = |command: &&Vec<String>| is_front_end(command) && command.contains(&pass.output);
            let front_end = commands.iter().find(reads_its_output).map_or(&[][..], Vec::as_slice);
            check_options(front_end)?;
            has_relocatable_device_code |= front_end
                .iter()
                .any(|option| option == "--device-c" || option == "--partial-link");
            match value_after("-arch", front_end) {
                Some(architecture) => devices.push(DevicePass {
                    architecture: architecture.replace("compute_", "sm_"),
                    flags: pass.flags,
                }),
                None => host = Some(pass),
            }
        }
        let host = host.ok_or_else(|| unusable(format!("`{}` would not compile this file", output.program)))?;
        let search = lines().filter_map(|line| line.strip_prefix("PATH=")).next_back();
        let search = search.map(Into::into).or_else(|| std::env::var_os("PATH"));
        let host_compiler = which::which_in(&host.program, search.as_ref(), directory)
            .map_err(|_| unusable(format!("nvcc's host compiler `{}` was not found", host.program)))?;
        Ok(Self {
            host_compiler,
            program_path: search.iter().flat_map(std::env::split_paths).collect(),
            host_flags: host.flags,
            devices,
            has_relocatable_device_code,
        })
    }
}

impl Pass {
    /// None for a step that does not have the host compiler read the source.
    fn read(line: &str, stand_in: &Path) -> Result<Option<Self>, Diagnostic> {
        let words = shlex::split(line).unwrap_or_default();
        let [program, flags @ .., source, dash_o, output] = &words[..] else {
            return Ok(None);
        };
        if Path::new(source) != stand_in || dash_o != "-o" {
            return Ok(None);
        }
        if line.replace("\\$", "").replace("\\`", "").contains(['$', '`']) {
            return Err(bad_flag(
                "nvcc would have a shell expand a `$` or a backquote in these flags".into(),
            ));
        }
        Ok(Some(Self {
            program: program.clone(),
            flags: flags.to_vec(),
            output: output.clone(),
        }))
    }
}

fn is_front_end(command: &[String]) -> bool {
    let name = command.first().and_then(|program| Path::new(program).file_name());
    name.is_some_and(|name| name == "cudafe++" || name == "cicc")
}

fn value_after<'w>(option: &str, words: &'w [String]) -> Option<&'w str> {
    let pair = words.windows(2).find(|pair| pair[0] == option)?;
    Some(&pair[1])
}

fn check_options(front_end: &[String]) -> Result<(), Diagnostic> {
    static TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(FRONT_END_OPTIONS));
    let options = TABLE.read(front_end)?;
    match options
        .iter()
        .find(|it| it.class.is_empty() && it.name.starts_with("--"))
    {
        Some(option) => Err(bad_flag(format!("`{}` is not supported", option.name))
            .with_help("nvcc's front end gets this option, which may change types or rules of the language")),
        None => Ok(()),
    }
}
