//! What a name is: as the text being parsed binds it, \[basic.scope.pdecl\], or else as the caller's lookup finds it.
//!
//! ```cpp
//! void f(int T, int (&)[sizeof(T)]); // the second `T` is the parameter
//! ```

use usn_base::{Pos, Span, Symbol, sym};

use super::{Adapter, once};
use crate::ast::{Id, Name, Qualifier};
use crate::{NameKind, Parsed};

/// A parameter, an init-capture or an earlier declarator, which the caller has not seen yet.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    name: Symbol,
    kind: NameKind,
}

impl<'a> Adapter<'a, '_> {
    pub(super) fn bind(&self, name: Symbol, kind: NameKind) {
        self.bindings.borrow_mut().push(Binding { name, kind });
    }

    /// Forgets afterwards the names that `read` binds.
    pub(super) fn scoped<T>(&self, read: impl FnOnce() -> T) -> T {
        let count = self.bindings.borrow().len();
        let result = read();
        self.bindings.borrow_mut().truncate(count);
        result
    }

    fn bound(&self, name: Symbol) -> Option<NameKind> {
        let bindings = self.bindings.borrow();
        Some(bindings.iter().rfind(|binding| binding.name == name)?.kind)
    }

    /// Whether the text uses a bound name, so that the caller could not work out its meaning.
    pub(super) fn uses_binding(&self, span: Span) -> bool {
        let tokens = self.tree.tokens;
        let is_use = |at: Pos| match self.bound(tokens.at(at)) {
            Some(_) if matches!(tokens.before(at), sym::SCOPE | sym::DOT | sym::ARROW) => false,
            Some(kind) => kind != NameKind::Value || tokens.at(at + 1) != sym::SCOPE,
            None => false,
        };
        !self.bindings.borrow().is_empty() && span.positions().any(is_use)
    }

    pub(super) fn classify(&self, qualifier: Option<&'a Qualifier<'a>>, name: Symbol, at: Pos) -> Parsed<NameKind> {
        let known = match qualifier {
            None => self.bound(name),
            Some(qualifier) => self.uses_binding(qualifier.span).then_some(NameKind::Dependent),
        };
        let ask = || once(&self.kinds, at, || self.names.classify(qualifier, name, at));
        known.map_or_else(ask, Ok)
    }

    pub(super) fn classify_name(&self, name: &Name<'a>) -> Parsed<NameKind> {
        match name.id {
            Id::Identifier(symbol) => self.classify(name.qualifier, symbol, name.at),
            _ => Ok(NameKind::Value),
        }
    }
}
