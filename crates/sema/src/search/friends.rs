//! \[temp.friend\] Friends that one class declares and a class template defines.
//!
//! A call finds only the declaration. The definition is instantiated if the function is used and some `Provider` is.
//!
//! ```cpp
//! struct Key { friend void start(Key); };
//! template <class T> struct Provider { friend void start(Key) { launch<T>(); } };
//! ```

use usn_model::{Answer, Decl, DeclKind};
use usn_syntax::index::{EntryFlags, EntryKind};

use super::walk::Searcher;
use crate::classes::{self, ClassBody};
use crate::{deduction, functions};

impl<'a> Searcher<'_, 'a> {
    /// Notes the friends that an instantiated class defines.
    pub fn note_friends(&mut self, body: &'a ClassBody<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        for (index, entry) in body.index.entries.iter().enumerate() {
            if entry.kind != EntryKind::Value || !entry.flags.contains(EntryFlags::FRIEND) || entry.body.is_none() {
                continue;
            }
            let friend = classes::member_decl(sema, body, index)?;

            // A use of an operator is followed only by the types of its operands.
            let is_operator = friend.identifier().is_none() && friend.kind == DeclKind::Function;
            if is_operator
                && !self.any_type_carries(functions::signature(sema, friend)?.parameters)?
                && !self.relevance.is_everything()
            {
                let message = "a friend operator that takes nothing of `{}` is not supported";
                return sema.gap(entry.at, message, body.class);
            }
            self.friends.push(friend);
        }
        Ok(())
    }

    /// The definitions of the functions that are used and were found only declared.
    pub fn used_friends(&mut self) -> Answer<'a, Vec<Decl<'a>>> {
        let (sema, mut used) = (self.sema, Vec::new());
        for &friend in &self.friends {
            for &declared in self.called.get(&(friend.parent, friend.name)).into_iter().flatten() {
                let primary = declared.template().unwrap_or(declared);
                if primary == friend
                    || functions::definition(sema, declared)?.is_some()
                    || !functions::is_same_function(sema, primary, friend)?
                {
                    continue;
                }
                used.push(match declared.specializes {
                    Some((_, args)) => deduction::function_specialization(sema, friend, args, declared.at)?,
                    None => friend,
                });
            }
        }
        Ok(used)
    }
}
