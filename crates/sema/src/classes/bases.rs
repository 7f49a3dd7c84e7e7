//! Base classes, \[class.derived\]: the direct ones, all base subobjects, and the path to one. A virtual base is one
//! subobject however many paths lead to it, \[class.mi\].
//!
//! ```cpp
//! struct V {}; struct A : virtual V {}; struct B : private virtual V {};
//! struct D : A, B {};  // one `V`, which is public through `A`
//! ```

use usn_base::{Code, Pos, Span};
use usn_model::{Answer, Base, Decl, Type, attempt};
use usn_syntax::ast;

use super::members::{self, ClassBody};
use crate::context::{Few, Sema};
use crate::templates::{self, PackPattern};
use crate::{dependence, parse, types};

/// The types in the base clause that pass a test, with packs expanded.
pub(crate) fn base_types<'a>(
    sema: &Sema<'a>,
    body: &'a ClassBody<'a>,
    is_wanted: impl Fn(Span) -> Answer<'a, bool>,
) -> Answer<'a, Few<(Type<'a>, &'a ast::BaseSpecifier<'a>)>> {
    let mut types = Few::new();
    let Some(clause) = body.tag.bases else { return Ok(types) };
    // The clause has the access of the class, and none of its names.
    let outer = sema.empty_scope(body.outer, body.class);
    for base in parse::bases(sema, clause, outer)? {
        if !is_wanted(base.ty.span)? {
            continue;
        }

        for scope in templates::element_scopes(sema, base.is_expansion, PackPattern::Type(base.ty), outer)? {
            let ty = types::of_syntax(sema, base.ty, scope)?.bare();
            types.push((templates::element_type(sema, ty, base.is_expansion, scope), base));
        }
    }
    Ok(types)
}

/// The direct bases, without those that are dependent.
pub(crate) fn bases<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, &'a [Base<'a>]> {
    let Some(body) = members::class_body(sema, class)?.filter(|body| body.tag.bases.is_some()) else {
        return Ok(&[]);
    };
    let to_base = |(ty, base): (Type<'a>, &ast::BaseSpecifier)| {
        sema.nest_subobject(class, ty)?;
        let Some(class) = ty.class() else {
            return sema.ill(base.ty.span.start, "`{}` cannot be a base", ty);
        };
        let is_public_by_default = body.tag.key != ast::TagKey::Class;
        let is_public = base.access.map_or(is_public_by_default, |it| it == ast::Access::Public);
        Ok(Base {
            class,
            is_virtual: base.is_virtual,
            is_public,
        })
    };
    let read = || {
        let written = base_types(sema, body, |_| Ok(true))?;
        sema.try_slice(written.into_iter().filter(|(ty, _)| !ty.is_dependent).map(to_base))
    };
    let message = "`{}` is incomplete in its own base clause";
    let on_cycle = || sema.reject(Code::Cycle, class.at, message, class);
    body.bases.get(on_cycle, || sema.instantiating(class, read))
}

/// The bases that unqualified lookup sees, \[temp.dep\].
pub(crate) fn independent_bases<'a>(sema: &Sema<'a>, body: &'a ClassBody<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    let read = || {
        let types = base_types(sema, body, |span| {
            Ok(!dependence::is_templated_text(sema, span, body.outer)?)
        })?;
        Ok(sema.slice(&types.iter().filter_map(|(ty, _)| ty.class()).collect::<Few<_>>()))
    };
    body.independent_bases
        .get(|| Ok(&[]), || sema.instantiating(body.class, read))
}

/// Every base subobject, depth first. One is public if some path to it is.
pub(crate) fn all_bases<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, &'a [Base<'a>]> {
    let collect = || {
        let mut all: Vec<Base<'a>> = Vec::new();
        for &base in bases(sema, class)? {
            let is_repeated = base.is_virtual && all.iter().any(|known| known.is_virtual && known.class == base.class);
            let inner = all_bases(sema, base.class)?.iter().map(|inner| Base {
                is_public: base.is_public && inner.is_public,
                is_virtual: base.is_virtual || inner.is_virtual,
                ..*inner
            });
            for next in std::iter::once(base).chain(inner) {
                sema.check_base_count(all.len(), class)?;
                let sharers = if next.is_virtual { &mut all[..] } else { &mut [] };
                match sharers
                    .iter_mut()
                    .find(|known| known.class == next.class && (is_repeated || known.is_virtual))
                {
                    Some(known) => known.is_public |= next.is_public,
                    None => all.push(next),
                }
            }
        }
        Ok(sema.slice(&all))
    };
    sema.classes.all_bases.get(class, || sema.cycle(class), collect)
}

/// Whether `derived` is or derives from `base`.
pub(crate) fn is_base_of<'a>(sema: &Sema<'a>, base: Decl<'a>, derived: Decl<'a>) -> Answer<'a, bool> {
    // A class whose base clause is being read is incomplete, and derives from nothing yet.
    Ok(base == derived
        || attempt(all_bases(sema, derived))?.is_some_and(|bases| bases.iter().any(|found| found.class == base)))
}

pub(crate) fn is_virtual_base_of<'a>(sema: &Sema<'a>, base: Decl<'a>, derived: Decl<'a>) -> Answer<'a, bool> {
    let is_meant = |found: &Base<'a>| found.class == base && found.is_virtual;
    Ok(all_bases(sema, derived)?.iter().any(is_meant))
}

/// Whether both are classes, and the second is or derives from the first.
pub(crate) fn is_derived<'a>(sema: &Sema<'a>, base: Type<'a>, derived: Type<'a>) -> Answer<'a, bool> {
    base.class()
        .zip(derived.class())
        .map_or(Ok(false), |(base, derived)| is_base_of(sema, base, derived))
}

/// The direct bases that lead from a class to one of its bases.
pub(crate) fn base_path<'a>(sema: &Sema<'a>, derived: Decl<'a>, base: Decl<'a>, at: Pos) -> Answer<'a, &'a [Decl<'a>]> {
    let is_meant = |found: &&Base<'a>| found.class == base;
    if sema.is_probing.get() && all_bases(sema, derived)?.iter().filter(is_meant).count() > 1 {
        return sema.reject(Code::Ambiguous, at, "`{}` is an ambiguous base", base);
    }
    let (mut path, mut class) = (Few::new(), derived);
    'descent: while class != base {
        for direct in bases(sema, class)? {
            if is_base_of(sema, base, direct.class)? {
                class = direct.class;
                path.push(class);
                continue 'descent;
            }
        }
        return sema.ill(at, "`{}` is not a base of this object", base);
    }
    Ok(sema.slice(&path))
}
