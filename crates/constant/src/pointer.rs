//! Arithmetic on pointers, their comparison, and pointers to members: \[expr.add\], \[expr.eq\] and \[expr.mptr.oper\].
//!
//! ```cpp
//! int a, b; constexpr bool same = &a + 1 == &b; // unspecified, so no constant
//! ```

use std::cmp::Ordering;

use usn_base::Operator;
use usn_model::{AddressBase, Answer, Decl, Expr};

use crate::arithmetic::compared;
use crate::evaluator::Evaluator;
use crate::lvalue::{Designator, Lvalue, Part, Root};
use crate::memory::Datum;

/// The index of a pointer in its array and that array's length. A lone object is an array of one.
fn position(place: &Lvalue<'_>) -> (u64, u64) {
    match place.path.last() {
        Some(entry) if entry.part == Part::Element => (entry.index, entry.count),
        _ => (place.is_past_end.into(), 1),
    }
}

/// The path to the array that a pointer points into.
fn array_path<'a, 'p>(place: &'p Lvalue<'a>) -> &'p [Designator<'a>] {
    match place.path.split_last() {
        Some((last, rest)) if last.part == Part::Element => rest,
        _ => &place.path,
    }
}

/// Whether pointers into two objects may be equal all the same: one object may follow the other, and literals with
/// one text may be merged.
fn may_coincide<'a>(left: &Lvalue<'a>, right: &Lvalue<'a>) -> bool {
    let is_start = |place: &Lvalue<'a>| !place.is_past_end && place.path.iter().all(|entry| entry.index == 0);
    let is_end = |place: &Lvalue<'a>| match place.path[..] {
        [] => place.is_past_end,
        [entry] => entry.part == Part::Element && entry.index == entry.count && entry.count > 0,
        _ => false,
    };
    match (left.root, right.root) {
        (Root::External(AddressBase::String(first)), Root::External(AddressBase::String(second)))
            if first == second =>
        {
            !std::ptr::eq(first, second) && left.path == right.path
        }
        (first, second) => first != second && (is_end(left) && is_start(right) || is_start(left) && is_end(right)),
    }
}

impl<'a> Evaluator<'a, '_> {
    pub fn pointers(&self, operator: Operator, left: Datum<'a>, right: Datum<'a>) -> Answer<'a, Datum<'a>> {
        let order = match (operator, left, right) {
            (Operator::Plus | Operator::Minus, pointer, Datum::Integer(0)) => return Ok(pointer),
            (Operator::Plus, pointer, Datum::Integer(count)) => {
                return Ok(self.advanced(self.target(pointer)?, count)?.into());
            }
            (Operator::Minus, pointer, Datum::Integer(count)) => {
                return Ok(self.advanced(self.target(pointer)?, count.wrapping_neg())?.into());
            }
            (Operator::Minus, Datum::Null, Datum::Null) => return Ok(Datum::Integer(0)),
            (Operator::Minus, Datum::Pointer(left), Datum::Pointer(right)) => {
                if left.root != right.root || array_path(&left) != array_path(&right) {
                    return self.not_constant("these pointers are not into one array", ());
                }
                let distance = i128::from(position(&left).0) - i128::from(position(&right).0);
                return Ok(Datum::Integer(distance));
            }
            (_, Datum::Pointer(left), Datum::Pointer(right)) if may_coincide(&left, &right) => {
                return self.not_constant("whether these pointers are equal is not specified", ());
            }
            (_, Datum::Pointer(left), Datum::Pointer(right)) if left.root == right.root => {
                Some(self.order(&left, &right)?)
            }
            (_, left, right) if left == right => Some(Ordering::Equal),
            _ if operator.is_equality() => None,
            _ => return self.not_constant("these pointers have no order", ()),
        };
        compared(operator, order).map_or_else(|| self.mismatch(), Ok)
    }

    pub fn advanced(&self, mut place: Lvalue<'a>, count: i128) -> Answer<'a, Lvalue<'a>> {
        let (index, length) = position(&place);
        let index = count.saturating_add(index.into());
        if !(0..=length.into()).contains(&index) {
            return self.not_constant("this pointer leaves its array", ());
        }
        let index = index as u64;
        match place.path.last_mut() {
            Some(entry) if entry.part == Part::Element => entry.index = index,
            _ => place.is_past_end = index == 1,
        }
        Ok(place)
    }

    /// The order of two addresses in one object.
    fn order(&self, left: &Lvalue<'a>, right: &Lvalue<'a>) -> Answer<'a, Ordering> {
        if array_path(left) == array_path(right) && left.path.len() == right.path.len() {
            return Ok(position(left).0.cmp(&position(right).0));
        }
        Ok(self.offset(left)?.cmp(&self.offset(right)?))
    }

    /// The distance in bytes from the start of the complete object. In an array of unknown bound it may saturate.
    fn offset(&self, place: &Lvalue<'a>) -> Answer<'a, u64> {
        let (layouts, program) = (&self.layouts, self.program);
        let mut ty = self.root_type(place.root)?;
        let mut offset = 0;
        for entry in &place.path {
            let (inner, within) = match (entry.part, ty.element(), ty.class()) {
                (Part::Element, Some(element), _) => (
                    element,
                    entry.index.saturating_mul(layouts.size_of(program, element, self.at)?),
                ),
                (Part::Field(field) | Part::Variant(field), ..) => {
                    (program.type_of(field)?, layouts.offset_of(program, field)?)
                }
                (Part::Base(base), _, Some(class)) => (
                    program.type_of(base)?,
                    layouts.record(program, class, self.at)?.base_offset(base).unwrap_or(0),
                ),
                _ => return self.mismatch(),
            };
            (ty, offset) = (inner, within.saturating_add(offset));
        }
        if place.is_past_end {
            offset = offset.saturating_add(layouts.size_of(program, ty, self.at)?);
        }
        Ok(offset)
    }

    /// The member that `object.*pointer` names, and the object as one of that member's class.
    pub fn pointed_member(&mut self, object: &Expr<'a>, pointer: &Expr<'a>) -> Answer<'a, (Lvalue<'a>, Decl<'a>)> {
        let mut place = self.place(object)?;
        let Datum::Member(member) = self.value(pointer)? else {
            return self.not_constant("this follows a null pointer to a member", ());
        };
        let (Some(class), Some(owner)) = (object.ty.class(), member.class()) else {
            return self.mismatch();
        };
        if self.descend(&mut place, class, owner)? {
            return Ok((place, member));
        }
        // The pointer was cast to one of a base class, so the member belongs to a class around the object.
        while let Some(entry) = place.path.pop_if(|entry| matches!(entry.part, Part::Base(_))) {
            let Part::Base(base) = entry.part else { continue };
            let is_owner =
                self.program.bases(owner)?.iter().any(|own| own.class == base) && self.designate(owner, base)? == entry;
            if is_owner {
                return Ok((place, member));
            }
        }
        self.not_constant("the object has no member `{}`", member)
    }

    /// Extends the place from a class to one of its bases, if that is one.
    fn descend(&self, place: &mut Lvalue<'a>, class: Decl<'a>, base: Decl<'a>) -> Answer<'a, bool> {
        if class == base {
            return Ok(true);
        }
        for direct in self.program.bases(class)? {
            place.path.push(self.designate(class, direct.class)?);
            if self.descend(place, direct.class, base)? {
                return Ok(true);
            }
            place.path.pop();
        }
        Ok(false)
    }
}
