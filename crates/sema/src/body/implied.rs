//! The calls that a definition makes with no expression in the text.

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// What a special member does to its subobjects; for a constructor, also what its mem-initializers say.
    pub(crate) fn implied_operations(&self, function: Decl<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
        let is_defined =
            || Ok(function.has(DeclFlags::DEFAULTED | DeclFlags::IMPLICIT) || self.definition(function)?.is_some());
        let has_operations = match function.name {
            _ if !function.is_method() || function.has(DeclFlags::DELETED) => false,
            Name::Constructor if is_defined()? => {
                let value = |&(MemberInit::Delegate(value)
                             | MemberInit::Base(_, value)
                             | MemberInit::Field(_, value)): &_| value;
                return Ok(self.member_initializers(function)?.iter().map(value).collect());
            }
            Name::Destructor => is_defined()? && !function.class().is_some_and(|class| class.has(DeclFlags::UNION)),
            Name::Operator(Operator::Assign) => is_defined()? && function.has(DeclFlags::DEFAULTED),
            _ => false,
        };
        let operations = if has_operations {
            attempt(self.subobject_operations(function))?
        } else {
            None
        };
        Ok(Few::from_slice(operations.unwrap_or_default()))
    }

    /// A virtual destructor also serves `delete`, \[class.dtor\].
    pub(crate) fn implied_deallocation(&self, destructor: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        let is_defined = destructor.has(DeclFlags::DEFAULTED) || self.definition(destructor)?.is_some();
        match destructor.class() {
            Some(class) if is_defined && self.is_virtual(destructor)? => self.deallocation(
                class,
                false,
                Site {
                    scope: self.member_scope(class)?,
                    at: destructor.at,
                },
            ),
            _ => Ok(None),
        }
    }

    /// What a defaulted `==` or `<=>` does to the subobjects of class type, \[class.compare.default\].
    pub(crate) fn implied_comparisons(&self, function: Decl<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
        let mut comparisons = Few::new();
        if let Name::Operator(operator @ (Operator::Equal | Operator::Spaceship)) = function.name
            && function.has(DeclFlags::DEFAULTED)
            && let Some(class) = self
                .signature(function)?
                .parameters
                .first()
                .and_then(|other| other.without_reference().class())
        {
            let site = Site {
                scope: self.info(function).scope,
                at: function.at,
            };
            for part in self
                .bases(class)?
                .iter()
                .map(|base| base.class)
                .chain(self.fields(class)?.iter().copied())
            {
                let ty = self
                    .store
                    .qualified(self.type_of(part)?.innermost_element(), Quals::CONST);
                if ty.is_class() {
                    let operand = Operand::Expr(self.stand_in(self.store.lvalue_reference(ty), site.at));
                    comparisons.extend(attempt(self.binary(operator, operand, operand, site))?);
                }
            }
        }
        Ok(comparisons)
    }

    /// The calls of `get` that a declaration of structured bindings makes, \[dcl.struct.bind\].
    pub(crate) fn bound_values(&self, declaration: Span, scope: Scope<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
        let mut values = Few::new();
        for &binding in self
            .local_decls(declaration, scope)?
            .iter()
            .filter(|decl| decl.kind == DeclKind::Binding)
        {
            if let ExprKind::Variable(reference) = self.binding(binding)?.0.kind
                && let Source::Hidden(value) = self.info(reference).source
            {
                values.push(value);
            }
        }
        Ok(values)
    }

    /// What initializes the variable of a range-based `for`, or that of a handler.
    pub(crate) fn implied_value(&self, variable: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        let info = self.info(variable);
        match info.source {
            Source::RangeElement(..) => self.initializer(variable),
            _ => self.caught_value(
                self.type_of(variable)?,
                Site {
                    scope: info.scope,
                    at: variable.at,
                },
            ),
        }
    }

    /// The copy that a handler makes of an exception, whether or not it names it, \[except.handle\].
    pub(crate) fn caught_value(&self, ty: Type<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        if !ty.is_class() {
            return Ok(None);
        }
        let thrown = Operand::Expr(self.stand_in(self.store.lvalue_reference(ty.bare()), site.at));
        self.initialize(ty, thrown, Style::Copy, site).map(Some)
    }
}
