//! The mentions of a name that cannot mean one declaration of it, \[basic.lookup\].
//!
//! By spelling alone, `queue::fill` would make `std::fill` relevant, and with it most of the standard library. Each
//! refinement here cuts such edges by one rule of lookup. With all of them off, the search finds the same kernels.
//!
//! ```cpp
//! namespace n { template <class T> void fill(T); }
//! void f(Grid g) { g.fill(1); } // not `n::fill`
//! ```

use rustc_hash::FxHashMap;
use usn_base::{Pos, Symbol, Tokens, sym};
use usn_model::{Decl, DeclFlags};
use usn_syntax::index::{Arity, Entry, EntryFlags, EntryKind, Key, Usage};

use crate::classes::Classes;
use crate::route::Name;
use crate::{Index, Leaf};

/// Where a name is declared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Home<'a> {
    Namespace(Decl<'a>),
    /// In a class, of this name if it has one.
    Class(Option<Symbol>),
    /// In a namespace that is not known.
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    /// Argument-dependent lookup may find it.
    Function,
    /// A member function that needs an object.
    Method,
    Other,
}

/// The rules by which a mention is passed over.
#[derive(Clone, Copy, Debug)]
pub struct Refinements {
    /// The second of two words in a row is declared, and not looked up.
    pub declarators: bool,
    /// A member of a namespace is not found after `.` or in a class, and a member of a class is not found outside classes.
    pub membership: bool,
    /// A member of a namespace is found only from within it, by its qualifier, by a using-directive, or by an argument.
    pub namespaces: bool,
    /// Ordinary lookup finds only what is declared earlier, and outside templates so does argument-dependent lookup.
    pub order: bool,
    /// A call with too few or too many arguments is not of this function, \[over.match.viable\].
    pub arity: bool,
    /// A local that is declared with one class has no member of an unrelated one.
    pub objects: bool,
}

impl Default for Refinements {
    fn default() -> Self {
        Self {
            declarators: true,
            membership: true,
            namespaces: true,
            order: true,
            arity: true,
            objects: true,
        }
    }
}

/// A using-directive at namespace scope.
struct Directive<'a> {
    at: Pos,
    within: Decl<'a>,
    nominee: Symbol,
}

pub(crate) struct Scopes<'i, 'a> {
    index: &'i dyn Index<'a>,
    refinements: Refinements,
    directives: Vec<Directive<'a>>,
    /// Whether a declaration has using-declarations or classes of its own, which change what its names can mean.
    is_open: FxHashMap<usize, bool>,
    classes: Classes<'i, 'a>,
}

/// Where lookup can find one declaration.
pub(crate) struct Visibility<'a> {
    name: Name<'a>,
    /// No declaration of the name in its namespace stands earlier.
    since: Pos,
    /// The namespaces in which lookup finds it, each from a position on.
    namespaces: Vec<(Decl<'a>, Pos)>,
}

impl<'i, 'a> Scopes<'i, 'a> {
    pub fn new(index: &'i dyn Index<'a>, refinements: Refinements) -> Self {
        let items = (0..index.item_count()).map(|item| index.item(item));
        let directives = items
            .filter(|(entry, _)| entry.kind == EntryKind::UsingNamespace)
            .map(|(entry, within)| Directive {
                at: entry.at,
                within,
                nominee: index.tokens().before(entry.span.end),
            });
        Self {
            index,
            refinements,
            directives: directives.collect(),
            is_open: FxHashMap::default(),
            classes: Classes::new(index),
        }
    }

    pub fn visibility(&self, name: Name<'a>) -> Visibility<'a> {
        let mut visibility = Visibility {
            name,
            since: 0,
            namespaces: Vec::new(),
        };
        let Home::Namespace(home) = name.home else {
            return visibility;
        };
        let (tokens, home) = (self.index.tokens(), non_transparent(home));
        let named = self.index.items_named(Key::Identifier(name.symbol)).into_iter();
        let declared = named.filter(|&(_, owner)| non_transparent(owner) == home);
        let introduces = |&at: &Pos| Usage::at(tokens, at) == Usage::Elaborated;
        let elaborated = self.index.occurrences().of(name.symbol).filter(introduces);
        visibility.since = declared.map(|(entry, _)| entry.at).chain(elaborated).min().unwrap_or(0);

        // Directives are transitive, whichever of two stands first, [namespace.udir].
        let (mut namespaces, mut next) = (vec![(home, 0)], 0);
        while let Some(&(nominated, from)) = namespaces.get(next) {
            next += 1;
            let nominates = |directive: &&Directive<'a>| self.may_name(directive.nominee, nominated);
            for directive in self.directives.iter().filter(nominates) {
                let (within, since) = (non_transparent(directive.within), directive.at.max(from));
                if !namespaces.iter().any(|known| known.0 == within && known.1 <= since) {
                    namespaces.push((within, since));
                }
            }
        }
        visibility.namespaces = namespaces;
        visibility
    }

    /// Whether a word may be the name of this namespace, of an inline one in it, or of an alias of either.
    fn may_name(&self, word: Symbol, namespace: Decl<'a>) -> bool {
        let is_meant = |&(entry, owner): &(&Entry<'a>, Decl<'a>)| match entry.kind {
            EntryKind::Namespace => entry.flags.contains(EntryFlags::INLINE) && non_transparent(owner) == namespace,
            EntryKind::NamespaceAlias => {
                let target = self.index.tokens().before(entry.span.end);
                target == word || self.may_name_directly(target, namespace)
            }
            _ => false,
        };
        namespace.identifier() == Some(word) || self.index.items_named(Key::Identifier(word)).iter().any(is_meant)
    }

    /// An alias of an alias or of an inline namespace is not followed, and may name anything.
    fn may_name_directly(&self, word: Symbol, namespace: Decl<'a>) -> bool {
        let is_indirect = |(entry, _): &(&Entry<'a>, Decl<'a>)| {
            entry.kind == EntryKind::NamespaceAlias || entry.flags.contains(EntryFlags::INLINE)
        };
        namespace.identifier() == Some(word) || self.index.items_named(Key::Identifier(word)).iter().any(is_indirect)
    }

    /// Whether the word at a position is looked up at all, and with arguments that could fit.
    pub fn is_use(&self, name: Name<'a>, at: Pos) -> bool {
        let tokens = self.index.tokens();
        !(self.refinements.declarators && Usage::at(tokens, at) == Usage::Declared)
            && (!self.refinements.arity || name.arity == Arity::ANY || name.arity.overlaps(Arity::of_call(tokens, at)))
    }

    /// Whether the mention at a position of a declaration could mean the other.
    pub fn admits(&mut self, visibility: &Visibility<'a>, leaf: &Leaf<'a>, at: Pos) -> bool {
        let usage = Usage::at(self.index.tokens(), at);
        let is_found = match visibility.name.home {
            Home::Any => true,
            Home::Class(class) => {
                !self.refinements.membership || self.finds_member(class, visibility.name.sort, leaf, at)
            }
            Home::Namespace(_) => self.finds_in_namespace(visibility, leaf, usage, at),
        };
        let is_settled = usage == Usage::Member && matches!(visibility.name.home, Home::Class(_));
        is_found || !is_settled && self.is_open(leaf)
    }

    fn is_open(&mut self, leaf: &Leaf<'a>) -> bool {
        let summary = leaf.summary(self.index);
        *self
            .is_open
            .entry(leaf.identity())
            .or_insert_with(|| summary.may_import_names() || summary.may_hold_class())
    }

    /// Without an object, a member is found only in its class and in those that derive from it, or by a qualifier. A
    /// qualified call still needs such a class for `this`, \[over.call.func\].
    fn finds_member(&self, class: Option<Symbol>, sort: Sort, leaf: &Leaf<'a>, at: Pos) -> bool {
        let tokens = self.index.tokens();
        let needs_this = sort == Sort::Method && tokens.at(at + 1) == sym::L_PAREN && !may_have_object(tokens, at);
        match Usage::at(tokens, at) {
            Usage::Member => {
                !self.refinements.objects || class.is_none_or(|class| self.classes.may_be_object(leaf, at, class))
            }
            Usage::Qualified(word) if self.is_only_namespace(word, leaf) => false,
            Usage::Qualified(_) | Usage::Scoped if !needs_this => true,
            _ => class.is_none_or(|class| self.classes.sees_members(leaf, class)),
        }
    }

    /// Whether a word before `::` can only be a namespace. A template parameter or an alias could hide that, but none
    /// may be called `std`, which is also by far the most frequent.
    fn is_only_namespace(&self, word: Symbol, leaf: &Leaf<'a>) -> bool {
        let tokens = self.index.tokens();
        let is_qualifier = |at: Pos| tokens.at(at) != word || tokens.at(at + 1) == sym::SCOPE;
        word == sym::STD && leaf.entry().span.positions().all(is_qualifier)
    }

    fn finds_in_namespace(&self, visibility: &Visibility<'a>, leaf: &Leaf<'a>, usage: Usage, at: Pos) -> bool {
        let (name, namespaces) = (visibility.name, &visibility.namespaces);
        let Refinements { membership, order, .. } = self.refinements;
        let is_earlier = order && at < visibility.since;
        let is_hidden = || membership && self.declares_member(leaf, name.symbol, at);
        let is_in_scope = || {
            let is_around =
                |&(home, from): &(Decl<'a>, Pos)| from <= at && leaf.namespace.ancestors().any(|outer| outer == home);
            // A definition out of line sees the namespaces of its qualifier.
            !self.refinements.namespaces || leaf.path[0].qualifier.is_some() || namespaces.iter().any(is_around)
        };
        match usage {
            Usage::Called if name.sort == Sort::Function => {
                let is_dependent = || leaf.is_templated() || leaf.summary(self.index).may_hold_template();
                !is_hidden() && (!is_earlier || is_dependent())
            }
            _ if is_earlier => false,
            // The word may also be the specifier before `::name`.
            Usage::Qualified(word) => {
                let is_named = |&(home, _): &(Decl<'a>, Pos)| home.parent.is_none() || self.may_name(word, home);
                !self.refinements.namespaces
                    || namespaces.iter().any(is_named) && !(word == sym::STD && self.is_foreign_to_std(namespaces))
            }
            Usage::Scoped => !self.refinements.namespaces || namespaces.iter().any(|(home, _)| home.parent.is_none()),
            Usage::Member => name.sort == Sort::Other && is_in_scope() || name.sort == Sort::Function && !membership,
            _ => !is_hidden() && is_in_scope(),
        }
    }

    /// `std::name` is not found in the global namespace.
    fn is_foreign_to_std(&self, namespaces: &[(Decl<'a>, Pos)]) -> bool {
        !namespaces.iter().any(|&(home, _)| self.may_name(sym::STD, home))
    }

    /// Whether a function's body sees a member function or a field of this name, which ends the lookup.
    fn declares_member(&self, leaf: &Leaf<'a>, name: Symbol, at: Pos) -> bool {
        let definition = leaf.summary(self.index).definition();
        let is_in_body = definition.is_some_and(|body| body.contains(at));
        let is_looked_up_as_value = self.index.tokens().at(at + 1) == sym::L_PAREN;
        let declares = |member: &Entry<'a>| {
            member.key == Key::Identifier(name)
                && member.kind == EntryKind::Value
                && !member.flags.contains(EntryFlags::FRIEND)
        };
        let classes = &leaf.path[..leaf.path.len() - 1];
        let has_member = |class: &&Entry<'a>| self.index.members(class).iter().any(declares);
        is_in_body && is_looked_up_as_value && classes.iter().any(has_member)
    }
}

/// The namespace whose members those of an inline or an unnamed one count as.
pub(crate) fn non_transparent(namespace: Decl<'_>) -> Decl<'_> {
    let is_visible =
        |outer: &Decl<'_>| outer.parent.is_none() || !outer.has(DeclFlags::INLINE) && outer.identifier().is_some();
    namespace.ancestors().find(is_visible).unwrap_or(namespace)
}

/// Whether `object.` may stand before the qualifier of a name.
fn may_have_object(tokens: &Tokens, name: Pos) -> bool {
    let mut angles = 0_usize;
    for token in (0..name).rev().map(|at| tokens.at(at)) {
        match token {
            sym::GT => angles += 1,
            sym::LT if angles > 0 => angles -= 1,
            sym::COMMA if angles > 0 => {}
            _ if token.is_identifier() || matches!(token, sym::SCOPE | sym::TEMPLATE) => {}
            _ => return angles > 0 || matches!(token, sym::DOT | sym::ARROW | sym::R_PAREN),
        }
    }
    false
}
