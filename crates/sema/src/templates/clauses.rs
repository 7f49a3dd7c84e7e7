//! Requires-clauses as they are compared and mangled, \[temp.over.link\].

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// Both clauses with every template parameter as itself, as they are mangled.
    pub(crate) fn written_requires_clauses(&self, decl: Decl<'a>) -> Answer<'a, [Option<&'a Symbolic<'a>>; 2]> {
        let outer = self.info(decl).scope;
        if !outer.is_templated {
            return self.requires_clauses(decl);
        }
        let head = if decl.kind == DeclKind::FunctionTemplate {
            Some(self.template(decl)?)
        } else {
            None
        };
        if self.lambda(decl).is_none() {
            self.refuse_outer_constraints(decl)?;
        }
        let mut heads: Few<_> = head.map(|head| head.formals).into_iter().collect();
        let mut bound: Few<Args<'a>> = Few::new();
        for scope in enclosing(outer) {
            // The heads of a definition out of line stand in for those of its classes.
            if let ScopeKind::Template {
                formals: formals @ [_, ..],
                args,
            } = scope.kind
                && !bound.iter().any(|&inner| std::ptr::eq(inner, args))
            {
                heads.push(formals);
                bound.push(args);
            }
        }
        heads.reverse();
        let namespace = enclosing(outer)
            .find(|scope| matches!(scope.kind, ScopeKind::Namespace))
            .unwrap_or(self.global);
        let pattern = heads
            .into_iter()
            .fold(namespace, |scope, formals| self.identity_scope(scope, formals));
        let clause = |span: Span, scope| {
            for at in span.positions().filter(|&at| self.is_unqualified_name(at)) {
                if !matches!(
                    self.lookup_local(Key::Identifier(self.tokens.at(at)), at, outer)?.0,
                    Found::Nothing | Found::Argument(..)
                ) {
                    return self.gap(at, "a constraint that names `{}` cannot be mangled", self.tokens.at(at));
                }
            }
            self.symbolic(self.parse_expression(span, scope)?, scope)
        };
        let trailing = self
            .trailing_requires(decl)?
            .map(|span| clause(span, self.new_prototype(decl, pattern)?.1));
        Ok([
            head.and_then(|head| head.requires)
                .map(|span| clause(span, pattern))
                .transpose()?,
            trailing.transpose()?,
        ])
    }

    /// Clang leaves an enclosing template's parameters in a type-constraint, and names a friend whose constraints
    /// depend on them as a member.
    fn refuse_outer_constraints(&self, decl: Decl<'a>) -> Answer<'a, ()> {
        let outer = self.info(decl).scope;
        let mut spans = Few::new();
        if decl.kind == DeclKind::FunctionTemplate {
            let head = self.template(decl)?;
            let arguments = head
                .formals
                .iter()
                .filter_map(|formal| formal.constraint()?.arguments)
                .flatten();
            spans.extend(arguments.map(|argument| argument.span));
            spans.extend(head.requires.filter(|_| decl.has(DeclFlags::FRIEND)));
        }
        spans.extend(self.trailing_requires(decl)?.filter(|_| decl.has(DeclFlags::FRIEND)));
        for span in spans {
            if self.is_templated_text(span, outer)? {
                return self.gap(
                    span.start,
                    "this constraint of `{}` on an enclosing template cannot be mangled",
                    decl,
                );
            }
        }
        Ok(())
    }

    /// The clause after the template head and the one after the declarator.
    pub(crate) fn requires_clauses(&self, decl: Decl<'a>) -> Answer<'a, [Option<&'a Symbolic<'a>>; 2]> {
        let clause = |span: Span, scope| self.symbolic(self.parse_expression(span, scope)?, scope);
        let is_template = !matches!(decl.kind, DeclKind::Function | DeclKind::Class | DeclKind::Variable);
        let head = if is_template { Some(self.template(decl)?) } else { None };
        let leading = head
            .and_then(|head| head.requires.map(|span| clause(span, head.identity)))
            .transpose()?;
        Ok([
            leading,
            self.trailing_requires(decl)?
                .map(|span| clause(span, self.prototype(decl)?))
                .transpose()?,
        ])
    }
}
