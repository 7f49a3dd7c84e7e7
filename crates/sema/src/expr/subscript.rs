//! \[over.sub\] Subscripts with several arguments, which the grammar reads as one comma expression.
//!
//! ```cpp
//! struct Grid { int &operator[](int, int); };
//! int &cell = Grid()[1, 2];  // two arguments since C++23
//! ```

use usn_base::Operator;
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::{call, typing};
use crate::context::{ExprResult, Few, Sema, Site};

/// Whether the commas of an index separate arguments.
pub(crate) fn is_index_list(sema: &Sema, index: &ast::Expr) -> bool {
    sema.dialect.standard >= 2023 && matches!(index.kind, ast::ExprKind::Binary(Operator::Comma, ..))
}

pub(super) fn check<'a>(
    sema: &Sema<'a>,
    object: &'a ast::Expr<'a>,
    mut list: &'a ast::Expr<'a>,
    site: Site<'a>,
) -> ExprResult<'a> {
    let object = typing::check(sema, object, site.scope)?;
    let mut arguments = Few::new();
    while let ast::ExprKind::Binary(Operator::Comma, earlier, last) = list.kind {
        arguments.push(last);
        list = earlier;
    }
    arguments.push(list);
    arguments.reverse();
    let operands = typing::operands(sema, sema.slice(&arguments), site.scope)?;
    call::call_member(sema, object, Key::Operator(Operator::Index), &operands, site)
}
