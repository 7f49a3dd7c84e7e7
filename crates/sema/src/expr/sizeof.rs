//! \[expr.sizeof\] and \[expr.alignof\]: `sizeof`, `alignof` and `offsetof`.
//!
//! ```cpp
//! alignas(32) int n;
//! static_assert(__alignof__(n) == 32);  // of a variable, it is the declaration's and not the type's
//! ```

use usn_base::{Operator, sym};
use usn_model::{Answer, Bound, Conversion, ExprKind, Type, TypeKind};
use usn_syntax::ast;

use super::{member, typing};
use crate::context::{ExprResult, Scope, Sema, Site};
use crate::decls::key_of_id;
use crate::lookup::{self, Found, LookupContext, Query};
use crate::{attributes, conversion, dependence, types, value};

/// `sizeof` and `alignof`.
pub(super) fn check<'a>(
    sema: &Sema<'a>,
    operand: ast::TypeOrExpr<'a>,
    is_alignment: bool,
    site: Site<'a>,
) -> ExprResult<'a> {
    let (ty, expr) = match operand {
        ast::TypeOrExpr::Type(ty) => (types::of_syntax(sema, ty, site.scope)?.without_reference(), None),
        ast::TypeOrExpr::Expr(operand) => {
            typing::check_unevaluated(sema, operand, site.scope).map(|expr| (expr.ty, Some(expr)))?
        }
    };
    if ty.is_function() {
        return sema.ill(site.at, "a function has no size", ());
    }
    if sema.is_probing.get() {
        if let Some(expr) = expr
            && conversion::designated_width(sema, expr)?.is_some()
        {
            return sema.ill(site.at, "a bit-field has no size", ());
        }
        dependence::refuse_later_class(sema, ty, site.at)?;
    }
    let bytes = match ty.kind {
        _ if is_alignment => {
            types::require_complete(sema, ty.innermost_element(), site.at)?;
            let realigned = match operand {
                ast::TypeOrExpr::Type(ty) => attributes::typedef_of_specifiers(sema, ty.specifiers, site.scope)?,
                ast::TypeOrExpr::Expr(operand) => attributes::typedef_of_operand(sema, operand, site.scope)?,
            };
            let is_field = expr.is_some_and(|expr| matches!(expr.kind, ExprKind::Field(..)));
            let of_type = || match sema.tokens.at(site.at) {
                sym::GNU_ALIGNOF if !is_field => sema.layouts.preferred_align_of(sema.program(), ty, site.at),
                _ => attributes::align_of(sema, ty, site.at),
            };
            let natural = attributes::alignment_for(sema, realigned, ty).map_or_else(of_type, Ok)?;
            match expr.map(|expr| expr.kind) {
                Some(ExprKind::Variable(decl) | ExprKind::Field(_, decl)) => {
                    attributes::declared_alignment(sema, decl, natural)?
                }
                _ => natural,
            }
        }
        // The text of `__PRETTY_FUNCTION__` is a constant, though it is not worked out.
        TypeKind::Array(_, Bound::Variable) if let Some(kind @ ExprKind::Builtin(..)) = expr.map(|it| it.kind) => {
            return Ok(value::typed(sema, kind, sema.size_type(), site.at));
        }
        TypeKind::Array(_, Bound::Variable) => {
            return Ok(value::runtime(sema, sym::SIZEOF, &[], sema.size_type(), site.at));
        }
        _ => types::require_complete(sema, ty, site.at).and_then(|()| attributes::size_of(sema, ty, site.at))?,
    };
    Ok(value::size(sema, bytes.into(), site.at))
}

/// The offset and the type of the member that `offsetof` names.
pub(super) fn offset_of<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    member: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, (i128, Type<'a>)> {
    let ((mut offset, outer), name) = match member.kind {
        ast::ExprKind::Name(name) => ((0, ty), name),
        ast::ExprKind::Member { object, name, .. } => (offset_of(sema, ty, object, scope)?, name),
        ast::ExprKind::Binary(Operator::Index, array, index)
            if let (offset, array) = offset_of(sema, ty, array, scope)?
                && let Some(element) = array.element() =>
        {
            let index = value::integer_constant(sema, index, scope)?;
            let size = attributes::size_of(sema, element, member.span.start)?;
            return Ok((offset + index * i128::from(size), element));
        }
        _ => return sema.gap(member.span.start, "this member is not understood", ()),
    };
    let context = LookupContext::Type(outer);
    let Found::Decl(field) = lookup::qualified(sema, context, Query::any(key_of_id(name.id), name.at))? else {
        return lookup::undeclared(sema, name, Some(context));
    };
    // The access spells out each base and anonymous member on the way to the field.
    let object = value::opaque_lvalue(sema, outer, name.at);
    let access = member::field_access(sema, object, field, Site::new(scope, name.at))?;
    let mut part = access;
    loop {
        match part.kind {
            ExprKind::Field(object, field) => {
                offset += i128::from(sema.layouts.offset_of(sema.program(), field)?);
                part = object;
            }
            ExprKind::Convert(Conversion::ToBase(path), object) => {
                for (class, &base) in object.ty.class().iter().chain(path).zip(path) {
                    let layout = sema.layouts.record(sema.program(), *class, name.at)?;
                    offset += i128::from(layout.base_offset(base).unwrap_or_default());
                }
                part = object;
            }
            _ => return Ok((offset, access.ty)),
        }
    }
}
