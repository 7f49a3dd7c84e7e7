//! The declarations of a unit, each within the classes around it.

use std::ops::Range;

use smallvec::SmallVec;
use usn_base::{Pos, Symbol, Tokens};
use usn_model::Decl;
use usn_syntax::index::{Entry, EntryKind, Key, Occurrences, Summary};

/// The index of a unit. An *item* is a declaration at namespace scope; they are numbered in source order.
pub trait Index<'a> {
    fn tokens(&self) -> &'a Tokens;
    fn occurrences(&self) -> &Occurrences<'a>;
    /// Those at any depth in a namespace, or all.
    fn items_within(&self, namespace: Option<Decl<'a>>) -> Vec<usize>;
    /// Those at namespace scope, in source order.
    fn using_directives(&self) -> Vec<(&'a Entry<'a>, Decl<'a>)>;
    /// The declaration and its namespace.
    fn item(&self, item: usize) -> (&'a Entry<'a>, Decl<'a>);
    /// Those that hold a position. Several declarators can share one declaration.
    fn items_at(&self, at: Pos) -> Range<usize>;
    /// The declarations of a name in every namespace, in source order.
    fn items_named(&self, key: Key) -> Vec<(&'a Entry<'a>, Decl<'a>)>;
    fn members(&self, class: &Entry<'a>) -> &'a [Entry<'a>];
}

/// A declaration within the classes around it.
#[derive(Clone)]
pub struct Leaf<'a> {
    pub item: usize,
    pub namespace: Decl<'a>,
    /// Outermost first, and then the declaration itself.
    pub path: SmallVec<[&'a Entry<'a>; 4]>,
}

impl<'a> Leaf<'a> {
    pub fn of(index: &dyn Index<'a>, item: usize) -> Self {
        let (entry, namespace) = index.item(item);
        Self {
            item,
            namespace,
            path: SmallVec::from_slice(&[entry]),
        }
    }

    /// The innermost declarations that hold a position.
    pub fn at(index: &dyn Index<'a>, at: Pos) -> SmallVec<[Self; 1]> {
        let mut found = SmallVec::new();
        for item in index.items_at(at) {
            Self::of(index, item).descend(index, at, &mut found);
        }
        found
    }

    fn descend(self, index: &dyn Index<'a>, at: Pos, found: &mut SmallVec<[Self; 1]>) {
        let entry = self.entry();
        if entry.kind != EntryKind::Class || !entry.body.is_some_and(|body| body.contains(at)) {
            return found.extend((entry.kind != EntryKind::ClassMention).then_some(self));
        }
        let members = index.members(entry);
        let first = members.partition_point(|member| member.span.end <= at);
        for member in members[first..].iter().take_while(|member| member.span.contains(at)) {
            self.member(member).descend(index, at, found);
        }
    }

    /// This declaration and, for a class, all that is declared in it.
    #[usn_base::recursive]
    pub fn each(self, index: &dyn Index<'a>, visit: &mut dyn FnMut(Self)) {
        let entry = self.entry();
        if !matches!(entry.kind, EntryKind::ClassMention | EntryKind::Namespace) {
            visit(self.clone());
        }
        if entry.kind == EntryKind::Class && entry.body.is_some() {
            for member in index.members(entry) {
                self.member(member).each(index, visit);
            }
        }
    }

    fn member(&self, member: &'a Entry<'a>) -> Self {
        Self {
            path: self.path.iter().copied().chain([member]).collect(),
            ..*self
        }
    }

    pub fn entry(&self) -> &'a Entry<'a> {
        self.path[self.path.len() - 1]
    }

    pub fn name(&self) -> Option<Symbol> {
        self.entry().key.identifier()
    }

    /// The class that it is declared in.
    pub fn class(&self) -> Option<Self> {
        let (_, outer) = self.path.split_last().filter(|(_, outer)| !outer.is_empty())?;
        Some(Self {
            path: outer.into(),
            ..*self
        })
    }

    pub fn is_templated(&self) -> bool {
        self.path.iter().any(|entry| entry.has_template_parameters())
    }

    pub(crate) fn summary(&self, index: &dyn Index<'a>) -> Summary<'a> {
        Summary::of(index.tokens(), self.entry())
    }

    /// Those of the classes around it, and its own.
    pub(crate) fn summaries(&self, index: &dyn Index<'a>) -> impl Iterator<Item = Summary<'a>> {
        self.path.iter().map(|entry| Summary::of(index.tokens(), entry))
    }

    /// What tells it from every other.
    pub(crate) fn identity(&self) -> usize {
        std::ptr::from_ref(self.entry()).addr()
    }
}
