//! Names that stand for a declaration in another scope, such as those of a using-declaration, \[namespace.udecl\].
//!
//! ```cpp
//! struct A { void f(int); }; struct B { void f(char); };
//! template <class... T> struct All : T... { using T::f...; };  // one overload set from every base
//! ```

use usn_base::Pos;
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Failure};
use usn_syntax::ast;
use usn_syntax::index::{Entry, EntryKind, Key};

use super::qualified;
use super::unqualified::{self, Found, Gathered, LookupKind, Query};
use crate::context::{Scope, Sema, Source};
use crate::decls::{key_of_id, name_of};
use crate::templates::{self, PackPattern};
use crate::{classes, enums, parse, types};

/// What one declarator of a using-declaration brings in, \[namespace.udecl\].
pub(super) fn using_target<'a>(
    sema: &Sema<'a>,
    using: &'a ast::UsingDeclarator<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Found<'a>> {
    let name = using.name;
    let look_up = || {
        let Some(qualifier) = name.qualifier else {
            return sema.gap(name.at, "a using-declaration needs a qualifier", ());
        };
        let mut gathered = Gathered::default();
        let pattern = PackPattern::Name(name);
        for scope in templates::element_scopes(sema, using.is_expansion, pattern, scope)? {
            let context = qualified::context_of(sema, qualifier, scope)?;
            let found = qualified::qualified(sema, context, Query::any(key_of_id(name.id), name.at))?;
            gathered.add(found, LookupKind::Any);
        }
        Ok(match unqualified::apply_hiding(sema, gathered, name.at)? {
            Found::Dependent if using.is_typename => Found::Decl(dependent_alias(sema, name, scope)),
            found => found,
        })
    };
    let found = sema.lookup.usings.get_reentrant((scope, name.at), look_up);
    found.map_err(Failure::hardened)
}

/// What `using typename Base<T>::name` declares in a template's own text, \[namespace.udecl\].
fn dependent_alias<'a>(sema: &Sema<'a>, name: &ast::Name<'a>, scope: Scope<'a>) -> Decl<'a> {
    let (spelling, flags) = (name_of(key_of_id(name.id), name.at), DeclFlags::empty());
    let alias = sema.declare(DeclKind::Alias, spelling, name.at, flags, scope, Source::Implicit);
    sema.info(alias).ty.set(types::unknown_dependent_type(sema, name.at));
    alias
}

/// The entry's own declarator in `using A::f, B::g;`.
pub(crate) fn using_declarator<'a>(
    sema: &Sema<'a>,
    entry: &'a Entry<'a>,
    scope: Scope<'a>,
) -> Answer<'a, &'a ast::UsingDeclarator<'a>> {
    let is_meant = |using: &&ast::UsingDeclarator| using.name.at == entry.at;
    if let ast::Declaration::Using(declarators) = parse::declaration(sema, entry.declaration(), scope)?
        && let Some(using) = declarators.iter().find(is_meant).or(declarators.first())
    {
        return Ok(using);
    }
    sema.gap(entry.at, "this using-declaration is not understood", ())
}

/// What a using-declaration, a namespace alias or an unscoped enumerator brings into its namespace or class. None for
/// any other entry.
pub(super) fn referenced_by<'a>(
    sema: &Sema<'a>,
    entry: &'a Entry<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Option<Found<'a>>> {
    Ok(Some(match (entry.kind, entry.key) {
        (EntryKind::Using, _) => using_target(sema, using_declarator(sema, entry, scope)?, scope)?,
        (EntryKind::NamespaceAlias, _) => match parse::declaration(sema, entry.declaration(), scope)? {
            ast::Declaration::NamespaceAlias { target, .. } => qualified::name(sema, target, scope, LookupKind::Types)?,
            _ => Found::Nothing,
        },
        (EntryKind::Enumerator, Key::Identifier(name)) => {
            let enumeration =
                classes::entry_tag(sema, entry, scope).and_then(|tag| classes::tag_decl(sema, tag, scope))?;
            enums::enumerator_named(sema, enumeration, name, Pos::MAX)?
        }
        _ => return Ok(None),
    }))
}
