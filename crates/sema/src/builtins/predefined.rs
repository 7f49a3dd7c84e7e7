//! \[dcl.fct.def.general\] What the source says of itself: `__func__`, `__PRETTY_FUNCTION__`, `__builtin_LINE()` and
//! their kin.
//!
//! A value that is not worked out stays an [`ExprKind::Builtin`], which fails only in a constant expression that needs
//! it.
//!
//! ```cpp
//! template <int> struct Tag;
//! void f() { launch<Tag<sizeof(__func__) + __builtin_LINE()>>(); }  // both are part of a kernel's name
//! ```

use usn_base::Symbol;
use usn_model::{Answer, Bound, Builtin, Context, DeclFlags, DeclKind, Expr, ExprKind, Quals, TypeKind};

use super::{intrinsic, pretty_function};
use crate::context::{Scope, ScopeKind, Sema, Site, enclosing};
use crate::{expr, value};

/// None unless the site is at such a name. A text that is not worked out has no known length.
pub(crate) fn predefined<'a>(sema: &Sema<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let (name, function) = (sema.tokens.at(site.at), site.scope.owner);
    let text = match sema.text(name) {
        "__func__" | "__FUNCTION__" => {
            let name = function.identifier().filter(|_| function.is_function());
            name.map(|name| sema.text(name).to_owned())
        }
        // Elsewhere the text is seldom needed, and takes long to spell.
        "__PRETTY_FUNCTION__" if function.has(DeclFlags::CONSTEXPR) || is_in_constant_declaration(sema, site) => {
            pretty_function::text(sema, function)?
        }
        "__PRETTY_FUNCTION__" => None,
        _ => return Ok(None),
    };
    if let Some(text) = text {
        return Ok(Some(expr::narrow_string(sema, &text, site.at)));
    }
    let unit = sema.store.qualified(sema.builtin(Builtin::Char), Quals::CONST);
    let array = sema.store.ty(TypeKind::Array(unit, Bound::Variable));
    Ok(Some(value::lvalue(sema, ExprKind::Builtin(name, &[]), array, site.at)))
}

fn is_in_constant_declaration<'a>(sema: &Sema<'a>, site: Site<'a>) -> bool {
    let asker = sema.backtrace.innermost().map(|frame| frame.decl);
    asker.is_some_and(|variable| {
        variable.kind == DeclKind::Variable && variable.has(DeclFlags::CONSTEXPR) && variable.at < site.at
    })
}

/// In a default argument or a default member initializer, these tell of the use and are not worked out.
pub(super) fn source_position<'a>(sema: &Sema<'a>, builtin: Symbol, site: Site<'a>) -> Option<&'a Expr<'a>> {
    let is_default = |scope: Scope<'a>| match scope.kind {
        ScopeKind::Context(Context::Initializer(owner)) => owner.kind == DeclKind::Field,
        kind => matches!(kind, ScopeKind::Context(_)),
    };
    let place = sema.namer.place(site.at);
    let place = place.filter(|place| !place.is_from_macro && !enclosing(site.scope).any(is_default));
    let number = sema.builtin(Builtin::UnsignedInt);
    let unknown = |ty| value::typed(sema, ExprKind::Builtin(builtin, &[]), ty, site.at);
    Some(match (sema.text(builtin), place) {
        ("__builtin_LINE", Some(place)) => value::integer(sema, number, place.line.into(), site.at),
        ("__builtin_COLUMN", Some(place)) => value::integer(sema, number, place.column.into(), site.at),
        ("__builtin_FILE", Some(place)) => value::prvalue(sema, expr::narrow_string(sema, &place.file, site.at)),
        ("__builtin_LINE" | "__builtin_COLUMN", None) => unknown(number),
        ("__builtin_FILE" | "__builtin_FILE_NAME" | "__builtin_FUNCTION", _) => unknown(intrinsic::text_pointer(sema)),
        ("__builtin_source_location", _) => {
            unknown(sema.store.pointer(sema.store.qualified(sema.void(), Quals::CONST)))
        }
        _ => return None,
    })
}
