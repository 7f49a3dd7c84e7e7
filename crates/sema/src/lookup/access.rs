//! Access control, \[class.access\]. The program is taken to be valid, so access can change an answer only through a
//! substitution failure, and is checked only during one.
//!
//! ```cpp
//! class A { using type = int; };
//! template <class T> char f(typename T::type *); template <class T> int f(...);  // `f<A>(0)` calls the second
//! ```

use usn_model::{Answer, Base, Decl, DeclFlags, DeclKind, Name, Type};
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key};

use super::unqualified::{self, Found};
use crate::context::{Scope, Sema, Site, any, enclosing};
use crate::decls::{access_of, key_of};
use crate::{classes, types};

/// Rejects a member that the site may not name. `naming` is the naming class, in which it was looked up.
pub(crate) fn check_access<'a>(
    sema: &Sema<'a>,
    member: Decl<'a>,
    naming: Option<Decl<'a>>,
    site: Site<'a>,
) -> Answer<'a, ()> {
    let Some(class) = member.class().filter(|_| sema.is_probing.get()) else {
        return Ok(());
    };
    let (naming, scope) = (naming.unwrap_or(class), site.scope);
    let (mut class, mut access) = (class, member.flags.get());
    if naming != class && !class.has(DeclFlags::ANONYMOUS) && member.name != Name::Constructor {
        (class, access) = redeclaration_by_using(sema, member, naming)?.unwrap_or((class, access));
        check_base_access(sema, naming, class, site)?;
    }
    if !access.intersects(DeclFlags::PRIVATE | DeclFlags::PROTECTED) || is_member_or_friend(sema, class, scope)? {
        return Ok(());
    }
    if access.contains(DeclFlags::PROTECTED)
        && (is_member_or_friend(sema, naming, scope)? || is_within_derived(sema, class, scope)?)
    {
        return Ok(());
    }
    sema.ill(site.at, "`{}` is not accessible", member)
}

/// Rejects a conversion to a base that is inaccessible at the site, \[class.access.base\].
pub(crate) fn check_base_access<'a>(
    sema: &Sema<'a>,
    derived: Decl<'a>,
    base: Decl<'a>,
    site: Site<'a>,
) -> Answer<'a, ()> {
    let (scope, is_nonpublic) = (site.scope, |found: &Base<'a>| found.class == base && !found.is_public);
    let is_hidden = sema.is_probing.get() && classes::all_bases(sema, derived)?.iter().any(is_nonpublic);
    if is_hidden && !is_member_or_friend(sema, derived, scope)? && !is_within_derived(sema, base, scope)? {
        return sema.ill(site.at, "`{}` is an inaccessible base", base);
    }
    Ok(())
}

fn is_within_derived<'a>(sema: &Sema<'a>, base: Decl<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    let classes = scope.owner.ancestors().filter(|it| it.kind == DeclKind::Class);
    any(classes, |class| classes::is_base_of(sema, base, class))
}

/// The class whose using-declaration brings in a member of one of its bases, and the access that this gives it.
fn redeclaration_by_using<'a>(
    sema: &Sema<'a>,
    member: Decl<'a>,
    naming: Decl<'a>,
) -> Answer<'a, Option<(Decl<'a>, DeclFlags)>> {
    for class in std::iter::once(naming).chain(classes::all_bases(sema, naming)?.iter().map(|base| base.class)) {
        if Some(class) != member.class()
            && let Some(body) = classes::class_body(sema, class)?
            && let mut named = body.index.named(key_of(member))
            && let Some((_, using)) = named.find(|(_, entry)| entry.kind == EntryKind::Using)
        {
            return Ok(Some((class, access_of(using, body.scope()))));
        }
    }
    Ok(None)
}

/// A derived class reaches a protected member only through an object of its own kind, \[class.protected\].
pub(crate) fn check_object_access<'a>(
    sema: &Sema<'a>,
    member: Decl<'a>,
    object: Decl<'a>,
    site: Site<'a>,
) -> Answer<'a, ()> {
    let is_restricted = sema.is_probing.get() && member.has(DeclFlags::PROTECTED) && !member.has(DeclFlags::STATIC);
    if !is_restricted || redeclaration_by_using(sema, member, object)?.is_some() {
        return Ok(());
    }
    let classes = std::iter::once(object).chain(classes::all_bases(sema, object)?.iter().map(|base| base.class));
    if !any(classes, |class| is_member_or_friend(sema, class, site.scope))? {
        return sema.ill(site.at, "`{}` is not accessible through this object", member);
    }
    Ok(())
}

/// Whether `scope` is in a member or a friend, \[class.friend\]. A friend function or template is told by its name.
fn is_member_or_friend<'a>(sema: &Sema<'a>, class: Decl<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    if enclosing(scope).any(|scope| scope.owner.ancestors().any(|context| context == class)) {
        return Ok(true);
    }
    let Some(body) = classes::class_body(sema, class)? else {
        return Ok(false);
    };
    let is_friend = |entry: &&Entry| entry.flags.contains(EntryFlags::FRIEND);
    for entry in body.index.entries.iter().filter(is_friend) {
        let mut contexts = scope.owner.ancestors().filter(|it| it.kind != DeclKind::Namespace);
        let last = sema.tokens.before(entry.span.end);
        let is_unqualified = unqualified::is_unqualified_name(sema, entry.span.end - 1);
        let named = match unqualified::type_name(sema, last, entry.span.end, body.scope())? {
            _ if !is_unqualified => None,
            Found::Argument(_, arg) => arg.ty().and_then(Type::class),
            Found::Decl(alias) if alias.kind == DeclKind::Alias => types::of_decl(sema, alias)?.class(),
            Found::Decl(class) if class.kind == DeclKind::Class && entry.heads.is_empty() => Some(class),
            _ => None,
        };
        // A class that is not declared yet belongs to the namespace around this one.
        let has_friends_name = |context: Decl<'a>| {
            key_of(context) == entry.key
                && entry.key != Key::Unnamed
                && (!is_unqualified || !entry.heads.is_empty() || context.namespace() == class.namespace())
        };
        if contexts.any(|context| named.map_or_else(|| has_friends_name(context), |named| named == context)) {
            return Ok(true);
        }
    }
    Ok(false)
}
