//! Access control, \[class.access\]. It can change an answer only through a substitution failure.

use usn_base::Pos;
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name, Type};
use usn_syntax::index::{EntryFlags, EntryKind, Key};

use super::unqualified::{self, Found, LookupKind};
use crate::context::{Scope, Sema, Site, all, enclosing};
use crate::decls::{access_of, key_of};
use crate::{classes, types};

/// `naming` is the class in which the member was looked up.
pub(crate) fn check_access<'a>(
    sema: &Sema<'a>,
    member: Decl<'a>,
    naming: Option<Decl<'a>>,
    at: Pos,
    scope: Scope<'a>,
) -> Answer<'a, ()> {
    let Some(class) = member.class().filter(|_| sema.is_probing.get()) else {
        return Ok(());
    };
    let naming = naming.unwrap_or(class);
    let (mut class, mut access) = (class, member.flags.get());
    if naming != class && !class.has(DeclFlags::ANONYMOUS) && member.name != Name::Constructor {
        (class, access) = redeclaration_by_using(sema, member, naming)?.unwrap_or((class, access));
        check_base_access(sema, naming, class, at, scope)?;
    }
    if !access.intersects(DeclFlags::PRIVATE | DeclFlags::PROTECTED) || is_trusted(sema, class, scope)? {
        return Ok(());
    }
    if access.contains(DeclFlags::PROTECTED)
        && (is_trusted(sema, naming, scope)? || is_within_derived(sema, class, scope)?)
    {
        return Ok(());
    }
    sema.ill(at, "`{}` is not accessible", member)
}

/// \[class.access.base\].
pub(crate) fn check_base_access<'a>(
    sema: &Sema<'a>,
    derived: Decl<'a>,
    base: Decl<'a>,
    at: Pos,
    scope: Scope<'a>,
) -> Answer<'a, ()> {
    let is_hidden = sema.is_probing.get()
        && classes::all_bases(sema, derived)?
            .iter()
            .any(|found| found.class == base && !found.is_public);
    if is_hidden && !is_trusted(sema, derived, scope)? && !is_within_derived(sema, base, scope)? {
        return sema.ill(at, "`{}` is an inaccessible base", base);
    }
    Ok(())
}

fn is_within_derived<'a>(sema: &Sema<'a>, base: Decl<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    for context in scope
        .owner
        .ancestors()
        .filter(|context| context.kind == DeclKind::Class)
    {
        if classes::is_base_of(sema, base, context)? {
            return Ok(true);
        }
    }
    Ok(false)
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
            && let Some((_, using)) = body
                .index
                .named(key_of(member))
                .find(|(_, entry)| entry.kind == EntryKind::Using)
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
    if all(classes, |class| Ok(!is_trusted(sema, class, site.scope)?))? {
        return sema.ill(site.at, "`{}` is not accessible through this object", member);
    }
    Ok(())
}

/// Whether code in `scope` is a member or a friend of the class. A friend function or template is recognized by its name.
fn is_trusted<'a>(sema: &Sema<'a>, class: Decl<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    if enclosing(scope).any(|scope| scope.owner.ancestors().any(|context| context == class)) {
        return Ok(true);
    }
    let Some(body) = classes::class_body(sema, class)? else {
        return Ok(false);
    };
    for entry in body
        .index
        .entries
        .iter()
        .filter(|entry| entry.flags.contains(EntryFlags::FRIEND))
    {
        let mut contexts = scope
            .owner
            .ancestors()
            .filter(|context| context.kind != DeclKind::Namespace);
        let last = sema.tokens.before(entry.span.end);
        let is_plain_name = unqualified::is_unqualified_name(sema, entry.span.end - 1);
        let named = match unqualified::unqualified(
            sema,
            Key::Identifier(last),
            entry.span.end,
            body.scope(),
            LookupKind::Types,
        )? {
            _ if !is_plain_name => None,
            Found::Argument(_, arg) => arg.ty().and_then(Type::class),
            Found::Decl(alias) if alias.kind == DeclKind::Alias => types::of_decl(sema, alias)?.class(),
            Found::Decl(class) if class.kind == DeclKind::Class && entry.heads.is_empty() => Some(class),
            _ => None,
        };
        // A class that is not declared yet belongs to the namespace around this one.
        let is_namesake = |context: Decl<'a>| {
            key_of(context) == entry.key
                && entry.key != Key::Unnamed
                && (!is_plain_name || !entry.heads.is_empty() || context.namespace() == class.namespace())
        };
        if contexts.any(|context| named.map_or_else(|| is_namesake(context), |named| named == context)) {
            return Ok(true);
        }
    }
    Ok(false)
}
