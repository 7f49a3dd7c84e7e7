//! \[temp.inst\] What a declaration instantiates apart from its body and its initializer: through its type, its bounds
//! and its specifiers. A class's instantiation makes the declarations of all its members, used or not.
//!
//! ```cpp
//! template <class T> struct Plan { decltype(plan<T>()) unused(); };
//! Plan<int> p;  // instantiates the body of `plan<int>`, to learn its result
//! ```

use usn_base::Span;
use usn_model::{Answer, Decl, DeclFlags, DeclKind};
use usn_syntax::ast;
use usn_syntax::index::{Entry, EntryFlags, EntryKind};

use super::entity;
use super::goals::Goal;
use super::reading::{Reading, keep_bodies};
use crate::body::Reader as _;
use crate::classes::{self, ClassBody};
use crate::context::Scope;
use crate::decls::{self, head_of};
use crate::{attributes, body, enums, expr, functions, parse, pending, types};

impl<'a> Reading<'_, '_, 'a> {
    /// A carrier that something has needed to be complete.
    pub fn instantiated_class(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let Some(body) = classes::class_body(sema, class)? else {
            return Ok(());
        };
        self.class_head(class)?;
        for (index, entry) in body.index.entries.iter().enumerate() {
            let mut outcome = self.member_head(body, index);
            if entry.kind == EntryKind::Value && is_declared_with_class(entry) {
                outcome = outcome.and_then(|()| self.eager_definition(classes::member_decl(sema, body, index)?));
            }
            self.searcher.report(outcome)?;
        }
        Ok(())
    }

    /// The bases and the alignment of a class.
    pub fn class_head(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let Some(body) = classes::class_body(sema, class)? else {
            return Ok(());
        };
        let head = Span::new(body.tag.at, body.tag.body.unwrap_or_default().start);
        if self.wants(head, body.outer)? {
            classes::all_bases(sema, class)?;
            attributes::requested_alignment(sema, class)?;
        }
        Ok(())
    }

    /// The declaration of a member, up to its body or initializer.
    pub fn member_head(&mut self, body: &'a ClassBody<'a>, index: usize) -> Answer<'a, ()> {
        let (sema, entry) = (self.searcher.sema, &body.index.entries[index]);
        let head = match entry.kind {
            EntryKind::Value => head_of(entry),
            _ => entry.span,
        };
        match entry.kind {
            _ if self.searcher.goal == Goal::Emitted || !self.wants(head, body.scope())? => Ok(()),
            EntryKind::Unknown => entity::unknown_declaration(sema, entry),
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
            EntryKind::Enum => match classes::member_decl(sema, body, index)? {
                scoped if scoped.has(DeclFlags::SCOPED) && !scoped.ancestors().any(Decl::is_function) => Ok(()),
                enumeration => self.enumeration(enumeration),
            },
            EntryKind::Value => self.value_head(classes::member_decl(sema, body, index)?),
            _ => Ok(()),
        }
    }

    /// A `static_assert` or an alias.
    pub fn assertion(&mut self, entry: &'a Entry<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let declaration = parse::declaration(sema, entry.declaration(), scope)?;
        let mut subterms = Vec::new();
        body::traverse_declaration(sema, declaration, scope, &mut keep_bodies(&mut subterms))?;
        self.enter(&subterms)?;
        self.constant_parts(declaration, scope)
    }

    /// An assertion, an alias and a prototype evaluate nothing at run time, but may deduce a result or read a name.
    pub fn constant_parts(&mut self, declaration: &'a ast::Declaration<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        match *declaration {
            ast::Declaration::StaticAssert(span) if let Some(test) = parse::arguments(sema, span, scope)?.first() => {
                self.uses_of(expr::check(sema, test, scope)?)?
            }
            ast::Declaration::Simple(simple) => {
                let is_alias = simple.specifiers.keywords.contains(ast::Keywords::TYPEDEF);
                for declarator in simple.declarators.iter().map(|init| &init.declarator) {
                    if is_alias || matches!(declarator.derivations.last(), Some(ast::Derivation::Function(_))) {
                        types::declared_type(sema, simple.specifiers, declarator, scope)?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn enumeration(&mut self, enumeration: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let mut enumerators = enums::enumerators(sema, enumeration)?.iter();
        enumerators.try_for_each(|&enumerator| enums::enumerator_value(sema, enumerator).map(drop))
    }

    /// A function, a variable or a field.
    pub fn value_head(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        if decl.is_function() {
            functions::signature(sema, decl)?;
            functions::is_explicit(sema, decl)?;
            if sema.info(decl).scope.is_templated {
                return Ok(());
            }
            return self.exception_specification(decl);
        }
        let ty = types::of_decl(sema, decl)?;
        attributes::requested_alignment(sema, decl)?;
        if decl.kind == DeclKind::Field {
            classes::bit_width(sema, decl)?;
            if let Some(class) = ty.innermost_element().class() {
                classes::is_complete(sema, class)?;
            }
        }
        Ok(())
    }

    /// A function's definition needs the classes of its parameters.
    pub fn used_head(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        if self.has_carrier && functions::definition(sema, function)?.is_some() {
            let signature = functions::signature(sema, function)?;
            let types = signature.parameters.iter().chain([&signature.result]);
            for class in types.filter_map(|ty| ty.class()) {
                classes::is_complete(sema, class)?;
            }
        }
        self.exception_specification(function)
    }

    /// In a template, it is instantiated when the function is used, \[except.spec\].
    fn exception_specification(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        match decls::suffix(sema, function)?.map(|suffix| suffix.noexcept) {
            Some(ast::Noexcept::If(test)) if self.wants(test, functions::prototype(sema, function)?)? => {
                functions::is_nothrow(sema, function).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Clang defines a function that is marked `used` with its class, and reads an initializer that gives a type.
    fn eager_definition(&mut self, member: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        match member.kind {
            DeclKind::Function if attributes::has_own_attribute(sema, member, "used")? => {
                self.uses.push((member, member.at))
            }
            // A constant expression could call it through the virtual table.
            DeclKind::Function
                if sema.is_cxx20()
                    && decls::suffix(sema, member)?.is_some()
                    && member.has(DeclFlags::CONSTEXPR)
                    && !member.has(DeclFlags::DEFAULTED)
                    && classes::is_virtual(sema, member)? =>
            {
                self.uses.push((member, member.at))
            }
            DeclKind::Variable => pending::mark_type_needed(sema, member)?,
            _ => {}
        }
        Ok(())
    }
}

fn is_declared_with_class(entry: &Entry<'_>) -> bool {
    entry.heads.is_empty() && !entry.flags.intersects(EntryFlags::FRIEND | EntryFlags::AUTO_PARAMETER)
}
