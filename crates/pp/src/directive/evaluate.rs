//! The value of an `#if` expression, \[cpp.cond\].
//!
//! Every value is an `intmax_t` or a `uintmax_t`. An operand that is not evaluated still gives its type:
//!
//! ```cpp
//! #if (1 ? -1 : 0u / 0) > 0 // holds
//! ```

use usn_base::{Quoted, Symbol, SymbolClass, Target, sym};

use crate::input::{Input, Outcome};
use crate::lex::Token;
use crate::limits;

/// Whether an expanded expression, which has its end token, is not zero.
pub fn evaluate(input: &mut Input, tokens: &[Token]) -> Outcome<bool> {
    let mut evaluator = Evaluator { input, tokens, at: 0 };
    let context = Context {
        is_evaluated: true,
        depth: 0,
    };
    let value = evaluator.binary(COMMA, context)?;
    evaluator.expect(sym::EOF, "an operator")?;
    Ok(value.bits != 0)
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    is_unsigned: bool,
}

impl Value {
    fn with(self, bits: i64) -> Self {
        Self { bits, ..self }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self {
            bits: truth.into(),
            is_unsigned: false,
        }
    }
}

#[derive(Clone, Copy)]
struct Context {
    is_evaluated: bool,
    depth: u32,
}

impl Context {
    fn inner(self, is_evaluated: bool) -> Self {
        Self {
            is_evaluated: self.is_evaluated && is_evaluated,
            depth: self.depth + 1,
        }
    }
}

const COMMA: u8 = 1;
const CONDITIONAL: u8 = 2;

fn precedence(operator: Symbol) -> u8 {
    match operator {
        sym::COMMA => COMMA,
        sym::QUESTION => CONDITIONAL,
        sym::PIPE_PIPE => 3,
        sym::AMP_AMP => 4,
        sym::PIPE => 5,
        sym::CARET => 6,
        sym::AMP => 7,
        sym::EQ | sym::NE => 8,
        sym::LT | sym::GT | sym::LE | sym::GE => 9,
        sym::SHL | sym::SHR => 10,
        sym::PLUS | sym::MINUS => 11,
        sym::STAR | sym::SLASH | sym::PERCENT => 12,
        _ => 0,
    }
}

struct Evaluator<'e, 'a> {
    input: &'e mut Input<'a>,
    tokens: &'e [Token],
    at: usize,
}

impl Evaluator<'_, '_> {
    fn peek(&self) -> Token {
        self.tokens[self.at.min(self.tokens.len() - 1)]
    }

    fn expect(&mut self, symbol: Symbol, what: &str) -> Outcome {
        let token = self.peek();
        self.at += 1;
        if token.symbol == symbol {
            Ok(())
        } else {
            Err(self.input.expected(what, token))
        }
    }

    fn binary(&mut self, lowest: u8, context: Context) -> Outcome<Value> {
        let mut left = self.unary(context)?;
        loop {
            let operator = self.peek();
            let level = precedence(operator.symbol);
            if level < lowest {
                return Ok(left);
            }
            self.at += 1;
            let truth = left.bits != 0;
            left = match operator.symbol {
                sym::QUESTION => {
                    let first = self.binary(COMMA, context.inner(truth))?;
                    self.expect(sym::COLON, "`:`")?;
                    let second = self.binary(CONDITIONAL, context.inner(!truth))?;
                    Value {
                        is_unsigned: first.is_unsigned || second.is_unsigned,
                        ..if truth { first } else { second }
                    }
                }
                sym::AMP_AMP => (self.binary(level + 1, context.inner(truth))?.bits != 0 && truth).into(),
                sym::PIPE_PIPE => (self.binary(level + 1, context.inner(!truth))?.bits != 0 || truth).into(),
                symbol => match apply(symbol, left, self.binary(level + 1, context.inner(true))?) {
                    Some(value) => value,
                    None if !context.is_evaluated => left,
                    None => {
                        return Err(self
                            .input
                            .bad_directive(operator.origin, "division by zero in a condition"));
                    }
                },
            };
        }
    }

    fn unary(&mut self, context: Context) -> Outcome<Value> {
        let token = self.peek();
        if context.depth > limits::NESTING {
            return Err(self.input.over_limit(token.origin, "`#if` nesting", limits::NESTING));
        }
        self.at += 1;
        let inner = context.inner(true);
        match token.symbol {
            sym::PLUS => self.unary(inner),
            sym::MINUS => self.unary(inner).map(|value| value.with(value.bits.wrapping_neg())),
            sym::TILDE => self.unary(inner).map(|value| value.with(!value.bits)),
            sym::BANG => self.unary(inner).map(|value| (value.bits == 0).into()),
            sym::L_PAREN => {
                let value = self.binary(COMMA, inner)?;
                self.expect(sym::R_PAREN, "`)`").map(|()| value)
            }
            _ if token.is_name() && self.peek().symbol == sym::L_PAREN => {
                let message = format!("{} is no function-like macro", self.input.show(token.symbol));
                Err(self.input.bad_directive(token.origin, message))
            }
            symbol if token.is_name() => Ok((symbol == sym::TRUE).into()),
            symbol => match symbol.class() {
                SymbolClass::Number => integer(self.input.symbols.text(symbol)),
                SymbolClass::Character => character(
                    self.input.symbols.bytes(symbol),
                    &self.input.configuration.dialect.target,
                ),
                _ => None,
            }
            .ok_or_else(|| self.input.expected("an integer", token)),
        }
    }
}

/// None for a division by zero.
fn apply(operator: Symbol, left: Value, right: Value) -> Option<Value> {
    let is_shift = matches!(operator, sym::SHL | sym::SHR);
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
    let widen = |value: Value| {
        if is_unsigned {
            i128::from(value.bits as u64)
        } else {
            i128::from(value.bits)
        }
    };
    let (x, y, count) = (widen(left), widen(right), (right.bits as u64).min(64));
    let bits = match operator {
        sym::COMMA => return Some(right),
        sym::EQ => return Some((x == y).into()),
        sym::NE => return Some((x != y).into()),
        sym::LT => return Some((x < y).into()),
        sym::GT => return Some((x > y).into()),
        sym::LE => return Some((x <= y).into()),
        sym::GE => return Some((x >= y).into()),
        sym::PIPE => x | y,
        sym::CARET => x ^ y,
        sym::AMP => x & y,
        sym::SHL => x << count,
        sym::SHR => x >> count.min(63),
        sym::PLUS => x + y,
        sym::MINUS => x - y,
        sym::STAR => x.wrapping_mul(y),
        sym::SLASH => x.checked_div(y)?,
        _ => x.checked_rem(y)?,
    };
    Some(Value {
        bits: bits as i64,
        is_unsigned,
    })
}

/// \[lex.icon\]
fn integer(text: &str) -> Option<Value> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L', 'z', 'Z']);
    let has_unsigned_suffix = text[digits.len()..].contains(['u', 'U']);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    let bits = u64::from_str_radix(&digits.replace('\'', ""), radix).ok()? as i64;
    Some(Value {
        bits,
        is_unsigned: has_unsigned_suffix || bits < 0,
    })
}

/// The value of an integer literal that is not negative.
pub fn small_integer(text: &str) -> Option<u32> {
    integer(text)?.bits.try_into().ok()
}

/// \[lex.ccon\]
fn character(text: &[u8], target: &Target) -> Option<Value> {
    let quoted = Quoted::cut(text, b'\'').filter(|quoted| quoted.suffix.is_empty())?;
    let (size, is_signed) = match quoted.encoding {
        b"" => (1, target.char_is_signed),
        b"u8" => (1, false),
        b"u" => (2, false),
        b"L" => (target.wchar_size, target.wchar_is_signed),
        _ => (4, false),
    };
    let (mut units, spare) = (Vec::new(), 64 - 8 * size);
    quoted.decode(size.into(), &mut units)?;
    let (bits, is_unsigned) = match units[..] {
        [unit] if is_signed => (i64::from(unit) << spare >> spare, false),
        [unit] => (unit.into(), true),
        _ if quoted.encoding.is_empty() => (units.iter().fold(0, |all, &unit| all << 8 | unit as i32).into(), false),
        _ => return None,
    };
    Some(Value { bits, is_unsigned })
}
