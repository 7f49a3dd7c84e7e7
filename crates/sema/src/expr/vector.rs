//! \[GNU\] The lanes of a vector, and what comparing vectors gives.
//!
//! ```cpp
//! using float4 = float __attribute__((ext_vector_type(4)));
//! float4 v; auto mask = v.hi < v.xy;  // two lanes of `int`
//! ```

use usn_model::{Answer, Bound, Builtin, Expr, ExprKind, Type};

use super::member;
use crate::context::{ExprResult, Few, Sema, Site};
use crate::{attributes, value};

/// `v.x`, `v.s01`, `v.lo` and the like, of an extended vector.
pub(super) fn swizzle<'a>(sema: &Sema<'a>, vector: &'a Expr<'a>, site: Site<'a>) -> ExprResult<'a> {
    let Some((element, Bound::Fixed(length), true)) =
        vector.ty.vector().map(|it| (it.element, it.length, it.is_extended))
    else {
        return sema.ill(site.at, "`{}` has no members", vector.ty);
    };
    let name = sema.text(sema.tokens.at(site.at));
    let lanes: Option<Few<usize>> = match name.strip_prefix(['s', 'S']) {
        _ if matches!(name, "lo" | "hi" | "even" | "odd") => {
            let half = length.div_ceil(2) as usize;
            let lane = |index| match name {
                "lo" => index,
                "hi" => half + index,
                _ => 2 * index + usize::from(name == "odd"),
            };
            Some((0..half).map(lane).collect())
        }
        Some(digits) => digits.chars().map(|it| Some(it.to_digit(16)? as usize)).collect(),
        None => name.chars().map(|it| "xyzw".find(it).or("rgba".find(it))).collect(),
    };

    match lanes.as_deref() {
        None | Some([]) => sema.ill(site.at, "`{}` has no such lane", vector.ty),
        Some(&[only]) => Ok(lane(sema, vector, value::size(sema, only as i128, site.at), element)),
        Some(lanes) => {
            let ty = sema.store.vector(element, Bound::Fixed(lanes.len() as u64), true);
            let kind = ExprKind::Builtin(sema.tokens.at(site.at), sema.slice(&[vector]));
            Ok(member::part_of(sema, vector, kind, ty))
        }
    }
}

/// One element of a vector or a complex number.
pub(crate) fn lane<'a>(sema: &Sema<'a>, whole: &'a Expr<'a>, index: &'a Expr<'a>, element: Type<'a>) -> &'a Expr<'a> {
    member::part_of(sema, whole, ExprKind::Lane(whole, index), element)
}

/// What comparing vectors gives: as many signed lanes of the same size.
pub(super) fn mask_type<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, Type<'a>> {
    use Builtin::{Char, Int, Int128, Long, LongLong, Short};
    let Some(vector) = ty.vector() else { return Ok(ty) };
    let size = attributes::size_of(sema, vector.element, site.at)?;
    let lanes = [
        Char,
        Short,
        Int,
        if vector.is_extended { Long } else { LongLong },
        Int128,
    ];
    let lane = lanes.into_iter().find(|lane| lane.size(&sema.dialect.target) == size);
    let lane = sema.builtin(lane.unwrap_or(LongLong));
    Ok(sema.store.vector(lane, vector.length, vector.is_extended))
}
