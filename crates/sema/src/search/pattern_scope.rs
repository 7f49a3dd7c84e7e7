//! The scope in which a template's own text is read, with each parameter standing for itself, \[temp.dep.type\].
//!
//! A member that is defined out of line sees the class that its qualifier stands for. In
//! `template <class T> void Grid<T *>::fill() {}` that is the partial specialization with the same arguments.

use usn_search::Leaf;

use crate::lookup::Item;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// The scope around a templated declaration, and the declaration without the heads of its classes.
    pub(super) fn pattern_scope(&self, leaf: &Leaf<'a>) -> Answer<'a, (&'a Entry<'a>, Scope<'a>)> {
        let (mut entry, mut scope) = self.qualified_scope(self.item_of(leaf))?;
        for &member in &leaf.path[1..] {
            (entry, scope) = (member, self.class_pattern(entry, scope)?);
        }
        Ok((entry, scope))
    }

    /// The scope of the members of a class that this entry defines.
    fn class_pattern(&self, entry: &'a Entry<'a>, outer: Scope<'a>) -> Answer<'a, Scope<'a>> {
        self.templates.class_patterns.get_reentrant(entry.at, || {
            let class = match entry.heads.last().filter(|head| !head.parameters.is_empty()) {
                None if !outer.is_templated => self.tag_decl(self.entry_tag(entry, outer)?, outer)?,
                head => {
                    let formals = head.map(|head| self.formals(head.parameters, outer)).transpose()?;
                    self.class_of_pattern(
                        entry,
                        formals.map_or(outer, |formals| self.identity_scope(outer, formals)),
                    )?
                }
            };
            self.member_scope(class)
        })
    }

    /// A class that stands for a definition under its own parameters. It is no specialization, and is never complete to
    /// anything but its own text.
    fn class_of_pattern(&self, entry: &'a Entry<'a>, scope: Scope<'a>) -> Answer<'a, Decl<'a>> {
        Ok(self.declare_tag(
            self.entry_tag(entry, scope)?,
            crate::decl::name_of(entry.key, entry.at),
            entry.at,
            scope,
        ))
    }

    fn qualified_scope(&self, item: &'a Item<'a>) -> Answer<'a, (&'a Entry<'a>, Scope<'a>)> {
        let Some(span) = item.entry.qualifier.filter(|_| item.entry.kind != EntryKind::Using) else {
            return Ok((item.entry, item.scope));
        };
        let mut outside = item.scope;
        for head in item.entry.heads {
            outside = self.identity_scope(outside, self.formals(head.parameters, outside)?);
        }
        let mut levels: Few<_> =
            std::iter::successors(Some(self.parse_qualifier(span, outside)?), |it| it.parent).collect();
        levels.reverse();

        let (mut heads, mut inside, mut renamed) = (item.entry.heads, item.scope, Few::new());
        for level in levels {
            let takes_head = matches!(level.kind, ast::QualifierKind::Named { arguments: Some(_), .. });
            let head = heads.first().filter(|_| takes_head);
            heads = &heads[usize::from(head.is_some())..];
            inside = match self.is_dependent_text(level.span, outside)? {
                true => self.dependent_level(level, inside, outside)?,
                false => match self.home(level, outside)? {
                    Home::Namespace(namespace) => self.namespace_scope(namespace),
                    Home::Type(ty) if let Some(class) = ty.class() => self.member_scope(class)?,
                    Home::Type(ty) => return self.gap(span.start, "`{}` has no members", ty),
                },
            };
            // The definition has names of its own for the class's parameters.
            if let Some(head) = head.filter(|head| !head.parameters.is_empty()) {
                let formals = self.formals(head.parameters, outside)?;
                renamed.push((
                    formals,
                    self.identity_arguments(formals, inside.depth.saturating_sub(1), 0),
                ));
            }
        }
        let depth = inside.depth;
        for (formals, args) in renamed {
            inside = Handle(self.alloc(crate::scope::ScopeNode {
                depth,
                ..*self.bind(inside, formals, args)
            }));
        }
        Ok((self.alloc(Entry { heads, ..*item.entry }), inside))
    }

    /// The members of the class template, partial specialization or nested class that one level of a qualifier names.
    fn dependent_level(
        &self,
        level: &'a ast::Qualifier<'a>,
        within: Scope<'a>,
        outside: Scope<'a>,
    ) -> Answer<'a, Scope<'a>> {
        let unknown = || {
            self.gap(
                level.span.start,
                "the class that this qualifier names is not understood",
                (),
            )
        };
        let ast::QualifierKind::Named { name, arguments, at } = level.kind else {
            return unknown();
        };
        let key = Key::Identifier(name);
        let found = match (within.kind, level.parent) {
            (ScopeKind::Class(body), Some(_)) => self.lookup_declared(body, key, Pos::MAX, Wanted::Types)?,
            (_, Some(_)) => self.lookup_in(Home::Namespace(within.owner), key, at, Wanted::Types)?,
            (_, None) => self.lookup(key, at, outside, Wanted::Types)?,
        };
        let Found::Decl(decl) = found else { return unknown() };
        let wanted = match arguments {
            Some(arguments) if decl.kind == DeclKind::ClassTemplate => {
                let (template, site) = (self.template(decl)?, Site { scope: outside, at });
                self.all_arguments(template, &self.written_arguments(arguments, outside)?, site)?
                    .filter(|&args| args != template.args)
            }
            _ => None,
        };
        for (entry, scope) in self.class_definitions(decl)? {
            let is_meant = match (wanted, entry.heads.last()) {
                (Some(args), Some(head)) if entry.flags.contains(EntryFlags::HAS_ARGUMENTS) => {
                    let own = self.identity_scope(scope, self.formals(head.parameters, scope)?);
                    !head.parameters.is_empty() && self.variant_arguments(decl, entry, own)? == args
                }
                (wanted, _) => wanted.is_none() && !entry.flags.contains(EntryFlags::HAS_ARGUMENTS),
            };
            if is_meant {
                return self.class_pattern(entry, scope);
            }
        }
        unknown()
    }

    /// The definitions of a class or a class template and of its specializations, each with the scope around it.
    fn class_definitions(&self, class: Decl<'a>) -> Answer<'a, Few<(&'a Entry<'a>, Scope<'a>)>> {
        let (key, outer, mut found) = (crate::decl::key_of(class), self.info(class).scope, Few::new());
        let is_definition = |entry: &Entry| entry.kind == EntryKind::Class && entry.body.is_some();
        if let ScopeKind::Class(body) = outer.kind {
            found.extend(
                body.index
                    .named(key)
                    .filter(|(_, entry)| is_definition(entry))
                    .map(|(_, entry)| (entry, outer)),
            );
        }
        for item in self.items(key).filter(|item| is_definition(item.entry)) {
            let (entry, scope) = self.qualified_scope(item)?;
            let is_in_place = match class.parent {
                Some(namespace) if namespace.kind == DeclKind::Namespace => {
                    scope.owner.kind == DeclKind::Namespace && crate::lookup::is_part_of(namespace, scope.owner)
                }
                parent => parent == Some(scope.owner),
            };
            found.extend(is_in_place.then_some((entry, scope)));
        }
        Ok(found)
    }
}
