//! Statements. Their shape needs no lookup, so a whole block is parsed at once, down to its simple statements.

use usn_base::Span;

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub span: Span,
}

impl Stmt<'_> {
    /// The parentheses of a selection, a `while` or an ordinary `for`.
    pub fn head(&self) -> Option<Head> {
        match self.kind {
            StmtKind::If(&If { head, .. }) | StmtKind::Switch { head, .. } | StmtKind::Loop { head, .. } => Some(head),
            _ => None,
        }
    }
}

/// A span called *simple* holds a declaration or an expression, without its `;`, for `Parser::block_declaration`.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    /// `;`, or an `asm` statement.
    Empty,
    Simple(Span),
    /// The inside of the braces, for `Parser::block`.
    Compound(Span),
    If(&'a If<'a>),
    Switch {
        head: Head,
        body: &'a Stmt<'a>,
    },
    /// `while` and `for`. The step is an expression.
    Loop {
        head: Head,
        step: Option<Span>,
        body: &'a Stmt<'a>,
    },
    Do {
        body: &'a Stmt<'a>,
        condition: Span,
    },
    RangeFor(&'a RangeFor<'a>),
    /// `case value:` or GNU `case value ... last:`. A label is a statement of its own, before the one it marks.
    Case {
        value: Span,
        last: Option<Span>,
    },
    Default,
    Label,
    Break,
    Continue,
    Goto,
    /// For `Parser::expression`.
    Return(Option<Span>),
    CoReturn(Option<Span>),
    /// The labels before a substatement, and then the statement: `switch (x) case 1: f();`.
    Labelled(&'a [Stmt<'a>]),
    Try {
        body: Span,
        handlers: &'a [Handler],
    },
}

#[derive(Clone, Copy, Debug)]
pub struct If<'a> {
    pub is_constexpr: bool,
    pub head: Head,
    pub then: &'a Stmt<'a>,
    pub otherwise: Option<&'a Stmt<'a>>,
}

/// The declaration is for `Parser::declaration`, and the range for `Parser::expression`.
#[derive(Clone, Copy, Debug)]
pub struct RangeFor<'a> {
    pub init: Option<Span>,
    pub declaration: Span,
    pub range: Span,
    pub body: &'a Stmt<'a>,
}

/// The parentheses of a selection or a loop. Both parts are simple.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub init: Option<Span>,
    pub condition: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct Handler {
    /// For `Parser::declaration`; absent for `...`.
    pub declaration: Option<Span>,
    /// The inside of the braces.
    pub body: Span,
}
