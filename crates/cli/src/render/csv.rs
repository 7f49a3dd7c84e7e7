//! One row for each kernel, evaluation or finding.

use std::io::{self, Write};

use usn::{Kernel, Location, Unit};

use super::{Content, Report};

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let columns: &[&str] = match report.content {
        Content::Kernels => &[
            "name",
            "description",
            "wraps",
            "size",
            "params",
            "scheme",
            "origin_file",
            "origin_line",
            "origin_column",
            "architectures",
        ],
        Content::Evaluations => &["value", "description", "scheme"],
        Content::Findings => &["severity", "code", "message"],
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["unit", "file", "line", "column"].iter().chain(columns))?;
    for row in report.units.iter().flat_map(|unit| rows(unit, report)) {
        writer.write_record(row.into_iter().map(as_text))?;
    }
    out.write_all(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

fn rows(unit: &Unit, report: &Report) -> Vec<Vec<String>> {
    let row = |location: Option<&Location>, rest: &[String]| {
        [
            std::slice::from_ref(&unit.file),
            &location.map(place).unwrap_or_default(),
            rest,
        ]
        .concat()
    };
    let scheme = || report.scheme.to_string();
    match report.content {
        Content::Kernels => (unit.kernels.iter())
            .map(|kernel| {
                row(
                    Some(&kernel.location),
                    &[
                        &cells(kernel)[..],
                        &[scheme()],
                        &place(kernel.origin()),
                        &[kernel.architectures.join(" ")],
                    ]
                    .concat(),
                )
            })
            .collect(),
        Content::Evaluations => (unit.evaluations.iter())
            .map(|found| {
                row(
                    Some(&found.location),
                    &[found.value.clone(), found.description.clone(), scheme()],
                )
            })
            .collect(),
        Content::Findings => (unit.diagnostics.iter())
            .map(|found| {
                row(
                    found.location.as_ref(),
                    &[found.severity.to_string(), found.code.into(), found.message.clone()],
                )
            })
            .collect(),
    }
}

fn place(at: &Location) -> [String; 3] {
    [at.file.clone(), at.line.to_string(), at.column.to_string()]
}

fn cells(kernel: &Kernel) -> [String; 5] {
    let params = kernel
        .params
        .iter()
        .flatten()
        .map(|param| format!("{}:{}:{}", param.kind, param.info, param.offset));
    [
        kernel.name.clone(),
        kernel.description.clone(),
        kernel.wraps.clone().unwrap_or_default(),
        kernel.size.map(|size| size.to_string()).unwrap_or_default(),
        params.collect::<Vec<_>>().join(" "),
    ]
}

/// Keeps a spreadsheet from taking the cell for a formula.
fn as_text(cell: String) -> String {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{cell}")
    } else {
        cell
    }
}
