//! Where a CUDA or HIP function runs, and how well it suits a caller.

mod extended;
mod targets;

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use usn_base::Pos;
use usn_model::{Decl, Space};

use crate::context::Table;

pub(crate) use self::extended::{
    extended_lambda_function, extended_lambda_trait, holds_owning_wrapper, wrapper_result,
};
pub(crate) use self::targets::{
    Caller, Preference, are_target_overloads, caller, has_bad_target, is_shared_capture, note_bad_target,
    note_shared_captures, preference, preferred, space,
};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    targets: Table<'a, Decl<'a>, Space>,
    bad_targets: RefCell<FxHashSet<(Decl<'a>, Pos)>>,
    /// Uses of constants that a lambda captures whichever function is chosen.
    shared_captures: RefCell<FxHashSet<(Decl<'a>, Pos)>>,
}
