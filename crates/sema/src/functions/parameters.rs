//! The parameters of a function, \[dcl.fct\], and their default arguments, \[dcl.fct.default\]. One parameter as
//! written may declare several, or none.
//!
//! ```cpp
//! template <class... T> struct A { void f(T... x, int n = 0); };
//! A<char, long> a; A<> b;  // `f` has three parameters in one, and one in the other
//! void g(int, int = 2); void g(int = 1, int);  // `g()` takes a default from each declaration
//! ```

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Expr, ExprKind, Name};
use usn_syntax::ast;
use usn_syntax::index::Entry;

use super::{definition, signature};
use crate::context::{Few, Scope, ScopeKind, Sema, Site, Source};
use crate::{decls, dependence, lookup, types, value};

/// The declarations for one parameter as written: one, or one for each element of a pack.
pub(crate) fn parameter_decls<'a>(sema: &Sema<'a>, prototype: Scope<'a>, index: usize) -> Answer<'a, &'a [Decl<'a>]> {
    let ScopeKind::Prototype { suffix, .. } = prototype.kind else {
        return Ok(&[]);
    };
    sema.functions.parameters.get_reentrant((prototype, index), || {
        let syntax = &suffix.parameters[index];
        let (name, at) = match syntax.ty.declarator.name {
            Some(name) => (Name::Identifier(sema.tokens.at(name.at)), name.at),
            None => (Name::Unnamed, syntax.ty.span.start),
        };
        let index = index as u16;
        let source = Source::Parameter { syntax, index };
        let mut decls = Few::new();
        types::each_parameter_type(sema, syntax, prototype, |ty| {
            let decl = sema.declare(DeclKind::Parameter, name, at, DeclFlags::AUTOMATIC, prototype, source);
            sema.info(decl).ty.set(types::adjusted_object(sema, ty));
            decls.extend((!ty.is_void()).then_some(decl));
        })?;
        Ok(sema.slice(&decls))
    })
}

/// The parameters of a function's definition, if it has one, and otherwise of this declaration.
pub(crate) fn parameters<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    sema.functions.all_parameters.get_reentrant(function, || {
        let mut decls: Few<Decl<'a>> = Few::new();
        let definition = definition::definition(sema, function)?;
        if definition.is_none() && decls::suffix(sema, function)?.is_none() {
            let site = Site::new(sema.empty_scope(sema.info(function).scope, function), function.at);
            for &ty in signature::signature(sema, function)?.parameters {
                decls.push(sema.declare_implicit(DeclKind::Parameter, DeclFlags::AUTOMATIC, ty, site));
            }
            return Ok(sema.slice(&decls));
        }
        let prototype = match definition {
            Some(definition) => definition.prototype,
            None => signature::prototype(sema, function)?,
        };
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
        let signature = signature::signature(sema, function)?;
        return Ok(count == signature.parameters.len() || count > signature.parameters.len() && signature.is_variadic);
    };
    let is_pack = |parameter: &ast::Parameter| parameter.ty.declarator.is_pack;

    let has_pack = suffix.parameters.iter().any(is_pack);
    let before_defaults = suffix.parameters.iter().take_while(|it| it.default.is_none());
    let required = before_defaults.filter(|it| !is_pack(it)).count();
    // `f(T)` has no parameters if `T` is a typedef of `void`.
    let is_bare = |declarator: ast::Declarator| declarator.name.is_none() && declarator.derivations.is_empty();
    let may_be_void = matches!(suffix.parameters, [only] if is_bare(only.ty.declarator));
    if function.kind == DeclKind::Function && (has_pack || may_be_void) && !sema.info(function).scope.is_dependent {
        let signature = signature::signature(sema, function)?;
        let defaults = default_count(sema, function)?;
        return Ok(count + defaults >= signature.parameters.len()
            && (count <= signature.parameters.len() || signature.is_variadic));
    }
    Ok((count >= required || may_be_void) && (count <= suffix.parameters.len() || has_pack || suffix.is_variadic))
}

/// The parameters of this declaration, which have its default arguments.
pub(crate) fn declared_parameters<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Few<Decl<'a>>> {
    let mut parameters = Few::new();
    for index in 0..written_parameters(sema, function)?.len() {
        parameters.extend_from_slice(parameter_decls(sema, signature::prototype(sema, function)?, index)?);
    }
    Ok(parameters)
}

/// Whether a call could have this many arguments by the defaults that an out-of-line definition adds. Lookup does not
/// find such a definition, as it does any other redeclaration.
pub(crate) fn accepts_count_out_of_line<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    count: usize,
    site: Site<'a>,
) -> Answer<'a, bool> {
    if function.kind != DeclKind::Function
        || sema.info(function).scope.is_templated
        || count >= written_parameters(sema, function)?.len()
    {
        return Ok(false);
    }
    let key = decls::key_of(function);
    let may_add = |entry: &Entry| entry.qualifier.is_some() && entry.heads.is_empty() && may_have_default(sema, entry);
    let is_any_added = || Ok(lookup::items(sema, key).any(|item| may_add(item.entry)));
    if !sema.functions.has_added_defaults.get_reentrant(key, is_any_added)? {
        return Ok(false);
    }
    for other in lookup::same_named(sema, function)?
        .primary
        .iter()
        .filter(|it| may_add(it.entry))
    {
        let other = lookup::redeclared(sema, other)?;
        if definition::is_same_function(sema, function, other)? && accepts_count(sema, other, count)? {
            return dependence::refuse_later_default(sema, other, site).map(|()| true);
        }
    }
    Ok(false)
}

fn may_have_default(sema: &Sema, entry: &Entry) -> bool {
    let rest = sema.tokens.slice(Span::new(entry.at, decls::head_of(entry).end)).iter();
    rest.skip_while(|&&token| token != sym::L_PAREN)
        .any(|&token| token == sym::ASSIGN)
}

/// The parameters after one with a default argument have defaults too, from this declaration or an earlier one.
pub(crate) fn default_count<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, usize> {
    let parameters = written_parameters(sema, function)?.iter();
    let from_first_default = parameters.skip_while(|it| it.default.is_none());
    Ok(from_first_default.filter(|it| !it.ty.declarator.is_pack).count())
}

/// The declaration of a function that gives the default argument of a parameter as written.
fn declaration_with_default<'a>(sema: &Sema<'a>, function: Decl<'a>, index: usize) -> Answer<'a, Decl<'a>> {
    let has_default = |decl| {
        Ok(written_parameters(sema, decl)?
            .get(index)
            .is_some_and(|it| it.default.is_some()))
    };
    if has_default(function)? || sema.info(function).scope.is_templated {
        return Ok(function);
    }
    // A block has defaults of its own.
    if sema.entry(function).is_some() {
        for other in lookup::same_named(sema, function)?
            .primary
            .iter()
            .filter(|it| it.is_primary_value())
        {
            let other = lookup::redeclared(sema, other)?;
            if definition::is_same_function(sema, function, other)? && has_default(other)? {
                return Ok(other);
            }
        }
    }
    sema.gap(
        function.at,
        "the default arguments of `{}` are not understood",
        function,
    )
}

fn written_parameters<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, &'a [ast::Parameter<'a>]> {
    Ok(decls::suffix(sema, function)?.map_or(&[], |suffix| suffix.parameters))
}

/// The default arguments for a call that gives `count` of its own.
pub(crate) fn default_arguments<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    count: usize,
    at: Pos,
) -> Answer<'a, Few<&'a Expr<'a>>> {
    let mut arguments = Few::new();
    let parameters = signature::signature(sema, function)?.parameters;
    let missing = parameters.len().saturating_sub(count);
    if missing > 0 {
        for index in (0..written_parameters(sema, function)?.len()).rev() {
            if arguments.len() == missing {
                break;
            }
            let prototype = signature::prototype(sema, declaration_with_default(sema, function, index)?)?;
            let decls = parameter_decls(sema, prototype, index)?;
            for &parameter in decls.iter().take(missing - arguments.len()) {
                let ty = types::of_decl(sema, parameter)?;
                arguments.insert(0, value::typed(sema, ExprKind::Default(parameter), ty, at));
            }
        }
    }
    Ok(arguments)
}
