//! `__builtin_bit_cast`, \[bit.cast\], through the little-endian bytes of an object.

use usn_model::{Answer, Builtin, DeclFlags, Expr, Type};

use crate::evaluator::Evaluator;
use crate::lvalue::elements_of;
use crate::memory::Datum;

/// Padding has no value.
type Bytes = [Option<u8>];

impl<'a> Evaluator<'a, '_> {
    pub(super) fn bit_cast(&mut self, operand: &Expr<'a>, to: Type<'a>) -> Answer<'a, Datum<'a>> {
        let mut datum = self.value(operand)?;
        if operand.is_glvalue() {
            datum = self.load(&self.target(datum)?, operand.ty)?;
        }
        self.check_extent(to)?;
        let size = self.layouts.size_of(self.program, to, self.at)?;
        if size != self.layouts.size_of(self.program, operand.ty, self.at)? {
            return self.not_constant("`{}` has another size", to);
        }
        let mut bytes = vec![None; self.check_length(size)?];
        self.encode(&datum, operand.ty, &mut bytes)?;
        self.decode(to, &bytes)
    }

    /// The type and the offset of each part, or none for a scalar.
    fn byte_parts(&self, ty: Type<'a>) -> Answer<'a, Option<Vec<(Type<'a>, usize)>>> {
        let program = self.program;
        if let Some((element, length)) = elements_of(ty) {
            let stride = self.layouts.size_of(program, element, self.at)?;
            // A flexible array lies outside its object, and a vector of `bool` has a bit for each lane.
            if length == u64::MAX || length.saturating_mul(stride) > self.layouts.size_of(program, ty, self.at)? {
                return self.not_understood("the bits of `{}` are not supported in a constant expression", ty);
            }
            let part = |index| (element, index * stride as usize);
            return Ok(Some((0..self.check_length(length)?).map(part).collect()));
        }
        let Some(class) = ty.class().filter(|class| !class.has(DeclFlags::UNION)) else {
            if ty.is_arithmetic() || ty.is_enum() {
                return Ok(None);
            }
            return self.not_constant("the bits of `{}` are not a constant", ty);
        };
        let (record, mut parts) = (self.layouts.record(program, class, self.at)?, Vec::new());
        for base in program.bases(class)? {
            let offset = record.base_offset(base.class).unwrap_or(0);
            parts.push((program.type_of(base.class)?, offset as usize));
        }
        for &(field, bits) in record.fields {
            if program.bit_width(field)?.is_some() {
                return self.not_constant("the bits of `{}` are not a constant", field);
            }
            parts.push((program.type_of(field)?, bits as usize / 8));
        }
        Ok(Some(parts))
    }

    fn encode(&self, datum: &Datum<'a>, ty: Type<'a>, bytes: &mut Bytes) -> Answer<'a, ()> {
        let bits = match (datum, self.byte_parts(ty)?) {
            (Datum::Aggregate(data), Some(parts)) => {
                let mut parts = data.iter().zip(parts);
                return parts.try_for_each(|(datum, (ty, offset))| self.encode(datum, ty, &mut bytes[offset..]));
            }
            (Datum::Indeterminate, _) => return Ok(()),
            (Datum::Integer(integer), _) => *integer as u128,
            (Datum::Float(float), _) if ty.is(Builtin::Float) => (*float as f32).to_bits().into(),
            (Datum::Float(float), _) if ty.is(Builtin::Double) => float.to_bits().into(),
            _ => return self.not_understood("the bits of `{}` are not supported in a constant expression", ty),
        };
        let size = self.layouts.size_of(self.program, ty, self.at)? as usize;
        for (byte, value) in bytes.iter_mut().zip(bits.to_le_bytes()).take(size) {
            *byte = Some(value);
        }
        Ok(())
    }

    fn decode(&self, ty: Type<'a>, bytes: &Bytes) -> Answer<'a, Datum<'a>> {
        if let Some(parts) = self.byte_parts(ty)? {
            let parts = parts.into_iter().map(|(ty, offset)| self.decode(ty, &bytes[offset..]));
            return Ok(Datum::Aggregate(parts.collect::<Answer<_>>()?));
        }
        let size = self.layouts.size_of(self.program, ty, self.at)? as usize;
        let append = |bits: u128, byte: &Option<u8>| Some(bits << 8 | u128::from((*byte)?));
        let bits = bytes.iter().take(size).try_rfold(0, append);
        Ok(match (bits, ty.builtin()) {
            (None, _) => Datum::Indeterminate,
            (Some(bits), Some(Builtin::Float)) => Datum::Float(f32::from_bits(bits as u32).into()),
            (Some(bits), Some(Builtin::Double)) => Datum::Float(f64::from_bits(bits as u64)),
            (Some(bits), _) => Datum::Integer(self.wrapped(bits as i128, ty)?),
        })
    }
}
