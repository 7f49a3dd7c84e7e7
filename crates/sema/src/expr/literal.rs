//! \[lex.literal\] Literals, and the operators of user-defined ones, \[lex.ext\].
//!
//! ```cpp
//! template <char... Digits> int operator""_bits();
//! int n = 101_bits;  // no operator takes the value or the text, so it is `operator""_bits<'1', '0', '1'>()`
//! ```

use usn_base::{Code, Pos, Span, Symbol, SymbolClass, sym};
use usn_constant::literal::{self, Cooked, Number};
use usn_model::{Answer, Arg, Builtin, Decl, DeclKind, Expr, ExprKind, Failure, Quals, TypeKind, Value, attempt};
use usn_syntax::index::{EntryKind, Key};

use super::call;
use crate::context::{ExprResult, Few, Scope, ScopeKind, Sema, Site, enclosing};
use crate::functions;
use crate::lookup::{self, Query};
use crate::templates::{self, Written};
use crate::value::{self, Operand, Overloads};

pub(super) fn check<'a>(sema: &Sema<'a>, token: Symbol, site: Site<'a>) -> ExprResult<'a> {
    let constant = |value, ty| value::constant(sema, value, sema.builtin(ty), site.at);
    let typed = |kind, ty| Ok(value::typed(sema, kind, ty, site.at));
    match token {
        sym::TRUE | sym::FALSE => return Ok(value::boolean(sema, token == sym::TRUE, site.at)),
        sym::NULLPTR => return Ok(constant(Value::Null, Builtin::Nullptr)),
        sym::CONSTEVAL => return typed(ExprKind::Builtin(token, &[]), sema.bool()),
        // [GNU] `&&label`.
        sym::AMP_AMP => return typed(ExprKind::Builtin(token, &[]), sema.store.pointer(sema.void())),
        sym::NULL => return typed(ExprKind::NullLiteral, sema.ptrdiff_type()),
        _ => {}
    }

    if token.class() == SymbolClass::Character {
        return match literal::character(sema.tokens.symbols.bytes(token), &sema.dialect) {
            Some((value, ty, "")) => Ok(constant(Value::Integer(value), ty)),
            Some((value, ty, suffix)) => {
                let operators = literal_operators(sema, suffix, site)?;
                call_literal_operator(sema, &operators, None, &[constant(Value::Integer(value), ty)], site)
            }
            None => malformed(sema, site),
        };
    }
    number(sema, sema.text(token), site)
}

fn number<'a>(sema: &Sema<'a>, text: &str, site: Site<'a>) -> ExprResult<'a> {
    let constant = |value, ty| value::constant(sema, value, sema.builtin(ty), site.at);
    let typed = |kind, ty| Ok(value::typed(sema, kind, ty, site.at));
    // [GNU] `2.0i` is a `_Complex double`, unless the library has an operator for the suffix.
    let imaginary = || {
        let part = number(sema, &text.replacen(['i', 'I', 'j', 'J'], "", 1), site)?;
        let (elements, filler) = (sema.slice(&[typed(ExprKind::Zero, part.ty)?, part]), None);
        typed(
            ExprKind::Aggregate { elements, filler },
            sema.store.ty(TypeKind::Complex(part.ty)),
        )
    };
    match literal::number(text, &sema.dialect.target) {
        Some(Number::Integer(0, ty)) => typed(ExprKind::NullLiteral, sema.builtin(ty)),
        Some(Number::Integer(value, ty)) => Ok(constant(Value::Integer(value), ty)),
        Some(Number::Float(_, ty @ (Builtin::LongDouble | Builtin::Float128))) => {
            let digits = text.trim_end_matches(['l', 'L', 'q', 'Q']);
            Ok(wide_literal(sema, digits, ty, site.at))
        }
        Some(Number::Float(value, ty)) => Ok(constant(Value::Float(value.to_bits()), ty)),
        Some(Number::User {
            suffix: suffix @ ("i" | "if" | "il"),
            ..
        }) if literal_operators(sema, suffix, site)?.is_empty() => imaginary(),
        Some(Number::User { digits, suffix, cooked }) => {
            let cooked = cooked.map(|cooked| match cooked {
                Cooked::Integer(value) => constant(Value::Integer(value), Builtin::UnsignedLongLong),
                Cooked::Float => wide_literal(sema, digits, Builtin::LongDouble, site.at),
            });
            user_number(sema, digits, suffix, cooked, site)
        }
        Some(Number::Imaginary) => imaginary(),
        None => malformed(sema, site),
    }
}

fn malformed<'a>(sema: &Sema<'a>, site: Site<'a>) -> ExprResult<'a> {
    sema.fatal(
        Code::BadToken,
        site.at,
        "the literal `{}` is not understood",
        sema.tokens.at(site.at),
    )
}

/// A value that cannot be worked out fails only in a constant expression that needs it.
fn wide_literal<'a>(sema: &Sema<'a>, digits: &str, ty: Builtin, at: Pos) -> &'a Expr<'a> {
    let ty = sema.builtin(ty);
    let kind = match usn_constant::evaluate_wide_literal(sema.program(), digits, ty, at) {
        Ok(value) => ExprKind::Constant(sema.alloc(value)),
        Err(_) => ExprKind::Builtin(sema.tokens.at(at), &[]),
    };
    value::typed(sema, kind, ty, at)
}

pub(super) fn string_literal<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> ExprResult<'a> {
    let (tokens, site) = (sema.tokens, Site::new(scope, span.start));
    let pieces = tokens.slice(span).iter().map(|&piece| tokens.symbols.bytes(piece));
    let Some((units, unit, suffix)) = literal::strings(pieces, &sema.dialect) else {
        return sema.fatal(Code::BadToken, site.at, "this string is not understood", ());
    };
    let string = string(sema, &units, unit, site.at);
    if suffix.is_empty() {
        return Ok(string);
    }
    let operators = literal_operators(sema, suffix, site)?;
    // A template takes the string as an object of a class, or in GNU C++, as a type and its characters.
    let characters = units[..units.len() - 1].iter().map(|&character| {
        let (target, value) = (&sema.dialect.target, character.into());
        let value = usn_constant::wrap_integer(value, 8 * unit.size(target) as u32, unit.is_signed(target));
        Written::Arg(templates::integer_argument(sema, sema.builtin(unit), value))
    });
    let as_template =
        |written: &[Written<'a>]| attempt(call_literal_operator(sema, &operators, Some(written), &[], site));
    let has_templates = operators.iter().any(|it| it.kind == DeclKind::FunctionTemplate);
    if has_templates && let Some(call) = as_template(&[Written::Operand(Operand::Expr(string))])? {
        return Ok(call);
    }
    let length = value::size(sema, units.len() as i128 - 1, site.at);
    match call_literal_operator(sema, &operators, None, &[string, length], site) {
        Err(failure @ Failure::IllFormed(_)) if has_templates => {
            let written = std::iter::once(Written::Arg(Arg::Type(sema.builtin(unit)))).chain(characters);
            as_template(&written.collect::<Few<_>>())?.ok_or(failure)
        }
        call => call,
    }
}

/// The units include the terminator.
fn string<'a>(sema: &Sema<'a>, units: &[u32], unit: Builtin, at: Pos) -> &'a Expr<'a> {
    let unit = sema.store.qualified(sema.builtin(unit), Quals::CONST);
    let array = sema.store.array(unit, units.len() as u64);
    value::lvalue(sema, ExprKind::String(sema.slice(units)), array, at)
}

pub(crate) fn narrow_string<'a>(sema: &Sema<'a>, text: &str, at: Pos) -> &'a Expr<'a> {
    let units: Vec<_> = text.bytes().chain([0]).map(u32::from).collect();
    string(sema, &units, Builtin::Char, at)
}

/// The operator takes the value, or else the digits as a string, or else as template arguments.
fn user_number<'a>(
    sema: &Sema<'a>,
    digits: &str,
    suffix: &str,
    cooked: Option<&'a Expr<'a>>,
    site: Site<'a>,
) -> ExprResult<'a> {
    let operators = literal_operators(sema, suffix, site)?;
    let raw = value::prvalue(sema, narrow_string(sema, digits, site.at));
    for argument in cooked.into_iter().chain([raw]) {
        for &operator in operators.iter().filter(|operator| operator.kind == DeclKind::Function) {
            if functions::signature(sema, operator)?.parameters == [argument.ty] {
                return call_literal_operator(sema, &[operator], None, &[argument], site);
            }
        }
    }
    let character = |digit: u8| templates::integer_argument(sema, sema.builtin(Builtin::Char), digit.into());
    let characters: Few<_> = digits.bytes().map(character).map(Written::Arg).collect();
    call_literal_operator(sema, &operators, Some(&characters), &[], site)
}

fn literal_operators<'a>(sema: &Sema<'a>, suffix: &str, site: Site<'a>) -> Answer<'a, Few<Decl<'a>>> {
    let has_suffix = |operator: &Decl<'a>| {
        let spelled = |at: Pos| sema.text(sema.tokens.at(at));
        spelled(operator.at + 1)
            .strip_prefix("\"\"")
            .is_some_and(|own| suffix == if own.is_empty() { spelled(operator.at + 2) } else { own })
    };
    // All literal operators share one key, so one scope's do not hide another's.
    let mut operators = Few::new();
    for scope in enclosing(site.scope).filter(|scope| matches!(scope.kind, ScopeKind::Block(_) | ScopeKind::Namespace))
    {
        let found = lookup::unqualified(sema, Query::non_members(Key::LiteralOperator, site.at), scope)?;
        operators.extend(found.functions().iter().copied().filter(has_suffix));
        if !operators.is_empty() {
            return Ok(operators);
        }
    }
    // Those that a block's using-directive brings in lie in no scope around the use.
    for item in lookup::items(sema, Key::LiteralOperator) {
        if item.entry.kind == EntryKind::Value && item.entry.at < site.at {
            operators.extend(Some(lookup::item_decl(sema, item)?).filter(has_suffix));
        }
    }
    Ok(operators)
}

fn call_literal_operator<'a>(
    sema: &Sema<'a>,
    operators: &[Decl<'a>],
    explicit: Option<&[Written<'a>]>,
    arguments: &[&'a Expr<'a>],
    site: Site<'a>,
) -> ExprResult<'a> {
    let operands: Few<_> = arguments.iter().copied().map(Operand::Expr).collect();
    let mut overloads = Overloads::new(sema.slice(operators), Key::LiteralOperator, site);
    overloads.explicit = explicit.map(|written| sema.slice(written));
    call::call_overloads(sema, &overloads, &operands, false)
}
