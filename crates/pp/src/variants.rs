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
//! other use sets aside the variants that define it otherwise. The cache cannot stand in for such a segment.

use usn_base::{Symbol, SymbolClass};
use usn_toolchain::{Features, Variant};

use crate::engine::Preprocessor;
use crate::error::Outcome;
use crate::macros::{Touch, TouchKind, UNDEFINED};
use crate::token::Token;

/// A macro that some variant defines otherwise.
struct Watched {
    name: Symbol,
    /// Its definition in the compilation that is read. Once the code gives it another, all the variants have that.
    own: u32,
    /// Whether it is defined in some of the compilations only.
    is_optional: bool,
}

/// A variant that nothing has told apart so far.
struct Alike {
    index: usize,
    /// One for each watched macro.
    definitions: Vec<u32>,
}

#[derive(Default)]
pub struct Variants {
    watched: Vec<Watched>,
    alike: Vec<Alike>,
    /// The questions that were put to the compiler, such as `__has_builtin(x)`.
    pub questions: Vec<Symbol>,
}

impl Variants {
    pub fn any_is_alike(&self) -> bool {
        !self.alike.is_empty()
    }

    /// Whether such a use of a macro could tell a variant apart, or change what a later one tells.
    pub fn is_telling(&self, name: Symbol, kind: TouchKind) -> bool {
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

impl Preprocessor<'_> {
    /// Reads each variant's definitions, once the compilation's own are in force.
    pub fn watch_variants(&mut self, variants: &[Variant]) -> Outcome {
        let names = variants.iter().flat_map(|variant| &variant.macros);
        let mut names: Vec<Symbol> = names
            .map(|name| self.symbols.intern(name.as_bytes(), SymbolClass::Word))
            .collect();
        names.sort_unstable_by_key(|name| name.index());
        names.dedup();
        let own: Vec<u32> = names.iter().map(|&name| self.macros.peek(name)).collect();
        let mut alike = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            self.read_preamble("<built-in>", &variant.directives)?;
            let restore = |(&name, &own)| self.macros.swap(name, own);
            let definitions = names.iter().zip(&own).map(restore).collect();
            alike.push(Alike { index, definitions });
        }
        for (at, (name, own)) in names.into_iter().zip(own).enumerate() {
            let is_optional = own == UNDEFINED || alike.iter().any(|variant| variant.definitions[at] == UNDEFINED);
            self.variants.watched.push(Watched { name, own, is_optional });
            self.macros.watch(name, true);
        }
        self.variants.alike = alike;
        Ok(())
    }

    /// Judges the uses of watched macros since the last condition.
    pub fn sift_variants(&mut self) {
        if self.macros.touches.is_empty() {
            return;
        }
        self.take_telling_touches()
            .into_iter()
            .for_each(|touch| self.variants.sift(touch));
        if !self.variants.any_is_alike() {
            for watched in std::mem::take(&mut self.variants.watched) {
                self.macros.watch(watched.name, false);
            }
        }
    }

    /// Reads a condition, and sets aside the variants for which it comes out otherwise.
    pub fn holds_with_variants(&mut self, name: Token) -> Outcome<bool> {
        self.sift_variants();
        let (start, counter) = (self.frame.reader.at, self.builtins.counter);
        let holds = self.holds(name)?;
        if self.take_telling_touches().is_empty() {
            return Ok(holds);
        }
        let end = (self.frame.reader.at, self.builtins.counter);
        for variant in std::mem::take(&mut self.variants.alike) {
            (self.frame.reader.at, self.builtins.counter) = (start, counter);
            if self.holds_for(&variant, name)? == holds && self.builtins.counter == end.1 {
                self.variants.alike.push(variant);
            }
        }
        (self.frame.reader.at, self.builtins.counter) = end;
        self.macros.touches.clear();
        Ok(holds)
    }

    fn holds_for(&mut self, variant: &Alike, name: Token) -> Outcome<bool> {
        let mut replaced = Vec::new();
        for (watched, &definition) in self.variants.watched.iter().zip(&variant.definitions) {
            if self.macros.peek(watched.name) == watched.own {
                replaced.push((watched.name, self.macros.swap(watched.name, definition)));
            }
        }
        let holds = self.holds(name);
        for (name, own) in replaced {
            self.macros.swap(name, own);
        }
        holds
    }

    /// A segment that has one is not stored, since it would not be replayed.
    fn take_telling_touches(&mut self) -> Vec<Touch> {
        let mut touches = std::mem::take(&mut self.macros.touches);
        touches.retain(|touch| self.variants.is_telling(touch.name, touch.kind));
        if !touches.is_empty() {
            self.stop_recording();
        }
        touches
    }

    /// The indices of the variants that would have given the same tokens. Their compilers must also give the same
    /// answers as `told`, which knows this compilation's.
    pub fn alike_variants(&mut self, variants: &[Variant], told: &Features) -> Vec<usize> {
        self.sift_variants();
        self.variants
            .questions
            .sort_unstable_by_key(|question| question.index());
        self.variants.questions.dedup();
        let questions = self.variants.questions.iter();
        let questions: Vec<&str> = questions.map(|&question| self.symbols.text(question)).collect();
        let own = std::cell::LazyCell::new(|| told.certain_answers(&questions));
        let answers_alike = |&index: &usize| {
            let features = &variants[index].features;
            features.identity() == told.identity() || (own.is_some() && features.certain_answers(&questions) == *own)
        };
        let indices = self.variants.alike.iter().map(|variant| variant.index);
        indices.filter(answers_alike).collect()
    }
}
