//! Typed statements, \[stmt.stmt\], each made when it is first asked for.

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, Condition, Decl, DeclFlags, DeclKind, Expr, ExprKind, Stmt, StmtId, attempt};
use usn_syntax::ast::{self, StmtKind};

use super::range;
use super::walk::{self, Piece, PieceKind};
use crate::context::{Few, Scope, Sema, Site};
use crate::init::{self, Style};
use crate::value::{self, Operand};
use crate::{expr, functions, lookup, parse, pending, variables};

#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Written(&'a ast::Stmt<'a>, Scope<'a>),
    Made(Stmt<'a>),
}

fn add_node<'a>(sema: &Sema<'a>, node: Node<'a>) -> StmtId {
    let mut nodes = sema.body.nodes.borrow_mut();
    nodes.push(node);
    StmtId(nodes.len() as u32 - 1)
}

pub(super) fn node<'a>(sema: &Sema<'a>, id: StmtId) -> Node<'a> {
    sema.body.nodes.borrow()[id.0 as usize]
}

pub(super) fn made<'a>(sema: &Sema<'a>, statement: Stmt<'a>) -> StmtId {
    add_node(sema, Node::Made(statement))
}

pub(super) fn statement_id<'a>(sema: &Sema<'a>, statement: &'a ast::Stmt<'a>, scope: Scope<'a>) -> Answer<'a, StmtId> {
    sema.body.ids.get_reentrant((scope, statement), || {
        Ok(add_node(sema, Node::Written(statement, scope)))
    })
}

pub(super) fn substatement_id<'a>(
    sema: &Sema<'a>,
    statement: &'a ast::Stmt<'a>,
    outer: Scope<'a>,
) -> Answer<'a, StmtId> {
    statement_id(sema, statement, walk::substatement_scope(sema, statement, outer)?)
}

/// A statement that stands for part of another's syntax.
pub(super) fn part_id<'a>(sema: &Sema<'a>, kind: StmtKind<'a>, span: Span, scope: Scope<'a>) -> StmtId {
    add_node(sema, Node::Written(sema.alloc(ast::Stmt { kind, span }), scope))
}

pub(crate) fn body<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<StmtId>> {
    sema.body.functions.get_reentrant(function, || {
        // A constant expression that calls it instantiates all of it, wherever that stands.
        if function.has(DeclFlags::CONSTEXPR) {
            pending::mark_instantiated(sema, function);
        }
        Ok(functions::definition(sema, function)?.and_then(|definition| {
            definition
                .body
                .map(|body| part_id(sema, StmtKind::Compound(body), body, definition.prototype))
        }))
    })
}

pub(crate) fn statement<'a>(sema: &Sema<'a>, id: StmtId) -> Answer<'a, Stmt<'a>> {
    match node(sema, id) {
        Node::Made(statement) => Ok(statement),
        Node::Written(statement, scope) => sema.body.statements.get_reentrant(id, || {
            sema.instantiating(scope.owner, || type_statement(sema, id, statement, scope))
        }),
    }
}

fn type_statement<'a>(
    sema: &Sema<'a>,
    id: StmtId,
    statement: &'a ast::Stmt<'a>,
    outer: Scope<'a>,
) -> Answer<'a, Stmt<'a>> {
    lookup::declare_through(sema, outer, statement.span.start);
    let scope = walk::head_scope(sema, statement, outer)?;
    let init = |head: ast::Head| head.init.map(|span| part_id(sema, StmtKind::Simple(span), span, scope));
    let test = |head: ast::Head, is_switch| test(sema, head.condition.unwrap_or_default(), scope, is_switch);
    let inner = |statement| substatement_id(sema, statement, scope);
    let all = |statements: &'a [ast::Stmt<'a>], scope| {
        let ids = statements
            .iter()
            .map(|statement| statement_id(sema, statement, scope))
            .collect::<Answer<Vec<_>>>()?;
        Ok(Stmt::Block(sema.slice(&ids)))
    };
    let constant = |span| value::integer_constant(sema, parse::expression(sema, span, scope)?, scope);
    Ok(match statement.kind {
        StmtKind::Empty | StmtKind::Label => Stmt::Block(&[]),
        StmtKind::Simple(span) => match parse::block_declaration(sema, span, scope)? {
            Some(_) => Stmt::Declare(sema.slice(&local_variables(sema, span, scope)?)),
            None => Stmt::Expr(expr::check(sema, parse::expression(sema, span, scope)?, scope)?),
        },
        StmtKind::Compound(span) | StmtKind::Try { body: span, .. } => {
            all(parse::block(sema, span)?, walk::braced_scope(sema, span, scope)?)?
        }
        StmtKind::Labelled(statements) => all(statements, scope)?,
        StmtKind::If {
            is_constexpr: true,
            head,
            then,
            otherwise,
        } => {
            let taken = if walk::taken_branch(sema, head, scope)? == Some(true) {
                Some(then)
            } else {
                otherwise
            };
            Stmt::Block(
                sema.slice(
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
                .map(|span| expr::check(sema, parse::expression(sema, span, scope)?, scope))
                .transpose()?,
            body: inner(body)?,
            tests_first: true,
        },
        StmtKind::Do { body, condition } => Stmt::Loop {
            init: None,
            condition: Some(self::test(sema, condition, scope, false)?),
            step: None,
            body: inner(body)?,
            tests_first: false,
        },
        StmtKind::RangeFor { .. } => range::range_loop(sema, id)?,
        StmtKind::Case { value, last } => Stmt::Case(constant(value)?, constant(last.unwrap_or(value))?),
        StmtKind::Default => Stmt::Default,
        StmtKind::Break => Stmt::Break,
        StmtKind::Continue => Stmt::Continue,
        StmtKind::Goto => Stmt::Goto,
        StmtKind::Return(value) => Stmt::Return(value.map(|span| returned(sema, span, scope)).transpose()?),
        StmtKind::CoReturn(value) => {
            let value = value.map(|span| parse::expression(sema, span, scope)).transpose()?;
            Stmt::Expr(expr::co_return(sema, value, Site::new(scope, statement.span.start))?)
        }
    })
}

/// The variables that a simple statement declares.
pub(crate) fn local_variables<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, Few<Decl<'a>>> {
    Ok(lookup::local_decls(sema, span, scope)?
        .iter()
        .copied()
        .filter(|decl| decl.kind == DeclKind::Variable)
        .collect())
}

pub(super) fn test<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>, is_switch: bool) -> Answer<'a, Condition<'a>> {
    lookup::declare_through(sema, scope, span.start);
    let (variable, site) = (
        local_variables(sema, span, scope)?.first().copied(),
        Site::new(scope, span.start),
    );
    let value = variable.map_or_else(
        || expr::check(sema, parse::expression(sema, span, scope)?, scope),
        |variable| expr::variable(sema, variable, site),
    )?;
    Ok(Condition {
        variable,
        test: if is_switch {
            value::integer_operand(sema, value, scope)?
        } else {
            init::condition(sema, Operand::Expr(value), site)?
        },
    })
}

/// A local that is returned by name is moved if it can be, \[class.copy.elision\].
fn returned<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, &'a Expr<'a>> {
    let (operand, site) = (
        expr::operand(sema, parse::expression(sema, span, scope)?, scope)?,
        Site::new(scope, span.start),
    );
    let result = functions::result_type(sema, scope.owner)?;
    match operand {
        Operand::Expr(value) if result.is_void() => Ok(value),
        Operand::Expr(local)
            if local.ty.is_class()
                && !result.is_reference()
                && let Some(xvalue) = expr::implicitly_moved(sema, local)?
                && let Some(moved) = attempt(init::by_copy(sema, result, xvalue, site))? =>
        {
            Ok(moved)
        }
        _ => init::initialize(sema, result, operand, Style::Copy, site),
    }
}

/// GNU `({ … })`, whose value is that of its last statement.
pub(crate) fn statement_expression<'a>(sema: &Sema<'a>, body: Span, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
    let last = parse::block(sema, body)?
        .last()
        .map(|last| {
            statement(
                sema,
                statement_id(sema, last, walk::braced_scope(sema, body, site.scope)?)?,
            )
        })
        .transpose()?;
    let ty = if let Some(Stmt::Expr(value)) = last {
        sema.store.decayed(value.ty)
    } else {
        sema.void()
    };
    Ok(value::typed(
        sema,
        ExprKind::Statements(part_id(sema, StmtKind::Compound(body), body, site.scope)),
        ty,
        site.at,
    ))
}

pub(crate) fn piece_declaration<'a>(sema: &Sema<'a>, piece: Piece<'a>) -> Answer<'a, Option<&'a ast::Declaration<'a>>> {
    if matches!(piece.kind, PieceKind::Simple | PieceKind::Condition) {
        parse::block_declaration(sema, piece.span, piece.scope)
    } else {
        Ok(None)
    }
}

/// The variables that a piece declares, and everything that it evaluates.
pub(crate) fn type_piece<'a>(sema: &Sema<'a>, piece: Piece<'a>) -> Answer<'a, (Few<Decl<'a>>, Few<&'a Expr<'a>>)> {
    let Piece { span, scope, .. } = piece;
    let (mut variables, mut exprs) = (Few::new(), Few::new());
    match piece.kind {
        PieceKind::Simple if parse::block_declaration(sema, span, scope)?.is_some() => {
            variables = local_variables(sema, span, scope)?
        }
        PieceKind::Simple | PieceKind::Expression => {
            exprs.push(expr::check(sema, parse::expression(sema, span, scope)?, scope)?)
        }
        PieceKind::Value => exprs.push(value::prvalue(
            sema,
            expr::check(sema, parse::expression(sema, span, scope)?, scope)?,
        )),
        PieceKind::Condition => {
            let condition = test(
                sema,
                span,
                scope,
                sema.tokens.before(opening_of(sema, span)) == sym::SWITCH,
            )?;
            variables.extend(condition.variable);
            exprs.push(condition.test);
        }
        PieceKind::Constant(value) => exprs.push(value::prvalue(sema, expr::check(sema, value, scope)?)),
        PieceKind::CoReturn => {
            let value = if span.is_empty() {
                None
            } else {
                Some(parse::expression(sema, span, scope)?)
            };
            exprs.push(expr::co_return(sema, value, Site::new(scope, span.start))?)
        }
        PieceKind::Return if span.is_empty() => {}
        PieceKind::Return if piece.is_discarded => {
            exprs.push(expr::check(sema, parse::expression(sema, span, scope)?, scope)?)
        }
        PieceKind::Return => exprs.push(returned(sema, span, scope)?),
        PieceKind::Range(id) => {
            let range = range::range(sema, id)?;
            variables.extend(range.variables);
            exprs.extend([range.test, range.step, range.element]);
        }
        PieceKind::Initializer(initializer) => exprs.extend(
            scope
                .owner
                .class()
                .map(|class| init::written_initialization(sema, class, initializer, scope))
                .transpose()?,
        ),
    }
    for &variable in &variables {
        exprs.extend(variables::initializer(sema, variable)?);
    }
    Ok((variables, exprs))
}

/// The parenthesis that a condition ends at was opened here.
fn opening_of(sema: &Sema, condition: Span) -> Pos {
    if sema.tokens.at(condition.end) == sym::R_PAREN {
        sema.tokens.partner(condition.end)
    } else {
        condition.start
    }
}
