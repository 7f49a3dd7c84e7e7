//! \[expr.prim.fold\] Fold expressions: the operator is applied to the pattern under each element's scope.
//!
//! ```cpp
//! template <int... N> constexpr int difference = (N - ... - 0);
//! static_assert(difference<5, 3, 1> == 3);  // 5 - (3 - (1 - 0))
//! ```

use usn_base::Operator;
use usn_model::{Answer, ExprKind};
use usn_syntax::ast;
use usn_syntax::ast::visit::Visitor as _;

use super::{operator, typing};
use crate::context::{Few, Scope, Sema, Site};
use crate::templates;
use crate::value::{self, Operand};

pub(crate) struct Fold<'a> {
    pub pattern: &'a ast::Expr<'a>,
    pub pack_is_left: bool,
    pub initial: Option<&'a ast::Expr<'a>>,
    pub scopes: Few<Scope<'a>>,
}

/// The scopes of a fold's elements, in the order in which they join it, its pattern, and its initial operand.
pub(crate) fn fold_parts<'a>(
    sema: &Sema<'a>,
    left: Option<&'a ast::Expr<'a>>,
    right: Option<&'a ast::Expr<'a>>,
    scope: Scope<'a>,
) -> Answer<'a, Fold<'a>> {
    let (pattern, pack_is_left) = fold_pattern(sema, left, right, scope)?;
    let mut scopes = templates::element_scopes(sema, true, |packs| packs.expr(pattern), pattern.span, scope)?;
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

pub(super) fn check<'a>(
    sema: &Sema<'a>,
    operator: Operator,
    left: Option<&'a ast::Expr<'a>>,
    right: Option<&'a ast::Expr<'a>>,
    site: Site<'a>,
) -> Answer<'a, Operand<'a>> {
    let fold = fold_parts(sema, left, right, site.scope)?;
    let initial = fold.initial.map(|initial| typing::operand(sema, initial, site.scope));
    let mut folded = initial.transpose()?;
    for scope in fold.scopes {
        let element = typing::operand(sema, fold.pattern, scope)?;
        folded = Some(match folded {
            None => element,
            Some(rest) if fold.pack_is_left => Operand::Expr(operator::binary(sema, operator, element, rest, site)?),
            Some(rest) => Operand::Expr(operator::binary(sema, operator, rest, element, site)?),
        });
    }
    match (folded, operator) {
        (Some(folded), _) => Ok(folded),
        (None, Operator::And | Operator::Or) => Ok(value::boolean(sema, operator == Operator::And, site.at).into()),
        (None, Operator::Comma) => Ok(value::typed(sema, ExprKind::Zero, sema.void(), site.at).into()),
        _ => sema.ill(site.at, "this fold has no value for an empty pack", ()),
    }
}

/// The operand of a fold that holds the pack, and whether that is the left one.
fn fold_pattern<'a>(
    sema: &Sema<'a>,
    left: Option<&'a ast::Expr<'a>>,
    right: Option<&'a ast::Expr<'a>>,
    scope: Scope<'a>,
) -> Answer<'a, (&'a ast::Expr<'a>, bool)> {
    match (left, right) {
        (Some(left), None) => Ok((left, true)),
        (Some(left), Some(_))
            if !templates::unexpanded_packs(sema, |packs| packs.expr(left), left.span, scope)?.is_empty() =>
        {
            Ok((left, true))
        }
        (_, Some(right)) => Ok((right, false)),
        (None, None) => sema.gap(scope.owner.at, "a fold has no operand", ()),
    }
}
