//! Calls, \[expr.call\] and \[over.match.call\].

use usn_base::{Code, Operator, Pos, Symbol, sym};
use usn_model::{
    Answer, Arg, Builtin, Conversion, Decl, DeclFlags, DeclKind, Expr, ExprKind, Exprs, Failure, FunctionType, Name,
};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::{cast, member, name, typing};
use crate::context::{Few, Sema, Site, Source};
use crate::init::{self, Style};
use crate::lookup::{self, Found, LookupContext, LookupKind};
use crate::overload::{self, Call, Choice, Resolution};
use crate::templates::Written;
use crate::value::{self, Operand, Overloads};
use crate::{builtins, classes, conversion, cuda, dependence, functions, special, types};

pub(super) fn call<'a>(
    sema: &Sema<'a>,
    callee: &'a ast::Expr<'a>,
    arguments: &'a [&'a ast::Expr<'a>],
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    call_with(sema, callee, || typing::operands(sema, arguments, site.scope), site)
}

pub(crate) fn call_with<'a>(
    sema: &Sema<'a>,
    callee: &'a ast::Expr<'a>,
    operands: impl FnOnce() -> Answer<'a, Few<Operand<'a>>>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let scope = site.scope;
    let callee = match (callee.kind, without_parentheses(callee).kind) {
        (ast::ExprKind::Name(name), _) => {
            let (found, home) = lookup::name_in(sema, name, scope, LookupKind::Any)?;
            // A member or a declaration in a block turns argument-dependent lookup off.
            let is_near = |&function: &Decl<'a>| {
                function.class().is_some() || matches!(sema.info(function).source, Source::Local(_))
            };
            let is_open = home.is_none() && !found.functions().iter().any(is_near);
            match found {
                Found::Nothing
                    if !matches!(home, Some(LookupContext::Type(_))) && builtins::is_intrinsic(sema, name) =>
                {
                    return builtins::intrinsic(sema, sema.tokens.at(name.at), &operands()?, site);
                }
                Found::Nothing | Found::Functions(_)
                    if let Some(implied) = builtins::with_implicit_functions(sema, name, found.functions(), home)? =>
                {
                    return call_overloads(
                        sema,
                        &name::overloads(sema, implied, name, scope)?,
                        &operands()?,
                        is_open,
                    );
                }
                Found::Nothing | Found::Functions(_) if is_open => {
                    return call_overloads(
                        sema,
                        &name::overloads(sema, found.functions(), name, scope)?,
                        &operands()?,
                        true,
                    );
                }
                _ => name::found_operand(sema, found, home, name, scope)?,
            }
        }
        (
            _,
            ast::ExprKind::Member {
                object,
                is_arrow,
                name:
                    name @ ast::Name {
                        id: ast::Id::Destructor,
                        ..
                    },
            },
        ) => {
            return destructor_call(
                sema,
                member::member_object(sema, typing::check(sema, object, scope)?, is_arrow, scope)?,
                name,
                site,
            );
        }
        _ => typing::operand_or_set(sema, callee, scope)?,
    };
    match callee {
        Operand::Overloads(overloads) => call_overloads(sema, overloads, &operands()?, false),
        callee => call_value(sema, typing::resolved(sema, callee)?, &operands()?, site),
    }
}

/// A call makes a temporary, unless it is the operand of `decltype`, \[dcl.type.decltype\].
pub(super) fn check_result<'a>(
    sema: &Sema<'a>,
    call: &'a Expr<'a>,
    end: Pos,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    if sema.is_probing.get() && call.ty.is_class() && !call.is_glvalue() {
        let tokens = sema.tokens;
        let openers = (end..)
            .take_while(|&at| tokens.at(at) == sym::R_PAREN)
            .map(|at| tokens.before(tokens.partner(at)));
        if openers
            .into_iter()
            .find(|before| !matches!(*before, sym::L_PAREN | sym::COMMA))
            != Some(sym::DECLTYPE)
        {
            types::require_complete(sema, call.ty, site.at)?;
            cast::check_temporary(sema, call.ty, site)?;
        }
    }
    Ok(call)
}

fn destructor_call<'a>(
    sema: &Sema<'a>,
    object: &'a Expr<'a>,
    name: &ast::Name<'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    if sema.is_probing.get()
        && name.qualifier.is_none()
        && let Found::Argument(_, Arg::Type(named)) =
            lookup::unqualified_local(sema, Key::Identifier(sema.tokens.at(name.at + 1)), name.at, site.scope)?.0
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
        None if object.ty.is_scalar() || object.ty.is_vector() => Ok(value::convert(
            sema,
            Conversion::ToVoid,
            object,
            sema.builtin(Builtin::Void),
        )),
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
) -> Answer<'a, &'a Expr<'a>> {
    let key = Key::Identifier(name);
    match is_member {
        true => call_overloads(
            sema,
            &Overloads {
                explicit,
                ..member::member_functions(sema, object, key, site)?
            },
            &[],
            false,
        ),
        false => call_overloads(
            sema,
            &Overloads {
                explicit,
                ..Overloads::new(&[], key, site)
            },
            &[Operand::Expr(object)],
            true,
        ),
    }
}

/// What the members of a set are tried against.
pub(super) fn member_call<'a, 'c>(overloads: &Overloads<'a>, arguments: &'c [Operand<'a>]) -> Answer<'a, Call<'c, 'a>> {
    // What a using-declaration brings into a class counts as a member of that class, [over.match.funcs].
    let mut acting = overloads.functions.first().and_then(|first| first.class());
    if overloads.functions.iter().any(|function| function.class() != acting) {
        acting = overloads.naming;
    }
    Ok(Call {
        object: overloads.object,
        acting,
        arguments,
        explicit: overloads.explicit,
        allows_explicit: true,
        ..Call::default()
    })
}

pub(super) fn call_overloads<'a>(
    sema: &Sema<'a>,
    overloads: &Overloads<'a>,
    operands: &[Operand<'a>],
    is_open: bool,
) -> Answer<'a, &'a Expr<'a>> {
    let site = overloads.site;
    let mut functions = overloads.functions.to_vec();
    if is_open {
        lookup::add_associated(sema, overloads.key, operands, site.at, site.scope, &mut functions)?;
    }
    if sema.is_cuda() && sema.dialect.abi_version >= 21 && overloads.object.is_none() {
        cuda::note_shared_captures(sema, &functions, operands)?;
    }
    let (mut resolution, call) = (Resolution::new(sema, site), member_call(overloads, operands)?);
    resolution.ignores_targets =
        !is_open && matches!(overloads.key, Key::Identifier(_)) && cuda::names_outright(sema, &functions, site)?;
    for &function in &functions {
        resolution.add(function, call)?;
    }
    match (resolution.choose()?, functions.first()) {
        (Choice::Best(best), _) => call_chosen(sema, best.function, overloads, operands),
        (choice, Some(&first)) => overload::unresolved_call(sema, &choice, site.at, first),
        (_, None) => sema.reject(
            Code::Undeclared,
            site.at,
            "`{}` is not declared",
            sema.tokens.at(site.at),
        ),
    }
}

pub(super) fn call_chosen<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    overloads: &Overloads<'a>,
    operands: &[Operand<'a>],
) -> Answer<'a, &'a Expr<'a>> {
    functions::check_usable(sema, function, overloads.naming, overloads.site)?;
    dependence::refuse_later_function(sema, function, overloads.site)?;
    if let (Some(class), Key::Identifier(_)) = (overloads.object.and_then(|object| object.ty.class()), overloads.key) {
        lookup::check_object_access(sema, function, class, overloads.site)?;
    }
    make_call(
        sema,
        function,
        overloads.object,
        operands,
        overloads.is_qualified,
        overloads.site,
    )
}

pub(crate) fn make_call<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    object: Option<&'a Expr<'a>>,
    operands: &[Operand<'a>],
    is_qualified: bool,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let this = match (function.class().filter(|_| function.is_method()), object) {
        (Some(class), Some(object)) => Some(member::as_base(sema, object, class, site)?),
        (Some(_), None) => return sema.ill(site.at, "`{}` needs an object", function),
        (None, _) => None,
    };
    let kind = ExprKind::Call {
        function,
        object: this,
        arguments: call_arguments(sema, function, operands, site)?,
        is_qualified,
    };
    let call = value::typed(sema, kind, functions::result_type(sema, function)?, site.at);
    Ok(object
        .filter(|_| this.is_none())
        .map_or(call, |object| member::beside(sema, object, call)))
}

/// One for each parameter, and then those for an ellipsis.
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

pub(crate) fn converted_arguments<'a>(
    sema: &Sema<'a>,
    signature: &FunctionType<'a>,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> Answer<'a, Few<&'a Expr<'a>>> {
    let convert = |(index, &operand)| match signature.parameters.get(index) {
        Some(&parameter) => init::initialize(sema, parameter, operand, Style::Copy, site),
        // Clang objects to this only where it is evaluated.
        None if matches!(operand, Operand::List(_)) => Ok(value::opaque(sema, sema.builtin(Builtin::Void), site.at)),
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
) -> Answer<'a, &'a Expr<'a>> {
    let (pointer, object) = match callee.kind {
        _ if callee.ty.is_class() => return call_object(sema, callee, operands, site),
        ExprKind::PointedField(object, pointer) if callee.ty.is_function() => (pointer, Some(object)),
        _ => (value::prvalue(sema, callee), None),
    };
    let Some(signature) = callee.ty.pointee().unwrap_or(callee.ty).function() else {
        return sema.ill(site.at, "`{}` cannot be called", callee.ty);
    };
    let fits_object = object.is_none_or(|object| {
        object
            .ty
            .class()
            .is_some_and(|class| conversion::object_sequence(sema, signature, class, object).is_some())
    });
    if !fits_object
        || operands.len() < signature.parameters.len()
        || operands.len() > signature.parameters.len() && !signature.is_variadic
    {
        return sema.reject(
            Code::NoMatchingFunction,
            site.at,
            "`{}` does not take these arguments",
            callee.ty,
        );
    }
    let arguments = sema.slice(&converted_arguments(sema, signature, operands, site)?);
    Ok(value::typed(
        sema,
        ExprKind::IndirectCall {
            pointer,
            object,
            arguments,
        },
        signature.result,
        site.at,
    ))
}

/// \[over.call.object\]. A conversion to a function is tried once no call operator fits.
fn call_object<'a>(
    sema: &Sema<'a>,
    object: &'a Expr<'a>,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let operators = member::member_functions(sema, object, Key::Operator(Operator::Call), site)?;
    let failure = match call_overloads(sema, &operators, operands, false) {
        Err(failure @ Failure::IllFormed(_))
            if !object.ty.class().is_some_and(|class| class.has(DeclFlags::CLOSURE)) =>
        {
            failure
        }
        called => return called,
    };
    let (mut resolution, mut surrogates) = (Resolution::new(sema, site), Few::new());
    for &conversion in object
        .ty
        .class()
        .map_or(Ok(&[][..]), |class| classes::conversion_functions(sema, class))?
    {
        if conversion.kind == DeclKind::Function
            && !functions::is_explicit(sema, conversion)?
            && let target = functions::result_type(sema, conversion)?.without_reference()
            && let Some(signature) = target.pointee().unwrap_or(target).function()
        {
            let surrogate =
                special::implicit_function(sema, Name::Unnamed, sema.global, target, &[], DeclFlags::IMPLICIT);
            sema.info(surrogate).signature.set(signature);
            resolution.add(
                surrogate,
                Call {
                    arguments: operands,
                    ..Call::default()
                },
            )?;
            surrogates.push((surrogate, conversion));
        }
    }
    let best = resolution.best()?.map(|best| best.function);
    let &(_, conversion) = surrogates
        .iter()
        .find(|(surrogate, _)| Some(*surrogate) == best)
        .ok_or(failure)?;
    call_value(
        sema,
        make_call(sema, conversion, Some(object), &[], false, site)?,
        operands,
        site,
    )
}

pub(crate) fn without_parentheses<'a>(expr: &'a ast::Expr<'a>) -> &'a ast::Expr<'a> {
    if let ast::ExprKind::Parenthesized(inner) = expr.kind {
        without_parentheses(inner)
    } else {
        expr
    }
}
