//! The members of a class, \[class.mem\]. A class's definition is found and indexed as a whole, but each member is
//! declared only when it is asked for, which is also how \[temp.inst\] leaves unused members alone.
//!
//! ```cpp
//! template <class T> struct A { int n; void f() { T::missing(); } };
//! int size = sizeof(A<int>);  // declares `n`, and never reads `f`
//! ```

use std::cell::Cell;

use usn_base::{Code, Span, Symbol, sym};
use usn_model::{Answer, Args, Base, Decl, DeclFlags, DeclKind, Name};
use usn_syntax::ast;
use usn_syntax::index::{self, Entry, EntryFlags, EntryKind, Key};

use super::{bases, tags};
use crate::context::{Few, Memo, Scope, ScopeKind, Sema, Source, any};
use crate::decls::{self, add_flags};
use crate::lookup::declares_member;
use crate::{functions, lambdas, parse, pending, templates, types, value};

/// The declarations in a class's braces. All its instantiations share this.
pub(crate) struct ClassIndex<'a> {
    pub entries: &'a [Entry<'a>],
    by_key: &'a [(Key, u32)],
    /// Anonymous members, `using enum`, and text that could not be read.
    pub irregular: &'a [u32],
}

impl<'a> ClassIndex<'a> {
    /// The entries that have this key, each with its index.
    pub fn named(&self, key: Key) -> impl Iterator<Item = (usize, &'a Entry<'a>)> + use<'a> {
        let (entries, by_key) = (self.entries, self.by_key);
        let rest = &by_key[by_key.partition_point(|(other, _)| *other < key)..];
        rest.iter()
            .take_while(move |(other, _)| *other == key)
            .map(move |&(_, index)| (index as usize, &entries[index as usize]))
    }

    /// The indices of the member functions that have this key.
    pub fn functions(&self, key: Key) -> impl Iterator<Item = usize> + use<'a> {
        let is_member = |(_, entry): &(usize, &Entry)| entry.kind == EntryKind::Value && declares_member(entry);
        self.named(key).filter(is_member).map(|(index, _)| index)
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
    pub(super) bases: Memo<'a, &'a [Base<'a>]>,
    pub(super) independent_bases: Memo<'a, &'a [Decl<'a>]>,
}

impl<'a> ClassBody<'a> {
    pub fn scope(&self) -> Scope<'a> {
        self.scope.get()
    }
}

pub(crate) fn class_index<'a>(sema: &Sema<'a>, body: Span, name: Option<Symbol>) -> &'a ClassIndex<'a> {
    sema.classes.indices.borrow_mut().entry(body.start).or_insert_with(|| {
        let entries = sema.slice(&index::class(sema.tokens, sema.arena, body, name));
        let keys = entries.iter().enumerate().map(|(index, it)| (it.key, index as u32));
        let by_key = sema.arena.alloc_slice_fill_iter(keys);
        by_key.sort_unstable();
        let is_irregular = |entry: &Entry| {
            matches!(entry.kind, EntryKind::UsingEnum | EntryKind::Unknown)
                || entry.flags.contains(EntryFlags::ANONYMOUS)
        };
        let indices = 0..entries.len() as u32;
        let irregular: Few<_> = indices
            .filter(|&index| is_irregular(&entries[index as usize]))
            .collect();
        sema.alloc(ClassIndex {
            entries,
            by_key,
            irregular: sema.slice(&irregular),
        })
    })
}

/// A class's definition, which this instantiates. None for a closure, and for a class that the unit does not define.
pub(crate) fn class_body<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Option<&'a ClassBody<'a>>> {
    sema.step(class.at)?;
    // While its definition is being chosen, a specialization is incomplete.
    let find = || sema.instantiating(class, || find_body(sema, class));
    sema.info(class).class.get(|| Ok(None), find)
}

fn find_body<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Option<&'a ClassBody<'a>>> {
    let info = sema.info(class);
    let definition = match (info.source, class.specializes) {
        (Source::Tag(tag), _) => tag.get().map(|tag| (tag, info.scope, None)),
        (source, Some((template, args))) => {
            let selected = match source {
                Source::Shadow => templates::primary_definition(sema, template, args)?,
                _ => templates::select(sema, template, args)?,
            };
            let Some(selected) = selected else { return Ok(None) };
            let tag = tags::entry_tag(sema, selected.entry, selected.scope)?;
            Some((tag, selected.scope, selected.binding))
        }
        (Source::Entry(_) | Source::Implicit, None) => {
            tags::tag_definition(sema, class)?.map(|(tag, scope)| (tag, scope, None))
        }
        _ => None,
    };
    let Some((tag @ &ast::Tag { body: Some(span), .. }, outer, binding)) = definition else {
        return Ok(None);
    };
    if tag.key == ast::TagKey::Union {
        add_flags(class, DeclFlags::UNION);
    }
    let index = class_index(sema, span, class.identifier());
    let members = sema.arena.alloc_slice_fill_default(index.entries.len());
    let body = sema.alloc(ClassBody {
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
    body.scope.set(sema.owned_scope(outer, ScopeKind::Class(body), class));
    pending::mark_class(sema, body);
    Ok(Some(body))
}

pub(crate) fn is_complete<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    Ok(class.is_closure() || class_body(sema, class)?.is_some())
}

/// The declaration that an entry of a class makes.
pub(crate) fn member_decl<'a>(sema: &Sema<'a>, body: &'a ClassBody<'a>, index: usize) -> Answer<'a, Decl<'a>> {
    if let Some(known) = body.members[index].get() {
        return Ok(known);
    }
    let (entry, scope) = (&body.index.entries[index], body.scope());
    let is_tag = |entry: &Entry| matches!(entry.kind, EntryKind::Class | EntryKind::Enum);
    let first = || {
        let mut named = body.index.named(entry.key);
        let first = named.find(|(_, other)| is_tag(other) && declares_member(other));
        first.map_or(index, |(first, _)| first)
    };
    let decl = match entry.key {
        Key::Unnamed if is_tag(entry) => tags::tag_decl(sema, tags::entry_tag(sema, entry, scope)?, scope)?,
        _ if is_tag(entry) && first() != index => member_decl(sema, body, first())?,
        _ if entry.flags.contains(EntryFlags::FRIEND) => {
            decls::declare_entry(sema, entry, scope, body.class.namespace())?
        }
        _ => decls::declare_entry(sema, entry, scope, body.class)?,
    };
    let decl = body.members[index].get().unwrap_or(decl);
    body.members[index].set(Some(decl));
    Ok(decl)
}

/// What the entries that pass a test declare, in order.
pub(crate) fn members<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    is_wanted: impl Fn(&Entry<'a>) -> bool,
) -> Answer<'a, Few<Decl<'a>>> {
    let Some(body) = class_body(sema, class)? else {
        return Ok(Few::new());
    };
    let wanted = body.index.entries.iter().enumerate().filter(|(_, it)| is_wanted(it));
    wanted.map(|(index, _)| member_decl(sema, body, index)).collect()
}

/// What one entry of a class declares, if it is a function, a variable, a class or an enumeration.
pub(crate) fn member_for<'a>(sema: &Sema<'a>, class: Decl<'a>, member: &Entry<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let is_meant = |entry: &Entry<'a>| {
        std::ptr::eq(entry, member) && matches!(entry.kind, EntryKind::Value | EntryKind::Class | EntryKind::Enum)
    };
    Ok(members(sema, class, is_meant)?.first().copied())
}

/// The functions with this key that the class itself declares.
pub(crate) fn own_functions<'a>(sema: &Sema<'a>, class: Decl<'a>, key: Key) -> Answer<'a, Few<Decl<'a>>> {
    let Some(body) = class_body(sema, class)? else {
        return Ok(Few::new());
    };
    body.index
        .functions(key)
        .map(|index| member_decl(sema, body, index))
        .collect()
}

/// The non-static data members in order. An anonymous union counts as one.
pub(crate) fn fields<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    sema.classes.fields.get_reentrant(class, || {
        if class.is_closure() {
            let captures = lambdas::captures(sema, class)?;
            return Ok(sema.slice(&captures.iter().map(|it| it.field).collect::<Few<_>>()));
        }
        let Some(body) = class_body(sema, class)? else {
            return sema.ill(class.at, "`{}` is incomplete", class);
        };
        let mut fields = Few::new();
        let never_on_fields = EntryFlags::STATIC | EntryFlags::FRIEND | EntryFlags::CALL_SHAPED;
        for (index, entry) in body.index.entries.iter().enumerate() {
            match entry.kind {
                EntryKind::Unknown => {
                    let message = "this member of `{}` is not understood";
                    return sema.fatal(Code::Syntax, entry.span.start, message, class);
                }
                EntryKind::Class if entry.flags.contains(EntryFlags::ANONYMOUS) => {
                    fields.push(anonymous_object(sema, member_decl(sema, body, index)?)?)
                }
                EntryKind::Value if !entry.flags.intersects(never_on_fields) && entry.heads.is_empty() => {
                    let member = member_decl(sema, body, index)?;
                    if member.kind == DeclKind::Field && decls::declarator(sema, member)?.suffix().is_none() {
                        fields.push(member);
                    }
                }
                _ => {}
            }
        }
        Ok(sema.slice(&fields))
    })
}

/// The unnamed field or variable that holds an anonymous union's or struct's members, \[class.union.anon\].
pub(crate) fn anonymous_object<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Decl<'a>> {
    sema.classes.anonymous.get_reentrant(class, || {
        add_flags(class, DeclFlags::ANONYMOUS);
        let (kind, storage) = match class.class() {
            Some(_) => (DeclKind::Field, DeclFlags::empty()),
            None if sema.tokens.before(class.at) == sym::STATIC => (DeclKind::Variable, DeclFlags::STATIC),
            None if class.parent == Some(class.namespace()) => (DeclKind::Variable, DeclFlags::empty()),
            None => (DeclKind::Variable, DeclFlags::AUTOMATIC),
        };
        let ty = types::class_type(sema, class);
        Ok(sema.declare_implicit(kind, DeclFlags::ANONYMOUS | storage, ty, sema.site_of(class)))
    })
}

/// Whether its members belong to the enclosing class, block or namespace.
pub(crate) fn is_anonymous<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    if let Some(outer) = class.class()
        && class.name == Name::Unnamed
        && !class.is_closure()
    {
        // This sets the flag.
        fields(sema, outer)?;
    }
    Ok(class.has(DeclFlags::ANONYMOUS))
}

/// The width of a bit-field, \[class.bit\].
pub(crate) fn bit_width<'a>(sema: &Sema<'a>, field: Decl<'a>) -> Answer<'a, Option<u64>> {
    let (Source::Entry(_), scope) = (sema.info(field).source, sema.info(field).scope) else {
        return Ok(None);
    };
    let Some(span) = decls::declarator(sema, field)?.init.bit_width else {
        return Ok(None);
    };
    let width = value::integer_constant(sema, parse::expression(sema, span, scope)?, scope)?;
    Ok(Some(width as u64))
}

/// A class's conversion functions, with those of its bases that it does not hide, \[class.conv.fct\].
pub(crate) fn conversion_functions<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    sema.classes.conversions.get_reentrant(class, || {
        if class.is_closure() {
            return Ok(lambdas::lookup_in_closure(sema, class, Key::Conversion)?.functions());
        }
        let Some(body) = class_body(sema, class)? else {
            return Ok(&[]);
        };
        let mut functions = own_functions(sema, class, Key::Conversion)?;
        let own = functions.len();
        let mut entries = body.index.named(Key::Conversion);
        let has_using = entries.any(|(_, entry)| entry.kind == EntryKind::Using);
        for base in bases::bases(sema, class)? {
            for &inherited in conversion_functions(sema, base.class)? {
                let result = |function| functions::signature(sema, function).map(|it| it.result);
                let hides = |&function: &Decl<'a>| Ok(!has_using && result(function)? == result(inherited)?);
                if !functions.contains(&inherited) && !any(&functions[..own], hides)? {
                    functions.push(inherited);
                }
            }
        }
        Ok(sema.slice(&functions))
    })
}
