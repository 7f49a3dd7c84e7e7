//! Subscripts with several arguments, \[over.sub\].

use usn_base::Operator;
use usn_model::{Answer, Expr};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::{call, member, typing};
use crate::context::{Few, Sema, Site};

/// Since C++23, a comma between the brackets parts arguments.
pub(crate) fn is_index_list<'a>(sema: &Sema<'a>, index: &ast::Expr<'a>) -> bool {
    sema.dialect.standard >= 2023 && matches!(index.kind, ast::ExprKind::Binary(Operator::Comma, ..))
}

pub(super) fn indexed<'a>(
    sema: &Sema<'a>,
    object: &'a ast::Expr<'a>,
    mut list: &'a ast::Expr<'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let object = typing::check(sema, object, site.scope)?;
    let mut arguments = Few::new();
    while let ast::ExprKind::Binary(Operator::Comma, earlier, last) = list.kind {
        arguments.push(last);
        list = earlier;
    }
    arguments.push(list);
    arguments.reverse();
    let operands = typing::operands(sema, sema.slice(&arguments), site.scope)?;
    call::call_overloads(
        sema,
        &member::member_functions(sema, object, Key::Operator(Operator::Index), site)?,
        &operands,
        false,
    )
}
