//! Expressions, \[expr\]: from syntax to a typed tree with every conversion and call spelled out.

mod allocation;
mod arithmetic;
mod call;
mod cast;
mod conditional;
mod coroutine;
mod fold;
mod identity;
mod intrinsic;
mod invoke;
mod literal;
mod measure;
mod member;
mod name;
mod operator;
mod outline;
mod predefined;
mod pretty_function;
mod signatures;
mod subscript;
mod traits;
mod value;
mod vector;

use usn_syntax::ast::visit::Visitor as _;

pub(crate) use self::call::without_parentheses;
pub(crate) use self::fold::Fold;
pub(crate) use self::outline::Outline;
use crate::prelude::*;

/// An expression, or one of the two things that have no type until it is known what they initialize.
#[derive(Clone, Copy)]
pub(crate) enum Operand<'a> {
    Expr(&'a Expr<'a>),
    Overloads(&'a Overloads<'a>),
    List(&'a List<'a>),
}

/// The functions that a name stands for.
#[derive(Clone, Copy)]
pub(crate) struct Overloads<'a> {
    pub functions: &'a [Decl<'a>],
    pub explicit: Option<&'a [Written<'a>]>,
    pub object: Option<&'a Expr<'a>>,
    /// The class in which they were looked up.
    pub naming: Option<Decl<'a>>,
    pub is_qualified: bool,
    /// It has an `&` before it.
    pub is_address: bool,
    pub key: Key,
    pub site: Site<'a>,
}

/// A braced list.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    pub elements: &'a [Operand<'a>],
    /// One for each element, or none at all.
    pub designators: &'a [Option<Symbol>],
    pub at: Pos,
}

impl<'a> Overloads<'a> {
    fn new(functions: &'a [Decl<'a>], key: Key, site: Site<'a>) -> Self {
        Self {
            functions,
            explicit: None,
            object: None,
            naming: None,
            is_qualified: false,
            is_address: false,
            key,
            site,
        }
    }
}

impl<'a> Sema<'a> {
    pub(crate) fn expr(&self, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, &'a Expr<'a>> {
        self.resolved(self.operand(syntax, scope)?)
    }

    /// The operand of `decltype`, `sizeof`, `noexcept` or a requirement, \[expr.context\].
    pub(crate) fn unevaluated_expr(&self, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, &'a Expr<'a>> {
        let outer = self.unevaluated.replace(syntax.span);
        let typed = self.expr(syntax, scope);
        self.unevaluated.set(outer);
        typed
    }

    /// The operand as an expression, where no type is wanted of it.
    pub(crate) fn resolved(&self, operand: Operand<'a>) -> Answer<'a, &'a Expr<'a>> {
        match operand {
            Operand::Expr(expr) => Ok(expr),
            Operand::List(list) => self.ill(list.at, "a braced list is no expression", ()),
            Operand::Overloads(overloads) => match self.sole_function(overloads)? {
                Some(function) => self.function_expr(function, overloads),
                None => self.reject(
                    Code::Ambiguous,
                    overloads.site.at,
                    "`{}` is not one function",
                    self.tokens.at(overloads.site.at),
                ),
            },
        }
    }

    pub(crate) fn operand(&self, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Operand<'a>> {
        match self.operand_or_set(syntax, scope)? {
            Operand::Overloads(
                overloads @ &Overloads {
                    functions: &[only],
                    explicit: None,
                    ..
                },
            ) if only.kind == DeclKind::Function => self
                .function_expr(self.first_declaration(only)?, overloads)
                .map(Operand::Expr),
            Operand::Expr(&Expr {
                kind: ExprKind::PointedField(..),
                ty,
                at,
                ..
            }) if ty.is_function() => self.ill(
                at,
                "a member function that is bound to its object can only be called",
                (),
            ),
            operand => Ok(operand),
        }
    }

    /// With packs expanded.
    pub(crate) fn operands(&self, list: &'a [&'a ast::Expr<'a>], scope: Scope<'a>) -> Answer<'a, Few<Operand<'a>>> {
        let mut operands = Few::new();
        for &syntax in list {
            match syntax.kind {
                ast::ExprKind::Expansion(pattern) => {
                    for scope in self.element_scopes(true, |packs| packs.expr(pattern), pattern.span, scope)? {
                        operands.push(self.operand(pattern, scope)?);
                    }
                }
                ast::ExprKind::Designated(_, value) => operands.push(self.operand(value, scope)?),
                _ => operands.push(self.operand(syntax, scope)?),
            }
        }
        Ok(operands)
    }

    fn list(&self, elements: &'a [&'a ast::Expr<'a>], site: Site<'a>) -> Answer<'a, Operand<'a>> {
        let designator = |element: &&ast::Expr| {
            if let ast::ExprKind::Designated(name, _) = element.kind {
                Some(name)
            } else {
                None
            }
        };
        let designators = match elements.iter().any(|element| designator(element).is_some()) {
            true => &*self.arena.alloc_slice_fill_iter(elements.iter().map(designator)),
            false => &[],
        };
        Ok(Operand::List(self.alloc(List {
            elements: self.slice(&self.operands(elements, site.scope)?),
            designators,
            at: site.at,
        })))
    }

    /// \[C11\] The association of `_Generic` that the operand's type picks.
    fn generic_selection(
        &self,
        controlling: &'a ast::Expr<'a>,
        associations: &'a [ast::Association<'a>],
        site: Site<'a>,
    ) -> Answer<'a, &'a ast::Expr<'a>> {
        let ty = self.store.decayed(self.unevaluated_expr(controlling, site.scope)?.ty);
        for association in associations {
            if association
                .ty
                .map(|written| self.read_type(written, site.scope))
                .transpose()?
                == Some(ty)
            {
                return Ok(association.value);
            }
        }
        match associations.iter().find(|association| association.ty.is_none()) {
            Some(default) => Ok(default.value),
            None => self.ill(site.at, "no association of `_Generic` takes `{}`", ty),
        }
    }

    /// \[CUDA\] The arguments between `<<<` and `>>>`, converted for the function that the runtime takes them by.
    fn launch_configuration(&self, configuration: &'a [&'a ast::Expr<'a>], site: Site<'a>) -> Answer<'a, Exprs<'a>> {
        let operands = self.operands(configuration, site.scope)?;
        let names = [
            "__cudaPushCallConfiguration",
            "__hipPushCallConfiguration",
            "cudaConfigureCall",
            "hipConfigureCall",
        ];
        for key in names
            .iter()
            .filter_map(|name| self.tokens.symbols.find(name.as_bytes()))
            .map(Key::Identifier)
        {
            if let [function, ..] = *self
                .lookup_in_namespace(self.global.owner, key, Pos::MAX, Wanted::Any)?
                .functions()
            {
                return Ok(self.slice(&self.converted_arguments(self.signature(function)?, &operands, site)?));
            }
        }
        let values = operands
            .iter()
            .filter(|operand| !matches!(operand, Operand::List(_)))
            .map(|&operand| self.resolved(operand));
        Ok(self.slice(&values.collect::<Answer<Few<_>>>()?))
    }

    /// Even one function stays a set, as a call needs.
    fn operand_or_set(&self, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Operand<'a>> {
        use ast::ExprKind as K;
        let site = Site {
            scope,
            at: syntax.span.start,
        };
        self.step(site.at)?;
        let truth = |value: bool| self.boolean(value, site.at);
        Ok(Operand::Expr(match syntax.kind {
            K::Parenthesized(inner) => return self.operand_or_set(inner, scope),
            K::Name(name) => return self.named(name, scope),
            K::Member { object, is_arrow, name } => return self.member(object, is_arrow, name, scope),
            K::Braced(elements) => return self.list(elements, site),
            K::Prefix(Operator::Amp, operand) => return self.address_of(operand, site),
            K::Literal(token) => self.literal(token, site)?,
            K::Strings => self.string_literal(syntax.span, scope)?,
            K::This => self
                .this(site)?
                .map_or_else(|| self.ill(site.at, "there is no `this` here", ()), Ok)?,
            K::Prefix(Operator::CoAwait, operand) => self.co_await(self.expr(operand, scope)?, site)?,
            K::Yield(operand) => self.co_yield(self.operand(operand, scope)?, site)?,
            K::Generic {
                controlling,
                associations,
            } => {
                return self.operand_or_set(self.generic_selection(controlling, associations, site)?, scope);
            }
            K::Prefix(operator, operand) => self.unary(operator, self.operand(operand, scope)?, false, site)?,
            K::Postfix(operator, operand) => self.unary(operator, self.operand(operand, scope)?, true, site)?,
            K::Binary(Operator::Index, object, list) if self.is_index_list(list) => self.indexed(object, list, site)?,
            K::Binary(operator, left, right) => self.binary(
                operator,
                self.operand(left, scope)?,
                self.operand(right, scope)?,
                Site {
                    scope,
                    at: left.span.end,
                },
            )?,
            K::Conditional {
                condition,
                then,
                otherwise,
            } => self.conditional(condition, then, otherwise, site)?,
            K::Call { callee, arguments } => {
                self.check_result(self.call(callee, arguments, site)?, syntax.span.end, site)?
            }
            K::Launch {
                callee,
                configuration,
                arguments,
            } => {
                let kind = ExprKind::Launch {
                    configuration: self.launch_configuration(configuration, site)?,
                    call: self.call(callee, arguments, site)?,
                };
                self.typed(kind, self.builtin(Builtin::Void), site.at)
            }
            K::Construct {
                ty,
                arguments,
                is_braced,
            } => {
                let operands = if is_braced {
                    Few::from_slice(&[self.list(arguments, site)?])
                } else {
                    self.operands(arguments, scope)?
                };
                self.functional_cast(self.read_type(ty, scope)?, &operands, is_braced, site)?
            }
            K::Cast { kind, ty, operand } => {
                self.cast(kind, self.read_type(ty, scope)?, self.operand(operand, scope)?, site)?
            }
            K::Fold { operator, left, right } => return self.fold(operator, left, right, site),
            K::Sizeof(operand) => self.measure(operand, false, site)?,
            K::Alignof(operand) => self.measure(operand, true, site)?,
            K::SizeofPack(name, at) => self.integer(
                self.size_type(),
                self.pack_elements(name, at, scope)?.len() as i128,
                site.at,
            ),
            K::Typeid(operand) => self.type_identity(operand, site)?,
            K::Noexcept(operand) => truth(!self.may_throw(self.unevaluated_expr(operand, scope)?)?),
            K::New(new) => self.new_expression(new, site)?,
            K::Delete {
                operand,
                is_array,
                is_global,
            } => self.delete_expression(self.expr(operand, scope)?, is_array, is_global, site)?,
            K::Throw(operand) => {
                let thrown = operand
                    .map(|operand| self.thrown(self.expr(operand, scope)?, site))
                    .transpose()?;
                self.runtime(sym::THROW, thrown.as_slice(), self.builtin(Builtin::Void), site.at)
            }
            K::Lambda(lambda) => {
                let closure = self.closure(lambda, scope)?;
                self.typed(ExprKind::Lambda(closure), self.class_type(closure), site.at)
            }
            K::Requires {
                parameters,
                requirements,
            } => truth(self.meets_requirements(parameters, requirements, scope)?),
            K::Builtin { name, arguments } => self.builtin_with_types(name, arguments, site)?,
            K::Offsetof { ty, member } => self.integer(
                self.size_type(),
                self.offset_of(self.read_type(ty, scope)?, member, scope)?.0,
                site.at,
            ),
            K::Statements(body) => self.statement_expression(body, site)?,
            K::Designated(..) | K::Expansion(_) => {
                return self.gap(site.at, "this is not understood outside a list", ());
            }
        }))
    }
}
