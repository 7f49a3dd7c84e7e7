//! Subscripts with several arguments, \[over.sub\].

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// Since C++23, a comma between the brackets parts arguments.
    pub(crate) fn is_index_list(&self, index: &ast::Expr<'a>) -> bool {
        self.dialect.standard >= 2023 && matches!(index.kind, ast::ExprKind::Binary(Operator::Comma, ..))
    }

    pub(super) fn indexed(
        &self,
        object: &'a ast::Expr<'a>,
        mut list: &'a ast::Expr<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let object = self.expr(object, site.scope)?;
        let mut arguments = Few::new();
        while let ast::ExprKind::Binary(Operator::Comma, earlier, last) = list.kind {
            arguments.push(last);
            list = earlier;
        }
        arguments.push(list);
        arguments.reverse();
        let operands = self.operands(self.slice(&arguments), site.scope)?;
        self.call_overloads(
            &self.member_functions(object, Key::Operator(Operator::Index), site)?,
            &operands,
            false,
        )
    }
}
