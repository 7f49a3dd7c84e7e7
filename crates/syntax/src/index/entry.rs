//! What the index records about one declared name.

use bitflags::bitflags;
use usn_base::{Pos, Span};

use crate::ast::Access;
use crate::skim::{EntryKind, Key};

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct EntryFlags: u16 {
        /// The name is followed by template arguments.
        const HAS_ARGUMENTS = 1;
        /// `template` with no head: an explicit instantiation.
        const INSTANTIATION = 1 << 1;
        const FRIEND = 1 << 2;
        const STATIC = 1 << 3;
        /// `extern`, also in `extern template` and in `extern "C" int x;`.
        const EXTERN = 1 << 4;
        const INLINE = 1 << 5;
        /// `virtual`, `override` or `final` on a member function.
        const VIRTUAL = 1 << 6;
        const C_LINKAGE = 1 << 7;
        /// Parentheses follow the name directly: a function, or outside a class perhaps a direct initializer.
        const CALL_SHAPED = 1 << 8;
        /// A parameter is declared with `auto`: an abbreviated function template.
        const AUTO_PARAMETER = 1 << 9;
        /// A class with no name and no declarator, whose members belong to the enclosing scope.
        const ANONYMOUS = 1 << 10;
    }
}

/// `template <parameters> requires constraint`.
#[derive(Clone, Copy, Debug)]
pub struct TemplateHead {
    /// Between the angle brackets, for `Parser::template_parameters`. Empty in an explicit specialization.
    pub parameters: Span,
    /// For `Parser::expression`.
    pub requires: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub key: Key,
    pub kind: EntryKind,
    pub flags: EntryFlags,
    /// The access that a label before it gave.
    pub access: Option<Access>,
    /// The first token of the unqualified name, equal to [`Name::at`](crate::ast::Name::at); with no name, that of
    /// the class key or of the bit-field's colon.
    pub at: Pos,
    /// The point of declaration, \[basic.scope.pdecl\]: after a declarator, an alias's type or a class's name.
    pub visible_from: Pos,
    /// The whole declaration, from its first template head and without its `;`. Entries may share it.
    pub span: Span,
    pub heads: &'a [TemplateHead],
    /// Where the text for `Parser::declaration` starts: after the heads, `extern "C"` and `extern template`.
    pub start: Pos,
    /// The nested-name-specifier of an out-of-line or friend declaration, for `Parser::qualifier`.
    pub qualifier: Option<Span>,
    /// The inside of the braces of a namespace, a class, an enum or a function.
    pub body: Option<Span>,
}

impl Entry<'_> {
    /// Its own, or those of the classes in its qualifier.
    pub fn has_template_parameters(&self) -> bool {
        self.flags.contains(EntryFlags::AUTO_PARAMETER) || self.heads.iter().any(|head| !head.parameters.is_empty())
    }

    /// The text for `Parser::declaration`.
    pub fn declaration(&self) -> Span {
        Span::new(self.start, self.span.end)
    }
}
