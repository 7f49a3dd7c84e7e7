//! What the source says of itself: `__func__`, `__PRETTY_FUNCTION__`, `__builtin_LINE()` and their kin,
//! \[dcl.fct.def.general\].
//!
//! A value that is not worked out stays an [`ExprKind::Builtin`], which fails only in a constant expression that needs it.

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// A text that is not worked out has no known length.
    pub(super) fn predefined(&self, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        let (name, function) = (self.tokens.at(site.at), site.scope.owner);
        let text = match self.text(name) {
            "__func__" | "__FUNCTION__" => self.function_name(function).map(str::to_owned),
            // Elsewhere the text is seldom needed, and takes long to spell.
            "__PRETTY_FUNCTION__" if function.has(DeclFlags::CONSTEXPR) || self.is_in_constant_declaration(site) => {
                self.pretty_function(function)?
            }
            "__PRETTY_FUNCTION__" => None,
            _ => return Ok(None),
        };
        let unknown = || {
            let array = self.store.ty(TypeKind::Array(
                self.store.qualified(self.builtin(Builtin::Char), Quals::CONST),
                Bound::Variable,
            ));
            self.typed(
                ExprKind::Builtin(name, &[]),
                self.store.lvalue_reference(array),
                site.at,
            )
        };
        Ok(Some(
            text.map_or_else(unknown, |text| self.narrow_string(&text, site.at)),
        ))
    }

    fn function_name(&self, function: Decl<'a>) -> Option<&'a str> {
        function
            .identifier()
            .filter(|_| function.is_function())
            .map(|name| self.text(name))
    }

    fn is_in_constant_declaration(&self, site: Site<'a>) -> bool {
        let asker = self.frames.get().map(|frame| frame.decl);
        asker.is_some_and(|variable| {
            variable.kind == DeclKind::Variable && variable.has(DeclFlags::CONSTEXPR) && variable.at < site.at
        })
    }

    /// In a default argument or a default member initializer, these tell of the use and are not worked out.
    pub(super) fn source_position(&self, builtin: Symbol, site: Site<'a>) -> Option<&'a Expr<'a>> {
        let is_default = |scope: Scope<'a>| match scope.kind {
            ScopeKind::Context(Context::Initializer(owner)) => owner.kind == DeclKind::Field,
            kind => matches!(kind, ScopeKind::Context(_)),
        };
        let place = self
            .namer
            .place(site.at)
            .filter(|place| !place.is_from_macro && !enclosing(site.scope).any(is_default));
        let number = self.builtin(Builtin::UnsignedInt);
        let unknown = |ty| self.typed(ExprKind::Builtin(builtin, &[]), ty, site.at);
        Some(match (self.text(builtin), place) {
            ("__builtin_LINE", Some(place)) => self.integer(number, place.line.into(), site.at),
            ("__builtin_COLUMN", Some(place)) => self.integer(number, place.column.into(), site.at),
            ("__builtin_FILE", Some(place)) => self.prvalue(self.narrow_string(&place.file, site.at)),
            ("__builtin_LINE" | "__builtin_COLUMN", None) => unknown(number),
            ("__builtin_FILE" | "__builtin_FILE_NAME" | "__builtin_FUNCTION", _) => unknown(self.text_pointer()),
            ("__builtin_source_location", _) => unknown(
                self.store
                    .pointer(self.store.qualified(self.builtin(Builtin::Void), Quals::CONST)),
            ),
            _ => return None,
        })
    }
}
