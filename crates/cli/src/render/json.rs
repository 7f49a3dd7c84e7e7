//! The JSON document that programs rely on.

use std::io::{self, Write};

use serde::Serialize;
use usn::{Diagnostic, Evaluation, Kernel, Scheme, Side, Unit};

use super::{Content, Report};

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    scheme: Scheme,
    side: Side,
    units: Vec<UnitView<'a>>,
}

#[derive(Serialize)]
struct UnitView<'a> {
    file: &'a str,
    answered: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    kernels: Option<&'a [Kernel]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluations: Option<&'a [Evaluation]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    explanations: &'a [usn::Explanation],
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<&'a usn::Graph>,
    diagnostics: &'a [Diagnostic],
}

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let units = report.units.iter().map(|unit| view(unit, report.content)).collect();
    serde_json::to_writer_pretty(
        &mut *out,
        &Document {
            format: 1,
            scheme: report.scheme,
            side: report.side,
            units,
        },
    )?;
    writeln!(out)
}

fn view(unit: &Unit, content: Content) -> UnitView<'_> {
    UnitView {
        file: &unit.file,
        answered: unit.answered,
        kernels: (content == Content::Kernels).then_some(&unit.kernels),
        evaluations: (content == Content::Evaluations).then_some(&unit.evaluations),
        explanations: &unit.explanations,
        graph: unit.graph.as_ref(),
        diagnostics: &unit.diagnostics,
    }
}
