//! The dynamic type of an object, as `dynamic_cast` and `typeid` ask for it, \[expr.dynamic.cast\] and \[expr.typeid\].
//! An object's path tells it: the most derived object lies before the last steps to bases.
//!
//! ```cpp
//! struct A { virtual void f(); }; struct B { virtual void g(); }; struct D : A, B {};
//! constexpr D d; constexpr auto *b = dynamic_cast<const B *>((const A *)&d);  // out to `d`, and in to its `B`
//! ```

use usn_base::{Symbol, sym};
use usn_model::{AddressBase, Answer, Decl, Expr, Type};

use crate::evaluator::Evaluator;
use crate::lvalue::{Lvalue, Part};
use crate::memory::Datum;

impl<'a> Evaluator<'a, '_> {
    pub fn dynamic_cast(&mut self, operand: &Expr<'a>, to: Type<'a>) -> Answer<'a, Datum<'a>> {
        let datum = self.value(operand)?;
        if datum == Datum::Null {
            return Ok(datum);
        }
        let mut place = self.target(datum)?;
        let whole = self.most_derived(&place, sym::DYNAMIC_CAST)?;
        let Some(target) = to.pointee().unwrap_or(to).class() else {
            return Ok(whole.into());
        };
        // Outward as far as the bases are public, and from the most derived object inward again.
        while place != whole && self.is_public_base(&place)? {
            place.path.pop();
            if self.type_at(&place)?.class() == Some(target) {
                return Ok(place.into());
            }
        }
        match &self.bases_of_class(&whole, target)?[..] {
            [(base, true)] if place == whole => Ok(base.clone().into()),
            _ if to.is_pointer() => Ok(Datum::Null),
            _ => self.not_constant("the object is no part of a `{}`", to),
        }
    }

    /// The `std::type_info` of a polymorphic glvalue.
    pub fn type_info(&mut self, operand: &Expr<'a>) -> Answer<'a, Datum<'a>> {
        let place = self.place(operand)?;
        let ty = self.type_at(&self.most_derived(&place, sym::TYPEID)?)?;
        Ok(Lvalue::external(AddressBase::TypeInfo(ty.bare())).into())
    }

    /// The object itself if it is of this class, or else its one base that is.
    pub fn as_class(&self, object: Lvalue<'a>, class: Decl<'a>) -> Answer<'a, Lvalue<'a>> {
        match &self.bases_of_class(&object, class)?[..] {
            [(base, _)] => Ok(base.clone()),
            _ => self.not_understood("a conversion to the ambiguous base `{}` is not supported", class),
        }
    }

    /// While a base is made or destroyed, it is the most derived object, \[class.cdtor\].
    fn most_derived(&self, object: &Lvalue<'a>, keyword: Symbol) -> Answer<'a, Lvalue<'a>> {
        if self.program.dialect().standard < 2020 {
            return self.not_understood(
                "this `{}` is not supported in a constant expression before C++20",
                keyword,
            );
        }
        let mut whole = object.clone();
        while whole.is_base() && !self.under_construction.contains(&whole) {
            whole.path.pop();
        }
        // Only a constant has a dynamic type that is known.
        self.read(&whole).map(|_| whole)
    }

    fn is_public_base(&self, base: &Lvalue<'a>) -> Answer<'a, bool> {
        let mut derived = base.clone();
        match (derived.path.pop(), self.type_at(&derived)?.class()) {
            (Some(step), Some(class)) if let Part::Base(_) = step.part => {
                Ok(self.program.bases(class)?[step.index as usize].is_public)
            }
            _ => self.mismatch(),
        }
    }

    /// Each subobject of this class among an object and its bases, and whether the way to it is public.
    #[usn_base::recursive]
    fn bases_of_class(&self, object: &Lvalue<'a>, wanted: Decl<'a>) -> Answer<'a, Vec<(Lvalue<'a>, bool)>> {
        let Some(class) = self.type_at(object)?.class() else {
            return self.mismatch();
        };
        if class == wanted {
            return Ok(vec![(object.clone(), true)]);
        }
        let mut found = Vec::new();
        for base in self.program.bases(class)? {
            let inner = self.bases_of_class(&object.clone().then(self.designate(class, base.class)?), wanted)?;
            found.extend(
                inner
                    .into_iter()
                    .map(|(place, is_public)| (place, is_public && base.is_public)),
            );
        }
        Ok(found)
    }
}
