//! Conversions, \[conv\].
//!
//! ```cpp
//! enum E { a, b }; constexpr E e = E(2); // no constant: the range of `E` is 0 to 1
//! ```

use usn_model::{Answer, Conversion, Decl, DeclFlags, Expr, Type, TypeKind};

use crate::evaluator::Evaluator;
use crate::lvalue::{Designator, Part, elements_of};
use crate::memory::Datum;

impl<'a> Evaluator<'a, '_> {
    pub fn convert(&mut self, conversion: Conversion<'a>, operand: &Expr<'a>, to: Type<'a>) -> Answer<'a, Datum<'a>> {
        if let Conversion::Reinterpret = conversion {
            return self.not_constant("this cast to `{}` is not allowed in a constant expression", to);
        }
        let datum = self.value(operand)?;
        Ok(match conversion {
            Conversion::Load => self.load(&self.target(datum)?, operand.ty)?,
            Conversion::ArrayToPointer => {
                let Some((_, length)) = elements_of(operand.ty) else {
                    return self.mismatch();
                };
                self.target(datum)?.then(Designator::element(0, length)).into()
            }
            Conversion::FunctionToPointer | Conversion::Adjust | Conversion::MemberPointer => datum,
            Conversion::Arithmetic => self.convert_number(datum, operand.ty, to)?,
            Conversion::ToBool => self.is_nonzero(&datum)?.into(),
            Conversion::ToNull => Datum::Null,
            Conversion::ToBase(_) | Conversion::ToDerived(_) if datum == Datum::Null => datum,
            Conversion::ToBase(path) => {
                let Some(mut class) = operand.ty.pointee().unwrap_or(operand.ty).class() else {
                    return self.mismatch();
                };
                let mut place = self.target(datum)?;
                for &base in path {
                    place.path.push(self.designate(class, base)?);
                    class = base;
                }
                place.into()
            }
            Conversion::ToDerived(path) => {
                let mut place = self.target(datum)?;
                let leaves = |&base| place.path.pop().is_some_and(|entry| entry.part == Part::Base(base));
                if !path.iter().rev().all(leaves) {
                    return self.not_constant("the object is no part of a `{}`", to.pointee().unwrap_or(to));
                }
                place.into()
            }
            Conversion::Splat => self.splat(datum, operand.ty, to)?,
            Conversion::ToVoid | Conversion::Reinterpret => Datum::Indeterminate,
        })
    }

    pub fn is_nonzero(&self, datum: &Datum<'a>) -> Answer<'a, bool> {
        Ok(match datum {
            Datum::Integer(integer) => *integer != 0,
            Datum::Float(float) => *float != 0.0,
            Datum::Null => false,
            Datum::Wide(_) | Datum::Pointer(_) | Datum::Member(_) => true,
            _ => return self.mismatch(),
        })
    }

    fn splat(&self, scalar: Datum<'a>, from: Type<'a>, to: Type<'a>) -> Answer<'a, Datum<'a>> {
        let Some((element, length)) = elements_of(to) else {
            return self.mismatch();
        };
        let lane = self.convert_number(scalar, from, element)?;
        Ok(Datum::Aggregate(match to.kind {
            TypeKind::Complex(_) => vec![lane, self.filled(element, true)?],
            _ => vec![lane; self.check_length(length)?],
        }))
    }

    pub fn convert_number(&self, datum: Datum<'a>, from: Type<'a>, to: Type<'a>) -> Answer<'a, Datum<'a>> {
        if from.bare() == to.bare() || to.is_pointer() {
            return Ok(datum);
        }
        if let (Datum::Aggregate(lanes), Some((from, _)), Some((to, _))) = (&datum, elements_of(from), elements_of(to))
        {
            let lanes = lanes.iter().map(|lane| self.convert_number(lane.clone(), from, to));
            return Ok(Datum::Aggregate(lanes.collect::<Answer<_>>()?));
        }
        Ok(match datum {
            Datum::Integer(integer) if to.is_floating() => self.integer_to_floating(integer, from, to)?,
            _ if to.is_floating()
                && let Some(value) = datum.floating() =>
            {
                self.round_floating(value, to)?
            }
            _ if self.format(to)? == (1, false) => self.is_nonzero(&datum)?.into(),
            Datum::Integer(integer) => {
                let value = self.wrapped(integer, to)?;
                let has_range = |enumeration: &Decl<'a>| !enumeration.has(DeclFlags::FIXED) && !self.is_folding;
                if let Some(enumeration) = to.enumeration().filter(has_range) {
                    let (least, greatest) = self.program.enumeration_range(enumeration)?;
                    if !(least..=greatest).contains(&value) {
                        return self.not_constant("the value lies outside the range of `{}`", to);
                    }
                }
                Datum::Integer(value)
            }
            _ if let Some(value) = datum.floating() => self.floating_to_integer(value, to)?,
            _ => return self.mismatch(),
        })
    }
}
