//! \[expr.ref\] Member access, through `operator->`, bases and anonymous members.
//!
//! ```cpp
//! struct A { union { mutable int n; }; }; struct B : A {}; struct P { const B *operator->(); };
//! int &n = P()->n;  // a call, a conversion to the base and two fields; `mutable` drops the `const`
//! ```

use usn_base::{Code, Operator};
use usn_model::{Answer, Conversion, Decl, DeclFlags, DeclKind, Expr, ExprKind, Quals, Type};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::{arithmetic, call, name, typing, vector};
use crate::context::{ExprResult, Few, Scope, Sema, Site};
use crate::decls::key_of_id;
use crate::lookup::{self, Found, LookupContext, Query};
use crate::value::{self, Operand, Overloads};
use crate::{classes, deduction, functions, types};

/// The longest chain of `operator->`.
const ARROW_LIMIT: usize = 256;

/// The object that a member is looked up in, after each `operator->`, \[over.ref\].
pub(crate) fn member_object<'a>(
    sema: &Sema<'a>,
    mut object: &'a Expr<'a>,
    is_arrow: bool,
    scope: Scope<'a>,
) -> ExprResult<'a> {
    if !is_arrow {
        return Ok(object);
    }
    let site = Site::new(scope, object.at);
    for _ in 0..ARROW_LIMIT {
        if !object.ty.is_class() {
            return arithmetic::dereference(sema, value::prvalue(sema, object));
        }
        object = call::call_member(sema, object, Key::Operator(Operator::Arrow), &[], site)?;
    }
    let message = "more than 256 calls of `operator->` follow each other";
    sema.fatal(Code::Limit, site.at, message, ())
}

/// The set is empty if the object has no such member.
pub(super) fn member_functions<'a>(
    sema: &Sema<'a>,
    object: &'a Expr<'a>,
    key: Key,
    site: Site<'a>,
) -> Answer<'a, Overloads<'a>> {
    let naming = object.ty.class();
    let functions = match naming {
        Some(class) if classes::is_complete(sema, class)? => {
            lookup::in_class(sema, class, Query::any(key, site.at))?.functions()
        }
        _ => &[],
    };
    Ok(Overloads {
        object: Some(object),
        naming,
        ..Overloads::new(functions, key, site)
    })
}

pub(super) fn check<'a>(
    sema: &Sema<'a>,
    object: &'a ast::Expr<'a>,
    is_arrow: bool,
    name: &'a ast::Name<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Operand<'a>> {
    member_of(sema, typing::check(sema, object, scope)?, is_arrow, name, scope)
}

/// The same, for an object that has its type.
pub(crate) fn member_of<'a>(
    sema: &Sema<'a>,
    object: &'a Expr<'a>,
    is_arrow: bool,
    name: &'a ast::Name<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Operand<'a>> {
    let object = member_object(sema, object, is_arrow, scope)?;
    let site = Site::new(scope, name.at);
    let Some(class) = object.ty.class() else {
        return vector::swizzle(sema, object, site).map(Operand::Expr);
    };
    let in_qualifier = |qualifier| qualifying_class(sema, class, qualifier, site);
    let naming = name.qualifier.map_or(Ok(class), in_qualifier)?;
    let found = match name.id {
        ast::Id::Conversion(target) => named_conversions(sema, naming, types::of_syntax(sema, target, scope)?, site)?,
        id => lookup::in_class(sema, naming, Query::any(key_of_id(id), site.at))?,
    };
    match found {
        Found::Functions(functions) => Ok(Operand::Overloads(sema.alloc(Overloads {
            object: Some(object),
            naming: Some(naming),
            ..name::overloads(sema, functions, name, scope)?
        }))),
        Found::Decl(member) => {
            lookup::check_access(sema, member, Some(naming), Site::new(scope, site.at))?;
            match member.kind {
                DeclKind::Field => {
                    lookup::check_object_access(sema, member, class, site)?;
                    field_access(sema, as_base(sema, object, naming, site)?, member, site)
                }
                _ => name::entity(sema, member, name, scope).map(|value| after_object(sema, object, value)),
            }
            .map(Operand::Expr)
        }
        _ => lookup::undeclared(sema, name, Some(LookupContext::Type(object.ty))),
    }
}

/// The value of a static member, after its object is evaluated: `make().count`. One that is only named has nothing to
/// evaluate.
pub(crate) fn after_object<'a>(sema: &Sema<'a>, object: &'a Expr<'a>, value: &'a Expr<'a>) -> &'a Expr<'a> {
    match object.kind {
        ExprKind::Variable(_) | ExprKind::Field(..) => value,
        ExprKind::Dereference(pointer) if matches!(pointer.kind, ExprKind::This) => value,
        _ => value::after(sema, object, value),
    }
}

/// The first name of the qualifier is looked up in the object's class before the scope, \[basic.lookup.classref\].
fn qualifying_class<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    qualifier: &'a ast::Qualifier<'a>,
    site: Site<'a>,
) -> Answer<'a, Decl<'a>> {
    if qualifier.parent.is_none()
        && let ast::QualifierKind::Named { name, arguments, at } = qualifier.kind
        && arguments.is_none()
        && let in_scope = lookup::unqualified(sema, Query::types(name, at), site.scope)?
        && !matches!(in_scope, Found::Argument(..))
        && let Found::Injected(named) | Found::Decl(named) = lookup::in_class(sema, class, Query::types(name, at))?
        && let Some(named) = types::of_decl(sema, named)?.class()
    {
        return Ok(named);
    }
    match lookup::context_of(sema, qualifier, site.scope)? {
        LookupContext::Type(ty) if let Some(named) = ty.class() => Ok(named),
        _ => sema.ill(site.at, "this does not name a base of `{}`", class),
    }
}

/// The functions that `object.operator T` names.
fn named_conversions<'a>(sema: &Sema<'a>, class: Decl<'a>, target: Type<'a>, site: Site<'a>) -> Answer<'a, Found<'a>> {
    let mut functions = Few::new();
    for &declared in classes::conversion_functions(sema, class)? {
        let function = match declared.kind {
            DeclKind::Function => Some(declared),
            _ => deduction::for_conversion(sema, declared, None, target, site)?,
        };
        if let Some(function) = function
            && functions::result_type(sema, function)? == target
        {
            functions.push(function);
        }
    }
    Ok(Found::Functions(sema.slice(&functions)))
}

/// A field of the object's class, of a base, or of an anonymous member of either.
pub(crate) fn field_access<'a>(
    sema: &Sema<'a>,
    object: &'a Expr<'a>,
    field: Decl<'a>,
    site: Site<'a>,
) -> ExprResult<'a> {
    name::refuse_function_type(sema, field, types::of_decl(sema, field)?)?;
    let class = field.parent.unwrap_or(field);
    let holder = match object.ty.class() != Some(class) && classes::is_anonymous(sema, class)? {
        true => field_access(sema, object, classes::anonymous_object(sema, class)?, site)?,
        false => as_base(sema, object, class, site)?,
    };
    let member = *field_of(sema, holder, field)?;
    Ok(sema.alloc(Expr { at: site.at, ..member }))
}

/// A field of a glvalue of the field's own class.
pub(crate) fn field_of<'a>(sema: &Sema<'a>, object: &'a Expr<'a>, field: Decl<'a>) -> ExprResult<'a> {
    let (ty, kind) = (types::of_decl(sema, field)?, ExprKind::Field(object, field));
    if ty.is_reference() {
        return Ok(value::lvalue(sema, kind, ty, object.at));
    }
    let mut quals = object.ty.quals;
    if field.has(DeclFlags::MUTABLE) {
        quals -= Quals::CONST;
    }
    let ty = sema.store.qualified(ty, quals);
    Ok(sema.alloc(Expr { kind, ty, ..*object }))
}

/// The object as a glvalue of its own class or of a base.
pub(crate) fn as_base<'a>(sema: &Sema<'a>, object: &'a Expr<'a>, base: Decl<'a>, site: Site<'a>) -> ExprResult<'a> {
    let object = value::glvalue(sema, object);
    let Some(class) = object.ty.class().filter(|&class| class != base) else {
        return Ok(object);
    };
    let path = classes::base_path(sema, class, base, site.at)?;
    let kind = ExprKind::Convert(Conversion::ToBase(path), object);
    Ok(part_of(sema, object, kind, types::class_type(sema, base)))
}

/// A subobject, which has the qualifiers and the category of the whole.
pub(crate) fn part_of<'a>(sema: &Sema<'a>, whole: &Expr<'a>, kind: ExprKind<'a>, ty: Type<'a>) -> &'a Expr<'a> {
    let ty = sema.store.qualified(ty, whole.ty.quals);
    sema.alloc(Expr { kind, ty, ..*whole })
}
