//! Base classes, \[class.derived\].

use usn_syntax::ast::visit::Visitor as _;

use super::ClassBody;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// The types in the base clause that pass a test, with packs expanded.
    pub(crate) fn base_types(
        &self,
        body: &'a ClassBody<'a>,
        is_wanted: impl Fn(Span) -> Answer<'a, bool>,
    ) -> Answer<'a, Few<(Type<'a>, &'a ast::BaseSpecifier<'a>)>> {
        let mut types = Few::new();
        // The clause has the access of the class, and none of its names.
        let outer = self.owned_scope(
            body.outer,
            ScopeKind::Template {
                formals: &[],
                args: &[],
            },
            body.class,
        );
        for base in body
            .tag
            .bases
            .map_or(Ok(&[][..]), |span| self.parse_bases(span, outer))?
        {
            if !is_wanted(base.ty.span)? {
                continue;
            }
            for scope in self.element_scopes(base.is_expansion, |packs| packs.type_id(base.ty), base.ty.span, outer)? {
                let ty = self.read_type(base.ty, scope)?.bare();
                types.push((
                    if base.is_expansion && crate::templates::is_open(scope) {
                        self.store.ty(TypeKind::Expansion(ty))
                    } else {
                        ty
                    },
                    base,
                ));
            }
        }
        Ok(types)
    }

    pub(crate) fn bases(&self, class: Decl<'a>) -> Answer<'a, &'a [Base<'a>]> {
        let Some(body) = self.class_body(class)?.filter(|body| body.tag.bases.is_some()) else {
            return Ok(&[]);
        };
        let read = || {
            let bases = self
                .base_types(body, |_| Ok(true))?
                .into_iter()
                .filter(|(ty, _)| !ty.is_dependent)
                .map(|(ty, base)| {
                    self.nest_subobject(class, ty)?;
                    let is_public = base.access.map_or(body.tag.key != ast::TagKey::Class, |access| {
                        access == ast::Access::Public
                    });
                    ty.class().map_or_else(
                        || self.ill(base.ty.span.start, "`{}` cannot be a base", ty),
                        |class| {
                            Ok(Base {
                                class,
                                is_virtual: base.is_virtual,
                                is_public,
                            })
                        },
                    )
                });
            Ok(self.slice(&bases.collect::<Answer<Few<_>>>()?))
        };
        body.bases.get(
            || {
                self.reject(
                    Code::Cycle,
                    class.at,
                    "`{}` is incomplete in its own base clause",
                    class,
                )
            },
            || self.instantiating(class, read),
        )
    }

    /// The bases that unqualified lookup sees, \[temp.dep\].
    pub(crate) fn independent_bases(&self, body: &'a ClassBody<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        let read = || {
            let types = self.base_types(body, |span| Ok(!self.is_templated_text(span, body.outer)?))?;
            Ok(self.slice(&types.iter().filter_map(|(ty, _)| ty.class()).collect::<Few<_>>()))
        };
        body.independent_bases
            .get(|| Ok(&[]), || self.instantiating(body.class, read))
    }

    /// Every base subobject, depth first. One is public if some path to it is.
    pub(crate) fn all_bases(&self, class: Decl<'a>) -> Answer<'a, &'a [Base<'a>]> {
        self.classes.all_bases.get(
            class,
            || self.cycle(class),
            || {
                let mut all: Vec<Base<'a>> = Vec::new();
                for &base in self.bases(class)? {
                    let is_repeated =
                        base.is_virtual && all.iter().any(|known| known.is_virtual && known.class == base.class);
                    let inner = self.all_bases(base.class)?.iter().map(|inner| Base {
                        is_public: base.is_public && inner.is_public,
                        is_virtual: base.is_virtual || inner.is_virtual,
                        ..*inner
                    });
                    for next in std::iter::once(base).chain(inner) {
                        self.check_base_count(all.len(), class)?;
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
                Ok(self.slice(&all))
            },
        )
    }

    /// A class counts as its own base.
    pub(crate) fn is_base_of(&self, base: Decl<'a>, derived: Decl<'a>) -> Answer<'a, bool> {
        // A class whose base clause is being read is incomplete, and derives from nothing yet.
        Ok(base == derived
            || attempt(self.all_bases(derived))?.is_some_and(|bases| bases.iter().any(|found| found.class == base)))
    }

    pub(crate) fn is_virtual_base_of(&self, base: Decl<'a>, derived: Decl<'a>) -> Answer<'a, bool> {
        Ok(self
            .all_bases(derived)?
            .iter()
            .any(|found| found.class == base && found.is_virtual))
    }

    /// Whether both are classes, and the second is or derives from the first.
    pub(crate) fn is_derived(&self, base: Type<'a>, derived: Type<'a>) -> Answer<'a, bool> {
        base.class()
            .zip(derived.class())
            .map_or(Ok(false), |(base, derived)| self.is_base_of(base, derived))
    }

    /// The direct bases that lead from a class to one of its bases.
    pub(crate) fn base_path(&self, derived: Decl<'a>, base: Decl<'a>, at: Pos) -> Answer<'a, &'a [Decl<'a>]> {
        if self.is_probing.get()
            && self
                .all_bases(derived)?
                .iter()
                .filter(|found| found.class == base)
                .count()
                > 1
        {
            return self.reject(Code::Ambiguous, at, "`{}` is an ambiguous base", base);
        }
        let (mut path, mut class) = (Few::new(), derived);
        'descent: while class != base {
            for direct in self.bases(class)? {
                if self.is_base_of(base, direct.class)? {
                    class = direct.class;
                    path.push(class);
                    continue 'descent;
                }
            }
            return self.ill(at, "`{}` is not a base of this object", base);
        }
        Ok(self.slice(&path))
    }
}
