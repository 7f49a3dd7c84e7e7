//! Which tokens may name something that leads to an entry, found from the tokens and the index alone.
//!
//! A *hot* token makes the declaration around it hot, and a hot template makes every use of its name hot. A hot
//! function that is no template stops there, since it is a root. A member that is called without being named,
//! such as a constructor, makes its class *active*, and then the class's name is hot.
//!
//! A user's name does not spread into system headers, which cannot name it. A library's name spreads there only
//! to calls, in the files that mention the library's namespace.

use usn_base::{FileRun, Tokens};

use super::{Goal, Search};
use crate::classes::ClassIndex;
use crate::lookup::Item;
use crate::prelude::*;

/// A declaration with a hot token in it, within the classes around it.
pub(super) struct Leaf<'a> {
    pub item: &'a Item<'a>,
    /// Outermost first, and then the declaration itself.
    pub path: Few<&'a Entry<'a>>,
}

#[derive(Default)]
pub(super) struct Heat<'a> {
    hot: Vec<u64>,
    is_everywhere: bool,
    active: FxHashSet<Symbol>,
    /// The hot declarations outside templates, in source order.
    pub roots: Vec<Leaf<'a>>,
    /// The user's templates with a hot body.
    pub patterns: Vec<Leaf<'a>>,
}

impl<'a> Heat<'a> {
    pub fn spread(sema: &Sema<'a>, search: Search, goal: Goal) -> Answer<'a, Self> {
        let tokens = sema.tokens;
        let heat = Self { hot: vec![0; tokens.spellings.len() / 64 + 1], ..Self::default() };
        let mut spreader = Spreader {
            sema,
            goal,
            uses: Occurrences::new(tokens),
            heat,
            pending: Vec::new(),
            spread: FxHashSet::default(),
            names: FxHashSet::default(),
            files: FxHashMap::default(),
            rooted: FxHashSet::default(),
        };
        spreader.seed(search);
        while let Some(at) = spreader.pending.pop() {
            spreader.warm_declarations(at)?;
        }
        spreader.heat.roots.sort_by_key(|root| root.entry().at);
        spreader.heat.patterns.sort_by_key(|pattern| pattern.entry().at);
        Ok(spreader.heat)
    }

    /// Every declaration outside templates is a root.
    pub fn everywhere(sema: &Sema<'a>) -> Self {
        let mut roots = Vec::new();
        for item in sema.all_items() {
            leaves(sema, Leaf::of(item), None, &mut |leaf| roots.extend((!leaf.is_templated()).then_some(leaf))).ok();
        }
        Self { is_everywhere: true, roots, ..Self::default() }
    }

    pub fn is_everywhere(&self) -> bool {
        self.is_everywhere
    }

    pub fn is_in(&self, span: Span) -> bool {
        if self.is_everywhere || span.is_empty() {
            return !span.is_empty();
        }
        let (first, last) = (span.start as usize / 64, (span.end as usize - 1) / 64);
        (first..=last).any(|word| {
            let from_start = if word == first { u64::MAX << (span.start % 64) } else { u64::MAX };
            let to_end = if word == last { u64::MAX >> (63 - (span.end - 1) % 64) } else { u64::MAX };
            self.hot[word] & from_start & to_end != 0
        })
    }

    pub fn is_active(&self, class: Symbol) -> bool {
        self.active.contains(&class)
    }
}

impl<'a> Leaf<'a> {
    pub fn of(item: &'a Item<'a>) -> Self {
        Self { item, path: Few::from_slice(&[item.entry]) }
    }

    pub fn entry(&self) -> &'a Entry<'a> {
        self.path[self.path.len() - 1]
    }

    pub fn is_templated(&self) -> bool {
        self.path.iter().any(|entry| {
            entry.flags.contains(EntryFlags::AUTO_PARAMETER)
                || entry.heads.iter().any(|head| !head.parameters.is_empty())
        })
    }
}

/// Descends through classes to the declarations that hold a position, or to all of them.
pub(super) fn leaves<'a>(
    sema: &Sema<'a>,
    leaf: Leaf<'a>,
    at: Option<Pos>,
    found: &mut dyn FnMut(Leaf<'a>),
) -> Answer<'a, ()> {
    let entry = leaf.entry();
    let index: &ClassIndex<'a> = match entry.body {
        Some(body) if entry.kind == EntryKind::Class && at.is_none_or(|at| body.contains(at)) => {
            sema.class_index(body, identifier(entry.key))?
        }
        _ => return Ok(found(leaf)),
    };
    for member in index.entries.iter().filter(|member| at.is_none_or(|at| member.span.contains(at))) {
        leaves(sema, Leaf { item: leaf.item, path: leaf.path.iter().copied().chain([member]).collect() }, at, found)?;
    }
    Ok(())
}

fn identifier(key: Key) -> Option<Symbol> {
    if let Key::Identifier(name) = key { Some(name) } else { None }
}

/// For each token, the one before it with the same spelling.
pub(super) struct Occurrences {
    last: Vec<Pos>,
    earlier: Vec<Pos>,
}

impl Occurrences {
    pub fn new(tokens: &Tokens) -> Self {
        let mut last = vec![Pos::MAX; tokens.symbols.count()];
        let earlier =
            (0..).zip(&tokens.spellings).map(|(at, symbol)| std::mem::replace(&mut last[symbol.index()], at)).collect();
        Self { last, earlier }
    }

    /// Last first.
    pub fn of(&self, symbol: Symbol) -> impl Iterator<Item = Pos> {
        std::iter::successors(Some(self.last[symbol.index()]), |&at| self.earlier.get(at as usize).copied())
            .take_while(|&at| at != Pos::MAX)
    }

    /// Those of a name, with or without underscores around it, that stand as an attribute.
    pub fn of_attribute<'t>(&'t self, tokens: &'t Tokens, name: &str) -> impl Iterator<Item = Pos> + use<'t> {
        let spellings =
            [name.to_owned(), format!("__{name}__")].map(|spelling| tokens.symbols.find(spelling.as_bytes()));
        let is_attribute = move |&at: &Pos| {
            let mut close = at + 1;
            while matches!(tokens.at(close), sym::L_PAREN | sym::COMMA | sym::SCOPE) || tokens.at(close).is_identifier()
            {
                close = tokens.skip(close);
            }
            let doubled = tokens.at(close) == tokens.at(close + 1);
            doubled
                && (tokens.at(close) == sym::R_BRACKET
                    || tokens.at(close) == sym::R_PAREN && tokens.before(tokens.partner(close + 1)) == sym::ATTRIBUTE)
        };
        spellings.into_iter().flatten().flat_map(|symbol| self.of(symbol)).filter(is_attribute)
    }
}

/// Each of these falling positions with the run that holds it.
fn runs_of(tokens: &Tokens, positions: impl Iterator<Item = Pos>) -> impl Iterator<Item = (Pos, FileRun)> {
    let mut current: Option<FileRun> = None;
    positions.filter_map(move |at| {
        current = current.filter(|run| run.start <= at).or_else(|| tokens.file_run(at));
        Some((at, current?))
    })
}

/// How far a name spreads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reach {
    /// For a library's name, its outermost namespace, if it has one.
    library: Option<Option<Symbol>>,
    only_calls: bool,
}

struct Spreader<'s, 'a> {
    sema: &'s Sema<'a>,
    goal: Goal,
    uses: Occurrences,
    heat: Heat<'a>,
    pending: Vec<Pos>,
    /// The declarations that have spread, and those that are roots, by position.
    spread: FxHashSet<Pos>,
    rooted: FxHashSet<Pos>,
    names: FxHashSet<(Symbol, Reach)>,
    /// The files that mention a library's namespace.
    files: FxHashMap<Symbol, FxHashSet<u32>>,
}

impl<'a> Spreader<'_, 'a> {
    fn seed(&mut self, search: Search) {
        let (tokens, mut seeds) = (self.sema.tokens, Vec::new());
        for name in self.sema.entry_attributes().iter().filter(|_| search.kernels) {
            seeds.extend(self.uses.of_attribute(tokens, name));
        }
        for name in
            ["__builtin_unique_stable_name", "__builtin_sycl_unique_stable_name"].iter().filter(|_| search.evaluations)
        {
            seeds.extend(
                tokens
                    .symbols
                    .find(name.as_bytes())
                    .into_iter()
                    .flat_map(|symbol| self.uses.of(symbol))
                    .filter(|&at| !tokens.is_system(at)),
            );
        }
        seeds.into_iter().for_each(|at| self.warm(at));
    }

    fn warm(&mut self, at: Pos) {
        let (word, bit) = (&mut self.heat.hot[at as usize / 64], 1 << (at % 64));
        if *word & bit == 0 {
            *word |= bit;
            self.pending.push(at);
        }
    }

    fn warm_declarations(&mut self, at: Pos) -> Answer<'a, ()> {
        let mut found: Few<Leaf<'a>> = Few::new();
        for item in self.sema.items_at(at) {
            leaves(self.sema, Leaf::of(item), Some(at), &mut |leaf| found.push(leaf))?;
        }
        for leaf in found {
            let entry = leaf.entry();
            if entry.kind == EntryKind::Unknown {
                return self.sema.fatal(Code::Syntax, entry.span.start, "this declaration is not understood", ());
            }
            // The name that a declaration declares is no use of it.
            if at == entry.at && !entry.flags.contains(EntryFlags::INSTANTIATION)
                || entry.kind == EntryKind::ClassMention
            {
                continue;
            }
            let is_in_body = entry.kind == EntryKind::Value && entry.body.is_some_and(|body| body.contains(at));
            let has_deduced_result = || self.sema.tokens.slice(Span::new(entry.start, entry.at)).contains(&sym::AUTO);
            let waits_for_use = || {
                Ok(self.goal == Goal::Emitted
                    && self.sema.leaf_definition(&leaf)?.is_some_and(|defined| defined.is_discardable))
            };
            if (leaf.is_templated() || !is_in_body || has_deduced_result() || waits_for_use()?)
                && self.spread.insert(entry.at)
            {
                self.spread_from(&leaf, is_in_body);
            }
            if !leaf.is_templated() && self.rooted.insert(entry.at) {
                self.heat.roots.push(leaf);
            } else if is_in_body && !self.sema.tokens.is_system(at) && self.rooted.insert(entry.at) {
                self.heat.patterns.push(leaf);
            }
        }
        Ok(())
    }

    fn spread_from(&mut self, leaf: &Leaf<'a>, is_in_body: bool) {
        let (entry, tokens) = (leaf.entry(), self.sema.tokens);
        let outermost = leaf.item.scope.owner.ancestors().filter_map(Decl::identifier).last();
        let library = tokens.is_system(entry.at).then_some(outermost);
        let is_function = entry.kind == EntryKind::Value && entry.flags.contains(EntryFlags::CALL_SHAPED)
            || entry.body.is_some() && entry.kind == EntryKind::Value;
        let is_implicit = match entry.key {
            Key::Identifier(name) if entry.kind == EntryKind::Class => return self.activate(name, library),
            Key::Identifier(name) => {
                self.spread_name(name, Reach { library, only_calls: is_function && is_in_body });
                let is_field =
                    entry.kind == EntryKind::Value && !is_function && !entry.flags.contains(EntryFlags::STATIC);
                is_field && leaf.path.len() > 1
                    || entry.flags.contains(EntryFlags::VIRTUAL)
                    || is_function && library.is_none() && (entry.qualifier.is_some() || self.library_may_call(name))
            }
            _ => true,
        };
        if !is_implicit {
            return;
        }
        let qualifier =
            entry.qualifier.map(|qualifier| qualifier.positions().filter(|&at| tokens.at(at).is_identifier()));
        let classes: Few<Symbol> = match (&leaf.path[..], qualifier) {
            ([.., class, _], _) if !entry.flags.contains(EntryFlags::FRIEND) => {
                let reaches_itself = matches!(entry.key, Key::Operator(_) | Key::Conversion);
                let uses = class.body.unwrap_or_default().positions().filter(|&at| {
                    reaches_itself
                        && matches!(tokens.at(at), sym::THIS | sym::OPERATOR)
                        && tokens.at(at + 1) != sym::ARROW
                });
                uses.for_each(|at| self.warm(at));
                identifier(class.key).into_iter().collect()
            }
            (_, Some(qualifier)) => {
                qualifier.map(|at| tokens.at(at)).filter(|&name| self.names_class(name, library.is_some())).collect()
            }
            _ => {
                let head = Span::new(entry.at, entry.body.map_or(entry.span.end, |body| body.start));
                let enclosing = leaf.path.iter().rev().skip(1).filter_map(|class| identifier(class.key));
                tokens
                    .slice(head)
                    .iter()
                    .copied()
                    .filter(|&name| name.is_identifier() && self.names_class(name, library.is_some()))
                    .chain(enclosing)
                    .collect()
            }
        };
        if classes.is_empty()
            && library.is_none()
            && leaf.is_templated()
            && matches!(entry.key, Key::Operator(_) | Key::LiteralOperator)
        {
            self.warm_user_files();
        }
        classes.into_iter().for_each(|class| self.activate(class, library));
    }

    /// Whether the language or a library's template could call a user's function by this name.
    fn library_may_call(&self, name: Symbol) -> bool {
        let tokens = self.sema.tokens;
        matches!(name, sym::BEGIN | sym::END | sym::GET)
            || self.uses.of(name).any(|at| matches!(tokens.at(at + 1), sym::L_PAREN | sym::LT) && tokens.is_system(at))
    }

    /// Members of classes are not in the index, so a name that no namespace declares may be one.
    fn names_class(&self, name: Symbol, is_library: bool) -> bool {
        let tokens = self.sema.tokens;
        self.uses.of(name).any(|at| {
            matches!(tokens.before(at), sym::CLASS | sym::STRUCT | sym::UNION)
                && matches!(tokens.at(at + 1), sym::L_BRACE | sym::COLON | sym::FINAL)
                && tokens.is_system(at) == is_library
        })
    }

    fn activate(&mut self, class: Symbol, library: Option<Option<Symbol>>) {
        self.heat.active.insert(class);
        self.spread_name(class, Reach { library, only_calls: false });
    }

    fn warm_user_files(&mut self) {
        let tokens = self.sema.tokens;
        let ends = tokens.files.iter().skip(1).map(|run| run.start).chain([tokens.whole().end]);
        for (run, end) in tokens.files.iter().zip(ends).filter(|(run, _)| !run.is_system) {
            (run.start..end).for_each(|at| self.warm(at));
        }
    }

    fn spread_name(&mut self, name: Symbol, reach: Reach) {
        if !self.names.insert((name, reach)) {
            return;
        }
        let tokens = self.sema.tokens;
        let namespace = reach.library.flatten();
        if let Some(namespace) = namespace {
            self.files
                .entry(namespace)
                .or_insert_with(|| runs_of(tokens, self.uses.of(namespace)).map(|(_, run)| run.file).collect());
        }
        let is_reached = |&(at, run): &(Pos, FileRun)| {
            let is_call = matches!(tokens.at(at + 1), sym::L_PAREN | sym::LT)
                || matches!(tokens.before(at), sym::SCOPE | sym::AMP);
            let is_standard = tokens.before(at) == sym::SCOPE && tokens.before(at - 1) == sym::STD;
            let is_in_sight =
                |namespace| (!is_standard || namespace == sym::STD) && self.files[&namespace].contains(&run.file);
            !run.is_system
                || reach.library.is_some() && (is_call || !reach.only_calls) && namespace.is_none_or(is_in_sight)
        };
        let reached: Vec<_> = runs_of(tokens, self.uses.of(name)).filter(is_reached).map(|(at, _)| at).collect();
        reached.into_iter().for_each(|at| self.warm(at));
    }
}
