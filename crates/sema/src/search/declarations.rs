//! What a declaration instantiates apart from its body and its initializer: through its type, its bounds and its
//! specifiers. A class's instantiation makes the declarations of all its members, used or not, \[temp.inst\].

use super::Goal;
use super::reading::{Reading, keep_bodies};
use crate::body::Reader;
use crate::classes::ClassBody;
use crate::prelude::*;

impl<'a> Reading<'_, '_, 'a> {
    /// A carrier that something has needed to be complete.
    pub fn instantiated_class(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let Some(body) = sema.class_body(class)? else {
            return Ok(());
        };
        self.class_head(class)?;
        for (index, entry) in body.index.entries.iter().enumerate() {
            let mut outcome = self.member_head(body, index);
            if entry.kind == EntryKind::Value && is_made_with_class(entry) {
                outcome = outcome.and_then(|()| self.eager_definition(sema.member_decl(body, index)?));
            }
            self.searcher.report(outcome)?;
        }
        Ok(())
    }

    pub fn class_head(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let Some(body) = sema.class_body(class)? else {
            return Ok(());
        };
        let head = Span::new(body.tag.at, body.tag.body.unwrap_or_default().start);
        if self.wants(head, body.outer)? {
            sema.all_bases(class)?;
            sema.requested_alignment(class)?;
        }
        Ok(())
    }

    pub fn member_head(&mut self, body: &'a ClassBody<'a>, index: usize) -> Answer<'a, ()> {
        let (sema, entry) = (self.searcher.sema, &body.index.entries[index]);
        let head = if entry.kind == EntryKind::Value {
            head_of(entry)
        } else {
            entry.span
        };
        match entry.kind {
            _ if self.searcher.goal == Goal::Emitted || !self.wants(head, body.scope())? => Ok(()),
            EntryKind::Unknown => sema.fatal(Code::Syntax, entry.span.start, "this declaration is not understood", ()),
            _ if entry.flags.contains(EntryFlags::FRIEND)
                && (entry.kind != EntryKind::Value || entry.qualifier.is_some()) =>
            {
                Ok(())
            }
            EntryKind::Value | EntryKind::Alias
                if !entry.heads.is_empty() || entry.flags.contains(EntryFlags::AUTO_PARAMETER) =>
            {
                self.head_pattern(entry, body.scope())
            }
            EntryKind::Alias | EntryKind::StaticAssert => self.assertion(entry, body.scope()),
            EntryKind::Enum => match sema.member_decl(body, index)? {
                scoped if scoped.has(DeclFlags::SCOPED) && !scoped.ancestors().any(Decl::is_function) => Ok(()),
                enumeration => self.enumeration(enumeration),
            },
            EntryKind::Value => self.value_head(sema.member_decl(body, index)?),
            _ => Ok(()),
        }
    }

    pub fn assertion(&mut self, entry: &'a Entry<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let declaration = sema.parse_declaration(entry.declaration(), scope)?;
        let mut subterms = Vec::new();
        sema.traverse_declaration(declaration, scope, &mut keep_bodies(&mut subterms))?;
        self.enter(&subterms)?;
        self.constant_parts(declaration, scope)
    }

    /// An assertion, an alias and a prototype evaluate nothing at run time, but may deduce a result or read a name.
    pub fn constant_parts(&mut self, declaration: &'a ast::Declaration<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        match *declaration {
            ast::Declaration::StaticAssert(span) => sema
                .parse_arguments(span, scope)?
                .iter()
                .take(1)
                .try_for_each(|test| self.uses_of(sema.expr(test, scope)?)),
            ast::Declaration::Simple(simple) => simple
                .declarators
                .iter()
                .filter(|init| {
                    simple.specifiers.keywords.contains(ast::Keywords::TYPEDEF)
                        || matches!(init.declarator.derivations.last(), Some(ast::Derivation::Function(_)))
                })
                .try_for_each(|init| sema.declared_type(simple.specifiers, &init.declarator, scope).map(drop)),
            _ => Ok(()),
        }
    }

    pub fn enumeration(&mut self, enumeration: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        sema.enumerators(enumeration)?
            .iter()
            .try_for_each(|&enumerator| sema.enumerator_value(enumerator).map(drop))
    }

    /// A function, a variable or a field.
    pub fn value_head(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        if decl.is_function() {
            sema.signature(decl)?;
            sema.is_explicit(decl)?;
            return if sema.info(decl).scope.is_templated {
                Ok(())
            } else {
                self.exception_specification(decl)
            };
        }
        let ty = sema.type_of(decl)?;
        sema.requested_alignment(decl)?;
        if decl.kind == DeclKind::Field {
            sema.bit_width(decl)?;
            ty.innermost_element()
                .class()
                .map(|class| sema.is_complete(class))
                .transpose()?;
        }
        Ok(())
    }

    /// A function's definition needs the classes of its parameters.
    pub fn used_head(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        if self.has_carrier && sema.definition(function)?.is_some() {
            let signature = sema.signature(function)?;
            let mut classes = signature
                .parameters
                .iter()
                .chain([&signature.result])
                .filter_map(|ty| ty.class());
            classes.try_for_each(|class| sema.is_complete(class).map(drop))?;
        }
        self.exception_specification(function)
    }

    /// In a template, it is instantiated when the function is used, \[except.spec\].
    fn exception_specification(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        match sema.suffix(function)?.map(|suffix| suffix.noexcept) {
            Some(ast::Noexcept::If(test)) if self.wants(test, sema.prototype(function)?)? => {
                sema.is_nothrow(function).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Clang defines a function that is marked `used` with its class, and reads an initializer that gives a type.
    fn eager_definition(&mut self, member: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        match member.kind {
            DeclKind::Function if sema.has_own_attribute(member, "used")? => self.uses.push((member, member.at)),
            DeclKind::Variable => sema.mark_type_needed(member)?,
            _ => {}
        }
        Ok(())
    }
}

/// The text of a declaration, up to its body.
pub(super) fn head_of(entry: &Entry<'_>) -> Span {
    Span::new(entry.start, entry.body.map_or(entry.span.end, |body| body.start))
}

fn is_made_with_class(entry: &Entry<'_>) -> bool {
    entry.heads.is_empty() && !entry.flags.intersects(EntryFlags::FRIEND | EntryFlags::AUTO_PARAMETER)
}
