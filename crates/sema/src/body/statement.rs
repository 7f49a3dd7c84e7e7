//! \[stmt.stmt\] Typed statements. Each is typed when it is first asked for, so evaluating a body types only what it
//! runs.
//!
//! ```cpp
//! template <class T> constexpr int f(T t) { if constexpr (sizeof(T) > 4) return t.size; else return t; }
//! static_assert(f(1) == 1);  // the first `return` is never typed
//! ```

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, Condition, Decl, DeclFlags, DeclKind, Expr, ExprKind, Stmt, StmtId, attempt};
use usn_syntax::ast::{self, StmtKind};

use super::range;
use super::walk::{self, Piece, PieceKind};
use crate::context::{ExprResult, Few, Scope, Sema, Site};
use crate::value::{self, Operand};
use crate::{expr, functions, init, lookup, parse, pending, variables};

/// What a [`StmtId`] stands for: syntax under a scope, or a statement that the language implies.
#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Written(&'a ast::Stmt<'a>, Scope<'a>),
    Implicit(Stmt<'a>),
}

fn add_node<'a>(sema: &Sema<'a>, node: Node<'a>) -> StmtId {
    let mut nodes = sema.body.nodes.borrow_mut();
    nodes.push(node);
    StmtId(nodes.len() as u32 - 1)
}

pub(super) fn node<'a>(sema: &Sema<'a>, id: StmtId) -> Node<'a> {
    sema.body.nodes.borrow()[id.0 as usize]
}

pub(super) fn implicit<'a>(sema: &Sema<'a>, statement: Stmt<'a>) -> StmtId {
    add_node(sema, Node::Implicit(statement))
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

pub(crate) fn of<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<StmtId>> {
    sema.body.functions.get_reentrant(function, || {
        // A constant expression that calls it instantiates all of it, wherever that stands.
        if function.has(DeclFlags::CONSTEXPR) {
            pending::mark_instantiated(sema, function);
        }
        let Some(definition) = functions::definition(sema, function)? else {
            return Ok(None);
        };
        let id = |body| part_id(sema, StmtKind::Compound(body), body, definition.prototype);
        Ok(definition.body.map(id))
    })
}

pub(crate) fn statement<'a>(sema: &Sema<'a>, id: StmtId) -> Answer<'a, Stmt<'a>> {
    match node(sema, id) {
        Node::Implicit(statement) => Ok(statement),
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
        let ids = statements.iter().map(|it| statement_id(sema, it, scope));
        sema.try_slice(ids).map(Stmt::Block)
    };
    let constant = |span| value::integer_constant(sema, parse::expression(sema, span, scope)?, scope);
    Ok(match statement.kind {
        StmtKind::Empty | StmtKind::Label => Stmt::Block(&[]),
        StmtKind::Simple(span) => match parse::block_declaration(sema, span, scope)? {
            Some(_) => Stmt::Declare(sema.slice(&local_variables(sema, span, scope)?)),
            None => Stmt::Expr(expression(sema, span, scope)?),
        },
        StmtKind::Compound(span) | StmtKind::Try { body: span, .. } => {
            all(parse::block(sema, span)?, walk::braced_scope(sema, span, scope)?)?
        }
        StmtKind::Labelled(statements) => all(statements, scope)?,
        StmtKind::If(selection) if selection.is_constexpr => {
            let is_taken = walk::taken_branch(sema, selection.head, scope)? == Some(true);
            let taken = is_taken.then_some(selection.then).or(selection.otherwise);
            let mut ids = Few::from_iter(init(selection.head));
            ids.extend(taken.map(inner).transpose()?);
            Stmt::Block(sema.slice(&ids))
        }
        StmtKind::If(selection) => Stmt::If {
            init: init(selection.head),
            condition: test(selection.head, false)?,
            then: inner(selection.then)?,
            otherwise: selection.otherwise.map(inner).transpose()?,
        },
        StmtKind::Switch { head, body } => Stmt::Switch {
            init: init(head),
            condition: test(head, true)?,
            body: inner(body)?,
        },
        StmtKind::Loop { head, step, body } => Stmt::Loop {
            init: init(head),
            condition: head.condition.map(|_| test(head, false)).transpose()?,
            step: step.map(|span| expression(sema, span, scope)).transpose()?,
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
            let site = Site::new(scope, statement.span.start);
            Stmt::Expr(expr::co_return(sema, value, site)?)
        }
    })
}

/// The variables that a simple statement declares.
pub(crate) fn local_variables<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, Few<Decl<'a>>> {
    let decls = lookup::local_decls(sema, span, scope)?.iter().copied();
    Ok(decls.filter(|decl| decl.kind == DeclKind::Variable).collect())
}

pub(super) fn expression<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> ExprResult<'a> {
    expr::check(sema, parse::expression(sema, span, scope)?, scope)
}

/// The condition of a selection or a loop, which may declare a variable, \[stmt.pre\].
pub(super) fn test<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>, is_switch: bool) -> Answer<'a, Condition<'a>> {
    lookup::declare_through(sema, scope, span.start);
    let variable = local_variables(sema, span, scope)?.first().copied();
    let site = Site::new(scope, span.start);
    let value = match variable {
        Some(variable) => expr::variable(sema, variable, site)?,
        None => expression(sema, span, scope)?,
    };
    let test = match is_switch {
        true => value::integer_operand(sema, value, scope)?,
        false => init::condition(sema, value, site)?,
    };
    Ok(Condition { variable, test })
}

/// \[stmt.return\] A local that is returned by name is moved if it can be.
fn returned<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> ExprResult<'a> {
    let operand = expr::operand(sema, parse::expression(sema, span, scope)?, scope)?;
    let site = Site::new(scope, span.start);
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
        _ => init::by_copy(sema, result, operand, site),
    }
}

/// \[GNU\] `({ … })`, whose value is that of its last statement.
pub(crate) fn statement_expression<'a>(sema: &Sema<'a>, body: Span, site: Site<'a>) -> ExprResult<'a> {
    let mut ty = sema.void();
    if let Some(last) = parse::block(sema, body)?.last()
        && let scope = walk::braced_scope(sema, body, site.scope)?
        && let Stmt::Expr(value) = statement(sema, statement_id(sema, last, scope)?)?
    {
        ty = sema.store.decayed(value.ty);
    }
    let id = part_id(sema, StmtKind::Compound(body), body, site.scope);
    Ok(value::typed(sema, ExprKind::Statements(id), ty, site.at))
}

/// The declaration that a piece is, if it is one.
pub(crate) fn piece_declaration<'a>(sema: &Sema<'a>, piece: Piece<'a>) -> Answer<'a, Option<&'a ast::Declaration<'a>>> {
    match piece.kind {
        PieceKind::Simple | PieceKind::Condition => parse::block_declaration(sema, piece.span, piece.scope),
        _ => Ok(None),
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
        PieceKind::Simple | PieceKind::Expression => exprs.push(expression(sema, span, scope)?),
        PieceKind::Value => exprs.push(value::prvalue(sema, expression(sema, span, scope)?)),
        PieceKind::Condition => {
            let is_switch = sema.tokens.before(opening_of(sema, span)) == sym::SWITCH;
            let condition = test(sema, span, scope, is_switch)?;
            variables.extend(condition.variable);
            exprs.push(condition.test);
        }
        PieceKind::Constant(value) => exprs.push(value::prvalue(sema, expr::check(sema, value, scope)?)),
        PieceKind::CoReturn => {
            let value = (!span.is_empty()).then(|| parse::expression(sema, span, scope));
            exprs.push(expr::co_return(sema, value.transpose()?, Site::new(scope, span.start))?)
        }
        PieceKind::Return if span.is_empty() => {}
        PieceKind::Return if piece.is_discarded => exprs.push(expression(sema, span, scope)?),
        PieceKind::Return => exprs.push(returned(sema, span, scope)?),
        PieceKind::Range(id) => {
            let range = range::range(sema, id)?;
            variables.extend(range.variables);
            exprs.extend([range.test, range.step, range.element]);
        }
        PieceKind::Initializer(initializer) => {
            if let Some(class) = scope.owner.class() {
                exprs.push(init::written_initialization(sema, class, initializer, scope)?);
            }
        }
    }
    for &variable in &variables {
        exprs.extend(variables::initializer(sema, variable)?);
    }
    Ok((variables, exprs))
}

/// The `(` whose `)` ends a condition. The condition of a `for` ends otherwise.
fn opening_of(sema: &Sema, condition: Span) -> Pos {
    match sema.tokens.at(condition.end) {
        sym::R_PAREN => sema.tokens.partner(condition.end),
        _ => condition.start,
    }
}
