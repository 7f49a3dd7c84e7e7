//! The range-based `for`, \[stmt.ranged\].

use usn_base::{Operator, sym};
use usn_model::{Answer, Bound, Condition, Decl, Expr, Stmt, StmtId, TypeKind};
use usn_syntax::ast::{self, StmtKind};
use usn_syntax::index::Key;

use super::statement::{self, Node};
use super::walk;
use crate::context::{Few, Sema, Site, Source};
use crate::init::{self, Style};
use crate::lookup::{self, LookupKind};
use crate::value::{self, Operand};
use crate::{deduction, expr, parse, variables};

pub(super) struct Range<'a> {
    /// The range, its begin and its end.
    pub variables: [Decl<'a>; 3],
    pub test: &'a Expr<'a>,
    pub step: &'a Expr<'a>,
    pub element: &'a Expr<'a>,
}

pub(crate) fn range_element<'a>(sema: &Sema<'a>, id: StmtId) -> Answer<'a, &'a Expr<'a>> {
    Ok(range(sema, id)?.element)
}

pub(super) fn range<'a>(sema: &Sema<'a>, id: StmtId) -> Answer<'a, &'a Range<'a>> {
    sema.body.ranges.get_reentrant(id, || {
        let Node::Written(
            statement @ &ast::Stmt {
                kind: StmtKind::RangeFor { range: span, .. },
                ..
            },
            outer,
        ) = statement::node(sema, id)
        else {
            return sema.cycle(sema.global.owner);
        };
        let scope = walk::head_scope(sema, statement, outer)?;
        let site = Site::new(scope, span.start);
        let auto = sema.store.auto();
        let declare = |declared, operand| {
            variables::hidden_variable(
                sema,
                deduction::deduce_placeholder(sema, declared, &[operand], Style::Copy, site)?,
                operand,
                site,
            )
        };
        let (whole, range) = declare(
            sema.store.rvalue_reference(auto),
            expr::operand(sema, parse::expression(sema, span, scope)?, scope)?,
        )?;
        let [begin, end] = range_ends(sema, range, site)?;
        let ((first, begin), (last, end)) = (declare(auto, Operand::Expr(begin))?, declare(auto, Operand::Expr(end))?);
        let (begin, end) = (Operand::Expr(begin), Operand::Expr(end));
        let test = init::condition(
            sema,
            Operand::Expr(expr::binary(sema, Operator::NotEqual, begin, end, site)?),
            site,
        )?;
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
        let length = if let Bound::Fixed(length) = bound {
            value::integer(sema, sema.size_type(), length.into(), site.at)
        } else {
            value::opaque(sema, sema.size_type(), site.at)
        };
        return Ok([
            range,
            expr::binary(sema, Operator::Plus, Operand::Expr(range), Operand::Expr(length), site)?,
        ]);
    }
    let has = |name| {
        range.ty.class().map_or(Ok(false), |class| {
            Ok(!lookup::in_class(sema, class, Key::Identifier(name), LookupKind::Any, site.at)?.is_nothing())
        })
    };
    let is_member = has(sym::BEGIN)? && has(sym::END)?;
    Ok([
        expr::call_by_name(sema, sym::BEGIN, None, range, is_member, site)?,
        expr::call_by_name(sema, sym::END, None, range, is_member, site)?,
    ])
}

/// The loop that it stands for.
pub(super) fn range_loop<'a>(sema: &Sema<'a>, id: StmtId) -> Answer<'a, Stmt<'a>> {
    let Node::Written(
        statement @ &ast::Stmt {
            kind:
                StmtKind::RangeFor {
                    init,
                    declaration,
                    body,
                    ..
                },
            ..
        },
        outer,
    ) = statement::node(sema, id)
    else {
        return sema.cycle(sema.global.owner);
    };
    let (range, head) = (range(sema, id)?, walk::head_scope(sema, statement, outer)?);
    let scope = walk::declaring_scope(sema, Some(declaration), head, |declared| {
        Source::RangeElement(declared, id)
    })?;
    let block = |ids: &[StmtId]| statement::made(sema, Stmt::Block(sema.slice(ids)));
    let setup: Few<_> = init
        .map(|span| statement::part_id(sema, StmtKind::Simple(span), span, head))
        .into_iter()
        .chain([statement::made(sema, Stmt::Declare(&range.variables))])
        .collect();
    let body = block(&[
        statement::made(
            sema,
            Stmt::Declare(sema.slice(&statement::local_variables(sema, declaration, scope)?)),
        ),
        statement::substatement_id(sema, body, scope)?,
    ]);
    Ok(Stmt::Loop {
        init: Some(block(&setup)),
        condition: Some(Condition {
            variable: None,
            test: range.test,
        }),
        step: Some(range.step),
        body,
        tests_first: true,
    })
}
