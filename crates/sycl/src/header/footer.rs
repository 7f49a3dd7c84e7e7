//! The integration footer, which tells the host the names of specialization constants and device globals.

use std::fmt::Write;

use usn_base::Code;
use usn_sides::Finding;

use super::text::{CLOSE_DETAIL, OPEN_DETAIL, lines, quoted};
use crate::Survey;
use crate::survey::{Global, GlobalKind};

/// A table of the runtime that is filled before `main`. The header declares the class and the footer defines its
/// constructor. The class has the name that the compiler uses, so either header goes with either footer.
pub(super) struct Registry {
    pub kind: GlobalKind,
    pub class: &'static str,
    map: &'static str,
}

pub(super) const REGISTRIES: [Registry; 2] = [
    Registry {
        kind: GlobalKind::DeviceGlobal,
        class: "__sycl_device_global_registration",
        map: "device_global_map",
    },
    Registry {
        kind: GlobalKind::HostPipe,
        class: "__sycl_host_pipe_registration",
        map: "host_pipe_map",
    },
];

impl Registry {
    pub fn is_used_by(&self, device: &Survey) -> bool {
        device.globals.iter().any(|global| global.kind == self.kind)
    }
}

const OPENING: &str =
    "// The SYCL integration footer, written by usn. Include it after the source, in the host compilation only.\n\n";

/// The footer for a device compilation that is given this `-fsycl-unique-prefix`.
pub fn footer(device: &Survey, unique_prefix: Option<&str>) -> Result<String, Box<Finding>> {
    let named = device
        .globals
        .iter()
        .map(|global| Ok((global, runtime_name(global, unique_prefix)?)));
    let named = named.collect::<Result<Vec<_>, Box<Finding>>>()?;
    let of_kind = |kind| {
        named
            .iter()
            .filter(move |(global, _)| global.kind == kind)
            .map(|(global, name)| (&global.spelling.text, quoted(name)))
    };
    let mut text = OPENING.to_owned() + &lines(device.globals.iter().flat_map(|global| &global.spelling.declarations));

    let constants: String = of_kind(GlobalKind::SpecializationConstant)
        .map(|(variable, name)| {
            format!(
                "template <> inline const char *get_spec_constant_symbolic_ID_impl<{variable}>() {{ return {name}; }}\n"
            )
        })
        .collect();
    if !constants.is_empty() {
        let _ = write!(
            text,
            "{OPEN_DETAIL}\n{constants}{CLOSE_DETAIL}#include <sycl/detail/spec_const_integration.hpp>\n"
        );
    }
    for Registry { kind, class, map } in REGISTRIES {
        let calls: String = of_kind(kind)
            .map(|(variable, name)| format!("  {map}::add(__builtin_addressof({variable}), {name});\n"))
            .collect();
        if !calls.is_empty() {
            let _ = write!(text, "\n#include <sycl/detail/{map}.hpp>{OPEN_DETAIL}");
            let _ = write!(
                text,
                "\nnamespace {{\n{class}::{class}() noexcept {{\n{calls}}}\n}}\n{CLOSE_DETAIL}"
            );
        }
    }
    Ok(text)
}

fn runtime_name(global: &Global, unique_prefix: Option<&str>) -> Result<String, Box<Finding>> {
    match unique_prefix {
        _ if !global.spelling.is_usable() => Err(Finding::error(
            Code::Unsupported,
            &global.site,
            "the footer has no way to spell this variable",
        )
        .into()),
        _ if !global.is_internal => Ok(global.symbol.clone()),
        Some(prefix) => Ok(format!("{prefix}___{}", global.symbol)),
        None => {
            let message =
                "this variable has internal linkage, so its name takes a prefix that the compiler picks at random";
            let help =
                "give both `usn` and the compiler `-Xclang -fsycl-unique-prefix=WORD`, with another word for each file";
            Err(Finding::error(Code::BadFlag, &global.site, message)
                .with_help(help)
                .into())
        }
    }
}
