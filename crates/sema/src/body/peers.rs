//! Which closures, local types and unnamed types the compiler counts together, and in what order.

use usn_syntax::index::lambda_introducers;

use super::local_types::{Roll, elaborated, may_take_number};
use super::tour::Sight;
use super::{Piece, PieceKind, Reader};
use crate::prelude::*;

/// A context, the block of a namespace, and whether it is closures that are counted.
pub(super) type Count<'a> = (Context<'a>, Option<Pos>, bool);

struct Census<'s, 'a> {
    sema: &'s Sema<'a>,
    of_closures: bool,
    /// Nothing that starts after this is read.
    limit: Pos,
    /// The function, class or namespace whose types are counted.
    owner: Decl<'a>,
    roll: Roll<'a>,
    /// Some lambda that was counted may never be instantiated.
    is_unsure: bool,
}

impl<'a> Census<'_, 'a> {
    fn may_hold(&self, span: Span) -> bool {
        let tokens = self.sema.tokens;
        span.start <= self.limit
            && match self.of_closures {
                true => lambda_introducers(tokens, span).next().is_some(),
                false => span.positions().any(|at| may_take_number(tokens, at)),
            }
    }

    fn see(&mut self, sight: Sight<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        match sight {
            Sight::Closure(closure) if self.of_closures => self.roll.peers.push(closure),
            Sight::Closure(closure) if sema.lambda(closure).is_some_and(|lambda| self.may_renumber(lambda.body)) => {
                self.definition(sema.call_operator(closure)?)?
            }
            Sight::Stray(at) if self.of_closures => {
                return sema.gap(at, "a lambda here is not supported, and may change the numbers of others", ());
            }
            Sight::Tag(tag @ ast::Tag { body: Some(body), .. }) if !self.of_closures => {
                self.tag(tag, scope)?;
                self.check_friends(*body, scope)?;
                if self.may_renumber(*body) {
                    self.members(sema.tag_decl(tag, scope)?)?;
                }
            }
            Sight::Statements(body) => sema.walk_block(body, scope, self)?,
            _ => {}
        }
        Ok(())
    }

    fn tag(&mut self, tag: &'a ast::Tag<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        if self.of_closures || tag.name.is_some_and(|name| name.qualifier.is_some() || name.arguments.is_some()) {
            return Ok(());
        }
        match self.sema.tag_decl(tag, scope)? {
            decl if decl.parent == Some(self.owner) => self.roll.count(self.sema, decl, tag),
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
            let (name, block) = (tokens.at(at + 2), crate::scope::declaring(scope));
            let is_in_block = |scope: &Scope<'a>| Some(*scope) != block.parent;
            if sema.last_numbered(name)?.is_some_and(|last| last > at + 2)
                && sema.lookup_while(Key::Identifier(name), at, scope, Wanted::Types, is_in_block)?.0.is_nothing()
            {
                return sema.gap(at, "a friend that first declares the local class `{}` is not supported", name);
            }
        }
        Ok(())
    }

    /// Whether a lambda's or a class's body may name a local type of the function around it by its key.
    fn may_renumber(&self, body: Span) -> bool {
        let tokens = self.sema.tokens;
        let is_known = |at: Pos| self.roll.names.contains(&tokens.at(at + 1));
        self.owner.is_function() && body.positions().any(|at| may_take_number(tokens, at) && is_known(at))
    }

    fn definition(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        sema.definition(function)?.map_or(Ok(()), |definition| sema.walk_definition(definition, self))
    }

    /// Those of a local class, for the types that they name by a key.
    fn members(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        let Some(body) = sema.class_body(class)? else { return Ok(()) };
        let mut last = None;
        for (index, entry) in body.index.entries.iter().enumerate() {
            match entry.kind {
                _ if !self.may_renumber(entry.span) => {}
                EntryKind::Class if entry.body.is_some() => self.members(sema.member_decl(body, index)?)?,
                EntryKind::Value if entry.body.is_some() => self.definition(sema.member_decl(body, index)?)?,
                EntryKind::Value | EntryKind::Alias if last.replace(entry.start) != Some(entry.start) => {
                    self.declaration(sema.parse_declaration(entry.declaration(), body.scope())?, body.scope())?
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
        match sema.initial_syntax(owner)? {
            Some((initializer, scope)) if self.may_hold(initializer.span()) => {
                sema.tour_initializer(initializer, scope, &mut |sight, scope| self.see(sight, scope))
            }
            _ => Ok(()),
        }
    }

    /// A class template's default member initializers are counted together, in the order of their first use. That
    /// is the order of the fields, unless a constructor passes one over.
    fn default_member(&mut self, field: Decl<'a>) -> Answer<'a, ()> {
        let (sema, before) = (self.sema, self.roll.peers.len());
        self.initializer(field)?;
        let (Some(class), Some(name), true) = (field.parent, field.identifier(), self.roll.peers.len() > before) else {
            return Ok(());
        };
        for constructor in sema.own_functions(class, Key::Constructor)? {
            let initializers =
                sema.definition(constructor)?.and_then(|definition| definition.initializers).unwrap_or_default();
            self.is_unsure |= sema.tokens.slice(initializers).contains(&name);
        }
        if self.is_unsure && before > 0 {
            sema.gap(field.at, "the number of a lambda in `{}` depends on which constructor is used first", field)
        } else {
            Ok(())
        }
    }

    /// What one declaration of a namespace or a class adds to that scope's count.
    fn entry(
        &mut self,
        entry: &'a Entry<'a>,
        scope: Scope<'a>,
        declare: impl FnOnce() -> Answer<'a, Decl<'a>>,
    ) -> Answer<'a, ()> {
        let sema = self.sema;
        let head = Span::new(entry.start, entry.body.map_or(entry.span.end, |body| body.start));
        match entry.kind {
            EntryKind::Class | EntryKind::Enum if !self.of_closures && entry.key == Key::Unnamed => {
                self.tag(sema.entry_tag(entry, scope)?, scope)
            }
            _ if !self.of_closures || !entry.heads.is_empty() || entry.qualifier.is_some() || !self.may_hold(head) => {
                Ok(())
            }
            EntryKind::Alias | EntryKind::StaticAssert => sema.tour_declaration(
                sema.parse_declaration(entry.declaration(), scope)?,
                scope,
                &mut |sight, scope| self.see(sight, scope),
            ),
            EntryKind::Value => match declare()? {
                function if function.kind == DeclKind::Function && function.class().is_none() => sema
                    .declared_parameters(function)?
                    .into_iter()
                    .try_for_each(|parameter| self.initializer(parameter)),
                variable if variable.kind == DeclKind::Variable && !sema.counts_its_own(variable)? => {
                    self.initializer(variable)
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn take(&mut self, Standing { context, block }: Standing<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        match context {
            Context::Function(function) => self.definition(function),
            Context::Initializer(owner) => self.initializer(owner),
            Context::DefaultArgument { function, index } => {
                let is_meant = |parameter: &Decl<'a>| matches!(sema.info(*parameter).source, Source::Parameter { index: own, .. } if u32::from(own) == index);
                sema.declared_parameters(function)?
                    .into_iter()
                    .filter(is_meant)
                    .try_for_each(|parameter| self.initializer(parameter))
            }
            Context::Scope(class) if class.kind == DeclKind::Class => {
                let Some(body) = sema.class_body(class)? else { return Ok(()) };
                for (index, entry) in body.index.entries.iter().enumerate() {
                    self.entry(entry, body.scope(), || sema.member_decl(body, index))?;
                }
                let is_instantiated = self.of_closures && body.scope().is_templated;
                sema.fields(class)?.iter().filter(|_| is_instantiated).try_for_each(|&field| self.default_member(field))
            }
            Context::Scope(namespace) => {
                let items =
                    sema.all_items().iter().filter(|item| item.scope.owner == namespace && Some(item.block) == block);
                items.into_iter().try_for_each(|item| self.entry(item.entry, item.scope, || sema.item_decl(item)))
            }
        }
    }
}

impl<'a> Reader<'a> for Census<'_, 'a> {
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
        self.declaration(self.sema.parse_declaration(declaration, scope)?, scope)
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        sema.tour(piece, &mut |sight, scope| self.see(sight, scope))?;
        match (piece.kind, sema.piece_declaration(piece)?) {
            (PieceKind::Simple, Some(declaration)) => self.declaration(declaration, piece.scope),
            _ => Ok(()),
        }
    }
}

impl<'a> Sema<'a> {
    pub(crate) fn standing(&self, decl: Decl<'a>) -> Standing<'a> {
        let context = enclosing(self.info(decl).scope).find_map(|scope| match scope.kind {
            ScopeKind::Block(_) => Some(Context::Function(scope.owner)),
            ScopeKind::Context(context) if decl.has(DeclFlags::CLOSURE) => Some(context),
            ScopeKind::Class(_) | ScopeKind::Namespace => Some(Context::Scope(scope.owner)),
            _ => None,
        });
        Standing {
            context: context.unwrap_or(Context::Scope(self.global.owner)),
            block: self.items_at(decl.at).first().map(|item| item.block),
        }
    }

    /// Whether a variable's lambdas are counted apart from those of its namespace or class.
    fn counts_its_own(&self, variable: Decl<'a>) -> Answer<'a, bool> {
        self.declarator(variable)?;
        let is_instantiated = self.info(variable).scope.is_templated;
        Ok(if variable.kind == DeclKind::Field {
            !is_instantiated
        } else {
            variable.has(DeclFlags::INLINE) || variable.class().is_some() || is_instantiated
        })
    }

    pub(crate) fn peers(&self, decl: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        let last = decl.identifier().map_or(Ok(None), |name| self.last_numbered(name))?;
        if decl.has(DeclFlags::MENTIONED) && last.is_none() {
            return Ok(&[]);
        }
        let (standing, of_closures) = (self.standing(decl), decl.has(DeclFlags::CLOSURE));
        let outer = |owner: Decl<'a>| Context::Scope(owner.parent.unwrap_or(owner));
        let is_specialized =
            || self.items_at(decl.at).iter().flat_map(|item| item.entry.heads).any(|head| head.parameters.is_empty());
        let context = match standing.context {
            Context::Initializer(member)
                if member.class().is_some() && self.info(member).scope.is_templated && is_specialized() =>
            {
                return self.gap(decl.at, "a lambda in an explicit specialization of `{}` is not supported", member);
            }
            Context::Initializer(variable) if !self.counts_its_own(variable)? => outer(variable),
            Context::DefaultArgument { function, .. }
                if function.class().is_none() && function.specializes.is_none() =>
            {
                outer(function)
            }
            context => context,
        };
        if let Context::Scope(class) = context
            && of_closures
            && class.ancestors().any(Decl::is_function)
        {
            return self.gap(decl.at, "a lambda in a member declaration of the local `{}` is not supported", class);
        }
        let block =
            standing.block.filter(|_| matches!(context, Context::Scope(scope) if scope.kind == DeclKind::Namespace));
        let count = |limit| {
            let mut census = Census {
                sema: self,
                of_closures,
                limit,
                owner: decl.parent.unwrap_or(decl),
                roll: Roll::default(),
                is_unsure: false,
            };
            self.instantiating(decl, || census.take(Standing { context, block }))
                .map(|()| self.slice(&census.roll.peers))
        };
        // What follows the last declaration may fail, or may need this very answer, and has no bearing on it.
        let whole = || match count(Pos::MAX) {
            Ok(all) => Ok(Some(all)),
            Err(_) => Ok(None),
        };
        let all = self.bodies.peers.get((context, block, of_closures), || Ok(None), whole)?;
        all.map_or_else(|| count(last.unwrap_or_default().max(decl.at)), Ok)
    }
}
