//! Lambdas, \[expr.prim.lambda\]: their closure types, captures and order.

mod captures;
mod closure;
mod local_types;
mod mangling_context;
mod numbering;
mod odr_use;
mod uncounted;

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use usn_base::{Pos, Symbol};
use usn_model::{Capture, Decl};

use self::captures::Captured;
use self::mangling_context::NumberingKey;
use self::uncounted::Uncounted;
use crate::context::{Scope, Table};

pub(crate) use self::captures::{capture_initializers, captures};
pub(crate) use self::closure::{
    call_operator, closure, closure_conversion, closure_pointer, enclosing_lambdas, init_captures, is_captureless,
    lambda, lookup_in_closure, lookup_init_capture,
};
pub(crate) use self::mangling_context::{numbering_context, siblings};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    closures: Table<'a, (Scope<'a>, Pos), Decl<'a>>,
    operators: RefCell<FxHashMap<Decl<'a>, Decl<'a>>>,
    init_captures: Table<'a, (Decl<'a>, Pos), &'a [Decl<'a>]>,
    /// A call operator's conversion to a pointer to it, and the way back.
    conversions: Table<'a, Decl<'a>, Decl<'a>>,
    converted: RefCell<FxHashMap<Decl<'a>, Decl<'a>>>,
    captured: Table<'a, Decl<'a>, &'a [Captured<'a>]>,
    captures: Table<'a, Decl<'a>, &'a [Capture<'a>]>,
    last_numbered: Table<'a, Symbol, Option<Pos>>,
    uncounted: OnceCell<Vec<Uncounted>>,
    siblings: Table<'a, NumberingKey<'a>, Option<&'a [Decl<'a>]>>,
}
