//! Sizes and alignments, with what `alignas` and `aligned` ask for, \[dcl.align\].

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, Arg, Attribute, Constant, Decl, DeclFlags, DeclKind, Type, Value};
use usn_syntax::ast;

use super::written;
use crate::context::{Few, Scope, Sema};
use crate::{classes, decls, parse, templates, types};

/// What `alignas` and `aligned` ask of a declaration.
pub(crate) fn requested_alignment<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Option<u64>> {
    let scope = match decl.kind {
        DeclKind::Class if !decl.has(DeclFlags::CLOSURE) => classes::class_body(sema, decl)?.map(|body| body.scope()),
        _ => None,
    };
    let scope = scope.unwrap_or(sema.info(decl).scope);
    let mut alignment = None;
    for attribute in alignment_attributes(sema, decl)? {
        let Some(mut span) = attribute.arguments.filter(|span| !span.is_empty()) else {
            alignment = alignment.max(Some(16));
            continue;
        };
        let is_expansion = sema.tokens.before(span.end) == sym::ELLIPSIS;
        span.end -= u32::from(is_expansion);
        let value = alignment_operand(sema, span, scope)?;
        let argument = sema.slice(&[ast::TemplateArgument {
            value,
            is_expansion,
            span,
        }]);
        for arg in templates::plain_arguments(sema, argument, scope)? {
            let bytes = match arg {
                Arg::Type(ty) => align_of(sema, *ty, attribute.at)?,
                Arg::Value(Constant {
                    value: Value::Integer(bytes),
                    ..
                }) => *bytes as u64,
                _ => return sema.gap(attribute.at, "this alignment is not understood", ()),
            };
            alignment = alignment.max(Some(bytes).filter(|&bytes| bytes > 0));
        }
    }
    Ok(alignment)
}

/// What stands in the parentheses of `alignas` or `aligned`.
pub(crate) fn alignment_operand<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, ast::TypeOrExpr<'a>> {
    Ok(
        match sema.tokens.slice(span).contains(&sym::GT) && !sema.tokens.slice(span).contains(&sym::LT) {
            true => ast::TypeOrExpr::Expr(parse::expression(sema, span, scope)?),
            false => parse::template_argument(sema, span, scope)?.value,
        },
    )
}

/// `alignof` of a variable or a field, which GNU C++ allows.
pub(crate) fn declared_alignment<'a>(sema: &Sema<'a>, decl: Decl<'a>, natural: u64) -> Answer<'a, u64> {
    let requested = requested_alignment(sema, decl)?;
    let Some(class) = decl.class().filter(|_| decl.kind == DeclKind::Field) else {
        return Ok(requested.unwrap_or(natural));
    };
    let is_packed =
        written::has_own_attribute(sema, decl, "packed")? || written::has_own_attribute(sema, class, "packed")?;
    let wanted = requested.unwrap_or(1).max(if is_packed { 1 } else { natural });
    let within =
        sema.layouts.offset_of(sema.program(), decl)? | align_of(sema, types::class_type(sema, class), decl.at)?;
    Ok(wanted.min(1 << within.trailing_zeros()))
}

/// The attributes that may ask for an alignment.
fn alignment_attributes<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Few<Attribute<'a>>> {
    let mut all: Few<_> = match decl.kind {
        DeclKind::Class => Few::from_slice(written::of(sema, decl)?),
        _ => written::own_attributes(sema, decl)?
            .into_iter()
            .map(|attribute| written::plain_attribute(sema, attribute))
            .collect(),
    };
    // `align` is Microsoft's.
    all.retain(|attribute| matches!(attribute.name, "alignas" | "aligned" | "align"));
    if !all.is_empty() && decl.kind == DeclKind::Alias && sema.tokens.before(decl.at) == sym::USING {
        // After the `=`, an attribute belongs to the type and has no effect.
        let ty = decls::declarator(sema, decl)?.specifiers.span.start;
        all.retain(|attribute| attribute.at < ty);
    }
    Ok(all)
}

pub(crate) fn size_of<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, u64> {
    sema.layouts.size_of(sema.program(), ty, at)
}

pub(crate) fn align_of<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, u64> {
    sema.layouts.align_of(sema.program(), ty, at)
}
