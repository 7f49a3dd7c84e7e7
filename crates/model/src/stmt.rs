//! Typed statements. Each is typed only when [`Program::statement`](crate::Program::statement) is asked for it.

use crate::{Decl, Expr};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct StmtId(pub u32);

#[derive(Clone, Copy, Debug)]
pub enum Stmt<'a> {
    /// Also an empty statement, the taken side of `if constexpr`, and a `try` block without its handlers.
    Block(&'a [StmtId]),
    Expr(&'a Expr<'a>),
    /// Variables, each with its [`Program::initializer`](crate::Program::initializer).
    Declare(&'a [Decl<'a>]),
    If {
        init: Option<StmtId>,
        condition: Condition<'a>,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// The labels that it jumps to are statements of `body` or of what that holds.
    Switch {
        init: Option<StmtId>,
        condition: Condition<'a>,
        body: StmtId,
    },
    /// Every loop. A range-based `for` declares its hidden variables in `init` and its own in `body`.
    Loop {
        init: Option<StmtId>,
        condition: Option<Condition<'a>>,
        step: Option<&'a Expr<'a>>,
        body: StmtId,
        tests_first: bool,
    },
    /// The first and the last value of the label.
    Case(i128, i128),
    Default,
    Break,
    Continue,
    Goto,
    /// It initializes the result, so it is a glvalue if that is a reference.
    Return(Option<&'a Expr<'a>>),
}

#[derive(Clone, Copy, Debug)]
pub struct Condition<'a> {
    /// Declared anew each time, before the test.
    pub variable: Option<Decl<'a>>,
    /// A `bool`, or for `switch` an integer or an enumeration.
    pub test: &'a Expr<'a>,
}
