//! Indexing simple declarations and function definitions, \[dcl.pre\]: an entry for each class, enum and declarator.
//!
//! ```cpp
//! typedef struct S { int n; } T, *P; // entries for `S`, `T` and `P`
//! ```

use usn_base::{Pos, Span, sym};

use super::scope::{Indexer, Owner};
use super::{EntryFlags, EntryKind, Key};
use crate::ast::{Keywords, TagKey};
use crate::skim::{DeclaratorId, Ending, List, NameShape, Specifier};

/// What the specifiers say about the entries of the declarators.
#[derive(Default)]
struct Specifiers {
    end: Pos,
    is_typedef: bool,
    has_type: bool,
    /// Where the name of the class that they declare stands.
    class_at: Option<Pos>,
}

impl Indexer<'_, '_> {
    pub(super) fn simple_declaration(&mut self, start: Pos) -> Option<Pos> {
        let specifiers = self.specifiers(start)?;
        let (first, mut at) = (self.entries.len(), specifiers.end);
        let (mentions_end, end) = loop {
            if self.text.at(at) == sym::SEMI {
                break (at, at);
            }
            match self.declarator(at, &specifiers)? {
                Ending::Comma(comma) => at = comma + 1,
                Ending::Semicolon(end) => break (end, end),
                Ending::Body { open, end } => break (open, end),
            }
        };
        let declarators = self.entries.len() - first;
        self.add_mentions(Span::new(start, mentions_end), specifiers.class_at);
        self.entries[first..].rotate_left(declarators);
        Some(end)
    }

    /// Adds what `using E = enum E { a };` defines, and gives the place of its name if that is a class.
    pub(super) fn aliased_tag(&mut self, at: Pos) -> Option<Option<Pos>> {
        let mut specifiers = Specifiers::default();
        let has_body = || self.text.find(at, sym::L_BRACE) < self.text.find(at, sym::SEMI);
        if let Some((Specifier::Tag(key), end)) = self.text.specifier(at)
            && has_body()
        {
            self.tag(key, Span::new(at, end), &mut specifiers)?;
        }
        Some(specifiers.class_at)
    }

    fn specifiers(&mut self, mut at: Pos) -> Option<Specifiers> {
        let (text, mut specifiers) = (self.text, Specifiers::default());
        loop {
            let (end, is_type) = match text.specifier(at) {
                Some((Specifier::Keyword(keyword), end)) => {
                    specifiers.is_typedef |= keyword == Keywords::TYPEDEF;
                    self.common.flags |= entry_flag(keyword);
                    (end, false)
                }
                Some((Specifier::Attribute | Specifier::Cv(_) | Specifier::ConditionalExplicit, end)) => (end, false),
                Some((Specifier::Typename, end)) => (end, false),
                Some((Specifier::Tag(_), _)) | None if specifiers.has_type => break,
                Some((Specifier::Tag(key), end)) => (self.tag(key, Span::new(at, end), &mut specifiers)?, true),
                Some((_, end)) => (end, true),
                None => match text.name_shape(at)? {
                    name if specifiers.is_typedef || self.special_key(name).is_none() => (name.end, true),
                    _ => break,
                },
            };
            at = end;
            specifiers.has_type |= is_type;
        }
        specifiers.end = at;
        Some(specifiers)
    }

    /// The key of a function that has no type before its name, if this first name of a declaration is one's.
    fn special_key(&self, name: NameShape) -> Option<Key> {
        let Key::Identifier(symbol) = name.key? else {
            return name.key;
        };
        let (text, open) = (self.text, self.text.constructor_parameters(name.end)?);
        if name.repeats_qualifier || name.qualifier().is_none() && self.owner == Owner::Class(Some(symbol)) {
            return Some(Key::Constructor);
        }
        let mut after = text.skip(open);
        if text.at(after) == sym::NOEXCEPT {
            after = text.skip_if(after + 1, sym::L_PAREN);
        }
        (text.at(after) == sym::ARROW).then_some(Key::Guide(symbol))
    }

    /// Passes over a class or an enum, and adds its entries unless it is only named.
    fn tag(&mut self, key: TagKey, key_span: Span, specifiers: &mut Specifiers) -> Option<Pos> {
        let (text, start) = (self.text, self.text.skip_attributes(key_span.end));
        let name = match text.at(start) {
            sym::L_BRACE | sym::COLON => None,
            _ => Some(text.name_shape(start)?),
        };
        let after_name = name.map_or(start, |name| name.end);
        let mut open = text.skip_if(after_name, sym::FINAL);
        let has_bases = text.at(open) == sym::COLON;
        if has_bases {
            open = text.bases_end(key, open)?;
        }
        let body = (text.at(open) == sym::L_BRACE).then(|| text.inside(open));
        let end = if body.is_some() || has_bases {
            text.skip_if(open, sym::L_BRACE)
        } else {
            after_name
        };
        let stands_alone = text.at(text.skip_attributes(end)) == sym::SEMI;
        if body.is_none() && !stands_alone {
            return Some(end);
        }
        let kind = if key.is_enum() {
            EntryKind::Enum
        } else {
            EntryKind::Class
        };
        let entry = self.add(kind, Key::Unnamed, key_span.start, key_span.start + 1);
        entry.body = body;
        if let Some(name) = name {
            (entry.key, entry.at, entry.visible_from) = (name.key.unwrap_or(Key::Unnamed), name.at, name.end);
            entry.qualifier = name.qualifier();
            entry.flags.set(EntryFlags::HAS_ARGUMENTS, name.has_arguments);
        }
        if kind == EntryKind::Class {
            let is_aliased = text.before(key_span.start) == sym::ASSIGN;
            entry
                .flags
                .set(EntryFlags::ANONYMOUS, name.is_none() && stands_alone && !is_aliased);
            specifiers.class_at = name.map(|name| name.at);
        } else if key == TagKey::Enum && body.is_some() {
            let (list, mut next) = (text.within(open), open + 1);
            while list.at(next).is_identifier() {
                let end = list.initializer_end(next, List::Declarators);
                self.add(EntryKind::Enumerator, Key::Identifier(list.at(next)), next, end);
                next = end + 1;
            }
        }
        Some(end)
    }

    fn declarator(&mut self, start: Pos, specifiers: &Specifiers) -> Option<Ending> {
        let text = self.text;
        let (name, rest) = match text.declarator_id(start)? {
            DeclaratorId::Name(name, rest) => (name, rest),
            DeclaratorId::BitField(colon) => {
                self.add(EntryKind::Value, Key::Unnamed, colon, colon);
                return text.ending(colon, false);
            }
            DeclaratorId::Bindings(open) => {
                for at in text.inside(open).positions().step_by(2) {
                    self.add(EntryKind::Value, Key::Identifier(text.at(at)), at, text.skip(open));
                }
                return text.ending(text.skip(open), false);
            }
        };
        let key = if specifiers.has_type {
            name.key?
        } else {
            self.special_key(name)?
        };
        let parameters = text.parameters_after(name);
        let (end, is_virtual) = text.declarator_end(rest)?;
        let ending = text.ending(end, parameters.is_some())?;
        let kind = if specifiers.is_typedef {
            EntryKind::Alias
        } else {
            EntryKind::Value
        };
        let entry = self.add(kind, key, name.at, end);
        entry.qualifier = name.qualifier();
        entry.flags.set(EntryFlags::HAS_ARGUMENTS, name.has_arguments);
        entry.flags.set(EntryFlags::CALL_SHAPED, parameters.is_some());
        let is_abbreviated = parameters.is_some_and(|open| text.has_auto_parameter(open));
        entry.flags.set(EntryFlags::AUTO_PARAMETER, is_abbreviated);
        if is_virtual {
            entry.flags |= EntryFlags::VIRTUAL;
        }
        if let Ending::Body { open, .. } = ending {
            entry.body = Some(text.inside(open));
        }
        Some(ending)
    }
}

fn entry_flag(keyword: Keywords) -> EntryFlags {
    match keyword {
        Keywords::FRIEND => EntryFlags::FRIEND,
        Keywords::STATIC => EntryFlags::STATIC,
        Keywords::EXTERN => EntryFlags::EXTERN,
        Keywords::INLINE => EntryFlags::INLINE,
        Keywords::VIRTUAL => EntryFlags::VIRTUAL,
        _ => EntryFlags::empty(),
    }
}
