//! Classes, \[class\]: finding a definition, and declaring its members one at a time.

mod bases;
mod comparisons;
mod defaulted;
mod enums;
mod memberwise;
mod properties;
mod special;
mod tags;
mod virtuals;

pub(crate) use special::Special;
use usn_syntax::index;

use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Tables<'a> {
    indices: RefCell<FxHashMap<Pos, &'a ClassIndex<'a>>>,
    unnamed: Table<'a, (Scope<'a>, Pos), Decl<'a>>,
    anonymous: Table<'a, Decl<'a>, Decl<'a>>,
    fields: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    all_bases: Table<'a, Decl<'a>, &'a [Base<'a>]>,
    constructors: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    assignments: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    equalities: Table<'a, Decl<'a>, Decl<'a>>,
    deleted_equalities: Table<'a, Decl<'a>, bool>,
    destructors: Table<'a, Decl<'a>, Decl<'a>>,
    conversions: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    inherited: Table<'a, (Decl<'a>, Decl<'a>), Decl<'a>>,
    operations: Table<'a, Decl<'a>, Exprs<'a>>,
    steps: Table<'a, Decl<'a>, Exprs<'a>>,
    trivial: Table<'a, Decl<'a>, bool>,
    polymorphic: Table<'a, Decl<'a>, bool>,
    enumerators: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    values: Table<'a, Decl<'a>, (i128, Type<'a>)>,
    /// The underlying type, and the type that it promotes to.
    enum_types: Table<'a, Decl<'a>, (Type<'a>, Type<'a>)>,
}

/// The declarations in a class's braces. All its instantiations share this.
pub(crate) struct ClassIndex<'a> {
    pub entries: &'a [Entry<'a>],
    by_key: &'a [(Key, u32)],
    /// Anonymous members, `using enum`, and text that could not be read.
    pub irregular: &'a [u32],
}

impl<'a> ClassIndex<'a> {
    pub fn named(&self, key: Key) -> impl Iterator<Item = (usize, &'a Entry<'a>)> + use<'a> {
        let (entries, rest) = (
            self.entries,
            &self.by_key[self.by_key.partition_point(|(other, _)| *other < key)..],
        );
        rest.iter()
            .take_while(move |(other, _)| *other == key)
            .map(move |&(_, index)| (index as usize, &entries[index as usize]))
    }
}

/// A class's definition under the arguments of one instantiation.
pub(crate) struct ClassBody<'a> {
    pub class: Decl<'a>,
    pub tag: &'a ast::Tag<'a>,
    pub index: &'a ClassIndex<'a>,
    /// The arguments for the head of the template or partial specialization that it is made from.
    pub binding: Option<Args<'a>>,
    /// The scope around it, in which its bases are read.
    pub outer: Scope<'a>,
    scope: Cell<Scope<'a>>,
    members: &'a [Cell<Option<Decl<'a>>>],
    bases: Memo<'a, &'a [Base<'a>]>,
    independent_bases: Memo<'a, &'a [Decl<'a>]>,
}

impl<'a> ClassBody<'a> {
    pub fn scope(&self) -> Scope<'a> {
        self.scope.get()
    }
}

impl<'a> Sema<'a> {
    pub(crate) fn class_index(&self, body: Span, name: Option<Symbol>) -> &'a ClassIndex<'a> {
        self.classes.indices.borrow_mut().entry(body.start).or_insert_with(|| {
            let entries = self.slice(&index::class(self.tokens, self.arena, body, name));
            let by_key = self.arena.alloc_slice_fill_iter(
                entries
                    .iter()
                    .enumerate()
                    .map(|(index, entry)| (entry.key, index as u32)),
            );
            by_key.sort_unstable();
            let is_irregular = |entry: &Entry| {
                matches!(entry.kind, EntryKind::UsingEnum | EntryKind::Unknown)
                    || entry.flags.contains(EntryFlags::ANONYMOUS)
            };
            let irregular: Few<u32> = (0..)
                .zip(entries)
                .filter(|(_, entry)| is_irregular(entry))
                .map(|(index, _)| index)
                .collect();
            self.alloc(ClassIndex {
                entries,
                by_key,
                irregular: self.slice(&irregular),
            })
        })
    }

    /// None for a closure, and for a class that the unit does not define.
    pub(crate) fn class_body(&self, class: Decl<'a>) -> Answer<'a, Option<&'a ClassBody<'a>>> {
        self.step(class.at)?;
        // While its definition is being chosen, a specialization is incomplete.
        self.info(class)
            .class
            .get(|| Ok(None), || self.instantiating(class, || self.find_body(class)))
    }

    fn find_body(&self, class: Decl<'a>) -> Answer<'a, Option<&'a ClassBody<'a>>> {
        let info = self.info(class);
        let definition = match (info.source, class.specializes) {
            (Source::Tag(tag), _) => tag.get().map(|tag| (tag, info.scope, None)),
            (source, Some((template, args))) => {
                let selected = if matches!(source, Source::Shadow) {
                    self.primary_definition(template, args)?
                } else {
                    self.select(template, args)?
                };
                selected
                    .map(|selected| {
                        Ok((
                            self.entry_tag(selected.entry, selected.scope)?,
                            selected.scope,
                            selected.binding,
                        ))
                    })
                    .transpose()?
            }
            (Source::Entry(_) | Source::Implicit, None) => {
                self.tag_definition(class)?.map(|(tag, scope)| (tag, scope, None))
            }
            _ => None,
        };
        let Some((tag @ &ast::Tag { body: Some(span), .. }, outer, binding)) = definition else {
            return Ok(None);
        };
        if tag.key == ast::TagKey::Union {
            crate::decl::add_flags(class, DeclFlags::UNION);
        }
        let index = self.class_index(span, class.identifier());
        let members = self.arena.alloc_slice_fill_default(index.entries.len());
        let body = self.alloc(ClassBody {
            class,
            tag,
            index,
            binding,
            outer,
            scope: Cell::new(outer),
            members,
            bases: Memo::default(),
            independent_bases: Memo::default(),
        });
        body.scope.set(self.owned_scope(outer, ScopeKind::Class(body), class));
        self.mark_class(body);
        Ok(Some(body))
    }

    pub(crate) fn is_complete(&self, class: Decl<'a>) -> Answer<'a, bool> {
        Ok(class.has(DeclFlags::CLOSURE) || self.class_body(class)?.is_some())
    }

    /// The declaration that an entry of a class makes.
    pub(crate) fn member_decl(&self, body: &'a ClassBody<'a>, index: usize) -> Answer<'a, Decl<'a>> {
        if let Some(known) = body.members[index].get() {
            return Ok(known);
        }
        let (entry, scope) = (&body.index.entries[index], body.scope());
        let is_tag = |entry: &Entry| matches!(entry.kind, EntryKind::Class | EntryKind::Enum);
        let first = || {
            body.index
                .named(entry.key)
                .find(|(_, other)| is_tag(other) && crate::lookup::declares_member(other))
                .map_or(index, |(first, _)| first)
        };
        let decl = match entry.key {
            Key::Unnamed if is_tag(entry) => self.tag_decl(self.entry_tag(entry, scope)?, scope)?,
            _ if is_tag(entry) && first() != index => self.member_decl(body, first())?,
            _ if entry.flags.contains(EntryFlags::FRIEND) => {
                self.declare_entry(entry, scope, body.class.namespace())?
            }
            _ => self.declare_entry(entry, scope, body.class)?,
        };
        let decl = body.members[index].get().unwrap_or(decl);
        body.members[index].set(Some(decl));
        Ok(decl)
    }

    /// What the entries that pass a test declare, in order.
    pub(crate) fn members(&self, class: Decl<'a>, is_wanted: impl Fn(&Entry<'a>) -> bool) -> Answer<'a, Few<Decl<'a>>> {
        let Some(body) = self.class_body(class)? else {
            return Ok(Few::new());
        };
        let entries = body.index.entries.iter().enumerate();
        entries
            .filter(|(_, entry)| is_wanted(entry))
            .map(|(index, _)| self.member_decl(body, index))
            .collect()
    }

    /// What one entry of a class declares, if it is a function, a variable, a class or an enumeration.
    pub(crate) fn member_for(&self, class: Decl<'a>, member: &Entry<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let is_meant = |entry: &Entry<'a>| {
            std::ptr::eq(entry, member) && matches!(entry.kind, EntryKind::Value | EntryKind::Class | EntryKind::Enum)
        };
        Ok(self.members(class, is_meant)?.first().copied())
    }

    /// The functions with this key that the class itself declares.
    pub(crate) fn own_functions(&self, class: Decl<'a>, key: Key) -> Answer<'a, Few<Decl<'a>>> {
        let Some(body) = self.class_body(class)? else {
            return Ok(Few::new());
        };
        body.index
            .named(key)
            .filter(|(_, entry)| entry.kind == EntryKind::Value && crate::lookup::declares_member(entry))
            .map(|(index, _)| self.member_decl(body, index))
            .collect()
    }

    pub(crate) fn fields(&self, class: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        self.classes.fields.get_reentrant(class, || {
            if class.has(DeclFlags::CLOSURE) {
                return Ok(self.slice(
                    &self
                        .captures(class)?
                        .iter()
                        .map(|capture| capture.field)
                        .collect::<Few<_>>(),
                ));
            }
            let Some(body) = self.class_body(class)? else {
                return self.ill(class.at, "`{}` is incomplete", class);
            };
            let mut fields = Few::new();
            for (index, entry) in body.index.entries.iter().enumerate() {
                match entry.kind {
                    EntryKind::Unknown => {
                        return self.fatal(
                            Code::Syntax,
                            entry.span.start,
                            "this member of `{}` is not understood",
                            class,
                        );
                    }
                    EntryKind::Class if entry.flags.contains(EntryFlags::ANONYMOUS) => {
                        fields.push(self.anonymous_object(self.member_decl(body, index)?)?)
                    }
                    EntryKind::Value
                        if !entry
                            .flags
                            .intersects(EntryFlags::STATIC | EntryFlags::FRIEND | EntryFlags::CALL_SHAPED)
                            && entry.heads.is_empty() =>
                    {
                        let member = self.member_decl(body, index)?;
                        if member.kind == DeclKind::Field && self.declarator(member)?.suffix().is_none() {
                            fields.push(member);
                        }
                    }
                    _ => {}
                }
            }
            Ok(self.slice(&fields))
        })
    }

    /// The unnamed field or variable that holds an anonymous union's or struct's members.
    pub(crate) fn anonymous_object(&self, class: Decl<'a>) -> Answer<'a, Decl<'a>> {
        self.classes.anonymous.get_reentrant(class, || {
            crate::decl::add_flags(class, DeclFlags::ANONYMOUS);
            let (kind, storage) = if class.class().is_some() {
                (DeclKind::Field, DeclFlags::empty())
            } else {
                (DeclKind::Variable, DeclFlags::AUTOMATIC)
            };
            let object = self.declare(
                kind,
                Name::Unnamed,
                class.at,
                DeclFlags::ANONYMOUS | storage,
                self.info(class).scope,
                Source::Implicit,
            );
            self.info(object).ty.set(self.class_type(class));
            Ok(object)
        })
    }

    /// Whether its members belong to the enclosing class or block.
    pub(crate) fn is_anonymous(&self, class: Decl<'a>) -> Answer<'a, bool> {
        let Some(outer) = class
            .class()
            .filter(|_| class.name == Name::Unnamed && !class.has(DeclFlags::CLOSURE))
        else {
            return Ok(class.has(DeclFlags::ANONYMOUS));
        };
        self.fields(outer)?;
        Ok(class.has(DeclFlags::ANONYMOUS))
    }

    pub(crate) fn bit_width(&self, field: Decl<'a>) -> Answer<'a, Option<u64>> {
        let (Source::Entry(_), scope) = (self.info(field).source, self.info(field).scope) else {
            return Ok(None);
        };
        let width = self
            .declarator(field)?
            .init
            .bit_width
            .map(|span| self.integer_constant(self.parse_expression(span, scope)?, scope));
        Ok(width.transpose()?.map(|width| width as u64))
    }

    /// Its own and those of its bases that it does not hide, \[class.conv.fct\].
    pub(crate) fn conversion_functions(&self, class: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        self.classes.conversions.get_reentrant(class, || {
            if class.has(DeclFlags::CLOSURE) {
                return Ok(self.lookup_in_closure(class, Key::Conversion)?.functions());
            }
            let Some(body) = self.class_body(class)? else {
                return Ok(&[]);
            };
            let mut functions = self.own_functions(class, Key::Conversion)?;
            let (own, has_using) = (
                functions.len(),
                body.index
                    .named(Key::Conversion)
                    .any(|(_, entry)| entry.kind == EntryKind::Using),
            );
            for base in self.bases(class)? {
                for &inherited in self.conversion_functions(base.class)? {
                    let mut is_hidden = functions.contains(&inherited);
                    for &function in functions[..own].iter().filter(|_| !has_using) {
                        is_hidden |= self.signature(function)?.result == self.signature(inherited)?.result;
                    }
                    if !is_hidden {
                        functions.push(inherited);
                    }
                }
            }
            Ok(self.slice(&functions))
        })
    }
}
