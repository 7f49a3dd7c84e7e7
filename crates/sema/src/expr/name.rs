//! \[expr.prim.id\] Names in expressions, and `this`. A name's type can depend on where it stands.
//!
//! ```cpp
//! void f(int &); void f(const int &);
//! void use(int n) { [=] { f(n); }; }  // the second, since the lambda's copy is `const`
//! ```

use usn_base::{Operator, Pos, sym};
use usn_model::{Answer, Arg, Category, Context, Decl, DeclFlags, DeclKind, Expr, ExprKind, Quals, Type, Value};
use usn_syntax::ast;

use super::{arithmetic, member, operator, typing};
use crate::context::{ExprResult, Scope, ScopeKind, Sema, Site, Source, enclosing};
use crate::decls::key_of_id;
use crate::lookup::{self, Found, LookupContext, LookupKind};
use crate::types::{self, quals_of};
use crate::value::{self, Operand, Overloads};
use crate::{builtins, classes, constraints, cuda, enums, functions, lambdas, pending, templates, variables};

pub(super) fn check<'a>(sema: &Sema<'a>, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Operand<'a>> {
    let (found, context) = lookup::name_in(sema, name, scope, LookupKind::Any)?;
    found_operand(sema, found, context, name, scope)
}

/// What a name stands for, given what lookup found in which context.
pub(super) fn found_operand<'a>(
    sema: &Sema<'a>,
    found: Found<'a>,
    context: Option<LookupContext<'a>>,
    name: &'a ast::Name<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Operand<'a>> {
    let site = Site::new(scope, name.at);
    Ok(Operand::Expr(match found {
        Found::Argument(_, Arg::Value(constant)) => value::constant_expr(sema, constant, site.at),
        Found::Functions(functions) => {
            let naming = match context {
                Some(LookupContext::Type(ty)) => ty.class(),
                _ => None,
            };
            let method = functions.iter().find(|function| function.takes_object());
            let object = match method.and_then(|method| naming.or(method.class())) {
                Some(class) => implicit_object(sema, class, site)?,
                None => None,
            };
            let naming = naming.or(object.and_then(|object| object.ty.class()));
            return Ok(Operand::Overloads(sema.alloc(Overloads {
                object,
                naming,
                ..overloads(sema, functions, name, scope)?
            })));
        }
        Found::Decl(field) if field.kind == DeclKind::Field => unqualified_field(sema, field, site)?,
        Found::Decl(decl) => entity(sema, decl, name, scope)?,
        Found::Dependent | Found::Argument(_, Arg::Symbolic(_)) => {
            return sema.gap(site.at, "`{}` depends on a template parameter", sema.tokens.at(site.at));
        }
        Found::Nothing
            if context.is_none()
                && let Some(predefined) = builtins::predefined(sema, site)? =>
        {
            predefined
        }
        _ => return lookup::undeclared(sema, name, context),
    }))
}

pub(super) fn overloads<'a>(
    sema: &Sema<'a>,
    functions: &'a [Decl<'a>],
    name: &'a ast::Name<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Overloads<'a>> {
    let mut overloads = Overloads::new(functions, key_of_id(name.id), Site::new(scope, name.at));
    overloads.is_qualified = name.qualifier.is_some();
    if let Some(arguments) = name.arguments {
        overloads.explicit = Some(sema.slice(&templates::written_arguments(sema, arguments, scope)?));
    }
    Ok(overloads)
}

/// Anything with a name that needs no object.
pub(super) fn entity<'a>(sema: &Sema<'a>, decl: Decl<'a>, name: &'a ast::Name<'a>, scope: Scope<'a>) -> ExprResult<'a> {
    let site = Site::new(scope, name.at);
    let written = || templates::written_arguments(sema, name.arguments.unwrap_or_default(), scope);
    match decl.kind {
        DeclKind::Variable | DeclKind::Parameter => variable(sema, decl, site),
        DeclKind::VariableTemplate => {
            let specialization = templates::variable_specialization(sema, decl, &written()?, site)?;
            variable(sema, specialization, site)
        }
        DeclKind::Binding => {
            let bound = variables::binding(sema, decl)?.0;
            Ok(sema.alloc(Expr {
                ty: as_captured(sema, decl, bound.ty, site)?,
                category: Category::Lvalue,
                at: site.at,
                ..*bound
            }))
        }
        DeclKind::Enumerator => {
            // Before the closing brace, an enumerator has the type of its value, [dcl.enum].
            let (value, early) = enums::enumerator_value(sema, decl)?;
            let is_early =
                enclosing(scope).any(|scope| matches!(scope.kind, ScopeKind::Enum(own) if Some(own) == decl.parent));
            let ty = if is_early { early } else { types::of_decl(sema, decl)? };
            Ok(value::integer(sema, ty, value, site.at))
        }
        DeclKind::Concept => {
            let holds = constraints::concept_holds(sema, decl, &written()?, site)?;
            Ok(value::boolean(sema, holds, site.at))
        }
        _ => sema.ill(site.at, "`{}` is not a value", decl),
    }
}

pub(crate) fn variable<'a>(sema: &Sema<'a>, variable: Decl<'a>, site: Site<'a>) -> ExprResult<'a> {
    let declared = variables::type_at(sema, variable, site)?;
    refuse_function_type(sema, variable, declared)?;
    let ty = declared.without_reference();
    pending::mark_variable(sema, variable, ty);
    if sema.unevaluated.get().contains(site.at) {
        pending::mark_type_needed(sema, variable)?;
    }
    let ty = as_captured(sema, variable, ty, site)?;
    Ok(value::lvalue(sema, ExprKind::Variable(variable), ty, site.at))
}

/// Refuses a function that was taken for a variable, since only an instantiation tells its type: `Id<void()> run;`.
pub(super) fn refuse_function_type<'a>(sema: &Sema<'a>, variable: Decl<'a>, declared: Type<'a>) -> Answer<'a, ()> {
    if declared.is_function() {
        let message = "the function `{}` takes its type from a template, which is not supported";
        return sema.gap(variable.at, message, variable);
    }
    Ok(())
}

/// The operand of `return` or `co_return` as an xvalue, if it names a local, \[class.copy.elision\].
pub(crate) fn implicitly_moved<'a>(sema: &Sema<'a>, operand: &'a Expr<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let ExprKind::Variable(variable) = operand.kind else {
        return Ok(None);
    };
    let is_movable = variable.has(DeclFlags::AUTOMATIC) && !types::of_decl(sema, variable)?.is_lvalue_reference();
    Ok(is_movable.then(|| value::with_category(sema, operand, Category::Xvalue)))
}

/// The copy that a lambda holds is `const` in it, unless it is `mutable`, \[expr.prim.id.unqual\]. In an
/// unevaluated operand, Clang sees the variable itself.
fn as_captured<'a>(sema: &Sema<'a>, variable: Decl<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, Type<'a>> {
    let Some(name) = variable.identifier().filter(|_| variable.has(DeclFlags::AUTOMATIC)) else {
        return Ok(ty);
    };
    let operand = sema.unevaluated.get();
    let around = || lambdas::enclosing_lambdas(sema, site.scope);
    if operand.contains(site.at) && around().next().is_none_or(|lambda| lambda.at < operand.start) {
        return Ok(ty);
    }
    let is_outside =
        |lambda: &&ast::Lambda| variable.at < lambda.at || lambda.captures.iter().any(|it| it.at == variable.at);
    let copies = |lambda: &&ast::Lambda| match lambda.captures.iter().find(|capture| capture.name == name) {
        Some(capture) => !capture.by_reference,
        None => lambda.default == ast::CaptureDefault::Copy,
    };
    let in_bodies = around().filter(|lambda| lambda.body.contains(site.at));
    match in_bodies.take_while(is_outside).find(copies) {
        Some(lambda) => Ok(sema.store.qualified(ty, copy_qualifiers(sema, lambda, site)?)),
        None => Ok(ty),
    }
}

/// Those of the closure object, as the lambda's body sees it: `[x](this const auto &) { x; }` has a `const` one.
fn copy_qualifiers<'a>(sema: &Sema<'a>, lambda: &ast::Lambda<'a>, site: Site<'a>) -> Answer<'a, Quals> {
    if !lambda.function.has_explicit_object {
        let is_mutable = lambda.keywords.contains(ast::Keywords::MUTABLE);
        return Ok(if is_mutable { Quals::empty() } else { Quals::CONST });
    }
    let is_own = |scope: &Scope<'a>| matches!(scope.kind, ScopeKind::Prototype { suffix, .. } if std::ptr::eq(suffix, lambda.function));
    if let Some(prototype) = enclosing(site.scope).find(is_own)
        && let &[object] = functions::parameter_decls(sema, prototype, 0)?
    {
        return Ok(types::of_decl(sema, object)?.without_reference().quals & Quals::CONST);
    }
    sema.gap(lambda.at, "the object of this lambda is not understood", ())
}

/// \[expr.prim.this\] None outside a non-static member function and a default member initializer.
pub(crate) fn this<'a>(sema: &Sema<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let mut copied = None;
    for scope in enclosing(site.scope) {
        let (class, quals) = match scope.kind {
            ScopeKind::Prototype {
                function: Some(function),
                suffix,
            } => match (sema.info(function).source, function.class()) {
                (Source::Lambda(lambda), _) => {
                    let copies_object = |capture: &ast::Capture| capture.name == sym::THIS && !capture.by_reference;
                    if lambda.captures.iter().any(copies_object) {
                        copied.get_or_insert(copy_qualifiers(sema, lambda, site)?);
                    }
                    continue;
                }
                (_, Some(class)) if function.is_method() => (class, quals_of(suffix.qualifiers) & Quals::CV),
                _ => break,
            },
            ScopeKind::Context(Context::Initializer(field)) if field.kind == DeclKind::Field => {
                (scope.owner, Quals::empty())
            }
            ScopeKind::Class(_) | ScopeKind::Namespace => break,
            _ => continue,
        };
        return Ok(Some(this_of(sema, class, quals | copied.unwrap_or_default(), site.at)));
    }
    Ok(None)
}

/// `this`, for an object with these qualifiers.
pub(crate) fn this_of<'a>(sema: &Sema<'a>, class: Decl<'a>, quals: Quals, at: Pos) -> &'a Expr<'a> {
    let object = sema.store.qualified(types::class_type(sema, class), quals);
    value::typed(sema, ExprKind::This, sema.store.pointer(object), at)
}

/// `*this`, if that has the members of this class, \[class.mfct.non.static\].
pub(crate) fn implicit_object<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let Some(this) = this(sema, site)? else { return Ok(None) };
    let object = arithmetic::dereference(sema, this)?;
    Ok(classes::is_derived(sema, types::class_type(sema, class), object.ty)?.then_some(object))
}

/// With no object in sight, a field can still be named in an unevaluated operand.
fn unqualified_field<'a>(sema: &Sema<'a>, field: Decl<'a>, site: Site<'a>) -> ExprResult<'a> {
    let class = named_class(sema, field)?;
    let object = match implicit_object(sema, class, site)? {
        _ if class.has(DeclFlags::ANONYMOUS) => variable(sema, classes::anonymous_object(sema, class)?, site)?,
        Some(object) => object,
        None => value::opaque_lvalue(sema, types::class_type(sema, class), site.at),
    };
    member::field_access(sema, object, field, site)
}

/// The class whose member a field counts as: the outermost one, through anonymous members.
pub(crate) fn named_class<'a>(sema: &Sema<'a>, field: Decl<'a>) -> Answer<'a, Decl<'a>> {
    let mut class = field.parent.unwrap_or(field);
    while let Some(outer) = class.class()
        && classes::is_anonymous(sema, class)?
    {
        class = outer;
    }
    Ok(class)
}

/// The function that a set stands for, or its address.
pub(crate) fn function_expr<'a>(sema: &Sema<'a>, function: Decl<'a>, overloads: &Overloads<'a>) -> ExprResult<'a> {
    let site = overloads.site;
    functions::check_usable(sema, function, overloads.naming, site)?;
    match overloads.functions {
        [_] => cuda::note_bad_target(sema, &[function], site)?,
        all => cuda::note_bad_target(sema, all, site)?,
    };
    let ty = types::of_decl(sema, function)?;
    let designator = value::typed(sema, ExprKind::Function(function), ty, site.at);
    match function.class().filter(|_| function.is_method()) {
        Some(class) if overloads.is_address => Ok(member_pointer(sema, class, function, ty, site.at)),
        Some(_) => sema.ill(site.at, "the member function `{}` must be called", function),
        None if overloads.is_address => {
            let pointer = sema.store.pointer(ty);
            Ok(value::typed(sema, ExprKind::AddressOf(designator), pointer, site.at))
        }
        None => Ok(designator),
    }
}

fn member_pointer<'a>(sema: &Sema<'a>, class: Decl<'a>, member: Decl<'a>, pointee: Type<'a>, at: Pos) -> &'a Expr<'a> {
    let ty = sema.store.member_pointer(types::class_type(sema, class), pointee);
    value::constant(sema, Value::Member(member), ty, at)
}

/// \[expr.unary.op\] `&` makes a pointer to a member of a qualified name, and leaves an overload set unresolved.
pub(super) fn address_of<'a>(sema: &Sema<'a>, operand: &'a ast::Expr<'a>, site: Site<'a>) -> Answer<'a, Operand<'a>> {
    if let ast::ExprKind::Name(name @ ast::Name { qualifier: Some(_), .. }) = operand.kind
        && let Found::Decl(field) = lookup::name(sema, name, site.scope, LookupKind::Any)?
        && field.kind == DeclKind::Field
    {
        return match types::of_decl(sema, field)? {
            ty if ty.is_reference() => sema.ill(site.at, "nothing can point to the reference `{}`", field),
            ty => Ok(member_pointer(sema, named_class(sema, field)?, field, ty, site.at).into()),
        };
    }
    match typing::operand_or_set(sema, operand, site.scope)? {
        Operand::Overloads(overloads) => Ok(Operand::Overloads(sema.alloc(Overloads {
            is_address: true,
            object: None,
            ..*overloads
        }))),
        operand => operator::unary(sema, Operator::Amp, operand, false, site).map(Operand::Expr),
    }
}
