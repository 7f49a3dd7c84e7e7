//! Values on their way into an evaluation and out of it. A result must be a permitted one, \[expr.const\].
//!
//! ```cpp
//! constexpr const int &r = 1; // at namespace scope, the temporary goes out with its address
//! ```

use usn_model::{Address, AddressBase, Answer, Constant, DeclFlags, Step, Value};

use crate::evaluator::Evaluator;
use crate::lvalue::{Designator, Lvalue, Part, Root, elements_of};
use crate::memory::Datum;

/// How long a chain of temporaries that point to each other may be.
const CHAIN_LIMIT: u32 = 64;

impl<'a> Evaluator<'a, '_> {
    #[usn_base::recursive]
    pub fn import(&self, value: Value<'a>) -> Answer<'a, Datum<'a>> {
        Ok(match value {
            Value::Integer(integer) => Datum::Integer(integer),
            Value::Float(bits) => Datum::Float(f64::from_bits(bits)),
            Value::Wide(bits) => Datum::Wide(bits),
            Value::Null => Datum::Null,
            Value::Address(address) => self.import_address(address)?.into(),
            Value::Member(member) => Datum::Member(member),
            Value::Aggregate(parts) => {
                Datum::Aggregate(parts.iter().map(|part| self.import(*part)).collect::<Answer<_>>()?)
            }
            Value::Union(field, inner) => Datum::Union(field, Box::new(self.import(*inner)?)),
            Value::Indeterminate => Datum::Indeterminate,
        })
    }

    fn import_address(&self, address: &Address<'a>) -> Answer<'a, Lvalue<'a>> {
        let mut place = Lvalue::external(address.base);
        place.is_past_end = address.is_past_end;
        let mut ty = match (address.base, address.path) {
            (_, []) => return Ok(place),
            (AddressBase::String(units), &[Step::Element(index)]) => {
                return Ok(place.then(Designator::element(index, units.len() as u64)));
            }
            (AddressBase::String(_) | AddressBase::TypeInfo(_), _) => return self.mismatch(),
            (AddressBase::Decl(decl), _) => self.program.type_of(decl)?,
            (AddressBase::Object(constant), _) => constant.ty,
        };
        for step in address.path {
            let (entry, inner) = match (*step, elements_of(ty), ty.class()) {
                (Step::Element(index), Some((element, length)), _) => (Designator::element(index, length), element),
                (Step::Field(field), ..) => (self.designate_field(field)?, self.program.type_of(field)?),
                (Step::Base(base), _, Some(class)) => (self.designate(class, base)?, self.program.type_of(base)?),
                _ => return self.mismatch(),
            };
            place.path.push(entry);
            ty = inner;
        }
        Ok(place)
    }

    /// `chain` counts the temporaries that led here.
    #[usn_base::recursive]
    pub fn export(&self, datum: &Datum<'a>, chain: u32) -> Answer<'a, Value<'a>> {
        let store = self.program.store();
        Ok(match datum {
            Datum::Integer(integer) => Value::Integer(*integer),
            Datum::Float(float) => Value::Float(float.to_bits()),
            Datum::Wide(bits) => Value::Wide(*bits),
            Datum::Null => Value::Null,
            Datum::Pointer(place) => Value::Address(store.alloc(self.export_address(place, chain)?)),
            Datum::Member(member) => Value::Member(*member),
            Datum::Aggregate(parts) => {
                let parts = parts.iter().map(|part| self.export(part, chain));
                Value::Aggregate(store.slice(&parts.collect::<Answer<Vec<_>>>()?))
            }
            Datum::Union(field, inner) => Value::Union(*field, store.alloc(self.export(inner, chain)?)),
            Datum::Indeterminate => Value::Indeterminate,
        })
    }

    fn export_address(&self, place: &Lvalue<'a>, chain: u32) -> Answer<'a, Address<'a>> {
        let store = self.program.store();
        let base = match place.root {
            Root::External(AddressBase::Decl(decl)) if decl.has(DeclFlags::AUTOMATIC | DeclFlags::THREAD_LOCAL) => {
                return self.not_constant("the address of `{}` is not a constant", decl);
            }
            Root::External(base) => base,
            Root::Heap(_) => return self.not_constant("the address of allocated memory is not a constant", ()),
            Root::Local { .. } if self.subject.is_some_and(|variable| variable.has(DeclFlags::AUTOMATIC)) => {
                return self.not_constant("the address of a temporary is not a constant", ());
            }
            Root::Local { .. } => {
                let Some(object) = self.object(place.root)?.filter(|_| chain < CHAIN_LIMIT) else {
                    return self.not_understood("a temporary that points to itself is not supported as a constant", ());
                };
                let value = self.export(&object.datum, chain + 1)?;
                AddressBase::Object(store.alloc(Constant { ty: object.ty, value }))
            }
        };
        let step = |entry: &Designator<'a>| match entry.part {
            Part::Element => Step::Element(entry.index),
            Part::Base(base) => Step::Base(base),
            Part::Field(field) | Part::Variant(field) => Step::Field(field),
        };
        let path = store.slice(&place.path.iter().map(step).collect::<Vec<_>>());
        Ok(Address {
            base,
            path,
            is_past_end: place.is_past_end,
        })
    }
}
