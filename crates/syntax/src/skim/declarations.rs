//! What a declaration looks like, \[dcl.pre\]: its kind, its specifiers, and where a name is declared.
//!
//! The index, the parser's adapter and the search all ask here. No name is looked up, so a name is no [`Specifier`]: the
//! first one is the type unless it has the shape of a constructor's.
//!
//! ```cpp
//! X (y);   // a constructor if `y` is a type; the index knows the class, and the adapter asks
//! X (*y)(); // never one
//! ```

use bytemuck::CheckedBitPattern;
use usn_base::{BuiltinFlags, Pos, Symbol, Tokens, sym};

use super::{Text, is_class_key, is_cv};
use crate::ast::{Keywords, TagKey};

#[derive(Clone, Copy, PartialEq, Eq, Debug, CheckedBitPattern)]
#[repr(u8)]
pub enum EntryKind {
    /// One block of a namespace. `namespace a::b {…}` is an entry for `a` whose body indexes as an entry for `b`.
    Namespace,
    NamespaceAlias,
    UsingNamespace,
    UsingEnum,
    /// One declarator of a using-declaration.
    Using,
    /// A definition or a declaration such as `class X;`. It comes before the entries of its declarators.
    Class,
    /// `class X` within another declaration, outside braces: it declares `X` unless `X` is known.
    ClassMention,
    Enum,
    /// An enumerator of an unscoped enum, whose entry has the same span.
    Enumerator,
    /// A typedef-name, by `typedef` or by `using`.
    Alias,
    Concept,
    /// A function, a variable, a data member or a structured binding.
    Value,
    StaticAssert,
    /// Text that the index could not cut into a declaration. It might declare any identifier in it.
    Unknown,
}

/// A decl-specifier other than a name, \[dcl.spec\].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Specifier {
    Attribute,
    Cv(Keywords),
    /// `static`, `typedef` and the others that say nothing of the type.
    Keyword(Keywords),
    /// `explicit(…)`.
    ConditionalExplicit,
    /// `int`, `unsigned` and the others that combine.
    BuiltinType,
    BitInt,
    /// `auto` or `decltype(auto)`.
    Placeholder,
    /// `decltype(…)`, `__typeof__(…)` or a builtin that yields a type.
    TypeOperator,
    /// Only the key, which a name and a body may follow.
    Tag(TagKey),
    /// Only the keyword, which a name follows.
    Typename,
}

impl Text<'_> {
    /// The kind of a declaration that starts with a keyword of its own. None for one that starts with specifiers.
    pub fn declaration_kind(self, at: Pos) -> Option<EntryKind> {
        let has_definition = || self.at(self.skip_attributes(at + 2)) == sym::ASSIGN;
        Some(match (self.at(at), self.at(at + 1)) {
            (sym::NAMESPACE, _) if has_definition() => EntryKind::NamespaceAlias,
            (sym::NAMESPACE, _) | (sym::INLINE, sym::NAMESPACE) => EntryKind::Namespace,
            (sym::USING, sym::NAMESPACE) => EntryKind::UsingNamespace,
            (sym::USING, sym::ENUM) => EntryKind::UsingEnum,
            (sym::USING, name) if name.is_identifier() && has_definition() => EntryKind::Alias,
            (sym::USING, _) => EntryKind::Using,
            (sym::STATIC_ASSERT, _) => EntryKind::StaticAssert,
            (sym::CONCEPT, _) => EntryKind::Concept,
            _ => return None,
        })
    }

    /// The specifier that starts here, and its end.
    #[inline]
    pub fn specifier(self, at: Pos) -> Option<(Specifier, Pos)> {
        let (first, has_operand) = (self.at(at), self.at(at + 1) == sym::L_PAREN);
        let word = |specifier| Some((specifier, at + 1));
        let with_operand = |specifier| Some((specifier, self.skip(at + 1)));
        match first {
            _ if has_operand && self.builtin(at) == BuiltinFlags::TRANSFORM => with_operand(Specifier::TypeOperator),
            _ if first.is_identifier() => None,
            _ if first.is_builtin_type() => word(Specifier::BuiltinType),
            _ if is_cv(first) => word(Specifier::Cv(keyword(first)?)),
            sym::EXPLICIT if has_operand => with_operand(Specifier::ConditionalExplicit),
            sym::AUTO => word(Specifier::Placeholder),
            sym::DECLTYPE if has_operand && self.at(at + 2) == sym::AUTO && self.at(at + 3) == sym::R_PAREN => {
                with_operand(Specifier::Placeholder)
            }
            // Before `::` it starts a name.
            sym::DECLTYPE if self.at(self.skip(at + 1)) == sym::SCOPE => None,
            sym::DECLTYPE | sym::TYPEOF => with_operand(Specifier::TypeOperator),
            sym::BIT_INT => with_operand(Specifier::BitInt),
            sym::TYPENAME => word(Specifier::Typename),
            sym::STRUCT => word(Specifier::Tag(TagKey::Struct)),
            sym::CLASS => word(Specifier::Tag(TagKey::Class)),
            sym::UNION => word(Specifier::Tag(TagKey::Union)),
            sym::ENUM if is_class_key(self.at(at + 1)) => Some((Specifier::Tag(TagKey::ScopedEnum), at + 2)),
            sym::ENUM => word(Specifier::Tag(TagKey::Enum)),
            _ if let Some(keyword) = keyword(first) => word(Specifier::Keyword(keyword)),
            _ => Some((Specifier::Attribute, self.attribute_end(at)?)),
        }
    }

    /// How the builtin whose use starts here is parsed. It is empty for any other text.
    pub fn builtin(self, at: Pos) -> BuiltinFlags {
        if self.at(at + 1) != sym::L_PAREN || !self.tokens.symbols.bytes(self.at(at)).starts_with(b"_") {
            return BuiltinFlags::empty();
        }
        BuiltinFlags::of(self.tokens.text(self.at(at)), BuiltinFlags::KEYWORD)
    }

    /// The end of what follows the colon in the head of a class or an enum: its `{`, or an opaque enum's `;`.
    pub fn bases_end(self, key: TagKey, colon: Pos) -> Option<Pos> {
        let mut at = colon;
        loop {
            at = match self.at(at) {
                sym::L_BRACE => return Some(at),
                sym::LT if let Some(end) = self.skip_angles(at) => end,
                sym::LT | sym::SEMI | sym::EOF => return key.is_enum().then(|| self.find(colon, sym::SEMI)),
                _ => self.skip(at),
            };
        }
    }

    /// The `K` after a class key, if `class K` could be its first declaration, \[dcl.type.elab\].
    pub fn elaborated_name(self, key: Pos) -> Option<Pos> {
        let at = self.skip_attributes(key + 1);
        let goes_on = matches!(
            self.at(at + 1),
            sym::SCOPE | sym::LT | sym::L_BRACE | sym::COLON | sym::FINAL
        );
        (self.before(key) != sym::ENUM && self.at(at).is_identifier() && !goes_on).then_some(at)
    }

    /// The parameter list after a declaration's first name, if that may be a constructor's or a deduction guide's.
    /// In `X (*f)()` and `X (max)()` the parentheses hold a declarator, so `X` is a type.
    pub fn constructor_parameters(self, name_end: Pos) -> Option<Pos> {
        let open = self.skip_attributes(name_end);
        let after = self.skip(open);
        let has_suffix = matches!(self.at(after), sym::L_PAREN | sym::L_BRACKET) && self.attribute_end(after).is_none();
        (self.at(open) == sym::L_PAREN && !has_suffix && !self.opens_with_pointer(open)).then_some(open)
    }
}

/// The flag of a cv-qualifier, or of a specifier that says nothing of the type.
pub(crate) fn keyword(symbol: Symbol) -> Option<Keywords> {
    Some(match symbol {
        sym::CONST => Keywords::CONST,
        sym::VOLATILE => Keywords::VOLATILE,
        sym::RESTRICT => Keywords::RESTRICT,
        sym::TYPEDEF => Keywords::TYPEDEF,
        sym::STATIC => Keywords::STATIC,
        sym::EXTERN => Keywords::EXTERN,
        sym::THREAD_LOCAL => Keywords::THREAD_LOCAL,
        sym::MUTABLE => Keywords::MUTABLE,
        sym::REGISTER => Keywords::empty(),
        sym::INLINE => Keywords::INLINE,
        sym::VIRTUAL => Keywords::VIRTUAL,
        sym::EXPLICIT => Keywords::EXPLICIT,
        sym::FRIEND => Keywords::FRIEND,
        sym::CONSTEXPR => Keywords::CONSTEXPR,
        sym::CONSTEVAL => Keywords::CONSTEVAL,
        sym::CONSTINIT => Keywords::CONSTINIT,
        _ => return None,
    })
}

/// Whether a word between these tokens is surely declared, as in `int name;` or `T name(`.
pub(crate) fn is_declared_between(before: Symbol, after: Symbol) -> bool {
    let ends_name = matches!(
        after,
        sym::SEMI | sym::COMMA | sym::R_PAREN | sym::ASSIGN | sym::COLON | sym::GT
    );
    (before.is_identifier() || before.is_builtin_type()) && (ends_name || after.is_opening_bracket())
}

/// Whether the word at a position may be the name in a declaration of a class, an alias or a template parameter.
pub fn may_declare_type(tokens: &Tokens, at: Pos) -> bool {
    let (before, after) = (tokens.before(at), tokens.at(at + 1));
    let follows_head = is_class_key(before) || matches!(before, sym::SCOPE | sym::R_PAREN | sym::R_BRACKET);
    let is_listed =
        matches!(after, sym::COMMA | sym::ASSIGN | sym::GT) && !matches!(before, sym::LT | sym::CONST | sym::SCOPE);
    match after {
        sym::L_BRACE | sym::COLON | sym::FINAL | sym::LT => follows_head,
        sym::SEMI | sym::L_BRACKET | sym::ATTRIBUTE => true,
        _ => is_listed || before == sym::USING,
    }
}
