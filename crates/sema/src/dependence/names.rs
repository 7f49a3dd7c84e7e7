//! Whether text depends on a template parameter, \[temp.dep\], told from the names in it.

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, Arg, Decl, DeclFlags, DeclKind, TypeKind};
use usn_syntax::ast;
use usn_syntax::index::{Key, lambda_introducers};

use crate::context::{Few, Scope, ScopeKind, Sema, Source, enclosing};
use crate::lookup::{self, Found, LookupKind};
use crate::templates::find_invented;
use crate::types;

/// These spell the function's arguments, or have a length that Clang leaves open.
const PREDEFINED: [&str; 3] = ["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"];

/// It depends on a parameter that has no argument yet, so it cannot be typed or evaluated.
#[inline]
pub(crate) fn is_dependent_text<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
    if scope.is_dependent {
        mentions_parameter(sema, span, scope, true)
    } else {
        Ok(false)
    }
}

/// It depends on any template parameter, so it may mean something else in another instantiation.
#[inline]
pub(crate) fn is_templated_text<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
    if scope.is_templated {
        mentions_parameter(sema, span, scope, false)
    } else {
        Ok(false)
    }
}

/// Whether a type in an instantiation was settled in the template. Clang does not read such a type
/// again, so what it names is neither used nor captured.
pub(crate) fn is_settled_type<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
    // A function's type is rebuilt as a whole.
    if !scope.is_templated || scope.is_dependent || matches!(scope.kind, ScopeKind::Prototype { .. }) {
        return Ok(false);
    }
    let innermost = enclosing(scope)
        .position(|scope| matches!(scope.kind, ScopeKind::Template { .. }))
        .unwrap_or_default();
    let own: Few<_> = enclosing(scope).take(innermost + 1).collect();
    if !own[innermost].owner.has(DeclFlags::CLOSURE) {
        return Ok(!is_templated_text(sema, span, scope)?);
    }
    // A generic lambda's text has had the arguments of the templates around it already.
    for at in span.positions().filter(|&at| lookup::is_unqualified_name(sema, at)) {
        let found = lookup::unqualified_while(
            sema,
            Key::Identifier(sema.tokens.at(at)),
            at,
            scope,
            LookupKind::Any,
            |it| own.contains(it),
        )?
        .0;
        if !found.is_nothing() && !matches!(found, Found::Decl(decl) if decl.kind == DeclKind::Namespace) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn mentions_parameter<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>, only_unbound: bool) -> Answer<'a, bool> {
    let depends = |scope: &Scope<'a>| {
        if only_unbound {
            scope.is_dependent
        } else {
            scope.is_templated
        }
    };
    for at in span.positions() {
        let (token, before) = (sema.tokens.at(at), sema.tokens.before(at));
        let found = match token {
            sym::THIS if enclosing(scope).any(|scope| matches!(scope.kind, ScopeKind::Class(_)) && depends(&scope)) => {
                return Ok(true);
            }
            sym::AUTO => find_invented(at, scope).0,
            _ if only_unbound && may_use_dependent_this(sema, at, scope)? => return Ok(true),
            _ if only_unbound && token.is_identifier() && PREDEFINED.contains(&sema.text(token)) => {
                return Ok(true);
            }
            _ if !lookup::is_unqualified_name(sema, at) || before == sym::TEMPLATE => {
                continue;
            }
            _ => lookup::unqualified_while(sema, Key::Identifier(token), at, scope, LookupKind::Any, depends)?.0,
        };
        let is_dependent = match found {
            Found::Nothing => false,
            Found::Dependent => true,
            Found::Argument(_, arg) => !only_unbound || arg.is_dependent() || is_in_open_expansion(arg, scope),
            Found::Variables(variables) => {
                let is_any =
                    |found: bool, &variable: &Decl<'a>| Ok(found || types::of_decl(sema, variable)?.is_dependent);
                variables.iter().try_fold(!only_unbound, is_any)?
            }
            // That of a base is found only if the base depends on nothing.
            Found::Injected(class) => enclosing(scope)
                .any(|scope| matches!(scope.kind, ScopeKind::Class(body) if body.class == class) && depends(&scope)),
            Found::Functions(functions) => functions.iter().any(|&function| depends(&sema.info(function).scope)),
            Found::Decl(decl) => depends(&sema.info(decl).scope) && is_dependent_decl(sema, decl, only_unbound)?,
        };
        if is_dependent {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A member of a base that depends on nothing is still reached through `this`, which does.
fn may_use_dependent_this<'a>(sema: &Sema<'a>, at: Pos, scope: Scope<'a>) -> Answer<'a, bool> {
    let token = sema.tokens.at(at);
    if !token.is_identifier() && token != sym::OPERATOR || matches!(sema.tokens.before(at), sym::DOT | sym::ARROW) {
        return Ok(false);
    }
    let dependent = enclosing(scope).take_while(|scope| scope.is_dependent);
    let class = dependent.into_iter().find_map(|scope| {
        if let ScopeKind::Class(body) = scope.kind {
            Some(body)
        } else {
            None
        }
    });
    Ok(match class {
        Some(_) if token == sym::OPERATOR => true,
        Some(body) if body.tag.bases.is_some() => {
            match lookup::within_class(sema, body, Key::Identifier(token), at, Pos::MAX, LookupKind::Any)? {
                Found::Decl(member) => member.kind == DeclKind::Field,
                found => found.functions().iter().any(|function| function.is_method()),
            }
        }
        _ => false,
    })
}

fn is_dependent_decl<'a>(sema: &Sema<'a>, decl: Decl<'a>, only_unbound: bool) -> Answer<'a, bool> {
    let info = sema.info(decl);
    let scan = |span| mentions_parameter(sema, span, info.scope, only_unbound);
    sema.dependence.dependence.get(
        (decl, only_unbound),
        || Ok(false),
        || match (decl.kind, info.source) {
            (_, Source::Parameter { .. }) if only_unbound => Ok(types::of_decl(sema, decl)?.is_dependent),
            (_, Source::Parameter { syntax, .. }) => scan(syntax.ty.span),
            (
                DeclKind::Alias | DeclKind::AliasTemplate | DeclKind::Variable | DeclKind::Field,
                Source::Entry(entry),
            ) => scan(entry.span),
            (_, Source::Local(declared)) => {
                let has_value = declared
                    .specifiers
                    .keywords
                    .intersects(ast::Keywords::CONST | ast::Keywords::CONSTEXPR);
                let is_deduced = match declared.specifiers.ty {
                    ast::TypeSpecifier::Auto { .. } => true,
                    ast::TypeSpecifier::Tag(ast::Tag { body: Some(_), .. }) => return Ok(true),
                    _ if declared
                        .init
                        .declarator
                        .derivations
                        .iter()
                        .any(|it| matches!(it, ast::Derivation::Array(None))) =>
                    {
                        true
                    }
                    ast::TypeSpecifier::Named(name) => {
                        name.arguments.is_none()
                            && matches!(
                                types::specified_type(sema, declared.specifiers, info.scope)?.kind,
                                TypeKind::Deduced(_)
                            )
                    }
                    _ => false,
                };
                let initializer = declared
                    .init
                    .initializer
                    .filter(|_| has_value || is_deduced)
                    .map(ast::Initializer::span);
                // Each instantiation has closure types of its own.
                if is_deduced && initializer.is_some_and(|span| lambda_introducers(sema.tokens, span).next().is_some())
                {
                    return Ok(true);
                }
                Ok(scan(Span::new(
                    declared.specifiers.span.start,
                    declared.init.end.max(declared.specifiers.span.end),
                ))? || initializer.map_or(Ok(false), scan)?)
            }
            _ => Ok(true),
        },
    )
}

/// A pack whose elements are known still waits while it is expanded beside one whose elements are not.
fn is_in_open_expansion<'a>(arg: Arg<'a>, scope: Scope<'a>) -> bool {
    matches!(arg, Arg::Pack(_))
        && enclosing(scope).any(|scope| matches!(scope.kind, ScopeKind::Expansion { index: None, .. }))
}
