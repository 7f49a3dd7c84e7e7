//! `usn filter`: copies a log, with a short label in place of each kernel name.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use usn::Scheme;

use crate::inputs::Inputs;
use crate::labels::Labels;
use crate::render::{Content, Report, to_stdout};

const EXAMPLES: &str = "\
Examples:
  ./add 2>&1 | usn filter --compiler icpx add.cpp -- -fsycl
  usn filter kernels.json < profile.txt

A FILE that ends in .json is a stored table. Names of every scheme are replaced, unless --scheme picks one.";

/// Copy standard input, replacing each kernel name by a short label and its origin
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<ExitCode> {
        let mut labels = Labels::default();
        self.inputs
            .take_tables()?
            .iter()
            .flat_map(|table| &table.units)
            .for_each(|unit| labels.add(&unit.kernels, &[]));
        let jobs = self.inputs.jobs(Scheme::Clang)?;
        let others = Scheme::ALL
            .iter()
            .filter(|&&scheme| self.inputs.scheme.is_none() && scheme != Scheme::Clang);
        let labels = Mutex::new(labels);
        let units = self.inputs.run(&jobs, |job| {
            let mut options = job.options.clone();
            let unit = usn::names(&job.file, &options);
            let in_scheme = |&scheme| {
                options.scheme = Some(scheme);
                usn::names(&job.file, &options).kernels
            };
            let other_schemes: Vec<_> = others.clone().filter(|_| unit.answered).map(in_scheme).collect();
            labels
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .add(&unit.kernels, &other_schemes);
            unit
        })?;
        let labels = labels.into_inner().unwrap_or_else(PoisonError::into_inner).by_name();
        let report = Report::new(Content::Kernels, &jobs, &units);
        if units.iter().any(|unit| !unit.diagnostics.is_empty()) {
            report.print_diagnostics();
        }
        to_stdout(|out| copy(&labels, io::stdin().lock(), out))?;
        Ok(report.exit_code())
    }
}

/// Keeps up with a running program: the output is flushed whenever the input has nothing more to give.
fn copy(labels: &HashMap<Vec<u8>, String>, input: impl Read, out: &mut dyn Write) -> io::Result<()> {
    let (mut input, mut line) = (BufReader::new(input), Vec::new());
    while input.read_until(b'\n', &mut line)? > 0 {
        for word in line.chunk_by(|&a, &b| is_name_byte(a) == is_name_byte(b)) {
            out.write_all(labels.get(word).map_or(word, String::as_bytes))?;
        }
        line.clear();
        if input.buffer().is_empty() {
            out.flush()?;
        }
    }
    Ok(())
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}
