//! Functions, \[dcl.fct\]: their types and parameters.

use usn_base::{Code, Pos, Span};
use usn_model::{
    Answer, Builtin, Decl, DeclFlags, DeclKind, Expr, ExprKind, FunctionType, Name, Quals, Throwing, Type,
};
use usn_syntax::ast;

use super::{definition, exceptions};
use crate::context::{Few, Scope, ScopeKind, Sema, Site, Source};
use crate::lookup::{self, Found, LookupKind};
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
    Ok((
        suffix,
        sema.owned_scope(
            outer,
            ScopeKind::Prototype {
                suffix,
                function: Some(function),
            },
            function,
        ),
    ))
}

/// The scope of the parameters of this declaration. A template's has each template parameter as itself.
pub(crate) fn prototype<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Scope<'a>> {
    sema.functions.prototypes.get_reentrant(function, || {
        Ok(new_prototype(sema, function, declaration_scope(sema, function)?)?.1)
    })
}

fn declaration_scope<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Scope<'a>> {
    Ok(if function.kind == DeclKind::FunctionTemplate {
        templates::template(sema, function)?.identity
    } else {
        sema.info(function).scope
    })
}

pub(crate) fn signature<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, &'a FunctionType<'a>> {
    sema.step(function.at)?;
    let read = || read_signature(sema, function, declaration_scope(sema, function)?);
    sema.info(function).signature.get(
        || sema.cycle(function),
        || {
            if function.parent.is_some_and(|parent| types::is_shadow(sema, parent)) {
                read()
            } else {
                sema.instantiating(function, read)
            }
        },
    )
}

pub(crate) fn read_signature<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    scope: Scope<'a>,
) -> Answer<'a, &'a FunctionType<'a>> {
    let (suffix, prototype) = new_prototype(sema, function, scope)?;
    let site = Site {
        scope: prototype,
        at: function.at,
    };
    if let Source::Lambda(lambda) = sema.info(function).source {
        let quals = if lambda
            .keywords
            .intersects(ast::Keywords::MUTABLE | ast::Keywords::STATIC)
        {
            Quals::empty()
        } else {
            Quals::CONST
        };
        let leading = sema.store.auto();
        return Ok(sema.alloc(FunctionType {
            quals,
            ..types::function_type(sema, leading, suffix, site)?
        }));
    }
    let declared = decls::declarator(sema, function)?;
    let attributes = || {
        declared
            .specifiers
            .attributes
            .iter()
            .chain(declared.init.declarator.attributes)
    };
    Ok(sema.alloc(FunctionType {
        convention: attributes::convention(sema, attributes()),
        is_noreturn: attributes::has_gnu_noreturn(sema, attributes()),
        ..types::function_type(sema, types::leading_result(sema, declared, prototype)?, suffix, site)?
    }))
}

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
        let arguments = Span::new(
            name.at,
            name.arguments
                .and_then(<[_]>::last)
                .map_or(name.at, |last| last.span.end),
        );
        if ty.is_dependent || !dependence::is_dependent_text(sema, arguments, prototype)? {
            return Ok(0);
        }
        let is_alias = matches!(lookup::name(sema, name, prototype, LookupKind::Types)?, Found::Decl(it) if it.kind == DeclKind::AliasTemplate);
        let is_indirection = |it: &ast::Derivation| {
            !matches!(
                it,
                ast::Derivation::Array(_) | ast::Derivation::Function(_) | ast::Derivation::MemberPointer { .. }
            )
        };
        let named = types::specified_type(sema, specifiers, prototype)?;
        let is_simple =
            named.builtin().is_some() || named.is_enum() || named.class().is_some_and(|it| it.specializes.is_none());
        match is_alias && is_simple && derivations.iter().all(is_indirection) {
            true => Ok(derivations.len()),
            false => sema.gap(
                name.at,
                "a type that drops its template parameter in this way cannot be mangled",
                (),
            ),
        }
    };
    let outer = declared
        .init
        .declarator
        .derivations
        .split_last()
        .map_or(&[][..], |(_, outer)| outer);
    let (specifiers, derivations) = suffix.trailing_return.map_or((declared.specifiers, outer), |ty| {
        (ty.specifiers, ty.declarator.derivations)
    });
    let mut all = Few::from_slice(&[layers(signature(sema, template)?.result, specifiers, derivations)?]);
    for (index, syntax) in suffix.parameters.iter().enumerate() {
        for &parameter in parameter_decls(sema, prototype, index)? {
            all.push(layers(
                types::of_decl(sema, parameter)?,
                syntax.ty.specifiers,
                syntax.ty.declarator.derivations,
            )?);
        }
    }
    Ok(sema.slice(&all))
}

/// With its result deduced and its exception specification worked out.
pub(crate) fn function_type_of<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Type<'a>> {
    decls::suffix(sema, function)?.map_or(Ok(()), |suffix| attributes::refuse_noescape(sema, suffix))?;
    let throwing = if exceptions::is_nothrow(sema, function)? {
        Throwing::Never
    } else {
        Throwing::May
    };
    Ok(sema.store.function(FunctionType {
        result: result_type(sema, function)?,
        throwing,
        ..*signature(sema, function)?
    }))
}

pub(crate) fn result_type<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Type<'a>> {
    let declared = signature(sema, function)?.result;
    if deduction::placeholder(declared).is_none() {
        return Ok(declared);
    }
    sema.functions.results.get(
        function,
        || {
            sema.reject(
                Code::Cycle,
                function.at,
                "`{}` is used before its return type is deduced",
                function,
            )
        },
        || {
            let Some(definition) =
                definition::definition(sema, function)?.filter(|definition| definition.body.is_some())
            else {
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
                _ => Ok(sema.store.qualified(sema.builtin(Builtin::Void), declared.quals)),
            })
        },
    )
}

/// The declarations for one parameter as written: one, or one for each element of a pack.
pub(crate) fn parameter_decls<'a>(sema: &Sema<'a>, prototype: Scope<'a>, index: usize) -> Answer<'a, &'a [Decl<'a>]> {
    let ScopeKind::Prototype { suffix, .. } = prototype.kind else {
        return Ok(&[]);
    };
    sema.functions.parameters.get_reentrant((prototype, index), || {
        let syntax = &suffix.parameters[index];
        let (name, at) = syntax
            .ty
            .declarator
            .name
            .map_or((Name::Unnamed, syntax.ty.span.start), |name| {
                (Name::Identifier(sema.tokens.at(name.at)), name.at)
            });
        let mut decls = Few::new();
        types::each_parameter_type(sema, syntax, prototype, |ty| {
            let decl = sema.declare(
                DeclKind::Parameter,
                name,
                at,
                DeclFlags::AUTOMATIC,
                prototype,
                Source::Parameter {
                    syntax,
                    index: index as u16,
                },
            );
            sema.info(decl).ty.set(if ty.is_array() || ty.is_function() {
                sema.store.decayed(ty)
            } else {
                ty
            });
            decls.extend((!ty.is_void()).then_some(decl));
        })?;
        Ok(sema.slice(&decls))
    })
}

/// Those of the definition, if there is one.
pub(crate) fn parameters<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    sema.functions.all_parameters.get_reentrant(function, || {
        let mut decls: Few<Decl<'a>> = Few::new();
        if let Source::Implicit | Source::Inherited(_) = sema.info(function).source {
            let scope = sema.owned_scope(
                sema.info(function).scope,
                ScopeKind::Template {
                    formals: &[],
                    args: &[],
                },
                function,
            );
            for &ty in signature(sema, function)?.parameters {
                decls.push(sema.declare(
                    DeclKind::Parameter,
                    Name::Unnamed,
                    function.at,
                    DeclFlags::AUTOMATIC,
                    scope,
                    Source::Implicit,
                ));
                sema.info(decls[decls.len() - 1]).ty.set(ty);
            }
            return Ok(sema.slice(&decls));
        }
        let prototype = definition::definition(sema, function)?
            .map_or_else(|| prototype(sema, function), |definition| Ok(definition.prototype))?;
        if let ScopeKind::Prototype { suffix, .. } = prototype.kind {
            for index in 0..suffix.parameters.len() {
                decls.extend_from_slice(parameter_decls(sema, prototype, index)?);
            }
        }
        Ok(sema.slice(&decls))
    })
}

/// Whether a call could have this many arguments, as far as the syntax tells.
pub(crate) fn accepts_count<'a>(sema: &Sema<'a>, function: Decl<'a>, count: usize) -> Answer<'a, bool> {
    let suffix = match sema.info(function).source {
        Source::Inherited(base) => return accepts_count(sema, base, count),
        _ => decls::suffix(sema, function)?,
    };
    let Some(suffix) = suffix else {
        let signature = signature(sema, function)?;
        return Ok(count == signature.parameters.len() || count > signature.parameters.len() && signature.is_variadic);
    };
    let has_pack = suffix
        .parameters
        .iter()
        .any(|parameter| parameter.ty.declarator.is_pack);
    let required = suffix
        .parameters
        .iter()
        .filter(|parameter| parameter.default.is_none() && !parameter.ty.declarator.is_pack)
        .count();
    let may_be_void = matches!(suffix.parameters, [only] if only.ty.declarator.name.is_none() && only.ty.declarator.derivations.is_empty());
    if function.kind == DeclKind::Function && (has_pack || may_be_void) && !sema.info(function).scope.is_dependent {
        let signature = signature(sema, function)?;
        let defaults = suffix
            .parameters
            .iter()
            .filter(|parameter| parameter.default.is_some())
            .count();
        return Ok(count + defaults >= signature.parameters.len()
            && (count <= signature.parameters.len() || signature.is_variadic));
    }
    Ok((count >= required || may_be_void) && (count <= suffix.parameters.len() || has_pack || suffix.is_variadic))
}

/// Those of this declaration, which have its default arguments.
pub(crate) fn declared_parameters<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Few<Decl<'a>>> {
    let (mut parameters, count) = (
        Few::new(),
        decls::suffix(sema, function)?.map_or(0, |suffix| suffix.parameters.len()),
    );
    for index in 0..count {
        parameters.extend_from_slice(parameter_decls(sema, prototype(sema, function)?, index)?);
    }
    Ok(parameters)
}

pub(crate) fn default_count<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, usize> {
    Ok(decls::suffix(sema, function)?.map_or(0, |suffix| {
        suffix
            .parameters
            .iter()
            .filter(|parameter| parameter.default.is_some())
            .count()
    }))
}

/// The default arguments for a call that gives `count` of its own.
pub(crate) fn default_arguments<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    count: usize,
    at: Pos,
) -> Answer<'a, Few<&'a Expr<'a>>> {
    let (mut arguments, missing) = (
        Few::new(),
        signature(sema, function)?.parameters.len().saturating_sub(count),
    );
    if missing > 0 {
        let (prototype, written) = (
            prototype(sema, function)?,
            decls::suffix(sema, function)?.map_or(0, |suffix| suffix.parameters.len()),
        );
        for index in (0..written).rev() {
            for &parameter in parameter_decls(sema, prototype, index)?
                .iter()
                .take(missing - arguments.len())
            {
                arguments.insert(
                    0,
                    value::typed(sema, ExprKind::Default(parameter), types::of_decl(sema, parameter)?, at),
                );
            }
        }
    }
    Ok(arguments)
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
    lookup::check_access(sema, function, naming, site.at, site.scope)
}
