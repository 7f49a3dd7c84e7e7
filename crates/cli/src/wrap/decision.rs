//! What to do about one source. Nothing but "leave it" rests on `usn`'s reading alone.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use usn::{Diagnostic, Integration, Options, Remedy, Severity, Unit, Witness};

use super::Policy;
use super::driver::Compilation;
use super::header::Stored;
use super::line::Line;
use super::process;

/// How the code of each finding about SYCL kernels starts. The compiler says for itself what there is to say about
/// the flags and the directives.
const SYCL_FINDINGS: &str = "U01";

pub enum Decision {
    /// The compiler's own header is right.
    Leave,
    /// With a note for each repair.
    Repair(Stored, Vec<Diagnostic>),
    /// The compiler will reject the source, perhaps for these reasons.
    ExpectFailure(Vec<Diagnostic>),
    /// The compiler would build a broken program.
    Stop(Vec<Diagnostic>),
}

/// `line` compiles this source and no other. Fails with what could not be verified.
pub fn decide(line: &Line, compilation: &Compilation, policy: &Policy) -> anyhow::Result<Decision> {
    compilation.require_known_form()?;
    let (options, is_strict) = (options(line, policy), policy.is_strict);
    let integration = read(compilation, &options)?;
    let findings = unsilenced(&integration, compilation, &options)?;
    match &integration.remedy {
        Some(Remedy::Nothing) if !is_strict => return Ok(Decision::Leave),
        Some(Remedy::Rejected) => return Ok(Decision::ExpectFailure(findings)),
        Some(Remedy::Broken(_)) if findings.is_empty() && !is_strict => return Ok(Decision::Leave),
        None if !is_strict => bail!(refusal(&integration)),
        _ => {}
    }
    let Some(headers) = compilation.compilers_headers()? else {
        let errors = findings.into_iter().filter(|found| found.severity == Severity::Error);
        return Ok(Decision::ExpectFailure(errors.collect()));
    };
    let remedy = integration
        .remedy
        .as_ref()
        .ok_or_else(|| anyhow!(refusal(&integration)))?;
    for header in headers {
        integration
            .hold_against(&header)
            .map_err(|reason| anyhow!(reason.message))?;
    }
    match (remedy, &integration.header) {
        (Remedy::Header, Some(header)) => Ok(Decision::Repair(Stored::lasting(header)?, findings)),
        (Remedy::Broken(witness), _) if !findings.is_empty() => {
            if let Some(witness) = witness {
                confirm(line, compilation, witness).with_context(|| {
                    let found = findings.first().map(|first| format!(" ({first})")).unwrap_or_default();
                    format!("the compiler does not confirm how usn read the host{found}")
                })?;
            }
            Ok(Decision::Stop(findings))
        }
        _ => Ok(Decision::Leave),
    }
}

fn options(line: &Line, policy: &Policy) -> Options {
    let (compiler, flags) = line.compiler_and_flags();
    let mut options = Options::default();
    (options.compiler, options.flags) = (Some(compiler.into()), flags.to_vec());
    options.ignore.clone_from(&policy.silence.ignore);
    options
}

/// What there is to say about the kernels, less what the user has silenced. A silenced fault is still repaired.
fn unsilenced(
    integration: &Integration,
    compilation: &Compilation,
    options: &Options,
) -> anyhow::Result<Vec<Diagnostic>> {
    let mut findings = integration.unit.diagnostics.clone();
    findings.retain(|found| found.code.starts_with(SYCL_FINDINGS));
    // `check` knows what is silenced, and what causes each fault.
    let checked = (!findings.is_empty()).then(|| usn::check(&compilation.source, options));
    let Some(Unit {
        diagnostics: faults, ..
    }) = checked.filter(|unit| unit.answered)
    else {
        return Ok(findings);
    };
    if integration.remedy == Some(Remedy::Header) {
        let is_ignored = |note: &Diagnostic| options.ignore.iter().any(|code| code == note.code);
        findings.retain(|note| !is_ignored(note) && faults.iter().any(|fault| fault.location == note.location));
        return Ok(findings);
    }
    let is_known = |fault: &Diagnostic| {
        findings
            .iter()
            .any(|it| (it.code, &it.location) == (fault.code, &fault.location))
    };
    let (known, others): (Vec<_>, Vec<_>) = faults.into_iter().partition(is_known);
    match others.iter().find(|other| other.severity == Severity::Error) {
        Some(other) if known.is_empty() => {
            bail!("a silenced fault leaves no header that could repair this one: {other}")
        }
        _ => Ok(known),
    }
}

fn read(compilation: &Compilation, options: &Options) -> anyhow::Result<Integration> {
    let source = Path::new(&compilation.source);
    ensure!(
        compilation.source != "-" && source.is_file(),
        "it is no regular file, and only the compiler may read it"
    );
    panic::catch_unwind(AssertUnwindSafe(|| usn::header(source, options))).map_err(|_| anyhow!("internal error in usn"))
}

fn refusal(integration: &Integration) -> String {
    let reason = integration
        .unit
        .diagnostics
        .last()
        .map(|reason| match &reason.location {
            Some(location) => format!("{location}: {} [{}]", reason.message, reason.code),
            None => format!("{} [{}]", reason.message, reason.code),
        });
    reason.unwrap_or_default()
}

/// Compiles the source with the witness, to files that are thrown away.
fn confirm(line: &Line, compilation: &Compilation, witness: &Witness) -> anyhow::Result<()> {
    let (header, scratch) = (Stored::passing(&witness.header)?, super::header::scratch()?);
    let mut trial = line
        .uncached()
        .with(header.flags(compilation)?)
        .making_object(&scratch.path().join("trial.o"));
    if compilation.depfile.is_some() {
        trial = trial.with(["-MF".into(), scratch.path().join("trial.d")]);
    }
    let output = process::capture(trial.command())?;
    match witness.expected_error {
        Some(error) => ensure!(
            String::from_utf8_lossy(&output.stderr).contains(error),
            "its host has no such kernel"
        ),
        None => ensure!(output.status.success(), process::first_error(&output)),
    }
    Ok(())
}
