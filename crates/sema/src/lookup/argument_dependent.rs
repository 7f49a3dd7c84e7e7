//! Argument-dependent lookup, \[basic.lookup.argdep\].

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use usn_base::Pos;
use usn_model::{Answer, Arg, Decl, DeclFlags, DeclKind, TemplateName, Type, TypeKind, flattened};
use usn_syntax::index::{EntryFlags, EntryKind, Key};

use super::namespace;
use super::unqualified::{Gathered, LookupKind};
use crate::context::{Few, Scope, Sema};
use crate::value::Operand;
use crate::{classes, functions};

/// Adds the functions that the arguments' namespaces and classes declare. A template is instantiated after
/// the declarations that it needs, so in one there is no horizon.
pub(crate) fn add_associated<'a>(
    sema: &Sema<'a>,
    key: Key,
    arguments: &[Operand<'a>],
    at: Pos,
    scope: Scope<'a>,
    functions: &mut Vec<Decl<'a>>,
) -> Answer<'a, ()> {
    let horizon = if scope.is_templated { Pos::MAX } else { at };
    let mut homes: SmallVec<[Decl<'a>; 32]> = SmallVec::new();
    let mut types: Few<Type<'a>> = Few::new();
    for argument in arguments {
        match argument {
            Operand::Expr(argument) => types.push(argument.ty.bare()),
            Operand::Overloads(overloads) => {
                for &function in overloads
                    .functions
                    .iter()
                    .filter(|function| function.kind == DeclKind::Function)
                {
                    types.push(sema.store.function(*functions::signature(sema, function)?));
                }
            }
            Operand::List(_) => {}
        }
    }
    for ty in types {
        for home in associated(sema, ty)? {
            if !homes.contains(home) {
                homes.push(*home);
            }
        }
    }
    let known: FxHashSet<Decl<'a>> = if homes.is_empty() {
        FxHashSet::default()
    } else {
        functions.iter().copied().collect()
    };
    let mut gathered = Gathered::default();
    for home in homes {
        if home.kind == DeclKind::Namespace {
            namespace::gather(sema, home, key, horizon, LookupKind::Any, &mut gathered)?;
        } else if let Some(body) = classes::class_body(sema, home)? {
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
    functions.extend(
        gathered
            .functions
            .into_iter()
            .filter(|function| !known.contains(function)),
    );
    Ok(())
}

/// The associated classes, and the outermost namespace of each associated inline set.
fn associated<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    if ty.builtin().is_some() {
        return Ok(&[]);
    }
    sema.lookup.associated.get_reentrant(ty, || {
        let mut homes = Vec::new();
        let mut inner: Few<Type<'a>> = Few::new();
        match ty.kind {
            TypeKind::Pointer(ty)
            | TypeKind::LvalueReference(ty)
            | TypeKind::RvalueReference(ty)
            | TypeKind::Array(ty, _) => inner.push(ty),
            TypeKind::MemberPointer { class, pointee } => inner.extend([class, pointee]),
            TypeKind::Function(function) => inner.extend(function.parameters.iter().copied().chain([function.result])),
            TypeKind::Enum(enumeration) => add_surroundings(enumeration, &mut homes),
            TypeKind::Class(class) => {
                add_surroundings(class, &mut homes);
                if !class.has(DeclFlags::CLOSURE)
                    && !sema.info(class).class.is_busy()
                    && classes::is_complete(sema, class)?
                {
                    homes.push(class);
                    for base in classes::all_bases(sema, class)? {
                        homes.push(base.class);
                        add_surroundings(base.class, &mut homes);
                    }
                }
                for arg in flattened(class.specializes.map_or(&[], |(_, args)| args)) {
                    match arg {
                        Arg::Type(ty) => inner.push(ty),
                        Arg::Template(&TemplateName::Decl(template)) => add_surroundings(template, &mut homes),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        for ty in inner {
            homes.extend(associated(sema, ty.bare())?);
        }
        let mut seen = FxHashSet::default();
        homes.retain(|&home| seen.insert(home));
        Ok(sema.slice(&homes))
    })
}

fn add_surroundings<'a>(decl: Decl<'a>, homes: &mut Vec<Decl<'a>>) {
    homes.extend(decl.class().filter(|class| !class.has(DeclFlags::CLOSURE)));
    homes.extend(
        decl.ancestors()
            .find(|outer| outer.kind == DeclKind::Namespace && !outer.has(DeclFlags::INLINE)),
    );
}
