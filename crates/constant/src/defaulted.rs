//! Defaulted assignments and comparisons, which work on each subobject in turn: \[class.copy.assign\], \[class.compare\].

use usn_base::Operator;
use usn_model::{Answer, Decl, DeclFlags, Name};

use crate::evaluator::{CallFrame, Evaluator};
use crate::lvalue::Lvalue;
use crate::memory::Datum;

impl<'a> Evaluator<'a, '_> {
    pub fn invoke_bodiless(
        &mut self,
        function: Decl<'a>,
        object: Option<Lvalue<'a>>,
        arguments: Vec<Lvalue<'a>>,
    ) -> Answer<'a, Datum<'a>> {
        let operator = match function.name {
            _ if !function.has(DeclFlags::DEFAULTED | DeclFlags::IMPLICIT) => {
                return self.not_constant("`{}` is not defined", function);
            }
            Name::Destructor => return Ok(Datum::Indeterminate),
            Name::Operator(operator) => operator,
            _ => return self.not_understood("the defaulted `{}` is not supported in a constant expression", function),
        };
        let steps = self.program.memberwise_steps(function)?;
        let parameters = self.program.parameters(function)?;
        let locals = parameters.iter().copied().zip(arguments).collect();
        let frame = CallFrame {
            function: Some(function),
            object: object.clone(),
            locals,
            ..CallFrame::default()
        };
        self.within(frame, |this| {
            // Each comparison category is a class with one integer, which is zero for equal operands.
            let neutral = match (operator, object) {
                (Operator::Assign, Some(object)) => object.into(),
                (Operator::Spaceship, _) => Datum::Aggregate(vec![Datum::Integer(0)]),
                _ => true.into(),
            };
            for step in steps {
                let result = this.scoped(|this| this.value(step))?;
                if operator != Operator::Assign && result != neutral {
                    return Ok(result);
                }
            }
            Ok(neutral)
        })
    }
}
