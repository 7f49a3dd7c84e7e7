//! Defaulted comparisons, \[class.compare\].

use usn_base::{Code, Operator};
use usn_model::{Answer, Builtin, Decl, DeclFlags, FunctionType, Name, Quals, Type, attempt};
use usn_syntax::index::Key;

use super::implicit;
use crate::classes::{self, ClassBody};
use crate::context::{Few, Sema, Site};
use crate::value::{self, Operand};
use crate::{decls, expr, functions, lookup, types};

/// From the strongest to the weakest.
const CATEGORIES: [&str; 3] = ["strong_ordering", "weak_ordering", "partial_ordering"];

/// The `==` that a defaulted `<=>` brings along, if the class declares none.
pub(crate) fn implicit_equality<'a>(sema: &Sema<'a>, body: &'a ClassBody<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let named = |operator| body.index.named(Key::Operator(operator));
    if named(Operator::Equal).next().is_some()
        || !named(Operator::Spaceship).any(|(_, entry)| decls::is_defaulted_entry(sema, entry))
    {
        return Ok(None);
    }
    let declare = || {
        let other = sema
            .store
            .lvalue_reference(sema.store.qualified(types::class_type(sema, body.class), Quals::CONST));
        let flags = DeclFlags::IMPLICIT | DeclFlags::DEFAULTED | DeclFlags::INLINE | DeclFlags::CONSTEXPR;
        let function = implicit::implicit_function(
            sema,
            Name::Operator(Operator::Equal),
            body.scope(),
            sema.builtin(Builtin::Bool),
            &[other],
            flags,
        );
        sema.info(function).signature.set(sema.alloc(FunctionType {
            quals: Quals::CONST,
            ..*functions::signature(sema, function)?
        }));
        Ok(function)
    };
    sema.special.equalities.get_reentrant(body.class, declare).map(Some)
}

/// Whether it is a defaulted `==` of a class with a subobject that cannot be compared, \[class.eq\].
pub(super) fn is_deleted_equality<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    if function.name != Name::Operator(Operator::Equal) || !function.has(DeclFlags::DEFAULTED) {
        return Ok(false);
    }
    let other = functions::signature(sema, function)?.parameters.first();
    let Some(class) = other.and_then(|other| other.without_reference().class()) else {
        return Ok(false);
    };
    let compare = || {
        let site = Site {
            scope: implicit::member_scope(sema, class)?,
            at: function.at,
        };
        for part in classes::bases(sema, class)?
            .iter()
            .map(|base| base.class)
            .chain(classes::fields(sema, class)?.iter().copied())
        {
            let ty = types::of_decl(sema, part)?.innermost_element();
            if ty.is_reference() {
                return sema.ill(part.at, "the reference `{}` is not compared", part);
            }
            let constant = sema.store.lvalue_reference(sema.store.qualified(ty, Quals::CONST));
            let operand = Operand::Expr(value::opaque(sema, constant, site.at));
            expr::binary(sema, Operator::Equal, operand, operand, site)?;
        }
        Ok(())
    };
    let compute = || Ok(attempt(sema.substituting(function, function.at, compare))?.is_none());
    sema.special.deleted_equalities.get(function, || Ok(false), compute)
}

/// The result of a defaulted `<=>`: the weakest that its subobjects give.
pub(crate) fn comparison_category<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Type<'a>> {
    let site = Site {
        scope: sema.info(function).scope,
        at: function.at,
    };
    let Some(class) = functions::signature(sema, function)?
        .parameters
        .first()
        .and_then(|other| other.without_reference().class())
    else {
        return sema.gap(site.at, "the result of a defaulted `{}` is not deduced", function);
    };
    let mut categories = Few::new();
    for name in CATEGORIES {
        let Some(category) = lookup::in_std(sema, name)? else {
            return sema.fatal(Code::Undeclared, site.at, "`<=>` needs <compare>", ());
        };
        categories.push(types::of_decl(sema, category)?);
    }
    let mut weakest = 0;
    for part in classes::bases(sema, class)?
        .iter()
        .map(|base| base.class)
        .chain(classes::fields(sema, class)?.iter().copied())
    {
        let operand = Operand::Expr(value::opaque(
            sema,
            sema.store.lvalue_reference(
                sema.store
                    .qualified(types::of_decl(sema, part)?.innermost_element(), Quals::CONST),
            ),
            site.at,
        ));
        let result = expr::binary(sema, Operator::Spaceship, operand, operand, site)?
            .ty
            .bare();
        let Some(rank) = categories.iter().position(|&category| category == result) else {
            return sema.ill(site.at, "`{}` is no comparison category", result);
        };
        weakest = weakest.max(rank);
    }
    Ok(categories[weakest])
}
