//! Feeding declarators, \[dcl.decl\]: telling nested declarators, parameter lists and initializers apart.
//!
//! ```cpp
//! T a(U), b(u); // a function and a variable, if only `U` is a type
//! ```

use usn_base::{Pos, Span, sym};

use super::names::starts_name;
use super::specifiers::BaseType;
use super::{Adapter, Feed, attempt};
use crate::Parsed;
use crate::ast::{Name, Noexcept, TypeId};
use crate::grammar::token::Token;
use crate::skim::{Text, is_cv, is_pointer_operator, keyword};

/// Where specifiers and a declarator stand, as Clang's `DeclaratorContext` says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// In a namespace or a class, or wherever else only a declaration can be.
    Declaration,
    Block,
    Parameter,
    TemplateParameter,
    TypeId,
    /// A body may follow, so no class is defined.
    TrailingReturn,
    /// Only pointers and array bounds belong to the type.
    New,
    /// Only pointers and references belong to the type.
    Conversion,
}

impl Context {
    pub fn is_abstract(self) -> bool {
        matches!(self, Self::TypeId | Self::TrailingReturn | Self::New | Self::Conversion)
    }

    fn needs_name(self) -> bool {
        matches!(self, Self::Declaration | Self::Block)
    }
}

/// Whether a parameter list is parsed tentatively, because it might be a list of expressions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tentative {
    No,
    /// Each parameter must start with a type.
    Strict,
    /// It may also start with a name of unknown kind, as members of a class template may omit `typename`.
    Lenient,
}

/// What is known of a declarator that has been fed.
#[derive(Default)]
pub(super) struct FedDeclarator<'a> {
    pub name: Option<&'a Name<'a>>,
    pub has_parameters: bool,
    has_pointer: bool,
    /// How many of its parentheses are open.
    depth: u32,
}

impl<'a> Adapter<'a, '_> {
    pub fn type_id(&self, span: Span) -> Parsed<&'a TypeId<'a>> {
        let mut feed = self.feed(self.text(span), span.start);
        feed.type_id(Context::TypeId, Tentative::No)?;
        feed.parse_all()
    }

    /// The longest type that starts here.
    pub(super) fn type_at(
        &self,
        text: Text<'a>,
        start: Pos,
        context: Context,
        tentative: Tentative,
    ) -> Parsed<&'a TypeId<'a>> {
        let mut feed = self.feed(text, start);
        feed.type_id(context, tentative)?;
        feed.parse()
    }
}

impl<'a> Feed<'a, '_> {
    /// Also feeds a parameter's type and name.
    pub(super) fn type_id(&mut self, context: Context, tentative: Tentative) -> Parsed<()> {
        let base = self.specifiers(context)?.base;
        self.declarator(context, base, tentative).map(|_| ())
    }

    pub(super) fn declarator(
        &mut self,
        context: Context,
        base: BaseType,
        tentative: Tentative,
    ) -> Parsed<FedDeclarator<'a>> {
        let mut fed = FedDeclarator::default();
        if base != BaseType::Special {
            self.prefixes(&mut fed, context, base)?;
        }
        if context != Context::Conversion && (fed.name.is_some() || base == BaseType::Special || !context.needs_name())
        {
            self.adapter
                .scoped(|| self.suffixes(&mut fed, context, base, tentative))?;
        }
        Ok(fed)
    }

    /// Feeds everything through the name, or to where a name would be.
    fn prefixes(&mut self, fed: &mut FedDeclarator<'a>, context: Context, base: BaseType) -> Parsed<()> {
        loop {
            let next = self.peek();
            match next {
                _ if self.push_attributes() => {}
                _ if is_cv(next) => self.push_cv(),
                _ if next == sym::STAR || is_pointer_operator(next) && context != Context::New => {
                    fed.has_pointer = true;
                    self.push_plain();
                }
                sym::L_PAREN if self.is_nested_declarator(context)? => {
                    fed.depth += 1;
                    self.push_plain();
                }
                sym::ELLIPSIS if self.is_pack(context, base) => self.push_plain(),
                _ if starts_name(next) && (!context.is_abstract() || self.is_member_pointer()) => {
                    fed.name = self.push_name()?;
                    if fed.name.is_some() {
                        return Ok(());
                    }
                    fed.has_pointer = true;
                }
                _ => return Ok(()),
            }
        }
    }

    fn push_cv(&mut self) {
        self.push_next(Token::Cv(keyword(self.peek()).unwrap_or_default()));
    }

    fn is_member_pointer(&self) -> bool {
        self.text.name_shape(self.at).is_some_and(|name| name.key.is_none())
    }

    /// The `...` of `f(int...)`, and the second of `f(Ts......)`, make the function variadic.
    fn is_pack(&self, context: Context, base: BaseType) -> bool {
        let is_variadic =
            matches!(base, BaseType::Void | BaseType::Arithmetic) || self.text.before(self.at) == sym::ELLIPSIS;
        context == Context::TemplateParameter
            || context == Context::Parameter && !(is_variadic && self.peek_second() == sym::EOF)
    }

    fn is_nested_declarator(&self, context: Context) -> Parsed<bool> {
        let (inner, first) = (self.text.within(self.at), self.at + 1);
        Ok(match inner.at(first) {
            _ if matches!(context, Context::New | Context::Conversion) => false,
            _ if context.needs_name() || self.text.opens_with_pointer(self.at) => true,
            sym::L_PAREN | sym::L_BRACKET => inner.attribute_end(first).is_none(),
            _ if context.is_abstract() => false,
            sym::ELLIPSIS => inner.at(first + 1).is_identifier(),
            name if name.is_identifier() && matches!(inner.at(first + 1), sym::EOF | sym::L_PAREN | sym::L_BRACKET) => {
                !self.names_type(first)?
            }
            _ => false,
        })
    }

    fn suffixes(
        &mut self,
        fed: &mut FedDeclarator<'a>,
        context: Context,
        base: BaseType,
        tentative: Tentative,
    ) -> Parsed<()> {
        loop {
            match self.peek() {
                _ if self.push_attributes() => {}
                sym::L_BRACKET => {
                    let bound = Some(self.text.inside(self.at)).filter(|bound| !bound.is_empty());
                    let bound = bound.map(|bound| self.adapter.operand(bound)).transpose()?;
                    self.push_next(Token::Bound(bound));
                }
                sym::L_PAREN if context != Context::New => {
                    let parameters = match self.tentative_parameters(fed, context, base) {
                        Tentative::No => Some(self.adapter.parameters(self.text, self.at, tentative)?),
                        tentative => attempt(self.adapter.parameters(self.text, self.at, tentative))?,
                    };
                    let Some(parameters) = parameters else { return Ok(()) };
                    fed.has_parameters = true;
                    self.push_next(Token::Parameters(parameters));
                    self.function_qualifiers(matches!(base, BaseType::Auto | BaseType::Special))?;
                }
                sym::R_PAREN if fed.depth > 0 => {
                    fed.depth -= 1;
                    self.push_plain();
                }
                _ => return Ok(()),
            }
        }
    }

    /// Whether the next parentheses could be an initializer: `T x(a)`.
    fn tentative_parameters(&self, fed: &FedDeclarator<'a>, context: Context, base: BaseType) -> Tentative {
        let is_function = base == BaseType::Special || base == BaseType::Void && !fed.has_pointer;
        let is_last = fed.depth == 0 && matches!(self.text.at(self.text.skip(self.at)), sym::EOF | sym::COMMA);
        match context {
            _ if is_function || !is_last || !context.needs_name() || self.has_named_parameter() => Tentative::No,
            Context::Declaration if fed.name.is_some_and(|name| name.qualifier.is_none()) => Tentative::Lenient,
            _ => Tentative::Strict,
        }
    }

    /// Whether the next parentheses hold two identifiers in a row, as no expression does.
    fn has_named_parameter(&self) -> bool {
        let inner = self.text.within(self.at);
        inner
            .level(self.at + 1)
            .any(|at| inner.at(at).is_identifier() && inner.at(at + 1).is_identifier())
    }

    fn function_qualifiers(&mut self, may_have_return_type: bool) -> Parsed<()> {
        loop {
            match self.peek() {
                next if is_cv(next) => self.push_cv(),
                sym::AMP | sym::AMP_AMP => self.push_plain(),
                _ if self.push_noexcept() || self.push_attributes() => {}
                sym::ARROW if may_have_return_type => return self.trailing_return(),
                _ => return Ok(()),
            }
        }
    }

    pub(super) fn push_noexcept(&mut self) -> bool {
        let operand = (self.peek_second() == sym::L_PAREN).then(|| self.text.inside(self.at + 1));
        let noexcept = match (self.peek(), operand) {
            (sym::NOEXCEPT, Some(condition)) => Noexcept::If(condition),
            (sym::NOEXCEPT, None) => Noexcept::Always,
            (sym::THROW, Some(types)) if types.is_empty() => Noexcept::Always,
            (sym::THROW, Some(_)) => Noexcept::Absent,
            _ => return false,
        };
        self.push(Token::Noexcept(noexcept), self.text.skip_if(self.at + 1, sym::L_PAREN));
        true
    }

    pub(super) fn trailing_return(&mut self) -> Parsed<()> {
        self.push_plain();
        self.adapter
            .nested(self.at, || self.type_id(Context::TrailingReturn, Tentative::No))
    }
}
