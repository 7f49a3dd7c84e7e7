//! A header serves one source, so a command with several is taken apart when one of them needs a repair.
//!
//! Each SYCL source is compiled by the command without the others. If the command also links, the sources go to
//! temporary objects, which then take their places in it.

use std::ffi::OsStr;
use std::process::Output;

use super::driver::{self, Compilation};
use super::header::{self, Stored};
use super::line::Line;
use super::process;

/// The command without the other SYCL sources.
pub fn alone(line: &Line, own: &Compilation, all: &[Compilation]) -> anyhow::Result<Line> {
    if all.len() == 1 {
        return Ok(line.clone());
    }
    let mut others = all.iter().filter(|other| !std::ptr::eq(*other, own));
    others.try_fold(line.expanded()?, |line, other| line.replacing(&other.source, &[]))
}

/// Runs the command with each source's header, if it has one. Gives what each step did, up to the first that failed.
pub fn run(line: &Line, all: &[Compilation], headers: &[Option<Stored>]) -> anyhow::Result<Vec<Output>> {
    let mut steps = Vec::new();
    for (compilation, header) in all.iter().zip(headers) {
        let flags = header.as_ref().map(|header| header.flags(compilation)).transpose()?;
        steps.push(alone(line, compilation, all)?.with(flags.unwrap_or_default()));
    }
    let scratch = (all.len() > 1 && driver::links(line)?)
        .then(header::scratch)
        .transpose()?;
    if let Some(scratch) = &scratch {
        let mut link = line.expanded()?.with(["-Qunused-arguments"]);
        for (index, (step, compilation)) in steps.iter_mut().zip(all).enumerate() {
            let object = scratch.path().join(format!("{index}.o"));
            *step = keeping_depfile(step, compilation).making_object(&object);
            link = link.replacing(
                &compilation.source,
                &[OsStr::new("-x"), "none".as_ref(), object.as_ref()],
            )?;
        }
        steps.push(link);
    }
    let mut outputs: Vec<Output> = Vec::new();
    for step in steps {
        if outputs.iter().all(|output| output.status.success()) {
            outputs.push(process::capture(step.command())?);
        }
    }
    Ok(outputs)
}

/// The depfile and its target would otherwise be named after the temporary object.
fn keeping_depfile(step: &Line, compilation: &Compilation) -> Line {
    let Some(depfile) = &compilation.depfile else {
        return step.clone();
    };
    let has_target = step
        .compiler_and_flags()
        .1
        .iter()
        .any(|flag| flag.starts_with("-MT") || flag.starts_with("-MQ"));
    let target = ["-MT", &depfile.target].into_iter().filter(|_| !has_target);
    step.with(["-MF", &depfile.path].into_iter().chain(target))
}
