//! The header's part for free function kernels: what the runtime asks about a function's address.
//!
//! DPC++ 2025.3 looks up a table of names, and is told each one's number of parameters before `main`. 2025.1 has
//! neither, and calls a specialization for each kernel. The runtime's own headers tell which is there.

use std::fmt::Write;

use super::text::{CLOSE_DETAIL, OPEN_DETAIL, lines, quoted};
use crate::Survey;

const TABLE_FILE: &str = "<sycl/detail/kernel_global_info.hpp>";
const TRAITS_FILE: &str = "<sycl/ext/oneapi/experimental/free_function_traits.hpp>";
const TRAITS: &str = "sycl::ext::oneapi::experimental";

/// The declarations of the device's free function kernels, and the traits by which the library knows them, if it has any.
pub fn function_preamble(device: &Survey) -> Option<String> {
    let functions = || device.functions.iter().filter(|function| function.spelling.is_usable());
    let mut traits = String::new();
    for function in functions() {
        let address = &function.spelling.text;
        let kind = match function.dimensions {
            0 => format!("is_single_task_kernel<{address}>"),
            dimensions => format!("is_nd_range_kernel<{address}, {dimensions}>"),
        };
        for question in [format!("is_kernel<{address}>"), kind] {
            let _ = writeln!(
                traits,
                "template <> struct {TRAITS}::{question} {{ static constexpr bool value = true; }};"
            );
        }
    }
    let declarations = lines(functions().flat_map(|function| &function.spelling.declarations));
    let text = format!("\n{declarations}\n#if __has_include({TRAITS_FILE})\n#include {TRAITS_FILE}\n{traits}#endif\n");
    (!device.functions.is_empty()).then_some(text)
}

/// Follows the entries of the other kernels, since it includes the library.
pub(super) fn text(device: &Survey) -> String {
    let Some(preamble) = function_preamble(device) else {
        return String::new();
    };
    let (mut table, mut ids) = (String::new(), String::new());
    for function in &device.functions {
        let (address, name, count) = (&function.spelling.text, quoted(&function.name), function.params.len());
        let _ = writeln!(
            table,
            "template <> struct FreeFunctionInfoData<{address}> {{\n  \
             __SYCL_DLL_LOCAL static constexpr const char *getFunctionName() {{ return {name}; }}\n  \
             __SYCL_DLL_LOCAL static constexpr unsigned getNumParams() {{ return {count}; }}\n}};"
        );
        let _ = writeln!(
            ids,
            "template <> inline auto {TRAITS}::get_kernel_id<{address}>() -> ::sycl::kernel_id {{\n  \
             return ::sycl::detail::get_kernel_id_impl(::std::string_view({name}));\n}}"
        );
    }
    format!(
        "{preamble}\n#if __has_include({TABLE_FILE})\n#include {TABLE_FILE}\n{OPEN_DETAIL}\n{table}{}{CLOSE_DETAIL}\
         #include <sycl/kernel_bundle.hpp>\n#else\n#include <sycl/kernel_bundle.hpp>\n{ids}#endif\n",
        registration(device)
    )
}

/// The compiler's header registers the file's other kernels too.
fn registration(device: &Survey) -> String {
    let functions = device
        .functions
        .iter()
        .map(|function| (&function.name, function.params.len()));
    let others = device
        .kernels
        .iter()
        .map(|kernel| (&kernel.name, kernel.object.params(&kernel.object.shape).len()));
    let (names, counts): (Vec<_>, Vec<_>) = functions
        .chain(others)
        .map(|(name, count)| (quoted(name), count.to_string()))
        .unzip();
    format!(
        "static constexpr const char *usn_kernel_names[] = {{\n  {}}};\n\
         static constexpr unsigned usn_parameter_counts[] = {{{}}};\n\
         static const bool usn_is_registered = (free_function_info_map::add(usn_kernel_names, usn_parameter_counts, {}), true);\n",
        names.join(",\n  "),
        counts.join(", "),
        names.len()
    )
}
