//! Lists of function and template parameters, \[dcl.fct\] and \[temp.param\]. Each is a parse of its own, and is
//! bound for those after it.
//!
//! ```cpp
//! template <C T, T n> struct S; // `T` is a type if `C` is a concept
//! ```

use smallvec::SmallVec;
use usn_base::{Pos, Span, Symbol, sym};

use super::declarators::{Context, Tentative};
use super::expressions::Until;
use super::names::{NameContext, starts_name};
use super::{Adapter, Feed, unexpected};
use crate::ast::{FunctionSuffix, Id, Parameter, TemplateParameter, TemplateParameterKind, TypeId};
use crate::grammar::token::Token;
use crate::skim::{List, Text};
use crate::{NameKind, Parsed};

impl<'a> Adapter<'a, '_> {
    /// The parameters in the parentheses that open here. Their names stay bound.
    pub(super) fn parameters(
        &self,
        text: Text<'a>,
        open: Pos,
        mut tentative: Tentative,
    ) -> Parsed<&'a FunctionSuffix<'a>> {
        let text = text.within(open);
        let has_explicit_object = text.has_explicit_object(open);
        let mut at = open + 1 + Pos::from(has_explicit_object);
        let mut parameters = SmallVec::<[_; 4]>::new();
        while !matches!(text.at(at), sym::EOF | sym::ELLIPSIS) {
            if tentative != Tentative::No && !self.starts_type(text, at, Until::Comma, tentative)? {
                return unexpected(at, "a parameter");
            }
            let mut feed = self.feed(text, at);
            let parameter = self.nested(at, || feed.parameter(Context::Parameter, tentative))?;
            if let Some(name) = declared_name(parameter.ty) {
                self.bind(name, NameKind::Value);
            }
            // A type can start an expression only as `T(…)`, so any other parameter settles the whole list.
            let mut written = text.level(at).take_while(|&at| at < parameter.ty.span.end);
            if !written.any(|at| text.at(at) == sym::L_PAREN) {
                tentative = Tentative::No;
            }
            parameters.push(parameter);
            at = after_parameter(text, feed.at)?;
        }
        let is_variadic = text.at(at) == sym::ELLIPSIS;
        if at + Pos::from(is_variadic) != text.end() {
            return unexpected(at, "a list of parameters");
        }
        Ok(self.tree.alloc(FunctionSuffix {
            parameters: self.tree.slice(&parameters),
            is_variadic,
            has_explicit_object,
            ..Default::default()
        }))
    }

    /// The names stay bound.
    pub fn template_parameters(&self, span: Span) -> Parsed<&'a [TemplateParameter<'a>]> {
        let (text, mut at) = (self.text(span), span.start);
        let mut parameters = SmallVec::<[_; 4]>::new();
        while at < span.end {
            let mut feed = self.feed(text, at);
            let parameter = self.nested(at, || feed.template_parameter())?;
            let kind = match parameter.kind {
                TemplateParameterKind::Type { .. } => NameKind::Type,
                TemplateParameterKind::Value(_) => NameKind::Value,
                TemplateParameterKind::Template(_) => NameKind::TypeTemplate,
            };
            if let Some(name) = parameter.name {
                self.bind(name, kind);
            }
            parameters.push(parameter);
            at = after_parameter(text, feed.at)?;
        }
        Ok(self.tree.slice(&parameters))
    }
}

fn after_parameter(text: Text<'_>, end: Pos) -> Parsed<Pos> {
    match text.at(end) {
        sym::COMMA if end + 1 < text.end() => Ok(end + 1),
        sym::EOF | sym::ELLIPSIS => Ok(end),
        _ => unexpected(end, "a list of parameters"),
    }
}

fn declared_name(ty: &TypeId<'_>) -> Option<Symbol> {
    if let Id::Identifier(name) = ty.declarator.name?.id {
        Some(name)
    } else {
        None
    }
}

impl<'a> Feed<'a, '_> {
    fn parameter(&mut self, context: Context, tentative: Tentative) -> Parsed<Parameter<'a>> {
        self.type_id(context, tentative)?;
        self.push_equals(List::Parameters)?;
        self.parse()
    }

    fn template_parameter(&mut self) -> Parsed<TemplateParameter<'a>> {
        match self.peek() {
            sym::TEMPLATE => {
                self.push_plain();
                self.adapter.scoped(|| self.template_head())?;
                self.push_plain();
            }
            sym::CLASS | sym::TYPENAME if self.ends_type_parameter(self.at + 1) => self.push_plain(),
            _ if self.is_type_constraint()? => self.push_name().map(|_| ())?,
            _ => {
                let Parameter { ty, default } = self.parameter(Context::TemplateParameter, Tentative::No)?;
                let (kind, is_pack) = (TemplateParameterKind::Value(ty), ty.declarator.is_pack);
                return Ok(TemplateParameter {
                    name: declared_name(ty),
                    kind,
                    is_pack,
                    default,
                    span: ty.span,
                });
            }
        }
        self.push_if(sym::ELLIPSIS);
        if self.peek().is_identifier() {
            self.push_name()?;
        }
        self.push_equals(List::Parameters)?;
        self.parse::<&TemplateParameter>().copied()
    }

    /// Feeds `<parameters>` and any requires-clause.
    pub(super) fn template_head(&mut self) -> Parsed<()> {
        let Some(end) = self.text.skip_angles(self.at).filter(|_| self.peek() == sym::LT) else {
            return unexpected(self.at, "a template head");
        };
        let parameters = self.adapter.template_parameters(Span::new(self.at + 1, end - 1))?;
        self.push(Token::TemplateParameters(parameters), end);
        self.push_requires_clause()
    }

    /// Whether no more than `... name` is left of the parameter.
    fn ends_type_parameter(&self, at: Pos) -> bool {
        let at = self.text.skip_if(at, sym::ELLIPSIS);
        let after_name = at + Pos::from(self.text.at(at).is_identifier());
        matches!(self.text.at(after_name), sym::COMMA | sym::ASSIGN | sym::EOF)
    }

    /// Tells `Concept T` from `size_t N`. A concept is no member of a class.
    fn is_type_constraint(&self) -> Parsed<bool> {
        let may_be_concept = starts_name(self.peek())
            && self.text.name_shape(self.at).is_some_and(|name| {
                let is_plain = |at| self.text.at(at).is_identifier() || self.text.at(at) == sym::SCOPE;
                (name.start..=name.at).all(is_plain) && self.ends_type_parameter(name.end)
            });
        if !may_be_concept {
            return Ok(false);
        }
        let (name, _) = self.adapter.name(self.text, self.at, NameContext::Declaration)?;
        Ok(self.adapter.classify_name(name)? == NameKind::Concept)
    }
}
