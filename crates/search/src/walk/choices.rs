//! The choices among ways that each lose nothing. They bear on speed alone.
//!
//! ```cpp
//! template <class T> void Grid<T>::swap(Grid &) { launch<T>(); } // follow every `swap`, or every `Grid`?
//! ```

use usn_base::Symbol;

use super::{Call, Mention, Walk};
use crate::Leaf;
use crate::classes::ClassName;
use crate::route::{Name, Route};
use crate::scope::{Home, library};

/// Each copies the walk.
const TRIALS: usize = 32;

/// How far calls are followed by name before their argument's class is preferred.
const TRIAL_STEPS: usize = 300;

/// Each name goes through all the mentions of its spelling, so from so many on one name stands for the rest.
const MANY_HOMONYMS: usize = 100;

const CARRIER_WEIGHT: usize = 8;

/// Beyond so many, the declarations that hold the mentions are counted in their place.
const COUNTED_MENTIONS: usize = 1000;

/// From so many on, following a class costs less than following its member's name.
const MANY_MENTIONS: usize = 12;

impl<'a> Walk<'_, 'a> {
    /// About how many mentions a route adds.
    pub(super) fn cost(&self, route: &Route<'a>, leaf: &Leaf<'a>) -> usize {
        let mentions = |name: Symbol| self.index.occurrences().of(name).len();
        match route {
            Route::Name(name) if self.known_name(*name).is_some() => 0,
            // Thousands of launches in one function are followed all at once.
            Route::Name(name) if mentions(name.symbol) > COUNTED_MENTIONS => {
                self.scopes.holders(name.symbol).max(COUNTED_MENTIONS)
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

    /// A member's class, where following that costs less than following these mentions of its name.
    ///
    /// A name such as `swap` mostly means other members: in code that stands before the class, and in the templates of
    /// another library, which would all become relevant for whatever arguments.
    pub(super) fn cheaper_class(&self, name: Name<'a>, mentions: &[Mention<'a>]) -> Option<Leaf<'a>> {
        let Home::Class(Some(class)) = name.home else {
            return None;
        };
        let is_around = |leaf: &Leaf<'a>| leaf.entry().at == name.since && leaf.name() == Some(class);
        let class = Leaf::at(self.index, name.since).into_iter().find(is_around)?;
        let is_foreign = |Mention { leaf, .. }: &Mention<'a>| {
            leaf.is_templated() && library(leaf.namespace) != library(class.namespace)
        };
        let earlier = mentions.partition_point(|mention| mention.at < name.since);
        (earlier >= MANY_MENTIONS || class.is_templated() && mentions.iter().any(is_foreign)).then_some(class)
    }

    /// Follows the waiting calls that need each class: by name if that soon ends, and otherwise by letting the class carry.
    pub(super) fn follow_calls(&mut self) {
        for round in 0.. {
            let Some(&Call { class, .. }) = self.calls.first().filter(|_| !self.has_unknown_shape) else {
                return;
            };
            let may_try = round < TRIALS && !self.carries(class);
            let is_taken = |call: &mut Call<'a>| call.class == class || round >= TRIALS;
            let calls: Vec<_> = self.calls.extract_if(.., is_taken).collect();
            if may_try && let Some(finished) = self.followed_by_name(&calls) {
                *self = finished;
                continue;
            }
            for Call { mention, class, target } in calls {
                self.relevance.mark_token(mention.at);
                self.link_classes(class, target);
            }
            self.go_on(usize::MAX);
        }
    }

    fn followed_by_name(&self, calls: &[Call<'a>]) -> Option<Self> {
        let mut trial = self.clone();
        calls.iter().for_each(|call| trial.add_use(call.target, &call.mention));
        trial.go_on(TRIAL_STEPS).then_some(trial)
    }

    /// Whether such a class carries already.
    pub(super) fn carries(&self, class: ClassName<'a>) -> bool {
        self.carrier_names.contains(&class)
    }

    /// The name itself, or one that has its mentions and more.
    pub(super) fn name_to_follow(&self, name: Name<'a>) -> Name<'a> {
        match self.homonyms.get(&name.symbol) {
            Some(&count) if count >= MANY_HOMONYMS && self.known_name(name).is_none() => name.widest(),
            _ => name,
        }
    }
}
