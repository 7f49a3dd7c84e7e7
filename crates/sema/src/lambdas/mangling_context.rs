//! Itanium ABI 5.1.8: the context in which a closure, a local type or an unnamed type is numbered.
//!
//! ```cpp
//! inline auto a = [] {};  // in the initializer of `a`
//! auto b = [] {};         // with the lambdas of the other ordinary variables of its namespace
//! ```

use usn_base::Pos;
use usn_model::{Answer, Context, Decl, DeclFlags, DeclKind, NumberingContext};

use super::local_types::{self, Numbered};
use crate::context::{ScopeKind, Sema, enclosing};
use crate::{decls, lookup};

use super::numbering::ContextScan;
use super::uncounted;

/// A context, the block of a namespace, and whether it is closures that are counted.
pub(super) type NumberingKey<'a> = (Context<'a>, Option<Pos>, bool);

/// The context that a type is declared in, and the block of a namespace that holds it.
pub(crate) fn numbering_context<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> NumberingContext<'a> {
    let context = enclosing(sema.info(decl).scope).find_map(|scope| match scope.kind {
        ScopeKind::Block(_) => Some(Context::Function(scope.owner)),
        ScopeKind::Context(context) if decl.is_closure() => Some(context),
        ScopeKind::Class(_) | ScopeKind::Namespace => Some(Context::Scope(scope.owner)),
        _ => None,
    });
    NumberingContext {
        context: context.unwrap_or(Context::Scope(sema.global.owner)),
        block: lookup::items_at(sema, decl.at).next().map(|item| item.block),
    }
}

/// Whether a variable's lambdas are counted apart from those of its namespace or class.
pub(super) fn counts_its_own<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, bool> {
    decls::declarator(sema, variable)?;
    let is_instantiated = sema.info(variable).scope.is_templated;
    Ok(match variable.kind {
        DeclKind::Field => !is_instantiated,
        _ => variable.has(DeclFlags::INLINE) || variable.class().is_some() || is_instantiated,
    })
}

/// The types that are numbered together with this one, in order.
pub(crate) fn siblings<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    let last = match decl.identifier() {
        Some(name) => local_types::last_numbered(sema, name)?,
        None => None,
    };
    if decl.has(DeclFlags::ELABORATED) && last.is_none() {
        return Ok(&[]);
    }
    let (own, of_closures) = (numbering_context(sema, decl), decl.is_closure());
    let outer = |owner: Decl<'a>| Context::Scope(owner.parent.unwrap_or(owner));
    let is_specialized = || {
        let mut heads = lookup::items_at(sema, decl.at).flat_map(|it| it.entry.heads);
        heads.any(|head| head.parameters.is_empty())
    };
    let context = match own.context {
        Context::Initializer(member)
            if member.class().is_some() && sema.info(member).scope.is_templated && is_specialized() =>
        {
            let message = "a lambda in an explicit specialization of `{}` is not supported";
            return sema.gap(decl.at, message, member);
        }
        Context::Initializer(variable) if !counts_its_own(sema, variable)? => outer(variable),
        Context::DefaultArgument { function, .. } if sema.entry(function).is_some_and(|it| it.qualifier.is_some()) => {
            let message = "a lambda in a default argument that the definition of `{}` adds is not supported";
            return sema.gap(decl.at, message, function);
        }
        Context::DefaultArgument { function, .. } if function.class().is_none() && function.specializes.is_none() => {
            outer(function)
        }
        context => context,
    };
    if let Context::Scope(class) = context
        && of_closures
        && class.ancestors().any(Decl::is_function)
    {
        let message = "a lambda in a member declaration of the local `{}` is not supported";
        return sema.gap(decl.at, message, class);
    }
    if of_closures {
        uncounted::refuse_uncounted(sema, decl, context)?;
    }
    let is_by_block = matches!(context, Context::Scope(scope) if scope.kind == DeclKind:: Namespace);
    let block = own.block.filter(|_| is_by_block);
    let count = |limit| {
        let mut scan = ContextScan {
            sema,
            of_closures,
            limit,
            owner: decl.parent.unwrap_or(decl),
            numbered: Numbered::default(),
            is_unsure: false,
        };
        sema.instantiating(decl, || scan.count(NumberingContext { context, block }))?;
        Ok(sema.slice(&scan.numbered.siblings))
    };
    // What follows the last declaration may fail, or may need this very answer, and has no bearing on it.
    let whole = || match count(Pos::MAX) {
        Ok(all) => Ok(Some(all)),
        Err(_) => Ok(None),
    };
    let key = (context, block, of_closures);
    let all = sema.lambdas.siblings.get(key, || Ok(None), whole)?;
    all.map_or_else(|| count(last.unwrap_or_default().max(decl.at)), Ok)
}
