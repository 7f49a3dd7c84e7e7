//! Template arguments, \[temp.arg\]: reading them, and fitting them to a template's parameters.

use usn_base::{Pos, Span};
use usn_model::{
    Answer, Arg, Args, Constant, Decl, DeclKind, Expr, ExprKind, ParameterKind, Symbolic, TemplateName, Type, TypeKind,
    Value, flattened,
};
use usn_syntax::ast;
use usn_syntax::ast::visit::Visitor as _;

use super::packs::{self, Packs, is_open, pattern_of};
use super::parameters::{self, Formal, Template};
use crate::context::{Few, Scope, ScopeKind, Sema, Site, all, declaring};
use crate::conversion::holds_all_values;
use crate::decls::key_of;
use crate::init::{self, Style};
use crate::lookup::{self, Found, LookupKind};
use crate::value::{self, Operand};
use crate::{constraints, deduction, dependence, expr, parse, pending, types};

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

pub(crate) fn written_arguments<'a>(
    sema: &Sema<'a>,
    arguments: &'a [ast::TemplateArgument<'a>],
    scope: Scope<'a>,
) -> Answer<'a, Few<Written<'a>>> {
    let mut written = Few::new();
    for argument in arguments {
        if !argument.is_expansion {
            written.push(written_argument(sema, argument, scope)?);
            continue;
        }
        if let Some(length) = integer_pack_length(sema, argument) {
            written.extend(integer_pack(sema, length, scope)?);
            continue;
        }
        let visit = |packs: &mut Packs| match argument.value {
            ast::TypeOrExpr::Type(ty) => packs.type_id(ty),
            ast::TypeOrExpr::Expr(expr) => packs.expr(expr),
        };
        for scope in packs::element_scopes(sema, true, visit, argument.span, scope)? {
            let element = written_argument(sema, argument, scope)?;
            written.push(if is_open(scope) {
                Written::Arg(packs::expansion_of(sema, plain_argument(sema, element, scope)?))
            } else {
                element
            });
        }
    }
    Ok(written)
}

/// The operand of GCC's `__integer_pack(n)...`.
pub(crate) fn integer_pack_length<'a>(
    sema: &Sema<'a>,
    argument: &ast::TemplateArgument<'a>,
) -> Option<&'a ast::Expr<'a>> {
    match argument.value {
        ast::TypeOrExpr::Expr(ast::Expr {
            kind: ast::ExprKind::Call {
                arguments: [length], ..
            },
            span,
        }) if sema.text(sema.tokens.at(span.start)) == "__integer_pack" => Some(length),
        _ => None,
    }
}

fn integer_pack<'a>(sema: &Sema<'a>, length: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Vec<Written<'a>>> {
    if dependence::is_dependent_text(sema, length.span, scope)? {
        return Ok(vec![Written::Arg(packs::expansion_of(
            sema,
            Arg::Symbolic(sema.alloc(Symbolic::Opaque(length.span.start))),
        ))]);
    }
    let (ty, count) = (
        expr::check(sema, length, scope)?.ty.bare(),
        value::integer_constant(sema, length, scope)?,
    );
    sema.check_pack_length(count, length.span.start)?;
    Ok((0..count)
        .map(|index| Written::Arg(integer_argument(sema, ty, index)))
        .collect())
}

fn written_argument<'a>(
    sema: &Sema<'a>,
    argument: &'a ast::TemplateArgument<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Written<'a>> {
    Ok(match argument.value {
        ast::TypeOrExpr::Expr(expr) if dependence::is_dependent_text(sema, expr.span, scope)? => {
            Written::Arg(match dependence::symbolic(sema, expr, scope)? {
                Symbolic::Constant(constant) => Arg::Value(constant),
                symbolic => Arg::Symbolic(symbolic),
            })
        }
        ast::TypeOrExpr::Expr(expr) => Written::Operand(expr::operand(sema, expr, scope)?),
        ast::TypeOrExpr::Type(id) => {
            let ty = types::of_syntax(sema, id, scope)?;
            let template = match ty.kind {
                TypeKind::Decltype(Symbolic::Opaque(_)) if let ast::TypeSpecifier::Named(name) = id.specifiers.ty => {
                    own_template(sema, name, scope)?
                }
                TypeKind::Deduced(template) => return Ok(Written::Arg(Arg::Template(sema.alloc(template)))),
                TypeKind::Class(class) => class.template(),
                TypeKind::Specialization(TemplateName::Decl(template), _) => Some(template),
                _ => None,
            };
            match (template, id.specifiers.ty) {
                (Some(template), ast::TypeSpecifier::Named(name))
                    if name.arguments.is_none() && template.identifier() == Some(sema.tokens.at(name.at)) =>
                {
                    Written::Injected(ty, template)
                }
                _ => Written::Arg(Arg::Type(ty)),
            }
        }
    })
}

/// The template that a name means within that template's own text, if it does.
fn own_template<'a>(sema: &Sema<'a>, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let Found::Injected(class) = lookup::name(sema, name, scope, LookupKind::Types)? else {
        return Ok(None);
    };
    let outer = declaring(sema.info(class).scope);
    Ok(
        match lookup::unqualified(sema, key_of(class), Pos::MAX - 1, outer, LookupKind::Types)? {
            Found::Decl(template) if template.kind == DeclKind::ClassTemplate => Some(template),
            _ => None,
        },
    )
}

/// Arguments with no parameters to fit: each value keeps its own type.
pub(crate) fn plain_arguments<'a>(
    sema: &Sema<'a>,
    arguments: &'a [ast::TemplateArgument<'a>],
    scope: Scope<'a>,
) -> Answer<'a, Args<'a>> {
    plain(sema, &written_arguments(sema, arguments, scope)?, scope)
}

pub(super) fn plain<'a>(sema: &Sema<'a>, written: &[Written<'a>], scope: Scope<'a>) -> Answer<'a, Args<'a>> {
    Ok(sema.slice(
        &written
            .iter()
            .map(|&argument| plain_argument(sema, argument, scope))
            .collect::<Answer<Few<_>>>()?,
    ))
}

fn plain_argument<'a>(sema: &Sema<'a>, written: Written<'a>, scope: Scope<'a>) -> Answer<'a, Arg<'a>> {
    match written {
        Written::Arg(arg) => Ok(arg),
        Written::Injected(ty, _) => Ok(Arg::Type(ty)),
        Written::Operand(operand) => {
            let expr = expr::resolved(sema, operand)?;
            value_argument(
                sema,
                sema.store.decayed(expr.ty),
                Operand::Expr(expr),
                Site { scope, at: expr.at },
            )
        }
    }
}

pub(crate) fn integer_argument<'a>(sema: &Sema<'a>, ty: Type<'a>, value: i128) -> Arg<'a> {
    Arg::Value(sema.alloc(Constant {
        ty,
        value: Value::Integer(value),
    }))
}

/// \[temp.arg.nontype\].
fn value_argument<'a>(
    sema: &Sema<'a>,
    declared: Type<'a>,
    operand: Operand<'a>,
    site: Site<'a>,
) -> Answer<'a, Arg<'a>> {
    let ty = sema.store.decayed(deduction::deduce_placeholder(
        sema,
        declared,
        &[operand],
        Style::Copy,
        site,
    )?);
    if ty.is_void() || ty.is_floating() && !sema.is_cxx20() || ty.is_class() && !sema.is_cxx20() {
        return sema.ill(site.at, "a template parameter cannot have type `{}`", ty);
    }
    // A converted constant expression takes no integer for a null pointer, [expr.const].
    if let Operand::Expr(Expr {
        kind: ExprKind::NullLiteral,
        ..
    }) = operand
        && !ty.is_arithmetic()
        && !ty.is_class()
    {
        return sema.ill(site.at, "an integer is no argument of type `{}`", ty);
    }
    let converted = init::initialize(sema, ty, operand, Style::Copy, site)?;
    let value = value::evaluate(sema, converted)?;
    if let (true, Operand::Expr(from), Value::Integer(result)) =
        (sema.is_probing.get() && ty.is_integer(), operand, value)
        && from.ty.bare() != ty
        && (from.ty.is_floating()
            || from.ty.is_integer() && value::evaluate(sema, value::prvalue(sema, from))? != Value::Integer(result))
    {
        return sema.ill(site.at, "this argument is narrowed to `{}`", ty);
    }
    if let Some(named) = value.decl() {
        pending::mark_argument(sema, named, site)?;
    }
    Ok(Arg::Value(sema.alloc(Constant { ty, value })))
}

/// Fits one argument to its parameter. `bound` gives the scope with the arguments before it.
pub(crate) fn fit<'a>(
    sema: &Sema<'a>,
    formal: &Formal<'a>,
    written: Written<'a>,
    bound: impl FnOnce() -> Scope<'a>,
    site: Site<'a>,
) -> Answer<'a, Arg<'a>> {
    use ast::TemplateParameterKind as Kind;
    match (formal.kind(), written) {
        (None | Some(Kind::Type { .. }), Written::Arg(Arg::Type(ty)) | Written::Injected(ty, _)) => Ok(Arg::Type(ty)),
        (Some(Kind::Template(_)), Written::Injected(_, template)) => {
            Ok(Arg::Template(sema.alloc(TemplateName::Decl(template))))
        }
        (Some(Kind::Template(inner)), Written::Arg(arg @ Arg::Template(&TemplateName::Decl(template)))) => {
            match accepts(sema, inner, parameters::template(sema, template)?)?
                && takes_like_values(sema, inner, template, bound)?
            {
                true => Ok(arg),
                false => sema.ill(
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
            let template = Arg::Template(sema.alloc(TemplateName::Member(qualifier, name)));
            Ok(if arg.is_expansion() {
                packs::expansion_of(sema, template)
            } else {
                template
            })
        }
        (Some(Kind::Template(_) | Kind::Value(_)), Written::Arg(arg @ Arg::Symbolic(_))) => Ok(arg),
        (Some(Kind::Value(declared)), Written::Arg(Arg::Value(_)) | Written::Operand(_)) => {
            let ty = types::of_syntax(sema, declared, bound())?;
            match written {
                // Clang keeps the expression until the type is known.
                Written::Operand(Operand::Expr(Expr { kind, .. }))
                    if ty.is_dependent && !matches!(kind, ExprKind::Constant(_) | ExprKind::NullLiteral) =>
                {
                    let value = dependence::symbolic_argument(sema, plain_argument(sema, written, site.scope)?);
                    Ok(Arg::Symbolic(sema.alloc(Symbolic::Inexact(value))))
                }
                _ if ty.is_dependent => plain_argument(sema, written, site.scope),
                Written::Arg(arg @ Arg::Value(constant)) if constant.ty == ty.bare() => Ok(arg),
                Written::Arg(Arg::Value(constant)) => value_argument(
                    sema,
                    ty,
                    Operand::Expr(value::constant_expr(sema, constant, site.at)),
                    site,
                ),
                Written::Operand(operand) => value_argument(sema, ty, operand, site),
                _ => plain_argument(sema, written, site.scope),
            }
        }
        _ => sema.ill(site.at, "a template argument is of the wrong kind", ()),
    }
}

/// Whether a template can be used with the parameters that a template template parameter has.
fn accepts<'a>(sema: &Sema<'a>, wanted: &'a [ast::TemplateParameter<'a>], template: &Template<'a>) -> Answer<'a, bool> {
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
                |index: usize| Ok(template.formals[index].is_pack || default_of(sema, template, index)?.is_some());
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
fn takes_like_values<'a>(
    sema: &Sema<'a>,
    wanted: &'a [ast::TemplateParameter<'a>],
    template: Decl<'a>,
    bound: impl FnOnce() -> Scope<'a>,
) -> Answer<'a, bool> {
    let is_plain = |parameter: &ast::TemplateParameter| {
        matches!(parameter.kind, ast::TemplateParameterKind::Type { constraint: None })
    };
    if !sema.is_probing.get() || wanted.iter().all(is_plain) {
        return Ok(true);
    }
    let (formals, given) = (
        parameters::with_invented(sema, wanted, None),
        parameters::template(sema, template)?,
    );
    let own = parameters::new_template(sema, None, formals, None, bound());
    for (wanted, given) in parameters::template_parameters(sema, own)?
        .iter()
        .zip(parameters::template_parameters(sema, given)?)
    {
        let (ParameterKind::Value(wanted), ParameterKind::Value(given)) = (wanted.kind, given.kind) else {
            continue;
        };
        let is_open = |ty: Type<'a>| ty.is_dependent || deduction::placeholder(ty).is_some();
        if wanted == given || is_open(given) || is_open(wanted) {
            continue;
        }
        match (
            sema.program().integer_format(wanted)?,
            sema.program().integer_format(given)?,
        ) {
            (Some(from), Some(to)) if given.is_integer() && holds_all_values(to, from) => {}
            _ => return Ok(false),
        }
    }
    if formals.iter().all(|formal| formal.constraint().is_none()) || given.outer.depth != own.outer.depth {
        return Ok(true);
    }
    Ok(matches!(
        constraints::order_heads(sema, own, given)?,
        Some(std::cmp::Ordering::Greater | std::cmp::Ordering::Equal)
    ))
}

/// Whether an argument from `first` on is a variadic template whose pack stands for a fixed parameter, as `tuple`
/// does for `template <class> class`. Clang ranks such a match below others, \[temp.arg.template\].
pub(crate) fn narrows_a_pack<'a>(
    sema: &Sema<'a>,
    formals: &[Formal<'a>],
    args: Args<'a>,
    first: usize,
) -> Answer<'a, bool> {
    for (index, formal) in formals.iter().enumerate().take(args.len()).skip(first) {
        let Some(ast::TemplateParameterKind::Template(wanted)) = formal.kind() else {
            continue;
        };
        for arg in flattened(&args[index..=index]) {
            if let Arg::Template(&TemplateName::Decl(template)) = arg
                && parameters::template(sema, template)?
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
pub(crate) fn fit_pack<'a>(
    sema: &Sema<'a>,
    template: &Template<'a>,
    before: &[Arg<'a>],
    elements: &[Written<'a>],
    site: Site<'a>,
) -> Answer<'a, Arg<'a>> {
    let formal = &template.formals[before.len()];
    let bound = || sema.bind(template.outer, template.formals, sema.slice(before));
    let Some(ast::TemplateParameterKind::Value(declared)) = formal.kind() else {
        return Ok(Arg::Pack(
            sema.slice(
                &elements
                    .iter()
                    .map(|&element| fit(sema, formal, element, bound, site))
                    .collect::<Answer<Few<_>>>()?,
            ),
        ));
    };
    let bound = bound();
    let is_expanded = !packs::unexpanded_packs(sema, |packs| packs.type_id(declared), declared.span, bound)?.is_empty();
    if !is_expanded && elements.is_empty() {
        types::of_syntax(sema, declared, bound)?;
    }
    let scope = |index: usize| {
        if is_expanded {
            sema.scope(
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
        .map(|(index, &element)| fit(sema, formal, element, || scope(index), site));
    Ok(Arg::Pack(sema.slice(&fitted.collect::<Answer<Few<_>>>()?)))
}

/// Fits as many parameters as there are arguments for. None if an expansion meets a parameter that is no pack.
pub(crate) fn fit_written<'a>(
    sema: &Sema<'a>,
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
                sema.ill(site.at, "there are too many template arguments", ())
            };
        };
        let (arg, used) = match formal.is_pack {
            true => (fit_pack(sema, template, &args, written, site)?, written.len()),
            false if first.is_expansion() => return Ok(None),
            false => (
                fit(
                    sema,
                    formal,
                    first,
                    || sema.bind(template.outer, template.formals, sema.slice(&args)),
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
pub(crate) fn all_arguments<'a>(
    sema: &Sema<'a>,
    template: &Template<'a>,
    written: &[Written<'a>],
    site: Site<'a>,
) -> Answer<'a, Option<Args<'a>>> {
    let Some(mut args) = fit_written(sema, template, written, site)? else {
        return Ok(None);
    };
    while args.len() < template.formals.len() {
        args.push(missing_argument(sema, template, &args, site)?);
    }
    Ok(Some(sema.slice(&args)))
}

/// The next argument, when none is given or deduced.
pub(crate) fn missing_argument<'a>(
    sema: &Sema<'a>,
    template: &Template<'a>,
    before: &[Arg<'a>],
    site: Site<'a>,
) -> Answer<'a, Arg<'a>> {
    if template.formals[before.len()].is_pack {
        return fit_pack(sema, template, before, &[], site);
    }
    let Some((formals, span)) = default_of(sema, template, before.len())? else {
        return sema.ill(site.at, "a template argument is missing", ());
    };
    let scope = sema.bind(template.outer, formals, sema.slice(before));
    let written = written_argument(sema, parse::template_argument(sema, span, scope)?, scope)?;
    fit(
        sema,
        &formals[before.len()],
        written,
        || scope,
        Site { scope, at: span.start },
    )
}

/// A parameter's default, with the head of the declaration that gives it.
pub(crate) fn default_of<'a>(
    sema: &Sema<'a>,
    template: &Template<'a>,
    index: usize,
) -> Answer<'a, Option<(&'a [Formal<'a>], Span)>> {
    if let Some(span) = template.formals[index].default() {
        return Ok(Some((template.formals, span)));
    }
    let Some(decl) = template.decl.filter(|decl| decl.kind != DeclKind::FunctionTemplate) else {
        return Ok(None);
    };
    for other in lookup::same_named(sema, decl)?
        .iter()
        .filter(|other| !other.is_specialization())
    {
        if let Some(head) = other.entry.heads.last() {
            let formals = parameters::formals(sema, head.parameters, other.scope)?;
            if let Some(span) = formals.get(index).and_then(Formal::default) {
                return Ok(Some((formals, span)));
            }
        }
    }
    Ok(None)
}
