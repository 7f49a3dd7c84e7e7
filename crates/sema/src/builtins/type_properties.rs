//! \[meta.unary\] The traits that ask about one type, such as `__is_empty`.
//!
//! ```cpp
//! struct Padded { char c; int n; };
//! static_assert(!__has_unique_object_representations(Padded));  // equal values may differ in their padding
//! ```
use usn_base::{Operator, Pos};
use usn_model::{Answer, Bound, Builtin, Decl, DeclFlags, DeclKind, Quals, Type, TypeKind, attempt};
use usn_syntax::index::{Entry, Key};

use crate::context::{Few, Sema, all, any};
use crate::special::{self, Special};
use crate::{attributes, classes, decls, properties, types};

/// `name` lacks its `__is_` or `__`. None for a trait that is not known.
pub(super) fn of<'a>(sema: &Sema<'a>, name: &str, ty: Type<'a>, at: Pos) -> Answer<'a, Option<bool>> {
    let of_class = |test: &dyn Fn(Decl<'a>) -> Answer<'a, bool>| ty.class().map_or(Ok(false), test);
    let has_trivial = |kind: Special| {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(!ty.is_void() && !ty.is_function());
        };
        let functions = properties::specials(sema, class, &[kind])?;
        all(functions, |function| special::is_trivial(sema, function))
    };
    let is_trivial =
        || Ok(properties::is_trivially_copyable(sema, ty)? && properties::has_trivial_default_constructor(sema, ty)?);
    let is_signed = || {
        let format = sema.program().integer_format(ty)?;
        Ok(format.map_or(ty.is_floating(), |(_, is_signed)| is_signed))
    };
    let member = ty.member_pointer().map(|(_, member)| member);
    let is_fundamental = ty.builtin().is_some();
    Ok(Some(match name {
        "abstract" => classes::is_abstract(sema, ty)?,
        "aggregate" => properties::is_aggregate(sema, ty)?,
        "arithmetic" => ty.is_arithmetic(),
        "array" => ty.is_array(),
        "bounded_array" => matches!(ty.kind, TypeKind::Array(_, Bound::Fixed(_))),
        "unbounded_array" => matches!(ty.kind, TypeKind::Array(_, Bound::Unknown)),
        "class" | "union" => of_class(&|class| Ok(class.has(DeclFlags::UNION) == (name == "union")))?,
        "complete_type" => attempt(types::require_complete(sema, ty, at))?.is_some(),
        "compound" => !is_fundamental,
        "const" => ty.cv().contains(Quals::CONST),
        "volatile" => ty.cv().contains(Quals::VOLATILE),
        "empty" => of_class(&|class| properties::is_empty_class(sema, class))?,
        "enum" => ty.is_enum(),
        "scoped_enum" => ty.enumeration().is_some_and(|it| it.has(DeclFlags::SCOPED)),
        "final" | "sealed" => {
            of_class(&|class| Ok(classes::class_body(sema, class)?.is_some_and(|body| body.tag.is_final)))?
        }
        "floating_point" => ty.is_floating(),
        "function" => ty.is_function(),
        "fundamental" => is_fundamental,
        "integral" => ty.is_integer(),
        "literal" | "literal_type" => properties::is_literal_type(sema, ty)?,
        "lvalue_reference" => ty.is_lvalue_reference(),
        "rvalue_reference" => ty.is_reference() && !ty.is_lvalue_reference(),
        "reference" => ty.is_reference(),
        "member_pointer" => member.is_some(),
        "member_function_pointer" => member.is_some_and(Type::is_function),
        "member_object_pointer" => member.is_some_and(Type::is_object),
        "nullptr" => ty.is(Builtin::Nullptr),
        "object" => ty.is_object(),
        "pod" => is_trivial()? && properties::is_standard_layout(sema, ty)?,
        "pointer" => ty.is_pointer(),
        "polymorphic" => of_class(&|class| classes::is_polymorphic(sema, class))?,
        "scalar" => ty.is_scalar(),
        "signed" => ty.is_arithmetic() && is_signed()?,
        "unsigned" => ty.is_arithmetic() && !is_signed()?,
        "standard_layout" => properties::is_standard_layout(sema, ty)?,
        "trivial" => is_trivial()?,
        "void" => ty.is_void(),
        "has_trivial_constructor" => properties::has_trivial_default_constructor(sema, ty)?,
        "has_trivial_destructor" => !ty.is_void() && properties::is_trivially_destructible(sema, ty)?,
        "has_trivial_copy" => has_trivial(Special::CopyConstructor)?,
        "has_trivial_assign" => {
            !ty.is_reference() && !ty.cv().contains(Quals::CONST) && has_trivial(Special::CopyAssignment)?
        }
        "has_virtual_destructor" => of_class(&|class| classes::is_virtual(sema, special::destructor(sema, class)?))?,
        "has_unique_object_representations" => {
            properties::is_trivially_copyable(sema, ty)?
                && value_bits(sema, ty, at)? == Some(8 * attributes::size_of(sema, ty, at)?)
        }
        _ => return Ok(None),
    }))
}

/// How many bits take part in a value. None if equal values may differ in them.
#[usn_base::recursive]
fn value_bits<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, Option<u64>> {
    Ok(match ty.kind {
        TypeKind::Array(element, Bound::Fixed(length)) => value_bits(sema, element, at)?.map(|bits| bits * length),
        TypeKind::Class(class) => {
            let mut parts = Few::new();
            for part in sema.program().subobjects(class)? {
                parts.push(match part.kind {
                    DeclKind::Field if let Some(width) = classes::bit_width(sema, part)? => Some(width),
                    _ => value_bits(sema, types::of_decl(sema, part)?, at)?,
                });
            }
            match class.has(DeclFlags::UNION) {
                true => parts.into_iter().min().flatten(),
                false => parts.into_iter().sum(),
            }
        }
        _ => (ty.is_scalar() && !ty.is_floating() && !ty.is(Builtin::Nullptr))
            .then_some(8 * attributes::size_of(sema, ty, at)?),
    })
}

/// Whether a class, or a part of it, is passed in registers although it has a destructor.
#[usn_base::recursive]
pub(super) fn has_trivial_abi<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(false);
    };
    let parts = sema.program().subobjects(class)?;
    Ok(attributes::has_own_attribute(sema, class, "trivial_abi")?
        || any(parts, |part| has_trivial_abi(sema, types::of_decl(sema, part)?))?)
}

/// Whether `==` on two values is `memcmp`.
pub(super) fn is_compared_by_bytes<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, bool> {
    let Some(class) = ty.class() else {
        return Ok(ty.is_integer() || ty.is_pointer() || ty.is_member_pointer());
    };
    let may_be_defaulted = |entry: &Entry| {
        matches!(entry.key, Key::Operator(Operator::Equal | Operator::Spaceship))
            && decls::is_defaulted_entry(sema, entry)
    };
    match classes::class_body(sema, class)? {
        Some(body) if body.index.entries.iter().any(may_be_defaulted) && value_bits(sema, ty, at)?.is_some() => {
            sema.gap(at, "whether `{}` is compared by its bytes is not worked out", ty)
        }
        _ => Ok(false),
    }
}
