//! The numbers that tell closures, local types and unnamed types apart. This reads the graph and never the program.

use rustc_hash::FxHashMap;
use usn_base::Symbol;
use usn_model::{Answer, Decl, DeclKind, Failure};

use crate::count::{Likeness, Ordinal};
use crate::scheme::{Counts, Scheme};
use crate::{Anchor, Graph};

/// Every count starts at 0.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Number {
    /// Among all that are like it in its context.
    Ordinal(u32),
    /// Among those like it in its scope that a kernel's name spells.
    Rank(u32),
    /// A closure that is named by its place in the source.
    Place,
    /// A type that no other file can name, which compilers number when they first mangle it.
    FirstUse,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Closure,
    Unnamed,
    /// A class or enumeration of a function, with its name or its typedef's.
    Local(Symbol),
}

#[derive(Clone, Copy)]
pub(crate) struct Numbered<'a> {
    pub kind: Kind,
    pub likeness: Likeness<'a>,
    /// A failure matters only to the schemes that read it.
    pub ordinal: Answer<'a, Option<Ordinal>>,
    /// Only CUDA is counted as nvcc does.
    pub nvcc_ordinal: Answer<'a, Option<Ordinal>>,
}

/// The outcome of marking.
#[derive(Default)]
pub(crate) struct Ranking<'a> {
    /// The marked declarations that are ranked together, each list in order.
    lists: Vec<Vec<Decl<'a>>>,
    ranks: FxHashMap<Decl<'a>, Result<Ordinal, Failure<'a>>>,
}

impl Numbered<'_> {
    fn index(&self) -> u32 {
        // A list with a failure in it gives that failure to every member.
        if let Ok(Some(ordinal)) = self.ordinal {
            ordinal.index
        } else {
            0
        }
    }
}

impl<'a> Graph<'a> {
    /// None for a declaration whose name needs no number, or that was never added.
    pub fn number(&self, decl: Decl<'a>, scheme: &dyn Scheme) -> Answer<'a, Option<Number>> {
        let Some(numbered) = self.numbered(decl) else {
            return Ok(None);
        };
        let is_closure = numbered.kind == Kind::Closure;
        let counts = Counts {
            is_closure,
            is_internal_type: !is_closure && !self.is_visible(decl),
            ordinal: numbered.ordinal.map(|place| place.map_or(0, |place| place.index)),
            constrained_ordinal: numbered
                .ordinal
                .map(|place| place.map_or(0, |place| place.constrained_index)),
            nvcc_ordinal: numbered.nvcc_ordinal.map(|place| place.map_or(0, |place| place.index)),
            rank: self.ranking.ranks.get(&decl).map(|rank| rank.map(|place| place.index)),
        };
        scheme.number(counts).map(Some)
    }

    /// Whether its name holds a number, or may.
    pub fn is_numbered(&self, decl: Decl<'a>) -> bool {
        self.numbered(decl).is_some()
    }

    /// The declarations that are counted together with it, in order, and how many of them come before it.
    pub fn counted_with(&self, decl: Decl<'a>, scheme: &dyn Scheme) -> (&[Decl<'a>], usize) {
        let (counted, ordinal) = if scheme.mangles_as_nvcc() {
            (&self.counted_by_nvcc, self.numbered(decl).map(|it| it.nvcc_ordinal))
        } else {
            (&self.counted, self.numbered(decl).map(|it| it.ordinal))
        };
        let rank = self.ranking.ranks.get(&decl);
        let (lists, place) = match (self.number(decl, scheme), rank, ordinal) {
            (Ok(Some(Number::Rank(_))), Some(&Ok(place)), _) => (&self.ranking.lists, place),
            (Ok(Some(Number::Ordinal(_))), _, Some(Ok(Some(place)))) => (counted, place),
            _ => return (&[], 0),
        };
        lists
            .get(place.list)
            .map(|list| (list.as_slice(), place.index as usize))
            .unwrap_or_default()
    }

    /// Each marked declaration with its rank.
    pub fn ranks(&self) -> impl Iterator<Item = (Decl<'a>, u32)> {
        self.ranking.lists.iter().flat_map(|list| list.iter().copied().zip(0..))
    }

    /// Takes a rank from an earlier analysis, for a name that is needed before the kernels are known.
    pub fn assume_rank(&mut self, decl: Decl<'a>, index: u32) {
        self.ranking.ranks.insert(
            decl,
            Ok(Ordinal {
                list: usize::MAX,
                index,
                constrained_index: index,
            }),
        );
    }

    /// Ranks the marked declarations. `spell` orders the specializations of one variable template.
    pub(crate) fn rank(&mut self, marked: &[Decl<'a>], spell: impl Fn(Decl<'a>) -> String) {
        let mut lists: Vec<Vec<Decl<'a>>> = Vec::new();
        let mut list_of = FxHashMap::default();
        for &decl in marked {
            let (Some(numbered), Some(home)) = (self.numbered(decl), self.home(decl)) else {
                continue;
            };
            let likeness = if let Kind::Local(name) = numbered.kind {
                Likeness::Type(Some(name))
            } else {
                numbered.likeness
            };
            let list = *list_of.entry((home.scope, likeness)).or_insert_with(|| {
                lists.push(Vec::new());
                lists.len() - 1
            });
            lists[list].push(decl);
        }
        lists.retain(|list| self.needs_ranks(list));
        for (list, members) in lists.iter_mut().enumerate() {
            members.sort_by_cached_key(|&decl| self.order(decl, &spell));
            let failure = members.iter().find_map(|&decl| self.numbered(decl)?.ordinal.err());
            for (&decl, index) in members.iter().zip(0..) {
                self.ranking.ranks.insert(
                    decl,
                    failure.map_or(
                        Ok(Ordinal {
                            list,
                            index,
                            constrained_index: index,
                        }),
                        Err,
                    ),
                );
            }
        }
        self.ranking.lists = lists;
    }

    fn numbered(&self, decl: Decl<'a>) -> Option<Numbered<'a>> {
        self.facts.get(&decl)?.numbered
    }

    /// Visible types keep the numbers that the ABI gives them, unless that leaves two with one name.
    fn needs_ranks(&self, list: &[Decl<'a>]) -> bool {
        match self.numbered(list[0]).map(|numbered| numbered.kind) {
            Some(Kind::Unnamed) => !self.is_visible(list[0]),
            Some(Kind::Local(_)) if self.is_visible(list[0]) => {
                list.iter()
                    .filter(|&&decl| self.numbered(decl).is_some_and(|it| it.index() == 0))
                    .count()
                    > 1
            }
            _ => true,
        }
    }

    /// Source order. The closures of one function follow the compiler's count, which also orders a pack's expansions.
    /// Those of a class go by their number in their own member's initializer first, as in Clang 13.
    fn order(&self, decl: Decl<'a>, spell: impl Fn(Decl<'a>) -> String) -> ([u32; 2], String, u32) {
        let (Some(numbered), Some(home)) = (self.numbered(decl), self.home(decl)) else {
            return Default::default();
        };
        let index = numbered.index();
        let place = match (home.scope.kind, home.anchor) {
            _ if numbered.kind != Kind::Closure => [decl.at, 0],
            (DeclKind::Function, Anchor::DefaultArgument(parameter)) => [parameter, index],
            (DeclKind::Function, _) => [u32::MAX, index],
            (DeclKind::Class, _) => [index, decl.at],
            _ => [decl.at, 0],
        };
        let owner = if let Anchor::Initializer(owner) = home.anchor {
            spell(owner)
        } else {
            String::new()
        };
        (place, owner, index)
    }
}
