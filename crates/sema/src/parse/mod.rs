//! Syntax trees on demand, and what the parser asks back about names.

mod spans;

pub(crate) use self::spans::{
    arguments, bases, block, block_declaration, declaration, enumerators, expression, initializer, is_template_pattern,
    member_initializers, qualifier, template_argument, template_parameters, type_id,
};
