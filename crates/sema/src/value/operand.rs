//! \[over.over\] and \[dcl.init.list\]: operands that have no type until it is known what they initialize.
//!
//! ```cpp
//! void f(int); void f(long); void take(void (*)(long), int (&&)[2]);
//! void use() { take(f, {1, 2}); }  // an overload set and a braced list
//! ```

use usn_base::{Pos, Symbol};
use usn_model::{Decl, Expr};
use usn_syntax::index::Key;

use crate::context::Site;
use crate::templates::Written;

#[derive(Clone, Copy)]
pub(crate) enum Operand<'a> {
    Expr(&'a Expr<'a>),
    Overloads(&'a Overloads<'a>),
    List(&'a List<'a>),
}

impl<'a> Operand<'a> {
    pub fn expr(self) -> Option<&'a Expr<'a>> {
        if let Self::Expr(expr) = self { Some(expr) } else { None }
    }
}

impl<'a> From<&'a Expr<'a>> for Operand<'a> {
    fn from(expr: &'a Expr<'a>) -> Self {
        Self::Expr(expr)
    }
}

/// The two operands of a built-in operator.
pub(crate) type Pair<'a> = (&'a Expr<'a>, &'a Expr<'a>);

/// The functions that a name stands for.
#[derive(Clone, Copy)]
pub(crate) struct Overloads<'a> {
    pub functions: &'a [Decl<'a>],
    /// The template arguments that follow the name.
    pub explicit: Option<&'a [Written<'a>]>,
    pub object: Option<&'a Expr<'a>>,
    /// The naming class, in which they were looked up, \[class.access.base\].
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
    /// Those of each element, or none at all if no element has any.
    pub designators: &'a [&'a [Designator]],
    pub at: Pos,
}

/// `.field`, or the first and the last index of `[first ... last]`.
#[derive(Clone, Copy)]
pub(crate) enum Designator {
    Field(Symbol),
    Elements(i128, i128),
}

impl<'a> List<'a> {
    pub fn new(elements: &'a [Operand<'a>], at: Pos) -> Self {
        let designators = &[];
        Self {
            elements,
            designators,
            at,
        }
    }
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

/// The operands of a call of a function whose first parameter is its object.
pub(crate) fn with_object<'a>(object: &'a Expr<'a>, operands: &[Operand<'a>]) -> Vec<Operand<'a>> {
    [&[Operand::Expr(object)], operands].concat()
}
