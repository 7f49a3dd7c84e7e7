//! Uses of what the other side has.
//!
//! What overload resolution rejects is a fault wherever it stands. Any other use is one only in code that this side
//! emits, so the walk goes breadth first from the definitions that are always emitted, and remembers how it came.
//! A library's code is read only on that walk, and only where it can hold or lead to a fault of the user's.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use usn_base::{Code, Pos, Severity, Side};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Failure, Name, Program, Quals, Space, attempt};
use usn_sides::{Finding, UnitContext, distinct, mentions};

use crate::emitted::Emitted;
use crate::uses::{Reader, Use};
use crate::{Rules, Variable, lambdas, registered, short_name, unnamed, variables};

struct Walk<'w, 'a> {
    context: &'w dyn UnitContext<'a>,
    program: &'w dyn Program<'a>,
    rules: Rules,
    side: Side,
    reader: Reader<'w, 'a>,
    emitted: Emitted<'a>,
    /// The user's definitions, emitted or not, that are still to be read.
    pending: VecDeque<Decl<'a>>,
    queued: FxHashSet<Decl<'a>>,
    findings: Vec<Finding>,
    /// The device variables that the host's emitted code uses; on the device, all that are defined or used.
    registered: Vec<(Decl<'a>, Pos)>,
}

/// What the walk through one side finds.
pub struct SideCheck {
    /// The faults that the side has by its own rules, in source order.
    pub findings: Vec<Finding>,
    /// For [`check_variables`](crate::check_variables).
    pub variables: Vec<Variable>,
}

/// `kernels` are all that the file instantiates.
pub fn check_side<'a>(context: &dyn UnitContext<'a>, kernels: &[Decl<'a>], rules: Rules) -> Answer<'a, SideCheck> {
    let program = context.program();
    let (emitted, pending, queued, findings, registered) = Default::default();
    let (side, reader) = (program.dialect().side, Reader::new(program));
    let mut walk = Walk {
        context,
        program,
        rules,
        side,
        reader,
        emitted,
        pending,
        queued,
        findings,
        registered,
    };
    kernels.iter().try_for_each(|&kernel| walk.add_root(kernel, true))?;
    for defined in program.own_definitions() {
        let added = defined.and_then(|defined| walk.add_root(defined.decl, !defined.is_discardable));
        added.or_else(|failure| walk.report(failure))?;
    }
    let mut next = 0;
    while let Some(&decl) = walk.emitted.order.get(next) {
        next += 1;
        walk.judge_emitted(decl).or_else(|failure| walk.report(failure))?;
    }
    while let Some(decl) = walk.pending.pop_front() {
        walk.judge_written(decl)?;
    }
    // nvcc numbers unnamed types by their place, and only the device's pass does.
    if side == Side::Device && !program.dialect().is_nvcc {
        walk.findings
            .extend(unnamed::findings(context, kernels, &walk.emitted)?);
    }
    walk.findings.sort_by(|a, b| a.site.cmp(&b.site));
    Ok(SideCheck {
        findings: distinct(walk.findings),
        variables: registered::survey(context, &walk.registered)?,
    })
}

impl<'a> Walk<'_, 'a> {
    fn add_root(&mut self, decl: Decl<'a>, is_kept: bool) -> Answer<'a, ()> {
        self.enqueue(decl)?;
        if self.side == Side::Device {
            self.note_variable(decl, decl.at)?;
        }
        if is_kept && self.program.space(decl)?.is_on(self.side) && self.is_worth_reading(decl)? {
            self.emitted.add(decl, None);
        }
        Ok(())
    }

    fn note_variable(&mut self, decl: Decl<'a>, at: Pos) -> Answer<'a, ()> {
        if registered::is_registered(self.program, decl)? {
            self.registered.push((decl, at));
        }
        Ok(())
    }

    fn is_users(&self, decl: Decl<'a>) -> Answer<'a, bool> {
        let is_system = |at| self.program.tokens().is_system(at);
        Ok(!is_system(decl.at) || decl.is_function() && !is_system(self.program.defined_at(decl)?))
    }

    fn enqueue(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        if !is_local_variable(decl) && self.queued.insert(decl) && self.is_users(decl)? {
            self.pending.push_back(decl);
        }
        Ok(())
    }

    /// A library's function can be at fault if it is host-device, and can call the user's code if it has the user's
    /// types. The host calls a great many with types that know nothing of the device.
    fn is_worth_reading(&self, decl: Decl<'a>) -> Answer<'a, bool> {
        let (program, tokens) = (self.program, self.program.tokens());
        if self.is_users(decl)? || !decl.is_function() {
            return Ok(!is_local_variable(decl) && !tokens.is_system(program.defined_at(decl)?));
        }
        if self.side == Side::Device && program.space(decl)? == Space::HostDevice {
            return Ok(true);
        }
        for mention in mentions::of_decl(program, decl)? {
            if mention.kind != DeclKind::Namespace
                && !tokens.is_system(mention.at)
                && (self.side == Side::Device || mention.is_closure() || self.is_for_device(mention)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a function is declared for the device, or a class or one of its bases has such a member function.
    fn is_for_device(&self, decl: Decl<'a>) -> Answer<'a, bool> {
        let (program, mut pending) = (self.program, vec![decl]);
        while let Some(decl) = pending.pop() {
            if decl.is_function() && program.attribute(decl, "device")?.is_some() {
                return Ok(true);
            } else if decl.kind == DeclKind::Class && attempt(program.is_complete(decl))? == Some(true) {
                pending.extend(program.member_functions(decl)?);
                pending.extend(program.bases(decl)?.iter().map(|base| base.class));
            }
        }
        Ok(false)
    }

    /// The rules that hold only for code that this side emits.
    fn judge_emitted(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        let (mut findings, contents) = (Vec::new(), self.reader.contents(decl));
        contents.failures.iter().try_for_each(|&failure| self.report(failure))?;
        for &used in contents.uses.iter().filter(|used| !used.is_folded) {
            let space = self.program.space(used.decl)?;
            self.enqueue(used.decl)?;
            if self.side == Side::Host {
                self.note_variable(used.decl, used.at)?;
            }
            if space.is_on(self.side) {
                if !self.emitted.contains(used.decl) && self.is_worth_reading(used.decl)? {
                    self.emitted.add(used.decl, Some((decl, used.at)));
                }
            } else if self.is_out_of_reach(used.decl, space)? && !self.is_rejected(decl, used)? {
                findings.push(self.wrong_side(decl, used)?);
            }
        }
        if self.side == Side::Device {
            findings.extend(lambdas::host_captures(self.context, decl, self.rules)?);
        }
        self.findings.extend(
            findings
                .into_iter()
                .map(|finding| self.emitted.traced(self.context, decl, finding)),
        );
        Ok(())
    }

    /// The host has a stand-in for each kernel and device variable, and the device a copy of each constant.
    fn is_out_of_reach(&self, decl: Decl<'a>, space: Space) -> Answer<'a, bool> {
        if decl.is_function() || space != Space::Host {
            return Ok(decl.is_function() && space != Space::Global);
        }
        let (program, ty) = (self.program, self.program.type_of(decl)?);
        let is_handle = |class| {
            Ok(program
                .attributes(class)?
                .iter()
                .any(|attribute| attribute.name.starts_with("device_builtin_")))
        };
        let is_in_host_code = match decl.parent.filter(|_| is_local_variable(decl)) {
            Some(function) => !decl.has(DeclFlags::EXTERN) && program.space(function)? == Space::Host,
            None => true,
        };
        Ok(is_in_host_code
            && !ty.is_reference()
            && !ty.cv().contains(Quals::CONST)
            && !ty.class().map_or(Ok(false), is_handle)?)
    }

    /// Whether a use in the user's code is a fault even if that is never emitted: overload resolution had only a
    /// function of the other side to choose, or code for the device alone has a host variable.
    fn is_rejected(&self, user: Decl<'a>, used: Use<'a>) -> Answer<'a, bool> {
        if !used.decl.is_function() {
            return Ok(self.side == Side::Device
                && !self.program.space(user)?.is_on(Side::Host)
                && self.is_users(user)?
                && self.is_out_of_reach(used.decl, self.program.space(used.decl)?)?);
        }
        let is_any_constructor = user.kind == DeclKind::Variable && used.decl.name == Name::Constructor;
        Ok(used.is_resolved
            && self.is_users(user)?
            && match (self.program.space(user)?, self.program.space(used.decl)?) {
                (Space::Host, Space::Device) => true,
                // nvcc's headers give the device its share of the C library only in the device's pass.
                (Space::Device | Space::Global, _) if self.side == Side::Host && self.program.dialect().is_nvcc => {
                    false
                }
                (Space::Device | Space::Global, Space::Host) => !is_any_constructor,
                _ => false,
            })
    }

    /// The rules that hold for all of the user's code.
    fn judge_written(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        let contents = self.reader.contents(decl);
        contents.failures.iter().try_for_each(|&failure| self.report(failure))?;
        let before = self.findings.len();
        for &used in &contents.uses {
            self.enqueue(used.decl)?;
            if self.side == Side::Device {
                self.note_variable(used.decl, used.at)?;
            }
            if self.is_rejected(decl, used)? {
                self.findings.push(self.wrong_side(decl, used)?);
            }
        }
        let has_no_initializer = decl.kind == DeclKind::Variable && self.findings.len() > before;
        for &variable in contents.variables.iter().filter(|_| !has_no_initializer) {
            match variables::dynamic_initialization(self.context, variable, self.rules) {
                Ok(finding) => self.findings.extend(finding),
                Err(failure) => self.report(failure)?,
            }
        }
        for &closure in &contents.closures {
            let operator = self.program.call_operator(closure)?;
            self.findings.extend(lambdas::as_kernel(self.context, operator)?);
            if operator.kind == DeclKind::Function {
                self.enqueue(operator)?;
            }
        }
        Ok(())
    }

    /// Code that cannot be typed may call anything, so there is no answer, unless the failure is itself a fault of the
    /// kind that is looked for.
    fn report(&mut self, failure: Failure<'a>) -> Answer<'a, ()> {
        let fault = failure.fault();
        if !matches!(fault.code, Code::AmbiguousTarget | Code::CallingConvention)
            || self.program.tokens().is_system(fault.at)
        {
            return Err(failure);
        }
        self.findings.push(Finding::error(
            fault.code,
            &self.context.site(fault.at),
            fault.text(self.program),
        ));
        Ok(())
    }

    fn wrong_side(&self, user: Decl<'a>, used: Use<'a>) -> Answer<'a, Finding> {
        let (program, name) = (self.program, |decl| short_name(self.program, decl));
        let is_hosts = program.space(used.decl)? == Space::Host;
        let (has, lacks) = if is_hosts {
            ("host", "device")
        } else {
            ("device", "host")
        };
        let what = if used.decl.is_function() {
            "function"
        } else {
            "variable"
        };
        let whose = if user.is_function() { "" } else { "the initializer of " };
        let message = format!(
            "{whose}`{}` uses the {has} {what} `{}` on the {lacks}",
            name(user),
            name(used.decl)
        );
        let help = match (used.decl.is_function(), program.space(user)?) {
            (false, _) => "pass its value as an argument, or declare it `__device__`, `__constant__` or `__managed__`",
            (true, Space::HostDevice) => {
                "declare it `__host__ __device__`, or give the other side an overload of its own"
            }
            (true, _) => "declare it `__host__ __device__`",
        };
        let finding = Finding::error(Code::WrongSide, &self.context.site(used.at), message);
        let finding = finding.at(&self.context.site(used.decl.at), format!("only the {has} has this"));
        Ok(match program.tokens().is_system(used.decl.at) {
            true if is_hosts && !self.rules.knows_device_library => finding
                .with_severity(Severity::Warning)
                .with_help("the compiler's headers may have a version for the device; --compiler reads them"),
            true => finding,
            false => finding.with_help(help),
        })
    }
}

/// It is read with its function.
fn is_local_variable(decl: Decl<'_>) -> bool {
    decl.kind == DeclKind::Variable && decl.parent.is_some_and(Decl::is_function)
}
