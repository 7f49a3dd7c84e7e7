//! Calls of the functions that the compiler declares.
//!
//! Most have fixed types, which [`super::signatures`] reads. Those here take their result from their arguments. One that
//! is in neither place is not understood: a result is never told from how a name starts.

use usn_base::{Operator, Symbol};
use usn_model::{Answer, Bound, Builtin, Decl, DeclFlags, Expr, ExprKind, Name, Quals, Type, TypeKind};
use usn_syntax::ast;

use super::{invoke, predefined, signatures};
use crate::context::{Few, Sema, Site, all};
use crate::lookup::LookupContext;
use crate::overload::{Call, Choice, Resolution};
use crate::value::{self, Operand};
use crate::{expr, functions, special};

const FAMILIES: [&str; 12] = [
    "__builtin_",
    "__atomic_",
    "__c11_atomic_",
    "__hip_atomic_",
    "__scoped_atomic_",
    "__sync",
    "__nvvm_",
    "__spirv_",
    "__hmma_",
    "__imma_",
    "__dmma_",
    "__bmma_",
];

/// The families of atomic operations, and the operations by their result.
const ATOMICS: [&str; 5] = [
    "__atomic_",
    "__c11_atomic_",
    "__hip_atomic_",
    "__scoped_atomic_",
    "__sync_",
];
const ATOMIC_TESTS: &str = "always_lock_free bool_compare_and_swap compare_exchange compare_exchange_n \
    compare_exchange_strong compare_exchange_weak is_lock_free test_and_set";
const ATOMIC_EFFECTS: &str = "clear init lock_release signal_fence store store_n thread_fence";
const ATOMIC_VALUES: &str = "exchange exchange_n load load_n lock_test_and_set swap val_compare_and_swap";
const ATOMIC_ARITHMETIC: &str = "add and max min nand or sub xor";

const TO_VOID: &str = "c23_va_start nontemporal_store operator_delete va_copy va_end va_start";
const LIKE_FIRST: &str = "align_down align_up amdgcn_mov_dpp amdgcn_update_dpp annotation arithmetic_fence elementwise_abs \
    elementwise_ceil elementwise_floor elementwise_fma elementwise_max elementwise_min elementwise_popcount elementwise_sqrt \
    elementwise_add_sat elementwise_sub_sat elementwise_trunc elementwise_roundeven intel_fpga_mem intel_fpga_reg \
    intel_sycl_ptr_annotation launder nondeterministic_value";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

pub(crate) fn is_intrinsic<'a>(sema: &Sema<'a>, name: &ast::Name<'a>) -> bool {
    matches!(name.id, ast::Id::Identifier(name) if FAMILIES.iter().any(|family| sema.text(name).starts_with(family)))
}

pub(crate) fn intrinsic<'a>(
    sema: &Sema<'a>,
    symbol: Symbol,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let name = sema.text(symbol).trim_start_matches("__builtin_");
    let call = |arguments: &[&'a Expr<'a>], result| {
        Ok(value::typed(
            sema,
            ExprKind::Builtin(symbol, sema.slice(arguments)),
            result,
            site.at,
        ))
    };
    match (name, operands) {
        ("invoke", _) => return invoke::invoke(sema, operands, site),
        ("addressof", &[Operand::Expr(object)]) => {
            return Ok(value::typed(
                sema,
                ExprKind::AddressOf(object),
                sema.store.pointer(object.ty),
                site.at,
            ));
        }
        (_, []) if let Some(value) = predefined::source_position(sema, symbol, site) => return Ok(value),
        _ => {}
    }
    if let Some(function) = choose_builtin(sema, signatures::builtin_overloads(sema, symbol)?, operands, site)? {
        let signature = functions::signature(sema, function)?;
        return call(
            &expr::converted_arguments(sema, signature, operands, site)?,
            signature.result,
        );
    }
    let arguments = operands
        .iter()
        .map(|&operand| Ok(value::prvalue(sema, expr::resolved(sema, operand)?)))
        .collect::<Answer<Few<_>>>()?;
    match generic_result(
        sema,
        name,
        &arguments.iter().map(|argument| argument.ty).collect::<Few<_>>(),
    ) {
        Some(result) => call(&arguments, result),
        None => sema.gap(site.at, "`{}` is not supported", symbol),
    }
}

fn choose_builtin<'a>(
    sema: &Sema<'a>,
    overloads: &[Decl<'a>],
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> Answer<'a, Option<Decl<'a>>> {
    let [first, _, ..] = *overloads else {
        return Ok(overloads.first().copied());
    };
    let mut resolution = Resolution::new(sema, site);
    for &overload in overloads {
        resolution.add(
            overload,
            Call {
                arguments: operands,
                ..Call::default()
            },
        )?;
    }
    match resolution.choose()? {
        Choice::Best(best) => Ok(Some(best.function)),
        // The table lacks the overloads for images and the like.
        _ => sema.gap(site.at, "`{}` is not supported with these arguments", first),
    }
}

/// The functions that a name stands for with those that the compiler adds, if it adds any: the
/// allocation functions of every unit, \[basic.stc.dynamic\].
pub(crate) fn with_implicit_functions<'a>(
    sema: &Sema<'a>,
    name: &ast::Name<'a>,
    declared: &[Decl<'a>],
    home: Option<LookupContext<'a>>,
) -> Answer<'a, Option<&'a [Decl<'a>]>> {
    let ast::Id::Operator(operator @ (Operator::New | Operator::NewArray | Operator::Delete | Operator::DeleteArray)) =
        name.id
    else {
        return Ok(None);
    };
    if matches!(home, Some(LookupContext::Type(_))) || declared.iter().any(|function| function.class().is_some()) {
        return Ok(None);
    }
    let (void, size) = (sema.builtin(Builtin::Void), sema.size_type());
    let (result, lists): (_, &[&[Type<'a>]]) = match operator {
        Operator::New | Operator::NewArray => (sema.store.pointer(void), &[&[size]]),
        _ => (void, &[&[sema.store.pointer(void)], &[sema.store.pointer(void), size]]),
    };
    let mut functions = declared.to_vec();
    for &parameters in lists {
        if all(declared, |&other| {
            Ok(functions::signature(sema, other)?.parameters != parameters)
        })? {
            functions.push(special::implicit_function(
                sema,
                Name::Operator(operator),
                sema.global,
                result,
                parameters,
                DeclFlags::IMPLICIT,
            ));
        }
    }
    Ok(Some(sema.slice(&functions)))
}

fn generic_result<'a>(sema: &Sema<'a>, name: &str, types: &[Type<'a>]) -> Option<Type<'a>> {
    let first = types.first().copied();
    match name {
        _ if let Some(operation) = ATOMICS.iter().find_map(|family| name.strip_prefix(family)) => {
            atomic_result(sema, name, operation, first)
        }
        _ if lists(TO_VOID, name) => Some(sema.builtin(Builtin::Void)),
        _ if lists(LIKE_FIRST, name) => first,
        "operator_new" | "function_start" => Some(sema.store.pointer(sema.builtin(Builtin::Void))),
        "sycl_unique_stable_id" => Some(text_pointer(sema)),
        "nontemporal_load" => first?.pointee(),
        _ if name
            .strip_prefix("reduce_")
            .is_some_and(|operation| lists("add and max min mul or xor", operation)) =>
        {
            match first?.kind {
                TypeKind::Vector { element, .. } => Some(element),
                _ => None,
            }
        }
        "complex" => Some(sema.store.ty(TypeKind::Complex(first?))),
        "shufflevector" => match first?.kind {
            TypeKind::Vector {
                element, is_extended, ..
            } if types.len() > 2 => Some(sema.store.ty(TypeKind::Vector {
                element,
                length: Bound::Fixed(types.len() as u64 - 2),
                is_extended,
            })),
            _ => first,
        },
        _ => None,
    }
}

fn atomic_result<'a>(sema: &Sema<'a>, name: &str, operation: &str, first: Option<Type<'a>>) -> Option<Type<'a>> {
    // GCC's forms with no `_n` pass their result through a pointer.
    let is_indirect =
        matches!(operation, "load" | "exchange") && !name.starts_with("__c11") && !name.starts_with("__hip");
    let arithmetic = ["fetch_and_", "fetch_"]
        .iter()
        .find_map(|start| operation.strip_prefix(start));
    let arithmetic = arithmetic.or(["_and_fetch", "_fetch"]
        .iter()
        .find_map(|end| operation.strip_suffix(end)));
    match operation {
        _ if lists(ATOMIC_TESTS, operation) => Some(sema.builtin(Builtin::Bool)),
        _ if lists(ATOMIC_EFFECTS, operation) || is_indirect => Some(sema.builtin(Builtin::Void)),
        _ if lists(ATOMIC_VALUES, operation) || arithmetic.is_some_and(|it| lists(ATOMIC_ARITHMETIC, it)) => {
            let object = first?.pointee()?;
            Some(if let TypeKind::Atomic(value) = object.kind {
                value
            } else {
                object.bare()
            })
        }
        _ => None,
    }
}

pub(super) fn text_pointer<'a>(sema: &Sema<'a>) -> Type<'a> {
    sema.store
        .pointer(sema.store.qualified(sema.builtin(Builtin::Char), Quals::CONST))
}
