//! The compiler's builtins that take types.
//!
//! They are keywords only before a `(`: libstdc++ uses `__is_signed` and others as ordinary names.

use usn_base::{Pos, sym};

use super::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    /// Yields a type.
    Transform,
    /// Yields a value.
    Value,
    Offsetof,
    /// `_Generic`.
    Generic,
}

impl Builtin {
    /// The builtin whose use starts here.
    pub fn at(text: Text<'_>, at: Pos) -> Option<Self> {
        match text.at(at) {
            _ if text.at(at + 1) != sym::L_PAREN => None,
            sym::ATOMIC => Some(Self::Transform),
            name if text.tokens.symbols.bytes(name) == b"_Generic" => Some(Self::Generic),
            name if name.is_identifier() && text.tokens.symbols.bytes(name).starts_with(b"__") => {
                Self::named(text.tokens.text(name).get(2..)?)
            }
            _ => None,
        }
    }

    fn named(name: &str) -> Option<Self> {
        let (family, member) = name.split_once('_').unwrap_or((name, ""));
        let (kind, members) = match family {
            "is" => (Self::Value, IS),
            "has" => (Self::Value, HAS),
            "builtin" if member == "offsetof" => return Some(Self::Offsetof),
            "builtin" => (Self::Value, BUILTIN),
            _ if VALUES.contains(&name) => return Some(Self::Value),
            _ => return TRANSFORMS.contains(&name).then_some(Self::Transform),
        };
        members.contains(&member).then_some(kind)
    }
}

#[rustfmt::skip]
const IS: &[&str] = &[
    "abstract", "aggregate", "arithmetic", "array", "assignable", "base_of", "bitwise_cloneable", "bounded_array",
    "class", "complete_type", "compound", "const", "constructible", "convertible", "convertible_to", "destructible",
    "empty", "enum", "final", "floating_point", "function", "fundamental", "integral", "interface_class",
    "layout_compatible", "literal", "literal_type", "lvalue_reference", "member_function_pointer",
    "member_object_pointer", "member_pointer", "nothrow_assignable", "nothrow_constructible", "nothrow_convertible",
    "nothrow_destructible", "nullptr", "object", "pod", "pointer", "pointer_interconvertible_base_of", "polymorphic",
    "reference", "referenceable", "rvalue_reference", "same", "same_as", "scalar", "scoped_enum", "sealed", "signed",
    "standard_layout", "trivial", "trivially_assignable", "trivially_constructible", "trivially_copyable",
    "trivially_destructible", "trivially_equality_comparable", "trivially_relocatable", "unbounded_array", "union",
    "unsigned", "void", "volatile",
];

#[rustfmt::skip]
const HAS: &[&str] = &[
    "nothrow_assign", "nothrow_constructor", "nothrow_copy", "nothrow_move_assign", "trivial_assign",
    "trivial_constructor", "trivial_copy", "trivial_destructor", "trivial_move_assign", "trivial_move_constructor",
    "unique_object_representations", "virtual_destructor",
];

#[rustfmt::skip]
const BUILTIN: &[&str] = &[
    "astype", "base_type", "bit_cast", "convertvector", "field_type", "is_cpp_trivially_relocatable",
    "is_implicit_lifetime", "is_replaceable", "is_virtual_base_of", "num_bases", "num_fields",
    "structured_binding_size", "sycl_kernel_name", "sycl_unique_stable_name", "types_compatible_p",
    "unique_stable_name", "va_arg", "vectorelements",
];

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "array_extent", "array_rank", "datasizeof", "reference_binds_to_temporary",
    "reference_constructs_from_temporary", "reference_converts_from_temporary",
];

#[rustfmt::skip]
const TRANSFORMS: &[&str] = &[
    "add_lvalue_reference", "add_pointer", "add_rvalue_reference", "decay", "make_signed", "make_unsigned",
    "remove_all_extents", "remove_const", "remove_cv", "remove_cvref", "remove_extent", "remove_pointer",
    "remove_reference_t", "remove_restrict", "remove_volatile", "underlying_type",
];
