//! What the search finds: the relevant tokens, the declarations that hold them, and the classes that carry.

use rustc_hash::FxHashSet;
use usn_base::{Pos, Span, Symbol};
use usn_model::Decl;

use crate::{Index, Leaf, Mentions, Pattern};

#[derive(Clone, Default)]
pub struct Relevance<'a> {
    /// A bit for each token. None if nothing is pruned.
    tokens: Option<Vec<u64>>,
    /// The names of the classes that carry whatever their arguments, each with its namespace if that is known.
    pub(crate) carriers: FxHashSet<(Symbol, Option<Decl<'a>>)>,
    /// The namespaces all of whose types carry.
    pub(crate) namespaces: FxHashSet<Decl<'a>>,
    /// The relevant declarations outside templates, in source order.
    pub roots: Vec<Leaf<'a>>,
    /// The templates that may lead to an entry by being defined, in source order.
    pub patterns: Vec<Pattern<'a>>,
}

impl<'a> Relevance<'a> {
    /// Nothing is pruned.
    pub fn everything(index: &dyn Index<'a>) -> Self {
        let mut all = Self::default();
        for item in index.items_within(None) {
            Leaf::of(index, item).each(index, &mut |leaf| all.add(leaf));
        }
        all
    }

    pub(crate) fn nothing(index: &dyn Index<'a>) -> Self {
        Self {
            tokens: Some(vec![0; index.tokens().whole().end as usize / 64 + 1]),
            ..Self::default()
        }
    }

    pub fn is_everything(&self) -> bool {
        self.tokens.is_none()
    }

    /// Whether the text holds a relevant token.
    pub fn is_in(&self, span: Span) -> bool {
        let has_bit = |bits: &Vec<u64>| words(span).any(|(word, mask)| bits[word] & mask != 0);
        !span.is_empty() && self.tokens.as_ref().is_none_or(has_bit)
    }

    /// Whether a class or a class template carries by its own declaration, or a type by its namespace.
    pub fn carries(&self, ty: Decl<'a>) -> bool {
        let namespace = ty.namespace();
        let is_listed =
            |name| self.carriers.contains(&(name, Some(namespace))) || self.carriers.contains(&(name, None));
        self.is_everything()
            || ty.identifier().is_some_and(is_listed)
            || !self.namespaces.is_empty() && namespace.ancestors().any(|outer| self.namespaces.contains(&outer))
    }

    fn add(&mut self, leaf: Leaf<'a>) {
        match leaf.is_templated() {
            true => self.patterns.push(Pattern {
                leaf,
                mentions: Mentions::Throughout,
            }),
            false => self.roots.push(leaf),
        }
    }

    pub(crate) fn mark(&mut self, span: Span) {
        if let Some(bits) = self.tokens.as_mut().filter(|_| !span.is_empty()) {
            words(span).for_each(|(word, mask)| bits[word] |= mask);
        }
    }

    pub(crate) fn mark_token(&mut self, at: Pos) {
        self.mark(Span::new(at, at + 1));
    }
}

/// The words of a bit set that a span touches, each with the span's bits in it.
fn words(span: Span) -> impl Iterator<Item = (usize, u64)> {
    let (first, last) = (span.start as usize / 64, (span.end as usize - 1) / 64);
    (first..=last).map(move |word| {
        let before = if word == first { span.start % 64 } else { 0 };
        let after = if word == last { 63 - (span.end - 1) % 64 } else { 0 };
        (word, u64::MAX << before & u64::MAX >> after)
    })
}
