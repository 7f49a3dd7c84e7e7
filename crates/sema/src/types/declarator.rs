//! Pointers, references, arrays and functions, \[dcl.meaning\]. Each derivation of a declarator wraps the type so far,
//! and one that makes no valid type is a substitution failure.
//!
//! ```cpp
//! template <class T> char f(T (*)[1]); template <class T> int f(...);
//! int n = f<void>(0);  // the second, as there is no array of `void`
//! ```

use usn_model::{
    Answer, Bound, Convention, DeclKind, Failure, FunctionType, Quals, Reference, Throwing, Type, TypeKind, Value,
};
use usn_syntax::ast;

use super::specifier;
use crate::context::{Declared, Few, Scope, ScopeKind, Sema, Site};
use crate::lookup::{self, LookupContext};
use crate::templates::{self, PackPattern};
use crate::{attributes, dependence, expr, parse, value};

pub(crate) fn quals_of(keywords: ast::Keywords) -> Quals {
    let mut quals = Quals::empty();
    quals.set(Quals::CONST, keywords.contains(ast::Keywords::CONST));
    quals.set(Quals::VOLATILE, keywords.contains(ast::Keywords::VOLATILE));
    quals.set(Quals::RESTRICT, keywords.contains(ast::Keywords::RESTRICT));
    quals
}

pub(crate) fn declared_type<'a>(
    sema: &Sema<'a>,
    specifiers: &'a ast::Specifiers<'a>,
    declarator: &ast::Declarator<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Type<'a>> {
    let mut ty = specifier::specified_type(sema, specifiers, scope)?;
    let site = Site::new(scope, specifiers.span.start);
    if specifiers.attributes.is_empty() && declarator.attributes.is_empty() {
        return derive(sema, ty, declarator.derivations, (Convention::Default, false), site);
    }
    let attributes = || specifiers.attributes.iter().chain(declarator.attributes);
    for attribute in attributes() {
        ty = attributes::attributed_type(sema, ty, attribute, scope)?;
    }
    let convention = attributes::convention(sema, attributes());
    let is_noreturn = attributes::has_gnu_noreturn(sema, attributes());
    derive(sema, ty, declarator.derivations, (convention, is_noreturn), site)
}

pub(crate) fn of_declared<'a>(sema: &Sema<'a>, declared: Declared<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
    declared_type(sema, declared.specifiers, &declared.init.declarator, scope)
}

/// Applies the derivations: \[dcl.ptr\], \[dcl.ref\], \[dcl.mptr\], \[dcl.array\] and \[dcl.fct\].
fn derive<'a>(
    sema: &Sema<'a>,
    mut ty: Type<'a>,
    derivations: &'a [ast::Derivation<'a>],
    (convention, is_noreturn): (Convention, bool),
    site: Site<'a>,
) -> Answer<'a, Type<'a>> {
    let is_qualified_function = |ty: Type<'a>| {
        ty.function()
            .is_some_and(|function| !function.quals.is_empty() || function.reference != Reference::None)
    };
    for derivation in derivations {
        ty = match *derivation {
            _ if matches!(ty.kind, TypeKind::Deduced(_)) && sema.is_probing.get() => {
                return sema.ill(site.at, "`{}` needs template arguments", ty);
            }
            ast::Derivation::Pointer { .. } if ty.is_reference() || is_qualified_function(ty) => {
                return sema.ill(site.at, "nothing can point to `{}`", ty);
            }
            ast::Derivation::Pointer { qualifiers, attributes } => {
                let pointer = sema.store.qualified(sema.store.pointer(ty), quals_of(qualifiers));
                attributes.iter().try_fold(pointer, |ty, attribute| {
                    attributes::attributed_type(sema, ty, attribute, site.scope)
                })?
            }
            ast::Derivation::MemberPointer { class, qualifiers } => {
                match lookup::context_of(sema, class, site.scope)? {
                    LookupContext::Type(class)
                        if (class.is_class() || class.is_dependent) && !ty.is_reference() && !ty.is_void() =>
                    {
                        let pointer = sema.store.member_pointer(class, ty);
                        sema.store.qualified(pointer, quals_of(qualifiers))
                    }
                    _ => return sema.ill(site.at, "this cannot point to a member of type `{}`", ty),
                }
            }
            ast::Derivation::LvalueReference | ast::Derivation::RvalueReference
                if ty.is_void() || is_qualified_function(ty) =>
            {
                return sema.ill(site.at, "nothing can refer to `{}`", ty);
            }
            ast::Derivation::LvalueReference => sema.store.lvalue_reference(ty),
            ast::Derivation::RvalueReference => sema.store.rvalue_reference(ty),
            ast::Derivation::Array(_) if !ty.is_object() || matches!(ty.kind, TypeKind::Array(_, Bound::Unknown)) => {
                return sema.ill(site.at, "there is no array of `{}`", ty);
            }
            ast::Derivation::Array(None) => sema.store.ty(TypeKind::Array(ty, Bound::Unknown)),
            ast::Derivation::Array(Some(length)) => {
                sema.store.ty(TypeKind::Array(ty, bound(sema, length, site.scope)?))
            }
            ast::Derivation::Function(suffix) => {
                let prototype = sema.scope(site.scope, ScopeKind::Prototype { suffix, function: None });
                let function = function_type(sema, ty, suffix, Site::new(prototype, site.at))?;
                attributes::refuse_noescape(sema, suffix)?;
                sema.store.function(FunctionType {
                    convention,
                    is_noreturn,
                    throwing: throwing(sema, suffix, prototype)?,
                    ..function
                })
            }
        };
    }
    Ok(ty)
}

/// What a function's specifiers and the declarator around its parameters say that it returns.
pub(crate) fn leading_result<'a>(sema: &Sema<'a>, declared: Declared<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
    let mut declarator = declared.init.declarator;
    if let Some(ast::Id::Conversion(target)) = declarator.name.map(|name| name.id) {
        return specifier::of_syntax(sema, target, scope);
    }
    declarator.derivations = declared.result_derivations();
    declared_type(sema, declared.specifiers, &declarator, scope)
}

/// An array's bound, \[dcl.array\]. \[GNU\] It may be zero, and in a function it need not be constant.
pub(crate) fn bound<'a>(sema: &Sema<'a>, bound: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Bound<'a>> {
    if dependence::is_dependent_text(sema, bound.span, scope)? {
        return Ok(Bound::Dependent(dependence::symbolic(sema, bound, scope)?));
    }
    let may_vary = !sema.is_probing.get() && scope.owner.kind == DeclKind::Function;
    let length = value::integer_operand(sema, expr::check(sema, bound, scope)?, scope)?;
    match value::evaluate(sema, length) {
        Ok(Value::Integer(length)) if length > 0 || length == 0 && !sema.is_probing.get() => {
            Ok(Bound::Fixed(length as u64))
        }
        Ok(_) => sema.ill(bound.span.start, "an array's length must be positive", ()),
        Err(Failure::IllFormed(_)) if may_vary => Ok(Bound::Variable),
        Err(failure) => Err(failure),
    }
}

/// The type that a parameter list makes, \[dcl.fct\]. The site's scope is the prototype. A conditional `noexcept`
/// counts as absent, since it is instantiated only when needed.
pub(crate) fn function_type<'a>(
    sema: &Sema<'a>,
    leading: Type<'a>,
    suffix: &'a ast::FunctionSuffix<'a>,
    site: Site<'a>,
) -> Answer<'a, FunctionType<'a>> {
    let (parameters, is_variadic) = parameter_types(sema, suffix, site.scope)?;
    let trailing = |result| specifier::of_syntax(sema, result, site.scope);
    let result = suffix.trailing_return.map_or(Ok(leading), trailing)?;
    if result.is_array() || result.is_function() {
        return sema.ill(site.at, "a function cannot return `{}`", result);
    }
    let reference = match suffix.reference {
        ast::RefQualifier::None => Reference::None,
        ast::RefQualifier::Lvalue => Reference::Lvalue,
        ast::RefQualifier::Rvalue => Reference::Rvalue,
    };
    Ok(FunctionType {
        is_variadic,
        quals: quals_of(suffix.qualifiers),
        reference,
        throwing: Throwing::new(matches!(suffix.noexcept, ast::Noexcept::Always)),
        ..FunctionType::new(result, parameters)
    })
}

/// What a noexcept-specifier says, \[except.spec\].
pub(crate) fn throwing<'a>(
    sema: &Sema<'a>,
    suffix: &'a ast::FunctionSuffix<'a>,
    prototype: Scope<'a>,
) -> Answer<'a, Throwing<'a>> {
    Ok(match suffix.noexcept {
        ast::Noexcept::Absent => Throwing::May,
        ast::Noexcept::Always => Throwing::Never,
        ast::Noexcept::If(span) => match parse::expression(sema, span, prototype)? {
            condition if dependence::is_dependent_text(sema, span, prototype)? => {
                Throwing::Unless(dependence::symbolic(sema, condition, prototype)?)
            }
            condition => Throwing::new(value::bool_constant(sema, condition, prototype)?),
        },
    })
}

/// The adjusted types, and whether an ellipsis ends them.
pub(crate) fn parameter_types<'a>(
    sema: &Sema<'a>,
    suffix: &'a ast::FunctionSuffix<'a>,
    prototype: Scope<'a>,
) -> Answer<'a, (&'a [Type<'a>], bool)> {
    let (mut types, mut is_variadic) = (Few::new(), suffix.is_variadic);
    for parameter in suffix.parameters {
        is_variadic |= parameter.ty.declarator.is_pack && !is_parameter_pack(sema, parameter.ty, prototype)?;
        each_parameter_type(sema, parameter, prototype, |ty| types.push(adjusted(sema, ty)))?;
    }
    match types[..] {
        [only] if only.is_void() && !dependence::is_templated_text(sema, suffix.parameters[0].ty.span, prototype)? => {
            types.clear()
        }
        _ if types.iter().any(|ty| ty.is_void()) => {
            return sema.ill(suffix.parameters[0].ty.span.start, "a parameter cannot be `void`", ());
        }
        _ => {}
    }
    Ok((sema.slice(&types), is_variadic))
}

/// Whether `...` makes a parameter of this type a pack. `int...` is an ordinary parameter and then an ellipsis.
pub(crate) fn is_parameter_pack<'a>(sema: &Sema<'a>, ty: &'a ast::TypeId<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    Ok(ty.declarator.is_pack && templates::has_pack(sema, PackPattern::Type(ty), scope)?)
}

/// The declared type of a parameter, or of each element of a pack of them.
pub(crate) fn each_parameter_type<'a>(
    sema: &Sema<'a>,
    parameter: &'a ast::Parameter<'a>,
    prototype: Scope<'a>,
    mut add: impl FnMut(Type<'a>),
) -> Answer<'a, ()> {
    let is_pack = is_parameter_pack(sema, parameter.ty, prototype)?;
    for scope in templates::element_scopes(sema, is_pack, PackPattern::Type(parameter.ty), prototype)? {
        let ty = specifier::of_syntax(sema, parameter.ty, scope)?;
        add(templates::element_type(sema, ty, is_pack, scope));
    }
    Ok(())
}

fn adjusted<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Type<'a> {
    match ty.kind {
        TypeKind::Expansion(pattern) => sema.store.ty(TypeKind::Expansion(sema.store.decayed(pattern))),
        _ => sema.store.decayed(ty),
    }
}

/// The type of a parameter's or a handler's variable: an array or a function becomes a pointer, and qualifiers stay.
pub(crate) fn adjusted_object<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Type<'a> {
    match ty.kind {
        TypeKind::Array(..) | TypeKind::Function(_) => sema.store.decayed(ty),
        _ => ty,
    }
}
