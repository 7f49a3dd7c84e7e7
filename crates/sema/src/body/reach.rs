//! Which statements a compiler makes no code for, even without optimizing: those that a constant condition or a jump
//! keeps control from.

use ast::StmtKind;

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// What a test folds to, if it is a constant.
    pub(crate) fn folded(&self, test: &'a Expr<'a>) -> Option<i128> {
        usn_constant::evaluate(self.program(), test).ok()?.integer()
    }

    /// What the condition of a selection folds to. One that cannot be typed is taken to be no constant.
    pub(super) fn folded_condition(&self, head: ast::Head, scope: Scope<'a>, is_switch: bool) -> Option<i128> {
        // In a `constexpr` function, a condition may ask whether it is being evaluated as a constant.
        let may_ask = scope.owner.has(DeclFlags::CONSTEXPR) && self.lambda(scope.owner).is_none();
        self.folded(self.test(head.condition.filter(|_| !may_ask)?, scope, is_switch).ok()?.test)
    }

    /// Whether control can jump into a statement.
    pub(super) fn holds_label(&self, statement: &ast::Stmt<'a>) -> Answer<'a, bool> {
        self.has_entry(statement, true)
    }

    fn has_entry(&self, statement: &ast::Stmt<'a>, with_cases: bool) -> Answer<'a, bool> {
        let any = |statements: &mut dyn Iterator<Item = &'a ast::Stmt<'a>>| {
            for statement in statements {
                if self.has_entry(statement, with_cases)? {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        match statement.kind {
            StmtKind::Label => Ok(true),
            StmtKind::Case { .. } | StmtKind::Default => Ok(with_cases),
            StmtKind::Compound(span) => any(&mut self.parse_block(span)?.iter()),
            StmtKind::Labelled(statements) => any(&mut statements.iter()),
            StmtKind::If { then, otherwise, .. } => any(&mut otherwise.into_iter().chain([then])),
            StmtKind::Switch { body, .. } => self.has_entry(body, false),
            StmtKind::Loop { body, .. } | StmtKind::Do { body, .. } => self.has_entry(body, with_cases),
            _ => Ok(false),
        }
    }

    /// Whether control never comes out at a statement's end.
    fn jumps_away(&self, statement: &'a ast::Stmt<'a>, outer: Scope<'a>) -> Answer<'a, bool> {
        let is_jump = |word: &Symbol| matches!(*word, sym::RETURN | sym::BREAK | sym::CONTINUE | sym::GOTO);
        match statement.kind {
            StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Goto => Ok(true),
            _ if !self.tokens.slice(statement.span).iter().any(is_jump) => Ok(false),
            StmtKind::Compound(span) => {
                Ok(!self.is_reached_after(self.parse_block(span)?, self.braced_scope(span, outer)?)?)
            }
            StmtKind::If { is_constexpr, head, then, otherwise } => {
                self.declare_through(outer, statement.span.start);
                let scope = self.head_scope(statement, outer)?;
                let jumps = |branch: Option<&'a ast::Stmt<'a>>| {
                    branch.map_or(Ok(false), |branch| self.jumps_away(branch, self.substatement_scope(branch, scope)?))
                };
                let taken = match is_constexpr {
                    true => self.taken_branch(head, scope)?,
                    false => self.folded_condition(head, scope, false).map(|value| value != 0),
                };
                taken.map_or_else(
                    || Ok(jumps(otherwise)? && jumps(Some(then))?),
                    |taken| jumps(if taken { Some(then) } else { otherwise }),
                )
            }
            _ => Ok(false),
        }
    }

    /// Whether control can reach what follows the first statements of a block.
    pub(super) fn is_reached_after(&self, before: &'a [ast::Stmt<'a>], scope: Scope<'a>) -> Answer<'a, bool> {
        for statement in before.iter().rev() {
            if self.jumps_away(statement, scope)? {
                return Ok(false);
            } else if self.holds_label(statement)? {
                break;
            }
        }
        Ok(true)
    }

    /// The statements of a `switch` that run for one value.
    pub(super) fn chosen_cases(
        &self,
        statements: &'a [ast::Stmt<'a>],
        value: i128,
        scope: Scope<'a>,
    ) -> Answer<'a, &'a [ast::Stmt<'a>]> {
        let constant = |span| self.integer_constant(self.parse_expression(span, scope)?, scope);
        let mut start = statements.iter().position(|statement| matches!(statement.kind, StmtKind::Default));
        for (index, statement) in statements.iter().enumerate() {
            match statement.kind {
                StmtKind::Case { value: first, last }
                    if (constant(first)?..=constant(last.unwrap_or(first))?).contains(&value) =>
                {
                    start = Some(index);
                }
                StmtKind::Case { .. } | StmtKind::Default => {}
                _ if self.holds_label(statement)? => return Ok(statements),
                _ => {}
            }
        }
        let rest = start.map_or(&[][..], |start| &statements[start..]);
        for (index, statement) in rest.iter().enumerate() {
            if self.jumps_away(statement, scope)? {
                return Ok(&rest[..=index]);
            }
        }
        Ok(rest)
    }
}
