//! Which named constants of a dependent expression nvcc writes as their values.
//!
//! Since release 13.1 that is all but a function's arguments. Before, it is an operand of a built-in operator that needs no conversion:
//!
//! ```cpp
//! constexpr int lanes = 32;
//! Int<N * lanes>          // mlT_Li32E, for an `int N`
//! Int<sizeof(T) * lanes>  // mlstT_L_Z…5lanesE: `lanes` is converted
//! ```

use usn_base::{Operator, sym};
use usn_model::{
    Answer, Arg, Builtin, Constant, DeclFlags, DeclKind, ParameterKind, Symbolic, Type, Value, any_dependent,
};

use super::expression::has_dependent_qualifier;
use crate::Writer;

/// The promoted arithmetic types. Of two, the later is the common type, \[expr.arith.conv\].
const BY_RANK: [Builtin; 9] = [
    Builtin::Int,
    Builtin::UnsignedInt,
    Builtin::Long,
    Builtin::UnsignedLong,
    Builtin::LongLong,
    Builtin::UnsignedLongLong,
    Builtin::Float,
    Builtin::Double,
    Builtin::LongDouble,
];

/// What is known of an expression's type in the template.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Typing<'a> {
    Known(Type<'a>),
    Dependent,
    Unknown,
}

impl<'a> Writer<'_, 'a> {
    /// The expression with its own operands folded.
    pub(super) fn with_folded_constants<'s>(&self, expression: &'s Symbolic<'a>) -> Answer<'a, &'s Symbolic<'a>> {
        let store = self.program.store();
        if self.program.dialect().folds_named_constants {
            return Ok(self.folded(expression)?.unwrap_or(expression));
        }
        let boolean = Typing::Known(store.builtin(Builtin::Bool));
        Ok(store.alloc(match *expression {
            Symbolic::Prefix(Operator::Amp, _) => return Ok(expression),
            Symbolic::Prefix(operator, operand) => {
                Symbolic::Prefix(operator, self.as_operand(operand, self.typing(expression)?)?)
            }
            Symbolic::Binary(operator, left, right) => {
                let [first, second] = self.operand_typings(operator, left, right)?;
                Symbolic::Binary(operator, self.as_operand(left, first)?, self.as_operand(right, second)?)
            }
            Symbolic::Conditional(test, then, otherwise) => {
                let result = self.typing(expression)?;
                let branches = (self.as_operand(then, result)?, self.as_operand(otherwise, result)?);
                Symbolic::Conditional(self.as_operand(test, boolean)?, branches.0, branches.1)
            }
            _ => return Ok(expression),
        }))
    }

    /// `wanted` is the type that its operator converts it to.
    fn as_operand(&self, operand: &'a Symbolic<'a>, wanted: Typing<'a>) -> Answer<'a, &'a Symbolic<'a>> {
        let folded = self.folded(operand)?;
        // Two types are one substitution if their constants have equal values, however those are written.
        if self.forms.is_open
            && let Typing::Known(ty) = wanted
            && ty.is_integer()
            && let Some(integer) = self.integer_value(operand)?
        {
            let value = Value::Integer(if ty.is(Builtin::Bool) {
                (integer != 0).into()
            } else {
                integer
            });
            let store = self.program.store();
            return Ok(store.alloc(Symbolic::Constant(store.alloc(Constant { ty, value }))));
        }
        match (folded, wanted) {
            (Some(_), Typing::Unknown) => {
                self.unknown("cannot tell whether nvcc folds a constant in this signature", ())
            }
            (Some(value), _) if wanted == Typing::Dependent || wanted == self.typing(value)? => Ok(value),
            _ => Ok(operand),
        }
    }

    /// The value of plain arithmetic on constants.
    fn integer_value(&self, expression: &Symbolic<'a>) -> Answer<'a, Option<i128>> {
        Ok(match *self.folded(expression)?.unwrap_or(expression) {
            Symbolic::Constant(constant) => constant.value.integer(),
            Symbolic::Grouped(inner) => self.integer_value(inner)?,
            Symbolic::Construct {
                ty,
                arguments: &[inner],
                ..
            }
            | Symbolic::Cast(_, ty, inner)
                if ty.is_integer() && rank(ty) != Some(0) || ty.is(Builtin::Int) =>
            {
                self.integer_value(inner)?
            }
            Symbolic::Keyword(keyword @ (sym::SIZEOF | sym::ALIGNOF), Arg::Type(ty)) if !ty.is_dependent => {
                Some(self.measure(keyword, ty)?.into())
            }
            Symbolic::Prefix(Operator::Minus, inner) => self.integer_value(inner)?.and_then(i128::checked_neg),
            Symbolic::Binary(operator, left, right) => {
                let operands = self.integer_value(left)?.zip(self.integer_value(right)?);
                operands.and_then(|(left, right)| arithmetic(operator, left, right))
            }
            _ => None,
        })
    }

    /// The value of a constant that the expression names.
    fn folded(&self, expression: &Symbolic<'a>) -> Answer<'a, Option<&'a Symbolic<'a>>> {
        let (program, store) = (self.program, self.program.store());
        match *expression {
            Symbolic::Grouped(inner) => self.folded(inner),
            Symbolic::Entity(variable) if variable.kind == DeclKind::Variable => {
                let ty = program.type_of(variable)?.bare();
                if !ty.is_arithmetic() && !ty.is_enum() {
                    return Ok(None);
                }
                let constant = |value| store.alloc(Symbolic::Constant(store.alloc(Constant { ty, value })));
                Ok(program.constant_value(variable)?.map(constant))
            }
            _ => Ok(None),
        }
    }

    fn typing(&self, expression: &Symbolic<'a>) -> Answer<'a, Typing<'a>> {
        let store = self.program.store();
        let of_type = |ty: Type<'a>| {
            if ty.is_dependent {
                Typing::Dependent
            } else {
                Typing::Known(ty.bare())
            }
        };
        let boolean = of_type(store.builtin(Builtin::Bool));
        Ok(match *expression {
            Symbolic::Grouped(inner) => self.typing(inner)?,
            Symbolic::Constant(constant) => of_type(constant.ty),
            Symbolic::Entity(decl) => of_type(self.program.type_of(decl)?),
            Symbolic::Construct { ty, .. } | Symbolic::Cast(_, ty, _) => of_type(ty),
            Symbolic::Param(param) => match self.forms.parameters.get(usize::from(param.index)).map(|it| it.kind) {
                Some(ParameterKind::Value(ty)) if ty.builtin().is_some() || ty.is_enum() => of_type(ty),
                Some(_) => Typing::Dependent,
                None => Typing::Unknown,
            },
            Symbolic::Keyword(sym::SIZEOF | sym::ALIGNOF | sym::GNU_ALIGNOF, _) | Symbolic::SizeofPack(_) => {
                of_type(store.builtin(Builtin::sized(&self.program.dialect().target, false)))
            }
            Symbolic::Keyword(sym::NOEXCEPT, _) => boolean,
            Symbolic::Unresolved(_) | Symbolic::Fold { .. } => Typing::Dependent,
            Symbolic::Call(Symbolic::Unresolved(callee), _)
                if has_dependent_qualifier(callee) || callee.arguments.is_some_and(any_dependent) =>
            {
                Typing::Dependent
            }
            Symbolic::Prefix(operator, operand) => match self.typing(operand)? {
                Typing::Known(_) if operator == Operator::Not => boolean,
                typing => self.common(typing, typing)?,
            },
            Symbolic::Binary(operator, left, right) => match self.operand_typings(operator, left, right)? {
                [Typing::Known(_), _] if is_comparison(operator) => boolean,
                [first, _] => first,
            },
            Symbolic::Conditional(_, then, otherwise) => match (self.typing(then)?, self.typing(otherwise)?) {
                (first, second) if first == second => first,
                (first, second) => self.common(first, second)?,
            },
            _ => Typing::Unknown,
        })
    }

    /// The types that a binary operator converts its operands to.
    fn operand_typings(
        &self,
        operator: Operator,
        left: &Symbolic<'a>,
        right: &Symbolic<'a>,
    ) -> Answer<'a, [Typing<'a>; 2]> {
        let (first, second) = (self.typing(left)?, self.typing(right)?);
        let is_scoped = |ty: Type<'a>| ty.enumeration().is_some_and(|it| it.has(DeclFlags::SCOPED));
        Ok(match (first, second) {
            (Typing::Dependent, _) | (_, Typing::Dependent) => [Typing::Dependent; 2],
            (Typing::Unknown, _) | (_, Typing::Unknown) => [Typing::Unknown; 2],
            (Typing::Known(ty), _) if is_scoped(ty) && first == second => [first; 2],
            _ => match operator {
                Operator::And | Operator::Or => [Typing::Known(self.program.store().builtin(Builtin::Bool)); 2],
                Operator::ShiftLeft | Operator::ShiftRight => {
                    [self.common(first, first)?, self.common(second, second)?]
                }
                Operator::Comma => [Typing::Unknown; 2],
                _ => [self.common(first, second)?; 2],
            },
        })
    }

    fn common(&self, first: Typing<'a>, second: Typing<'a>) -> Answer<'a, Typing<'a>> {
        let (Typing::Known(first), Typing::Known(second)) = (first, second) else {
            let is_dependent = [first, second].contains(&Typing::Dependent);
            return Ok(if is_dependent {
                Typing::Dependent
            } else {
                Typing::Unknown
            });
        };
        let ranks = rank(self.without_enumeration(first)?).zip(rank(self.without_enumeration(second)?));
        let common = match ranks.map(|(a, b)| [BY_RANK[a.min(b)], BY_RANK[a.max(b)]]) {
            Some([Builtin::UnsignedLong, Builtin::LongLong]) => Builtin::UnsignedLongLong,
            Some([_, higher]) => higher,
            None => return Ok(Typing::Unknown),
        };
        Ok(Typing::Known(self.program.store().builtin(common)))
    }

    /// For an unscoped enumeration, a type with the same promotion, \[conv.prom\].
    fn without_enumeration(&self, ty: Type<'a>) -> Answer<'a, Type<'a>> {
        let Some(enumeration) = ty.enumeration().filter(|it| !it.has(DeclFlags::SCOPED)) else {
            return Ok(ty);
        };
        if !enumeration.has(DeclFlags::FIXED) {
            let (least, most) = self.program.enumeration_range(enumeration)?;
            if i32::try_from(least).is_ok() && i32::try_from(most).is_ok() {
                return Ok(self.program.store().builtin(Builtin::Int));
            }
        }
        self.program.underlying_type(enumeration)
    }
}

/// The place of the promoted type in [`BY_RANK`].
fn rank(ty: Type<'_>) -> Option<usize> {
    match ty.builtin()? {
        Builtin::Bool
        | Builtin::Char
        | Builtin::SignedChar
        | Builtin::UnsignedChar
        | Builtin::Short
        | Builtin::UnsignedShort => Some(0),
        builtin => BY_RANK.iter().position(|&other| other == builtin),
    }
}

fn arithmetic(operator: Operator, left: i128, right: i128) -> Option<i128> {
    match operator {
        Operator::Plus => left.checked_add(right),
        Operator::Minus => left.checked_sub(right),
        Operator::Star => left.checked_mul(right),
        Operator::Slash => left.checked_div(right),
        Operator::Percent => left.checked_rem(right),
        Operator::ShiftLeft if (0..64).contains(&right) => left.checked_mul(1 << right),
        Operator::ShiftRight if (0..64).contains(&right) => Some(left >> right),
        Operator::Amp => Some(left & right),
        Operator::Pipe => Some(left | right),
        Operator::Caret => Some(left ^ right),
        _ => None,
    }
}

fn is_comparison(operator: Operator) -> bool {
    use Operator::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
    matches!(operator, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}
