//! The type of a function, \[dcl.fct\]. Its *signature* is the type as declared. A deduced return type and the
//! exception specification are worked out only when they are needed, since that may instantiate more.
//!
//! ```cpp
//! template <class T> auto f(T x) { return x.missing; } int f(int);
//! int n = f(0);  // both signatures are read, and the first body is not
//! ```

use usn_base::{Code, Span};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, ExprKind, FunctionType, Quals, Throwing, Type};
use usn_syntax::ast;

use super::{definition, exceptions, parameters};
use crate::context::{Declared, ExprResult, Few, Scope, ScopeKind, Sema, Site, Source};
use crate::lookup::{self, LookupKind};
use crate::{attributes, body, decls, deduction, dependence, parse, pending, special, templates, types, value};

/// A new scope for a function's parameters, within one that binds its template's.
pub(crate) fn new_prototype<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    outer: Scope<'a>,
) -> Answer<'a, (&'a ast::FunctionSuffix<'a>, Scope<'a>)> {
    let Some(suffix) = decls::suffix(sema, function)? else {
        return sema.gap(function.at, "the parameters of `{}` are not understood", function);
    };
    Ok((suffix, prototype_scope(sema, function, suffix, outer)))
}

pub(super) fn prototype_scope<'a>(
    sema: &Sema<'a>,
    owner: Decl<'a>,
    suffix: &'a ast::FunctionSuffix<'a>,
    outer: Scope<'a>,
) -> Scope<'a> {
    let function = Some(owner);
    sema.owned_scope(outer, ScopeKind::Prototype { suffix, function }, owner)
}

/// The scope of the parameters of this declaration. A template's has each template parameter as itself.
pub(crate) fn prototype<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Scope<'a>> {
    sema.functions.prototypes.get_reentrant(function, || {
        Ok(new_prototype(sema, function, declaration_scope(sema, function)?)?.1)
    })
}

fn declaration_scope<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Scope<'a>> {
    Ok(match function.kind {
        DeclKind::FunctionTemplate => templates::template(sema, function)?.identity,
        _ => sema.info(function).scope,
    })
}

/// A function's type as declared. A placeholder stays in its result, and a conditional `noexcept` is left out.
pub(crate) fn signature<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, &'a FunctionType<'a>> {
    sema.step(function.at)?;
    let read = || read_signature(sema, function, declaration_scope(sema, function)?);
    let compute = || match function.parent {
        // An error in an implicit deduction guide is a substitution failure.
        Some(parent) if types::is_shadow(sema, parent) => read(),
        _ => sema.instantiating(function, read),
    };
    sema.info(function).signature.get(|| sema.cycle(function), compute)
}

/// The [`signature`] under a scope that binds the function's template parameters. It is not remembered.
pub(crate) fn read_signature<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    scope: Scope<'a>,
) -> Answer<'a, &'a FunctionType<'a>> {
    if let Source::Entry(_) | Source::Local(_) = sema.info(function).source
        && let declared = decls::declarator(sema, function)?
        && declared.suffix().is_none()
        && let Some(named) = types::of_declared(sema, declared, scope)?.function()
    {
        return Ok(named);
    }
    let (suffix, prototype) = new_prototype(sema, function, scope)?;
    let site = Site::new(prototype, function.at);
    if let Source::Lambda(lambda) = sema.info(function).source {
        let mut signature = types::function_type(sema, sema.store.auto(), suffix, site)?;
        let not_const = ast::Keywords::MUTABLE | ast::Keywords::STATIC;
        let is_const = !lambda.keywords.intersects(not_const) && !suffix.has_explicit_object;
        signature.quals = if is_const { Quals::CONST } else { Quals::empty() };
        return Ok(sema.alloc(signature));
    }
    let declared = decls::declarator(sema, function)?;
    let Declared { specifiers, init } = declared;
    let attributes = || specifiers.attributes.iter().chain(init.declarator.attributes);
    Ok(sema.alloc(FunctionType {
        convention: attributes::convention(sema, attributes()),
        is_noreturn: attributes::has_gnu_noreturn(sema, attributes()),
        ..types::function_type(sema, types::leading_result(sema, declared, prototype)?, suffix, site)?
    }))
}

/// \[Clang\] For a function template's result and then each parameter, the number of pointers and references around an
/// alias that drops a template parameter: one for `void_t<T> *`. Clang mangles those without substitutions.
pub(crate) fn unique_layers<'a>(sema: &Sema<'a>, template: Decl<'a>) -> Answer<'a, &'a [usize]> {
    let Source::Entry(_) = sema.info(template).source else {
        return Ok(&[]);
    };
    let (declared, prototype) = (decls::declarator(sema, template)?, prototype(sema, template)?);
    let Some(suffix) = declared.suffix() else {
        return Ok(&[]);
    };
    let layers = |ty: Type<'a>, specifiers: &'a ast::Specifiers<'a>, derivations: &[ast::Derivation<'a>]| {
        let ast::TypeSpecifier::Named(name) = specifiers.ty else {
            return Ok(0);
        };
        let last = name.arguments.and_then(<[_]>::last);
        let arguments = Span::new(name.at, last.map_or(name.at, |last| last.span.end));
        if ty.is_dependent || !dependence::is_dependent_text(sema, arguments, prototype)? {
            return Ok(0);
        }
        let found = lookup::name(sema, name, prototype, LookupKind::Types)?;
        let is_alias = found.decl_of(DeclKind::AliasTemplate).is_some();
        use ast::Derivation::{Array, Function, MemberPointer};
        let is_indirection = |it: &ast::Derivation| !matches!(it, Array(_) | Function(_) | MemberPointer { .. });
        let named = types::specified_type(sema, specifiers, prototype)?;
        let is_simple =
            named.builtin().is_some() || named.is_enum() || named.class().is_some_and(|it| it.specializes.is_none());
        if is_alias && is_simple && derivations.iter().all(is_indirection) {
            return Ok(derivations.len());
        }
        let message = "a type that drops its template parameter in this way cannot be mangled";
        sema.gap(name.at, message, ())
    };
    let (specifiers, derivations) = match suffix.trailing_return {
        Some(ty) => (ty.specifiers, ty.declarator.derivations),
        None => (declared.specifiers, declared.result_derivations()),
    };
    let mut all = Few::from_slice(&[layers(signature(sema, template)?.result, specifiers, derivations)?]);
    for (index, syntax) in suffix.parameters.iter().enumerate() {
        for &parameter in parameters::parameter_decls(sema, prototype, index)? {
            let ty = types::of_decl(sema, parameter)?;
            all.push(layers(ty, syntax.ty.specifiers, syntax.ty.declarator.derivations)?);
        }
    }
    Ok(sema.slice(&all))
}

/// A function's type, with its result deduced and its exception specification worked out.
pub(crate) fn function_type_of<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Type<'a>> {
    decls::suffix(sema, function)?.map_or(Ok(()), |suffix| attributes::refuse_noescape(sema, suffix))?;
    let throwing = Throwing::new(exceptions::is_nothrow(sema, function)?);
    Ok(sema.store.function(FunctionType {
        result: result_type(sema, function)?,
        throwing,
        ..*signature(sema, function)?
    }))
}

/// The return type. A placeholder is deduced from the first `return` statement, \[dcl.spec.auto\].
pub(crate) fn result_type<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Type<'a>> {
    let declared = signature(sema, function)?.result;
    if deduction::placeholder(declared).is_none() {
        return Ok(declared);
    }
    let deduce = || {
        let Some(definition) = definition::definition(sema, function)?.filter(|it| it.body.is_some()) else {
            return match function.has(DeclFlags::DEFAULTED) {
                true => special::comparison_category(sema, function),
                false => sema.ill(function.at, "`{}` has no body to deduce its return type from", function),
            };
        };
        pending::mark_instantiated(sema, function);
        sema.instantiating(function, || match body::first_return(sema, definition)? {
            Some((Some(value), scope)) => {
                deduction::from_expression(sema, declared, parse::expression(sema, value, scope)?, scope)
            }
            _ => Ok(sema.store.qualified(sema.void(), declared.quals)),
        })
    };
    let message = "`{}` is used before its return type is deduced";
    let on_cycle = || sema.reject(Code::Cycle, function.at, message, function);
    sema.functions.results.get(function, on_cycle, deduce)
}

pub(crate) fn is_explicit<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    let Source::Entry(_) = sema.info(function).source else {
        return Ok(false);
    };
    let (specifiers, scope) = (decls::declarator(sema, function)?.specifiers, sema.info(function).scope);
    match specifiers.explicit_condition {
        Some(span) if function.kind == DeclKind::Function => {
            value::bool_constant(sema, parse::expression(sema, span, scope)?, scope)
        }
        _ => Ok(specifiers.keywords.contains(ast::Keywords::EXPLICIT)),
    }
}

/// Rejects a deleted or an inaccessible function, where that can matter.
pub(crate) fn check_usable<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    naming: Option<Decl<'a>>,
    site: Site<'a>,
) -> Answer<'a, ()> {
    if sema.is_probing.get() && special::is_deleted(sema, function)? {
        return sema.ill(site.at, "`{}` is deleted", function);
    }
    lookup::check_access(sema, function, naming, site)
}

/// A use of a function with no call in sight, as `delete` makes of a destructor.
pub(crate) fn use_of<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    naming: Option<Decl<'a>>,
    site: Site<'a>,
) -> ExprResult<'a> {
    check_usable(sema, function, naming, site)?;
    Ok(value::typed(sema, ExprKind::Uses(function), sema.void(), site.at))
}
