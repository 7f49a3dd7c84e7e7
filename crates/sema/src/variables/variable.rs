//! Variables and fields: their types, their initializers, \[dcl.init\], and their constant values, \[expr.const\]. The
//! initializer may be in another declaration, and may complete the type.
//!
//! ```cpp
//! struct A { static const int n[]; };
//! const int A::n[] = {1, 2}; static_assert(sizeof(A::n) == 2 * sizeof(int));
//! ```

use usn_base::sym;
use usn_model::{
    Answer, Bound, Context, Conversion, Decl, DeclFlags, DeclKind, Expr, ExprKind, Failure, Name, Quals, Type,
    TypeKind, Value, attempt,
};
use usn_syntax::ast;
use usn_syntax::index::{EntryFlags, EntryKind};

use super::bindings;
use crate::context::{Scope, ScopeKind, Sema, Site, Source, any};
use crate::init::{self, Style};
use crate::lookup::{self, Redeclaration};
use crate::value::{self, Operand};
use crate::{body, decls, deduction, enums, expr, parse, pending, types};

pub(crate) fn style_of(initializer: ast::Initializer) -> Style {
    match initializer {
        ast::Initializer::Equals(_) => Style::Copy,
        _ => Style::Direct,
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
            let (function, index) = (info.scope.owner, index.into());
            let scope = || {
                sema.scope(
                    info.scope,
                    ScopeKind::Context(Context::DefaultArgument { function, index }),
                )
            };
            Ok(syntax.default.map(|span| (ast::Initializer::Equals(span), scope())))
        }),
        Source::Entry(_) | Source::Decomposed(..) => sema.variables.syntax.get_reentrant(decl, || {
            let mut found = decls::declarator(sema, decl)?.init.initializer.zip(Some(info.scope));
            if decl.kind == DeclKind::Variable && found.is_none() && decl.specializes.is_none() {
                for other in lookup::same_named(sema, decl)?
                    .primary
                    .iter()
                    .filter(|it| is_variable(it))
                {
                    let declared = decls::entry_declarator(sema, other.entry, other.scope)?;
                    if let Some(initializer) = declared.init.initializer
                        && (found.is_none() || other.is_member_specialization)
                    {
                        found = Some((initializer, other.scope));
                    }
                }
            }
            let context = ScopeKind::Context(Context::Initializer(decl));
            Ok(found.map(|(initializer, scope)| (initializer, sema.scope(scope, context))))
        }),
        _ => Ok(None),
    }
}

/// Whether it declares a variable, and is neither a template nor an explicit instantiation.
fn is_variable(declaration: &Redeclaration) -> bool {
    let entry = declaration.entry;
    entry.kind == EntryKind::Value && entry.heads.is_empty() && !declaration.is_instantiation()
}

fn initial_operands<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    initializer: ast::Initializer,
    scope: Scope<'a>,
) -> Answer<'a, &'a [Operand<'a>]> {
    sema.variables.operands.get_reentrant(decl, || {
        let syntax = parse::initializer(sema, initializer, scope)?;
        Ok(sema.slice(&expr::operands(sema, syntax, scope)?))
    })
}

/// The type of a variable, a field or a binding. [`types::of_decl`] remembers it.
pub(crate) fn variable_type<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Type<'a>> {
    let info = sema.info(decl);
    let (declared, is_constexpr) = match info.source {
        Source::Binding { .. } => return Ok(bindings::binding(sema, decl)?.1),
        Source::InitCapture(capture) if capture.by_reference => (sema.store.lvalue_reference(sema.store.auto()), false),
        Source::InitCapture(_) => (sema.store.auto(), false),
        _ => {
            let syntax = decls::declarator(sema, decl)?;
            let mut ty = types::of_declared(sema, syntax, info.scope)?;
            // `catch (int a[2])` declares a pointer, [except.handle].
            if sema.tokens.before(syntax.specifiers.span.start.saturating_sub(1)) == sym::CATCH {
                ty = types::adjusted_object(sema, ty);
            }
            (ty, syntax.specifiers.keywords.contains(ast::Keywords::CONSTEXPR))
        }
    };
    let is_deduced =
        deduction::placeholder(declared).is_some() || matches!(declared.kind, TypeKind::Array(_, Bound::Unknown));
    let ty = match is_deduced {
        true => deduced_type(sema, decl, declared)?,
        false => declared,
    };
    let implied = if is_constexpr { Quals::CONST } else { Quals::empty() };
    Ok(sema.store.qualified(ty, implied | declared.cv()))
}

/// Takes a placeholder's type, or an array's bound, from the initializer.
fn deduced_type<'a>(sema: &Sema<'a>, decl: Decl<'a>, declared: Type<'a>) -> Answer<'a, Type<'a>> {
    let (source, site) = (sema.info(decl).source, sema.site_of(decl));
    if let Source::RangeElement(_, range) = source {
        return deduction::from_typed(sema, declared, body::range_element(sema, range)?, site);
    }
    let Some((initializer, scope)) = initial_syntax(sema, decl)? else {
        return deduction::deduce_placeholder(sema, declared, &[], Style::Direct, site);
    };
    if matches!(declared.kind, TypeKind::Auto { is_decltype: true, .. }) {
        return match parse::initializer(sema, initializer, scope)? {
            [only] => types::decltype(sema, only, scope),
            _ => sema.ill(decl.at, "`decltype(auto)` needs one expression", ()),
        };
    }
    let site = Site { scope, ..site };
    let copies_array = matches!(source, Source::Decomposed(..)) && !declared.is_reference();
    match initial_operands(sema, decl, initializer, scope)? {
        &[operand] if declared.is_array() => Ok(init::by_copy(sema, declared, operand, site)?.ty),
        [Operand::Expr(array)] if copies_array && array.ty.is_array() => {
            Ok(sema.store.qualified(array.ty, declared.quals))
        }
        operands => deduction::deduce_placeholder(sema, declared, operands, style_of(initializer), site),
    }
}

/// A variable's type where it is used. After `extern int a[];` it has a bound only from the declaration that gives one,
/// \[dcl.array\].
pub(crate) fn type_at<'a>(sema: &Sema<'a>, variable: Decl<'a>, site: Site<'a>) -> Answer<'a, Type<'a>> {
    let (ty, info) = (types::of_decl(sema, variable)?, sema.info(variable));
    if !ty.is_array() || variable.kind != DeclKind::Variable || !matches!(info.source, Source::Entry(_)) {
        return Ok(ty);
    }

    let own = decls::declarator(sema, variable)?;
    if own.init.initializer.is_some() || variable.specializes.is_some() {
        return Ok(ty);
    }
    let mut known = types::of_declared(sema, own, info.scope)?;
    for other in lookup::same_named(sema, variable)?
        .primary
        .iter()
        .filter(|it| it.is_primary_value())
    {
        if matches!(known.kind, TypeKind::Array(_, Bound::Unknown))
            && (other.entry.at < site.at || site.scope.is_templated)
        {
            let declared = decls::entry_declarator(sema, other.entry, other.scope)?;
            known = match declared.init.initializer {
                Some(_) => ty,
                None => types::of_declared(sema, declared, other.scope)?,
            };
        }
    }
    Ok(known)
}

/// The typed initialization of a variable, a field or a default argument.
pub(crate) fn initializer<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let info = sema.info(decl);
    let site = sema.site_of(decl);
    let compute = || {
        let ty = types::of_decl(sema, decl)?;
        Ok(match (info.source, initial_syntax(sema, decl)?) {
            (Source::Hidden(value), _) => Some(value),
            (Source::RangeElement(_, range), _) => {
                let element = Operand::Expr(body::range_element(sema, range)?);
                Some(init::by_copy(sema, ty, element, site)?)
            }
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
    sema.instantiating_once(&sema.variables.initializers, decl, compute)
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
    Ok(lookup::same_named(sema, variable)?.all().any(is_definition))
}

/// The value of an enumerator, or of a variable that is usable in constant expressions.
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
    let specifiers = decls::declarator(sema, variable)?.specifiers;
    Ok(matches!(specifiers.ty, ast::TypeSpecifier::Auto(_)))
}

/// Whether a variable is usable in constant expressions if its initializer is constant, \[expr.const\].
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
    if variable.specializes.is_some() || !variable.has(DeclFlags::STATIC | DeclFlags::EXTERN) {
        return Ok(false);
    }
    let others = lookup::same_named(sema, variable)?.primary;
    any(others.iter().filter(|it| is_variable(it)), |other| {
        let declared = decls::entry_declarator(sema, other.entry, other.scope)?;
        Ok(declared.flags().contains(DeclFlags::CONSTEXPR))
    })
}

/// Declares a variable that has no name, such as the range of a `for`. Also gives an lvalue that refers to it.
pub(crate) fn hidden_variable<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    value: Operand<'a>,
    site: Site<'a>,
) -> Answer<'a, (Decl<'a>, &'a Expr<'a>)> {
    let value = init::by_copy(sema, ty, value, site)?;
    let (flags, source) = (DeclFlags::AUTOMATIC | DeclFlags::IMPLICIT, Source::Hidden(value));
    let variable = sema.declare(DeclKind::Variable, Name::Unnamed, site.at, flags, site.scope, source);
    sema.info(variable).ty.set(ty);
    Ok((variable, value::lvalue(sema, ExprKind::Variable(variable), ty, site.at)))
}
