//! Which templates may lead to an entry by being defined, \[temp.res\].
//!
//! A definition resolves only what depends on no template parameter. So it needs an *independent* mention of a relevant
//! name: in its own text, or in the declaration of a member that its text names.
//!
//! ```cpp
//! template <class T> void f() { Plan<T>().run(); }   // nothing happens before `f` is instantiated
//! template <class T> void g() { Plan<int>().run(); } // instantiates `Plan<int>`
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use usn_base::{Pos, Span, Symbol, sym};
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key};

use crate::{Index, Leaf};

/// A template, or a member of one, that is to be read for its own sake.
#[derive(Clone)]
pub struct Pattern<'a> {
    pub leaf: Leaf<'a>,
    pub mentions: Mentions,
}

/// The independent mentions in a pattern.
#[derive(Clone)]
pub enum Mentions {
    At(SmallVec<[Pos; 2]>),
    /// Any of its text may use a carrier that depends on no parameter.
    Throughout,
}

impl Mentions {
    pub fn any_in(&self, span: Span) -> bool {
        match self {
            Self::At(places) => places.iter().any(|&at| span.contains(at)),
            Self::Throughout => true,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Patterns<'i, 'a> {
    index: &'i dyn Index<'a>,
    found: FxHashMap<usize, Pattern<'a>>,
    /// The members of class templates whose names are independent mentions there, by item.
    members: FxHashSet<(usize, Option<Symbol>)>,
    /// For each carrier that is no template, the words by which its members come to it.
    words: FxHashMap<usize, FxHashSet<Symbol>>,
}

impl<'i, 'a> Patterns<'i, 'a> {
    pub fn new(index: &'i dyn Index<'a>) -> Self {
        Self {
            index,
            found: FxHashMap::default(),
            members: FxHashSet::default(),
            words: FxHashMap::default(),
        }
    }

    /// In source order.
    pub fn finish(self) -> Vec<Pattern<'a>> {
        let mut patterns: Vec<_> = self.found.into_values().collect();
        patterns.sort_by_key(|pattern| (pattern.leaf.entry().at, pattern.leaf.path.len()));
        patterns
    }

    /// Notes a mention of a type or a function, unless its template arguments make it dependent. `is_class` says whether
    /// a word can only be a class or a class template.
    pub fn add_specializable(&mut self, leaf: &Leaf<'a>, at: Pos, is_class: &dyn Fn(Symbol) -> bool) {
        let tokens = self.index.tokens();
        let word = tokens.at(at);
        let classes = &leaf.path[..leaf.path.len() - 1];
        let is_injected_name = tokens.at(at + 1) != sym::LT
            && tokens.before(at) != sym::SCOPE
            && (classes.iter()).any(|class| class.key == Key::Identifier(word) && class.has_template_parameters());
        if !is_injected_name
            && !leaf
                .summaries(self.index)
                .any(|outer| outer.has_parameter_among_arguments(at, is_class))
        {
            self.add(leaf, at);
        }
    }

    /// Notes an independent mention.
    pub fn add(&mut self, leaf: &Leaf<'a>, at: Pos) {
        if !leaf.is_templated() {
            return;
        }
        if let Mentions::At(places) = self.mentions_of(leaf) {
            if places.contains(&at) {
                return;
            }
            places.push(at);
        }
        let (entry, summary) = (leaf.entry(), leaf.summary(self.index));
        if entry.kind == EntryKind::Class && entry.body.is_some() {
            // The members of a base, or the class itself through a default argument, need no name of this class's.
            if !summary
                .specialization_arguments()
                .is_some_and(|arguments| arguments.contains(at))
            {
                self.add_to_members(leaf.item, None);
            }
        } else if leaf.path.len() > 1 && !summary.definition().is_some_and(|it| it.contains(at)) {
            match entry.key {
                Key::Identifier(name) => self.add_to_members(leaf.item, Some(name)),
                Key::Constructor | Key::Destructor if entry.kind == EntryKind::Value => {}
                _ if entry.kind == EntryKind::StaticAssert => {}
                Key::Operator(_)
                    if !entry.flags.intersects(EntryFlags::STATIC | EntryFlags::FRIEND)
                        && entry.kind == EntryKind::Value => {}
                _ => self.add_to_members(leaf.item, None),
            }
        }
    }

    /// Notes a member of a carrier that is no template. It comes to an object or to another member by a word, unless the
    /// class has a base.
    pub fn add_member(&mut self, class: &Leaf<'a>, member: &Leaf<'a>) {
        if !member.is_templated() {
            return;
        }
        let (index, entry) = (self.index, member.entry());
        let siblings = index.members(class.entry());
        let is_plain = |entry: &Entry| !entry.flags.contains(EntryFlags::ANONYMOUS) && entry.kind != EntryKind::Unknown;
        let is_simple = member.path.len() == class.path.len() + 1
            && class.path.len() == 1
            && matches!(entry.key, Key::Identifier(_) | Key::Operator(_))
            && member.summary(index).is_function()
            && class.summary(index).bases().is_empty()
            && siblings.iter().all(is_plain);
        if !is_simple {
            return self.add_throughout(member);
        }
        let names = || {
            siblings
                .iter()
                .chain([class.entry()])
                .filter_map(|it| it.key.identifier())
        };
        let words = self.words.entry(class.identity());
        let words = words.or_insert_with(|| names().chain([sym::THIS, sym::OPERATOR]).collect());
        let is_mention = |&at: &Pos| at != entry.at && words.contains(&index.tokens().at(at));
        for at in Vec::from_iter(entry.span.positions().filter(is_mention)) {
            if let Mentions::At(places) = self.mentions_of(member) {
                places.push(at);
            }
        }
    }

    /// Notes a declaration that has a carrier at hand with no mention.
    pub fn add_throughout(&mut self, leaf: &Leaf<'a>) {
        if leaf.is_templated() {
            *self.mentions_of(leaf) = Mentions::Throughout;
        }
    }

    fn mentions_of(&mut self, leaf: &Leaf<'a>) -> &mut Mentions {
        let new = || Pattern {
            leaf: leaf.clone(),
            mentions: Mentions::At(SmallVec::new()),
        };
        &mut self.found.entry(leaf.identity()).or_insert_with(new).mentions
    }

    /// Within a class and the definitions of its members, one name is an independent mention, or else any text may be.
    #[usn_base::recursive]
    fn add_to_members(&mut self, item: usize, name: Option<Symbol>) {
        if !self.members.insert((item, name)) {
            return;
        }
        let (index, class) = (self.index, Leaf::of(self.index, item));
        let mut texts = vec![class.clone()];
        for at in class.name().into_iter().flat_map(|name| index.occurrences().of(name)) {
            let others = index.items_at(at).map(|item| Leaf::of(index, item));
            texts.extend(others.filter(|other| other.entry().qualifier.is_some_and(|it| it.contains(at))));
        }
        for text in texts {
            let Some(name) = name else {
                text.each(index, &mut |member| self.add_throughout(&member));
                continue;
            };
            let span = text.entry().span;
            for at in span.positions().filter(|&at| index.tokens().at(at) == name) {
                for leaf in Leaf::at(index, at).iter().filter(|leaf| leaf.entry().at != at) {
                    self.add(leaf, at);
                }
            }
        }
    }
}
