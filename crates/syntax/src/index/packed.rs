//! An entry of a namespace as plain data, which can be stored and mapped.

use bumpalo::Bump;
use bytemuck::{Pod, Zeroable, cast, checked};
use usn_base::{Pos, Span};
use usn_image::Column;

use super::{Entry, EntryFlags, EntryKind, Key, TemplateHead};

/// Stands for no span.
const ABSENT: Span = Span {
    start: Pos::MAX,
    end: Pos::MAX,
};

/// The parameters and the requires-clause.
pub(super) type PackedHead = [Span; 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedEntry {
    /// The symbol or the operator of the key.
    name: u32,
    key: u8,
    kind: u8,
    flags: u16,
    pub at: Pos,
    visible_from: Pos,
    pub span: Span,
    /// Its share of the list of all heads.
    heads: [u32; 2],
    start: Pos,
    qualifier: Span,
    body: Span,
    /// The number of the namespace's block that it stands in.
    pub block: u32,
}

impl PackedEntry {
    pub fn new(entry: &Entry, block: u32, heads: &mut Column<PackedHead>) -> Self {
        let first_head = heads.len() as u32;
        for head in entry.heads {
            heads.push([head.parameters, head.requires.unwrap_or(ABSENT)]);
        }
        let (key, name) = match entry.key {
            Key::Identifier(name) => (0, cast(name)),
            Key::Guide(name) => (1, cast(name)),
            Key::Operator(operator) => (2, operator as u32),
            Key::LiteralOperator => (3, 0),
            Key::Conversion => (4, 0),
            Key::Constructor => (5, 0),
            Key::Destructor => (6, 0),
            Key::Unnamed => (7, 0),
        };
        Self {
            name,
            key,
            kind: entry.kind as u8,
            flags: entry.flags.bits(),
            at: entry.at,
            visible_from: entry.visible_from,
            span: entry.span,
            heads: [first_head, heads.len() as u32],
            start: entry.start,
            qualifier: entry.qualifier.unwrap_or(ABSENT),
            body: entry.body.unwrap_or(ABSENT),
            block,
        }
    }

    pub fn key(&self) -> Key {
        match self.key {
            0 => Key::Identifier(cast(self.name)),
            1 => Key::Guide(cast(self.name)),
            2 => Key::Operator(checked::cast(self.name as u8)),
            3 => Key::LiteralOperator,
            4 => Key::Conversion,
            5 => Key::Constructor,
            6 => Key::Destructor,
            _ => Key::Unnamed,
        }
    }

    pub fn kind(&self) -> EntryKind {
        checked::cast(self.kind)
    }

    pub fn flags(&self) -> EntryFlags {
        EntryFlags::from_bits_retain(self.flags)
    }

    pub fn body(&self) -> Option<Span> {
        present(self.body)
    }

    pub fn unpack<'a>(&self, heads: &[PackedHead], arena: &'a Bump) -> Entry<'a> {
        let head = |&[parameters, requires]: &PackedHead| TemplateHead {
            parameters,
            requires: present(requires),
        };
        let heads = &heads[self.heads[0] as usize..self.heads[1] as usize];
        Entry {
            key: self.key(),
            kind: self.kind(),
            flags: self.flags(),
            access: None,
            at: self.at,
            visible_from: self.visible_from,
            span: self.span,
            heads: arena.alloc_slice_fill_iter(heads.iter().map(head)),
            start: self.start,
            qualifier: present(self.qualifier),
            body: self.body(),
        }
    }
}

fn present(span: Span) -> Option<Span> {
    (span != ABSENT).then_some(span)
}
