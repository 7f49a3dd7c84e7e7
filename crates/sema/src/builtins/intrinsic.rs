//! \[GNU\] and \[Clang\]: calls of the functions that the compiler declares.
//!
//! Most have fixed types, which [`super::signatures`] reads. Those here take their result from their arguments. One
//! that is in neither place is not understood: a result is never told from how a name starts.
//!
//! ```cpp
//! short n; auto old = __atomic_fetch_add(&n, 1, 0);  // `short`, from what the first argument points to
//! ```

use usn_base::{BuiltinFlags, Operator, Symbol};
use usn_model::{Answer, Bound, Builtin, Decl, Expr, ExprKind, FunctionType, Name, Quals, Type, TypeKind};
use usn_syntax::ast;

use super::{invoke, predefined, signatures};
use crate::context::{ExprResult, Few, Sema, Site, all};
use crate::lookup::LookupContext;
use crate::overload::{Call, Choice, Resolution};
use crate::value::{self, Operand};
use crate::{expr, functions, init, special};

pub(crate) fn is_intrinsic<'a>(sema: &Sema<'a>, name: &ast::Name<'a>) -> bool {
    matches!(name.id, ast::Id::Identifier(name) if BuiltinFlags::FUNCTION.holds_for(sema.text(name)))
}

pub(crate) fn is_choose_expr(sema: &Sema, callee: &ast::Expr) -> bool {
    sema.text(sema.tokens.at(callee.span.start)) == "__builtin_choose_expr"
}

pub(crate) fn intrinsic<'a>(
    sema: &Sema<'a>,
    symbol: Symbol,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> ExprResult<'a> {
    let name = sema.text(symbol).trim_start_matches("__builtin_");
    let call = |arguments: &[&'a Expr<'a>], result| {
        let kind = ExprKind::Builtin(symbol, sema.slice(arguments));
        Ok(value::typed(sema, kind, result, site.at))
    };
    match (name, operands) {
        ("invoke", _) => return invoke::invoke(sema, operands, site),
        ("addressof", &[Operand::Expr(object)]) => {
            let pointer = sema.store.pointer(object.ty);
            return Ok(value::typed(sema, ExprKind::AddressOf(object), pointer, site.at));
        }
        // Both operands are used, as those of `?:` are, but neither is converted.
        ("choose_expr", &[test, first, second]) => {
            let (first, second) = (expr::resolved(sema, first)?, expr::resolved(sema, second)?);
            let test = init::condition(sema, test, site)?;
            let (chosen, other) = if value::integer_value(sema, test)? != 0 {
                (first, second)
            } else {
                (second, first)
            };
            // `noexcept` sees only the one that is chosen.
            if sema.unevaluated.get().contains(site.at) && functions::may_throw(sema, other)? {
                return Ok(chosen);
            }
            let kind = ExprKind::Conditional(test, first, second);
            return Ok(value::with_kind(sema, chosen, kind));
        }
        (_, []) if let Some(value) = predefined::source_position(sema, symbol, site) => return Ok(value),
        _ => {}
    }
    if let Some(function) = choose_builtin(sema, signatures::builtin_overloads(sema, symbol)?, operands, site)? {
        let signature = functions::signature(sema, function)?;
        let arguments = expr::converted_arguments(sema, signature, operands, site)?;
        return call(&arguments, signature.result);
    }
    let decayed = |&operand| Ok(value::prvalue(sema, expr::resolved(sema, operand)?));
    let arguments = sema.try_slice(operands.iter().map(decayed))?;
    let types: Few<_> = arguments.iter().map(|argument| argument.ty).collect();
    match generic_result(sema, sema.text(symbol), &types) {
        Some(result) => call(arguments, result),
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
        resolution.add(overload, Call::new(operands, false))?;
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
    context: Option<LookupContext<'a>>,
) -> Answer<'a, Option<&'a [Decl<'a>]>> {
    use Operator::{Delete, DeleteArray, New, NewArray};
    let ast::Id::Operator(operator @ (New | NewArray | Delete | DeleteArray)) = name.id else {
        return Ok(None);
    };
    if matches!(context, Some(LookupContext::Type(_))) || declared.iter().any(|function| function.class().is_some()) {
        return Ok(None);
    }
    let (void, size) = (sema.void(), sema.size_type());
    let (result, lists): (_, &[&[Type<'a>]]) = match operator {
        New | NewArray => (sema.store.pointer(void), &[&[size]]),
        _ => (void, &[&[sema.store.pointer(void)], &[sema.store.pointer(void), size]]),
    };
    let (mut functions, name) = (declared.to_vec(), Name::Operator(operator));
    for &parameters in lists {
        let differs = |&other: &Decl<'a>| Ok(functions::signature(sema, other)?.parameters != parameters);
        if all(declared, differs)? {
            functions.push(special::builtin_function(
                sema,
                name,
                FunctionType::new(result, sema.slice(parameters)),
            ));
        }
    }
    Ok(Some(sema.slice(&functions)))
}

fn generic_result<'a>(sema: &Sema<'a>, name: &str, types: &[Type<'a>]) -> Option<Type<'a>> {
    let first = types.first().copied();
    match name.trim_start_matches("__builtin_") {
        _ if BuiltinFlags::RETURNS_VOID.holds_for(name) => Some(sema.void()),
        _ if BuiltinFlags::RETURNS_BOOL.holds_for(name) => Some(sema.bool()),
        _ if BuiltinFlags::RETURNS_FIRST.holds_for(name) => first,
        _ if BuiltinFlags::RETURNS_POINTEE.holds_for(name) => match first?.pointee()? {
            atomic if let TypeKind::Atomic(value) = atomic.kind => Some(value),
            object => Some(object.bare()),
        },
        _ if BuiltinFlags::RETURNS_ELEMENT.holds_for(name) => Some(first?.vector()?.element),
        "coro_done" => Some(sema.bool()),
        "coro_destroy" | "coro_resume" => Some(sema.void()),
        "coro_frame" | "coro_noop" | "coro_promise" | "operator_new" | "function_start" => {
            Some(sema.store.pointer(sema.void()))
        }
        "sycl_unique_stable_id" => Some(text_pointer(sema)),
        "nontemporal_load" => first?.pointee(),
        "complex" => Some(sema.store.ty(TypeKind::Complex(first?))),
        "shufflevector"
            if types.len() > 2
                && let Some(vector) = first?.vector() =>
        {
            let length = Bound::Fixed(types.len() as u64 - 2);
            Some(sema.store.vector(vector.element, length, vector.is_extended))
        }
        "shufflevector" => first,
        _ => None,
    }
}

pub(super) fn text_pointer<'a>(sema: &Sema<'a>) -> Type<'a> {
    sema.store
        .pointer(sema.store.qualified(sema.builtin(Builtin::Char), Quals::CONST))
}
