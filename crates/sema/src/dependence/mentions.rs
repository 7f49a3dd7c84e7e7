//! Which template parameters a type or an argument mentions, and whether in a deduced context, \[temp.deduct.type\].
//!
//! ```cpp
//! template <class T, class U> void f(typename T::type, U *);  // mentions both, and can deduce only `U`
//! ```

use rustc_hash::FxHashSet;
use usn_model::{Arg, Bound, DeclKind, Level, Param, Symbolic, TemplateName, Throwing, TypeKind};

use crate::context::Few;

/// After this many parts, the walk starts to skip those that it has seen.
const SMALL: usize = 64;

/// Which template parameters a walk reports.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Uses {
    All,
    Deducible,
    /// Deducible, and not within an inner expansion.
    Unexpanded,
}

/// Calls `found` at least once for each template parameter that is used, \[temp.deduct.type\].
pub(crate) fn each_param(arg: Arg<'_>, uses: Uses, found: &mut impl FnMut(Param)) {
    let (mut pending, mut seen) = (Few::from_slice(&[arg]), FxHashSet::default());
    for count in 0.. {
        let Some(arg) = pending.pop() else { return };
        if count < SMALL || seen.insert(arg) {
            visit(arg, uses, found, &mut pending);
        }
    }
}

/// Reports an argument that is a parameter, or adds its parts.
fn visit<'a>(arg: Arg<'a>, uses: Uses, found: &mut impl FnMut(Param), inner: &mut Few<Arg<'a>>) {
    let all = uses == Uses::All;
    match arg {
        _ if !arg.is_dependent() || uses == Uses::Unexpanded && arg.is_expansion() => {}
        Arg::Pack(elements) => inner.extend_from_slice(elements),
        Arg::Template(&TemplateName::Param(param)) | Arg::Symbolic(&Symbolic::Param(param)) => found(param),
        Arg::Template(&TemplateName::Member(qualifier, _)) if all => inner.push(Arg::Type(qualifier)),
        Arg::Symbolic(Symbolic::Expansion(pattern)) => inner.push(Arg::Symbolic(pattern)),
        Arg::Symbolic(&Symbolic::Template(pattern)) => inner.push(pattern),
        Arg::Symbolic(symbolic) if all => symbolic_operands(symbolic, inner),
        Arg::Type(ty) => match ty.kind {
            TypeKind::Param(param) => found(param),
            TypeKind::Pointer(ty)
            | TypeKind::LvalueReference(ty)
            | TypeKind::RvalueReference(ty)
            | TypeKind::Complex(ty)
            | TypeKind::Atomic(ty)
            | TypeKind::Expansion(ty) => {
                inner.push(Arg::Type(ty));
            }
            TypeKind::MemberPointer { class, pointee } => inner.extend([Arg::Type(class), Arg::Type(pointee)]),
            TypeKind::Array(element, length) | TypeKind::Vector { element, length, .. } => {
                inner.push(Arg::Type(element));
                if let Bound::Dependent(length) = length {
                    inner.push(Arg::Symbolic(length));
                }
            }
            TypeKind::Function(function) => {
                inner.extend(function.parameters.iter().copied().map(Arg::Type));
                inner.push(Arg::Type(function.result));
                if let Throwing::Unless(condition) = function.throwing {
                    inner.push(Arg::Symbolic(condition));
                }
            }
            TypeKind::Specialization(TemplateName::Decl(alias), _) if alias.kind == DeclKind::AliasTemplate && !all => {
            }
            TypeKind::Specialization(template, args) => {
                if let TemplateName::Param(param) = template {
                    found(param);
                }
                inner.extend_from_slice(args);
            }
            TypeKind::Member {
                qualifier, arguments, ..
            } if all => inner.extend([Arg::Type(qualifier), Arg::Pack(arguments.unwrap_or_default())]),
            TypeKind::Decltype(operand) if all => inner.push(Arg::Symbolic(operand)),
            TypeKind::Transform(_, args) if all => inner.extend_from_slice(args),
            _ => {}
        },
        _ => {}
    }
}

fn symbolic_operands<'a>(symbolic: &'a Symbolic<'a>, operands: &mut Few<Arg<'a>>) {
    let mut add =
        |symbolics: &[&'a Symbolic<'a>]| operands.extend(symbolics.iter().map(|&symbolic| Arg::Symbolic(symbolic)));
    match *symbolic {
        Symbolic::Grouped(a)
        | Symbolic::Prefix(_, a)
        | Symbolic::Postfix(_, a)
        | Symbolic::Member { object: a, .. } => add(&[a]),
        Symbolic::Binary(_, a, b) => add(&[a, b]),
        Symbolic::Conditional(a, b, c) => add(&[a, b, c]),
        Symbolic::Call(callee, arguments) => add(&[&[callee], arguments].concat()),
        Symbolic::Construct { ty, arguments, .. } => {
            add(arguments);
            operands.push(Arg::Type(ty));
        }
        Symbolic::Cast(_, ty, operand) => operands.extend([Arg::Type(ty), Arg::Symbolic(operand)]),
        Symbolic::Keyword(_, operand) => operands.push(operand),
        Symbolic::SizeofPack(args) | Symbolic::Builtin(_, args) | Symbolic::Concept(_, args) => {
            operands.push(Arg::Pack(args))
        }
        Symbolic::Unresolved(name) => {
            operands.push(Arg::Pack(name.arguments.unwrap_or_default()));
            operands.extend(name.qualifiers.iter().map(|&level| match level {
                Level::Type(ty) => Arg::Type(ty),
                Level::Name(_, args) => Arg::Pack(args.unwrap_or_default()),
            }));
        }
        _ => {}
    }
}
