//! Values on their way into an evaluation and out of it.

use usn_model::{Address, AddressBase, Answer, Constant, DeclFlags, Step, Value};

use crate::machine::Machine;
use crate::memory::{Datum, Part, Place, Root, Turn, elements_of};

/// How long a chain of temporaries that point to each other may be.
const CHAIN_LIMIT: u32 = 64;

impl<'a> Machine<'a, '_> {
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

    fn import_address(&self, address: &Address<'a>) -> Answer<'a, Place<'a>> {
        let mut place = Place {
            is_past_end: address.is_past_end,
            ..Place::outside(address.base)
        };
        let mut ty = match (address.base, address.path) {
            (_, []) => return Ok(place),
            (AddressBase::String(units), &[Step::Element(index)]) => {
                return Ok(place.then(Turn::element(index, units.len() as u64)));
            }
            (AddressBase::String(_), _) => return self.mismatch(),
            (AddressBase::Decl(decl), _) => self.program.type_of(decl)?,
            (AddressBase::Object(constant), _) => constant.ty,
        };
        for step in address.path {
            let (turn, inner) = match (*step, elements_of(ty), ty.class()) {
                (Step::Element(index), Some((element, length)), _) => (Turn::element(index, length), element),
                (Step::Field(field), ..) => (self.field_turn(field)?, self.program.type_of(field)?),
                (Step::Base(base), _, Some(class)) => (self.base_turn(class, base)?, self.program.type_of(base)?),
                _ => return self.mismatch(),
            };
            place.path.push(turn);
            ty = inner;
        }
        Ok(place)
    }

    /// `chain` counts the temporaries that led here.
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
                let parts = parts
                    .iter()
                    .map(|part| self.export(part, chain))
                    .collect::<Answer<Vec<_>>>()?;
                Value::Aggregate(store.slice(&parts))
            }
            Datum::Union(field, inner) => Value::Union(*field, store.alloc(self.export(inner, chain)?)),
            Datum::Indeterminate => Value::Indeterminate,
        })
    }

    fn export_address(&self, place: &Place<'a>, chain: u32) -> Answer<'a, Address<'a>> {
        let store = self.program.store();
        let base = match place.root {
            Root::Outside(AddressBase::Decl(decl)) if decl.has(DeclFlags::AUTOMATIC | DeclFlags::THREAD_LOCAL) => {
                return self.not_constant("the address of `{}` is not a constant", decl);
            }
            Root::Outside(base) => base,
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
        let step = |turn: &Turn<'a>| match turn.part {
            Part::Element => Step::Element(turn.index),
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
