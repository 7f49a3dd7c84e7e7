//! Sizes, alignments and offsets, as the Itanium C++ ABI has them and Clang applies it.
//!
//! This crate reads declarations through [`Program`] and never looks up a name.

#![deny(clippy::disallowed_methods)]

mod bit_field;
mod builder;
mod empty;
mod inheritance;

use std::cell::RefCell;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use usn_base::{Code, Device, Pos, Processor};
use usn_model::{Answer, Bound, Builtin, Decl, Failure, Program, Type, TypeKind};

/// The size in bytes from which an object is refused, so that a count of its bits cannot overflow.
const SIZE_LIMIT: u64 = 1 << 56;
/// The greatest alignment that Clang accepts.
const ALIGN_LIMIT: u64 = 1 << 32;

/// A size and an alignment, in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Extent {
    pub size: u64,
    pub align: u64,
}

impl Extent {
    fn new(size: u64, align: u64) -> Self {
        Self { size, align }
    }
}

/// The layout of a class, a union or a closure. Offsets are in bytes unless they say otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    pub size: u64,
    pub align: u64,
    /// The size without the tail padding that others may use.
    data_size: u64,
    /// What it takes as a base class: no virtual bases, and no tail padding that others may use.
    pub as_base: Extent,
    pub is_empty: bool,
    /// It has a pointer to a virtual table.
    pub is_dynamic: bool,
    /// The direct bases that are not virtual, in order of allocation.
    pub bases: &'a [(Decl<'a>, u64)],
    /// All virtual bases, direct or not, in a complete object.
    pub virtual_bases: &'a [(Decl<'a>, u64)],
    /// In the order of [`Program::fields`], with offsets in **bits**.
    pub fields: &'a [(Decl<'a>, u64)],
    /// The virtual base whose table pointer it shares.
    virtual_primary: Option<Decl<'a>>,
    /// The size of the largest empty class that it is or holds; zero if there is none.
    largest_empty: u64,
}

impl<'a> Record<'a> {
    /// The offset of a direct or a virtual base.
    pub fn base_offset(&self, base: Decl<'a>) -> Option<u64> {
        offset_in(self.bases, base).or(offset_in(self.virtual_bases, base))
    }
}

/// The layouts of one unit, each worked out once.
#[derive(Default)]
pub struct Layouts<'a> {
    /// `None` while a class is being laid out.
    records: RefCell<FxHashMap<Decl<'a>, Option<&'a Record<'a>>>>,
}

impl<'a> Layouts<'a> {
    /// `sizeof`, so a reference has the size of what it refers to.
    pub fn size_of(&self, program: &dyn Program<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, u64> {
        Ok(self.extent(program, ty.without_reference(), at)?.size)
    }

    /// `alignof`, which an array of unknown bound has too.
    pub fn align_of(&self, program: &dyn Program<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, u64> {
        let element = ty.without_reference().innermost_element();
        Ok(self.extent(program, element, at)?.align)
    }

    /// GNU's `__alignof__`, which is more on 32-bit x86 for the numbers of eight bytes.
    pub fn preferred_align_of(&self, program: &dyn Program<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, u64> {
        let element = ty.without_reference().innermost_element();
        let number = match element.kind {
            TypeKind::Complex(part) => part,
            _ => element,
        };
        let is_wide = (number.is_arithmetic() || number.is_enum()) && self.size_of(program, number, at)? == 8;
        if is_wide { Ok(8) } else { self.align_of(program, ty, at) }
    }

    /// The offset of a field in its own class; for a bit-field, of the byte that holds its first bit.
    pub fn offset_of(&self, program: &dyn Program<'a>, field: Decl<'a>) -> Answer<'a, u64> {
        Ok(self.bit_offset_of(program, field)? / 8)
    }

    /// The offset of a field in its own class, in bits.
    pub fn bit_offset_of(&self, program: &dyn Program<'a>, field: Decl<'a>) -> Answer<'a, u64> {
        let stray = || program.unsupported(field.at, "`{}` has no place in its class", field);
        let record = self.record(program, field.class().ok_or_else(stray)?, field.at)?;
        offset_in(record.fields, field).ok_or_else(stray)
    }

    /// The layout of a class, which is ill-formed for an incomplete one.
    #[usn_base::recursive]
    pub fn record(&self, program: &dyn Program<'a>, class: Decl<'a>, at: Pos) -> Answer<'a, &'a Record<'a>> {
        if let Some(&Some(record)) = self.records.borrow().get(&class) {
            return Ok(record);
        }
        if !program.is_complete(class)? {
            return Err(program.ill_formed(at, "`{}` is incomplete", class));
        }
        match self.records.borrow_mut().entry(class) {
            Entry::Occupied(entry) => {
                let cycle = || program.fault(Code::Cycle, at, "the size of `{}` depends on itself", class);
                return entry.get().ok_or_else(|| Failure::Fatal(cycle()));
            }
            Entry::Vacant(entry) => entry.insert(None),
        };
        let record = builder::lay_out(self, program, class).map(|record| program.store().alloc(record));
        match record {
            Ok(record) => self.records.borrow_mut().insert(class, Some(record)),
            Err(_) => self.records.borrow_mut().remove(&class),
        };
        record.map_err(Failure::hardened)
    }

    /// What a member of this type takes: a reference is a pointer.
    #[usn_base::recursive]
    pub fn extent(&self, program: &dyn Program<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, Extent> {
        let target = &program.dialect().target;
        let pointer = u64::from(target.pointer_size);
        // Of the devices, only AMD's takes over the host's bounds on alignment.
        let bounds = matches!(target.device, None | Some(Device::Amdgpu)).then_some(target.processor);
        let is_arm = matches!(bounds, Some(Processor::Arm | Processor::AppleArm));
        let atomic_limit = match target.device {
            None => 2 * pointer,
            Some(Device::Nvptx | Device::Amdgpu) => pointer,
            Some(Device::Spir) => 0,
        };
        let self_aligned = |size: u64| Extent { size, align: size };
        let repeated = |element: Type<'a>, count: u64| {
            let Extent { size, align } = self.extent(program, element, at)?;
            let size = size.checked_mul(count).filter(|size| *size < SIZE_LIMIT);
            size.map(|size| Extent { size, align })
                .ok_or_else(|| too_large(program, ty, at))
        };
        Ok(match ty.kind {
            TypeKind::Builtin(Builtin::Void) | TypeKind::Function(_) | TypeKind::Array(_, Bound::Unknown) => {
                return Err(program.ill_formed(at, "`{}` has no size", ty));
            }
            TypeKind::Builtin(builtin) => {
                let size = builtin.size(target);
                let align = match builtin {
                    Builtin::LongDouble => target.long_double_align.into(),
                    Builtin::LongLong | Builtin::UnsignedLongLong | Builtin::Double => target.long_long_align.into(),
                    _ => size,
                };
                Extent { size, align }
            }
            TypeKind::Pointer(_) | TypeKind::LvalueReference(_) | TypeKind::RvalueReference(_) => self_aligned(pointer),
            TypeKind::Opaque(name) if program.tokens().text(name) == "__builtin_va_list" && target.device.is_none() => {
                Extent::new(
                    if target.processor == Processor::Arm { 4 } else { 3 } * pointer,
                    pointer,
                )
            }
            TypeKind::Opaque(_) => self_aligned(pointer),
            TypeKind::MemberPointer { pointee, .. } if !target.is_windows => {
                Extent::new(if pointee.is_function() { 2 * pointer } else { pointer }, pointer)
            }
            TypeKind::Array(element, Bound::Fixed(length)) => repeated(element, length)?,
            TypeKind::Complex(element) => repeated(element, 2)?,
            TypeKind::Vector {
                element,
                length: Bound::Fixed(length),
                is_extended: true,
            } if element.is(Builtin::Bool) => self_aligned(length.div_ceil(8).next_power_of_two()),
            TypeKind::Vector {
                element,
                length: Bound::Fixed(length),
                ..
            } => {
                let size = repeated(element, length)?.size.next_power_of_two();
                Extent::new(size, if is_arm { size.min(16) } else { size })
            }
            TypeKind::Class(class) => {
                let record = self.record(program, class, at)?;
                Extent::new(record.size, record.align)
            }
            TypeKind::Enum(enumeration) => {
                let Extent { size, align } = self.extent(program, program.underlying_type(enumeration)?, at)?;
                Extent::new(
                    size,
                    builder::requested_alignment(program, enumeration)?.unwrap_or(align),
                )
            }
            TypeKind::BitInt { width, .. } => {
                let bytes = u64::from(width).div_ceil(8);
                let is_arm = bounds == Some(Processor::Arm);
                let most = if is_arm { 16 } else { target.long_long_align.into() };
                let align = bytes.next_power_of_two().min(most);
                Extent::new(bytes.next_multiple_of(align), align)
            }
            TypeKind::Atomic(inner) => match self.extent(program, inner, at)? {
                small if small.size <= atomic_limit => self_aligned(small.size.next_power_of_two()),
                large => large,
            },
            _ => return Err(program.unsupported(at, "the size of `{}` is not known", ty)),
        })
    }
}

fn offset_in<'a>(parts: &[(Decl<'a>, u64)], part: Decl<'a>) -> Option<u64> {
    Some(parts.iter().find(|entry| entry.0 == part)?.1)
}

fn too_large<'a>(program: &dyn Program<'a>, ty: Type<'a>, at: Pos) -> Failure<'a> {
    Failure::Fatal(program.fault(Code::Limit, at, "`{}` is too large", ty))
}
