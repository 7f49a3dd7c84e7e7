//! The parameters of the aggregate deduction candidate, \[over.match.class.deduct\]: the type of the element that each
//! initializer is for. Braces are elided only where the class's arguments cannot change how.
//!
//! ```cpp
//! struct P { int x, y; }; template <class T, class U> struct A { P p; T t[2]; U u; };
//! A a{1, 2, 3L, 4L, 'c'};  // `p` and `t` take two initializers each, which gives `A<long, char>`
//! ```

use usn_model::{Answer, Bound, Decl, DeclFlags, ExprKind, Type, TypeKind};

use crate::classes::{self, ClassBody};
use crate::context::{Few, Sema, Site};
use crate::value::{Designator, List, Operand};
use crate::{init, types};

/// One parameter for each initializer, or a pack for the last ones.
pub(super) struct Parameters<'s, 'a> {
    sema: &'s Sema<'a>,
    site: Site<'a>,
    operands: &'a [Operand<'a>],
    is_braced: bool,
    pub types: Few<Type<'a>>,
    pub has_elided: bool,
}

/// None if the class has no elements for some of the initializers.
pub(super) fn parameters<'s, 'a>(
    sema: &'s Sema<'a>,
    body: &'a ClassBody<'a>,
    list: List<'a>,
    is_braced: bool,
    site: Site<'a>,
) -> Answer<'a, Option<Parameters<'s, 'a>>> {
    let mut parameters = Parameters {
        sema,
        site,
        operands: list.elements,
        is_braced,
        types: Few::new(),
        has_elided: false,
    };
    let is_element = |field: &&Decl<'a>| !field.is_padding();
    let fields = || Ok(classes::fields(sema, body.class)?.iter().filter(is_element));
    for &path in list.designators {
        let is_named =
            |field: &&Decl<'a>| matches!(*path, [Designator::Field(name)] if field.identifier() == Some(name));
        let Some(&field) = fields()?.find(is_named) else {
            return sema.gap(
                site.at,
                "deducing class arguments from these designators is not supported",
                (),
            );
        };
        parameters.add_whole(types::of_decl(sema, field)?);
    }
    let mut elements: Few<_> = classes::base_types(sema, body, |_| Ok(true))?
        .iter()
        .map(|base| base.0)
        .collect();
    for &field in fields()?.take(if body.class.has(DeclFlags::UNION) {
        1
    } else {
        usize::MAX
    }) {
        elements.push(types::of_decl(sema, field)?);
    }
    for (index, &element) in elements.iter().enumerate() {
        match element.kind {
            TypeKind::Expansion(_) if index + 1 < elements.len() => {}
            TypeKind::Expansion(_) => {
                parameters.types.push(element);
                return Ok(Some(parameters));
            }
            _ => parameters.add(element)?,
        }
    }
    Ok(parameters.rest().is_empty().then_some(parameters))
}

impl<'a> Parameters<'_, 'a> {
    fn rest(&self) -> &'a [Operand<'a>] {
        &self.operands[self.types.len()..]
    }

    /// Adds the parameters for one element, unless the initializers are used up.
    #[usn_base::recursive]
    fn add(&mut self, ty: Type<'a>) -> Answer<'a, ()> {
        match (self.rest(), ty.kind) {
            ([], _) => {}
            (rest, _) if self.is_braced && !ty.is_dependent => {
                let count = init::initializers_taken(self.sema, ty, List::new(rest, self.site.at), self.site)?;
                self.has_elided |= count > 1;
                self.types.extend(std::iter::repeat_n(ty, count));
            }
            // Clang elides the braces here, and the standard does not.
            (&[first @ Operand::Expr(_), ..], TypeKind::Array(_, Bound::Fixed(_)))
                if ty.is_dependent && is_whole_array(first) =>
            {
                let message = "deducing the elements of `{}` from a string literal is not supported";
                return self.sema.gap(self.site.at, message, ty);
            }
            (&[first, ..], TypeKind::Array(element, Bound::Fixed(length)))
                if self.is_braced && !is_whole_array(first) =>
            {
                self.has_elided = true;
                for _ in 0..length.min(self.rest().len() as u64) {
                    self.add(element)?;
                }
            }
            _ => self.add_whole(ty),
        }
        Ok(())
    }

    fn add_whole(&mut self, ty: Type<'a>) {
        self.types.push(match self.rest()[0] {
            _ if !ty.is_array() => ty,
            first if is_whole_array(first) => self.sema.const_reference(ty),
            _ => self.sema.store.decayed(ty),
        });
    }
}

fn is_whole_array(operand: Operand<'_>) -> bool {
    matches!(operand, Operand::List(_)) || operand.expr().is_some_and(|it| matches!(it.kind, ExprKind::String(_)))
}
