//! An overload set with no call, \[over.over\].

use std::cmp::Ordering;

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// The function, or its address, that initializes this type.
    pub(crate) fn select_overload(
        &self,
        overloads: &'a Overloads<'a>,
        target: Type<'a>,
    ) -> Answer<'a, Option<&'a Expr<'a>>> {
        let wanted = match target.without_reference().kind {
            TypeKind::Pointer(pointee) | TypeKind::MemberPointer { pointee, .. } => pointee.function(),
            TypeKind::Function(function) => Some(function),
            _ => None,
        };
        let function = match wanted {
            Some(wanted) => self.function_of_type(overloads, wanted, target.without_reference().is_member_pointer())?,
            None => self.sole_function(overloads)?,
        };
        function
            .map(|function| self.function_expr(function, overloads))
            .transpose()
    }

    fn function_of_type(
        &self,
        overloads: &'a Overloads<'a>,
        wanted: &FunctionType<'a>,
        is_method: bool,
    ) -> Answer<'a, Option<Decl<'a>>> {
        let mut matches = Few::new();
        for function in self.overload_members(overloads, Some(wanted))? {
            let own = self.signature(function)?;
            if function.is_method() == is_method
                && own.has_parameters_of(wanted)
                && self.result_type(function)? == wanted.result
            {
                matches.push(function);
            }
        }
        self.most_specialized_function(&self.preferred(&matches, overloads.site.scope)?)
    }

    /// The one function that the set stands for when no type is wanted of it.
    pub(crate) fn sole_function(&self, overloads: &'a Overloads<'a>) -> Answer<'a, Option<Decl<'a>>> {
        if overloads.explicit.is_none()
            && overloads
                .functions
                .iter()
                .any(|function| function.kind == DeclKind::FunctionTemplate)
        {
            return Ok(None);
        }
        Ok(
            match self.preferred(&self.overload_members(overloads, None)?, overloads.site.scope)?[..] {
                [only] => Some(only),
                ref all @ [first, ..] if all.iter().all(|function| function.has(DeclFlags::C_LINKAGE)) => Some(first),
                _ => None,
            },
        )
    }

    /// Each function once, with templates deduced.
    fn overload_members(
        &self,
        overloads: &'a Overloads<'a>,
        wanted: Option<&FunctionType<'a>>,
    ) -> Answer<'a, Few<Decl<'a>>> {
        let mut members = Few::new();
        for &declared in overloads.functions {
            let function = match declared.kind {
                DeclKind::FunctionTemplate => {
                    self.deduce_from_type(declared, overloads.explicit, wanted, overloads.site)?
                }
                _ if overloads.explicit.is_some() => None,
                _ => self
                    .meets_trailing_requires(declared, || self.info(declared).scope)?
                    .then_some(declared),
            };
            if let Some(function) = function
                .map(|function| self.first_declaration(function))
                .transpose()?
                .filter(|function| !members.contains(function))
            {
                members.push(function);
            }
        }
        Ok(members)
    }

    /// Among functions of one type.
    pub(crate) fn most_specialized_function(&self, matches: &[Decl<'a>]) -> Answer<'a, Option<Decl<'a>>> {
        let beats = |own: Decl<'a>, other: Decl<'a>| match (own.template(), other.template()) {
            _ if self.first_declaration(own)? == self.first_declaration(other)? => Ok(true),
            (Some(own), Some(other)) => Ok(self.order_by_whole_type(own, other)? == Some(Ordering::Greater)),
            (None, None) => Ok(own.has(DeclFlags::C_LINKAGE)
                || self.order_by_constraints(&self.constraints_of(own)?, &self.constraints_of(other)?)?
                    == Some(Ordering::Greater)),
            (own, _) => Ok(own.is_none()),
        };
        'candidates: for &own in matches {
            for &other in matches {
                if !beats(own, other)? {
                    continue 'candidates;
                }
            }
            return self.first_declaration(own).map(Some);
        }
        Ok(None)
    }
}
