//! Sizes and alignments, with what `alignas` and `aligned` ask for, \[dcl.align\]. The strictest request wins.
//!
//! ```cpp
//! template <class... T> struct alignas(T...) Storage {};
//! static_assert(alignof(Storage<char, int>) == alignof(int));
//! ```

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, Arg, Attribute, Decl, DeclKind, Type, Value};
use usn_syntax::ast;

use super::written;
use crate::context::{Few, Scope, Sema};
use crate::{classes, decls, parse, templates, types};

/// What `alignas` and `aligned` ask of a declaration.
pub(crate) fn requested_alignment<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Option<u64>> {
    let scope = match decl.kind {
        DeclKind::Class if !decl.is_closure() => classes::class_body(sema, decl)?.map(|body| body.scope()),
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
                Arg::Value(constant) if let Value::Integer(bytes) = constant.value => bytes as u64,
                _ => return sema.gap(attribute.at, "this alignment is not understood", ()),
            };
            alignment = alignment.max(Some(bytes).filter(|&bytes| bytes > 0));
        }
    }
    Ok(alignment)
}

/// What stands in the parentheses of `alignas` or `aligned`.
pub(crate) fn alignment_operand<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, ast::TypeOrExpr<'a>> {
    let tokens = sema.tokens.slice(span);
    // The `>` of `alignas(N > 8 ? 16 : 8)` would end a template argument.
    if tokens.contains(&sym::GT) && !tokens.contains(&sym::LT) {
        return Ok(ast::TypeOrExpr::Expr(parse::expression(sema, span, scope)?));
    }
    Ok(parse::template_argument(sema, span, scope)?.value)
}

/// \[GNU\] `alignof` of a variable or a field, whose type has the alignment `natural`.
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
    let as_model = |attribute| written::model_attribute(sema, attribute);
    let mut all = match decl.kind {
        DeclKind::Class => Few::from_slice(written::of(sema, decl)?),
        _ => Few::from_iter(written::own_attributes(sema, decl)?.into_iter().map(as_model)),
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
