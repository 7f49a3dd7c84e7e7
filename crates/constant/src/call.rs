//! Calls of functions and constructors.

use usn_base::Operator;
use usn_model::{AddressBase, Answer, Decl, DeclFlags, Expr, ExprKind, Exprs, MemberInit, Name, Type};

use crate::machine::{Frame, Machine};
use crate::memory::{Datum, Place, Root, Turn, elements_of};
use crate::statement::Flow;

impl<'a> Machine<'a, '_> {
    /// A result of class type initializes `result`; any other is returned.
    pub fn call(&mut self, expr: &Expr<'a>, result: Option<&Place<'a>>) -> Answer<'a, Datum<'a>> {
        let (function, object, arguments, is_qualified) = match expr.kind {
            ExprKind::Call {
                function,
                object,
                arguments,
                is_qualified,
            } => {
                if self.program.dialect().standard < 2020 {
                    self.check_constexpr(function)?;
                }
                (
                    function,
                    object.map(|object| self.place(object)).transpose()?,
                    arguments,
                    is_qualified,
                )
            }
            ExprKind::IndirectCall {
                pointer,
                object: Some(object),
                arguments,
            } => {
                let (object, function) = self.pointed_member(object, pointer)?;
                (function, Some(object), arguments, false)
            }
            ExprKind::IndirectCall {
                pointer,
                object: None,
                arguments,
            } => match self.place(pointer)?.root {
                Root::Outside(AddressBase::Decl(function)) => (function, None, arguments, true),
                _ => return self.mismatch(),
            },
            _ => return self.mismatch(),
        };
        self.at = expr.at;
        let (function, object) = match object {
            Some(object) if !is_qualified && object.is_base() && self.program.is_virtual(function)? => {
                self.final_overrider(function, object)?
            }
            _ => (function, object),
        };
        self.check_constexpr(function)?;
        if let (Name::Destructor, Some(object), Some(class)) = (function.name, &object, function.class()) {
            self.destroy(object, self.program.type_of(class)?)?;
            return self.end_lifetime(object).map(|()| Datum::Indeterminate);
        }
        if self.has_heap()
            && let Some(datum) = self.allocator_call(function, arguments)?
        {
            return Ok(datum);
        }
        self.invoke(function, object, arguments, result)
    }

    /// The function that a virtual call reaches, and the object as one of its class.
    fn final_overrider(&self, function: Decl<'a>, object: Place<'a>) -> Answer<'a, (Decl<'a>, Option<Place<'a>>)> {
        let (mut derived, mut found) = (object.clone(), (function, Some(object)));
        // While a base is made or destroyed, the classes around it override nothing, [class.cdtor].
        while derived.is_base() && !self.unfinished.contains(&derived) {
            derived.path.pop();
            let Some(class) = self.type_at(&derived)?.class() else {
                return self.mismatch();
            };
            let overrider = match function.name {
                Name::Destructor => self.program.nontrivial_destructor(class)?,
                _ => self.program.overrider(class, function)?,
            };
            if let Some(overrider) = overrider {
                found = (overrider, Some(derived.clone()));
            }
        }
        if self.program.signature(found.0)?.result != self.program.signature(function)?.result {
            return self.not_understood(
                "the covariant result of `{}` is not supported in a constant expression",
                found.0,
            );
        }
        Ok(found)
    }

    /// Runs the destructors of an object and of its parts, \[class.dtor\].
    pub fn destroy(&mut self, place: &Place<'a>, ty: Type<'a>) -> Answer<'a, ()> {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(());
        };
        let Some(destructor) = self.program.nontrivial_destructor(class)? else {
            return Ok(());
        };
        if let Some((element, length)) = elements_of(ty) {
            let mut turns = (0..length).rev().map(|index| Turn::element(index, length));
            return turns.try_for_each(|turn| self.destroy(&place.clone().then(turn), element));
        }
        self.check_constexpr(destructor)?;
        self.invoke(destructor, Some(place.clone()), &[], None)?;
        for &field in self
            .program
            .fields(class)?
            .iter()
            .rev()
            .filter(|_| !class.has(DeclFlags::UNION))
        {
            self.destroy(
                &place.clone().then(self.field_turn(field)?),
                self.program.type_of(field)?,
            )?;
        }
        for base in self.program.bases(class)?.iter().rev() {
            self.destroy(
                &place.clone().then(self.base_turn(class, base.class)?),
                self.program.type_of(base.class)?,
            )?;
        }
        Ok(())
    }

    pub fn check_constexpr(&self, function: Decl<'a>) -> Answer<'a, ()> {
        let is_lambda = closure_of(function).is_some() && self.program.dialect().standard >= 2017;
        if is_lambda || function.has(DeclFlags::CONSTEXPR | DeclFlags::DEFAULTED) {
            return Ok(());
        }
        self.not_constant("`{}` is not a constexpr function", function)
    }

    pub fn invoke(
        &mut self,
        function: Decl<'a>,
        object: Option<Place<'a>>,
        arguments: Exprs<'a>,
        result: Option<&Place<'a>>,
    ) -> Answer<'a, Datum<'a>> {
        let at = self.at;
        let mut places = Vec::with_capacity(arguments.len());
        for argument in arguments {
            places.push(if argument.is_glvalue() {
                self.place(argument)?
            } else {
                self.materialize(argument)?
            });
        }
        self.at = at;
        let body = self.program.body(function)?;
        if body.is_none() && function.name != Name::Constructor {
            let datum = self.invoke_bodiless(function, object, places)?;
            return if let Some(result) = result {
                self.write(result, datum).map(|()| Datum::Indeterminate)
            } else {
                Ok(datum)
            };
        }
        let locals = self.program.parameters(function)?.iter().copied().zip(places).collect();
        let closure = closure_of(function).filter(|_| function.name == Name::Operator(Operator::Call));
        let frame = Frame {
            function: Some(function),
            closure,
            object: object.clone(),
            locals,
            result: result.cloned(),
        };
        let unfinished = self.unfinished.len();
        self.unfinished.extend(
            object
                .clone()
                .filter(|_| matches!(function.name, Name::Constructor | Name::Destructor)),
        );
        let answer = self.within(frame, |machine| {
            if let (Name::Constructor, Some(object)) = (function.name, &object) {
                if body.is_none() && !function.has(DeclFlags::DEFAULTED | DeclFlags::IMPLICIT) {
                    return machine.not_constant("`{}` is not defined", function);
                }
                machine.initialize_members(function, object)?;
            }
            match body.map(|body| machine.run(body)).transpose()? {
                Some(Flow::Return(datum)) => Ok(datum),
                _ if function.name == Name::Constructor || machine.returns_void(function)? => Ok(Datum::Indeterminate),
                _ => machine.not_constant("`{}` ends without a result", function),
            }
        });
        self.unfinished.truncate(unfinished);
        answer
    }

    fn returns_void(&self, function: Decl<'a>) -> Answer<'a, bool> {
        Ok(self
            .program
            .type_of(function)?
            .function()
            .is_none_or(|signature| signature.result.is_void()))
    }

    fn initialize_members(&mut self, constructor: Decl<'a>, object: &Place<'a>) -> Answer<'a, ()> {
        let Some(class) = constructor.class() else {
            return self.mismatch();
        };
        if self.program.bases(class)?.iter().any(|base| base.is_virtual) {
            return self.not_constant("`{}` has a virtual base", class);
        }
        for member in self.program.member_initializers(constructor)? {
            let mut place = object.clone();
            let initializer = match *member {
                MemberInit::Delegate(initializer) => initializer,
                MemberInit::Base(base, initializer) => {
                    place.path.push(self.base_turn(class, base)?);
                    initializer
                }
                MemberInit::Field(fields, initializer) => {
                    for field in fields {
                        place.path.push(self.field_turn(*field)?);
                    }
                    initializer
                }
            };
            if !matches!(initializer.kind, ExprKind::Uninitialized) {
                self.scoped(|machine| machine.initialize(&place, initializer))?;
            }
        }
        Ok(())
    }
}

fn closure_of(function: Decl<'_>) -> Option<Decl<'_>> {
    function.class().filter(|class| class.has(DeclFlags::CLOSURE))
}
