//! Memory that is allocated and released within one evaluation, as C++20 allows, \[expr.const\].
//!
//! ```cpp
//! constexpr int f() { int *p = new int(1); return *p; } // no constant: `p` is never deleted
//! ```

use usn_base::sym;
use usn_model::{Answer, Arg, Decl, DeclFlags, DeclKind, Expr, ExprKind, Exprs, Type};

use crate::evaluator::Evaluator;
use crate::lvalue::{Designator, Lvalue, Part, Root};
use crate::memory::{Datum, Object};

/// The most elements that the allocations of one evaluation may have together.
const ELEMENT_LIMIT: u64 = 1 << 23;

impl<'a> Evaluator<'a, '_> {
    pub fn has_heap(&self) -> bool {
        self.program.dialect().standard >= 2020
    }

    pub fn check_released(&self) -> Answer<'a, ()> {
        if self.heap.iter().any(Option::is_some) {
            return self.not_constant("memory that is allocated here is not released", ());
        }
        Ok(())
    }

    /// The operands are a call of an allocation function and a length, either of which may be absent, and then the
    /// initialization.
    pub fn new_object(&mut self, operands: Exprs<'a>, pointer: Type<'a>) -> Answer<'a, Datum<'a>> {
        let (Some((&value, rest)), Some(object)) = (operands.split_last(), pointer.pointee()) else {
            return self.mismatch();
        };
        let is_array = value
            .ty
            .element()
            .is_some_and(|element| element.bare() == object.bare());
        let place = match *rest {
            [] if !is_array => self.reserve(object)?,
            [length] if is_array && length.ty.is_integer() => {
                let length = self.integer(length)?;
                return self.new_array(object, length, value);
            }
            // Before C++26, only the library may construct an object in place, as `std::construct_at` does.
            [allocation] if !is_array && let Some(address) = placement_address(allocation) => {
                let is_library = self.frame.function.is_some_and(is_in_std);
                if !is_library && self.program.dialect().standard < 2026 {
                    return self.not_constant("placement `new` is not allowed in a constant expression", ());
                }
                let place = self.place(address)?;
                self.write(&place, Datum::Indeterminate)?;
                place
            }
            _ => return self.not_understood("this form of `new` is not supported in a constant expression", ()),
        };
        self.initialize(&place, value)?;
        Ok(place.into())
    }

    fn new_array(&mut self, element: Type<'a>, length: i128, value: &Expr<'a>) -> Answer<'a, Datum<'a>> {
        let (listed, has_filler) = match value.kind {
            ExprKind::Aggregate { elements, filler } => (elements.len() as i128, filler.is_some()),
            _ => (0, true),
        };
        if length < listed {
            return self.not_constant("an array cannot have this length", ());
        }
        if length > listed && !has_filler && element.innermost_element().is_class() {
            return self.not_understood("this form of `new` is not supported in a constant expression", ());
        }
        let ty = self.program.store().array(element, length as u64);
        let place = self.reserve(ty)?;
        self.initialize(&place, &Expr { ty, ..*value })?;
        Ok(place.then(Designator::element(0, length as u64)).into())
    }

    pub fn delete_object(&mut self, pointer: &Expr<'a>) -> Answer<'a, Datum<'a>> {
        let pointer = self.value(pointer)?;
        if pointer != Datum::Null {
            let root = self.allocation_at(pointer)?;
            self.destroy(&Lvalue::new(root), self.root_type(root)?)?;
            self.release(root);
        }
        Ok(Datum::Indeterminate)
    }

    /// A call of `allocate` or `deallocate` of `std::allocator`, whose bodies no constant expression could run.
    pub fn allocator_call(&mut self, function: Decl<'a>, arguments: Exprs<'a>) -> Answer<'a, Option<Datum<'a>>> {
        let name = |decl: Decl<'a>| decl.identifier().map(|name| self.program.tokens().text(name));
        let is_allocator = |&class: &Decl<'a>| name(class) == Some("allocator") && is_in_std(class);
        let Some(class) = function.class().filter(is_allocator) else {
            return Ok(None);
        };
        Ok(match (name(function), class.specializes, arguments) {
            (Some("allocate"), Some((_, &[Arg::Type(element)])), [length]) => {
                let length = self.integer(length)? as u64;
                let array = self.reserve(self.program.store().array(element, length))?;
                Some(array.then(Designator::element(0, length)).into())
            }
            (Some("deallocate"), _, [pointer, length]) => {
                let pointer = self.value(pointer)?;
                self.value(length)?;
                self.release(self.allocation_at(pointer)?);
                Some(Datum::Indeterminate)
            }
            _ => None,
        })
    }

    fn reserve(&mut self, ty: Type<'a>) -> Answer<'a, Lvalue<'a>> {
        self.heap_elements += self.element_count(ty)? as u64;
        if self.heap_elements > ELEMENT_LIMIT {
            return self.past_limit("a constant expression allocates more than 8,388,608 elements");
        }
        let datum = Datum::Indeterminate;
        self.heap.push(Some(Object { version: 0, ty, datum }));
        Ok(Lvalue::new(Root::Heap(self.heap.len() as u32 - 1)))
    }

    /// The live allocation whose start, or one of whose bases, a pointer points to.
    fn allocation_at(&self, pointer: Datum<'a>) -> Answer<'a, Root<'a>> {
        let place = self.target(pointer)?;
        self.object(place.root)?;
        let is_start =
            |entry: &Designator<'a>| matches!((entry.part, entry.index), (Part::Base(_), _) | (Part::Element, 0));
        match place.root {
            Root::Heap(_) if !place.is_past_end && place.path.iter().all(is_start) => Ok(place.root),
            _ => self.not_constant("this releases what was not allocated", ()),
        }
    }

    fn release(&mut self, root: Root<'a>) {
        if let Root::Heap(index) = root {
            self.heap[index as usize] = None;
        }
    }
}

/// The `p` in the call that `new (p) T` makes of the global placement function.
fn placement_address<'a>(allocation: &Expr<'a>) -> Option<&'a Expr<'a>> {
    match allocation.kind {
        ExprKind::Call {
            function, arguments, ..
        } if function.class().is_none()
            && let &[_, address] = arguments =>
        {
            address.ty.is_pointer().then_some(address)
        }
        _ => None,
    }
}

fn is_in_std(decl: Decl<'_>) -> bool {
    let is_namespace = |outer: &Decl<'_>| outer.kind == DeclKind::Namespace && !outer.has(DeclFlags::INLINE);
    decl.ancestors().find(is_namespace).and_then(Decl::identifier) == Some(sym::STD)
}
