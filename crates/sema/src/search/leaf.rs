//! The innermost declaration of a namespace or a class that holds a token.

use crate::classes::ClassIndex;
use crate::lookup::Item;
use crate::prelude::*;

/// A declaration within the classes around it.
pub(super) struct Leaf<'a> {
    pub item: &'a Item<'a>,
    /// Outermost first, and then the declaration itself.
    pub path: Few<&'a Entry<'a>>,
}

impl<'a> Leaf<'a> {
    pub fn of(item: &'a Item<'a>) -> Self {
        Self { item, path: Few::from_slice(&[item.entry]) }
    }

    pub fn entry(&self) -> &'a Entry<'a> {
        self.path[self.path.len() - 1]
    }

    /// It has a body, or is defaulted outside its class.
    pub fn defines_function(&self, sema: &Sema<'a>) -> bool {
        let entry = self.entry();
        entry.body.is_some() || entry.qualifier.is_some() && sema.is_defaulted_entry(entry)
    }

    pub fn is_templated(&self) -> bool {
        self.path.iter().any(|entry| {
            entry.flags.contains(EntryFlags::AUTO_PARAMETER)
                || entry.heads.iter().any(|head| !head.parameters.is_empty())
        })
    }
}

/// The innermost declarations that hold a position. Several declarators can share one.
pub(super) fn leaves_at<'a>(sema: &Sema<'a>, at: Pos) -> Answer<'a, Few<Leaf<'a>>> {
    let mut found = Few::new();
    for item in sema.items_at(at) {
        leaves(sema, Leaf::of(item), Some(at), &mut |leaf| found.push(leaf))?;
    }
    Ok(found)
}

/// Descends through classes to the declarations that hold a position, or to all of them.
pub(super) fn leaves<'a>(
    sema: &Sema<'a>,
    leaf: Leaf<'a>,
    at: Option<Pos>,
    found: &mut dyn FnMut(Leaf<'a>),
) -> Answer<'a, ()> {
    let entry = leaf.entry();
    let index: &ClassIndex<'a> = match entry.body {
        Some(body) if entry.kind == EntryKind::Class && at.is_none_or(|at| body.contains(at)) => {
            sema.class_index(body, identifier(entry.key))?
        }
        _ => {
            found(leaf);
            return Ok(());
        }
    };
    for member in index.entries.iter().filter(|member| at.is_none_or(|at| member.span.contains(at))) {
        leaves(sema, Leaf { item: leaf.item, path: leaf.path.iter().copied().chain([member]).collect() }, at, found)?;
    }
    Ok(())
}

pub(super) fn identifier(key: Key) -> Option<Symbol> {
    if let Key::Identifier(name) = key { Some(name) } else { None }
}
