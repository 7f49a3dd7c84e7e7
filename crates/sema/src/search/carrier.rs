//! Carriers: types whose templated members may launch, so that code can reach an entry without naming one.
//!
//! A generic lambda with a hot body is one, and so is an active class, and whatever is built from those.

use super::Goal;
use super::walk::Searcher;
use crate::prelude::*;

impl<'a> Searcher<'_, 'a> {
    pub fn carries(&mut self, ty: Type<'a>) -> Answer<'a, bool> {
        match ty.kind {
            TypeKind::Class(class) => self.class_carries(class),
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Array(inner, _)
            | TypeKind::MemberPointer { class: inner, .. } => self.carries(inner),
            TypeKind::Function(function) => self.any_carries(
                &function.parameters.iter().chain([&function.result]).map(|&ty| Arg::Type(ty)).collect::<Few<_>>(),
            ),
            _ => Ok(false),
        }
    }

    /// Whether the user's declaration has a type that a value which names no carrier could be converted to.
    pub fn converts_to_carrier(&mut self, decl: Decl<'a>) -> Answer<'a, bool> {
        let sema = self.sema;
        if self.heat.own.is_empty() || sema.tokens.is_system(decl.at) {
            return Ok(false);
        }
        let ty = if decl.kind == DeclKind::Function { sema.signature(decl)?.result } else { sema.type_of(decl)? };
        ty.without_reference().innermost_element().class().map_or(Ok(false), |class| self.class_carries(class))
    }

    fn any_carries(&mut self, args: &[Arg<'a>]) -> Answer<'a, bool> {
        for &arg in args {
            let carries = match arg {
                Arg::Type(ty) => self.carries(ty)?,
                Arg::Pack(elements) => self.any_carries(elements)?,
                Arg::Template(&TemplateName::Decl(template)) => {
                    template.identifier().is_some_and(|name| self.heat.is_active(name)) || self.is_hot_alias(template)
                }
                Arg::Value(constant) => match constant.value.decl() {
                    Some(function) if function.is_function() => self.sema.info(function).scope.is_templated,
                    _ => self.carries(constant.ty)?,
                },
                _ => false,
            };
            if carries {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_hot_alias(&self, template: Decl<'a>) -> bool {
        self.sema.entry(template).is_some_and(|entry| self.heat.is_in(entry.span))
    }

    pub fn class_carries(&mut self, class: Decl<'a>) -> Answer<'a, bool> {
        if let Some(&known) = self.carriers.get(&class) {
            return Ok(known);
        }
        self.carriers.insert(class, false);
        let (sema, info) = (self.sema, self.sema.info(class));
        let carries = match info.source {
            Source::Lambda(lambda) => {
                let is_generic = sema.call_operator(class)?.kind == DeclKind::FunctionTemplate;
                // A call may convert an argument to a parameter's class, or take a default.
                let head = Span::new(sema.tokens.skip(lambda.at), lambda.body.start);
                let text = sema.tokens.slice(head);
                self.heat.has_own_class(text)
                    || text.contains(&sym::ASSIGN) && self.heat.is_in(head)
                    || (is_generic
                        || self.goal == Goal::Emitted
                        || sema.tokens.slice(lambda.body).contains(&sym::RETURN)
                            && self.has_generic_lambda(lambda.body))
                        && (self.heat.is_in(lambda.body)
                            || self.mentions_carrier(Span::new(lambda.at, lambda.body.end), info.scope)?)
            }
            Source::Tag(tag) => tag
                .get()
                .and_then(|tag| tag.body.map(|body| Span::new(tag.bases.unwrap_or(body).start, body.end)))
                .map_or(Ok(false), |body| Ok(self.heat.is_in(body) || self.mentions_carrier(body, info.scope)?))?,
            _ => {
                class.identifier().is_some_and(|name| self.heat.is_active(name))
                    || self.any_carries(class.specializes.map_or(&[], |(_, args)| args))?
                    || class.class().map_or(Ok(false), |outer| self.class_carries(outer))?
            }
        };
        self.carriers.insert(class, carries);
        Ok(carries)
    }

    /// Whether a lambda that could be returned has an `auto` parameter or a template head.
    fn has_generic_lambda(&self, span: Span) -> bool {
        let tokens = self.sema.tokens;
        usn_syntax::index::lambda_introducers(tokens, span).map(|at| tokens.skip(at)).any(|next| {
            tokens.at(next) == sym::LT
                || tokens.at(next) == sym::L_PAREN && tokens.slice(tokens.inside(next)).contains(&sym::AUTO)
        })
    }

    /// Whether a carrier comes into a function or a variable by its arguments, its parameters or its class.
    pub fn receives_carrier(&mut self, decl: Decl<'a>) -> Answer<'a, bool> {
        let parameters = if decl.kind == DeclKind::Function { self.sema.signature(decl)?.parameters } else { &[] };
        Ok(self.any_carries(decl.specializes.map_or(&[], |(_, args)| args))?
            || self.any_carries(&parameters.iter().map(|&ty| Arg::Type(ty)).collect::<Few<_>>())?
            || decl.class().map_or(Ok(false), |class| self.class_carries(class))?)
    }

    /// Whether text names a carrier that is in sight from the scope. What the text itself declares can carry only
    /// if the text mentions one of those, or is hot.
    pub fn mentions_carrier(&mut self, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
        let (sema, tokens) = (self.sema, self.sema.tokens);
        // A body sees the whole of its class, which its parameters do not.
        let scope =
            if matches!(scope.kind, ScopeKind::Prototype { .. }) { sema.block_scope(scope, &[]) } else { scope };
        for at in span.positions() {
            let token = tokens.at(at);
            let found = match token {
                sym::THIS | sym::OPERATOR => sema
                    .this(Site { scope, at })?
                    .and_then(|this| this.ty.pointee()?.class())
                    .map_or(Found::Nothing, Found::Injected),
                _ if sema.is_unqualified_name(at) => sema.lookup_local(Key::Identifier(token), at, scope)?.0,
                _ => continue,
            };
            let carries = match found {
                Found::Argument(_, arg) => self.any_carries(&[arg])?,
                Found::Injected(class) => self.class_carries(class)?,
                Found::Decl(decl) => self.decl_carries(decl)?,
                Found::Functions(decls) | Found::Variables(decls) => {
                    decls.iter().try_fold(false, |any, &decl| Ok(any || self.decl_carries(decl)?))?
                }
                Found::Nothing | Found::Dependent => false,
            };
            if carries {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A local is typed only if its declaration could make it a carrier.
    fn decl_carries(&mut self, decl: Decl<'a>) -> Answer<'a, bool> {
        let (sema, info) = (self.sema, self.sema.info(decl));
        let text = match info.source {
            _ if decl.kind == DeclKind::Class => return self.class_carries(decl),
            _ if decl.kind == DeclKind::Enumerator
                || decl.kind == DeclKind::Enum
                || decl.kind == DeclKind::Namespace =>
            {
                return Ok(false);
            }
            _ if let Some(class) = decl.class() => {
                return Ok(self.class_carries(class)? || !decl.is_function() && self.is_hot_alias(decl));
            }
            Source::Parameter { .. } | Source::RangeElement(..) | Source::InitCapture(_) => None,
            Source::Binding { object, .. } => return self.decl_carries(object),
            Source::Local(declared) | Source::Decomposed(declared) if !decl.is_function() => Some(Span::new(
                declared.specifiers.span.start,
                declared
                    .init
                    .initializer
                    .map_or(declared.init.end, |initializer| initializer.span().end)
                    .max(declared.specifiers.span.end),
            )),
            _ => return Ok(false),
        };
        if let Some(&known) = self.carriers.get(&decl) {
            return Ok(known);
        }
        self.carriers.insert(decl, false);
        let text = text.or(sema.source_of_value(decl));
        let may_carry =
            text.map_or(Ok(true), |text| Ok(self.heat.is_in(text) || self.mentions_carrier(text, info.scope)?))?;
        let carries = may_carry && self.carries(sema.type_of(decl)?)?;
        self.carriers.insert(decl, carries);
        Ok(carries)
    }
}

impl<'a> Sema<'a> {
    /// The text that gives an init-capture or the variable of a range-based `for` its type.
    fn source_of_value(&self, decl: Decl<'a>) -> Option<Span> {
        match self.info(decl).source {
            Source::InitCapture(capture) => capture.initializer.map(ast::Initializer::span),
            Source::RangeElement(declared, _) => {
                let mut end = declared.init.end;
                while !matches!(self.tokens.at(end), sym::R_PAREN | sym::EOF) {
                    end = self.tokens.skip(end);
                }
                Some(Span::new(declared.specifiers.span.start, end))
            }
            _ => None,
        }
    }
}
