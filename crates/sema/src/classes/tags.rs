//! What `struct X`, `enum E {…}` and the like refer to, \[dcl.type.elab\].

use crate::prelude::*;
use crate::scope::declaring;

impl<'a> Sema<'a> {
    pub(crate) fn entry_tag(&self, entry: &'a Entry<'a>, scope: Scope<'a>) -> Answer<'a, &'a ast::Tag<'a>> {
        match self.parse_declaration(entry.declaration(), scope)? {
            ast::Declaration::Simple(ast::SimpleDeclaration {
                specifiers:
                    ast::Specifiers {
                        ty: ast::TypeSpecifier::Tag(tag),
                        ..
                    },
                ..
            }) => Ok(tag),
            _ => self.gap(entry.at, "this class or enumeration is not understood", ()),
        }
    }

    /// The definition of a class or an enum of a namespace or a class, wherever it stands.
    pub(super) fn tag_definition(&self, decl: Decl<'a>) -> Answer<'a, Option<(&'a ast::Tag<'a>, Scope<'a>)>> {
        let own = self
            .entry(decl)
            .filter(|entry| entry.body.is_some())
            .map(|entry| (entry, self.info(decl).scope));
        // A member of a template may be defined anew for one specialization.
        let others = if own.is_none() || self.info(decl).scope.is_templated {
            self.namesakes(decl)?
        } else {
            &[]
        };
        let definitions = others.iter().filter(|other| {
            other.entry.kind != EntryKind::Value && other.entry.body.is_some() && !other.is_specialization()
        });
        let definition = match definitions.max_by_key(|other| other.is_member_specialization) {
            Some(other) if other.is_member_specialization || own.is_none() => Some((other.entry, other.scope)),
            _ => own,
        };
        definition
            .map(|(entry, scope)| Ok((self.entry_tag(entry, scope)?, scope)))
            .transpose()
    }

    /// A local or an unnamed class or enum.
    pub(crate) fn declare_tag(&self, tag: &'a ast::Tag<'a>, name: Name<'a>, at: Pos, scope: Scope<'a>) -> Decl<'a> {
        let (kind, flags) = match tag.key {
            ast::TagKey::Struct => (DeclKind::Class, DeclFlags::empty()),
            ast::TagKey::Class => (DeclKind::Class, DeclFlags::CLASS_KEY),
            ast::TagKey::Union => (DeclKind::Class, DeclFlags::UNION),
            ast::TagKey::Enum if tag.bases.is_none() => (DeclKind::Enum, DeclFlags::empty()),
            ast::TagKey::Enum => (DeclKind::Enum, DeclFlags::FIXED),
            ast::TagKey::ScopedEnum => (DeclKind::Enum, DeclFlags::FIXED | DeclFlags::SCOPED),
        };
        self.declare(
            kind,
            name,
            at,
            flags,
            scope,
            Source::Tag(self.alloc(Cell::new(Some(tag)))),
        )
    }

    pub(crate) fn tag_decl(&self, tag: &'a ast::Tag<'a>, scope: Scope<'a>) -> Answer<'a, Decl<'a>> {
        if tag.name.is_none() {
            let scope = declaring(scope);
            return self.classes.unnamed.get_reentrant((scope, tag.at), || {
                Ok(self.declare_tag(tag, Name::Unnamed, tag.at, scope))
            });
        }
        if let Some(&ast::Name {
            id: ast::Id::Identifier(name),
            qualifier: None,
            ..
        }) = tag.name
            && scope.is_dependent
            && let Found::Decl(own) | Found::Injected(own) = self.lookup(
                Key::Identifier(name),
                tag.body.map_or(tag.at + 2, |body| body.start),
                scope,
                Wanted::Types,
            )?
            && matches!(own.kind, DeclKind::Class | DeclKind::Enum)
        {
            return Ok(own);
        }
        match self.tag_specifier(tag, scope)?.kind {
            TypeKind::Class(decl) | TypeKind::Enum(decl) => Ok(decl),
            _ => self.gap(tag.at, "this class or enumeration is not understood", ()),
        }
    }

    pub(crate) fn tag_specifier(&self, tag: &'a ast::Tag<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
        let Some(name) = tag.name else {
            return self.type_of(self.tag_decl(tag, scope)?);
        };
        let (ast::Id::Identifier(spelling), None) = (name.id, name.qualifier) else {
            let (found, home) = self.lookup_name_in(name, scope, Wanted::Types)?;
            let ty = self.found_type(found, home, name, scope)?;
            // Its key would be part of the type, and of a mangled name.
            if matches!(ty.kind, TypeKind::Member { .. }) && tag.body.is_none() {
                return self.gap(
                    tag.at,
                    "a class key or `enum` before the dependent name `{}` is not supported",
                    ty,
                );
            }
            return Ok(ty);
        };
        let found = self.lookup(
            Key::Identifier(spelling),
            tag.body.map_or(name.at + 1, |body| body.start),
            scope,
            Wanted::Types,
        )?;
        if !found.is_nothing() {
            return self.found_type(found, None, name, scope);
        }
        // It declares the class, in the nearest namespace or block, [basic.scope.pdecl].
        let home = enclosing(scope)
            .find(|scope| matches!(scope.kind, ScopeKind::Namespace | ScopeKind::Block(_)))
            .unwrap_or(self.global);
        if matches!(home.kind, ScopeKind::Namespace) {
            return self.type_of(self.mentioned_class(home.owner, spelling, name.at)?);
        }
        let class = self.declare_tag(tag, Name::Identifier(spelling), name.at, home);
        crate::decl::add_flags(
            class,
            if tag.body.is_none() {
                DeclFlags::MENTIONED
            } else {
                DeclFlags::empty()
            },
        );
        self.add_local_decl(home, class, name.at);
        self.type_of(class)
    }

    /// The first typedef that its declaration gives an unnamed class or enum, \[dcl.typedef\].
    pub(crate) fn linkage_name(&self, decl: Decl<'a>) -> Answer<'a, Option<Symbol>> {
        let (Name::Unnamed, Source::Tag(_), scope) = (decl.name, self.info(decl).source, self.info(decl).scope) else {
            return Ok(None);
        };
        let span = match scope.kind {
            ScopeKind::Namespace => self.items_at(decl.at).first().map(|item| item.entry.declaration()),
            ScopeKind::Class(body) => body
                .index
                .entries
                .iter()
                .find(|entry| entry.span.contains(decl.at))
                .map(Entry::declaration),
            ScopeKind::Block(block) => block.statements.iter().find_map(|statement| match statement.kind {
                ast::StmtKind::Simple(span) if span.contains(decl.at) => Some(span),
                _ => None,
            }),
            _ => None,
        };
        let Some(ast::Declaration::Simple(simple)) =
            span.map(|span| self.parse_declaration(span, scope)).transpose()?
        else {
            return Ok(None);
        };
        if simple.specifiers.keywords != ast::Keywords::TYPEDEF
            || !matches!(simple.specifiers.ty, ast::TypeSpecifier::Tag(tag) if tag.at == decl.at)
        {
            return Ok(None);
        }
        let plain = simple
            .declarators
            .iter()
            .find(|init| init.declarator.derivations.is_empty());
        Ok(plain
            .and_then(|init| init.declarator.name)
            .map(|name| self.tokens.at(name.at)))
    }
}
