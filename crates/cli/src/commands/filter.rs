//! `usn filter`: copies a log, with a short label in place of each kernel name.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::ExitCode;

use usn::{Kernel, Scheme, Unit};

use crate::inputs::Inputs;
use crate::paths::nearby;
use crate::render::{Content, Report, to_stdout};

const EXAMPLES: &str = "\
Examples:
  ./add 2>&1 | usn filter --compiler icpx add.cpp -- -fsycl
  usn filter kernels.json < profile.txt

A FILE that ends in .json is a stored table. Names of every scheme are replaced, unless --scheme picks one.";

/// A longer description is cut.
const LABEL_CHARS: usize = 60;

/// Copy standard input, replacing each kernel name by a short label and its source place
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
}

/// For each name, its labels: kernels of different files may share a name.
#[derive(Default)]
struct Labels(HashMap<Vec<u8>, BTreeSet<String>>);

impl Args {
    pub fn run(mut self) -> anyhow::Result<ExitCode> {
        let mut labels = Labels::default();
        self.inputs.take_tables()?.iter().flat_map(|table| &table.units).for_each(|unit| labels.add(unit));
        let jobs = self.inputs.jobs(Scheme::Clang)?;
        let others = Scheme::ALL.iter().filter(|&&scheme| self.inputs.scheme.is_none() && scheme != Scheme::Clang);
        let units = self.inputs.run(&jobs, |job| {
            let mut options = job.options.clone();
            let mut unit = usn::names(&job.file, &options);
            for &scheme in others.clone().filter(|_| unit.answered) {
                options.scheme = Some(scheme);
                unit.kernels.extend(usn::names(&job.file, &options).kernels);
            }
            unit
        })?;
        units.iter().for_each(|unit| labels.add(unit));
        let report = Report::new(Content::Kernels, &jobs, &units);
        if units.iter().any(|unit| !unit.diagnostics.is_empty()) {
            report.print_diagnostics();
        }
        to_stdout(|out| labels.copy(io::stdin().lock(), out))?;
        Ok(report.exit_code())
    }
}

impl Labels {
    fn add(&mut self, unit: &Unit) {
        let by_name: HashMap<_, _> = unit.kernels.iter().map(|kernel| (&kernel.name, kernel)).collect();
        for kernel in &unit.kernels {
            let label = match kernel.wraps.as_ref().and_then(|name| by_name.get(name)) {
                Some(wrapped) => format!("wrapper of {}", label(wrapped)),
                None => label(kernel),
            };
            self.0.entry(kernel.name.clone().into_bytes()).or_default().insert(label);
        }
    }

    /// Keeps up with a running program: the output is flushed whenever the input has nothing more to give.
    fn copy(&self, input: impl Read, out: &mut dyn Write) -> io::Result<()> {
        let (mut input, mut line) = (BufReader::new(input), Vec::new());
        while input.read_until(b'\n', &mut line)? > 0 {
            for word in line.chunk_by(|&a, &b| is_name_byte(a) == is_name_byte(b)) {
                match self.0.get(word) {
                    Some(labels) => write!(out, "{}", labels.iter().cloned().collect::<Vec<_>>().join(" or "))?,
                    None => out.write_all(word)?,
                }
            }
            line.clear();
            if input.buffer().is_empty() {
                out.flush()?;
            }
        }
        Ok(())
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn label(kernel: &Kernel) -> String {
    let description = &kernel.description;
    match description.char_indices().nth(LABEL_CHARS) {
        Some((cut, _)) => format!("{}... [{}]", &description[..cut], nearby(&kernel.location)),
        None => format!("{description} [{}]", nearby(&kernel.location)),
    }
}
