//! \[temp.dep.candidate\] Carriers: types that may lead to an entry in code that never names one.
//!
//! A class whose constructor is a template that launches is one. So is a generic lambda that launches, and whatever is
//! built from those.
//!
//! ```cpp
//! auto f = [](auto x) { launch(x); };
//! void use(std::variant<int, long> v) { std::visit(f, v); }  // `std::visit` is read wherever it names `f`
//! ```

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, Arg, Decl, DeclKind, TemplateName, Type, TypeKind};
use usn_syntax::ast;
use usn_syntax::index::Entry;

use super::goals::Goal;
use super::walk::Searcher;
use crate::context::{Declared, Scope, ScopeKind, Sema, Source, any, enclosing};
use crate::lookup::{self, Found, Query};
use crate::{functions, lambdas, types};

impl<'a> Searcher<'_, 'a> {
    /// Whether a type is a carrier, or is built from one.
    #[usn_base::recursive]
    pub fn carries(&mut self, ty: Type<'a>) -> Answer<'a, bool> {
        match ty.kind {
            TypeKind::Class(decl) | TypeKind::Enum(decl) => self.class_carries(decl),
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Atomic(inner)
            | TypeKind::Array(inner, _) => self.carries(inner),
            TypeKind::MemberPointer { class, pointee } => self.any_type_carries(&[class, pointee]),
            TypeKind::Function(function) => {
                Ok(self.carries(function.result)? || self.any_type_carries(function.parameters)?)
            }
            _ => Ok(false),
        }
    }

    pub fn any_type_carries(&mut self, types: &[Type<'a>]) -> Answer<'a, bool> {
        any(types, |&ty| self.carries(ty))
    }

    /// Whether a value that names no carrier may be converted to one, to initialize this or to be its result.
    pub fn converts_to_carrier(&mut self, decl: Decl<'a>) -> Answer<'a, bool> {
        let sema = self.sema;
        self.carries(match decl.kind {
            DeclKind::Function => functions::signature(sema, decl)?.result,
            _ => types::of_decl(sema, decl)?,
        })
    }

    fn any_carries(&mut self, args: &[Arg<'a>]) -> Answer<'a, bool> {
        any(args, |&arg| {
            Ok(match arg {
                Arg::Type(ty) => self.carries(ty)?,
                Arg::Pack(elements) => self.any_carries(elements)?,
                Arg::Template(&TemplateName::Decl(template)) => {
                    let is_relevant = |entry: &Entry| self.relevance.is_in(entry.span);
                    self.relevance.carries(template)
                        || self.sema.entry(template).is_some_and(is_relevant)
                        || self.owner_carries(template)?
                }
                Arg::Value(constant) => match constant.value.decl() {
                    Some(named) if self.sema.info(named).scope.is_templated || self.goal == Goal::Emitted => true,
                    _ => self.carries(constant.ty)?,
                },
                Arg::Template(_) | Arg::Symbolic(_) => false,
            })
        })
    }

    fn owner_carries(&mut self, member: Decl<'a>) -> Answer<'a, bool> {
        member.class().map_or(Ok(false), |class| self.class_carries(class))
    }

    /// Also for an enumeration, which leads argument-dependent lookup to the friends of its class.
    pub fn class_carries(&mut self, class: Decl<'a>) -> Answer<'a, bool> {
        if self.relevance.is_everything() {
            return Ok(true);
        }
        if let Some(&known) = self.carriers.get(&class) {
            return Ok(known);
        }
        // A type that is met again while this is worked out is taken to carry, so that no answer is remembered too low.
        self.carriers.insert(class, true);
        let info = self.sema.info(class);
        let carries = self.relevance.carries(class)
            || match info.source {
                Source::Lambda(lambda) => self.closure_carries(class, lambda)?,
                Source::Tag(tag) => {
                    let text = tag.get().and_then(bases_and_body);
                    self.owner_carries(class)? || text.map_or(Ok(false), |text| self.is_relevant(text, info.scope))?
                }
                _ => self.any_carries(class.specializes.map_or(&[], |(_, args)| args))? || self.owner_carries(class)?,
            };
        self.carriers.insert(class, carries);
        Ok(carries)
    }

    /// The body of a lambda that is not generic is read where it stands. Its users meet only its head, the copies that it
    /// holds and its result.
    fn closure_carries(&mut self, closure: Decl<'a>, lambda: &'a ast::Lambda<'a>) -> Answer<'a, bool> {
        let (sema, scope) = (self.sema, self.sema.info(closure).scope);
        if self.is_relevant(Span::new(lambda.at, lambda.body.start), scope)? {
            return Ok(true);
        }
        let operator = lambdas::call_operator(sema, closure)?;
        let is_read_on_use = operator.kind == DeclKind::FunctionTemplate || self.goal == Goal::Emitted;
        let may_return = sema.tokens.slice(lambda.body).contains(&sym::RETURN);
        if lambda.default == ast::CaptureDefault::Copy && self.mentions_carrier(lambda.body, scope)? {
            return Ok(true);
        }
        Ok((is_read_on_use || may_return)
            && self.is_relevant(lambda.body, scope)?
            && (is_read_on_use || self.carries(functions::result_type(sema, operator)?)?))
    }

    fn is_relevant(&mut self, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
        Ok(self.relevance.is_in(span) || self.mentions_carrier(span, scope)?)
    }

    /// Whether a carrier comes into a definition by its template arguments, its parameters or its class.
    pub fn receives_carrier(&mut self, decl: Decl<'a>) -> Answer<'a, bool> {
        if let (DeclKind::Parameter, Some(function)) = (decl.kind, decl.parent) {
            return self.receives_carrier(function);
        }
        let parameters = match decl.kind {
            DeclKind::Function => functions::signature(self.sema, decl)?.parameters,
            _ => &[],
        };
        // A friend that a class defines sees the class, and is no member of it.
        let class = match self.sema.info(decl.template().unwrap_or(decl)).scope.kind {
            ScopeKind::Class(body) => Some(body.class),
            _ => decl.class(),
        };
        Ok(self.relevance.is_everything()
            || self.any_carries(decl.specializes.map_or(&[], |(_, args)| args))?
            || self.any_type_carries(parameters)?
            || class.map_or(Ok(false), |class| self.class_carries(class))?)
    }

    /// Whether text names a carrier that is visible from the scope. What the text itself declares can carry only if the
    /// text mentions one of those, or is relevant.
    pub fn mentions_carrier(&mut self, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
        let (sema, tokens) = (self.sema, self.sema.tokens);
        // A body sees the whole of its class, which its parameters do not.
        let scope = match scope.kind {
            ScopeKind::Prototype { .. } => lookup::block_scope(sema, scope, &[]),
            _ => scope,
        };
        for at in span.positions() {
            let token = tokens.at(at);
            let found = match token {
                sym::THIS | sym::OPERATOR => {
                    let class = enclosing(scope).find_map(|scope| match scope.kind {
                        ScopeKind::Class(body) => Some(body.class),
                        _ => None,
                    });
                    class.map_or(Found::Nothing, Found::Injected)
                }
                // In a trailing return type, a name follows `->`.
                _ if lookup::is_unqualified_name(sema, at)
                    || token.is_identifier() && is_trailing_return(tokens, at) =>
                {
                    lookup::unqualified_local(sema, Query::any(token, at), scope)?.0
                }
                _ => continue,
            };
            let carries = match found {
                Found::Argument(_, arg) => self.any_carries(&[arg])?,
                Found::Injected(class) => self.class_carries(class)?,
                Found::Decl(decl) => self.decl_carries(decl)?,
                Found::Functions(decls) | Found::Variables(decls) => any(decls, |&decl| self.decl_carries(decl))?,
                Found::Nothing | Found::Dependent => false,
            };
            if carries {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A local is typed only if its declaration could make it a carrier.
    #[usn_base::recursive]
    fn decl_carries(&mut self, decl: Decl<'a>) -> Answer<'a, bool> {
        let (sema, info) = (self.sema, self.sema.info(decl));
        let text = match info.source {
            _ if matches!(decl.kind, DeclKind::Class | DeclKind::Enum) => return self.class_carries(decl),
            _ if decl.kind == DeclKind::Enumerator => {
                return decl.parent.map_or(Ok(false), |it| self.class_carries(it));
            }
            _ if let Some(class) = decl.class() => return self.class_carries(class),
            Source::Parameter { .. } => None,
            Source::RangeElement(..) | Source::InitCapture(_) => source_of_value(sema, decl),
            Source::Binding { object, .. } => return self.decl_carries(object),
            Source::Local(Declared { specifiers, init }) | Source::Decomposed(Declared { specifiers, init }) => {
                let end = init.initializer.map_or(init.end, |initializer| initializer.span().end);
                Some(Span::new(specifiers.span.start, end.max(specifiers.span.end)))
            }
            // What a namespace declares is relevant by its name.
            _ => return Ok(false),
        };
        if let Some(&known) = self.carriers.get(&decl) {
            return Ok(known);
        }
        // Its own name stands in its text.
        self.carriers.insert(decl, false);
        let may_carry = text.map_or(Ok(true), |text| self.is_relevant(text, info.scope))?;
        let carries = may_carry && (info.scope.is_dependent || self.carries(types::of_decl(sema, decl)?)?);
        self.carriers.insert(decl, carries);
        Ok(carries)
    }
}

pub(super) fn bases_and_body(tag: &ast::Tag) -> Option<Span> {
    let body = tag.body?;
    Some(Span::new(tag.bases.unwrap_or(body).start, body.end))
}

fn is_trailing_return(tokens: &usn_base::Tokens, at: Pos) -> bool {
    let before_arrow = tokens.before(at.saturating_sub(1));
    tokens.before(at) == sym::ARROW && !before_arrow.is_identifier() && before_arrow != sym::THIS
}

/// The text that gives an init-capture or the variable of a range-based `for` its type.
fn source_of_value<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Option<Span> {
    match sema.info(decl).source {
        Source::InitCapture(capture) => capture.initializer.map(ast::Initializer::span),
        Source::RangeElement(declared, _) => Some(declared.with_range(sema.tokens)),
        _ => None,
    }
}
