//! The type that a declaration's specifiers name, \[dcl.type\], and the type of a declaration.
//!
//! ```cpp
//! struct A { int m; }; const A a{};
//! decltype(a.m) x; decltype((a.m)) y = x;  // `int`, and `const int &`
//! ```

use usn_base::{Pos, Symbol, sym};
use usn_model::{
    Answer, Arg, Args, Bound, Builtin, Category, Decl, DeclFlags, DeclKind, Expr, ExprKind, Symbolic, TemplateName,
    Type, TypeKind,
};
use usn_syntax::ast;

use super::declarator::{self, quals_of};
use crate::context::{Scope, Sema, Site, Source, declaring};
use crate::expr::{self, without_parentheses};
use crate::lookup::{self, Found, LookupContext, LookupKind, Query};
use crate::{builtins, classes, constraints, cuda, decls, dependence, functions, parse, templates, value, variables};

pub(crate) fn of_syntax<'a>(sema: &Sema<'a>, id: &'a ast::TypeId<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
    declarator::declared_type(sema, id.specifiers, &id.declarator, scope)
}

/// The type that a declaration has, or is.
pub(crate) fn of_decl<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Type<'a>> {
    sema.step(decl.at)?;
    let info = sema.info(decl);
    let compute = || match decl.kind {
        DeclKind::Class | DeclKind::Enum => tag_type(sema, decl),
        DeclKind::Enumerator => of_decl(sema, decl.parent.unwrap_or(decl)),
        DeclKind::Function => functions::function_type_of(sema, decl),
        DeclKind::Alias if decl.parent.is_some_and(|parent| is_shadow(sema, parent)) => {
            aliased_type(sema, decl, info.scope)
        }
        DeclKind::Alias => sema.instantiating(decl, || aliased_type(sema, decl, info.scope)),
        DeclKind::Variable | DeclKind::Binding => sema.instantiating(decl, || variables::variable_type(sema, decl)),
        DeclKind::Field => {
            let ty = sema.instantiating(decl, || variables::variable_type(sema, decl))?;
            decl.class().map_or(Ok(()), |class| sema.nest_subobject(class, ty))?;
            Ok(ty)
        }
        _ => sema.ill(decl.at, "`{}` has no type", decl),
    };
    info.ty.get(|| sema.cycle(decl), compute)
}

pub(crate) fn aliased_type<'a>(sema: &Sema<'a>, alias: Decl<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
    declarator::of_declared(sema, decls::declarator(sema, alias)?, scope)
}

fn tag_type<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Type<'a>> {
    if let (true, Some((template, args))) = (is_shadow(sema, decl), decl.specializes) {
        return templates::class_specialization(sema, template, args);
    }
    if let (Some(shadow), Some(name)) = (decl.parent.filter(|&parent| is_shadow(sema, parent)), decl.identifier()) {
        let qualifier = of_decl(sema, shadow)?;
        let context = LookupContext::Type(qualifier);
        return match lookup::qualified(sema, context, Query::types(name, decl.at))? {
            Found::Decl(member) => of_decl(sema, member),
            _ => Ok(dependent_member(sema, qualifier, name, None)),
        };
    }
    // A class in a template's own text is another in each instantiation, [temp.dep.type].
    if sema.info(decl).scope.is_dependent && decl.specializes.is_none() && !decl.is_closure() {
        return Ok(unknown_dependent_type(sema, decl.at));
    }
    Ok(sema.store.ty(match decl.kind {
        DeclKind::Class => TypeKind::Class(decl),
        _ => TypeKind::Enum(decl),
    }))
}

/// A type of which only its dependence is known. It cannot be mangled.
pub(crate) fn unknown_dependent_type<'a>(sema: &Sema<'a>, at: Pos) -> Type<'a> {
    sema.store.ty(TypeKind::Decltype(sema.alloc(Symbolic::Opaque(at))))
}

/// The type `typename qualifier::name<arguments>`.
pub(crate) fn dependent_member<'a>(
    sema: &Sema<'a>,
    qualifier: Type<'a>,
    name: Symbol,
    arguments: Option<Args<'a>>,
) -> Type<'a> {
    sema.store.ty(TypeKind::Member {
        qualifier,
        name,
        arguments,
    })
}

/// Whether the class is a [`Source::Shadow`], which is read only for its implicit deduction guides.
pub(crate) fn is_shadow<'a>(sema: &Sema<'a>, class: Decl<'a>) -> bool {
    class.specializes.is_some() && matches!(sema.info(class).source, Source::Shadow)
}

pub(crate) fn class_type<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Type<'a> {
    match of_decl(sema, class) {
        Ok(ty) => ty,
        // Only a class in a template's own text can fail, and whatever needs this type of it fails too.
        Err(_) => unknown_dependent_type(sema, class.at),
    }
}

/// The type that the specifiers name, before any declarator, \[dcl.type.simple\].
pub(crate) fn specified_type<'a>(
    sema: &Sema<'a>,
    specifiers: &'a ast::Specifiers<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Type<'a>> {
    let site = Site::new(scope, specifiers.span.start);
    let ty = match specifiers.ty {
        ast::TypeSpecifier::None => sema.void(),
        ast::TypeSpecifier::Builtin(keywords) => keyword_type(sema, keywords),
        ast::TypeSpecifier::BitInt { is_unsigned, width } => sema.store.ty(TypeKind::BitInt {
            width: value::integer_constant(sema, width, scope)? as u32,
            is_signed: !is_unsigned,
        }),
        ast::TypeSpecifier::Named(name) => named_type(sema, name, scope)?,
        ast::TypeSpecifier::Decltype(operand) => decltype(sema, operand, scope)?,
        ast::TypeSpecifier::Typeof(ast::TypeOrExpr::Type(ty)) => of_syntax(sema, ty, scope)?,
        ast::TypeSpecifier::Typeof(ast::TypeOrExpr::Expr(operand)) if scope.is_dependent => {
            decltype(sema, operand, scope)?.without_reference()
        }
        ast::TypeSpecifier::Typeof(ast::TypeOrExpr::Expr(operand)) => {
            decltype(sema, without_parentheses(operand), scope)?.without_reference()
        }
        ast::TypeSpecifier::Auto(auto) if let Some(ty) = templates::invented_argument(sema, auto.at, scope)? => ty,
        ast::TypeSpecifier::Auto(auto) => {
            let constraint = auto
                .constraint
                .map(|name| constraints::type_constraint(sema, name, scope));
            sema.store.ty(TypeKind::Auto {
                is_decltype: auto.is_decltype,
                constraint: constraint.transpose()?,
            })
        }
        ast::TypeSpecifier::Transform { name, arguments } => {
            builtins::transform(sema, name, templates::plain_arguments(sema, arguments, scope)?, site)?
        }
        ast::TypeSpecifier::Tag(tag) => classes::tag_specifier(sema, tag, scope)?,
    };
    Ok(sema.store.qualified(ty, quals_of(specifiers.keywords)))
}

/// The fundamental type that keywords such as `unsigned long` name.
pub(crate) fn keyword_type<'a>(sema: &Sema<'a>, keywords: &[Symbol]) -> Type<'a> {
    let has = |keyword| keywords.contains(&keyword);
    let longs = keywords.iter().filter(|&&keyword| keyword == sym::LONG).count();
    let named = keywords.iter().find_map(|&keyword| {
        Some(match keyword {
            sym::VOID => Builtin::Void,
            sym::BOOL => Builtin::Bool,
            sym::CHAR if has(sym::SIGNED) => Builtin::SignedChar,
            sym::CHAR => Builtin::Char,
            sym::WCHAR_T => Builtin::Wchar,
            sym::CHAR8_T => Builtin::Char8,
            sym::CHAR16_T => Builtin::Char16,
            sym::CHAR32_T => Builtin::Char32,
            sym::SHORT => Builtin::Short,
            sym::FLOAT => Builtin::Float,
            sym::DOUBLE if longs > 0 => Builtin::LongDouble,
            sym::DOUBLE => Builtin::Double,
            sym::INT128 => Builtin::Int128,
            sym::FLOAT128 => Builtin::Float128,
            sym::FLOAT16 => Builtin::Float16,
            sym::FP16 => Builtin::Half,
            sym::BF16 => Builtin::Bfloat16,
            sym::COMPLEX if keywords.len() == 1 => Builtin::Double,
            _ => return None,
        })
    });
    let signed = named.unwrap_or([Builtin::Int, Builtin::Long, Builtin::LongLong][longs.min(2)]);
    let builtin = if has(sym::UNSIGNED) {
        signed.to_unsigned()
    } else {
        signed
    };
    let ty = sema.builtin(builtin);
    if has(sym::COMPLEX) {
        sema.store.ty(TypeKind::Complex(ty))
    } else {
        ty
    }
}

pub(crate) fn named_type<'a>(sema: &Sema<'a>, name: &ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
    let (found, context) = lookup::name_in(sema, name, scope, LookupKind::Any)?;
    found_type(sema, found, context, name, scope)
}

/// The type that a name stands for once it is looked up. A template with no arguments is a placeholder.
#[usn_base::recursive]
pub(crate) fn found_type<'a>(
    sema: &Sema<'a>,
    found: Found<'a>,
    context: Option<LookupContext<'a>>,
    name: &ast::Name<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Type<'a>> {
    let (spelling, site) = (sema.tokens.at(name.at), Site::new(scope, name.at));
    let template = match (found, context) {
        (Found::Decl(decl), _)
            if matches!(decl.kind, DeclKind::Class | DeclKind::Enum | DeclKind::Alias) && name.arguments.is_none() =>
        {
            return of_decl(sema, decl);
        }
        (Found::Decl(decl), _) if matches!(decl.kind, DeclKind::ClassTemplate | DeclKind::AliasTemplate) => {
            match decl.parent {
                Some(shadow) if decl.kind == DeclKind::ClassTemplate && sema.info(decl).scope.is_dependent => {
                    TemplateName::Member(of_decl(sema, shadow)?, spelling)
                }
                _ => TemplateName::Decl(decl),
            }
        }
        (Found::Injected(class), _) if parse::is_template_pattern(sema, class) && name.arguments.is_some() => {
            let outer = declaring(sema.info(class).scope);
            let found = lookup::type_name(sema, spelling, Pos::MAX - 1, outer)?;
            return found_type(sema, found, None, name, scope);
        }
        (Found::Injected(class), _) => match (class.template(), name.arguments) {
            (Some(template), Some(_)) => TemplateName::Decl(template),
            _ => return of_decl(sema, class),
        },
        (Found::Argument(_, Arg::Type(ty)), _) => return Ok(ty),
        (Found::Argument(_, Arg::Template(template)), _) => *template,
        (Found::Argument(_, arg @ Arg::Symbolic(_)), _) => {
            return Ok(sema.store.ty(TypeKind::SubstitutedPack(sema.slice(&[arg]))));
        }
        (Found::Dependent, Some(LookupContext::Type(qualifier))) => {
            let spell = |arguments| dependence::spelled_arguments(sema, arguments, scope);
            let arguments = name.arguments.map(spell).transpose()?;
            return Ok(dependent_member(sema, qualifier, spelling, arguments));
        }
        (Found::Nothing, None | Some(LookupContext::Namespace(_))) => {
            return match (builtins::compiler_type(sema, spelling), name.arguments) {
                (Some(ty), None) => Ok(ty),
                (_, Some(arguments)) if builtins::is_builtin_template(sema, spelling) => {
                    let args = templates::plain_arguments(sema, arguments, scope)?;
                    builtins::transform(sema, spelling, args, site)
                }
                _ => lookup::undeclared(sema, name, context),
            };
        }
        _ => return lookup::undeclared(sema, name, context),
    };
    let Some(arguments) = name.arguments else {
        return Ok(sema.store.ty(TypeKind::Deduced(template)));
    };
    let written = templates::written_arguments(sema, arguments, scope)?;
    templates::specialized_type(sema, template, &written, site)
}

/// The declared type of a name or a member access, and for any other operand its type and value category,
/// \[dcl.type.decltype\].
pub(crate) fn decltype<'a>(sema: &Sema<'a>, operand: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
    if dependence::is_dependent_text(sema, operand.span, scope)? {
        let symbolic = dependence::symbolic(sema, operand, scope)?;
        return Ok(sema.store.ty(TypeKind::Decltype(symbolic)));
    }
    let (ast::ExprKind::Name(name) | ast::ExprKind::Member { name, .. }) = operand.kind else {
        // Only `decltype((x))` of a variable has the type that a capture would give `x`.
        let is_binding = |name| {
            Ok(lookup::name(sema, name, scope, LookupKind::Any)?
                .decl_of(DeclKind::Binding)
                .is_some())
        };
        let typed = match without_parentheses(operand).kind {
            ast::ExprKind::Name(name) if !is_binding(name)? => expr::check(sema, operand, scope)?,
            _ => expr::check_unevaluated(sema, operand, scope)?,
        };
        return Ok(cuda::wrapper_result(sema, typed, scope)?.unwrap_or_else(|| type_with_category(sema, typed)));
    };
    if matches!(operand.kind, ast::ExprKind::Name(_)) {
        use DeclKind::{Binding, Field, Parameter, Variable};
        match lookup::name(sema, name, scope, LookupKind::Any)? {
            Found::Decl(decl)
                if matches!(decl.kind, Variable | Parameter | Binding | Field) && !needs_access_check(sema, decl) =>
            {
                return variables::type_at(sema, decl, Site::new(scope, name.at));
            }
            Found::Argument(_, Arg::Value(constant)) => return Ok(constant.ty),
            _ => {}
        }
    }
    let typed = expr::check_unevaluated(sema, operand, scope)?;
    match typed.kind {
        ExprKind::Variable(decl) | ExprKind::Field(_, decl) => of_decl(sema, decl),
        // The lanes of a vector are no members.
        ExprKind::Lane(..) | ExprKind::Builtin(_, [_]) => Ok(type_with_category(sema, typed)),
        _ => Ok(typed.ty),
    }
}

/// Whether naming the member could be a substitution failure, because it is not public.
fn needs_access_check<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> bool {
    sema.is_probing.get() && decl.has(DeclFlags::PRIVATE | DeclFlags::PROTECTED)
}

/// The type of a prvalue, and a reference to the type of a glvalue.
pub(crate) fn type_with_category<'a>(sema: &Sema<'a>, expr: &Expr<'a>) -> Type<'a> {
    match expr.category {
        Category::Prvalue => expr.ty,
        Category::Lvalue => sema.store.lvalue_reference(expr.ty),
        Category::Xvalue => sema.store.rvalue_reference(expr.ty),
    }
}

/// Rejects a type of which no object can be made.
pub(crate) fn require_complete<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, ()> {
    match ty.kind {
        TypeKind::Array(element, bound) if bound != Bound::Unknown => require_complete(sema, element, at),
        TypeKind::Class(class) if classes::is_complete(sema, class)? => Ok(()),
        TypeKind::Array(..) | TypeKind::Class(_) | TypeKind::Builtin(Builtin::Void) => {
            sema.ill(at, "`{}` is incomplete", ty)
        }
        _ => Ok(()),
    }
}
