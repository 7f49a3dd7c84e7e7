//! Constants as template arguments, spelled as the expressions that would give them.

use usn_base::{Symbol, sym};
use usn_layout::Layouts;
use usn_model::{Address, AddressBase, Answer, Bound, Builtin, Constant, Decl, Name, Step, Type, TypeKind, Value};

use crate::{Writer, Written};

/// Where an address's path leads.
struct Subobject<'a> {
    ty: Type<'a>,
    offset: u64,
    /// For each union on the way, the index of the member.
    selectors: Vec<u32>,
    is_past_end: bool,
}

impl<'a> Writer<'_, 'a> {
    pub(crate) fn value_argument(&mut self, constant: &Constant<'a>, is_exact: bool) -> Written<'a> {
        let start = self.out.len();
        self.value(constant.ty, constant.value, is_exact)?;
        let is_primary = self.out[start..].starts_with('L') && !(self.release <= 11 && constant.ty.is_reference());
        if !is_primary {
            self.out.insert(start, 'X');
            self.put("E");
        }
        Ok(())
    }

    pub(crate) fn value(&mut self, ty: Type<'a>, value: Value<'a>, is_exact: bool) -> Written<'a> {
        let ty = self.program.store().unqualified(ty);
        match value {
            Value::Integer(integer) => self.integer(ty, integer),
            Value::Float(bits) => self.float(ty, f64::from_bits(bits)),
            Value::Wide(_) => self.unknown("cannot mangle a constant of type {}", ty),
            Value::Null if self.is_nvcc() && ty.is(Builtin::Nullptr) => self.literal(ty, ""),
            Value::Aggregate(_) | Value::Union(..) if self.is_nvcc() && !self.is_plain_aggregate(ty, value)? => {
                self.unknown("cannot tell how nvcc mangles a constant of type {}", ty)
            }
            Value::Null => self.literal(ty, "0"),
            Value::Indeterminate => self.literal(ty, ""),
            Value::Address(address) => self.address(ty, address, is_exact),
            Value::Member(member) => self.member_address(ty, member, is_exact),
            Value::Aggregate(elements) => self.enclosed("tl", |this| {
                this.ty(ty)?;
                this.elements(ty, elements)
            }),
            Value::Union(field, active) => self.enclosed("tl", |this| {
                this.ty(ty)?;
                if this.is_zero(value)? {
                    Ok(())
                } else {
                    this.designated(field, *active)
                }
            }),
        }
    }

    /// `sizeof` or `alignof`.
    pub(crate) fn measure(&self, keyword: Symbol, ty: Type<'a>) -> Answer<'a, u64> {
        let layouts = Layouts::default();
        match keyword {
            sym::SIZEOF => layouts.size_of(self.program, ty, self.at),
            sym::GNU_ALIGNOF => layouts.preferred_align_of(self.program, ty, self.at),
            _ => layouts.align_of(self.program, ty, self.at),
        }
    }

    fn literal(&mut self, ty: Type<'a>, text: &str) -> Written<'a> {
        self.tagged("L", ty)?;
        self.show(format_args!("{text}E"));
        Ok(())
    }

    fn integer(&mut self, ty: Type<'a>, integer: i128) -> Written<'a> {
        if integer < 0 && self.program.integer_format(ty)?.is_some_and(|(_, is_signed)| is_signed) {
            self.literal(ty, &format!("n{}", integer.unsigned_abs()))
        } else {
            self.literal(ty, &(integer as u128).to_string())
        }
    }

    fn float(&mut self, ty: Type<'a>, value: f64) -> Written<'a> {
        match ty.builtin() {
            Some(Builtin::Float) => self.literal(ty, &format!("{:08x}", (value as f32).to_bits())),
            Some(Builtin::Double) => self.literal(ty, &format!("{:016x}", value.to_bits())),
            _ => self.unknown("cannot mangle a constant of type {}", ty),
        }
    }

    /// The elements, bases and fields up to the last one that is not zero.
    fn elements(&mut self, ty: Type<'a>, elements: &[Value<'a>]) -> Written<'a> {
        let mut count = elements.len();
        while count > 0 && !self.is_nvcc() && self.is_zero(elements[count - 1])? {
            count -= 1;
        }
        let types: Vec<Option<Type<'a>>> = match ty.kind {
            TypeKind::Array(element, _) | TypeKind::Vector { element, .. } | TypeKind::Complex(element) => {
                vec![Some(element); count]
            }
            TypeKind::Class(class) => self.subobject_types(class)?,
            _ => return self.unknown("cannot mangle a constant of type {}", ty),
        };
        let mut pairs = types.into_iter().zip(&elements[..count]);
        pairs.try_for_each(|(ty, &element)| ty.map_or(Ok(()), |ty| self.value(ty, element, false)))
    }

    /// An array with all its elements, or a class that is no union and has no base.
    fn is_plain_aggregate(&self, ty: Type<'a>, value: Value<'a>) -> Answer<'a, bool> {
        if let (TypeKind::Array(_, Bound::Fixed(length)), Value::Aggregate(elements)) = (ty.kind, value) {
            return Ok(elements.len() as u64 == length);
        }
        let class = ty.class().filter(|class| !class.has(usn_model::DeclFlags::UNION));
        class.map_or(Ok(false), |class| Ok(self.program.bases(class)?.is_empty()))
    }

    /// None for an unnamed bit-field.
    fn subobject_types(&self, class: Decl<'a>) -> Answer<'a, Vec<Option<Type<'a>>>> {
        let bases = self
            .program
            .bases(class)?
            .iter()
            .map(|base| self.program.type_of(base.class).map(Some));
        let fields = self.program.fields(class)?.iter().map(|&field| {
            let is_padding = field.name == Name::Unnamed && self.program.bit_width(field)?.is_some();
            if is_padding {
                Ok(None)
            } else {
                self.program.type_of(field).map(Some)
            }
        });
        bases.chain(fields).collect()
    }

    fn designated(&mut self, field: Decl<'a>, value: Value<'a>) -> Written<'a> {
        let Some(name) = field.identifier() else {
            return self.unknown("cannot mangle a constant that holds an anonymous member", ());
        };
        self.put("di");
        self.source_name(name);
        self.value(self.program.type_of(field)?, value, false)
    }

    fn is_zero(&self, value: Value<'a>) -> Answer<'a, bool> {
        Ok(match value {
            Value::Integer(0) | Value::Float(0) | Value::Null => true,
            Value::Aggregate(elements) => elements
                .iter()
                .try_fold(true, |all, &element| Ok(all && self.is_zero(element)?))?,
            Value::Union(field, active) => self.field_index(field)? == 0 && self.is_zero(*active)?,
            _ => false,
        })
    }

    fn field_index(&self, field: Decl<'a>) -> Answer<'a, u32> {
        let fields = field.class().map_or(Ok(&[][..]), |class| self.program.fields(class))?;
        Ok(fields.iter().take_while(|&&other| other != field).count() as u32)
    }

    fn member_address(&mut self, ty: Type<'a>, member: Decl<'a>, is_exact: bool) -> Written<'a> {
        let TypeKind::MemberPointer { class, pointee } = ty.kind else {
            return self.unknown("cannot mangle a constant of type {}", ty);
        };
        if class.class() != member.class() {
            return self.unknown("cannot mangle a converted pointer to the member {}", member);
        }
        if is_exact && self.release > 11 && pointee != self.program.type_of(member)? {
            self.tagged("cv", ty)?;
        }
        self.put("ad");
        self.entity(member)
    }

    fn address(&mut self, ty: Type<'a>, address: &Address<'a>, is_exact: bool) -> Written<'a> {
        let (AddressBase::Decl(base), Some(target)) = (address.base, ty.pointee().or(ty.referent())) else {
            return self.unknown("cannot mangle the address of a temporary or a literal, of type {}", ty);
        };
        let operator = if ty.is_pointer() { "ad" } else { "" };
        let is_old_decay = (self.release <= 11 || self.is_nvcc()) && address.path == [Step::Element(0)];
        if (address.path.is_empty() && !address.is_past_end) || is_old_decay {
            if is_exact && self.release > 11 && !self.is_nvcc() && target != self.program.type_of(base)? {
                self.tagged("cv", ty)?;
            }
            self.put(operator);
            return self.entity(base);
        }
        if self.is_nvcc() {
            return self.unknown("cannot tell how nvcc mangles an address within {}", base);
        }
        let subobject = self.subobject(base, address)?;
        self.put(operator);
        self.enclosed("so", |this| {
            this.ty(if target.is_void() { subobject.ty.bare() } else { target })?;
            this.entity(base)?;
            if subobject.offset != 0 {
                this.show(subobject.offset);
            }
            for selector in subobject.selectors {
                this.put("_");
                this.sequence_number(selector);
            }
            this.put(if subobject.is_past_end { "p" } else { "" });
            Ok(())
        })
    }

    fn subobject(&self, base: Decl<'a>, address: &Address<'a>) -> Answer<'a, Subobject<'a>> {
        let (program, layouts) = (self.program, Layouts::default());
        let (mut ty, mut offset, mut selectors) = (program.type_of(base)?, 0, Vec::new());
        let mut is_past_end = address.is_past_end;
        for &step in address.path {
            match (step, ty.kind) {
                (Step::Element(index), TypeKind::Array(element, bound)) => {
                    is_past_end |= bound == Bound::Fixed(index);
                    offset += index * layouts.size_of(program, element, self.at)?;
                    ty = element;
                }
                (Step::Field(field), TypeKind::Class(class)) => {
                    if class.has(usn_model::DeclFlags::UNION) {
                        selectors.push(self.field_index(field)?);
                    }
                    offset += layouts.offset_of(program, field)?;
                    ty = program.type_of(field)?;
                }
                (Step::Base(inner), TypeKind::Class(class))
                    if let Some(start) = layouts.record(program, class, self.at)?.base_offset(inner) =>
                {
                    offset += start;
                    ty = program.type_of(inner)?;
                }
                _ => return self.unknown("cannot mangle this address within {}", base),
            }
        }
        if address.is_past_end {
            offset += layouts.size_of(program, ty, self.at)?;
        }
        Ok(Subobject {
            ty,
            offset,
            selectors,
            is_past_end,
        })
    }
}
