//! Itanium ABI 5.1.8: the order in which the closures, local types and unnamed types of one context are numbered.
//!
//! It is the order of the source, less what an instantiation discards:
//!
//! ```cpp
//! template <class T> void f() { if constexpr (false) { [] {}; } auto first = [] {}; }
//! ```

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, Context, Decl, DeclKind, NumberingContext};
use usn_syntax::ast;
use usn_syntax::index::{Entry, EntryKind, Key};

use super::local_types::{self, Numbered, elaborated, may_take_number};
use super::{closure, mangling_context};
use crate::body::{self, Piece, PieceKind, Reader, Subterm};
use crate::context::{Scope, Sema, Source, declaring};
use crate::lookup::{self, Query};
use crate::{classes, decls, functions, parse, variables};

/// Counts the closures of one context, or else its other types.
pub(super) struct ContextScan<'s, 'a> {
    pub sema: &'s Sema<'a>,
    pub of_closures: bool,
    /// Nothing that starts after this is read.
    pub limit: Pos,
    /// The function, class or namespace whose types are counted.
    pub owner: Decl<'a>,
    pub numbered: Numbered<'a>,
    /// Some lambda that was counted may never be instantiated.
    pub is_unsure: bool,
}

impl<'a> ContextScan<'_, 'a> {
    /// Whether some text may hold a type that is counted.
    fn may_hold(&self, span: Span) -> bool {
        let tokens = self.sema.tokens;
        span.start <= self.limit
            && match self.of_closures {
                true => body::has_lambda(self.sema, span),
                false => span.positions().any(|at| may_take_number(tokens, at)),
            }
    }

    fn subterm(&mut self, subterm: Subterm<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        match subterm {
            Subterm::Closure(closure) if self.of_closures => self.numbered.siblings.push(closure),
            Subterm::Closure(closure)
                if closure::lambda(sema, closure).is_some_and(|lambda| self.may_renumber(lambda.body)) =>
            {
                self.definition(closure::call_operator(sema, closure)?)?
            }
            Subterm::UnvisitedLambda(at) if self.of_closures => {
                let message = "a lambda here is not supported, and may change the numbers of others";
                return sema.gap(at, message, ());
            }
            Subterm::Tag(tag @ ast::Tag { body: Some(body), .. }) if !self.of_closures => {
                self.tag(tag, scope)?;
                self.check_friends(*body, scope)?;
                self.check_mentions(tag, *body, scope)?;
                if self.may_renumber(*body) {
                    self.members(classes::tag_decl(sema, tag, scope)?)?;
                }
            }
            Subterm::Statements(body) => body::walk_block(sema, body, scope, self)?,
            _ => {}
        }
        Ok(())
    }

    fn tag(&mut self, tag: &'a ast::Tag<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        let names_another = |name: &ast::Name| name.qualifier.is_some() || name.arguments.is_some();
        if self.of_closures || tag.name.is_some_and(names_another) {
            return Ok(());
        }
        match classes::tag_decl(self.sema, tag, scope)? {
            decl if decl.parent == Some(self.owner) => self.numbered.count(self.sema, decl, tag),
            _ => Ok(()),
        }
    }

    /// `friend struct X;` in a local class declares a local `X` unless its block has one, \[class.friend\].
    fn check_friends(&self, body: Span, scope: Scope<'a>) -> Answer<'a, ()> {
        if !self.owner.is_function() {
            return Ok(());
        }
        let (sema, tokens) = (self.sema, self.sema.tokens);
        let is_friend = |&at: &Pos| tokens.at(at) == sym::FRIEND && may_take_number(tokens, at + 1);
        for at in body.positions().filter(is_friend) {
            let (name, block) = (tokens.at(at + 2), declaring(scope));
            let is_in_block = |scope: &Scope<'a>| Some(*scope) != block.parent;
            let found = || lookup::unqualified_while(sema, Query::types(name, at), scope, is_in_block);
            if local_types::last_numbered(sema, name)?.is_some_and(|last| last > at + 2) && found()?.0.is_nothing() {
                let message = "a friend that first declares the local class `{}` is not supported";
                return sema.gap(at, message, name);
            }
        }
        Ok(())
    }

    /// `struct X *p;` in a local class declares a local `X` unless lookup finds one, \[basic.scope.pdecl\].
    fn check_mentions(&self, tag: &ast::Tag<'a>, body: Span, scope: Scope<'a>) -> Answer<'a, ()> {
        let (sema, class) = (self.sema, tag.name.map(|name| self.sema.tokens.at(name.at)));
        if !self.owner.is_function() || !self.may_hold(body) {
            return Ok(());
        }
        for at in lookup::mentions_in_members(sema, body, class) {
            let name = sema.tokens.at(at);
            if local_types::last_numbered(sema, name)?.is_some_and(|last| last > at)
                && lookup::type_name(sema, name, tag.at, scope)?.is_nothing()
            {
                return sema.gap(
                    at,
                    "a member that first declares the local class `{}` is not supported",
                    name,
                );
            }
        }
        Ok(())
    }

    /// Whether a lambda's or a class's body may name a local type of the function around it by its key.
    fn may_renumber(&self, body: Span) -> bool {
        let tokens = self.sema.tokens;
        let is_known = |at: Pos| self.numbered.names.contains(&tokens.at(at + 1));
        self.owner.is_function() && body.positions().any(|at| may_take_number(tokens, at) && is_known(at))
    }

    fn definition(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        functions::definition(sema, function)?
            .map_or(Ok(()), |definition| body::walk_definition(sema, definition, self))
    }

    /// Those of a local class, for the types that they name by a key.
    fn members(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        let Some(body) = classes::class_body(sema, class)? else {
            return Ok(());
        };
        let mut last = None;
        for (index, entry) in body.index.entries.iter().enumerate() {
            match entry.kind {
                _ if !self.may_renumber(entry.span) => {}
                EntryKind::Class if entry.body.is_some() => self.members(classes::member_decl(sema, body, index)?)?,
                EntryKind::Value if entry.body.is_some() => {
                    self.definition(classes::member_decl(sema, body, index)?)?
                }
                EntryKind::Value | EntryKind::Alias if last.replace(entry.start) != Some(entry.start) => {
                    let declaration = parse::declaration(sema, entry.declaration(), body.scope())?;
                    self.declaration(declaration, body.scope())?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn declaration(&mut self, declaration: &'a ast::Declaration<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        match declaration {
            ast::Declaration::Simple(simple) if let Some(tag) = elaborated(self.sema.tokens, simple.specifiers) => {
                self.tag(tag, scope)
            }
            _ => Ok(()),
        }
    }

    fn initializer(&mut self, owner: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        match variables::initial_syntax(sema, owner)? {
            Some((initializer, scope)) if self.may_hold(initializer.span()) => {
                body::traverse_initializer(sema, initializer, scope, &mut |subterm, scope| {
                    self.subterm(subterm, scope)
                })
            }
            _ => Ok(()),
        }
    }

    /// A class template's default member initializers are counted together, in the order of their first use. That
    /// is the order of the fields, unless a constructor passes one over.
    fn default_member(&mut self, field: Decl<'a>) -> Answer<'a, ()> {
        let (sema, before) = (self.sema, self.numbered.siblings.len());
        self.initializer(field)?;
        let (Some(class), Some(name), true) = (field.parent, field.identifier(), self.numbered.siblings.len() > before)
        else {
            return Ok(());
        };
        for constructor in classes::own_functions(sema, class, Key::Constructor)? {
            let definition = functions::definition(sema, constructor)?;
            let initializers = definition.and_then(|it| it.initializers).unwrap_or_default();
            self.is_unsure |= sema.tokens.slice(initializers).contains(&name);
        }
        if self.is_unsure && before > 0 {
            let message = "the number of a lambda in `{}` depends on which constructor is used first";
            return sema.gap(field.at, message, field);
        }
        Ok(())
    }

    /// What one declaration of a namespace or a class adds to that scope's count.
    fn entry(
        &mut self,
        entry: &'a Entry<'a>,
        scope: Scope<'a>,
        declare: impl FnOnce() -> Answer<'a, Decl<'a>>,
    ) -> Answer<'a, ()> {
        let sema = self.sema;
        let head = decls::head_of(entry);
        match entry.kind {
            EntryKind::Class | EntryKind::Enum if !self.of_closures && entry.key == Key::Unnamed => {
                self.tag(classes::entry_tag(sema, entry, scope)?, scope)
            }
            _ if !self.of_closures || !entry.heads.is_empty() || entry.qualifier.is_some() || !self.may_hold(head) => {
                Ok(())
            }
            EntryKind::Alias | EntryKind::StaticAssert => {
                let declaration = parse::declaration(sema, entry.declaration(), scope)?;
                body::traverse_declaration(sema, declaration, scope, &mut |subterm, scope| {
                    self.subterm(subterm, scope)
                })
            }
            EntryKind::Value => match declare()? {
                function if function.kind == DeclKind::Function && function.class().is_none() => {
                    let parameters = functions::declared_parameters(sema, function)?;
                    parameters.into_iter().try_for_each(|it| self.initializer(it))
                }
                binding if let Source::Binding { object, index: 0 } = sema.info(binding).source => {
                    self.initializer(object)
                }
                variable
                    if variable.kind == DeclKind::Variable && !mangling_context::counts_its_own(sema, variable)? =>
                {
                    self.initializer(variable)
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    pub fn count(&mut self, NumberingContext { context, block }: NumberingContext<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        match context {
            Context::Function(function) => self.definition(function),
            Context::Initializer(owner) => self.initializer(owner),
            Context::DefaultArgument { function, index } => {
                for parameter in functions::declared_parameters(sema, function)? {
                    if matches!(sema.info(parameter).source, Source::Parameter { index: own, .. } if u32::from(own) == index)
                    {
                        self.initializer(parameter)?;
                    }
                }
                Ok(())
            }
            Context::Scope(class) if class.kind == DeclKind::Class => {
                let Some(body) = classes::class_body(sema, class)? else {
                    return Ok(());
                };
                for (index, entry) in body.index.entries.iter().enumerate() {
                    self.entry(entry, body.scope(), || classes::member_decl(sema, body, index))?;
                }
                let is_instantiated = self.of_closures && body.scope().is_templated;
                let mut fields = classes::fields(sema, class)?.iter().filter(|_| is_instantiated);
                fields.try_for_each(|&field| self.default_member(field))
            }
            Context::Scope(namespace) => {
                let is_in_block = |_, owner, start| owner == namespace && Some(start) == block;
                let mut items = lookup::items_where(sema, is_in_block);
                items.try_for_each(|item| self.entry(item.entry, item.scope, || lookup::item_decl(sema, item)))
            }
        }
    }
}

impl<'a> Reader<'a> for ContextScan<'_, 'a> {
    fn wants(&mut self, span: Span, _: Scope<'a>) -> Answer<'a, bool> {
        Ok(self.may_hold(span))
    }

    /// A local type keeps the number that it has in the template, while a closure is numbered anew.
    fn reads_uninstantiated(&self, branch: Span, _: Scope<'a>) -> bool {
        !self.of_closures && self.may_hold(branch)
    }

    /// A handler's declaration takes no number.
    fn read_variable(&mut self, declaration: Span, scope: Scope<'a>) -> Answer<'a, ()> {
        if self.of_closures || self.sema.tokens.at(declaration.end) != sym::COLON {
            return Ok(());
        }
        self.declaration(parse::declaration(self.sema, declaration, scope)?, scope)
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        body::traverse(sema, piece, &mut |subterm, scope| self.subterm(subterm, scope))?;
        match (piece.kind, body::piece_declaration(sema, piece)?) {
            (PieceKind::Simple, Some(declaration)) => self.declaration(declaration, piece.scope),
            _ => Ok(()),
        }
    }
}
