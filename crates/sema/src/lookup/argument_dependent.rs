//! Argument-dependent lookup, \[basic.lookup.argdep\]: an unqualified call also searches the namespaces and the friends
//! of the classes that are associated with its arguments' types.
//!
//! ```cpp
//! namespace n { struct A {}; template <class T> int f(T); }
//! template <class> struct B {}; int x = f(B<n::A>{});  // `n` is associated through a template argument
//! ```

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use usn_base::Pos;
use usn_model::{Answer, Arg, Decl, DeclFlags, DeclKind, TemplateName, Type, TypeKind, flattened};
use usn_syntax::index::{EntryFlags, EntryKind, Key};

use super::namespace;
use super::unqualified::{Gathered, LookupKind, Query};
use crate::context::{Few, Sema, Site};
use crate::value::Operand;
use crate::{classes, functions};

/// Adds the functions that the arguments' associated namespaces and classes declare. In a template, this finds later
/// declarations too, as lookup at the point of instantiation does, \[temp.dep.candidate\].
pub(crate) fn add_associated<'a>(
    sema: &Sema<'a>,
    key: Key,
    arguments: &[Operand<'a>],
    site: Site<'a>,
    functions: &mut Vec<Decl<'a>>,
) -> Answer<'a, ()> {
    let query = Query::any(key, if site.scope.is_templated { Pos::MAX } else { site.at });
    let mut entities: SmallVec<[Decl<'a>; 32]> = SmallVec::new();
    let mut types: Few<Type<'a>> = Few::new();
    for argument in arguments {
        match argument {
            Operand::Expr(argument) => types.push(argument.ty.bare()),
            Operand::Overloads(overloads) => {
                for &function in overloads.functions.iter().filter(|it| it.kind == DeclKind::Function) {
                    types.push(sema.store.function(*functions::signature(sema, function)?));
                }
            }
            Operand::List(_) => {}
        }
    }
    for ty in types {
        for entity in associated(sema, ty)? {
            if !entities.contains(entity) {
                entities.push(*entity);
            }
        }
    }

    let mut gathered = Gathered::default();
    for entity in entities {
        if entity.kind == DeclKind::Namespace {
            namespace::gather(sema, entity, query, &mut gathered)?;
        } else if let Some(body) = classes::class_body(sema, entity)? {
            for (index, entry) in body.index.named(key) {
                if entry.kind == EntryKind::Value
                    && entry.flags.contains(EntryFlags::FRIEND)
                    && !entry.flags.contains(EntryFlags::HAS_ARGUMENTS)
                    && entry.qualifier.is_none()
                {
                    gathered.add_decl(classes::member_decl(sema, body, index)?, LookupKind::Any);
                }
            }
        }
    }
    if !gathered.functions.is_empty() {
        let known: FxHashSet<_> = functions.iter().copied().collect();
        functions.extend(gathered.functions.into_iter().filter(|it| !known.contains(it)));
    }
    Ok(())
}

/// The associated classes, and the outermost namespace of each associated inline set.
fn associated<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    if ty.builtin().is_some() {
        return Ok(&[]);
    }
    sema.lookup.associated.get_reentrant(ty, || {
        let mut entities = Vec::new();
        let mut inner: Few<Type<'a>> = Few::new();
        match ty.kind {
            TypeKind::Pointer(ty)
            | TypeKind::LvalueReference(ty)
            | TypeKind::RvalueReference(ty)
            | TypeKind::Array(ty, _) => inner.push(ty),
            TypeKind::MemberPointer { class, pointee } => inner.extend([class, pointee]),
            TypeKind::Function(function) => inner.extend(function.parameters.iter().copied().chain([function.result])),
            TypeKind::Enum(enumeration) => add_enclosing(enumeration, &mut entities),
            TypeKind::Class(class) => {
                add_enclosing(class, &mut entities);
                if !class.is_closure() && !sema.info(class).class.is_busy() && classes::is_complete(sema, class)? {
                    entities.push(class);
                    for base in classes::all_bases(sema, class)? {
                        entities.push(base.class);
                        add_enclosing(base.class, &mut entities);
                    }
                }
                for arg in flattened(class.specializes.map_or(&[], |(_, args)| args)) {
                    match arg {
                        Arg::Type(ty) => inner.push(ty),
                        Arg::Template(&TemplateName::Decl(template)) => add_enclosing(template, &mut entities),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        for ty in inner {
            entities.extend(associated(sema, ty.bare())?);
        }
        let mut seen = FxHashSet::default();
        entities.retain(|&entity| seen.insert(entity));
        Ok(sema.slice(&entities))
    })
}

/// Adds the class of which `decl` is a member, and its innermost namespace that is not inline.
fn add_enclosing<'a>(decl: Decl<'a>, entities: &mut Vec<Decl<'a>>) {
    entities.extend(decl.class().filter(|class| !class.is_closure()));
    let is_associated = |outer: &Decl| outer.kind == DeclKind::Namespace && !outer.has(DeclFlags::INLINE);
    entities.extend(decl.ancestors().find(is_associated));
}
