//! Where a CUDA or HIP function runs, and how well it suits a caller.

use usn_base::{Language, Pragma, Side};

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Host,
    Device,
    HostDevice,
    Global,
}

/// From worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Preference {
    Never,
    /// From a host-device function, to what the other side has.
    WrongSide,
    HostDevice,
    SameSide,
    Native,
}

impl<'a> Sema<'a> {
    pub(crate) fn is_cuda(&self) -> bool {
        self.dialect.language != Language::Sycl
    }

    pub(crate) fn target(&self, function: Decl<'a>) -> Answer<'a, Target> {
        let function = function.template().unwrap_or(function);
        self.functions.targets.get_reentrant(function, || {
            if let Source::Inherited(base) = self.info(function).source {
                return self.target(base);
            }
            let has = |name| self.has_own_attribute(function, name);
            let is_forced = self
                .tokens
                .pragmas_before(function.at)
                .find_map(|pragma| if let Pragma::ForceHostDevice(is_on) = pragma { Some(is_on) } else { None });
            Ok(match (has("host")?, has("device")?) {
                _ if has("global")? => Target::Global,
                _ if is_forced == Some(true) => Target::HostDevice,
                (true, true) => Target::HostDevice,
                (true, false) => Target::Host,
                (false, true) => Target::Device,
                _ if function.has(DeclFlags::CONSTEXPR | DeclFlags::IMPLICIT | DeclFlags::DEFAULTED)
                    && !self.has_device_twin(function)? =>
                {
                    Target::HostDevice
                }
                _ => Target::Host,
            })
        })
    }

    /// A system header's `__device__` function keeps a later `constexpr` one of its signature on the host.
    fn has_device_twin(&self, function: Decl<'a>) -> Answer<'a, bool> {
        if function.class().is_some() || self.entry(function).is_none() {
            return Ok(false);
        }
        for other in self.namesakes(function)?.iter().filter(|other| {
            other.entry.at < function.at && other.entry.kind == EntryKind::Value && !other.is_specialization()
        }) {
            let other = self.redeclared(other)?;
            if other.kind == function.kind
                && self.target(other)? == Target::Device
                && self.signature(other)?.parameters == self.signature(function)?.parameters
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether two functions with one signature are told apart by where they run.
    pub(crate) fn are_target_overloads(&self, first: Decl<'a>, second: Decl<'a>) -> Answer<'a, bool> {
        let is_bare_definition = |function| {
            Ok(self.entry(function).is_some_and(|entry| entry.qualifier.is_some())
                && self.own_attributes(function)?.is_empty())
        };
        Ok(self.is_cuda()
            && matches!(
                (self.target(first)?, self.target(second)?),
                (Target::Host, Target::Device) | (Target::Device, Target::Host)
            )
            && !is_bare_definition(first)?
            && !is_bare_definition(second)?)
    }

    pub(crate) fn is_device_variable(&self, variable: Decl<'a>) -> Answer<'a, bool> {
        Ok(self
            .attributes(variable)?
            .iter()
            .any(|attribute| matches!(attribute.name, "device" | "constant" | "shared" | "managed")))
    }

    /// Where the code in a scope runs. None in SYCL.
    pub(crate) fn caller_target(&self, scope: Scope<'a>) -> Answer<'a, Option<Target>> {
        if !self.is_cuda() {
            return Ok(None);
        }
        for scope in enclosing(scope) {
            match scope.kind {
                ScopeKind::Block(_) => return self.target(scope.owner).map(Some),
                ScopeKind::Context(Context::Initializer(variable)) if variable.kind == DeclKind::Variable => {
                    return Ok(Some(match self.is_device_variable(variable)? {
                        true => Target::Device,
                        false if variable.has(DeclFlags::CONSTEXPR) => Target::HostDevice,
                        false => Target::Host,
                    }));
                }
                ScopeKind::Class(_) | ScopeKind::Namespace => break,
                _ => {}
            }
        }
        Ok(Some(Target::HostDevice))
    }

    pub(crate) fn preference(&self, scope: Scope<'a>, callee: Decl<'a>) -> Answer<'a, Preference> {
        let Some(caller) = self.caller_target(scope)? else { return Ok(Preference::Native) };
        Ok(self.suitability(caller, self.target(callee)?))
    }

    pub(crate) fn suitability(&self, caller: Target, callee: Target) -> Preference {
        match (caller, callee) {
            (_, Target::HostDevice) => Preference::HostDevice,
            (Target::Host, Target::Host | Target::Global) | (Target::Device | Target::Global, Target::Device) => {
                Preference::Native
            }
            (Target::HostDevice, _) if (callee == Target::Device) == (self.dialect.side == Side::Device) => {
                Preference::SameSide
            }
            (Target::HostDevice, _) => Preference::WrongSide,
            _ => Preference::Never,
        }
    }

    /// The functions that suit the scope best.
    pub(crate) fn preferred(&self, functions: &[Decl<'a>], scope: Scope<'a>) -> Answer<'a, Few<Decl<'a>>> {
        let graded = functions
            .iter()
            .map(|&function| Ok((function, self.preference(scope, function)?)))
            .collect::<Answer<Few<_>>>()?;
        let best = graded.iter().map(|(_, preference)| *preference).max();
        Ok(graded
            .into_iter()
            .filter(|(_, preference)| Some(*preference) == best)
            .map(|(function, _)| function)
            .collect())
    }
}
