//! Variables, fields and structured bindings, \[dcl.pre\]: their types, initializers and constant values.

mod bindings;
mod variable;

use usn_base::Pos;
use usn_model::{Decl, Expr, Type, Value};
use usn_syntax::ast;

use crate::context::{Scope, Table};
use crate::value::Operand;

pub(crate) use self::bindings::{binding, declare_bindings, declare_namespace_binding};
pub(crate) use self::variable::{
    constant_value, has_deduced_type, hidden_variable, initial_syntax, initializer, is_potentially_constant, style_of,
    type_at, variable_type,
};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    namespace_bindings: Table<'a, (Scope<'a>, Pos), &'a [Decl<'a>]>,
    syntax: Table<'a, Decl<'a>, Option<(ast::Initializer, Scope<'a>)>>,
    operands: Table<'a, Decl<'a>, &'a [Operand<'a>]>,
    initializers: Table<'a, Decl<'a>, Option<&'a Expr<'a>>>,
    values: Table<'a, Decl<'a>, Option<Value<'a>>>,
    bindings: Table<'a, Decl<'a>, (&'a Expr<'a>, Type<'a>)>,
}
