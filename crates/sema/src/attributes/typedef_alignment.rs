//! \[GNU\] The alignment that a typedef gives a type.
//!
//! It shows in a layout, but in no name. Types here are canonical, so the typedef is found again in the syntax: through
//! other typedefs, `decltype`, `auto` and captures. An argument of a class or function template has lost it, as it has
//! in Clang.
//!
//! ```cpp
//! typedef int I __attribute__((aligned(2)));
//! struct S { char c; I i; }; static_assert(sizeof(S) == 6);
//! ```

use usn_base::Operator;
use usn_model::{Answer, Arg, Conversion, Decl, DeclKind, Expr, ExprKind, Type};
use usn_syntax::ast;

use super::alignment;
use crate::context::{Scope, Sema, Site, Source};
use crate::lookup::{self, Found, LookupKind};
use crate::{decls, expr, lambdas, parse, templates, types, variables};

/// A type, and the alignment that a typedef gave it. What is declared with the typedef may only point to that type.
#[derive(Clone, Copy)]
pub(crate) struct AlignedTypedef<'a> {
    ty: Type<'a>,
    bytes: u64,
}

type MaybeTypedef<'a> = Answer<'a, Option<AlignedTypedef<'a>>>;

/// The alignment that a declaration's type has from a typedef.
pub(crate) fn typedef_alignment<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Option<u64>> {
    let typedef = typedef_of_decl(sema, decl)?;
    Ok(alignment_for(sema, typedef, types::of_decl(sema, decl)?))
}

/// The alignment, if this is the typedef's type, an array of it or a reference to either.
pub(crate) fn alignment_for<'a>(sema: &Sema<'a>, typedef: Option<AlignedTypedef<'a>>, ty: Type<'a>) -> Option<u64> {
    let AlignedTypedef { ty: named, bytes } = typedef?;
    let mut levels = std::iter::successors(Some(ty.without_reference()), |ty| ty.element());
    levels
        .any(|level| sema.store.unqualified(level) == sema.store.unqualified(named))
        .then_some(bytes)
}

/// The aligned typedef that specifiers name, directly or through `decltype` or an alias.
pub(crate) fn typedef_of_specifiers<'a>(
    sema: &Sema<'a>,
    specifiers: &'a ast::Specifiers<'a>,
    scope: Scope<'a>,
) -> MaybeTypedef<'a> {
    match specifiers.ty {
        ast::TypeSpecifier::Named(name) => {
            match (lookup::name(sema, name, scope, LookupKind::Types)?, name.arguments) {
                (Found::Decl(alias), None) if alias.kind == DeclKind::Alias => typedef_of_decl(sema, alias),
                (Found::Decl(alias), Some(arguments)) if alias.kind == DeclKind::AliasTemplate => {
                    typedef_of_alias(sema, alias, arguments, Site::new(scope, name.at))
                }
                _ => Ok(None),
            }
        }
        ast::TypeSpecifier::Typeof(ast::TypeOrExpr::Type(ty)) => typedef_of_specifiers(sema, ty.specifiers, scope),
        ast::TypeSpecifier::Decltype(operand) | ast::TypeSpecifier::Typeof(ast::TypeOrExpr::Expr(operand)) => {
            // A field may be named with no object here.
            if let ast::ExprKind::Name(name) = operand.kind {
                let found = lookup::name(sema, name, scope, LookupKind::Any)?;
                return found.decl().map_or(Ok(None), |decl| typedef_of_decl(sema, decl));
            }
            typedef_of_operand(sema, operand, scope)
        }
        _ => Ok(None),
    }
}

/// The aligned typedef of an expression's type. That of a cast is only in the syntax.
pub(crate) fn typedef_of_operand<'a>(
    sema: &Sema<'a>,
    operand: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> MaybeTypedef<'a> {
    match typedef_of_cast(sema, operand, scope)? {
        None => typedef_of_expr(sema, expr::check_unevaluated(sema, operand, scope)?),
        cast => Ok(cast),
    }
}

fn typedef_of_cast<'a>(sema: &Sema<'a>, operand: &'a ast::Expr<'a>, scope: Scope<'a>) -> MaybeTypedef<'a> {
    use ast::ExprKind as K;
    match operand.kind {
        K::Cast { ty, .. } | K::Construct(&ast::Construct { ty, .. }) | K::New(&ast::New { ty, .. }) => {
            typedef_of_specifiers(sema, ty.specifiers, scope)
        }
        K::Parenthesized(inner) | K::Prefix(Operator::Star, inner) | K::Binary(Operator::Index, inner, _) => {
            typedef_of_cast(sema, inner, scope)
        }
        _ => Ok(None),
    }
}

fn typedef_of_expr<'a>(sema: &Sema<'a>, mut expr: &'a Expr<'a>) -> MaybeTypedef<'a> {
    loop {
        expr = match expr.kind {
            ExprKind::Variable(decl) | ExprKind::Field(_, decl) => return typedef_of_decl(sema, decl),
            ExprKind::Call { function, .. } => return typedef_of_decl(sema, function),
            ExprKind::Convert(Conversion::Load | Conversion::Adjust | Conversion::ArrayToPointer, inner)
            | ExprKind::Dereference(inner)
            | ExprKind::AddressOf(inner)
            | ExprKind::Materialize(inner) => inner,
            ExprKind::Binary(Operator::Plus | Operator::Minus, pointer, _) if pointer.ty.is_pointer() => pointer,
            _ => return Ok(None),
        };
    }
}

#[usn_base::recursive]
fn typedef_of_decl<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> MaybeTypedef<'a> {
    use DeclKind::{Alias, Field, Function, Parameter, Variable};
    sema.step(decl.at)?;
    let info = sema.info(decl);
    if decl.kind == Alias
        && let Some(bytes) = alignment::requested_alignment(sema, decl)?
    {
        return types::of_decl(sema, decl).map(|ty| Some(AlignedTypedef { ty, bytes }));
    }
    let from_initializer = || {
        if let Some((initializer, scope)) = variables::initial_syntax(sema, decl)?
            && let [only] = parse::initializer(sema, initializer, scope)?
            && let cast @ Some(_) = typedef_of_cast(sema, only, scope)?
        {
            return Ok(cast);
        }
        variables::initializer(sema, decl)?.map_or(Ok(None), |value| typedef_of_expr(sema, value))
    };
    let specifiers = match (decl.kind, info.source) {
        (Field, Source::Implicit) if let Some(closure) = decl.class().filter(|it| it.is_closure()) => {
            let capture = lambdas::captures(sema, closure)?.iter().find(|it| it.field == decl);
            let variable = capture.and_then(|capture| capture.variable);
            return variable.map_or(Ok(None), |variable| typedef_of_decl(sema, variable));
        }
        (Variable, Source::InitCapture(_)) => return from_initializer(),
        (Parameter, Source::Parameter { syntax, .. }) if !syntax.ty.declarator.is_pack => syntax.ty.specifiers,
        (Alias | Field | Function | Variable, Source::Entry(_) | Source::Local(_) | Source::RangeElement(..)) => {
            decls::declarator(sema, decl)?.specifiers
        }
        _ => return Ok(None),
    };
    match specifiers.ty {
        ast::TypeSpecifier::Auto { .. } if decl.kind == Variable => from_initializer(),
        _ => typedef_of_specifiers(sema, specifiers, info.scope),
    }
}

/// An alias template keeps the typedef that its pattern names, or that an argument does.
fn typedef_of_alias<'a>(
    sema: &Sema<'a>,
    alias: Decl<'a>,
    arguments: &'a [ast::TemplateArgument<'a>],
    site: Site<'a>,
) -> MaybeTypedef<'a> {
    let pattern = decls::declarator(sema, alias)?.specifiers;
    let template = templates::template(sema, alias)?;
    let written = templates::written_arguments(sema, arguments, site.scope)?;
    let Some(args) = templates::all_arguments(sema, template, &written, site)? else {
        return Ok(None);
    };
    let scope = template.bind(sema, args);
    let ast::TypeSpecifier::Named(name) = pattern.ty else {
        return typedef_of_specifiers(sema, pattern, scope);
    };
    let Found::Argument(_, Arg::Type(meant)) = lookup::name(sema, name, scope, LookupKind::Types)? else {
        return typedef_of_specifiers(sema, pattern, scope);
    };
    for argument in arguments.iter().take_while(|argument| !argument.is_expansion) {
        if let ast::TypeOrExpr::Type(ty) = argument.value
            && types::of_syntax(sema, ty, site.scope)? == meant
        {
            return typedef_of_specifiers(sema, ty.specifiers, site.scope);
        }
    }
    Ok(None)
}
