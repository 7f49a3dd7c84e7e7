//! Where CUDA and HIP code runs, and what a definition does there.

use usn_base::{Pos, Side};

use crate::{Answer, Decl, Expr};

/// The target of a function, or the memory that a variable with static storage is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Space {
    Host,
    Device,
    HostDevice,
    Global,
}

impl Space {
    /// Whether this side's compilation makes code of its body or its initializer.
    pub fn is_on(self, side: Side) -> bool {
        self == Self::HostDevice || (self == Self::Host) == (side == Side::Host)
    }
}

/// A function or a variable that is defined outside templates, or explicitly instantiated.
#[derive(Clone, Copy, Debug)]
pub struct Defined<'a> {
    pub decl: Decl<'a>,
    /// The compiler leaves it out unless something uses it.
    pub is_discardable: bool,
}

/// One declaration or full-expression of a definition. Each is typed apart, so that a failure hides no other.
#[derive(Clone, Debug)]
pub struct Action<'a> {
    pub at: Pos,
    /// It is what a special member does to its subobjects, and has no text.
    pub is_implied: bool,
    /// The variables that it declares, and all that it evaluates, their initializers included.
    pub parts: Answer<'a, (Vec<Decl<'a>>, Vec<&'a Expr<'a>>)>,
}
