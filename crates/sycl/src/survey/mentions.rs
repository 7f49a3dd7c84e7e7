//! The declarations that a type's mangled name mentions, and what follows from them.

use rustc_hash::FxHashSet;
use usn_base::Pos;
use usn_model::{
    AddressBase, Answer, Arg, Args, Decl, DeclFlags, DeclKind, Name, Program, TemplateName, Type, TypeKind, Value,
    flattened,
};

use crate::{Guard, Inquiry, Site};

/// A closure in a kernel's name.
#[derive(Debug)]
pub(crate) struct Closure {
    pub site: Site,
    /// The lambdas that give it its number: those before it that have its context and its signature.
    pub earlier: Vec<(Site, Option<Guard>)>,
}

/// Which files can have a type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Linkage {
    /// Any number, and it is the same type in all.
    Shared,
    /// One file of a program: it is local to a function that is neither inline nor static.
    Single,
    /// Each file has its own.
    Internal,
}

impl Closure {
    pub fn of<'a>(inquiry: &dyn Inquiry<'a>, closure: Decl<'a>) -> Answer<'a, Self> {
        let program = inquiry.program();
        let parameters = |closure| Ok(program.signature(program.call_operator(closure)?)?.parameters);
        let mut earlier = Vec::new();
        if !program.tokens().is_system(closure.at) {
            for &peer in program.peers(closure)?.iter().take_while(|peer| **peer != closure) {
                if parameters(peer)? == parameters(closure)? {
                    earlier.push((inquiry.site(peer.at), inquiry.guard(peer.at)));
                }
            }
        }
        Ok(Self { site: inquiry.site(closure.at), earlier })
    }
}

/// Each declaration once, outermost type first.
pub(super) fn of<'a>(program: &dyn Program<'a>, ty: Type<'a>) -> Answer<'a, Vec<Decl<'a>>> {
    let mut walk = Walk { program, seen: FxHashSet::default(), found: Vec::new() };
    walk.ty(ty)?;
    Ok(walk.found)
}

pub(super) fn of_decl<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, Vec<Decl<'a>>> {
    let mut walk = Walk { program, seen: FxHashSet::default(), found: Vec::new() };
    walk.decl(decl)?;
    Ok(walk.found)
}

/// Where the user defines the function object that a library's kernel holds: a lambda, or else a class.
pub(super) fn wrapped<'a>(program: &dyn Program<'a>, object: Type<'a>) -> Answer<'a, Option<Pos>> {
    let mut classes = Vec::from_iter(object.class());
    let (mut functor, mut next) = (None, 0);
    while let Some(&class) = classes.get(next) {
        let at = program.defined_at(class)?;
        if program.tokens().is_system(at) {
            for &field in program.fields(class)? {
                classes.extend(program.type_of(field)?.class().filter(|class| !classes.contains(class)));
            }
        } else if class.has(DeclFlags::CLOSURE) {
            return Ok(Some(at));
        } else if functor.is_none()
            && program.tokens().slice(super::definition_span(program, at)).windows(2).any(is_call_operator)
        {
            functor = Some(at);
        }
        next += 1;
    }
    Ok(functor)
}

fn is_call_operator(words: &[usn_base::Symbol]) -> bool {
    words == [usn_base::sym::OPERATOR, usn_base::sym::L_PAREN]
}

pub(super) fn is_local_or_unnamed(decl: Decl<'_>) -> bool {
    matches!(decl.kind, DeclKind::Class | DeclKind::Enum)
        && (decl.name == Name::Unnamed || decl.parent.is_some_and(Decl::is_function))
}

pub(super) fn is_anonymous_namespace(decl: Decl<'_>) -> bool {
    decl.kind == DeclKind::Namespace && decl.name == Name::Unnamed && decl.parent.is_some()
}

/// The linkage of what mentions these declarations.
pub(super) fn linkage(mentions: &[Decl<'_>]) -> Linkage {
    let is_static = |decl: &Decl<'_>| {
        decl.has(DeclFlags::STATIC) && decl.parent.is_some_and(|parent| parent.kind == DeclKind::Namespace)
    };
    let is_single = |decl: &Decl<'_>| {
        decl.kind == DeclKind::Function
            && !decl.has(DeclFlags::INLINE | DeclFlags::CONSTEXPR)
            && decl.ancestors().all(|outer| outer.specializes.is_none() && !outer.has(DeclFlags::CLOSURE))
    };
    if mentions.iter().any(|decl| is_anonymous_namespace(*decl) || is_static(decl)) {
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
    fn ty(&mut self, ty: Type<'a>) -> Answer<'a, ()> {
        match ty.kind {
            TypeKind::Class(decl) | TypeKind::Enum(decl) => self.decl(decl),
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Array(inner, _) => self.ty(inner),
            TypeKind::MemberPointer { class, pointee } => [class, pointee].into_iter().try_for_each(|ty| self.ty(ty)),
            TypeKind::Function(function) => {
                function.parameters.iter().chain([&function.result]).try_for_each(|ty| self.ty(*ty))
            }
            _ => Ok(()),
        }
    }

    fn decl(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        if !self.seen.insert(decl) {
            return Ok(());
        }
        self.found.push(decl);
        if let Some((_, args)) = decl.specializes {
            self.args(args)?;
        } else if decl.kind == DeclKind::Function {
            self.program.signature(decl)?.parameters.iter().try_for_each(|ty| self.ty(*ty))?;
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
