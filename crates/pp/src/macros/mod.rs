//! The macro table, \[cpp.scope\]. It also notes what a segment reads from it and writes to it, for the cache.

mod define;
mod history;
mod variants;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use usn_base::Symbol;
use usn_image::Column;

pub use self::define::{define, macro_name};
pub use self::history::MacroHistory;
use self::variants::{Touch, TouchKind, Variants};
use crate::lex::Token;

/// The number of no definition.
pub const UNDEFINED: u32 = 0;
/// In an [`Access`] that only asked whether the name is a macro: any definition will do.
const ANY: u32 = u32::MAX;

/// One `#define`. Its file and offset identify it, so it has one number however often it is read.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Definition {
    /// The fingerprint of the file.
    pub file: u64,
    pub offset: u32,
    pub name: Symbol,
    /// The replacement list, in [`Definitions::tokens`].
    pub start: u32,
    pub end: u32,
    /// With `...` counted.
    pub parameters: u16,
    pub is_function_like: u8,
    pub is_variadic: u8,
    /// Whether the replacement list has no parameter, `##` or `__VA_OPT__`.
    pub is_plain: u32,
}

/// Every definition that was met, in force or not. Numbers count from 1, and the builtin macros come first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Definitions {
    pub list: Column<Definition>,
    pub tokens: Column<Token>,
}

impl Definitions {
    #[inline]
    pub fn get(&self, number: u32) -> Definition {
        self.list[number as usize - 1]
    }

    pub fn first(&self, count: usize) -> Self {
        let list = self.list[..count].to_vec();
        Self {
            tokens: self.tokens[..list.last().map_or(0, |last| last.end as usize)]
                .to_vec()
                .into(),
            list: list.into(),
        }
    }
}

/// A name and the number of the definition that it had, or was given.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Access {
    pub name: Symbol,
    pub definition: u32,
}

/// In [`Slot::noted`], a watched macro. It is before every epoch, so no use of the macro takes the fast path.
const WATCHED: i32 = i32::MIN;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    definition: u32,
    /// The [`MacroTable::epoch`] in which the name was last noted; one less if only its being defined was.
    noted: i32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MacroTable {
    definitions: Definitions,
    /// By symbol.
    slots: Column<Slot>,
    /// By definition: whether it is being expanded.
    active: Column<u8>,
    /// The definitions by file and offset, filled when first needed.
    #[serde(skip)]
    numbers: FxHashMap<(u64, u32), u32>,
    #[serde(skip)]
    numbered: usize,
    pushed: FxHashMap<Symbol, Vec<u32>>,
    /// Zero while nothing is noted.
    epoch: i32,
    last_epoch: i32,
    reads: Vec<Access>,
    writes: Vec<Access>,
    variants: Variants,
    pub history: MacroHistory,
}

impl MacroTable {
    pub fn new(definitions: Definitions, symbol_count: usize) -> Self {
        let mut slots = Column::default();
        slots.fill_up_to(symbol_count);
        Self {
            active: vec![0; definitions.list.len() + 1].into(),
            slots,
            definitions,
            ..Self::default()
        }
    }

    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    /// Gives the definitions of one file to another that has the same text before `end`. The cache may have brought
    /// later ones along, which stay the old file's.
    pub fn move_definitions(&mut self, old_file: u64, new_file: u64, end: usize) {
        let is_shared = |it: &&mut Definition| it.file == old_file && (it.offset as usize) < end;
        for definition in self.definitions.list.iter_mut().filter(is_shared) {
            definition.file = new_file;
        }
    }

    pub fn finish(self) -> (Definitions, MacroHistory) {
        (self.definitions, self.history)
    }

    /// Whether a definition is being expanded.
    pub fn is_active(&self, number: u32) -> bool {
        self.active[number as usize] != 0
    }

    pub fn set_active(&mut self, number: u32, is_active: bool) {
        self.active[number as usize] = is_active.into();
    }

    #[inline(always)]
    fn slot(&mut self, name: Symbol) -> &mut Slot {
        if name.index() >= self.slots.len() {
            self.grow(name);
        }
        &mut self.slots[name.index()]
    }

    #[cold]
    fn grow(&mut self, name: Symbol) {
        self.slots.fill_up_to(name.index() + 1024);
    }

    /// The definition in force, or [`UNDEFINED`].
    #[inline(always)]
    pub fn definition_of(&mut self, name: Symbol) -> u32 {
        let epoch = self.epoch;
        let slot = self.slot(name);
        let definition = slot.definition;
        if slot.noted < epoch {
            if slot.noted == WATCHED {
                self.touch(name, definition, TouchKind::Value);
            } else {
                slot.noted = epoch;
                self.reads.push(Access { name, definition });
            }
        }
        definition
    }

    pub fn is_defined(&mut self, name: Symbol) -> bool {
        let epoch = self.epoch;
        let slot = self.slot(name);
        if slot.noted == WATCHED {
            let definition = slot.definition;
            self.touch(name, definition, TouchKind::Existence);
            return definition != UNDEFINED;
        }
        if slot.definition == UNDEFINED {
            return self.definition_of(name) != UNDEFINED;
        }
        if slot.noted + 1 < epoch {
            slot.noted = epoch - 1;
            self.reads.push(Access { name, definition: ANY });
        }
        true
    }

    pub fn set(&mut self, name: Symbol, definition: u32) {
        self.history.changes.push(Access { name, definition });
        if self.slot(name).noted == WATCHED {
            self.swap(name, definition);
            self.touch(name, definition, TouchKind::Change);
        } else {
            let noted = self.epoch;
            *self.slot(name) = Slot { definition, noted };
        }
        if self.epoch != 0 {
            self.writes.push(Access { name, definition });
        }
    }

    /// The definition in force, with no note taken.
    pub fn peek(&self, name: Symbol) -> u32 {
        self.slots.get(name.index()).map_or(UNDEFINED, |slot| slot.definition)
    }

    /// Gives the definition that was in force, with no note taken.
    pub fn swap(&mut self, name: Symbol, definition: u32) -> u32 {
        std::mem::replace(&mut self.slot(name).definition, definition)
    }

    #[inline]
    fn is_watched(&self, name: Symbol) -> bool {
        self.slots.get(name.index()).is_some_and(|slot| slot.noted == WATCHED)
    }

    /// Any other use than a test for existence is stored by the state of the variants.
    #[cold]
    fn touch(&mut self, name: Symbol, definition: u32, kind: TouchKind) {
        self.variants.touches.push(Touch { name, definition, kind });
        if kind == TouchKind::Existence && self.epoch != 0 {
            let definition = if definition == UNDEFINED { UNDEFINED } else { ANY };
            self.reads.push(Access { name, definition });
        }
    }

    /// The number of the definition at a place, if it has been read before.
    fn number_at(&mut self, file: u64, offset: u32) -> Option<u32> {
        for (index, definition) in self.definitions.list.iter().enumerate().skip(self.numbered) {
            self.numbers
                .insert((definition.file, definition.offset), index as u32 + 1);
        }
        self.numbered = self.definitions.list.len();
        self.numbers.get(&(file, offset)).copied()
    }

    pub fn add(&mut self, definition: Definition) -> u32 {
        self.definitions.list.push(definition);
        self.active.push(0);
        self.definitions.list.len() as u32
    }

    /// `#pragma push_macro`.
    pub fn push(&mut self, name: Symbol) {
        let definition = if self.is_watched(name) {
            self.peek(name)
        } else {
            self.definition_of(name)
        };
        self.pushed.entry(name).or_default().push(definition);
    }

    /// `#pragma pop_macro`.
    pub fn pop(&mut self, name: Symbol) {
        if let Some(definition) = self.pushed.get_mut(&name).and_then(Vec::pop) {
            self.set(name, definition);
        }
    }

    /// Starts `reads` and `writes` afresh. A read counts unless the name was written before it.
    pub fn start_noting(&mut self) {
        self.last_epoch += 2;
        self.epoch = self.last_epoch;
        self.reads.clear();
        self.writes.clear();
        self.variants.was_tested = false;
    }

    pub fn stop_noting(&mut self) {
        self.epoch = 0;
    }

    /// The reads and the writes.
    pub fn noted(&self) -> (&[Access], &[Access]) {
        (&self.reads, &self.writes)
    }

    /// Whether a noted read would give the same now.
    #[inline]
    pub fn agrees(&self, name: Symbol, definition: u32) -> bool {
        let now = self.peek(name);
        now == definition || (definition == ANY && now != UNDEFINED)
    }
}
