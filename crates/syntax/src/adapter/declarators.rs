//! Feeding declarators, \[dcl.decl\]: telling nested declarators, parameter lists and initializers apart.

use usn_base::{Pos, Span, sym};

use super::names::starts_name;
use super::specifiers::{Base, keyword};
use super::{Feed, Reader, attempt};
use crate::Parsed;
use crate::ast::{Name, Noexcept, TypeId};
use crate::grammar::token::Token;
use crate::skim::{Text, is_cv, is_pointer_operator};

/// Where specifiers and a declarator stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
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

impl Place {
    pub fn is_abstract(self) -> bool {
        matches!(self, Self::TypeId | Self::TrailingReturn | Self::New | Self::Conversion)
    }

    fn needs_name(self) -> bool {
        matches!(self, Self::Declaration | Self::Block)
    }
}

/// Whether what looks like a parameter list might be a list of expressions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    None,
    /// Each parameter must start with a type.
    Strict,
    /// It may also start with a name of unknown kind, as members of a class template may omit `typename`.
    Lenient,
}

/// What is known of a declarator that has been fed.
#[derive(Default)]
pub(super) struct Fed<'a> {
    pub name: Option<&'a Name<'a>>,
    pub has_parameters: bool,
    has_pointer: bool,
    /// How many of its parentheses are open.
    depth: u32,
}

impl<'a> Reader<'a, '_> {
    pub fn type_id(&self, span: Span) -> Parsed<&'a TypeId<'a>> {
        let mut feed = self.feed(self.text(span), span.start);
        feed.type_id(Place::TypeId, Doubt::None)?;
        feed.parse_all()
    }

    /// The longest type that starts here.
    pub(super) fn type_at(&self, text: Text<'a>, start: Pos, place: Place, doubt: Doubt) -> Parsed<&'a TypeId<'a>> {
        let mut feed = self.feed(text, start);
        feed.type_id(place, doubt)?;
        feed.parse()
    }
}

impl<'a> Feed<'a, '_> {
    /// Also feeds a parameter's type and name.
    pub(super) fn type_id(&mut self, place: Place, doubt: Doubt) -> Parsed<()> {
        let base = self.specifiers(place)?.base;
        self.declarator(place, base, doubt).map(|_| ())
    }

    pub(super) fn declarator(&mut self, place: Place, base: Base, doubt: Doubt) -> Parsed<Fed<'a>> {
        let mut fed = Fed::default();
        if base != Base::Special {
            self.prefixes(&mut fed, place, base)?;
        }
        if place != Place::Conversion && (fed.name.is_some() || base == Base::Special || !place.needs_name()) {
            self.reader.scoped(|| self.suffixes(&mut fed, place, base, doubt))?;
        }
        Ok(fed)
    }

    /// Feeds everything through the name, or to where a name would be.
    fn prefixes(&mut self, fed: &mut Fed<'a>, place: Place, base: Base) -> Parsed<()> {
        loop {
            let next = self.peek();
            match next {
                _ if self.push_attributes() => {}
                _ if is_cv(next) => self.push_next(Token::Cv(keyword(next))),
                _ if next == sym::STAR || is_pointer_operator(next) && place != Place::New => {
                    fed.has_pointer = true;
                    self.push_plain();
                }
                sym::L_PAREN if self.is_nested_declarator(place)? => {
                    fed.depth += 1;
                    self.push_plain();
                }
                sym::ELLIPSIS if self.is_pack(place, base) => self.push_plain(),
                _ if starts_name(next) && (!place.is_abstract() || self.is_member_pointer()) => {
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

    fn is_member_pointer(&self) -> bool {
        self.text.name_shape(self.at).is_some_and(|name| name.key.is_none())
    }

    /// The `...` of `f(int...)`, and the second of `f(Ts......)`, make the function variadic.
    fn is_pack(&self, place: Place, base: Base) -> bool {
        let is_variadic = matches!(base, Base::Void | Base::Arithmetic) || self.text.before(self.at) == sym::ELLIPSIS;
        place == Place::TemplateParameter
            || place == Place::Parameter && !(is_variadic && self.peek_second() == sym::EOF)
    }

    fn is_nested_declarator(&self, place: Place) -> Parsed<bool> {
        let (inner, first) = (self.text.within(self.at), self.at + 1);
        Ok(match inner.at(first) {
            _ if matches!(place, Place::New | Place::Conversion) => false,
            _ if place.needs_name() || self.text.opens_with_pointer(self.at) => true,
            sym::L_PAREN | sym::L_BRACKET => inner.attribute_end(first).is_none(),
            _ if place.is_abstract() => false,
            sym::ELLIPSIS => inner.at(first + 1).is_identifier(),
            name if name.is_identifier() && matches!(inner.at(first + 1), sym::EOF | sym::L_PAREN | sym::L_BRACKET) => {
                !self.names_type(first)?
            }
            _ => false,
        })
    }

    fn suffixes(&mut self, fed: &mut Fed<'a>, place: Place, base: Base, doubt: Doubt) -> Parsed<()> {
        loop {
            match self.peek() {
                _ if self.push_attributes() => {}
                sym::L_BRACKET => {
                    let bound = Some(self.text.inside(self.at)).filter(|bound| !bound.is_empty());
                    let bound = bound.map(|bound| self.reader.operand(bound)).transpose()?;
                    self.push_next(Token::Bound(bound));
                }
                sym::L_PAREN if place != Place::New => {
                    let parameters = match self.initializer_doubt(fed, place, base) {
                        Doubt::None => Some(self.reader.parameters(self.text, self.at, doubt)?),
                        doubt => attempt(self.reader.parameters(self.text, self.at, doubt))?,
                    };
                    let Some(parameters) = parameters else { return Ok(()) };
                    fed.has_parameters = true;
                    self.push_next(Token::Parameters(parameters));
                    self.function_qualifiers(matches!(base, Base::Auto | Base::Special))?;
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
    fn initializer_doubt(&self, fed: &Fed<'a>, place: Place, base: Base) -> Doubt {
        let is_function = base == Base::Special || base == Base::Void && !fed.has_pointer;
        let is_last = fed.depth == 0 && matches!(self.text.at(self.text.skip(self.at)), sym::EOF | sym::COMMA);
        match place {
            _ if is_function || !is_last || !place.needs_name() || self.has_named_parameter() => Doubt::None,
            Place::Declaration if fed.name.is_some_and(|name| name.qualifier.is_none()) => Doubt::Lenient,
            _ => Doubt::Strict,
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
                next if is_cv(next) => self.push_next(Token::Cv(keyword(next))),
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
        self.reader
            .nested(self.at, || self.type_id(Place::TrailingReturn, Doubt::None))
    }
}
