//! \[expr.typeid\] `typeid`, whose operand is evaluated only if it is a glvalue of a polymorphic class.
//!
//! ```cpp
//! struct Base { virtual ~Base(); }; template <class T> Base &get();
//! auto &info = typeid(get<int>());  // uses `get<int>`
//! ```

use usn_base::{Code, sym};
use usn_model::{Answer, Expr};
use usn_syntax::ast;

use super::typing;
use crate::context::{ExprResult, Scope, Sema, Site};
use crate::{classes, lookup, types, value};

pub(super) fn check<'a>(sema: &Sema<'a>, operand: ast::TypeOrExpr<'a>, site: Site<'a>) -> ExprResult<'a> {
    let Some(class) = lookup::std_type(sema, "type_info")? else {
        return sema.fatal(Code::Undeclared, site.at, "`typeid` needs <typeinfo>", ());
    };
    let evaluated = match operand {
        ast::TypeOrExpr::Type(ty) => types::of_syntax(sema, ty, site.scope).map(|_| None)?,
        ast::TypeOrExpr::Expr(operand) => polymorphic_operand(sema, operand, site.scope)?,
    };
    let ty = sema.const_reference(class);
    Ok(value::runtime(sema, sym::TYPEID, evaluated.as_slice(), ty, site.at))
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
