//! The point of instantiation, \[temp.point\].
//!
//! A template is read once for its arguments, with the whole unit in sight. That is right when it means the same at
//! every point, as the standard asks. A program that counts on the difference is refused where that can be seen.
//!
//! ```cpp
//! template <class T, int = sizeof(T)> char f(int); template <class T> int f(...);
//! struct A; int n = sizeof(f<A>(0)); struct A {};  // refused
//! ```

use usn_base::Pos;
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Type};

use crate::context::{Sema, Site};
use crate::{functions, lookup, variables};

/// Refuses `sizeof` or a conversion to a base if the class is defined only after the point of instantiation.
pub(crate) fn refuse_later_class<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, ()> {
    if let Some(class) = ty.class()
        && is_untemplated(sema, class)
        && !sema.tokens.is_system(at)
        && lies_ahead(sema, functions::defined_at(sema, class)?)?
    {
        let message = "a test of whether `{}` is complete, before its definition, is not supported";
        return sema.gap(at, message, class);
    }
    Ok(())
}

/// Refuses a call in a template that has chosen a function declared after the point of instantiation.
pub(crate) fn refuse_later_function<'a>(sema: &Sema<'a>, function: Decl<'a>, site: Site<'a>) -> Answer<'a, ()> {
    let is_later = function.at > site.at && function.class().is_none() && !function.has(DeclFlags::FRIEND);
    if is_later && site.scope.is_templated && !sema.tokens.is_system(function.at) && lies_ahead(sema, function.at)? {
        let message = "this is instantiated before `{}` is declared, which is not supported";
        return sema.gap(site.at, message, function);
    }
    Ok(())
}

/// Refuses a call that only the default arguments of a declaration after it make viable.
pub(crate) fn refuse_later_default<'a>(sema: &Sema<'a>, declaration: Decl<'a>, site: Site<'a>) -> Answer<'a, ()> {
    let is_out_of_line = sema.entry(declaration).is_some_and(|entry| entry.qualifier.is_some());
    let waits = is_out_of_line && site.scope.is_templated;
    // The answer to a test is remembered, and would serve one that stands before the declaration too.
    if is_out_of_line && sema.is_probing.get() {
        let message = "a test of a call of `{}` is not supported, as its definition adds its default arguments";
        return sema.gap(site.at, message, declaration);
    }
    if declaration.at > site.at && !waits || is_out_of_line && lies_ahead(sema, declaration.at)? {
        let message = "a call of `{}` before the declaration that adds its default arguments is not supported";
        return sema.gap(site.at, message, declaration);
    }
    Ok(())
}

/// Whether a position follows the declaration outside templates that needs the instantiation under way. Nothing
/// follows a function template's body, which is instantiated at the end of the unit.
fn lies_ahead<'a>(sema: &Sema<'a>, at: Pos) -> Answer<'a, bool> {
    let mut backtrace =
        std::iter::successors(sema.backtrace.keep(sema.arena), |frame| frame.outer).map(|frame| frame.decl);
    let requester = backtrace.find(|&decl| {
        decl.kind == DeclKind::Function
            || matches!(decl.kind, DeclKind::Variable | DeclKind::Alias) && is_untemplated(sema, decl)
    });
    let point = match requester.filter(|&requester| is_untemplated(sema, requester)) {
        None => return Ok(false),
        Some(function) if function.is_function() => lookup::same_named(sema, function)?
            .primary
            .iter()
            .map(|other| other.entry.at)
            .fold(function.at, Pos::max),
        Some(other) => {
            variables::initial_syntax(sema, other)?.map_or(other.at, |(initializer, _)| initializer.span().start)
        }
    };
    let item = lookup::items_at(sema, point).next();
    Ok(item.is_some_and(|item| item.entry.span.end <= at))
}

fn is_untemplated<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> bool {
    decl.specializes.is_none() && !sema.info(decl).scope.is_templated
}
