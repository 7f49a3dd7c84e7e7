//! Reads the header that DPC++ 2025.1 to 2025.3 writes.
//!
//! A later runtime may need something of its header that ours lacks. So every line must be one that is known here:
//! either it says what ours says too, or it only declares the user's own names.

#![expect(clippy::disallowed_methods, reason = "only text is parsed here")]

use super::super::footer::REGISTRIES;
use super::super::macros::definition;
use super::{Manifest, Record};

const INCLUDED: [&str; 6] = [
    "detail/defines_elementary",
    "detail/kernel_desc",
    "detail/kernel_global_info",
    "ext/oneapi/experimental/free_function_traits",
    "access/access",
    "kernel_bundle",
];

/// What the runtime asks of an entry. Each is a function.
const QUESTIONS: [&str; 9] = [
    "getName",
    "getNumParams",
    "getParamDesc",
    "isESIMD",
    "getFileName",
    "getFunctionName",
    "getLineNumber",
    "getColumnNumber",
    "getKernelSize",
];

/// The templates that are specialized for a kernel, and the tables, classes and functions that serve them.
const DEFINED: [&str; 15] = [
    "KernelInfo<",
    "KernelInfoData<",
    "FreeFunctionInfoData<",
    "::is_kernel<",
    "::is_single_task_kernel<",
    "::is_nd_range_kernel<",
    "::get_kernel_id<",
    "::get_kernel_id_impl(",
    "kernel_names[]",
    "kernel_args_sizes[]",
    "kernel_signatures[",
    "__sycl_shim",
    "GlobalMapUpdater",
    "free_function_info_map::add(",
    "bool value = true",
];

/// Lines that only frame the others.
const FRAMING: [&str; 6] = ["", "}", "};", "public:", "static constexpr", "__SYCL_DLL_LOCAL"];
const FRAMING_STARTS: [&str; 9] = [
    "//",
    "#if",
    "#else",
    "#endif",
    "#pragma clang diagnostic",
    "} //",
    "}}",
    "return ",
    "\"",
];

/// Fails with the first line that is not known. A file with no kernels has an empty header.
pub(super) fn read(header: &str) -> Result<Manifest, String> {
    let mut reader = Reader::default();
    for line in header.lines().map(str::trim) {
        reader.line(line).ok_or(line)?;
    }
    let mut manifest = reader.manifest;
    for (name, record) in reader.records {
        manifest.kernels.entry(name).or_default().push(record);
    }
    Ok(manifest)
}

#[derive(Default)]
struct Reader {
    manifest: Manifest,
    records: Vec<(String, Record)>,
    /// The record whose entry is being read. Entries come in the order of the records, but a free function may have none.
    entry: Option<usize>,
    /// These lines declare the user's names.
    is_among_declarations: bool,
}

impl Reader {
    fn line(&mut self, line: &str) -> Option<()> {
        if let Some(name) = line.strip_prefix("//--- ") {
            self.records.push((name.to_owned(), Record::default()));
        } else if let Some(row) = line.strip_prefix("{ kernel_param_kind_t::") {
            self.param(row)?;
        } else if let Some(included) = line.strip_prefix("#include ") {
            INCLUDED
                .contains(&included.strip_prefix("<sycl/")?.strip_suffix(".hpp>")?)
                .then_some(())?;
        } else if let Some(definition) = definition(line) {
            self.manifest.macros.0.push(definition);
        } else if line.starts_with("// Forward declarations of ") {
            self.is_among_declarations = true;
        } else if line == "inline namespace _V1 {" || line == "template <>" {
            self.is_among_declarations = false;
        } else if self.is_among_declarations || is_framing(line) {
        } else if let Some(registry) = REGISTRIES.iter().find(|registry| line.contains(registry.class)) {
            self.manifest.registries.insert(registry.class);
        } else if let Some(question) = QUESTIONS.iter().find(|question| names_function(line, question)) {
            self.answer(question, line)?;
        } else {
            DEFINED.iter().find(|known| line.contains(*known))?;
        }
        Some(())
    }

    /// From `kind_pointer, 8, 0 },`.
    fn param(&mut self, row: &str) -> Option<()> {
        match row.strip_suffix(" },")?.split(", ").collect::<Vec<_>>()[..] {
            ["kind_invalid", _, _] => {}
            [kind, info, offset] => {
                self.records
                    .last_mut()?
                    .1
                    .params
                    .push((kind.to_owned(), info.parse().ok()?, offset.parse().ok()?));
            }
            _ => return None,
        }
        Some(())
    }

    fn answer(&mut self, question: &str, line: &str) -> Option<()> {
        let value = || line.split_once("{ return ")?.1.strip_suffix("; }");
        match question {
            "getName" => {
                let (name, start) = (value()?.trim_matches('"'), self.entry.map_or(0, |last| last + 1));
                self.entry = Some(start + self.records.get(start..)?.iter().position(|(own, _)| own == name)?);
            }
            "isESIMD" => self.records[self.entry?].1.is_esimd = value()?.parse::<u8>().ok()? != 0,
            // No object has the size 0, which DPC++ 2025.1 gives a free function.
            "getKernelSize" => self.records[self.entry?].1.size = Some(value()?.parse().ok()?).filter(|size| *size > 0),
            _ => {}
        }
        Some(())
    }
}

fn is_framing(line: &str) -> bool {
    let opens_namespace = line.trim_start_matches("inline ").starts_with("namespace ") && line.ends_with('{');
    opens_namespace || FRAMING.contains(&line) || FRAMING_STARTS.iter().any(|start| line.starts_with(start))
}

fn names_function(line: &str, name: &str) -> bool {
    let head = line.split_once('(').map_or("", |(head, _)| head);
    line.starts_with("static constexpr ") && head.strip_suffix(name).is_some_and(|rest| rest.ends_with([' ', '*']))
}
