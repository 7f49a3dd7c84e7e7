//! Properties of classes and types, \[class.prop\], which the traits, initialization and layout ask for.

use usn_base::{Operator, Pos, sym};
use usn_model::{Answer, Arg, Base, Decl, DeclFlags, Name, Quals, TemplateName, Type, Value};
use usn_syntax::index::Key;

use crate::context::{Few, Sema, Site, all};
use crate::lookup::{self, Found, LookupContext, LookupKind};
use crate::special::{self, Special};
use crate::templates::{self, Written};
use crate::{attributes, classes, constraints, decls, functions, types, variables};

/// \[dcl.init.aggr\].
pub(crate) fn is_aggregate<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.class() else {
        return Ok(ty.is_array() || ty.is_vector());
    };
    let is_harmless = |constructor: Decl<'a>| {
        let is_defined = sema.entry(constructor).is_some_and(|entry| entry.body.is_some());
        Ok(!sema.is_cxx20()
            && !is_defined
            && decls::declarator(sema, constructor)?
                .flags()
                .intersects(DeclFlags::DEFAULTED | DeclFlags::DELETED)
            && !functions::is_explicit(sema, constructor)?)
    };
    Ok(classes::class_body(sema, class)?.is_some()
        && all(classes::own_functions(sema, class, Key::Constructor)?, is_harmless)?
        && special::inherited_from(sema, class)?.is_empty()
        && !classes::is_polymorphic(sema, class)?
        && classes::bases(sema, class)?
            .iter()
            .all(|base| base.is_public && !base.is_virtual)
        && classes::fields(sema, class)?
            .iter()
            .all(|field| !field.has(DeclFlags::PRIVATE | DeclFlags::PROTECTED)))
}

pub(crate) fn is_empty_class<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    let takes_no_room = |&field: &Decl<'a>| match types::of_decl(sema, field)?.class() {
        Some(member) => {
            Ok(attributes::has_own_attribute(sema, field, "no_unique_address")? && is_empty_class(sema, member)?)
        }
        None => Ok(classes::bit_width(sema, field)? == Some(0)),
    };
    Ok(!class.has(DeclFlags::UNION)
        && !classes::is_polymorphic(sema, class)?
        && all(classes::fields(sema, class)?, takes_no_room)?
        && all(classes::bases(sema, class)?, |base| {
            Ok(!base.is_virtual && is_empty_class(sema, base.class)?)
        })?)
}

/// The special members of these kinds whose constraints hold.
pub(crate) fn specials<'a>(sema: &Sema<'a>, class: Decl<'a>, kinds: &[Special]) -> Answer<'a, Few<Decl<'a>>> {
    let mut candidates: Vec<_> = special::constructors(sema, class)?
        .iter()
        .copied()
        .filter(|constructor| constructor.class() == Some(class))
        .collect();
    if kinds.contains(&Special::CopyAssignment) {
        candidates.extend(
            classes::own_functions(sema, class, Key::Operator(Operator::Assign))?
                .iter()
                .chain(special::implicit_assignments(sema, class)?),
        );
    }
    let mut found: Few<(Decl<'a>, Special, bool)> = Few::new();
    for function in candidates {
        if let Some(kind) = special::special(sema, function)?.filter(|kind| kinds.contains(kind))
            && constraints::meets_trailing_requires(sema, function, || sema.info(function).scope)?
        {
            found.push((
                function,
                kind,
                constraints::trailing_requires(sema, function)?.is_some(),
            ));
        }
    }
    let is_outranked =
        |kind, is_constrained: bool| !is_constrained && found.iter().any(|other| other.1 == kind && other.2);
    Ok(found
        .iter()
        .filter(|found| !is_outranked(found.1, found.2))
        .map(|found| found.0)
        .collect())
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
    let copies = [
        Special::CopyConstructor,
        Special::MoveConstructor,
        Special::CopyAssignment,
        Special::MoveAssignment,
    ];
    Ok(is_trivially_destructible(sema, ty)?
        && all(specials(sema, class, &copies)?, |function| {
            special::is_trivial(sema, function)
        })?)
}

pub(crate) fn has_trivial_default_constructor<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(ty.is_object());
    };
    let constructors = specials(sema, class, &[Special::DefaultConstructor])?;
    Ok(!constructors.is_empty() && all(constructors, |function| special::is_trivial(sema, function))?)
}

pub(crate) fn is_standard_layout<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(ty.is_object());
    };
    let (fields, bases) = (classes::fields(sema, class)?, classes::all_bases(sema, class)?);
    let access = |field: &Decl<'a>| field.flags.get() & (DeclFlags::PRIVATE | DeclFlags::PROTECTED);
    let mut leading = Vec::new();
    add_leading_classes(sema, class, &mut leading)?;
    let mut holders = usize::from(!fields.is_empty());
    for base in bases {
        holders += usize::from(!classes::fields(sema, base.class)?.is_empty());
    }
    let is_regular = |base: &Base<'a>| {
        !base.is_virtual
            && !leading.contains(&base.class)
            && bases.iter().filter(|other| other.class == base.class).count() == 1
    };
    Ok(holders <= 1
        && !classes::is_polymorphic(sema, class)?
        && fields.iter().all(|field| access(field) == access(&fields[0]))
        && all(bases, |base| {
            Ok(is_regular(base) && is_standard_layout(sema, types::class_type(sema, base.class))?)
        })?
        && all(fields, |&field| is_standard_layout(sema, types::of_decl(sema, field)?))?)
}

/// The classes of the members that start where the class does.
fn add_leading_classes<'a>(sema: &Sema<'a>, class: Decl<'a>, leading: &mut Vec<Decl<'a>>) -> Answer<'a, ()> {
    for &field in classes::fields(sema, class)?
        .iter()
        .take(if class.has(DeclFlags::UNION) { usize::MAX } else { 1 })
    {
        if let Some(member) = types::of_decl(sema, field)?
            .innermost_element()
            .class()
            .filter(|member| !leading.contains(member))
        {
            leading.push(member);
            add_leading_classes(sema, member, leading)?;
        }
    }
    Ok(())
}

/// A POD as C++03 has it, by Clang's reading of that for newer features.
pub(crate) fn is_pod_for_layout<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    if class.has(DeclFlags::CLOSURE)
        || !classes::bases(sema, class)?.is_empty()
        || classes::is_polymorphic(sema, class)?
    {
        return Ok(false);
    }
    let is_harmless = |function: Decl<'a>| {
        let is_special = function.name == Name::Constructor || special::special(sema, function)?.is_some();
        let is_defaulted = decls::declarator(sema, function)?
            .flags()
            .intersects(DeclFlags::DEFAULTED | DeclFlags::DELETED);
        Ok(!is_special
            || is_defaulted
                && sema.dialect.abi_version > 15
                && !(sema.is_cxx20() && function.name == Name::Constructor))
    };
    let is_plain = |&field: &Decl<'a>| {
        let ty = types::of_decl(sema, field)?.innermost_element();
        Ok(!field.has(DeclFlags::PRIVATE | DeclFlags::PROTECTED)
            && !ty.is_reference()
            && variables::initial_syntax(sema, field)?.is_none()
            && ty.class().map_or(Ok(true), |member| is_pod_for_layout(sema, member))?)
    };
    let keys = [Key::Constructor, Key::Operator(Operator::Assign), Key::Destructor];
    Ok(
        all(keys, |key| all(classes::own_functions(sema, class, key)?, is_harmless))?
            && all(classes::fields(sema, class)?, is_plain)?,
    )
}

/// \[basic.types\].
pub(crate) fn is_literal_type<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(!ty.is_function());
    };
    let is_not_constant = |&constructor: &Decl<'a>| {
        decls::suffix(sema, constructor)?;
        Ok(!constructor.has(DeclFlags::CONSTEXPR)
            || matches!(
                special::special(sema, constructor)?,
                Some(Special::CopyConstructor | Special::MoveConstructor)
            ))
    };
    Ok(is_trivially_destructible(sema, ty)?
        && (class.has(DeclFlags::CLOSURE)
            || is_aggregate(sema, types::class_type(sema, class))?
            || !all(special::constructors(sema, class)?, is_not_constant)?))
}

pub(crate) fn has_mutable_part<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(false);
    };
    let is_fixed = |&field: &Decl<'a>| {
        Ok(!field.has(DeclFlags::MUTABLE) && !has_mutable_part(sema, types::of_decl(sema, field)?)?)
    };
    let is_fixed_base = |base: &Base<'a>| Ok(!has_mutable_part(sema, types::class_type(sema, base.class))?);
    Ok(!all(classes::fields(sema, class)?, is_fixed)? || !all(classes::bases(sema, class)?, is_fixed_base)?)
}

pub(crate) fn is_device_copyable<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, bool> {
    if is_trivially_copyable(sema, ty)? {
        return Ok(true);
    }
    // The SYCL specification names this trait as the way for a program to vouch for a type.
    let site = Site { scope: sema.global, at };
    match lookup::in_library(sema, "sycl", "is_device_copyable")? {
        Some(template) => {
            let answer =
                templates::specialized_type(sema, TemplateName::Decl(template), &[Written::Arg(Arg::Type(ty))], site)?;
            let Found::Decl(value) = lookup::qualified(
                sema,
                LookupContext::Type(answer),
                Key::Identifier(sym::VALUE),
                at,
                LookupKind::Any,
            )?
            else {
                return Ok(false);
            };
            Ok(variables::constant_value(sema, value)? == Some(Value::Integer(1)))
        }
        None => Ok(false),
    }
}

/// A reference, or a constant that default-initialization would leave without a value, \[dcl.init.general\].
pub(crate) fn needs_initializer<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    Ok(ty.is_reference() || ty.cv().contains(Quals::CONST) && !is_const_default_constructible(sema, ty)?)
}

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
        || class.has(DeclFlags::UNION) && !all(fields, |field| Ok(!has_value(field)?))?
        || all(fields, has_value)?
            && all(classes::bases(sema, class)?, |base| {
                is_const_default_constructible(sema, types::class_type(sema, base.class))
            })?)
}
