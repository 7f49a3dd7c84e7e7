//! Defaulted comparisons, \[class.compare\]: the implicit `==`, when one is deleted, and the result of `<=>`.
//!
//! ```cpp
//! #include <compare>
//! struct A { int n; float x; auto operator<=>(const A &) const = default; };  // a partial ordering, and an `==`
//! ```

use usn_base::Operator;
use usn_model::{Answer, Decl, DeclFlags, FunctionType, Name, Quals, Type, attempt};
use usn_syntax::index::Key;

use super::implicit;
use crate::classes::ClassBody;
use crate::context::{ExprResult, Few, Sema, Site};
use crate::value::{self, Operand};
use crate::{decls, expr, functions, types};

/// From the strongest to the weakest.
const CATEGORIES: [&str; 3] = ["strong_ordering", "weak_ordering", "partial_ordering"];

/// The `==` that a defaulted `<=>` declares implicitly, if the class declares none, \[class.compare.default\].
pub(crate) fn implicit_equality<'a>(sema: &Sema<'a>, body: &'a ClassBody<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let named = |operator| body.index.named(Key::Operator(operator));
    if named(Operator::Equal).next().is_some()
        || !named(Operator::Spaceship).any(|(_, entry)| decls::is_defaulted_entry(sema, entry))
    {
        return Ok(None);
    }
    let declare = || {
        let other = sema.const_reference(types::class_type(sema, body.class));
        let (name, mut signature) = (
            Name::Operator(Operator::Equal),
            FunctionType::new(sema.bool(), sema.slice(&[other])),
        );
        signature.quals = Quals::CONST;
        Ok(implicit::implicit_function(
            sema,
            name,
            body.scope(),
            signature,
            implicit::IMPLICIT,
        ))
    };
    sema.special.equalities.get_reentrant(body.class, declare).map(Some)
}

/// Whether it is a defaulted `==` of a class with a subobject that cannot be compared, \[class.eq\].
pub(super) fn is_deleted_equality<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    if function.name != Name::Operator(Operator::Equal) || !function.has(DeclFlags::DEFAULTED) {
        return Ok(false);
    }
    let Some(class) = compared_class(sema, function)? else {
        return Ok(false);
    };
    let compare = || {
        let site = Site::new(implicit::member_scope(sema, class)?, function.at);
        for part in sema.program().subobjects(class)? {
            let ty = types::of_decl(sema, part)?.innermost_element();
            if ty.is_reference() {
                return sema.ill(part.at, "the reference `{}` is not compared", part);
            }
            compare_constants(sema, Operator::Equal, ty, site)?;
        }
        Ok(())
    };
    let compute = || Ok(attempt(sema.substituting(function, function.at, compare))?.is_none());
    sema.special.deleted_equalities.get(function, || Ok(false), compute)
}

/// The result of a defaulted `<=>`: the weakest that its subobjects give, \[class.spaceship\].
pub(crate) fn comparison_category<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Type<'a>> {
    let site = sema.site_of(function);
    let Some(class) = compared_class(sema, function)? else {
        return sema.gap(site.at, "the result of a defaulted `{}` is not deduced", function);
    };
    let mut categories = Few::new();
    for name in CATEGORIES {
        categories.push(expr::ordering_type(sema, name, site.at)?);
    }
    let mut weakest = 0;
    for part in sema.program().subobjects(class)? {
        let ty = types::of_decl(sema, part)?.innermost_element();
        let result = compare_constants(sema, Operator::Spaceship, ty, site)?.ty.bare();
        let Some(rank) = categories.iter().position(|&category| category == result) else {
            return sema.ill(site.at, "`{}` is no comparison category", result);
        };
        weakest = weakest.max(rank);
    }
    Ok(categories[weakest])
}

fn compared_class<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let first = functions::signature(sema, function)?.parameters.first();
    Ok(first.and_then(|first| first.without_reference().class()))
}

/// Compares two `const` lvalues of a type.
fn compare_constants<'a>(sema: &Sema<'a>, operator: Operator, ty: Type<'a>, site: Site<'a>) -> ExprResult<'a> {
    let operand = Operand::Expr(value::opaque(sema, sema.const_reference(ty), site.at));
    expr::binary(sema, operator, operand, operand, site)
}
