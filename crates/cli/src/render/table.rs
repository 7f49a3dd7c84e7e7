//! Results for people: the place and what is there on one line, and its name below, since names run long.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use usn::{Kernel, Param, Unit};

use super::{Content, Report, counted, nearby, on_stdout};
use crate::paths::without_folders;

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let mut table = Table {
        out,
        heading: on_stdout(Style::new().bold().underline()),
        place: on_stdout(Style::new().bold()),
        name: on_stdout(AnsiColor::Cyan.on_default()),
    };
    if report.content != Content::Findings && !report.units.iter().all(is_empty) {
        writeln!(table.out, "scheme: {}", report.scheme)?;
    }
    match (report.content, report.units) {
        (Content::Findings, _) => Ok(()),
        (content, [unit]) if unit.answered && is_empty(unit) => {
            let things = if content == Content::Kernels {
                "kernels"
            } else {
                "evaluations"
            };
            writeln!(table.out, "{}: no {things}", nearby(&unit.file))
        }
        (_, [unit]) => table.unit(unit),
        (_, units) => units
            .iter()
            .filter(|unit| !is_empty(unit))
            .try_for_each(|unit| table.section(unit)),
    }
}

struct Table<'a> {
    out: &'a mut dyn Write,
    heading: Style,
    place: Style,
    name: Style,
}

impl Table<'_> {
    fn section(&mut self, unit: &Unit) -> io::Result<()> {
        let heading = self.heading;
        writeln!(self.out, "{heading}{}{heading:#}", nearby(&unit.file))?;
        self.unit(unit)?;
        writeln!(self.out)
    }

    fn unit(&mut self, unit: &Unit) -> io::Result<()> {
        let Self { place, name, .. } = *self;
        for evaluation in &unit.evaluations {
            writeln!(
                self.out,
                "{place}{}{place:#}  {}",
                nearby(&evaluation.location),
                evaluation.description
            )?;
            writeln!(self.out, "    {name}{}{name:#}", evaluation.value)?;
        }
        let (kernels, mut wrappers) = split_wrappers(&unit.kernels);
        for group in by_origin(kernels) {
            let what = group[0].origin_description.as_ref().unwrap_or(&group[0].description);
            writeln!(self.out, "{place}{}{place:#}  {what}", nearby(group[0].origin()))?;
            for kernel in group {
                let mut indent = "    ";
                if kernel.origin_description.is_some() {
                    writeln!(
                        self.out,
                        "    via {}  {}",
                        without_folders(&kernel.location),
                        kernel.description
                    )?;
                    indent = "        ";
                }
                self.details(unit, kernel, indent)?;
                for wrapper in wrappers.remove(kernel.name.as_str()).unwrap_or_default() {
                    writeln!(self.out, "{indent}wrapped by {}", wrapper.description)?;
                    self.details(unit, wrapper, &format!("{indent}    "))?;
                }
            }
        }
        Ok(())
    }

    fn details(&mut self, unit: &Unit, kernel: &Kernel, indent: &str) -> io::Result<()> {
        let name = self.name;
        writeln!(self.out, "{indent}{name}{}{name:#}", kernel.name)?;
        if !kernel.architectures.is_empty() && kernel.architectures != unit.architectures {
            writeln!(self.out, "{indent}only for {}", kernel.architectures.join(", "))?;
        }
        let Some(params) = &kernel.params else { return Ok(()) };
        let size = kernel
            .size
            .map(|size| counted(size as usize, "byte") + ", ")
            .unwrap_or_default();
        writeln!(self.out, "{indent}{size}{}", counted(params.len(), "parameter"))?;
        param_lines(params)
            .iter()
            .try_for_each(|line| writeln!(self.out, "{indent}{line}"))
    }
}

fn is_empty(unit: &Unit) -> bool {
    unit.kernels.is_empty() && unit.evaluations.is_empty()
}

/// The kernels that stand alone, and for each of their names the wrappers that go under it.
fn split_wrappers(kernels: &[Kernel]) -> (Vec<&Kernel>, HashMap<&str, Vec<&Kernel>>) {
    let plain = kernels.iter().filter(|kernel| kernel.wraps.is_none());
    let names: HashSet<&str> = plain.map(|kernel| kernel.name.as_str()).collect();
    let (mut alone, mut wrappers) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for kernel in kernels {
        match kernel.wraps.as_deref().filter(|name| names.contains(name)) {
            Some(name) => wrappers.entry(name).or_default().push(kernel),
            None => alone.push(kernel),
        }
    }
    (alone, wrappers)
}

/// The kernels that go under each heading: one of the user's own, or all that a library makes from one origin.
fn by_origin(kernels: Vec<&Kernel>) -> Vec<Vec<&Kernel>> {
    let (mut groups, mut indices) = (Vec::new(), HashMap::new());
    for kernel in kernels {
        let origin = kernel.origin_description.as_ref().map(|what| (kernel.origin(), what));
        let index = origin.map_or(groups.len(), |origin| *indices.entry(origin).or_insert(groups.len()));
        match groups.get_mut(index) {
            Some(group) => Vec::push(group, kernel),
            None => groups.push(vec![kernel]),
        }
    }
    groups
}

/// Aligned columns under a heading.
fn param_lines(params: &[Param]) -> Vec<String> {
    let Some(kind_width) = params.iter().map(|param| param.kind.to_string().len()).max() else {
        return Vec::new();
    };
    let path_width = params
        .iter()
        .map(|param| param.path.chars().count())
        .fold("member".len(), usize::max);
    let line = |offset: &str, kind: &str, info: &str, path: &str, ty: &str| {
        format!("{offset:>8}  {kind:kind_width$}  {info:>5}  {path:path_width$}  {ty}")
    };
    let rows = params.iter().map(|param| {
        line(
            &param.offset.to_string(),
            &param.kind.to_string(),
            &param.info.to_string(),
            &param.path,
            &param.ty,
        )
    });
    std::iter::once(line("offset", "kind", "info", "member", "type"))
        .chain(rows)
        .collect()
}
