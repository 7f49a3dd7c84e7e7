//! Expressions, \[expr\]: from syntax to a typed tree with every conversion and call spelled out.

mod allocation;
mod allocator;
mod arithmetic;
mod call;
mod cast;
mod conditional;
mod coroutine;
mod fold;
mod launch;
mod literal;
mod member;
mod name;
mod operator;
mod sizeof;
mod subscript;
mod typeid;
mod typing;
mod vector;

pub(crate) use self::allocator::deallocation;
pub(crate) use self::arithmetic::{dereference, ordering_type};
pub(crate) use self::call::{
    call_arguments, call_by_name, call_operand, call_value, call_with, converted_arguments, make_call,
    without_parentheses,
};
pub(crate) use self::cast::{check_temporary, functional_cast};
pub(crate) use self::conditional::choose_between;
pub(crate) use self::coroutine::co_return;
pub(crate) use self::fold::fold_parts;
pub(crate) use self::literal::narrow_string;
pub(crate) use self::member::{after_object, as_base, field_access, field_of, member_object, member_of};
pub(crate) use self::name::{function_expr, implicit_object, implicitly_moved, named_class, this, this_of, variable};
pub(crate) use self::operator::{binary, unary};
pub(crate) use self::subscript::is_index_list;
pub(crate) use self::typeid::polymorphic_operand;
pub(crate) use self::typing::{check, check_unevaluated, operand, operands, resolved};
pub(crate) use self::vector::lane;
