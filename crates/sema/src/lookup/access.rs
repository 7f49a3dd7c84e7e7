//! Access control, \[class.access\]. It can change an answer only through a substitution failure.

use crate::decl::{access_of, key_of};
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// `naming` is the class in which the member was looked up.
    pub(crate) fn check_access(
        &self,
        member: Decl<'a>,
        naming: Option<Decl<'a>>,
        at: Pos,
        scope: Scope<'a>,
    ) -> Answer<'a, ()> {
        let Some(class) = member.class().filter(|_| self.is_probing.get()) else {
            return Ok(());
        };
        let naming = naming.unwrap_or(class);
        let (mut class, mut access) = (class, member.flags.get());
        if naming != class && !class.has(DeclFlags::ANONYMOUS) && member.name != Name::Constructor {
            (class, access) = self.redeclaration_by_using(member, naming)?.unwrap_or((class, access));
            self.check_base_access(naming, class, at, scope)?;
        }
        if !access.intersects(DeclFlags::PRIVATE | DeclFlags::PROTECTED) || self.is_trusted(class, scope)? {
            return Ok(());
        }
        if access.contains(DeclFlags::PROTECTED)
            && (self.is_trusted(naming, scope)? || self.is_within_derived(class, scope)?)
        {
            return Ok(());
        }
        self.ill(at, "`{}` is not accessible", member)
    }

    /// \[class.access.base\].
    pub(crate) fn check_base_access(
        &self,
        derived: Decl<'a>,
        base: Decl<'a>,
        at: Pos,
        scope: Scope<'a>,
    ) -> Answer<'a, ()> {
        let is_hidden = self.is_probing.get()
            && self
                .all_bases(derived)?
                .iter()
                .any(|found| found.class == base && !found.is_public);
        if is_hidden && !self.is_trusted(derived, scope)? && !self.is_within_derived(base, scope)? {
            return self.ill(at, "`{}` is an inaccessible base", base);
        }
        Ok(())
    }

    fn is_within_derived(&self, base: Decl<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
        for context in scope
            .owner
            .ancestors()
            .filter(|context| context.kind == DeclKind::Class)
        {
            if self.is_base_of(base, context)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The class whose using-declaration brings in a member of one of its bases, and the access that this gives it.
    fn redeclaration_by_using(&self, member: Decl<'a>, naming: Decl<'a>) -> Answer<'a, Option<(Decl<'a>, DeclFlags)>> {
        for class in std::iter::once(naming).chain(self.all_bases(naming)?.iter().map(|base| base.class)) {
            if Some(class) != member.class()
                && let Some(body) = self.class_body(class)?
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
    pub(crate) fn check_object_access(&self, member: Decl<'a>, object: Decl<'a>, site: Site<'a>) -> Answer<'a, ()> {
        let is_restricted = self.is_probing.get() && member.has(DeclFlags::PROTECTED) && !member.has(DeclFlags::STATIC);
        if !is_restricted || self.redeclaration_by_using(member, object)?.is_some() {
            return Ok(());
        }
        let classes = std::iter::once(object).chain(self.all_bases(object)?.iter().map(|base| base.class));
        if all(classes, |class| Ok(!self.is_trusted(class, site.scope)?))? {
            return self.ill(site.at, "`{}` is not accessible through this object", member);
        }
        Ok(())
    }

    /// Whether code in `scope` is a member or a friend of the class. A friend function or template is recognized by its name.
    fn is_trusted(&self, class: Decl<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
        if crate::scope::enclosing(scope).any(|scope| scope.owner.ancestors().any(|context| context == class)) {
            return Ok(true);
        }
        let Some(body) = self.class_body(class)? else {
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
            let last = self.tokens.before(entry.span.end);
            let is_plain_name = self.is_unqualified_name(entry.span.end - 1);
            let named = match self.lookup(Key::Identifier(last), entry.span.end, body.scope(), Wanted::Types)? {
                _ if !is_plain_name => None,
                Found::Argument(_, arg) => arg.ty().and_then(Type::class),
                Found::Decl(alias) if alias.kind == DeclKind::Alias => self.type_of(alias)?.class(),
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
}
