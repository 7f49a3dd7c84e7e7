//! Properties of classes and types, \[class.prop\] and \[basic.types.general\].

mod class;

pub(crate) use self::class::{
    has_mutable_part, has_trivial_default_constructor, is_aggregate, is_device_copyable, is_empty_class,
    is_literal_type, is_pod_for_layout, is_standard_layout, is_trivially_copyable, is_trivially_destructible,
    needs_initializer, specials,
};
