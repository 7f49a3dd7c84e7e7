//! The mentions of a name that cannot mean one declaration of it, \[basic.lookup\].
//!
//! By spelling alone, `queue::fill` would make `std::fill` relevant, and with it most of the standard library. Each
//! refinement here cuts such edges by one rule of lookup. With all of them off, the search finds the same kernels.
//!
//! ```cpp
//! namespace n { template <class T> void fill(T); }
//! void f(Grid g) { g.fill(1); } // not `n::fill`
//! ```

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use usn_base::{Pos, Span, Symbol, Tokens, sym};
use usn_model::Decl;
use usn_syntax::index::{Arity, Entry, EntryFlags, EntryKind, Key, Usage};

use crate::classes::{ClassName, Classes};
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
    /// A call that only argument-dependent lookup leads to `swap(Grid<T> &, Grid<T> &)` is handed a `Grid`.
    pub arguments: bool,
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
            arguments: true,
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
    /// Whether a declaration has using-directives or classes of its own, which change what its names can mean.
    is_open: RefCell<FxHashMap<(usize, bool), bool>>,
    holders: RefCell<FxHashMap<Symbol, usize>>,
    classes: Classes<'i, 'a>,
}

/// Where lookup can find one declaration.
pub(crate) struct Visibility<'a> {
    name: Name<'a>,
    /// No declaration of the name in its namespace stands earlier.
    since: Pos,
    /// The first friend declaration of the name, if one stands before that.
    befriended: Pos,
    /// The namespaces in which lookup finds it, each from a position on.
    namespaces: Vec<(Decl<'a>, Pos)>,
}

impl<'i, 'a> Scopes<'i, 'a> {
    pub fn new(index: &'i dyn Index<'a>, refinements: Refinements) -> Self {
        let directives = index.using_directives().into_iter().map(|(entry, within)| Directive {
            at: entry.at,
            within,
            nominee: index.tokens().before(entry.span.end),
        });
        Self {
            index,
            refinements,
            directives: directives.collect(),
            is_open: RefCell::default(),
            holders: RefCell::default(),
            classes: Classes::new(index),
        }
    }

    /// Whether a word is the name of classes alone.
    pub fn is_class(&self, word: Symbol) -> bool {
        self.classes.is_only_class(word)
    }

    /// How many items mention a word.
    pub fn holders(&self, word: Symbol) -> usize {
        let count = || {
            let places = self.index.occurrences().of(word);
            let mut items: Vec<_> = places.map(|at| self.index.items_at(at).start).collect();
            items.dedup();
            items.len()
        };
        *self.holders.borrow_mut().entry(word).or_insert_with(count)
    }

    pub fn visibility(&self, name: Name<'a>) -> Visibility<'a> {
        let mut visibility = Visibility {
            name,
            since: 0,
            befriended: Pos::MAX,
            namespaces: Vec::new(),
        };
        let Home::Namespace(home) = name.home else {
            return visibility;
        };
        let (tokens, home) = (self.index.tokens(), home.non_transparent());
        let named = self.index.items_named(Key::Identifier(name.symbol)).into_iter();
        let declared = named.filter(|&(_, owner)| owner.non_transparent() == home);
        let introduces = |&at: &Pos| Usage::at(tokens, at) == Usage::Elaborated;
        let elaborated = self.index.occurrences().of(name.symbol).filter(introduces);
        visibility.since = declared
            .map(|(entry, _)| entry.at)
            .chain(elaborated)
            .min()
            .unwrap_or(0)
            .max(name.since);

        let is_friend = |&at: &Pos| {
            let declares = |leaf: &Leaf<'a>| leaf.entry().at == at && leaf.entry().flags.contains(EntryFlags::FRIEND);
            at < visibility.since && name.sort == Sort::Function && Leaf::at(self.index, at).iter().any(declares)
        };
        visibility.befriended = self
            .index
            .occurrences()
            .of(name.symbol)
            .filter(is_friend)
            .min()
            .unwrap_or(Pos::MAX);

        // Directives are transitive, whichever of two stands first, [namespace.udir].
        let (mut namespaces, mut next) = (vec![(home, 0)], 0);
        while let Some(&(nominated, from)) = namespaces.get(next) {
            next += 1;
            let nominates = |directive: &&Directive<'a>| self.may_name(directive.nominee, nominated);
            for directive in self.directives.iter().filter(nominates) {
                let (within, since) = (directive.within.non_transparent(), directive.at.max(from));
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
            EntryKind::Namespace => entry.flags.contains(EntryFlags::INLINE) && owner.non_transparent() == namespace,
            EntryKind::NamespaceAlias => {
                let target = self.index.tokens().before(entry.span.end);
                self.may_name_directly(target, namespace)
            }
            _ => false,
        };
        namespace.identifier() == Some(word) || self.index.items_named(Key::Identifier(word)).iter().any(is_meant)
    }

    /// An alias of an alias or of an inline namespace is not followed, and may name anything.
    fn may_name_directly(&self, word: Symbol, namespace: Decl<'a>) -> bool {
        let is_indirect = |(entry, _): &(&Entry<'a>, Decl<'a>)| {
            entry.kind == EntryKind::NamespaceAlias && self.index.tokens().before(entry.span.end) != word
                || entry.flags.contains(EntryFlags::INLINE)
        };
        namespace.identifier() == Some(word) || self.index.items_named(Key::Identifier(word)).iter().any(is_indirect)
    }

    /// Whether the word at a position is looked up at all, and with arguments that could fit.
    pub fn is_use(&self, name: Name<'a>, at: Pos) -> bool {
        let tokens = self.index.tokens();
        // Lookup before `::` sees no function, [basic.lookup.qual].
        let is_qualifier = name.sort != Sort::Other && tokens.at(at + 1) == sym::SCOPE;
        !(self.refinements.declarators && (is_qualifier || Usage::at(tokens, at) == Usage::Declared))
            && (!self.refinements.arity || name.arity == Arity::ANY || name.arity.overlaps(Arity::of_call(tokens, at)))
    }

    /// Whether the mention at a position of a declaration could mean the other.
    pub fn admits(&self, visibility: &Visibility<'a>, leaf: &Leaf<'a>, at: Pos) -> bool {
        let usage = Usage::at(self.index.tokens(), at);
        let entry = leaf.entry();
        // A namespace's using-declaration names no member function.
        let is_foreign_using =
            entry.kind == EntryKind::Using && leaf.path.len() == 1 && visibility.name.sort == Sort::Method;
        let summary = leaf.summary(self.index);
        if self.refinements.declarators && summary.declares_enumerator(at)
            || self.refinements.membership && is_foreign_using
        {
            return false;
        }
        let is_found = match visibility.name.home {
            Home::Any => true,
            Home::Class(class) => {
                !self.refinements.membership || self.finds_member(class, visibility.name.sort, leaf, at)
            }
            Home::Namespace(_) => self.finds_in_namespace(visibility, leaf, usage, at),
        };
        let is_settled = usage == Usage::Member
            && (matches!(visibility.name.home, Home::Class(_))
                || self.refinements.membership && is_plain_member(self.index.tokens(), at));
        let is_earlier = self.refinements.order && at < visibility.since && usage != Usage::Called;
        let is_local = || {
            self.refinements.declarators
                && matches!(usage, Usage::Called | Usage::Plain)
                && summary.names_local(at)
                && !self.is_open(leaf, Home::Class(None))
        };
        (is_found || !is_settled && !is_earlier && self.is_open(leaf, visibility.name.home)) && !is_local()
    }

    /// The class that an argument of a call must have, if that is the better thing to follow: it carries anyway, or only
    /// argument-dependent lookup could lead the call to the declaration.
    pub fn required_by_argument(
        &self,
        visibility: &Visibility<'a>,
        leaf: &Leaf<'a>,
        at: Pos,
        is_carrier: bool,
    ) -> Option<ClassName<'a>> {
        let tokens = self.index.tokens(); // With default template arguments, `f({})` needs no object of the class.
        let is_list = |pair: &[Symbol]| matches!(pair, [sym::L_PAREN | sym::COMMA, sym::L_BRACE]);
        let is_plain_call = tokens.at(at + 1) == sym::L_PAREN
            && !tokens.slice(Span::new(at, tokens.skip(at + 1))).windows(2).any(is_list);
        let required = visibility
            .name
            .required
            .filter(|_| is_plain_call && self.refinements.arguments)?;
        let is_visible = at >= visibility.since
            && (self.is_open(leaf, visibility.name.home) || self.is_in_scope(visibility, leaf, at));
        // Within one library, following the name costs less than making the class a carrier.
        let is_foreign =
            !matches!(visibility.name.home, Home::Namespace(home) if library(home) == library(leaf.namespace));
        (is_carrier || !is_visible && is_foreign).then_some(required)
    }

    fn is_in_scope(&self, visibility: &Visibility<'a>, leaf: &Leaf<'a>, at: Pos) -> bool {
        let is_around =
            |&(home, from): &(Decl<'a>, Pos)| from <= at && leaf.namespace.ancestors().any(|outer| outer == home);
        // A definition out of line sees the namespaces of its qualifier, which lie within the one where it stands.
        let own = leaf.namespace.non_transparent();
        let is_within = |&(home, _): &(Decl<'a>, Pos)| {
            leaf.path[0].qualifier.is_some() && home.ancestors().any(|outer| outer == own)
        };
        !self.refinements.namespaces || visibility.namespaces.iter().any(|it| is_around(it) || is_within(it))
    }

    fn is_open(&self, leaf: &Leaf<'a>, home: Home<'a>) -> bool {
        let (summary, is_member) = (leaf.summary(self.index), matches!(home, Home::Class(_)));
        let is_open = || summary.may_import_unspelled() || is_member && summary.may_hold_class();
        *self
            .is_open
            .borrow_mut()
            .entry((leaf.identity(), is_member))
            .or_insert_with(is_open)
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
        let is_hidden =
            || membership && (self.declares_member(leaf, name.symbol, at) || self.declares_type(leaf, name, at));
        let is_in_scope = || self.is_in_scope(visibility, leaf, at);
        match usage {
            Usage::Called if name.sort == Sort::Function => {
                // A class may have declared it as a friend, which only arguments lead to.
                let is_earlier = is_earlier && at < visibility.befriended;
                let is_dependent = || leaf.is_templated() || leaf.summary(self.index).may_hold_template();
                !is_hidden() && (!is_earlier || is_dependent())
            }
            _ if is_earlier => false,
            // The word may also be the specifier before `::name`.
            Usage::Qualified(word) => {
                let is_named = |&(home, _): &(Decl<'a>, Pos)| home.parent.is_none() || self.may_name(word, home);
                !self.refinements.namespaces
                    || namespaces.iter().any(is_named)
                        && !(word == sym::STD && self.is_foreign_to_std(namespaces, leaf, at))
            }
            Usage::Scoped => !self.refinements.namespaces || namespaces.iter().any(|(home, _)| home.parent.is_none()),
            // It may be a trailing return type, or start a qualifier.
            Usage::Member => {
                name.sort == Sort::Other && !is_plain_member(self.index.tokens(), at) && is_in_scope()
                    || name.sort == Sort::Function && !membership
            }
            _ => !is_hidden() && is_in_scope(),
        }
    }

    /// `std::name` is not found in the global namespace, nor in a `cuda::std` that is out of sight.
    fn is_foreign_to_std(&self, namespaces: &[(Decl<'a>, Pos)], leaf: &Leaf<'a>, at: Pos) -> bool {
        let (tokens, items) = (self.index.tokens(), self.index.items_named(Key::Identifier(sym::STD)));
        let is_plain = tokens.before(at - 1) == sym::STD
            && tokens.before(at - 2) != sym::SCOPE
            && leaf.path[0].qualifier.is_none()
            && items.iter().all(|(entry, _)| entry.kind == EntryKind::Namespace);
        let is_in_sight = |home: Decl<'a>| {
            let outer = home.parent.unwrap_or(home).non_transparent();
            let is_nominated = |directive: &Directive<'a>| directive.at < at && self.may_name(directive.nominee, outer);
            leaf.namespace.ancestors().any(|around| around == outer) || self.directives.iter().any(is_nominated)
        };
        !namespaces
            .iter()
            .any(|&(home, _)| self.may_name(sym::STD, home) && (!is_plain || is_in_sight(home)))
    }

    /// Whether a class around a mention has declared a type of this name before it, which ends the lookup.
    fn declares_type(&self, leaf: &Leaf<'a>, Name { symbol: name, sort, .. }: Name<'a>, at: Pos) -> bool {
        let declares = |member: &Entry<'a>| {
            let is_type = match member.kind {
                EntryKind::Class => !member.flags.contains(EntryFlags::FRIEND),
                kind => kind == EntryKind::Alias,
            };
            is_type && member.key == Key::Identifier(name) && member.span.end <= at
        };
        let classes = &leaf.path[..leaf.path.len() - 1];
        let has_alias = |class: &Entry<'a>| self.index.members(class).iter().any(declares);
        // A member that is defined out of line sees its class from its name on, whichever class of that name it is.
        let owner = leaf
            .summary(self.index)
            .owner()
            .filter(|_| leaf.path.len() == 1 && at > leaf.entry().at);
        let is_injected = |class: &Entry<'a>| class.key == Key::Identifier(name);
        classes
            .iter()
            .any(|class| is_injected(class) && sort == Sort::Function || has_alias(class))
            || owner.is_some_and(|owner| self.classes.all_named(owner, has_alias))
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

/// The outermost namespace around one.
pub(crate) fn library(namespace: Decl<'_>) -> Option<Decl<'_>> {
    namespace.ancestors().filter(|outer| outer.parent.is_some()).last()
}

fn is_plain_member(tokens: &Tokens, at: Pos) -> bool {
    tokens.before(at) == sym::DOT && !matches!(tokens.at(at + 1), sym::SCOPE | sym::LT)
}
