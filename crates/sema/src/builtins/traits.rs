//! The builtins that take types: the traits behind <type_traits>, and the kernel-naming builtin.

use usn_base::{Operator, Pos, Symbol, sym};
use usn_model::{
    Answer, Arg, Bound, Builtin, Decl, DeclFlags, DeclKind, Expr, ExprKind, Quals, Type, TypeKind, attempt,
};
use usn_syntax::ast;
use usn_syntax::index::{Entry, Key};

use crate::context::{Few, Sema, Site, all};
use crate::init::{self, Style};
use crate::special::{self, Special};
use crate::templates::{self, Written};
use crate::value::{self, Operand};
use crate::{attributes, classes, cuda, decls, expr, functions, pending, properties, types};

pub(crate) fn builtin_with_types<'a>(
    sema: &Sema<'a>,
    name: Symbol,
    arguments: &'a [ast::TemplateArgument<'a>],
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let spelling = sema.text(name);
    let (mut types, mut values) = (Few::new(), Few::new());
    for written in templates::written_arguments(sema, arguments, site.scope)? {
        match written {
            Written::Arg(Arg::Type(ty)) | Written::Injected(ty, _) if !ty.is_dependent => types.push(ty),
            Written::Operand(operand) => values.push(expr::resolved(sema, operand)?),
            _ => return sema.gap(site.at, "an argument of `{}` is not understood", name),
        }
    }
    let size = |value: usize| Ok(value::integer(sema, sema.size_type(), value as i128, site.at));
    let dimensions = |ty: Type<'a>| std::iter::successors(Some(ty), |ty| ty.element()).take_while(|ty| ty.is_array());
    match (
        spelling.trim_start_matches("__").trim_start_matches("builtin_"),
        &types[..],
        &values[..],
    ) {
        ("unique_stable_name" | "sycl_unique_stable_name", &[ty], [])
        | ("unique_stable_name" | "sycl_unique_stable_name", [], &[&Expr { ty, .. }]) => {
            pending::mark_evaluation(sema, ty, site);
            Ok(value::typed(
                sema,
                ExprKind::StableName(ty),
                sema.store
                    .pointer(sema.store.qualified(sema.builtin(Builtin::Char), Quals::CONST)),
                site.at,
            ))
        }
        ("bit_cast", &[ty], &[value]) => Ok(value::typed(
            sema,
            ExprKind::Builtin(name, sema.slice(&[value::glvalue(sema, value)])),
            ty,
            site.at,
        )),
        ("va_arg" | "convertvector" | "astype", &[ty], _) => Ok(value::typed(
            sema,
            ExprKind::Builtin(name, sema.slice(&values)),
            ty,
            site.at,
        )),
        ("real__" | "imag__", [], &[value]) => Ok(match value.ty.kind {
            TypeKind::Complex(part) => expr::lane(
                sema,
                value,
                value::integer(sema, sema.size_type(), (name == sym::IMAG).into(), site.at),
                part,
            ),
            _ if name == sym::REAL => value,
            _ => value::typed(sema, ExprKind::Zero, value.ty, site.at),
        }),
        ("datasizeof", &[ty], []) if !ty.is_class() => size(attributes::size_of(sema, ty, site.at)? as usize),
        ("array_rank", &[ty], []) => size(dimensions(ty).count()),
        ("array_extent", &[ty], &[index]) => {
            match dimensions(ty)
                .nth(value::integer_value(sema, value::prvalue(sema, index))? as usize)
                .map(|array| array.kind)
            {
                Some(TypeKind::Array(_, Bound::Fixed(length))) => size(length as usize),
                _ => size(0),
            }
        }
        ("num_fields" | "field_type", &[ty], _) if let Some(class) = ty.class() => nth_part(
            sema,
            classes::fields(sema, class)?
                .iter()
                .map(|&field| types::of_decl(sema, field))
                .collect::<Answer<_>>()?,
            &values,
            site,
        ),
        ("num_bases" | "base_type", &[ty], _) if let Some(class) = ty.class() => nth_part(
            sema,
            classes::bases(sema, class)?
                .iter()
                .map(|base| types::class_type(sema, base.class))
                .collect(),
            &values,
            site,
        ),
        (test, &[ty], []) if let Some(test) = test.strip_prefix("nv_is_extended_") => Ok(value::boolean(
            sema,
            cuda::extended_lambda_trait(sema, test, ty)?,
            site.at,
        )),
        (test, &[ty, ..], []) if test.contains("trivial") && cuda::holds_owning_wrapper(sema, ty)? => {
            Ok(value::boolean(sema, false, site.at))
        }
        (test, _, []) if let Some(holds) = type_trait(sema, test, &types, site.at)? => {
            Ok(value::boolean(sema, holds, site.at))
        }
        _ => sema.gap(site.at, "`{}` is not supported with these arguments", name),
    }
}

/// A value of the type at an index, or with no index, the number of types.
fn nth_part<'a>(
    sema: &Sema<'a>,
    types: Few<Type<'a>>,
    index: &[&'a Expr<'a>],
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let &[index] = index else {
        return Ok(value::integer(sema, sema.size_type(), types.len() as i128, site.at));
    };
    let ty = types.get(value::integer_value(sema, value::prvalue(sema, index))? as usize);
    ty.map_or_else(
        || sema.ill(site.at, "the index is out of range", ()),
        |&ty| Ok(value::opaque(sema, ty, site.at)),
    )
}

/// None for a trait that is not known.
fn type_trait<'a>(sema: &Sema<'a>, name: &str, types: &[Type<'a>], at: Pos) -> Answer<'a, Option<bool>> {
    // A trait is tested as if from a context unrelated to its types.
    let site = Site {
        scope: sema.global,
        at: Pos::MAX - 1,
    };
    let (test, operation) = match name.strip_prefix("is_").unwrap_or(name) {
        name if let Some(operation) = name.strip_prefix("nothrow_") => (Test::Nothrow, operation),
        name if let Some(operation) = name.strip_prefix("trivially_") => (Test::Trivial, operation),
        name => (Test::Valid, name),
    };
    let value = |ty: Type<'a>| {
        Operand::Expr(value::opaque(
            sema,
            if ty.is_object() {
                sema.store.rvalue_reference(ty)
            } else {
                ty
            },
            at,
        ))
    };
    let passes = |work: &dyn Fn() -> Answer<'a, Few<&'a Expr<'a>>>| passes(sema, test, work).map(Some);
    match (operation, types) {
        ("constructible", [ty, arguments @ ..]) => passes(&|| {
            match ty.is_reference() {
                true => attempt(types::require_complete(sema, ty.without_reference(), at)).map(drop)?,
                false => types::require_complete(sema, *ty, at)?,
            }
            expr::check_temporary(sema, *ty, site)?;
            let made = init::construct(
                sema,
                *ty,
                &arguments.iter().map(|&argument| value(argument)).collect::<Few<_>>(),
                Style::Direct,
                site,
            )?;
            Ok(destruction_of(sema, *ty, site)?.into_iter().chain([made]).collect())
        }),
        ("assignable", &[to, from]) => passes(&|| {
            Ok(Few::from_slice(&[expr::binary(
                sema,
                Operator::Assign,
                value(to),
                value(from),
                site,
            )?]))
        }),
        ("convertible" | "convertible_to", &[from, to])
            if from.is_void() || !to.is_object() && !to.is_reference() || to.is_array() =>
        {
            Ok(Some(from.is_void() && to.is_void()))
        }
        ("convertible" | "convertible_to", &[from, to]) => passes(&|| {
            expr::check_temporary(sema, to, site)?;
            Ok(Few::from_slice(&[init::initialize(
                sema,
                to,
                value(from),
                Style::Copy,
                site,
            )?]))
        }),
        ("destructible", &[ty]) if ty.is_reference() || ty.is_function() => Ok(Some(ty.is_reference())),
        ("destructible", &[ty]) => passes(&|| {
            types::require_complete(sema, ty, at)
                .and_then(|()| Ok(destruction_of(sema, ty, site)?.into_iter().collect()))
        }),
        ("equality_comparable", &[ty]) => is_compared_by_bytes(sema, ty, at).map(Some),
        ("relocatable" | "cpp_trivially_relocatable" | "bitwise_cloneable", &[ty])
            if properties::is_trivially_copyable(sema, ty)? =>
        {
            Ok(Some(true))
        }
        ("relocatable" | "cpp_trivially_relocatable", &[ty])
            if !properties::is_trivially_destructible(sema, ty)? && !has_trivial_abi(sema, ty)? =>
        {
            Ok(Some(false))
        }
        ("virtual_base_of", &[base, derived]) => match base.class().zip(derived.class()) {
            Some((base, derived)) => classes::is_virtual_base_of(sema, base, derived).map(Some),
            None => Ok(Some(false)),
        },
        ("copyable", &[ty]) => properties::is_trivially_copyable(sema, ty).map(Some),
        ("same" | "same_as", &[first, second]) => Ok(Some(first == second)),
        ("types_compatible_p", &[first, second]) => Ok(Some(first.bare() == second.bare())),
        ("base_of", &[base, derived]) => Ok(Some(
            !base.class().is_some_and(|class| class.has(DeclFlags::UNION)) && classes::is_derived(sema, base, derived)?,
        )),
        (
            "reference_binds_to_temporary"
            | "reference_constructs_from_temporary"
            | "reference_converts_from_temporary",
            &[to, from],
        ) => {
            let bound = sema.probe(|| {
                init::initialize(
                    sema,
                    to,
                    Operand::Expr(value::opaque(sema, from, at)),
                    Style::Direct,
                    site,
                )
            })?;
            Ok(Some(
                to.is_reference()
                    && bound.is_some_and(|bound| {
                        matches!(
                            bound.kind,
                            ExprKind::Materialize(_)
                                | ExprKind::Convert(
                                    _,
                                    Expr {
                                        kind: ExprKind::Materialize(_),
                                        ..
                                    }
                                )
                        )
                    }),
            ))
        }
        (_, &[ty]) if test == Test::Valid => type_property(sema, operation, ty, at),
        _ => Ok(None),
    }
}

fn destruction_of<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    ty.innermost_element()
        .class()
        .map(|class| special::destruction(sema, class, site))
        .transpose()
}

/// Whether a class, or a part of it, is passed in registers although it has a destructor.
#[usn_base::recursive]
fn has_trivial_abi<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(false);
    };
    let parts = classes::bases(sema, class)?
        .iter()
        .map(|base| base.class)
        .chain(classes::fields(sema, class)?.iter().copied());
    Ok(attributes::has_own_attribute(sema, class, "trivial_abi")?
        || !all(parts, |part| Ok(!has_trivial_abi(sema, types::of_decl(sema, part)?)?))?)
}

/// Whether `==` on two values is `memcmp`.
fn is_compared_by_bytes<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, bool> {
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

fn passes<'a>(sema: &Sema<'a>, test: Test, work: &dyn Fn() -> Answer<'a, Few<&'a Expr<'a>>>) -> Answer<'a, bool> {
    let Some(parts) = sema.probe(work)? else {
        return Ok(false);
    };
    for part in parts {
        if test == Test::Nothrow && functions::may_throw(sema, part)?
            || test == Test::Trivial && !functions::is_trivial_expr(sema, part)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn type_property<'a>(sema: &Sema<'a>, name: &str, ty: Type<'a>, at: Pos) -> Answer<'a, Option<bool>> {
    let of_class = |test: &dyn Fn(Decl<'a>) -> Answer<'a, bool>| ty.class().map_or(Ok(false), test);
    let has_trivial = |kind: Special| {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(!ty.is_void() && !ty.is_function());
        };
        properties::specials(sema, class, &[kind])?
            .into_iter()
            .try_fold(true, |all, function| Ok(all && special::is_trivial(sema, function)?))
    };
    let is_trivial =
        || Ok(properties::is_trivially_copyable(sema, ty)? && properties::has_trivial_default_constructor(sema, ty)?);
    let is_signed = || {
        Ok(sema
            .program()
            .integer_format(ty)?
            .map_or(ty.is_floating(), |(_, is_signed)| is_signed))
    };
    let member = if let TypeKind::MemberPointer { pointee, .. } = ty.kind {
        Some(pointee)
    } else {
        None
    };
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
        "scoped_enum" => ty
            .enumeration()
            .is_some_and(|enumeration| enumeration.has(DeclFlags::SCOPED)),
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
            for part in classes::bases(sema, class)?
                .iter()
                .map(|base| base.class)
                .chain(classes::fields(sema, class)?.iter().copied())
            {
                let width = if part.kind == DeclKind::Field {
                    classes::bit_width(sema, part)?
                } else {
                    None
                };
                parts.push(if width.is_some() {
                    width
                } else {
                    value_bits(sema, types::of_decl(sema, part)?, at)?
                });
            }
            if class.has(DeclFlags::UNION) {
                parts.into_iter().min().flatten()
            } else {
                parts.into_iter().sum()
            }
        }
        _ => (ty.is_scalar() && !ty.is_floating() && !ty.is(Builtin::Nullptr))
            .then_some(8 * attributes::size_of(sema, ty, at)?),
    })
}

/// What a trait asks of an operation besides its being valid.
#[derive(Clone, Copy, PartialEq)]
enum Test {
    Valid,
    Nothrow,
    Trivial,
}
