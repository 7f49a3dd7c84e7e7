//! Defaulted assignments and comparisons, which work on each subobject in turn.

use usn_base::Operator;
use usn_model::{Answer, Decl, DeclFlags, Name};

use crate::machine::{Frame, Machine};
use crate::memory::{Datum, Place};

impl<'a> Machine<'a, '_> {
    pub fn invoke_bodiless(
        &mut self,
        function: Decl<'a>,
        object: Option<Place<'a>>,
        arguments: Vec<Place<'a>>,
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
        let locals = self
            .program
            .parameters(function)?
            .iter()
            .copied()
            .zip(arguments)
            .collect();
        let frame = Frame {
            function: Some(function),
            object: object.clone(),
            locals,
            ..Frame::default()
        };
        self.within(frame, |machine| {
            // Each comparison category is a class with one integer, which is zero for equal operands.
            let neutral = match (operator, object) {
                (Operator::Assign, Some(object)) => object.into(),
                (Operator::Spaceship, _) => Datum::Aggregate(vec![Datum::Integer(0)]),
                _ => true.into(),
            };
            for step in steps {
                let result = machine.scoped(|machine| machine.value(step))?;
                if operator != Operator::Assign && result != neutral {
                    return Ok(result);
                }
            }
            Ok(neutral)
        })
    }
}
