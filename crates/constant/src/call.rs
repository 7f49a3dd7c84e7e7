//! Calls of functions, constructors and destructors, \[expr.call\] and \[class.cdtor\].
//!
//! ```cpp
//! struct B { constexpr B() { n = f(); } constexpr virtual int f() { return 1; } int n; }; // never an overrider
//! ```

use usn_base::Operator;
use usn_model::{AddressBase, Answer, Decl, DeclFlags, Expr, ExprKind, Exprs, MemberInit, Name, Type};

use crate::evaluator::{CallFrame, Evaluator};
use crate::lvalue::{Designator, Lvalue, Root, elements_of};
use crate::memory::Datum;
use crate::statement::Flow;

impl<'a> Evaluator<'a, '_> {
    /// A result of class type initializes `result`; any other is returned.
    pub fn call(&mut self, expr: &Expr<'a>, result: Option<&Lvalue<'a>>) -> Answer<'a, Datum<'a>> {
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
                let object = object.map(|object| self.place(object)).transpose()?;
                (function, object, arguments, is_qualified)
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
                Root::External(AddressBase::Decl(function)) => (function, None, arguments, true),
                _ => return self.mismatch(),
            },
            _ => return self.mismatch(),
        };
        self.at = expr.at;
        let named = function;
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
        let datum = self.invoke(function, object, arguments, result)?;
        // A covariant result is converted to that of the function that was named, [class.virtual].
        match (expr.ty.pointee().unwrap_or(expr.ty).class(), datum) {
            (Some(class), Datum::Pointer(place)) if self.is_covariant(function, named)? => {
                Ok(self.as_class(*place, class)?.into())
            }
            (_, datum) => Ok(datum),
        }
    }

    fn is_covariant(&self, overrider: Decl<'a>, function: Decl<'a>) -> Answer<'a, bool> {
        Ok(overrider != function
            && self.program.signature(overrider)?.result != self.program.signature(function)?.result)
    }

    /// The function that a virtual call reaches, and the object as one of its class.
    fn final_overrider(&self, function: Decl<'a>, object: Lvalue<'a>) -> Answer<'a, (Decl<'a>, Option<Lvalue<'a>>)> {
        let (mut derived, mut found) = (object.clone(), (function, Some(object)));
        // While a base is made or destroyed, the classes around it override nothing, [class.cdtor].
        while derived.is_base() && !self.under_construction.contains(&derived) {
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
        Ok(found)
    }

    /// Runs the destructors of an object and of its parts, \[class.dtor\].
    #[usn_base::recursive]
    pub fn destroy(&mut self, place: &Lvalue<'a>, ty: Type<'a>) -> Answer<'a, ()> {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(());
        };
        let Some(destructor) = self.program.nontrivial_destructor(class)? else {
            return Ok(());
        };
        if let Some((element, length)) = elements_of(ty) {
            let mut entries = (0..length).rev().map(|index| Designator::element(index, length));
            return entries.try_for_each(|entry| self.destroy(&place.clone().then(entry), element));
        }
        self.check_constexpr(destructor)?;
        self.invoke(destructor, Some(place.clone()), &[], None)?;
        let is_union = class.has(DeclFlags::UNION);
        for part in self.program.subobjects(class)?.rev().filter(|_| !is_union) {
            let inner = place.clone().then(self.designate(class, part)?);
            self.destroy(&inner, self.program.type_of(part)?)?;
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
        object: Option<Lvalue<'a>>,
        arguments: Exprs<'a>,
        result: Option<&Lvalue<'a>>,
    ) -> Answer<'a, Datum<'a>> {
        let at = self.at;
        let mut places = Vec::with_capacity(arguments.len());
        for argument in arguments {
            places.push(self.place_or_temporary(argument)?);
        }
        self.at = at;
        let body = self.program.body(function)?;
        if body.is_none() && function.name != Name::Constructor {
            let datum = self.invoke_bodiless(function, object, places)?;
            return match result {
                Some(result) => self.write(result, datum).map(|()| Datum::Indeterminate),
                None => Ok(datum),
            };
        }
        let closure = closure_of(function).filter(|_| function.name == Name::Operator(Operator::Call));
        // A lambda's captures are those of its object parameter, if it has one.
        let object = match (closure, places.first()) {
            (Some(closure), Some(own))
                if function.has(DeclFlags::EXPLICIT_OBJECT) && !self.program.captures(closure)?.is_empty() =>
            {
                Some(self.as_class(own.clone(), closure)?)
            }
            _ => object,
        };
        let locals = self.program.parameters(function)?.iter().copied().zip(places).collect();
        let frame = CallFrame {
            function: Some(function),
            closure,
            object: object.clone(),
            locals,
            result: result.cloned(),
        };
        let under_construction = self.under_construction.len();
        if matches!(function.name, Name::Constructor | Name::Destructor) {
            self.under_construction.extend(object.clone());
        }
        let answer = self.within(frame, |this| {
            if let (Name::Constructor, Some(object)) = (function.name, &object) {
                if body.is_none() && !function.has(DeclFlags::DEFAULTED | DeclFlags::IMPLICIT) {
                    return this.not_constant("`{}` is not defined", function);
                }
                this.initialize_members(function, object)?;
            }
            match body.map(|body| this.run(body)).transpose()? {
                Some(Flow::Return(datum)) => Ok(datum),
                _ if function.name == Name::Constructor || this.returns_void(function)? => Ok(Datum::Indeterminate),
                _ => this.not_constant("`{}` ends without a result", function),
            }
        });
        self.under_construction.truncate(under_construction);
        answer
    }

    fn returns_void(&self, function: Decl<'a>) -> Answer<'a, bool> {
        let signature = self.program.type_of(function)?.function();
        Ok(signature.is_none_or(|signature| signature.result.is_void()))
    }

    fn initialize_members(&mut self, constructor: Decl<'a>, object: &Lvalue<'a>) -> Answer<'a, ()> {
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
                    place.path.push(self.designate(class, base)?);
                    initializer
                }
                MemberInit::Field(fields, initializer) => {
                    for field in fields {
                        place.path.push(self.designate_field(*field)?);
                    }
                    initializer
                }
            };
            if !matches!(initializer.kind, ExprKind::Uninitialized) {
                self.scoped(|this| this.initialize(&place, initializer))?;
            }
        }
        Ok(())
    }
}

fn closure_of(function: Decl<'_>) -> Option<Decl<'_>> {
    function.class().filter(|class| class.is_closure())
}
