//! The hot tokens of a unit, and the declarations that hold them.

use super::leaf::{Leaf, leaves};
use crate::prelude::*;

#[derive(Default)]
pub(super) struct Heat<'a> {
    pub hot: Vec<u64>,
    pub is_everywhere: bool,
    pub active: FxHashSet<Symbol>,
    /// The active names that are the user's.
    pub own: FxHashSet<Symbol>,
    /// The hot declarations outside templates, in source order.
    pub roots: Vec<Leaf<'a>>,
    /// The user's templates with a hot body or initializer.
    pub patterns: Vec<Leaf<'a>>,
}

impl<'a> Heat<'a> {
    /// Every declaration outside templates is a root.
    pub fn everywhere(sema: &Sema<'a>) -> Answer<'a, Self> {
        let mut roots = Vec::new();
        for item in sema.all_items() {
            leaves(sema, Leaf::of(item), None, &mut |leaf| roots.extend((!leaf.is_templated()).then_some(leaf)))?;
        }
        Ok(Self { is_everywhere: true, roots, ..Self::default() })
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

    /// Whether the text names an active class of the user's.
    pub fn has_own_class(&self, text: &[Symbol]) -> bool {
        !self.own.is_empty() && text.iter().any(|token| self.own.contains(token))
    }
}
