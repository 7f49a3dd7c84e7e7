//! The log of what typing instantiates in passing, \[temp.inst\]. The other parts write it, and the search reads it.

mod marks;

pub(crate) use self::marks::{
    Pending, is_defined_elsewhere, mark_argument, mark_class, mark_constant_evaluated, mark_declared, mark_evaluation,
    mark_instantiated, mark_type_needed, mark_variable, without_argument_use,
};
