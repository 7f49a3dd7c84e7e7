//! The parameters of a function, \[dcl.fct\], and their default arguments, \[dcl.fct.default\]. One parameter as
//! written may declare several, or none.
//!
//! ```cpp
//! template <class... T> struct A { void f(T... x, int n = 0); };
//! A<char, long> a; A<> b;  // `f` has three parameters in one, and one in the other
//! ```

use usn_base::Pos;
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Expr, ExprKind, Name};
use usn_syntax::ast;

use super::{definition, signature};
use crate::context::{Few, Scope, ScopeKind, Sema, Site, Source};
use crate::{decls, types, value};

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
        if let Source::Implicit | Source::Inherited(_) = sema.info(function).source {
            let site = Site::new(sema.empty_scope(sema.info(function).scope, function), function.at);
            for &ty in signature::signature(sema, function)?.parameters {
                decls.push(sema.declare_implicit(DeclKind::Parameter, DeclFlags::AUTOMATIC, ty, site));
            }
            return Ok(sema.slice(&decls));
        }
        let prototype = match definition::definition(sema, function)? {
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
    let is_required = |parameter: &&ast::Parameter| parameter.default.is_none() && !is_pack(parameter);
    let has_pack = suffix.parameters.iter().any(is_pack);
    let required = suffix.parameters.iter().filter(is_required).count();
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

pub(crate) fn default_count<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, usize> {
    let parameters = written_parameters(sema, function)?;
    Ok(parameters.iter().filter(|it| it.default.is_some()).count())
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
        let prototype = signature::prototype(sema, function)?;
        for index in (0..written_parameters(sema, function)?.len()).rev() {
            let decls = parameter_decls(sema, prototype, index)?;
            for &parameter in decls.iter().take(missing - arguments.len()) {
                let ty = types::of_decl(sema, parameter)?;
                arguments.insert(0, value::typed(sema, ExprKind::Default(parameter), ty, at));
            }
        }
    }
    Ok(arguments)
}
