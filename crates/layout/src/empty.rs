//! Two subobjects of one class never share an address, \[intro.object\]. Only empty classes need to be tracked.
//!
//! ```cpp
//! struct E {}; struct S : E { E e; }; // `e` lies at offset 1
//! ```

use usn_model::{Answer, Bound, Decl, Type, TypeKind};

use crate::builder::Builder;

type Empties<'a> = Vec<(Decl<'a>, u64)>;

impl<'a> Builder<'a, '_> {
    /// The size of the largest empty class in any base or field.
    pub fn largest_empty_part(&self) -> Answer<'a, u64> {
        let mut largest = 0;
        for base in self.program.bases(self.class)? {
            largest = largest.max(self.record(base.class)?.largest_empty);
        }
        for &field in self.program.fields(self.class)? {
            if let Some(class) = self.program.type_of(field)?.innermost_element().class() {
                largest = largest.max(self.layouts.record(self.program, class, field.at)?.largest_empty);
            }
        }
        Ok(largest)
    }

    pub fn base_collides(&self, base: Decl<'a>, offset: u64) -> Answer<'a, bool> {
        let mut found = Vec::new();
        self.empties_of_base(base, offset, self.end_of_empties(), &mut found)?;
        Ok(found.iter().any(|empty| self.empties.contains(empty)))
    }

    pub fn field_collides(&self, ty: Type<'a>, offset: u64) -> Answer<'a, bool> {
        let mut found = Vec::new();
        self.empties_of_object(ty, offset, self.end_of_empties(), &mut found)?;
        Ok(found.iter().any(|empty| self.empties.contains(empty)))
    }

    pub fn note_base(&mut self, base: Decl<'a>, offset: u64) -> Answer<'a, ()> {
        let mut found = Vec::new();
        let is_empty = self.record(base)?.is_empty;
        let end = if is_empty { u64::MAX } else { self.largest_empty };
        self.empties_of_base(base, offset, end, &mut found)?;
        self.empties.extend(found);
        Ok(())
    }

    /// Whatever comes later lies past the data or at offset zero, so what lies inside the data matters only
    /// near the start.
    pub fn note_field(&mut self, ty: Type<'a>, offset: u64, may_overlap: bool) -> Answer<'a, ()> {
        let mut found = Vec::new();
        let end = if may_overlap { u64::MAX } else { self.largest_empty };
        self.empties_of_object(ty, offset, end, &mut found)?;
        self.empties.extend(found);
        Ok(())
    }

    fn end_of_empties(&self) -> u64 {
        self.empties.iter().map(|(_, offset)| offset + 1).max().unwrap_or(0)
    }

    #[usn_base::recursive]
    fn empties_of_base(&self, class: Decl<'a>, offset: u64, end: u64, found: &mut Empties<'a>) -> Answer<'a, ()> {
        let record = self.record(class)?;
        if offset >= end || record.largest_empty == 0 {
            return Ok(());
        }
        if record.is_empty {
            found.push((class, offset));
        }
        for &(base, within) in record.bases {
            self.empties_of_base(base, offset + within, end, found)?;
        }
        if let Some(primary) = record.virtual_primary {
            self.empties_of_base(primary, offset, end, found)?;
        }
        for &(field, bits) in record.fields {
            self.empties_of_object(self.program.type_of(field)?, offset + bits / 8, end, found)?;
        }
        Ok(())
    }

    fn empties_of_object(&self, ty: Type<'a>, offset: u64, end: u64, found: &mut Empties<'a>) -> Answer<'a, ()> {
        let Some(class) = ty.innermost_element().class().filter(|_| offset < end) else {
            return Ok(());
        };
        let record = self.record(class)?;
        match ty.kind {
            _ if record.largest_empty == 0 => {}
            TypeKind::Array(element, Bound::Fixed(length)) => {
                let stride = self.layouts.size_of(self.program, element, self.class.at)?;
                let starts = (0..length).map(|index| offset + index * stride);
                for start in starts.take_while(|start| *start < end) {
                    self.empties_of_object(element, start, end, found)?;
                }
            }
            TypeKind::Class(_) => {
                self.empties_of_base(class, offset, end, found)?;
                for &(base, within) in record.virtual_bases {
                    self.empties_of_base(base, offset + within, end, found)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
