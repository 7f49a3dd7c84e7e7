//! Nested-name-specifiers and qualified names, \[basic.lookup.qual\]. A name before `::` is looked up among types,
//! templates and namespaces only.
//!
//! ```cpp
//! struct A { static int n; };
//! int f() { int A = 0; return A + A::n; }  // the variable does not hide the class before `::`
//! ```

use usn_base::{Code, Pos};
use usn_model::{Answer, Decl, DeclKind, Type, TypeKind};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::unqualified::{self, Found, LookupKind, Query};
use super::{access, class, namespace};
use crate::context::{Scope, Sema, Site};
use crate::decls::key_of_id;
use crate::{enums, types};

/// What a qualifier names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LookupContext<'a> {
    Namespace(Decl<'a>),
    Type(Type<'a>),
}

/// The namespace or the type that a nested-name-specifier names.
pub(crate) fn context_of<'a>(
    sema: &Sema<'a>,
    qualifier: &'a ast::Qualifier<'a>,
    scope: Scope<'a>,
) -> Answer<'a, LookupContext<'a>> {
    sema.step(qualifier.span.start)?;
    let (name, arguments, at) = match qualifier.kind {
        ast::QualifierKind::Global => return Ok(LookupContext::Namespace(sema.global.owner)),
        ast::QualifierKind::Decltype(operand) => {
            return Ok(LookupContext::Type(types::decltype(sema, operand, scope)?.bare()));
        }
        ast::QualifierKind::Named { name, arguments, at } => (name, arguments, at),
    };
    let name = ast::Name {
        qualifier: qualifier.parent,
        id: ast::Id::Identifier(name),
        arguments,
        at,
    };
    let (found, context) = name_in(sema, &name, scope, LookupKind::Types)?;
    Ok(match found.decl_of(DeclKind::Namespace) {
        Some(namespace) => LookupContext::Namespace(namespace),
        None => LookupContext::Type(types::found_type(sema, found, context, &name, scope)?.bare()),
    })
}

/// Looks a name up in a namespace, a class or an enumeration.
pub(crate) fn qualified<'a>(sema: &Sema<'a>, context: LookupContext<'a>, query: Query) -> Answer<'a, Found<'a>> {
    match context {
        LookupContext::Namespace(namespace) => {
            let look = || namespace::in_namespace(sema, namespace, query);
            sema.lookup.qualified.get_reentrant((namespace, query), look)
        }
        LookupContext::Type(ty) => match (ty.kind, query.key) {
            _ if ty.is_dependent => Ok(Found::Dependent),
            (TypeKind::Class(class), _) => class::in_class(sema, class, query),
            (TypeKind::Enum(enumeration), Key::Identifier(name)) => {
                enums::enumerator_named(sema, enumeration, name, Pos::MAX)
            }
            _ => sema.ill(query.at, "`{}` has no members", ty),
        },
    }
}

/// Looks a name up, qualified or not, leaving its own template arguments aside.
pub(crate) fn name<'a>(
    sema: &Sema<'a>,
    name: &ast::Name<'a>,
    scope: Scope<'a>,
    wanted: LookupKind,
) -> Answer<'a, Found<'a>> {
    Ok(name_in(sema, name, scope, wanted)?.0)
}

/// As [`name`], and also gives what the qualifier names.
#[usn_base::recursive]
pub(crate) fn name_in<'a>(
    sema: &Sema<'a>,
    name: &ast::Name<'a>,
    scope: Scope<'a>,
    wanted: LookupKind,
) -> Answer<'a, (Found<'a>, Option<LookupContext<'a>>)> {
    let (key, at) = (key_of_id(name.id), name.at);
    let query = Query { key, at, wanted };
    let Some(qualifier) = name.qualifier else {
        return Ok((unqualified::unqualified(sema, query, scope)?, None));
    };
    let context = context_of(sema, qualifier, scope)?;
    let found = qualified(sema, context, query)?;
    if let (Found::Decl(member), LookupContext::Type(ty)) = (found, context) {
        access::check_access(sema, member, ty.class(), Site::new(scope, name.at))?;
    }
    Ok((found, Some(context)))
}

/// The failure for a name that is not found. Only a missing member of a class can be a substitution failure.
pub(crate) fn undeclared<'a, T>(
    sema: &Sema<'a>,
    name: &ast::Name<'a>,
    context: Option<LookupContext<'a>>,
) -> Answer<'a, T> {
    let spelling = sema.tokens.at(name.at);
    match context {
        Some(LookupContext::Type(_)) => {
            let message = "there is no member `{}` of this kind";
            sema.reject(Code::Undeclared, name.at, message, spelling)
        }
        _ => sema.fatal(Code::Undeclared, name.at, "`{}` is not declared", spelling),
    }
}
