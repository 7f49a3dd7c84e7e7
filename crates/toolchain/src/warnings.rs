//! The `-W` flags, for the warnings that `usn` shares with Clang.

use usn_base::Severity;

#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct WarningFlags {
    is_silent: bool,
    /// What follows each `-W`, in order.
    options: Vec<String>,
}

impl WarningFlags {
    pub(crate) fn silence(&mut self) {
        self.is_silent = true;
    }

    pub(crate) fn push(&mut self, option: &str) {
        self.options.push(option.to_owned());
    }

    /// What `-w`, `-Werror`, `-Werror=NAME` and `-Wno-NAME` make of a warning that is on by default.
    pub fn severity(&self, name: &str) -> Option<Severity> {
        let (mut is_on, mut all_are_errors, mut is_error) = (true, false, None);
        for option in &self.options {
            match (option.as_str(), option.strip_suffix(name)) {
                ("error", _) => all_are_errors = true,
                ("no-error", _) => all_are_errors = false,
                ("no-everything", _) | (_, Some("no-")) => is_on = false,
                (_, Some("")) => is_on = true,
                (_, Some("error=")) => (is_on, is_error) = (true, Some(true)),
                (_, Some("no-error=")) => is_error = Some(false),
                _ => {}
            }
        }
        let severity = if is_error.unwrap_or(all_are_errors) {
            Severity::Error
        } else {
            Severity::Warning
        };
        (is_on && !self.is_silent).then_some(severity)
    }
}
