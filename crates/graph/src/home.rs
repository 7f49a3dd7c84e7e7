//! What stands before a declaration in its mangled name.
//!
//! For most declarations that is their parent. A closure outside a function body hangs from the initializer or the
//! default argument that holds it, but only where every translation unit that sees the one sees the other.

use usn_model::{Answer, Context, Decl, DeclFlags, DeclKind, Program};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Home<'a> {
    /// A namespace, class, enumeration or function.
    pub scope: Decl<'a>,
    pub anchor: Anchor<'a>,
}

/// The part of its scope that holds a closure.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Anchor<'a> {
    None,
    /// The initializer of this data member, inline variable or variable template.
    Initializer(Decl<'a>),
    /// The default argument of this parameter, counted from the first.
    DefaultArgument(u32),
}

impl<'a> Home<'a> {
    /// Directly in a scope.
    pub fn plain(scope: Decl<'a>) -> Self {
        Self {
            scope,
            anchor: Anchor::None,
        }
    }

    /// The variable or member that it initializes, or else its scope.
    pub fn owner(self) -> Decl<'a> {
        if let Anchor::Initializer(owner) = self.anchor {
            owner
        } else {
            self.scope
        }
    }
}

pub(crate) fn home<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, Option<Home<'a>>> {
    let plain = Home::plain;
    if !decl.is_closure() {
        let scope = if has_c_linkage(decl) {
            decl.ancestors().last()
        } else {
            decl.parent
        };
        return Ok(scope.map(plain));
    }
    Ok(match program.numbering_context(decl)?.context {
        Context::Function(scope) | Context::Scope(scope) => Some(plain(scope)),
        Context::DefaultArgument { function, .. } if function.class().is_some_and(|class| class.is_closure()) => {
            return Err(program.unsupported(
                decl.at,
                "a lambda in a lambda's default argument cannot be numbered",
                (),
            ));
        }
        Context::DefaultArgument { function, index } if function.class().is_some() => Some(Home {
            scope: function,
            anchor: Anchor::DefaultArgument(index),
        }),
        Context::DefaultArgument { function, .. } if is_instantiated(function) => Some(plain(function)),
        Context::DefaultArgument { function, .. } => function.parent.map(plain),
        Context::Initializer(owner) if anchors_closures(owner) => owner.parent.map(|scope| Home {
            scope,
            anchor: Anchor::Initializer(owner),
        }),
        Context::Initializer(owner) => owner.parent.map(plain),
    })
}

/// Whether it is a template's specialization, or lies in one.
pub fn is_instantiated(decl: Decl<'_>) -> bool {
    decl.ancestors().any(|outer| outer.specializes.is_some())
}

fn has_c_linkage(decl: Decl<'_>) -> bool {
    matches!(decl.kind, DeclKind::Function | DeclKind::Variable)
        && decl.has(DeclFlags::C_LINKAGE)
        && !decl.has(DeclFlags::STATIC)
        && decl.parent.is_some_and(|parent| parent.kind == DeclKind::Namespace)
}

/// Clang loses the member when it instantiates a default member initializer.
fn anchors_closures(owner: Decl<'_>) -> bool {
    match owner.kind {
        DeclKind::Field => !is_instantiated(owner),
        _ if owner.class().is_some() && owner.has(DeclFlags::CONSTEXPR) => true,
        _ => owner.has(DeclFlags::INLINE) || is_instantiated(owner),
    }
}
