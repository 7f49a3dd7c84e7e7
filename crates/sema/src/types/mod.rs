//! From the syntax of a type to the type, \[dcl.type\] and \[dcl.meaning\].

mod declarator;
mod specifier;

pub(crate) use self::declarator::{
    adjusted_object, bound, declared_type, each_parameter_type, function_type, is_parameter_pack, leading_result,
    of_declared, parameter_types, quals_of, throwing,
};
pub(crate) use self::specifier::{
    aliased_type, class_type, decltype, dependent_member, found_type, is_shadow, keyword_type, named_type, of_decl,
    of_syntax, require_complete, specified_type, type_with_category, unknown_dependent_type,
};
