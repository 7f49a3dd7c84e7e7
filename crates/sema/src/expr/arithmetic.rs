//! The built-in operators, \[expr.compound\].

use crate::init::{is_null_constant, is_number, is_unscoped_enum};
use crate::prelude::*;

type Pair<'a> = (&'a Expr<'a>, &'a Expr<'a>);

fn is_integral(ty: Type<'_>) -> bool {
    match ty.kind {
        TypeKind::Vector { element, .. } => element.is_integer(),
        _ => ty.is_integer() || is_unscoped_enum(ty),
    }
}

fn is_operand(ty: Type<'_>) -> bool {
    is_number(ty) || ty.is_vector()
}

impl<'a> Sema<'a> {
    fn unfit<T>(&self, operand: &Expr<'a>, site: Site<'a>) -> Answer<'a, T> {
        self.ill(site.at, "this operator does not take `{}`", operand.ty)
    }

    pub(crate) fn dereference(&self, pointer: &'a Expr<'a>) -> Answer<'a, &'a Expr<'a>> {
        match pointer.ty.pointee() {
            Some(pointee) if !pointee.is_void() => Ok(self.typed(
                ExprKind::Dereference(pointer),
                self.store.lvalue_reference(pointee),
                pointer.at,
            )),
            _ => self.ill(pointer.at, "`{}` does not point to an object", pointer.ty),
        }
    }

    fn is_modifiable(&self, expr: &Expr<'a>) -> bool {
        expr.is_lvalue() && !expr.ty.cv().contains(Quals::CONST) && !expr.ty.is_array() && !expr.ty.is_function()
    }

    pub(super) fn builtin_unary(
        &self,
        operator: Operator,
        operand: &'a Expr<'a>,
        is_postfix: bool,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let (kind, ty) = match operator {
            Operator::Star => return self.dereference(self.prvalue(operand)),
            Operator::Amp if operand.is_lvalue() && self.designated_width(operand)?.is_none() => {
                (ExprKind::AddressOf(operand), self.store.pointer(operand.ty))
            }
            Operator::Not if operand.ty.is_vector() => (
                ExprKind::Unary(operator, self.prvalue(operand)),
                self.mask_type(operand.ty, site)?,
            ),
            Operator::Not => (
                ExprKind::Unary(operator, self.condition(Operand::Expr(operand), site)?),
                self.builtin(Builtin::Bool),
            ),
            Operator::Increment | Operator::Decrement => {
                let value = self.prvalue(operand).ty;
                if !self.is_modifiable(operand)
                    || value.is(Builtin::Bool)
                    || value.is_enum()
                    || !(is_operand(value) || self.is_steppable(value)?)
                {
                    return self.unfit(operand, site);
                }
                let kind = ExprKind::Step {
                    is_increment: operator == Operator::Increment,
                    is_postfix,
                    operand,
                };
                (
                    kind,
                    if is_postfix {
                        value
                    } else {
                        self.store.lvalue_reference(operand.ty)
                    },
                )
            }
            Operator::Plus if self.store.decayed(operand.ty).is_pointer() => return Ok(self.prvalue(operand)),
            Operator::Plus | Operator::Minus | Operator::Tilde
                if is_operand(self.prvalue(operand).ty)
                    && (operator != Operator::Tilde || !operand.ty.is_floating()) =>
            {
                let value = self.promote(operand)?;
                (ExprKind::Unary(operator, value), value.ty)
            }
            _ => return self.unfit(operand, site),
        };
        Ok(self.typed(kind, ty, site.at))
    }

    /// A pointer with which arithmetic can be done.
    fn is_steppable(&self, ty: Type<'a>) -> Answer<'a, bool> {
        Ok(match ty.pointee() {
            Some(pointee) if self.is_probing.get() => {
                pointee.is_object() && attempt(self.require_complete(pointee, 0))?.is_some()
            }
            pointee => pointee.is_some(),
        })
    }

    pub(super) fn builtin_binary(
        &self,
        operator: Operator,
        left: &'a Expr<'a>,
        right: Operand<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let result = |kind, ty| Ok(self.typed(kind, ty, site.at));
        if (operator == Operator::Assign || operator.compounded().is_some()) && !self.is_modifiable(left) {
            return self.ill(site.at, "this `{}` cannot be assigned to", left.ty);
        }
        if operator == Operator::Assign {
            return result(
                ExprKind::Assign(left, self.initialize(left.ty.bare(), right, Style::Copy, site)?),
                self.store.lvalue_reference(left.ty),
            );
        }
        let right = self.resolved(right)?;
        match operator {
            Operator::Comma => Ok(self.after(left, right)),
            Operator::And | Operator::Or if !left.ty.is_vector() => {
                let test = |operand| self.condition(Operand::Expr(operand), site);
                result(
                    ExprKind::Binary(operator, test(left)?, test(right)?),
                    self.builtin(Builtin::Bool),
                )
            }
            Operator::Index => self.subscript(left, right, site),
            Operator::DotStar => self.pointed_member(left, self.prvalue(right), site),
            Operator::ArrowStar => {
                self.pointed_member(self.dereference(self.prvalue(left))?, self.prvalue(right), site)
            }
            Operator::And | Operator::Or | Operator::Spaceship => self.comparison(operator, left, right, site),
            _ if operator.is_equality() || operator.is_relational() => self.comparison(operator, left, right, site),
            _ => match operator
                .compounded()
                .map(|operation| self.calculation(operation, left, right, site))
                .transpose()?
            {
                Some(&Expr {
                    kind: ExprKind::Binary(_, converted, right),
                    ty,
                    ..
                }) if !left.ty.is_enum() && ty.is_pointer() == left.ty.is_pointer() => result(
                    ExprKind::Update {
                        operator,
                        through: converted.ty,
                        left,
                        right,
                    },
                    self.store.lvalue_reference(left.ty),
                ),
                Some(_) => self.unfit(left, site),
                None => self.calculation(operator, left, right, site),
            },
        }
    }

    fn subscript(&self, left: &'a Expr<'a>, right: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        if let TypeKind::Vector { element, .. } = left.ty.kind {
            return Ok(self.lane(left, self.promote(right)?, element));
        }
        let element = self.dereference(self.calculation(Operator::Plus, left, right, site)?)?;
        Ok(
            if [left, right]
                .iter()
                .any(|operand| operand.ty.is_array() && !operand.is_lvalue())
            {
                self.alloc(Expr {
                    category: Category::Xvalue,
                    ..*element
                })
            } else {
                element
            },
        )
    }

    /// \[expr.mptr.oper\]. For a function, the result can only be called.
    fn pointed_member(&self, object: &'a Expr<'a>, pointer: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        match pointer.ty.kind {
            TypeKind::MemberPointer { class, pointee } if self.is_derived(class, object.ty)? => {
                let object = self.initialize(
                    self.type_with_category(&Expr {
                        ty: self.store.qualified(class, object.ty.quals),
                        ..*self.glvalue(object)
                    }),
                    Operand::Expr(object),
                    Style::Copy,
                    site,
                )?;
                Ok(self.alloc(Expr {
                    kind: ExprKind::PointedField(object, pointer),
                    ty: self.store.qualified(pointee, object.ty.quals),
                    ..*object
                }))
            }
            _ => self.unfit(pointer, site),
        }
    }

    fn calculation(
        &self,
        operator: Operator,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        use Operator::*;
        let (first, second) = (self.prvalue(left), self.prvalue(right));
        let result = |(left, right): Pair<'a>, ty| Ok(self.typed(ExprKind::Binary(operator, left, right), ty, site.at));
        match operator {
            Plus | Minus if self.is_steppable(first.ty)? && is_integral(second.ty) => {
                result((first, self.promote(right)?), first.ty)
            }
            Plus if self.is_steppable(second.ty)? && is_integral(first.ty) => {
                result((second, self.promote(left)?), second.ty)
            }
            Minus if self.is_steppable(first.ty)? && self.is_similar(first.ty, second.ty) => result(
                (first, second),
                self.builtin(Builtin::sized(&self.dialect.target, true)),
            ),
            _ if !is_operand(first.ty) => self.unfit(left, site),
            _ if !is_operand(second.ty) => self.unfit(right, site),
            Percent | Amp | Pipe | Caret | ShiftLeft | ShiftRight
                if !is_integral(first.ty) || !is_integral(second.ty) =>
            {
                self.unfit(left, site)
            }
            ShiftLeft | ShiftRight if !first.ty.is_vector() && !second.ty.is_vector() => self
                .promote(left)
                .and_then(|left| result((left, self.promote(right)?), left.ty)),
            _ => self
                .usual_conversions(left, right, site)
                .and_then(|pair| result(pair, pair.0.ty)),
        }
    }

    fn comparison(
        &self,
        operator: Operator,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let (first, second) = (self.prvalue(left), self.prvalue(right));
        let (left, right) = match () {
            () if is_operand(first.ty) && is_operand(second.ty) => self.usual_conversions(left, right, site)?,
            () if first.ty.is_enum() && first.ty == second.ty => (first, second),
            () if !(operator.is_equality() || first.ty.is_pointer() && second.ty.is_pointer()) => {
                return self.unfit(left, site);
            }
            () => self.composite_pointers(first, second, site)?,
        };
        let ty = match operator {
            Operator::Spaceship => {
                match self.lookup_std(if left.ty.is_floating() {
                    "partial_ordering"
                } else {
                    "strong_ordering"
                })? {
                    Some(class) => self.type_of(class)?,
                    None => return self.fatal(Code::Undeclared, site.at, "`<=>` needs <compare>", ()),
                }
            }
            _ if left.ty.is_vector() => self.mask_type(left.ty, site)?,
            _ => self.builtin(Builtin::Bool),
        };
        Ok(self.typed(ExprKind::Binary(operator, left, right), ty, site.at))
    }

    /// The operand's value after the integral promotions.
    pub(crate) fn promote(&self, operand: &'a Expr<'a>) -> Answer<'a, &'a Expr<'a>> {
        let value = self.prvalue(operand);
        let ty = if value.ty.is(Builtin::Half) {
            self.builtin(Builtin::Float)
        } else if value.ty == operand.ty.bare() {
            self.promoted_operand_type(operand)?
        } else {
            self.promoted(value.ty)?
        };
        Ok(if ty == value.ty {
            value
        } else {
            self.convert(Conversion::Arithmetic, value, ty)
        })
    }

    /// \[expr.arith.conv\].
    pub(super) fn usual_conversions(
        &self,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        site: Site<'a>,
    ) -> Answer<'a, Pair<'a>> {
        let (left, right) = (self.promote(left)?, self.promote(right)?);
        let common = self.common_arithmetic(left.ty, right.ty)?;
        let convert = |operand: &'a Expr<'a>| match operand.ty {
            ty if ty == common => Ok(operand),
            ty if common.is_vector() => Ok(self.convert(
                if ty.is_vector() {
                    Conversion::Reinterpret
                } else {
                    Conversion::Splat
                },
                operand,
                common,
            )),
            _ => self.initialize(common, Operand::Expr(operand), Style::Copy, site),
        };
        Ok((convert(left)?, convert(right)?))
    }

    fn common_arithmetic(&self, left: Type<'a>, right: Type<'a>) -> Answer<'a, Type<'a>> {
        let real = |ty: Type<'a>| {
            if let TypeKind::Complex(part) = ty.kind {
                part
            } else {
                ty
            }
        };
        Ok(
            match (
                self.program().integer_format(left)?,
                self.program().integer_format(right)?,
            ) {
                _ if left == right || left.is_vector() => left,
                _ if right.is_vector() => right,
                _ if real(left) != left || real(right) != right => self
                    .store
                    .ty(TypeKind::Complex(self.common_arithmetic(real(left), real(right))?)),
                (Some(first), Some(second)) => {
                    let is_left = (first.0, left.builtin()) > (second.0, right.builtin());
                    let (higher, (width, is_signed), lower) = if is_left {
                        (left, first, second)
                    } else {
                        (right, second, first)
                    };
                    match higher.builtin() {
                        Some(builtin) if is_signed && !lower.1 && width == lower.0 => {
                            self.builtin(builtin.to_unsigned())
                        }
                        _ => higher,
                    }
                }
                _ => std::cmp::max_by_key(left, right, |ty| ty.builtin()),
            },
        )
    }

    /// Both prvalues as their composite pointer type, \[expr.type\].
    pub(super) fn composite_pointers(
        &self,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        site: Site<'a>,
    ) -> Answer<'a, Pair<'a>> {
        let is_pointer = |ty: Type<'a>| ty.is_pointer() || ty.is_member_pointer() || ty.is(Builtin::Nullptr);
        let mut targets = Few::from_slice(&[left.ty, right.ty]);
        if let (Some(first), Some(second)) = (left.ty.pointee(), right.ty.pointee()) {
            let widened = |ty| {
                self.store
                    .pointer(self.store.qualified(ty, (first.cv() | second.cv()) & Quals::CV))
            };
            targets.extend([
                widened(first),
                widened(second),
                self.store.pointer(self.combined(first, second)),
            ]);
        }
        let fits = |target, operand: &'a Expr<'a>| {
            Ok(self.standard_conversion(target, operand)?.is_some()
                && (is_null_constant(operand) || !matches!(operand.kind, ExprKind::String(_))))
        };
        for target in targets.into_iter().filter(|&target| is_pointer(target)) {
            if fits(target, left)? && fits(target, right)? {
                let convert = |operand| self.initialize(target, Operand::Expr(operand), Style::Copy, site);
                return Ok((convert(left)?, convert(right)?));
            }
        }
        self.ill(site.at, "`{}` has no type in common with the other operand", left.ty)
    }

    /// The qualifiers of both at each level, with `const` above any level that changes, \[conv.qual\].
    fn combined(&self, first: Type<'a>, second: Type<'a>) -> Type<'a> {
        let quals = (first.cv() | second.cv()) & Quals::CV;
        match first.pointee().zip(second.pointee()) {
            Some((first, second)) if first != second => self
                .store
                .qualified(self.store.pointer(self.combined(first, second)), quals | Quals::CONST),
            _ => self.store.qualified(first, quals),
        }
    }
}
