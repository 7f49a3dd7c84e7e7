//! Operands that have no type yet: overload sets and braced lists.

use usn_base::{Pos, Symbol};
use usn_model::{Decl, Expr};
use usn_syntax::index::Key;

use crate::context::Site;
use crate::templates::Written;

/// An expression, or one of the two things that have no type until it is known what they initialize.
#[derive(Clone, Copy)]
pub(crate) enum Operand<'a> {
    Expr(&'a Expr<'a>),
    Overloads(&'a Overloads<'a>),
    List(&'a List<'a>),
}

/// The functions that a name stands for.
#[derive(Clone, Copy)]
pub(crate) struct Overloads<'a> {
    pub functions: &'a [Decl<'a>],
    pub explicit: Option<&'a [Written<'a>]>,
    pub object: Option<&'a Expr<'a>>,
    /// The class in which they were looked up.
    pub naming: Option<Decl<'a>>,
    pub is_qualified: bool,
    /// It has an `&` before it.
    pub is_address: bool,
    pub key: Key,
    pub site: Site<'a>,
}

/// A braced list.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    pub elements: &'a [Operand<'a>],
    /// One for each element, or none at all.
    pub designators: &'a [Option<Symbol>],
    pub at: Pos,
}

impl<'a> Overloads<'a> {
    pub fn new(functions: &'a [Decl<'a>], key: Key, site: Site<'a>) -> Self {
        Self {
            functions,
            explicit: None,
            object: None,
            naming: None,
            is_qualified: false,
            is_address: false,
            key,
            site,
        }
    }
}
