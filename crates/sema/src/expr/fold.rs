//! \[expr.prim.fold\] Fold expressions: the operator is applied to the pattern under each element's scope.
//!
//! ```cpp
//! template <int... N> constexpr int difference = (N - ... - 0);
//! static_assert(difference<5, 3, 1> == 3);  // 5 - (3 - (1 - 0))
//! ```

use usn_base::Operator;
use usn_model::{Answer, ExprKind};
use usn_syntax::ast;

use super::{operator, typing};
use crate::context::{Few, Scope, Sema, Site};
use crate::templates::{self, PackPattern};
use crate::value::{self, Operand};

pub(crate) struct FoldParts<'a> {
    pub pattern: &'a ast::Expr<'a>,
    pub pack_is_left: bool,
    pub initial: Option<&'a ast::Expr<'a>>,
    pub scopes: Few<Scope<'a>>,
}

/// The scopes of a fold's elements, in the order in which they join it, its pattern, and its initial operand.
pub(crate) fn fold_parts<'a>(sema: &Sema<'a>, fold: &ast::Fold<'a>, scope: Scope<'a>) -> Answer<'a, FoldParts<'a>> {
    let (pattern, pack_is_left, initial) = match (fold.left, fold.right) {
        (Some(left), right) if right.is_none() || templates::has_pack(sema, PackPattern::Expr(left), scope)? => {
            (left, true, right)
        }
        (left, Some(right)) => (right, false, left),
        (_, None) => return sema.gap(scope.owner.at, "a fold has no operand", ()),
    };
    let mut scopes = templates::element_scopes(sema, true, PackPattern::Expr(pattern), scope)?;
    if pack_is_left {
        scopes.reverse();
    }
    Ok(FoldParts {
        pattern,
        pack_is_left,
        initial,
        scopes,
    })
}

pub(super) fn check<'a>(sema: &Sema<'a>, syntax: &ast::Fold<'a>, site: Site<'a>) -> Answer<'a, Operand<'a>> {
    let (operator, fold) = (syntax.operator, fold_parts(sema, syntax, site.scope)?);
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
