//! Function bodies and their statements, \[stmt.stmt\].

mod range;
mod reach;
mod statement;
mod traversal;
mod walk;

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashSet;
use usn_base::{Pos, Symbol};
use usn_model::{Decl, Stmt, StmtId};
use usn_syntax::ast;

use self::range::Range;
use self::statement::Node;
use crate::context::{Scope, Table};

pub(crate) use self::range::range_element;
pub(crate) use self::reach::folded;
pub(crate) use self::statement::{local_variables, of, piece_declaration, statement, statement_expression, type_piece};
pub(crate) use self::traversal::{
    Subterm, has_lambda, late_parts, traverse, traverse_declaration, traverse_initializer,
};
pub(crate) use self::walk::{Piece, PieceKind, Reader, first_return, inner_scope, walk_block, walk_definition};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    scopes: Table<'a, (Scope<'a>, Pos), Scope<'a>>,
    branches: Table<'a, Scope<'a>, Option<bool>>,
    ids: Table<'a, (Scope<'a>, *const ast::Stmt<'a>), StmtId>,
    nodes: RefCell<Vec<Node<'a>>>,
    statements: Table<'a, StmtId, Stmt<'a>>,
    functions: Table<'a, Decl<'a>, Option<StmtId>>,
    ranges: Table<'a, StmtId, &'a Range<'a>>,
    noreturn: OnceCell<FxHashSet<Symbol>>,
}
