//! Dependent expressions, kept in the form in which they are compared and mangled, \[temp.over.link\]. A name that is
//! already resolved stands for its entity, and any other for its spelling.
//!
//! ```cpp
//! template <class T> auto f(T x) -> decltype(g(x) + T::n);  // `g` and `T::n` are unresolved, and `x` is parameter 0
//! ```

use usn_base::{Operator, Pos, Span, Symbol, sym};
use usn_model::{
    Answer, Arg, Args, Builtin, ConceptName, Constant, Decl, DeclFlags, DeclKind, Expr, ExprKind, Head, Level, Name,
    Param, Symbolic, SymbolicRequirement, Symbolics, TemplateName, Type, TypeKind, Unresolved, Value,
};
use usn_syntax::ast;
use usn_syntax::index::EntryKind;

use super::names;
use super::outline::{self, Outline};
use crate::context::{Few, Scope, ScopeKind, Sema, Site, Source, enclosing, enclosing_heads};
use crate::decls::{key_of_id, name_of};
use crate::expr::{self, without_parentheses};
use crate::lookup::{self, Found, LookupContext, LookupKind, Query};
use crate::templates::{self, PackPattern, is_open};
use crate::value::{self, Operand};
use crate::{constraints, enums, types};

/// The form of a dependent expression. It is marked inexact where Clang would mangle more than is written.
#[usn_base::recursive]
pub(crate) fn symbolic<'a>(sema: &Sema<'a>, expr: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, &'a Symbolic<'a>> {
    usn_base::stack::reserve_for_derived_code();
    use ast::ExprKind as K;
    let written = as_written(sema, expr, scope)?;
    let is_operation = matches!(
        expr.kind,
        K::Prefix(..) | K::Binary(..) | K::Conditional { .. } | K::Call { .. } | K::Construct { .. } | K::Cast { .. }
    );
    let is_inexact = is_operation
        && match sema.probe(|| outline::outline(sema, expr, scope))? {
            Some(Outline::Typed(Operand::Expr(typed))) => has_unwritten_part(typed),
            Some(Outline::Unknown) => {
                matches!(expr.kind, K::Call { callee, .. } if matches!(callee.kind, K::Name(_)))
            }
            _ => false,
        };
    Ok(match is_inexact {
        true => sema.alloc(Symbolic::Inexact(written)),
        false => written,
    })
}

fn as_written<'a>(sema: &Sema<'a>, expr: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, &'a Symbolic<'a>> {
    use ast::ExprKind as K;
    let one = |operand| symbolic(sema, operand, scope);
    let list = |operands| symbolics(sema, operands, scope);
    let type_of = |ty| types::of_syntax(sema, ty, scope);
    let either = |operand| match operand {
        ast::TypeOrExpr::Type(ty) => type_of(ty).map(Arg::Type),
        ast::TypeOrExpr::Expr(operand) => one(operand).map(Arg::Symbolic),
    };
    let opaque = Symbolic::Opaque(expr.span.start);
    Ok(sema.alloc(match expr.kind {
        K::Parenthesized(inner) if is_decltype_operand(sema, expr.span) => match one(inner)? {
            inner if inner.names_an_entity() => Symbolic::Parenthesized(inner),
            inner => Symbolic::Grouped(inner),
        },
        K::Parenthesized(inner) => match one(inner)? {
            constant @ Symbolic::Constant(_) => return Ok(constant),
            inner => Symbolic::Grouped(inner),
        },
        K::Name(name) => return symbolic_name(sema, name, false, scope),
        K::Literal(_) => match expr::check(sema, expr, scope)? {
            typed if typed.ty.is_scalar() && !matches!(typed.ty.kind, TypeKind::Complex(_)) => {
                constant(sema, typed.ty, value::evaluate(sema, typed)?)
            }
            _ => opaque,
        },
        K::Strings => Symbolic::String(expr::check(sema, expr, scope)?.ty),
        K::This => Symbolic::This,
        K::Prefix(operator, operand) => Symbolic::Prefix(operator, one(operand)?),
        // [Clang] Where some `operator++` is in sight, `a++` is kept as the call `operator++(a, 0)`.
        K::Postfix(operator, operand)
            if !sema.dialect.is_nvcc
                && let query = Query::non_members(operator, operand.span.end)
                && !lookup::unqualified(sema, query, scope)?.is_nothing() =>
        {
            let zero = constant(sema, sema.builtin(Builtin::Int), Value::Integer(0));
            Symbolic::Binary(operator, one(operand)?, sema.alloc(zero))
        }
        K::Postfix(operator, operand) => Symbolic::Postfix(operator, one(operand)?),
        K::Binary(Operator::Index, _, list) if expr::is_index_list(sema, list) => opaque,
        K::Binary(operator, left, right) => Symbolic::Binary(operator, one(left)?, one(right)?),
        K::Conditional(it) if let Some(then) = it.then => {
            Symbolic::Conditional(one(it.condition)?, one(then)?, one(it.otherwise)?)
        }
        K::Call { callee, arguments } => symbolic_call(sema, callee, list(arguments)?, expr, scope)?,
        K::Member { object, is_arrow, name } => Symbolic::Member {
            object: one(object)?,
            is_arrow,
            member: unresolved(sema, name, names::is_dependent_text(sema, object.span, scope)?, scope)?,
        },
        K::Construct(it) => Symbolic::Construct {
            ty: type_of(it.ty)?,
            arguments: list(it.arguments)?,
            is_braced: it.is_braced,
        },
        K::Cast {
            kind: ast::CastKind::CStyle,
            ty,
            operand,
        } => c_style_cast(sema, type_of(ty)?, one(operand)?),
        K::Cast { ty, operand, .. } => Symbolic::Cast(sema.tokens.at(expr.span.start), type_of(ty)?, one(operand)?),
        K::Braced(elements) => Symbolic::Braced(list(elements)?),
        K::Designated(field, value) => Symbolic::Designated(field, one(value)?),
        K::Fold(fold) => return symbolic_fold(sema, fold, scope),
        K::Sizeof(ast::TypeOrExpr::Expr(operand))
            if !names::is_dependent_text(sema, operand.span, scope)?
                && let Some(typed) = sema.probe(|| expr::check(sema, operand, scope))? =>
        {
            Symbolic::Keyword(sym::SIZEOF, Arg::Type(typed.ty))
        }
        K::Sizeof(operand) => Symbolic::Keyword(sym::SIZEOF, either(operand)?),
        K::Alignof(operand) => Symbolic::Keyword(sema.tokens.at(expr.span.start), either(operand)?),
        K::Typeid(operand) => Symbolic::Keyword(sym::TYPEID, either(operand)?),
        K::Noexcept(operand) => Symbolic::Keyword(sym::NOEXCEPT, Arg::Symbolic(one(operand)?)),
        K::Throw(Some(operand)) => Symbolic::Keyword(sym::THROW, Arg::Symbolic(one(operand)?)),
        K::SizeofPack(name, at) => match templates::pack_elements(sema, name, at, scope)? {
            elements if elements.iter().any(|element| element.is_expansion()) => match is_in_alias(sema, at) {
                true => Symbolic::SizeofPack(sema.slice(&[Arg::Pack(elements)])),
                false => Symbolic::SizeofPack(elements),
            },
            elements if let Some(pack) = bound_pack(name, scope) => Symbolic::SizeofBoundPack {
                pack,
                length: elements.len(),
            },
            elements => constant(sema, sema.size_type(), Value::Integer(elements.len() as i128)),
        },
        K::New(new) => Symbolic::New {
            is_global: new.is_global,
            placement: list(new.placement)?,
            ty: type_of(new.ty)?,
            arguments: new.arguments.map(list).transpose()?,
            is_braced: new.is_braced,
        },
        K::Delete(delete) => Symbolic::Delete {
            is_global: delete.is_global,
            is_array: delete.is_array,
            operand: one(delete.operand)?,
        },
        K::Builtin { name, arguments } if arguments.iter().all(|it| matches!(it.value, ast::TypeOrExpr::Type(_))) => {
            Symbolic::Builtin(name, templates::plain_arguments(sema, arguments, scope)?)
        }
        K::Requires(requires) => symbolic_requires(sema, requires, scope)?,
        _ => opaque,
    }))
}

fn constant<'a>(sema: &Sema<'a>, ty: Type<'a>, value: Value<'a>) -> Symbolic<'a> {
    Symbolic::Constant(sema.alloc(Constant { ty, value }))
}

fn c_style_cast<'a>(sema: &Sema<'a>, ty: Type<'a>, operand: &'a Symbolic<'a>) -> Symbolic<'a> {
    Symbolic::Construct {
        ty,
        arguments: sema.slice(&[operand]),
        is_braced: false,
    }
}

/// Whether a position is in an alias template, whose pack Clang replaces by its arguments even if they are one
/// expansion.
fn is_in_alias(sema: &Sema, at: Pos) -> bool {
    let leaves = usn_search::Leaf::at(sema, at);
    leaves
        .iter()
        .any(|leaf| leaf.entry().kind == EntryKind::Alias && !leaf.entry().heads.is_empty())
}

fn is_decltype_operand(sema: &Sema, span: Span) -> bool {
    let open = span.start - 1;
    sema.tokens.before(open) == sym::DECLTYPE && sema.tokens.partner(open) == span.end
}

fn symbolics<'a>(sema: &Sema<'a>, exprs: &'a [&'a ast::Expr<'a>], scope: Scope<'a>) -> Answer<'a, Symbolics<'a>> {
    let mut all = Few::new();
    for &expr in exprs {
        let ast::ExprKind::Expansion(pattern) = expr.kind else {
            all.push(symbolic(sema, expr, scope)?);
            continue;
        };
        for scope in templates::element_scopes(sema, true, PackPattern::Expr(pattern), scope)? {
            let element = symbolic(sema, pattern, scope)?;
            all.push(match is_open(scope) {
                true => sema.alloc(Symbolic::Expansion(element)),
                false => element,
            });
        }
    }
    Ok(sema.slice(&all))
}

/// A call whose arguments have types is resolved, so its callee is one function.
fn symbolic_call<'a>(
    sema: &Sema<'a>,
    callee: &'a ast::Expr<'a>,
    arguments: Symbolics<'a>,
    call: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Symbolic<'a>> {
    let is_parenthesized = matches!(callee.kind, ast::ExprKind::Parenthesized(_));
    let mut spelled = match without_parentheses(callee).kind {
        ast::ExprKind::Name(name) => symbolic_name(sema, name, !is_parenthesized, scope)?,
        _ => symbolic(sema, callee, scope)?,
    };
    if !sema.dialect.is_nvcc
        && let Some(Outline::Typed(Operand::Expr(typed))) = sema.probe(|| outline::outline(sema, call, scope))?
        && let ExprKind::Call { function, .. } = typed.kind
        && matches!(spelled, Symbolic::Unresolved(name) if name.name == function.name)
    {
        spelled = sema.alloc(Symbolic::Entity(function));
    }
    if is_parenthesized
        && matches!(spelled, Symbolic::Unresolved(name) if !name.is_global && name.qualifiers.is_empty())
    {
        spelled = sema.alloc(Symbolic::Parenthesized(spelled));
    } else if is_parenthesized && sema.dialect.is_nvcc {
        spelled = sema.alloc(Symbolic::Grouped(spelled));
    }
    Ok(Symbolic::Call(spelled, arguments))
}

fn symbolic_fold<'a>(sema: &Sema<'a>, syntax: &ast::Fold<'a>, scope: Scope<'a>) -> Answer<'a, &'a Symbolic<'a>> {
    let fold = expr::fold_parts(sema, syntax, scope)?;
    let (operator, pack_is_left) = (syntax.operator, fold.pack_is_left);
    let mut folded = fold.initial.map(|it| symbolic(sema, it, scope)).transpose()?;
    for scope in fold.scopes {
        let element = symbolic(sema, fold.pattern, scope)?;
        let (left, right) = match pack_is_left {
            true => (Some(element), folded),
            false => (folded, Some(element)),
        };
        folded = Some(match (left, right) {
            _ if is_open(scope) => sema.alloc(Symbolic::Fold {
                operator,
                left,
                right,
                pack_is_left,
            }),
            (Some(left), Some(right)) => sema.alloc(Symbolic::Binary(operator, left, right)),
            _ => element,
        });
    }
    let empty = Value::Integer(i128::from(operator == Operator::And));
    Ok(folded.unwrap_or_else(|| sema.alloc(constant(sema, sema.bool(), empty))))
}

fn symbolic_requires<'a>(sema: &Sema<'a>, syntax: &ast::Requires<'a>, scope: Scope<'a>) -> Answer<'a, Symbolic<'a>> {
    let (suffix, scope) = constraints::requirement_scope(sema, syntax.parameters, scope);
    let type_constraint = |name| constraints::type_constraint(sema, name, scope);
    let requirements = sema.try_slice(syntax.requirements.iter().map(|requirement| {
        Ok(match *requirement {
            ast::Requirement::Type(ty) => SymbolicRequirement::Type(types::of_syntax(sema, ty, scope)?),
            ast::Requirement::Nested(constraint) => SymbolicRequirement::Nested(symbolic(sema, constraint, scope)?),
            ast::Requirement::Expression(required) => SymbolicRequirement::Expression {
                expression: symbolic(sema, required.expression, scope)?,
                is_noexcept: required.is_noexcept,
                constraint: required.constraint.map(type_constraint).transpose()?,
            },
        })
    }))?;
    Ok(Symbolic::Requires {
        parameters: types::parameter_types(sema, suffix, scope)?.0,
        requirements,
    })
}

/// An expression as a template argument that no parameter converts.
pub(crate) fn symbolic_value<'a>(sema: &Sema<'a>, expr: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Arg<'a>> {
    Ok(match symbolic(sema, expr, scope)? {
        Symbolic::Constant(constant) => Arg::Value(constant),
        symbolic => Arg::Symbolic(symbolic),
    })
}

pub(crate) fn symbolic_argument<'a>(sema: &Sema<'a>, arg: Arg<'a>) -> &'a Symbolic<'a> {
    match arg {
        Arg::Symbolic(symbolic) => symbolic,
        Arg::Value(constant) => sema.alloc(Symbolic::Constant(constant)),
        _ => sema.alloc(Symbolic::Template(arg)),
    }
}

/// The form of a name. If it is called and unqualified, it stays unresolved for argument-dependent lookup, unless it
/// names a member.
fn symbolic_name<'a>(
    sema: &Sema<'a>,
    name: &'a ast::Name<'a>,
    is_called: bool,
    scope: Scope<'a>,
) -> Answer<'a, &'a Symbolic<'a>> {
    let found = match names::has_dependent_qualifier(sema, name, scope)? {
        true => Found::Dependent,
        false => lookup::name(sema, name, scope, LookupKind::Any)?,
    };
    let symbolic = match found {
        // Clang substitutes an enumeration's value as a cast of an integer.
        Found::Argument(_, Arg::Value(&Constant { ty, value })) if let TypeKind::Enum(enumeration) = ty.kind => {
            let integer = constant(sema, enums::underlying_type(sema, enumeration)?, value);
            c_style_cast(sema, ty, sema.alloc(integer))
        }
        Found::Argument(_, arg) => return Ok(symbolic_argument(sema, arg)),
        Found::Decl(parameter) if parameter.kind == DeclKind::Parameter => return symbolic_parameter(sema, parameter),
        Found::Decl(concept) if concept.kind == DeclKind::Concept => {
            let written = unresolved(sema, name, false, scope)?;
            let args = written.arguments.unwrap_or_default();
            Symbolic::Concept(ConceptName { concept, written }, args)
        }
        Found::Decl(decl) if sema.info(decl).scope.is_dependent => {
            Symbolic::Unresolved(unresolved(sema, name, false, scope)?)
        }
        Found::Decl(enumerator) if enumerator.kind == DeclKind::Enumerator => {
            let ty = types::of_decl(sema, enumerator)?;
            constant(sema, ty, Value::Integer(enums::enumerator_value(sema, enumerator)?.0))
        }
        Found::Decl(field)
            if field.kind == DeclKind::Field && expr::named_class(sema, field)?.has(DeclFlags::ANONYMOUS) =>
        {
            Symbolic::Opaque(name.at)
        }
        Found::Decl(decl) if decl.kind != DeclKind::VariableTemplate => Symbolic::Entity(decl),
        Found::Decl(template)
            if let Some(arguments) = name.arguments
                && let end = arguments.last().map_or(name.at, |last| last.span.end)
                && !names::is_dependent_text(sema, Span::new(name.at, end), scope)? =>
        {
            let written = templates::written_arguments(sema, arguments, scope)?;
            let site = Site::new(scope, name.at);
            Symbolic::Entity(templates::variable_specialization(sema, template, &written, site)?)
        }
        Found::Functions(&[function])
            if function.kind == DeclKind::Function
                && !(is_called && sema.dialect.is_nvcc)
                && (name.qualifier.is_some()
                    || !sema.info(function).scope.is_dependent && (!is_called || function.class().is_some())) =>
        {
            Symbolic::Entity(function)
        }
        Found::Nothing if let Some(qualifier) = name.qualifier => {
            return lookup::undeclared(sema, name, Some(lookup::context_of(sema, qualifier, scope)?));
        }
        _ => Symbolic::Unresolved(unresolved(sema, name, false, scope)?),
    };
    Ok(sema.alloc(symbolic))
}

/// A function parameter by its position, and by the number of parameter lists around its own.
pub(crate) fn symbolic_parameter<'a>(sema: &Sema<'a>, parameter: Decl<'a>) -> Answer<'a, &'a Symbolic<'a>> {
    let info = sema.info(parameter);
    let (Source::Parameter { index, .. }, ScopeKind::Prototype { .. }) = (info.source, info.scope.kind) else {
        return Ok(sema.alloc(Symbolic::Entity(parameter)));
    };
    // A requires-expression without parameters opens no list.
    let is_list = |scope: &Scope<'a>| {
        matches!(scope.kind, ScopeKind::Prototype { suffix, function }
            if function.is_some() || !suffix.parameters.is_empty() || suffix.trailing_return.is_some())
    };
    let is_in_declaration = |scope: &Scope<'a>| !matches!(scope.kind, ScopeKind::Block(_));
    let outer = enclosing(info.scope).skip(1).take_while(is_in_declaration);
    let depth = outer.filter(is_list).count() as u16;
    let quals = types::of_decl(sema, parameter)?.quals;
    Ok(sema.alloc(Symbolic::FunctionParameter { depth, index, quals }))
}

/// The arguments of a name that is not resolved. No parameter converts a value, so it stays an expression.
pub(crate) fn spelled_arguments<'a>(
    sema: &Sema<'a>,
    arguments: &'a [ast::TemplateArgument<'a>],
    scope: Scope<'a>,
) -> Answer<'a, Args<'a>> {
    let mut all = Few::new();
    for argument in arguments {
        match argument.value {
            ast::TypeOrExpr::Expr(expr) if !argument.is_expansion => all.push(symbolic_value(sema, expr, scope)?),
            _ => all.extend_from_slice(templates::plain_arguments(sema, std::slice::from_ref(argument), scope)?),
        }
    }
    Ok(sema.slice(&all))
}

/// A name by its spelling: the Itanium ABI's `<unresolved-name>`. After a dependent object, even the first qualifier is
/// not looked up.
fn unresolved<'a>(
    sema: &Sema<'a>,
    name: &'a ast::Name<'a>,
    has_dependent_object: bool,
    scope: Scope<'a>,
) -> Answer<'a, &'a Unresolved<'a>> {
    let (mut levels, mut is_global) = (Few::new(), false);
    let arguments_of = |list: Option<_>| list.map(|it| spelled_arguments(sema, it, scope)).transpose();
    for qualifier in std::iter::successors(name.qualifier, |qualifier| qualifier.parent) {
        let is_type = match qualifier.kind {
            ast::QualifierKind::Named { name, at, .. } => {
                qualifier.parent.is_none()
                    && !has_dependent_object
                    && matches!(lookup::type_name(sema, name, at, scope)?, Found::Argument(..))
            }
            _ => true,
        };
        match qualifier.kind {
            ast::QualifierKind::Global => is_global = true,
            ast::QualifierKind::Named { name, arguments, .. } if !is_type => {
                levels.push(Level::Name(name, arguments_of(arguments)?))
            }
            _ if let LookupContext::Type(ty) = lookup::context_of(sema, qualifier, scope)? => {
                levels.push(Level::Type(ty))
            }
            _ => {}
        }
    }
    levels.reverse();
    let id = match name.id {
        ast::Id::Conversion(target) => Name::ConversionTo(types::of_syntax(sema, target, scope)?),
        id => name_of(key_of_id(id), name.at),
    };
    Ok(sema.alloc(Unresolved {
        is_global,
        qualifiers: sema.slice(&levels),
        name: id,
        arguments: arguments_of(name.arguments)?,
        head: match has_dependent_object {
            true => None,
            false => head_of_name(sema, name, scope)?,
        },
    }))
}

/// What the start of a name means, however it is qualified: a specialization in its qualifier, or a variable template.
fn head_of_name<'a>(sema: &Sema<'a>, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Option<Head<'a>>> {
    let mut levels: Few<_> = std::iter::successors(name.qualifier, |qualifier| qualifier.parent).collect();
    levels.retain(|level| !matches!(level.kind, ast::QualifierKind::Global));
    if sema.dialect.is_nvcc {
        return head_for_nvcc(sema, name, &levels, scope);
    }
    for (level, qualifier) in levels.into_iter().rev().enumerate() {
        if let LookupContext::Type(ty) = lookup::context_of(sema, qualifier, scope)? {
            let is_head = matches!(ty.kind, TypeKind::Specialization(TemplateName::Decl(_), _));
            return Ok(is_head.then_some(Head::Type { ty, level }));
        }
    }
    if name.arguments.is_some()
        && let Some(template) = lookup::name(sema, name, scope, LookupKind::Any)?.decl_of(DeclKind::VariableTemplate)
        && !is_by_using(sema, name, scope)?
    {
        return Ok(Some(Head::Variable(template)));
    }
    Ok(None)
}

/// nvcc knows a member's class, a namespace and a variable template by what they are, however the source names them.
/// `levels` has the innermost qualifier first.
fn head_for_nvcc<'a>(
    sema: &Sema<'a>,
    name: &'a ast::Name<'a>,
    levels: &[&'a ast::Qualifier<'a>],
    scope: Scope<'a>,
) -> Answer<'a, Option<Head<'a>>> {
    let context = levels.first().map(|&last| lookup::context_of(sema, last, scope));
    let class = match context.transpose()? {
        Some(LookupContext::Type(ty)) => Some(ty),
        _ => None,
    };
    if name.arguments.is_some()
        && class.is_none_or(|ty| !ty.is_dependent)
        && let Found::Decl(template) = lookup::name(sema, name, scope, LookupKind::Any)?
        && template.kind == DeclKind::VariableTemplate
    {
        return Ok(Some(Head::Variable(template)));
    }
    if let Some(ty) = class.filter(|ty| ty.is_dependent) {
        let level = levels.len() - 1;
        return Ok(Some(Head::Type { ty, level }));
    }
    let mut scopes = Few::new();
    for &level in levels.iter().rev() {
        match lookup::context_of(sema, level, scope)? {
            LookupContext::Namespace(namespace) => scopes.push(namespace),
            LookupContext::Type(ty) if let Some(class) = ty.class() => scopes.push(class),
            _ => return Ok(None),
        }
    }
    Ok((!scopes.is_empty()).then(|| Head::Scopes(sema.slice(&scopes))))
}

/// Whether a name is found by a using-declaration, which Clang takes for another variable template than its target.
fn is_by_using<'a>(sema: &Sema<'a>, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    let context = name
        .qualifier
        .map(|it| lookup::context_of(sema, it, scope))
        .transpose()?;
    let mut usings = lookup::items(sema, key_of_id(name.id))
        .filter(|item| item.entry.kind == EntryKind::Using && item.entry.at < name.at);
    Ok(usings.any(|using| match context {
        Some(LookupContext::Namespace(namespace)) => using.scope.owner == namespace,
        _ => scope.owner.ancestors().any(|outer| outer == using.scope.owner),
    }))
}

/// Whether Clang spells more than the source does: a default argument, a conversion function, an object's `operator()`.
fn has_unwritten_part(expr: &Expr<'_>) -> bool {
    let mut has = match expr.kind {
        ExprKind::Call {
            function, arguments, ..
        } => {
            matches!(function.name, Name::Conversion | Name::Operator(Operator::Call))
                || arguments.iter().any(|it| matches!(it.kind, ExprKind::Default(_)))
        }
        _ => false,
    };
    expr.for_each_operand(|operand| has = has || has_unwritten_part(operand));
    has
}

/// The template parameter of this name, at the depth that it has in the source.
fn bound_pack(name: Symbol, scope: Scope<'_>) -> Option<Param> {
    let mut heads: Few<_> = enclosing_heads(scope).collect();
    // The heads of a definition out of line stand in for those of its classes.
    heads.dedup_by_key(|(_, args)| args.as_ptr());
    heads.iter().enumerate().find_map(|(inner, (formals, _))| {
        let index = formals.iter().position(|formal| formal.name == Some(name))?;
        Some(Param {
            depth: (heads.len() - 1 - inner) as u16,
            index: index as u16,
            is_pack: true,
            own_pack: formals[index].own_pack(),
        })
    })
}
