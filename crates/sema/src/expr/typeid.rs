//! \[expr.typeid\] `typeid`, whose operand is evaluated only if it is a glvalue of a polymorphic class.
//!
//! ```cpp
//! struct Base { virtual ~Base(); }; template <class T> Base &get();
//! auto &info = typeid(get<int>());  // uses `get<int>`
//! ```

use usn_base::{Code, sym};
use usn_model::{Address, AddressBase, Answer, Expr, ExprKind, Quals, Value};
use usn_syntax::ast;

use super::typing;
use crate::context::{ExprResult, Scope, Sema, Site};
use crate::{classes, lookup, types, value};

pub(super) fn check<'a>(sema: &Sema<'a>, operand: ast::TypeOrExpr<'a>, site: Site<'a>) -> ExprResult<'a> {
    let Some(class) = lookup::std_type(sema, "type_info")? else {
        return sema.fatal(Code::Undeclared, site.at, "`typeid` needs <typeinfo>", ());
    };
    let info = sema.store.qualified(class, Quals::CONST);
    let ty = match operand {
        ast::TypeOrExpr::Type(ty) => types::of_syntax(sema, ty, site.scope)?.without_reference(),
        ast::TypeOrExpr::Expr(operand) => match polymorphic_operand(sema, operand, site.scope)? {
            Some(object) => {
                return Ok(value::runtime(
                    sema,
                    sym::TYPEID,
                    &[object],
                    sema.const_reference(class),
                    site.at,
                ));
            }
            None => typing::check_unevaluated(sema, operand, site.scope)?.ty,
        },
    };
    let address = sema.alloc(Address {
        base: AddressBase::TypeInfo(sema.store.unqualified(ty)),
        path: &[],
        is_past_end: false,
    });
    Ok(value::lvalue(
        sema,
        ExprKind::Constant(sema.alloc(Value::Address(address))),
        info,
        site.at,
    ))
}

/// The operand, if it is evaluated to find its dynamic type.
pub(crate) fn polymorphic_operand<'a>(
    sema: &Sema<'a>,
    operand: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let typed = typing::check_unevaluated(sema, operand, scope)?;
    match typed.ty.class() {
        Some(class) if typed.is_glvalue() && classes::is_polymorphic(sema, class)? => Ok(Some(typed)),
        _ => Ok(None),
    }
}
