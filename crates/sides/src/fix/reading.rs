//! Whether a copy of an object, made where a lambda is written, is as good as the object.
//!
//! ```cpp
//! allocate(&out);                      // a change before the lambda does no harm
//! auto set = [&] { out[0] = step; };
//! int blocks = step / 2;               // nor does a read after it
//! step = 1;                            // but this does
//! launch(blocks, set);
//! ```

#![expect(
    clippy::disallowed_methods,
    reason = "a failure here costs only the fix, and no answer rests on it"
)]

use usn_base::{Pos, Tokens, sym};
use usn_model::{Conversion, Decl, DeclKind, Expr, ExprKind, Program, Quals};

use crate::definition_span;

/// Accepts the expressions that name an object, or that point to it.
type Root<'r, 'a> = &'r dyn Fn(&Expr<'a>) -> bool;

/// Whether a lambda is an argument, or initializes a variable that only the next statement passes on.
pub(super) fn is_launched_at_once<'a>(program: &dyn Program<'a>, closure: Decl<'a>) -> bool {
    let (tokens, end) = (program.tokens(), definition_span(program, closure.at).end);
    if matches!(tokens.before(closure.at), sym::L_PAREN | sym::COMMA) {
        return true;
    }
    let is_initializer = tokens.before(closure.at) == sym::ASSIGN && tokens.before(closure.at - 2) == sym::AUTO;
    if !is_initializer || tokens.at(end) != sym::SEMI {
        return false;
    }
    let (name, next) = (tokens.at(closure.at - 2), end + 1);
    let statement_end = first_of(
        tokens,
        next,
        &[sym::SEMI, sym::ASSIGN, sym::L_BRACE, sym::FOR, sym::WHILE, sym::DO],
    );
    let block_end = first_of(tokens, statement_end, &[]);
    tokens.at(statement_end) == sym::SEMI && (statement_end..block_end).all(|at| tokens.at(at) != name)
}

/// The first of these tokens outside brackets, or else the end of the block.
fn first_of(tokens: &Tokens, mut at: Pos, wanted: &[usn_base::Symbol]) -> Pos {
    while !matches!(tokens.at(at), sym::R_BRACE | sym::EOF) && !wanted.contains(&tokens.at(at)) {
        at = tokens.skip(at);
    }
    at
}

/// Whether a lambda does nothing with an object but load from it, or use it as a constant.
pub(super) fn only_reads<'a>(program: &dyn Program<'a>, closure: Decl<'a>, is_root: Root<'_, 'a>) -> Option<bool> {
    let operator = program.call_operator(closure).ok()?;
    is_only_read(program, operator, is_root, None)
}

/// Whether nothing changes a variable of the lambda's function after the lambda is made. What a reference names may be
/// changed from anywhere.
pub(super) fn keeps_its_value<'a>(program: &dyn Program<'a>, closure: Decl<'a>, variable: Decl<'a>) -> Option<bool> {
    let ty = program.type_of(variable).ok()?;
    if ty.is_reference() {
        return Some(false);
    }
    let is_variable = |expr: &Expr<'a>| matches!(expr.kind, ExprKind::Variable(named) if named == variable);
    let function = closure.parent.filter(|&function| variable.parent == Some(function));
    Some(
        ty.innermost_element().cv().contains(Quals::CONST)
            || is_only_read(program, function?, &is_variable, Some(closure))?,
    )
}

/// With a `lambda`, its own capture does not count, nor does an assignment or a call before it that sets the object.
fn is_only_read<'a>(
    program: &dyn Program<'a>,
    function: Decl<'a>,
    is_root: Root<'_, 'a>,
    lambda: Option<Decl<'a>>,
) -> Option<bool> {
    if function.kind != DeclKind::Function {
        return None;
    }
    let mut pending: Vec<&'a Expr<'a>> = Vec::new();
    for action in program.actions(function) {
        pending.extend(action.parts.ok()?.1);
    }
    while let Some(expr) = pending.pop() {
        let is_earlier = lambda.is_some_and(|lambda| expr.at < lambda.at);
        match expr.kind {
            ExprKind::Convert(Conversion::Load, object) if designates(object, is_root) => {}
            _ if designates(expr, is_root) => {
                if !expr.is_glvalue() || !expr.ty.innermost_element().cv().contains(Quals::CONST) {
                    return Some(false);
                }
            }
            ExprKind::Assign(left, right) | ExprKind::CompoundAssign { left, right, .. }
                if is_earlier && designates(left, is_root) =>
            {
                pending.push(right)
            }
            ExprKind::Call { object, arguments, .. } if is_earlier => {
                pending.extend(object);
                pending.extend(arguments.iter().filter(|argument| !is_address_of(argument, is_root)));
            }
            ExprKind::Lambda(inner) if Some(inner) == lambda => {}
            ExprKind::Lambda(inner) => pending.extend(program.capture_initializers(inner).ok()?),
            _ => expr.for_each_operand(|operand| pending.push(operand)),
        }
    }
    Some(true)
}

/// `&object` under any casts, as it is passed to a function that fills the object in.
fn is_address_of<'a>(mut expr: &Expr<'a>, is_root: Root<'_, 'a>) -> bool {
    while let ExprKind::Convert(_, inner) = expr.kind {
        expr = inner;
    }
    matches!(expr.kind, ExprKind::AddressOf(object) if designates(object, is_root))
}

/// Whether an expression is the root or a subobject of it.
#[usn_base::recursive]
fn designates<'a>(expr: &Expr<'a>, is_root: Root<'_, 'a>) -> bool {
    match expr.kind {
        ExprKind::Field(object, _)
        | ExprKind::Convert(Conversion::Adjust | Conversion::ToBase(_), object)
        | ExprKind::Dereference(object) => designates(object, is_root),
        _ => is_root(expr),
    }
}
