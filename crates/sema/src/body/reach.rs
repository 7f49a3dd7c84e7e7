//! \[Clang\] The statements that get no code even without optimizing: those that a constant condition or a jump keeps
//! control from. The host registers no kernel for a launch in one.
//!
//! ```cpp
//! void f() { if (false) kernel<int><<<1, 1>>>(); }              // instantiated, but not emitted
//! void g() { if (false) { again: kernel<long><<<1, 1>>>(); } }  // emitted, since a `goto` could reach it
//! ```

use usn_base::{Span, Symbol, sym};
use usn_model::{Answer, Expr, ExprKind, Value, attempt};
use usn_search::Leaf;
use usn_syntax::ast::{self, StmtKind};

use super::{statement, walk};
use crate::context::{Scope, Sema, any};
use crate::{attributes, lookup, parse, value};

/// The builtins that no code is made after. `__builtin_trap` is not one.
const NORETURN_BUILTINS: [&str; 2] = ["__builtin_unreachable", "__builtin_abort"];

/// The value of a test, if it folds to a constant.
pub(crate) fn folded<'a>(sema: &Sema<'a>, test: &'a Expr<'a>) -> Answer<'a, Option<i128>> {
    Ok(attempt(usn_constant::fold(sema.program(), test))?.and_then(Value::integer))
}

/// What the condition of a selection folds to.
pub(super) fn folded_condition<'a>(
    sema: &Sema<'a>,
    head: ast::Head,
    scope: Scope<'a>,
    is_switch: bool,
) -> Answer<'a, Option<i128>> {
    let Some(condition) = head.condition else {
        return Ok(None);
    };
    folded(sema, statement::test(sema, condition, scope, is_switch)?.test)
}

/// Whether control can jump into a statement.
pub(super) fn holds_label<'a>(sema: &Sema<'a>, statement: &ast::Stmt<'a>) -> Answer<'a, bool> {
    has_jump_target(sema, statement, true)
}

#[usn_base::recursive]
fn has_jump_target<'a>(sema: &Sema<'a>, statement: &ast::Stmt<'a>, with_cases: bool) -> Answer<'a, bool> {
    let any = |statements: &mut dyn Iterator<Item = &'a ast::Stmt<'a>>| {
        any(statements, |it| has_jump_target(sema, it, with_cases))
    };
    match statement.kind {
        StmtKind::Label => Ok(true),
        StmtKind::Case { .. } | StmtKind::Default => Ok(with_cases),
        StmtKind::Compound(span) => any(&mut parse::block(sema, span)?.iter()),
        StmtKind::Labelled(statements) => any(&mut statements.iter()),
        StmtKind::If(&ast::If { then, otherwise, .. }) => any(&mut otherwise.into_iter().chain([then])),
        StmtKind::Switch { body, .. } => has_jump_target(sema, body, false),
        StmtKind::Loop { body, .. } | StmtKind::Do { body, .. } => has_jump_target(sema, body, with_cases),
        _ => Ok(false),
    }
}

/// Whether control never comes out at a statement's end.
#[usn_base::recursive]
fn jumps_away<'a>(sema: &Sema<'a>, statement: &'a ast::Stmt<'a>, outer: Scope<'a>) -> Answer<'a, bool> {
    let may_jump = |&token: &Symbol| {
        matches!(token, sym::RETURN | sym::BREAK | sym::CONTINUE | sym::GOTO | sym::THROW)
            || is_noreturn_name(sema, token)
    };
    match statement.kind {
        StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Goto => Ok(true),
        StmtKind::Loop { head, body, .. } if !sema.tokens.slice(body.span).contains(&sym::BREAK) => {
            lookup::declare_through(sema, outer, statement.span.start);
            let is_while = sema.tokens.at(statement.span.start) == sym::WHILE;
            let scope = walk::head_scope(sema, statement, outer)?;
            Ok(head.condition.is_none()
                || is_while && folded_condition(sema, head, scope, false)?.is_some_and(|value| value != 0))
        }
        _ if !sema.tokens.slice(statement.span).iter().any(may_jump) => Ok(false),
        StmtKind::Simple(span) => never_returns(sema, span, outer),
        StmtKind::Compound(span) => {
            let statements = parse::block(sema, span)?;
            let scope = walk::braced_scope(sema, span, outer)?;
            Ok(!is_reached_after(sema, statements, true, scope)?)
        }
        StmtKind::If(selection) => {
            lookup::declare_through(sema, outer, statement.span.start);
            let scope = walk::head_scope(sema, statement, outer)?;
            let jumps = |branch| jumps_away(sema, branch, walk::substatement_scope(sema, branch, scope)?);
            let taken = match selection.is_constexpr {
                true => walk::taken_branch(sema, selection.head, scope)?,
                false => folded_condition(sema, selection.head, scope, false)?.map(|value| value != 0),
            };
            match taken {
                Some(true) => jumps(selection.then),
                Some(false) => any(selection.otherwise, jumps),
                None => Ok(any(selection.otherwise, jumps)? && jumps(selection.then)?),
            }
        }
        _ => Ok(false),
    }
}

/// Whether a simple statement is a `throw`, or the call of a function that does not return.
fn never_returns<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
    lookup::declare_through(sema, scope, span.start);
    if parse::block_declaration(sema, span, scope)?.is_some() {
        return Ok(false);
    }
    Ok(match statement::expression(sema, span, scope)?.kind {
        ExprKind::Runtime(keyword, _) => keyword == sym::THROW,
        ExprKind::Builtin(name, _) => NORETURN_BUILTINS.contains(&sema.text(name)),
        ExprKind::Call { function, .. } => attributes::of(sema, function)?.iter().any(|it| it.name == "noreturn"),
        _ => false,
    })
}

/// Whether some function of this name may be marked `noreturn`.
fn is_noreturn_name(sema: &Sema, name: Symbol) -> bool {
    let marked = sema.body.noreturn.get_or_init(|| {
        let places = sema.occurrences().of_attribute("noreturn");
        places
            .flat_map(|at| Leaf::at(sema, at))
            .filter_map(|leaf| leaf.name())
            .collect()
    });
    marked.contains(&name) || NORETURN_BUILTINS.contains(&sema.text(name))
}

/// Whether control can reach what follows some statements of a block, given whether it reaches them.
pub(super) fn is_reached_after<'a>(
    sema: &Sema<'a>,
    statements: &'a [ast::Stmt<'a>],
    is_reached: bool,
    scope: Scope<'a>,
) -> Answer<'a, bool> {
    for statement in statements.iter().rev() {
        if jumps_away(sema, statement, scope)? {
            return Ok(false);
        } else if holds_label(sema, statement)? {
            return Ok(true);
        }
    }
    Ok(is_reached)
}

/// The statements of a `switch` that run for one value.
pub(super) fn chosen_cases<'a>(
    sema: &Sema<'a>,
    statements: &'a [ast::Stmt<'a>],
    value: i128,
    scope: Scope<'a>,
) -> Answer<'a, &'a [ast::Stmt<'a>]> {
    let constant = |span| value::integer_constant(sema, parse::expression(sema, span, scope)?, scope);
    let mut start = statements.iter().position(|it| matches!(it.kind, StmtKind::Default));
    for (index, statement) in statements.iter().enumerate() {
        match statement.kind {
            StmtKind::Case { value: first, last }
                if (constant(first)?..=constant(last.unwrap_or(first))?).contains(&value) =>
            {
                start = Some(index);
            }
            StmtKind::Case { .. } | StmtKind::Default => {}
            _ if holds_label(sema, statement)? => return Ok(statements),
            _ => {}
        }
    }
    let rest = start.map_or(&[][..], |start| &statements[start..]);
    for (index, statement) in rest.iter().enumerate() {
        if jumps_away(sema, statement, scope)? {
            return Ok(&rest[..=index]);
        }
    }
    Ok(rest)
}
