//! The instantiation backtrace, \[temp.inst\]. Only a failure or a kernel keeps one, so a level stays out of the arena
//! until it is asked for.
//!
//! ```cpp
//! template <class T> void f() { g<T>(); }  // within `g<int>`, the levels are `f<int>` and `g<int>`
//! ```

use std::cell::RefCell;

use bumpalo::Bump;
use usn_base::Pos;
use usn_model::{Decl, Frame};

#[derive(Clone, Copy)]
pub(crate) struct Level<'a> {
    pub decl: Decl<'a>,
    pub at: Pos,
    pub depth: u32,
}

#[derive(Default)]
pub(crate) struct Backtrace<'a> {
    /// Outermost first.
    levels: RefCell<Vec<Level<'a>>>,
    /// The frames of as many of the outer levels as were asked for.
    kept: RefCell<Vec<&'a Frame<'a>>>,
}

impl<'a> Backtrace<'a> {
    pub fn innermost(&self) -> Option<Level<'a>> {
        self.levels.borrow().last().copied()
    }

    /// The innermost frame, which outlives its level.
    pub fn keep(&self, arena: &'a Bump) -> Option<&'a Frame<'a>> {
        let mut kept = self.kept.borrow_mut();
        for &Level { decl, at, depth } in &self.levels.borrow()[kept.len()..] {
            let outer = kept.last().copied();
            kept.push(arena.alloc(Frame { decl, at, depth, outer }));
        }
        kept.last().copied()
    }

    pub(super) fn enter(&self, level: Level<'a>) {
        self.levels.borrow_mut().push(level);
    }

    pub(super) fn leave(&self) {
        let mut levels = self.levels.borrow_mut();
        levels.pop();
        self.kept.borrow_mut().truncate(levels.len());
    }
}
