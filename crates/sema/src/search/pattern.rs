//! What a template instantiates by being defined, even if nothing instantiates it.
//!
//! A call that depends on no parameter is resolved there. That declares an entry, deduces a result, and
//! instantiates a default argument, though it defines nothing else.

use super::heat::Leaf;
use super::walk::Searcher;
use crate::body::tour::Sight;
use crate::body::{Piece, Reader};
use crate::prelude::*;

struct Pattern<'p, 's, 'a> {
    searcher: &'p mut Searcher<'s, 'a>,
    defaults: Vec<(Decl<'a>, Pos)>,
}

impl<'a> Reader<'a> for Pattern<'_, '_, 'a> {
    fn wants(&mut self, span: Span, _: Scope<'a>) -> Answer<'a, bool> {
        Ok(self.searcher.heat.is_in(span))
    }

    fn reads_uninstantiated(&self) -> bool {
        true
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        sema.tour(piece, &mut |sight, scope| match sight {
            Sight::Name(name, Some((call, _)))
                if self.searcher.heat.is_in(Span::new(name.at, name.at + 1))
                    && sema.is_independent_call(call, scope)? =>
            {
                sema.expr(call, scope)?.for_each_operand(|argument| {
                    self.defaults.extend(if let ExprKind::Default(parameter) = argument.kind {
                        Some((parameter, argument.at))
                    } else {
                        None
                    });
                });
                Ok(())
            }
            Sight::Closure(closure) => sema
                .definition(sema.call_operator(closure)?)?
                .map_or(Ok(()), |definition| sema.walk_definition(definition, self)),
            _ => Ok(()),
        })
    }
}

impl<'a> Searcher<'_, 'a> {
    /// A pattern is read without its arguments, so a failure here says nothing about the program.
    pub fn visit_patterns(&mut self) -> Answer<'a, ()> {
        let sema = self.sema;
        for leaf in std::mem::take(&mut self.heat.patterns) {
            let mut pattern = Pattern { searcher: self, defaults: Vec::new() };
            if let Ok(Some(definition)) = sema
                .pattern_function(&leaf)
                .and_then(|function| function.map_or(Ok(None), |function| sema.definition(function)))
            {
                sema.walk_definition(definition, &mut pattern).ok();
            }
            pattern.defaults.into_iter().try_for_each(|default| self.follow(default))?;
        }
        self.follow_deduced()
    }
}

impl<'a> Sema<'a> {
    fn is_independent_call(&self, call: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
        let has_lambda = usn_syntax::index::lambda_introducers(self.tokens, call.span).next().is_some();
        Ok(matches!(call.kind, ast::ExprKind::Call { .. })
            && !has_lambda
            && !self.is_dependent_text(call.span, scope)?)
    }

    /// The function that is defined in a namespace or within its class, under its own template parameters.
    fn pattern_function(&self, leaf: &Leaf<'a>) -> Answer<'a, Option<Decl<'a>>> {
        if leaf.item.is_detached() {
            return Ok(None);
        }
        let mut decl = self.item_decl(leaf.item)?;
        for &member in &leaf.path[1..] {
            if decl.kind == DeclKind::ClassTemplate {
                decl = self.shadow(decl, self.template(decl)?.args)?;
            }
            let Some(body) = self.class_body(decl)? else { return Ok(None) };
            let Some(index) = body.index.entries.iter().position(|other| std::ptr::eq(other, member)) else {
                return Ok(None);
            };
            decl = self.member_decl(body, index)?;
        }
        Ok(Some(decl))
    }
}
