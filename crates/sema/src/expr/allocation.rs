//! `new` and `delete`, \[expr.new\] and \[expr.delete\].

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// The operands are the call of a declared allocation function, if there is one, and the initialization.
    pub(super) fn new_expression(&self, new: &'a ast::New<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let scope = site.scope;
        let (declared, length) = match new.ty.declarator.derivations {
            [derivations @ .., ast::Derivation::Array(length)] => {
                let element = self.declared_type(
                    new.ty.specifiers,
                    &ast::Declarator {
                        derivations,
                        ..new.ty.declarator
                    },
                    scope,
                )?;
                (
                    self.store.ty(TypeKind::Array(element, Bound::Variable)),
                    length
                        .map(|length| self.integer_operand(self.expr(length, scope)?, scope))
                        .transpose()?,
                )
            }
            _ => (self.read_type(new.ty, scope)?, None),
        };
        let operands = match new.arguments {
            Some(elements) if new.is_braced => Few::from_slice(&[self.list(elements, site)?]),
            arguments => self.operands(arguments.unwrap_or_default(), scope)?,
        };
        let ty = self.deduce_placeholder(declared, &operands, Style::Direct, site)?;
        let object = ty.element().unwrap_or(ty);
        if !object.is_object() || self.is_probing.get() && self.is_abstract(object)? {
            return self.ill(site.at, "`{}` cannot be made with `new`", ty);
        }
        self.require_complete(object, site.at)?;
        let value = match (new.arguments, &operands[..]) {
            (None, _) if self.is_probing.get() && self.needs_initializer(ty)? => {
                return self.ill(site.at, "`{}` needs an initializer", ty);
            }
            (None, _) => self.default_initialize(ty, site)?,
            (_, &[list @ Operand::List(List { elements, .. })]) if new.is_braced => self.initialize(
                if ty.is_array() {
                    self.store.array(object, elements.len() as u64)
                } else {
                    ty
                },
                list,
                Style::Direct,
                site,
            )?,
            _ => self.construct(ty, &operands, Style::Direct, site)?,
        };
        let parts = [
            self.allocation(new, ty, site)?,
            length.map(|length| self.prvalue(length)),
            Some(value),
        ];
        let made = self.runtime(
            sym::NEW,
            &parts.into_iter().flatten().collect::<Few<_>>(),
            self.store.pointer(object),
            site.at,
        );
        // The memory is given back if the initialization throws.
        let class = ty
            .innermost_element()
            .class()
            .filter(|_| !new.is_global && new.placement.is_empty());
        let cleanup = class.map_or(Ok(None), |class| self.deallocation(class, ty.is_array(), site))?;
        Ok(cleanup.map_or(made, |cleanup| self.after(cleanup, made)))
    }

    /// None for the function that every unit has without declaring it.
    fn allocation(&self, new: &'a ast::New<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        let key = Key::Operator(if ty.is_array() {
            Operator::NewArray
        } else {
            Operator::New
        });
        let mut functions = match ty.innermost_element().class().filter(|_| !new.is_global) {
            Some(class) => self.lookup_member(class, key, Wanted::Any, site.at)?.functions(),
            None => &[],
        };
        if functions.is_empty() {
            if new.placement.is_empty() {
                return Ok(None);
            }
            functions = self
                .lookup_in_namespace(
                    self.global.owner,
                    key,
                    if site.scope.is_templated { Pos::MAX } else { site.at },
                    Wanted::Any,
                )?
                .functions();
        }
        let mut operands = self.operands(new.placement, site.scope)?;
        operands.insert(0, Operand::Expr(self.stand_in(self.size_type(), site.at)));
        self.call_overloads(&Overloads::new(functions, key, site), &operands, false)
            .map(Some)
    }

    pub(super) fn delete_expression(
        &self,
        operand: &'a Expr<'a>,
        is_array: bool,
        is_global: bool,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let pointer = self.contextually_convert(operand, Type::is_pointer, site)?;
        let Some(pointee) = pointer
            .ty
            .pointee()
            .filter(|pointee| pointee.is_object() || !self.is_probing.get())
        else {
            return self.ill(site.at, "`{}` cannot be deleted", operand.ty);
        };
        let mut parts = Few::from_slice(&[pointer]);
        if let Some(class) = pointee.innermost_element().class()
            && self.is_complete(class)?
        {
            parts.push(self.destruction(class, site)?);
            parts.extend(if is_global {
                None
            } else {
                self.deallocation(class, is_array, site)?
            });
        }
        Ok(self.runtime(sym::DELETE, &parts, self.builtin(Builtin::Void), site.at))
    }

    /// A use of the class's own deallocation function. The one without a size is preferred, \[expr.delete\].
    pub(crate) fn deallocation(
        &self,
        class: Decl<'a>,
        is_array: bool,
        site: Site<'a>,
    ) -> Answer<'a, Option<&'a Expr<'a>>> {
        let key = Key::Operator(if is_array {
            Operator::DeleteArray
        } else {
            Operator::Delete
        });
        let own = self.lookup_member(class, key, Wanted::Any, site.at)?.functions();
        let usual = own.iter().filter(|function| function.kind == DeclKind::Function);
        let counted = usual.map(|&function| Ok((self.signature(function)?.parameters.len(), function)));
        let Some((_, function)) = counted
            .collect::<Answer<Few<_>>>()?
            .into_iter()
            .min_by_key(|(count, _)| *count)
        else {
            return Ok(None);
        };
        self.check_usable(function, Some(class), site)?;
        Ok(Some(self.typed(
            ExprKind::Uses(function),
            self.builtin(Builtin::Void),
            site.at,
        )))
    }
}
