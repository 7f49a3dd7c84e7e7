//! Initialization in place, \[dcl.init\]: an object can see its own address and its earlier members.
//!
//! ```cpp
//! struct S { int a = 1, b = a; S *self = this; }; constexpr S s;
//! ```

use usn_base::Operator;
use usn_model::{Answer, Conversion, Decl, DeclFlags, DeclKind, Expr, ExprKind, Exprs, Type, attempt};

use crate::evaluator::{CallFrame, Evaluator};
use crate::lvalue::{Designator, Lvalue, elements_of};
use crate::memory::Datum;

impl<'a> Evaluator<'a, '_> {
    /// A glvalue binds a reference, which is stored as a pointer.
    #[usn_base::recursive]
    pub fn initialize(&mut self, place: &Lvalue<'a>, expr: &Expr<'a>) -> Answer<'a, ()> {
        self.at = expr.at;
        match expr.kind {
            ExprKind::Default(field) if field.kind == DeclKind::Field => {
                return self.initialize_by_default(place, field);
            }
            _ if expr.is_glvalue() => {}
            ExprKind::Default(parameter) => return self.initialize(place, self.default_of(parameter)?),
            ExprKind::Construct {
                constructor,
                arguments,
                zeroes_first,
            } => {
                return self.construct_all(place, expr.ty, constructor, arguments, zeroes_first);
            }
            ExprKind::Aggregate { elements, filler } => return self.initialize_parts(place, expr.ty, elements, filler),
            ExprKind::Lambda(closure) => {
                return self.initialize_parts(place, expr.ty, self.program.capture_initializers(closure)?, None);
            }
            ExprKind::Union(field, inner) => {
                return self.initialize(&place.clone().then(self.designate_field(field)?), inner);
            }
            _ if !expr.ty.is_class() => {}
            ExprKind::Call { .. } | ExprKind::IndirectCall { .. } => return self.call(expr, Some(place)).map(drop),
            ExprKind::Convert(Conversion::Adjust, inner) if !inner.is_glvalue() => {
                return self.initialize(place, inner);
            }
            ExprKind::Conditional(test, then, otherwise) => {
                let chosen = if self.truth(test)? { then } else { otherwise };
                return self.initialize(place, chosen);
            }
            ExprKind::Binary(Operator::Comma, left, right) => {
                self.value(left)?;
                return self.initialize(place, right);
            }
            _ => {}
        }
        let datum = self.value(expr)?;
        self.write(place, datum)
    }

    pub fn default_of(&self, decl: Decl<'a>) -> Answer<'a, &'a Expr<'a>> {
        self.program.initializer(decl)?.map_or_else(|| self.mismatch(), Ok)
    }

    /// A default member initializer sees the innermost named class around the field as `this`.
    fn initialize_by_default(&mut self, place: &Lvalue<'a>, field: Decl<'a>) -> Answer<'a, ()> {
        let mut object = place.clone();
        let classes = field.ancestors().skip(1);
        let anonymous = classes.take_while(|class| class.has(DeclFlags::ANONYMOUS)).count();
        object.path.truncate(object.path.len().saturating_sub(1 + anonymous));
        let initializer = self.default_of(field)?;
        let frame = CallFrame {
            object: Some(object),
            ..CallFrame::default()
        };
        self.within(frame, |this| this.initialize(place, initializer))
    }

    fn construct_all(
        &mut self,
        place: &Lvalue<'a>,
        ty: Type<'a>,
        constructor: Decl<'a>,
        arguments: Exprs<'a>,
        zeroes_first: bool,
    ) -> Answer<'a, ()> {
        let Some((element, length)) = elements_of(ty) else {
            self.check_constexpr(constructor)?;
            // What was zeroed as a part of a larger object stays so.
            let has_parts = |datum| matches!(datum, Datum::Aggregate(_) | Datum::Union(..));
            if zeroes_first || !attempt(self.read(place))?.is_some_and(has_parts) {
                self.write(place, self.filled(ty, zeroes_first)?)?;
            }
            return self.invoke(constructor, Some(place.clone()), arguments, None).map(drop);
        };
        self.check_extent(ty)?;
        (0..length).try_for_each(|index| {
            let place = place.clone().then(Designator::element(index, length));
            self.construct_all(&place, element, constructor, arguments, zeroes_first)
        })
    }

    fn initialize_parts(
        &mut self,
        place: &Lvalue<'a>,
        ty: Type<'a>,
        elements: Exprs<'a>,
        filler: Option<&'a Expr<'a>>,
    ) -> Answer<'a, ()> {
        self.write(place, Datum::Aggregate(Vec::new()))?;
        if let Some(class) = ty.class() {
            if self.program.subobjects(class)?.count() != elements.len() {
                return self.mismatch();
            }
            for (part, element) in self.program.subobjects(class)?.zip(elements) {
                self.initialize(&place.clone().then(self.designate(class, part)?), element)?;
            }
            return Ok(());
        }
        let Some((element_type, length)) = elements_of(ty) else {
            return self.mismatch();
        };
        self.check_extent(ty)?;
        for index in 0..self.check_length(length)? {
            let place = place.clone().then(Designator::element(index as u64, length));
            match elements.get(index).copied().or(filler) {
                Some(element) => self.initialize(&place, element)?,
                None => self.write(&place, self.filled(element_type, true)?)?,
            }
        }
        Ok(())
    }

    /// An object of this type, with every scalar zero or with none initialized.
    pub fn filled(&self, ty: Type<'a>, is_zero: bool) -> Answer<'a, Datum<'a>> {
        self.check_extent(ty)?;
        self.fill(ty, is_zero)
    }

    #[usn_base::recursive]
    fn fill(&self, ty: Type<'a>, is_zero: bool) -> Answer<'a, Datum<'a>> {
        match elements_of(ty) {
            Some((_, 0 | u64::MAX)) => return Ok(Datum::Aggregate(Vec::new())),
            Some((element, length)) => {
                return Ok(Datum::Aggregate(vec![self.fill(element, is_zero)?; length as usize]));
            }
            None => {}
        }
        let Some(class) = ty.class() else {
            return Ok(match () {
                () if !is_zero || !ty.is_object() => Datum::Indeterminate,
                () if ty.is_floating() => Datum::Float(0.0),
                () if ty.is_integer() || ty.is_enum() => Datum::Integer(0),
                () => Datum::Null,
            });
        };
        let part = |decl| self.fill(self.program.type_of(decl)?, is_zero);
        if class.has(DeclFlags::UNION) {
            return Ok(match self.first_variant(class)?.filter(|_| is_zero) {
                Some(first) => Datum::Union(first, Box::new(part(first)?)),
                None => Datum::Aggregate(Vec::new()),
            });
        }
        let parts = self.program.subobjects(class)?.map(part);
        Ok(Datum::Aggregate(parts.collect::<Answer<_>>()?))
    }

    /// The member of a union that zero-initialization makes active.
    pub fn first_variant(&self, union: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let mut fields = self.program.fields(union)?.iter().copied();
        Ok(fields.find(|field| !field.is_padding()))
    }

    /// The array that a string literal initializes.
    pub fn string_array(&self, units: &[u32], ty: Type<'a>) -> Answer<'a, Datum<'a>> {
        let Some((element, length)) = elements_of(ty) else {
            return self.mismatch();
        };
        let (width, is_signed) = self.format(element)?;
        let unit = |index| crate::wrap_integer(units.get(index).copied().unwrap_or(0u32).into(), width, is_signed);
        let units = (0..self.check_length(length)?).map(unit);
        Ok(Datum::Aggregate(units.map(Datum::Integer).collect()))
    }
}
