//! Cutting a scope into declarations, and indexing those that start with a keyword of their own, \[dcl.pre\].
//!
//! ```cpp
//! namespace a::inline b {} // an entry for `a`, whose body is `::inline b {}`
//! ```

use bumpalo::Bump;
use smallvec::SmallVec;
use usn_base::{Pos, Span, Symbol, SymbolClass, Tokens, sym};

use super::{Entry, EntryFlags, EntryKind, Key, TemplateHead, class_mentions};
use crate::ast::Access;
use crate::skim::Text;

/// The most tokens before a namespace's brace. Each part of `namespace a::b::c` reads the rest again.
const NAMESPACE_HEAD: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Namespace,
    Class(Option<Symbol>),
}

/// Each method that reads a declaration gives its end, or `None` if the text has no such shape.
pub(super) struct Indexer<'t, 'a> {
    pub text: Text<'t>,
    arena: &'a Bump,
    pub owner: Owner,
    pub entries: Vec<Entry<'a>>,
    /// What the entries of the current declaration share.
    pub common: Entry<'a>,
}

impl<'t, 'a> Indexer<'t, 'a> {
    pub fn new(tokens: &'t Tokens, arena: &'a Bump, body: Span, owner: Owner) -> Self {
        let common = Entry {
            key: Key::Unnamed,
            kind: EntryKind::Unknown,
            flags: EntryFlags::empty(),
            access: None,
            at: 0,
            visible_from: 0,
            span: Span::default(),
            heads: &[],
            start: 0,
            qualifier: None,
            body: None,
        };
        Self {
            text: Text::new(tokens, body.end),
            arena,
            owner,
            entries: Vec::new(),
            common,
        }
    }

    pub fn entries(mut self, start: Pos, c_linkage: bool) -> Vec<Entry<'a>> {
        self.block(start, c_linkage);
        self.entries
    }

    pub fn add(&mut self, kind: EntryKind, key: Key, at: Pos, visible_from: Pos) -> &mut Entry<'a> {
        self.entries.push_mut(Entry {
            kind,
            key,
            at,
            visible_from,
            ..self.common
        })
    }

    #[usn_base::recursive]
    fn block(&mut self, mut at: Pos, c_linkage: bool) {
        while at < self.text.end() {
            at = self.step(at, c_linkage);
        }
    }

    /// Passes over one declaration, label or semicolon.
    pub fn step(&mut self, at: Pos, c_linkage: bool) -> Pos {
        match (self.text.at(at), self.text.at(at + 1)) {
            (sym::SEMI, _) => at + 1,
            (sym::PUBLIC, sym::COLON) => self.label(at, Access::Public),
            (sym::PROTECTED, sym::COLON) => self.label(at, Access::Protected),
            (sym::PRIVATE, sym::COLON) => self.label(at, Access::Private),
            (sym::ASM, _) => self.text.find(at, sym::SEMI),
            _ => self.declaration(at, c_linkage),
        }
    }

    fn label(&mut self, at: Pos, access: Access) -> Pos {
        self.common.access = Some(access);
        at + 2
    }

    fn declaration(&mut self, first: Pos, mut c_linkage: bool) -> Pos {
        let (text, mut start) = (self.text, first);
        while text.at(start) == sym::EXTERN && text.at(start + 1).class() == SymbolClass::String {
            c_linkage = text.tokens.symbols.bytes(text.at(start + 1)) == b"\"C\"";
            start += 2;
            if text.at(start) == sym::L_BRACE {
                self.text = text.within(start);
                self.block(start + 1, c_linkage);
                self.text = text;
                return text.skip(start);
            }
        }
        self.common.flags = EntryFlags::empty();
        self.common.flags.set(EntryFlags::C_LINKAGE, c_linkage);
        self.common.flags.set(EntryFlags::EXTERN, start > first);
        let count = self.entries.len();
        let end = self.heads(start).and_then(|start| self.after_heads(start));
        let end = end.unwrap_or_else(|| {
            self.entries.truncate(count);
            self.unknown(first)
        });
        for entry in &mut self.entries[count..] {
            entry.span = Span::new(first, end);
        }
        end
    }

    /// Passes over the template heads, or the `template` of an explicit instantiation.
    fn heads(&mut self, mut at: Pos) -> Option<Pos> {
        let text = self.text;
        if text.at(at) == sym::EXTERN && text.at(at + 1) == sym::TEMPLATE {
            self.common.flags |= EntryFlags::EXTERN;
            at += 1;
        }
        let mut heads = SmallVec::<[TemplateHead; 2]>::new();
        while text.at(at) == sym::TEMPLATE {
            if text.at(at + 1) != sym::LT {
                self.common.flags |= EntryFlags::INSTANTIATION;
                at += 1;
                break;
            }
            let end = text.skip_angles(at + 1)?;
            let parameters = Span::new(at + 2, end - 1);
            let has_clause = text.at(end) == sym::REQUIRES;
            at = if has_clause { text.constraint_end(end + 1)? } else { end };
            heads.push(TemplateHead {
                parameters,
                requires: has_clause.then_some(Span::new(end + 1, at)),
            });
        }
        self.common.heads = self.arena.alloc_slice_copy(&heads);
        self.common.start = at;
        Some(at)
    }

    fn after_heads(&mut self, start: Pos) -> Option<Pos> {
        let (text, at) = (self.text, self.text.skip_attributes(start));
        let Some(kind) = text.declaration_kind(at) else {
            return match text.at(at) {
                // The body of `a` in `namespace a::b {}` starts at the `::`.
                sym::SCOPE if text.before(at).is_identifier() => self.namespace(at),
                sym::SEMI => Some(at),
                _ => self.simple_declaration(at),
            };
        };
        let (key, name_at) = match kind {
            EntryKind::Namespace => return self.namespace(at),
            EntryKind::Using => return self.using_declarators(at + 1),
            EntryKind::UsingNamespace | EntryKind::UsingEnum | EntryKind::StaticAssert => (Key::Unnamed, at),
            _ => (Key::Identifier(text.at(at + 1)), at + 1),
        };
        let end = text.find(at, sym::SEMI);
        if kind == EntryKind::Alias {
            let defined = self.aliased_tag(text.find(at, sym::ASSIGN) + 1)?;
            self.add_mentions(Span::new(at, end), defined);
        }
        self.add(kind, key, name_at, end);
        (end < text.end()).then_some(end)
    }

    /// From `namespace`, `inline namespace`, `::` or `::inline`.
    fn namespace(&mut self, start: Pos) -> Option<Pos> {
        let text = self.text;
        let is_inline = text.at(start) == sym::INLINE || text.at(start + 1) == sym::INLINE;
        let keyword = start + Pos::from(is_inline);
        let name = text.skip_attributes(keyword + 1);
        let is_named = text.at(name).is_identifier();
        let (key, at) = if is_named {
            (Key::Identifier(text.at(name)), name)
        } else {
            (Key::Unnamed, keyword)
        };
        let head = text.level(at).take(NAMESPACE_HEAD);
        let mut head = head.take_while(|&at| text.at(at) != sym::SEMI);
        let open = head.find(|&at| text.at(at) == sym::L_BRACE)?;
        let is_nested = is_named && text.at(at + 1) == sym::SCOPE;
        let entry = self.add(EntryKind::Namespace, key, at, at + 1);
        let rest = Span::new(at + 1, text.skip(open));
        entry.body = Some(if is_nested { rest } else { text.inside(open) });
        entry.flags.set(EntryFlags::INLINE, is_inline);
        Some(text.skip(open))
    }

    fn using_declarators(&mut self, mut at: Pos) -> Option<Pos> {
        let text = self.text;
        loop {
            let name = text.name_shape(text.skip_if(at, sym::TYPENAME))?;
            let inherits = name.repeats_qualifier && self.owner != Owner::Namespace;
            let key = if inherits { Key::Constructor } else { name.key? };
            at = text.skip_if(text.skip_attributes(name.end), sym::ELLIPSIS);
            self.add(EntryKind::Using, key, name.at, at).qualifier = name.qualifier();
            match text.at(at) {
                sym::COMMA => at += 1,
                sym::SEMI => return Some(at),
                _ => return None,
            }
        }
    }

    /// Adds each `class X` in a declaration, other than the one whose name stands at `own`.
    pub fn add_mentions(&mut self, span: Span, own: Option<Pos>) {
        for (name, at) in class_mentions(self.text.tokens, span).filter(|&(_, at)| Some(at) != own) {
            self.add(EntryKind::ClassMention, Key::Identifier(name), at, at + 1)
                .flags = EntryFlags::empty();
        }
    }

    /// Gives up on the text through the next semicolon or function body.
    fn unknown(&mut self, first: Pos) -> Pos {
        let text = self.text;
        let is_last =
            |&at: &Pos| text.at(at) == sym::SEMI || text.at(at) == sym::L_BRACE && text.before(at) == sym::R_PAREN;
        let last = text.level(first).find(is_last);
        (self.common.heads, self.common.start) = (&[], first);
        self.add(EntryKind::Unknown, Key::Unnamed, first, first);
        last.map_or(text.end(), |last| text.skip(last))
    }
}
