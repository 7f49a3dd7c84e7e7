//! `__builtin_invoke` and `__builtin_common_type`, by which libc++ asks for \[func.require\] and \[meta.trans.other\].

use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(super) fn invoke(&self, operands: &[Operand<'a>], site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let Some((&callee, arguments)) = operands.split_first() else {
            return self.ill(site.at, "there is nothing to invoke", ());
        };
        let callee = self.resolved(callee)?;
        let (TypeKind::MemberPointer { class, pointee }, [object, arguments @ ..]) = (callee.ty.kind, arguments) else {
            return self.call_value(callee, arguments, site);
        };
        let object = match self.resolved(*object)? {
            object if self.is_derived(class, object.ty)? => object,
            wrapper
                if let Some(template) = wrapper.ty.class().and_then(Decl::template)
                    && Some(template) == self.lookup_std("reference_wrapper")? =>
            {
                self.call_by_name(sym::GET, None, wrapper, true, site)?
            }
            pointer => self.unary(Operator::Star, Operand::Expr(pointer), false, site)?,
        };
        let member = self.binary(Operator::DotStar, Operand::Expr(object), Operand::Expr(callee), site)?;
        match arguments {
            _ if pointee.is_function() => self.call_value(member, arguments, site),
            [] => Ok(member),
            _ => self.ill(site.at, "a data member takes no arguments", ()),
        }
    }

    /// None if there is none. `trait_type` gives `common_type_t`, which a program may have specialized.
    pub(crate) fn common_type(
        &self,
        types: &[Type<'a>],
        trait_type: &dyn Fn(&[Type<'a>]) -> Answer<'a, Option<Type<'a>>>,
        site: Site<'a>,
    ) -> Answer<'a, Option<Type<'a>>> {
        let decayed = |ty: Type<'a>| self.store.decayed(ty.without_reference());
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
            let [then, otherwise] =
                [first, second].map(|ty| self.stand_in(if ty.is_void() { ty } else { adjust(ty) }, site.at));
            let chosen = self.probe(|| self.choose_between(self.boolean(false, site.at), then, otherwise, site))?;
            Ok(chosen.map(|chosen| decayed(chosen.ty)))
        };
        match conditional(&|ty| self.store.rvalue_reference(ty))? {
            None if self.is_cxx20() => {
                conditional(&|ty| self.store.lvalue_reference(self.store.qualified(ty, Quals::CONST)))
            }
            common => Ok(common),
        }
    }
}
