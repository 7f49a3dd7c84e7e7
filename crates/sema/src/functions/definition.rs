//! Which declarations are of one function, \[basic.link\], and where its body is. For a specialization, the body may be
//! an explicit specialization's, \[temp.expl.spec\], or that of any equivalent declaration of its template.
//!
//! ```cpp
//! template <class T> int f(T); int n = f(1);
//! template <class U> int f(U) { return 0; }  // the body of `f<int>`
//! ```

use usn_base::{Pos, Span};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name, flattened};
use usn_syntax::ast;
use usn_syntax::index::{Entry, EntryKind};

use super::signature;
use crate::context::{Few, Scope, Sema, Site, Source};
use crate::decls::{self, add_flags};
use crate::lookup::{self, Redeclaration};
use crate::templates::{self, Written};
use crate::{attributes, classes, constraints, cuda, deduction, overload};

/// From so many on, it pays to work out the signatures of all.
const MANY_OVERLOADS: usize = 256;

/// A function's definition under the arguments of one instantiation.
pub(crate) struct Definition<'a> {
    /// The declaration that is the definition; for a specialization, a template.
    pub declaration: Decl<'a>,
    pub prototype: Scope<'a>,
    pub initializers: Option<Span>,
    /// None if it is defaulted.
    pub body: Option<Span>,
    pub handlers: &'a [ast::Handler],
    /// From its first template head to its end.
    pub span: Span,
}

/// Whether two declarations of one name in one scope declare the same function or template, \[temp.over.link\].
pub(crate) fn is_same_function<'a>(sema: &Sema<'a>, first: Decl<'a>, second: Decl<'a>) -> Answer<'a, bool> {
    if first == second {
        return Ok(true);
    }
    let count = |function| Ok(decls::suffix(sema, function)?.map(|suffix| suffix.parameters.len().max(1)));
    if first.kind != second.kind
        || !first.is_function()
        || count(first)?
            .zip(count(second)?)
            .is_some_and(|(own, other)| own != other)
    {
        return Ok(false);
    }
    if first.kind == DeclKind::FunctionTemplate
        && templates::template(sema, first)?.formals.len() != templates::template(sema, second)?.formals.len()
    {
        return Ok(false);
    }
    let (own, other) = (signature::signature(sema, first)?, signature::signature(sema, second)?);
    let parameters = |template| templates::template_parameters(sema, templates::template(sema, template)?);
    Ok(own.has_parameters_of(other)
        && (first.kind == DeclKind::Function && first.name != Name::Conversion || own.result == other.result)
        && (first.kind == DeclKind::Function || parameters(first)? == parameters(second)?)
        && (!sema.is_cxx20()
            || constraints::requires_clauses(sema, first)? == constraints::requires_clauses(sema, second)?)
        && !cuda::are_target_overloads(sema, first, second)?)
}

/// The one declaration that stands for all of a function's, so that what is made in it is made once.
pub(crate) fn first_declaration<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Decl<'a>> {
    if function.parent.is_none_or(|parent| parent.kind != DeclKind::Namespace) {
        return Ok(function);
    }
    sema.functions.firsts.get_reentrant(function, || {
        if let Some((template, args)) = function.specializes {
            let first = first_declaration(sema, template)?;
            return if first == template {
                Ok(function)
            } else {
                deduction::function_specialization(sema, first, args, function.at)
            };
        }
        let is_defined = sema.entry(function).is_some_and(|entry| entry.body.is_some());
        if is_defined && function.has(DeclFlags::FRIEND) {
            return Ok(function);
        }
        let is_earlier = |other: &&Redeclaration| other.entry.at < function.at || function.has(DeclFlags::FRIEND);
        for other in from_first_like(sema, function)?.iter().filter(is_earlier) {
            if is_ordinary(other) && (!is_defined || other.entry.body.is_none()) {
                let other = lookup::redeclared(sema, other)?;
                if is_same_function(sema, other, function)? {
                    return Ok(other);
                }
            }
        }
        Ok(function)
    })
}

/// The declarations of a function's name. Of very many, those before the first with its parameters are left out, and all
/// if that is its own.
fn from_first_like<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, &'a [Redeclaration<'a>]> {
    let others = lookup::same_named(sema, function)?.primary;
    if others.len() < MANY_OVERLOADS || function.kind != DeclKind::Function || function.has(DeclFlags::FRIEND) {
        return Ok(others);
    }
    let parameters = |function| Ok(signature::signature(sema, function)?.parameters);
    let key_of = |other: &'a Redeclaration<'a>| match is_ordinary(other) {
        true => match lookup::redeclared(sema, other)? {
            other if other.kind == DeclKind::Function => parameters(other).map(Some),
            _ => Ok(None),
        },
        false => Ok(None),
    };
    let first = (sema.functions.overloads).find((others.as_ptr(), others), parameters(function)?, key_of)?;
    Ok(match first.filter(|first| first.entry.at < function.at) {
        Some(first) => &others[others.partition_point(|other| other.entry.at < first.entry.at)..],
        None => &[],
    })
}

/// Whether it declares a function or a template in its own scope, and specializes nothing.
fn is_ordinary(declaration: &Redeclaration) -> bool {
    declaration.is_primary_value() && !declaration.is_out_of_line()
}

/// A function's definition, if the unit has one.
pub(crate) fn definition<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<&'a Definition<'a>>> {
    let find = || match sema.info(function).source {
        Source::Lambda(lambda) => Ok(Some(sema.alloc(Definition {
            declaration: function.primary(),
            prototype: signature::prototype(sema, function)?,
            initializers: None,
            body: Some(lambda.body),
            handlers: &[],
            span: Span::new(lambda.at, lambda.body.end + 1),
        }))),
        Source::Entry(_) | Source::Local(_) => sema.instantiating(function, || find_definition(sema, function)),
        _ => Ok(None),
    };
    sema.functions.definitions.get_reentrant(function, find)
}

/// The definition that this very declaration is, under its own template parameters.
pub(crate) fn own_definition<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<&'a Definition<'a>>> {
    match sema.info(function).source {
        Source::Entry(_) => define(sema, function, function, binding_for(sema, function, function)?),
        _ => definition(sema, function),
    }
}

/// Whether a declaration of a function has a body, or is defaulted.
pub(crate) fn is_defined<'a>(sema: &Sema<'a>, entry: &Entry<'a>) -> bool {
    entry.body.is_some() || decls::is_defaulted_entry(sema, entry)
}

/// The first declaration, or the definition, of a function template's explicit specialization, \[temp.expl.spec\].
pub(crate) fn explicit_specialization<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    wants_definition: bool,
) -> Answer<'a, Option<&'a Redeclaration<'a>>> {
    let Some(template) = function.template() else {
        return Ok(None);
    };
    let others = lookup::same_named(sema, template)?.specializing;
    let list = ((others.as_ptr(), wants_definition), others);
    sema.functions.specializations.find(list, function, |other| {
        let is_candidate = other.entry.kind == EntryKind::Value
            && !other.is_instantiation()
            && (!wants_definition || is_defined(sema, other.entry));
        if is_candidate {
            specialized_function(sema, other)
        } else {
            Ok(None)
        }
    })
}

fn find_definition<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<&'a Definition<'a>>> {
    let primary = function.primary();
    let has_own = sema.entry(primary).is_some_and(|entry| is_defined(sema, entry));
    // An explicit specialization is an ordinary function, and inline only if it says so itself.
    let as_ordinary = |flags| (flags - DeclFlags::INLINE) | DeclFlags::NOT_INSTANTIATED;
    if let Some(other) = explicit_specialization(sema, function, true)? {
        function.flags.update(as_ordinary);
        return define(sema, function, lookup::redeclared(sema, other)?, other.scope);
    }
    let can_be_specialized = function.kind == DeclKind::Function && sema.info(function).scope.is_templated;
    let others = if has_own && !can_be_specialized {
        &[]
    } else {
        lookup::same_named(sema, primary)?.primary
    };
    let is_candidate = |other: &&Redeclaration<'a>| {
        (!has_own || other.is_member_specialization) && other.is_primary_value() && is_defined(sema, other.entry)
    };
    let mut candidates: Few<_> = others.iter().filter(is_candidate).collect();
    candidates.sort_by_key(|other| !other.is_member_specialization);
    for &candidate in &candidates {
        let other = lookup::redeclared(sema, candidate)?;
        if is_same_function(sema, primary, other)? {
            if candidate.is_member_specialization && function.specializes.is_none() {
                function.flags.update(as_ordinary);
            }
            return define(sema, function, other, binding_for(sema, function, other)?);
        }
    }
    if has_own {
        return define(sema, function, primary, binding_for(sema, function, primary)?);
    }
    find_by_substitution(sema, function, &candidates)
}

/// Equivalent templates may be spelled differently, so this compares what each gives for the function's arguments.
fn find_by_substitution<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    candidates: &[&'a Redeclaration<'a>],
) -> Answer<'a, Option<&'a Definition<'a>>> {
    let Some((primary, args)) = function.specializes else {
        return Ok(None);
    };
    for &other in candidates {
        let other = lookup::redeclared(sema, other)?;
        if other.kind != DeclKind::FunctionTemplate
            || first_declaration(sema, other)? != other
            || cuda::are_target_overloads(sema, primary, other)?
        {
            continue;
        }
        let (head, own) = (templates::template(sema, other)?, signature::signature(sema, function)?);
        if head.formals.len() == args.len() && head.formals.iter().zip(args).all(|(formal, &arg)| formal.admits(arg)) {
            let scope = binding_for(sema, function, other)?;
            let written: Few<_> = flattened(args).map(Written::Arg).collect();
            let substituted = sema.probe(|| {
                templates::all_arguments(sema, head, &written, Site::new(scope, other.at))?;
                signature::read_signature(sema, other, scope)
            })?;
            if substituted.is_some_and(|it| it.has_parameters_of(own) && it.result == own.result) {
                return define(sema, function, other, scope);
            }
        }
    }
    Ok(None)
}

/// Gives the template parameters of one of a function's declarations the function's arguments.
fn binding_for<'a>(sema: &Sema<'a>, function: Decl<'a>, declaration: Decl<'a>) -> Answer<'a, Scope<'a>> {
    match function.specializes {
        Some((template, _)) if template == declaration => Ok(sema.info(function).scope),
        Some((_, args)) => templates::template(sema, declaration).map(|head| head.bind(sema, args)),
        None if declaration.kind == DeclKind::FunctionTemplate => Ok(templates::template(sema, declaration)?.identity),
        None => Ok(sema.info(declaration).scope),
    }
}

fn define<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    declaration: Decl<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Option<&'a Definition<'a>>> {
    let declared = decls::declarator(sema, declaration)?;
    let (Some(suffix), Some(entry)) = (declared.suffix(), sema.entry(declaration)) else {
        return Ok(None);
    };
    let shared = DeclFlags::INLINE | DeclFlags::CONSTEXPR;
    add_flags(function, declaration.flags.get() & shared);
    if !scope.is_templated {
        add_flags(function, DeclFlags::NOT_INSTANTIATED);
    }
    let is_own = scope == sema.info(function).scope
        && decls::suffix(sema, function)?.is_some_and(|own| std::ptr::eq(own, suffix));
    let prototype = match is_own {
        true => signature::prototype(sema, function)?,
        false => signature::prototype_scope(sema, function, suffix, scope),
    };
    let (initializers, body, handlers) = match declared.init.body {
        Some(&ast::FunctionBody::Block {
            initializers,
            body,
            handlers,
        }) => (initializers, Some(body), handlers),
        _ => (None, None, &[][..]),
    };
    Ok(Some(sema.alloc(Definition {
        declaration,
        prototype,
        initializers,
        body,
        handlers,
        span: entry.span,
    })))
}

/// The function that an explicit specialization or instantiation is about, \[temp.deduct.decl\].
pub(crate) fn specialized_function<'a>(
    sema: &Sema<'a>,
    declaration: &'a Redeclaration<'a>,
) -> Answer<'a, Option<Decl<'a>>> {
    let (entry, scope) = (declaration.entry, declaration.scope);
    sema.functions.specialized.get_reentrant((scope, entry.at), || {
        let written = lookup::redeclared(sema, declaration)?;
        if written.kind != DeclKind::Function {
            return Ok(None);
        }
        let (signature, site) = (signature::signature(sema, written)?, Site::new(scope, entry.at));
        let name = decls::declarator(sema, written)?.init.declarator.name;
        let arguments = name.and_then(|name| name.arguments);
        let explicit = arguments
            .map(|it| templates::written_arguments(sema, it, scope))
            .transpose()?;
        let mut matches = Few::new();
        for other in lookup::same_named(sema, written)?
            .primary
            .iter()
            .filter(|it| is_ordinary(it))
        {
            let candidate = match lookup::redeclared(sema, other)? {
                template if template.kind == DeclKind::FunctionTemplate => {
                    deduction::from_type(sema, template, explicit.as_deref(), Some(signature), site)?
                }
                member => Some(member).filter(|member| {
                    member.kind == DeclKind::Function && explicit.is_none() && member.class().is_some()
                }),
            };
            if let Some(candidate) = candidate
                && signature::signature(sema, candidate)?.has_parameters_of(signature)
                && (!cuda::are_target_overloads(sema, candidate, written)?
                    || attributes::own_attributes(sema, written)?.is_empty())
            {
                matches.push(candidate);
            }
        }
        overload::most_specialized_function(sema, &matches)
    })
}

/// The position of the name in a class's or a function's definition, or else in its declaration.
pub(crate) fn defined_at<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Pos> {
    let at = match decl.kind {
        DeclKind::Class => classes::class_body(sema, decl)?.and_then(|body| Some(body.tag.name?.at)),
        _ if decl.is_function() => definition(sema, decl)?.map(|definition| definition.declaration.at),
        _ => None,
    };
    Ok(at.unwrap_or(decl.at))
}
