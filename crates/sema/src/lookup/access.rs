//! Access control, \[class.access\]. It can change an answer only through a substitution failure.

use crate::decl::key_of;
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
        let Some(class) = member.class().filter(|_| self.is_probing.get()) else { return Ok(()) };
        let naming = naming.unwrap_or(class);
        if naming != class && !class.has(DeclFlags::ANONYMOUS) {
            if self.is_redeclared_by_using(member, naming)? {
                return Ok(());
            }
            if member.name != Name::Constructor {
                self.check_base_access(naming, class, at, scope)?;
            }
        }
        if !member.has(DeclFlags::PRIVATE | DeclFlags::PROTECTED) || self.is_trusted(class, scope)? {
            return Ok(());
        }
        if member.has(DeclFlags::PROTECTED)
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
            && self.all_bases(derived)?.iter().any(|found| found.class == base && !found.is_public);
        if is_hidden && !self.is_trusted(derived, scope)? && !self.is_within_derived(base, scope)? {
            return self.ill(at, "`{}` is an inaccessible base", base);
        }
        Ok(())
    }

    fn is_within_derived(&self, base: Decl<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
        for context in scope.owner.ancestors().filter(|context| context.kind == DeclKind::Class) {
            if self.is_base_of(base, context)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_redeclared_by_using(&self, member: Decl<'a>, naming: Decl<'a>) -> Answer<'a, bool> {
        for class in std::iter::once(naming).chain(self.all_bases(naming)?.iter().map(|base| base.class)) {
            if member.name != Name::Constructor
                && self.class_body(class)?.is_some_and(|body| {
                    body.index.named(key_of(member)).any(|(_, entry)| entry.kind == EntryKind::Using)
                })
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether code in `scope` is a member or a friend of the class. A friend is recognized by its name.
    fn is_trusted(&self, class: Decl<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
        if crate::scope::enclosing(scope).any(|scope| scope.owner.ancestors().any(|context| context == class)) {
            return Ok(true);
        }
        let Some(body) = self.class_body(class)? else { return Ok(false) };
        for entry in body.index.entries.iter().filter(|entry| entry.flags.contains(EntryFlags::FRIEND)) {
            let mut contexts = scope.owner.ancestors().filter(|context| context.kind != DeclKind::Namespace);
            let last = self.tokens.before(entry.span.end);
            let aliased = match self.lookup(Key::Identifier(last), entry.span.end, body.scope(), Wanted::Types)? {
                Found::Argument(_, arg) => arg.ty().and_then(Type::class),
                Found::Decl(alias) if alias.kind == DeclKind::Alias => self.type_of(alias)?.class(),
                _ => None,
            };
            if contexts
                .any(|context| key_of(context) == entry.key && entry.key != Key::Unnamed || Some(context) == aliased)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
