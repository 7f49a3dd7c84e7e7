//! Defaulted comparisons, \[class.compare\].

use super::ClassBody;
use crate::prelude::*;

/// From the strongest to the weakest.
const CATEGORIES: [&str; 3] = ["strong_ordering", "weak_ordering", "partial_ordering"];

impl<'a> Sema<'a> {
    /// The `==` that a defaulted `<=>` brings along, if the class declares none.
    pub(crate) fn implicit_equality(&self, body: &'a ClassBody<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let named = |operator| body.index.named(Key::Operator(operator));
        if named(Operator::Equal).next().is_some()
            || !named(Operator::Spaceship).any(|(_, entry)| self.is_defaulted_entry(entry))
        {
            return Ok(None);
        }
        let declare = || {
            let other = self
                .store
                .lvalue_reference(self.store.qualified(self.class_type(body.class), Quals::CONST));
            let flags = DeclFlags::IMPLICIT | DeclFlags::DEFAULTED | DeclFlags::INLINE | DeclFlags::CONSTEXPR;
            let function = self.implicit_function(
                Name::Operator(Operator::Equal),
                body.scope(),
                self.builtin(Builtin::Bool),
                &[other],
                flags,
            );
            self.info(function).signature.set(self.alloc(FunctionType {
                quals: Quals::CONST,
                ..*self.signature(function)?
            }));
            Ok(function)
        };
        self.classes.equalities.get_reentrant(body.class, declare).map(Some)
    }

    /// Whether it is a defaulted `==` of a class with a subobject that cannot be compared, \[class.eq\].
    pub(crate) fn is_deleted_equality(&self, function: Decl<'a>) -> Answer<'a, bool> {
        if function.name != Name::Operator(Operator::Equal) || !function.has(DeclFlags::DEFAULTED) {
            return Ok(false);
        }
        let other = self.signature(function)?.parameters.first();
        let Some(class) = other.and_then(|other| other.without_reference().class()) else {
            return Ok(false);
        };
        let compare = || {
            let site = Site {
                scope: self.member_scope(class)?,
                at: function.at,
            };
            for part in self
                .bases(class)?
                .iter()
                .map(|base| base.class)
                .chain(self.fields(class)?.iter().copied())
            {
                let ty = self.type_of(part)?.innermost_element();
                if ty.is_reference() {
                    return self.ill(part.at, "the reference `{}` is not compared", part);
                }
                let constant = self.store.lvalue_reference(self.store.qualified(ty, Quals::CONST));
                let operand = Operand::Expr(self.stand_in(constant, site.at));
                self.binary(Operator::Equal, operand, operand, site)?;
            }
            Ok(())
        };
        let compute = || Ok(attempt(self.substituting(function, function.at, compare))?.is_none());
        self.classes.deleted_equalities.get(function, || Ok(false), compute)
    }

    /// The result of a defaulted `<=>`: the weakest that its subobjects give.
    pub(crate) fn comparison_category(&self, function: Decl<'a>) -> Answer<'a, Type<'a>> {
        let site = Site {
            scope: self.info(function).scope,
            at: function.at,
        };
        let Some(class) = self
            .signature(function)?
            .parameters
            .first()
            .and_then(|other| other.without_reference().class())
        else {
            return self.gap(site.at, "the result of a defaulted `{}` is not deduced", function);
        };
        let mut categories = Few::new();
        for name in CATEGORIES {
            let Some(category) = self.lookup_std(name)? else {
                return self.fatal(Code::Undeclared, site.at, "`<=>` needs <compare>", ());
            };
            categories.push(self.type_of(category)?);
        }
        let mut weakest = 0;
        for part in self
            .bases(class)?
            .iter()
            .map(|base| base.class)
            .chain(self.fields(class)?.iter().copied())
        {
            let operand = Operand::Expr(
                self.stand_in(
                    self.store.lvalue_reference(
                        self.store
                            .qualified(self.type_of(part)?.innermost_element(), Quals::CONST),
                    ),
                    site.at,
                ),
            );
            let result = self.binary(Operator::Spaceship, operand, operand, site)?.ty.bare();
            let Some(rank) = categories.iter().position(|&category| category == result) else {
                return self.ill(site.at, "`{}` is no comparison category", result);
            };
            weakest = weakest.max(rank);
        }
        Ok(categories[weakest])
    }
}
