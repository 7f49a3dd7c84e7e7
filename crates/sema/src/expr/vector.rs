//! \[GNU\] The lanes of a vector, and what comparing vectors gives.
//!
//! ```cpp
//! using float4 = float __attribute__((ext_vector_type(4)));
//! float4 v; auto mask = v.hi < v.xy;  // two lanes of `int`
//! ```

use usn_model::{Answer, Bound, Builtin, Expr, ExprKind, Type, TypeKind};

use crate::context::{Few, Sema, Site};
use crate::{attributes, value};

/// `v.x`, `v.s01`, `v.lo` and the like, of an extended vector.
pub(super) fn swizzle<'a>(sema: &Sema<'a>, vector: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
    let TypeKind::Vector {
        element,
        length: Bound::Fixed(length),
        is_extended: true,
    } = vector.ty.kind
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
            let ty = sema.store.ty(TypeKind::Vector {
                element,
                length: Bound::Fixed(lanes.len() as u64),
                is_extended: true,
            });
            Ok(sema.alloc(Expr {
                kind: ExprKind::Builtin(sema.tokens.at(site.at), sema.slice(&[vector])),
                ty: sema.store.qualified(ty, vector.ty.quals),
                ..*vector
            }))
        }
    }
}

/// One element of a vector or a complex number.
pub(crate) fn lane<'a>(sema: &Sema<'a>, whole: &'a Expr<'a>, index: &'a Expr<'a>, element: Type<'a>) -> &'a Expr<'a> {
    sema.alloc(Expr {
        kind: ExprKind::Lane(whole, index),
        ty: sema.store.qualified(element, whole.ty.quals),
        ..*whole
    })
}

/// What comparing vectors gives: as many signed lanes of the same size.
pub(super) fn mask_type<'a>(sema: &Sema<'a>, vector: Type<'a>, site: Site<'a>) -> Answer<'a, Type<'a>> {
    let TypeKind::Vector {
        element,
        length,
        is_extended,
    } = vector.kind
    else {
        return Ok(vector);
    };
    let (size, target) = (attributes::size_of(sema, element, site.at)?, &sema.dialect.target);
    let widest = if is_extended { Builtin::Long } else { Builtin::LongLong };
    let lane = [Builtin::Char, Builtin::Short, Builtin::Int, widest, Builtin::Int128]
        .into_iter()
        .find(|lane| lane.size(target) == size);
    Ok(sema.store.ty(TypeKind::Vector {
        element: sema.builtin(lane.unwrap_or(Builtin::LongLong)),
        length,
        is_extended,
    }))
}
