//! \[expr.cond\] The conditional operator: each operand is tried as the other's type and category.
//!
//! ```cpp
//! struct A {}; struct B : A {}; A a; B b;
//! A &either(bool test) { return test ? a : b; }  // an lvalue, since `b` binds directly to `A &`
//! ```

use usn_base::{Code, Operator, sym};
use usn_model::{Answer, Expr, ExprKind, Type};
use usn_syntax::ast;

use super::{arithmetic, typing};
use crate::context::{ExprResult, Sema, Site};
use crate::conversion::{self, Purpose, includes, is_number};
use crate::overload::Resolution;
use crate::value::{self, Pair};
use crate::{classes, functions, init, types};

pub(super) fn check<'a>(sema: &Sema<'a>, syntax: &ast::Conditional<'a>, site: Site<'a>) -> ExprResult<'a> {
    let check = |operand| typing::check(sema, operand, site.scope);
    let tested = check(syntax.condition)?;
    let test = match tested.ty.is_vector() {
        true => tested,
        false => init::condition(sema, tested, site)?,
    };
    // [GNU] `a ?: b` has no second operand.
    let then = syntax.then.map_or(Ok(tested), check)?;
    choose_between(sema, test, (then, check(syntax.otherwise)?), site)
}

/// `test ? then : otherwise`, from typed operands.
pub(crate) fn choose_between<'a>(
    sema: &Sema<'a>,
    test: &'a Expr<'a>,
    arms: Pair<'a>,
    site: Site<'a>,
) -> ExprResult<'a> {
    let (mut then, mut otherwise) = arms;
    let result = |then, otherwise, like: &Expr<'a>| {
        let (kind, at) = (ExprKind::Conditional(test, then, otherwise), site.at);
        Ok(sema.alloc(Expr { kind, at, ..*like }))
    };
    match [then, otherwise].map(|arm| (arm.ty.is_void(), matches!(arm.kind, ExprKind::Runtime(sym::THROW, _)))) {
        [(_, true), _] => return result(then, otherwise, otherwise),
        [_, (_, true)] | [(true, _), (true, _)] => return result(then, otherwise, then),
        [(true, _), _] | [_, (true, _)] => return sema.ill(site.at, "only one of these operands is `void`", ()),
        _ => {}
    }
    let has_class = then.ty.is_class() || otherwise.ty.is_class();
    let differs_by_quals = then.is_glvalue()
        && then.category == otherwise.category
        && sema.store.unqualified(then.ty) == sema.store.unqualified(otherwise.ty);
    if then.ty != otherwise.ty && (has_class || differs_by_quals) {
        let forward = matched_to(sema, (then, otherwise), site)?;
        match (forward, matched_to(sema, (otherwise, then), site)?) {
            (Some(_), Some(_)) => {
                let message = "each of these operands converts to the other";
                return sema.reject(Code::Ambiguous, site.at, message, ());
            }
            (Some(target), None) => then = as_target(sema, then, target, site)?,
            (None, Some(target)) => otherwise = as_target(sema, otherwise, target, site)?,
            (None, None) => {}
        }
    }
    if then.is_glvalue() && then.category == otherwise.category && then.ty == otherwise.ty {
        return result(then, otherwise, then);
    }
    if then.ty.is_class() && then.ty == otherwise.ty {
        let copy = |arm| init::by_copy(sema, then.ty, arm, site);
        return result(copy(then)?, copy(otherwise)?, value::opaque(sema, then.ty, site.at));
    }
    if then.ty.is_class() || otherwise.ty.is_class() {
        (then, otherwise) = as_scalars(sema, (then, otherwise), site)?;
    }
    let (first, second) = (value::prvalue(sema, then), value::prvalue(sema, otherwise));
    let (then, otherwise) = match [first.ty, second.ty] {
        [left, right] if left == right => (first, second),
        types if types.iter().all(|&ty| is_number(ty) || ty.is_vector()) => {
            arithmetic::usual_conversions(sema, (then, otherwise), site)?
        }
        _ => arithmetic::composite_pointers(sema, (first, second), site)?,
    };
    result(then, otherwise, then)
}

/// The type to which one operand can be converted to match the other.
fn matched_to<'a>(sema: &Sema<'a>, (operand, other): Pair<'a>, site: Site<'a>) -> Answer<'a, Option<Type<'a>>> {
    let reference = types::type_with_category(sema, other);
    if other.is_glvalue() {
        let is_direct = operand.category == other.category && conversion::binds_directly(sema, reference, operand)?;
        let through_function = || {
            let sequence = conversion::user_sequence(sema, reference, operand, Purpose::Binding, site)?;
            Ok(sequence.is_some_and(|sequence| sequence.binds_rvalue != other.is_lvalue()))
        };
        if is_direct
            || operand.ty.is_class() && !conversion::is_related(sema, other.ty, operand.ty)? && through_function()?
        {
            return Ok(Some(reference));
        }
    }
    if classes::is_derived(sema, other.ty, operand.ty)? {
        return Ok(includes(other.ty.quals, operand.ty.quals).then_some(other.ty));
    }
    if classes::is_derived(sema, operand.ty, other.ty)? || !operand.ty.is_class() && !other.ty.is_class() {
        return Ok(None);
    }
    let target = match other.ty.is_class() {
        true => other.ty,
        false => sema.store.decayed(other.ty),
    };
    Ok(conversion::sequence(sema, target, operand.into(), true, site)?.map(|_| target))
}

fn as_target<'a>(sema: &Sema<'a>, operand: &'a Expr<'a>, target: Type<'a>, site: Site<'a>) -> ExprResult<'a> {
    let converted = init::by_copy(sema, target, operand, site)?;
    Ok(value::typed(sema, converted.kind, target, converted.at))
}

/// The built-in candidates are those of a comparison for equality, \[over.built\].
fn as_scalars<'a>(sema: &Sema<'a>, (then, otherwise): Pair<'a>, site: Site<'a>) -> Answer<'a, Pair<'a>> {
    let mut resolution = Resolution::new(sema, site);
    resolution.add_builtins(Operator::Equal, &[then.into(), otherwise.into()])?;
    let Some(best) = resolution.best()? else {
        return sema.ill(site.at, "`{}` has no type in common with the other operand", then.ty);
    };
    let parameters = functions::signature(sema, best.function)?.parameters;
    let then = as_target(sema, then, parameters[0], site)?;
    Ok((then, as_target(sema, otherwise, parameters[1], site)?))
}
