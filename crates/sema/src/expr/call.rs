//! Calls, \[expr.call\] and \[over.match.call\].

use crate::overload::{Call, Choice, Resolution};
use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(super) fn call(
        &self,
        callee: &'a ast::Expr<'a>,
        arguments: &'a [&'a ast::Expr<'a>],
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        self.call_with(callee, || self.operands(arguments, site.scope), site)
    }

    pub(super) fn call_with(
        &self,
        callee: &'a ast::Expr<'a>,
        operands: impl FnOnce() -> Answer<'a, Few<Operand<'a>>>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let scope = site.scope;
        let callee = match (callee.kind, without_parentheses(callee).kind) {
            (ast::ExprKind::Name(name), _) => {
                let (found, home) = self.lookup_name_in(name, scope, Wanted::Any)?;
                // A member or a declaration in a block turns argument-dependent lookup off.
                let is_near = |&function: &Decl<'a>| {
                    function.class().is_some() || matches!(self.info(function).source, Source::Local(_))
                };
                let is_open = home.is_none() && !found.functions().iter().any(is_near);
                match found {
                    Found::Nothing if !matches!(home, Some(Home::Type(_))) && self.is_intrinsic(name) => {
                        return self.intrinsic(self.tokens.at(name.at), &operands()?, site);
                    }
                    Found::Nothing | Found::Functions(_)
                        if let Some(implied) = self.with_implicit_functions(name, found.functions(), home)? =>
                    {
                        return self.call_overloads(&self.overloads(implied, name, scope)?, &operands()?, is_open);
                    }
                    Found::Nothing | Found::Functions(_) if is_open => {
                        return self.call_overloads(
                            &self.overloads(found.functions(), name, scope)?,
                            &operands()?,
                            true,
                        );
                    }
                    _ => self.found_operand(found, home, name, scope)?,
                }
            }
            (
                _,
                ast::ExprKind::Member {
                    object,
                    is_arrow,
                    name:
                        name @ ast::Name {
                            id: ast::Id::Destructor,
                            ..
                        },
                },
            ) => {
                return self.destructor_call(
                    self.member_object(self.expr(object, scope)?, is_arrow, scope)?,
                    name,
                    site,
                );
            }
            _ => self.operand_or_set(callee, scope)?,
        };
        match callee {
            Operand::Overloads(overloads) => self.call_overloads(overloads, &operands()?, false),
            callee => self.call_value(self.resolved(callee)?, &operands()?, site),
        }
    }

    /// A call makes a temporary, unless it is the operand of `decltype`, \[dcl.type.decltype\].
    pub(super) fn check_result(&self, call: &'a Expr<'a>, end: Pos, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        if self.is_probing.get() && call.ty.is_class() && !call.is_glvalue() {
            let tokens = self.tokens;
            let openers = (end..)
                .take_while(|&at| tokens.at(at) == sym::R_PAREN)
                .map(|at| tokens.before(tokens.partner(at)));
            if openers
                .into_iter()
                .find(|before| !matches!(*before, sym::L_PAREN | sym::COMMA))
                != Some(sym::DECLTYPE)
            {
                self.require_complete(call.ty, site.at)?;
                self.check_temporary(call.ty, site)?;
            }
        }
        Ok(call)
    }

    fn destructor_call(&self, object: &'a Expr<'a>, name: &ast::Name<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        if self.is_probing.get()
            && name.qualifier.is_none()
            && let Found::Argument(_, Arg::Type(named)) = self
                .lookup_local(Key::Identifier(self.tokens.at(name.at + 1)), name.at, site.scope)?
                .0
            && named.bare() != object.ty.bare()
        {
            return self.ill(site.at, "this is not the destructor of `{}`", object.ty);
        }
        match object.ty.class() {
            Some(class) => {
                let destructor = self.destructor(class)?;
                self.check_usable(destructor, None, site)?;
                self.make_call(destructor, Some(object), &[], false, site)
            }
            None if object.ty.is_scalar() || object.ty.is_vector() => {
                Ok(self.convert(Conversion::ToVoid, object, self.builtin(Builtin::Void)))
            }
            None => self.ill(site.at, "`{}` has no destructor", object.ty),
        }
    }

    /// Calls a member of the object, or else what argument-dependent lookup finds for it.
    pub(crate) fn call_by_name(
        &self,
        name: Symbol,
        explicit: Option<&'a [Written<'a>]>,
        object: &'a Expr<'a>,
        is_member: bool,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let key = Key::Identifier(name);
        match is_member {
            true => self.call_overloads(
                &Overloads {
                    explicit,
                    ..self.member_functions(object, key, site)?
                },
                &[],
                false,
            ),
            false => self.call_overloads(
                &Overloads {
                    explicit,
                    ..Overloads::new(&[], key, site)
                },
                &[Operand::Expr(object)],
                true,
            ),
        }
    }

    /// What the members of a set are tried against.
    pub(super) fn member_call<'c>(
        &self,
        overloads: &Overloads<'a>,
        arguments: &'c [Operand<'a>],
    ) -> Answer<'a, Call<'c, 'a>> {
        // What a using-declaration brings into a class counts as a member of that class, [over.match.funcs].
        let mut acting = overloads.functions.first().and_then(|first| first.class());
        if overloads.functions.iter().any(|function| function.class() != acting) {
            acting = overloads.naming;
        }
        Ok(Call {
            object: overloads.object,
            acting,
            arguments,
            explicit: overloads.explicit,
            allows_explicit: true,
            ..Call::default()
        })
    }

    pub(super) fn call_overloads(
        &self,
        overloads: &Overloads<'a>,
        operands: &[Operand<'a>],
        is_open: bool,
    ) -> Answer<'a, &'a Expr<'a>> {
        let site = overloads.site;
        let mut functions = overloads.functions.to_vec();
        if is_open {
            self.add_associated(overloads.key, operands, site.at, site.scope, &mut functions)?;
        }
        if self.is_cuda() && self.dialect.abi_version >= 21 && overloads.object.is_none() {
            self.note_shared_captures(&functions, operands)?;
        }
        let (mut resolution, call) = (Resolution::new(self, site), self.member_call(overloads, operands)?);
        resolution.ignores_targets =
            !is_open && matches!(overloads.key, Key::Identifier(_)) && self.names_outright(&functions, site)?;
        for &function in &functions {
            resolution.add(function, call)?;
        }
        match (resolution.choose()?, functions.first()) {
            (Choice::Best(best), _) => self.call_chosen(best.function, overloads, operands),
            (choice, Some(&first)) => self.unresolved_call(&choice, site.at, first),
            (_, None) => self.reject(
                Code::Undeclared,
                site.at,
                "`{}` is not declared",
                self.tokens.at(site.at),
            ),
        }
    }

    pub(super) fn call_chosen(
        &self,
        function: Decl<'a>,
        overloads: &Overloads<'a>,
        operands: &[Operand<'a>],
    ) -> Answer<'a, &'a Expr<'a>> {
        self.check_usable(function, overloads.naming, overloads.site)?;
        self.refuse_later_function(function, overloads.site)?;
        if let (Some(class), Key::Identifier(_)) =
            (overloads.object.and_then(|object| object.ty.class()), overloads.key)
        {
            self.check_object_access(function, class, overloads.site)?;
        }
        self.make_call(
            function,
            overloads.object,
            operands,
            overloads.is_qualified,
            overloads.site,
        )
    }

    pub(crate) fn make_call(
        &self,
        function: Decl<'a>,
        object: Option<&'a Expr<'a>>,
        operands: &[Operand<'a>],
        is_qualified: bool,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let this = match (function.class().filter(|_| function.is_method()), object) {
            (Some(class), Some(object)) => Some(self.as_base(object, class, site)?),
            (Some(_), None) => return self.ill(site.at, "`{}` needs an object", function),
            (None, _) => None,
        };
        let kind = ExprKind::Call {
            function,
            object: this,
            arguments: self.call_arguments(function, operands, site)?,
            is_qualified,
        };
        let call = self.typed(kind, self.result_type(function)?, site.at);
        Ok(object
            .filter(|_| this.is_none())
            .map_or(call, |object| self.beside(object, call)))
    }

    /// One for each parameter, and then those for an ellipsis.
    pub(crate) fn call_arguments(
        &self,
        function: Decl<'a>,
        operands: &[Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Exprs<'a>> {
        let mut arguments = self.converted_arguments(self.signature(function)?, operands, site)?;
        arguments.extend(self.default_arguments(function, operands.len(), site.at)?);
        Ok(self.slice(&arguments))
    }

    pub(super) fn converted_arguments(
        &self,
        signature: &FunctionType<'a>,
        operands: &[Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Few<&'a Expr<'a>>> {
        let convert = |(index, &operand)| match signature.parameters.get(index) {
            Some(&parameter) => self.initialize(parameter, operand, Style::Copy, site),
            // Clang objects to this only where it is evaluated.
            None if matches!(operand, Operand::List(_)) => Ok(self.stand_in(self.builtin(Builtin::Void), site.at)),
            None => self.resolved(operand).map(|argument| self.prvalue(argument)),
        };
        operands.iter().enumerate().map(convert).collect()
    }

    /// A call of a function, a pointer to one, a bound pointer to a member, or an object.
    pub(super) fn call_value(
        &self,
        callee: &'a Expr<'a>,
        operands: &[Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let (pointer, object) = match callee.kind {
            _ if callee.ty.is_class() => return self.call_object(callee, operands, site),
            ExprKind::PointedField(object, pointer) if callee.ty.is_function() => (pointer, Some(object)),
            _ => (self.prvalue(callee), None),
        };
        let Some(signature) = callee.ty.pointee().unwrap_or(callee.ty).function() else {
            return self.ill(site.at, "`{}` cannot be called", callee.ty);
        };
        let fits_object = object.is_none_or(|object| {
            object
                .ty
                .class()
                .is_some_and(|class| self.object_sequence(signature, class, object).is_some())
        });
        if !fits_object
            || operands.len() < signature.parameters.len()
            || operands.len() > signature.parameters.len() && !signature.is_variadic
        {
            return self.reject(
                Code::NoMatchingFunction,
                site.at,
                "`{}` does not take these arguments",
                callee.ty,
            );
        }
        let arguments = self.slice(&self.converted_arguments(signature, operands, site)?);
        Ok(self.typed(
            ExprKind::IndirectCall {
                pointer,
                object,
                arguments,
            },
            signature.result,
            site.at,
        ))
    }

    /// \[over.call.object\]. A conversion to a function is tried once no call operator fits.
    fn call_object(&self, object: &'a Expr<'a>, operands: &[Operand<'a>], site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let operators = self.member_functions(object, Key::Operator(Operator::Call), site)?;
        let failure = match self.call_overloads(&operators, operands, false) {
            Err(failure @ Failure::IllFormed(_))
                if !object.ty.class().is_some_and(|class| class.has(DeclFlags::CLOSURE)) =>
            {
                failure
            }
            called => return called,
        };
        let (mut resolution, mut surrogates) = (Resolution::new(self, site), Few::new());
        for &conversion in object
            .ty
            .class()
            .map_or(Ok(&[][..]), |class| self.conversion_functions(class))?
        {
            if conversion.kind == DeclKind::Function
                && !self.is_explicit(conversion)?
                && let target = self.result_type(conversion)?.without_reference()
                && let Some(signature) = target.pointee().unwrap_or(target).function()
            {
                let surrogate = self.implicit_function(Name::Unnamed, self.global, target, &[], DeclFlags::IMPLICIT);
                self.info(surrogate).signature.set(signature);
                resolution.add(
                    surrogate,
                    Call {
                        arguments: operands,
                        ..Call::default()
                    },
                )?;
                surrogates.push((surrogate, conversion));
            }
        }
        let best = resolution.best()?.map(|best| best.function);
        let &(_, conversion) = surrogates
            .iter()
            .find(|(surrogate, _)| Some(*surrogate) == best)
            .ok_or(failure)?;
        self.call_value(
            self.make_call(conversion, Some(object), &[], false, site)?,
            operands,
            site,
        )
    }
}

pub(crate) fn without_parentheses<'a>(expr: &'a ast::Expr<'a>) -> &'a ast::Expr<'a> {
    if let ast::ExprKind::Parenthesized(inner) = expr.kind {
        without_parentheses(inner)
    } else {
        expr
    }
}
