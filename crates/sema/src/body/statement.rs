//! Typed statements, \[stmt.stmt\], each made when it is first asked for.

use ast::StmtKind;

use super::{Piece, PieceKind};
use crate::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Written(&'a ast::Stmt<'a>, Scope<'a>),
    Made(Stmt<'a>),
}

impl<'a> Sema<'a> {
    fn add_node(&self, node: Node<'a>) -> StmtId {
        let mut nodes = self.bodies.nodes.borrow_mut();
        nodes.push(node);
        StmtId(nodes.len() as u32 - 1)
    }

    pub(super) fn node(&self, id: StmtId) -> Node<'a> {
        self.bodies.nodes.borrow()[id.0 as usize]
    }

    pub(super) fn made(&self, statement: Stmt<'a>) -> StmtId {
        self.add_node(Node::Made(statement))
    }

    pub(super) fn statement_id(&self, statement: &'a ast::Stmt<'a>, scope: Scope<'a>) -> Answer<'a, StmtId> {
        self.bodies.ids.get_reentrant(
            (scope, statement),
            || Ok(self.add_node(Node::Written(statement, scope))),
        )
    }

    pub(super) fn substatement_id(&self, statement: &'a ast::Stmt<'a>, outer: Scope<'a>) -> Answer<'a, StmtId> {
        self.statement_id(statement, self.substatement_scope(statement, outer)?)
    }

    /// A statement that stands for part of another's syntax.
    pub(super) fn part_id(&self, kind: StmtKind<'a>, span: Span, scope: Scope<'a>) -> StmtId {
        self.add_node(Node::Written(self.alloc(ast::Stmt { kind, span }), scope))
    }

    pub(crate) fn body(&self, function: Decl<'a>) -> Answer<'a, Option<StmtId>> {
        self.bodies.functions.get_reentrant(function, || {
            // A constant expression that calls it instantiates all of it, wherever that stands.
            if function.has(DeclFlags::CONSTEXPR) {
                self.mark_instantiated(function);
            }
            Ok(self.definition(function)?.and_then(|definition| {
                definition
                    .body
                    .map(|body| self.part_id(StmtKind::Compound(body), body, definition.prototype))
            }))
        })
    }

    pub(crate) fn statement(&self, id: StmtId) -> Answer<'a, Stmt<'a>> {
        match self.node(id) {
            Node::Made(statement) => Ok(statement),
            Node::Written(statement, scope) => self.bodies.statements.get_reentrant(id, || {
                self.instantiating(scope.owner, || self.type_statement(id, statement, scope))
            }),
        }
    }

    fn type_statement(&self, id: StmtId, statement: &'a ast::Stmt<'a>, outer: Scope<'a>) -> Answer<'a, Stmt<'a>> {
        self.declare_through(outer, statement.span.start);
        let scope = self.head_scope(statement, outer)?;
        let init = |head: ast::Head| head.init.map(|span| self.part_id(StmtKind::Simple(span), span, scope));
        let test = |head: ast::Head, is_switch| self.test(head.condition.unwrap_or_default(), scope, is_switch);
        let inner = |statement| self.substatement_id(statement, scope);
        let all = |statements: &'a [ast::Stmt<'a>], scope| {
            let ids = statements
                .iter()
                .map(|statement| self.statement_id(statement, scope))
                .collect::<Answer<Vec<_>>>()?;
            Ok(Stmt::Block(self.slice(&ids)))
        };
        let constant = |span| self.integer_constant(self.parse_expression(span, scope)?, scope);
        Ok(match statement.kind {
            StmtKind::Empty | StmtKind::Label => Stmt::Block(&[]),
            StmtKind::Simple(span) => match self.parse_block_declaration(span, scope)? {
                Some(_) => Stmt::Declare(self.slice(&self.local_variables(span, scope)?)),
                None => Stmt::Expr(self.expr(self.parse_expression(span, scope)?, scope)?),
            },
            StmtKind::Compound(span) | StmtKind::Try { body: span, .. } => {
                all(self.parse_block(span)?, self.braced_scope(span, scope)?)?
            }
            StmtKind::Labelled(statements) => all(statements, scope)?,
            StmtKind::If {
                is_constexpr: true,
                head,
                then,
                otherwise,
            } => {
                let taken = if self.taken_branch(head, scope)? == Some(true) {
                    Some(then)
                } else {
                    otherwise
                };
                Stmt::Block(
                    self.slice(
                        &init(head)
                            .into_iter()
                            .chain(taken.map(inner).transpose()?)
                            .collect::<Few<_>>(),
                    ),
                )
            }
            StmtKind::If {
                head, then, otherwise, ..
            } => Stmt::If {
                init: init(head),
                condition: test(head, false)?,
                then: inner(then)?,
                otherwise: otherwise.map(inner).transpose()?,
            },
            StmtKind::Switch { head, body } => Stmt::Switch {
                init: init(head),
                condition: test(head, true)?,
                body: inner(body)?,
            },
            StmtKind::Loop { head, step, body } => Stmt::Loop {
                init: init(head),
                condition: head.condition.map(|_| test(head, false)).transpose()?,
                step: step
                    .map(|span| self.expr(self.parse_expression(span, scope)?, scope))
                    .transpose()?,
                body: inner(body)?,
                tests_first: true,
            },
            StmtKind::Do { body, condition } => Stmt::Loop {
                init: None,
                condition: Some(self.test(condition, scope, false)?),
                step: None,
                body: inner(body)?,
                tests_first: false,
            },
            StmtKind::RangeFor { .. } => self.range_loop(id)?,
            StmtKind::Case { value, last } => Stmt::Case(constant(value)?, constant(last.unwrap_or(value))?),
            StmtKind::Default => Stmt::Default,
            StmtKind::Break => Stmt::Break,
            StmtKind::Continue => Stmt::Continue,
            StmtKind::Goto => Stmt::Goto,
            StmtKind::Return(value) => Stmt::Return(value.map(|span| self.returned(span, scope)).transpose()?),
            StmtKind::CoReturn(value) => {
                let value = value.map(|span| self.parse_expression(span, scope)).transpose()?;
                Stmt::Expr(self.co_return(
                    value,
                    Site {
                        scope,
                        at: statement.span.start,
                    },
                )?)
            }
        })
    }

    /// The variables that a simple statement declares.
    pub(crate) fn local_variables(&self, span: Span, scope: Scope<'a>) -> Answer<'a, Few<Decl<'a>>> {
        Ok(self
            .local_decls(span, scope)?
            .iter()
            .copied()
            .filter(|decl| decl.kind == DeclKind::Variable)
            .collect())
    }

    pub(super) fn test(&self, span: Span, scope: Scope<'a>, is_switch: bool) -> Answer<'a, Condition<'a>> {
        self.declare_through(scope, span.start);
        let (variable, site) = (
            self.local_variables(span, scope)?.first().copied(),
            Site { scope, at: span.start },
        );
        let value = variable.map_or_else(
            || self.expr(self.parse_expression(span, scope)?, scope),
            |variable| self.variable(variable, site),
        )?;
        Ok(Condition {
            variable,
            test: if is_switch {
                self.integer_operand(value, scope)?
            } else {
                self.condition(Operand::Expr(value), site)?
            },
        })
    }

    /// A local that is returned by name is moved if it can be, \[class.copy.elision\].
    fn returned(&self, span: Span, scope: Scope<'a>) -> Answer<'a, &'a Expr<'a>> {
        let (operand, site) = (
            self.operand(self.parse_expression(span, scope)?, scope)?,
            Site { scope, at: span.start },
        );
        let result = self.result_type(scope.owner)?;
        match operand {
            Operand::Expr(value) if result.is_void() => Ok(value),
            Operand::Expr(
                local @ &Expr {
                    kind: ExprKind::Variable(variable),
                    ..
                },
            ) if local.ty.is_class()
                && !result.is_reference()
                && variable.has(DeclFlags::AUTOMATIC)
                && !self.type_of(variable)?.is_lvalue_reference()
                && let Some(moved) = attempt(self.initialize(
                    result,
                    Operand::Expr(self.with_category(local, Category::Xvalue)),
                    Style::Copy,
                    site,
                ))? =>
            {
                Ok(moved)
            }
            _ => self.initialize(result, operand, Style::Copy, site),
        }
    }

    /// GNU `({ … })`, whose value is that of its last statement.
    pub(crate) fn statement_expression(&self, body: Span, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let last = self
            .parse_block(body)?
            .last()
            .map(|last| self.statement(self.statement_id(last, self.braced_scope(body, site.scope)?)?))
            .transpose()?;
        let ty = if let Some(Stmt::Expr(value)) = last {
            self.store.decayed(value.ty)
        } else {
            self.builtin(Builtin::Void)
        };
        Ok(self.typed(
            ExprKind::Statements(self.part_id(StmtKind::Compound(body), body, site.scope)),
            ty,
            site.at,
        ))
    }

    pub(crate) fn piece_declaration(&self, piece: Piece<'a>) -> Answer<'a, Option<&'a ast::Declaration<'a>>> {
        if matches!(piece.kind, PieceKind::Simple | PieceKind::Condition) {
            self.parse_block_declaration(piece.span, piece.scope)
        } else {
            Ok(None)
        }
    }

    /// The variables that a piece declares, and everything that it evaluates.
    pub(crate) fn type_piece(&self, piece: Piece<'a>) -> Answer<'a, (Few<Decl<'a>>, Few<&'a Expr<'a>>)> {
        let Piece { span, scope, .. } = piece;
        let (mut variables, mut exprs) = (Few::new(), Few::new());
        match piece.kind {
            PieceKind::Simple if self.parse_block_declaration(span, scope)?.is_some() => {
                variables = self.local_variables(span, scope)?
            }
            PieceKind::Simple | PieceKind::Expression => {
                exprs.push(self.expr(self.parse_expression(span, scope)?, scope)?)
            }
            PieceKind::Value => exprs.push(self.prvalue(self.expr(self.parse_expression(span, scope)?, scope)?)),
            PieceKind::Condition => {
                let condition = self.test(span, scope, self.tokens.before(self.opening_of(span)) == sym::SWITCH)?;
                variables.extend(condition.variable);
                exprs.push(condition.test);
            }
            PieceKind::Constant(value) => exprs.push(self.prvalue(self.expr(value, scope)?)),
            PieceKind::CoReturn => {
                let value = if span.is_empty() {
                    None
                } else {
                    Some(self.parse_expression(span, scope)?)
                };
                exprs.push(self.co_return(value, Site { scope, at: span.start })?)
            }
            PieceKind::Return if span.is_empty() => {}
            PieceKind::Return if piece.is_discarded => {
                exprs.push(self.expr(self.parse_expression(span, scope)?, scope)?)
            }
            PieceKind::Return => exprs.push(self.returned(span, scope)?),
            PieceKind::Range(id) => {
                let range = self.range(id)?;
                variables.extend(range.variables);
                exprs.extend([range.test, range.step, range.element]);
            }
            PieceKind::Initializer(initializer) => exprs.extend(
                scope
                    .owner
                    .class()
                    .map(|class| self.written_initialization(class, initializer, scope))
                    .transpose()?,
            ),
        }
        for &variable in &variables {
            exprs.extend(self.initializer(variable)?);
        }
        Ok((variables, exprs))
    }

    /// The parenthesis that a condition ends at was opened here.
    fn opening_of(&self, condition: Span) -> Pos {
        if self.tokens.at(condition.end) == sym::R_PAREN {
            self.tokens.partner(condition.end)
        } else {
            condition.start
        }
    }
}
