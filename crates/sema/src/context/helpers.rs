//! Small helpers that every part uses.

use std::cmp::Ordering;

use smallvec::SmallVec;
use usn_model::{Answer, Expr, Quals, Type};

use super::sema::Sema;

impl<'a> Sema<'a> {
    /// Collects answers into the arena, up to the first failure.
    pub(crate) fn try_slice<T: Copy>(&self, values: impl Iterator<Item = Answer<'a, T>>) -> Answer<'a, &'a [T]> {
        Ok(self.slice(&values.collect::<Answer<Few<_>>>()?))
    }

    pub(crate) fn const_reference(&self, ty: Type<'a>) -> Type<'a> {
        self.store.lvalue_reference(self.store.qualified(ty, Quals::CONST))
    }
}

/// A typed expression, or why there is none.
pub(crate) type ExprResult<'a> = Answer<'a, &'a Expr<'a>>;

/// A list that is usually short.
pub(crate) type Few<T> = SmallVec<[T; 8]>;

/// Whether a test holds for every item.
pub(crate) fn all<'a, T>(
    items: impl IntoIterator<Item = T>,
    mut test: impl FnMut(T) -> Answer<'a, bool>,
) -> Answer<'a, bool> {
    for item in items {
        if !test(item)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a test holds for some item.
pub(crate) fn any<'a, T>(
    items: impl IntoIterator<Item = T>,
    mut test: impl FnMut(T) -> Answer<'a, bool>,
) -> Answer<'a, bool> {
    Ok(!all(items, |item| Ok(!test(item)?))?)
}

/// The order of two things, given whether each is at least the other.
pub(crate) fn partial_order(is_at_least: bool, is_at_most: bool) -> Option<Ordering> {
    (is_at_least || is_at_most).then(|| is_at_least.cmp(&is_at_most))
}
