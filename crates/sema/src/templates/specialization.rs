//! Specializations of class, alias and variable templates, and the choice of their definition, \[temp.spec.partial\].

use super::deduction::{integer_type, is_same};
use super::{Deducer, Template};
use crate::lookup::Redeclaration;
use crate::prelude::*;

/// A partial or an explicit specialization.
pub(super) struct Variant<'a> {
    pub declaration: &'a Redeclaration<'a>,
    /// Its head, which is empty for an explicit one, and its arguments in terms of that.
    pattern: Memo<'a, (&'a Template<'a>, Args<'a>)>,
}

/// The declaration from which a specialization is made.
#[derive(Clone, Copy)]
pub(crate) struct Selected<'a> {
    pub entry: &'a Entry<'a>,
    pub scope: Scope<'a>,
    /// The arguments for the declaration's own head; none for an explicit specialization.
    pub binding: Option<Args<'a>>,
}

impl<'a> Sema<'a> {
    pub(crate) fn specialized_type(
        &self,
        name: TemplateName<'a>,
        written: &[Written<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Type<'a>> {
        let as_written = || self.plain(written, site.scope);
        let decl = match name {
            TemplateName::Decl(decl) => decl,
            TemplateName::Param(_) => return Ok(self.store.ty(TypeKind::Specialization(name, as_written()?))),
            TemplateName::Member(qualifier, name) => {
                return Ok(self.store.ty(TypeKind::Member {
                    qualifier,
                    name,
                    arguments: Some(as_written()?),
                }));
            }
        };
        let template = self.template(decl)?;
        let Some(args) = self.all_arguments(template, written, site)? else {
            return Ok(self.store.ty(TypeKind::Specialization(name, as_written()?)));
        };
        self.templates.types.get_reentrant((decl, args), || {
            if !any_dependent(args) && !self.is_satisfied(template, args)? {
                return self.ill(site.at, "the constraints of `{}` are not satisfied", decl);
            }
            match decl.kind {
                DeclKind::AliasTemplate => self.substituting(decl, site.at, || {
                    self.aliased_type(decl, self.bind(template.outer, template.formals, args))
                }),
                _ => self.class_specialization(decl, args),
            }
        })
    }

    /// Naming a specialization instantiates nothing.
    pub(crate) fn class_specialization(&self, template: Decl<'a>, args: Args<'a>) -> Answer<'a, Type<'a>> {
        if any_dependent(args) {
            return Ok(self
                .store
                .ty(TypeKind::Specialization(TemplateName::Decl(template), args)));
        }
        let info = self.info(template);
        let class = self.templates.decls.get_reentrant((template, args), || {
            Ok(self.new_specialization(template, DeclKind::Class, args, info.scope, info.source))
        })?;
        Ok(self.store.ty(TypeKind::Class(class)))
    }

    pub(crate) fn new_specialization(
        &self,
        template: Decl<'a>,
        kind: DeclKind,
        args: Args<'a>,
        scope: Scope<'a>,
        source: Source<'a>,
    ) -> Decl<'a> {
        let node = DeclNode {
            id: 0,
            kind,
            name: template.name,
            parent: template.parent,
            at: template.at,
            specializes: Some((template, args)),
            flags: template.flags.clone(),
        };
        self.register(node, scope, source)
    }

    pub(crate) fn variable_specialization(
        &self,
        decl: Decl<'a>,
        written: &[Written<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Decl<'a>> {
        let template = self.template(decl)?;
        let Some(args) = self
            .all_arguments(template, written, site)?
            .filter(|args| !any_dependent(args))
        else {
            return self.gap(site.at, "the arguments of `{}` are not known", decl);
        };
        self.templates.decls.get_reentrant((decl, args), || {
            if !self.is_satisfied(template, args)? {
                return self.ill(site.at, "the constraints of `{}` are not satisfied", decl);
            }
            let Some(selected) = self.instantiating(decl, || self.select(decl, args))? else {
                return self.gap(site.at, "`{}` is not defined", decl);
            };
            let variable = self.new_specialization(
                decl,
                DeclKind::Variable,
                args,
                selected.scope,
                Source::Entry(selected.entry),
            );
            self.declarator(variable)?;
            Ok(variable)
        })
    }

    /// None if the chosen class is only declared.
    pub(crate) fn select(&self, template: Decl<'a>, args: Args<'a>) -> Answer<'a, Option<Selected<'a>>> {
        let is_definition = |entry: &Entry| entry.kind != EntryKind::Class || entry.body.is_some();
        let mut matches: Few<(&'a Variant<'a>, Args<'a>)> = Few::new();
        let (mut narrowing, mut is_declared) = (Few::new(), false);
        for variant in self.variants(template)? {
            let Redeclaration { entry, scope, .. } = *variant.declaration;
            let (head, pattern) = self.variant_pattern(template, variant)?;
            if !head.formals.is_empty() {
                if let Some(deduced) = self.match_variant(template, variant, args)? {
                    let narrows =
                        template.kind == DeclKind::ClassTemplate && self.narrows_a_pack(head.formals, deduced, 0)?;
                    let list = if narrows { &mut narrowing } else { &mut matches };
                    list.push((variant, deduced));
                }
            } else if pattern == args && is_definition(entry) {
                return Ok(Some(Selected {
                    entry,
                    scope,
                    binding: None,
                }));
            } else {
                is_declared |= pattern == args;
            }
        }
        if is_declared {
            return Ok(None);
        }
        // Such a match counts only where the primary template's own parameters narrow a pack too.
        if matches.is_empty()
            && !narrowing.is_empty()
            && self.narrows_a_pack(self.template(template)?.formals, args, 0)?
        {
            matches = narrowing;
        }
        let Some((variant, deduced)) = self.most_specialized_variant(template, &matches)? else {
            return self.primary_definition(template, args);
        };
        let (head, entry) = (self.variant_pattern(template, variant)?.0, variant.declaration.entry);
        Ok(is_definition(entry).then(|| Selected {
            entry,
            scope: self.bind(head.outer, head.formals, deduced),
            binding: Some(deduced),
        }))
    }

    pub(crate) fn primary_definition(&self, template: Decl<'a>, args: Args<'a>) -> Answer<'a, Option<Selected<'a>>> {
        let own = self.entry(template).map(|entry| (entry, self.info(template).scope));
        let others = self
            .namesakes(template)?
            .iter()
            .filter(|other| !other.is_specialization() && !other.entry.heads.is_empty())
            .map(|other| (other.entry, other.scope));
        let definition = match template.kind {
            DeclKind::ClassTemplate => own
                .into_iter()
                .chain(others)
                .filter(|(entry, _)| entry.kind == EntryKind::Class && entry.body.is_some())
                .last(),
            _ => own.into_iter().chain(others).last(),
        };
        let Some((entry, outer)) = definition else {
            return Ok(None);
        };
        let formals = self.formals(
            entry.heads.last().map(|head| head.parameters).unwrap_or_default(),
            outer,
        )?;
        Ok(Some(Selected {
            entry,
            scope: self.bind(outer, formals, args),
            binding: Some(args),
        }))
    }

    fn variants(&self, template: Decl<'a>) -> Answer<'a, &'a [Variant<'a>]> {
        self.templates.variants.get_reentrant(template, || {
            let (namesakes, has_arguments) = (self.namesakes(template)?, |other: &Redeclaration| {
                other.entry.flags.contains(EntryFlags::HAS_ARGUMENTS)
            });
            // A member template that is specialized for its class leaves the general ones behind, [temp.spec.partial.member].
            let is_replaced = namesakes
                .iter()
                .any(|other| other.is_member_specialization && !has_arguments(other));
            let declarations = namesakes.iter().filter(|other| {
                has_arguments(other) && !other.is_instantiation() && (other.is_member_specialization || !is_replaced)
            });
            let variants: Vec<_> = declarations
                .map(|declaration| Variant {
                    declaration,
                    pattern: Memo::default(),
                })
                .collect();
            Ok(&*self.arena.alloc_slice_fill_iter(variants))
        })
    }

    pub(super) fn variant_pattern(
        &self,
        template: Decl<'a>,
        variant: &'a Variant<'a>,
    ) -> Answer<'a, (&'a Template<'a>, Args<'a>)> {
        let Redeclaration { entry, scope, .. } = *variant.declaration;
        variant.pattern.get(
            // Its own arguments need a specialization of this template, which it therefore does not match.
            || Ok((self.new_template(None, &[], None, scope), &[][..])),
            || {
                let head = entry.heads.last().filter(|head| !head.parameters.is_empty());
                let formals = head.map_or(Ok(&[][..]), |head| self.formals(head.parameters, scope))?;
                let head = self.new_template(None, formals, head.and_then(|head| head.requires), scope);
                // The arguments of an enclosing template can make it ill-formed, and then it matches nothing.
                Ok((
                    head,
                    self.probe(|| self.variant_arguments(template, entry, head.identity))?
                        .unwrap_or_default(),
                ))
            },
        )
    }

    /// The arguments after the declared name.
    pub(crate) fn variant_arguments(
        &self,
        template: Decl<'a>,
        entry: &'a Entry<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Args<'a>> {
        let name = match entry.kind {
            EntryKind::Class => self.entry_tag(entry, scope)?.name,
            _ => self.entry_declarator(entry, scope)?.init.declarator.name,
        };
        let written = self.written_arguments(name.and_then(|name| name.arguments).unwrap_or_default(), scope)?;
        self.all_arguments(self.template(template)?, &written, Site { scope, at: entry.at })?
            .map_or_else(|| self.plain(&written, scope), Ok)
    }

    /// The arguments for a partial specialization's own parameters, if it matches.
    pub(super) fn match_variant(
        &self,
        template: Decl<'a>,
        variant: &'a Variant<'a>,
        args: Args<'a>,
    ) -> Answer<'a, Option<Args<'a>>> {
        let (head, pattern) = self.variant_pattern(template, variant)?;
        let entry = variant.declaration.entry;
        let mut deducer = Deducer::new(self, head);
        if pattern.is_empty() || !deducer.arguments(pattern, args)? || !deducer.types_of_integers(head)? {
            return Ok(None);
        }
        let matched = self.substituting(template, entry.at, || {
            let deduced = self.complete_deduction(head, &deducer.slots, entry.at)?;
            let again = self.variant_arguments(template, entry, self.bind(head.outer, head.formals, deduced))?;
            // Clang matches an integer of a partial specialization by its value alone.
            let is_alike = |(own, given)| own == given || integer_type(own).is_some() && is_same(own, given);
            let fits = flattened(again).count() == flattened(args).count()
                && flattened(again).zip(flattened(args)).all(is_alike);
            Ok((fits && (any_dependent(args) || self.is_satisfied(head, deduced)?)).then_some(deduced))
        });
        Ok(attempt(matched)?.flatten())
    }
}
