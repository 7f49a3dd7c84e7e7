//! Whether text depends on a template parameter, \[temp.dep\], told from the names in it. A name depends if it is a
//! parameter, or if the text of its declaration does.
//!
//! ```cpp
//! template <class T> void f() { const int n = sizeof(T); int a[n]; }  // the bound depends on `T` through `n`
//! ```

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, Arg, Decl, DeclKind, TypeKind};
use usn_syntax::ast;
use usn_syntax::index::{Key, lambda_introducers};

use crate::context::{Declared, Few, Scope, ScopeKind, Sema, Source, any, enclosing};
use crate::lookup::{self, Found, Query};
use crate::templates::find_invented;
use crate::types;

/// The names whose value Clang treats as dependent in a template.
const PREDEFINED: [&str; 3] = ["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"];

/// Whether text depends on a parameter that has no argument yet, so that it cannot be typed or evaluated.
#[inline]
pub(crate) fn is_dependent_text<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
    Ok(scope.is_dependent && mentions_parameter(sema, span, scope, true)?)
}

/// Whether text depends on any template parameter, so that it may mean something else in another instantiation.
#[inline]
pub(crate) fn is_templated_text<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
    Ok(scope.is_templated && mentions_parameter(sema, span, scope, false)?)
}

/// Whether a name's qualifier depends on a parameter that has no argument yet.
pub(super) fn has_dependent_qualifier<'a>(sema: &Sema<'a>, name: &ast::Name, scope: Scope<'a>) -> Answer<'a, bool> {
    any(name.qualifier, |it| is_dependent_text(sema, it.span, scope))
}

/// \[Clang\] Whether an instantiation reuses a type from its template, because the type is not dependent. Clang does
/// not read such a type again, so what it names is neither used nor captured.
pub(crate) fn is_reused_type<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
    // A function's type is rebuilt as a whole.
    if !scope.is_templated || scope.is_dependent || matches!(scope.kind, ScopeKind::Prototype { .. }) {
        return Ok(false);
    }
    let innermost = enclosing(scope)
        .position(|scope| matches!(scope.kind, ScopeKind::Template { .. }))
        .unwrap_or_default();
    let own: Few<_> = enclosing(scope).take(innermost + 1).collect();
    if !own[innermost].owner.is_closure() {
        return Ok(!is_templated_text(sema, span, scope)?);
    }
    // A generic lambda's text has had the arguments of the templates around it already.
    for at in span.positions().filter(|&at| lookup::is_unqualified_name(sema, at)) {
        let key = Key::Identifier(sema.tokens.at(at));
        let (found, _) = lookup::unqualified_while(sema, Query::any(key, at), scope, |it| own.contains(it))?;
        if !found.is_nothing() && found.decl_of(DeclKind::Namespace).is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn mentions_parameter<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>, only_unbound: bool) -> Answer<'a, bool> {
    let depends = |scope: &Scope<'a>| match only_unbound {
        true => scope.is_dependent,
        false => scope.is_templated,
    };
    let waits_for_length = scope.is_dependent && is_in_unaligned_expansion(scope);
    let is_decltype_operand = sema.tokens.before(span.start.saturating_sub(1)) == sym::DECLTYPE;
    let mut decltype_end = if is_decltype_operand { span.end } else { 0 };
    for at in span.positions() {
        if sema.tokens.at(at) == sym::DECLTYPE {
            decltype_end = decltype_end.max(sema.tokens.skip(at + 1));
        }
        let (token, before) = (sema.tokens.at(at), sema.tokens.before(at));
        let found = match token {
            sym::THIS if enclosing(scope).any(|scope| matches!(scope.kind, ScopeKind::Class(_)) && depends(&scope)) => {
                return Ok(true);
            }
            sym::AUTO => find_invented(at, scope).0,
            _ if only_unbound && may_use_dependent_this(sema, at, scope)? => return Ok(true),
            _ if only_unbound && token.is_identifier() && PREDEFINED.contains(&sema.text(token)) => return Ok(true),
            _ if !lookup::is_unqualified_name(sema, at) || before == sym::TEMPLATE => continue,
            _ if waits_for_length
                && let (Found::Variables(_), _) = lookup::unqualified_pack(sema, Query::any(token, at), scope)? =>
            {
                return Ok(true);
            }
            _ => lookup::unqualified_while(sema, Query::any(token, at), scope, depends)?.0,
        };
        let is_dependent = match found {
            Found::Nothing => false,
            Found::Dependent => true,
            // A pack that is expanded together with one of unknown length cannot be expanded yet.
            Found::Argument(_, Arg::Pack(_)) if is_in_unaligned_expansion(scope) => true,
            Found::Argument(_, arg) => !only_unbound || arg.is_dependent(),
            Found::Variables(variables) => {
                !only_unbound || any(variables, |&it| Ok(types::of_decl(sema, it)?.is_dependent))?
            }
            // The injected name of a base is found only if that base is not dependent.
            Found::Injected(class) => enclosing(scope)
                .any(|scope| matches!(scope.kind, ScopeKind::Class(body) if body.class == class) && depends(&scope)),
            Found::Functions(functions) => functions.iter().any(|&function| depends(&sema.info(function).scope)),
            Found::Decl(member) if only_unbound && at < decltype_end && delays_decltype(sema, member, scope) => true,
            Found::Decl(decl) => depends(&sema.info(decl).scope) && is_dependent_decl(sema, decl, only_unbound)?,
        };
        if is_dependent {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the token may name a non-static member, and so imply a dependent `this->`, even if a base declares it.
fn may_use_dependent_this<'a>(sema: &Sema<'a>, at: Pos, scope: Scope<'a>) -> Answer<'a, bool> {
    let token = sema.tokens.at(at);
    if !token.is_identifier() && token != sym::OPERATOR || matches!(sema.tokens.before(at), sym::DOT | sym::ARROW) {
        return Ok(false);
    }
    let mut dependent = enclosing(scope).take_while(|scope| scope.is_dependent);
    let class = dependent.find_map(|scope| match scope.kind {
        ScopeKind::Class(body) => Some(body),
        _ => None,
    });
    Ok(match class {
        Some(_) if token == sym::OPERATOR => true,
        Some(body) if body.tag.bases.is_some() => {
            match lookup::within_class(sema, body, Query::any(token, at), Pos::MAX)? {
                Found::Decl(member) => member.kind == DeclKind::Field,
                found => found.functions().iter().any(|function| function.takes_object()),
            }
        }
        _ => false,
    })
}

fn is_dependent_decl<'a>(sema: &Sema<'a>, decl: Decl<'a>, only_unbound: bool) -> Answer<'a, bool> {
    use DeclKind::{Alias, AliasTemplate, Field, Variable};
    let info = sema.info(decl);
    let scan = |span| mentions_parameter(sema, span, info.scope, only_unbound);
    let compute = || match (decl.kind, info.source) {
        (_, Source::Parameter { .. }) if only_unbound => Ok(types::of_decl(sema, decl)?.is_dependent),
        (_, Source::Parameter { syntax, .. }) => scan(syntax.ty.span),
        (Alias | AliasTemplate | Variable | Field, Source::Entry(entry)) => scan(entry.span),
        (_, Source::RangeElement(declared, _)) if only_unbound && is_deduced(declared.specifiers) => {
            scan(declared.with_range(sema.tokens))
        }
        (_, Source::RangeElement(declared, _)) if only_unbound => is_dependent_local(sema, declared, info.scope, true),
        (_, Source::Local(declared)) => is_dependent_local(sema, declared, info.scope, only_unbound),
        _ => Ok(true),
    };
    let key = (decl, only_unbound);
    sema.dependence.dependence.get(key, || Ok(false), compute)
}

/// \[Clang\] In a function of the current instantiation, `decltype` waits for an implied `this` and for a static data
/// member, though their types are known.
fn delays_decltype<'a>(sema: &Sema<'a>, member: Decl<'a>, scope: Scope<'a>) -> bool {
    let mut functions = scope.owner.ancestors().filter(|outer| outer.is_function());
    sema.info(member).scope.is_dependent
        && match member.kind {
            DeclKind::Field => functions.any(Decl::takes_object),
            DeclKind::Variable => member.class().is_some() && functions.next().is_some(),
            _ => false,
        }
}

fn is_deduced(specifiers: &ast::Specifiers) -> bool {
    matches!(specifiers.ty, ast::TypeSpecifier::Auto { .. })
}

/// The initializer counts if it gives the type or a constant value, \[temp.dep.constexpr\].
fn is_dependent_local<'a>(
    sema: &Sema<'a>,
    Declared { specifiers, init }: Declared<'a>,
    scope: Scope<'a>,
    only_unbound: bool,
) -> Answer<'a, bool> {
    let is_unbounded = |it: &ast::Derivation| matches!(it, ast::Derivation::Array(None));
    let is_deduced = match specifiers.ty {
        ast::TypeSpecifier::Auto { .. } => true,
        ast::TypeSpecifier::Tag(ast::Tag { body: Some(_), .. }) => return Ok(true),
        _ if init.declarator.derivations.iter().any(is_unbounded) => true,
        ast::TypeSpecifier::Named(name) if name.arguments.is_none() => {
            let ty = types::specified_type(sema, specifiers, scope)?;
            matches!(ty.kind, TypeKind::Deduced(_))
        }
        _ => false,
    };
    let constant = ast::Keywords::CONST | ast::Keywords::CONSTEXPR;
    let initializer = init.initializer.map(ast::Initializer::span);
    let initializer = initializer.filter(|_| is_deduced || specifiers.keywords.intersects(constant));
    // Each instantiation has closure types of its own.
    if is_deduced && initializer.is_some_and(|span| lambda_introducers(sema.tokens, span).next().is_some()) {
        return Ok(true);
    }
    let scan = |span| mentions_parameter(sema, span, scope, only_unbound);
    let declarator = Span::new(specifiers.span.start, init.end.max(specifiers.span.end));
    Ok(scan(declarator)? || initializer.map_or(Ok(false), scan)?)
}

/// Whether an expansion waits for the length of one of its packs, as `f(outer, inner)...` does in a generic lambda.
fn is_in_unaligned_expansion(scope: Scope<'_>) -> bool {
    enclosing(scope).any(|scope| matches!(scope.kind, ScopeKind::Expansion { index: None, .. }))
}
