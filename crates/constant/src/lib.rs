//! Literals, and the evaluation of constant expressions, \[expr.const\].
//!
//! The evaluator walks typed expressions and statements, and never looks up a name. What is no constant expression
//! fails as [`Failure::IllFormed`](usn_model::Failure::IllFormed); what it does not understand, or a limit, is fatal.

#![deny(clippy::disallowed_methods)]

mod arithmetic;
mod builtin;
mod call;
mod convert;
mod defaulted;
mod dynamic;
mod evaluator;
mod expression;
mod float;
mod heap;
mod initialize;
pub mod literal;
mod lvalue;
mod memory;
mod pointer;
mod statement;
mod transfer;

use usn_base::Pos;
use usn_model::{Answer, Decl, Expr, ExprKind, Program, Type, Value};

use crate::evaluator::Evaluator;

/// The value of a constant expression; for a glvalue, its address.
pub fn evaluate<'a>(program: &dyn Program<'a>, expr: &Expr<'a>) -> Answer<'a, Value<'a>> {
    match expr.kind {
        ExprKind::Constant(value) => Ok(*value),
        _ => run(Evaluator::new(program, expr.at), expr),
    }
}

/// The value that an expression is known to have at run time, where `std::is_constant_evaluated()` is false.
pub fn fold<'a>(program: &dyn Program<'a>, expr: &Expr<'a>) -> Answer<'a, Value<'a>> {
    let mut evaluator = Evaluator::new(program, expr.at);
    evaluator.is_folding = true;
    run(evaluator, expr)
}

fn run<'a>(mut evaluator: Evaluator<'a, '_>, expr: &Expr<'a>) -> Answer<'a, Value<'a>> {
    let datum = evaluator.value(expr)?;
    evaluator.check_released()?;
    evaluator.export(&datum, 0)
}

/// The value that a constant initializer gives a variable, which it may mention; for a reference, an address.
pub fn evaluate_variable<'a>(
    program: &dyn Program<'a>,
    variable: Decl<'a>,
    initializer: &Expr<'a>,
) -> Answer<'a, Value<'a>> {
    if let ExprKind::Constant(value) = initializer.kind {
        return Ok(*value);
    }
    let mut evaluator = Evaluator::new(program, initializer.at);
    let place = evaluator.allocate_subject(variable, initializer.ty);
    evaluator.initialize(&place, initializer)?;
    evaluator.check_released()?;
    let datum = evaluator.read(&place)?;
    evaluator.export(&datum, 0)
}

/// The value of a floating literal, without its suffix, in a type that may be wider than `double`.
pub fn evaluate_wide_literal<'a>(
    program: &dyn Program<'a>,
    digits: &str,
    ty: Type<'a>,
    at: Pos,
) -> Answer<'a, Value<'a>> {
    let evaluator = Evaluator::new(program, at);
    match evaluator.floating_format(ty)?.literal(digits) {
        Some(datum) => evaluator.export(&datum, 0),
        None => evaluator.not_understood("this literal is too long", ()),
    }
}

/// The value modulo 2 to the `width`, in the range of that integer type. At 128 bits, unsigned wraps into the sign.
pub fn wrap_integer(value: i128, width: u32, is_signed: bool) -> i128 {
    match 128u32.saturating_sub(width) {
        128 => 0,
        spare if is_signed => value << spare >> spare,
        spare => ((value as u128) << spare >> spare) as i128,
    }
}
