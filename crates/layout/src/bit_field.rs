//! Bit-fields, \[class.bit\], as the System V ABI allocates them: none straddles a unit of its type, unless it is packed.
//!
//! ```cpp
//! struct S { char a : 5, b : 5; }; // `b` starts at bit 8
//! ```

use usn_base::Processor;
use usn_model::{Answer, Decl, Name};

use crate::builder::{Builder, requested_alignment};
use crate::{SIZE_LIMIT, too_large};

impl<'a> Builder<'a, '_> {
    pub fn allocate_bit_field(&mut self, field: Decl<'a>, width: u64) -> Answer<'a, ()> {
        let ty = self.program.type_of(field)?;
        if self.program.integer_format(ty)?.is_none_or(|(bits, _)| bits == 0) {
            let message = "a bit-field cannot have the type `{}`";
            return Err(self.program.ill_formed(field.at, message, ty));
        }
        if width >= SIZE_LIMIT {
            return Err(too_large(self.program, ty, field.at));
        }
        let unit = self.layouts.extent(self.program, ty, field.at)?;
        let start = if self.is_union() { 0 } else { self.data_bits };
        let (offset, align) = if width > 8 * unit.size {
            // It is aligned as the widest integer that fits in it.
            let align = (1 << (width / 8).ilog2()).min(self.program.dialect().target.long_long_align.into());
            (start.next_multiple_of(8 * align), align)
        } else {
            let is_packed = self.packs(field)? && width > 0;
            let requested = requested_alignment(self.program, field)?;
            let natural = self.type_alignment(field, unit)?.max(requested.unwrap_or(1));
            let may_straddle = is_packed || self.max_align.is_some();
            let offset = if width == 0 || (!may_straddle && start % (8 * natural) + width > 8 * unit.size) {
                start.next_multiple_of(8 * natural)
            } else {
                let honored = requested.filter(|align| self.capped(*align) == *align);
                honored.map_or(start, |align| start.next_multiple_of(8 * align))
            };
            let align = if is_packed && self.max_align.is_none() {
                requested.unwrap_or(1)
            } else {
                self.capped(natural)
            };
            let counts_unnamed = self.program.dialect().target.processor == Processor::Arm;
            let align = if width == 0 && counts_unnamed { natural } else { align };
            let is_ignored = field.name == Name::Unnamed && !counts_unnamed;
            (offset, if is_ignored { 1 } else { align })
        };
        self.fields.push((field, offset));
        self.extend_data(offset + width);
        self.align = self.align.max(align);
        self.is_empty &= width == 0;
        Ok(())
    }
}
