//! Variables and fields: their types, initializers and constant values.

use usn_base::sym;
use usn_model::{
    Answer, Bound, Context, Conversion, Decl, DeclFlags, DeclKind, Expr, ExprKind, Failure, Name, Quals, Type,
    TypeKind, Value, attempt,
};
use usn_syntax::ast;
use usn_syntax::index::{EntryFlags, EntryKind};

use super::bindings;
use crate::context::{Declared, Scope, ScopeKind, Sema, Site, Source};
use crate::init::{self, Style};
use crate::lookup::{self, Redeclaration};
use crate::value::{self, Operand};
use crate::{body, decls, deduction, enums, expr, parse, pending, types};

pub(crate) fn style_of(initializer: ast::Initializer) -> Style {
    if matches!(initializer, ast::Initializer::Equals(_)) {
        Style::Copy
    } else {
        Style::Direct
    }
}

/// The initializer or default argument as written, in whichever declaration, with the scope to read it in.
pub(crate) fn initial_syntax<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Option<(ast::Initializer, Scope<'a>)>> {
    let info = sema.info(decl);
    match info.source {
        Source::Local(declared) | Source::Decomposed(declared) if info.scope.owner.kind != DeclKind::Namespace => {
            Ok(declared.init.initializer.map(|initializer| (initializer, info.scope)))
        }
        Source::InitCapture(capture) => Ok(capture.initializer.map(|initializer| (initializer, info.scope))),
        Source::Parameter { syntax, index } => sema.variables.syntax.get_reentrant(decl, || {
            let context = ScopeKind::Context(Context::DefaultArgument {
                function: info.scope.owner,
                index: index.into(),
            });
            Ok(syntax
                .default
                .map(|span| (ast::Initializer::Equals(span), sema.scope(info.scope, context))))
        }),
        Source::Entry(_) | Source::Decomposed(..) => sema.variables.syntax.get_reentrant(decl, || {
            let mut found = decls::declarator(sema, decl)?
                .init
                .initializer
                .map(|initializer| (initializer, info.scope));
            if decl.kind == DeclKind::Variable && found.is_none() && decl.specializes.is_none() {
                for other in lookup::same_named(sema, decl)?.iter().filter(|other| {
                    other.entry.kind == EntryKind::Value && other.entry.heads.is_empty() && !other.is_instantiation()
                }) {
                    let initializer = decls::entry_declarator(sema, other.entry, other.scope)?
                        .init
                        .initializer;
                    found = initializer
                        .filter(|_| found.is_none() || other.is_member_specialization)
                        .map(|initializer| (initializer, other.scope))
                        .or(found);
                }
            }
            Ok(found.map(|(initializer, scope)| {
                (
                    initializer,
                    sema.scope(scope, ScopeKind::Context(Context::Initializer(decl))),
                )
            }))
        }),
        _ => Ok(None),
    }
}

fn initial_operands<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    initializer: ast::Initializer,
    scope: Scope<'a>,
) -> Answer<'a, &'a [Operand<'a>]> {
    sema.variables.operands.get_reentrant(decl, || {
        Ok(sema.slice(&expr::operands(
            sema,
            parse::initializer(sema, initializer, scope)?,
            scope,
        )?))
    })
}

pub(crate) fn variable_type<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Type<'a>> {
    let info = sema.info(decl);
    let site = Site {
        scope: info.scope,
        at: decl.at,
    };
    let (declared, is_constexpr) = match info.source {
        Source::Binding { .. } => return Ok(bindings::binding(sema, decl)?.1),
        Source::InitCapture(capture) => {
            let auto = sema.store.auto();
            (
                if capture.by_reference {
                    sema.store.lvalue_reference(auto)
                } else {
                    auto
                },
                false,
            )
        }
        _ => {
            let declared = decls::declarator(sema, decl)?;
            let ty = types::declared_type(sema, declared.specifiers, &declared.init.declarator, info.scope)?;
            let is_caught = sema.tokens.before(declared.specifiers.span.start.saturating_sub(1)) == sym::CATCH;
            (
                if is_caught && (ty.is_array() || ty.is_function()) {
                    sema.store.decayed(ty)
                } else {
                    ty
                },
                declared.specifiers.keywords.contains(ast::Keywords::CONSTEXPR),
            )
        }
    };
    let is_open =
        deduction::placeholder(declared).is_some() || matches!(declared.kind, TypeKind::Array(_, Bound::Unknown));
    let ty = match (info.source, if is_open { initial_syntax(sema, decl)? } else { None }) {
        _ if !is_open => declared,
        (Source::RangeElement(_, range), _) => {
            deduction::from_typed(sema, declared, body::range_element(sema, range)?, site)?
        }
        (_, None) => deduction::deduce_placeholder(sema, declared, &[], Style::Direct, site)?,
        (_, Some((initializer, scope))) if matches!(declared.kind, TypeKind::Auto { is_decltype: true, .. }) => {
            match parse::initializer(sema, initializer, scope)? {
                [only] => types::decltype(sema, only, scope)?,
                _ => return sema.ill(decl.at, "`decltype(auto)` needs one expression", ()),
            }
        }
        (source, Some((initializer, scope))) => match initial_operands(sema, decl, initializer, scope)? {
            &[operand] if declared.is_array() => {
                init::initialize(sema, declared, operand, Style::Copy, Site { scope, ..site })?.ty
            }
            [Operand::Expr(array)]
                if matches!(source, Source::Decomposed(..)) && array.ty.is_array() && !declared.is_reference() =>
            {
                sema.store.qualified(array.ty, declared.quals)
            }
            operands => {
                deduction::deduce_placeholder(sema, declared, operands, style_of(initializer), Site { scope, ..site })?
            }
        },
    };
    Ok(sema.store.qualified(
        ty,
        if is_constexpr { Quals::CONST } else { Quals::empty() } | declared.cv(),
    ))
}

/// An array that is first declared without a bound has one only after the declaration that gives it, \[dcl.array\].
pub(crate) fn type_at<'a>(sema: &Sema<'a>, variable: Decl<'a>, site: Site<'a>) -> Answer<'a, Type<'a>> {
    let (ty, info) = (types::of_decl(sema, variable)?, sema.info(variable));
    if !ty.is_array() || variable.kind != DeclKind::Variable || !matches!(info.source, Source::Entry(_)) {
        return Ok(ty);
    }
    let written = |declared: Declared<'a>, scope| {
        types::declared_type(sema, declared.specifiers, &declared.init.declarator, scope)
    };
    let own = decls::declarator(sema, variable)?;
    if own.init.initializer.is_some() || variable.specializes.is_some() {
        return Ok(ty);
    }
    let mut known = written(own, info.scope)?;
    for other in lookup::same_named(sema, variable)?
        .iter()
        .filter(|other| other.entry.kind == EntryKind::Value && !other.is_specialization())
    {
        if matches!(known.kind, TypeKind::Array(_, Bound::Unknown))
            && (other.entry.at < site.at || site.scope.is_templated)
        {
            let declared = decls::entry_declarator(sema, other.entry, other.scope)?;
            known = if declared.init.initializer.is_some() {
                ty
            } else {
                written(declared, other.scope)?
            };
        }
    }
    Ok(known)
}

pub(crate) fn initializer<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let info = sema.info(decl);
    let site = Site {
        scope: info.scope,
        at: decl.at,
    };
    let compute = || {
        let ty = types::of_decl(sema, decl)?;
        Ok(match (info.source, initial_syntax(sema, decl)?) {
            (Source::Hidden(value), _) => Some(value),
            (Source::RangeElement(_, range), _) => Some(init::initialize(
                sema,
                ty,
                Operand::Expr(body::range_element(sema, range)?),
                Style::Copy,
                site,
            )?),
            (source, Some((initializer, scope))) => Some(match initial_operands(sema, decl, initializer, scope)? {
                [Operand::Expr(array)] if matches!(source, Source::Decomposed(..)) && ty.is_array() => {
                    value::convert(sema, Conversion::Load, array, ty)
                }
                operands => init::initialize_from(sema, ty, operands, initializer, Site { scope, ..site })?,
            }),
            _ if decl.kind != DeclKind::Variable || ty.is_reference() || !is_defined_here(sema, decl)? => None,
            (Source::Entry(_), _) => {
                let scope = sema.scope(info.scope, ScopeKind::Context(Context::Initializer(decl)));
                Some(init::default_initialize(sema, ty, Site { scope, ..site })?)
            }
            _ => Some(init::default_initialize(sema, ty, site)?),
        })
    };
    sema.variables
        .initializers
        .get(decl, || sema.cycle(decl), || sema.instantiating(decl, compute))
}

/// Whether a variable with no initializer has a definition in the unit.
fn is_defined_here<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, bool> {
    if !variable.has(DeclFlags::EXTERN) && (variable.class().is_none() || variable.has(DeclFlags::INLINE)) {
        return Ok(true);
    }
    let is_definition = |other: &Redeclaration| {
        other.entry.kind == EntryKind::Value
            && !other.entry.flags.contains(EntryFlags::EXTERN)
            && (variable.class().is_none() || other.is_out_of_line())
    };
    Ok(lookup::same_named(sema, variable)?.iter().any(is_definition))
}

pub(crate) fn constant_value<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, Option<Value<'a>>> {
    if variable.kind == DeclKind::Enumerator {
        return Ok(Some(Value::Integer(enums::enumerator_value(sema, variable)?.0)));
    }
    let compute = || {
        if !is_potentially_constant(sema, variable)? {
            return Ok(None);
        }
        let Some(initializer) = initializer(sema, variable)? else {
            return Ok(None);
        };
        pending::mark_instantiated(sema, variable);
        let value = sema.in_frame(variable, variable.at, false, || {
            usn_constant::evaluate_variable(sema.program(), variable, initializer)
        });
        if variable.has(DeclFlags::CONSTEXPR) {
            value.map(Some).map_err(Failure::hardened)
        } else {
            attempt(value)
        }
    };
    sema.variables.values.get(variable, || Ok(None), compute)
}

pub(crate) fn has_deduced_type<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, bool> {
    Ok(matches!(
        decls::declarator(sema, variable)?.specifiers.ty,
        ast::TypeSpecifier::Auto { .. }
    ))
}

/// \[expr.const\].
pub(crate) fn is_potentially_constant<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, bool> {
    if variable.kind != DeclKind::Variable || matches!(sema.info(variable).source, Source::RangeElement(..)) {
        return Ok(false);
    }
    let ty = types::of_decl(sema, variable)?;
    Ok(variable.has(DeclFlags::CONSTEXPR)
        || ty.is_reference()
        || ty.quals & Quals::CV == Quals::CONST && (ty.is_integer() || ty.is_enum())
        || ty.quals.contains(Quals::CONST) && is_constexpr_elsewhere(sema, variable)?)
}

/// Whether only its definition says `constexpr`, as that of `std::strong_ordering::less` does.
fn is_constexpr_elsewhere<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, bool> {
    if variable.specializes.is_none() && variable.has(DeclFlags::STATIC | DeclFlags::EXTERN) {
        for other in lookup::same_named(sema, variable)? {
            if other.entry.kind == EntryKind::Value
                && other.entry.heads.is_empty()
                && !other.is_instantiation()
                && decls::entry_declarator(sema, other.entry, other.scope)?
                    .flags()
                    .contains(DeclFlags::CONSTEXPR)
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// A variable that the language declares, bound to or initialized by an expression.
pub(crate) fn hidden_variable<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    value: Operand<'a>,
    site: Site<'a>,
) -> Answer<'a, (Decl<'a>, &'a Expr<'a>)> {
    let value = init::initialize(sema, ty, value, Style::Copy, site)?;
    let variable = sema.declare(
        DeclKind::Variable,
        Name::Unnamed,
        site.at,
        DeclFlags::AUTOMATIC | DeclFlags::IMPLICIT,
        site.scope,
        Source::Hidden(value),
    );
    sema.info(variable).ty.set(ty);
    Ok((
        variable,
        value::typed(
            sema,
            ExprKind::Variable(variable),
            sema.store.lvalue_reference(ty),
            site.at,
        ),
    ))
}
