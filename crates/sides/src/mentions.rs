//! The declarations that a type's mangled name mentions, and what follows from them.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use usn_model::{
    AddressBase, Answer, Arg, Args, Decl, DeclFlags, DeclKind, Name, Program, TemplateName, Type, TypeKind, Value,
    flattened,
};

/// Which files can have a type.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Linkage {
    /// Any number, and it is the same type in all.
    Shared,
    /// One file of a program: it is local to a function that is neither inline nor static.
    Single,
    /// Each file has its own.
    Internal,
}

/// Each declaration once, outermost type first.
pub fn of<'a>(program: &dyn Program<'a>, ty: Type<'a>) -> Answer<'a, Vec<Decl<'a>>> {
    let mut walk = Walk {
        program,
        seen: FxHashSet::default(),
        found: Vec::new(),
    };
    walk.ty(ty)?;
    Ok(walk.found)
}

/// The declaration, and those that its name mentions.
pub fn of_decl<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, Vec<Decl<'a>>> {
    let mut walk = Walk {
        program,
        seen: FxHashSet::default(),
        found: Vec::new(),
    };
    walk.decl(decl)?;
    Ok(walk.found)
}

pub fn is_local_or_unnamed(decl: Decl<'_>) -> bool {
    matches!(decl.kind, DeclKind::Class | DeclKind::Enum)
        && (decl.name == Name::Unnamed || decl.parent.is_some_and(Decl::is_function))
}

pub fn is_anonymous_namespace(decl: Decl<'_>) -> bool {
    decl.kind == DeclKind::Namespace && decl.name == Name::Unnamed && decl.parent.is_some()
}

/// The linkage of what mentions these declarations.
pub fn linkage(mentions: &[Decl<'_>]) -> Linkage {
    let is_static = |decl: &Decl<'_>| {
        decl.has(DeclFlags::STATIC) && decl.parent.is_some_and(|parent| parent.kind == DeclKind::Namespace)
    };
    let is_single = |decl: &Decl<'_>| {
        decl.kind == DeclKind::Function
            && !decl.has(DeclFlags::INLINE | DeclFlags::CONSTEXPR)
            && decl
                .ancestors()
                .all(|outer| outer.specializes.is_none() && !outer.is_closure())
    };
    if mentions
        .iter()
        .any(|decl| is_anonymous_namespace(*decl) || is_static(decl))
    {
        Linkage::Internal
    } else if mentions.iter().any(is_single) {
        Linkage::Single
    } else {
        Linkage::Shared
    }
}

struct Walk<'a, 'p> {
    program: &'p dyn Program<'a>,
    seen: FxHashSet<Decl<'a>>,
    found: Vec<Decl<'a>>,
}

impl<'a> Walk<'a, '_> {
    #[usn_base::recursive]
    fn ty(&mut self, ty: Type<'a>) -> Answer<'a, ()> {
        match ty.kind {
            TypeKind::Class(decl) | TypeKind::Enum(decl) => self.decl(decl),
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Array(inner, _) => self.ty(inner),
            TypeKind::MemberPointer { class, pointee } => [class, pointee].into_iter().try_for_each(|ty| self.ty(ty)),
            TypeKind::Function(function) => function
                .parameters
                .iter()
                .chain([&function.result])
                .try_for_each(|ty| self.ty(*ty)),
            _ => Ok(()),
        }
    }

    #[usn_base::recursive]
    fn decl(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        if !self.seen.insert(decl) {
            return Ok(());
        }
        self.found.push(decl);
        if let Some((_, args)) = decl.specializes {
            self.args(args)?;
        } else if decl.kind == DeclKind::Function {
            self.program
                .signature(decl)?
                .parameters
                .iter()
                .try_for_each(|ty| self.ty(*ty))?;
        }
        decl.parent.map_or(Ok(()), |parent| self.decl(parent))
    }

    fn args(&mut self, args: Args<'a>) -> Answer<'a, ()> {
        for arg in flattened(args) {
            match arg {
                Arg::Type(ty) => self.ty(ty)?,
                Arg::Template(&TemplateName::Decl(template)) => self.decl(template)?,
                Arg::Value(constant) => match constant.value {
                    Value::Address(address) if let AddressBase::Decl(decl) = address.base => self.decl(decl)?,
                    _ => self.ty(constant.ty)?,
                },
                _ => {}
            }
        }
        Ok(())
    }
}
