//! `typeid`, \[expr.typeid\].

use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(super) fn type_identity(&self, operand: ast::TypeOrExpr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let Some(class) = self.lookup_std("type_info")? else {
            return self.fatal(Code::Undeclared, site.at, "`typeid` needs <typeinfo>", ());
        };
        let evaluated = match operand {
            ast::TypeOrExpr::Type(ty) => self.read_type(ty, site.scope).map(|_| None)?,
            ast::TypeOrExpr::Expr(operand) => self.polymorphic_operand(operand, site.scope)?,
        };
        let ty = self
            .store
            .lvalue_reference(self.store.qualified(self.type_of(class)?, Quals::CONST));
        Ok(self.runtime(sym::TYPEID, evaluated.as_slice(), ty, site.at))
    }

    /// The operand, if it is evaluated to find its dynamic type.
    pub(crate) fn polymorphic_operand(
        &self,
        operand: &'a ast::Expr<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Option<&'a Expr<'a>>> {
        let typed = self.unevaluated_expr(operand, scope)?;
        let class = typed.ty.class().filter(|_| typed.is_glvalue());
        Ok(class
            .map_or(Ok(false), |class| self.is_polymorphic(class))?
            .then_some(typed))
    }
}
