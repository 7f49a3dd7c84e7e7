//! The results of the `__nvvm_` functions, which the compiler declares for NVIDIA's instructions.

use Builtin::*;

use crate::prelude::*;

/// The endings by which loads and atomic operations say their type.
const ENDINGS: [(&str, Builtin); 12] = [
    ("c", Char),
    ("uc", UnsignedChar),
    ("s", Short),
    ("us", UnsignedShort),
    ("i", Int),
    ("ui", UnsignedInt),
    ("l", Long),
    ("ul", UnsignedLong),
    ("ll", LongLong),
    ("ull", UnsignedLongLong),
    ("f", Float),
    ("d", Double),
];

/// The others by how they start. The first that fits holds.
const BEGINNINGS: [(&str, Builtin); 5] = [
    ("read_ptx_sreg_clock64", LongLong),
    ("activemask fns match_ redux_sync_u vote_ballot", UnsignedInt),
    ("bar0_ getctarank read_ptx_sreg_ redux_sync_a redux_sync_m redux_sync_or redux_sync_xor", Int),
    ("is_explicit_cluster isspacep_ vote_", Bool),
    ("bar_ barrier_ cp_async_ fence_ membar_ memcpy memset", Void),
];

impl<'a> Sema<'a> {
    /// `name` is what follows `__nvvm_`.
    pub(super) fn ptx_result(&self, name: &str) -> Option<Type<'a>> {
        if !["ldg_", "ldu_", "atom_"].iter().any(|family| name.starts_with(family)) {
            let (_, result) =
                BEGINNINGS.iter().find(|(list, _)| list.split(' ').any(|start| name.starts_with(start)))?;
            return Some(self.builtin(*result));
        }
        let ending = name.rsplit('_').next()?;
        let (letters, lanes) = ending.split_at(ending.trim_end_matches(['2', '4']).len());
        let element = self.builtin(ENDINGS.iter().find(|(known, _)| *known == letters)?.1);
        let vector =
            |lanes| self.store.ty(TypeKind::Vector { element, length: Bound::Fixed(lanes), is_extended: true });
        Some(lanes.parse().map_or(element, vector))
    }
}
