//! Bounds on the work that one unit can ask for. Each lies far above what real code needs.

use crate::prelude::*;

const DECLARATIONS: usize = 1_000_000;
/// Of the arena. This ends the work that makes few declarations, such as aliases that branch at every level.
const MEMORY_BYTES: usize = 1 << 30;
const PACK_ELEMENTS: i128 = 1 << 20;

/// The stack that an analysis must be given. It is only reserved: pages that are never reached cost nothing.
pub const STACK_BYTES: usize = 1 << 30;
/// The rest is for the recursions that do not look, such as those over one expression.
const USED_STACK_BYTES: usize = STACK_BYTES / 2;

/// What one level of `-ftemplate-depth` adds to a frame's depth.
const LEVEL: u32 = 4;

impl<'a> Sema<'a> {
    /// The depth of a new frame, if there is room for one.
    pub(crate) fn depth_of(&self, decl: Decl<'a>, at: Pos, outer: Option<&Frame<'a>>) -> Answer<'a, u32> {
        let depth = outer.map_or(0, |frame| frame.depth + nesting(frame.decl, decl));
        let message = if depth / LEVEL > self.dialect.limits.template_depth {
            "templates nest too deeply at `{}`; -ftemplate-depth raises the limit"
        } else if decl.id as usize > DECLARATIONS {
            "the limit of a million instantiated declarations is reached at `{}`"
        } else if self.arena.allocated_bytes() - self.arena.chunk_capacity() > MEMORY_BYTES {
            "the limit of 1 GiB for types and expressions is reached at `{}`"
        } else {
            return self.check_stack(at).map(|()| depth);
        };
        self.fatal(Code::Limit, at, message, decl)
    }

    /// Ends a recursion that passes through no frame, as in a class that contains itself.
    #[inline]
    pub(crate) fn check_stack(&self, at: Pos) -> Answer<'a, ()> {
        if stack_position().abs_diff(self.stack_start) <= USED_STACK_BYTES {
            return Ok(());
        }
        self.fatal(
            Code::Limit,
            at,
            "this nests too deeply or contains itself: the limit of 512 MiB of stack is reached",
            (),
        )
    }

    pub(crate) fn check_pack_length(&self, length: i128, at: Pos) -> Answer<'a, ()> {
        match length {
            ..0 => self.ill(at, "a sequence cannot have a negative length", ()),
            0..=PACK_ELEMENTS => Ok(()),
            _ => self.fatal(Code::Limit, at, "a pack or an integer sequence is limited to 1,048,576 elements", ()),
        }
    }
}

#[inline]
pub(crate) fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

/// What a question about `inner` adds to the depth of one about `outer`. A compiler instantiates a class together with
/// its members' declarations, and counts nothing outside templates; that counts a little here, to bound the stack.
fn nesting<'a>(outer: Decl<'a>, inner: Decl<'a>) -> u32 {
    use DeclKind::{AliasTemplate, ClassTemplate, Concept, FunctionTemplate, VariableTemplate};
    let specialization = |decl: Decl<'a>| decl.ancestors().find(|decl| decl.specializes.is_some());
    match specialization(inner) {
        _ if matches!(inner.kind, ClassTemplate | FunctionTemplate | VariableTemplate | AliasTemplate | Concept) => {
            LEVEL
        }
        None => 1,
        own if own == specialization(outer) => 0,
        Some(_) => LEVEL,
    }
}
