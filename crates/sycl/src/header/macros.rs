//! The device's macros that the header hands to the host, since another host compiler has no other way to get them.

/// How each of their names ends.
const HANDED_ON: [&str; 2] = ["SYCL_LANGUAGE_VERSION", "_PARALLEL_FOR_RANGE_ROUNDING__"];

/// Names with their values.
#[derive(Clone, Debug, Default)]
pub struct Macros(pub(super) Vec<(String, String)>);

impl Macros {
    /// Those among the device's `#define` lines that the host needs too.
    pub fn handed_on(predefined: &str) -> Self {
        let is_handed_on = |(name, _): &(String, String)| HANDED_ON.iter().any(|end| name.ends_with(end));
        let mut macros: Vec<_> = predefined.lines().filter_map(definition).filter(is_handed_on).collect();
        macros.sort();
        Self(macros)
    }

    pub(super) fn text(&self) -> String {
        self.0
            .iter()
            .map(|(name, value)| format!("#ifndef {name}\n#define {name} {value}\n#endif\n"))
            .collect()
    }
}

/// The name and the value in a `#define` line.
pub(super) fn definition(line: &str) -> Option<(String, String)> {
    let rest = line.strip_prefix("#define ")?.trim();
    let (name, value) = rest.split_once(' ').unwrap_or((rest, ""));
    Some((name.to_owned(), value.trim().to_owned()))
}
