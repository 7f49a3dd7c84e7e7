//! From what was deduced to a template's arguments: the types of values, and defaults, \[temp.deduct.general\].

use super::deduction::integer_type;
use super::{Deducer, Leeway, Template};
use crate::prelude::*;

impl<'a> Deducer<'_, 'a> {
    /// `template <class T, T v>` takes `T` from the type of `v` too, and that must agree with what else gives `T`.
    pub fn types_of_integers(&mut self, template: &'a Template<'a>) -> Answer<'a, bool> {
        if self.sema.dialect.standard < 2017 {
            return Ok(true);
        }
        for (index, ty) in self.integer_types.clone() {
            if let ParameterKind::Value(declared) = self.sema.template_parameters(template)?[index].kind
                && let TypeKind::Param(param) = declared.kind
                && param.depth == self.depth
                && !self.formals[param.index as usize].is_pack
                && !self.ty(declared.bare(), ty, Leeway::empty())?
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
                return self
                    .sema
                    .ill(at, "an argument of type `{}` deduces no parameter of another type", ty);
            }
        }
        Ok(())
    }
}

impl<'a> Sema<'a> {
    /// Gives each deduced value its parameter's type, and fills in defaults.
    pub(super) fn complete_deduction(
        &self,
        template: &'a Template<'a>,
        slots: &[Option<Arg<'a>>],
        at: Pos,
    ) -> Answer<'a, Args<'a>> {
        let site = Site {
            scope: template.outer,
            at,
        };
        let mut args: Few<Arg<'a>> = Few::new();
        for (index, formal) in template.formals.iter().enumerate() {
            let slot = match slots[index] {
                None if !formal.is_pack && formal.default().is_none() => {
                    self.deduce_from_values(template, slots)?[index]
                }
                slot => slot,
            };
            args.push(match slot {
                Some(arg) if matches!(formal.kind(), None | Some(ast::TemplateParameterKind::Type { .. })) => arg,
                Some(Arg::Pack(elements)) => self.fit_pack(
                    template,
                    &args,
                    &elements
                        .iter()
                        .map(|&element| Written::Arg(element))
                        .collect::<Few<_>>(),
                    site,
                )?,
                Some(arg) => self.fit(
                    formal,
                    Written::Arg(arg),
                    || self.bind(template.outer, template.formals, self.slice(&args)),
                    site,
                )?,
                None => self.missing_argument(template, &args, site)?,
            });
        }
        Ok(self.slice(&args))
    }

    /// `template <class T, T v>` gets `T` from the type of `v`.
    fn deduce_from_values(
        &self,
        template: &'a Template<'a>,
        slots: &[Option<Arg<'a>>],
    ) -> Answer<'a, Few<Option<Arg<'a>>>> {
        let mut deducer = Deducer::new(self, template);
        deducer.slots = slots.into();
        for (index, slot) in slots.iter().enumerate() {
            if let Some(Arg::Value(constant) | Arg::Pack(&[Arg::Value(constant), ..])) = *slot
                && let ParameterKind::Value(declared) = self.template_parameters(template)?[index].kind
            {
                deducer.ty(declared, constant.ty, Leeway::empty())?;
            }
        }
        Ok(deducer.slots)
    }
}
