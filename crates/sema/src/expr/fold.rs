//! Fold expressions, \[expr.prim.fold\].

use usn_syntax::ast::visit::Visitor as _;

use crate::prelude::*;

pub(crate) struct Fold<'a> {
    pub pattern: &'a ast::Expr<'a>,
    pub pack_is_left: bool,
    pub initial: Option<&'a ast::Expr<'a>>,
    pub scopes: Few<Scope<'a>>,
}

impl<'a> Sema<'a> {
    /// The scopes of a fold's elements, in the order in which they join it, its pattern, and its initial operand.
    pub(crate) fn fold_parts(
        &self,
        left: Option<&'a ast::Expr<'a>>,
        right: Option<&'a ast::Expr<'a>>,
        scope: Scope<'a>,
    ) -> Answer<'a, Fold<'a>> {
        let (pattern, pack_is_left) = self.fold_pattern(left, right, scope)?;
        let mut scopes = self.element_scopes(true, |packs| packs.expr(pattern), pattern.span, scope)?;
        if pack_is_left {
            scopes.reverse();
        }
        Ok(Fold {
            pattern,
            pack_is_left,
            initial: if pack_is_left { right } else { left },
            scopes,
        })
    }

    pub(super) fn fold(
        &self,
        operator: Operator,
        left: Option<&'a ast::Expr<'a>>,
        right: Option<&'a ast::Expr<'a>>,
        site: Site<'a>,
    ) -> Answer<'a, Operand<'a>> {
        let fold = self.fold_parts(left, right, site.scope)?;
        let mut folded = fold
            .initial
            .map(|initial| self.operand(initial, site.scope))
            .transpose()?;
        for scope in fold.scopes {
            let element = self.operand(fold.pattern, scope)?;
            folded = Some(match folded {
                None => element,
                Some(rest) if fold.pack_is_left => Operand::Expr(self.binary(operator, element, rest, site)?),
                Some(rest) => Operand::Expr(self.binary(operator, rest, element, site)?),
            });
        }
        match (folded, operator) {
            (Some(folded), _) => Ok(folded),
            (None, Operator::And | Operator::Or) => Ok(Operand::Expr(self.boolean(operator == Operator::And, site.at))),
            (None, Operator::Comma) => Ok(Operand::Expr(self.typed(
                ExprKind::Zero,
                self.builtin(Builtin::Void),
                site.at,
            ))),
            _ => self.ill(site.at, "this fold has no value for an empty pack", ()),
        }
    }

    /// The operand of a fold that holds the pack, and whether that is the left one.
    fn fold_pattern(
        &self,
        left: Option<&'a ast::Expr<'a>>,
        right: Option<&'a ast::Expr<'a>>,
        scope: Scope<'a>,
    ) -> Answer<'a, (&'a ast::Expr<'a>, bool)> {
        match (left, right) {
            (Some(left), None) => Ok((left, true)),
            (Some(left), Some(_))
                if !self
                    .unexpanded_packs(|packs| packs.expr(left), left.span, scope)?
                    .is_empty() =>
            {
                Ok((left, true))
            }
            (_, Some(right)) => Ok((right, false)),
            (None, None) => self.gap(scope.owner.at, "a fold has no operand", ()),
        }
    }
}
