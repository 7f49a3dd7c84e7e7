//! From what was deduced to a template's arguments, \[temp.deduct.general\]: each value is converted to its parameter's
//! type, a type may follow from a value, and defaults fill in the rest.
//!
//! ```cpp
//! template <long> struct A {}; template <class T, T v> T f(A<v>);
//! long n = f(A<1>{});  // `T` is `long`, from the type of `v`
//! ```

use usn_base::Pos;
use usn_model::{Answer, Arg, Args, ParameterKind, TypeKind, flattened};

use super::matching::{Deducer, DeductionFlags, integer_type};
use crate::context::{Few, Sema, Site};
use crate::templates::{self, Template, Written};

impl<'a> Deducer<'_, 'a> {
    /// `template <class T, T v>` takes `T` from the type of `v` too, and that must agree with what else gives `T`.
    pub fn types_of_integers(&mut self, template: &'a Template<'a>) -> Answer<'a, bool> {
        if self.sema.dialect.standard < 2017 {
            return Ok(true);
        }
        for (index, ty) in self.integer_types.clone() {
            if let ParameterKind::Value(declared) = templates::template_parameters(self.sema, template)?[index].kind
                && let TypeKind::Param(param) = declared.kind
                && param.depth == self.depth
                && !self.formals[param.index as usize].is_pack
                && !self.ty(declared.bare(), ty, DeductionFlags::empty())?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A function's parameter must have the type of the argument that it is deduced from, \[temp.deduct.type\]. Clang
    /// does not hold a partial specialization to that.
    pub fn check_integer_types(&self, args: &[Arg<'a>], at: Pos) -> Answer<'a, ()> {
        for &(index, ty) in &self.integer_types {
            if !flattened(&args[index..=index]).any(|arg| integer_type(arg).is_none_or(|own| own == ty)) {
                let message = "an argument of type `{}` deduces no parameter of another type";
                return self.sema.ill(at, message, ty);
            }
        }
        Ok(())
    }
}

/// Gives each deduced value its parameter's type, and fills in defaults.
pub(crate) fn complete_deduction<'a>(
    sema: &Sema<'a>,
    template: &'a Template<'a>,
    slots: &[Option<Arg<'a>>],
    at: Pos,
) -> Answer<'a, Args<'a>> {
    let site = Site::new(template.outer, at);
    let mut args: Few<Arg<'a>> = Few::new();
    for (index, formal) in template.formals.iter().enumerate() {
        let slot = match slots[index] {
            None if !formal.is_pack && formal.default().is_none() => deduce_from_values(sema, template, slots)?[index],
            slot => slot,
        };
        args.push(match slot {
            Some(arg) if formal.is_type() => arg,
            Some(Arg::Pack(elements)) => {
                let elements: Few<_> = elements.iter().copied().map(Written::Arg).collect();
                templates::convert_pack(sema, template, &args, &elements, site)?
            }
            Some(arg) => {
                let bound = || template.bind(sema, sema.slice(&args));
                templates::convert_argument(sema, formal, Written::Arg(arg), bound, site)?
            }
            None => templates::missing_argument(sema, template, &args, site)?,
        });
    }
    Ok(sema.slice(&args))
}

/// `template <class T, T v>` gets `T` from the type of `v`.
fn deduce_from_values<'a>(
    sema: &Sema<'a>,
    template: &'a Template<'a>,
    slots: &[Option<Arg<'a>>],
) -> Answer<'a, Few<Option<Arg<'a>>>> {
    let mut deducer = Deducer::new(sema, template);
    deducer.slots = slots.into();
    for (index, slot) in slots.iter().enumerate() {
        if let Some(Arg::Value(constant) | Arg::Pack(&[Arg::Value(constant), ..])) = *slot
            && let ParameterKind::Value(declared) = templates::template_parameters(sema, template)?[index].kind
        {
            deducer.ty(declared, constant.ty, DeductionFlags::empty())?;
        }
    }
    Ok(deducer.slots)
}
