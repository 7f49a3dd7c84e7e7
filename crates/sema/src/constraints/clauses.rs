//! Requires-clauses as they are compared and mangled, \[temp.over.link\]. In a mangled name they keep the parameters of
//! enclosing templates unsubstituted.
//!
//! ```cpp
//! template <class T> struct A { void f() requires (sizeof(T) > 1) {} };
//! template struct A<int>;  // the name of `f` has `T` in its clause, and not `int`
//! ```

use usn_base::Span;
use usn_model::{Answer, Args, Decl, DeclFlags, DeclKind, Symbolic};

use super::satisfaction;
use crate::context::{Few, Scope, ScopeKind, Sema, enclosing, enclosing_heads};
use crate::lookup::{self, Found, Query};
use crate::templates::{self, Template};
use crate::{dependence, functions, lambdas, parse};

/// Both clauses with every template parameter as itself, as they are mangled.
pub(crate) fn written_requires_clauses<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
) -> Answer<'a, [Option<&'a Symbolic<'a>>; 2]> {
    let outer = sema.info(decl).scope;
    if !outer.is_templated {
        return requires_clauses(sema, decl);
    }
    // It may be mangled as a member of the class that befriends it, [temp.friend].
    if decl.has(DeclFlags::FRIEND) && satisfaction::trailing_requires(sema, decl)?.is_some() {
        return sema.gap(decl.at, "the constrained friend `{}` cannot be mangled", decl);
    }
    let is_template = decl.kind == DeclKind::FunctionTemplate;
    let head = is_template.then(|| templates::template(sema, decl)).transpose()?;
    if lambdas::lambda(sema, decl).is_none() {
        refuse_outer_constraints(sema, decl)?;
    }
    let mut heads: Few<_> = head.map(|head| head.formals).into_iter().collect();
    let mut bound: Few<Args<'a>> = Few::new();
    for (formals, args) in enclosing_heads(outer) {
        // The heads of a definition out of line stand in for those of its classes.
        if !bound.iter().any(|&inner| std::ptr::eq(inner, args)) {
            heads.push(formals);
            bound.push(args);
        }
    }
    heads.reverse();
    let is_namespace = |scope: &Scope| matches!(scope.kind, ScopeKind::Namespace);
    let namespace = enclosing(outer).find(is_namespace).unwrap_or(sema.global);
    let pattern = heads.into_iter().fold(namespace, |scope, formals| {
        templates::identity_scope(sema, scope, formals)
    });
    let clause = |span: Span, scope| {
        for at in span.positions().filter(|&at| lookup::is_unqualified_name(sema, at)) {
            let name = sema.tokens.at(at);
            let (found, _) = lookup::unqualified_local(sema, Query::any(name, at), outer)?;
            if !matches!(found, Found::Nothing | Found::Argument(..)) {
                return sema.gap(at, "a constraint that names `{}` cannot be mangled", name);
            }
        }
        symbolic_clause(sema, span, scope)
    };
    let trailing = satisfaction::trailing_requires(sema, decl)?
        .map(|span| clause(span, functions::new_prototype(sema, decl, pattern)?.1));
    let leading = head.and_then(|head| head.requires).map(|span| clause(span, pattern));
    Ok([leading.transpose()?, trailing.transpose()?])
}

/// Clang leaves an enclosing template's parameters in a type-constraint, and names a friend whose constraints
/// depend on them as a member.
fn refuse_outer_constraints<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, ()> {
    let outer = sema.info(decl).scope;
    let mut spans = Few::new();
    if decl.kind == DeclKind::FunctionTemplate {
        let head = templates::template(sema, decl)?;
        let arguments = head.formals.iter().filter_map(|it| it.constraint()?.arguments);
        spans.extend(arguments.flatten().map(|argument| argument.span));
        spans.extend(head.requires.filter(|_| decl.has(DeclFlags::FRIEND)));
    }
    spans.extend(satisfaction::trailing_requires(sema, decl)?.filter(|_| decl.has(DeclFlags::FRIEND)));
    for span in spans {
        if dependence::is_templated_text(sema, span, outer)? {
            let message = "this constraint of `{}` on an enclosing template cannot be mangled";
            return sema.gap(span.start, message, decl);
        }
    }
    Ok(())
}

/// The clause after the template head and the one after the declarator.
pub(crate) fn requires_clauses<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, [Option<&'a Symbolic<'a>>; 2]> {
    let is_template = !matches!(decl.kind, DeclKind::Function | DeclKind::Class | DeclKind::Variable);
    let head = is_template.then(|| templates::template(sema, decl)).transpose()?;
    let leading = head.map_or(Ok(None), |head| head_clause(sema, head))?;
    let trailing = satisfaction::trailing_requires(sema, decl)?;
    let trailing = trailing.map(|span| symbolic_clause(sema, span, functions::prototype(sema, decl)?));
    Ok([leading, trailing.transpose()?])
}

pub(super) fn head_clause<'a>(sema: &Sema<'a>, head: &Template<'a>) -> Answer<'a, Option<&'a Symbolic<'a>>> {
    let clause = head.requires.map(|span| symbolic_clause(sema, span, head.identity));
    clause.transpose()
}

fn symbolic_clause<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, &'a Symbolic<'a>> {
    dependence::symbolic(sema, parse::expression(sema, span, scope)?, scope)
}
