//! What a template instantiates by being defined, even if nothing instantiates it.
//!
//! A call that depends on no parameter is resolved there. That declares an entry, deduces a result, and
//! instantiates default arguments and `constexpr` functions, though it defines nothing else.

use usn_syntax::index::lambda_introducers;

use super::leaf::Leaf;
use super::reading::Reading;
use super::uses::Force;
use super::walk::Searcher;
use crate::body::tour::Sight;
use crate::body::{Piece, Reader};
use crate::lookup::Item;
use crate::prelude::*;

struct Pattern<'p, 'r, 's, 'a> {
    reading: &'p mut Reading<'r, 's, 'a>,
    force: Force,
    /// It is a generic lambda in an instantiation, which has dropped the branches that it discards.
    is_substituted: bool,
}

impl<'a> Pattern<'_, '_, '_, 'a> {
    fn is_resolved(&self, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
        let Searcher { sema, heat, .. } = &*self.reading.searcher;
        Ok(heat.is_in(span)
            && lambda_introducers(sema.tokens, span).next().is_none()
            && !sema.is_dependent_text(span, scope)?)
    }

    fn see(&mut self, sight: Sight<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        let sema = self.reading.searcher.sema;
        match sight {
            Sight::Call(call) if self.is_resolved(call.span, scope)? => {
                self.reading.evaluate(sema.expr(call, scope)?, self.force)?
            }
            Sight::Name(name @ ast::Name { arguments: Some([.., last]), .. }, _)
                if self.is_resolved(
                    Span::new(name.qualifier.map_or(name.at, |it| it.span.start), last.span.end),
                    scope,
                )? && let Operand::Expr(variable) = sema.named(name, scope)? =>
            {
                self.reading.evaluate(variable, self.force)?
            }
            Sight::Closure(closure) => self.reading.pattern(sema.call_operator(closure)?),
            Sight::Tag(tag @ ast::Tag { body: Some(body), .. }) if self.wants(*body, scope)? => {
                let is_definition = |entry: &Entry| entry.kind == EntryKind::Value && entry.body.is_some();
                for function in sema.members(sema.tag_decl(tag, scope)?, is_definition)? {
                    self.reading.pattern_under(function, self.force);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl<'a> Reader<'a> for Pattern<'_, '_, '_, 'a> {
    fn wants(&mut self, span: Span, _: Scope<'a>) -> Answer<'a, bool> {
        Ok(self.reading.searcher.heat.is_in(span))
    }

    fn reads_uninstantiated(&self, _: Span, _: Scope<'a>) -> bool {
        !self.is_substituted
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        let (sema, force) =
            (self.reading.searcher.sema, if piece.is_discarded { Force::Discarded } else { self.force });
        if sema.piece_declaration(piece)?.is_some() && self.is_resolved(piece.span, piece.scope)? {
            return sema.type_piece(piece)?.1.into_iter().try_for_each(|value| self.reading.evaluate(value, force));
        }
        let mut within = Pattern { reading: self.reading, force, is_substituted: self.is_substituted };
        sema.tour(piece, &mut |sight, scope| within.see(sight, scope))
    }
}

impl<'a> Reading<'_, '_, 'a> {
    /// A pattern is read without its arguments, so a failure here says nothing about the program.
    pub fn pattern(&mut self, function: Decl<'a>) {
        self.pattern_under(function, Force::Formal);
    }

    /// The initializer of a variable template, or of a class template's member.
    fn initializer_pattern(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let scope =
            if decl.kind == DeclKind::VariableTemplate { sema.template(decl)?.identity } else { sema.info(decl).scope };
        let Some(initializer) = sema.declarator(decl)?.init.initializer else { return Ok(()) };
        let scope = sema.scope(scope, ScopeKind::Context(Context::Initializer(decl)));
        let mut pattern = Pattern { reading: self, force: Force::Formal, is_substituted: false };
        sema.tour_initializer(initializer, scope, &mut |sight, scope| pattern.see(sight, scope))
    }

    fn pattern_under(&mut self, function: Decl<'a>, force: Force) {
        let sema = self.searcher.sema;
        if let (false, Ok(Some(definition))) = (self.searcher.heat.is_everywhere, sema.definition(function)) {
            let is_bound = |scope: Scope<'a>| matches!(scope.kind, ScopeKind::Template { args: args @ [_, ..], .. } if !any_dependent(args));
            let is_substituted = enclosing(definition.prototype).any(is_bound);
            sema.walk_definition(definition, &mut Pattern { reading: self, force, is_substituted }).ok();
        }
    }
}

impl<'a> Searcher<'_, 'a> {
    pub fn visit_patterns(&mut self) -> Answer<'a, ()> {
        let sema = self.sema;
        for leaf in std::mem::take(&mut self.heat.patterns) {
            if let Ok(Some(decl)) = sema.pattern_decl(&leaf) {
                self.read(false, |reading| {
                    if decl.is_function() {
                        reading.pattern(decl);
                    } else {
                        reading.initializer_pattern(decl).ok();
                    }
                    Ok(())
                })?;
            }
        }
        self.follow_sighted()
    }
}

impl<'a> Sema<'a> {
    /// A stand-in for a member that is defined out of line. It sees the other members only of a primary template.
    fn detached_pattern(&self, item: &'a Item<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let mut scope = item.scope;
        for head in item.entry.heads {
            scope = self.identity_scope(scope, self.formals(head.parameters, scope)?);
        }
        if let Some(qualifier) = item.entry.qualifier
            && let Home::Type(class) = self.home(self.parse_qualifier(qualifier, scope)?, scope)?
            && let TypeKind::Specialization(TemplateName::Decl(template), args) = class.kind
            && args == self.template(template)?.args
            && let [own, inner @ ..] = item.entry.heads
        {
            scope = self.bind(
                self.member_scope(self.shadow(template, args)?)?,
                self.formals(own.parameters, item.scope)?,
                args,
            );
            for head in inner {
                scope = self.identity_scope(scope, self.formals(head.parameters, scope)?);
            }
        }
        self.declare_entry(self.alloc(Entry { heads: &[], ..*item.entry }), scope, scope.owner).map(Some)
    }

    /// A stand-in for a partial specialization.
    fn partial_pattern(&self, item: &'a Item<'a>) -> Answer<'a, Decl<'a>> {
        let parameters = item.entry.heads.last().map(|head| head.parameters).unwrap_or_default();
        let scope = self.identity_scope(item.scope, self.formals(parameters, item.scope)?);
        Ok(self.declare_tag(
            self.entry_tag(item.entry, scope)?,
            crate::decl::name_of(item.entry.key, item.entry.at),
            item.entry.at,
            scope,
        ))
    }

    /// What a leaf defines, under its own template parameters.
    fn pattern_decl(&self, leaf: &Leaf<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let mut decl = match leaf.item.entry.kind {
            _ if !leaf.item.is_detached() => self.item_decl(leaf.item)?,
            EntryKind::Value => return self.detached_pattern(leaf.item),
            _ => self.partial_pattern(leaf.item)?,
        };
        for &member in &leaf.path[1..] {
            if decl.kind == DeclKind::ClassTemplate {
                decl = self.shadow(decl, self.template(decl)?.args)?;
            }
            let Some(inner) = self.member_for(decl, member)? else { return Ok(None) };
            decl = inner;
        }
        Ok(Some(decl))
    }
}
