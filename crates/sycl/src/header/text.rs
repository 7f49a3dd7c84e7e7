//! The C++ of the header.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::footer::REGISTRIES;
use super::{Macros, assertions, functions};
use crate::Survey;
use crate::survey::Kernel;

/// What a compiler says when the host asks for a kernel that the device lacks.
pub const HOST_ONLY_MARK: &str = "usn: only the host has this kernel";

/// What the host looks a kernel up by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key<'s> {
    Type(&'s str),
    Characters(&'s str),
}

pub(super) struct Entry<'s> {
    pub key: Key<'s>,
    pub device: Option<&'s Kernel>,
    pub host: &'s Kernel,
}

const OPENING: &str = "\
// The SYCL integration header, written by usn. Include it before the source, in the host compilation only.

#pragma GCC system_header
#include <sycl/detail/defines_elementary.hpp>
";
const LOOKUP: &str = "#include <sycl/detail/kernel_desc.hpp>\n";
pub(super) const OPEN_DETAIL: &str = "\nnamespace sycl {\ninline namespace _V1 {\nnamespace detail {\n";
pub(super) const CLOSE_DETAIL: &str = "\n} // namespace detail\n} // namespace _V1\n} // namespace sycl\n";

/// Each line once, in order.
pub(super) fn lines<'s>(lines: impl Iterator<Item = &'s String>) -> String {
    let mut seen = FxHashSet::default();
    lines
        .filter(|line| seen.insert(*line))
        .map(|line| format!("{line}\n"))
        .collect()
}

/// A string literal of exactly these bytes.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn character(byte: u8) -> String {
    if byte.is_ascii_alphanumeric() || byte == b'_' {
        format!("'{}'", char::from(byte))
    } else {
        format!("'\\{byte:03o}'")
    }
}

/// `asserts_host` adds the [`assertions`].
pub(super) fn header(entries: &[Entry<'_>], device: &Survey, macros: &Macros, asserts_host: bool) -> String {
    let declarations = entries.iter().flat_map(|entry| {
        let spelling = entry.host.spelling.iter();
        spelling.flat_map(|spelling| {
            if spelling.is_usable() {
                &spelling.declarations
            } else {
                &spelling.launch_declarations
            }
        })
    });
    let lookup = if asserts_host {
        assertions::around(LOOKUP, entries)
    } else {
        LOOKUP.to_owned()
    };
    let mut text = format!(
        "{OPENING}{lookup}\n{}\n{}{OPEN_DETAIL}",
        macros.text(),
        lines(declarations)
    );
    for registry in REGISTRIES.iter().filter(|registry| registry.is_used_by(device)) {
        let class = registry.class;
        let _ = writeln!(
            text,
            "\nnamespace {{\nstruct {class} {{ {class}() noexcept; }} usn{class};\n}}"
        );
    }
    for (index, entry) in entries.iter().enumerate() {
        write_entry(&mut text, index, entry);
    }
    text + CLOSE_DETAIL + &functions::text(device)
}

fn write_entry(text: &mut String, index: usize, Entry { key, device, host }: &Entry<'_>) {
    let mark = device.map_or_else(
        || format!("__attribute__((unavailable(\"{HOST_ONLY_MARK}\"))) "),
        |_| String::new(),
    );
    let device = device.unwrap_or(host);
    let params = device.object.params(&host.object.shape);
    let table = format!("usn_parameters_{index}");
    let _ = writeln!(text, "\nstatic constexpr kernel_param_desc_t {table}[] = {{");
    for param in &params {
        let _ = writeln!(
            text,
            "  {{kernel_param_kind_t::{}, {}, {}}}, // {}",
            crate::params::enumerator(param.kind),
            param.info,
            param.offset,
            quoted(&param.path)
        );
    }
    text.push_str("  {kernel_param_kind_t::kind_invalid, 0, 0},\n};\n");
    let _ = match key {
        Key::Type(ty) => writeln!(text, "template <> struct KernelInfo<{ty}> {{"),
        Key::Characters(name) => writeln!(
            text,
            "template <> struct KernelInfoData<{}> {{",
            name.bytes().map(character).collect::<Vec<_>>().join(",")
        ),
    };
    let site = &host.site;
    let unless_release = |value: String, otherwise: &str| {
        format!("\n#ifdef NDEBUG\n    return {otherwise};\n#else\n    return {value};\n#endif\n ")
    };
    let functions = [
        ("const char *getName()", format!(" return {};", quoted(&device.name))),
        ("unsigned getNumParams()", format!(" return {};", params.len())),
        (
            "const kernel_param_desc_t &getParamDesc(unsigned i)",
            format!(" return {table}[i];"),
        ),
        (
            "int64_t getKernelSize()",
            format!(" return {};", host.object.shape.size),
        ),
        ("bool isESIMD()", format!(" return {};", device.is_esimd)),
        ("const char *getFileName()", unless_release(quoted(&site.file), "\"\"")),
        (
            "const char *getFunctionName()",
            unless_release(quoted(&host.name_text), "\"\""),
        ),
        ("unsigned getLineNumber()", format!(" return {};", site.line)),
        ("unsigned getColumnNumber()", format!(" return {};", site.column)),
    ];
    for (signature, body) in functions {
        let _ = writeln!(
            text,
            "  {mark}__SYCL_DLL_LOCAL static constexpr {signature} {{{body} }}"
        );
    }
    text.push_str("};\n");
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_stays_text_in_a_literal() {
        assert_eq!(super::quoted("a\"b\\\n??/é1"), r#""a\042b\134\012\077\077/\303\2511""#);
    }
}
