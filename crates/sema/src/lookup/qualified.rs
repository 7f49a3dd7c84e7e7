//! Nested-name-specifiers and qualified names, \[basic.lookup.qual\].

use crate::decl::key_of_id;
use crate::prelude::*;

/// What a qualifier names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home<'a> {
    Namespace(Decl<'a>),
    Type(Type<'a>),
}

impl<'a> Sema<'a> {
    pub(crate) fn home(&self, qualifier: &'a ast::Qualifier<'a>, scope: Scope<'a>) -> Answer<'a, Home<'a>> {
        self.step(qualifier.span.start)?;
        let (name, arguments, at) = match qualifier.kind {
            ast::QualifierKind::Global => return Ok(Home::Namespace(self.global.owner)),
            ast::QualifierKind::Decltype(operand) => return Ok(Home::Type(self.decltype(operand, scope)?.bare())),
            ast::QualifierKind::Named { name, arguments, at } => (name, arguments, at),
        };
        let name = ast::Name {
            qualifier: qualifier.parent,
            id: ast::Id::Identifier(name),
            arguments,
            at,
        };
        let (found, home) = self.lookup_name_in(&name, scope, Wanted::Types)?;
        match found {
            Found::Decl(namespace) if namespace.kind == DeclKind::Namespace => Ok(Home::Namespace(namespace)),
            _ => Ok(Home::Type(self.found_type(found, home, &name, scope)?.bare())),
        }
    }

    pub(crate) fn lookup_in(&self, home: Home<'a>, key: Key, at: Pos, wanted: Wanted) -> Answer<'a, Found<'a>> {
        match home {
            Home::Namespace(namespace) => self.names.qualified.get_reentrant((namespace, key, at, wanted), || {
                self.lookup_in_namespace(namespace, key, at, wanted)
            }),
            Home::Type(ty) => match (ty.kind, key) {
                _ if ty.is_dependent => Ok(Found::Dependent),
                (TypeKind::Class(class), _) => self.lookup_member(class, key, wanted, at),
                (TypeKind::Enum(enumeration), Key::Identifier(name)) => {
                    self.lookup_enumerator(enumeration, name, Pos::MAX)
                }
                _ => self.ill(at, "`{}` has no members", ty),
            },
        }
    }

    /// Looks a name up, qualified or not, leaving its own template arguments aside.
    pub(crate) fn lookup_name(&self, name: &ast::Name<'a>, scope: Scope<'a>, wanted: Wanted) -> Answer<'a, Found<'a>> {
        Ok(self.lookup_name_in(name, scope, wanted)?.0)
    }

    /// Also gives what the qualifier names.
    pub(crate) fn lookup_name_in(
        &self,
        name: &ast::Name<'a>,
        scope: Scope<'a>,
        wanted: Wanted,
    ) -> Answer<'a, (Found<'a>, Option<Home<'a>>)> {
        let key = key_of_id(name.id);
        let Some(qualifier) = name.qualifier else {
            return Ok((self.lookup(key, name.at, scope, wanted)?, None));
        };
        let home = self.home(qualifier, scope)?;
        let found = self.lookup_in(home, key, name.at, wanted)?;
        if let (Found::Decl(member), Home::Type(ty)) = (found, home) {
            self.check_access(member, ty.class(), name.at, scope)?;
        }
        Ok((found, Some(home)))
    }

    /// Only a member of a class can be missing by substitution; any other missing name is an error, or our gap.
    pub(crate) fn undeclared<T>(&self, name: &ast::Name<'a>, home: Option<Home<'a>>) -> Answer<'a, T> {
        let spelling = self.tokens.at(name.at);
        match home {
            Some(Home::Type(_)) => self.reject(
                Code::Undeclared,
                name.at,
                "there is no member `{}` of this kind",
                spelling,
            ),
            _ => self.fatal(Code::Undeclared, name.at, "`{}` is not declared", spelling),
        }
    }
}
