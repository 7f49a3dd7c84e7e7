//! What this crate knows of each declaration, \[basic.def\], beyond the model: its syntax, and the scope in which that
//! is read. The members of two specializations are different declarations with the same syntax.
//!
//! ```cpp
//! template <class T> struct A { T x; };
//! int n = A<int>{}.x + A<char>{}.x;  // two fields, one declarator
//! ```

use std::cell::Cell;

use bumpalo::Bump;
use usn_base::{Pos, Span, Tokens, sym};
use usn_model::{Decl, DeclFlags, DeclKind, DeclNode, Expr, FunctionType, Handle, Name, StmtId, Type};
use usn_syntax::ast;
use usn_syntax::index::Entry;

use super::memo::Memo;
use super::scope::{Scope, ScopeKind, ScopeNode, Site};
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
    /// For a specialization, its depth as a base or member of other specializations, which `-ftemplate-depth` bounds.
    pub nesting: Cell<u32>,
}

/// Where the syntax of a declaration is found.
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
        /// The index of the nearest enumerator, this or an earlier one, that has an initializer.
        anchor: Option<u32>,
    },
    /// A constructor that forwards to this one of a base.
    Inherited(Decl<'a>),
    /// A primary class template's body, read even if the arguments select a specialization. Its constructors give
    /// the implicit deduction guides.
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
    pub fn new(specifiers: &'a ast::Specifiers<'a>, init: &'a ast::InitDeclarator<'a>) -> Self {
        Self { specifiers, init }
    }

    /// For a function, the derivations that belong to its return type: the `*` of `int *f()`.
    pub fn result_derivations(self) -> &'a [ast::Derivation<'a>] {
        let derivations = self.init.declarator.derivations;
        derivations.split_last().map_or(&[], |(_, outer)| outer)
    }

    /// For the variable of a range-based `for`, its declaration and the range.
    pub fn with_range(self, tokens: &Tokens) -> Span {
        let mut end = self.init.end;
        while !matches!(tokens.at(end), sym::R_PAREN | sym::EOF) {
            end = tokens.skip(end);
        }
        Span::new(self.specifiers.span.start, end)
    }

    /// The parameter list and what follows it, if this declares a function.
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

/// A declaration that is no specialization. [`Sema::register`] gives it its id.
pub(crate) fn decl_node<'a>(
    kind: DeclKind,
    name: Name<'a>,
    parent: Option<Decl<'a>>,
    at: Pos,
    flags: DeclFlags,
) -> DeclNode<'a> {
    DeclNode {
        id: 0,
        kind,
        name,
        parent,
        at,
        specializes: None,
        flags: Cell::new(flags),
    }
}

pub(super) fn global_namespace(arena: &Bump) -> (Scope<'_>, &Info<'_>) {
    let node = decl_node(DeclKind::Namespace, Name::Unnamed, None, 0, DeclFlags::empty());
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
        match self.info(decl).source {
            Source::Entry(entry) => Some(entry),
            _ => None,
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
        self.register(decl_node(kind, name, Some(scope.owner), at, flags), scope, source)
    }

    /// An unnamed declaration that has a type and no syntax.
    pub(crate) fn declare_implicit(&self, kind: DeclKind, flags: DeclFlags, ty: Type<'a>, site: Site<'a>) -> Decl<'a> {
        let decl = self.declare(kind, Name::Unnamed, site.at, flags, site.scope, Source::Implicit);
        self.info(decl).ty.set(ty);
        decl
    }

    /// The scope and the position of a declaration.
    pub(crate) fn site_of(&self, decl: Decl<'a>) -> Site<'a> {
        Site::new(self.info(decl).scope, decl.at)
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
