//! \[basic.def.odr\] Whether naming a local constant is an odr-use. It is not if only its value is read.
//!
//! ```cpp
//! void take(const int &);
//! void f() { const int n = 1; [=] { return n; }; [=] { take(n); }; }  // only the second lambda captures `n`
//! ```
use usn_base::{Operator, Pos, sym};
use usn_model::{Answer, Conversion, Decl, Expr, ExprKind};
use usn_syntax::ast;

use super::captures;
use crate::body::{self, Piece, PieceKind};
use crate::context::{Few, Scope, Sema};
use crate::{cuda, deduction, dependence, expr, functions, properties, types, variables};

/// A local that a lambda names, and captures only if that proves to be an odr-use.
pub(super) struct PotentialCapture<'a> {
    pub variable: Decl<'a>,
    pub at: Pos,
    /// The nearest expression that does more than pass its result on.
    pub consumer: Option<(&'a ast::Expr<'a>, Scope<'a>)>,
}

impl<'a> PotentialCapture<'a> {
    /// `piece` is the full-expression.
    pub fn is_odr_use(&self, sema: &Sema<'a>, piece: Piece<'a>) -> Answer<'a, bool> {
        if sema.info(self.variable).scope.is_dependent || variables::constant_value(sema, self.variable)?.is_none() {
            return Ok(true);
        }
        let ty = types::of_decl(sema, self.variable)?;
        if ty.is_reference() {
            return Ok(false);
        }
        if dependence::is_dependent_text(sema, piece.span, piece.scope)? || properties::has_mutable_part(sema, ty)? {
            return Ok(true);
        }
        // In a pattern, nothing converts what is returned to a result that is still to be deduced.
        if matches!(piece.kind, PieceKind::Return) && self.consumer.is_none() && piece.scope.is_dependent {
            let result = functions::signature(sema, piece.scope.owner)?.result;
            if result.is_dependent || deduction::placeholder(result).is_some() {
                return Ok(true);
            }
        }
        let exprs = match self.consumer {
            Some((consumer, scope)) => Few::from_slice(&[expr::check(sema, consumer, scope)?]),
            None => body::type_piece(sema, piece)?.1,
        };
        let mut reads = Few::new();
        for expr in exprs {
            self.find(sema, expr, false, &mut reads)?;
        }
        // A name that typing leaves out is the object of a static member.
        let is_object = reads.is_empty() && sema.tokens.at(self.at + 1) == sym::DOT;
        Ok(reads.contains(&false) || is_object || cuda::is_shared_capture(sema, self.variable, self.at))
    }

    /// Notes, wherever the name stands in an expression, whether it is a potential result of something that is only read.
    #[usn_base::recursive]
    fn find(&self, sema: &Sema<'a>, expr: &'a Expr<'a>, is_read: bool, reads: &mut Few<bool>) -> Answer<'a, ()> {
        use ExprKind as K;
        let mut operands = Few::new();
        match expr.kind {
            K::Variable(variable) if variable == self.variable && expr.at == self.at => reads.push(is_read),
            K::Convert(Conversion::Load, operand) => operands.push((operand, true)),
            K::Field(operand, _) | K::Convert(Conversion::ToBase(_) | Conversion::Adjust, operand) => {
                operands.push((operand, is_read))
            }
            K::Conditional(test, then, otherwise) => {
                operands.extend([(test, false), (then, is_read), (otherwise, is_read)])
            }
            K::Binary(Operator::Comma, left, right) => operands.extend([(left, false), (right, is_read)]),
            // `array[index]`, but not `*(array + index)`.
            K::Dereference(sum)
                if let K::Binary(Operator::Plus, pointer, index) = sum.kind
                    && let K::Convert(Conversion::ArrayToPointer, array) = pointer.kind
                    && sema.tokens.at(sum.at) == sym::L_BRACKET =>
            {
                operands.extend([(array, is_read), (index, false)])
            }
            K::Lambda(closure) => {
                let captured = captures::captured(sema, closure)?.iter().filter_map(|it| it.variable);
                for init_capture in captured.filter(|variable| variable.at > closure.at) {
                    operands.extend(variables::initializer(sema, init_capture)?.map(|value| (value, false)));
                }
            }
            _ => expr.for_each_operand(|operand| operands.push((operand, false))),
        }
        operands
            .into_iter()
            .try_for_each(|(operand, is_read)| self.find(sema, operand, is_read, reads))
    }
}
