//! The allocation of one class, section 2.4 of the ABI: its bases, its fields, its virtual bases, and the rounding.
//!
//! ```cpp
//! struct B { B(); int n; char c; }; struct S : B { char d; }; // `d` lies in the tail padding of `B`
//! ```

use rustc_hash::FxHashSet;
use usn_base::{Pos, Pragma};
use usn_model::{Answer, Bound, Decl, DeclFlags, Program, TypeKind};

use crate::{ALIGN_LIMIT, Extent, Layouts, Record, SIZE_LIMIT, too_large};

pub(crate) struct Builder<'a, 'b> {
    pub layouts: &'b Layouts<'a>,
    pub program: &'b dyn Program<'a>,
    pub class: Decl<'a>,
    pub is_packed: bool,
    /// What `#pragma pack` allows.
    pub max_align: Option<u64>,
    pub size: u64,
    pub align: u64,
    /// Where the data ends. Only after a bit-field is that inside a byte.
    pub data_bits: u64,
    pub is_empty: bool,
    pub is_dynamic: bool,
    pub bases: Vec<(Decl<'a>, u64)>,
    pub virtual_bases: Vec<(Decl<'a>, u64)>,
    pub virtual_primary: Option<Decl<'a>>,
    pub fields: Vec<(Decl<'a>, u64)>,
    /// The empty subobjects that a later one of the same class could run into.
    pub empties: FxHashSet<(Decl<'a>, u64)>,
    pub largest_empty: u64,
}

pub(crate) fn lay_out<'a>(layouts: &Layouts<'a>, program: &dyn Program<'a>, class: Decl<'a>) -> Answer<'a, Record<'a>> {
    let pack = pragma(program, class, |pragma| match pragma {
        Pragma::Pack(pack) => Some(pack),
        _ => None,
    })?;
    let mut builder = Builder {
        layouts,
        program,
        class,
        is_packed: program.attribute(class, "packed")?.is_some(),
        max_align: pack.flatten().or(program.dialect().target.packing).map(u64::from),
        size: 0,
        align: requested_alignment(program, class)?.unwrap_or(1),
        data_bits: 0,
        is_empty: true,
        is_dynamic: false,
        bases: Vec::new(),
        virtual_bases: Vec::new(),
        virtual_primary: None,
        fields: Vec::new(),
        empties: FxHashSet::default(),
        largest_empty: 0,
    };
    builder.refuse_other_abis()?;
    builder.largest_empty = builder.largest_empty_part()?;
    builder.allocate_bases()?;
    for &field in program.fields(class)? {
        match program.bit_width(field)? {
            Some(width) => builder.allocate_bit_field(field, width)?,
            None => builder.allocate_field(field)?,
        }
        builder.check_size(field.at)?;
    }
    let as_base = Extent::new(builder.size, builder.align);
    builder.allocate_virtual_bases()?;
    builder.finish(as_base)
}

/// What `alignas` and its kin ask for. Zero asks for nothing, \[dcl.align\].
pub(crate) fn requested_alignment<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, Option<u64>> {
    checked_alignment(program, decl, program.requested_alignment(decl)?)
}

fn checked_alignment<'a>(program: &dyn Program<'a>, decl: Decl<'a>, align: Option<u64>) -> Answer<'a, Option<u64>> {
    match align.filter(|align| *align > 0) {
        Some(align) if !align.is_power_of_two() || align > ALIGN_LIMIT => {
            let message = "the alignment of `{}` is not a power of two up to 4 GiB";
            Err(program.ill_formed(decl.at, message, decl))
        }
        align => Ok(align),
    }
}

/// The last pragma of some kind before the definition of a class.
fn pragma<'a, T>(program: &dyn Program<'a>, class: Decl<'a>, kind: fn(Pragma) -> Option<T>) -> Answer<'a, Option<T>> {
    if class.is_closure() || program.tokens().pragmas.is_empty() {
        return Ok(None);
    }
    let defined_at = program.defined_at(class)?;
    Ok(program.tokens().pragmas_before(defined_at).find_map(kind))
}

impl<'a> Builder<'a, '_> {
    pub fn record(&self, class: Decl<'a>) -> Answer<'a, &'a Record<'a>> {
        self.layouts.record(self.program, class, self.class.at)
    }

    pub fn is_union(&self) -> bool {
        self.class.has(DeclFlags::UNION)
    }

    pub fn data_size(&self) -> u64 {
        self.data_bits.div_ceil(8)
    }

    pub fn capped(&self, align: u64) -> u64 {
        self.max_align.map_or(align, |max| align.min(max))
    }

    pub fn extend_data(&mut self, bits: u64) {
        self.data_bits = self.data_bits.max(bits);
        self.size = self.size.max(self.data_size());
    }

    /// To be called after each part is allocated, so that no sum of sizes can overflow.
    pub fn check_size(&self, at: Pos) -> Answer<'a, ()> {
        if self.size >= SIZE_LIMIT {
            return Err(too_large(self.program, self.program.type_of(self.class)?, at));
        }
        Ok(())
    }

    /// Where a base or a field goes: after the data, or at zero if it is empty, and further on while it collides.
    pub fn free_offset(
        &self,
        is_empty: bool,
        align: u64,
        collides: impl Fn(u64) -> Answer<'a, bool>,
    ) -> Answer<'a, u64> {
        let after_data = self.data_size().next_multiple_of(align);
        let mut offset = if is_empty { 0 } else { after_data };
        while collides(offset)? {
            offset = if offset < after_data {
                after_data
            } else {
                offset + align
            };
        }
        Ok(offset)
    }

    /// Microsoft's layout agrees with this one only for plain classes.
    fn refuse_other_abis(&self) -> Answer<'a, ()> {
        let (program, class) = (self.program, self.class);
        let target = &program.dialect().target;
        let mut differs = false;
        let by_pragma = pragma(program, class, |pragma| match pragma {
            Pragma::MicrosoftLayout(is_on) => Some(is_on),
            _ => None,
        })?;
        if target.has_microsoft_bit_fields
            || program.attribute(class, "ms_struct")?.is_some()
            || by_pragma == Some(true)
        {
            for &field in program.fields(class)? {
                // These rules also align every number to its size, which a `double` on x86 is not.
                let element = program.type_of(field)?.innermost_element();
                let is_realigned = element.builtin().is_some()
                    && (target.pointer_size == 4 || program.typedef_alignment(field)?.is_some());
                differs |= is_realigned || program.bit_width(field)?.is_some();
            }
        }
        if target.is_windows {
            let bases = program.bases(class)?;
            differs |= bases.len() > 1 || bases.iter().any(|base| base.is_virtual) || program.is_polymorphic(class)?;
            for &field in program.fields(class)? {
                differs |= program.bit_width(field)?.is_some();
            }
        }
        if differs {
            Err(program.unsupported(class.at, "`{}` needs Microsoft's record layout", class))
        } else {
            Ok(())
        }
    }

    /// Whether the field is packed, by its own attribute or its class's.
    pub fn packs(&self, field: Decl<'a>) -> Answer<'a, bool> {
        let program = self.program;
        if program.attribute(field, "packed")?.is_some() {
            return Ok(true);
        }
        match program.type_of(field)?.innermost_element().class() {
            Some(class) if self.is_packed && program.dialect().abi_version > 15 => {
                Ok(program.is_pod_for_layout(class)? || program.attribute(class, "packed")?.is_some())
            }
            _ => Ok(self.is_packed),
        }
    }

    /// The alignment of a field's type as it is written.
    pub fn type_alignment(&self, field: Decl<'a>, extent: Extent) -> Answer<'a, u64> {
        let program = self.program;
        if program.type_of(field)?.is_reference() {
            return Ok(extent.align);
        }
        Ok(checked_alignment(program, field, program.typedef_alignment(field)?)?.unwrap_or(extent.align))
    }

    fn allocate_field(&mut self, field: Decl<'a>) -> Answer<'a, ()> {
        let (program, ty) = (self.program, self.program.type_of(field)?);
        let extent = match ty.kind {
            TypeKind::Array(_, Bound::Unknown) => Extent::new(0, self.layouts.align_of(program, ty, field.at)?),
            _ => self.layouts.extent(program, ty, field.at)?,
        };
        let natural = if self.packs(field)? {
            1
        } else {
            self.type_alignment(field, extent)?
        };
        let align = self.capped(natural.max(requested_alignment(program, field)?.unwrap_or(1)));
        let may_overlap = !program.dialect().target.is_windows
            && ty.is_class()
            && program.attribute(field, "no_unique_address")?.is_some();
        let overlapping = match ty.class() {
            Some(class) if may_overlap => Some(self.record(class)?),
            _ => None,
        };
        let takes_no_room = overlapping.is_some_and(|record| record.is_empty);

        let collides = |offset| self.field_collides(ty, offset);
        let offset = if self.is_union() {
            0
        } else {
            self.free_offset(takes_no_room, align, collides)?
        };
        self.note_field(ty, offset, may_overlap)?;
        self.fields.push((field, 8 * offset));
        self.align = self.align.max(align);
        if takes_no_room {
            self.size = self.size.max(offset + extent.size);
        } else {
            let data = overlapping.map_or(extent.size, |record| record.data_size.max(record.as_base.size));
            self.extend_data(8 * (offset + data));
            self.is_empty = false;
        }
        Ok(())
    }

    fn finish(self, mut as_base: Extent) -> Answer<'a, Record<'a>> {
        let store = self.program.store();
        // A class whose only members are arrays of no elements has size zero, as in GCC.
        let size = self.size.max(self.is_empty.into()).next_multiple_of(self.align);
        let mut data_size = self.data_size();
        let has_padding = data_size < size || as_base.size < size;
        if has_padding && (self.program.dialect().target.is_windows || self.program.is_pod_for_layout(self.class)?) {
            (data_size, as_base.size) = (size, size);
        }
        Ok(Record {
            size,
            align: self.align,
            data_size,
            as_base,
            is_empty: self.is_empty,
            is_dynamic: self.is_dynamic,
            bases: store.slice(&self.bases),
            virtual_bases: store.slice(&self.virtual_bases),
            fields: store.slice(&self.fields),
            virtual_primary: self.virtual_primary,
            largest_empty: if self.is_empty { size } else { self.largest_empty },
        })
    }
}
