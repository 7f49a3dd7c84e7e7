//! \[func.require\] and \[meta.trans.other\]: `__builtin_invoke` and `__builtin_common_type`, which libc++ builds on.
//!
//! ```cpp
//! struct S { int n; };
//! int get(S *s) { return __builtin_invoke(&S::n, s); }  // `(*s).*&S::n`
//! ```

use usn_base::{Operator, sym};
use usn_model::{Answer, Decl, Type, TypeKind};

use crate::context::{ExprResult, Sema, Site};
use crate::value::{self, Operand};
use crate::{classes, expr, lookup};

pub(super) fn invoke<'a>(sema: &Sema<'a>, operands: &[Operand<'a>], site: Site<'a>) -> ExprResult<'a> {
    let Some((&callee, arguments)) = operands.split_first() else {
        return sema.ill(site.at, "there is nothing to invoke", ());
    };
    let callee = expr::resolved(sema, callee)?;
    let (TypeKind::MemberPointer { class, pointee }, [object, arguments @ ..]) = (callee.ty.kind, arguments) else {
        return expr::call_value(sema, callee, arguments, site);
    };
    let object = match expr::resolved(sema, *object)? {
        object if classes::is_derived(sema, class, object.ty)? => object,
        wrapper
            if let Some(template) = wrapper.ty.class().and_then(Decl::template)
                && Some(template) == lookup::in_std(sema, "reference_wrapper")? =>
        {
            expr::call_by_name(sema, sym::GET, None, wrapper, true, site)?
        }
        pointer => expr::unary(sema, Operator::Star, Operand::Expr(pointer), false, site)?,
    };
    let member = expr::binary(sema, Operator::DotStar, object.into(), callee.into(), site)?;
    match arguments {
        _ if pointee.is_function() => expr::call_value(sema, member, arguments, site),
        [] => Ok(member),
        _ => sema.ill(site.at, "a data member takes no arguments", ()),
    }
}

/// None if there is none. `trait_type` gives `common_type_t`, which a program may have specialized.
pub(super) fn common_type<'a>(
    sema: &Sema<'a>,
    types: &[Type<'a>],
    trait_type: &dyn Fn(&[Type<'a>]) -> Answer<'a, Option<Type<'a>>>,
    site: Site<'a>,
) -> Answer<'a, Option<Type<'a>>> {
    let decayed = |ty: Type<'a>| sema.store.decayed(ty.without_reference());
    let (first, second) = match *types {
        [] => return Ok(None),
        [only] => return trait_type(&[only, only]),
        [first, second] if decayed(first) != first || decayed(second) != second => {
            return trait_type(&[decayed(first), decayed(second)]);
        }
        [first, second] => (first, second),
        [first, ref rest @ ..] => {
            return rest.iter().try_fold(Some(first), |common, &next| {
                common.map_or(Ok(None), |common| trait_type(&[common, next]))
            });
        }
    };
    let conditional = |adjust: &dyn Fn(Type<'a>) -> Type<'a>| {
        let operand = |ty: Type<'a>| value::opaque(sema, if ty.is_void() { ty } else { adjust(ty) }, site.at);
        let test = value::boolean(sema, false, site.at);
        let chosen = sema.probe(|| expr::choose_between(sema, test, (operand(first), operand(second)), site))?;
        Ok(chosen.map(|chosen| decayed(chosen.ty)))
    };
    match conditional(&|ty| sema.store.rvalue_reference(ty))? {
        None if sema.is_cxx20() => conditional(&|ty| sema.const_reference(ty)),
        common => Ok(common),
    }
}
