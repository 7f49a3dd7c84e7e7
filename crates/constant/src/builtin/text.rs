//! The builtins that read or copy runs of characters and other elements.

use usn_model::{Answer, Conversion, ExprKind, Exprs};

use crate::evaluator::Evaluator;
use crate::memory::Datum;

impl<'a> Evaluator<'a, '_> {
    pub(super) fn text_builtin(
        &mut self,
        name: &str,
        values: &[Datum<'a>],
        arguments: Exprs<'a>,
    ) -> Answer<'a, Option<Datum<'a>>> {
        let mask = if name.starts_with('w') { u32::MAX.into() } else { 0xff };
        Ok(Some(match (name, values) {
            ("strlen" | "wcslen", [text]) => Datum::Integer(self.find(text, 0, i128::MAX, mask, true)?.unwrap_or(0)),
            ("strcmp" | "wcscmp", [left, right]) => self.compare(left, right, i128::MAX, mask, true)?,
            ("strncmp" | "wcsncmp", [left, right, Datum::Integer(count)]) => {
                self.compare(left, right, *count, mask, true)?
            }
            ("memcmp" | "bcmp" | "wmemcmp", [left, right, Datum::Integer(count)]) => {
                if !name.starts_with('w') && self.element_size(arguments)? != 1 {
                    return self.not_constant("only arrays of bytes are compared in a constant expression", ());
                }
                self.compare(left, right, *count, mask, false)?
            }
            ("strchr" | "wcschr", [text, Datum::Integer(unit)]) => {
                self.pointer_to(text, self.find(text, *unit, i128::MAX, mask, true)?)?
            }
            ("memchr" | "char_memchr" | "wmemchr", [text, Datum::Integer(unit), Datum::Integer(count)]) => {
                self.pointer_to(text, self.find(text, *unit, *count, mask, false)?)?
            }
            ("memcpy" | "memmove" | "wmemcpy" | "wmemmove", [to, from, Datum::Integer(count)]) => {
                let size = if name.starts_with('w') {
                    1
                } else {
                    self.element_size(arguments)?.max(1).into()
                };
                if count % size != 0 {
                    return self.not_constant("this copies a part of an element", ());
                }
                let elements = (0..count / size)
                    .map(|index| self.element(from, index))
                    .collect::<Answer<Vec<_>>>()?;
                for (index, element) in (0..).zip(elements) {
                    self.write(&self.advanced(self.target(to.clone())?, index)?, element)?;
                }
                to.clone()
            }
            _ => return Ok(None),
        }))
    }

    /// The size of what the first argument points to, before it became a `void *`.
    fn element_size(&self, arguments: Exprs<'a>) -> Answer<'a, u64> {
        let Some(mut pointer) = arguments.first().copied() else {
            return self.mismatch();
        };
        while let ExprKind::Convert(Conversion::Adjust, inner) = pointer.kind {
            pointer = inner;
        }
        match pointer.ty.pointee().filter(|pointee| !pointee.is_void()) {
            Some(pointee) => self.layouts.size_of(self.program, pointee, self.at),
            None => self.mismatch(),
        }
    }

    fn element(&self, start: &Datum<'a>, index: i128) -> Answer<'a, Datum<'a>> {
        self.read(&self.advanced(self.target(start.clone())?, index)?)
    }

    fn unit(&self, start: &Datum<'a>, index: i128, mask: i128) -> Answer<'a, i128> {
        match self.element(start, index)? {
            Datum::Integer(unit) => Ok(unit & mask),
            _ => self.not_constant("this reads what is no character", ()),
        }
    }

    fn find(
        &self,
        text: &Datum<'a>,
        sought: i128,
        count: i128,
        mask: i128,
        is_terminated: bool,
    ) -> Answer<'a, Option<i128>> {
        for index in 0..count {
            match self.unit(text, index, mask)? {
                unit if unit == sought & mask => return Ok(Some(index)),
                0 if is_terminated => break,
                _ => {}
            }
        }
        Ok(None)
    }

    fn pointer_to(&self, text: &Datum<'a>, index: Option<i128>) -> Answer<'a, Datum<'a>> {
        index.map_or(Ok(Datum::Null), |index| {
            Ok(self.advanced(self.target(text.clone())?, index)?.into())
        })
    }

    fn compare(
        &self,
        left: &Datum<'a>,
        right: &Datum<'a>,
        count: i128,
        mask: i128,
        is_terminated: bool,
    ) -> Answer<'a, Datum<'a>> {
        for index in 0..count {
            let (left, right) = (self.unit(left, index, mask)?, self.unit(right, index, mask)?);
            if left != right || (is_terminated && left == 0) {
                return Ok(Datum::Integer((left - right).signum()));
            }
        }
        Ok(Datum::Integer(0))
    }
}
