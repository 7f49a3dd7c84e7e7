//! Types that are deduced from an initializer, \[dcl.spec.auto\]. The `auto` is replaced by an invented template
//! parameter, which is deduced as in a call.
//!
//! ```cpp
//! #include <initializer_list>
//! auto a{1}; auto b = {1};  // an `int`, and a `std::initializer_list<int>`
//! ```

use usn_model::{Answer, Arg, Expr, FunctionType, Param, Type, TypeKind};
use usn_syntax::ast;

use super::guides;
use super::matching::Deducer;
use crate::context::{Scope, Sema, Site};
use crate::init::Style;
use crate::templates::{self, Formal};
use crate::value::{List, Operand};
use crate::{constraints, expr, lookup, types};

/// The template parameter that stands for an `auto`, at a depth that no template has.
const PLACEHOLDER: Param = Param {
    depth: u16::MAX,
    index: 0,
    is_pack: false,
    own_pack: None,
};

/// The `auto` or the template's name that a declared type is built on.
pub(crate) fn placeholder<'a>(ty: Type<'a>) -> Option<Type<'a>> {
    match ty.kind {
        TypeKind::Auto { .. } | TypeKind::Deduced(_) => Some(ty),
        TypeKind::Pointer(inner)
        | TypeKind::LvalueReference(inner)
        | TypeKind::RvalueReference(inner)
        | TypeKind::Array(inner, _)
        | TypeKind::MemberPointer { pointee: inner, .. } => placeholder(inner),
        TypeKind::Function(function) => placeholder(function.result),
        _ => None,
    }
}

fn replace_placeholder<'a>(sema: &Sema<'a>, ty: Type<'a>, with: Type<'a>) -> Type<'a> {
    let (store, inner) = (&sema.store, |inner| replace_placeholder(sema, inner, with));
    let replaced = match ty.kind {
        TypeKind::Pointer(pointee) => store.pointer(inner(pointee)),
        TypeKind::LvalueReference(referent) => store.lvalue_reference(inner(referent)),
        TypeKind::RvalueReference(referent) => store.rvalue_reference(inner(referent)),
        TypeKind::Array(element, bound) => store.ty(TypeKind::Array(inner(element), bound)),
        TypeKind::MemberPointer { class, pointee } => store.member_pointer(class, inner(pointee)),
        TypeKind::Function(function) => store.function(FunctionType {
            result: inner(function.result),
            ..*function
        }),
        _ => with,
    };
    store.qualified(replaced, ty.quals)
}

/// The declared type with its placeholder deduced, if it has one, \[dcl.type.auto.deduct\] and
/// \[dcl.type.class.deduct\].
pub(crate) fn deduce_placeholder<'a>(
    sema: &Sema<'a>,
    declared: Type<'a>,
    operands: &[Operand<'a>],
    style: Style,
    site: Site<'a>,
) -> Answer<'a, Type<'a>> {
    let Some(placeholder) = placeholder(declared) else {
        return Ok(declared);
    };
    if let TypeKind::Deduced(template) = placeholder.kind {
        let class = guides::class_arguments(sema, template, operands, style, site)?;
        return Ok(sema.store.qualified(class, declared.quals));
    }
    let mut invented = sema.store.ty(TypeKind::Param(PLACEHOLDER));
    let mut list_template = None;
    let operand = match (operands, style) {
        ([Operand::List(List { elements: [only], .. })], Style::Direct) => *only,
        ([list @ Operand::List(_)], _) => {
            let Some(template) = lookup::in_std(sema, "initializer_list")? else {
                return sema.ill(site.at, "`auto` from braces needs <initializer_list>", ());
            };
            invented = templates::class_specialization(sema, template, sema.slice(&[Arg::Type(invented)]))?;
            list_template = Some(template);
            *list
        }
        ([only], _) => *only,
        _ => return sema.ill(site.at, "`auto` needs one expression", ()),
    };
    let formals = sema.slice(&[Formal::invented(site.at, None, false)]);
    let mut deducer = Deducer::with_formals(sema, PLACEHOLDER.depth, formals);
    let is_deduced = deducer.operand(replace_placeholder(sema, declared, invented), operand)?;
    let (true, Some(Arg::Type(mut deduced))) = (is_deduced, deducer.slots[0]) else {
        return sema.ill(site.at, "`{}` cannot be deduced from this", declared);
    };
    if let Some(template) = list_template {
        deduced = templates::class_specialization(sema, template, sema.slice(&[Arg::Type(deduced)]))?;
    }
    if sema.is_probing.get()
        && let TypeKind::Auto { constraint, .. } = placeholder.kind
        && let Some((concept, rest)) = constraint
        && !constraints::satisfies_type_constraint(sema, concept, deduced, rest, site)?
    {
        return sema.ill(site.at, "`{}` is not satisfied", concept);
    }
    Ok(replace_placeholder(sema, declared, deduced))
}

/// Deduces a return type from the operand of a `return`.
pub(crate) fn from_expression<'a>(
    sema: &Sema<'a>,
    declared: Type<'a>,
    expr: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Type<'a>> {
    if let TypeKind::Auto { is_decltype: true, .. } = declared.kind {
        return types::decltype(sema, expr, scope);
    }
    let (operand, site) = (expr::operand(sema, expr, scope)?, Site::new(scope, expr.span.start));
    deduce_placeholder(sema, declared, &[operand], Style::Copy, site)
}

/// Deduces from an expression that has no syntax, such as the element of a range-based `for`.
pub(crate) fn from_typed<'a>(
    sema: &Sema<'a>,
    declared: Type<'a>,
    expr: &'a Expr<'a>,
    site: Site<'a>,
) -> Answer<'a, Type<'a>> {
    match declared.kind {
        TypeKind::Auto { is_decltype: true, .. } => Ok(types::type_with_category(sema, expr)),
        _ => deduce_placeholder(sema, declared, &[Operand::Expr(expr)], Style::Copy, site),
    }
}
