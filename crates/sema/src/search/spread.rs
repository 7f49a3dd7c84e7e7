//! Which tokens may name something that leads to an entry, found from the tokens and the index alone.
//!
//! A *hot* token makes the declaration around it hot, and a hot template makes every use of its name hot. A hot
//! function that is no template stops there, since it is a root. A member that is called without being named,
//! such as a constructor, makes its class *active*, and then the class's name is hot.
//!
//! A user's name does not spread into system headers, which cannot name it. A library's name spreads there only
//! to calls, in the files that mention the library's namespace.

use std::cell::OnceCell;

use usn_base::FileRun;

use super::Goal;
use super::declarations::head_of;
use super::heat::Heat;
use super::leaf::{Leaf, identifier, leaves_at};
use super::occurrences::{Occurrences, runs_of};
use super::reach::{Library, Reach, Usage};
use crate::prelude::*;

impl<'a> Heat<'a> {
    pub fn spread(sema: &Sema<'a>, goal: Goal, seeds: Vec<Pos>) -> Answer<'a, Self> {
        let tokens = sema.tokens;
        let heat = Self { hot: vec![0; tokens.spellings.len() / 64 + 1], ..Self::default() };
        let mut spreader = Spreader {
            sema,
            goal,
            uses: sema.occurrences(),
            heat,
            seeds: FxHashSet::default(),
            pending: Vec::new(),
            spread: FxHashSet::default(),
            names: FxHashSet::default(),
            files: FxHashMap::default(),
            classes: OnceCell::new(),
            virtuals: OnceCell::new(),
            rooted: FxHashSet::default(),
        };
        for at in seeds {
            spreader.seeds.insert(at);
            spreader.warm(at);
        }
        while let Some(at) = spreader.pending.pop() {
            spreader.warm_declarations(at)?;
        }
        spreader.heat.roots.sort_by_key(|root| root.entry().at);
        spreader.heat.patterns.sort_by_key(|pattern| pattern.entry().at);
        Ok(spreader.heat)
    }
}

/// Outside a class, it may also be a variable with its initializer in parentheses.
fn is_function(entry: &Entry<'_>) -> bool {
    entry.kind == EntryKind::Value && (entry.flags.contains(EntryFlags::CALL_SHAPED) || entry.body.is_some())
}

pub(super) struct Spreader<'s, 'a> {
    pub sema: &'s Sema<'a>,
    goal: Goal,
    pub uses: &'s Occurrences<'a>,
    heat: Heat<'a>,
    seeds: FxHashSet<Pos>,
    pending: Vec<Pos>,
    /// The declarations that have spread, and those that are roots, by position.
    spread: FxHashSet<Pos>,
    rooted: FxHashSet<Pos>,
    names: FxHashSet<(Symbol, Reach)>,
    pub classes: OnceCell<FxHashSet<(Symbol, bool)>>,
    pub virtuals: OnceCell<FxHashSet<Symbol>>,
    /// The files that mention a library's namespace.
    files: FxHashMap<Symbol, FxHashSet<u32>>,
}

impl<'a> Spreader<'_, 'a> {
    pub fn warm(&mut self, at: Pos) {
        let (word, bit) = (&mut self.heat.hot[at as usize / 64], 1 << (at % 64));
        if *word & bit == 0 {
            *word |= bit;
            self.pending.push(at);
        }
    }

    fn warm_declarations(&mut self, at: Pos) -> Answer<'a, ()> {
        for leaf in leaves_at(self.sema, at)? {
            let entry = leaf.entry();
            if entry.kind == EntryKind::Unknown {
                return self.sema.fatal(Code::Syntax, entry.span.start, "this declaration is not understood", ());
            }
            // The name that a declaration declares is no use of it. A constructor's is its class's.
            if at == entry.at && !entry.flags.contains(EntryFlags::INSTANTIATION) && entry.key != Key::Constructor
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
            let spreads = if is_in_body {
                leaf.is_templated() || has_deduced_result() || waits_for_use()?
            } else {
                self.spreads_from_head(&leaf, at)
            };
            if spreads && self.spread.insert(entry.at) {
                self.spread_from(&leaf, is_in_body);
            }
            if let [.., class, _] = leaf.path[..]
                && let Some(name) = identifier(class.key)
                && self.is_made_with_class(&leaf, at, is_in_body)
            {
                self.activate_class(class, name, None);
            }
            let is_in_initializer =
                leaf.is_templated() && entry.kind == EntryKind::Value && !is_function(entry) && at > entry.at;
            let is_bare_declaration = is_function(entry)
                && !leaf.defines_function(self.sema)
                && !spreads
                && self.sema.tokens.is_system(at)
                && !entry.flags.contains(EntryFlags::INSTANTIATION)
                && !self.sema.tokens.slice(entry.span).contains(&sym::DECLTYPE);
            if !leaf.is_templated() && !is_bare_declaration && self.rooted.insert(entry.at) {
                self.heat.roots.push(leaf);
            } else if (is_in_body || is_in_initializer)
                && !self.sema.tokens.is_system(at)
                && self.rooted.insert(entry.at)
            {
                self.heat.patterns.push(leaf);
            }
        }
        Ok(())
    }

    /// Whether the user's template names a hot function, variable or concept here, outside any body.
    fn is_instantiated_in_head(&self, leaf: &Leaf<'a>, at: Pos) -> bool {
        let (entry, tokens) = (leaf.entry(), self.sema.tokens);
        let may_be_parameter =
            is_function(entry) && at > entry.at && !matches!(tokens.at(at + 1), sym::L_PAREN | sym::LT);
        leaf.is_templated() && !tokens.is_system(at) && !self.heat.is_active(tokens.at(at)) && !may_be_parameter
    }

    /// Whether instantiating a member's class is enough to instantiate this place.
    fn is_made_with_class(&self, leaf: &Leaf<'a>, at: Pos, is_in_body: bool) -> bool {
        let (entry, tokens) = (leaf.entry(), self.sema.tokens);
        let is_marked_used = || self.uses.of_attribute("used").any(|at| head_of(entry).contains(at));
        entry.heads.is_empty()
            && match is_in_body {
                true => leaf.is_templated() && !tokens.is_system(at) && is_marked_used(),
                false => !self.seeds.contains(&at) && self.is_instantiated_in_head(leaf, at),
            }
    }

    /// Many traits and signatures mention a class without holding one. A carrier that a template is given is
    /// followed by its type, so only what can make one, or stand for its class, spreads.
    fn spreads_from_head(&self, leaf: &Leaf<'a>, at: Pos) -> bool {
        let (entry, tokens) = (leaf.entry(), self.sema.tokens);
        let is_plain = !leaf.is_templated() && !tokens.is_system(at);
        if is_plain && self.heat.is_active(tokens.at(at))
            || self.seeds.contains(&at)
            || entry.kind == EntryKind::StaticAssert
            || self.is_instantiated_in_head(leaf, at)
        {
            return true;
        }
        // A default template argument.
        if at < entry.start
            && !tokens.is_system(at)
            && tokens.slice(Span::new(entry.span.start, at)).contains(&sym::ASSIGN)
        {
            return true;
        }
        let is_active = self.heat.is_active(tokens.at(at));
        let follows = |token| at > entry.at && tokens.slice(Span::new(entry.at, at)).contains(&token);
        match entry.kind {
            EntryKind::Class => is_active && follows(sym::COLON),
            EntryKind::Alias => {
                is_active && at >= entry.start
                    || tokens.slice(Span::new(entry.start.min(at), at)).contains(&sym::DECLTYPE)
            }
            // Its result, a parameter that an argument converts to, a default argument, or a member initializer.
            EntryKind::Value if is_function(entry) => {
                let is_result = at < entry.at || follows(sym::ARROW);
                let may_make_one = at >= entry.start && (is_result || !tokens.is_system(at));
                let is_call = matches!(tokens.at(at + 1), sym::L_PAREN | sym::LT) && at > entry.at;
                is_active && may_make_one || follows(sym::ASSIGN) || follows(sym::COLON) || is_plain && is_call
            }
            _ => {
                is_active || at > entry.at || tokens.slice(Span::new(entry.start.min(at), at)).contains(&sym::DECLTYPE)
            }
        }
    }

    fn spread_from(&mut self, leaf: &Leaf<'a>, is_in_body: bool) {
        let (entry, tokens) = (leaf.entry(), self.sema.tokens);
        let outermost = leaf.item.scope.owner.ancestors().filter_map(Decl::identifier).last();
        let library = tokens.is_system(entry.at).then_some(outermost);
        let is_function = is_function(entry);
        let is_implicit = match entry.key {
            Key::Identifier(name) if entry.kind == EntryKind::Class => {
                if library.is_none() {
                    self.warm_self_references(entry);
                }
                return self.activate_class(entry, name, library);
            }
            // The members of a template are followed from the carrier that has them.
            Key::Identifier(_) if leaf.is_templated() && leaf.path.len() > 1 && !is_function => true,
            Key::Identifier(name) if entry.kind == EntryKind::Alias && library.is_none() => {
                self.activate(name, library);
                return self.spread_name(name, Reach { library, usage: Usage::Any });
            }
            Key::Identifier(name) => {
                let is_member =
                    leaf.path.len() > 1 && !entry.flags.contains(EntryFlags::FRIEND) || entry.qualifier.is_some();
                let is_entry = !is_in_body && self.sema.is_cuda();
                let is_called = is_function || library.is_some() && entry.kind == EntryKind::Value;
                let usage = if !is_called || is_entry {
                    Usage::Any
                } else if is_member {
                    Usage::Method
                } else {
                    Usage::Function
                };
                self.spread_name(name, Reach { library, usage });
                let is_field =
                    entry.kind == EntryKind::Value && !is_function && !entry.flags.contains(EntryFlags::STATIC);
                is_field && leaf.path.len() > 1
                    || entry.flags.contains(EntryFlags::VIRTUAL)
                    || is_function && self.may_override(leaf, name)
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
                if matches!(entry.key, Key::Operator(_) | Key::Conversion) {
                    self.warm_self_references(class);
                }
                if let Some(name) = identifier(class.key) {
                    return self.activate_class(class, name, library);
                }
                Few::new()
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
        if classes.is_empty() && library.is_none() && leaf.is_templated() {
            self.warm_unnamed_calls(entry);
        }
        classes.into_iter().for_each(|class| self.activate(class, library));
    }

    pub fn activate(&mut self, class: Symbol, library: Option<Library>) {
        self.heat.own.extend(library.is_none().then_some(class));
        if self.heat.active.insert(class) {
            // The name may be hot already as a function's, and now means more.
            self.pending.extend(self.uses.of(class).filter(|&at| self.heat.is_in(Span::new(at, at + 1))));
        }
        self.spread_name(class, Reach { library, usage: Usage::Class });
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
            reach.admits(tokens, at, run.is_system)
                && (!run.is_system || namespace.is_none_or(|namespace| self.files[&namespace].contains(&run.file)))
        };
        let reached: Vec<_> = runs_of(tokens, self.uses.of(name)).filter(is_reached).map(|(at, _)| at).collect();
        reached.into_iter().for_each(|at| self.warm(at));
    }
}
