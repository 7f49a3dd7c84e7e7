//! Which statements a compiler makes no code for, even without optimizing: those that a constant condition or a jump
//! keeps control from.

use ast::StmtKind;

use crate::prelude::*;

/// The builtins that no code is made after. `__builtin_trap` is not one.
const LAST_BUILTINS: [&str; 2] = ["__builtin_unreachable", "__builtin_abort"];

impl<'a> Sema<'a> {
    /// What a test folds to, if it is a constant.
    pub(crate) fn folded(&self, test: &'a Expr<'a>) -> Answer<'a, Option<i128>> {
        Ok(attempt(usn_constant::fold(self.program(), test))?.and_then(Value::integer))
    }

    /// What the condition of a selection folds to.
    pub(super) fn folded_condition(
        &self,
        head: ast::Head,
        scope: Scope<'a>,
        is_switch: bool,
    ) -> Answer<'a, Option<i128>> {
        head.condition.map_or(Ok(None), |condition| {
            self.folded(self.test(condition, scope, is_switch)?.test)
        })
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
        let may_jump = |at: Pos| {
            matches!(
                self.tokens.at(at),
                sym::RETURN | sym::BREAK | sym::CONTINUE | sym::GOTO | sym::THROW
            ) || self.is_noreturn_name(self.tokens.at(at))
        };
        match statement.kind {
            StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Goto => Ok(true),
            StmtKind::Loop { head, body, .. } if !self.tokens.slice(body.span).contains(&sym::BREAK) => {
                self.declare_through(outer, statement.span.start);
                let (is_while, scope) = (
                    self.tokens.at(statement.span.start) == sym::WHILE,
                    self.head_scope(statement, outer)?,
                );
                Ok(head.condition.is_none()
                    || is_while
                        && self
                            .folded_condition(head, scope, false)?
                            .is_some_and(|value| value != 0))
            }
            _ if !statement.span.positions().any(may_jump) => Ok(false),
            StmtKind::Simple(span) => self.never_returns(span, outer),
            StmtKind::Compound(span) => {
                Ok(!self.is_reached_after(self.parse_block(span)?, true, self.braced_scope(span, outer)?)?)
            }
            StmtKind::If {
                is_constexpr,
                head,
                then,
                otherwise,
            } => {
                self.declare_through(outer, statement.span.start);
                let scope = self.head_scope(statement, outer)?;
                let jumps = |branch: Option<&'a ast::Stmt<'a>>| {
                    branch.map_or(Ok(false), |branch| {
                        self.jumps_away(branch, self.substatement_scope(branch, scope)?)
                    })
                };
                let taken = match is_constexpr {
                    true => self.taken_branch(head, scope)?,
                    false => self.folded_condition(head, scope, false)?.map(|value| value != 0),
                };
                taken.map_or_else(
                    || Ok(jumps(otherwise)? && jumps(Some(then))?),
                    |taken| jumps(if taken { Some(then) } else { otherwise }),
                )
            }
            _ => Ok(false),
        }
    }

    /// Whether a simple statement is a `throw`, or the call of a function that does not return.
    fn never_returns(&self, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
        self.declare_through(scope, span.start);
        if self.parse_block_declaration(span, scope)?.is_some() {
            return Ok(false);
        }
        Ok(match self.expr(self.parse_expression(span, scope)?, scope)?.kind {
            ExprKind::Runtime(keyword, _) => keyword == sym::THROW,
            ExprKind::Builtin(name, _) => LAST_BUILTINS.contains(&self.text(name)),
            ExprKind::Call { function, .. } => self.attributes(function)?.iter().any(|it| it.name == "noreturn"),
            _ => false,
        })
    }

    /// Whether some function of this name may be marked `noreturn`.
    fn is_noreturn_name(&self, name: Symbol) -> bool {
        self.bodies
            .noreturn
            .get_or_init(|| self.names_marked("noreturn"))
            .contains(&name)
            || LAST_BUILTINS.contains(&self.text(name))
    }

    /// Whether control can reach what follows some statements of a block, given whether it reaches them.
    pub(super) fn is_reached_after(
        &self,
        statements: &'a [ast::Stmt<'a>],
        is_reached: bool,
        scope: Scope<'a>,
    ) -> Answer<'a, bool> {
        for statement in statements.iter().rev() {
            if self.jumps_away(statement, scope)? {
                return Ok(false);
            } else if self.holds_label(statement)? {
                return Ok(true);
            }
        }
        Ok(is_reached)
    }

    /// The statements of a `switch` that run for one value.
    pub(super) fn chosen_cases(
        &self,
        statements: &'a [ast::Stmt<'a>],
        value: i128,
        scope: Scope<'a>,
    ) -> Answer<'a, &'a [ast::Stmt<'a>]> {
        let constant = |span| self.integer_constant(self.parse_expression(span, scope)?, scope);
        let mut start = statements
            .iter()
            .position(|statement| matches!(statement.kind, StmtKind::Default));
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
