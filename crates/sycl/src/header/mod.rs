//! The integration header, which tells the host each kernel's name and parameters.
//!
//! An entry is keyed by what the *host* looks up, and holds the *device's* name and parameters with the host's offsets.
//! The key is the name's type where that can be declared ahead, and otherwise the characters of its mangling.

mod footer;
mod text;

use rustc_hash::FxHashSet;
use usn_base::{Code, Severity};
use usn_sides::Finding;

pub use self::footer::footer;
use self::text::{Entry, Key};
use crate::check::Verdict;
use crate::join::join;
use crate::survey::{Kernel, Spelling};
use crate::{Lookup, Survey};

/// A header that can be right.
pub struct Plan<'s> {
    device: &'s Survey,
    host: &'s Survey,
    twins: Vec<Option<usize>>,
    /// A note for each thing that the compiler's own header gets wrong.
    pub repairs: Vec<Finding>,
}

fn usable(kernel: &Kernel) -> Option<&Spelling> {
    kernel.spelling.as_ref().filter(|spelling| spelling.is_usable())
}

impl<'s> Plan<'s> {
    /// Fails with the faults that no header can repair, or with [`Code::Unsupported`] for what `usn` cannot write.
    pub fn new(device: &'s Survey, host: &'s Survey, lookup: Lookup) -> Result<Self, Vec<Finding>> {
        if let Some(site) = &device.free_function_kernel {
            return Err(vec![Finding::error(
                Code::Unsupported,
                site,
                "a header for a free function kernel is not supported",
            )]);
        }
        let twins = join(&device.kernels, &host.kernels);
        let Verdict { fatal, repairable } = Verdict::of(device, host, &twins, lookup);
        if !fatal.is_empty() {
            return Err(fatal);
        }
        let repaired = |fault: Finding| {
            let message = format!("repaired: {}", fault.message);
            Finding { severity: Severity::Note, code: Code::Repaired, message, help: None, ..fault }
        };
        Ok(Self { device, host, twins, repairs: repairable.into_iter().map(repaired).collect() })
    }

    /// Declarations that change the host's mangled names, if there are any: the host must then be surveyed again
    /// behind them, for [`Self::header`].
    pub fn preamble(&self) -> Option<String> {
        let is_changed = |kernel: &Kernel| usable(kernel).is_none() && self.host.moved_class_in(kernel).is_some();
        self.host.kernels.iter().any(is_changed).then(|| {
            let spellings = self.host.kernels.iter().flat_map(|kernel| &kernel.spelling);
            text::lines(spellings.flat_map(|spelling| &spelling.launch_declarations))
        })
    }

    /// The text. `behind_preamble` is the host as it is behind [`Self::preamble`], if there is one.
    pub fn header(&self, behind_preamble: Option<&Survey>) -> Result<String, Box<Finding>> {
        let renamed = &behind_preamble.unwrap_or(self.host).kernels;
        if let Some(first) = self.host.kernels.first().filter(|_| renamed.len() != self.host.kernels.len()) {
            let message = "the header's own declarations change which kernels the host has";
            return Err(Box::new(Finding::error(Code::Unsupported, &first.site, message)));
        }
        let mut hosts = vec![None; self.device.kernels.len()];
        for (index, twin) in self.twins.iter().enumerate() {
            twin.iter().for_each(|twin| hosts[*twin] = Some(index));
        }
        let key = |kernel: &'s Kernel, name| {
            usable(kernel).map_or(Key::Characters(name), |spelling| Key::Type(&spelling.text))
        };
        let taken: FxHashSet<_> =
            self.host.kernels.iter().zip(renamed).map(|(host, renamed)| key(host, &renamed.name)).collect();
        let mut entries = Vec::new();
        for (device, host) in self.device.kernels.iter().zip(hosts) {
            match host {
                Some(index) => {
                    let host = &self.host.kernels[index];
                    entries.push(Entry { key: key(host, &renamed[index].name), device, host });
                }
                // The host may still ask for a kernel that it never launches, by its name.
                None if usable(device).is_some()
                    && device.launch_names.is_empty()
                    && !taken.contains(&key(device, &device.name)) =>
                {
                    entries.push(Entry { key: key(device, &device.name), device, host: device });
                }
                None => {}
            }
        }
        Ok(text::header(&entries, &self.device.globals))
    }
}
