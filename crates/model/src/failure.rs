//! Why a query has no answer. Only a failure in the immediate context is a substitution failure, \[temp.deduct\].

use usn_base::{Code, Pos, Symbol};

use crate::{Decl, Type};

pub type Answer<'a, T> = Result<T, Failure<'a>>;

/// Only the first kind may ever be discarded: a gap taken for a substitution failure gives a plausible wrong name.
#[derive(Clone, Copy, Debug)]
pub enum Failure<'a> {
    /// The language rejects this, in the immediate context; or it is not a constant expression.
    IllFormed(&'a Fault<'a>),
    /// Not understood, past a limit, or an error outside the immediate context.
    Fatal(&'a Fault<'a>),
}

/// Cheap to make, since most are substitution failures that nobody reads.
#[derive(Clone, Copy, Debug)]
pub struct Fault<'a> {
    pub code: Code,
    pub at: Pos,
    /// The message, with `{}` where the subject goes.
    pub message: &'a str,
    pub subject: Subject<'a>,
    pub trace: Option<&'a Frame<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    None,
    Symbol(Symbol),
    Type(Type<'a>),
    Decl(Decl<'a>),
}

/// One step of an instantiation backtrace.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub decl: Decl<'a>,
    /// Where it was asked for, or else where it is declared.
    pub at: Pos,
    pub depth: u32,
    pub outer: Option<&'a Frame<'a>>,
}

impl<'a> Failure<'a> {
    pub fn fault(self) -> &'a Fault<'a> {
        let (Self::IllFormed(fault) | Self::Fatal(fault)) = self;
        fault
    }

    /// The failure as seen from outside its immediate context.
    pub fn hardened(self) -> Self {
        Self::Fatal(self.fault())
    }
}

/// Turns ill-formedness into `None`, as \[temp.deduct\] does, and passes on everything else.
pub fn attempt<'a, T>(answer: Answer<'a, T>) -> Answer<'a, Option<T>> {
    match answer {
        Ok(value) => Ok(Some(value)),
        Err(Failure::IllFormed(_)) => Ok(None),
        Err(fatal) => Err(fatal),
    }
}

impl From<()> for Subject<'_> {
    fn from((): ()) -> Self {
        Self::None
    }
}

impl From<Symbol> for Subject<'_> {
    fn from(symbol: Symbol) -> Self {
        Self::Symbol(symbol)
    }
}

impl<'a> From<Type<'a>> for Subject<'a> {
    fn from(ty: Type<'a>) -> Self {
        Self::Type(ty)
    }
}

impl<'a> From<Decl<'a>> for Subject<'a> {
    fn from(decl: Decl<'a>) -> Self {
        Self::Decl(decl)
    }
}
