//! The arena, and the interning of types.

use std::cell::RefCell;

use bumpalo::Bump;

use crate::{Bound, Builtin, FunctionType, Handle, Quals, Shards, Throwing, Type, TypeKind, TypeNode, any_dependent};

pub struct Store<'a> {
    arena: &'a Bump,
    types: RefCell<Shards<(u64, Type<'a>)>>,
    builtins: Vec<Type<'a>>,
}

impl<'a> Store<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        let mut store = Self {
            arena,
            types: RefCell::default(),
            builtins: Vec::new(),
        };
        store.builtins = Builtin::ALL
            .iter()
            .map(|&builtin| store.ty(TypeKind::Builtin(builtin)))
            .collect();
        store
    }

    /// The value is never dropped.
    pub fn alloc<T>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    pub fn slice<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(values)
    }

    pub fn text(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    pub fn builtin(&self, builtin: Builtin) -> Type<'a> {
        self.builtins[builtin as usize]
    }

    pub fn ty(&self, kind: TypeKind<'a>) -> Type<'a> {
        self.intern(kind, Quals::empty(), None)
    }

    /// Plain `auto`.
    pub fn auto(&self) -> Type<'a> {
        self.ty(TypeKind::Auto {
            is_decltype: false,
            constraint: None,
        })
    }

    pub fn pointer(&self, pointee: Type<'a>) -> Type<'a> {
        self.ty(TypeKind::Pointer(pointee))
    }

    pub fn array(&self, element: Type<'a>, length: u64) -> Type<'a> {
        self.ty(TypeKind::Array(element, Bound::Fixed(length)))
    }

    pub fn vector(&self, element: Type<'a>, length: Bound<'a>, is_extended: bool) -> Type<'a> {
        self.ty(TypeKind::Vector {
            element,
            length,
            is_extended,
        })
    }

    pub fn member_pointer(&self, class: Type<'a>, pointee: Type<'a>) -> Type<'a> {
        self.ty(TypeKind::MemberPointer { class, pointee })
    }

    pub fn function(&self, function: FunctionType<'a>) -> Type<'a> {
        self.ty(TypeKind::Function(self.alloc(function)))
    }

    /// With references collapsed, \[dcl.ref\].
    pub fn lvalue_reference(&self, referent: Type<'a>) -> Type<'a> {
        self.ty(TypeKind::LvalueReference(referent.without_reference()))
    }

    pub fn rvalue_reference(&self, referent: Type<'a>) -> Type<'a> {
        if referent.is_reference() {
            referent
        } else {
            self.ty(TypeKind::RvalueReference(referent))
        }
    }

    pub fn reference(&self, referent: Type<'a>, is_lvalue: bool) -> Type<'a> {
        if is_lvalue {
            self.lvalue_reference(referent)
        } else {
            self.rvalue_reference(referent)
        }
    }

    /// Adds qualifiers. An array passes them to its elements; references and functions ignore them.
    pub fn qualified(&self, ty: Type<'a>, quals: Quals) -> Type<'a> {
        if ty.quals.contains(quals) {
            ty
        } else {
            self.with_quals(ty, ty.cv() | quals)
        }
    }

    pub fn unqualified(&self, ty: Type<'a>) -> Type<'a> {
        if ty.is_array() {
            self.with_quals(ty, Quals::empty())
        } else {
            ty.bare()
        }
    }

    /// Replaces the qualifiers.
    pub fn with_quals(&self, ty: Type<'a>, quals: Quals) -> Type<'a> {
        match ty.kind {
            TypeKind::Array(element, bound) => self.ty(TypeKind::Array(self.with_quals(element, quals), bound)),
            TypeKind::LvalueReference(_) | TypeKind::RvalueReference(_) | TypeKind::Function(_) => ty,
            _ if quals.is_empty() => ty.bare(),
            kind => self.intern(kind, quals, Some(ty.bare())),
        }
    }

    /// The type of a parameter or a prvalue that is declared with this one.
    pub fn decayed(&self, ty: Type<'a>) -> Type<'a> {
        match ty.kind {
            TypeKind::Array(element, _) => self.pointer(element),
            TypeKind::Function(_) => self.pointer(ty),
            _ => ty.bare(),
        }
    }

    #[usn_base::recursive]
    fn intern(&self, kind: TypeKind<'a>, quals: Quals, without_quals: Option<Type<'a>>) -> Type<'a> {
        let mut shards = self.types.borrow_mut();
        let (types, hash) = shards.of(&(kind, quals));
        if let Some((_, ty)) = types.find(hash, |(other, ty)| {
            *other == hash && ty.quals == quals && ty.kind == kind
        }) {
            return *ty;
        }
        let ty = Handle(self.alloc(TypeNode {
            kind,
            quals,
            without_quals,
            is_dependent: is_dependent(kind),
        }));
        types.insert_unique(hash, (hash, ty), |(hash, _)| *hash);
        ty
    }
}

fn is_dependent(kind: TypeKind<'_>) -> bool {
    use TypeKind::*;
    match kind {
        Builtin(_) | Class(_) | Enum(_) | BitInt { .. } | Opaque(_) => false,
        Pointer(inner) | LvalueReference(inner) | RvalueReference(inner) | Complex(inner) | Atomic(inner) => {
            inner.is_dependent
        }
        MemberPointer { class, pointee } => class.is_dependent || pointee.is_dependent,
        Array(element, length) | Vector { element, length, .. } => {
            element.is_dependent || matches!(length, Bound::Dependent(_))
        }
        Function(function) => {
            function.result.is_dependent
                || function.parameters.iter().any(|parameter| parameter.is_dependent)
                || matches!(function.throwing, Throwing::Unless(_))
        }
        Auto { constraint, .. } => constraint.is_some_and(|(_, args)| any_dependent(args)),
        Deduced(template) => template.is_dependent(),
        Param(_)
        | Specialization(..)
        | Member { .. }
        | Decltype(_)
        | Expansion(_)
        | Transform(..)
        | SubstitutedPack(_) => true,
    }
}
