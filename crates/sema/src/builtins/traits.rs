//! \[meta.rel\] and \[meta.unary.prop\]: the builtins that take types. They are the traits that try an operation, and
//! the kernel-naming builtin.
//!
//! ```cpp
//! struct S { S(int) noexcept; ~S() noexcept(false); };
//! static_assert(!__is_nothrow_constructible(S, int));  // the destructor counts too
//! ```

use usn_base::{Operator, Pos, Symbol, sym};
use usn_model::{Answer, Arg, Bound, DeclFlags, Expr, ExprKind, Type, TypeKind, attempt};
use usn_syntax::ast;

use super::intrinsic;
use super::type_properties::{self, has_trivial_abi, is_compared_by_bytes};
use crate::context::{ExprResult, Few, Sema, Site, all};
use crate::init::{self, Style};
use crate::templates::{self, Written};
use crate::value::{self, Operand};
use crate::{attributes, classes, cuda, expr, functions, pending, properties, special, types};

pub(crate) fn builtin_with_types<'a>(
    sema: &Sema<'a>,
    name: Symbol,
    arguments: &'a [ast::TemplateArgument<'a>],
    site: Site<'a>,
) -> ExprResult<'a> {
    let spelling = sema.text(name).trim_start_matches("__").trim_start_matches("builtin_");
    let (mut types, mut values) = (Few::new(), Few::new());
    for written in templates::written_arguments(sema, arguments, site.scope)? {
        match written {
            Written::Arg(Arg::Type(ty)) | Written::Injected(ty, _) if !ty.is_dependent => types.push(ty),
            Written::Operand(operand) => values.push(expr::resolved(sema, operand)?),
            _ => return sema.gap(site.at, "an argument of `{}` is not understood", name),
        }
    }
    let size = |value: usize| Ok(value::size(sema, value as i128, site.at));
    let truth = |value: bool| Ok(value::boolean(sema, value, site.at));
    let dimensions = |ty: Type<'a>| std::iter::successors(Some(ty), |ty| ty.element()).take_while(|ty| ty.is_array());
    let opaque = |operands: &[&'a Expr<'a>], ty| {
        let kind = ExprKind::Builtin(name, sema.slice(operands));
        Ok(value::typed(sema, kind, ty, site.at))
    };
    match (spelling, &types[..], &values[..]) {
        ("unique_stable_name" | "sycl_unique_stable_name", &[ty], [])
        | ("unique_stable_name" | "sycl_unique_stable_name", [], &[&Expr { ty, .. }]) => {
            pending::mark_evaluation(sema, ty, site);
            let text = intrinsic::text_pointer(sema);
            Ok(value::typed(sema, ExprKind::StableName(ty), text, site.at))
        }
        ("bit_cast", &[ty], &[value]) => opaque(&[value::glvalue(sema, value)], ty),
        ("va_arg" | "convertvector" | "astype", &[ty], _) => opaque(&values, ty),
        ("real__" | "imag__", [], &[value]) => Ok(match value.ty.kind {
            TypeKind::Complex(part) => expr::lane(sema, value, size(usize::from(name == sym::IMAG))?, part),
            _ if name == sym::REAL => value,
            _ => value::typed(sema, ExprKind::Zero, value.ty, site.at),
        }),
        ("datasizeof", &[ty], []) if !ty.is_class() => size(attributes::size_of(sema, ty, site.at)? as usize),
        ("array_rank", &[ty], []) => size(dimensions(ty).count()),
        ("array_extent", &[ty], &[index]) => {
            let index = value::integer_value(sema, value::prvalue(sema, index))?;
            match dimensions(ty).nth(index as usize).map(|array| array.kind) {
                Some(TypeKind::Array(_, Bound::Fixed(length))) => size(length as usize),
                _ => size(0),
            }
        }
        ("num_fields" | "field_type", &[ty], _) if let Some(class) = ty.class() => {
            let types = classes::fields(sema, class)?.iter().map(|&it| types::of_decl(sema, it));
            nth_part(sema, types.collect::<Answer<_>>()?, &values, site)
        }
        ("num_bases" | "base_type", &[ty], _) if let Some(class) = ty.class() => {
            let bases = classes::bases(sema, class)?.iter();
            let types = bases.map(|base| types::class_type(sema, base.class));
            nth_part(sema, types.collect(), &values, site)
        }
        (test, &[ty], []) if let Some(test) = test.strip_prefix("nv_is_extended_") => {
            truth(cuda::extended_lambda_trait(sema, test, ty)?)
        }
        (test, &[ty, ..], []) if test.contains("trivial") && cuda::holds_owning_wrapper(sema, ty)? => truth(false),
        (test, _, []) if let Some(holds) = type_trait(sema, test, &types, site.at)? => truth(holds),
        _ => sema.gap(site.at, "`{}` is not supported with these arguments", name),
    }
}

/// A value of the type at an index, or with no index, the number of types.
fn nth_part<'a>(sema: &Sema<'a>, types: Few<Type<'a>>, index: &[&'a Expr<'a>], site: Site<'a>) -> ExprResult<'a> {
    let &[index] = index else {
        return Ok(value::size(sema, types.len() as i128, site.at));
    };
    match types.get(value::integer_value(sema, value::prvalue(sema, index))? as usize) {
        Some(&ty) => Ok(value::opaque(sema, ty, site.at)),
        None => sema.ill(site.at, "the index is out of range", ()),
    }
}

/// None for a trait that is not known.
fn type_trait<'a>(sema: &Sema<'a>, name: &str, types: &[Type<'a>], at: Pos) -> Answer<'a, Option<bool>> {
    // A trait is tested as if from a context unrelated to its types.
    let site = Site::new(sema.global, Pos::MAX - 1);
    let (test, operation) = match name.strip_prefix("is_").unwrap_or(name) {
        name if let Some(operation) = name.strip_prefix("nothrow_") => (Test::Nothrow, operation),
        name if let Some(operation) = name.strip_prefix("trivially_") => (Test::Trivial, operation),
        name => (Test::Valid, name),
    };
    let value = |ty: Type<'a>| match ty.is_object() {
        true => Operand::Expr(value::opaque(sema, sema.store.rvalue_reference(ty), at)),
        false => Operand::Expr(value::opaque(sema, ty, at)),
    };
    let passes = |work: &dyn Fn() -> Answer<'a, Few<&'a Expr<'a>>>| passes(sema, test, work).map(Some);
    match (operation, types) {
        ("constructible", [ty, arguments @ ..]) => passes(&|| {
            match ty.is_reference() {
                true => attempt(types::require_complete(sema, ty.without_reference(), at)).map(drop)?,
                false => types::require_complete(sema, *ty, at)?,
            }
            expr::check_temporary(sema, *ty, site)?;
            let operands: Few<_> = arguments.iter().copied().map(value).collect();
            let object = init::construct(sema, *ty, &operands, Style::Direct, site)?;
            Ok(destruction_of(sema, *ty, site)?.into_iter().chain([object]).collect())
        }),
        ("assignable", &[to, from]) => passes(&|| {
            let assignment = expr::binary(sema, Operator::Assign, value(to), value(from), site)?;
            Ok(Few::from_slice(&[assignment]))
        }),
        ("convertible" | "convertible_to", &[from, to])
            if from.is_void() || !to.is_object() && !to.is_reference() || to.is_array() =>
        {
            Ok(Some(from.is_void() && to.is_void()))
        }
        ("convertible" | "convertible_to", &[from, to]) => passes(&|| {
            expr::check_temporary(sema, to, site)?;
            Ok(Few::from_slice(&[init::by_copy(sema, to, value(from), site)?]))
        }),
        ("destructible", &[ty]) if ty.is_reference() || ty.is_function() => Ok(Some(ty.is_reference())),
        ("destructible", &[ty]) => passes(&|| {
            types::require_complete(sema, ty, at)?;
            Ok(Few::from_iter(destruction_of(sema, ty, site)?))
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
            let bound = sema.probe(|| init::direct(sema, to, value::opaque(sema, from, at), site))?;
            let is_temporary = |bound: &Expr| match bound.kind {
                ExprKind::Convert(_, operand) => matches!(operand.kind, ExprKind::Materialize(_)),
                kind => matches!(kind, ExprKind::Materialize(_)),
            };
            Ok(Some(to.is_reference() && bound.is_some_and(is_temporary)))
        }
        (_, &[ty]) if test == Test::Valid => type_properties::of(sema, operation, ty, at),
        _ => Ok(None),
    }
}

fn destruction_of<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let class = ty.innermost_element().class();
    class.map(|class| special::destruction(sema, class, site)).transpose()
}

fn passes<'a>(sema: &Sema<'a>, test: Test, work: &dyn Fn() -> Answer<'a, Few<&'a Expr<'a>>>) -> Answer<'a, bool> {
    let Some(parts) = sema.probe(work)? else {
        return Ok(false);
    };
    all(parts, |part| match test {
        Test::Valid => Ok(true),
        Test::Nothrow => Ok(!functions::may_throw(sema, part)?),
        Test::Trivial => functions::is_trivial_expr(sema, part),
    })
}

/// What a trait asks of an operation besides its being valid.
#[derive(Clone, Copy, PartialEq)]
enum Test {
    Valid,
    Nothrow,
    Trivial,
}
