//! The range-based `for`, \[stmt.ranged\].

use ast::StmtKind;

use super::statement::Node;
use crate::prelude::*;

pub(super) struct Range<'a> {
    /// The range, its begin and its end.
    pub variables: [Decl<'a>; 3],
    pub test: &'a Expr<'a>,
    pub step: &'a Expr<'a>,
    pub element: &'a Expr<'a>,
}

impl<'a> Sema<'a> {
    pub(crate) fn range_element(&self, id: StmtId) -> Answer<'a, &'a Expr<'a>> {
        Ok(self.range(id)?.element)
    }

    pub(super) fn range(&self, id: StmtId) -> Answer<'a, &'a Range<'a>> {
        self.bodies.ranges.get_reentrant(id, || {
            let Node::Written(
                statement @ &ast::Stmt {
                    kind: StmtKind::RangeFor { range: span, .. },
                    ..
                },
                outer,
            ) = self.node(id)
            else {
                return self.cycle(self.global.owner);
            };
            let scope = self.head_scope(statement, outer)?;
            let site = Site { scope, at: span.start };
            let auto = self.store.auto();
            let declare = |declared, operand| {
                self.hidden_variable(
                    self.deduce_placeholder(declared, &[operand], Style::Copy, site)?,
                    operand,
                    site,
                )
            };
            let (whole, range) = declare(
                self.store.rvalue_reference(auto),
                self.operand(self.parse_expression(span, scope)?, scope)?,
            )?;
            let [begin, end] = self.range_ends(range, site)?;
            let ((first, begin), (last, end)) =
                (declare(auto, Operand::Expr(begin))?, declare(auto, Operand::Expr(end))?);
            let (begin, end) = (Operand::Expr(begin), Operand::Expr(end));
            let test = self.condition(Operand::Expr(self.binary(Operator::NotEqual, begin, end, site)?), site)?;
            Ok(self.alloc(Range {
                variables: [whole, first, last],
                test,
                step: self.unary(Operator::Increment, begin, false, site)?,
                element: self.unary(Operator::Star, begin, false, site)?,
            }))
        })
    }

    fn range_ends(&self, range: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, [&'a Expr<'a>; 2]> {
        if let TypeKind::Array(_, bound) = range.ty.kind {
            let length = if let Bound::Fixed(length) = bound {
                self.integer(self.size_type(), length.into(), site.at)
            } else {
                self.stand_in(self.size_type(), site.at)
            };
            return Ok([
                range,
                self.binary(Operator::Plus, Operand::Expr(range), Operand::Expr(length), site)?,
            ]);
        }
        let has = |name| {
            range.ty.class().map_or(Ok(false), |class| {
                Ok(!self
                    .lookup_member(class, Key::Identifier(name), Wanted::Any, site.at)?
                    .is_nothing())
            })
        };
        let is_member = has(sym::BEGIN)? && has(sym::END)?;
        Ok([
            self.call_by_name(sym::BEGIN, None, range, is_member, site)?,
            self.call_by_name(sym::END, None, range, is_member, site)?,
        ])
    }

    /// The loop that it stands for.
    pub(super) fn range_loop(&self, id: StmtId) -> Answer<'a, Stmt<'a>> {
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
        ) = self.node(id)
        else {
            return self.cycle(self.global.owner);
        };
        let (range, head) = (self.range(id)?, self.head_scope(statement, outer)?);
        let scope = self.declaring_scope(Some(declaration), head, |declared| Source::RangeElement(declared, id))?;
        let block = |ids: &[StmtId]| self.made(Stmt::Block(self.slice(ids)));
        let setup: Few<_> = init
            .map(|span| self.part_id(StmtKind::Simple(span), span, head))
            .into_iter()
            .chain([self.made(Stmt::Declare(&range.variables))])
            .collect();
        let body = block(&[
            self.made(Stmt::Declare(self.slice(&self.local_variables(declaration, scope)?))),
            self.substatement_id(body, scope)?,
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
}
