//! Finds out, in one reading, which other compilations of the file would give the same tokens.
//!
//! The compilations for several architectures differ in a few macros, and code seldom tells them apart:
//!
//! ```cpp
//! #if __CUDA_ARCH__ >= 600   // holds for sm_70 and for sm_80, so one reading serves both
//! int arch = __CUDA_ARCH__;  // tells them apart
//! ```
//!
//! Those macros are watched. A condition that reads one is evaluated again with each variant's definitions, and any
//! other use sets aside the variants that define it otherwise. The cache stands in for such a segment only where
//! the same variants are watched.

use serde::{Deserialize, Serialize};
use usn_base::Symbol;
use usn_toolchain::fingerprint;

use super::{ANY, Access, MacroTable, UNDEFINED, WATCHED};

/// How a watched macro is used.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TouchKind {
    /// It is expanded, if it is defined.
    Value,
    /// `#ifdef` or `defined`.
    Existence,
    /// `#define` or `#undef`.
    Change,
}

/// A use of a watched macro, with the definition that it had, or was given.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Touch {
    pub name: Symbol,
    pub definition: u32,
    pub kind: TouchKind,
}

/// A macro that some variant defines otherwise.
#[derive(Clone, Hash, Serialize, Deserialize)]
struct Watched {
    name: Symbol,
    /// Its definition in the compilation that is read. Once the code gives it another, all the variants have that.
    own: u32,
    /// Whether it is defined in some of the compilations only.
    is_optional: bool,
}

/// A variant that nothing has told apart so far.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Alike {
    index: usize,
    /// One for each watched macro.
    definitions: Vec<u32>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Variants {
    watched: Vec<Watched>,
    alike: Vec<Alike>,
    /// The uses of watched macros that have not been judged yet.
    pub touches: Vec<Touch>,
    /// A use in the current segment could have told a variant apart.
    pub was_tested: bool,
}

impl Variants {
    /// Whether such a use of a macro could tell a variant apart, or change what a later one tells.
    fn is_telling(&self, name: Symbol, kind: TouchKind) -> bool {
        let watched = self.watched.iter().find(|watched| watched.name == name);
        watched.is_some_and(|watched| kind != TouchKind::Existence || watched.is_optional)
    }

    /// Sets aside the variants for which a use of a macro comes out otherwise.
    fn sift(&mut self, touch: Touch) {
        let Some(at) = self.watched.iter().position(|watched| watched.name == touch.name) else {
            return;
        };
        let own = self.watched[at].own;
        if touch.definition != own {
            return;
        }
        self.alike.retain(|variant| match touch.kind {
            TouchKind::Value => variant.definitions[at] == own,
            TouchKind::Existence => (variant.definitions[at] == UNDEFINED) == (own == UNDEFINED),
            // After an `#undef` that changes nothing here, a variant's definition would seem to hold still.
            TouchKind::Change => own != UNDEFINED || variant.definitions[at] == UNDEFINED,
        });
    }
}

impl MacroTable {
    /// Watches some macros, given the definitions that each variant has for them.
    pub fn watch_variants(&mut self, names: &[Symbol], variants: Vec<Vec<u32>>) {
        for (at, &name) in names.iter().enumerate() {
            let own = self.peek(name);
            let is_optional = own == UNDEFINED || variants.iter().any(|definitions| definitions[at] == UNDEFINED);
            self.variants.watched.push(Watched { name, own, is_optional });
            self.slot(name).noted = WATCHED;
        }
        let alike = |(index, definitions)| Alike { index, definitions };
        self.variants.alike = variants.into_iter().enumerate().map(alike).collect();
    }

    /// The indices of the variants that no use of a macro has told apart.
    pub fn alike_variants(&self) -> impl Iterator<Item = usize> {
        self.variants.alike.iter().map(|variant| variant.index)
    }

    /// Judges the uses of watched macros since the last condition.
    pub fn sift_variants(&mut self) {
        if self.variants.touches.is_empty() {
            return;
        }
        for touch in self.take_telling_touches() {
            self.variants.sift(touch);
        }
        self.stop_watching_if_none_is_alike();
    }

    fn stop_watching_if_none_is_alike(&mut self) {
        if self.variants.alike.is_empty() {
            for watched in std::mem::take(&mut self.variants.watched) {
                self.slot(watched.name).noted = 0;
            }
        }
    }

    /// Takes out the variants for which the condition that was just read may come out otherwise.
    pub fn take_variants_in_doubt(&mut self) -> Vec<Alike> {
        if self.take_telling_touches().is_empty() {
            return Vec::new();
        }
        std::mem::take(&mut self.variants.alike)
    }

    /// Puts a variant's definitions in force, and gives those that they replace.
    pub fn enter_variant(&mut self, variant: &Alike) -> Vec<Access> {
        let mut replaced = Vec::new();
        for (watched, &other) in self.variants.watched.iter().zip(&variant.definitions) {
            let (name, definition) = (watched.name, watched.own);
            if self.peek(name) == definition {
                self.slots[name.index()].definition = other;
                replaced.push(Access { name, definition });
            }
        }
        replaced
    }

    /// Undoes [`Self::enter_variant`], and keeps the variant if it is still alike.
    pub fn leave_variant(&mut self, replaced: Vec<Access>, alike: Option<Alike>) {
        for own in replaced {
            self.swap(own.name, own.definition);
        }
        self.variants.touches.clear();
        self.variants.alike.extend(alike);
    }

    /// Differs whenever the same text could set other variants aside. None if no variant is left.
    pub fn variants_state(&self) -> Option<u64> {
        let Variants { watched, alike, .. } = &self.variants;
        let in_force = || Vec::from_iter(watched.iter().map(|watched| self.peek(watched.name)));
        (!alike.is_empty()).then(|| fingerprint((watched, alike, in_force())))
    }

    /// The variants that are left, if the current segment has put them to a test.
    pub fn tested_variants(&self) -> Option<Vec<u32>> {
        let left = || self.alike_variants().map(|index| index as u32).collect();
        self.variants.was_tested.then(left)
    }

    /// Sets aside all others, as a stored segment did.
    pub fn keep_variants(&mut self, indices: &[u32]) {
        self.variants.touches.clear();
        let is_kept = |variant: &Alike| indices.contains(&(variant.index as u32));
        self.variants.alike.retain(is_kept);
        self.stop_watching_if_none_is_alike();
    }

    fn take_telling_touches(&mut self) -> Vec<Touch> {
        let mut touches = std::mem::take(&mut self.variants.touches);
        touches.retain(|touch| self.variants.is_telling(touch.name, touch.kind));
        self.variants.was_tested |= !touches.is_empty();
        touches
    }

    /// Whether a stored segment that fits, with these reads, names that were no macros, and writes would put the variants to a
    /// test.
    pub fn could_tell_variants_apart(&self, reads: &[Access], plain_names: &[Symbol], writes: &[Access]) -> bool {
        if self.variants.alike.is_empty() {
            return false;
        }
        let kind = |read: &Access| match read.definition {
            ANY => TouchKind::Existence,
            _ => TouchKind::Value,
        };
        let reads = reads.iter().map(|read| (read.name, kind(read)));
        // The segment agrees with the table, so it can have missed only a macro that is not defined here.
        let undefined = self
            .variants
            .watched
            .iter()
            .filter(|it| self.peek(it.name) == UNDEFINED);
        let missed = undefined.filter(|it| plain_names.contains(&it.name));
        let misses = missed.map(|it| (it.name, TouchKind::Existence));
        let writes = writes.iter().map(|write| (write.name, TouchKind::Change));
        let is_telling = |(name, kind)| self.is_watched(name) && self.variants.is_telling(name, kind);
        reads.chain(misses).chain(writes).any(is_telling)
    }
}
