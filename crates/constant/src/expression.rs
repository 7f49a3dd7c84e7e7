//! The value of each kind of expression, \[expr.const\]. That of a glvalue is a pointer to what it designates.
//!
//! ```cpp
//! void f(std::true_type t) { constexpr auto copy = t; } // a copy of an empty class reads nothing
//! ```

use usn_base::{Operator, sym};
use usn_model::{AddressBase, Answer, Decl, DeclFlags, DeclKind, Expr, ExprKind, Quals, Type};

use crate::evaluator::Evaluator;
use crate::lvalue::{Designator, Lvalue, Root, elements_of};
use crate::memory::Datum;

impl<'a> Evaluator<'a, '_> {
    #[usn_base::recursive]
    pub fn value(&mut self, expr: &Expr<'a>) -> Answer<'a, Datum<'a>> {
        self.at = expr.at;
        Ok(match expr.kind {
            ExprKind::Constant(value) => self.import(*value)?,
            ExprKind::NullLiteral if expr.ty.is_integer() => Datum::Integer(0),
            ExprKind::NullLiteral => Datum::Null,
            ExprKind::String(units) if expr.is_glvalue() => Lvalue::external(AddressBase::String(units)).into(),
            ExprKind::String(units) => self.string_array(units, expr.ty)?,
            ExprKind::Variable(variable) => self.variable(variable)?.into(),
            ExprKind::Function(function) => Lvalue::external(AddressBase::Decl(function)).into(),
            ExprKind::This => self.this()?.into(),
            ExprKind::Field(object, field) => {
                let object = self.place(object)?;
                self.field(object, field)?.into()
            }
            ExprKind::PointerToMember(object, pointer) => {
                let (object, field) = self.pointed_member(object, pointer)?;
                self.field(object, field)?.into()
            }
            ExprKind::Lane(whole, index) => self.lane(whole, index, expr.is_glvalue())?,
            ExprKind::Convert(conversion, operand) => self.convert(conversion, operand, expr.ty)?,
            ExprKind::Dereference(operand) => self.place(operand)?.into(),
            ExprKind::AddressOf(operand) => self.value(operand)?,
            ExprKind::Unary(operator, operand) => {
                let operand = self.value(operand)?;
                self.unary(operator, operand, expr.ty)?
            }
            ExprKind::IncDec {
                is_increment,
                is_postfix,
                operand,
            } => self.step(is_increment, is_postfix, operand)?,
            ExprKind::Binary(Operator::And, left, right) => (self.truth(left)? && self.truth(right)?).into(),
            ExprKind::Binary(Operator::Or, left, right) => (self.truth(left)? || self.truth(right)?).into(),
            ExprKind::Binary(Operator::Comma, left, right) => {
                self.value(left)?;
                self.value(right)?
            }
            ExprKind::Binary(operator, left, right) => {
                let operands = (self.value(left)?, self.value(right)?);
                self.at = expr.at;
                self.binary(operator, operands, left.ty)?
            }
            ExprKind::Assign(left, right) => {
                let (new, place) = (self.value(right)?, self.place(left)?);
                self.modify(&place, new)?;
                place.into()
            }
            ExprKind::CompoundAssign {
                operator,
                through,
                left,
                right,
            } => self.update(operator, through, left, right)?,
            ExprKind::Conditional(test, then, otherwise) => {
                let chosen = if self.truth(test)? { then } else { otherwise };
                self.value(chosen)?
            }
            ExprKind::Call { .. } | ExprKind::IndirectCall { .. } if expr.is_glvalue() || !expr.ty.is_class() => {
                self.call(expr, None)?
            }
            ExprKind::Call { .. }
            | ExprKind::IndirectCall { .. }
            | ExprKind::Construct { .. }
            | ExprKind::Aggregate { .. }
            | ExprKind::Union(..)
            | ExprKind::Lambda(_) => {
                let temporary = self.materialize(expr)?;
                self.read(&temporary)?
            }
            ExprKind::Zero => self.filled(expr.ty, true)?,
            ExprKind::Uninitialized => self.filled(expr.ty, false)?,
            ExprKind::Default(decl) => self.value(self.default_of(decl)?)?,
            ExprKind::Materialize(operand) => self.materialize(operand)?.into(),
            ExprKind::InitializerList(array) => {
                let length = elements_of(array.ty).map_or(0, |(_, length)| length);
                let start = self.place(array)?.then(Designator::element(0, length));
                Datum::Aggregate(vec![start.into(), Datum::Integer(length.into())])
            }
            ExprKind::Builtin(name, arguments) => self.builtin(name, arguments, expr.ty)?,
            ExprKind::StableName(ty) => {
                let name = self.program.stable_name(ty, expr.at)?;
                let units: Vec<u32> = name.bytes().chain([0]).map(u32::from).collect();
                let string = Lvalue::external(AddressBase::String(self.program.store().slice(&units)));
                string.then(Designator::element(0, units.len() as u64)).into()
            }
            ExprKind::Statements(block) => self.statement_expression(block)?,
            ExprKind::Launch { .. } => return self.not_constant("a launch is not a constant expression", ()),
            ExprKind::Runtime(sym::NEW, operands) if self.has_heap() => self.new_object(operands, expr.ty)?,
            ExprKind::Runtime(sym::DELETE, [pointer, ..]) if self.has_heap() => self.delete_object(pointer)?,
            ExprKind::Runtime(sym::DYNAMIC_CAST, [operand]) if self.program.dialect().standard >= 2020 => {
                self.dynamic_cast(operand, expr.ty)?
            }
            ExprKind::Runtime(sym::TYPEID, [operand]) => self.type_info(operand)?,
            ExprKind::Runtime(keyword, _) => {
                return self.not_constant("`{}` is not allowed in a constant expression", keyword);
            }
            ExprKind::Uses(_) => Datum::Indeterminate,
        })
    }

    /// What a glvalue designates, or a pointer points to.
    pub fn place(&mut self, expr: &Expr<'a>) -> Answer<'a, Lvalue<'a>> {
        let datum = self.value(expr)?;
        self.target(datum)
    }

    pub fn target(&self, pointer: Datum<'a>) -> Answer<'a, Lvalue<'a>> {
        match pointer {
            Datum::Pointer(place) => Ok(*place),
            Datum::Null => self.not_constant("this follows a null pointer", ()),
            Datum::Indeterminate => self.not_constant("this uses a value that is not initialized", ()),
            _ => self.mismatch(),
        }
    }

    pub fn integer(&mut self, expr: &Expr<'a>) -> Answer<'a, i128> {
        if let Datum::Integer(integer) = self.value(expr)? {
            Ok(integer)
        } else {
            self.mismatch()
        }
    }

    pub fn truth(&mut self, expr: &Expr<'a>) -> Answer<'a, bool> {
        let datum = self.value(expr)?;
        self.is_nonzero(&datum)
    }

    pub fn place_or_temporary(&mut self, expr: &Expr<'a>) -> Answer<'a, Lvalue<'a>> {
        match expr.is_glvalue() {
            true => self.place(expr),
            false => self.materialize(expr),
        }
    }

    pub fn materialize(&mut self, expr: &Expr<'a>) -> Answer<'a, Lvalue<'a>> {
        let place = self.allocate(expr.ty);
        self.initialize(&place, expr)?;
        Ok(place)
    }

    /// Reads an object as a value of this type, \[conv.lval\].
    pub fn load(&self, place: &Lvalue<'a>, ty: Type<'a>) -> Answer<'a, Datum<'a>> {
        if ty.cv().contains(Quals::VOLATILE) {
            return self.not_constant("this reads a volatile object", ());
        }
        if self.holds_nothing(ty)? {
            return self.filled(ty, true);
        }
        match (self.read(place)?, place.root) {
            (Datum::Indeterminate, _) => self.not_constant("this reads an object that is not initialized", ()),
            (Datum::Integer(unit), Root::External(AddressBase::String(_))) => {
                Ok(Datum::Integer(self.wrapped(unit, ty)?))
            }
            (datum, _) => Ok(datum),
        }
    }

    /// Whether a copy of this type reads nothing, so that its source need not be a constant.
    #[usn_base::recursive]
    fn holds_nothing(&self, ty: Type<'a>) -> Answer<'a, bool> {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(ty.is(usn_model::Builtin::Nullptr));
        };
        for part in self.program.subobjects(class)? {
            if !self.holds_nothing(self.program.type_of(part)?)? {
                return Ok(false);
            }
        }
        Ok(self.program.fields(class)?.is_empty() || !class.has(DeclFlags::UNION))
    }

    fn variable(&mut self, variable: Decl<'a>) -> Answer<'a, Lvalue<'a>> {
        if let Some((_, place)) = self.frame.locals.iter().rev().find(|(local, _)| *local == variable) {
            return Ok(place.clone());
        }
        let is_local =
            variable.has(DeclFlags::AUTOMATIC | DeclFlags::INIT_CAPTURE) || variable.kind == DeclKind::Parameter;
        if is_local && let Some((closure, field)) = self.capture(Some(variable))? {
            return self.field(closure, field);
        }
        let place = Lvalue::external(AddressBase::Decl(variable));
        if !self.program.type_of(variable)?.is_reference() {
            return Ok(place);
        }
        self.target(self.read(&place)?)
    }

    fn this(&mut self) -> Answer<'a, Lvalue<'a>> {
        match (self.capture(None)?, &self.frame.object) {
            (Some((closure, field)), _) => {
                let place = self.field(closure, field)?;
                if self.program.type_of(field)?.is_pointer() {
                    self.target(self.read(&place)?)
                } else {
                    Ok(place)
                }
            }
            (None, Some(object)) if self.frame.closure.is_none() => Ok(object.clone()),
            _ => self.not_constant("`this` is not a constant here", ()),
        }
    }

    /// The running closure, and its field for a variable or for `this`.
    fn capture(&self, variable: Option<Decl<'a>>) -> Answer<'a, Option<(Lvalue<'a>, Decl<'a>)>> {
        let (Some(closure), Some(object)) = (self.frame.closure, &self.frame.object) else {
            return Ok(None);
        };
        let captures = self.program.captures(closure)?;
        let capture = captures.iter().find(|capture| capture.variable == variable);
        Ok(capture.map(|capture| (object.clone(), capture.field)))
    }

    fn field(&self, object: Lvalue<'a>, field: Decl<'a>) -> Answer<'a, Lvalue<'a>> {
        let place = object.then(self.designate_field(field)?);
        if self.program.type_of(field)?.is_reference() {
            self.target(self.read(&place)?)
        } else {
            Ok(place)
        }
    }

    fn lane(&mut self, whole: &Expr<'a>, index: &Expr<'a>, is_glvalue: bool) -> Answer<'a, Datum<'a>> {
        let Some((element, length)) = elements_of(whole.ty) else {
            return self.mismatch();
        };
        let place = self.place_or_temporary(whole)?;
        let place = place.then(Designator::element(
            self.integer(index)?.rem_euclid(1 << 64) as u64,
            length,
        ));
        if is_glvalue {
            Ok(place.into())
        } else {
            self.load(&place, element)
        }
    }

    fn step(&mut self, is_increment: bool, is_postfix: bool, operand: &Expr<'a>) -> Answer<'a, Datum<'a>> {
        let (place, ty) = (self.place(operand)?, operand.ty);
        let old = self.load(&place, ty)?;
        let delta = if is_increment { 1 } else { -1 };
        let operator = if is_increment { Operator::Plus } else { Operator::Minus };
        let new = match old {
            // A narrow type is promoted first, so it wraps and does not overflow.
            Datum::Integer(integer) if self.format(ty)?.0 < 32 => Datum::Integer(self.wrapped(integer + delta, ty)?),
            Datum::Float(_) | Datum::Wide(_) => self.binary(operator, (old.clone(), Datum::Float(1.0)), ty)?,
            _ => self.binary(operator, (old.clone(), Datum::Integer(1)), ty)?,
        };
        self.modify(&place, new)?;
        Ok(if is_postfix { old } else { place.into() })
    }

    fn update(
        &mut self,
        operator: Operator,
        through: Type<'a>,
        left: &Expr<'a>,
        right: &Expr<'a>,
    ) -> Answer<'a, Datum<'a>> {
        let (operand, place) = (self.value(right)?, self.place(left)?);
        let old = self.convert_number(self.load(&place, left.ty)?, left.ty, through)?;
        let new = self.binary(operator.compounded().unwrap_or(operator), (old, operand), through)?;
        self.modify(&place, self.convert_number(new, through, left.ty)?)?;
        Ok(place.into())
    }
}
