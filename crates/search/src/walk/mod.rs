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

mod choices;

use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Bfs, Reversed};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use usn_base::{Pos, Symbol, sym};
use usn_model::Decl;
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key, Usage, implied_uses, is_sole_using_declarator};

use crate::classes::ClassName;
use crate::patterns::Patterns;
use crate::route::{Name, Namesakes, Part, Route, routes};
use crate::scope::{Home, Scopes, Sort};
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

/// A mention that may mean the name at a node.
#[derive(Clone)]
struct Mention<'a> {
    leaf: Leaf<'a>,
    at: Pos,
}

/// A call that only an argument of a certain class can lead to the name behind a node.
#[derive(Clone)]
struct Call<'a> {
    mention: Mention<'a>,
    class: ClassName<'a>,
    target: Node,
}

#[derive(Clone)]
struct Walk<'i, 'a> {
    index: &'i dyn Index<'a>,
    waits_for_use: &'i dyn Fn(&Leaf<'a>) -> bool,
    scopes: &'i Scopes<'i, 'a>,
    namesakes: &'i Namesakes,
    order: Bfs<Node, FxHashSet<Node>>,
    graph: DiGraphMap<Node, (), FxBuildHasher>,
    leaves: Vec<Leaf<'a>>,
    leaf_numbers: FxHashMap<usize, usize>,
    names: Vec<Name<'a>>,
    name_numbers: FxHashMap<Name<'a>, usize>,
    /// How many of the names have each spelling.
    homonyms: FxHashMap<Symbol, usize>,
    namespaces: Vec<Decl<'a>>,
    /// The names that all classes of which carry.
    class_names: FxHashSet<ClassName<'a>>,
    /// Those of which some class carries.
    carrier_names: FxHashSet<ClassName<'a>>,
    roots: FxHashSet<usize>,
    patterns: Patterns<'i, 'a>,
    relevance: Relevance<'a>,
    has_unknown_shape: bool,
    /// They wait until nothing else is left.
    calls: Vec<Call<'a>>,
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
    let scopes = Scopes::new(index, refinements);
    let mut walk = Walk {
        index,
        waits_for_use,
        scopes: &scopes,
        namesakes: &Namesakes::default(),
        order: Bfs::default(),
        calls: Vec::new(),
        graph: DiGraphMap::default(),
        leaves: Vec::new(),
        leaf_numbers: FxHashMap::default(),
        names: Vec::new(),
        name_numbers: FxHashMap::default(),
        homonyms: FxHashMap::default(),
        namespaces: Vec::new(),
        class_names: FxHashSet::default(),
        carrier_names: FxHashSet::default(),
        roots: FxHashSet::default(),
        patterns: Patterns::new(index),
        relevance: Relevance::nothing(index),
        has_unknown_shape: false,
    };
    walk.graph.add_node(Node::Entries);
    walk.add_seeds(seeds);
    walk.go_on(usize::MAX);
    walk.follow_calls();
    if walk.has_unknown_shape {
        return Relevance::everything(index);
    }
    let mut relevance = walk.relevance;
    relevance.roots.sort_by_key(|root| root.entry().at);
    relevance.patterns = walk.patterns.finish();
    relevance
}

impl<'a> Walk<'_, 'a> {
    /// Takes so many steps at most, and says whether nothing is left.
    fn go_on(&mut self, steps: usize) -> bool {
        for _ in 0..steps {
            let Some(&node) = self.order.stack.front().filter(|_| !self.has_unknown_shape) else {
                break;
            };
            match node {
                Node::Entries => {}
                Node::Declaration(number, part) => self.add_routes(node, self.leaves[number].clone(), part),
                Node::Name(number, part) => self.add_mentions(node, self.names[number], part),
                Node::Namespace(number) => self.add_namespace(node, self.namespaces[number]),
            }
            self.order.next(Reversed(&self.graph));
        }
        self.order.stack.is_empty() && !self.has_unknown_shape
    }

    fn add_seeds(&mut self, seeds: &[Pos]) {
        let mut names = FxHashSet::default();
        // The first of several overloads has the mentions of all.
        let mut seeds = seeds.to_vec();
        seeds.sort_unstable();
        for at in seeds {
            for leaf in Leaf::at(self.index, at) {
                self.add_mention(Node::Entries, &leaf, at);
                names.extend(leaf.name());
            }
        }
        // A later declaration inherits the attribute.
        for (entry, _) in names
            .into_iter()
            .flat_map(|name| self.index.items_named(Key::Identifier(name)))
        {
            for other in Leaf::at(self.index, entry.at) {
                self.add_root(&other);
            }
        }
    }

    /// The mentions that may mean a name, in source order. A call that is better followed by the class of an argument is
    /// left to wait.
    fn mentions(&mut self, node: Node, name: Name<'a>) -> Vec<Mention<'a>> {
        let (index, tokens, visibility) = (self.index, self.index.tokens(), self.scopes.visibility(name));
        let is_carrier = name.required.is_some_and(|class| self.carries(class));
        let (mut mentions, mut importer) = (Vec::new(), None);
        for at in index.occurrences().of(name.symbol).rev() {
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
                let required = self.scopes.required_by_argument(&visibility, &leaf, at, is_carrier);
                let mention = Mention { leaf, at };
                match required {
                    Some(class) => self.calls.push(Call {
                        mention,
                        class,
                        target: node,
                    }),
                    None => mentions.push(mention),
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
        mentions.iter().for_each(|mention| self.add_use(node, mention));
        if !matches!(name.home, Home::Class(_)) {
            for at in implied_uses(index.tokens(), index.occurrences(), name.symbol) {
                for leaf in Leaf::at(index, at) {
                    self.add_mention(node, &leaf, at);
                    if reach == Part::Head {
                        self.patterns.add(&leaf, at);
                    }
                }
            }
        }
    }

    fn add_use(&mut self, node: Node, &Mention { ref leaf, at }: &Mention<'a>) {
        let Node::Name(number, reach) = node else { return };
        let name = self.names[number];
        // A namespace's using-declaration gives the same entity another home.
        let is_imported = leaf.entry().kind == EntryKind::Using && leaf.path.len() == 1 && leaf.entry().at == at;
        if is_imported && name.sort != Sort::Method {
            let (home, since) = (Home::Namespace(leaf.namespace), at);
            self.relevance.mark_token(at);
            return self.link_name(Name { home, since, ..name }, reach, node);
        }
        self.add_mention(node, leaf, at);
        match reach {
            Part::Body => {}
            Part::Head if name.may_be_operand => self.patterns.add(leaf, at),
            Part::Head => self
                .patterns
                .add_specializable(leaf, at, &|word| self.scopes.is_class(word)),
        }
    }

    /// An explicit instantiation or specialization is a use of the name that it declares.
    fn add_explicit_use(&mut self, at: Pos) {
        for leaf in self.index.items_at(at).map(|item| Leaf::of(self.index, item)) {
            let entry = leaf.entry();
            let is_explicit = entry.flags.contains(EntryFlags::INSTANTIATION) || !entry.heads.is_empty();
            if at == entry.at && is_explicit && !leaf.is_templated() {
                self.relevance.mark_token(at);
                self.add_root(&leaf);
            }
        }
    }

    fn add_mention(&mut self, target: Node, leaf: &Leaf<'a>, at: Pos) {
        let summary = leaf.summary(self.index);
        self.relevance.mark_token(at);
        self.add_root(leaf);
        if matches!(target, Node::Namespace(_)) {
            // After a using-directive, any operator may be the namespace's.
            self.relevance.mark(leaf.entry().span);
            self.patterns.add_throughout(leaf);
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

    /// Does nothing for a template.
    fn add_root(&mut self, leaf: &Leaf<'a>) {
        if !leaf.is_templated() && self.roots.insert(leaf.identity()) {
            self.relevance.roots.push(leaf.clone());
        }
    }

    /// Only the first edge from a node bears on the walk.
    fn link(&mut self, source: Node, target: Node) {
        if !self.graph.contains_node(source) {
            self.graph.add_edge(source, target, ());
            // The walk has gone past the target already, unless it stands there.
            if self.order.stack.front() != Some(&target) {
                self.order.discovered.insert(source);
                self.order.stack.push_back(source);
            }
        }
    }

    fn link_declaration(&mut self, leaf: &Leaf<'a>, part: Part, target: Node) {
        let number = *self.leaf_numbers.entry(leaf.identity()).or_insert_with(|| {
            self.leaves.push(leaf.clone());
            self.leaves.len() - 1
        });
        self.link(Node::Declaration(number, part), target);
    }

    /// Adds the edges into a declaration.
    fn add_routes(&mut self, node: Node, leaf: Leaf<'a>, part: Part) {
        let is_eager = part == Part::Head || leaf.summary(self.index).may_be_defined_when_named();
        let reach = if is_eager { Part::Head } else { Part::Body };
        let is_class = leaf.entry().kind == EntryKind::Class && !leaf.entry().flags.contains(EntryFlags::FRIEND);
        if is_class {
            self.add_members(node, &leaf);
        }
        for choices in routes(self.index, self.namesakes, &leaf, part) {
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
        for namespace in [None, Some(class.namespace.non_transparent())] {
            let name = class.name().map(|symbol| ClassName { symbol, namespace });
            self.carrier_names.extend(name);
        }
        self.relevance.mark(class.entry().span);
        class.clone().each(self.index, &mut |member| {
            self.add_root(&member);
            if !class.is_templated() {
                self.patterns.add_member(class, &member);
            }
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
        // The names by which a using-directive or an alias could reach the namespace.
        let mut words = Vec::from_iter(namespace.identifier());
        for item in index.items_within(Some(namespace)) {
            let leaf = Leaf::of(index, item);
            if leaf.entry().kind == EntryKind::Namespace {
                words.extend(leaf.name());
            } else if !matches!(leaf.entry().kind, EntryKind::ClassMention | EntryKind::UsingNamespace) {
                self.relevance.mark(leaf.entry().span);
                self.add_root(&leaf);
                leaf.clone()
                    .each(index, &mut |member| self.patterns.add_throughout(&member));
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
                        _ if imports => self.add_mention(node, &leaf, at),
                        _ => {}
                    }
                }
            }
        }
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
        let name = self.name_to_follow(name);
        let number = self.known_name(name).unwrap_or_else(|| {
            *self.homonyms.entry(name.symbol).or_default() += 1;
            self.name_numbers.insert(name.key(), self.names.len());
            self.names.push(name);
            self.names.len() - 1
        });
        if !self.graph.contains_node(Node::Name(number, Part::Head)) {
            self.link(Node::Name(number, reach), target);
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
        self.link(Node::Namespace(number), target);
    }
}
