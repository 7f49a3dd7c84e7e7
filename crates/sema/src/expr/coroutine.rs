//! `co_await`, `co_yield` and `co_return`: the calls that each makes of the promise and the awaiter, \[expr.await\].
//!
//! The body of a coroutine also makes its promise and its result, \[dcl.fct.def.coroutine\]. Those calls go with each
//! of the three, since nothing else tells a coroutine from a function.

use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(super) fn co_await(&self, operand: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let promise = self.promise(site)?;
        let operand = match self.has_member(promise, "await_transform", site)? {
            true => self.call_member(promise, "await_transform", &[Operand::Expr(operand)], site)?,
            false => operand,
        };
        Ok(self.after(
            self.coroutine_frame(promise, site)?,
            self.awaited(operand, promise, site)?,
        ))
    }

    pub(super) fn co_yield(&self, operand: Operand<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let promise = self.promise(site)?;
        let yielded = self.call_member(promise, "yield_value", &[operand], site)?;
        Ok(self.after(
            self.coroutine_frame(promise, site)?,
            self.awaited(yielded, promise, site)?,
        ))
    }

    pub(crate) fn co_return(&self, value: Option<&'a ast::Expr<'a>>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let promise = self.promise(site)?;
        let call = match value.map(|value| self.operand(value, site.scope)).transpose()? {
            None => self.call_member(promise, "return_void", &[], site)?,
            Some(Operand::Expr(value)) if value.ty.is_void() => {
                self.after(value, self.call_member(promise, "return_void", &[], site)?)
            }
            // A local is moved, [class.copy.elision].
            Some(Operand::Expr(
                local @ &Expr {
                    kind: ExprKind::Variable(variable),
                    ..
                },
            )) if variable.has(DeclFlags::AUTOMATIC) && !self.type_of(variable)?.is_lvalue_reference() => self
                .call_member(
                    promise,
                    "return_value",
                    &[Operand::Expr(self.with_category(local, Category::Xvalue))],
                    site,
                )?,
            Some(operand) => self.call_member(promise, "return_value", &[operand], site)?,
        };
        Ok(self.after(self.coroutine_frame(promise, site)?, call))
    }

    /// The object, if there is one, and the parameters.
    fn coroutine_arguments(&self, site: Site<'a>) -> Answer<'a, Few<Type<'a>>> {
        let (function, mut types) = (site.scope.owner, Few::new());
        let signature = self.signature(function)?;
        if let Some(class) = function.class().filter(|_| function.is_method()) {
            let object = self.store.qualified(self.class_type(class), signature.quals);
            let is_rvalue = signature.reference == Reference::Rvalue;
            types.push(if is_rvalue {
                self.store.rvalue_reference(object)
            } else {
                self.store.lvalue_reference(object)
            });
        }
        types.extend_from_slice(signature.parameters);
        Ok(types)
    }

    fn library_type(&self, name: &str, arguments: &[Type<'a>], site: Site<'a>) -> Answer<'a, Type<'a>> {
        let Some(template) = self.lookup_std(name)? else {
            return self.fatal(Code::Undeclared, site.at, "a coroutine needs <coroutine>", ());
        };
        let written: Few<_> = arguments.iter().map(|&ty| Written::Arg(Arg::Type(ty))).collect();
        self.specialized_type(TemplateName::Decl(template), &written, site)
    }

    fn promise(&self, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let mut types = self.coroutine_arguments(site)?;
        types.insert(0, self.signature(site.scope.owner)?.result);
        let traits = self.library_type("coroutine_traits", &types, site)?;
        match self.lookup_in(
            Home::Type(traits),
            self.member_key("promise_type"),
            site.at,
            Wanted::Types,
        )? {
            Found::Decl(promise) => Ok(self.stand_in(self.store.lvalue_reference(self.type_of(promise)?), site.at)),
            _ => self.ill(site.at, "`{}` has no `promise_type`", traits),
        }
    }

    /// What every coroutine does around its own statements.
    fn coroutine_frame(&self, promise: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let (mut parts, types) = (Few::new(), self.coroutine_arguments(site)?);
        for &copied in types.iter().filter(|ty| ty.is_class()) {
            let moved = Operand::Expr(self.stand_in(self.store.rvalue_reference(copied), site.at));
            parts.push(self.initialize(copied, moved, Style::Direct, site)?);
        }
        let arguments: Few<_> = types
            .iter()
            .map(|&ty| Operand::Expr(self.stand_in(self.store.lvalue_reference(ty), site.at)))
            .collect();
        let made = if arguments.is_empty() || self.is_aggregate(promise.ty)? {
            None
        } else {
            self.probe(|| self.construct(promise.ty, &arguments, Style::Direct, site))?
        };
        parts.push(made.map_or_else(|| self.default_initialize(promise.ty, site), Ok)?);
        let result = Operand::Expr(self.call_member(promise, "get_return_object", &[], site)?);
        parts.push(self.initialize(self.signature(site.scope.owner)?.result, result, Style::Copy, site)?);
        for name in ["initial_suspend", "final_suspend"] {
            parts.push(self.awaited(self.call_member(promise, name, &[], site)?, promise, site)?);
        }
        for name in [
            "unhandled_exception",
            "return_void",
            "get_return_object_on_allocation_failure",
        ] {
            if self.has_member(promise, name, site)? {
                parts.push(self.call_member(promise, name, &[], site)?);
            }
        }
        if let Some(class) = promise.ty.class()
            && !self
                .lookup_member(class, Key::Operator(Operator::New), Wanted::Any, site.at)?
                .is_nothing()
        {
            return self.gap(
                site.at,
                "the promise `{}` with an `operator new` is not supported",
                class,
            );
        }
        Ok(self.runtime(sym::CO_AWAIT, &parts, self.builtin(Builtin::Void), site.at))
    }

    fn awaited(&self, operand: &'a Expr<'a>, promise: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let awaiter = self.glvalue(
            self.overloaded(Operator::CoAwait, &mut [Operand::Expr(operand)], site)?
                .unwrap_or(operand),
        );
        let named = self.stand_in(self.store.lvalue_reference(awaiter.ty), site.at);
        let handle = self.stand_in(self.library_type("coroutine_handle", &[promise.ty], site)?, site.at);
        let ready = self.condition(Operand::Expr(self.call_member(named, "await_ready", &[], site)?), site)?;
        let suspend = self.call_member(named, "await_suspend", &[Operand::Expr(handle)], site)?;
        let resume = self.call_member(named, "await_resume", &[], site)?;
        Ok(self.runtime(
            sym::CO_AWAIT,
            &[awaiter, ready, suspend, resume],
            self.type_with_category(resume),
            site.at,
        ))
    }

    /// A name that the unit never spells is no member.
    fn member_key(&self, name: &str) -> Key {
        Key::Identifier(self.tokens.symbols.find(name.as_bytes()).unwrap_or(sym::EOF))
    }

    fn has_member(&self, object: &'a Expr<'a>, name: &str, site: Site<'a>) -> Answer<'a, bool> {
        Ok(!self
            .member_functions(object, self.member_key(name), site)?
            .functions
            .is_empty())
    }

    fn call_member(
        &self,
        object: &'a Expr<'a>,
        name: &str,
        operands: &[Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        self.call_overloads(
            &self.member_functions(object, self.member_key(name), site)?,
            operands,
            false,
        )
    }
}
