//! Template arguments as they are written, \[temp.arg\], before their parameters are known. Packs are expanded here,
//! but an expression has no value yet, and a class's own name may still be a type or a template, \[temp.local\].
//!
//! ```cpp
//! template <template <class> class> struct B {};
//! template <class T> struct A { B<A> b; };  // this `A` is the template
//! ```

use usn_base::Pos;
use usn_model::{Answer, Arg, Args, Constant, Decl, DeclKind, Symbolic, TemplateName, Type, TypeKind, Value};
use usn_syntax::ast;

use super::checking;
use super::packs::{self, is_open};
use crate::context::{Few, Scope, Sema, Site, declaring};
use crate::decls::key_of;
use crate::lookup::{self, Found, LookupKind, Query};
use crate::value::{self, Operand};
use crate::{dependence, expr, types};

/// An argument before its parameter is known.
#[derive(Clone, Copy)]
pub(crate) enum Written<'a> {
    Arg(Arg<'a>),
    /// Its value depends on the type that it is converted to.
    Operand(Operand<'a>),
    /// An injected class name, which is a type or a template as needed, \[temp.local\].
    Injected(Type<'a>, Decl<'a>),
}

impl Written<'_> {
    pub fn is_expansion(self) -> bool {
        matches!(self, Self::Arg(arg) if arg.is_expansion())
    }
}

/// Reads an argument list, and expands its packs.
pub(crate) fn written_arguments<'a>(
    sema: &Sema<'a>,
    arguments: &'a [ast::TemplateArgument<'a>],
    scope: Scope<'a>,
) -> Answer<'a, Few<Written<'a>>> {
    let mut written = Few::new();
    for argument in arguments {
        if !argument.is_expansion {
            written.push(written_argument(sema, argument, scope)?);
            continue;
        }
        if let Some(length) = integer_pack_length(sema, argument) {
            written.extend(integer_pack(sema, length, scope)?);
            continue;
        }
        for scope in packs::element_scopes(sema, true, argument.value.into(), scope)? {
            let element = written_argument(sema, argument, scope)?;
            written.push(if is_open(scope) {
                Written::Arg(packs::expansion_of(sema, unconverted_argument(sema, element, scope)?))
            } else {
                element
            });
        }
    }
    Ok(written)
}

/// \[GNU\] The operand of `__integer_pack(n)...`.
pub(crate) fn integer_pack_length<'a>(
    sema: &Sema<'a>,
    argument: &ast::TemplateArgument<'a>,
) -> Option<&'a ast::Expr<'a>> {
    if let ast::TypeOrExpr::Expr(call) = argument.value
        && let ast::ExprKind::Call {
            arguments: &[length], ..
        } = call.kind
    {
        return (sema.text(sema.tokens.at(call.span.start)) == "__integer_pack").then_some(length);
    }
    None
}

fn integer_pack<'a>(sema: &Sema<'a>, length: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Vec<Written<'a>>> {
    if dependence::is_dependent_text(sema, length.span, scope)? {
        let element = Arg::Symbolic(sema.alloc(Symbolic::Opaque(length.span.start)));
        return Ok(vec![Written::Arg(packs::expansion_of(sema, element))]);
    }
    let ty = expr::check(sema, length, scope)?.ty.bare();
    let count = value::integer_constant(sema, length, scope)?;
    sema.check_pack_length(count, length.span.start)?;
    let element = |index| Written::Arg(integer_argument(sema, ty, index));
    Ok((0..count).map(element).collect())
}

/// \[nvcc\] In a template, a concept-id stays an expression whatever its arguments are.
#[usn_base::recursive]
fn tests_a_concept<'a>(sema: &Sema<'a>, expr: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    Ok(match expr.kind {
        ast::ExprKind::Name(name) if name.arguments.is_some() && sema.is_cxx20() => {
            let found = lookup::name(sema, name, scope, LookupKind::Any)?;
            found.decl_of(DeclKind::Concept).is_some()
        }
        ast::ExprKind::Parenthesized(inner) | ast::ExprKind::Prefix(_, inner) => tests_a_concept(sema, inner, scope)?,
        ast::ExprKind::Binary(_, left, right) => {
            tests_a_concept(sema, left, scope)? || tests_a_concept(sema, right, scope)?
        }
        ast::ExprKind::Conditional(it) => tests_a_concept(sema, it.condition, scope)?,
        _ => false,
    })
}

pub(super) fn written_argument<'a>(
    sema: &Sema<'a>,
    argument: &'a ast::TemplateArgument<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Written<'a>> {
    Ok(match argument.value {
        ast::TypeOrExpr::Expr(expr)
            if dependence::is_dependent_text(sema, expr.span, scope)?
                || sema.dialect.is_nvcc && scope.is_dependent && tests_a_concept(sema, expr, scope)? =>
        {
            Written::Arg(dependence::symbolic_value(sema, expr, scope)?)
        }
        ast::TypeOrExpr::Expr(expr) => Written::Operand(expr::operand(sema, expr, scope)?),
        ast::TypeOrExpr::Type(id) => {
            let ty = types::of_syntax(sema, id, scope)?;
            let template = match ty.kind {
                TypeKind::Decltype(Symbolic::Opaque(_)) if let ast::TypeSpecifier::Named(name) = id.specifiers.ty => {
                    own_template(sema, name, scope)?
                }
                TypeKind::Deduced(template) => return Ok(Written::Arg(Arg::Template(sema.alloc(template)))),
                TypeKind::Class(class) => class.template(),
                TypeKind::Specialization(TemplateName::Decl(template), _) => Some(template),
                _ => None,
            };
            match (template, id.specifiers.ty) {
                (Some(template), ast::TypeSpecifier::Named(name))
                    if name.arguments.is_none() && template.identifier() == Some(sema.tokens.at(name.at)) =>
                {
                    Written::Injected(ty, template)
                }
                _ => Written::Arg(Arg::Type(ty)),
            }
        }
    })
}

/// The template that a name means within that template's own text, if it does.
fn own_template<'a>(sema: &Sema<'a>, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let Found::Injected(class) = lookup::name(sema, name, scope, LookupKind::Types)? else {
        return Ok(None);
    };
    let outer = declaring(sema.info(class).scope);
    let found = lookup::unqualified(sema, Query::types(key_of(class), Pos::MAX - 1), outer)?;
    Ok(found.decl_of(DeclKind::ClassTemplate))
}

/// Reads arguments that have no parameters to be converted to, so each value keeps its own type.
pub(crate) fn plain_arguments<'a>(
    sema: &Sema<'a>,
    arguments: &'a [ast::TemplateArgument<'a>],
    scope: Scope<'a>,
) -> Answer<'a, Args<'a>> {
    unconverted(sema, &written_arguments(sema, arguments, scope)?, scope)
}

pub(super) fn unconverted<'a>(sema: &Sema<'a>, written: &[Written<'a>], scope: Scope<'a>) -> Answer<'a, Args<'a>> {
    sema.try_slice(written.iter().map(|&it| unconverted_argument(sema, it, scope)))
}

pub(super) fn unconverted_argument<'a>(sema: &Sema<'a>, written: Written<'a>, scope: Scope<'a>) -> Answer<'a, Arg<'a>> {
    match written {
        Written::Arg(arg) => Ok(arg),
        Written::Injected(ty, _) => Ok(Arg::Type(ty)),
        Written::Operand(operand) => {
            let expr = expr::resolved(sema, operand)?;
            let site = Site::new(scope, expr.at);
            checking::value_argument(sema, sema.store.decayed(expr.ty), Operand::Expr(expr), site)
        }
    }
}

pub(crate) fn integer_argument<'a>(sema: &Sema<'a>, ty: Type<'a>, value: i128) -> Arg<'a> {
    let value = Value::Integer(value);
    Arg::Value(sema.alloc(Constant { ty, value }))
}
