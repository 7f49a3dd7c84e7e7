//! \[over.built\] The candidates for built-in operators.
//!
//! There are endlessly many. Only those that some conversion of an operand suits best can win, or make a call
//! ambiguous.
//!
//! ```cpp
//! struct Handle { operator int *(); };
//! int first = Handle()[0];  // through `int &operator[](int *, ptrdiff_t)`
//! ```

use usn_base::Operator;
use usn_model::{Answer, Builtin, DeclKind, FunctionType, Name, Quals, Type, attempt};

use super::candidates::{Call, CandidateKind, Resolution};
use crate::context::Few;
use crate::conversion::{self, is_number};
use crate::value::Operand;
use crate::{classes, deduction, functions, init, special, types};

/// Whether it is a promoted arithmetic type. A conversion template is taken to offer each.
fn is_promoted(builtin: &&Builtin) -> bool {
    (Builtin::Int..=Builtin::UnsignedLongLong).contains(builtin)
        || (Builtin::Float..=Builtin::LongDouble).contains(builtin)
}

impl<'a> Resolution<'_, 'a> {
    /// A postfix operator has a second operand of type `int`.
    pub fn add_builtins(&mut self, operator: Operator, operands: &[Operand<'a>]) -> Answer<'a, ()> {
        let sema = self.sema;
        let mut lists: Vec<Few<Type<'a>>> = Vec::new();
        match *operands {
            _ if matches!(operator, Operator::Not | Operator::And | Operator::Or) => {
                let test = |&operand| attempt(init::condition(sema, operand, self.site));
                let tests: Few<_> = operands.iter().map(test).collect::<Answer<_>>()?;
                if tests.iter().all(Option::is_some) {
                    lists.push(operands.iter().map(|_| sema.bool()).collect());
                }
            }
            [only, ..] if operands.len() == 1 || matches!(operator, Operator::Increment | Operator::Decrement) => {
                for ty in self.offered(only)? {
                    let parameter = self.unary_parameter(operator, ty)?;
                    lists.extend(parameter.map(|ty| [ty, sema.builtin(Builtin::Int)][..operands.len()].into()));
                }
            }
            [left, right] => {
                let rights = self.offered(right)?;
                for left in self.offered(left)? {
                    for &right in &rights {
                        let pairs = self.binary_parameters(operator, left, right)?;
                        lists.extend(pairs.iter().map(|pair| pair[..].into()));
                    }
                }
            }
            _ => {}
        }

        for (index, parameters) in lists.iter().enumerate() {
            if !lists[..index].contains(parameters) {
                let signature = FunctionType::new(sema.void(), sema.slice(parameters));
                let function = special::builtin_function(sema, Name::Operator(operator), signature);
                self.add_operator(function, Call::new(operands, false), CandidateKind::Builtin)?;
            }
        }
        Ok(())
    }

    /// The types that an operand has or converts to; a reference for an lvalue.
    fn offered(&self, operand: Operand<'a>) -> Answer<'a, Few<Type<'a>>> {
        let (sema, mut types) = (self.sema, Few::new());
        let Operand::Expr(expr) = operand else { return Ok(types) };
        let Some(class) = expr.ty.class() else {
            return Ok(Few::from_slice(&[types::type_with_category(sema, expr)]));
        };
        for &function in classes::conversion_functions(sema, class)? {
            match function.kind {
                _ if functions::is_explicit(sema, function)? => {}
                DeclKind::FunctionTemplate => match deduction::from_type(sema, function, None, None, self.site)? {
                    Some(defaulted) => types.push(functions::result_type(sema, defaulted)?),
                    None => types.extend(Builtin::ALL.iter().filter(is_promoted).map(|&it| sema.builtin(it))),
                },
                _ => types.push(functions::result_type(sema, function)?),
            }
        }
        Ok(types)
    }

    fn unary_parameter(&self, operator: Operator, offered: Type<'a>) -> Answer<'a, Option<Type<'a>>> {
        let value = self.sema.store.decayed(offered.without_reference());
        Ok(match operator {
            Operator::Increment | Operator::Decrement => {
                (is_modifiable(offered) && (value.is_arithmetic() || value.is_pointer())).then_some(offered)
            }
            Operator::Star | Operator::Plus if value.is_pointer() => Some(value),
            Operator::Plus | Operator::Minus | Operator::Tilde if is_number(value) || value.is_vector() => {
                Some(conversion::promoted(self.sema, value)?)
            }
            _ => None,
        })
    }

    fn binary_parameters(&self, operator: Operator, left: Type<'a>, right: Type<'a>) -> Answer<'a, Few<[Type<'a>; 2]>> {
        use Operator::*;
        let sema = self.sema;
        let [first, second] = [left, right].map(|ty| sema.store.decayed(ty.without_reference()));
        let (offset, mut pairs) = (sema.ptrdiff_type(), Few::new());
        let operation = operator.compounded().unwrap_or(operator);
        let is_integral = matches!(operation, Percent | Amp | Pipe | Caret | ShiftLeft | ShiftRight);
        let is_comparison = operator.is_equality() || operator.is_relational() || operator == Spaceship;
        let is_operand = |ty: Type<'a>| (is_number(ty) || ty.is_vector()) && !(is_integral && ty.is_floating());
        let [promoted_first, promoted_second] = [first, second].map(|ty| {
            if is_integral && ty.is_floating() {
                Ok(sema.builtin(Builtin::Int))
            } else {
                conversion::promoted(sema, ty)
            }
        });
        match operator {
            Assign | Comma | Arrow | ArrowStar | Call => {}
            _ if operator.compounded().is_some() => match is_modifiable(left) {
                true if is_operand(first) && !first.is_enum() && is_operand(second) => {
                    pairs.push([left, promoted_second?])
                }
                true if first.is_pointer() && matches!(operation, Plus | Minus) => pairs.push([left, offset]),
                _ => {}
            },
            _ => {
                if operator != Index && is_operand(first) && is_operand(second) {
                    pairs.push([promoted_first?, promoted_second?]);
                }
                let is_addition = matches!(operator, Plus | Index);
                pairs.extend((first.is_pointer() && (is_addition || operator == Minus)).then_some([first, offset]));
                pairs.extend((second.is_pointer() && is_addition).then_some([offset, second]));
                for ty in [first, second] {
                    let is_compared =
                        ty.is_enum() || operator.is_equality() && (ty.is_member_pointer() || ty.is(Builtin::Nullptr));
                    if ty.is_pointer() && (is_comparison || operator == Minus) || is_comparison && is_compared {
                        pairs.push([ty, ty]);
                    }
                }
            }
        }
        Ok(pairs)
    }
}

fn is_modifiable(offered: Type<'_>) -> bool {
    offered.is_lvalue_reference() && !offered.without_reference().quals.contains(Quals::CONST)
}
