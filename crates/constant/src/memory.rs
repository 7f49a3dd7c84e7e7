//! Reading and writing objects, \[basic.life\]. An object is a tree of values: there are no bytes.
//!
//! ```cpp
//! union U { int a; float b; }; constexpr U u{1};
//! constexpr float b = u.b; // no constant: `b` is not the active member
//! ```

use usn_model::{AddressBase, Answer, Decl, DeclFlags, Quals, Type, Value};

use crate::evaluator::Evaluator;
use crate::lvalue::{Designator, Lvalue, Part, Root, elements_of};

/// A [`Value`] that can change, and can point to an object of the evaluation.
#[derive(Clone, PartialEq, Debug, Default)]
pub(crate) enum Datum<'a> {
    Integer(i128),
    Float(f64),
    Wide(u128),
    Null,
    Pointer(Box<Lvalue<'a>>),
    Member(Decl<'a>),
    Aggregate(Vec<Datum<'a>>),
    Union(Decl<'a>, Box<Datum<'a>>),
    #[default]
    Indeterminate,
}

pub(crate) struct Object<'a> {
    pub version: u32,
    pub ty: Type<'a>,
    pub datum: Datum<'a>,
}

impl<'a> From<Lvalue<'a>> for Datum<'a> {
    fn from(place: Lvalue<'a>) -> Self {
        Self::Pointer(Box::new(place))
    }
}

impl From<bool> for Datum<'_> {
    fn from(truth: bool) -> Self {
        Self::Integer(truth.into())
    }
}

impl<'a> Evaluator<'a, '_> {
    pub fn allocate(&mut self, ty: Type<'a>) -> Lvalue<'a> {
        self.versions += 1;
        let (index, version, datum) = (self.objects.len() as u32, self.versions, Datum::Indeterminate);
        self.objects.push(Object { version, ty, datum });
        Lvalue::new(Root::Local { index, version })
    }

    /// Makes the object of the variable being initialized, whose address outlasts the evaluation.
    pub fn allocate_subject(&mut self, variable: Decl<'a>, ty: Type<'a>) -> Lvalue<'a> {
        self.allocate(ty);
        self.subject = Some(variable);
        Lvalue::external(AddressBase::Decl(variable))
    }

    /// The root's object, if it belongs to this evaluation.
    pub fn object(&self, root: Root<'a>) -> Answer<'a, Option<&Object<'a>>> {
        let object = match root {
            Root::Local { index, version } => self
                .objects
                .get(index as usize)
                .filter(|object| object.version == version),
            Root::Heap(index) => self.heap[index as usize].as_ref(),
            Root::External(AddressBase::Decl(variable)) if Some(variable) == self.subject => self.objects.first(),
            Root::External(_) => return Ok(None),
        };
        if object.is_none() {
            self.not_constant("this uses an object whose lifetime has ended", ())
        } else {
            Ok(object)
        }
    }

    pub fn root_type(&self, root: Root<'a>) -> Answer<'a, Type<'a>> {
        match (self.object(root)?, root) {
            (Some(object), _) => Ok(object.ty),
            (_, Root::External(AddressBase::Decl(decl))) => self.program.type_of(decl),
            (_, Root::External(AddressBase::Object(constant))) => Ok(constant.ty),
            _ => self.mismatch(),
        }
    }

    pub fn type_at(&self, place: &Lvalue<'a>) -> Answer<'a, Type<'a>> {
        let type_of_part = |ty, entry: &Designator<'a>| match entry.part {
            Part::Element => elements_of(ty).map_or_else(|| self.mismatch(), |(element, _)| Ok(element)),
            Part::Base(part) | Part::Field(part) | Part::Variant(part) => self.program.type_of(part),
        };
        place.path.iter().try_fold(self.root_type(place.root)?, type_of_part)
    }

    /// Writes to an object that exists. A constant may change only while it is constructed or destroyed, \[dcl.type.cv\].
    pub fn modify(&mut self, place: &Lvalue<'a>, datum: Datum<'a>) -> Answer<'a, ()> {
        let (mut whole, mut is_const) = (Lvalue::new(place.root), false);
        for entry in [None].into_iter().chain(place.path.iter().map(Some)) {
            whole.path.extend(entry);
            let is_mutable = entry
                .and_then(|entry| entry.field())
                .is_some_and(|field| field.has(DeclFlags::MUTABLE));
            is_const = is_const && !is_mutable || self.type_at(&whole)?.quals.contains(Quals::CONST);
            is_const &=
                !self.under_construction.contains(&whole) && matches!(whole.root, Root::Local { .. } | Root::Heap(_));
        }
        if is_const {
            self.not_constant("this changes a constant", ())
        } else {
            self.write(place, datum)
        }
    }

    /// After its destructor, nothing of an object can be read. A whole variable would be destroyed a second time.
    pub fn end_lifetime(&mut self, place: &Lvalue<'a>) -> Answer<'a, ()> {
        if place.path.is_empty() && matches!(place.root, Root::Local { .. }) {
            let message = "destroying a variable by a call is not supported in a constant expression";
            return self.not_understood(message, ());
        }
        self.write(place, Datum::Indeterminate)
    }

    pub fn read(&self, place: &Lvalue<'a>) -> Answer<'a, Datum<'a>> {
        if place.is_past_any_end() {
            return self.not_constant("this reads past the end of an object", ());
        }
        let mut datum = match (self.object(place.root)?, place.root) {
            (Some(object), _) => &object.datum,
            (None, Root::External(base)) => return self.read_external(base, &place.path),
            (None, _) => return self.mismatch(),
        };
        for entry in &place.path {
            datum = match (datum, entry.part) {
                (Datum::Union(active, inner), Part::Variant(field)) if *active == field => inner,
                (_, Part::Variant(field)) => return self.not_constant("`{}` is not the union's active member", field),
                (Datum::Aggregate(parts), _) => parts.get(entry.index as usize).unwrap_or(&Datum::Indeterminate),
                _ => return Ok(Datum::Indeterminate),
            };
        }
        Ok(datum.clone())
    }

    fn read_external(&self, base: AddressBase<'a>, path: &[Designator<'a>]) -> Answer<'a, Datum<'a>> {
        let mut value = match base {
            AddressBase::String(units) => {
                let unit = |unit: &u32| Datum::Integer((*unit).into());
                return match path {
                    [] => Ok(Datum::Aggregate(units.iter().map(unit).collect())),
                    [entry, ..] if let Some(found) = units.get(entry.index as usize) => Ok(unit(found)),
                    _ => self.mismatch(),
                };
            }
            AddressBase::Object(constant) => constant.value,
            AddressBase::TypeInfo(_) => return self.not_constant("this reads a `std::type_info`", ()),
            AddressBase::Decl(variable) => self.constant_value(variable)?,
        };
        for entry in path {
            value = match (value, entry.part) {
                (_, Part::Field(field) | Part::Variant(field)) if field.has(DeclFlags::MUTABLE) => {
                    return self.not_constant("`{}` is mutable", field);
                }
                (Value::Union(active, inner), Part::Variant(field)) if active == field => *inner,
                (_, Part::Variant(field)) => return self.not_constant("`{}` is not the union's active member", field),
                (Value::Aggregate(parts), _) => {
                    parts.get(entry.index as usize).copied().unwrap_or(Value::Indeterminate)
                }
                _ => Value::Indeterminate,
            };
        }
        self.import(value)
    }

    pub fn constant_value(&self, variable: Decl<'a>) -> Answer<'a, Value<'a>> {
        match self.program.constant_value(variable)? {
            Some(value) => Ok(value),
            None => self.not_constant("the value of `{}` is not a constant", variable),
        }
    }

    /// Stores a value. A union on the way changes its active member, and a bit-field keeps only its own bits.
    pub fn write(&mut self, place: &Lvalue<'a>, mut new: Datum<'a>) -> Answer<'a, ()> {
        if self.object(place.root)?.is_none() {
            return self.not_constant("this changes an object from outside the constant expression", ());
        }
        if place.is_past_any_end() {
            return self.not_constant("this writes past the end of an object", ());
        }
        for entry in &place.path {
            self.check_length(entry.count)?;
        }
        if let (Datum::Integer(integer), Some(field)) = (&mut new, place.path.last().and_then(|entry| entry.field()))
            && let Some(bits) = self.program.bit_width(field)?
        {
            let (width, is_signed) = self.format(self.program.type_of(field)?)?;
            *integer = crate::wrap_integer(*integer, bits.min(width.into()) as u32, is_signed);
        }
        let object = match place.root {
            Root::Local { index, .. } => self.objects.get_mut(index as usize),
            Root::Heap(index) => self.heap[index as usize].as_mut(),
            Root::External(_) => self.objects.first_mut(),
        };
        if let Some(object) = object {
            *place.path.iter().copied().fold(&mut object.datum, Datum::open) = new;
        }
        Ok(())
    }
}

impl<'a> Datum<'a> {
    /// The part that a designator leads to, which is made if it is not there yet.
    fn open(&mut self, entry: Designator<'a>) -> &mut Self {
        match (&*self, entry.part) {
            (Self::Union(active, _), Part::Variant(field)) if *active == field => {}
            (_, Part::Variant(field)) => *self = Self::Union(field, Box::default()),
            (Self::Aggregate(parts), _) if (entry.index as usize) < parts.len() => {}
            _ => *self = Self::Aggregate(vec![Self::Indeterminate; entry.count as usize]),
        }
        match self {
            Self::Union(_, inner) => inner,
            Self::Aggregate(parts) => &mut parts[entry.index as usize],
            other => other,
        }
    }
}
