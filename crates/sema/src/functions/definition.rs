//! Which declarations are of one function, \[basic.link\], and where its body is.

use crate::lookup::Redeclaration;
use crate::prelude::*;

/// A function's definition under the arguments of one instantiation.
pub(crate) struct Definition<'a> {
    /// The declaration that is the definition; for a specialization, a template.
    pub declaration: Decl<'a>,
    pub prototype: Scope<'a>,
    pub initializers: Option<Span>,
    /// None if it is defaulted.
    pub body: Option<Span>,
    pub handlers: &'a [ast::Handler],
    /// From its first template head to its end.
    pub span: Span,
}

impl<'a> Sema<'a> {
    /// Whether two declarations of one name in one scope declare the same function or template, \[temp.over.link\].
    pub(crate) fn is_same_function(&self, first: Decl<'a>, second: Decl<'a>) -> Answer<'a, bool> {
        if first == second {
            return Ok(true);
        }
        let count = |function| Ok(self.suffix(function)?.map(|suffix| suffix.parameters.len().max(1)));
        if first.kind != second.kind || !first.is_function() || count(first)? != count(second)? {
            return Ok(false);
        }
        if first.kind == DeclKind::FunctionTemplate
            && self.template(first)?.formals.len() != self.template(second)?.formals.len()
        {
            return Ok(false);
        }
        let (own, other) = (self.signature(first)?, self.signature(second)?);
        let parameters = |template| self.template_parameters(self.template(template)?);
        Ok(own.has_parameters_of(other)
            && (first.kind == DeclKind::Function && first.name != Name::Conversion || own.result == other.result)
            && (first.kind == DeclKind::Function || parameters(first)? == parameters(second)?)
            && (!self.is_cxx20() || self.requires_clauses(first)? == self.requires_clauses(second)?)
            && !self.are_target_overloads(first, second)?)
    }

    /// The one declaration that stands for all of a function's, so that what is made in it is made once.
    pub(crate) fn first_declaration(&self, function: Decl<'a>) -> Answer<'a, Decl<'a>> {
        if function.parent.is_none_or(|parent| parent.kind != DeclKind::Namespace) {
            return Ok(function);
        }
        self.functions.firsts.get_reentrant(function, || {
            if let Some((template, args)) = function.specializes {
                let first = self.first_declaration(template)?;
                return if first == template {
                    Ok(function)
                } else {
                    self.function_specialization(first, args, function.at)
                };
            }
            let is_defined = self.entry(function).is_some_and(|entry| entry.body.is_some());
            if is_defined && function.has(DeclFlags::FRIEND) {
                return Ok(function);
            }
            let is_earlier = |other: &&Redeclaration| other.entry.at < function.at || function.has(DeclFlags::FRIEND);
            for other in self.namesakes(function)?.iter().filter(is_earlier) {
                let is_plain =
                    other.entry.kind == EntryKind::Value && !other.is_specialization() && !other.is_out_of_line();
                if is_plain && (!is_defined || other.entry.body.is_none()) {
                    let other = self.redeclared(other)?;
                    if self.is_same_function(other, function)? {
                        return Ok(other);
                    }
                }
            }
            Ok(function)
        })
    }

    pub(crate) fn definition(&self, function: Decl<'a>) -> Answer<'a, Option<&'a Definition<'a>>> {
        self.functions
            .definitions
            .get_reentrant(function, || match self.info(function).source {
                Source::Lambda(lambda) => {
                    let (prototype, span) = (self.prototype(function)?, Span::new(lambda.at, lambda.body.end + 1));
                    Ok(Some(self.alloc(Definition {
                        declaration: function.template().unwrap_or(function),
                        prototype,
                        initializers: None,
                        body: Some(lambda.body),
                        handlers: &[],
                        span,
                    })))
                }
                Source::Entry(_) | Source::Local(_) => self.instantiating(function, || self.find_definition(function)),
                _ => Ok(None),
            })
    }

    /// The definition that this very declaration is, under its own template parameters.
    pub(crate) fn own_definition(&self, function: Decl<'a>) -> Answer<'a, Option<&'a Definition<'a>>> {
        match self.info(function).source {
            Source::Entry(_) => self.define(function, function, self.binding_for(function, function)?),
            _ => self.definition(function),
        }
    }

    fn find_definition(&self, function: Decl<'a>) -> Answer<'a, Option<&'a Definition<'a>>> {
        let primary = function.template().unwrap_or(function);
        let is_defined = |entry: &Entry| entry.body.is_some() || self.is_defaulted_entry(entry);
        let has_own = self.entry(primary).is_some_and(is_defined);
        let can_be_specialized = function.kind == DeclKind::Function && self.info(function).scope.is_templated;
        let others = if has_own && !can_be_specialized {
            &[]
        } else {
            self.namesakes(primary)?
        };
        let others = || {
            others
                .iter()
                .filter(|other| other.entry.kind == EntryKind::Value && !other.is_instantiation())
        };
        for other in others()
            .filter(|other| other.is_specialization() && function.specializes.is_some() && is_defined(other.entry))
        {
            if self.specialized_function(other)? == Some(function) {
                function
                    .flags
                    .set((function.flags.get() - DeclFlags::INLINE) | DeclFlags::ORDINARY);
                return self.define(function, self.redeclared(other)?, other.scope);
            }
        }
        let mut candidates: Few<_> = others()
            .filter(|other| {
                !other.is_specialization() && is_defined(other.entry) && (!has_own || other.is_member_specialization)
            })
            .collect();
        candidates.sort_by_key(|other| !other.is_member_specialization);
        for &other in &candidates {
            let (is_for_it_alone, other) = (
                other.is_member_specialization && function.specializes.is_none(),
                self.redeclared(other)?,
            );
            if self.is_same_function(primary, other)? {
                if is_for_it_alone {
                    function
                        .flags
                        .set((function.flags.get() - DeclFlags::INLINE) | DeclFlags::ORDINARY);
                }
                return self.define(function, other, self.binding_for(function, other)?);
            }
        }
        if has_own {
            return self.define(function, primary, self.binding_for(function, primary)?);
        }
        // Equivalent declarations may be spelled differently. What they give for these arguments settles it.
        let Some((_, args)) = function.specializes else {
            return Ok(None);
        };
        for other in candidates {
            let other = self.redeclared(other)?;
            if other.kind != DeclKind::FunctionTemplate
                || self.first_declaration(other)? != other
                || self.are_target_overloads(primary, other)?
            {
                continue;
            }
            let (head, own) = (self.template(other)?, self.signature(function)?);
            if head.formals.len() == args.len()
                && head.formals.iter().zip(args).all(|(formal, &arg)| formal.admits(arg))
            {
                let scope = self.binding_for(function, other)?;
                let written: Few<_> = flattened(args).map(Written::Arg).collect();
                let twin = self.probe(|| {
                    self.all_arguments(head, &written, Site { scope, at: other.at })
                        .and_then(|_| self.read_signature(other, scope))
                })?;
                if twin.is_some_and(|twin| twin.has_parameters_of(own) && twin.result == own.result) {
                    return self.define(function, other, scope);
                }
            }
        }
        Ok(None)
    }

    /// Gives the template parameters of one of a function's declarations the function's arguments.
    fn binding_for(&self, function: Decl<'a>, declaration: Decl<'a>) -> Answer<'a, Scope<'a>> {
        match function.specializes {
            Some((template, _)) if template == declaration => Ok(self.info(function).scope),
            Some((_, args)) => self
                .template(declaration)
                .map(|head| self.bind(head.outer, head.formals, args)),
            None if declaration.kind == DeclKind::FunctionTemplate => Ok(self.template(declaration)?.identity),
            None => Ok(self.info(declaration).scope),
        }
    }

    fn define(
        &self,
        function: Decl<'a>,
        declaration: Decl<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Option<&'a Definition<'a>>> {
        let declared = self.declarator(declaration)?;
        let (Some(suffix), Some(entry)) = (declared.suffix(), self.entry(declaration)) else {
            return Ok(None);
        };
        crate::decl::add_flags(
            function,
            declaration.flags.get() & (DeclFlags::INLINE | DeclFlags::CONSTEXPR),
        );
        if !scope.is_templated {
            crate::decl::add_flags(function, DeclFlags::ORDINARY);
        }
        let prototype = match scope == self.info(function).scope
            && self.suffix(function)?.is_some_and(|own| std::ptr::eq(own, suffix))
        {
            true => self.prototype(function)?,
            false => self.owned_scope(
                scope,
                ScopeKind::Prototype {
                    suffix,
                    function: Some(function),
                },
                function,
            ),
        };
        let (initializers, body, handlers) = match declared.init.body {
            Some(&ast::FunctionBody::Block {
                initializers,
                body,
                handlers,
            }) => (initializers, Some(body), handlers),
            _ => (None, None, &[][..]),
        };
        Ok(Some(self.alloc(Definition {
            declaration,
            prototype,
            initializers,
            body,
            handlers,
            span: entry.span,
        })))
    }

    /// The function that an explicit specialization or instantiation is about, \[temp.deduct.decl\].
    pub(crate) fn specialized_function(&self, declaration: &'a Redeclaration<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let (entry, scope) = (declaration.entry, declaration.scope);
        self.functions.specialized.get_reentrant((scope, entry.at), || {
            let written = self.redeclared(declaration)?;
            if written.kind != DeclKind::Function {
                return Ok(None);
            }
            let (signature, site) = (self.signature(written)?, Site { scope, at: entry.at });
            let arguments = self
                .declarator(written)?
                .init
                .declarator
                .name
                .and_then(|name| name.arguments);
            let explicit = arguments
                .map(|arguments| self.written_arguments(arguments, scope))
                .transpose()?;
            let mut matches = Few::new();
            for other in self.namesakes(written)?.iter().filter(|other| {
                other.entry.kind == EntryKind::Value && !other.is_specialization() && !other.is_out_of_line()
            }) {
                let candidate = match self.redeclared(other)? {
                    template if template.kind == DeclKind::FunctionTemplate => {
                        self.deduce_from_type(template, explicit.as_deref(), Some(signature), site)?
                    }
                    member => Some(member).filter(|member| {
                        member.kind == DeclKind::Function && explicit.is_none() && member.class().is_some()
                    }),
                };
                if let Some(candidate) = candidate
                    && self.signature(candidate)?.has_parameters_of(signature)
                    && (!self.are_target_overloads(candidate, written)? || self.own_attributes(written)?.is_empty())
                {
                    matches.push(candidate);
                }
            }
            self.most_specialized_function(&matches)
        })
    }

    /// The name in the definition.
    pub(crate) fn defined_at(&self, decl: Decl<'a>) -> Answer<'a, Pos> {
        let at = match decl.kind {
            DeclKind::Class => self
                .class_body(decl)?
                .and_then(|body| body.tag.name)
                .map(|name| name.at),
            DeclKind::Function | DeclKind::FunctionTemplate => {
                self.definition(decl)?.map(|definition| definition.declaration.at)
            }
            _ => None,
        };
        Ok(at.unwrap_or(decl.at))
    }
}
