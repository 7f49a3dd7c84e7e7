//! The conditional operator, \[expr.cond\].

use crate::init::{includes, is_number};
use crate::overload::Resolution;
use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(super) fn conditional(
        &self,
        condition: &'a ast::Expr<'a>,
        then: Option<&'a ast::Expr<'a>>,
        otherwise: &'a ast::Expr<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let tested = self.expr(condition, site.scope)?;
        let test = if tested.ty.is_vector() {
            tested
        } else {
            self.condition(Operand::Expr(tested), site)?
        };
        let then = then.map_or(Ok(tested), |then| self.expr(then, site.scope))?;
        self.choose_between(test, then, self.expr(otherwise, site.scope)?, site)
    }

    pub(super) fn choose_between(
        &self,
        test: &'a Expr<'a>,
        mut then: &'a Expr<'a>,
        mut otherwise: &'a Expr<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let result = |then, otherwise, like: &Expr<'a>| {
            Ok(self.alloc(Expr {
                kind: ExprKind::Conditional(test, then, otherwise),
                at: site.at,
                ..*like
            }))
        };
        match [then, otherwise].map(|arm| (arm.ty.is_void(), matches!(arm.kind, ExprKind::Runtime(sym::THROW, _)))) {
            [(_, true), _] => return result(then, otherwise, otherwise),
            [_, (_, true)] | [(true, _), (true, _)] => return result(then, otherwise, then),
            [(true, _), _] | [_, (true, _)] => return self.ill(site.at, "only one of these operands is `void`", ()),
            _ => {}
        }
        let has_class = then.ty.is_class() || otherwise.ty.is_class();
        let differs_by_quals = then.is_glvalue()
            && then.category == otherwise.category
            && self.store.unqualified(then.ty) == self.store.unqualified(otherwise.ty);
        if then.ty != otherwise.ty && (has_class || differs_by_quals) {
            match (
                self.matched_to(then, otherwise, site)?,
                self.matched_to(otherwise, then, site)?,
            ) {
                (Some(_), Some(_)) => {
                    return self.reject(
                        Code::Ambiguous,
                        site.at,
                        "each of these operands converts to the other",
                        (),
                    );
                }
                (Some(target), None) => then = self.as_target(then, target, site)?,
                (None, Some(target)) => otherwise = self.as_target(otherwise, target, site)?,
                (None, None) => {}
            }
        }
        if then.is_glvalue() && then.category == otherwise.category && then.ty == otherwise.ty {
            return result(then, otherwise, then);
        }
        if then.ty.is_class() && then.ty == otherwise.ty {
            let copy = |arm| self.initialize(then.ty, Operand::Expr(arm), Style::Copy, site);
            return result(copy(then)?, copy(otherwise)?, self.stand_in(then.ty, site.at));
        }
        if then.ty.is_class() || otherwise.ty.is_class() {
            (then, otherwise) = self.as_scalars(then, otherwise, site)?;
        }
        let (first, second) = (self.prvalue(then), self.prvalue(otherwise));
        let (then, otherwise) = match [first.ty, second.ty] {
            [left, right] if left == right => (first, second),
            types if types.iter().all(|&ty| is_number(ty) || ty.is_vector()) => {
                self.usual_conversions(then, otherwise, site)?
            }
            _ => self.composite_pointers(first, second, site)?,
        };
        result(then, otherwise, then)
    }

    /// The type to which one operand can be converted to match the other.
    fn matched_to(&self, operand: &'a Expr<'a>, other: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, Option<Type<'a>>> {
        let reference = self.type_with_category(other);
        if other.is_glvalue() {
            let is_direct = operand.category == other.category && self.binds_directly(reference, operand)?;
            let through_function = || {
                Ok(self
                    .user_sequence(reference, operand, crate::init::Purpose::Binding, site)?
                    .is_some_and(|sequence| sequence.binds_rvalue != other.is_lvalue()))
            };
            if is_direct || operand.ty.is_class() && !self.is_related(other.ty, operand.ty)? && through_function()? {
                return Ok(Some(reference));
            }
        }
        if self.is_derived(other.ty, operand.ty)? || self.is_derived(operand.ty, other.ty)? {
            return Ok(
                (self.is_derived(other.ty, operand.ty)? && includes(other.ty.quals, operand.ty.quals))
                    .then_some(other.ty),
            );
        }
        let target = if other.ty.is_class() {
            other.ty
        } else {
            self.store.decayed(other.ty)
        };
        Ok(((operand.ty.is_class() || other.ty.is_class())
            && self.sequence(target, Operand::Expr(operand), true, site)?.is_some())
        .then_some(target))
    }

    fn as_target(&self, operand: &'a Expr<'a>, target: Type<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let converted = self.initialize(target, Operand::Expr(operand), Style::Copy, site)?;
        Ok(self.typed(converted.kind, target, converted.at))
    }

    /// The built-in candidates are those of a comparison for equality, \[over.built\].
    fn as_scalars(
        &self,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        site: Site<'a>,
    ) -> Answer<'a, (&'a Expr<'a>, &'a Expr<'a>)> {
        let mut resolution = Resolution::new(self, site);
        resolution.add_builtins(Operator::Equal, &[Operand::Expr(then), Operand::Expr(otherwise)])?;
        let Some(best) = resolution.best()? else {
            return self.ill(site.at, "`{}` has no type in common with the other operand", then.ty);
        };
        let parameters = self.signature(best.function)?.parameters;
        Ok((
            self.as_target(then, parameters[0], site)?,
            self.as_target(otherwise, parameters[1], site)?,
        ))
    }
}
