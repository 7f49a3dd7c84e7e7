//! \[stmt.ranged\] The range-based `for`, as the ordinary loop that it stands for.
//!
//! ```cpp
//! struct R { int begin; }; int *begin(R &), *end(R &);
//! void use(R r) { for (int n : r) {} }  // the members are used only if there are both
//! ```

use usn_base::{Operator, sym};
use usn_model::{Answer, Bound, Condition, Decl, Expr, Stmt, StmtId, TypeKind};
use usn_syntax::ast::{self, StmtKind};

use super::statement::{self, Node};
use super::walk;
use crate::context::{ExprResult, Few, Scope, Sema, Site, Source, any};
use crate::init::{self, Style};
use crate::value::{self, Operand};
use crate::{deduction, expr, lookup, parse, variables};

pub(super) struct Range<'a> {
    /// The range, its begin and its end.
    pub variables: [Decl<'a>; 3],
    pub test: &'a Expr<'a>,
    pub step: &'a Expr<'a>,
    pub element: &'a Expr<'a>,
}

pub(crate) fn range_element<'a>(sema: &Sema<'a>, id: StmtId) -> ExprResult<'a> {
    Ok(range(sema, id)?.element)
}

/// The statement as written, and the scope of its parentheses.
fn syntax<'a>(sema: &Sema<'a>, id: StmtId) -> Answer<'a, (&'a ast::RangeFor<'a>, Scope<'a>)> {
    match statement::node(sema, id) {
        Node::Written(statement, outer) if let StmtKind::RangeFor(syntax) = statement.kind => {
            Ok((syntax, walk::head_scope(sema, statement, outer)?))
        }
        _ => sema.cycle(sema.global.owner),
    }
}

pub(super) fn range<'a>(sema: &Sema<'a>, id: StmtId) -> Answer<'a, &'a Range<'a>> {
    sema.body.ranges.get_reentrant(id, || {
        let (&ast::RangeFor { range: span, .. }, scope) = syntax(sema, id)?;
        let site = Site::new(scope, span.start);
        let auto = sema.store.auto();
        let declare = |declared, operand| {
            let ty = deduction::deduce_placeholder(sema, declared, &[operand], Style::Copy, site)?;
            variables::hidden_variable(sema, ty, operand, site)
        };
        let written = expr::operand(sema, parse::expression(sema, span, scope)?, scope)?;
        let (whole, range) = declare(sema.store.rvalue_reference(auto), written)?;
        let [begin, end] = range_ends(sema, range, site)?;
        let ((first, begin), (last, end)) = (declare(auto, Operand::Expr(begin))?, declare(auto, Operand::Expr(end))?);
        let (begin, end) = (Operand::Expr(begin), Operand::Expr(end));
        let test = init::condition(sema, expr::binary(sema, Operator::NotEqual, begin, end, site)?, site)?;
        Ok(sema.alloc(Range {
            variables: [whole, first, last],
            test,
            step: expr::unary(sema, Operator::Increment, begin, false, site)?,
            element: expr::unary(sema, Operator::Star, begin, false, site)?,
        }))
    })
}

fn range_ends<'a>(sema: &Sema<'a>, range: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, [&'a Expr<'a>; 2]> {
    if let TypeKind::Array(_, bound) = range.ty.kind {
        let length = match bound {
            Bound::Fixed(length) => value::size(sema, length.into(), site.at),
            _ => value::opaque(sema, sema.size_type(), site.at),
        };
        let end = expr::binary(sema, Operator::Plus, range.into(), length.into(), site)?;
        return Ok([range, end]);
    }
    let has = |name| any(range.ty.class(), |class| lookup::has_member(sema, class, name, site.at));
    let is_member = has(sym::BEGIN)? && has(sym::END)?;
    let call = |name| expr::call_by_name(sema, name, None, range, is_member, site);
    Ok([call(sym::BEGIN)?, call(sym::END)?])
}

/// The loop that it stands for.
pub(super) fn range_loop<'a>(sema: &Sema<'a>, id: StmtId) -> Answer<'a, Stmt<'a>> {
    let (range, (syntax, head)) = (range(sema, id)?, syntax(sema, id)?);
    let source = |declared| Source::RangeElement(declared, id);
    let scope = walk::declaring_scope(sema, Some(syntax.declaration), head, source)?;
    let block = |ids: &[StmtId]| statement::implicit(sema, Stmt::Block(sema.slice(ids)));
    let declare = |variables| statement::implicit(sema, Stmt::Declare(variables));
    let simple = |span| statement::part_id(sema, StmtKind::Simple(span), span, head);
    let mut setup = Few::from_iter(syntax.init.map(simple));
    setup.push(declare(&range.variables));
    let element = declare(sema.slice(&statement::local_variables(sema, syntax.declaration, scope)?));
    let body = block(&[element, statement::substatement_id(sema, syntax.body, scope)?]);
    let test = range.test;
    Ok(Stmt::Loop {
        init: Some(block(&setup)),
        condition: Some(Condition { variable: None, test }),
        step: Some(range.step),
        body,
        tests_first: true,
    })
}
