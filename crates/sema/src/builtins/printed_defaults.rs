//! \[Clang\] Which default template arguments the printed name of a class leaves out.
//!
//! An argument that equals a plain default is left out. If the default holds an expression or a dependent name, it is
//! left out only if the unit's first mention of that class did so. `usn` does not read mentions in order, so it answers
//! only where they all agree.
//!
//! ```cpp
//! template <class T, int = sizeof(T)> struct S; S<char, 1> *a; S<bool> *b;  // `S<char, 1>` and `S<bool>`
//! ```

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_model::{Answer, Arg, Args, Decl, Symbolic, TemplateName, TypeKind};
use usn_search::Leaf;
use usn_syntax::index::{Arity, Entry, EntryKind, Key};

use crate::context::{Few, Sema, Site};
use crate::{decls, templates};

#[derive(Default)]
pub(super) struct Mentions<'a> {
    /// For a class that was named with defaults, the fewest arguments that were written.
    fewest: RefCell<FxHashMap<Decl<'a>, usize>>,
    /// A class that was printed with an argument, its index, and the mentions of the template that do not write it.
    assumed: RefCell<Vec<(Decl<'a>, usize, Few<Pos>)>>,
    is_confirmed: Cell<bool>,
}

/// Notes that a class was named with fewer arguments than it has.
pub(crate) fn note_defaults<'a>(sema: &Sema<'a>, class: Decl<'a>, written: usize) {
    let mut fewest = sema.builtins.mentions.fewest.borrow_mut();
    let fewest = fewest.entry(class).or_insert(written);
    *fewest = written.min(*fewest);
}

/// Fails if a class was printed with an argument that some mention of it leaves out, or may. `is_read` says whether
/// the search has typed every instantiation of a token.
pub(crate) fn confirm_printed_defaults<'a>(sema: &Sema<'a>, is_read: impl Fn(Pos) -> bool) -> Answer<'a, ()> {
    let mentions = &sema.builtins.mentions;
    mentions.is_confirmed.set(true);
    for (class, index, omitting) in mentions.assumed.take() {
        let fewest = mentions.fewest.borrow().get(&class).copied();
        let is_omitted = fewest.is_some_and(|written| written <= index);
        if is_omitted || !omitting.iter().copied().all(&is_read) {
            let message = "how `__PRETTY_FUNCTION__` spells `{}` depends on which mention of it comes first";
            return sema.gap(omitting[0], message, class);
        }
    }
    Ok(())
}

pub(super) fn printed_arguments<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Option<Args<'a>>> {
    let Some((template, mut args)) = class.specializes else {
        return Ok(None);
    };
    let head = templates::template(sema, template)?;
    let site = Site::new(head.outer, template.at);
    while let Some((&last, before)) = args.split_last()
        && let Some((formals, _)) = templates::default_argument(sema, head, before.len())?
        && sema.probe(|| templates::missing_argument(sema, head, before, site))? == Some(last)
    {
        let own = templates::identity_arguments(sema, formals, head.outer.depth, 0);
        if !is_structural(templates::missing_argument(sema, head, &own[..before.len()], site)?) {
            match is_written(sema, class, before.len()) {
                Some(true) => break,
                Some(false) => {}
                None => return Ok(None),
            }
        }
        args = before;
    }
    Ok(Some(args))
}

/// Whether the mentions of a class write an argument. Where only some mentions of its template do, it is assumed.
fn is_written<'a>(sema: &Sema<'a>, class: Decl<'a>, index: usize) -> Option<bool> {
    let (name, mut has_writing, mut omitting) = (class.identifier()?, false, Few::new());
    for at in sema.occurrences().of(name) {
        let leaves = Leaf::at(sema, at);
        let is_own = |entry: &&Entry| entry.kind == EntryKind::Class && entry.key == Key::Identifier(name);
        let paths = leaves.iter().flat_map(|leaf| leaf.path.iter().copied());
        let around: Few<_> = paths.filter(is_own).collect();
        let is_declaration = |own: &&Entry| own.at == at && decls::template_head(own).is_some();
        match Arity::of_template_arguments(sema.tokens, at) {
            _ if around.iter().any(is_declaration) => {}
            Some(count) if count.least > index => has_writing = true,
            Some(count) if count.most <= index => omitting.push(at),
            // The injected name of the class.
            None if !around.is_empty() => {}
            _ => return None,
        }
    }
    if has_writing && !omitting.is_empty() {
        let mentions = &sema.builtins.mentions;
        (!mentions.is_confirmed.get()).then(|| mentions.assumed.borrow_mut().push((class, index, omitting)))?;
    }
    Some(has_writing)
}

/// Whether a default is made of parameters, class templates, pointers and references alone.
fn is_structural(pattern: Arg<'_>) -> bool {
    match pattern {
        _ if !pattern.is_dependent() => true,
        Arg::Symbolic(symbolic) => matches!(symbolic, Symbolic::Param(_)),
        Arg::Pack(elements) => elements.iter().copied().all(is_structural),
        Arg::Template(name) => matches!(name, TemplateName::Param(_)),
        _ => pattern.ty().is_some_and(|ty| match ty.kind {
            TypeKind::Specialization(_, args) => is_structural(Arg::Pack(args)),
            TypeKind::Param(_) => true,
            _ => (ty.pointee().or(ty.referent())).is_some_and(|it| is_structural(Arg::Type(it))),
        }),
    }
}
