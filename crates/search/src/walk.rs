//! The graph of what leads to what, walked backwards from the entries.
//!
//! A declaration has an edge to each name that it mentions, and a name has one to each declaration that it can mean. A
//! unit has half a million such edges and few of them matter, so the edges into a node are added when the walk comes to
//! it. A function that is no template ends a path: it is a *root*, and is read whether or not anything calls it.
//!
//! ```cpp
//! template <class F> void run(F f) { launch(f); } // `launch` leads to `run`,
//! void root() { run([] {}); }                      // and `run` to the root
//! ```

use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Bfs, Reversed};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use usn_base::{Pos, Symbol, sym};
use usn_model::Decl;
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key, Usage, implied_uses, is_sole_using_declarator};

use crate::classes::ClassName;
use crate::route::{Name, Part, Route, routes};
use crate::scope::{Home, Scopes, Sort, library};
use crate::{Index, Leaf, Refinements, Relevance};

/// By its place in the lists of a [`Walk`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    Entries,
    Declaration(usize, Part),
    /// With the part of the declaration behind it.
    Name(usize, Part),
    Namespace(usize),
}

struct Walk<'i, 'a> {
    index: &'i dyn Index<'a>,
    waits_for_use: &'i dyn Fn(&Leaf<'a>) -> bool,
    scopes: Scopes<'i, 'a>,
    graph: DiGraphMap<Node, (), FxBuildHasher>,
    leaves: Vec<Leaf<'a>>,
    leaf_numbers: FxHashMap<usize, usize>,
    names: Vec<Name<'a>>,
    name_numbers: FxHashMap<Name<'a>, usize>,
    namespaces: Vec<Decl<'a>>,
    /// The names that all classes of which carry.
    class_names: FxHashSet<ClassName<'a>>,
    /// The names of which some class carries.
    carrier_names: FxHashSet<Symbol>,
    /// The roots and the patterns.
    listed: FxHashSet<usize>,
    relevance: Relevance<'a>,
    has_unknown_shape: bool,
}

/// Finds what can lead to the seeds, which are the attributes of the entries.
///
/// `waits_for_use` says which functions outside templates count only once something uses them.
pub fn search<'a>(
    index: &dyn Index<'a>,
    seeds: &[Pos],
    waits_for_use: &dyn Fn(&Leaf<'a>) -> bool,
    refinements: Refinements,
) -> Relevance<'a> {
    let mut walk = Walk {
        index,
        waits_for_use,
        scopes: Scopes::new(index, refinements),
        graph: DiGraphMap::default(),
        leaves: Vec::new(),
        leaf_numbers: FxHashMap::default(),
        names: Vec::new(),
        name_numbers: FxHashMap::default(),
        namespaces: Vec::new(),
        class_names: FxHashSet::default(),
        carrier_names: FxHashSet::default(),
        listed: FxHashSet::default(),
        relevance: Relevance::nothing(index),
        has_unknown_shape: false,
    };
    walk.graph.add_node(Node::Entries);
    let mut order = Bfs::new(Reversed(&walk.graph), Node::Entries);
    while let Some(&node) = order.stack.front() {
        match node {
            Node::Entries => seeds.iter().for_each(|&at| walk.add_seed(at)),
            Node::Declaration(number, part) => walk.add_routes(node, walk.leaves[number].clone(), part),
            Node::Name(number, part) => walk.add_mentions(node, walk.names[number], part),
            Node::Namespace(number) => walk.add_namespace(node, walk.namespaces[number]),
        }
        if walk.has_unknown_shape {
            return Relevance::everything(index);
        }
        order.next(Reversed(&walk.graph));
    }
    let mut relevance = walk.relevance;
    relevance.roots.sort_by_key(|root| root.entry().at);
    relevance.patterns.sort_by_key(|pattern| pattern.entry().at);
    relevance
}

impl<'a> Walk<'_, 'a> {
    fn add_seed(&mut self, at: Pos) {
        for leaf in Leaf::at(self.index, at) {
            self.add_mention(Node::Entries, &leaf, at, Part::Body);
            // A later declaration inherits the attribute.
            let Some(name) = leaf.name() else { continue };
            for (entry, _) in self.index.items_named(Key::Identifier(name)) {
                for other in Leaf::at(self.index, entry.at) {
                    self.list(&other, Part::Body);
                }
            }
        }
    }

    /// The mentions that may mean a name, in source order. A call that is better followed by the class of an argument is
    /// left out, and that class carries.
    fn mentions(&mut self, node: Node, name: Name<'a>) -> Vec<(Leaf<'a>, Pos)> {
        let (index, tokens, visibility) = (self.index, self.index.tokens(), self.scopes.visibility(name));
        let is_carrier = name.required.is_some_and(|class| self.carries(class));
        let (mut mentions, mut importer) = (Vec::new(), None);
        let mut places = Vec::from_iter(index.occurrences().of(name.symbol));
        places.sort_unstable();
        for at in places {
            self.add_explicit_use(at);
            if !self.scopes.is_use(name, at) {
                continue;
            }
            for leaf in Leaf::at(index, at) {
                let is_using = leaf.entry().kind == EntryKind::Using;
                // After `using n::f;` in a block, a plain `f` may be that one.
                let is_imported = importer == Some(leaf.identity());
                if at == leaf.entry().at && !is_using || !is_imported && !self.scopes.admits(&visibility, &leaf, at) {
                    continue;
                }
                let is_qualified = matches!(Usage::at(tokens, at), Usage::Qualified(_) | Usage::Scoped);
                if is_qualified && !is_using && !matches!(tokens.at(at + 1), sym::L_PAREN | sym::LT) {
                    importer = Some(leaf.identity());
                    // That declaration is itself no use, unless it is a local class's.
                    if is_sole_using_declarator(tokens, at) && !leaf.summary(index).may_hold_class() {
                        continue;
                    }
                }
                match self.scopes.required_by_argument(&visibility, &leaf, at, is_carrier) {
                    Some(class) => {
                        self.relevance.mark_token(at);
                        self.link_classes(class, node);
                    }
                    None => mentions.push((leaf, at)),
                }
            }
        }
        mentions
    }

    /// Adds the edges into a name. `reach` is the part of the declaration behind it.
    fn add_mentions(&mut self, node: Node, name: Name<'a>, reach: Part) {
        let (index, mentions) = (self.index, self.mentions(node, name));
        if let Some(class) = self.cheaper_class(name, &mentions) {
            return self.link_declaration(&class, Part::Head, node);
        }
        for (leaf, at) in mentions {
            // A namespace's using-declaration gives the same function another home.
            let is_imported = leaf.entry().kind == EntryKind::Using && leaf.path.len() == 1 && leaf.entry().at == at;
            if is_imported && name.sort == Sort::Function {
                let (home, since) = (Home::Namespace(leaf.namespace), at);
                self.relevance.mark_token(at);
                self.link_name(Name { home, since, ..name }, reach, node);
            } else {
                self.add_mention(node, &leaf, at, reach);
            }
        }
        if !matches!(name.home, Home::Class(_)) {
            for at in implied_uses(index.tokens(), index.occurrences(), name.symbol) {
                Leaf::at(index, at)
                    .iter()
                    .for_each(|leaf| self.add_mention(node, leaf, at, reach));
            }
        }
    }

    /// A member's class, where following that costs less than following these mentions of its name. Either is enough.
    ///
    /// A name such as `swap` mostly means other members: in code that stands before the class, and in the templates of
    /// another library, which would all become relevant for whatever arguments.
    fn cheaper_class(&self, name: Name<'a>, mentions: &[(Leaf<'a>, Pos)]) -> Option<Leaf<'a>> {
        let Home::Class(Some(class)) = name.home else {
            return None;
        };
        let is_around = |leaf: &Leaf<'a>| leaf.entry().at == name.since && leaf.name() == Some(class);
        let class = Leaf::at(self.index, name.since).into_iter().find(is_around)?;
        let is_foreign =
            |(leaf, _): &(Leaf<'a>, Pos)| leaf.is_templated() && library(leaf.namespace) != library(class.namespace);
        let earlier = mentions.partition_point(|&(_, at)| at < name.since);
        (earlier >= MANY_MENTIONS || class.is_templated() && mentions.iter().any(is_foreign)).then_some(class)
    }

    /// An explicit instantiation or specialization is a use of the name that it declares.
    fn add_explicit_use(&mut self, at: Pos) {
        for leaf in self.index.items_at(at).map(|item| Leaf::of(self.index, item)) {
            let entry = leaf.entry();
            let is_explicit = entry.flags.contains(EntryFlags::INSTANTIATION) || !entry.heads.is_empty();
            if at == entry.at && is_explicit && !leaf.is_templated() {
                self.relevance.mark_token(at);
                self.list(&leaf, Part::Body);
            }
        }
    }

    fn add_mention(&mut self, target: Node, leaf: &Leaf<'a>, at: Pos, reach: Part) {
        let summary = leaf.summary(self.index);
        self.relevance.mark_token(at);
        self.list(leaf, reach);
        if matches!(target, Node::Namespace(_)) {
            // After a using-directive, any operator may be the namespace's.
            self.relevance.mark(leaf.entry().span);
        }
        let is_in_body = summary.definition().is_some_and(|definition| definition.contains(at));
        // A result that is deduced may be a carrier.
        if is_in_body && !leaf.is_templated() && !summary.may_deduce_result() && !(self.waits_for_use)(leaf) {
            return;
        }
        // An entry's attribute stands in its head, and still only a use instantiates the entry.
        let is_attribute = target == Node::Entries && summary.may_be_function();
        let part = if is_in_body || is_attribute {
            Part::Body
        } else {
            Part::Head
        };
        self.link_declaration(leaf, part, target);
    }

    /// A template is read for its own sake only if it mentions what can be instantiated without being used.
    fn list(&mut self, leaf: &Leaf<'a>, reach: Part) {
        if (!leaf.is_templated() || reach == Part::Head) && self.listed.insert(leaf.identity()) {
            self.relevance.add(leaf.clone());
        }
    }

    fn link_declaration(&mut self, leaf: &Leaf<'a>, part: Part, target: Node) {
        let number = *self.leaf_numbers.entry(leaf.identity()).or_insert_with(|| {
            self.leaves.push(leaf.clone());
            self.leaves.len() - 1
        });
        self.graph.add_edge(Node::Declaration(number, part), target, ());
    }

    /// Adds the edges into a declaration.
    fn add_routes(&mut self, node: Node, leaf: Leaf<'a>, part: Part) {
        let is_eager = part == Part::Head || leaf.summary(self.index).may_be_defined_when_named();
        let reach = if is_eager { Part::Head } else { Part::Body };
        let is_class = leaf.entry().kind == EntryKind::Class && !leaf.entry().flags.contains(EntryFlags::FRIEND);
        if is_class {
            self.add_members(node, &leaf);
        }
        for choices in routes(self.index, &leaf, part) {
            match choices.into_iter().min_by_key(|route| self.cost(route, &leaf)) {
                Some(Route::Name(name)) => {
                    if is_class {
                        self.add_carrier(name.symbol, &leaf);
                    }
                    self.link_name(name, reach, node);
                }
                Some(Route::Class(class)) => self.link_declaration(&class, Part::Head, node),
                Some(Route::Classes(name)) => self.link_classes(name, node),
                Some(Route::Namespace(namespace)) => self.link_namespace(namespace, node),
                Some(Route::Anywhere) => self.has_unknown_shape = true,
                None => {}
            }
        }
    }

    /// A specialization may stand outside the inline namespace of its template, \[temp.expl.spec\].
    fn add_carrier(&mut self, name: Symbol, class: &Leaf<'a>) {
        let outermost = class.path[0];
        let is_in_place = outermost.qualifier.is_none() && !outermost.flags.contains(EntryFlags::HAS_ARGUMENTS);
        self.relevance
            .carriers
            .insert((name, is_in_place.then_some(class.namespace)));
    }

    /// The members of a class that carries have an object of it at hand. Its friends may be declared elsewhere too.
    fn add_members(&mut self, node: Node, class: &Leaf<'a>) {
        self.carrier_names.extend(class.name());
        self.relevance.mark(class.entry().span);
        class.clone().each(self.index, &mut |member| {
            self.list(&member, Part::Head);
            let entry = member.entry();
            if entry.flags.contains(EntryFlags::FRIEND)
                && entry.body.is_some()
                && matches!(entry.key, Key::Identifier(_))
            {
                self.link_declaration(&member, Part::Body, node);
            }
        });
    }

    fn add_namespace(&mut self, node: Node, namespace: Decl<'a>) {
        let index = self.index;
        self.relevance.namespaces.insert(namespace);
        let is_within = |&item: &usize| index.item(item).1.ancestors().any(|outer| outer == namespace);
        // The names by which a using-directive or an alias could reach the namespace.
        let mut words = Vec::from_iter(namespace.identifier());
        for item in (0..index.item_count()).filter(is_within) {
            let leaf = Leaf::of(index, item);
            if leaf.entry().kind == EntryKind::Namespace {
                words.extend(leaf.name());
            } else if !matches!(leaf.entry().kind, EntryKind::ClassMention | EntryKind::UsingNamespace) {
                self.relevance.mark(leaf.entry().span);
                self.list(&leaf, Part::Head);
                self.link_declaration(&leaf, Part::Head, node);
            }
        }
        let mut next = 0;
        while let Some(&word) = words.get(next) {
            next += 1;
            for at in index.occurrences().of(word) {
                for leaf in Leaf::at(index, at) {
                    let imports = leaf.summary(index).may_import_names() || leaf.path[0].qualifier.is_some();
                    match leaf.entry().kind {
                        EntryKind::NamespaceAlias => words.extend(leaf.name().filter(|alias| !words.contains(alias))),
                        _ if imports => self.add_mention(node, &leaf, at, Part::Head),
                        _ => {}
                    }
                }
            }
        }
    }

    /// Whether such a class carries already. This bears on speed alone.
    fn carries(&self, class: ClassName<'a>) -> bool {
        self.carrier_names.contains(&class.symbol)
    }

    /// Every class of this name carries.
    fn link_classes(&mut self, class: ClassName<'a>, node: Node) {
        if !self.class_names.insert(class) {
            return;
        }
        let name = class.symbol;
        self.relevance.carriers.insert((name, None));
        let classes = class.declarations(self.index);
        // By its name too, whichever route its definition takes. A mere mention may declare a class anywhere.
        let is_mentioned = |(entry, _): &(&Entry<'a>, Decl<'a>)| entry.kind == EntryKind::ClassMention;
        if classes.is_empty() || self.index.items_named(Key::Identifier(name)).iter().any(is_mentioned) {
            self.link_name(Name::new(name, Home::Any, Sort::Other), Part::Head, node);
        }
        for class in &classes {
            self.link_declaration(class, Part::Head, node);
            let home = match class.class() {
                _ if class.path[0].qualifier.is_some() || class.entry().flags.contains(EntryFlags::FRIEND) => continue,
                Some(outer) => Home::Class(outer.name()),
                None => Home::Namespace(class.namespace),
            };
            self.link_name(Name::new(name, home, Sort::Other), Part::Head, node);
        }
    }

    fn link_name(&mut self, name: Name<'a>, reach: Part, target: Node) {
        let number = self.known_name(name).unwrap_or_else(|| {
            self.name_numbers.insert(name.key(), self.names.len());
            self.names.push(name);
            self.names.len() - 1
        });
        if !self.graph.contains_node(Node::Name(number, Part::Head)) {
            self.graph.add_edge(Node::Name(number, reach), target, ());
        }
    }

    /// The number of a name that has all the mentions of this one.
    fn known_name(&self, name: Name<'a>) -> Option<usize> {
        let number = *self.name_numbers.get(&name.key())?;
        (self.names[number].since <= name.since).then_some(number)
    }

    fn link_namespace(&mut self, namespace: Decl<'a>, target: Node) {
        let encloses = |&known: &Decl<'a>| namespace.ancestors().any(|outer| outer == known);
        let known = self.namespaces.iter().position(encloses);
        let number = known.unwrap_or_else(|| {
            self.namespaces.push(namespace);
            self.namespaces.len() - 1
        });
        self.graph.add_edge(Node::Namespace(number), target, ());
    }

    /// About how many mentions a route adds. This bears on speed alone.
    fn cost(&self, route: &Route<'a>, leaf: &Leaf<'a>) -> usize {
        let mentions = |name: Symbol| self.index.occurrences().of(name).count();
        match route {
            Route::Name(name) if self.known_name(*name).is_some() => 0,
            // Thousands of launches in one function are followed all at once.
            Route::Name(name) if mentions(name.symbol) > COUNTED_MENTIONS => {
                let places = self.index.occurrences().of(name.symbol);
                let items: FxHashSet<_> = places.map(|at| self.index.items_at(at).start).collect();
                items.len().max(COUNTED_MENTIONS)
            }
            Route::Name(name) => mentions(name.symbol),
            Route::Class(class) if self.leaf_numbers.contains_key(&class.identity()) => 0,
            Route::Classes(class) if self.carries(*class) => 0,
            // A carrier also makes each template that it is handed to relevant.
            Route::Class(class) => class.name().map_or(0, mentions) * CARRIER_WEIGHT,
            // A class of another namespace, such as the stream of an `operator<<`, is likely to be used far more widely.
            Route::Classes(class)
                if class
                    .namespace
                    .is_some_and(|namespace| library(namespace) != library(leaf.namespace)) =>
            {
                usize::MAX / 2 + mentions(class.symbol)
            }
            Route::Classes(class) if class.namespace.is_none() && leaf.entry().qualifier.is_none() => {
                mentions(class.symbol) * CARRIER_WEIGHT * CARRIER_WEIGHT
            }
            Route::Classes(class) => mentions(class.symbol) * CARRIER_WEIGHT,
            Route::Namespace(_) => usize::MAX - 1,
            Route::Anywhere => usize::MAX,
        }
    }
}

const CARRIER_WEIGHT: usize = 8;

/// Beyond so many, the declarations that hold the mentions are counted in their place.
const COUNTED_MENTIONS: usize = 1000;

/// From so many on, following a class costs less than following its member's name.
const MANY_MENTIONS: usize = 12;
