//! Scopes, \[basic.scope\]: the environment under which syntax is read.
//!
//! A scope also binds template parameters and picks the element of each pack, so one piece of syntax means something
//! different under each instantiation's scope.
//!
//! ```cpp
//! template <class... T> int size = (sizeof(T) + ...);
//! int n = size<int, char>;  // `sizeof(T)` is read twice, under a scope for each element
//! ```

use usn_base::Pos;
use usn_model::{Args, Context, Decl, Handle, any_dependent};
use usn_syntax::ast;

use super::sema::Sema;
use crate::classes::ClassBody;
use crate::lookup::Block;
use crate::templates::Formal;

pub(crate) type Scope<'a> = Handle<'a, ScopeNode<'a>>;

pub(crate) struct ScopeNode<'a> {
    pub kind: ScopeKind<'a>,
    pub parent: Option<Scope<'a>>,
    /// The parent of what is declared here.
    pub owner: Decl<'a>,
    /// The depth of the parameters of a template that is declared here.
    pub depth: u16,
    /// Some template parameter is bound to a dependent argument.
    pub is_dependent: bool,
    /// It lies in a template or in an instantiation of one.
    pub is_templated: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum ScopeKind<'a> {
    Namespace,
    Class(&'a ClassBody<'a>),
    /// The enumerators, for the initializers among them.
    Enum(Decl<'a>),
    /// Template parameters and their arguments. Lookup does not find a parameter beyond the last argument.
    Template {
        formals: &'a [Formal<'a>],
        args: Args<'a>,
    },
    /// The parameters of a function, a function type or a requires-expression.
    Prototype {
        suffix: &'a ast::FunctionSuffix<'a>,
        function: Option<Decl<'a>>,
    },
    /// A lambda's init-captures.
    Closure(Decl<'a>),
    Block(&'a Block<'a>),
    /// One element of a pack expansion; no index while the packs cannot be lined up. An open element stands for any
    /// number of elements, so what is read under it is again an expansion.
    Expansion {
        index: Option<u32>,
        is_open: bool,
    },
    /// An initializer or a default argument outside a block.
    Context(Context<'a>),
}

/// Where something is used.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub scope: Scope<'a>,
    pub at: Pos,
}

impl<'a> Site<'a> {
    pub fn new(scope: Scope<'a>, at: Pos) -> Self {
        Self { scope, at }
    }
}

impl<'a> Sema<'a> {
    pub(crate) fn scope(&self, parent: Scope<'a>, kind: ScopeKind<'a>) -> Scope<'a> {
        self.owned_scope(parent, kind, parent.owner)
    }

    pub(crate) fn owned_scope(&self, parent: Scope<'a>, kind: ScopeKind<'a>, owner: Decl<'a>) -> Scope<'a> {
        let (is_template, is_dependent) = match kind {
            ScopeKind::Template { formals, args } => (!formals.is_empty(), any_dependent(args)),
            _ => (false, false),
        };
        Handle(self.alloc(ScopeNode {
            kind,
            parent: Some(parent),
            owner,
            depth: parent.depth + u16::from(is_dependent),
            is_dependent: parent.is_dependent || is_dependent,
            is_templated: parent.is_templated || is_template,
        }))
    }

    /// A scope that declares no names and only changes the owner.
    pub(crate) fn empty_scope(&self, parent: Scope<'a>, owner: Decl<'a>) -> Scope<'a> {
        let (formals, args) = (&[], &[]);
        self.owned_scope(parent, ScopeKind::Template { formals, args }, owner)
    }

    /// A scope that gives template parameters their arguments.
    pub(crate) fn bind(&self, parent: Scope<'a>, formals: &'a [Formal<'a>], args: Args<'a>) -> Scope<'a> {
        self.scope(parent, ScopeKind::Template { formals, args })
    }
}

/// The scope itself, then each one around it.
pub(crate) fn enclosing(scope: Scope<'_>) -> impl Iterator<Item = Scope<'_>> {
    std::iter::successors(Some(scope), |scope| scope.parent)
}

/// The parameters and the arguments of each template around a scope, innermost first.
pub(crate) fn enclosing_heads(scope: Scope<'_>) -> impl Iterator<Item = (&[Formal<'_>], Args<'_>)> {
    enclosing(scope).filter_map(|scope| match scope.kind {
        ScopeKind::Template { formals, args } if !formals.is_empty() => Some((formals, args)),
        _ => None,
    })
}

/// The nearest namespace, class or block: where a declaration that is read in `scope` puts its names.
pub(crate) fn declaring(scope: Scope<'_>) -> Scope<'_> {
    use ScopeKind::{Block, Class, Namespace};
    let holds_declarations = |scope: &Scope| matches!(scope.kind, Namespace | Class(_) | Block(_));
    enclosing(scope).find(holds_declarations).unwrap_or(scope)
}
