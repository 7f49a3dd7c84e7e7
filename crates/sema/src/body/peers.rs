//! Which closures, local types and unnamed types the compiler counts together, and in what order.

use usn_syntax::index::lambda_introducers;

use super::tour::Sight;
use super::{Piece, Reader};
use crate::prelude::*;

/// A context, the block of a namespace, and whether it is closures that are counted.
pub(super) type Count<'a> = (Context<'a>, Option<Pos>, bool);

struct Census<'s, 'a> {
    sema: &'s Sema<'a>,
    of_closures: bool,
    /// Nothing that starts after this is read.
    limit: Pos,
    found: Vec<Decl<'a>>,
    /// Some lambda that was counted may never be instantiated.
    is_unsure: bool,
}

impl<'a> Census<'_, 'a> {
    fn may_hold(&self, span: Span) -> bool {
        let tokens = self.sema.tokens;
        span.start <= self.limit
            && match self.of_closures {
                true => lambda_introducers(tokens, span).next().is_some(),
                false => tokens
                    .slice(span)
                    .iter()
                    .any(|token| matches!(*token, sym::CLASS | sym::STRUCT | sym::UNION | sym::ENUM)),
            }
    }

    fn see(&mut self, sight: Sight<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        match sight {
            Sight::Closure(closure) if self.of_closures => self.found.push(closure),
            Sight::Tag(tag)
                if !self.of_closures
                    && tag.name.is_none_or(|name| name.qualifier.is_none() && name.arguments.is_none()) =>
            {
                let decl = self.sema.tag_decl(tag, scope)?;
                if decl.parent == Some(scope.owner) && !self.found.contains(&decl) {
                    self.found.push(decl);
                }
            }
            Sight::Statements(body) => self.sema.walk_block(body, scope, self)?,
            _ => {}
        }
        Ok(())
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
        let (sema, before) = (self.sema, self.found.len());
        self.initializer(field)?;
        let (Some(class), Some(name), true) = (field.parent, field.identifier(), self.found.len() > before) else {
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
                self.see(Sight::Tag(sema.entry_tag(entry, scope)?), scope)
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
            Context::Function(function) => {
                sema.definition(function)?.map_or(Ok(()), |definition| sema.walk_definition(definition, self))
            }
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
    fn reads_uninstantiated(&self, branch: Span) -> bool {
        let tokens = self.sema.tokens;
        let defines_type = |at: Pos| {
            let after_name = at + 1 + Pos::from(tokens.at(at + 1).is_identifier());
            matches!(tokens.at(at), sym::CLASS | sym::STRUCT | sym::UNION | sym::ENUM)
                && matches!(tokens.at(after_name), sym::L_BRACE | sym::COLON | sym::FINAL)
        };
        !self.of_closures && branch.positions().any(defines_type)
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        sema.tour(piece, &mut |sight, scope| self.see(sight, scope))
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
        let (standing, of_closures) = (self.standing(decl), decl.has(DeclFlags::CLOSURE));
        let outer = |owner: Decl<'a>| Context::Scope(owner.parent.unwrap_or(owner));
        let context = match standing.context {
            Context::Initializer(variable) if !self.counts_its_own(variable)? => outer(variable),
            Context::DefaultArgument { function, .. }
                if function.class().is_none() && function.specializes.is_none() =>
            {
                outer(function)
            }
            context => context,
        };
        let block =
            standing.block.filter(|_| matches!(context, Context::Scope(scope) if scope.kind == DeclKind::Namespace));
        let count = |limit| {
            let mut census = Census { sema: self, of_closures, limit, found: Vec::new(), is_unsure: false };
            self.instantiating(decl, || census.take(Standing { context, block })).map(|()| self.slice(&census.found))
        };
        // What follows the declaration may fail, or may need this very answer, and has no bearing on it.
        let all = self.bodies.peers.get((context, block, of_closures), || Ok(None), || Ok(count(Pos::MAX).ok()))?;
        all.map_or_else(|| count(decl.at), Ok)
    }
}
