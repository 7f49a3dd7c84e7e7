//! Asks `nvcc --dryrun` what it would run for a command, with an empty file in place of the source.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use usn_base::Diagnostic;

use super::identity::is_called_nvcc;
use super::steps::{Plan, STEP_MARK};
use crate::memory::{self, Grounds};
use crate::process::{self, unusable};
use crate::stamp::directory_identity;
use crate::table::Table;
use crate::{Stamp, fingerprint, program_identity};

/// The flags that are kept from nvcc choose what is made of the source, or where that goes. With `--threads` a dry run
/// fails. The word after a carrier is meant for another tool.
const FLAGS: &str = "\
[withheld]
-c --compile -E --preprocess -cuda --cuda -ptx --ptx -cubin --cubin -fatbin --fatbin -optix-ir --optix-ir -ltoir --ltoir
-lib --lib -link --link -run --run -o: -o=* --output-file: --output-file=* -odir: -odir=* --output-directory:
--output-directory=* -M -MM -MD -MMD -MP -MF: -MF=* -MT: -MT=* --generate-dependencies --generate-dependencies-with-compile
--generate-nonsystem-dependencies --generate-nonsystem-dependencies-with-compile --generate-dependency-targets
--dependency-output: --dependency-output=* --dependency-target-name: --dependency-target-name=* -keep --keep -save-temps
--save-temps -keep-dir: -keep-dir=* --keep-dir: --keep-dir=* -clean --clean-targets -time: -time=* --time: --time=*
-objtemp --objdir-as-tempdir -dryrun --dryrun -v --verbose -t: -t=* -t0* -t1* -t2* -t3* -t4* -t5* -t6* -t7* -t8* -t9*
--threads: --threads=*
[files]
-optf: -optf=* --options-file: --options-file=*
[carrier]
-Xcompiler: --compiler-options: -Xlinker: --linker-options: -Xptxas: --ptxas-options: -Xnvlink: --nvlink-options:
-Xarchive: --archive-options: -Xcudafe: -Xcicc: -Xfatbin: -include: --pre-include:";

/// A variable that nvcc or its `nvcc.profile` reads has one of these in its name.
const VARIABLES: [&str; 6] = ["NVCC", "CUDA", "PATH", "INCLUDE", "_FLAGS", "GCC"];

/// A command as nvcc gets it. The files of a project ask one question.
#[derive(Hash)]
struct Question {
    flags: Vec<String>,
    /// With no `-x`, it decides whether the source is CUDA.
    extension: OsString,
    /// The files that `--options-file` names, which nvcc opens itself.
    options_files: Vec<PathBuf>,
}

/// None if a wrapper would not run nvcc for these flags, but its host compiler.
pub(super) fn plan(
    nvcc: &Path,
    words: &[String],
    source: &Path,
    directory: &Path,
    cache: Option<&Path>,
) -> Result<Option<Plan>, Diagnostic> {
    let program = which::which_in(nvcc, std::env::var_os("PATH"), directory).map_err(|_| {
        unusable(format!("the compiler `{}` was not found", nvcc.display()))
            .with_help("give its path, or leave out `--compiler` to use the built-in declarations")
    })?;
    let (question, environment) = (Question::new(words, source, directory)?, environment());
    let asked = (&program, Stamp::at(&program), &question, directory, &environment);
    let key = fingerprint((program_identity(), "nvcc", asked));
    if let Some((plan, _)) = memory::recall(cache, key) {
        return Ok(Some(plan));
    }
    let Some(plan) = question.ask(&program, directory)? else {
        return Ok(None);
    };
    if question.has_lasting_answer(&program, &environment) {
        let mut paths = question.options_files;
        paths.extend([plan.host_compiler.clone(), program.with_file_name("nvcc.profile")]);
        paths.extend(plan.program_path.iter().cloned());
        memory::remember(cache, key, &plan, &Grounds::of(paths));
    }
    Ok(Some(plan))
}

impl Question {
    fn new(words: &[String], source: &Path, directory: &Path) -> Result<Self, Diagnostic> {
        static TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(FLAGS));
        let identity = directory_identity(&directory.join(source));
        let is_source = |word: &str| !word.starts_with('-') && directory_identity(&directory.join(word)) == identity;
        let (mut flags, mut options_files) = (Vec::new(), Vec::new());
        for flag in TABLE.read(words)? {
            if flag.class == "files" {
                options_files.extend(flag.value.split(',').map(|file| directory.join(file)));
            }
            if flag.class != "withheld" && !is_source(flag.name) {
                flags.extend_from_slice(flag.words);
            }
        }
        // A header is read as the CUDA that includes it.
        let extension = source.extension().filter(|&extension| extension != "cuh");
        Ok(Self {
            flags,
            extension: extension.unwrap_or("cu".as_ref()).to_owned(),
            options_files,
        })
    }

    fn ask(&self, nvcc: &Path, directory: &Path) -> Result<Option<Plan>, Diagnostic> {
        let scratch = process::scratch()?;
        let stand_in = scratch.path().join("usn-stand-in").with_extension(&self.extension);
        std::fs::write(&stand_in, "")
            .map_err(|error| unusable(format!("cannot write `{}`: {error}", stand_in.display())))?;
        let mut command = Command::new(nvcc);
        command.args(["--dryrun", "-c"]).arg(&stand_in);
        // A wrapper that leaves nvcc out compiles the stand-in after all.
        command.arg("-o").arg(stand_in.with_extension("o"));
        command.args(&self.flags).current_dir(directory);
        let output = process::run(&mut command, scratch.path(), "")?.succeeded()?;
        if !is_called_nvcc(nvcc) && !output.stderr.contains(STEP_MARK) {
            return Ok(None);
        }
        Plan::read(&output, &stand_in, directory).map(Some)
    }

    /// Whether the answer rests on files that are known, and not on a wrapper, the machine's GPU or further files.
    fn has_lasting_answer(&self, nvcc: &Path, environment: &[(OsString, OsString)]) -> bool {
        let asks_the_machine = |text: &str| text.contains("native");
        let is_plain =
            |text: &str| !asks_the_machine(text) && !text.contains("-optf") && !text.contains("options-file");
        let is_plain_file = |file| std::fs::read_to_string(file).is_ok_and(|text| is_plain(&text));
        is_called_nvcc(nvcc)
            && !memory::is_script(nvcc)
            && !self.flags.iter().any(|flag| asks_the_machine(flag))
            && self.options_files.iter().all(is_plain_file)
            && environment.iter().all(|(_, value)| is_plain(&value.to_string_lossy()))
    }
}

fn environment() -> Vec<(OsString, OsString)> {
    let bears = |name: &OsString| VARIABLES.iter().any(|part| name.to_string_lossy().contains(part));
    let mut variables: Vec<_> = std::env::vars_os().filter(|(name, _)| bears(name)).collect();
    variables.sort();
    variables
}
