//! \[basic.stc.dynamic\]: which `operator new` and `operator delete` an expression uses.
//!
//! ```cpp
//! struct S { S(); void *operator new(size_t, Pool &); void operator delete(void *, Pool &); };
//! S *s = new (pool) S;  // uses that `operator delete` too, in case the constructor throws
//! ```

use usn_base::{Operator, Pos};
use usn_model::{Answer, Decl, DeclKind, Expr, ExprKind, FunctionType, Type, attempt};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::{call, typing};
use crate::context::{Few, Sema, Site};
use crate::lookup::{self, Found, Query};
use crate::value::{self, Overloads};
use crate::{attributes, deduction, functions, types};

/// What an allocation function takes after the size.
#[derive(Clone, Copy)]
pub(super) enum Placement<'a> {
    None,
    Parameters(&'a FunctionType<'a>),
    /// It is the global one for over-aligned types, which a unit has without declaring it.
    Alignment,
}

/// The class's own functions of this name, or else, with `or_global`, the global ones that are declared.
fn candidates<'a>(
    sema: &Sema<'a>,
    class: Option<Decl<'a>>,
    operator: Operator,
    or_global: bool,
    site: Site<'a>,
) -> Answer<'a, &'a [Decl<'a>]> {
    let own = class.map(|class| lookup::in_class(sema, class, Query::any(operator, site.at)));
    let own = own.transpose()?.map_or(&[][..], Found::functions);
    if !own.is_empty() || !or_global {
        return Ok(own);
    }
    let horizon = if site.scope.is_templated { Pos::MAX } else { site.at };
    Ok(lookup::in_namespace(sema, sema.global.owner, Query::any(operator, horizon))?.functions())
}

fn is_over_aligned<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, bool> {
    let Some(usual) = sema.dialect.new_alignment else {
        return Ok(false);
    };
    Ok(attributes::align_of(sema, ty.innermost_element(), at)? > u64::from(usual))
}

/// The call of `operator new`; none for a global one that every unit has without declaring it.
pub(super) fn allocation<'a>(
    sema: &Sema<'a>,
    new: &'a ast::New<'a>,
    ty: Type<'a>,
    site: Site<'a>,
) -> Answer<'a, (Option<&'a Expr<'a>>, Placement<'a>)> {
    let [operator, opposite] = operators(ty.is_array());
    let class = ty.innermost_element().class().filter(|_| !new.is_global);
    let functions = candidates(sema, class, operator, !new.placement.is_empty(), site)?;
    if functions.is_empty() && new.placement.is_empty() {
        let has_own_delete = !candidates(sema, class, opposite, false, site)?.is_empty();
        if has_own_delete && is_over_aligned(sema, ty, site.at)? {
            return Ok((None, Placement::Alignment));
        }
        return Ok((None, Placement::None));
    }
    let overloads = Overloads::new(functions, Key::Operator(operator), site);
    let mut operands = typing::operands(sema, new.placement, site.scope)?;
    operands.insert(0, value::opaque(sema, sema.size_type(), site.at).into());
    // An over-aligned type first tries with its alignment. That cannot fit where no function has room for it.
    let mut call = None;
    if let Some(alignment) = lookup::std_type(sema, "align_val_t")?
        && (class.is_some_and(|_| functions.iter().any(|it| it.class().is_some()))
            || functions.iter().any(|it| !sema.tokens.is_system(it.at)))
        && is_over_aligned(sema, ty, site.at)?
    {
        let mut aligned = operands.clone();
        aligned.insert(1, value::opaque(sema, alignment, site.at).into());
        call = attempt(call::call_overloads(sema, &overloads, &aligned, false))?;
    }
    let call = call.map_or_else(|| call::call_overloads(sema, &overloads, &operands, false), Ok)?;
    let ExprKind::Call { function, .. } = call.kind else {
        return sema.gap(site.at, "this allocation is not understood", ());
    };
    let placement = match functions::signature(sema, function)? {
        usual if usual.parameters.len() == 1 && !usual.is_variadic => Placement::None,
        signature => Placement::Parameters(signature),
    };
    Ok((Some(call), placement))
}

/// The names of the allocation function and the deallocation function.
fn operators(is_array: bool) -> [Operator; 2] {
    match is_array {
        true => [Operator::NewArray, Operator::DeleteArray],
        false => [Operator::New, Operator::Delete],
    }
}

/// A use of the function that gives the memory back if the initialization throws. After a placement allocation, that is
/// the one with the same further parameters.
pub(super) fn cleanup<'a>(
    sema: &Sema<'a>,
    new: &ast::New<'a>,
    ty: Type<'a>,
    placement: Placement<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let class = ty.innermost_element().class().filter(|_| !new.is_global);
    let (further, is_variadic) = match (placement, class) {
        _ if !sema.dialect.has_exceptions => return Ok(None),
        (Placement::None, None) => return Ok(None),
        (Placement::None, Some(class)) => return deallocation(sema, class, ty.is_array(), site),
        (Placement::Alignment, _) => (Few::from_iter(lookup::std_type(sema, "align_val_t")?), false),
        (Placement::Parameters(new), _) => (Few::from_slice(&new.parameters[1..]), new.is_variadic),
    };
    let pointer = sema.store.pointer(sema.void());
    let parameters = sema.slice(&[&[pointer], &further[..]].concat());
    // A global function matters only if it is a template: any other is defined whether it is used or not.
    let functions = candidates(sema, class, operators(ty.is_array())[1], true, site)?;
    let matters =
        |it: &&Decl<'a>| !further.is_empty() && (it.class().is_some() || it.kind == DeclKind::FunctionTemplate);
    for &candidate in functions.iter().filter(matters) {
        let mut wanted = *functions::signature(sema, candidate)?;
        (wanted.parameters, wanted.is_variadic) = (parameters, is_variadic);
        let function = match candidate.kind {
            DeclKind::FunctionTemplate => deduction::from_type(sema, candidate, None, Some(&wanted), site)?,
            _ => Some(candidate),
        };
        if let Some(function) = function
            && functions::signature(sema, function)?.parameters == parameters
        {
            return functions::use_of(sema, function, class, site).map(Some);
        }
    }
    Ok(None)
}

/// A use of the class's own usual deallocation function, \[expr.delete\]. A destroying one is preferred, then one that
/// takes an alignment just if the class is over-aligned, then one without a size.
pub(crate) fn deallocation<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    is_array: bool,
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let own = candidates(sema, Some(class), operators(is_array)[1], false, site)?;
    let mut usual = Few::new();
    for &function in own.iter().filter(|function| function.kind == DeclKind::Function) {
        let parameters = functions::signature(sema, function)?.parameters;
        let mut rest = parameters.iter().skip(1).peekable();
        let mut takes = |ty: Option<Type<'a>>| rest.next_if(|&&next| Some(next) == ty).is_some();
        let destroys = takes(lookup::std_type(sema, "destroying_delete_t")?);
        let has_size = takes(Some(sema.size_type()));
        let has_alignment = takes(lookup::std_type(sema, "align_val_t")?);
        if rest.peek().is_none() {
            let misfits =
                own.len() > 1 && has_alignment != is_over_aligned(sema, types::class_type(sema, class), site.at)?;
            usual.push(((!destroys, misfits, has_size), function));
        }
    }
    let best = usual.into_iter().min_by_key(|&(rank, _)| rank);
    let used = best.map(|(_, function)| functions::use_of(sema, function, Some(class), site));
    used.transpose()
}
