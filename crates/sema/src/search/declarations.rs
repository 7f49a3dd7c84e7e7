//! What a declaration instantiates apart from its body and its initializer: through its type, its bounds and its
//! specifiers. A class's instantiation makes the declarations of all its members, used or not, \[temp.inst\].

use super::Goal;
use super::reading::{Reading, keep_bodies};
use crate::classes::ClassBody;
use crate::prelude::*;

impl<'a> Reading<'_, '_, 'a> {
    /// A class that something has needed to be complete.
    pub fn instantiated_class(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let Some(body) = sema.class_body(class)? else { return Ok(()) };
        if !self.searcher.heat.own.is_empty() && self.searcher.class_carries(class)? {
            sema.all_bases(class)?;
            sema.fields(class)?.iter().try_for_each(|&field| self.value_head(field))?;
        }
        let end = body.tag.body.unwrap_or_default().end;
        if !self.searcher.heat.is_in(Span::new(body.tag.at, end)) {
            return Ok(());
        }
        self.class_head(class)?;
        for (index, entry) in body.index.entries.iter().enumerate() {
            if entry.kind == EntryKind::Value && self.searcher.heat.is_in(entry.span) && is_made_with_class(entry) {
                self.eager_definition(sema.member_decl(body, index)?)?;
            }
            self.member_head(body, index)?;
        }
        Ok(())
    }

    pub fn class_head(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let Some(body) = sema.class_body(class)? else { return Ok(()) };
        let head = Span::new(body.tag.at, body.tag.body.unwrap_or_default().start);
        if self.searcher.heat.is_in(head) {
            sema.all_bases(class)?;
            sema.requested_alignment(class)?;
        }
        Ok(())
    }

    pub fn member_head(&mut self, body: &'a ClassBody<'a>, index: usize) -> Answer<'a, ()> {
        let (sema, entry) = (self.searcher.sema, &body.index.entries[index]);
        let is_function = entry.flags.contains(EntryFlags::CALL_SHAPED);
        let head = if entry.kind == EntryKind::Value { head_of(entry) } else { entry.span };
        // A member's name is not hot, although its definition is.
        let names_hot_member = |at: Pos| {
            let mut named = body.index.named(Key::Identifier(sema.tokens.at(at)));
            named.any(|(_, other)| other.kind == EntryKind::Value && self.searcher.heat.is_in(other.span))
        };
        let is_wanted = self.searcher.heat.is_in(head)
            || !is_function && head.positions().any(|at| at != entry.at && names_hot_member(at));
        match entry.kind {
            _ if !is_wanted || !is_made_with_class(entry) || self.searcher.goal == Goal::Emitted => Ok(()),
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
        let mut sights = Vec::new();
        sema.tour_declaration(declaration, scope, &mut keep_bodies(&mut sights))?;
        self.enter(&sights)?;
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
        sema.enumerators(enumeration)?.iter().try_for_each(|&enumerator| sema.enumerator_value(enumerator).map(drop))
    }

    /// A function, a variable or a field.
    pub fn value_head(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        if decl.is_function() {
            sema.signature(decl)?;
            sema.is_explicit(decl)?;
            return if sema.info(decl).scope.is_templated { Ok(()) } else { self.exception_specification(decl) };
        }
        let ty = sema.type_of(decl)?;
        sema.requested_alignment(decl)?;
        if decl.kind == DeclKind::Field {
            sema.bit_width(decl)?;
            ty.innermost_element().class().map(|class| sema.is_complete(class)).transpose()?;
        }
        Ok(())
    }

    pub fn lambda_head(&mut self, operator: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let is_hot =
            |lambda: &ast::Lambda| self.searcher.heat.is_in(Span::new(sema.tokens.skip(lambda.at), lambda.body.start));
        if !sema.tokens.is_system(operator.at) && sema.lambda(operator).is_some_and(is_hot) {
            self.value_head(operator)
        } else {
            Ok(())
        }
    }

    /// A function's definition needs the classes of its parameters.
    pub fn used_head(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        if self.has_carrier && sema.definition(function)?.is_some() {
            let mut classes = sema.signature(function)?.parameters.iter().filter_map(|parameter| parameter.class());
            classes.try_for_each(|class| sema.is_complete(class).map(drop))?;
        }
        self.exception_specification(function)
    }

    /// In a template, it is instantiated when the function is used, \[except.spec\].
    fn exception_specification(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        match sema.suffix(function)?.map(|suffix| suffix.noexcept) {
            Some(ast::Noexcept::If(test)) if self.searcher.heat.is_in(test) => sema.is_nothrow(function).map(drop),
            _ => Ok(()),
        }
    }

    /// Clang defines a function that is marked `used` with its class, and reads an initializer that gives a type.
    fn eager_definition(&mut self, member: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        match member.kind {
            DeclKind::Function if sema.has_own_attribute(member, "used")? => self.uses.push((member, member.at)),
            DeclKind::Variable => sema.sight_type_of(member)?,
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
