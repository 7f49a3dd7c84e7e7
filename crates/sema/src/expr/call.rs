//! \[expr.call\] and \[over.match.call\]: calls of names, members, pointers and objects.
//!
//! ```cpp
//! namespace n { struct S {}; void f(S); }
//! void use(n::S s) { f(s); }  // found by its argument, while `(f)(s)` would not be
//! ```

use usn_base::{Code, Operator, Pos, Symbol, sym};
use usn_model::{
    Answer, Arg, Conversion, Decl, DeclFlags, DeclKind, Expr, ExprKind, Exprs, Failure, FunctionType, Name,
};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::{cast, member, name, typing};
use crate::context::{ExprResult, Few, Sema, Site, Source};
use crate::lookup::{self, Found, LookupContext, LookupKind, Query};
use crate::overload::{self, Call, Candidate, Choice, Resolution};
use crate::templates::Written;
use crate::value::{self, Operand, Overloads};
use crate::{builtins, classes, conversion, cuda, dependence, functions, init, special, types};

/// A call whose operands are typed only after its callee is.
pub(crate) fn call_with<'a>(
    sema: &Sema<'a>,
    callee: &'a ast::Expr<'a>,
    operands: impl FnOnce() -> Answer<'a, Few<Operand<'a>>>,
    site: Site<'a>,
) -> ExprResult<'a> {
    let scope = site.scope;
    let callee = match (callee.kind, without_parentheses(callee).kind) {
        (ast::ExprKind::Name(name), _) => {
            let (found, context) = lookup::name_in(sema, name, scope, LookupKind::Any)?;
            // A member or a declaration in a block turns argument-dependent lookup off.
            let hides_associated = |&function: &Decl<'a>| {
                function.class().is_some() || matches!(sema.info(function).source, Source::Local(_))
            };
            let uses_adl = context.is_none() && !found.functions().iter().any(hides_associated);
            match found {
                Found::Nothing
                    if !matches!(context, Some(LookupContext::Type(_))) && builtins::is_intrinsic(sema, name) =>
                {
                    return builtins::intrinsic(sema, sema.tokens.at(name.at), &operands()?, site);
                }
                Found::Nothing | Found::Functions(_)
                    if let Some(functions) =
                        builtins::with_implicit_functions(sema, name, found.functions(), context)?
                            .or(uses_adl.then(|| found.functions())) =>
                {
                    let overloads = name::overloads(sema, functions, name, scope)?;
                    return call_overloads(sema, &overloads, &operands()?, uses_adl);
                }
                _ => name::found_operand(sema, found, context, name, scope)?,
            }
        }
        (_, ast::ExprKind::Member { object, is_arrow, name }) if matches!(name.id, ast::Id::Destructor) => {
            let object = member::member_object(sema, typing::check(sema, object, scope)?, is_arrow, scope)?;
            return destructor_call(sema, object, name, site);
        }
        _ => typing::operand_or_set(sema, callee, scope)?,
    };
    call_operand(sema, callee, &operands()?, site)
}

/// A call with no argument-dependent lookup.
pub(crate) fn call_operand<'a>(
    sema: &Sema<'a>,
    callee: Operand<'a>,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> ExprResult<'a> {
    match callee {
        Operand::Overloads(overloads) => call_overloads(sema, overloads, operands, false),
        callee => call_value(sema, typing::resolved(sema, callee)?, operands, site),
    }
}

/// A call makes a temporary, unless it is the operand of `decltype`, \[dcl.type.decltype\].
pub(super) fn check_result<'a>(sema: &Sema<'a>, call: &'a Expr<'a>, end: Pos, site: Site<'a>) -> ExprResult<'a> {
    if sema.is_probing.get() && call.ty.is_class() && !call.is_glvalue() {
        let tokens = sema.tokens;
        let closers = (end..).take_while(|&at| tokens.at(at) == sym::R_PAREN);
        let mut before_openers = closers.map(|at| tokens.before(tokens.partner(at)));
        if before_openers.find(|before| !matches!(*before, sym::L_PAREN | sym::COMMA)) != Some(sym::DECLTYPE) {
            types::require_complete(sema, call.ty, site.at)?;
            cast::check_temporary(sema, call.ty, site)?;
        }
    }
    Ok(call)
}

/// `object.~T()`, which for a scalar only evaluates the object, \[expr.prim.id.dtor\].
fn destructor_call<'a>(sema: &Sema<'a>, object: &'a Expr<'a>, name: &ast::Name<'a>, site: Site<'a>) -> ExprResult<'a> {
    if sema.is_probing.get()
        && name.qualifier.is_none()
        && let Found::Argument(_, Arg::Type(named)) =
            lookup::unqualified_local(sema, Query::any(sema.tokens.at(name.at + 1), name.at), site.scope)?.0
        && named.bare() != object.ty.bare()
    {
        return sema.ill(site.at, "this is not the destructor of `{}`", object.ty);
    }
    match object.ty.class() {
        Some(class) => {
            let destructor = special::destructor(sema, class)?;
            functions::check_usable(sema, destructor, None, site)?;
            make_call(sema, destructor, Some(object), &[], false, site)
        }
        None if object.ty.is_scalar() || object.ty.is_vector() => {
            Ok(value::convert(sema, Conversion::ToVoid, object, sema.void()))
        }
        None => sema.ill(site.at, "`{}` has no destructor", object.ty),
    }
}

/// Calls a member of the object, or else what argument-dependent lookup finds for it.
pub(crate) fn call_by_name<'a>(
    sema: &Sema<'a>,
    name: Symbol,
    explicit: Option<&'a [Written<'a>]>,
    object: &'a Expr<'a>,
    is_member: bool,
    site: Site<'a>,
) -> ExprResult<'a> {
    let key = Key::Identifier(name);
    let mut overloads = match is_member {
        true => member::member_functions(sema, object, key, site)?,
        false => Overloads::new(&[], key, site),
    };
    overloads.explicit = explicit;
    let argument = (!is_member).then_some(object.into());
    call_overloads(sema, &overloads, argument.as_slice(), !is_member)
}

pub(super) fn call_member<'a>(
    sema: &Sema<'a>,
    object: &'a Expr<'a>,
    key: Key,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> ExprResult<'a> {
    let members = member::member_functions(sema, object, key, site)?;
    call_overloads(sema, &members, operands, false)
}

/// What the members of a set are tried against.
pub(super) fn member_call<'a, 'c>(overloads: &Overloads<'a>, arguments: &'c [Operand<'a>]) -> Call<'c, 'a> {
    // What a using-declaration brings into a class counts as a member of that class, [over.match.funcs].
    let mut acting = overloads.functions.first().and_then(|first| first.class());
    if overloads.functions.iter().any(|function| function.class() != acting) {
        acting = overloads.naming;
    }
    Call {
        object: overloads.object,
        acting,
        explicit: overloads.explicit,
        ..Call::new(arguments, true)
    }
}

/// \[over.call.func\] With `uses_adl`, argument-dependent lookup adds to the set.
pub(super) fn call_overloads<'a>(
    sema: &Sema<'a>,
    overloads: &Overloads<'a>,
    operands: &[Operand<'a>],
    uses_adl: bool,
) -> ExprResult<'a> {
    let site = overloads.site;
    let mut functions = overloads.functions.to_vec();
    if uses_adl {
        lookup::add_associated(sema, overloads.key, operands, site, &mut functions)?;
    }
    if sema.is_cuda() && !sema.dialect.is_nvcc && sema.dialect.abi_version >= 21 && overloads.object.is_none() {
        cuda::note_shared_captures(sema, &functions, operands)?;
    }
    let (mut resolution, call) = (Resolution::new(sema, site), member_call(overloads, operands));
    resolution.ignores_targets =
        !uses_adl && matches!(overloads.key, Key::Identifier(_)) && cuda::note_bad_target(sema, &functions, site)?;
    for &function in &functions {
        resolution.add(function, call)?;
    }
    match (resolution.choose()?, functions.first()) {
        (Choice::Best(best), _) => call_chosen(sema, &best, overloads, operands),
        (choice, Some(&first)) => overload::unresolved_call(sema, &choice, site.at, first),
        (_, None) => {
            let name = sema.tokens.at(site.at);
            sema.reject(Code::Undeclared, site.at, "`{}` is not declared", name)
        }
    }
}

pub(super) fn call_chosen<'a>(
    sema: &Sema<'a>,
    best: &Candidate<'a>,
    overloads: &Overloads<'a>,
    operands: &[Operand<'a>],
) -> ExprResult<'a> {
    let Overloads { object, site, .. } = *overloads;
    let Candidate { function, declared, .. } = *best;
    functions::check_usable(sema, function, overloads.naming, site)?;
    dependence::refuse_later_function(sema, function, site)?;
    if declared != function && !functions::accepts_count(sema, function, operands.len())? {
        dependence::refuse_later_default(sema, declared, site)?;
    }
    if let (Some(class), Key::Identifier(_)) = (object.and_then(|object| object.ty.class()), overloads.key) {
        lookup::check_object_access(sema, function, class, site)?;
    }
    make_call(sema, declared, object, operands, overloads.is_qualified, site)
}

/// The call of a function that is already chosen. A qualified one is not virtual.
pub(crate) fn make_call<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    object: Option<&'a Expr<'a>>,
    operands: &[Operand<'a>],
    is_qualified: bool,
    site: Site<'a>,
) -> ExprResult<'a> {
    if let Some(object) = object.filter(|_| function.has(DeclFlags::EXPLICIT_OBJECT)) {
        let operands = value::with_object(object, operands);
        return make_call(sema, function, None, &operands, is_qualified, site);
    }
    let this = match (function.class().filter(|_| function.is_method()), object) {
        (Some(class), Some(object)) => Some(member::as_base(sema, object, class, site)?),
        (Some(_), None) => return sema.ill(site.at, "`{}` needs an object", function),
        (None, _) => None,
    };
    let arguments = call_arguments(sema, function, operands, site)?;
    let function = functions::first_declaration(sema, function)?;
    let kind = ExprKind::Call {
        function,
        object: this,
        arguments,
        is_qualified,
    };
    let call = value::typed(sema, kind, functions::result_type(sema, function)?, site.at);
    Ok(match (object, this) {
        (Some(object), None) => member::after_object(sema, object, call),
        _ => call,
    })
}

/// The arguments as converted: one for each parameter, with the defaults, and then those for an ellipsis.
pub(crate) fn call_arguments<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> Answer<'a, Exprs<'a>> {
    let mut arguments = converted_arguments(sema, functions::signature(sema, function)?, operands, site)?;
    arguments.extend(functions::default_arguments(sema, function, operands.len(), site.at)?);
    Ok(sema.slice(&arguments))
}

/// The same without default arguments.
pub(crate) fn converted_arguments<'a>(
    sema: &Sema<'a>,
    signature: &FunctionType<'a>,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> Answer<'a, Few<&'a Expr<'a>>> {
    let convert = |(index, &operand)| match signature.parameters.get(index) {
        Some(&parameter) => init::by_copy(sema, parameter, operand, site),
        // Clang objects to this only where it is evaluated.
        None if matches!(operand, Operand::List(_)) => Ok(value::opaque(sema, sema.void(), site.at)),
        None => typing::resolved(sema, operand).map(|argument| value::prvalue(sema, argument)),
    };
    operands.iter().enumerate().map(convert).collect()
}

/// A call of a function, a pointer to one, a bound pointer to a member, or an object.
pub(crate) fn call_value<'a>(
    sema: &Sema<'a>,
    callee: &'a Expr<'a>,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> ExprResult<'a> {
    let (pointer, object) = match callee.kind {
        _ if callee.ty.is_class() => return call_object(sema, callee, operands, site),
        ExprKind::PointerToMember(object, pointer) if callee.ty.is_function() => (pointer, Some(object)),
        _ => (value::prvalue(sema, callee), None),
    };
    let Some(signature) = callee.ty.pointee().unwrap_or(callee.ty).function() else {
        return sema.ill(site.at, "`{}` cannot be called", callee.ty);
    };
    let takes_object = object.is_none_or(|object| {
        let sequence = |class| conversion::object_sequence(sema, signature, class, object);
        object.ty.class().and_then(sequence).is_some()
    });
    let (count, wanted) = (operands.len(), signature.parameters.len());
    if !takes_object || count < wanted || count > wanted && !signature.is_variadic {
        let message = "`{}` does not take these arguments";
        return sema.reject(Code::NoMatchingFunction, site.at, message, callee.ty);
    }
    let arguments = sema.slice(&converted_arguments(sema, signature, operands, site)?);
    let kind = ExprKind::IndirectCall {
        pointer,
        object,
        arguments,
    };
    Ok(value::typed(sema, kind, signature.result, site.at))
}

/// \[over.call.object\] A surrogate, which is a conversion to a function, is tried once no call operator is viable.
fn call_object<'a>(sema: &Sema<'a>, object: &'a Expr<'a>, operands: &[Operand<'a>], site: Site<'a>) -> ExprResult<'a> {
    let operators = member::member_functions(sema, object, Key::Operator(Operator::Call), site)?;
    let (class, failure) = match (operators.naming, call_overloads(sema, &operators, operands, false)) {
        (Some(class), Err(failure @ Failure::IllFormed(_))) if !class.is_closure() => (class, failure),
        (_, called) => return called,
    };
    let (mut resolution, mut surrogates) = (Resolution::new(sema, site), Few::new());
    for &conversion in classes::conversion_functions(sema, class)? {
        if conversion.kind == DeclKind::Function
            && !functions::is_explicit(sema, conversion)?
            && let target = functions::result_type(sema, conversion)?.without_reference()
            && let Some(signature) = target.pointee().unwrap_or(target).function()
        {
            let surrogate = special::builtin_function(sema, Name::Unnamed, *signature);
            resolution.add(surrogate, Call::new(operands, false))?;
            surrogates.push((surrogate, conversion));
        }
    }
    let best = resolution.best()?.map(|best| best.function);
    let chosen = surrogates.iter().find(|(surrogate, _)| Some(*surrogate) == best);
    let converted = make_call(sema, chosen.ok_or(failure)?.1, Some(object), &[], false, site)?;
    call_value(sema, converted, operands, site)
}

pub(crate) fn without_parentheses<'a>(expr: &'a ast::Expr<'a>) -> &'a ast::Expr<'a> {
    match expr.kind {
        ast::ExprKind::Parenthesized(inner) => without_parentheses(inner),
        _ => expr,
    }
}
