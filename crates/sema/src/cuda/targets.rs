//! \[CUDA\] Where a CUDA or HIP function runs, and how well it suits a caller. Clang calls that its target.
//!
//! ```cpp
//! __host__ int f(); __device__ long f();
//! __host__ __device__ auto g() { return f(); }  // `int` on the host and `long` on the device
//! ```

use usn_base::{Pos, Pragma, Side};
use usn_model::{Answer, Attribute, Context, Decl, DeclFlags, DeclKind, ExprKind, Name, Space, TypeKind};

use crate::context::{Few, Scope, ScopeKind, Sema, Site, Source, all, enclosing};
use crate::value::Operand;
use crate::{attributes, decls, functions, lambdas, lookup};

/// The code that names a function, as far as that bears on which one it gets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Caller {
    In(Space),
    /// The initializer of a variable in the device's memory: device code that may choose any constructor.
    DeviceVariable,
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

fn target<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Space> {
    let function = function.primary();
    sema.cuda.targets.get_reentrant(function, || {
        if let Source::Inherited(base) = sema.info(function).source {
            return target(sema, base);
        }
        let has = |name| has_target_attribute(sema, function, name);
        let is_forced = sema.tokens.pragmas_before(function.at).find_map(|pragma| match pragma {
            Pragma::ForceHostDevice(is_on) => Some(is_on),
            _ => None,
        });
        Ok(match (has("host")?, has("device")?) {
            _ if has("global")? => Space::Global,
            _ if is_forced == Some(true) && lambdas::lambda(sema, function).is_none() => Space::HostDevice,
            (true, true) => Space::HostDevice,
            (true, false) => Space::Host,
            (false, true) => Space::Device,
            _ if function.has(DeclFlags::CONSTEXPR | DeclFlags::IMPLICIT | DeclFlags::DEFAULTED)
                && !has_device_overload(sema, function)? =>
            {
                Space::HostDevice
            }
            // Clang takes what the user does not provide to be for both sides.
            _ if function.has(DeclFlags::DELETED) && !sema.dialect.is_nvcc => Space::HostDevice,
            _ => Space::Host,
        })
    })
}

/// To nvcc a declaration with another target is a redeclaration, and adds that target: so its headers give the device
/// the functions of the C library.
fn has_target_attribute<'a>(sema: &Sema<'a>, function: Decl<'a>, name: &str) -> Answer<'a, bool> {
    if attributes::has_own_attribute(sema, function, name)? {
        return Ok(true);
    }
    if !sema.dialect.is_nvcc || function.class().is_some() || sema.entry(function).is_none() {
        return Ok(false);
    }
    let is_marked = |other: &&lookup::Redeclaration| {
        let mut head = sema.tokens.slice(decls::head_of(other.entry)).iter();
        other.is_primary_value() && head.any(|&word| sema.text(word).trim_matches('_') == name)
    };
    for other in lookup::same_named(sema, function)?.primary.iter().filter(is_marked) {
        let other = lookup::redeclared(sema, other)?;
        if attributes::has_own_attribute(sema, other, name)? && functions::is_same_function(sema, function, other)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A system header's `__device__` function keeps a later `constexpr` one of its signature on the host.
fn has_device_overload<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    if sema.dialect.is_nvcc || function.class().is_some() || sema.entry(function).is_none() {
        return Ok(false);
    }
    let is_earlier = |other: &&lookup::Redeclaration| other.entry.at < function.at && other.is_primary_value();
    for other in lookup::same_named(sema, function)?.primary.iter().filter(is_earlier) {
        let other = lookup::redeclared(sema, other)?;
        if other.kind == function.kind
            && target(sema, other)? == Space::Device
            && functions::signature(sema, other)?.parameters == functions::signature(sema, function)?.parameters
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether two functions with one signature are told apart by where they run.
pub(crate) fn are_target_overloads<'a>(sema: &Sema<'a>, first: Decl<'a>, second: Decl<'a>) -> Answer<'a, bool> {
    let is_bare_definition = |function| {
        Ok(sema.entry(function).is_some_and(|entry| entry.qualifier.is_some())
            && attributes::own_attributes(sema, function)?.is_empty())
    };
    Ok(sema.is_cuda()
        && !sema.dialect.is_nvcc
        && matches!(
            (target(sema, first)?, target(sema, second)?),
            (Space::Host, Space::Device) | (Space::Device, Space::Host)
        )
        && !is_bare_definition(first)?
        && !is_bare_definition(second)?)
}

/// Where a function runs, or where a variable lives.
pub(crate) fn space<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Space> {
    if decl.is_function() {
        return target(sema, decl);
    }
    let is_device = |attribute: &Attribute| matches!(attribute.name, "device" | "constant" | "shared" | "managed");
    let is_on_device = attributes::of(sema, decl)?.iter().any(is_device);
    Ok(if is_on_device { Space::Device } else { Space::Host })
}

/// None in SYCL. What is neither in a function nor in a global's initializer counts as host-device.
pub(crate) fn caller<'a>(sema: &Sema<'a>, scope: Scope<'a>) -> Answer<'a, Option<Caller>> {
    if !sema.is_cuda() {
        return Ok(None);
    }
    for scope in enclosing(scope) {
        let function = match scope.kind {
            ScopeKind::Block(_) => scope.owner,
            // Arguments are substituted into a function template's type as if in its body.
            ScopeKind::Prototype { function: Some(_), .. } if scope.owner.specializes.is_some() => scope.owner,
            ScopeKind::Context(Context::Initializer(variable))
                if variable.kind == DeclKind::Variable && !is_initialized_in_class(sema, variable)? =>
            {
                return Ok(Some(match space(sema, variable)? {
                    Space::Device => Caller::DeviceVariable,
                    _ => Caller::In(Space::Host),
                }));
            }
            ScopeKind::Class(_) | ScopeKind::Namespace => break,
            _ => continue,
        };
        return Ok(Some(Caller::In(target(sema, function)?)));
    }
    Ok(Some(Caller::In(Space::HostDevice)))
}

fn is_initialized_in_class<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, bool> {
    Ok(variable.class().is_some() && decls::declarator(sema, variable)?.init.initializer.is_some())
}

/// How well a function suits the code of a scope, like Clang's `IdentifyCUDAPreference`.
pub(crate) fn preference<'a>(sema: &Sema<'a>, scope: Scope<'a>, callee: Decl<'a>) -> Answer<'a, Preference> {
    if sema.dialect.is_nvcc {
        return Ok(Preference::Native);
    }
    let caller = match caller(sema, scope)? {
        None => return Ok(Preference::Native),
        Some(Caller::DeviceVariable) if callee.name == Name::Constructor => return Ok(Preference::HostDevice),
        Some(Caller::DeviceVariable) => Space::Device,
        Some(Caller::In(space)) => space,
    };
    Ok(match (caller, target(sema, callee)?) {
        (_, Space::HostDevice) => Preference::HostDevice,
        (Space::HostDevice, callee) if callee == Space::Global || callee.is_on(sema.dialect.side) => {
            Preference::SameSide
        }
        (Space::HostDevice, _) => Preference::WrongSide,
        (_, Space::Global) | (Space::Host, Space::Host) | (Space::Device | Space::Global, Space::Device) => {
            Preference::Native
        }
        _ => Preference::Never,
    })
}

/// Notes a name that can mean only one function, which the scope can never call. Clang then resolves no overloads, and
/// reports a bad target. Gives whether it is such a name.
pub(crate) fn note_bad_target<'a>(sema: &Sema<'a>, functions: &[Decl<'a>], site: Site<'a>) -> Answer<'a, bool> {
    let Some((&first, rest)) = functions.split_first().filter(|_| sema.is_cuda()) else {
        return Ok(false);
    };
    if first.kind != DeclKind::Function || preference(sema, site.scope, first)? != Preference::Never {
        return Ok(false);
    }
    if !all(rest, |&other| functions::is_same_function(sema, first, other))? {
        return Ok(false);
    }
    let function = functions::first_declaration(sema, first)?;
    sema.cuda.bad_targets.borrow_mut().insert((function, site.at));
    Ok(true)
}

/// Notes each local constant that one side's overloads take by reference and the other's by value. Since release 21,
/// Clang captures it on both sides.
pub(crate) fn note_shared_captures<'a>(
    sema: &Sema<'a>,
    functions: &[Decl<'a>],
    operands: &[Operand<'a>],
) -> Answer<'a, ()> {
    for (index, operand) in operands.iter().enumerate() {
        let Some((ExprKind::Variable(variable), at)) = operand.expr().map(|it| (it.kind, it.at)) else {
            continue;
        };
        if !variable.has(DeclFlags::AUTOMATIC) || !variable.has(DeclFlags::CONSTEXPR) {
            continue;
        }
        let mut passings = Few::new();
        for &function in functions {
            let parameters = functions::signature(sema, function)?.parameters;
            let space = target(sema, function)?;
            let parameter = match parameters.last().map(|last| last.kind) {
                Some(TypeKind::Expansion(pattern)) if index + 1 >= parameters.len() => Some(pattern),
                _ => parameters.get(index).copied(),
            };
            for side in [Side::Host, Side::Device] {
                if space != Space::Global && space.is_on(side) {
                    passings.extend(parameter.map(|ty| (side, ty.is_reference())));
                }
            }
        }
        let differ =
            |binds: bool| passings.contains(&(Side::Host, binds)) && passings.contains(&(Side::Device, !binds));
        if differ(true) || differ(false) {
            sema.cuda.shared_captures.borrow_mut().insert((variable, at));
        }
    }
    Ok(())
}

/// The functions that suit the scope best.
pub(crate) fn preferred<'a>(sema: &Sema<'a>, functions: &[Decl<'a>], scope: Scope<'a>) -> Answer<'a, Few<Decl<'a>>> {
    let preferences = functions.iter().map(|&function| preference(sema, scope, function));
    let preferences: Few<_> = preferences.collect::<Answer<_>>()?;
    let best = preferences.iter().max();
    let pairs = functions.iter().zip(&preferences);
    Ok(pairs.filter(|(_, own)| Some(*own) == best).map(|(&it, _)| it).collect())
}

/// Whether that was noted for the use at `at`.
pub(crate) fn has_bad_target<'a>(sema: &Sema<'a>, function: Decl<'a>, at: Pos) -> bool {
    sema.cuda.bad_targets.borrow().contains(&(function, at))
}

/// Whether a lambda captures the constant that is named at `at` whichever function is chosen.
pub(crate) fn is_shared_capture<'a>(sema: &Sema<'a>, variable: Decl<'a>, at: Pos) -> bool {
    sema.cuda.shared_captures.borrow().contains(&(variable, at))
}
