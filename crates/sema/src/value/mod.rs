//! The nodes of typed expressions, their value categories, \[basic.lval\], and their constant values, \[expr.const\].

mod nodes;
mod operand;

pub(crate) use self::nodes::{
    after, bool_constant, boolean, constant, constant_expr, convert, evaluate, glvalue, integer, integer_constant,
    integer_operand, integer_value, lvalue, opaque, opaque_lvalue, prvalue, runtime, size, typed, with_category,
    with_kind,
};
pub(crate) use self::operand::{Designator, List, Operand, Overloads, Pair, with_object};
