//! What this crate knows of each declaration beyond the model: its syntax, and the scope in which that is read.

use std::cell::Cell;

use bumpalo::Bump;
use usn_base::Pos;
use usn_model::{Decl, DeclFlags, DeclKind, DeclNode, Expr, FunctionType, Handle, Name, StmtId, Type};
use usn_syntax::ast;
use usn_syntax::index::Entry;

use super::memo::Memo;
use super::scope::{Scope, ScopeKind, ScopeNode};
use super::sema::Sema;
use crate::classes::ClassBody;
use crate::templates::Template;

/// What only this crate knows of a declaration.
pub(crate) struct Info<'a> {
    /// Where its syntax is read. For a specialization, that binds the template's parameters.
    pub scope: Scope<'a>,
    pub source: Source<'a>,
    pub ty: Memo<'a, Type<'a>>,
    pub signature: Memo<'a, &'a FunctionType<'a>>,
    pub class: Memo<'a, Option<&'a ClassBody<'a>>>,
    pub template: Memo<'a, &'a Template<'a>>,
    pub declarator: Memo<'a, Declared<'a>>,
    /// For a specialization, how many others it was first needed as a subobject of.
    pub nesting: Cell<u32>,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// Made by the language.
    Implicit,
    /// In a namespace or a class, parsed when needed.
    Entry(&'a Entry<'a>),
    /// In a block.
    Local(Declared<'a>),
    /// An unnamed or a local class or enum. A local one may be defined after it is declared.
    Tag(&'a Cell<Option<&'a ast::Tag<'a>>>),
    Parameter {
        syntax: &'a ast::Parameter<'a>,
        index: u16,
    },
    /// A closure, or its call operator.
    Lambda(&'a ast::Lambda<'a>),
    InitCapture(&'a ast::Capture),
    /// The hidden object of a structured binding declaration.
    Decomposed(Declared<'a>),
    Binding {
        object: Decl<'a>,
        index: u32,
    },
    /// The variable of a range-based `for`.
    RangeElement(Declared<'a>, StmtId),
    Enumerator {
        index: u32,
        /// The last one up to it that has a written value.
        anchor: Option<u32>,
    },
    /// A constructor that forwards to this one of a base.
    Inherited(Decl<'a>),
    /// A primary class template under arguments that might select another, for the guides that its constructors imply.
    Shadow,
    /// A variable that the language declares, with its initializer.
    Hidden(&'a Expr<'a>),
}

/// One declarator with its specifiers.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub specifiers: &'a ast::Specifiers<'a>,
    pub init: &'a ast::InitDeclarator<'a>,
}

impl<'a> Declared<'a> {
    pub fn suffix(self) -> Option<&'a ast::FunctionSuffix<'a>> {
        match self.init.declarator.derivations.last() {
            Some(ast::Derivation::Function(suffix)) => Some(suffix),
            _ => None,
        }
    }

    pub fn flags(self) -> DeclFlags {
        use ast::Keywords as K;
        let keywords = self.specifiers.keywords | self.init.keywords;
        let mut flags = match self.init.body {
            Some(ast::FunctionBody::Deleted) => DeclFlags::DELETED,
            Some(ast::FunctionBody::Defaulted) => DeclFlags::DEFAULTED | DeclFlags::CONSTEXPR,
            Some(ast::FunctionBody::Pure) => DeclFlags::PURE | DeclFlags::VIRTUAL,
            _ => DeclFlags::empty(),
        };
        for (keyword, flag) in [
            (K::STATIC, DeclFlags::STATIC),
            (K::EXTERN, DeclFlags::EXTERN),
            (K::INLINE, DeclFlags::INLINE),
            (K::CONSTEXPR | K::CONSTEVAL, DeclFlags::CONSTEXPR),
            (K::VIRTUAL | K::OVERRIDE | K::FINAL, DeclFlags::VIRTUAL),
            (K::MUTABLE, DeclFlags::MUTABLE),
            (K::THREAD_LOCAL, DeclFlags::THREAD_LOCAL),
        ] {
            if keywords.intersects(keyword) {
                flags |= flag;
            }
        }
        flags
    }
}

pub(super) fn global_namespace(arena: &Bump) -> (Scope<'_>, &Info<'_>) {
    let node = DeclNode {
        id: 0,
        kind: DeclKind::Namespace,
        name: Name::Unnamed,
        parent: None,
        at: 0,
        specializes: None,
        flags: Cell::default(),
    };
    let owner = Handle(&*arena.alloc(node));
    let scope = Handle(&*arena.alloc(ScopeNode {
        kind: ScopeKind::Namespace,
        parent: None,
        owner,
        depth: 0,
        is_dependent: false,
        is_templated: false,
    }));
    (scope, arena.alloc(new_info(scope, Source::Implicit)))
}

impl<'a> Sema<'a> {
    pub(crate) fn entry(&self, decl: Decl<'a>) -> Option<&'a Entry<'a>> {
        if let Source::Entry(entry) = self.info(decl).source {
            Some(entry)
        } else {
            None
        }
    }

    /// A new member of the scope's owner.
    pub(crate) fn declare(
        &self,
        kind: DeclKind,
        name: Name<'a>,
        at: Pos,
        flags: DeclFlags,
        scope: Scope<'a>,
        source: Source<'a>,
    ) -> Decl<'a> {
        let node = DeclNode {
            id: 0,
            kind,
            name,
            parent: Some(scope.owner),
            at,
            specializes: None,
            flags: Cell::new(flags),
        };
        self.register(node, scope, source)
    }

    pub(crate) fn register(&self, node: DeclNode<'a>, scope: Scope<'a>, source: Source<'a>) -> Decl<'a> {
        let mut infos = self.infos.borrow_mut();
        let id = infos.len() as u32;
        infos.push(self.alloc(new_info(scope, source)));
        Handle(self.alloc(DeclNode { id, ..node }))
    }

    pub(crate) fn info(&self, decl: Decl<'a>) -> &'a Info<'a> {
        self.infos.borrow()[decl.id as usize]
    }
}

fn new_info<'a>(scope: Scope<'a>, source: Source<'a>) -> Info<'a> {
    Info {
        scope,
        source,
        ty: Memo::default(),
        signature: Memo::default(),
        class: Memo::default(),
        template: Memo::default(),
        declarator: Memo::default(),
        nesting: Cell::new(0),
    }
}
