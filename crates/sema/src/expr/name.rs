//! Names in expressions, \[expr.prim.id\], and `this`.

use usn_base::{Operator, Pos, sym};
use usn_model::{
    Answer, Arg, Category, Context, Decl, DeclFlags, DeclKind, Expr, ExprKind, Quals, Type, TypeKind, Value,
};
use usn_syntax::ast;

use super::{arithmetic, member, operator, typing};
use crate::context::{Scope, ScopeKind, Sema, Site, Source, enclosing};
use crate::decls::key_of_id;
use crate::lookup::{self, Found, LookupContext, LookupKind};
use crate::types::{self, quals_of};
use crate::value::{self, Operand, Overloads};
use crate::{builtins, classes, constraints, cuda, enums, functions, lambdas, pending, templates, variables};

pub(super) fn named<'a>(sema: &Sema<'a>, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Operand<'a>> {
    let (found, home) = lookup::name_in(sema, name, scope, LookupKind::Any)?;
    found_operand(sema, found, home, name, scope)
}

pub(super) fn found_operand<'a>(
    sema: &Sema<'a>,
    found: Found<'a>,
    home: Option<LookupContext<'a>>,
    name: &'a ast::Name<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Operand<'a>> {
    let site = Site::new(scope, name.at);
    Ok(Operand::Expr(match found {
        Found::Argument(_, Arg::Value(constant)) => value::constant_expr(sema, constant, site.at),
        Found::Functions(functions) => {
            let naming = if let Some(LookupContext::Type(ty)) = home {
                ty.class()
            } else {
                None
            };
            let object = match functions
                .iter()
                .find(|function| function.is_method())
                .and_then(|method| naming.or(method.class()))
            {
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
            if home.is_none()
                && let Some(predefined) = builtins::predefined(sema, site)? =>
        {
            predefined
        }
        _ => return lookup::undeclared(sema, name, home),
    }))
}

pub(super) fn overloads<'a>(
    sema: &Sema<'a>,
    functions: &'a [Decl<'a>],
    name: &'a ast::Name<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Overloads<'a>> {
    let explicit = name
        .arguments
        .map(|arguments| templates::written_arguments(sema, arguments, scope))
        .transpose()?
        .map(|written| sema.slice(&written));
    Ok(Overloads {
        explicit,
        is_qualified: name.qualifier.is_some(),
        ..Overloads::new(functions, key_of_id(name.id), Site::new(scope, name.at))
    })
}

/// Anything with a name that needs no object.
pub(super) fn entity<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    name: &'a ast::Name<'a>,
    scope: Scope<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let site = Site::new(scope, name.at);
    let written = || templates::written_arguments(sema, name.arguments.unwrap_or_default(), scope);
    match decl.kind {
        DeclKind::Variable | DeclKind::Parameter => variable(sema, decl, site),
        DeclKind::VariableTemplate => variable(
            sema,
            templates::variable_specialization(sema, decl, &written()?, site)?,
            site,
        ),
        DeclKind::Binding => {
            let bound = variables::binding(sema, decl)?.0;
            Ok(sema.alloc(Expr {
                ty: as_captured(sema, decl, bound.ty, site),
                category: Category::Lvalue,
                at: site.at,
                ..*bound
            }))
        }
        DeclKind::Enumerator => {
            let (value, early) = enums::enumerator_value(sema, decl)?;
            let is_early =
                enclosing(scope).any(|scope| matches!(scope.kind, ScopeKind::Enum(own) if Some(own) == decl.parent));
            Ok(value::integer(
                sema,
                if is_early { early } else { types::of_decl(sema, decl)? },
                value,
                site.at,
            ))
        }
        DeclKind::Concept => Ok(value::boolean(
            sema,
            constraints::concept_holds(sema, decl, &written()?, site)?,
            site.at,
        )),
        _ => sema.ill(site.at, "`{}` is not a value", decl),
    }
}

pub(crate) fn variable<'a>(sema: &Sema<'a>, variable: Decl<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
    let ty = variables::type_at(sema, variable, site)?.without_reference();
    pending::mark_variable(sema, variable, ty);
    if sema.unevaluated.get().contains(site.at) {
        pending::mark_type_needed(sema, variable)?;
    }
    Ok(value::typed(
        sema,
        ExprKind::Variable(variable),
        sema.store.lvalue_reference(as_captured(sema, variable, ty, site)),
        site.at,
    ))
}

/// The copy that a lambda holds is `const` in it, unless it is `mutable`, \[expr.prim.id.unqual\]. In an
/// unevaluated operand, Clang sees the variable itself.
fn as_captured<'a>(sema: &Sema<'a>, variable: Decl<'a>, ty: Type<'a>, site: Site<'a>) -> Type<'a> {
    let Some(name) = variable.identifier().filter(|_| variable.has(DeclFlags::AUTOMATIC)) else {
        return ty;
    };
    let operand = sema.unevaluated.get();
    if operand.contains(site.at)
        && lambdas::enclosing_lambdas(sema, site.scope)
            .next()
            .is_none_or(|lambda| lambda.at < operand.start)
    {
        return ty;
    }
    let crossed = lambdas::enclosing_lambdas(sema, site.scope)
        .filter(|lambda| lambda.body.contains(site.at))
        .take_while(|lambda| {
            variable.at < lambda.at || lambda.captures.iter().any(|capture| capture.at == variable.at)
        });
    let copies = |lambda: &&ast::Lambda| {
        lambda
            .captures
            .iter()
            .find(|capture| capture.name == name)
            .map_or(lambda.default == ast::CaptureDefault::Copy, |capture| {
                !capture.by_reference
            })
    };
    let is_const = crossed
        .into_iter()
        .find(copies)
        .is_some_and(|lambda| !lambda.keywords.contains(ast::Keywords::MUTABLE));
    if is_const {
        sema.store.qualified(ty, Quals::CONST)
    } else {
        ty
    }
}

/// None outside a non-static member function and a default member initializer.
pub(crate) fn this<'a>(sema: &Sema<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let mut copied = None;
    for scope in enclosing(site.scope) {
        let (class, quals) = match scope.kind {
            ScopeKind::Prototype {
                function: Some(function),
                suffix,
            } => match (sema.info(function).source, function.class()) {
                (Source::Lambda(lambda), _) => {
                    if lambda
                        .captures
                        .iter()
                        .any(|capture| capture.name == sym::THIS && !capture.by_reference)
                    {
                        copied.get_or_insert(if lambda.keywords.contains(ast::Keywords::MUTABLE) {
                            Quals::empty()
                        } else {
                            Quals::CONST
                        });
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
        let object = sema
            .store
            .qualified(types::class_type(sema, class), quals | copied.unwrap_or_default());
        return Ok(Some(value::typed(
            sema,
            ExprKind::This,
            sema.store.pointer(object),
            site.at,
        )));
    }
    Ok(None)
}

/// `*this`, if that has the members of this class, \[class.mfct.non.static\].
pub(crate) fn implicit_object<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let Some(object) = this(sema, site)?
        .map(|this| arithmetic::dereference(sema, this))
        .transpose()?
    else {
        return Ok(None);
    };
    Ok(classes::is_derived(sema, types::class_type(sema, class), object.ty)?.then_some(object))
}

/// With no object in sight, a field can still be named in an unevaluated operand.
fn unqualified_field<'a>(sema: &Sema<'a>, field: Decl<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
    let class = named_class(sema, field)?;
    let object = match implicit_object(sema, class, site)? {
        _ if class.has(DeclFlags::ANONYMOUS) => variable(sema, classes::anonymous_object(sema, class)?, site)?,
        Some(object) => object,
        None => value::opaque(
            sema,
            sema.store.lvalue_reference(types::class_type(sema, class)),
            site.at,
        ),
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
pub(crate) fn function_expr<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    overloads: &Overloads<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let site = overloads.site;
    functions::check_usable(sema, function, overloads.naming, site)?;
    cuda::names_outright(
        sema,
        if overloads.functions.len() == 1 {
            std::slice::from_ref(&function)
        } else {
            overloads.functions
        },
        site,
    )?;
    let ty = types::of_decl(sema, function)?;
    let designator = value::typed(sema, ExprKind::Function(function), ty, site.at);
    match function.class().filter(|_| function.is_method()) {
        Some(class) if overloads.is_address => Ok(member_pointer(sema, class, function, ty, site.at)),
        Some(_) => sema.ill(site.at, "the member function `{}` must be called", function),
        None if overloads.is_address => Ok(value::typed(
            sema,
            ExprKind::AddressOf(designator),
            sema.store.pointer(ty),
            site.at,
        )),
        None => Ok(designator),
    }
}

fn member_pointer<'a>(sema: &Sema<'a>, class: Decl<'a>, member: Decl<'a>, pointee: Type<'a>, at: Pos) -> &'a Expr<'a> {
    value::typed(
        sema,
        ExprKind::Constant(sema.alloc(Value::Member(member))),
        sema.store.ty(TypeKind::MemberPointer {
            class: types::class_type(sema, class),
            pointee,
        }),
        at,
    )
}

/// \[expr.unary.op\].
pub(super) fn address_of<'a>(sema: &Sema<'a>, operand: &'a ast::Expr<'a>, site: Site<'a>) -> Answer<'a, Operand<'a>> {
    if let ast::ExprKind::Name(name @ ast::Name { qualifier: Some(_), .. }) = operand.kind
        && let Found::Decl(field) = lookup::name(sema, name, site.scope, LookupKind::Any)?
        && field.kind == DeclKind::Field
    {
        return match types::of_decl(sema, field)? {
            ty if ty.is_reference() => sema.ill(site.at, "nothing can point to the reference `{}`", field),
            ty => Ok(Operand::Expr(member_pointer(
                sema,
                named_class(sema, field)?,
                field,
                ty,
                site.at,
            ))),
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
