//! Properties of classes and types, \[class.prop\], which the traits, initialization and layout ask for.
//!
//! ```cpp
//! struct A { A() = default; int n; };  // an aggregate in C++17, and not in C++20
//! ```

use usn_base::{Operator, Pos, sym};
use usn_model::{Answer, Arg, Base, Decl, DeclFlags, Name, Quals, TemplateName, Type, Value};
use usn_syntax::index::Key;

use crate::context::{Few, Sema, Site, all, any};
use crate::lookup::{self, Found, LookupContext, Query};
use crate::special::{self, Special};
use crate::templates::{self, Written};
use crate::{attributes, classes, constraints, decls, functions, types, variables};

/// Whether braces initialize the type element by element, \[dcl.init.aggr\].
pub(crate) fn is_aggregate<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.class() else {
        return Ok(ty.is_array() || ty.is_vector());
    };
    let is_allowed = |constructor: Decl<'a>| {
        let is_defined = sema.entry(constructor).is_some_and(|entry| entry.body.is_some());
        Ok(!sema.is_cxx20()
            && !is_defined
            && is_defaulted_or_deleted(sema, constructor)?
            && !functions::is_explicit(sema, constructor)?)
    };
    let is_public_nonvirtual = |base: &Base| base.is_public && !base.is_virtual;
    let is_public = |field: &Decl| !field.has(DeclFlags::PRIVATE | DeclFlags::PROTECTED);
    Ok(classes::class_body(sema, class)?.is_some()
        && all(classes::own_functions(sema, class, Key::Constructor)?, is_allowed)?
        && special::inherited_from(sema, class)?.is_empty()
        && !classes::is_polymorphic(sema, class)?
        && classes::bases(sema, class)?.iter().all(is_public_nonvirtual)
        && classes::fields(sema, class)?.iter().all(is_public))
}

fn is_defaulted_or_deleted<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    let flags = decls::declarator(sema, function)?.flags();
    Ok(flags.intersects(DeclFlags::DEFAULTED | DeclFlags::DELETED))
}

#[usn_base::recursive]
pub(crate) fn is_empty_class<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    let has_zero_size = |&field: &Decl<'a>| match types::of_decl(sema, field)?.class() {
        Some(member) => {
            Ok(attributes::has_own_attribute(sema, field, "no_unique_address")? && is_empty_class(sema, member)?)
        }
        None => Ok(classes::bit_width(sema, field)? == Some(0)),
    };
    Ok(!class.has(DeclFlags::UNION)
        && !classes::is_polymorphic(sema, class)?
        && all(classes::fields(sema, class)?, has_zero_size)?
        && all(classes::bases(sema, class)?, |base| {
            Ok(!base.is_virtual && is_empty_class(sema, base.class)?)
        })?)
}

/// The eligible special members of these kinds: those whose constraints hold and are not outdone, \[special\].
pub(crate) fn specials<'a>(sema: &Sema<'a>, class: Decl<'a>, kinds: &[Special]) -> Answer<'a, Few<Decl<'a>>> {
    let mut candidates = special::constructors(sema, class)?.to_vec();
    candidates.retain(|constructor| constructor.class() == Some(class));
    if kinds.contains(&Special::CopyAssignment) {
        candidates.extend(classes::own_functions(sema, class, Key::Operator(Operator::Assign))?);
        candidates.extend(special::implicit_assignments(sema, class)?);
    }
    let (mut found, mut constrained) = (Few::new(), Few::new());
    for function in candidates {
        if let Some(kind) = special::kind_of(sema, function)?.filter(|kind| kinds.contains(kind))
            && constraints::is_eligible(sema, function)?
        {
            let is_constrained = constraints::trailing_requires(sema, function)?.is_some();
            found.push((function, kind, is_constrained));
            constrained.extend(is_constrained.then_some(kind));
        }
    }
    found.retain(|(_, kind, is_constrained)| *is_constrained || !constrained.contains(kind));
    Ok(found.into_iter().map(|(function, ..)| function).collect())
}

pub(crate) fn is_trivially_destructible<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    ty.innermost_element().class().map_or(Ok(true), |class| {
        special::is_trivial(sema, special::destructor(sema, class)?)
    })
}

pub(crate) fn is_trivially_copyable<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(ty.is_object());
    };
    use Special::{CopyAssignment, CopyConstructor, MoveAssignment, MoveConstructor};
    let copies = [CopyConstructor, MoveConstructor, CopyAssignment, MoveAssignment];
    Ok(is_trivially_destructible(sema, ty)?
        && all(specials(sema, class, &copies)?, |it| special::is_trivial(sema, it))?)
}

pub(crate) fn has_trivial_default_constructor<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(ty.is_object());
    };
    let constructors = specials(sema, class, &[Special::DefaultConstructor])?;
    Ok(!constructors.is_empty() && all(constructors, |function| special::is_trivial(sema, function))?)
}

#[usn_base::recursive]
pub(crate) fn is_standard_layout<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(ty.is_object());
    };
    let (fields, bases) = (classes::fields(sema, class)?, classes::all_bases(sema, class)?);
    let access = |field: &Decl<'a>| field.flags.get() & (DeclFlags::PRIVATE | DeclFlags::PROTECTED);
    let mut leading = Vec::new();
    add_leading_classes(sema, class, &mut leading)?;
    let mut classes_with_fields = usize::from(!fields.is_empty());
    for base in bases {
        classes_with_fields += usize::from(!classes::fields(sema, base.class)?.is_empty());
    }
    let is_regular = |base: &Base<'a>| {
        !base.is_virtual
            && !leading.contains(&base.class)
            && bases.iter().filter(|other| other.class == base.class).count() == 1
    };
    Ok(classes_with_fields <= 1
        && !classes::is_polymorphic(sema, class)?
        && fields.iter().all(|field| access(field) == access(&fields[0]))
        && all(bases, |base| {
            Ok(is_regular(base) && is_standard_layout(sema, types::class_type(sema, base.class))?)
        })?
        && all(fields, |&field| is_standard_layout(sema, types::of_decl(sema, field)?))?)
}

/// The classes of the members that start where the class does.
#[usn_base::recursive]
fn add_leading_classes<'a>(sema: &Sema<'a>, class: Decl<'a>, leading: &mut Vec<Decl<'a>>) -> Answer<'a, ()> {
    let count = if class.has(DeclFlags::UNION) { usize::MAX } else { 1 };
    for &field in classes::fields(sema, class)?.iter().take(count) {
        if let Some(member) = types::of_decl(sema, field)?.innermost_element().class()
            && !leading.contains(&member)
        {
            leading.push(member);
            add_leading_classes(sema, member, leading)?;
        }
    }
    Ok(())
}

/// \[Clang\] Whether the class is a C++03 POD, whose tail padding the Itanium ABI does not reuse.
pub(crate) fn is_pod_for_layout<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    if class.is_closure() || !classes::bases(sema, class)?.is_empty() || classes::is_polymorphic(sema, class)? {
        return Ok(false);
    }
    let is_allowed = |function: Decl<'a>| {
        let is_special = function.name == Name::Constructor || special::kind_of(sema, function)?.is_some();
        let is_defaulted = is_defaulted_or_deleted(sema, function)?;
        Ok(!is_special
            || is_defaulted
                && sema.dialect.abi_version > 15
                && !(sema.is_cxx20() && function.name == Name::Constructor))
    };
    let is_pod_field = |&field: &Decl<'a>| {
        let ty = types::of_decl(sema, field)?.innermost_element();
        Ok(!field.has(DeclFlags::PRIVATE | DeclFlags::PROTECTED)
            && !ty.is_reference()
            && variables::initial_syntax(sema, field)?.is_none()
            && ty.class().map_or(Ok(true), |member| is_pod_for_layout(sema, member))?)
    };
    let keys = [Key::Constructor, Key::Operator(Operator::Assign), Key::Destructor];
    let has_allowed_functions = all(keys, |key| all(classes::own_functions(sema, class, key)?, is_allowed))?;
    Ok(has_allowed_functions && all(classes::fields(sema, class)?, is_pod_field)?)
}

/// Whether a constant expression can make an object of the type, \[basic.types.general\].
pub(crate) fn is_literal_type<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(!ty.is_function());
    };
    let is_constexpr_non_copy = |&constructor: &Decl<'a>| {
        use Special::{CopyConstructor, MoveConstructor};
        // Parsing the declarator completes the flags.
        decls::suffix(sema, constructor)?;
        let is_copy = |kind| matches!(kind, Some(CopyConstructor | MoveConstructor));
        Ok(constructor.has(DeclFlags::CONSTEXPR) && !is_copy(special::kind_of(sema, constructor)?))
    };
    Ok(is_trivially_destructible(sema, ty)?
        && (class.is_closure()
            || is_aggregate(sema, types::class_type(sema, class))?
            || any(special::constructors(sema, class)?, is_constexpr_non_copy)?))
}

#[usn_base::recursive]
pub(crate) fn has_mutable_part<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(false);
    };
    let in_field =
        |&field: &Decl<'a>| Ok(field.has(DeclFlags::MUTABLE) || has_mutable_part(sema, types::of_decl(sema, field)?)?);
    let in_base = |base: &Base<'a>| has_mutable_part(sema, types::class_type(sema, base.class));
    Ok(any(classes::fields(sema, class)?, in_field)? || any(classes::bases(sema, class)?, in_base)?)
}

/// Whether a kernel can take the type. DPC++ asks only for a trivial copy constructor and destructor.
///
/// ```cpp
/// struct Box { Box(const Box &) = default; Box &operator=(const Box &); };  // is taken
/// ```
pub(crate) fn is_device_copyable<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, bool> {
    let is_plain_copy = |function| Ok(special::is_trivial(sema, function)? && !special::is_deleted(sema, function)?);
    let has_plain_copy = |class| any(specials(sema, class, &[Special::CopyConstructor])?, is_plain_copy);
    if is_trivially_copyable(sema, ty)?
        || is_trivially_destructible(sema, ty)? && ty.class().map_or(Ok(false), has_plain_copy)?
    {
        return Ok(true);
    }
    // The SYCL specification names this trait as the way for a program to vouch for a type.
    let Some(template) = lookup::in_library(sema, "sycl", "is_device_copyable")? else {
        return Ok(false);
    };
    let (written, site) = ([Written::Arg(Arg::Type(ty))], Site::new(sema.global, at));
    let class = templates::specialized_type(sema, TemplateName::Decl(template), &written, site)?;
    match lookup::qualified(sema, LookupContext::Type(class), Query::any(sym::VALUE, at))? {
        Found::Decl(value) => Ok(variables::constant_value(sema, value)? == Some(Value::Integer(1))),
        _ => Ok(false),
    }
}

/// A reference, or a constant that default-initialization would leave without a value, \[dcl.init.general\].
pub(crate) fn needs_initializer<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    Ok(ty.is_reference() || ty.cv().contains(Quals::CONST) && !is_const_default_constructible(sema, ty)?)
}

#[usn_base::recursive]
fn is_const_default_constructible<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(false);
    };
    let is_defaulted = |&constructor: &Decl<'a>| {
        Ok(!functions::accepts_count(sema, constructor, 0)? || constructor.has(DeclFlags::DEFAULTED))
    };
    let has_value = |&field: &Decl<'a>| {
        Ok(variables::initial_syntax(sema, field)?.is_some()
            || is_const_default_constructible(sema, types::of_decl(sema, field)?)?)
    };
    let fields = classes::fields(sema, class)?;
    Ok(!all(special::constructors(sema, class)?, is_defaulted)?
        || class.has(DeclFlags::UNION) && any(fields, has_value)?
        || all(fields, has_value)?
            && all(classes::bases(sema, class)?, |base| {
                is_const_default_constructible(sema, types::class_type(sema, base.class))
            })?)
}
