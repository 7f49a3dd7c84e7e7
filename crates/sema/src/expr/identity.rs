//! `typeid`, \[expr.typeid\].

use usn_base::{Code, sym};
use usn_model::{Answer, Expr, Quals};
use usn_syntax::ast;

use super::typing;
use crate::context::{Scope, Sema, Site};
use crate::{classes, lookup, types, value};

pub(super) fn type_identity<'a>(
    sema: &Sema<'a>,
    operand: ast::TypeOrExpr<'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let Some(class) = lookup::in_std(sema, "type_info")? else {
        return sema.fatal(Code::Undeclared, site.at, "`typeid` needs <typeinfo>", ());
    };
    let evaluated = match operand {
        ast::TypeOrExpr::Type(ty) => types::of_syntax(sema, ty, site.scope).map(|_| None)?,
        ast::TypeOrExpr::Expr(operand) => polymorphic_operand(sema, operand, site.scope)?,
    };
    let ty = sema
        .store
        .lvalue_reference(sema.store.qualified(types::of_decl(sema, class)?, Quals::CONST));
    Ok(value::runtime(sema, sym::TYPEID, evaluated.as_slice(), ty, site.at))
}

/// The operand, if it is evaluated to find its dynamic type.
pub(crate) fn polymorphic_operand<'a>(
    sema: &Sema<'a>,
    operand: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let typed = typing::check_unevaluated(sema, operand, scope)?;
    let class = typed.ty.class().filter(|_| typed.is_glvalue());
    Ok(class
        .map_or(Ok(false), |class| classes::is_polymorphic(sema, class))?
        .then_some(typed))
}
