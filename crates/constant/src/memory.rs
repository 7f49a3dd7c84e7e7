//! Objects as trees of values, and places as paths into them. There are no bytes.

use usn_model::{AddressBase, Answer, Bound, Decl, DeclFlags, Type, TypeKind, Value};

use crate::machine::Machine;

/// A [`Value`] that can change, and can point to an object of the evaluation.
#[derive(Clone, PartialEq, Debug, Default)]
pub(crate) enum Datum<'a> {
    Integer(i128),
    Float(f64),
    Wide(u128),
    Null,
    Pointer(Box<Place<'a>>),
    Member(Decl<'a>),
    Aggregate(Vec<Datum<'a>>),
    Union(Decl<'a>, Box<Datum<'a>>),
    #[default]
    Indeterminate,
}

pub(crate) struct Object<'a> {
    pub birth: u32,
    pub ty: Type<'a>,
    pub datum: Datum<'a>,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Place<'a> {
    pub root: Root<'a>,
    pub path: Vec<Turn<'a>>,
    /// One past an object that is no array element.
    pub is_past_end: bool,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Root<'a> {
    Local {
        index: u32,
        birth: u32,
    },
    /// What `new` or `std::allocator` gave.
    Heap(u32),
    /// What exists before the evaluation starts. It can be read if it is a constant, and never written.
    Outside(AddressBase<'a>),
}

/// A step to one of the `count` parts of an object.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Turn<'a> {
    pub part: Part<'a>,
    pub index: u64,
    pub count: u64,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Part<'a> {
    Element,
    Base(Decl<'a>),
    Field(Decl<'a>),
    /// A member of a union.
    Variant(Decl<'a>),
}

impl<'a> From<Place<'a>> for Datum<'a> {
    fn from(place: Place<'a>) -> Self {
        Self::Pointer(Box::new(place))
    }
}

impl From<bool> for Datum<'_> {
    fn from(truth: bool) -> Self {
        Self::Integer(truth.into())
    }
}

impl<'a> Turn<'a> {
    pub fn element(index: u64, count: u64) -> Self {
        Self {
            part: Part::Element,
            index,
            count,
        }
    }

    pub fn field(self) -> Option<Decl<'a>> {
        if let Part::Field(field) | Part::Variant(field) = self.part {
            Some(field)
        } else {
            None
        }
    }
}

impl<'a> Place<'a> {
    pub fn new(root: Root<'a>) -> Self {
        Self {
            root,
            path: Vec::new(),
            is_past_end: false,
        }
    }

    pub fn outside(base: AddressBase<'a>) -> Self {
        Self::new(Root::Outside(base))
    }

    pub fn then(mut self, turn: Turn<'a>) -> Self {
        self.path.push(turn);
        self
    }

    pub fn is_base(&self) -> bool {
        self.path.last().is_some_and(|turn| matches!(turn.part, Part::Base(_)))
    }

    pub fn is_past_any_end(&self) -> bool {
        self.is_past_end || self.path.iter().any(|turn| turn.index >= turn.count)
    }
}

/// The element type and the length of an array, a vector or a complex number. An unknown bound has no end.
pub(crate) fn elements_of(ty: Type<'_>) -> Option<(Type<'_>, u64)> {
    match ty.kind {
        TypeKind::Array(element, length) | TypeKind::Vector { element, length, .. } => Some((
            element,
            if let Bound::Fixed(length) = length {
                length
            } else {
                u64::MAX
            },
        )),
        TypeKind::Complex(element) => Some((element, 2)),
        _ => None,
    }
}

impl<'a> Machine<'a, '_> {
    pub fn allocate(&mut self, ty: Type<'a>) -> Place<'a> {
        self.births += 1;
        self.objects.push(Object {
            birth: self.births,
            ty,
            datum: Datum::Indeterminate,
        });
        Place::new(Root::Local {
            index: self.objects.len() as u32 - 1,
            birth: self.births,
        })
    }

    /// Makes the object of the variable being initialized, whose address outlasts the evaluation.
    pub fn allocate_subject(&mut self, variable: Decl<'a>, ty: Type<'a>) -> Place<'a> {
        self.allocate(ty);
        self.subject = Some(variable);
        Place::outside(AddressBase::Decl(variable))
    }

    pub fn part_count(&self, class: Decl<'a>) -> Answer<'a, u64> {
        Ok((self.program.bases(class)?.len() + self.program.fields(class)?.len()) as u64)
    }

    pub fn field_turn(&self, field: Decl<'a>) -> Answer<'a, Turn<'a>> {
        let Some(class) = field.class() else {
            return self.mismatch();
        };
        let (bases, fields) = (self.program.bases(class)?.len(), self.program.fields(class)?);
        let Some(index) = fields.iter().position(|other| *other == field) else {
            return self.mismatch();
        };
        let part = if class.has(DeclFlags::UNION) {
            Part::Variant(field)
        } else {
            Part::Field(field)
        };
        Ok(Turn {
            part,
            index: (bases + index) as u64,
            count: (bases + fields.len()) as u64,
        })
    }

    pub fn base_turn(&self, class: Decl<'a>, base: Decl<'a>) -> Answer<'a, Turn<'a>> {
        let Some(index) = self.program.bases(class)?.iter().position(|other| other.class == base) else {
            return self.mismatch();
        };
        Ok(Turn {
            part: Part::Base(base),
            index: index as u64,
            count: self.part_count(class)?,
        })
    }

    /// The root's object, if it belongs to this evaluation.
    pub fn object(&self, root: Root<'a>) -> Answer<'a, Option<&Object<'a>>> {
        let object = match root {
            Root::Local { index, birth } => self.objects.get(index as usize).filter(|object| object.birth == birth),
            Root::Heap(index) => self.heap[index as usize].as_ref(),
            Root::Outside(AddressBase::Decl(variable)) if Some(variable) == self.subject => self.objects.first(),
            Root::Outside(_) => return Ok(None),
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
            (_, Root::Outside(AddressBase::Decl(decl))) => self.program.type_of(decl),
            (_, Root::Outside(AddressBase::Object(constant))) => Ok(constant.ty),
            _ => self.mismatch(),
        }
    }

    pub fn type_at(&self, place: &Place<'a>) -> Answer<'a, Type<'a>> {
        place
            .path
            .iter()
            .try_fold(self.root_type(place.root)?, |ty, turn| match turn.part {
                Part::Element => elements_of(ty).map_or_else(|| self.mismatch(), |(element, _)| Ok(element)),
                Part::Base(part) | Part::Field(part) | Part::Variant(part) => self.program.type_of(part),
            })
    }

    /// Writes to an object that exists. A constant may change only while it is constructed or destroyed, \[dcl.type.cv\].
    pub fn modify(&mut self, place: &Place<'a>, datum: Datum<'a>) -> Answer<'a, ()> {
        let (mut whole, mut is_const) = (Place::new(place.root), false);
        for turn in [None].into_iter().chain(place.path.iter().map(Some)) {
            whole.path.extend(turn);
            let is_mutable = turn
                .and_then(|turn| turn.field())
                .is_some_and(|field| field.has(DeclFlags::MUTABLE));
            is_const = is_const && !is_mutable || self.type_at(&whole)?.quals.contains(usn_model::Quals::CONST);
            is_const &= !self.unfinished.contains(&whole) && matches!(whole.root, Root::Local { .. } | Root::Heap(_));
        }
        if is_const {
            self.not_constant("this changes a constant", ())
        } else {
            self.write(place, datum)
        }
    }

    /// After its destructor, nothing of an object can be read. A whole variable would be destroyed a second time.
    pub fn end_lifetime(&mut self, place: &Place<'a>) -> Answer<'a, ()> {
        if place.path.is_empty() && matches!(place.root, Root::Local { .. }) {
            return self.not_understood(
                "destroying a variable by a call is not supported in a constant expression",
                (),
            );
        }
        self.write(place, Datum::Indeterminate)
    }

    pub fn read(&self, place: &Place<'a>) -> Answer<'a, Datum<'a>> {
        if place.is_past_any_end() {
            return self.not_constant("this reads past the end of an object", ());
        }
        let mut datum = match (self.object(place.root)?, place.root) {
            (Some(object), _) => &object.datum,
            (None, Root::Outside(base)) => return self.read_outside(base, &place.path),
            (None, _) => return self.mismatch(),
        };
        for turn in &place.path {
            datum = match (datum, turn.part) {
                (Datum::Union(active, inner), Part::Variant(field)) if *active == field => inner,
                (_, Part::Variant(field)) => return self.not_constant("`{}` is not the union's active member", field),
                (Datum::Aggregate(parts), _) => parts.get(turn.index as usize).unwrap_or(&Datum::Indeterminate),
                _ => return Ok(Datum::Indeterminate),
            };
        }
        Ok(datum.clone())
    }

    fn read_outside(&self, base: AddressBase<'a>, path: &[Turn<'a>]) -> Answer<'a, Datum<'a>> {
        let mut value = match base {
            AddressBase::String(units) => {
                let unit = |unit: &u32| Datum::Integer((*unit).into());
                return match path {
                    [] => Ok(Datum::Aggregate(units.iter().map(unit).collect())),
                    [turn, ..] => units
                        .get(turn.index as usize)
                        .map(unit)
                        .map_or_else(|| self.mismatch(), Ok),
                };
            }
            AddressBase::Object(constant) => constant.value,
            AddressBase::Decl(variable) => self.constant_value(variable)?,
        };
        for turn in path {
            value = match (value, turn.part) {
                (_, Part::Field(field) | Part::Variant(field)) if field.has(DeclFlags::MUTABLE) => {
                    return self.not_constant("`{}` is mutable", field);
                }
                (Value::Union(active, inner), Part::Variant(field)) if active == field => *inner,
                (_, Part::Variant(field)) => return self.not_constant("`{}` is not the union's active member", field),
                (Value::Aggregate(parts), _) => parts.get(turn.index as usize).copied().unwrap_or(Value::Indeterminate),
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
    pub fn write(&mut self, place: &Place<'a>, mut new: Datum<'a>) -> Answer<'a, ()> {
        if self.object(place.root)?.is_none() {
            return self.not_constant("this changes an object from outside the constant expression", ());
        }
        if place.is_past_any_end() {
            return self.not_constant("this writes past the end of an object", ());
        }
        for turn in &place.path {
            self.check_length(turn.count)?;
        }
        if let (Datum::Integer(integer), Some(field)) = (&mut new, place.path.last().and_then(|turn| turn.field()))
            && let Some(bits) = self.program.bit_width(field)?
        {
            let (width, is_signed) = self.format(self.program.type_of(field)?)?;
            *integer = crate::wrap_integer(*integer, bits.min(width.into()) as u32, is_signed);
        }
        let object = match place.root {
            Root::Local { index, .. } => self.objects.get_mut(index as usize),
            Root::Heap(index) => self.heap[index as usize].as_mut(),
            Root::Outside(_) => self.objects.first_mut(),
        };
        if let Some(object) = object {
            *place
                .path
                .iter()
                .fold(&mut object.datum, |datum, turn| datum.open(*turn)) = new;
        }
        Ok(())
    }
}

impl<'a> Datum<'a> {
    /// The part that a turn leads to, which is made if it is not there yet.
    fn open(&mut self, turn: Turn<'a>) -> &mut Self {
        match (&*self, turn.part) {
            (Self::Union(active, _), Part::Variant(field)) if *active == field => {}
            (_, Part::Variant(field)) => *self = Self::Union(field, Box::default()),
            (Self::Aggregate(parts), _) if (turn.index as usize) < parts.len() => {}
            _ => *self = Self::Aggregate(vec![Self::Indeterminate; turn.count as usize]),
        }
        match self {
            Self::Union(_, inner) => inner,
            Self::Aggregate(parts) => &mut parts[turn.index as usize],
            other => other,
        }
    }
}
