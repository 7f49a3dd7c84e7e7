//! Base classes, section 2.4 of the ABI. The primary base comes first and shares the table pointer; virtual bases come
//! after the fields.
//!
//! ```cpp
//! struct V { virtual void f(); }; struct S : virtual V {}; // `V` is nearly empty, so it is primary
//! ```

use usn_model::{Answer, Decl};

use crate::builder::Builder;

/// The virtual bases of a class.
#[derive(Default)]
struct Virtuals<'a> {
    /// In the order of the inheritance graph.
    all: Vec<Decl<'a>>,
    /// Those that are the primary base of some other base, and so lie inside it.
    indirect_primaries: Vec<Decl<'a>>,
}

impl<'a> Builder<'a, '_> {
    pub fn allocate_bases(&mut self) -> Answer<'a, ()> {
        let direct = self.program.bases(self.class)?;
        let mut primary = None;
        for base in direct.iter().filter(|base| !base.is_virtual) {
            if primary.is_none() && self.record(base.class)?.is_dynamic {
                primary = Some(base.class);
            }
        }
        self.is_dynamic = primary.is_some()
            || direct.iter().any(|base| base.is_virtual)
            || self.program.is_polymorphic(self.class)?;
        self.is_empty = !self.is_dynamic;
        if self.is_dynamic && primary.is_none() {
            self.allocate_table_pointer()?;
        }
        let others = direct
            .iter()
            .filter(|base| !base.is_virtual && Some(base.class) != primary);
        for base in primary.into_iter().chain(others.map(|base| base.class)) {
            let offset = self.allocate_base(base)?;
            self.bases.push((base, offset));
        }
        Ok(())
    }

    pub fn allocate_virtual_bases(&mut self) -> Answer<'a, ()> {
        if self.is_dynamic {
            let virtuals = self.virtuals()?;
            for base in virtuals.all {
                if !virtuals.indirect_primaries.contains(&base) && !self.has_placed(base) {
                    self.allocate_virtual_base(base)?;
                }
            }
        }
        Ok(())
    }

    /// A virtual base that is nothing but a table pointer lends it; otherwise the class gets its own.
    fn allocate_table_pointer(&mut self) -> Answer<'a, ()> {
        let pointer = u64::from(self.program.dialect().target.pointer_size);
        let virtuals = self.virtuals()?;
        let mut nearly_empty = Vec::new();
        for base in virtuals.all {
            let record = self.record(base)?;
            if record.is_dynamic && record.as_base.size == pointer {
                nearly_empty.push(base);
            }
        }
        let unclaimed = nearly_empty
            .iter()
            .find(|base| !virtuals.indirect_primaries.contains(base));
        self.virtual_primary = unclaimed.or(nearly_empty.first()).copied();
        if let Some(primary) = self.virtual_primary {
            return self.allocate_virtual_base(primary);
        }
        self.extend_data(8 * pointer);
        self.align = self.align.max(self.capped(if self.is_packed { 1 } else { pointer }));
        Ok(())
    }

    fn allocate_virtual_base(&mut self, base: Decl<'a>) -> Answer<'a, ()> {
        let offset = self.allocate_base(base)?;
        self.virtual_bases.push((base, offset));
        Ok(())
    }

    fn allocate_base(&mut self, base: Decl<'a>) -> Answer<'a, u64> {
        let record = self.record(base)?;
        // Until Clang 7, `packed` applied to bases too.
        let is_packed = self.is_packed && self.program.dialect().abi_version <= 6;
        let align = if is_packed {
            1
        } else {
            self.capped(record.as_base.align)
        };
        let offset = self.free_offset(record.is_empty, align, |offset| self.base_collides(base, offset))?;
        self.note_base(base, offset)?;
        if record.is_empty {
            self.size = self.size.max(offset + record.size);
        } else {
            self.extend_data(8 * (offset + record.as_base.size));
            self.is_empty = false;
        }
        let is_at_start = record.is_empty && offset == 0;
        self.align = self.align.max(if is_at_start { record.as_base.align } else { align });
        self.check_size(self.class.at)?;
        self.place_primaries_within(base, offset)?;
        Ok(offset)
    }

    /// A virtual base that is primary lies where the first base that claims it does.
    fn place_primaries_within(&mut self, class: Decl<'a>, offset: u64) -> Answer<'a, ()> {
        let record = self.record(class)?;
        if record.virtual_bases.is_empty() {
            return Ok(());
        }
        if let Some(primary) = record.virtual_primary.filter(|primary| !self.has_placed(*primary)) {
            self.virtual_bases.push((primary, offset));
            self.place_primaries_within(primary, offset)?;
        }
        record
            .bases
            .iter()
            .try_for_each(|&(base, within)| self.place_primaries_within(base, offset + within))
    }

    fn has_placed(&self, base: Decl<'a>) -> bool {
        self.virtual_bases.iter().any(|(placed, _)| *placed == base)
    }

    fn virtuals(&self) -> Answer<'a, Virtuals<'a>> {
        let mut virtuals = Virtuals::default();
        self.collect_virtuals(self.class, &mut virtuals)?;
        Ok(virtuals)
    }

    fn collect_virtuals(&self, class: Decl<'a>, virtuals: &mut Virtuals<'a>) -> Answer<'a, ()> {
        for base in self.program.bases(class)? {
            if base.is_virtual && virtuals.all.contains(&base.class) {
                continue;
            }
            virtuals.all.extend(base.is_virtual.then_some(base.class));
            let record = self.record(base.class)?;
            virtuals.indirect_primaries.extend(record.virtual_primary);
            if !record.virtual_bases.is_empty() {
                self.collect_virtuals(base.class, virtuals)?;
            }
        }
        Ok(())
    }
}
