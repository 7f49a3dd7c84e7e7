//! Template arguments, \[temp.arg\]: reading them, and fitting them to a template's parameters.

use usn_syntax::ast::visit::Visitor as _;

use super::packs::pattern_of;
use super::{Template, is_open};
use crate::prelude::*;

/// An argument before its parameter is known.
#[derive(Clone, Copy)]
pub(crate) enum Written<'a> {
    Arg(Arg<'a>),
    /// Its value depends on the type that it is converted to.
    Operand(Operand<'a>),
    /// An injected class name, which is a type or a template as needed, \[temp.local\].
    Injected(Type<'a>, Decl<'a>),
}

impl Written<'_> {
    fn is_expansion(self) -> bool {
        matches!(self, Self::Arg(arg) if arg.is_expansion())
    }
}

impl<'a> Sema<'a> {
    pub(crate) fn written_arguments(
        &self,
        arguments: &'a [ast::TemplateArgument<'a>],
        scope: Scope<'a>,
    ) -> Answer<'a, Few<Written<'a>>> {
        let mut written = Few::new();
        for argument in arguments {
            if !argument.is_expansion {
                written.push(self.written_argument(argument, scope)?);
                continue;
            }
            if let Some(length) = self.integer_pack_length(argument) {
                written.extend(self.integer_pack(length, scope)?);
                continue;
            }
            let visit = |packs: &mut super::packs::Packs| match argument.value {
                ast::TypeOrExpr::Type(ty) => packs.type_id(ty),
                ast::TypeOrExpr::Expr(expr) => packs.expr(expr),
            };
            for scope in self.element_scopes(true, visit, argument.span, scope)? {
                let element = self.written_argument(argument, scope)?;
                written.push(if is_open(scope) {
                    Written::Arg(self.expansion_of(self.plain_argument(element, scope)?))
                } else {
                    element
                });
            }
        }
        Ok(written)
    }

    /// The operand of GCC's `__integer_pack(n)...`.
    pub(crate) fn integer_pack_length(&self, argument: &ast::TemplateArgument<'a>) -> Option<&'a ast::Expr<'a>> {
        match argument.value {
            ast::TypeOrExpr::Expr(ast::Expr {
                kind: ast::ExprKind::Call {
                    arguments: [length], ..
                },
                span,
            }) if self.text(self.tokens.at(span.start)) == "__integer_pack" => Some(length),
            _ => None,
        }
    }

    fn integer_pack(&self, length: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Vec<Written<'a>>> {
        if self.is_dependent_text(length.span, scope)? {
            return Ok(vec![Written::Arg(self.expansion_of(Arg::Symbolic(
                self.alloc(Symbolic::Opaque(length.span.start)),
            )))]);
        }
        let (ty, count) = (
            self.expr(length, scope)?.ty.bare(),
            self.integer_constant(length, scope)?,
        );
        self.check_pack_length(count, length.span.start)?;
        Ok((0..count)
            .map(|index| Written::Arg(self.integer_argument(ty, index)))
            .collect())
    }

    pub(crate) fn written_argument(
        &self,
        argument: &'a ast::TemplateArgument<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Written<'a>> {
        Ok(match argument.value {
            ast::TypeOrExpr::Expr(expr) if self.is_dependent_text(expr.span, scope)? => {
                Written::Arg(match self.symbolic(expr, scope)? {
                    Symbolic::Constant(constant) => Arg::Value(constant),
                    symbolic => Arg::Symbolic(symbolic),
                })
            }
            ast::TypeOrExpr::Expr(expr) => Written::Operand(self.operand(expr, scope)?),
            ast::TypeOrExpr::Type(id) => {
                let ty = self.read_type(id, scope)?;
                let template = match ty.kind {
                    TypeKind::Decltype(Symbolic::Opaque(_))
                        if let ast::TypeSpecifier::Named(name) = id.specifiers.ty =>
                    {
                        self.own_template(name, scope)?
                    }
                    TypeKind::Deduced(template) => return Ok(Written::Arg(Arg::Template(self.alloc(template)))),
                    TypeKind::Class(class) => class.template(),
                    TypeKind::Specialization(TemplateName::Decl(template), _) => Some(template),
                    _ => None,
                };
                match (template, id.specifiers.ty) {
                    (Some(template), ast::TypeSpecifier::Named(name))
                        if name.arguments.is_none() && template.identifier() == Some(self.tokens.at(name.at)) =>
                    {
                        Written::Injected(ty, template)
                    }
                    _ => Written::Arg(Arg::Type(ty)),
                }
            }
        })
    }

    /// The template that a name means within that template's own text, if it does.
    fn own_template(&self, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let Found::Injected(class) = self.lookup_name(name, scope, Wanted::Types)? else {
            return Ok(None);
        };
        let outer = crate::scope::declaring(self.info(class).scope);
        Ok(
            match self.lookup(crate::decl::key_of(class), Pos::MAX - 1, outer, Wanted::Types)? {
                Found::Decl(template) if template.kind == DeclKind::ClassTemplate => Some(template),
                _ => None,
            },
        )
    }

    /// Arguments with no parameters to fit: each value keeps its own type.
    pub(crate) fn plain_arguments(
        &self,
        arguments: &'a [ast::TemplateArgument<'a>],
        scope: Scope<'a>,
    ) -> Answer<'a, Args<'a>> {
        self.plain(&self.written_arguments(arguments, scope)?, scope)
    }

    pub(crate) fn plain(&self, written: &[Written<'a>], scope: Scope<'a>) -> Answer<'a, Args<'a>> {
        Ok(self.slice(
            &written
                .iter()
                .map(|&argument| self.plain_argument(argument, scope))
                .collect::<Answer<Few<_>>>()?,
        ))
    }

    fn plain_argument(&self, written: Written<'a>, scope: Scope<'a>) -> Answer<'a, Arg<'a>> {
        match written {
            Written::Arg(arg) => Ok(arg),
            Written::Injected(ty, _) => Ok(Arg::Type(ty)),
            Written::Operand(operand) => {
                let expr = self.resolved(operand)?;
                self.value_argument(
                    self.store.decayed(expr.ty),
                    Operand::Expr(expr),
                    Site { scope, at: expr.at },
                )
            }
        }
    }

    pub(crate) fn integer_argument(&self, ty: Type<'a>, value: i128) -> Arg<'a> {
        Arg::Value(self.alloc(Constant {
            ty,
            value: Value::Integer(value),
        }))
    }

    /// \[temp.arg.nontype\].
    fn value_argument(&self, declared: Type<'a>, operand: Operand<'a>, site: Site<'a>) -> Answer<'a, Arg<'a>> {
        let ty = self
            .store
            .decayed(self.deduce_placeholder(declared, &[operand], Style::Copy, site)?);
        if ty.is_void() || ty.is_floating() && !self.is_cxx20() || ty.is_class() && !self.is_cxx20() {
            return self.ill(site.at, "a template parameter cannot have type `{}`", ty);
        }
        // A converted constant expression takes no integer for a null pointer, [expr.const].
        if let Operand::Expr(Expr {
            kind: ExprKind::NullLiteral,
            ..
        }) = operand
            && !ty.is_arithmetic()
            && !ty.is_class()
        {
            return self.ill(site.at, "an integer is no argument of type `{}`", ty);
        }
        let converted = self.initialize(ty, operand, Style::Copy, site)?;
        let value = self.evaluate(converted)?;
        if let (true, Operand::Expr(from), Value::Integer(result)) =
            (self.is_probing.get() && ty.is_integer(), operand, value)
            && from.ty.bare() != ty
            && (from.ty.is_floating()
                || from.ty.is_integer() && self.evaluate(self.prvalue(from))? != Value::Integer(result))
        {
            return self.ill(site.at, "this argument is narrowed to `{}`", ty);
        }
        if let Some(named) = value.decl() {
            self.mark_argument(named, site)?;
        }
        Ok(Arg::Value(self.alloc(Constant { ty, value })))
    }

    /// Fits one argument to its parameter. `bound` gives the scope with the arguments before it.
    pub(super) fn fit(
        &self,
        formal: &Formal<'a>,
        written: Written<'a>,
        bound: impl FnOnce() -> Scope<'a>,
        site: Site<'a>,
    ) -> Answer<'a, Arg<'a>> {
        use ast::TemplateParameterKind as Kind;
        match (formal.kind(), written) {
            (None | Some(Kind::Type { .. }), Written::Arg(Arg::Type(ty)) | Written::Injected(ty, _)) => {
                Ok(Arg::Type(ty))
            }
            (Some(Kind::Template(_)), Written::Injected(_, template)) => {
                Ok(Arg::Template(self.alloc(TemplateName::Decl(template))))
            }
            (Some(Kind::Template(inner)), Written::Arg(arg @ Arg::Template(&TemplateName::Decl(template)))) => {
                match self.accepts(inner, self.template(template)?)?
                    && self.takes_like_values(inner, template, bound)?
                {
                    true => Ok(arg),
                    false => self.ill(
                        site.at,
                        "`{}` has other parameters than this template argument needs",
                        template,
                    ),
                }
            }
            (Some(Kind::Template(_)), Written::Arg(arg @ Arg::Template(name))) if name.is_dependent() => Ok(arg),
            (Some(Kind::Template(_)), Written::Arg(arg @ Arg::Type(_)))
                if let Arg::Type(ty) = pattern_of(arg)
                    && let TypeKind::Member {
                        qualifier,
                        name,
                        arguments: None,
                    } = ty.kind =>
            {
                let template = Arg::Template(self.alloc(TemplateName::Member(qualifier, name)));
                Ok(if arg.is_expansion() {
                    self.expansion_of(template)
                } else {
                    template
                })
            }
            (Some(Kind::Template(_) | Kind::Value(_)), Written::Arg(arg @ Arg::Symbolic(_))) => Ok(arg),
            (Some(Kind::Value(declared)), Written::Arg(Arg::Value(_)) | Written::Operand(_)) => {
                let ty = self.read_type(declared, bound())?;
                match written {
                    // Clang keeps the expression until the type is known.
                    Written::Operand(Operand::Expr(Expr { kind, .. }))
                        if ty.is_dependent && !matches!(kind, ExprKind::Constant(_) | ExprKind::NullLiteral) =>
                    {
                        let value = self.symbolic_argument(self.plain_argument(written, site.scope)?);
                        Ok(Arg::Symbolic(self.alloc(Symbolic::Inexact(value))))
                    }
                    _ if ty.is_dependent => self.plain_argument(written, site.scope),
                    Written::Arg(arg @ Arg::Value(constant)) if constant.ty == ty.bare() => Ok(arg),
                    Written::Arg(Arg::Value(constant)) => {
                        self.value_argument(ty, Operand::Expr(self.constant_expr(constant, site.at)), site)
                    }
                    Written::Operand(operand) => self.value_argument(ty, operand, site),
                    _ => self.plain_argument(written, site.scope),
                }
            }
            _ => self.ill(site.at, "a template argument is of the wrong kind", ()),
        }
    }

    /// Whether a template can be used with the parameters that a template template parameter has.
    fn accepts(&self, wanted: &'a [ast::TemplateParameter<'a>], template: &Template<'a>) -> Answer<'a, bool> {
        let sort = |kind: Option<ast::TemplateParameterKind<'a>>| kind.map(|kind| std::mem::discriminant(&kind));
        let nth = |index: usize| {
            template
                .formals
                .get(index)
                .or(template.formals.last().filter(|last| last.is_pack))
        };
        match wanted.iter().position(|parameter| parameter.is_pack) {
            Some(pack)
                if template
                    .formals
                    .iter()
                    .skip(pack)
                    .any(|formal| sort(formal.kind()) != sort(Some(wanted[pack].kind))) =>
            {
                return Ok(false);
            }
            None => {
                let is_optional =
                    |index: usize| Ok(template.formals[index].is_pack || self.default_of(template, index)?.is_some());
                if !all(wanted.len()..template.formals.len(), is_optional)? {
                    return Ok(false);
                }
            }
            _ => {}
        }
        Ok(wanted.iter().enumerate().all(|(index, parameter)| {
            parameter.is_pack || nth(index).is_some_and(|formal| sort(formal.kind()) == sort(Some(parameter.kind)))
        }))
    }

    /// Whether each value that a template template parameter takes suits the template, and its constraints ask no less,
    /// \[temp.arg.template\]. Only a substitution can tell.
    fn takes_like_values(
        &self,
        wanted: &'a [ast::TemplateParameter<'a>],
        template: Decl<'a>,
        bound: impl FnOnce() -> Scope<'a>,
    ) -> Answer<'a, bool> {
        let is_plain = |parameter: &ast::TemplateParameter| {
            matches!(parameter.kind, ast::TemplateParameterKind::Type { constraint: None })
        };
        if !self.is_probing.get() || wanted.iter().all(is_plain) {
            return Ok(true);
        }
        let (formals, given) = (self.with_invented(wanted, None), self.template(template)?);
        let own = self.new_template(None, formals, None, bound());
        for (wanted, given) in self
            .template_parameters(own)?
            .iter()
            .zip(self.template_parameters(given)?)
        {
            let (ParameterKind::Value(wanted), ParameterKind::Value(given)) = (wanted.kind, given.kind) else {
                continue;
            };
            let is_open = |ty: Type<'a>| ty.is_dependent || self.placeholder(ty).is_some();
            if wanted == given || is_open(given) || is_open(wanted) {
                continue;
            }
            match (
                self.program().integer_format(wanted)?,
                self.program().integer_format(given)?,
            ) {
                (Some(from), Some(to)) if given.is_integer() && crate::init::holds_all_values(to, from) => {}
                _ => return Ok(false),
            }
        }
        if formals.iter().all(|formal| formal.constraint().is_none()) || given.outer.depth != own.outer.depth {
            return Ok(true);
        }
        Ok(matches!(
            self.order_heads(own, given)?,
            Some(std::cmp::Ordering::Greater | std::cmp::Ordering::Equal)
        ))
    }

    /// Whether an argument from `first` on is a variadic template whose pack stands for a fixed parameter, as `tuple`
    /// does for `template <class> class`. Clang ranks such a match below others, \[temp.arg.template\].
    pub(crate) fn narrows_a_pack(&self, formals: &[Formal<'a>], args: Args<'a>, first: usize) -> Answer<'a, bool> {
        for (index, formal) in formals.iter().enumerate().take(args.len()).skip(first) {
            let Some(ast::TemplateParameterKind::Template(wanted)) = formal.kind() else {
                continue;
            };
            for arg in flattened(&args[index..=index]) {
                if let Arg::Template(&TemplateName::Decl(template)) = arg
                    && self
                        .template(template)?
                        .formals
                        .iter()
                        .zip(wanted)
                        .any(|(own, its)| own.is_pack && !its.is_pack)
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Fits a pack's elements to it.
    pub(super) fn fit_pack(
        &self,
        template: &Template<'a>,
        before: &[Arg<'a>],
        elements: &[Written<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Arg<'a>> {
        let formal = &template.formals[before.len()];
        let bound = || self.bind(template.outer, template.formals, self.slice(before));
        let Some(ast::TemplateParameterKind::Value(declared)) = formal.kind() else {
            return Ok(Arg::Pack(
                self.slice(
                    &elements
                        .iter()
                        .map(|&element| self.fit(formal, element, bound, site))
                        .collect::<Answer<Few<_>>>()?,
                ),
            ));
        };
        let bound = bound();
        let is_expanded = !self
            .unexpanded_packs(|packs| packs.type_id(declared), declared.span, bound)?
            .is_empty();
        if !is_expanded && elements.is_empty() {
            self.read_type(declared, bound)?;
        }
        let scope = |index: usize| {
            if is_expanded {
                self.scope(
                    bound,
                    ScopeKind::Expansion {
                        index: Some(index as u32),
                        is_open: false,
                    },
                )
            } else {
                bound
            }
        };
        let fitted = elements
            .iter()
            .enumerate()
            .map(|(index, &element)| self.fit(formal, element, || scope(index), site));
        Ok(Arg::Pack(self.slice(&fitted.collect::<Answer<Few<_>>>()?)))
    }

    /// Fits as many parameters as there are arguments for. None if an expansion meets a parameter that is no pack.
    pub(super) fn fit_written(
        &self,
        template: &Template<'a>,
        mut written: &[Written<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Option<Few<Arg<'a>>>> {
        let mut args: Few<Arg<'a>> = Few::new();
        while let Some(&first) = written.first() {
            let Some(formal) = template.formals.get(args.len()) else {
                return if written.iter().all(|rest| rest.is_expansion()) {
                    Ok(None)
                } else {
                    self.ill(site.at, "there are too many template arguments", ())
                };
            };
            let (arg, used) = match formal.is_pack {
                true => (self.fit_pack(template, &args, written, site)?, written.len()),
                false if first.is_expansion() => return Ok(None),
                false => (
                    self.fit(
                        formal,
                        first,
                        || self.bind(template.outer, template.formals, self.slice(&args)),
                        site,
                    )?,
                    1,
                ),
            };
            args.push(arg);
            written = &written[used..];
        }
        Ok(Some(args))
    }

    /// An argument for every parameter, with defaults filled in.
    pub(crate) fn all_arguments(
        &self,
        template: &Template<'a>,
        written: &[Written<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Option<Args<'a>>> {
        let Some(mut args) = self.fit_written(template, written, site)? else {
            return Ok(None);
        };
        while args.len() < template.formals.len() {
            args.push(self.missing_argument(template, &args, site)?);
        }
        Ok(Some(self.slice(&args)))
    }

    /// The next argument, when none is given or deduced.
    pub(crate) fn missing_argument(
        &self,
        template: &Template<'a>,
        before: &[Arg<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Arg<'a>> {
        if template.formals[before.len()].is_pack {
            return self.fit_pack(template, before, &[], site);
        }
        let Some((formals, span)) = self.default_of(template, before.len())? else {
            return self.ill(site.at, "a template argument is missing", ());
        };
        let scope = self.bind(template.outer, formals, self.slice(before));
        let written = self.written_argument(self.parse_template_argument(span, scope)?, scope)?;
        self.fit(
            &formals[before.len()],
            written,
            || scope,
            Site { scope, at: span.start },
        )
    }

    /// A parameter's default, with the head of the declaration that gives it.
    pub(crate) fn default_of(
        &self,
        template: &Template<'a>,
        index: usize,
    ) -> Answer<'a, Option<(&'a [Formal<'a>], Span)>> {
        if let Some(span) = template.formals[index].default() {
            return Ok(Some((template.formals, span)));
        }
        let Some(decl) = template.decl.filter(|decl| decl.kind != DeclKind::FunctionTemplate) else {
            return Ok(None);
        };
        for other in self.namesakes(decl)?.iter().filter(|other| !other.is_specialization()) {
            if let Some(head) = other.entry.heads.last() {
                let formals = self.formals(head.parameters, other.scope)?;
                if let Some(span) = formals.get(index).and_then(Formal::default) {
                    return Ok(Some((formals, span)));
                }
            }
        }
        Ok(None)
    }
}
