//! Checking template arguments against their parameters: \[temp.arg.type\], \[temp.arg.nontype\] and
//! \[temp.arg.template\]. Each is converted under the arguments before it, and defaults fill in the rest,
//! \[temp.param\].
//!
//! ```cpp
//! template <class T, T v, class U = T *> struct A {};
//! A<long, 'a'> a;  // `A<long, 97L, long *>`
//! ```

use std::cmp::Ordering;
use std::mem::discriminant;

use usn_base::{Pos, Span, sym};
use usn_model::{
    Answer, Arg, Args, Constant, Decl, DeclKind, Expr, ExprKind, ParameterKind, Symbolic, TemplateName, Type, TypeKind,
    Value, flattened,
};
use usn_syntax::ast;

use super::arguments::{self, Written};
use super::packs::{self, PackPattern, pattern_of};
use super::parameters::{self, Formal, Template};
use crate::context::{Few, Scope, ScopeKind, Sema, Site, all};
use crate::conversion::holds_all_values;
use crate::init::{self, Style};
use crate::lookup::Query;
use crate::value::{self, Operand};
use crate::{constraints, deduction, dependence, functions, lookup, parse, pending, types};

/// Converts an argument to the type of a non-type parameter, and evaluates it, \[temp.arg.nontype\].
pub(super) fn value_argument<'a>(
    sema: &Sema<'a>,
    declared: Type<'a>,
    operand: Operand<'a>,
    site: Site<'a>,
) -> Answer<'a, Arg<'a>> {
    let deduced = deduction::deduce_placeholder(sema, declared, &[operand], Style::Copy, site)?;
    let ty = sema.store.decayed(deduced);
    if ty.is_void() || ty.is_floating() && !sema.is_cxx20() || ty.is_class() && !sema.is_cxx20() {
        return sema.ill(site.at, "a template parameter cannot have type `{}`", ty);
    }
    // A converted constant expression takes no integer for a null pointer, [expr.const].
    let is_zero = matches!(operand, Operand::Expr(value) if matches!(value.kind, ExprKind::NullLiteral));
    if is_zero && !ty.is_arithmetic() && !ty.is_class() {
        return sema.ill(site.at, "an integer is no argument of type `{}`", ty);
    }
    let converted = init::by_copy(sema, ty, operand, site)?;
    let value = value::evaluate(sema, converted)?;
    if sema.is_probing.get()
        && ty.is_integer()
        && let (Operand::Expr(from), Value::Integer(result)) = (operand, value)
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

/// Checks one argument against its parameter, and converts it. `bound` gives the scope with the arguments before it.
pub(crate) fn convert_argument<'a>(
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
            if accepts_kinds(sema, inner, parameters::template(sema, template)?)?
                && accepts_values(sema, inner, template, bound)?
            {
                return Ok(arg);
            }
            let message = "`{}` has other parameters than this template argument needs";
            sema.ill(site.at, message, template)
        }
        (Some(Kind::Template(_)), Written::Arg(arg @ Arg::Template(name))) if name.is_dependent() => Ok(arg),
        (Some(Kind::Template(_)), Written::Arg(arg @ Arg::Type(_))) if let Some(name) = member_template(arg) => {
            let template = Arg::Template(sema.alloc(name));
            Ok(match arg.is_expansion() {
                true => packs::expansion_of(sema, template),
                false => template,
            })
        }
        (Some(Kind::Template(_) | Kind::Value(_)), Written::Arg(arg @ Arg::Symbolic(_))) => Ok(arg),
        (Some(Kind::Value(declared)), Written::Arg(Arg::Value(_)) | Written::Operand(_)) => {
            let ty = parameter_type(sema, declared, bound)?;
            let unconverted = || arguments::unconverted_argument(sema, written, site.scope);
            match written {
                // Clang keeps the expression until the type is known.
                Written::Operand(Operand::Expr(Expr { kind, .. }))
                    if ty.is_dependent && !matches!(kind, ExprKind::Constant(_) | ExprKind::NullLiteral) =>
                {
                    let value = dependence::symbolic_argument(sema, unconverted()?);
                    Ok(Arg::Symbolic(sema.alloc(Symbolic::Inexact(value))))
                }
                _ if ty.is_dependent => unconverted(),
                Written::Arg(arg @ Arg::Value(constant)) if constant.ty == ty.bare() => Ok(arg),
                Written::Arg(Arg::Value(constant)) => {
                    let value = value::constant_expr(sema, constant, site.at);
                    value_argument(sema, ty, Operand::Expr(value), site)
                }
                Written::Operand(operand) => value_argument(sema, ty, operand, site),
                _ => unconverted(),
            }
        }
        _ => sema.ill(site.at, "a template argument is of the wrong kind", ()),
    }
}

/// The type of a non-type parameter. Most are like `std::size_t`, which no scope changes, and are read only once.
fn parameter_type<'a>(
    sema: &Sema<'a>,
    declared: &'a ast::TypeId<'a>,
    bound: impl FnOnce() -> Scope<'a>,
) -> Answer<'a, Type<'a>> {
    let (span, known) = (declared.specifiers.span, &sema.templates.integer_parameters);
    if let Some(&ty) = known.borrow().get(&span.start) {
        return Ok(ty);
    }
    let scope = bound();
    let ty = types::of_syntax(sema, declared, scope)?;
    let is_fixed = |at: Pos| match sema.tokens.at(at) {
        name if lookup::is_unqualified_name(sema, at) => {
            Ok(lookup::unqualified_local(sema, Query::types(name, at), scope)?
                .0
                .is_nothing())
        }
        token => Ok(token.is_identifier() || token.is_builtin_type() || token == sym::SCOPE),
    };
    if ty.is_integer() && !scope.is_dependent && all(span.positions(), is_fixed)? {
        known.borrow_mut().insert(span.start, ty);
    }
    Ok(ty)
}

/// `T::template name` is parsed as a type.
fn member_template(arg: Arg<'_>) -> Option<TemplateName<'_>> {
    match pattern_of(arg).ty()?.kind {
        TypeKind::Member {
            qualifier,
            name,
            arguments: None,
        } => Some(TemplateName::Member(qualifier, name)),
        _ => None,
    }
}

/// Whether a template has the number and kinds of parameters that a template template parameter wants,
/// \[temp.arg.template\].
fn accepts_kinds<'a>(
    sema: &Sema<'a>,
    wanted: &'a [ast::TemplateParameter<'a>],
    template: &Template<'a>,
) -> Answer<'a, bool> {
    let formals = template.formals;
    let is_same_kind = |formal: &Formal<'a>, parameter: &ast::TemplateParameter<'a>| {
        formal.kind().map(|kind| discriminant(&kind)) == Some(discriminant(&parameter.kind))
    };
    let is_optional = |index: usize| Ok(formals[index].is_pack || default_argument(sema, template, index)?.is_some());
    let accepts_rest = match wanted.iter().position(|parameter| parameter.is_pack) {
        Some(pack) => formals.iter().skip(pack).all(|it| is_same_kind(it, &wanted[pack])),
        None => all(wanted.len()..formals.len(), is_optional)?,
    };
    let accepts = |(index, parameter): (usize, &ast::TemplateParameter<'a>)| {
        let formal = formals.get(index).or(formals.last().filter(|last| last.is_pack));
        parameter.is_pack || formal.is_some_and(|formal| is_same_kind(formal, parameter))
    };
    Ok(accepts_rest && wanted.iter().enumerate().all(accepts))
}

/// Whether the template takes every value that a template template parameter takes, and is no more constrained,
/// \[temp.arg.template\]. This is checked only during a substitution.
fn accepts_values<'a>(
    sema: &Sema<'a>,
    wanted: &'a [ast::TemplateParameter<'a>],
    template: Decl<'a>,
    bound: impl FnOnce() -> Scope<'a>,
) -> Answer<'a, bool> {
    let is_unconstrained_type = |parameter: &ast::TemplateParameter| {
        matches!(parameter.kind, ast::TemplateParameterKind::Type { constraint: None })
    };
    if !sema.is_probing.get() || wanted.iter().all(is_unconstrained_type) {
        return Ok(true);
    }
    let formals = parameters::with_invented(sema, wanted, None);
    let given = parameters::template(sema, template)?;
    let own = parameters::new_template(sema, None, formals, None, bound());
    let described = |template| parameters::template_parameters(sema, template);
    for (wanted, given) in described(own)?.iter().zip(described(given)?) {
        let (ParameterKind::Value(wanted), ParameterKind::Value(given)) = (wanted.kind, given.kind) else {
            continue;
        };
        let is_unknown = |ty: Type<'a>| ty.is_dependent || deduction::placeholder(ty).is_some();
        if wanted == given || is_unknown(given) || is_unknown(wanted) {
            continue;
        }
        let format = |ty| sema.program().integer_format(ty);
        match (format(wanted)?, format(given)?) {
            (Some(from), Some(to)) if given.is_integer() && holds_all_values(to, from) => {}
            _ => return Ok(false),
        }
    }
    if formals.iter().all(|formal| formal.constraint().is_none()) || given.outer.depth != own.outer.depth {
        return Ok(true);
    }
    Ok(constraints::order_heads(sema, own, given)?.is_some_and(Ordering::is_ge))
}

/// Whether an argument from `first` on is a variadic template whose pack stands for a fixed parameter, as `tuple`
/// does for `template <class> class`. Clang ranks such a match below others, \[temp.arg.template\].
pub(crate) fn has_strict_pack_match<'a>(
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
                && let mut pairs = parameters::template(sema, template)?.formals.iter().zip(wanted)
                && pairs.any(|(own, its)| own.is_pack && !its.is_pack)
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Converts the arguments for a parameter pack. `before` has those of the earlier parameters.
pub(crate) fn convert_pack<'a>(
    sema: &Sema<'a>,
    template: &Template<'a>,
    before: &[Arg<'a>],
    elements: &[Written<'a>],
    site: Site<'a>,
) -> Answer<'a, Arg<'a>> {
    let formal = &template.formals[before.len()];
    let bound = || template.bind(sema, sema.slice(before));
    let Some(ast::TemplateParameterKind::Value(declared)) = formal.kind() else {
        let convert = |&element| convert_argument(sema, formal, element, bound, site);
        return sema.try_slice(elements.iter().map(convert)).map(Arg::Pack);
    };
    let bound = bound();
    // In `template <class... T> template <T... v>`, each element has a type of its own.
    let is_expanded = packs::has_pack(sema, PackPattern::Type(declared), bound)?;
    if !is_expanded && elements.is_empty() {
        types::of_syntax(sema, declared, bound)?;
    }
    let convert = |(index, &element)| {
        let (index, is_open) = (Some(index), false);
        let scope = || match is_expanded {
            true => sema.scope(bound, ScopeKind::Expansion { index, is_open }),
            false => bound,
        };
        convert_argument(sema, formal, element, scope, site)
    };
    sema.try_slice((0..).zip(elements).map(convert)).map(Arg::Pack)
}

/// Converts the given arguments, and adds no defaults. None if an expansion meets a parameter that is no pack.
pub(crate) fn convert_arguments<'a>(
    sema: &Sema<'a>,
    template: &Template<'a>,
    mut written: &[Written<'a>],
    site: Site<'a>,
) -> Answer<'a, Option<Few<Arg<'a>>>> {
    let mut args: Few<Arg<'a>> = Few::new();
    while let Some(&first) = written.first() {
        let formal = match template.formals.get(args.len()) {
            Some(formal) => formal,
            None if written.iter().all(|rest| rest.is_expansion()) => return Ok(None),
            None => return sema.ill(site.at, "there are too many template arguments", ()),
        };
        let bound = || template.bind(sema, sema.slice(&args));
        let (arg, used) = match formal.is_pack {
            true => (convert_pack(sema, template, &args, written, site)?, written.len()),
            false if first.is_expansion() => return Ok(None),
            false => (convert_argument(sema, formal, first, bound, site)?, 1),
        };
        args.push(arg);
        written = &written[used..];
    }
    Ok(Some(args))
}

/// An argument for every parameter, with defaults filled in. None if an expansion meets a parameter that is no pack.
pub(crate) fn all_arguments<'a>(
    sema: &Sema<'a>,
    template: &Template<'a>,
    written: &[Written<'a>],
    site: Site<'a>,
) -> Answer<'a, Option<Args<'a>>> {
    let Some(mut args) = convert_arguments(sema, template, written, site)? else {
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
        return convert_pack(sema, template, before, &[], site);
    }
    let Some((formals, span)) = default_argument(sema, template, before.len())? else {
        return sema.ill(site.at, "a template argument is missing", ());
    };
    let scope = sema.bind(template.outer, formals, sema.slice(before));
    let written = arguments::written_argument(sema, parse::template_argument(sema, span, scope)?, scope)?;
    let site = Site::new(scope, span.start);
    let convert = || convert_argument(sema, &formals[before.len()], written, || scope, site);
    match template.decl.map(|decl| decl.kind) {
        // [Clang] `template <auto F = g<int>> void f();` uses `g<int>` only if its body does.
        Some(DeclKind::FunctionTemplate) => pending::without_argument_use(sema, convert),
        _ => convert(),
    }
}

/// A parameter's default, with the head of the declaration that gives it.
pub(crate) fn default_argument<'a>(
    sema: &Sema<'a>,
    template: &Template<'a>,
    index: usize,
) -> Answer<'a, Option<(&'a [Formal<'a>], Span)>> {
    if let Some(span) = template.formals[index].default() {
        return Ok(Some((template.formals, span)));
    }
    // Each declaration of a function template is a candidate, so one that adds no default needs no other's.
    let adds_default = || {
        template.formals[..index]
            .iter()
            .any(|formal| formal.default().is_some())
    };
    let Some(decl) = template
        .decl
        .filter(|decl| decl.kind != DeclKind::FunctionTemplate || adds_default())
    else {
        return Ok(None);
    };
    let is_redeclaration = |other: &'a lookup::Redeclaration<'a>| {
        Ok(decl.kind != DeclKind::FunctionTemplate
            || other.entry.at < decl.at && functions::is_same_function(sema, decl, lookup::redeclared(sema, other)?)?)
    };
    for other in lookup::same_named(sema, decl)?.primary {
        if let Some(head) = other.entry.heads.last() {
            let formals = parameters::formals(sema, head.parameters, other.scope)?;
            if let Some(span) = formals.get(index).and_then(Formal::default)
                && is_redeclaration(other)?
            {
                return Ok(Some((formals, span)));
            }
        }
    }
    Ok(None)
}
