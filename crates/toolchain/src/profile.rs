//! What a front end brings of its own to a compilation.

use std::path::PathBuf;

use memchr::memmem;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    /// `#define` lines.
    pub predefined: String,
    pub directories: Vec<PathBuf>,
}

impl Profile {
    pub fn macro_value(&self, name: &str) -> Option<&str> {
        let start = format!("#define {name} ");
        let at = memmem::find(self.predefined.as_bytes(), start.as_bytes())?;
        self.predefined[at + start.len()..].lines().next()
    }

    pub fn macro_number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.macro_value(name)?.trim_end_matches('L').parse().ok()
    }

    pub fn define_unless_defined(&mut self, name: &str, value: &str) {
        if self.macro_value(name).is_none() {
            self.predefined.extend(["#define ", name, " ", value, "\n"]);
        }
    }

    /// The year of the standard.
    pub fn standard(&self) -> u16 {
        let date: u32 = self.macro_number("__cplusplus").unwrap_or(0);
        // A draft has a date between those of two standards, and counts as the later.
        let standards = [
            (199_711, 1998),
            (201_103, 2011),
            (201_402, 2014),
            (201_703, 2017),
            (202_002, 2020),
            (202_302, 2023),
        ];
        standards
            .into_iter()
            .find(|&(last, _)| date <= last)
            .map_or(2026, |(_, year)| year)
    }
}
