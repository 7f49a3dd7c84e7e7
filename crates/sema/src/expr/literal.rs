//! Literals, \[lex.literal\], and the operators of user-defined ones, \[lex.ext\].

use usn_base::SymbolClass;
use usn_constant::literal::{self, Cooked, Number};

use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(super) fn literal(&self, token: Symbol, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let constant =
            |value, builtin| self.typed(ExprKind::Constant(self.alloc(value)), self.builtin(builtin), site.at);
        match token {
            sym::TRUE | sym::FALSE => return Ok(self.boolean(token == sym::TRUE, site.at)),
            sym::NULLPTR => return Ok(constant(Value::Null, Builtin::Nullptr)),
            sym::CONSTEVAL => {
                return Ok(self.typed(ExprKind::Builtin(token, &[]), self.builtin(Builtin::Bool), site.at));
            }
            sym::NULL => {
                return Ok(self.typed(
                    ExprKind::NullLiteral,
                    self.builtin(Builtin::sized(&self.dialect.target, true)),
                    site.at,
                ));
            }
            _ => {}
        }
        let malformed = || self.fatal(Code::BadToken, site.at, "the literal `{}` is not understood", token);
        if token.class() == SymbolClass::Character {
            return match literal::character(self.tokens.symbols.bytes(token), &self.dialect) {
                Some((value, ty, "")) => Ok(constant(Value::Integer(value), ty)),
                Some((value, ty, suffix)) => self.call_literal_operator(
                    &self.literal_operators(suffix, site)?,
                    None,
                    &[constant(Value::Integer(value), ty)],
                    site,
                ),
                None => malformed(),
            };
        }
        match literal::number(self.text(token), &self.dialect.target) {
            Some(Number::Integer(0, ty)) => Ok(self.typed(ExprKind::NullLiteral, self.builtin(ty), site.at)),
            Some(Number::Integer(value, ty)) => Ok(constant(Value::Integer(value), ty)),
            Some(Number::Float(_, ty @ (Builtin::LongDouble | Builtin::Float128))) => {
                Ok(self.wide_literal(self.text(token).trim_end_matches(['l', 'L', 'q', 'Q']), ty, site.at))
            }
            Some(Number::Float(value, ty)) => Ok(constant(Value::Float(value.to_bits()), ty)),
            Some(Number::User { digits, suffix, cooked }) => {
                let cooked = cooked.map(|cooked| match cooked {
                    Cooked::Integer(value) => constant(Value::Integer(value), Builtin::UnsignedLongLong),
                    Cooked::Float => self.wide_literal(digits, Builtin::LongDouble, site.at),
                });
                self.user_number(digits, suffix, cooked, site)
            }
            Some(Number::Imaginary) => self.gap(site.at, "imaginary literals are not supported", ()),
            None => malformed(),
        }
    }

    /// A value that cannot be worked out fails only in a constant expression that needs it.
    fn wide_literal(&self, digits: &str, ty: Builtin, at: Pos) -> &'a Expr<'a> {
        let ty = self.builtin(ty);
        let kind = match usn_constant::evaluate_wide_literal(self.program(), digits, ty, at) {
            Ok(value) => ExprKind::Constant(self.alloc(value)),
            Err(_) => ExprKind::Builtin(self.tokens.at(at), &[]),
        };
        self.typed(kind, ty, at)
    }

    pub(super) fn string_literal(&self, span: Span, scope: Scope<'a>) -> Answer<'a, &'a Expr<'a>> {
        let (pieces, site) = (
            self.tokens
                .slice(span)
                .iter()
                .map(|&piece| self.tokens.symbols.bytes(piece)),
            Site { scope, at: span.start },
        );
        let Some((units, unit, suffix)) = literal::strings(pieces, &self.dialect) else {
            return self.fatal(Code::BadToken, site.at, "this string is not understood", ());
        };
        let string = self.string(&units, unit, site.at);
        if suffix.is_empty() {
            return Ok(string);
        }
        let operators = self.literal_operators(suffix, site)?;
        // A template takes the string as an object of a class, or in GNU C++, as a type and its characters.
        let characters = units[..units.len() - 1].iter().map(|&character| {
            let (target, value) = (&self.dialect.target, character.into());
            let value = usn_constant::wrap_integer(value, 8 * unit.size(target) as u32, unit.is_signed(target));
            Written::Arg(self.integer_argument(self.builtin(unit), value))
        });
        let as_template = |written: &[Written<'a>]| {
            attempt(self.call_literal_operator(&operators, Some(self.slice(written)), &[], site))
        };
        let has_templates = operators
            .iter()
            .any(|operator| operator.kind == DeclKind::FunctionTemplate);
        if has_templates && let Some(call) = as_template(&[Written::Operand(Operand::Expr(string))])? {
            return Ok(call);
        }
        let length = self.integer(self.size_type(), units.len() as i128 - 1, site.at);
        match self.call_literal_operator(&operators, None, &[string, length], site) {
            Err(failure @ Failure::IllFormed(_)) if has_templates => {
                let written = std::iter::once(Written::Arg(Arg::Type(self.builtin(unit)))).chain(characters);
                as_template(&written.collect::<Few<_>>())?.ok_or(failure)
            }
            call => call,
        }
    }

    /// The units include the terminator.
    fn string(&self, units: &[u32], unit: Builtin, at: Pos) -> &'a Expr<'a> {
        let array = self.store.array(
            self.store.qualified(self.builtin(unit), Quals::CONST),
            units.len() as u64,
        );
        self.typed(
            ExprKind::String(self.slice(units)),
            self.store.lvalue_reference(array),
            at,
        )
    }

    pub(super) fn narrow_string(&self, text: &str, at: Pos) -> &'a Expr<'a> {
        self.string(
            &text.bytes().chain([0]).map(u32::from).collect::<Vec<_>>(),
            Builtin::Char,
            at,
        )
    }

    fn user_number(
        &self,
        digits: &str,
        suffix: &str,
        cooked: Option<&'a Expr<'a>>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let operators = self.literal_operators(suffix, site)?;
        for argument in cooked
            .into_iter()
            .chain([self.prvalue(self.narrow_string(digits, site.at))])
        {
            for &operator in operators.iter().filter(|operator| operator.kind == DeclKind::Function) {
                if self.signature(operator)?.parameters == [argument.ty] {
                    return self.call_literal_operator(&[operator], None, &[argument], site);
                }
            }
        }
        let characters = digits
            .bytes()
            .map(|digit| Written::Arg(self.integer_argument(self.builtin(Builtin::Char), digit.into())));
        self.call_literal_operator(&operators, Some(self.slice(&characters.collect::<Few<_>>())), &[], site)
    }

    fn literal_operators(&self, suffix: &str, site: Site<'a>) -> Answer<'a, Few<Decl<'a>>> {
        let has_suffix = |operator: &Decl<'a>| {
            let spelled = |at: Pos| self.text(self.tokens.at(at));
            spelled(operator.at + 1)
                .strip_prefix("\"\"")
                .is_some_and(|own| suffix == if own.is_empty() { spelled(operator.at + 2) } else { own })
        };
        // All literal operators share one key, so one scope's do not hide another's.
        let mut operators = Few::new();
        for scope in
            enclosing(site.scope).filter(|scope| matches!(scope.kind, ScopeKind::Block(_) | ScopeKind::Namespace))
        {
            operators.extend(
                self.lookup(Key::LiteralOperator, site.at, scope, Wanted::NonMembers)?
                    .functions()
                    .iter()
                    .copied()
                    .filter(has_suffix),
            );
            if !operators.is_empty() {
                break;
            }
        }
        let is_hidden = operators.is_empty();
        // Those that a block's using-directive brings in lie in no scope around the use.
        for item in self
            .items(Key::LiteralOperator)
            .filter(|item| is_hidden && item.entry.kind == EntryKind::Value && item.entry.at < site.at)
        {
            operators.extend(Some(self.item_decl(item)?).filter(has_suffix));
        }
        Ok(operators)
    }

    fn call_literal_operator(
        &self,
        operators: &[Decl<'a>],
        explicit: Option<&'a [Written<'a>]>,
        arguments: &[&'a Expr<'a>],
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let operands: Few<_> = arguments.iter().copied().map(Operand::Expr).collect();
        self.call_overloads(
            &Overloads {
                explicit,
                ..Overloads::new(self.slice(operators), Key::LiteralOperator, site)
            },
            &operands,
            false,
        )
    }
}
