//! An extended lambda as nvcc's host code knows it.
//!
//! The host compiler gets a wrapper in place of the closure, whose type holds a *tag*: the function around the lambda,
//! and a count. A name in which each such closure is written as a local class of that function, called after the count,
//! is the same on both sides exactly if the host's launch reaches the kernel.

use usn_model::{Answer, Decl};

use crate::{Writer, Written};

/// The class's name, before the count. `usn-printed` reads it.
const TAG_PREFIX: &str = "__nv_tag_";

#[derive(Clone, Copy, Debug)]
pub struct Tag<'a> {
    pub function: Decl<'a>,
    /// From 1.
    pub number: usize,
}

/// Gives the tag of a closure, if it is an extended lambda's.
pub type Tags<'m, 'a> = &'m dyn Fn(Decl<'a>) -> Answer<'a, Option<Tag<'a>>>;

impl<'a> Writer<'_, 'a> {
    pub(crate) fn tag(&mut self, tag: Tag<'a>) -> Written<'a> {
        self.enclosed("Z", |this| this.function_encoding(tag.function))?;
        self.source_text(&format!("{TAG_PREFIX}{}", tag.number));
        Ok(())
    }
}
