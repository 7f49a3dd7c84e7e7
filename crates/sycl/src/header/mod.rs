//! The integration header, which tells the host each kernel's name and parameters.
//!
//! An entry is keyed by what the *host* looks up, and holds the *device's* name and parameters with the host's offsets.
//! The key is the name's type where that can be declared ahead, and otherwise the characters of its mangling.

mod assertions;
mod footer;
mod functions;
mod macros;
mod manifest;
mod text;

use rustc_hash::FxHashSet;
use usn_base::{Code, Severity};
use usn_sides::Finding;

pub use self::footer::footer;
pub use self::functions::function_preamble;
pub use self::macros::Macros;
pub use self::manifest::{Disagreement, Manifest};
pub use self::text::HOST_ONLY_MARK;
use self::text::{Entry, Key};
use crate::check::Verdict;
use crate::join::join;
use crate::survey::{Flaw, Kernel, Spelling};
use crate::{Lookup, Survey};

/// What a header can do for a file.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Outlook {
    /// The compiler's own is right.
    Sound,
    Repairable,
    /// The compiler rejects the file, with any header.
    Rejected,
    /// None can be right, by what the device alone has.
    BrokenOnDevice,
    /// None can be right, since the host has a kernel that the device lacks.
    HostOnlyKernel,
    /// None can be right, by how the host's kernels differ from the device's.
    BrokenBetweenSides,
}

/// The header for one file.
pub struct Plan<'s> {
    device: &'s Survey,
    host: &'s Survey,
    twins: Vec<Option<usize>>,
    pub outlook: Outlook,
    /// The faults that no header can repair, or else a note for each thing that the compiler's own header gets wrong.
    pub findings: Vec<Finding>,
}

fn usable(kernel: &Kernel) -> Option<&Spelling> {
    kernel.spelling.as_ref().filter(|spelling| spelling.is_usable())
}

impl<'s> Plan<'s> {
    pub fn new(device: &'s Survey, host: &'s Survey, lookup: Lookup) -> Self {
        let twins = join(&device.kernels, &host.kernels);
        let Verdict {
            rejected,
            fatal,
            is_devices_fault,
            repairable,
        } = Verdict::of(device, host, &twins, lookup);
        let outlook = match () {
            () if !rejected.is_empty() => Outlook::Rejected,
            () if is_devices_fault => Outlook::BrokenOnDevice,
            () if twins.contains(&None) => Outlook::HostOnlyKernel,
            () if !fatal.is_empty() => Outlook::BrokenBetweenSides,
            () if !repairable.is_empty() => Outlook::Repairable,
            () => Outlook::Sound,
        };
        let repaired = |fault: Finding| {
            let message = format!("repaired: {}", fault.message);
            Finding {
                severity: Severity::Note,
                code: Code::Repaired,
                message,
                help: None,
                fix: None,
                ..fault
            }
        };
        let findings = match outlook {
            Outlook::Repairable => repairable.into_iter().map(repaired).collect(),
            _ => [rejected, fatal].concat(),
        };
        Self {
            device,
            host,
            twins,
            outlook,
            findings,
        }
    }

    /// Declarations that change the host's mangled names, if there are any: the host must then be surveyed again
    /// behind them, for [`Self::header`].
    pub fn preamble(&self) -> Option<String> {
        let is_changed = |kernel: &Kernel| usable(kernel).is_none() && self.host.moved_class_in(kernel).is_some();
        self.host.kernels.iter().any(is_changed).then(|| {
            let spellings = self.host.kernels.iter().flat_map(|kernel| &kernel.spelling);
            let functions = function_preamble(self.device).unwrap_or_default();
            text::lines(spellings.flat_map(|spelling| &spelling.launch_declarations)) + &functions
        })
    }

    /// The text. `behind_preamble` is the host as it is behind [`Self::preamble`], if there is one.
    ///
    /// Where no header can be right, it is one that describes the host alone. That is of no use to a program, but a
    /// compiler that accepts its assertions has confirmed how the host was read; and a compiler whose host does have a
    /// kernel that the device lacks reports [`HOST_ONLY_MARK`].
    pub fn header(&self, behind_preamble: Option<&Survey>, macros: &Macros) -> Result<String, Box<Finding>> {
        let renamed = &behind_preamble.unwrap_or(self.host).kernels;
        if let Some(first) = self
            .host
            .kernels
            .first()
            .filter(|_| renamed.len() != self.host.kernels.len())
        {
            let message = "the header's own declarations change which kernels the host has";
            return Err(Box::new(Finding::error(Code::Unsupported, &first.site, message)));
        }
        for function in &self.device.functions {
            if let Some(Flaw::Unspellable(what)) = function
                .spelling
                .flaws
                .iter()
                .find(|flaw| matches!(flaw, Flaw::Unspellable(_)))
            {
                let message = format!("usn cannot declare this kernel in a header, since its declaration has {what}");
                return Err(Box::new(Finding::error(Code::Unsupported, &function.site, message)));
            }
        }
        let is_for_use = matches!(self.outlook, Outlook::Sound | Outlook::Repairable);
        let key = |kernel: &'s Kernel, name| {
            usable(kernel).map_or(Key::Characters(name), |spelling| Key::Type(&spelling.text))
        };
        let launched = self
            .host
            .kernels
            .iter()
            .zip(renamed)
            .zip(&self.twins)
            .map(|((host, renamed), twin)| Entry {
                key: key(host, &renamed.name),
                device: twin.map(|index| if is_for_use { &self.device.kernels[index] } else { host }),
                host,
            });
        // The host may still ask for a kernel that it never launches, by its name.
        let paired: FxHashSet<_> = self.twins.iter().flatten().collect();
        let others = (self.device.kernels.iter().enumerate())
            .filter(|(index, kernel)| {
                !paired.contains(index) && usable(kernel).is_some() && kernel.launch_names.is_empty()
            })
            .map(|(_, kernel)| Entry {
                key: key(kernel, &kernel.name),
                device: Some(kernel),
                host: kernel,
            });
        let mut keys = FxHashSet::default();
        let entries: Vec<_> = launched.chain(others).filter(|entry| keys.insert(entry.key)).collect();
        Ok(text::header(
            &entries,
            self.device,
            macros,
            self.outlook != Outlook::Sound,
        ))
    }
}
