//! Indexing simple declarations and function definitions: specifiers, then declarators.

use usn_base::{Pos, Span, sym};

use super::scope::{Indexer, Owner};
use super::{EntryFlags, EntryKind, Key};
use crate::skim::{Builtin, List, NameShape, Text, is_class_key, is_cv, is_declaration_keyword, is_pointer_operator};

/// What the specifiers say about the entries of the declarators.
#[derive(Default)]
struct Specifiers {
    end: Pos,
    is_typedef: bool,
    has_type: bool,
    /// Where the name of the class that they declare stands.
    class_at: Option<Pos>,
}

/// Where one declarator and what belongs to it end.
enum Ending {
    Comma(Pos),
    Semicolon(Pos),
    /// Of a function definition.
    Body {
        open: Pos,
        end: Pos,
    },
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

    fn specifiers(&mut self, mut at: Pos) -> Option<Specifiers> {
        let (text, mut specifiers) = (self.text, Specifiers::default());
        loop {
            at = text.skip_attributes(at);
            let symbol = text.at(at);
            if is_declaration_keyword(symbol) || is_cv(symbol) || symbol == sym::TYPENAME {
                specifiers.is_typedef |= symbol == sym::TYPEDEF;
                self.common.flags |= match symbol {
                    sym::FRIEND => EntryFlags::FRIEND,
                    sym::STATIC => EntryFlags::STATIC,
                    sym::EXTERN => EntryFlags::EXTERN,
                    sym::INLINE => EntryFlags::INLINE,
                    sym::VIRTUAL => EntryFlags::VIRTUAL,
                    _ => EntryFlags::empty(),
                };
                at = if symbol == sym::EXPLICIT {
                    text.skip_if(at + 1, sym::L_PAREN)
                } else {
                    at + 1
                };
                continue;
            }
            at = match symbol {
                _ if symbol.is_builtin_type() || symbol == sym::AUTO => at + 1,
                sym::TYPEOF | sym::BIT_INT => text.skip(at + 1),
                sym::DECLTYPE if text.is_plain_decltype(at) => text.skip(at + 1),
                _ if specifiers.has_type => break,
                _ if is_class_key(symbol) => self.class(at, &mut specifiers)?,
                sym::ENUM => self.enumeration(at)?,
                _ if Builtin::at(text, at).is_some() => text.skip(at + 1),
                _ => match text.name_shape(at)? {
                    name if specifiers.is_typedef || self.special_key(name).is_none() => name.end,
                    _ => break,
                },
            };
            specifiers.has_type = true;
        }
        specifiers.end = at;
        Some(specifiers)
    }

    /// The key of a function that has no type before its name, if this first name of a declaration is one's.
    fn special_key(&self, name: NameShape) -> Option<Key> {
        let (text, open) = (self.text, self.text.skip_attributes(name.end));
        let Key::Identifier(symbol) = name.key? else {
            return name.key;
        };
        if text.at(open) != sym::L_PAREN || text.nests_declarator(open) {
            None
        } else if name.repeats_qualifier || name.qualifier().is_none() && self.owner == Owner::Class(Some(symbol)) {
            Some(Key::Constructor)
        } else {
            let after = text.skip(open);
            let after = if text.at(after) == sym::NOEXCEPT {
                text.skip_if(after + 1, sym::L_PAREN)
            } else {
                after
            };
            (text.at(after) == sym::ARROW).then_some(Key::Guide(symbol))
        }
    }

    /// The name after a class key or `enum`, if there is one, and the position after it.
    fn tag_name(&self, after_key: Pos) -> Option<(Option<NameShape>, Pos)> {
        let at = self.text.skip_attributes(after_key);
        if matches!(self.text.at(at), sym::L_BRACE | sym::COLON) {
            return Some((None, at));
        }
        self.text.name_shape(at).map(|name| (Some(name), name.end))
    }

    fn add_tag(&mut self, kind: EntryKind, key_at: Pos, name: Option<NameShape>, body: Option<Span>) {
        let entry = self.add(kind, Key::Unnamed, key_at, key_at + 1);
        entry.body = body;
        if let Some(name) = name {
            (entry.key, entry.at, entry.visible_from) = (name.key.unwrap_or(Key::Unnamed), name.at, name.end);
            entry.qualifier = name.qualifier();
            entry.flags.set(EntryFlags::HAS_ARGUMENTS, name.has_arguments);
        }
    }

    fn class(&mut self, key_at: Pos, specifiers: &mut Specifiers) -> Option<Pos> {
        let text = self.text;
        let (name, after_name) = self.tag_name(key_at + 1)?;
        let mut at = text.skip_if(after_name, sym::FINAL);
        if text.at(at) == sym::COLON {
            at = text.bases_end(at)?;
        }
        let body = (text.at(at) == sym::L_BRACE).then(|| text.inside(at));
        let end = if body.is_some() { text.skip(at) } else { after_name };
        let stands_alone = text.at(text.skip_attributes(end)) == sym::SEMI;
        if body.is_some() || stands_alone {
            self.add_tag(EntryKind::Class, key_at, name, body);
            self.entries
                .last_mut()?
                .flags
                .set(EntryFlags::ANONYMOUS, name.is_none() && stands_alone);
            specifiers.class_at = name.map(|name| name.at);
        }
        Some(end)
    }

    fn enumeration(&mut self, key_at: Pos) -> Option<Pos> {
        let text = self.text;
        let is_scoped = is_class_key(text.at(key_at + 1));
        let (name, mut at) = self.tag_name(key_at + 1 + Pos::from(is_scoped))?;
        if text.at(at) == sym::COLON {
            at = text.enum_base_end(at);
        }
        let body = (text.at(at) == sym::L_BRACE).then(|| text.inside(at));
        if body.is_some() || text.at(at) == sym::SEMI {
            self.add_tag(EntryKind::Enum, key_at, name, body);
        }
        if body.is_some() && !is_scoped {
            let (list, mut next) = (text.within(at), at + 1);
            while list.at(next).is_identifier() {
                let end = list.initializer_end(next, List::Declarators);
                self.add(EntryKind::Enumerator, Key::Identifier(list.at(next)), next, end);
                next = end + 1;
            }
        }
        Some(text.skip_if(at, sym::L_BRACE))
    }

    fn declarator(&mut self, start: Pos, specifiers: &Specifiers) -> Option<Ending> {
        let text = self.text;
        let (name, rest) = match declarator_core(text, start)? {
            Core::Name(name, rest) => (name, rest),
            Core::BitField(colon) => {
                self.add(EntryKind::Value, Key::Unnamed, colon, colon);
                return ending(text, colon, false);
            }
            Core::Bindings(open) => {
                for at in text.inside(open).positions().step_by(2) {
                    self.add(EntryKind::Value, Key::Identifier(text.at(at)), at, text.skip(open));
                }
                return ending(text, text.skip(open), false);
            }
        };
        let key = if specifiers.has_type {
            name.key?
        } else {
            self.special_key(name)?
        };
        let parameters = parameters_after(text, name);
        let (end, is_virtual) = declarator_end(text, rest)?;
        let ending = ending(text, end, parameters.is_some())?;
        let kind = if specifiers.is_typedef {
            EntryKind::Alias
        } else {
            EntryKind::Value
        };
        let entry = self.add(kind, key, name.at, end);
        entry.qualifier = name.qualifier();
        entry.flags.set(EntryFlags::HAS_ARGUMENTS, name.has_arguments);
        entry.flags.set(EntryFlags::CALL_SHAPED, parameters.is_some());
        entry.flags.set(
            EntryFlags::AUTO_PARAMETER,
            parameters.is_some_and(|open| has_auto_parameter(text, open)),
        );
        if is_virtual {
            entry.flags |= EntryFlags::VIRTUAL;
        }
        if let Ending::Body { open, .. } = ending {
            entry.body = Some(text.inside(open));
        }
        Some(ending)
    }
}

enum Core {
    /// With the position where the outermost declarator goes on.
    Name(NameShape, Pos),
    BitField(Pos),
    Bindings(Pos),
}

/// What a declarator declares, found under its pointers and parentheses.
fn declarator_core(text: Text<'_>, mut at: Pos) -> Option<Core> {
    let mut rest = None;
    loop {
        at = text.skip_attributes(at);
        match text.at(at) {
            sym::COLON => return Some(Core::BitField(at)),
            sym::L_BRACKET => return Some(Core::Bindings(at)),
            sym::L_PAREN => rest = rest.or(Some(text.skip(at))),
            symbol if is_pointer_operator(symbol) || is_cv(symbol) => {}
            _ => match text.name_shape(at)? {
                name if name.key.is_some() => return Some(Core::Name(name, rest.unwrap_or(name.end))),
                member_pointer => at = member_pointer.end - 1,
            },
        }
        at += 1;
    }
}

/// The parentheses that follow a name, apart from any around the name alone.
fn parameters_after(text: Text<'_>, name: NameShape) -> Option<Pos> {
    let (mut start, mut end) = (name.start, text.skip_attributes(name.end));
    while text.at(end) == sym::R_PAREN && text.before(start) == sym::L_PAREN {
        (start, end) = (start - 1, end + 1);
    }
    (text.at(end) == sym::L_PAREN).then_some(end)
}

fn has_auto_parameter(text: Text<'_>, open: Pos) -> bool {
    text.tokens.slice(text.inside(open)).contains(&sym::AUTO)
        && text
            .within(open)
            .level(open + 1)
            .any(|at| text.at(at) == sym::AUTO && text.before(at) != sym::NEW)
}

/// The end of a declarator's suffixes and clauses, and whether `override` or `final` is among them.
fn declarator_end(text: Text<'_>, mut at: Pos) -> Option<(Pos, bool)> {
    let (mut is_virtual, mut has_return_type) = (false, false);
    loop {
        match text.at(at) {
            sym::SEMI | sym::COMMA | sym::ASSIGN | sym::L_BRACE | sym::COLON | sym::TRY => {
                return Some((at, is_virtual));
            }
            sym::REQUIRES => return Some((text.constraint_end(at + 1)?, is_virtual)),
            sym::OVERRIDE | sym::FINAL => is_virtual = true,
            sym::ARROW => has_return_type = true,
            sym::LT => at = text.skip_angles(at)? - 1,
            sym::EOF => return None,
            symbol if symbol.is_identifier() && !has_return_type => return None,
            _ => {}
        }
        at = text.skip(at);
    }
}

/// Passes over the initializer or the body after a declarator.
fn ending(text: Text<'_>, at: Pos, is_function: bool) -> Option<Ending> {
    if is_function && matches!(text.at(at), sym::L_BRACE | sym::COLON | sym::TRY) {
        let at = text.skip_if(at, sym::TRY);
        let open = if text.at(at) == sym::COLON {
            text.member_initializers_end(at)?
        } else {
            at
        };
        let mut end = text.skip(open);
        while text.at(end) == sym::CATCH {
            end = text.skip_if(text.skip_if(end + 1, sym::L_PAREN), sym::L_BRACE);
        }
        return (text.at(open) == sym::L_BRACE).then_some(Ending::Body { open, end });
    }
    let end = text.initializer_end(at, List::Declarators);
    match text.at(end) {
        sym::COMMA => Some(Ending::Comma(end)),
        sym::SEMI => Some(Ending::Semicolon(end)),
        _ => None,
    }
}
