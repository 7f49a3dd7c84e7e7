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

struct Pattern<'p, 'r, 's, 'a>(&'p mut Reading<'r, 's, 'a>);

impl<'a> Pattern<'_, '_, '_, 'a> {
    fn is_resolved(&self, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
        let Searcher { sema, heat, .. } = &*self.0.searcher;
        Ok(heat.is_in(span)
            && lambda_introducers(sema.tokens, span).next().is_none()
            && !sema.is_dependent_text(span, scope)?)
    }

    fn see(&mut self, sight: Sight<'a>, scope: Scope<'a>) -> Answer<'a, ()> {
        let sema = self.0.searcher.sema;
        match sight {
            Sight::Call(call) if self.is_resolved(call.span, scope)? => {
                self.0.evaluate(sema.expr(call, scope)?, Force::Formal)?
            }
            Sight::Closure(closure) => self.0.pattern(sema.call_operator(closure)?),
            Sight::Tag(tag @ ast::Tag { body: Some(body), .. }) if self.wants(*body, scope)? => {
                let is_definition = |entry: &Entry| entry.kind == EntryKind::Value && entry.body.is_some();
                for function in sema.members(sema.tag_decl(tag, scope)?, is_definition)? {
                    self.0.pattern(function);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl<'a> Reader<'a> for Pattern<'_, '_, '_, 'a> {
    fn wants(&mut self, span: Span, _: Scope<'a>) -> Answer<'a, bool> {
        Ok(self.0.searcher.heat.is_in(span))
    }

    fn reads_uninstantiated(&self, _: Span) -> bool {
        true
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        let sema = self.0.searcher.sema;
        if sema.piece_declaration(piece)?.is_some() && self.is_resolved(piece.span, piece.scope)? {
            return sema.type_piece(piece)?.1.into_iter().try_for_each(|value| self.0.evaluate(value, Force::Formal));
        }
        sema.tour(piece, &mut |sight, scope| self.see(sight, scope))
    }
}

impl<'a> Reading<'_, '_, 'a> {
    /// A pattern is read without its arguments, so a failure here says nothing about the program.
    pub fn pattern(&mut self, function: Decl<'a>) {
        let sema = self.searcher.sema;
        if let (false, Ok(Some(definition))) = (self.searcher.heat.is_everywhere, sema.definition(function)) {
            sema.walk_definition(definition, &mut Pattern(self)).ok();
        }
    }
}

impl<'a> Searcher<'_, 'a> {
    pub fn visit_patterns(&mut self) -> Answer<'a, ()> {
        let sema = self.sema;
        for leaf in std::mem::take(&mut self.heat.patterns) {
            if let Ok(Some(function)) = sema.pattern_function(&leaf) {
                self.read(false, |reading| {
                    reading.pattern(function);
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

    /// The function that a leaf defines, under its own template parameters.
    fn pattern_function(&self, leaf: &Leaf<'a>) -> Answer<'a, Option<Decl<'a>>> {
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
